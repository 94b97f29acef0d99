//! Frames between agents and browsers.

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use kit::*;

use crate::team::*;

#[tokio::test]
async fn agents_that_use_the_same_ids_each_get_their_own_results_in_order() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let mut browser = room.browser(&bridge, "laptop").await;
    let mut agents = [room.agent(&bridge).await, room.agent(&bridge).await];
    for n in 0..100 {
        for (owner, agent) in agents.iter_mut().enumerate() {
            let mut call = call(&n.to_string());
            call["unheard_of"] = format!("{owner}/{n}").into();
            agent.send(&call).await;
        }
    }
    for _ in 0..200 {
        let got = browser.expect("tool_call").await;
        browser
            .send(&result_for(&got, got["unheard_of"].as_str().unwrap()))
            .await;
    }
    for (owner, agent) in agents.iter_mut().enumerate() {
        for n in 0..100 {
            let expected = result_for(&call(&n.to_string()), &format!("{owner}/{n}"));
            assert_eq!(agent.expect("tool_result").await, expected);
        }
    }
}

#[tokio::test]
async fn rooms_share_nothing() {
    let sandbox = Sandbox::new();
    let (a, b) = (
        Room::add(&sandbox, "a").await,
        Room::add(&sandbox, "b").await,
    );
    let bridge = start(&sandbox, &[]).await;
    let (mut agent, mut browser) = a.pair(&bridge).await;
    let mut outsider = b.agent(&bridge).await;
    outsider.send(&call("1")).await;
    assert_eq!(
        outsider.expect("tool_result").await["tabrelay"]["reason"],
        "no_route"
    );

    agent.send(&call("1")).await;
    let got = browser.expect("tool_call").await;
    let mut forger = b.browser(&bridge, "laptop").await;
    forger.send(&result_for(&got, "forged")).await;
    forger.send(&json!({"type": "ping"})).await;
    forger.expect("pong").await;
    browser.send(&result_for(&got, "true")).await;
    assert_eq!(agent.expect("tool_result").await["content"], "true");
}

#[tokio::test]
async fn malformed_frames_get_an_error_and_the_connection_goes_on() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let (mut agent, mut browser) = room.pair(&bridge).await;
    let deep = "[".repeat(100_000);
    for text in [
        "",
        "{",
        "[]",
        "null",
        "{}",
        r#"{"type":7}"#,
        r#"{"type":"tool_call"}"#,
        &deep,
    ] {
        for peer in [&mut agent, &mut browser] {
            peer.socket.send(Message::text(text)).await.unwrap();
            peer.expect("error").await;
        }
    }
    round_trip(&mut agent, &mut browser).await;
}

#[tokio::test]
async fn a_large_reply_passes_unchanged_and_leaves_no_memory_behind() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let (mut agent, mut browser) = room.pair(&bridge).await;
    let config = tokio_tungstenite::tungstenite::protocol::WebSocketConfig::default();
    let role = tokio_tungstenite::tungstenite::protocol::Role::Client;
    let roomy = Some(config.max_frame_size(None).max_message_size(None));
    agent.socket =
        tokio_tungstenite::WebSocketStream::from_raw_socket(agent.socket.into_inner(), role, roomy)
            .await;
    agent.send(&call("big")).await;
    agent.expect("routing_ack").await;
    let id = browser.expect("tool_call").await["tool_use_id"].to_string();
    let before = bridge.process.memory_kib("RssAnon");

    let content = format!(r"\ud800{}", "x".repeat(63 << 20));
    let reply =
        |id: &str| format!(r#"{{"type":"tool_result","tool_use_id":{id},"content":"{content}"}}"#);
    browser
        .socket
        .send(Message::text(reply(&id)))
        .await
        .unwrap();
    let got = within("the reply", agent.socket.next())
        .await
        .unwrap()
        .unwrap();
    assert!(got.to_text().unwrap() == reply(r#""big""#));

    wait_for_metric(bridge.addr(), "buffered_bytes", 0).await;
    eventually("the memory to be returned", async || {
        (bridge.process.memory_kib("RssAnon") < before + 16 * 1024).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_large_frame_is_binary_only_for_an_agent_that_asked_for_that() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let (plain, mut browser) = room.pair(&bridge).await;
    let hello = json!({"oauth_token": room.agent_token, "tabrelay_binary": true});
    let asking = Peer::join(&room.url(&bridge), hello).await;
    let content = "é".repeat(100_000);
    for (mut agent, is_binary) in [(plain, false), (asking, true)] {
        agent.send(&call("big")).await;
        agent.expect("routing_ack").await;
        let got = browser.expect("tool_call").await;
        browser.send(&result_for(&got, &content)).await;
        let reply = within("the reply", agent.socket.next()).await;
        let reply = reply.unwrap().unwrap();
        assert_eq!(reply.is_binary(), is_binary);
        assert!(reply.to_text().unwrap().contains(&content));
    }
}

#[tokio::test]
async fn agents_hear_when_a_browser_is_replaced_or_leaves() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let (mut agent, mut old) = room.pair(&bridge).await;
    let mut new = room.browser(&bridge, "laptop").await;
    assert_eq!(ending(&mut old).await.0, 4000);
    for kind in ["peer_disconnected", "peer_connected"] {
        assert_eq!(
            agent.next().await.unwrap(),
            json!({"type": kind, "deviceId": "laptop"})
        );
    }
    round_trip(&mut agent, &mut new).await;
    drop(new);
    agent.expect("peer_disconnected").await;
}

#[tokio::test]
async fn a_browser_that_answers_no_ping_is_dropped() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge =
        Bridge::start(with_rooms(&sandbox, &["bridge"]).env("BRIDGE_HEARTBEAT", "100ms")).await;
    let mut agent = room.agent(&bridge).await;
    let mut mute = room.browser(&bridge, "laptop").await;
    agent.expect("peer_disconnected").await;
    let first = within("a ping", mute.socket.next()).await.unwrap().unwrap();
    assert_eq!(first.to_text().unwrap(), r#"{"type":"ping"}"#);
}

#[tokio::test]
async fn a_peer_hears_pongs_while_its_frame_trickles_in() {
    use tokio::io::AsyncWriteExt;

    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge =
        Bridge::start(with_rooms(&sandbox, &["bridge"]).env("BRIDGE_HEARTBEAT", "100ms")).await;
    let mut agent = room.agent(&bridge).await;
    // A text frame of 65,535 bytes, with a mask of zeros.
    agent
        .socket
        .get_mut()
        .write_all(&[0x81, 0xfe, 0xff, 0xff, 0, 0, 0, 0])
        .await
        .unwrap();
    let heard = eventually("a pong", async || {
        agent.socket.get_mut().write_all(b" ").await.unwrap();
        futures_util::FutureExt::now_or_never(agent.socket.next())
    })
    .await;
    assert_eq!(
        heard.unwrap().unwrap().to_text().unwrap(),
        r#"{"type":"pong"}"#
    );
}
