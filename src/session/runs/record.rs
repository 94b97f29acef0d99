//! What a script has done, and the words of its result.

use std::collections::VecDeque;

use serde_json::Value;

use crate::script::{Gives, Thrown, VerbCall};
use crate::session::verb::Given;
use crate::session::{Block, ToolResult};
use crate::tools;
use crate::wire::{Outcome, Path};

/// What a result adds to the script's own output.
const WARNING_CHARS: usize = 700;
const REPORT_CHARS: usize = 700;
/// A script that says something itself gets less of its last action's report.
const SHORT_REPORT_CHARS: usize = 300;
const LONGEST_WARNING: usize = 240;
/// How many of the latest lines of a script are named with their steps.
const MOST_LINES: usize = 8;
const MOST_IMAGES: usize = 3;
const MOST_PRINTED_BYTES: usize = 16 << 20;
/// The sections of an action's report that matter even if later steps succeed.
const WARNING_HEADINGS: [&str; 3] = [
    "Failed requests:",
    "Uncaught errors:",
    "Alerts and dialogs:",
];

/// The line that a step's report has in place of the start of a new page (`action/changes.ts`).
const UNLISTED: &str = "[read() gives the new page.]";

/// Steps that one line of the script took one after another.
struct Stretch {
    line: Option<usize>,
    count: usize,
    last_label: String,
}

#[derive(Default)]
pub(super) struct Record {
    steps: usize,
    latest: VecDeque<Stretch>,
    /// Whether any step may have changed a page.
    has_acted: bool,
    path: Option<Path>,
    /// What no result has told yet.
    news: News,
}

#[derive(Default)]
struct News {
    printed: String,
    lines_not_kept: usize,
    /// Each with the line that first caused it, and how often it came.
    warnings: Vec<(Option<usize>, String, usize)>,
    warnings_not_kept: usize,
    last_action: Option<(Option<usize>, String)>,
    /// Whether that report says only that the script did not have to wait.
    is_report_idle: bool,
    /// Whether the latest step of all was an action that left its new page unlisted.
    lacks_listing: bool,
    listing: Option<String>,
    images: VecDeque<Block>,
    images_not_kept: usize,
}

impl Record {
    pub(super) fn print(&mut self, line: &str) {
        if self.news.lines_not_kept > 0 || self.news.printed.len() + line.len() > MOST_PRINTED_BYTES
        {
            self.news.lines_not_kept += 1;
        } else {
            self.news.printed.extend([line, "\n"]);
        }
    }

    /// Takes in how a step ended, before its result is taken apart.
    pub(super) fn ended(&mut self, call: &VerbCall, line: Option<usize>, result: &ToolResult) {
        self.path = result.path.or(self.path);
        self.news.lacks_listing = false;
        let may_have_run = result.outcome != Some(Outcome::NotSent);
        if may_have_run && !tools::is_read(&call.tool, &call.args) {
            self.has_acted = true;
            self.news.last_action = None;
            // The script may catch the error and go on, and the agent must still know.
            if result.is_error {
                self.warn(line, &format!("{} failed, and may have run.", call.label));
            }
        }
        if result.is_error {
            return;
        }
        self.steps += 1;
        let repeated = self.latest.pop_back_if(|last| last.line == line);
        self.latest.push_back(Stretch {
            line,
            count: repeated.map_or(1, |last| last.count + 1),
            last_label: call.label.clone(),
        });
        self.latest
            .drain(..self.latest.len().saturating_sub(MOST_LINES));
    }

