//! Turns one use of a verb into a checked call of a tool.

use serde_json::{Value, json};

use super::verbs::{Args, Gives, Need, TAB, VERBS, Verb};
use crate::tools;

/// How much of a target or an address names a step.
const LABEL_CHARS: usize = 80;

/// A checked call, with what its verb adds to it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VerbCall {
    pub(crate) tool: String,
    pub(crate) args: Value,
    pub(crate) gives: Gives,
    /// Whether a page is to be loaded in a new tab.
    pub(crate) in_new_tab: bool,
    /// Names the step in a result. It holds nothing that is typed, which may be a password.
    pub(crate) label: String,
}

impl VerbCall {
    /// The call that a script's function stands for. A last object holds the flags.
    pub(crate) fn of_function(name: &str, mut values: Vec<Value>) -> Result<Self, String> {
        let Some(verb) = VERBS.iter().find(|verb| verb.function() == name) else {
            return Self::of_tool(values);
        };
        let has_fields = verb
            .params
            .first()
            .is_some_and(|first| first.need == Need::Fields);
        if has_fields && let [Value::String(target), value, ..] = &values[..] {
            values.splice(..2, [json!({target: value})]);
        }
        let may_have_flags = values.len() > usize::from(has_fields);
        let flags = match values.pop_if(|last| may_have_flags && last.is_object()) {
            Some(Value::Object(flags)) => flags,
            _ => Args::new(),
        };
        Self::of_verb(verb, values, flags)
            .map_err(|problem| format!("{name}: {problem}. Write it like {}", verb.in_script))
    }

    pub(crate) fn of_verb(verb: &Verb, values: Vec<Value>, mut args: Args) -> Result<Self, String> {
        args.retain(|_, value| !value.is_null());
        bind(verb, values, &mut args)?;
        if let Some(tab) = args.shift_remove(TAB.name) {
            args.insert("tabId".to_owned(), tab);
        }
        let in_new_tab = verb.name == "open" && args.shift_remove("new") == Some(true.into());
        let tool = (verb.to_call)(&mut args);
        if let Some(unknown) = args.keys().find(|key| !tools::has_argument(tool, key)) {
            let known = verb.flags.iter().chain([&TAB]).map(|flag| flag.name);
            return Err(format!(
                "it has no option {unknown:.64} here; its options are {}",
                Vec::from_iter(known).join(", ")
            ));
        }
        let mut args = Value::Object(args);
        tools::check(tool, &mut args).map_err(|bad| bad.to_string())?;
        Ok(Self {
            label: label(verb.function(), &args),
            tool: tool.to_owned(),
            args,
            gives: verb.gives,
            in_new_tab,
        })
    }

    /// Asks the companion for the start of a new page, which a script's step leaves out of its report.
    pub(crate) fn listing() -> Self {
        Self {
            tool: "read_page".to_owned(),
            args: json!({"listing": true}),
            gives: Gives::Text,
            in_new_tab: false,
            label: "read".to_owned(),
        }
    }

    /// `call(tool, args)`.
    fn of_tool(values: Vec<Value>) -> Result<Self, String> {
        let mut values = values.into_iter();
        let Some(Value::String(tool)) = values.next() else {
            return Err("call: write it like call('read_console_messages', {limit: 5})".to_owned());
        };
        if tool == super::RUN {
            return Err("call: a script cannot run another. Write a function".to_owned());
        }
        if let Some(verb) = Verb::meant_by(&tool).filter(|_| !tools::exists(&tool)) {
            return Err(format!(
                "call: there is no tool {tool}. Write {}",
                verb.in_script
            ));
        }
        let mut args = values.next().unwrap_or_default();
        tools::check(&tool, &mut args).map_err(|bad| format!("call: {bad}"))?;
        Ok(Self {
            label: label(&tool, &args),
            tool,
            args,
            gives: Gives::AllText,
            in_new_tab: false,
        })
    }
}

