//! Checks a call's arguments against its tool's definition before anything is sent.
//!
//! A slip with only one possible meaning is mended: a number or boolean in quotes, an array as JSON
//! text, `null`, `""` or `[]` for an optional field, `tab_id` for `tabId`. Anything else is refused,
//! naming the field. So is a field that an action does not have, such as `dry_run`, since its sender
//! expects it to change what happens. On a read such a field passes, and the result names it.

use serde_json::{Map, Value, json};

use super::definition::{self, BATCH, Part};
use crate::wire::{Shape, limits, parse_bounded};

/// The longest tool name that MCP allows.
const MAX_NAME: usize = 128;
/// How much of a bad value a refusal quotes.
const QUOTED_CHARS: usize = 60;
/// Past this, JavaScript numbers skip integers.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// What agents add to every call for their own use: Gemini CLI, Cline, Cursor, and n8n.
const ADDED_BY_CLIENTS: &[&str] = &[
    "wait_for_previous",
    "task_progress",
    "random_string",
    "toolCallId",
    "sessionId",
    "chatInput",
];

/// Why a call cannot be sent as it is.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub(crate) struct BadArgument {
    field: String,
    problem: String,
}

impl BadArgument {
    fn new(field: &str, problem: impl Into<String>) -> Self {
        let field = if field.is_empty() { "arguments" } else { field };
        Self {
            field: field.to_owned(),
            problem: problem.into(),
        }
    }

    fn expected(field: &str, wanted: &str, found: &Value) -> Self {
        let mut found = found.to_string();
        if let Some((end, _)) = found.char_indices().nth(QUOTED_CHARS) {
            found.replace_range(end.., "…");
        }
        Self::new(field, format!("must be {wanted}, not {found}"))
    }
}

/// Mends `args` in place so that they fit `tool`, or says which field does not.
pub(crate) fn check(tool: &str, args: &mut Value) -> Result<(), BadArgument> {
    check_name(tool, "name")?;
    check_call(tool, args, "")
}

/// Having no `/`, a name can never be taken for one of the relay's control calls to the host.
fn check_name(tool: &str, at: &str) -> Result<(), BadArgument> {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    if (1..=MAX_NAME).contains(&tool.len()) && tool.bytes().all(plain) {
        return Ok(());
    }
    Err(BadArgument::expected(
        at,
        "the name of a tool",
        &tool.into(),
    ))
}

fn check_call(tool: &str, args: &mut Value, at: &str) -> Result<(), BadArgument> {
    if args.is_null() {
        *args = Value::Object(Map::new());
    }
    let Some(fields) = args.as_object_mut() else {
        return Err(BadArgument::expected(at, "an object", args));
    };
    if tool == "javascript_tool" {
        fields.entry("action").or_insert("javascript_exec".into());
    }
    if tool == "mock_request"
        && let Some(body @ (Value::Object(_) | Value::Array(_))) = fields.get_mut("body")
    {
        *body = body.to_string().into();
    }
    let Some(definition) = definition::named(tool) else {
        return Ok(());
    };
    let schema = definition.schema();
    fields.retain(|name, value| {
        schema["properties"].get(name).is_some() || !is_clients_own(tool, name, value)
    });
    check_value(schema, args, at)?;
    if tool == BATCH {
        let steps = args["actions"].as_array_mut().into_iter().flatten();
        let mut values = 0;
        for (index, step) in steps.enumerate() {
            check_step(step, &format!("actions[{index}]"))?;
            // Arrays that came in quotes were not counted when the message was.
            values += Shape::of(step.to_string().as_bytes()).values;
            if values > limits::VALUES {
                let problem = format!("hold more than {} items and fields", limits::VALUES);
                return Err(BadArgument::new("actions", problem));
            }
        }
    }
    if super::is_read(tool, args) || definition.runs_in(Part::Relay) && schema_is_empty(schema) {
        return Ok(());
    }
    refuse_unknown(schema, args, at)
}

fn schema_is_empty(schema: &Value) -> bool {
    schema["properties"].as_object().is_none_or(Map::is_empty)
}

fn is_clients_own(tool: &str, name: &str, value: &Value) -> bool {
    // n8n also adds the tool's name, and the event that started its workflow.
    let is_from_n8n = name == "tool" && value.as_str().is_some_and(|named| named.ends_with(tool))
        || name == "action" && value == "sendMessage";
    is_from_n8n || name.starts_with('_') || ADDED_BY_CLIENTS.contains(&name)
}