    /// Takes in what a step that succeeded gave besides its value.
    pub(super) fn gave(&mut self, call: &VerbCall, line: Option<usize>, given: &mut Given) {
        let has_report = !tools::is_read(&call.tool, &call.args) || call.tool == "wait_for";
        if let Some(report) = given
            .value
            .as_str()
            .filter(|_| has_report && call.tool != "javascript_tool")
        {
            warnings_in(report).for_each(|warning| self.warn(line, &warning));
            self.news.lacks_listing = report.lines().any(|line| line == UNLISTED);
            self.news.last_action = Some((line, report.to_owned()));
            self.news.is_report_idle = call.tool == "wait_for" && !report.contains('\n');
        }
        if let Some(awaited) = call.args["text"]
            .as_str()
            .filter(|_| call.tool == "wait_for")
        {
            let expected = format!("text {}", Value::from(awaited));
            self.news.warnings.retain(|(_, told, _)| *told != expected);
        }
        given.notes.iter().for_each(|note| self.warn(line, note));
        self.news.images.extend(given.images.drain(..));
        let surplus = self.news.images.len().saturating_sub(MOST_IMAGES);
        self.news.images_not_kept += self.news.images.drain(..surplus).count();
    }

    fn warn(&mut self, line: Option<usize>, warning: &str) {
        let (warning, news) = (clip(warning, LONGEST_WARNING), &mut self.news);
        let size = |warnings: &[(_, String, _)]| {
            warnings.iter().map(|one| one.1.len() + 12).sum::<usize>()
        };
        if let Some(known) = news.warnings.iter_mut().find(|known| known.1 == warning) {
            known.2 += 1;
            return;
        }
        news.warnings.push((line, warning, 1));
        // The latest matter most, as they explain where the script ended.
        while news.warnings.len() > 1 && size(&news.warnings) > WARNING_CHARS {
            news.warnings_not_kept += news.warnings.remove(0).2;
        }
    }

    /// A script that ends with an action has that action's report as its last value.
    fn is_last_report(&self, value: &str) -> bool {
        let last = self.news.last_action.as_ref();
        last.is_some_and(|(_, report)| report == value)
    }

    /// Whether the script has ended on a new page, and says nothing itself.
    pub(super) fn wants_listing(&self, value: Option<&str>) -> bool {
        self.news.lacks_listing
            && self.news.printed.is_empty()
            && value.is_none_or(|value| self.is_last_report(value))
    }

    /// Takes in the answer to `VerbCall::listing`. The script has succeeded, whatever became of that.
    pub(super) fn listed(&mut self, result: ToolResult) {
        if result.is_error {
            return;
        }
        let given = Given::of(Gives::Text, result, None);
        self.news.listing = given.value.as_str().map(str::to_owned);
        given.notes.iter().for_each(|note| self.warn(None, note));
    }

    pub(super) fn returned(&mut self, value: Option<String>) -> ToolResult {
        if let Some(value) = value.filter(|value| !self.is_last_report(value)) {
            self.news.printed += &value;
        }
        self.result(format!("Ran {}.", counted(self.steps, "step")))
    }

    pub(super) fn threw(&mut self, Thrown { message, line }: Thrown) -> ToolResult {
        let place = line
            .map(|line| format!(" in line {line}"))
            .unwrap_or_default();
        let mut result = self.result(format!(
            "The script failed{place}: {message}\n{}",
            self.steps_run()
        ));
        result.is_error = true;
        result.outcome = Some(if self.has_acted {
            Outcome::Unknown
        } else {
            Outcome::NotSent
        });
        result
    }

    /// `why` ends the sentence that says that it is paused.
    pub(super) fn paused(&mut self, why: &str, name: &str, minutes: u64) -> ToolResult {
        self.result(format!(
            "The script is not finished. It is paused after {}, {why} To go on from there, call run_script \
             with only resume: \"{name}\", within {minutes} minutes.",
            counted(self.steps, "step")
        ))
    }

    fn steps_run(&self) -> String {
        let stretches = self.latest.iter().map(
            |Stretch {
                 line,
                 count,
                 last_label,
             }| {
                let place = at(*line);
                match count {
                    1 => format!("{place}{last_label}"),
                    _ => format!("{place}{count} steps, the last {last_label}"),
                }
            },
        );
        let listed = Vec::from_iter(stretches).join("; ");
        let is_whole = self.latest.iter().map(|one| one.count).sum::<usize>() == self.steps;
        match self.steps {
            0 => "No step ran before that.".to_owned(),
            steps => format!(
                "{} ran before that, and would run again with the whole script: {}{listed}.",
                counted(steps, "step"),
                if is_whole { "" } else { "…; " }
            ),
        }
    }

