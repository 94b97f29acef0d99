//! `tabrelay call`.

use serde_json::Value;

use super::mcp::Launch;
use super::process::{Error, Invocation, Result};
use super::shell::{self, Shell};
use super::verb;
use crate::mcp::to_mcp;
use crate::script::{self, Verb};
use crate::session::{Saves, ToolResult, save_images};
use crate::tools;
use crate::wire::mend_surrogates;

const EXAMPLES: &str = r#"Examples:
  tabrelay call read_console_messages '{"onlyErrors":true}'
  tabrelay call export_script > job.js
  tabrelay call browser_batch - < steps.json

Commands in one project share their tabs; --session chooses others.
The exit code is 0 for a result, 1 for a failed call and 2 for bad arguments."#;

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
    let (tool, shell) = (args.tool.as_str(), Shell::new(&args.launch, invocation)?);
    if let Some(meant) = Verb::meant_by(tool).filter(|_| !tools::exists(tool)) {
        return Err(Error::usage(format!(
            "there is no tool `{tool}`. Write `tabrelay {}`",
            verb::usage(meant)
        )));
    }
    let mut arguments = read_arguments(&args.arguments)?;
    tools::check(tool, &mut arguments).map_err(Error::usage)?;
    if !args.json {
        // Every image is saved below, and once is enough.
        Saves::take_from(tool, &mut arguments);
    }
    shell.run(
        async |session, stop| {
            let progress = shell::show_progress();
            // A paused run would end with this process, so nobody could resume it.
            if tool == script::RUN {
                return session
                    .run_script_to_end(&arguments, None, progress, stop)
                    .await;
            }
            shell::unless_stopped(stop, session.call_reporting(tool, arguments, progress)).await
        },
        |mut result, _| {
            if !args.json {
                save_images(&mut result, &shell.output_folder(), |_| true);
            }
            print(result, args.json)
        },
    )
}

fn print(result: ToolResult, json: bool) -> Result {
    let failed = result.is_error;
    match (json, failed) {
        (true, _) => {
            let mut result = to_mcp(result);
            result.result_type = None;
            shell::print(&serde_json::json!(result).to_string())?;
        }
        (false, false) => shell::print(&(result.text() + "\n"))?,
        (false, true) => shell::note(&result.text()),
    }
    shell::exit_code(failed)
}

fn read_arguments(given: &str) -> Result<Value> {
    let text = match given {
        "-" => shell::read_text(std::io::stdin(), "the arguments")?,
        _ => shell::read_text(given.as_bytes(), "the arguments")?,
    };
    serde_json::from_slice(&mend_surrogates(text.as_bytes())).map_err(|error| {
        Error::usage(format!(
            r#"the arguments are not JSON ({error}); quote them like '{{"tabId":7}}'"#
        ))
    })
}
