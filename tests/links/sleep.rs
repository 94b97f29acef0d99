//! The agent's machine sleeps, and wakes to a network and a browser that have moved on.

use std::time::Duration;

use crate::{companion, failure_saying, stage};
use kit::{Agent, Direction, Launch, Sandbox, Stage};

/// Preloaded, it puts the wall clock an hour ahead once the file `SLEPT` exists, as waking from sleep does.
/// The pipe `WOKEN` stands in for the timer that Linux then cancels. Without it there is no such timer,
/// as on other systems.
const CLOCK_SHIM: &str = r#"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *time) {
    int failed = syscall(SYS_clock_gettime, clock, time);
    if (!failed && clock == CLOCK_REALTIME && access(getenv("SLEPT"), F_OK) == 0) time->tv_sec += 3600;
    return failed;
}
int timerfd_create(int clock, int flags) {
    if (clock != CLOCK_REALTIME) abort();
    return open(getenv("WOKEN"), O_RDWR | flags);
}
int timerfd_settime(int timer, int flags, const struct itimerspec *due, struct itimerspec *old) {
    if (flags != (TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET)) abort();
    return 0;
}
"#;

/// A relay on the cloud path that [`sleep_for_an_hour`] acts on.
async fn sleeper(stage: &Stage, is_announced: bool) -> Launch {
    let (sandbox, root) = (&stage.sandbox, stage.sandbox.root());
    let (source, shim) = (sandbox.write("shim.c", CLOCK_SHIM), root.join("shim.so"));
    let compiler = sandbox.program("cc").args(["-shared", "-fPIC", "-o"]);
    let built = compiler.arg(&shim).arg(source).output().await;
    assert_eq!(built.code, Some(0), "{built:?}");
    if is_announced {
        nix::unistd::mkfifo(&root.join("woken"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    }
    stage
        .relay("cloud")
        .env("LD_PRELOAD", shim)
        .env("WOKEN", root.join("woken"))
        .env("SLEPT", root.join("slept"))
}

fn sleep_for_an_hour(sandbox: &Sandbox) {
    sandbox.write("slept", "");
    std::fs::write(sandbox.root().join("woken"), "!").unwrap();
}

#[tokio::test]
async fn waking_from_sleep_probes_the_link_and_replaces_one_that_was_forgotten() {
    tokio::join!(wake_from_sleep(true), wake_from_sleep(false));
}

async fn wake_from_sleep(is_announced: bool) {
    // An idle link would be pinged after 75 s, which is longer than this test waits.
    let stage = stage(&[("BRIDGE_HEARTBEAT", "5s")]).await;
    let agent = Agent::start(sleeper(&stage, is_announced).await).await;
    agent.wait_for_path("cloud").await;

    let leg = &stage.relay_leg;
    leg.forget();
    let (sent, dialled) = (leg.received(Direction::Up), leg.dialled.len());
    sleep_for_an_hour(&stage.sandbox);
    kit::eventually("a probe", async || {
        (leg.received(Direction::Up) > sent).then_some(())
    })
    .await;
    // What a peer that has forgotten a connection says to its next packet.
    leg.reset();
    leg.dialled
        .nth("a new connection", dialled + 1, |_| true)
        .await;
    agent.click(1, "buy").await.assert_answers("buy");
}

#[tokio::test]
async fn a_browser_that_started_during_the_sleep_is_followed_and_an_older_one_is_a_copy() {
    let (restarted, copy) = tokio::join!(wake_to_a_browser_aged(30), wake_to_a_browser_aged(90));
    restarted.0.click(1, "buy").await.assert_answers("buy");
    failure_saying(&copy.0, &["a copy of its profile"]).await;
    assert!(copy.1.extension.calls.is_empty());
}

/// The agent's browser is gone when it wakes. One with the same id has run for so many minutes.
async fn wake_to_a_browser_aged(minutes: u64) -> (Agent, Stage) {
    let wait = if minutes < 60 { "50s" } else { "1s" };
    let mut stage = stage(&[("BRIDGE_WAIT", wait)]).await;
    let agent = Agent::start(sleeper(&stage, true).await).await;
    agent.wait_for_path("cloud").await;
    stage.relay_leg.refuse().await;
    stage.extension = companion().running_for(Duration::from_secs(minutes * 60));
    stage.restart_host().await;
    sleep_for_an_hour(&stage.sandbox);
    stage.relay_leg.heal().await;
    (agent, stage)
}