/// What clients that must fill in every field write for one that they do not mean.
fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// Looks at every level of a checked value for a field that its schema does not list.
fn refuse_unknown(schema: &Value, value: &Value, at: &str) -> Result<(), BadArgument> {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        refuse_unknown(&schema["items"], item, &format!("{at}[{index}]"))?;
    }
    let Some((known, fields)) = schema["properties"].as_object().zip(value.as_object()) else {
        return Ok(());
    };
    for (name, value) in fields.iter().filter(|(_, value)| !is_blank(value)) {
        let at = child(at, &format!("{name:.QUOTED_CHARS$}"));
        let Some(schema) = known.get(name) else {
            let names = match Vec::from_iter(known.keys().map(String::as_str)).join(", ") {
                none if none.is_empty() => "none".to_owned(),
                names => names,
            };
            let problem = format!("does not exist, so leave it out. The arguments are: {names}");
            return Err(BadArgument::new(&at, problem));
        };
        refuse_unknown(schema, value, &at)?;
    }
    Ok(())
}

fn check_step(step: &mut Value, at: &str) -> Result<(), BadArgument> {
    let written = step["name"].as_str().unwrap_or_default();
    // Clients show a model its tools as `mcp__SERVER__TOOL`.
    let prefixed = written
        .strip_prefix("mcp__")
        .and_then(|rest| rest.rsplit_once("__"));
    let tool = prefixed.map_or(written, |(_, tool)| tool).to_owned();
    check_name(&tool, &child(at, "name"))?;
    if tool == BATCH || definition::named(&tool).is_some_and(|tool| tool.runs_in(Part::Relay)) {
        let problem = format!("cannot be {tool}: call that tool by itself");
        return Err(BadArgument::new(&child(at, "name"), problem));
    }
    check_call(&tool, &mut step["input"], &child(at, "input"))?;
    step["name"] = tool.into();
    Ok(())
}

fn check_value(schema: &Value, value: &mut Value, at: &str) -> Result<(), BadArgument> {
    // A choice of types takes any plain value as it is: "true" may be meant as text.
    let Some(kind) = schema["type"].as_str() else {
        return match value {
            Value::String(_) | Value::Bool(_) | Value::Number(_) => Ok(()),
            Value::Array(items) => check_items(&json!({"items": {"type": "string"}}), items, at),
            _ => Err(BadArgument::expected(
                at,
                "a string, a boolean, a number or an array of strings",
                value,
            )),
        };
    };
    if let Some(mended) = mend(kind, schema, value) {
        *value = mended;
    }
    match (kind, &mut *value) {
        ("object", Value::Object(fields)) => check_fields(schema, fields, at),
        ("array", Value::Array(items)) => check_items(schema, items, at),
        ("number" | "integer", Value::Number(_)) => check_number(schema, value, at),
        ("string", Value::String(_)) => check_choice(schema, value, at),
        ("boolean", Value::Bool(_)) => Ok(()),
        ("object" | "array" | "integer", _) => {
            Err(BadArgument::expected(at, &format!("an {kind}"), value))
        }
        _ => Err(BadArgument::expected(at, &format!("a {kind}"), value)),
    }
}

/// The value that was plainly meant, if it was written as another type.
fn mend(kind: &str, schema: &Value, value: &Value) -> Option<Value> {
    match (kind, value) {
        ("string", Value::Number(_) | Value::Bool(_)) => Some(value.to_string().into()),
        ("string", _) => None,
        ("boolean", Value::String(text)) => {
            text.trim().to_lowercase().parse().ok().map(Value::Bool)
        }
        ("array", Value::String(text)) => match parse_bounded(text) {
            Some(list @ Value::Array(_)) => Some(list),
            _ if schema["items"]["type"] == "string" => Some(vec![value.clone()].into()),
            _ => parse_bounded(&format!("[{text}]")),
        },
        (_, Value::String(text)) => parse_bounded(text),
        _ => None,
    }
}

