//! `tabrelay run`.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::mcp::Launch;
use super::process::{Error, Invocation, Result};
use super::shell::{self, Shell, note};
use crate::script::VERBS;
use crate::session::{Block, ToolResult, image_paths};

#[derive(clap::Args)]
#[command(after_help = examples())]
pub(super) struct Args {
    /// The script, or - to read it from stdin
    file: PathBuf,
    /// An entry of the script's `args`. A value that is JSON is read as JSON, and any other as text
    #[arg(value_name = "NAME=VALUE")]
    args: Vec<String>,
    #[command(flatten)]
    launch: Launch,
}

fn examples() -> String {
    let functions = VERBS.iter().map(|verb| verb.in_script);
    format!(
        "Examples:\n  tabrelay run ship.js orders='[4,5]'\n  \
         echo \"open('example.com'); click('Learn more'); return text()\" | tabrelay run -\n\n\
         A script is JavaScript whose functions are the commands, and a last object holds their flags:\n{}, \
         call(tool, args), print(value).\nA step that fails throws. What is printed or returned goes to stdout.",
        Vec::from_iter(functions).join(", ")
    )
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let shell = Shell::new(&args.launch, invocation)?;
    let name = args.file.display().to_string();
    let code = match name.as_str() {
        "-" => shell::read_text(std::io::stdin(), "the script")?,
        _ => {
            let file = std::fs::File::open(&args.file).map_err(|error| {
                Error::usage(format!("cannot read {name:.200}: {error}. Give a script's file, or - and the script on stdin"))
            })?;
            shell::read_text(file, &name)?
        }
    };
    let entries = args.args.iter().enumerate().map(|(nth, word)| {
        let unpaired = || {
            Error::usage(format!(
                "argument {} of the script is not NAME=VALUE",
                nth + 1
            ))
        };
        let (name, value) = word.split_once('=').ok_or_else(unpaired)?;
        Ok((name.to_owned(), value_of(value)))
    });
    let script = json!({"code": code, "args": entries.collect::<Result<Map<_, _>>>()?});
    let mut print_line = |line: &str| drop(shell::print(&format!("{line}\n")));
    shell.run(
        async |session, stop| {
            session
                .run_script_to_end(&script, Some(&mut print_line), shell::show_progress(), stop)
                .await
        },
        |result, _| print(result, &shell),
    )
}

/// A number counts as one only if JavaScript would write it back the same, so that `1.10`, `1e3`
/// and a long id stay what was typed.
fn value_of(word: &str) -> Value {
    const MOST_DIGITS: usize = 15;
    match serde_json::from_str(word) {
        Ok(Value::Number(number)) => {
            let is_exact = number
                .as_f64()
                .is_some_and(|number| number.to_string() == word);
            if is_exact && word.len() <= MOST_DIGITS && word != "-0" {
                number.into()
            } else {
                word.into()
            }
        }
        Ok(value) => value,
        Err(_) => word.into(),
    }
}

fn print(mut result: ToolResult, shell: &Shell) -> Result {
    let notes = result.take_notes();
    let texts = result.content.iter().filter_map(Block::as_text);
    for text in texts {
        // Printed lines have gone out already, so a failed script's text is its reason.
        if result.is_error {
            note(text)
        } else {
            shell::print(text)?
        }
    }
    notes.iter().filter_map(Block::as_text).for_each(note);
    for path in image_paths(&result.content, &shell.output_folder()).map_err(Error::failed)? {
        note(&format!("Image saved to {path}"));
    }
    shell::exit_code(result.is_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_is_json_only_where_nothing_is_lost() {
        let words = [
            "[4,5]",
            "7",
            "2.5",
            "true",
            "\"7\"",
            "007",
            "1.10",
            "1e3",
            "12345678901234567890",
            "a b",
        ];
        let meant = json!([
            [4, 5],
            7,
            2.5,
            true,
            "7",
            "007",
            "1.10",
            "1e3",
            "12345678901234567890",
            "a b"
        ]);
        assert_eq!(Value::from_iter(words.map(value_of)), meant);
    }
}
