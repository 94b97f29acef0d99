//! Writes a session's actions as a script.
//!
//! The extension keeps the actions, with a target in place of each ref, `{"$arg": NAME}` in place of
//! each password and each list of files, and `{"$joined": PARTS}` for a text that holds a password.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::verbs::Args;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Log {
    actions: Vec<Action>,
    #[serde(default)]
    lacks_start: bool,
}

/// One action, as the extension kept it.
#[derive(Deserialize)]
struct Action {
    tool: String,
    args: Args,
    /// Whether it failed after it had reached the page.
    #[serde(default)]
    failed: bool,
}

/// The script, or nothing if `log` cannot be read.
pub(crate) fn export(log: Value) -> Option<String> {
    let Log {
        actions,
        lacks_start,
    } = serde_json::from_value(log).ok()?;
    let tab_of = |action: &Action| action.args.get("tabId").and_then(Value::as_i64);
    let mut used = actions.iter().filter_map(tab_of);
    let has_several_tabs = used
        .next()
        .is_some_and(|first| used.any(|tab| tab != first));
    let (mut lines, mut tabs) = (Vec::new(), Vec::new());
    lines.extend(
        lacks_start
            .then(|| "// The browser no longer has this session's first actions.".to_owned()),
    );
    let mut names = BTreeSet::new();
    let values = actions
        .iter()
        .filter(|action| !action.failed)
        .flat_map(|action| action.args.values());
    values.for_each(|value| entries_in(value, &mut names));
    lines.extend(
        names.iter().map(|name| {
            format!("if (!('{name}' in args)) throw new Error('Give {name} in args.')")
        }),
    );
    for mut action in actions {
        let tab = tab_of(&action).filter(|_| has_several_tabs);
        action.args.shift_remove("tabId");
        let mut names_tab_after = None;
        if let Some(tab) = tab {
            let known = tabs.iter().position(|known| *known == tab);
            let nth = known.unwrap_or(tabs.len()) + 1;
            tabs.extend(known.is_none().then_some(tab));
            if known.is_none() && (nth == 1 || action.tool == "navigate") && !action.failed {
                action
                    .args
                    .extend((action.tool == "navigate").then(|| ("new".into(), true.into())));
                names_tab_after = Some(format!("const tab{nth} = {CURRENT_TAB}"));
            } else {
                lines.extend(known.is_none().then(|| opened_tab(nth)));
                action
                    .args
                    .insert("tabId".into(), serde_json::json!({TAB_MARK: nth}));
            }
        }
        let failed = action.failed;
        let line = statement(action);
        lines.push(if failed {
            format!("// This failed, and may have run: {line}")
        } else {
            line
        });
        lines.extend(names_tab_after);
    }
    Some(if lines.is_empty() {
        "// This session has taken no action yet.".to_owned()
    } else {
        lines.join("\n")
    })
}

const CURRENT_TAB: &str = "tabs().find((tab) => tab.current).tabId";
/// No argument of a tool has a key with a space.
const TAB_MARK: &str = "nth tab";

/// Names a tab that a page opened. Ids only grow, so it is the one past the last that has a name.
fn opened_tab(nth: usize) -> String {
    match nth {
        1 => format!("const tab1 = {CURRENT_TAB}"),
        _ => format!(
            "const tab{nth} = tabs().find((tab) => tab.tabId > tab{}).tabId",
            nth - 1
        ),
    }
}

