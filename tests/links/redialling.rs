//! When a cloud link dials again: always, and never sooner than is polite.

use std::time::{Duration, SystemTime};

use crate::{CALM, HASTY, companion, failure_saying, relay, stage};
use kit::{Agent, Bridge, Extension, ForeignBridge, Host, Sandbox, Welcome, eventually};

#[tokio::test]
async fn after_each_of_twenty_cuts_the_link_comes_back_by_itself() {
    let stage = stage(&[]).await;
    let agent = stage.agent("cloud").await;
    for cut in 0..20 {
        let leg = if cut % 4 < 2 {
            &stage.relay_leg
        } else {
            &stage.host_leg
        };
        let dialled = leg.dialled.len();
        if cut % 2 == 0 {
            leg.reset()
        } else {
            leg.close_with(1012)
        }
        leg.dialled
            .nth(
                "a new connection, with no call to prompt it",
                dialled + 1,
                |_| true,
            )
            .await;
        let marker = format!("after cut {cut}");
        agent
            .click(1, &marker)
            .await
            .assert_answers(&marker)
            .assert_path("cloud");
    }
}

#[tokio::test]
async fn a_relay_and_a_host_that_start_before_their_bridge_find_it() {
    let (sandbox, extension) = (Sandbox::new(), companion());
    let mut bridge = Bridge::start(sandbox.bridge()).await;
    bridge.kill().await;
    let _host = Host::start(
        sandbox
            .host()
            .envs(&CALM)
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", bridge.url()),
        &extension,
    )
    .await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_URL", bridge.url())).await;
    agent.wait_for_path("local").await;
    bridge.restart().await;
    agent.wait_for_path("cloud").await;
}

#[tokio::test]
async fn a_link_that_pairs_and_drops_in_a_loop_backs_off() {
    let (sandbox, bridge) = (Sandbox::new(), ForeignBridge::start().await);
    bridge.welcome(Welcome::PairAndDrop);
    let _host = Host::start(sandbox.host(), &companion()).await;
    let agent = Agent::start(
        relay(&sandbox)
            .without("BRIDGE_BACKOFF_MAX")
            .env("BRIDGE_URL", bridge.url()),
    )
    .await;
    let fifth = bridge.attempts.nth("the fifth attempt", 5, |_| true).await;
    agent
        .click(1, "buy")
        .await
        .assert_answers("buy")
        .assert_path("local");
    let sixth = bridge.attempts.nth("the sixth attempt", 6, |_| true).await;
    // At once, 100, 200, 400 and then 800 ms, less jitter.
    assert!(
        sixth - fifth >= Duration::from_millis(400),
        "{:?}",
        sixth - fifth
    );
}

#[tokio::test]
async fn retry_after_is_honoured_even_while_a_call_waits() {
    let in_seconds = async { gap_after(429, "2".into()).await >= Duration::from_secs(2) };
    let as_a_date = async {
        let date = SystemTime::now() + Duration::from_secs(4);
        gap_after(503, httpdate::fmt_http_date(date)).await;
        // A date has whole seconds.
        SystemTime::now() + Duration::from_secs(1) >= date
    };
    assert_eq!(tokio::join!(in_seconds, as_a_date), (true, true));
}

/// The time between a refusal with this `Retry-After` and the next attempt, which serves the waiting call.
async fn gap_after(status: u16, retry_after: String) -> Duration {
    let (sandbox, bridge) = (Sandbox::new(), ForeignBridge::start().await);
    let _browser = bridge.offer("laptop", &Extension::stock()).await;
    bridge.welcome(Welcome::Http(status, Some(retry_after)));
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_URL", bridge.url())).await;
    let click = agent.click(1, "buy");
    // The browser's was the first.
    let refused = bridge
        .attempts
        .nth("the refused attempt", 2, |_| true)
        .await;
    let next = bridge.attempts.nth("the next attempt", 3, |_| true).await;
    bridge.welcome(Welcome::Accept);
    click.await.assert_answers("buy");
    next - refused
}

#[tokio::test]
async fn a_refused_token_is_reported_and_seldom_retried_while_the_local_path_serves() {
    let (sandbox, bridge) = (Sandbox::new(), ForeignBridge::start().await);
    bridge.welcome(Welcome::OnlyToken("right".into()));
    let _host = Host::start(sandbox.host(), &companion()).await;
    let launch = relay(&sandbox)
        .env("BRIDGE_BACKOFF_MAX", "5m")
        .env("BRIDGE_URL", bridge.url());
    let agent = Agent::start(launch.env("BRIDGE_TOKEN", "made-up-secret")).await;
    let told = eventually("the agent to hear of the token", async || {
        let reply = agent.read(1, "look").await;
        reply.assert_answers("look").assert_path("local");
        reply.text().contains("token").then_some(reply)
    });
    told.await.assert_says("refused");
    agent.process.wait_for_stderr("token").await;
    assert!(!agent.process.stderr().contains("made-up-secret"));
    // A relay that starts later, and meets an ordinary failure, shows how often this one could have tried.
    let failing = ForeignBridge::start().await;
    failing.welcome(Welcome::Http(503, None));
    let launch = relay(&sandbox).env("BRIDGE_BACKOFF_MAX", "5m");
    let _other = Agent::start(launch.env("BRIDGE_URL", failing.url())).await;
    failing.attempts.nth("ordinary retries", 4, |_| true).await;
    assert_eq!(bridge.attempts.len(), 1);
}

#[tokio::test]
async fn a_refused_token_is_tried_again_as_soon_as_its_file_changes() {
    let (sandbox, bridge) = (Sandbox::new(), ForeignBridge::start().await);
    bridge.welcome(Welcome::OnlyToken("right".into()));
    let _browser = bridge.offer("laptop", &Extension::stock()).await;
    let launch = relay(&sandbox).envs(&[
        HASTY,
        ("BRIDGE_HEARTBEAT", "2s"),
        ("BRIDGE_BACKOFF_MAX", "5m"),
    ]);
    let file = sandbox.write("token", "wrong\n");
    let agent = Agent::start(
        launch
            .env("BRIDGE_URL", bridge.url())
            .env("BRIDGE_TOKEN_FILE", file),
    )
    .await;
    failure_saying(&agent, &["refused", "token"]).await;
    sandbox.write("token", "\u{feff}right\r\n");
    agent.wait_for_path("cloud").await;
}
