//! Several browsers: listing them, choosing one, and pinning one.

use serde_json::{Value, json};

use crate::{json_in, relay};
use kit::{Agent, Answer, Extension, ForeignBridge, Host, Peer, Sandbox, eventually, within};

/// The rows of `list_connected_browsers`, once they show this many paths in all.
async fn rows(agent: &Agent, paths: usize) -> Vec<Value> {
    eventually("the browsers to be listed", async || {
        let rows = json_in(&agent.call("list_connected_browsers", json!({})).await)
            .as_array()?
            .clone();
        (rows
            .iter()
            .map(|row| row["paths"].as_array().unwrap().len())
            .sum::<usize>()
            == paths)
            .then_some(rows)
    })
    .await
}

#[tokio::test]
async fn a_browser_on_both_paths_is_one_row() {
    let sandbox = Sandbox::new();
    let bridge = ForeignBridge::start().await;
    let laptop = Extension::companion("laptop").announcing("name", "Work");
    let _host = Host::start(
        sandbox
            .host()
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", bridge.url()),
        &laptop,
    )
    .await;
    let _offer = bridge.offer("desk", &Extension::stock()).await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_URL", bridge.url())).await;
    rows(&agent, 3).await;
    agent.read(1, "local one").await.assert_answers("local one");
    let rows = rows(&agent, 3).await;
    let seen = Vec::from_iter(
        rows.iter()
            .map(|row| json!([row["deviceId"], row["paths"], row["isLocal"], row["inUse"]])),
    );
    assert_eq!(
        json!(seen),
        json!([
            ["desk", ["cloud"], false, false],
            ["laptop", ["cloud", "local"], true, true]
        ])
    );
    assert_eq!(rows[1]["name"], "Work");
}

#[tokio::test]
async fn two_sessions_choose_different_browsers_and_neither_moves_the_other() {
    let sandbox = Sandbox::new();
    let (work, home) = (Extension::companion("work"), Extension::companion("home"));
    let _hosts = (
        Host::start(sandbox.host(), &work).await,
        Host::start(sandbox.host(), &home).await,
    );
    let (a, b) = (
        Agent::start(relay(&sandbox)).await,
        Agent::start(relay(&sandbox)).await,
    );
    rows(&a, 2).await;
    a.click(1, "unchosen")
        .await
        .assert_outcome("not_sent")
        .assert_says("work")
        .assert_says("home");
    a.call("select_browser", json!({"deviceId": "work"}))
        .await
        .assert_ok();
    rows(&b, 2).await;
    b.call("select_browser", json!({"deviceId": "home"}))
        .await
        .assert_ok();
    for (agent, chosen) in [(&a, "work"), (&b, "home")] {
        for row in rows(agent, 2).await {
            assert_eq!(row["inUse"], row["deviceId"] == chosen, "{row}");
        }
    }
    a.click(1, "a").await.assert_answers("a");
    b.click(1, "b").await.assert_answers("b");
    assert_eq!(
        (work.markers(), home.markers()),
        (vec!["a".to_owned()], vec!["b".to_owned()])
    );

    // A group's number means nothing in another browser.
    a.call("tabs_context_mcp", json!({})).await.assert_ok();
    a.call("select_browser", json!({"deviceId": "home"}))
        .await
        .assert_ok();
    a.click(1, "moved").await.assert_answers("moved");
    assert_eq!(
        home.started("moved").await.scope()["tabGroupId"],
        Value::Null
    );
}

#[tokio::test]
async fn selecting_an_absent_browser_fails_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let _host = Host::start(sandbox.host(), &Extension::companion("work")).await;
    let agent = Agent::start(sandbox.relay().env("BRIDGE_WAIT", "200ms")).await;
    rows(&agent, 1).await;
    agent
        .call("select_browser", json!({"deviceId": "attic"}))
        .await
        .assert_outcome("not_sent")
        .assert_says("attic")
        .assert_says("work");
    agent.read(1, "still").await.assert_answers("still");
}

#[tokio::test]
async fn a_pin_holds_while_browsers_reconnect_in_another_order() {
    let sandbox = Sandbox::new();
    let bridge = ForeignBridge::start().await;
    let ids = ["one", "two", "three"];
    let browsers = ids.map(|_| Extension::stock());
    let pinned = || {
        relay(&sandbox)
            .env("BRIDGE_URL", bridge.url())
            .env("BRIDGE_BROWSER", "two")
    };
    let agent = Agent::start(pinned()).await;
    for (order, marker) in [([0, 1, 2], "first"), ([2, 0, 1], "second")] {
        let mut offers = Vec::new();
        for index in order {
            offers.push(bridge.offer(ids[index], &browsers[index]).await);
        }
        rows(&agent, 3).await;
        agent.read(1, marker).await.assert_answers(marker);
        drop(offers);
        rows(&agent, 0).await;
    }
    let _other = bridge.offer("one", &browsers[0]).await;
    let hasty = Agent::start(pinned().env("BRIDGE_WAIT", "200ms")).await;
    rows(&hasty, 1).await;
    hasty
        .click(1, "absent")
        .await
        .assert_outcome("not_sent")
        .assert_says("two");
    assert_eq!(
        browsers.map(|browser| browser.markers().join(" ")),
        ["", "first second", ""]
    );
}

#[tokio::test]
async fn switching_takes_the_companion_in_which_the_person_agrees() {
    let sandbox = Sandbox::new();
    let work = Extension::companion("work").handler(async |call| {
        call.cancelled().await;
        Answer::Error("withdrawn".into())
    });
    let home = Extension::companion("home");
    let _hosts = (
        Host::start(sandbox.host(), &work).await,
        Host::start(sandbox.host(), &home).await,
    );
    let agent = Agent::start(relay(&sandbox)).await;
    rows(&agent, 2).await;
    home.hold("");
    let switched = agent.call("switch_browser", json!({}));
    let question = work
        .calls
        .find("the question", |call| call.tool == "choose_browser")
        .await;
    home.release("");
    switched.await.assert_ok().assert_says("home");
    within("the other question to be withdrawn", question.cancelled()).await;
    agent.click(1, "after").await.assert_answers("after");
    assert_eq!(home.runs("after"), 1);
}

#[tokio::test]
async fn switching_pairs_with_a_stock_extension() {
    let sandbox = Sandbox::new();
    let bridge = ForeignBridge::start().await;
    let _other = bridge.offer("work", &Extension::stock()).await;
    let mut home = Peer::join(
        &bridge.url(),
        json!({"client_type": "chrome-extension", "device_id": "home"}),
    )
    .await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_URL", bridge.url())).await;
    rows(&agent, 2).await;
    let switched = agent.call("switch_browser", json!({}));
    let request = home.expect("pairing_request").await;
    home.send(&json!({
        "type": "pairing_response", "request_id": request["request_id"],
        "device_id": "home", "name": "Home",
    }))
    .await;
    switched.await.assert_ok().assert_says("home");
    let _click = agent.click(1, "after");
    assert_eq!(home.expect("tool_call").await["target_device_id"], "home");
}

#[tokio::test]
async fn a_claude_that_cannot_start_is_reported_while_the_local_path_serves() {
    let sandbox = Sandbox::new();
    let _host = Host::start(sandbox.host(), &Extension::companion("laptop")).await;
    let agent =
        Agent::start(relay(&sandbox).env("BRIDGE_CLAUDE_PATH", sandbox.write("not-a-program", "")))
            .await;
    agent
        .read(1, "served")
        .await
        .assert_answers("served")
        .assert_path("local")
        .assert_says("BRIDGE_CLAUDE_PATH");
}
