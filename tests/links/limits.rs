//! Up to each stated limit a call works. Past it comes a refusal that harms no other call.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{CALM, companion, held_click, host_and_agent, relay, stage};
use kit::{Agent, Answer, Extension, Sandbox, SocketClient, Stage, eventually};

const MIB: usize = 1 << 20;
const REPLY: usize = 64 * MIB;
const REQUEST: usize = 16 * MIB;
const DEPTH: usize = 64;
const CALLS_PER_SESSION: usize = 256;
const CLIENTS_PER_HOST: usize = 256;

/// Room for the JSON around a payload.
const SLACK: usize = 1024;

/// Answers `read_page` with an image whose base64 is `max_chars` long.
fn sending_images() -> Extension {
    companion().handler(async |call| match call.args["max_chars"].as_u64() {
        Some(length) => {
            let data = "A".repeat(length as usize);
            Answer::Raw(format!(r#""result":{{"content":[{{"type":"image","mimeType":"image/png","data":"{data}"}}]}}"#))
        }
        None => call.default_answer(),
    })
}

#[tokio::test]
async fn a_reply_of_the_largest_size_crosses_each_path_whole() {
    let stage = Stage::start(sending_images(), &CALM).await;
    for transport in ["local", "cloud"] {
        let agent = stage.agent(transport).await;
        let reply = agent
            .call("read_page", json!({"tabId": 1, "max_chars": REPLY - SLACK}))
            .await;
        // An image that agents would refuse is saved, and its path given.
        let text = reply.assert_ok().text();
        let root = stage.sandbox.root().to_str().unwrap();
        let file = text
            .split_whitespace()
            .find(|word| word.starts_with(root))
            .unwrap_or_else(|| panic!("{reply:?}"));
        let saved = std::fs::metadata(file.trim_end_matches(['.', ',', ';']))
            .unwrap()
            .len();
        assert_eq!(saved as usize, (REPLY - SLACK) / 4 * 3);
    }
}

#[tokio::test]
async fn a_reply_past_the_limit_fails_its_own_call_alone() {
    let sandbox = Sandbox::new();
    let extension = sending_images();
    let (_host, agent) = host_and_agent(&sandbox, &extension).await;
    let bystander = held_click(&agent, &extension, 2, "bystander").await;
    let reply = agent
        .call("read_page", json!({"tabId": 1, "max_chars": REPLY + MIB}))
        .await;
    assert!(
        reply
            .assert_says("64 MiB")
            .assert_says("The call ran")
            .is_error()
    );
    assert!(!reply.text().contains("may"), "{reply:?}");
    extension.release("bystander");
    bystander.await.assert_answers("bystander");
    agent.click(1, "next").await.assert_answers("next");
}

fn typing(marker: &str, length: usize) -> Value {
    // Characters of two bytes, some of which straddle the end of a chunk.
    json!({"action": "type", "tabId": 1, "ref": marker, "text": "é".repeat(length / 2)})
}

#[tokio::test]
async fn a_request_of_the_largest_size_crosses_each_path_whole() {
    let stage = stage(&[]).await;
    for transport in ["local", "cloud"] {
        let args = typing(transport, REQUEST - SLACK);
        stage
            .agent(transport)
            .await
            .call("computer", args.clone())
            .await
            .assert_answers(transport);
        assert!(stage.extension.started(transport).await.args == args);
    }
}

#[tokio::test]
async fn a_request_past_the_limit_is_refused_alone() {
    let (sandbox, extension) = (Sandbox::new(), companion());
    let (_host, agent) = host_and_agent(&sandbox, &extension).await;
    let bystander = held_click(&agent, &extension, 2, "bystander").await;
    for length in [REQUEST + SLACK, REQUEST * 2] {
        let reply = agent.call("computer", typing("large", length)).await;
        let said = reply.0.to_string();
        assert!(
            reply.is_error() && (said.contains("16 MiB") || said.contains(&REQUEST.to_string())),
            "{reply:?}"
        );
    }
    extension.release("bystander");
    bystander.await.assert_answers("bystander");
    assert_eq!(extension.runs("large"), 0);
}

#[tokio::test]
async fn arguments_may_nest_to_the_limit_and_no_deeper() {
    let stage = stage(&[]).await;
    let agent = stage.agent("cloud").await;
    let nested = |depth: usize| {
        // The arguments and `options` are two of the levels.
        let inner = "[".repeat(depth - 2) + &"]".repeat(depth - 2);
        let args = format!(r#"{{"query":"a","tabId":1,"options":{{"nested":{inner}}}}}"#);
        agent.request_raw(
            "tools/call",
            &format!(r#"{{"name":"find","arguments":{args}}}"#),
        )
    };
    nested(DEPTH).await.assert_ok();
    for depth in [DEPTH + 1, 100_000] {
        let reply = nested(depth).await;
        assert!(
            reply.is_error() && reply.0.to_string().contains("64"),
            "{reply:?}"
        );
    }
    assert_eq!(stage.extension.runs("a"), 1);
    agent.click(1, "next").await.assert_answers("next");
}

#[tokio::test]
async fn a_session_past_its_pending_calls_is_refused_at_once_and_others_are_not() {
    let stage = stage(&[]).await;
    let (agent, other) = tokio::join!(stage.agent("local"), stage.agent("local"));
    let mut accepted = vec![held_click(&agent, &stage.extension, 1, "accepted").await];
    accepted.extend((1..CALLS_PER_SESSION).map(|_| agent.click(1, "accepted")));
    agent
        .click(2, "one too many")
        .await
        .assert_outcome("not_sent")
        .assert_says("256");
    other.click(2, "other").await.assert_answers("other");

    stage.extension.release("accepted");
    for click in accepted {
        click.await.assert_answers("accepted");
    }
    agent
        .click(2, "room again")
        .await
        .assert_answers("room again");
    assert_eq!(
        (
            stage.extension.runs("accepted"),
            stage.extension.runs("one too many")
        ),
        (CALLS_PER_SESSION, 0)
    );
}

#[tokio::test]
async fn the_host_bounds_the_queue_of_a_client_that_is_no_relay() {
    let stage = stage(&[]).await;
    let mut client = SocketClient::connect(&stage.host.socket).await;
    stage.extension.hold("flood");
    for n in 0..CALLS_PER_SESSION + 10 {
        client
            .send_call(
                &n.to_string(),
                "find",
                json!({"tabId": 3, "query": "flood"}),
            )
            .await;
    }
    let refusal = client.reply().await;
    assert!(
        refusal["error"]["content"].to_string().contains("256"),
        "{refusal}"
    );
    stage
        .agent("local")
        .await
        .click(2, "other")
        .await
        .assert_answers("other");
}

#[tokio::test]
async fn a_client_past_the_hosts_limit_is_told_so_and_the_rest_are_served() {
    let (sandbox, extension) = (Sandbox::new(), companion());
    let (host, agent) = host_and_agent(&sandbox, &extension).await;
    let served = async |tab: usize| {
        let mut client = SocketClient::connect(&host.socket).await;
        client
            .offer_call("call", "find", json!({"tabId": tab, "query": "look"}))
            .await;
        let reply = client.reply().await;
        (client, reply)
    };
    let mut clients = Vec::new();
    for batch in (1..CLIENTS_PER_HOST).collect::<Vec<_>>().chunks(32) {
        clients.extend(join_all(batch.iter().copied().map(&served)).await);
    }
    assert!(clients.iter().all(|(_, reply)| reply["result"].is_object()));

    let (_, refusal) = served(0).await;
    assert!(refusal["error"].to_string().contains("256"), "{refusal}");
    agent.click(1, "buy").await.assert_answers("buy");

    // It would wait for a path for longer than the test does.
    let patient = [("BRIDGE_WAIT", "10m"), ("BRIDGE_CALL_TIMEOUT", "10m")];
    let late = Agent::start(relay(&sandbox).envs(&patient)).await;
    for _ in 0..2 {
        let reply = late.click(2, "refused").await;
        reply.assert_outcome("not_sent").assert_says("256 clients");
        reply.assert_says("Close an agent");
    }
    clients.pop();
    eventually("the freed place", async || {
        (!late.read(2, "look").await.is_error()).then_some(())
    })
    .await;
}
