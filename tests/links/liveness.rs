//! Telling a dead link from a slow one.

use serde_json::json;

use crate::{ALERT, CALM, companion, held_click, relay, stage};
use kit::{Agent, Answer, Direction, Extension, ForeignBridge, Proxy, Sandbox, Stage};

/// At [`SLOW`] this takes eight heartbeats of a second, and a silent link is dropped after six.
const LARGE: usize = 800_000;
const SLOW: usize = 100_000;
const ONE_SECOND_BEAT: (&str, &str) = ("BRIDGE_HEARTBEAT", "1s");

#[tokio::test]
async fn a_connection_that_drops_every_byte_is_replaced_and_the_session_keeps_its_tabs() {
    let stage = stage(&[ALERT]).await;
    let agent = stage.agent("cloud").await;
    agent
        .call("tabs_context_mcp", json!({"createIfEmpty": true}))
        .await
        .assert_ok();
    let click = held_click(&agent, &stage.extension, 1, "before").await;
    stage.relay_leg.forget();
    stage.extension.release("before");
    click.await.assert_answers("before");
    agent.click(1, "after").await.assert_answers("after");

    let (before, after) = (
        stage.extension.started("before").await,
        stage.extension.started("after").await,
    );
    assert!(before.scope()["sessionId"].is_string() && before.scope()["tabGroupId"] == 1);
    assert_eq!(before.scope(), after.scope());
    assert_eq!(stage.extension.runs("before"), 1);
}

#[tokio::test]
async fn a_black_hole_on_either_leg_in_either_direction_moves_a_click_to_the_local_path() {
    let mut stage = stage(&[ALERT]).await;
    let agent = stage.agent("auto").await;
    for (behind_bridge, direction) in [
        (false, Direction::Up),
        (false, Direction::Down),
        (true, Direction::Up),
        (true, Direction::Down),
    ] {
        let leg = if behind_bridge {
            &mut stage.host_leg
        } else {
            &mut stage.relay_leg
        };
        let marker = format!("{behind_bridge} {direction:?}");
        leg.black_hole(direction);
        agent
            .click(1, &marker)
            .await
            .assert_answers(&marker)
            .assert_path("local");
        leg.heal().await;
        agent.wait_for_path("cloud").await;
        assert_eq!(stage.extension.runs(&marker), 1);
    }
}

#[tokio::test]
async fn idle_links_find_out_by_themselves_that_they_are_dead() {
    let stage = stage(&[("BRIDGE_HEARTBEAT", "100ms")]).await;
    let agent = stage.agent("cloud").await;
    let redials = [&stage.relay_leg, &stage.host_leg].map(|leg| {
        leg.forget();
        leg.dialled
            .nth("a new connection", leg.dialled.len() + 1, |_| true)
    });
    futures_util::future::join_all(redials).await;
    agent.click(1, "buy").await.assert_answers("buy");
}

#[tokio::test]
async fn a_handshake_that_never_ends_is_given_up() {
    let mut stage = stage(&[ALERT]).await;
    stage.relay_leg.black_hole(Direction::Both);
    let agent = Agent::start(stage.relay("cloud")).await;
    stage
        .relay_leg
        .dialled
        .nth("a second attempt", 2, |_| true)
        .await;
    stage.relay_leg.heal().await;
    agent.click(1, "buy").await.assert_answers("buy");
}

#[tokio::test]
async fn a_frozen_host_ends_the_call_by_its_deadline_and_serves_again_when_it_thaws() {
    let stage = stage(&[ALERT, ("BRIDGE_CALL_TIMEOUT", "2s")]).await;
    let agent = stage.agent("auto").await;
    stage.host.process.pause();
    assert!(agent.click(1, "frozen").await.outcome().is_some());
    stage.host.process.resume();
    agent.wait_for_path("cloud").await;
    assert_eq!(
        stage.extension.runs("frozen"),
        0,
        "it started after its deadline"
    );
}

/// Sends a large request, or asks for a large reply.
async fn move_a_large_frame(agent: &Agent, extension: &Extension, is_request: bool) {
    let text = if is_request {
        "x".repeat(LARGE)
    } else {
        "pad the reply".into()
    };
    let args = json!({"action": "type", "tabId": 1, "ref": "large", "text": text});
    agent.call("computer", args).await.assert_answers("large");
    assert_eq!(extension.runs("large"), 1);
}

fn padding_replies(extension: Extension) -> Extension {
    extension.handler(async |call| match call.args["text"].as_str() {
        Some("pad the reply") => Answer::Content(json!(["ran large", "x".repeat(LARGE)])),
        _ => call.default_answer(),
    })
}

#[tokio::test]
async fn a_large_frame_on_a_slow_line_is_not_a_dead_link() {
    let ours = [(false, false), (false, true), (true, false), (true, true)].map(
        async |(behind_bridge, is_request)| {
            let stage = Stage::start(
                padding_replies(companion()),
                &[&CALM[..], &[ONE_SECOND_BEAT]].concat(),
            )
            .await;
            let agent = stage.agent("cloud").await;
            let leg = if behind_bridge {
                &stage.host_leg
            } else {
                &stage.relay_leg
            };
            leg.throttle(SLOW);
            move_a_large_frame(&agent, &stage.extension, is_request).await;
            let carried = leg.received(Direction::Both);
            assert!(
                carried < LARGE * 3 / 2,
                "{carried} bytes; behind the bridge: {behind_bridge}, request: {is_request}"
            );
        },
    );
    let foreign = [false, true].map(async |is_request| {
        let (sandbox, bridge) = (Sandbox::new(), ForeignBridge::start().await);
        let extension = padding_replies(Extension::stock());
        let _browser = bridge.offer("laptop", &extension).await;
        let leg = Proxy::tcp(bridge.addr()).await;
        let agent = Agent::start(
            relay(&sandbox)
                .envs(&[ONE_SECOND_BEAT])
                .env("BRIDGE_URL", leg.url()),
        )
        .await;
        agent.wait_for_path("cloud").await;
        leg.throttle(SLOW);
        move_a_large_frame(&agent, &extension, is_request).await;
    });
    tokio::join!(
        futures_util::future::join_all(ours),
        futures_util::future::join_all(foreign)
    );
}
