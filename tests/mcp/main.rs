//! The agent's side of the real binary: MCP on stdio and HTTP, and the work done around each call.
#![cfg(unix)]

mod batches;
mod browsers;
mod downloads;
mod files;
mod http;
mod http_client;
mod http_team;
mod prompts;
mod scripts;
mod shell;
mod stdio;
mod tabs;
mod tools;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use kit::{Agent, Answer, Extension, Host, Launch, Reply, Sandbox};
use serde_json::{Value, json};

/// A relay that waits as long as a loaded machine may need.
fn relay(sandbox: &Sandbox) -> Launch {
    sandbox.relay().env("BRIDGE_WAIT", "50s")
}

/// A host with this extension, and an agent.
async fn connect(sandbox: &Sandbox, extension: &Extension) -> (Host, Agent) {
    (
        Host::start(sandbox.host(), extension).await,
        Agent::start(relay(sandbox)).await,
    )
}

/// The `_meta` by which a request of the sessionless revision introduces its client.
fn sessionless_meta(capabilities: Value) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    })
}

/// Gives each session id one tab, and refuses calls on any other.
fn with_a_tab_per_session(extension: Extension) -> Extension {
    let (tabs, last) = (Arc::new(Mutex::new(HashMap::new())), AtomicU64::new(0));
    extension.handler(move |call| {
        let session = call.scope()["sessionId"].to_string();
        let tab = *tabs
            .lock()
            .unwrap()
            .entry(session)
            .or_insert_with(|| last.fetch_add(1, Ordering::Relaxed) + 1);
        std::future::ready(match call.tool.as_str() {
            "tabs_context_mcp" => listing(tab, tab + 100),
            _ if call.args["tabId"] == tab => call.default_answer(),
            _ => Answer::Error("not a tab of this session".into()),
        })
    })
}

fn listing(tab: u64, group: u64) -> Answer {
    let tabs = json!([{"tabId": tab, "title": "", "url": "about:blank"}]);
    Answer::Text(json!({"availableTabs": tabs, "tabGroupId": group}).to_string())
}

/// The JSON in a reply's first block.
fn json_in(reply: &Reply) -> Value {
    serde_json::from_str(reply.assert_ok().blocks()[0]["text"].as_str().unwrap()).unwrap()
}

fn tab_in(listing: &Reply) -> u64 {
    json_in(listing)["availableTabs"][0]["tabId"]
        .as_u64()
        .unwrap()
}
