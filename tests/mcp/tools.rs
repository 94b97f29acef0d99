//! The list of tools, and what becomes of arguments that a browser does not know.

use kit::{Agent, Answer, Extension, Host, Sandbox};
use serde_json::{Value, json};

use crate::{connect, relay};

async fn listed_tools() -> Vec<Value> {
    let sandbox = Sandbox::new();
    let agent = Agent::start(sandbox.relay()).await;
    let listed = agent.request("tools/list", json!({})).await;
    listed.result()["tools"].as_array().unwrap().clone()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether `ours` accepts every value that `theirs` does.
fn accepts(ours: &Value, theirs: &Value) -> bool {
    if let Some(types) = theirs["type"].as_array() {
        return types
            .iter()
            .all(|kind| accepts(ours, &json!({"type": kind})));
    }
    if let Some(choices) = ours["anyOf"].as_array() {
        return choices.iter().any(|choice| accepts(choice, theirs));
    }
    let within =
        |inner: &Value, outer: &Value| list(inner).iter().all(|one| list(outer).contains(one));
    let mut fields = theirs["properties"].as_object().into_iter().flatten();
    ours["type"] == theirs["type"]
        && ["minimum", "maximum", "minItems", "maxItems"]
            .iter()
            .all(|bound| ours[bound].is_null() || ours[bound] == theirs[bound])
        && (ours["enum"].is_null()
            || theirs["enum"].is_array() && within(&theirs["enum"], &ours["enum"]))
        && within(&ours["required"], &theirs["required"])
        && (ours["items"].is_null() || accepts(&ours["items"], &theirs["items"]))
        && fields.all(|(name, theirs)| accepts(&ours["properties"][name], theirs))
}

#[tokio::test]
async fn the_tools_accept_all_that_the_stock_schemas_accept() {
    let ours = listed_tools().await;
    let stock: Vec<Value> =
        serde_json::from_str(include_str!("../../fixtures/tools.json")).unwrap();
    for stock in stock {
        let tool = ours
            .iter()
            .find(|tool| tool["name"] == stock["name"])
            .expect("every stock tool");
        assert!(
            accepts(&tool["inputSchema"], &stock["inputSchema"]),
            "{tool}"
        );
        assert_eq!(tool["_meta"], stock["_meta"]);
    }
    let (wide, narrow) = (
        json!({"type": "string"}),
        json!({"type": "string", "enum": ["a"]}),
    );
    assert!(accepts(&wide, &narrow) && !accepts(&narrow, &wide));
}

#[tokio::test]
async fn every_tool_is_described_and_shows_nothing_of_its_workings() {
    for tool in listed_tools().await {
        assert!(tool["description"].is_string(), "{tool}");
        assert!(tool["annotations"]["readOnlyHint"].is_boolean(), "{tool}");
        assert!(
            tool["tabrelay"].is_null() && tool["name"] != "choose_browser",
            "{tool}"
        );
    }
}

/// The model APIs behind Codex, Gemini CLI and OpenCode each reject some of JSON Schema.
#[tokio::test]
async fn the_schemas_keep_to_what_every_model_takes() {
    fn check(schema: &Value) {
        let known = "type description enum minimum maximum items minItems maxItems properties required anyOf";
        for keyword in schema.as_object().unwrap().keys() {
            assert!(
                known.split(' ').any(|known| known == keyword),
                "{keyword} in {schema}"
            );
        }
        assert!(
            schema["type"].is_string() != schema["anyOf"].is_array(),
            "{schema}"
        );
        assert_eq!(
            schema["type"] == "array",
            schema["items"].is_object(),
            "{schema}"
        );
        assert!(
            list(&schema["enum"]).iter().all(Value::is_string),
            "{schema}"
        );
        let fields = schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.values());
        fields
            .chain(list(&schema["anyOf"]))
            .chain(schema.get("items"))
            .for_each(check);
    }
    for tool in listed_tools().await {
        assert_eq!(tool["inputSchema"]["type"], "object");
        check(&tool["inputSchema"]);
    }
}

