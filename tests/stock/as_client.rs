//! Claude Code as the agent.

use serde_json::{Value, json};

use crate::model::{Model, Turn};
use crate::support::{Sandbox, binary};
use crate::{PAGE_TEXT, claude, mcp_clients, page};

/// Has Claude Code list the tabs, open the page and read it, and checks what it reports.
async fn reads_the_page(sandbox: &Sandbox) {
    let listed = claude(sandbox)
        .args(["mcp", "list"])
        .own_group()
        .output()
        .await
        .stdout;
    assert!(
        listed
            .lines()
            .any(|line| line.starts_with("tabrelay:") && line.ends_with(" Connected")),
        "{listed}"
    );

    let site = page(sandbox).await;
    let url = site.url("page.html");
    let model = Model::start(sandbox, move |results| {
        let listing = results
            .first()
            .and_then(|text| serde_json::from_str::<Value>(text.lines().next()?).ok());
        let tab = listing.unwrap_or_default()["availableTabs"][0]["tabId"].clone();
        match results {
            [] => Turn::Call("tabs_context_mcp", json!({"createIfEmpty": true})),
            [_] => Turn::Call("navigate", json!({"url": url, "tabId": tab})),
            [_, _] => Turn::Call("get_page_text", json!({"tabId": tab})),
            _ => Turn::Say(results.join("\n")),
        }
    })
    .await;
    let run = claude(sandbox)
        .args(["-p", "go", "--allowedTools", "mcp__tabrelay"])
        .env("ANTHROPIC_BASE_URL", model.url())
        .env("ANTHROPIC_API_KEY", "made-up")
        .env("ENABLE_TOOL_SEARCH", "false")
        .own_group()
        .output()
        .await;
    assert!(
        run.stdout.contains(PAGE_TEXT),
        "{}\n{}",
        run.stdout,
        run.stderr
    );
    let request = model.requests.all().pop().unwrap();
    let tools = request["tools"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|tool| tool["name"].as_str());
    assert_eq!(
        tools
            .filter(|name| name.starts_with("mcp__tabrelay__"))
            .count(),
        23
    );
}

#[tokio::test]
async fn claude_code_reads_a_page_in_chromium_over_stdio() {
    let sandbox = Sandbox::new();
    let add = claude(&sandbox)
        .args(["mcp", "add", "tabrelay", "--"])
        .arg(binary());
    assert_eq!(
        add.args(["mcp", "--launch", "temp", "--headless"])
            .output()
            .await
            .code,
        Some(0)
    );
    reads_the_page(&sandbox).await;
}

#[tokio::test]
async fn claude_code_reads_a_page_in_chromium_over_http() {
    let sandbox = Sandbox::new();
    let relay = sandbox
        .relay()
        .args(["--launch", "temp", "--headless"])
        .env("BRIDGE_HTTP_TOKEN", "made-up");
    let (_server, url) = mcp_clients::serve(relay).await;
    let add = [
        "mcp",
        "add",
        "--transport",
        "http",
        "tabrelay",
        &url,
        "--header",
        "Authorization: Bearer made-up",
    ];
    assert_eq!(claude(&sandbox).args(add).output().await.code, Some(0));
    reads_the_page(&sandbox).await;
}
