//! `tabrelay open`, `click`, `fill` and the other verbs, whose commands follow from their table.

use clap::{Arg, ArgAction, ArgMatches, Args as _, Command, FromArgMatches};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::mcp::Launch;
use super::process::{Error, Invocation, Result};
use super::shell::{self, Shell, note};
use crate::script::{Flag, Gives, Need, TAB, Verb, VerbCall};
use crate::session::{Given, Reader, Table, ToolResult, image_paths};

const VALUES: &str = "values";
const TARGETS: &str = "\
A TARGET is a control's name, such as Save or 'button \"Save\"'; one in a row, such as
'Ship in \"Order 1\"'; a ref from `read` or `find`; or css=SELECTOR.";
/// The most seconds that `wait` takes a number for. A larger one is text on the page.
const MOST_SECONDS: f64 = 10.0;

pub(super) fn command(verb: &Verb) -> Command {
    let usage = usage(verb);
    let mut help = format!("Example:\n  tabrelay {} {}", verb.name, verb.example);
    if usage.contains("TARGET") {
        help = format!("{}\n\n{TARGETS}", help.trim_end());
    }
    let takes_files = verb.params.iter().any(|param| param.key == "paths");
    let values = Arg::new(VALUES)
        .value_name("VALUE")
        .num_args(1..)
        .action(ArgAction::Append)
        .allow_negative_numbers(true)
        .value_hint(if takes_files {
            clap::ValueHint::FilePath
        } else {
            clap::ValueHint::Other
        })
        .hide(true);
    let flags = flags(verb).map(|flag| {
        let arg = Arg::new(flag.name).long(flag.name).help(flag.help);
        match flag.value {
            Some(choices) if choices.contains('|') => arg
                .value_name("ANSWER")
                .value_parser(Vec::from_iter(choices.split('|'))),
            Some(name) => arg.value_name(name),
            None => arg.action(ArgAction::SetTrue),
        }
    });
    Launch::augment_args(Command::new(verb.name).arg(values).args(flags))
        .about(verb.about)
        .override_usage(format!("tabrelay {usage} [OPTIONS]"))
        .after_help(help)
}

fn flags(verb: &Verb) -> impl Iterator<Item = &Flag> {
    verb.flags
        .iter()
        .chain((verb.gives != Gives::Tabs && verb.gives != Gives::File).then_some(&TAB))
}

/// The command's name and its positional arguments.
pub(super) fn usage(verb: &Verb) -> String {
    let params = verb
        .params
        .iter()
        .filter(|param| verb.flags.iter().all(|flag| flag.name != param.key));
    let params = params.map(|param| match param.need {
        Need::Required => format!(" {}", param.shown),
        Need::Optional => format!(" [{}]", param.shown),
        Need::Several | Need::Fields => format!(" {}...", param.shown),
    });
    format!("{}{}", verb.name, String::from_iter(params))
}

/// The call that a command line asks for.
pub(crate) fn call_of(verb: &Verb, matches: &ArgMatches) -> std::result::Result<VerbCall, String> {
    let words = Vec::from_iter(matches.get_many::<String>(VALUES).into_iter().flatten());
    let given = flags(verb).filter_map(|flag| {
        let value = match flag.value {
            Some(_) => matches.get_one::<String>(flag.name)?.as_str().into(),
            None => matches.get_flag(flag.name).then_some(true)?.into(),
        };
        Some((flag.name.to_owned(), value))
    });
    let values = match (verb.params.first(), &words[..]) {
        (Some(first), [_, ..]) if first.need == Need::Fields => fields(&words).map(|all| vec![all]),
        (_, [word])
            if verb.name == "wait"
                && let Ok(seconds @ ..=MOST_SECONDS) = word.parse::<f64>() =>
        {
            Ok(vec![seconds.into()])
        }
        _ => Ok(words.iter().map(|word| word.as_str().into()).collect()),
    };
    let call = values.and_then(|values| VerbCall::of_verb(verb, values, given.collect()));
    call.map_err(|problem| {
        let example = format!("tabrelay {} {}", verb.name, verb.example);
        format!(
            "{}: {problem}. Write it like: {}",
            verb.name,
            example.trim_end()
        )
    })
}

