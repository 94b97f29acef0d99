//! A session gets its own browser and no other, and each call has one deadline.

use futures_util::future::join_all;
use serde_json::json;

use crate::{CALM, HASTY, relay};
use kit::{Agent, Extension, Host, Sandbox, eventually};

async fn open(sandbox: &Sandbox, id: &str) -> (Extension, Host) {
    let extension = Extension::companion(id);
    let host = Host::start(sandbox.host().envs(&CALM), &extension).await;
    (extension, host)
}

#[tokio::test]
async fn a_shell_session_keeps_to_the_selected_browser_while_that_is_silent_or_closed() {
    let sandbox = Sandbox::new();
    let ((work, mut host), (personal, _host)) =
        tokio::join!(open(&sandbox, "work"), open(&sandbox, "personal"));
    let call = async |tool, args| {
        let command = sandbox.tabrelay(&["call", tool, args]);
        command.envs(&[HASTY]).output().await
    };
    eventually("the browser to be selected", async || {
        let selected = call("select_browser", r#"{"deviceId":"work"}"#).await;
        (selected.code == Some(0)).then_some(())
    })
    .await;
    let read = r#"{"tabId":1,"query":"q"}"#;
    host.process.pause();
    let silent = call("find", read).await;
    host.process.kill().await;
    for failed in [silent, call("find", read).await] {
        assert!(failed.stderr.contains(r#"browser "work""#), "{failed:?}");
    }
    let _host = Host::start(sandbox.host(), &work).await;
    assert_eq!(call("find", read).await.code, Some(0));
    assert!(personal.calls.is_empty());
}

#[tokio::test]
async fn a_host_that_is_silent_at_connect_never_runs_what_was_given_up() {
    let sandbox = Sandbox::new();
    let (extension, host) = open(&sandbox, "laptop").await;
    host.process.pause();
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "3s")).await;
    let cancelled = agent.click(1, "cancelled");
    let expired = agent.click(2, "expired").await;
    expired
        .assert_outcome("not_sent")
        .assert_says("has not answered");
    agent.cancel(&cancelled);
    agent.sync().await;
    host.process.resume();
    agent.wait_for_path("local").await;
    assert_eq!(extension.calls.count(|call| call.tool == "computer"), 0);
}

#[tokio::test]
async fn parallel_calls_with_no_browser_share_one_wait_and_hold_up_no_status() {
    let sandbox = Sandbox::new();
    let waiting = |wait| {
        let launch = sandbox.relay().env("BRIDGE_WAIT", wait);
        Agent::start_as("codex", launch.env("BRIDGE_CALL_TIMEOUT", "50s"))
    };
    let (hasty, patient) = tokio::join!(waiting("1s"), waiting("50s"));
    // One after another, the last of these would run out of time.
    let clicks = (0..60).map(|tab| hasty.click(tab, "doomed").into_future());
    for failed in join_all(clicks).await {
        failed.assert_outcome("not_sent").assert_says("no path");
    }
    let click = patient.click(1, "waiting");
    patient.call("bridge_status", json!({})).await.assert_ok();
    assert!(!click.is_answered());
}

#[tokio::test]
async fn no_call_moves_an_agent_from_the_browser_that_it_was_started_for() {
    let sandbox = Sandbox::new();
    let ((a, _a), (b, _b)) = tokio::join!(open(&sandbox, "a"), open(&sandbox, "b"));
    let agent = Agent::start(relay(&sandbox).args(["--browser", "a"])).await;
    let select = |id| agent.call("select_browser", json!({"deviceId": id}));
    eventually("the other browser to be refused", async || {
        let refused = select("b").await;
        let text = refused.assert_outcome("not_sent").text();
        text.contains("--browser").then_some(())
    })
    .await;
    let switched = agent.call("switch_browser", json!({})).await;
    switched.assert_outcome("not_sent").assert_says("--browser");
    agent.click(1, "buy").await.assert_answers("buy");
    select("a").await.assert_ok();
    assert!(a.runs("buy") == 1 && b.calls.is_empty());
}

#[tokio::test]
async fn an_agent_that_must_ask_about_sites_uses_no_browser_that_would_not() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let _host = Host::start(sandbox.host().env("BRIDGE_SITES", "allow"), &extension).await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_SITES", "ask")).await;
    let refused = agent.click(1, "buy").await;
    refused
        .assert_outcome("not_sent")
        .assert_says("BRIDGE_SITES");
    assert!(extension.calls.is_empty());
}