fn statement(Action { tool, mut args, .. }: Action) -> String {
    let action = args
        .get("action")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let has_ref = args.contains_key("ref");
    let (function, params, switch): (&str, &[&str], _) = match (tool.as_str(), action) {
        ("navigate", _) => ("open", &["url"], None),
        ("computer", "left_click") if has_ref => ("click", &["ref"], None),
        ("computer", "right_click") if has_ref => ("click", &["ref"], Some("right")),
        ("computer", "double_click") if has_ref => ("click", &["ref"], Some("double")),
        ("computer", "hover") if has_ref => ("hover", &["ref"], None),
        ("computer", "type") => ("type", &["ref", "text"], None),
        ("computer", "key") => ("key", &["text"], None),
        ("computer", "scroll") => ("scroll", &["scroll_direction", "scroll_amount"], None),
        ("computer", "scroll_to") => ("scroll", &["ref"], None),
        ("computer", "dialog") if args.contains_key("dialog") => {
            ("dialog", &["dialog", "dialog_text"], None)
        }
        ("form_input", _) => ("fill", &["fields"], None),
        ("fill_form", _) => ("fill", &["fields", "submit"], None),
        ("file_upload", _) => ("upload", &["ref", "paths"], None),
        ("javascript_tool", _) => ("js", &["text"], None),
        ("wait_for", _) => ("wait", &["text"], None),
        ("computer", "wait") if args.contains_key("duration") => ("wait", &["duration"], None),
        ("read_table", _) => ("table", &["ref"], None),
        ("save_download", _) => ("download", &[], None),
        ("tabs_close_mcp", _) => ("close", &[], None),
        _ => return format!("call({}, {})", literal(&tool.into()), literal(&args.into())),
    };
    args.shift_remove("action");
    args.extend(switch.map(|switch| (switch.to_owned(), true.into())));
    if tool == "form_input"
        && let (Some(Value::String(target)), Some(value)) =
            (args.shift_remove("ref"), args.shift_remove("value"))
    {
        args.insert("fields".into(), serde_json::json!({target: value}));
    }
    let mut values = Vec::from_iter(params.iter().filter_map(|key| args.shift_remove(*key)));
    values.extend((!args.is_empty()).then(|| args.into()));
    format!(
        "{function}({})",
        Vec::from_iter(values.iter().map(literal)).join(", ")
    )
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The entry of `args` that a value stands for.
fn entry_of_args(value: &Value) -> Option<&str> {
    value["$arg"].as_str().filter(|name| is_name(name))
}

fn entries_in(value: &Value, names: &mut BTreeSet<String>) {
    names.extend(entry_of_args(value).map(str::to_owned));
    let fields = value
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.values());
    let inner = fields.chain(value.as_array().into_iter().flatten());
    inner.for_each(|value| entries_in(value, names));
}

/// A value as JavaScript. A page's text stays inside its quotes, and on one line.
fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => {
            let escaped = text.chars().map(|c| match c {
                '\'' | '\\' => format!("\\{c}"),
                '\n' => "\\n".to_owned(),
                c if c.is_control() || "\u{2028}\u{2029}".contains(c) => {
                    format!("\\u{:04x}", u32::from(c))
                }
                c => c.to_string(),
            });
            format!("'{}'", String::from_iter(escaped))
        }
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", "))
        }
        Value::Object(_) if let Some(nth) = value[TAB_MARK].as_u64() => format!("tab{nth}"),
        Value::Object(_) if let Some(name) = entry_of_args(value) => format!("args.{name}"),
        // Text with a password inside it.
        Value::Object(_) if let Some(parts) = value["$joined"].as_array() => {
            Vec::from_iter(parts.iter().map(literal)).join(" + ")
        }
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| match is_name(key) {
                true => format!("{key}: {}", literal(value)),
                false => format!("{}: {}", literal(&key.as_str().into()), literal(value)),
            };
            format!(
                "{{{}}}",
                Vec::from_iter(fields.iter().map(field)).join(", ")
            )
        }
        plain => plain.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn actions_become_verbs_and_a_pages_text_stays_text() {
        let script = export(json!({"actions": [
            {"tool": "navigate", "args": {"url": "a.test", "tabId": 4}},
            {"tool": "form_input", "args": {"ref": "textbox \"Pin\"", "value": {"$arg": "password"}, "tabId": 4}},
            {"tool": "computer", "args": {"action": "double_click", "ref": "x')\u{2028}js('1", "tabId": 4}, "failed": true},
            {"tool": "computer", "args": {"action": "type", "text": {"$joined": [{"$arg": "password"}, "\n"]}, "tabId": 4}},
            {"tool": "resize_window", "args": {"width": 500, "height": 400, "tabId": 4}},
        ]}));
        let lines = [
            "if (!('password' in args)) throw new Error('Give password in args.')",
            "open('a.test')",
            "fill({'textbox \"Pin\"': args.password})",
            r"// This failed, and may have run: click('x\')\u2028js(\'1', {double: true})",
            r"type(args.password + '\n')",
            "call('resize_window', {width: 500, height: 400})",
        ];
        assert_eq!(script, Some(lines.join("\n")));
    }

    #[test]
    fn each_of_several_tabs_is_found_again() {
        let click = |tab| json!({"tool": "computer", "args": {"action": "left_click", "ref": "Go", "tabId": tab}});
        let open = json!({"tool": "navigate", "args": {"url": "a.test", "tabId": 4}});
        let lines = [
            "open('a.test', {new: true})",
            "const tab1 = tabs().find((tab) => tab.current).tabId",
            "const tab2 = tabs().find((tab) => tab.tabId > tab1).tabId",
            "click('Go', {tabId: tab2})",
            "click('Go', {tabId: tab1})",
        ];
        assert_eq!(
            export(json!({"actions": [open, click(9), click(4)]})),
            Some(lines.join("\n"))
        );
    }
}
