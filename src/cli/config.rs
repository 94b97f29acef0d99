//! `tabrelay config`.

use std::process::ExitCode;

use tracing::level_filters::LevelFilter;

use super::setup::EntryArgs;
use super::{Error, Invocation, Result};
use crate::config::FileUse;
use crate::setup::{AgentApp, Topology, program};

const EXAMPLES: &str = "\
Examples:
  tabrelay config --client cursor
  tabrelay config --client claude --topology ci-headless > .mcp.json

It changes nothing. Most other MCP clients take the entry of `cursor`.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agent whose entry to print
    #[arg(long, value_enum, ignore_case = true)]
    client: AgentApp,
    #[command(flatten)]
    entry: EntryArgs,
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let Args { client, entry } = args;
    let client = client.on_this_machine();
    let file = client
        .file(entry.scope)
        .map_err(|why| Error::usage(format!("{}: {why}", client.name())))?;
    let settings = invocation.settings_with(FileUse::Skip, LevelFilter::WARN)?;
    let arguments = entry
        .topology()
        .arguments(client, &entry.profile()?, &settings)?;
    let stable = program::stable_path()?;
    let path = if stable.exists() {
        stable
    } else {
        std::env::current_exe()?
    };
    let text = client
        .entry(program::as_text(&path)?, &arguments)
        .add("")
        .map_err(Error::failed)?;
    println!("{}", text.trim_end());
    eprintln!("This goes in {}", file.display());
    if program::may_vanish(&path) {
        eprintln!(
            "That program is in a cache or a build folder. `tabrelay setup` installs a copy that lasts."
        );
    }
    if entry.topology() == Topology::Remote {
        eprintln!("The relay also needs `url` and `token_file` in tabrelay's config.toml.");
    }
    Ok(ExitCode::SUCCESS)
}