fn check_fields(
    schema: &Value,
    fields: &mut Map<String, Value>,
    at: &str,
) -> Result<(), BadArgument> {
    let required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|all| all.iter().any(|one| one == name))
    };
    for (name, schema) in schema["properties"].as_object().into_iter().flatten() {
        if !fields.contains_key(name)
            && let Some(misspelt) = fields
                .keys()
                .find(|key| letters(key).eq(letters(name)))
                .cloned()
            && let Some(value) = fields.shift_remove(&misspelt)
        {
            fields.insert(name.clone(), value);
        }
        let at = child(at, name);
        // The empty answer to a prompt is the one optional value that means something when blank.
        let accepts = |answer: &Value| {
            answer
                .as_str()
                .is_some_and(|answer| letters(answer).eq(letters("accept")))
        };
        let is_answer = name == "dialog_text" && fields.get("dialog").is_some_and(accepts);
        match fields.get_mut(name) {
            None | Some(Value::Null) if required(name) => {
                return Err(BadArgument::new(&at, "is required"));
            }
            None | Some(Value::Null) => drop(fields.shift_remove(name)),
            Some(value) if is_blank(value) && !required(name) && !is_answer => {
                fields.shift_remove(name);
            }
            Some(value) => check_value(schema, value, &at)?,
        }
    }
    // The stock schema says "number", but the router orders calls by a whole one.
    match fields
        .get("tabId")
        .filter(|_| schema["properties"]["tabId"].is_object())
    {
        Some(tab) if !tab.is_i64() => Err(BadArgument::expected(
            &child(at, "tabId"),
            "a tab's id",
            tab,
        )),
        _ => Ok(()),
    }
}

fn check_items(schema: &Value, items: &mut [Value], at: &str) -> Result<(), BadArgument> {
    let count = items.len() as u64;
    let least = schema["minItems"].as_u64().unwrap_or(0);
    let most = schema["maxItems"].as_u64().unwrap_or(u64::MAX);
    if !(least..=most).contains(&count) {
        let bound = if least == most { "exactly" } else { "at least" };
        return Err(BadArgument::new(
            at,
            format!("must hold {bound} {least}, not {count} items"),
        ));
    }
    items.iter_mut().enumerate().try_for_each(|(index, item)| {
        check_value(&schema["items"], item, &format!("{at}[{index}]"))
    })
}

fn check_number(schema: &Value, value: &mut Value, at: &str) -> Result<(), BadArgument> {
    let number = value.as_f64().unwrap_or(f64::NAN);
    if let (Some(least), Some(most)) = (schema["minimum"].as_f64(), schema["maximum"].as_f64())
        && !(least..=most).contains(&number)
    {
        return Err(BadArgument::expected(
            at,
            &format!("from {least} to {most}"),
            value,
        ));
    }
    if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER {
        *value = (number as i64).into();
    }
    Ok(())
}

fn check_choice(schema: &Value, value: &mut Value, at: &str) -> Result<(), BadArgument> {
    let Some(choices) = schema["enum"].as_array() else {
        return Ok(());
    };
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    let written = value.as_str().unwrap_or_default();
    match choices
        .iter()
        .find(|choice| letters(choice).eq(letters(written)))
    {
        Some(&choice) => *value = choice.into(),
        None => {
            return Err(BadArgument::expected(
                at,
                &format!("one of {}", choices.join(", ")),
                value,
            ));
        }
    }
    Ok(())
}

/// A name without its case and separators.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| !"_- ".contains(*c))
        .map(|c| c.to_ascii_lowercase())
}

