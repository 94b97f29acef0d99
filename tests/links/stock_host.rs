//! Never wrong, where replies carry no id or go to everyone.

use std::any::Any;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use crate::{CALM, click_on_four_tabs, companion, held_click, relay, with_random_delays};
use kit::{Agent, Extension, Host, Sandbox, StockHost, eventually};

#[derive(Clone, Copy)]
enum Kind {
    Ours,
    Broadcasting,
}

async fn start_host(kind: Kind, sandbox: &Sandbox, extension: &Extension) -> Box<dyn Any> {
    match kind {
        Kind::Ours => Box::new(Host::start(sandbox.host().envs(&CALM), extension).await),
        Kind::Broadcasting => Box::new(StockHost::start(&sandbox.sockets(), extension)),
    }
}

async fn eight_sessions_of_which_one_quits_mid_call(kind: Kind, extension: Extension) {
    let (sandbox, extension) = (
        Sandbox::new(),
        with_random_delays(extension, Duration::from_millis(5)),
    );
    let _host = start_host(kind, &sandbox, &extension).await;
    let mut agents = join_all((0..8).map(|_| Agent::start(relay(&sandbox)))).await;
    let mut quitter = agents.pop().unwrap();
    let hasty = Agent::start(relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "1s")).await;
    let quit = async {
        extension
            .calls
            .nth("the others to be busy", 20, |_| true)
            .await;
        let _abandoned = held_click(&quitter, &extension, 99, "abandoned").await;
        quitter.close_stdin();
        // Whether this is let in or waits until its deadline, the others have had the same chance.
        hasty.read(99, "meanwhile").await;
        extension.release("abandoned");
        assert!(quitter.process.exit().await.success());
    };
    let sessions = agents
        .iter()
        .enumerate()
        .map(|(session, agent)| click_on_four_tabs(agent, session, 6, &extension));
    tokio::join!(join_all(sessions), quit);
}

#[tokio::test]
async fn our_host_delivers_rightly_with_no_ids_echoed() {
    eight_sessions_of_which_one_quits_mid_call(Kind::Ours, Extension::stock()).await;
}

#[tokio::test]
async fn relays_take_turns_on_a_broadcasting_host_with_no_ids_echoed() {
    eight_sessions_of_which_one_quits_mid_call(Kind::Broadcasting, Extension::stock()).await;
}

#[tokio::test]
async fn relays_filter_a_broadcasting_host_by_id() {
    eight_sessions_of_which_one_quits_mid_call(
        Kind::Broadcasting,
        Extension::stock().echoing_ids(),
    )
    .await;
}

async fn a_late_reply_reaches_no_later_call(kind: Kind, extension: Extension) {
    let sandbox = Sandbox::new();
    let _host = start_host(kind, &sandbox, &extension).await;
    let hasty = Agent::start(relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "1s")).await;
    let patient = Agent::start(relay(&sandbox)).await;
    patient.wait_for_path("local").await;
    extension.hold("late");
    // On a slow machine the deadline can pass before the click is even sent.
    let mut unknown = false;
    eventually("a click to outlive its deadline", async || {
        unknown |= hasty.click(1, "late").await.outcome() == Some("unknown");
        (extension.runs("late") > 0).then_some(())
    })
    .await;
    assert!(unknown, "it ran, and was never reported as unknown");

    let other = patient.click(2, "other");
    // Whether this is let in or waits until its deadline, the other call has had the same chance.
    hasty.click(1, "meanwhile").await;
    let own = hasty.click(1, "own");
    tokio::join!(hasty.sync(), patient.sync());
    extension.release("late");
    other.await.assert_answers("other");
    let own = own.await;
    assert!(
        own.markers() == ["own"] || (own.markers().is_empty() && own.outcome().is_some()),
        "{own:?}"
    );
    assert_eq!(
        hasty
            .inbox
            .count(|line| line.to_string().contains("ran late")),
        0
    );
}

#[tokio::test]
async fn a_reply_past_its_deadline_reaches_no_later_call_on_our_host() {
    tokio::join!(
        a_late_reply_reaches_no_later_call(Kind::Ours, Extension::stock()),
        a_late_reply_reaches_no_later_call(Kind::Ours, companion()),
    );
}

#[tokio::test]
async fn a_reply_past_its_deadline_reaches_no_later_call_on_a_broadcasting_host() {
    tokio::join!(
        a_late_reply_reaches_no_later_call(Kind::Broadcasting, Extension::stock()),
        a_late_reply_reaches_no_later_call(Kind::Broadcasting, Extension::stock().echoing_ids()),
    );
}

