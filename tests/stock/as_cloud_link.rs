//! Claude Code's Chrome server on our bridge: by itself, and as a relay's cloud link.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{PAGE_TEXT, claude, claude_path, page, quiet};
use kit::{Agent, Answer, Extension, Host, Launch, Process, Reply, Sandbox, eventually, within};

/// What the stock server dials under `LOCAL_BRIDGE=1`.
const ROOM: &str = "ws://127.0.0.1:8765/chrome/dev_user_local";

async fn bridge(sandbox: &Sandbox) -> Process {
    let mut bridge = sandbox
        .bridge()
        .args(["--listen", "127.0.0.1:8765"])
        .spawn();
    let first = within(
        "the bridge",
        BufReader::new(bridge.take_stdout()).lines().next_line(),
    )
    .await;
    assert!(first.unwrap().is_some(), "{}", bridge.stderr());
    bridge
}

fn relay(sandbox: &Sandbox) -> Launch {
    quiet(sandbox.relay())
        .env("BRIDGE_CLAUDE_PATH", claude_path())
        .env("LOCAL_BRIDGE", "1")
        .env("BRIDGE_WAIT", "50s")
}

async fn shared_host(sandbox: &Sandbox, extension: &Extension) -> Host {
    Host::start(
        sandbox
            .host()
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", ROOM),
        extension,
    )
    .await
}

fn json_in(reply: &Reply) -> Value {
    serde_json::from_str(reply.assert_ok().blocks()[0]["text"].as_str().unwrap()).unwrap()
}

fn child_of(agent: &Agent) -> Option<i32> {
    let pid = agent.process.pid();
    std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"))
        .ok()?
        .trim()
        .parse()
        .ok()
}

#[tokio::test]
async fn the_stock_server_reaches_chromium_and_as_our_link_fails_over_to_the_same_tabs() {
    let sandbox = Sandbox::new();
    let (site, mut bridge) = (page(&sandbox).await, bridge(&sandbox).await);
    let owner = Agent::start(
        sandbox
            .relay()
            .args(["--launch", "temp", "--headless"])
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", ROOM),
    )
    .await;
    owner.call("tabs_context_mcp", json!({})).await.assert_ok();
    let status = json_in(&owner.call("bridge_status", json!({})).await);
    let socket = status["links"]
        .as_array()
        .unwrap()
        .iter()
        .find(|link| link["path"] == "local")
        .unwrap()["label"]
        .as_str()
        .unwrap();
    let sockets = std::path::Path::new(socket).parent().unwrap();

    let stock = Agent::start(
        claude(&sandbox)
            .arg("--claude-in-chrome-mcp")
            .env("LOCAL_BRIDGE", "1"),
    )
    .await;
    let tab = json_in(
        &stock
            .call("tabs_context_mcp", json!({"createIfEmpty": true}))
            .await,
    )["availableTabs"][0]["tabId"]
        .clone();
    stock
        .call(
            "navigate",
            json!({"url": site.url("page.html"), "tabId": tab}),
        )
        .await
        .assert_ok();
    stock
        .call("get_page_text", json!({"tabId": tab}))
        .await
        .assert_says(PAGE_TEXT);

    let agent = Agent::start(relay(&sandbox).env("BRIDGE_SOCKET_DIR", sockets)).await;
    let on_cloud = eventually("the cloud path", async || {
        Some(agent.call("tabs_context_mcp", json!({})).await)
            .filter(|reply| reply.path() == Some("cloud"))
    })
    .await;
    bridge.kill().await;
    agent
        .call("get_page_text", json!({"tabId": tab}))
        .await
        .assert_says(PAGE_TEXT)
        .assert_path("local");
    assert_eq!(
        json_in(&agent.call("tabs_context_mcp", json!({})).await),
        json_in(&on_cloud)
    );
}

