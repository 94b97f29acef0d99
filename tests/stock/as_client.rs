//! Claude Code as the agent.

use serde_json::{Value, json};

use crate::model::{Model, Turn};
use crate::{PAGE_TEXT, claude, listed_tools, mcp_clients, page, succeed};
use kit::{ForeignBridge, Output, Peer, Sandbox, binary};

async fn run_with(sandbox: &Sandbox, model: &Model) -> Output {
    claude(sandbox)
        .args(["-p", "go", "--allowedTools", "mcp__tabrelay"])
        .env("ANTHROPIC_BASE_URL", model.url())
        .env("ANTHROPIC_API_KEY", "made-up")
        .env("ENABLE_TOOL_SEARCH", "false")
        .own_group()
        .output()
        .await
}

#[tokio::test]
async fn it_installs_the_plugin_from_this_repository() {
    let sandbox = Sandbox::new();
    let plugin = |args: &[&str]| succeed(claude(&sandbox).arg("plugin").args(args).own_group());
    plugin(&["marketplace", "add", env!("CARGO_MANIFEST_DIR")]).await;
    plugin(&["install", "tabrelay@tabrelay"]).await;
    let model = Model::start(&sandbox, |_| Turn::Say("done".into())).await;
    run_with(&sandbox, &model).await;
    let offered = Value::from(model.requests.all()).to_string();
    assert!(
        offered.contains("logged-in Chrome from a shell"),
        "the model is not told of the skill"
    );
}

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
    let run = run_with(sandbox, &model).await;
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
        listed_tools(sandbox).await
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
async fn claude_code_connects_by_the_entry_that_setup_wrote_until_it_is_uninstalled() {
    let sandbox = Sandbox::new();
    let list = async || claude(&sandbox).args(["mcp", "list"]).output().await.stdout;
    // Claude Code makes its config, and writes to it again after `setup` has.
    assert!(!list().await.contains("tabrelay"));
    let setup = ["setup", "--client", "claude", "--topology", "ci-headless"];
    assert_eq!(sandbox.tabrelay(&setup).output().await.code, Some(0));
    reads_the_page(&sandbox).await;
    assert_eq!(
        sandbox.tabrelay(&["uninstall"]).output().await.code,
        Some(0)
    );
    assert!(list().await.contains("No MCP servers"));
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

/// Raises a prompt under a call from Claude Code. Gives the answer, and what the model was told.
async fn prompt(sandbox: &Sandbox) -> (Value, String) {
    let bridge = ForeignBridge::start().await;
    let mut browser = Peer::join(
        &bridge.url(),
        json!({"client_type": "chrome-extension", "device_id": "laptop"}),
    )
    .await;
    claude(sandbox)
        .args(["mcp", "remove", "tabrelay"])
        .output()
        .await;
    let add = claude(sandbox)
        .args(["mcp", "add", "tabrelay", "--"])
        .arg(binary());
    assert_eq!(
        add.args(["mcp", "--url", &bridge.url()])
            .output()
            .await
            .code,
        Some(0)
    );
    let model = Model::start(sandbox, |results| match results {
        [] => Turn::Call("navigate", json!({"url": "shop.example", "tabId": 1})),
        _ => Turn::Say(results.join("\n")),
    })
    .await;
    let extension = async {
        let id = browser.expect("tool_call").await["tool_use_id"].clone();
        browser
            .send(&json!({"type": "permission_request", "request_id": "r", "tool_use_id": id}))
            .await;
        let allowed = browser.expect("permission_response").await["allowed"].clone();
        browser
            .send(&json!({"type": "tool_result", "tool_use_id": id, "content": "over"}))
            .await;
        allowed
    };
    let (allowed, run) = tokio::join!(extension, run_with(sandbox, &model));
    (allowed, run.stdout)
}

#[tokio::test]
async fn a_prompt_is_allowed_only_when_claude_code_gets_a_yes() {
    let sandbox = Sandbox::new();
    let (allowed, told) = prompt(&sandbox).await;
    assert!(
        allowed == false && told.contains("nobody could be asked"),
        "{allowed} {told}"
    );

    // A hook fills in the form where a person would.
    let yes =
        json!({"hookEventName": "Elicitation", "action": "accept", "content": {"allow": true}});
    let hook = json!({"type": "command", "command": format!("echo '{}'", json!({"hookSpecificOutput": yes}))});
    sandbox.write(
        "home/.claude/settings.json",
        json!({"hooks": {"Elicitation": [{"hooks": [hook]}]}}).to_string(),
    );
    assert_eq!(prompt(&sandbox).await, (json!(true), "over\n".to_owned()));
}