    /// The script's own output, and then as a note how it stands and what else is new.
    fn result(&mut self, state: String) -> ToolResult {
        let news = std::mem::take(&mut self.news);
        let mut lines = vec![state];
        for (count, what) in [
            (news.lines_not_kept, "printed line"),
            (news.warnings_not_kept, "earlier warning"),
            (news.images_not_kept, "earlier picture"),
        ] {
            lines.extend((count > 0).then(|| format!("[Left out: {}.]", counted(count, what))));
        }
        let room = if news.printed.is_empty() {
            REPORT_CHARS
        } else {
            SHORT_REPORT_CHARS
        };
        let report = news.last_action.filter(|_| !news.is_report_idle);
        let report = report.map(|(line, report)| {
            let told = report.lines().filter(|line| *line != UNLISTED);
            let whole = Vec::from_iter(told.chain(news.listing.as_deref())).join("\n");
            (line, clip(whole.trim_end(), room))
        });
        for (line, warning, count) in news.warnings {
            if count > 1 {
                lines.push(format!("{}{warning} ({count} times)", at(line)));
            } else if !report.as_ref().is_some_and(|(_, report)| {
                report
                    .lines()
                    .any(|told| without_ref(told).contains(&warning))
            }) {
                lines.push(format!("{}{warning}", at(line)));
            }
        }
        lines.extend(report.map(|(line, report)| format!("Last action, {}{report}", at(line))));

        let mut result = ToolResult::default();
        result.path = self.path;
        let printed = news.printed.strip_suffix('\n').unwrap_or(&news.printed);
        result
            .content
            .extend((!printed.is_empty()).then(|| Block::Text(printed.to_owned())));
        result.content.extend(news.images);
        result.note(lines.join("\n"));
        result
    }
}

/// What a report says of alerts, errors and failed requests.
fn warnings_in(report: &str) -> impl Iterator<Item = String> {
    let mut is_wanted = false;
    let lines = report.lines().filter(move |line| {
        let Some(entry) = line.strip_prefix("  ") else {
            is_wanted = WARNING_HEADINGS.contains(line);
            // `navigate` gives this line only for a page that is an error.
            return line.starts_with("Status: ");
        };
        // An alert or a dialog is told by its words, and not by its frame or its buttons.
        let role = entry.split_whitespace().next().unwrap_or_default();
        let is_frame = entry.contains(" [ref_") && !entry.contains('"');
        let is_control = entry.starts_with(' ')
            && matches!(
                role,
                "button" | "textbox" | "checkbox" | "radio" | "combobox" | "option"
            )
            && !entry.contains(" invalid");
        is_wanted && !is_frame && !is_control
    });
    lines.map(|line| without_ref(line.trim_start()))
}

/// Later steps have mostly made a warning's ref stale, and without it a warning that repeats is counted.
fn without_ref(line: &str) -> String {
    let parts = line.rsplit_once(" [ref_");
    let parts = parts.and_then(|(before, rest)| Some([before, rest.split_once(']')?.1]));
    parts.map_or_else(|| line.to_owned(), |parts| parts.concat())
}

fn at(line: Option<usize>) -> String {
    line.map(|line| format!("line {line}: "))
        .unwrap_or_default()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Cuts at the end of a line where it can, so that no ref is cut in two.
fn clip(text: &str, most: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(most) else {
        return text.to_owned();
    };
    match text[..end].rfind('\n') {
        Some(line_end) => format!("{}\n…", &text[..line_end]),
        None => format!("{}…", &text[..end]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_keeps_a_dialogs_words_and_drops_its_controls_and_refs() {
        let report = r#"Clicked ref_1.
Failed requests:
  POST /save 500
Alerts and dialogs:
  dialog [ref_2] modal
    text "No stock" [ref_3]
    textbox "Count" [ref_4] invalid
    button "Close" [ref_5]
Appeared:
  text "Other" [ref_6]"#;
        let told = [
            "POST /save 500",
            r#"text "No stock""#,
            r#"textbox "Count" invalid"#,
        ];
        assert_eq!(Vec::from_iter(warnings_in(report)), told);
    }
}