#[tokio::test]
async fn an_action_cut_behind_the_child_is_unknown_and_calls_return_with_the_bridge() {
    let sandbox = Sandbox::new();
    let mut first = bridge(&sandbox).await;
    let extension = Extension::companion("laptop");
    let _host = shared_host(&sandbox, &extension).await;
    // A long heartbeat, so that a slow machine does not send the click the other way.
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_HEARTBEAT", "10s")).await;
    agent.wait_for_path("cloud").await;
    extension.hold("buy");
    let click = agent.click(2, "buy");
    assert_eq!(extension.started("buy").await.request["path"], "cloud");
    first.kill().await;
    click.await.assert_outcome("unknown");
    extension.release("buy");
    agent
        .click(2, "next")
        .await
        .assert_answers("next")
        .assert_path("local");

    let _second = bridge(&sandbox).await;
    agent.wait_for_path("cloud").await;
    assert_eq!(extension.runs("buy"), 1);
    assert_eq!(extension.calls.count(|call| !call.scope().is_null()), 0);
}

#[tokio::test]
async fn a_child_that_wedges_or_dies_is_replaced_and_none_outlives_the_relay() {
    let sandbox = Sandbox::new();
    let _bridge = bridge(&sandbox).await;
    let _host = shared_host(&sandbox, &Extension::companion("laptop")).await;
    let mut agent = Agent::start(relay(&sandbox)).await;
    for signal in [Signal::SIGSTOP, Signal::SIGKILL] {
        agent.wait_for_path("cloud").await;
        let child = child_of(&agent).unwrap();
        kill(Pid::from_raw(child), signal).unwrap();
        agent.read(1, "meanwhile").await.assert_answers("meanwhile");
        eventually("another child", async || {
            child_of(&agent).filter(|new| *new != child)
        })
        .await;
    }
    agent.wait_for_path("cloud").await;
    let child = child_of(&agent).unwrap();
    agent.close_stdin();
    assert!(agent.process.exit().await.success());
    eventually("the child's end", async || {
        std::fs::read_link(format!("/proc/{child}/exe")).err()
    })
    .await;
}

#[tokio::test]
async fn a_call_never_follows_the_child_to_another_browser() {
    let sandbox = Sandbox::new();
    let _bridge = bridge(&sandbox).await;
    let (work, home) = (Extension::companion("work"), Extension::companion("home"));
    let (mut work_host, _home_host) = (
        shared_host(&sandbox, &work).await,
        shared_host(&sandbox, &home).await,
    );
    // Longer than the child waits before it moves on.
    let agent = Agent::start(
        relay(&sandbox)
            .env("BRIDGE_TRANSPORT", "cloud")
            .env("BRIDGE_WAIT", "8s"),
    )
    .await;
    for browser in ["home", "work"] {
        let select = async || {
            (!agent
                .call("select_browser", json!({"deviceId": browser}))
                .await
                .is_error())
            .then_some(())
        };
        eventually("the browser to be listed", select).await;
        agent
            .click(1, browser)
            .await
            .assert_answers(browser)
            .assert_path("cloud");
    }
    work_host.close().await;
    assert!(agent.click(1, "astray").await.outcome().is_some());
    assert_eq!(
        (
            work.runs("work"),
            home.runs("home"),
            home.runs("work") + home.runs("astray")
        ),
        (1, 1, 0)
    );
}

#[tokio::test]
async fn the_largest_upload_and_a_large_reply_pass_through_the_child() {
    let sandbox = Sandbox::new();
    let _bridge = bridge(&sandbox).await;
    let echo = Extension::companion("laptop").handler(async |call| {
        match call.args["files"][0]["data"].as_str() {
            Some(data) => {
                Answer::Content(json!([{"type": "image", "mimeType": "image/png", "data": data}]))
            }
            None => call.default_answer(),
        }
    });
    let _host = shared_host(&sandbox, &echo).await;
    let agent = Agent::start(
        relay(&sandbox)
            .env("BRIDGE_TRANSPORT", "cloud")
            .env("BRIDGE_HEARTBEAT", "10s"),
    )
    .await;
    let bytes = vec![7; 10 << 20];
    let reply = agent
        .call(
            "file_upload",
            json!({"paths": [sandbox.write("tmp/large.png", &bytes)], "ref": "r", "tabId": 1}),
        )
        .await;
    let text = reply.assert_ok().text();
    assert!(std::fs::read(text.split_once("saved to ").unwrap().1).unwrap() == bytes);
}