/// Kills a relay while it has the turn. Returns another, which has been refused because of it.
async fn survivor_of_a_killed_holder(sandbox: &Sandbox, extension: &Extension) -> Agent {
    let (mut holder, survivor) =
        tokio::join!(Agent::start(relay(sandbox)), Agent::start(relay(sandbox)));
    survivor.wait_for_path("local").await;
    let _owed = held_click(&holder, extension, 1, "owed").await;
    holder.process.kill().await;
    survivor
        .click(2, "blocked")
        .await
        .assert_outcome("not_sent")
        .assert_says("reconnect");
    survivor
}

#[tokio::test]
async fn a_killed_holder_blocks_the_others_until_its_reply_is_heard() {
    let (sandbox, extension) = (Sandbox::new(), Extension::stock());
    let _host = StockHost::start(&sandbox.sockets(), &extension);
    let survivor = survivor_of_a_killed_holder(&sandbox, &extension).await;
    extension.release("owed");
    let served = eventually("the turn to be free", async || {
        let reply = survivor.click(2, "next").await;
        (reply.outcome() != Some("not_sent")).then_some(reply)
    });
    served.await.assert_answers("next");
    assert_eq!((extension.runs("blocked"), extension.runs("next")), (0, 1));
}

#[tokio::test]
async fn reconnecting_the_extension_clears_a_killed_holders_mark() {
    let (sandbox, extension) = (Sandbox::new(), Extension::stock().with_identity("laptop"));
    let host = StockHost::at(sandbox.sockets().join("1.sock"), &extension);
    let survivor = survivor_of_a_killed_holder(&sandbox, &extension).await;
    drop(host);
    let _host = StockHost::at(sandbox.sockets().join("2.sock"), &extension);
    survivor.wait_for_path("local").await;
    survivor.click(2, "next").await.assert_answers("next");
}

#[tokio::test]
async fn another_relays_probe_is_never_taken_for_a_reply() {
    for extension in [
        Extension::stock(),
        Extension::stock().with_identity("laptop"),
    ] {
        let sandbox = Sandbox::new();
        let host = StockHost::start(&sandbox.sockets(), &extension);
        let agent = Agent::start(relay(&sandbox)).await;
        let click = held_click(&agent, &extension, 1, "buy").await;
        let heard = host.replies.len();
        let _newcomer = Agent::start(relay(&sandbox)).await;
        host.replies
            .nth("the answer to the newcomer's probe", heard + 1, |_| true)
            .await;
        extension.release("buy");
        click.await.assert_answers("buy");
    }
}

#[tokio::test]
async fn the_one_unprovable_mix_is_mentioned_once_in_a_session() {
    let (sandbox, extension) = (Sandbox::new(), Extension::stock());
    let _host = StockHost::start(&sandbox.sockets(), &extension);
    let agent = Agent::start(relay(&sandbox)).await;
    let mut warnings = 0;
    for _ in 0..5 {
        let reply = agent.read(1, "look").await;
        warnings += usize::from(
            reply
                .assert_answers("look")
                .text()
                .to_lowercase()
                .contains("update the extension"),
        );
    }
    assert_eq!(warnings, 1);
}

#[tokio::test]
async fn a_request_too_large_for_the_stock_extension_is_refused_and_harms_nothing() {
    for kind in [Kind::Ours, Kind::Broadcasting] {
        let (sandbox, extension) = (Sandbox::new(), Extension::stock().echoing_ids());
        let _host = start_host(kind, &sandbox, &extension).await;
        let agent = Agent::start(relay(&sandbox)).await;
        agent.wait_for_path("local").await;
        let bystander = held_click(&agent, &extension, 1, "bystander").await;
        let args =
            json!({"action": "type", "tabId": 2, "ref": "large", "text": "x".repeat(1 << 20)});
        agent
            .call("computer", args)
            .await
            .assert_outcome("not_sent")
            .assert_says("limit");
        extension.release("bystander");
        bystander.await.assert_answers("bystander");
    }
}

#[tokio::test]
async fn a_read_only_session_sends_nothing_to_an_extension_that_would_not_enforce_it() {
    for kind in [Kind::Ours, Kind::Broadcasting] {
        let (sandbox, extension) = (Sandbox::new(), Extension::stock());
        let _host = start_host(kind, &sandbox, &extension).await;
        let agent = Agent::start(relay(&sandbox).env("BRIDGE_READ_ONLY", "true")).await;
        let refusal = agent.click(1, "doomed").await;
        refusal
            .assert_outcome("not_sent")
            .assert_says("BRIDGE_READ_ONLY");
        assert_eq!(extension.runs("doomed"), 0);
    }
}
