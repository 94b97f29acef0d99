//! Arguments and printing, one file a command.
#![allow(clippy::print_stdout, reason = "printing is this module's job")]

mod bridge;
mod browser;
mod call;
mod completions;
mod config;
mod doctor;
mod guide;
mod host;
mod join;
mod mcp;
mod pair;
mod pipe;
mod process;
mod room;
mod settings;
mod setup;
mod share;
mod status;
pub(crate) mod tools;
mod uninstall;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::process::{Error, Invocation, Result, block_on, stop_signal};
use crate::config::Sources;

const EXAMPLES: &str = "\
Examples:
  tabrelay setup                    Register with your browsers and agents
  tabrelay doctor                   Check every hop, and make a real round trip
  tabrelay call tabs_context_mcp    Make one call from the shell
  tabrelay mcp --launch temp        Serve an agent with a throwaway browser

Settings are flags, BRIDGE_* variables or lines of config.toml; `tabrelay mcp --help` lists them.";

/// Connects coding agents to your logged-in Chrome
#[derive(clap::Parser)]
#[command(name = "tabrelay", version, after_help = EXAMPLES)]
enum Command {
    /// Serve an agent over MCP
    Mcp(mcp::Args),
    /// Make one call from a shell
    Call(call::Args),
    /// Print the tools and their arguments
    Tools(tools::Args),
    /// Register with the installed browsers and agents
    Setup(setup::Args),
    /// Print an agent's entry for tabrelay
    Config(config::Args),
    /// Undo all that setup did
    Uninstall(uninstall::Args),
    /// Check every hop, and say how to mend what is broken
    Doctor(doctor::Args),
    /// Show browsers, paths, sessions and calls
    Status(status::Args),
    /// Open one of tabrelay's own browser profiles
    Browser(browser::Args),
    /// Offer this machine's browser to agents elsewhere
    Share(share::Args),
    /// Invite a machine to this browser, over a link that no bridge can read
    Pair(pair::Args),
    /// Take up an invitation from `tabrelay pair`, and register with the agents here
    Join(join::Args),
    /// Join stdio to this machine's browser, for a relay's BRIDGE_COMMAND
    Pipe(pipe::Args),
    /// Run a meeting point for agents and browsers
    Bridge(bridge::Args),
    /// Manage a bridge's rooms and tokens
    Room(room::Args),
    /// Serve a browser's extension; the browser starts this by itself
    Host(host::Args),
    /// Print completions for a shell
    Completions(completions::Args),
    #[command(hide = true, name = crate::pdf::COMMAND)]
    PdfText,
}

/// The whole command line: the commands, and a flag for each setting.
pub(crate) fn command() -> clap::Command {
    settings::add_flags(Command::command())
}

/// The same with all its help, which a start that prints none can spare.
fn described_command() -> clap::Command {
    settings::describe_flags(command())
}

/// The settings that an agent's entry gives as flags. An error quotes no value, which may be private.
fn flags_of_entry(arguments: &[String]) -> std::result::Result<crate::doctor::Flags, String> {
    let words = ["tabrelay"]
        .into_iter()
        .chain(arguments.iter().map(String::as_str));
    match command().try_get_matches_from(expand_aliases(words.map(OsString::from).collect())) {
        Ok(matches) if matches.subcommand_name() == Some("mcp") => Ok(settings::given(&matches)),
        Err(ref error) if let Some(flag) = error.get(clap::error::ContextKind::InvalidArg) => {
            let flag = flag.to_string();
            let flag = flag
                .split(['=', ' '])
                .next()
                .filter(|flag| flag.starts_with('-'));
            Err(format!(
                "{} ({})",
                error.kind(),
                flag.unwrap_or("not a flag")
            ))
        }
        _ => Err("they do not name the command `mcp`".to_owned()),
    }
}

/// Spells out the ways in which other programs start tabrelay.
fn expand_aliases(mut args: Vec<OsString>) -> Vec<OsString> {
    match args.get(1).and_then(|first| first.to_str()) {
        Some("--claude-in-chrome-mcp") => args[1] = "mcp".into(),
        Some("--chrome-native-host") => args[1] = "host".into(),
        Some(origin) if origin.starts_with("chrome-extension://") => args.insert(1, "host".into()),
        _ => {}
    }
    args
}

/// Runs the `tabrelay` command with this process's arguments and variables.
pub fn main() -> ExitCode {
    run(std::env::args_os().collect()).unwrap_or_else(Error::report)
}

fn run(args: Vec<OsString>) -> Result {
    let mut sources = Sources::from_env();
    let wants_help = args
        .iter()
        .any(|word| word == "--help" || word == "-h" || word == "help");
    let parser = if wants_help {
        described_command()
    } else {
        command()
    };
    let matches = parser.get_matches_from(expand_aliases(args));
    sources.flags = settings::given(&matches);
    let invocation = &Invocation { sources };
    match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Mcp(args) => mcp::run(args, invocation),
        Command::Call(args) => call::run(args, invocation),
        Command::Tools(args) => tools::run(args),
        Command::Setup(args) => setup::run(args, invocation),
        Command::Config(args) => config::run(args, invocation),
        Command::Uninstall(args) => uninstall::run(args, invocation),
        Command::Doctor(args) => doctor::run(args, invocation, flags_of_entry),
        Command::Status(args) => status::run(args, invocation),
        Command::Browser(args) => browser::run(args, invocation),
        Command::Share(args) => share::run(args, invocation),
        Command::Pair(args) => pair::run(args, invocation),
        Command::Join(args) => join::run(args, invocation),
        Command::Pipe(args) => pipe::run(args, invocation),
        Command::Bridge(args) => bridge::run(args, invocation),
        Command::Room(args) => room::run(args, invocation),
        Command::Host(args) => host::run(args, invocation),
        Command::Completions(args) => completions::run(args, described_command()),
        Command::PdfText => Ok(crate::pdf::extract_from_stdin()?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_a_browser_passes_starts_the_host() {
        let words = [
            "tabrelay",
            "chrome-extension://abc/",
            "--parent-window=7",
            "--log",
            "-h",
        ];
        let matches = command().get_matches_from(expand_aliases(words.map(OsString::from).into()));
        let parsed = Command::from_arg_matches(&matches);
        assert!(matches!(parsed, Ok(Command::Host(args)) if args.from_browser == words[1..]));
    }

    #[test]
    fn no_flag_of_a_command_clashes_with_a_setting() {
        described_command().debug_assert();
    }
}
