//! Takes the step that a verb stands for, and reads its value out of the result.

use serde_json::{Value, json};
use tokio::time::Instant;

use super::default_tab::LoadIn;
use super::plan::Saves;
use super::{Block, Session, SessionCall, StepOptions, ToolResult};
use crate::script::{self, Gives, VerbCall};
use crate::wire::TabId;

/// Who takes a step's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reader {
    /// It gets text that is cut to its room.
    #[default]
    Agent,
    /// It gets whole values.
    Shell,
    /// It gets whole values, and must answer a dialog before it takes any other step.
    Script,
}

impl Reader {
    /// Tells the companion. Any other extension drops arguments that it does not know.
    pub(super) fn mark(self, args: &mut Value) {
        if self != Self::Agent {
            args["whole"] = true.into();
        }
        if self == Self::Script {
            args["keep_dialog"] = true.into();
        }
    }
}

/// A step's result, taken apart.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Given {
    pub(crate) value: Value,
    pub(crate) notes: Vec<String>,
    pub(crate) images: Vec<Block>,
}

impl Given {
    /// `current` is the tab that a step would use by default.
    pub(crate) fn of(gives: Gives, mut result: ToolResult, current: Option<TabId>) -> Self {
        let own_notes = result.take_notes();
        let (mut texts, mut images) = (Vec::new(), Vec::new());
        for block in result.content {
            match block {
                Block::Text(text) => texts.push(text),
                image => images.push(image),
            }
        }
        let value = match (result.data, gives) {
            (Some(data), _) => *data,
            (None, Gives::AllText) => std::mem::take(&mut texts).join("\n").into(),
            (None, _) if texts.is_empty() => Value::Null,
            (None, Gives::Matches) => {
                let found = texts.remove(0);
                // The first line is a heading, and any other without a ref says what is missing.
                let caveats = found.lines().skip(1).filter(|line| line.starts_with('['));
                texts.extend(caveats.map(str::to_owned));
                let matches = found.lines().filter(|line| !line.starts_with('['));
                matches
                    .filter_map(|line| Some(json!({"ref": ref_in(line)?, "line": line})))
                    .collect()
            }
            (None, Gives::Tabs) => {
                let mut listing: Value = serde_json::from_str(&texts.remove(0)).unwrap_or_default();
                let mut tabs = listing
                    .get_mut("availableTabs")
                    .map_or(json!([]), Value::take);
                for tab in tabs.as_array_mut().into_iter().flatten() {
                    if current.is_some() && tab["tabId"].as_i64() == current {
                        tab["current"] = true.into();
                    }
                }
                tabs
            }
            // An extension that gives no data writes an object as JSON.
            (None, Gives::Value) => {
                let text = texts.remove(0);
                serde_json::from_str(&text).unwrap_or(text.into())
            }
            (None, _) => texts.remove(0).into(),
        };
        texts.extend(
            own_notes
                .iter()
                .filter_map(Block::as_text)
                .map(str::to_owned),
        );
        Self {
            value,
            notes: texts,
            images,
        }
    }
}

/// The ref of a line of an outline. One inside quotes is the page's own text.
fn ref_in(line: &str) -> Option<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let (start, _) = line.char_indices().find(|&(at, mark)| {
        is_quoted ^= mark == '"' && !is_escaped;
        is_escaped = mark == '\\' && !is_escaped;
        !is_quoted && line[at..].starts_with("ref_")
    })?;
    line[start..]
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
}

/// Whether a table's reading ran out of time, and the same call goes on with it (`action/table.ts`).
pub(super) fn is_unfinished_table(call: &VerbCall, result: &ToolResult) -> bool {
    const GO_ON: &str = "[This may be incomplete: the call's time ran out. Call again to go on";
    let mut texts = result.content.iter().filter_map(Block::as_text);
    call.gives == Gives::Table && !result.is_error && texts.any(|text| text.starts_with(GO_ON))
}

impl Session {
    /// Takes a verb's step with a whole call's time, or a table's with several, and tells `report` whatever it waits for.
    pub(crate) async fn take_step(
        &self,
        call: VerbCall,
        reader: Reader,
        mut report: impl FnMut(String),
    ) -> ToolResult {
        loop {
            let (step, deadline) = (
                call.clone(),
                Instant::now() + self.0.settings().call_timeout,
            );
            let running = self.start_work(deadline, move |session_call| {
                Box::pin(async move { session_call.verb_step(step, reader, &mut None).await })
            });
            let result = Self::follow(running, &mut report).await;
            if !is_unfinished_table(&call, &result) {
                return result;
            }
        }
    }

    /// The tab that a call would use by default, if the session has used one.
    pub(crate) fn current_tab(&self) -> Option<TabId> {
        self.0.known.borrow().used.last()
    }
}

impl SessionCall<'_> {
    /// `tab` is the default, if it is not the session's, and becomes the tab that the step used.
    pub(super) async fn verb_step(
        &self,
        mut call: VerbCall,
        reader: Reader,
        tab: &mut Option<TabId>,
    ) -> ToolResult {
        let saves = Saves::take_from(&call.tool, &mut call.args);
        let mut options = StepOptions {
            tab: *tab,
            load_in: if call.in_new_tab {
                LoadIn::New
            } else {
                LoadIn::Latest
            },
            reader,
        };
        let stepped = self.step(&call.tool, call.args, &mut options).await;
        let result = stepped.unwrap_or_else(|early| early);
        *tab = self.tab_after(&call.tool, &result, options.tab);
        if saves.is_asked() {
            return self.present(result, saves, None).await;
        }
        result
    }
}

/// Replaces the actions that the extension kept by their script.
pub(super) fn as_script(mut result: ToolResult) -> ToolResult {
    let Some(actions) = result.data.take() else {
        return result;
    };
    let script = script::export(*actions);
    result.is_error |= script.is_none();
    let unreadable =
        "The browser's list of actions cannot be read. Update tabrelay on this machine.";
    result
        .content
        .insert(0, Block::Text(script.unwrap_or(unreadable.to_owned())));
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_has_its_own_ref_whatever_its_name_says() {
        let line = r#"link "a \" [ref_9]" [ref_2] in "ref_7""#;
        let found = ToolResult::success(format!(
            "Matches, best first:\n{line}\n[ref_3 has more rows.]"
        ));
        let given = Given::of(Gives::Matches, found, None);
        assert_eq!(given.value, json!([{"ref": "ref_2", "line": line}]));
        assert_eq!(given.notes, ["[ref_3 has more rows.]"]);
    }
}
