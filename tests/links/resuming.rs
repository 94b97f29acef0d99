//! A call whose path is cut runs once: it is finished where that can be proved, and reported truthfully where not.

use crate::{CALM, companion, held_click, relay, stage};
use kit::{
    Agent, Direction, Extension, ForeignBridge, Host, Proxy, Sandbox, StockHost, eventually,
};

/// Sends a click into a leg that is holding bytes back, and returns once they are in it.
async fn swallowed_click(agent: &Agent, leg: &Proxy, marker: &str) -> kit::Pending {
    // Larger than any heartbeat or probe that could be taken for it.
    let padding = "x".repeat(20_000);
    let before = leg.received(Direction::Up);
    let args = serde_json::json!({"action": "type", "tabId": 1, "ref": marker, "text": padding});
    let click = agent.call("computer", args);
    let gone = async || {
        (leg.received(Direction::Up) > before + padding.len() || click.is_answered()).then_some(())
    };
    eventually("the click to be written", gone).await;
    click
}

#[tokio::test]
async fn a_click_cut_on_the_cloud_path_finishes_on_the_local_one() {
    let mut stage = stage(&[]).await;
    let agent = stage.agent("auto").await;
    let click = held_click(&agent, &stage.extension, 1, "buy").await;
    assert_eq!(
        stage.extension.started("buy").await.request["path"],
        "cloud"
    );
    stage.bridge.kill().await;
    stage.extension.release("buy");
    click.await.assert_answers("buy").assert_path("local");
    assert_eq!(stage.extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_click_cut_on_the_local_path_finishes_on_the_cloud_one() {
    let mut stage = stage(&[]).await;
    stage.relay_leg.refuse().await;
    let agent = Agent::start(stage.relay("auto")).await;
    agent.wait_for_path("local").await;
    let click = held_click(&agent, &stage.extension, 1, "buy").await;
    stage.local_leg.refuse().await;
    stage.extension.release("buy");
    stage.relay_leg.heal().await;
    click.await.assert_answers("buy").assert_path("cloud");
    assert_eq!(stage.extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_result_made_while_the_only_path_was_down_arrives_after_the_reconnect() {
    let mut stage = stage(&[]).await;
    let (agent, neighbour) = (stage.agent("cloud").await, stage.agent("local").await);
    let click = held_click(&agent, &stage.extension, 1, "buy").await;
    stage.bridge.kill().await;
    stage.extension.release("buy");
    // The tab is free, so the host has the result and nobody to give it to.
    neighbour.read(1, "after").await.assert_answers("after");
    stage.bridge.restart().await;
    click.await.assert_answers("buy").assert_path("cloud");
    assert_eq!(stage.extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_click_lost_on_its_way_is_sent_again_and_keeps_its_place() {
    let mut stage = stage(&[]).await;
    let agent = stage.agent("auto").await;
    stage.relay_leg.black_hole(Direction::Up);
    let first = swallowed_click(&agent, &stage.relay_leg, "first").await;
    let second = agent.click(1, "second");
    stage.relay_leg.refuse().await;
    let third = agent.click(1, "third");
    for (click, marker) in [(first, "first"), (second, "second"), (third, "third")] {
        click.await.assert_answers(marker);
    }
    let mut ran = stage.extension.markers();
    ran.retain(|marker| marker != "which path");
    assert_eq!(ran, ["first", "second", "third"]);
}

#[tokio::test]
async fn a_copy_that_arrives_after_its_call_was_finished_elsewhere_does_not_run() {
    let mut stage = stage(&[("BRIDGE_HEARTBEAT", "500ms")]).await;
    let agent = stage.agent("auto").await;
    stage.relay_leg.black_hole(Direction::Up);
    swallowed_click(&agent, &stage.relay_leg, "buy")
        .await
        .await
        .assert_answers("buy")
        .assert_path("local");
    // The host may now forget the click's result, but not the click.
    agent.click(1, "later").await.assert_answers("later");
    stage.relay_leg.heal().await;
    agent.wait_for_path("cloud").await;
    assert_eq!(stage.extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_copy_that_arrives_after_its_deadline_does_not_run() {
    let mut stage = stage(&[("BRIDGE_CALL_TIMEOUT", "2s")]).await;
    let agent = stage.agent("cloud").await;
    stage.relay_leg.black_hole(Direction::Up);
    assert!(agent.click(1, "late").await.outcome().is_some());
    stage.relay_leg.heal().await;
    agent.wait_for_path("cloud").await;
    assert_eq!(stage.extension.runs("late"), 0);
}

#[tokio::test]
async fn a_new_host_with_no_journal_gets_a_cut_read_again_and_never_a_cut_click() {
    for transport in ["cloud", "local"] {
        let mut stage = stage(&[]).await;
        let agent = stage.agent(transport).await;
        let click = held_click(&agent, &stage.extension, 1, "buy").await;
        stage.extension.hold("look");
        let read = agent.read(2, "look");
        stage.extension.started("look").await;
        stage.restart_host().await;
        stage.extension.release("look");
        click.await.assert_outcome("unknown");
        read.await.assert_answers("look");
        assert_eq!(
            (stage.extension.runs("buy"), stage.extension.runs("look")),
            (1, 2)
        );
    }
}

/// Cuts a running click and a running read, neither of which can be resumed.
async fn cut_without_a_ledger(agent: &Agent, extension: &Extension, cut: impl FnOnce()) {
    agent.read(1, "first").await.assert_answers("first");
    let click = held_click(agent, extension, 1, "buy").await;
    extension.hold("look");
    let read = agent.read(2, "look");
    extension.started("look").await;
    cut();
    click.await.assert_outcome("unknown");
    extension.release("look");
    extension.release("buy");
    read.await.assert_answers("look");
    agent.click(1, "next").await.assert_answers("next");
    assert_eq!(extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_click_cut_on_a_foreign_bridge_is_unknown_and_a_read_is_sent_again() {
    let (sandbox, bridge, extension) = (
        Sandbox::new(),
        ForeignBridge::start().await,
        Extension::stock(),
    );
    let _browser = bridge.offer("laptop", &extension).await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_URL", bridge.url())).await;
    cut_without_a_ledger(&agent, &extension, || bridge.close_agents(1012)).await;
}

#[tokio::test]
async fn a_bridge_that_strips_our_fields_cannot_make_our_host_run_a_click_twice() {
    let (sandbox, bridge, extension) = (Sandbox::new(), ForeignBridge::start().await, companion());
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
    agent.wait_for_path("cloud").await;
    cut_without_a_ledger(&agent, &extension, || bridge.close_agents(1012)).await;
}

#[tokio::test]
async fn a_click_cut_on_a_stock_host_is_unknown_and_a_read_is_sent_again() {
    let (sandbox, extension) = (
        Sandbox::new(),
        Extension::stock().echoing_ids().with_identity("laptop"),
    );
    let behind = sandbox.folder("behind");
    let _host = StockHost::start(&behind, &extension);
    let leg = Proxy::unix(&sandbox.sockets(), &behind).await;
    let agent = Agent::start(relay(&sandbox)).await;
    cut_without_a_ledger(&agent, &extension, || leg.reset()).await;
}

#[tokio::test]
async fn a_click_that_could_not_be_resumed_is_kept_off_a_silent_link() {
    let (sandbox, bridge, extension) = (
        Sandbox::new(),
        ForeignBridge::start().await,
        Extension::stock(),
    );
    let _browser = bridge.offer("laptop", &extension).await;
    let leg = Proxy::tcp(bridge.addr()).await;
    let agent = Agent::start(
        relay(&sandbox)
            .env("BRIDGE_HEARTBEAT", "1s")
            .env("BRIDGE_URL", leg.url()),
    )
    .await;
    agent.wait_for_path("cloud").await;
    leg.forget();
    // Longer than a heartbeat, so that what was last heard is stale.
    tokio::time::sleep(std::time::Duration::from_millis(1100)).await;
    agent.click(1, "buy").await.assert_answers("buy");
    assert_eq!(extension.runs("buy"), 1);
}
