//! Permission prompts from a stock extension, on a bridge that sends every frame to every agent.

use serde_json::{Value, json};

use crate::{relay, sessionless_meta};
use kit::{Agent, ForeignBridge, Launch, Peer, Sandbox, eventually};

struct Browser {
    bridge: ForeignBridge,
    peer: Peer,
}

impl Browser {
    async fn start() -> Self {
        let bridge = ForeignBridge::start().await;
        let peer = Peer::join(
            &bridge.url(),
            json!({"client_type": "chrome-extension", "device_id": "laptop"}),
        )
        .await;
        Self { bridge, peer }
    }

    fn relay(&self, sandbox: &Sandbox) -> Launch {
        // The bridge runs on the test's thread, so a loaded machine could make it seem dead.
        relay(sandbox)
            .env("BRIDGE_URL", self.bridge.url())
            .env("BRIDGE_HEARTBEAT", "30s")
    }

    /// Takes the next call and raises a prompt for it.
    async fn prompt(&mut self) -> Value {
        let call = self.peer.expect("tool_call").await;
        assert_eq!(
            (&call["permission_mode"], &call["handle_permission_prompts"]),
            (&json!("ask"), &json!(true))
        );
        let id = &call["tool_use_id"];
        let prompt = json!({
            "type": "permission_request", "request_id": id, "tool_use_id": id,
            "tool_type": "click", "url": "https://shop.example/",
        });
        self.peer.send(&prompt).await;
        id.clone()
    }

    /// Waits for the answer to the prompt, ends the call accordingly, and tells the answer.
    async fn obey(&mut self, id: &Value) -> bool {
        let answer = self.peer.expect("permission_response").await;
        assert_eq!(answer["request_id"], *id);
        let allowed = answer["allowed"].as_bool().unwrap();
        let text = if allowed {
            "ran buy"
        } else {
            "Permission denied by user"
        };
        self.peer.send(&json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": !allowed})).await;
        allowed
    }

    fn count(&self, kind: &str) -> usize {
        self.bridge.frames.count(|frame| frame["type"] == kind)
    }
}

async fn askable(launch: Launch) -> Agent {
    let agent = Agent::spawn(launch);
    agent
        .initialize("2025-06-18", json!({"elicitation": {}}))
        .await
        .assert_ok();
    agent
}

async fn until_listed(agent: &Agent) {
    let is_listed = async || {
        agent
            .call("list_connected_browsers", json!({}))
            .await
            .text()
            .contains("laptop")
            .then_some(())
    };
    eventually("the browser", is_listed).await;
}

fn is_question(message: &Value) -> bool {
    message["method"] == "elicitation/create"
}

fn yes() -> Value {
    json!({"action": "accept", "content": {"allow": true}})
}

#[tokio::test]
async fn only_the_calling_session_is_asked_and_only_a_yes_allows() {
    let sandbox = Sandbox::new();
    let mut browser = Browser::start().await;
    let (caller, other) = (
        askable(browser.relay(&sandbox)).await,
        askable(browser.relay(&sandbox)).await,
    );
    until_listed(&other).await;
    let answers = [
        (yes(), true, "ran buy"),
        (
            json!({"action": "accept", "content": {"allow": false}}),
            false,
            "denied by user",
        ),
        (
            json!({"action": "accept", "content": {}}),
            false,
            "nobody could be asked",
        ),
        (json!({"action": "accept"}), false, "nobody could be asked"),
        (json!({"action": "decline"}), false, "denied by user"),
        (json!({"action": "cancel"}), false, "nobody could be asked"),
        (json!({"nonsense": 1}), false, "nobody could be asked"),
    ];
    for ((answer, allowed, says), nth) in answers.into_iter().zip(1..) {
        let click = caller.click(1, "buy");
        let id = browser.prompt().await;
        let question = caller.inbox.nth("the question", nth, is_question).await;
        assert!(
            question["params"]["message"]
                .as_str()
                .unwrap()
                .contains("https://shop.example/")
        );
        caller.respond(&question, answer);
        assert_eq!(browser.obey(&id).await, allowed);
        assert_eq!(click.await.assert_says(says).is_error(), !allowed);
    }
    other.request("ping", json!({})).await.assert_ok();
    assert_eq!(other.inbox.len(), 0);
}

#[tokio::test]
async fn a_client_that_cannot_be_asked_is_told_so_and_not_that_it_was_denied() {
    let sandbox = Sandbox::new();
    let mut browser = Browser::start().await;
    let agent = Agent::start(browser.relay(&sandbox)).await;
    let click = agent.click(1, "buy");
    let id = browser.prompt().await;
    assert!(!browser.obey(&id).await);
    let reply = click.await;
    assert!(reply.assert_says("nobody could be asked").is_error());
    assert!(!reply.text().contains("denied"), "{reply:?}");
    assert_eq!(agent.inbox.len(), 0);
}

#[tokio::test]
async fn a_slow_person_is_asked_once_and_the_action_runs_once() {
    let sandbox = Sandbox::new();
    let mut browser = Browser::start().await;
    let agent = askable(browser.relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "6s")).await;
    until_listed(&agent).await;
    let click = agent.click(1, "buy");
    let id = browser.prompt().await;
    let question = agent.incoming("elicitation/create").await;
    assert!(click.await.assert_says("waiting for approval").is_error());

