//! An agent pays for the list of tools in every conversation, so its size has a bound.

use serde_json::{Value, json};

use crate::rig::repository;
use kit::{Agent, Sandbox};

const MOST_TOKENS: u32 = 4800;

#[tokio::test]
async fn the_whole_list_stays_within_its_tokens() {
    let sandbox = Sandbox::new();
    let agent = Agent::start(sandbox.tabrelay(&["mcp"])).await;
    let listed = agent.request("tools/list", json!({})).await;
    let read_by_a_model = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
    let tools: Value = listed.result()["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(read_by_a_model)
        .collect();
    let counted = sandbox
        .program("node")
        .env("PATH", std::env::var_os("PATH").unwrap())
        .arg(repository().join("fixtures/count-tokens.js"))
        .arg(sandbox.write("tools.json", tools.to_string()))
        .output()
        .await;
    let tokens: u32 = counted.stdout.parse().expect(&counted.stderr);
    println!("The list of tools has {tokens} tokens.");
    assert!((1..MOST_TOKENS).contains(&tokens), "{tokens} tokens");
}