#[tokio::test]
async fn what_the_stock_extension_lacks_is_refused_by_name_and_never_sent() {
    let whole = json!({"action": "screenshot", "tabId": 1, "full_page": true});
    let extension = Extension::stock();
    let sandbox = Sandbox::new();
    let (_host, agent) = connect(&sandbox, &extension).await;
    for (tool, args, lacked) in [
        ("computer", whole.clone(), "full_page"),
        (
            "computer",
            json!({"action": "save_pdf", "tabId": 1}),
            "save_pdf",
        ),
        ("navigate", json!({"url": " Reload", "tabId": 1}), "reload"),
        ("wait_for", json!({"text": "a", "tabId": 1}), "wait_for"),
        ("inspect", json!({"ref": "ref_1", "tabId": 1}), "inspect"),
        (
            "mock_request",
            json!({"clear": true, "tabId": 1}),
            "mock_request",
        ),
        ("measure_page", json!({"tabId": 1}), "measure_page"),
        ("page_tools", json!({"tabId": 1}), "page_tools"),
        (
            "javascript_tool",
            json!({"text": "1", "ref": "ref_1", "tabId": 1}),
            "ref",
        ),
        (
            "browser_batch",
            json!({"actions": [{"name": "computer", "input": whole}]}),
            "full_page",
        ),
    ] {
        agent
            .call(tool, args)
            .await
            .assert_outcome("not_sent")
            .assert_says(lacked);
    }
    assert_eq!(
        extension
            .calls
            .count(|call| call.tool != "tabs_context_mcp"),
        0
    );
    let quiet = json!({"action": "left_click", "tabId": 1, "ref": "a", "changes": false});
    agent.call("computer", quiet).await.assert_answers("a");
}

#[tokio::test]
async fn an_unknown_argument_of_a_read_is_named() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop");
    let (_host, agent) = connect(&sandbox, &extension).await;
    let reply = agent
        .call("find", json!({"tabId": 1, "query": "a", "fuzzy": true}))
        .await;
    assert_eq!(
        reply.text(),
        "ran a\nIgnored, as there is no such argument: find.fuzzy."
    );
}

#[tokio::test]
async fn a_failure_in_the_extension_keeps_its_outcome() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop").handler(async |call| {
        Answer::Raw(format!(
            r#""error":{}"#,
            json!({"content": "no", "outcome": call.marker})
        ))
    });
    let (_host, agent) = connect(&sandbox, &extension).await;
    for outcome in ["not_sent", "unknown"] {
        agent
            .click(1, outcome)
            .await
            .assert_outcome(outcome)
            .assert_path("local");
    }
}

#[tokio::test]
async fn a_result_fits_the_client_that_asked() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop").handler(async |call| match call.tool.as_str() {
        "get_page_text" => Answer::Text("語".repeat(20_000)),
        "gif_creator" => {
            Answer::Content(json!([{"type": "image", "mimeType": "image/gif", "data": "R0lGODlh"}]))
        }
        _ => call.default_answer(),
    });
    let _host = Host::start(sandbox.host(), &extension).await;
    let saved = |text: String| std::fs::read(text.rsplit_once("saved to ").unwrap().1).unwrap();
    for (client, name, limit, takes_gifs) in [
        ("codex-mcp-client", "Codex", Some(12_000), true),
        ("gemini-cli-mcp-client", "Gemini CLI", Some(40_000), false),
        ("claude-ai", "Claude Desktop", None, false),
        ("my-agent", "my-agent", None, true),
    ] {
        let agent = Agent::start_as(client, relay(&sandbox)).await;
        let text = agent
            .call("get_page_text", json!({"tabId": 1}))
            .await
            .text();
        let call = extension.calls.all().pop().unwrap();
        assert_eq!(call.scope()["agent"], name);
        assert_eq!(
            call.args["result_bytes"]
                .as_u64()
                .is_some_and(|room| Some(room as usize) < limit),
            limit.is_some()
        );
        match limit {
            Some(limit) => assert!(text.len() <= limit && saved(text).len() == 60_000),
            None => assert_eq!(text.len(), 60_000),
        }
        let asked = agent
            .call("get_page_text", json!({"tabId": 1, "max_chars": 20_000}))
            .await;
        assert_eq!(asked.text().len(), 60_000);
        let gif = agent
            .call("gif_creator", json!({"action": "export", "tabId": 1}))
            .await;
        assert_eq!(gif.blocks()[0]["type"] == "image", takes_gifs);
        assert!(takes_gifs || saved(gif.text()) == b"GIF89a");
    }
}
