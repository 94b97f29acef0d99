//! `tabrelay call`.

use std::io::{self, Read as _, Write as _};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::mcp::{Launch, stop_or_hangup};
use super::process::{Error, Invocation, Result, block_on};
use crate::mcp::{Backend, to_mcp};
use crate::session::{Agent, OutputFolder, Saves, ToolResult, save_images};
use crate::wire::{limits, mend_surrogates};
use crate::{files, tools};

const EXAMPLES: &str = r#"Examples:
  tabrelay call navigate '{"url":"example.com"}'
  tabrelay call tabs_context_mcp
  tabrelay call computer '{"action":"screenshot","tabId":7}'
  tabrelay call browser_batch - < steps.json

Runs share their tabs under the session name `shell`; --session chooses another.
The exit code is 0 for a result, 1 for a failed call and 2 for bad arguments."#;

/// The session of runs that name none.
const SESSION: &str = "shell";
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The tool's name, such as get_page_text
    tool: String,
    /// Its arguments as a JSON object, or - to read them from stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// Print the whole MCP result as JSON, images included
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    launch: Launch,
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let mut settings = args.launch.settings(invocation)?;
    if !args.launch.is_temp() {
        settings.session.get_or_insert_with(|| SESSION.to_owned());
    }
    let mut arguments = read_arguments(&args.arguments)?;
    tools::check(&args.tool, &mut arguments).map_err(Error::usage)?;
    if !args.json {
        // Every image is saved below, and once is enough.
        Saves::take_from(&args.tool, &mut arguments);
    }
    block_on(async {
        let signal = stop_or_hangup()?;
        let work = async |backend| {
            let mut result = tokio::select! {
                result = call(backend, &args.tool, arguments) => result,
                () = signal => ToolResult::stopped(),
            };
            if !args.json {
                save_images(
                    &mut result,
                    &OutputFolder(settings.output_dir.clone()),
                    |_| true,
                );
            }
            print(result, args.json)
        };
        args.launch.with_backend(&settings, work).await?
    })
}

fn print(result: ToolResult, json: bool) -> Result {
    let failed = result.is_error;
    let printed = match (json, failed) {
        (true, _) => {
            let mut result = to_mcp(result);
            result.result_type = None;
            writeln!(io::stdout(), "{}", serde_json::json!(result))
        }
        (false, false) => writeln!(io::stdout(), "{}", result.text()),
        (false, true) => writeln!(io::stderr(), "{}", result.text()),
    };
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(failed))),
    }
}

async fn call(backend: Backend, tool: &str, arguments: Value) -> ToolResult {
    let mut shown: Option<(String, Instant)> = None;
    let show = |waiting_for: String| {
        // The counts of a file's pieces come too fast to read.
        let is_new = |(last, at): &(String, Instant)| {
            *last != waiting_for
                && (waiting_for.starts_with("waiting") || at.elapsed() >= PROGRESS_EVERY)
        };
        if shown.as_ref().is_none_or(is_new) {
            let _ = writeln!(io::stderr(), "tabrelay: {}", in_full(&waiting_for));
            shown = Some((waiting_for, Instant::now()));
        }
    };
    let session = backend.session(Agent::default());
    session.call_reporting(tool, arguments, show).await
}

/// Whoever runs the command is often the person who is being asked.
fn in_full(progress: &str) -> String {
    match progress {
        "waiting for approval" | "waiting for the person" => {
            format!(
                "{progress}: answer the question in the browser, in its \"tabrelay\" window or popup"
            )
        }
        _ => progress.replace(char::is_control, " "),
    }
}

fn read_arguments(given: &str) -> Result<Value> {
    let mut bytes = Vec::new();
    if given == "-" {
        io::stdin()
            .take(limits::REQUEST as u64 + 1)
            .read_to_end(&mut bytes)?;
    } else {
        bytes.extend(given.as_bytes());
    }
    if bytes.len() > limits::REQUEST {
        return Err(Error::usage(format!(
            "the arguments are over the limit of {} MiB",
            limits::REQUEST >> 20
        )));
    }
    let (text, _) = files::decode(&bytes)
        .map_err(|error| Error::usage(format!("cannot read the arguments: {error}")))?;
    serde_json::from_slice(&mend_surrogates(text.as_bytes())).map_err(|error| {
        Error::usage(format!(
            r#"the arguments are not JSON ({error}); quote them like '{{"tabId":7}}'"#
        ))
    })
}
