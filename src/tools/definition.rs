//! A tool's definition: an entry of MCP's `tools/list`, with a `tabrelay` object for the rest.

use std::sync::OnceLock;

use include_dir::{Dir, File, include_dir};
use serde::Deserialize;
use serde_json::{Map, Value};

/// The tool whose `actions` are calls of other tools.
pub(crate) const BATCH: &str = "browser_batch";

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/extension/src/tools/definitions");

/// One for each file. A file is parsed when its tool is first used, as most processes use few.
static PARSED: [OnceLock<Definition>; FILES.entries().len()] = [const { OnceLock::new() }; _];

#[derive(Deserialize)]
pub(super) struct Definition {
    tabrelay: Traits,
    #[serde(flatten)]
    entry: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Traits {
    runs_in: Vec<Part>,
    /// False for a tool that only the relay calls.
    listed: Option<bool>,
    reads: Option<Reads>,
    /// What the stock extension lacks: `NAME` for an argument, `NAME=VALUE` for one of its values, and
    /// several of these joined by `&` for their use together.
    #[serde(default)]
    stock_lacks: Vec<String>,
}

/// What may run a tool.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Part {
    Relay,
    Companion,
    Stock,
}

/// Which calls of a tool are reads.
#[derive(Deserialize)]
#[serde(untagged)]
enum Reads {
    Always(bool),
    Unless { unless: String },
    For { actions: Vec<String> },
}

/// The tools that agents are offered, as entries of MCP's `tools/list`.
pub(crate) fn listed() -> impl Iterator<Item = Value> {
    FILES
        .files()
        .map(Definition::parse)
        .filter(|tool| tool.tabrelay.listed != Some(false))
        .map(|tool| tool.entry.into())
}

pub(super) fn named(name: &str) -> Option<&'static Definition> {
    let mut all = FILES.files().zip(&PARSED);
    let (file, parsed) = all.find(|(file, _)| file.path().file_stem() == Some(name.as_ref()))?;
    Some(parsed.get_or_init(|| Definition::parse(file)))
}

impl Definition {
    #[expect(clippy::expect_used, reason = "the files are part of the program")]
    fn parse(file: &File<'_>) -> Self {
        serde_json::from_slice(file.contents()).expect("each file defines a tool")
    }

    pub(super) fn schema(&self) -> &Value {
        &self.entry["inputSchema"]
    }

    pub(super) fn runs_in(&self, part: Part) -> bool {
        self.tabrelay.runs_in.contains(&part)
    }

    /// What a call uses that the stock extension lacks. `false` and 0 ask for nothing.
    pub(super) fn stock_lacks(&self, args: &Value) -> impl Iterator<Item = &str> {
        let holds = |part: &str| match part.split_once('=') {
            Some((name, value)) => args[name]
                .as_str()
                .is_some_and(|given| given.trim().eq_ignore_ascii_case(value)),
            None => ![Value::Null, false.into(), 0.into()].contains(&args[part]),
        };
        let lacked = self.tabrelay.stock_lacks.iter().map(String::as_str);
        lacked.filter(move |entry| entry.split('&').all(holds))
    }

    pub(super) fn is_read(&self, args: &Value) -> bool {
        match &self.tabrelay.reads {
            None => false,
            Some(Reads::Always(reads)) => *reads,
            Some(Reads::Unless { unless }) => {
                matches!(args[unless], Value::Null | Value::Bool(false))
            }
            Some(Reads::For { actions }) => actions.iter().any(|action| args["action"] == **action),
        }
    }
}

/// What a definition says beyond MCP's entry, as sentences for the reference.
#[cfg(test)]
pub(crate) fn traits_in_words(tool: &str) -> String {
    let tool = named(tool).unwrap();
    let reads = match &tool.tabrelay.reads {
        _ if tool.runs_in(Part::Relay) => return "The relay answers it by itself.".to_owned(),
        _ if tool.entry["name"] == BATCH => "It is a read if all its steps are.".to_owned(),
        None | Some(Reads::Always(false)) => "It is an action.".to_owned(),
        Some(Reads::Always(true)) => "It is a read.".to_owned(),
        Some(Reads::Unless { unless }) => format!("It is a read, unless `{unless}` is set."),
        Some(Reads::For { actions }) => format!(
            "It is a read if `action` is one of `{}`.",
            actions.join("`, `")
        ),
    };
    match &tool.tabrelay.stock_lacks[..] {
        _ if !tool.runs_in(Part::Stock) => reads + " It needs tabrelay's own extension.",
        [] => reads,
        lacked => format!(
            "{reads} These need tabrelay's own extension: `{}`.",
            lacked.join("`, `").replace('&', "` with `")
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_named_after_its_tool() {
        for file in FILES.files() {
            let tool = Definition::parse(file);
            let found = named(tool.entry["name"].as_str().unwrap());
            assert_eq!(found.map(|found| &found.entry), Some(&tool.entry));
        }
    }
}
