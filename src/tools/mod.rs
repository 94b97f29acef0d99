//! The tools: what they are called, what they take, and whether a call may be repeated.
//!
//! Each tool is defined once, by a file in `extension/src/tools/definitions`, which the extension reads
//! too. We accept all that Claude Code's Chrome server accepts, so prompts written for it keep
//! working. A tool with no definition is passed on unchecked, since a newer extension may have it,
//! and counts as an action.

mod check;
mod definition;
mod support;

use serde_json::Value;

pub(crate) use self::check::check;
#[cfg(test)]
pub(crate) use self::definition::traits_in_words;
pub(crate) use self::definition::{BATCH, listed};
pub(crate) use self::support::Demands;

/// What a model is told before it sees any tool.
pub(crate) const INSTRUCTIONS: &str = include_str!("instructions.txt");

pub(crate) fn exists(tool: &str) -> bool {
    definition::named(tool).is_some()
}

pub(crate) fn has_argument(tool: &str, name: &str) -> bool {
    definition::named(tool).is_some_and(|tool| tool.schema()["properties"][name].is_object())
}

/// Whether running this call a second time changes nothing. When in doubt, it is an action.
pub(crate) fn is_read(tool: &str, args: &Value) -> bool {
    if tool != BATCH {
        return definition::named(tool).is_some_and(|tool| tool.is_read(args));
    }
    args["actions"].as_array().is_some_and(|steps| {
        steps.iter().all(|step| {
            step["name"]
                .as_str()
                .is_some_and(|name| is_read(name, &step["input"]))
        })
    })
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