    agent.respond(&question, yes());
    agent.request("ping", json!({})).await.assert_ok();
    assert_eq!(
        browser.count("permission_response"),
        0,
        "nothing starts while no request waits for it"
    );
    let retry = agent.click(1, "buy");
    assert!(browser.obey(&id).await);
    retry.await.assert_answers("buy");
    assert_eq!(
        (browser.count("tool_call"), agent.inbox.count(is_question)),
        (1, 1)
    );
}

#[tokio::test]
async fn cancelling_the_call_refuses_the_prompt_and_withdraws_the_question() {
    let sandbox = Sandbox::new();
    let mut browser = Browser::start().await;
    let agent = askable(browser.relay(&sandbox)).await;
    let click = agent.click(1, "buy");
    let id = browser.prompt().await;
    let question = agent.incoming("elicitation/create").await;
    agent.cancel(&click);
    assert_eq!(
        agent.incoming("notifications/cancelled").await["params"]["requestId"],
        question["id"]
    );
    assert!(!browser.obey(&id).await);
}

#[tokio::test]
async fn a_sessionless_client_is_asked_through_the_result() {
    let sandbox = Sandbox::new();
    let mut browser = Browser::start().await;
    let agent = Agent::spawn(browser.relay(&sandbox));
    let mut params = json!({
        "name": "computer",
        "arguments": {"action": "left_click", "tabId": 1, "ref": "buy"},
        "_meta": sessionless_meta(json!({"elicitation": {"form": {}}})),
    });
    let first = agent.request("tools/call", params.clone());
    let id = browser.prompt().await;
    let first = first.await;
    assert_eq!(first.result()["resultType"], "input_required");
    assert!(is_question(&first.result()["inputRequests"]["permission"]));

    params["inputResponses"] = json!({"permission": yes()});
    params["requestState"] = "made up".into();
    assert_eq!(
        agent.request("tools/call", params.clone()).await.0["error"]["code"],
        -32602
    );
    params["requestState"] = first.result()["requestState"].clone();
    let second = agent.request("tools/call", params.clone());
    assert!(browser.obey(&id).await);
    second.await.assert_answers("buy");
    assert_eq!(
        agent.request("tools/call", params).await.0["error"]["code"],
        -32602
    );
    assert_eq!(browser.count("tool_call"), 1);
}

#[tokio::test]
async fn a_parked_read_answers_no_equal_call_once_its_page_may_have_changed() {
    let sandbox = Sandbox::new();
    let mut browser = Browser::start().await;
    let agent = askable(browser.relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "4s")).await;
    until_listed(&agent).await;
    let read = || agent.call("get_page_text", json!({"tabId": 1}));
    let answer = async |peer: &mut Peer, id: &Value, text: &str| {
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": text});
        peer.send(&result).await;
    };
    let parked = read();
    let first = browser.prompt().await;
    parked.await.assert_says("waiting for approval");
    answer(&mut browser.peer, &first, "the old page").await;

    let click = agent.click(1, "next");
    let call = browser.peer.expect("tool_call").await;
    answer(&mut browser.peer, &call["tool_use_id"], "ran next").await;
    click.await.assert_answers("next");
    let again = read();
    let call = browser.peer.expect("tool_call").await;
    answer(&mut browser.peer, &call["tool_use_id"], "the new page").await;
    assert_eq!(again.await.text(), "the new page");
}
