//! The tools: what they are called, what they take, and whether a call may be repeated.
//!
//! `catalogue.json` holds each tool as MCP lists it. Names and argument shapes are those of Claude
//! Code's Chrome server, so prompts written for it keep working. A tool that is not listed is passed
//! on unchecked, since a newer extension may have it, and counts as an action.

mod check;

use std::sync::LazyLock;

use serde_json::Value;

pub(crate) use check::check;

/// The tool whose `actions` are calls of other tools.
pub(crate) const BATCH: &str = "browser_batch";

/// What a model is told before it sees any tool.
pub(crate) const INSTRUCTIONS: &str = include_str!("instructions.txt");

#[expect(clippy::expect_used, reason = "the text is part of the program")]
static CATALOGUE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("catalogue.json")).expect("the catalogue is a JSON array")
});

/// Every tool, in the shape of an entry of MCP's `tools/list`.
pub(crate) fn catalogue() -> &'static [Value] {
    &CATALOGUE
}

fn schema(tool: &str) -> Option<&'static Value> {
    let entry = catalogue().iter().find(|entry| entry["name"] == tool)?;
    Some(&entry["inputSchema"])
}

/// Whether running this call a second time changes nothing. When in doubt, it is an action.
pub(crate) fn is_read(tool: &str, args: &Value) -> bool {
    let without = |flag| matches!(args[flag], Value::Null | Value::Bool(false));
    match tool {
        "read_page" | "get_page_text" | "find" | "shortcuts_list" => true,
        "tabs_context_mcp" => without("createIfEmpty"),
        "read_console_messages" | "read_network_requests" => without("clear"),
        "computer" => matches!(
            args["action"].as_str(),
            Some("screenshot" | "zoom" | "wait")
        ),
        BATCH => args["actions"].as_array().is_some_and(|steps| {
            steps.iter().all(|step| {
                step["name"]
                    .as_str()
                    .is_some_and(|name| is_read(name, &step["input"]))
            })
        }),
        _ => false,
    }
}

/// Whether the relay answers this tool itself, so that it cannot be a step of a batch.
fn is_relays_own(tool: &str) -> bool {
    matches!(
        tool,
        "list_connected_browsers" | "select_browser" | "switch_browser" | "bridge_status"
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn batch(steps: &[(&str, Value)]) -> Value {
        let steps = steps
            .iter()
            .map(|(name, input)| json!({"name": name, "input": input}));
        json!({"actions": steps.collect::<Vec<_>>()})
    }

    #[test]
    fn arguments_decide_whether_a_call_is_a_read() {
        for (tool, args, read) in [
            ("get_page_text", json!({}), true),
            ("tabs_context_mcp", json!({"createIfEmpty": false}), true),
            ("tabs_context_mcp", json!({"createIfEmpty": true}), false),
            ("read_console_messages", json!({}), true),
            ("read_network_requests", json!({"clear": "yes"}), false),
            ("computer", json!({"action": "zoom"}), true),
            ("computer", json!({"action": "hover"}), false),
            ("javascript_tool", json!({"text": "1"}), false),
            ("a_newer_tool", json!({}), false),
            (BATCH, json!({}), false),
        ] {
            assert_eq!(is_read(tool, &args), read, "{tool} {args}");
        }
    }

    #[test]
    fn one_action_makes_a_batch_an_action() {
        let look = ("computer", json!({"action": "screenshot"}));
        let click = ("computer", json!({"action": "left_click"}));
        assert!(is_read(BATCH, &batch(&[look.clone(), ("find", json!({}))])));
        assert!(!is_read(BATCH, &batch(&[look, click])));
    }
}
