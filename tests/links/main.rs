//! The promises, shown against the real binary on real sockets.
//!
//! No verdict here depends on speed. A test about something else gets timers too long to fire ([`CALM`]). One about a
//! timer shortens only that, and either tolerates its firing early or asserts a least time, which load cannot break.

#![cfg(unix)]

mod bad_input;
mod failover;
mod hosts;
mod limits;
mod liveness;
mod own_browser;
mod pieces;
mod redialling;
#[cfg(target_os = "linux")]
mod resources;
mod resuming;
mod routing;
mod sharing;
#[cfg(target_os = "linux")]
mod sleep;
mod stock_host;
mod tls;
mod twins;

use std::time::Duration;

use kit::{Agent, Extension, Host, Launch, Sandbox, Stage};

/// No link is doubted and no call stops waiting, however slow the machine; and retries come soon.
const CALM: [(&str, &str); 3] = [
    ("BRIDGE_HEARTBEAT", "10s"),
    ("BRIDGE_WAIT", "50s"),
    ("BRIDGE_BACKOFF_MAX", "200ms"),
];

/// Silence is noticed in about a second. A link may also be dropped for no reason but load.
const ALERT: (&str, &str) = ("BRIDGE_HEARTBEAT", "200ms");

/// A call with no path soon fails.
const HASTY: (&str, &str) = ("BRIDGE_WAIT", "1s");

fn companion() -> Extension {
    Extension::companion("laptop")
}

/// A stage with the companion extension, calm but for `settings`.
async fn stage(settings: &[(&str, &str)]) -> Stage {
    Stage::start(companion(), &[&CALM, settings].concat()).await
}

/// A calm relay that knows only the sandbox's sockets.
fn relay(sandbox: &Sandbox) -> Launch {
    sandbox.relay().envs(&CALM)
}

/// A calm host in the sandbox, and an agent that it has already served.
async fn host_and_agent(sandbox: &Sandbox, extension: &Extension) -> (Host, Agent) {
    let host = Host::start(sandbox.host().envs(&CALM), extension).await;
    let agent = Agent::start(relay(sandbox)).await;
    agent.wait_for_path("local").await;
    (host, agent)
}

/// Makes an extension take up to `most` for each call.
fn with_random_delays(extension: Extension, most: Duration) -> Extension {
    extension.handler(move |call| async move {
        tokio::time::sleep(most.mul_f64(fastrand::f64())).await;
        call.default_answer()
    })
}

/// Keeps one click in flight on each of four tabs, and checks that each runs once and gets its own answer.
async fn click_on_four_tabs(
    agent: &Agent,
    session: usize,
    clicks_per_tab: usize,
    extension: &Extension,
) {
    let tabs = (1..=4).map(async |tab| {
        for n in 0..clicks_per_tab {
            let marker = format!("{session}-{tab}-{n}");
            agent
                .click(session as u64 * 10 + tab, &marker)
                .await
                .assert_answers(&marker);
            assert_eq!(extension.runs(&marker), 1, "{marker}");
        }
    });
    futures_util::future::join_all(tabs).await;
}

/// Sends a click whose answer the extension holds back, and returns once it runs.
async fn held_click(agent: &Agent, extension: &Extension, tab: u64, marker: &str) -> kit::Pending {
    extension.hold(marker);
    let click = agent.click(tab, marker);
    extension.started(marker).await;
    click
}

/// Repeats a read, which must fail, until the failure says all of `words`: a link may still be finding out.
async fn failure_saying(agent: &Agent, words: &[&str]) -> kit::Reply {
    let began = std::time::Instant::now();
    loop {
        let reply = agent.read(1, "doomed").await;
        let text = reply.assert_outcome("not_sent").text().to_lowercase();
        if words.iter().all(|word| text.contains(&word.to_lowercase())) {
            return reply;
        }
        assert!(
            began.elapsed() < kit::PATIENCE,
            "expected {words:?} in {reply:?}"
        );
    }
}