/// Gives each value its parameter's key. Optional parameters get what the required ones leave.
fn bind(verb: &Verb, values: Vec<Value>, args: &mut Args) -> Result<(), String> {
    // Dropping a missing value would shift the others, and a target would be typed as text.
    if let Some(at) = values.iter().position(Value::is_null) {
        return Err(format!("its argument {} is null", at + 1));
    }
    let required = verb
        .params
        .iter()
        .filter(|param| param.need != Need::Optional);
    let mut spare = values.len().saturating_sub(required.count());
    let mut values = values.into_iter();
    for param in verb.params {
        let value = match param.need {
            Need::Optional if spare == 0 => continue,
            Need::Optional => {
                spare -= 1;
                values.next()
            }
            Need::Required | Need::Fields => values.next(),
            Need::Several => {
                let items = values.by_ref().flat_map(|value| match value {
                    Value::Array(items) => items,
                    single => vec![single],
                });
                let items = Vec::from_iter(items);
                (!items.is_empty()).then(|| items.into())
            }
        };
        let value = value.ok_or_else(|| format!("it needs {}", param.shown))?;
        args.insert(param.key.to_owned(), value);
    }
    match values.len() {
        0 => Ok(()),
        extra => Err(format!("it was given {extra} more than it takes")),
    }
}

fn label(name: &str, args: &Value) -> String {
    let fields = args["fields"].as_object().map(|fields| {
        let targets = fields
            .keys()
            .map(String::as_str)
            .chain(args["submit"].as_str());
        Vec::from_iter(targets).join(", ")
    });
    let subject = ["ref", "ref_id", "query"]
        .iter()
        .find_map(|key| args[key].as_str());
    match fields.as_deref().or(subject) {
        Some(subject) => format!("{name}({subject:.LABEL_CHARS$})"),
        None => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn called(function: &str, values: Value) -> Result<(String, Value), String> {
        let values = serde_json::from_value(values).unwrap();
        VerbCall::of_function(function, values).map(|call| (call.tool, call.args))
    }

    #[test]
    fn a_function_is_one_call_of_a_tool() {
        #[rustfmt::skip]
        let cases = [
            ("click", json!(["Save", {"double": true, "tab": "7"}]), "computer",
                json!({"action": "double_click", "ref": "Save", "tabId": 7})),
            ("type", json!(["a"]), "computer", json!({"action": "type", "text": "a"})),
            ("type", json!(["Name", "a"]), "computer", json!({"action": "type", "ref": "Name", "text": "a"})),
            ("key", json!(["Tab", "Enter"]), "computer", json!({"action": "key", "text": "Tab Enter"})),
            ("scroll", json!(["Footer"]), "computer", json!({"action": "scroll_to", "ref": "Footer"})),
            ("wait", json!([2]), "computer", json!({"action": "wait", "duration": 2})),
            ("wait", json!(["2", {"gone": "b"}]), "wait_for", json!({"text": "2", "text_gone": "b"})),
            ("read", json!([{"interactive": true, "depth": 2}]), "read_page",
                json!({"filter": "interactive", "depth": 2})),
            ("call", json!(["bridge_status"]), "bridge_status", json!({})),
        ];
        for (function, values, tool, args) in cases {
            assert_eq!(called(function, values), Ok((tool.to_owned(), args)));
        }
    }

    #[test]
    fn a_bad_use_is_told_what_to_write() {
        for (function, values, says) in [
            ("click", json!([]), "needs TARGET. Write it like click("),
            ("click", json!(["a", "b"]), "1 more than it takes"),
            (
                "click",
                json!(["a", {"dry_run": true}]),
                "no option dry_run here; its options are right,",
            ),
            ("type", json!(["Password", null]), "argument 2 is null"),
            ("call", json!(["screenshot"]), "Write screenshot()"),
            ("call", json!(["run_script", {}]), "cannot run another"),
        ] {
            let refusal = called(function, values).unwrap_err();
            assert!(refusal.contains(says), "{refusal}");
        }
    }
}