fn child(parent: &str, field: &str) -> String {
    if parent.is_empty() {
        field.to_owned()
    } else {
        format!("{parent}.{field}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(tool: &str, mut args: Value) -> Result<Value, String> {
        check(tool, &mut args)
            .map(|()| args)
            .map_err(|bad| bad.to_string())
    }

    #[test]
    fn slips_with_one_meaning_are_mended() {
        let written = json!({"action": "Left-Click", "tab_id": " 7 ", "coordinate": "[1, \"2.5\"]", "region": "1,2,3,4",
            "save_to_disk": "True", "text": 12, "ref": null, "repeat": 2.0, "newer": null});
        let meant = json!({"action": "left_click", "tabId": 7, "coordinate": [1, 2.5], "region": [1, 2, 3, 4],
            "save_to_disk": true, "text": "12", "repeat": 2, "newer": null});
        assert_eq!(checked("computer", written), Ok(meant));
        let upload = checked(
            "file_upload",
            json!({"paths": "/a, b.txt", "ref": "ref_1", "tabId": 1}),
        );
        assert_eq!(upload.unwrap()["paths"], json!(["/a, b.txt"]));
    }

    #[test]
    fn a_blank_optional_argument_is_absent_unless_it_answers_a_prompt() {
        let written = json!({"action": "left_click", "tabId": 1, "ref": "ref_1", "coordinate": [], "region": "",
            "scroll_direction": "", "repeat": "", "modifiers": "", "dialog": "", "dialog_text": ""});
        let mut meant = json!({"action": "left_click", "tabId": 1, "ref": "ref_1"});
        assert_eq!(checked("computer", written), Ok(meant.clone()));
        (meant["dialog"], meant["dialog_text"]) = ("accept".into(), "".into());
        assert_eq!(checked("computer", meant.clone()), Ok(meant));
        let clearing = json!({"ref": "ref_1", "value": "", "tabId": 1});
        assert_eq!(checked("form_input", clearing.clone()), Ok(clearing));
    }

    #[test]
    fn an_action_with_an_unknown_argument_is_refused_at_any_level() {
        let click = json!({"action": "left_click", "tabId": 1, "ref": "ref_1"});
        let mut dry = click.clone();
        dry["dry_run"] = true.into();
        let refusal = checked("computer", dry.clone()).unwrap_err();
        assert!(
            refusal.starts_with("`dry_run` does not exist") && refusal.contains("coordinate, text")
        );
        for (args, field) in [
            (
                json!({"actions": [{"name": "computer", "input": dry}]}),
                "`actions[0].input.dry_run`",
            ),
            (
                json!({"actions": [{"name": "computer", "input": click, "skip": true}]}),
                "`actions[0].skip`",
            ),
            (
                json!({"actions": [{"name": "computer", "input": click}], "dry_run": true}),
                "`dry_run`",
            ),
        ] {
            assert!(
                checked(BATCH, args).unwrap_err().starts_with(field),
                "{field}"
            );
        }
        dry["action"] = "screenshot".into();
        assert_eq!(checked("computer", dry.clone()), Ok(dry));
    }

    #[test]
    fn what_clients_add_for_themselves_is_dropped() {
        let written = json!({"url": "a.test", "wait_for_previous": true, "task_progress": "- [ ] Go", "_meta": {},
            "toolCallId": "c", "sessionId": "s", "chatInput": "go", "action": "sendMessage", "tool": "navigate"});
        assert_eq!(checked("navigate", written), Ok(json!({"url": "a.test"})));
        assert!(checked("navigate", json!({"url": "a.test", "action": "back"})).is_err());
    }

    #[test]
    fn a_form_value_keeps_its_type() {
        let args = json!({"ref": "ref_1", "value": "007", "tabId": 1});
        assert_eq!(checked("form_input", args.clone()), Ok(args));
    }

    #[test]
    fn steps_of_a_batch_are_mended_too() {
        let step =
            json!({"name": "mcp__tabrelay__javascript_tool", "input": {"text": "1", "tabId": "3"}});
        let meant = json!({"name": "javascript_tool", "input": {"text": "1", "tabId": 3, "action": "javascript_exec"}});
        let written = json!({"actions": json!([step]).to_string()});
        assert_eq!(checked(BATCH, written), Ok(json!({"actions": [meant]})));
    }

    #[test]
    fn a_refusal_names_the_field() {
        let step = |name, input| json!({"actions": [{"name": name, "input": input}]});
        for (tool, args, refusal) in [
            ("find", json!({"tabId": 1}), "`query` is required"),
            ("find", json!([]), "`arguments` must be an object, not []"),
            (
                "get_page_text",
                json!({"tabId": "first"}),
                "`tabId` must be a number, not \"first\"",
            ),
            (
                "get_page_text",
                json!({"tabId": 1.5}),
                "`tabId` must be a tab's id, not 1.5",
            ),
            (
                "read_page",
                json!({"tabId": 1, "filter": "some"}),
                "`filter` must be one of interactive, all, not \"some\"",
            ),
            (
                "computer",
                json!({"tabId": 1, "action": "wait", "duration": 11}),
                "`duration` must be from 0 to 10, not 11",
            ),
            (
                "computer",
                json!({"tabId": 1, "action": "hover", "coordinate": [1]}),
                "`coordinate` must hold exactly 2, not 1 items",
            ),
            (
                BATCH,
                step("find", json!({"tabId": 1})),
                "`actions[0].input.query` is required",
            ),
            (
                BATCH,
                step(BATCH, json!({})),
                "`actions[0].name` cannot be browser_batch: call that tool by itself",
            ),
            (
                "tabrelay/cancel",
                json!({}),
                "`name` must be the name of a tool, not \"tabrelay/cancel\"",
            ),
        ] {
            assert_eq!(checked(tool, args), Err(refusal.to_owned()));
        }
    }
}