/// Reads `TARGET=VALUE` words, or one target and its value.
fn fields(words: &[&String]) -> std::result::Result<Value, String> {
    if let [target, value] = words
        && split_field(target).is_none()
    {
        return Ok(Value::from_iter([(target.as_str(), value.as_str())]));
    }
    let mut fields = Map::new();
    for (nth, word) in words.iter().enumerate() {
        // The word is not quoted back, as it may be the second half of a password.
        let unpaired = || {
            format!(
                "its word {} has no `=`; quote a field whose name or value has spaces",
                nth + 1
            )
        };
        let (target, value) = split_field(word).ok_or_else(unpaired)?;
        match fields.entry(target).or_insert(Value::Null) {
            first @ Value::Null => *first = value.into(),
            // A list that takes several options is named once for each.
            Value::Array(options) => options.push(value.into()),
            second => *second = vec![second.take(), value.into()].into(),
        }
    }
    Ok(fields.into())
}

/// Splits at the first `=` that is not part of the target: of `css=`, of a quoted name, or of a
/// selector's brackets.
fn split_field(word: &str) -> Option<(&str, &str)> {
    let start = if word.starts_with("css=") { 4 } else { 0 };
    let (mut is_quoted, mut depth) = (false, 0);
    let (at, _) = word.char_indices().skip(start).find(|&(_, mark)| {
        is_quoted ^= mark == '"';
        if start > 0 && !is_quoted {
            depth += i32::from(mark == '[') - i32::from(mark == ']');
        }
        mark == '=' && !is_quoted && depth == 0
    })?;
    Some((&word[..at], &word[at + 1..]))
}

pub(super) fn run(verb: &Verb, matches: &ArgMatches, invocation: &Invocation) -> Result {
    let launch = Launch::from_arg_matches(matches).map_err(Error::usage)?;
    let shell = Shell::new(&launch, invocation)?;
    let call = call_of(verb, matches).map_err(Error::usage)?;
    shell.run(
        async |session, stop| {
            shell::unless_stopped(
                stop,
                session.take_step(call, Reader::Shell, shell::show_progress()),
            )
            .await
        },
        |result, session| print(verb.gives, result, session.current_tab(), &shell),
    )
}

fn print(gives: Gives, result: ToolResult, current_tab: Option<i64>, shell: &Shell) -> Result {
    if result.is_error {
        note(&result.text());
        return shell::exit_code(true);
    }
    let Given {
        value,
        mut notes,
        images,
    } = Given::of(gives, result, current_tab);
    let lines = |line: fn(&Value) -> String| {
        Vec::from_iter(value.as_array().into_iter().flatten().map(line))
    };
    let data = match gives {
        Gives::Matches => lines(|found| words(&found["line"])),
        Gives::Tabs => lines(tab_line),
        Gives::Table => {
            let table = Table::deserialize(&value).map_err(Error::failed)?;
            vec![table.to_csv("\n")]
        }
        Gives::Image => {
            notes.insert(0, words(&value));
            image_paths(&images, &shell.output_folder()).map_err(Error::failed)?
        }
        _ => vec![words(&value)],
    };
    let found_nothing = gives == Gives::Matches && data.is_empty();
    if found_nothing {
        note("Nothing matches. Use words that the page shows, or `tabrelay read`.");
    }
    if !data.is_empty() {
        shell::print(&data.join("\n"))?;
    }
    notes.iter().for_each(|text| note(text));
    shell::exit_code(found_nothing)
}

/// Text as it is, and any other value as JSON.
fn words(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn tab_line(tab: &Value) -> String {
    let marks = [("current", "current"), ("handed", "the person's")];
    let marks = marks
        .iter()
        .filter(|(key, _)| tab[key] == true)
        .map(|(_, mark)| *mark);
    let text = |key: &str| {
        tab[key]
            .as_str()
            .unwrap_or_default()
            .replace(char::is_control, " ")
    };
    let line = [
        tab["tabId"].to_string(),
        text("url"),
        text("title"),
        Vec::from_iter(marks).join(", "),
    ];
    line.join("\t").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_is_split_where_its_target_ends() {
        let read = |words: &[&str]| {
            let words = Vec::from_iter(words.iter().map(|word| (*word).to_owned()));
            fields(&Vec::from_iter(&words))
        };
        let words = [
            "Url=/a?b=c",
            "css=[name=q]=x",
            "textbox \"a=b\"=",
            "Tag=a",
            "Tag=b",
            "Tag=c",
        ];
        let meant = json!({"Url": "/a?b=c", "css=[name=q]": "x", "textbox \"a=b\"": "", "Tag": ["a", "b", "c"]});
        assert_eq!(read(&words), Ok(meant));
        assert_eq!(read(&["Formula", "=A1"]), Ok(json!({"Formula": "=A1"})));
        assert!(read(&["Name=Ada", "Byron"]).unwrap_err().contains("word 2"));
    }
}
