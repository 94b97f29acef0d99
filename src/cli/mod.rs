//! Arguments and printing, one file a command.
#![allow(clippy::print_stdout, reason = "printing is this module's job")]

mod bridge;
mod browser;
mod call;
mod completions;
mod config;
mod doctor;
mod host;
mod mcp;
mod process;
mod room;
mod setup;
mod share;
mod status;
mod uninstall;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Arg, CommandFactory, FromArgMatches};

use self::process::{Error, Invocation, Result, block_on, stop_signal};
use crate::config::Sources;
use crate::config::keys::{KEYS, flag_name, variables};

const EXAMPLES: &str = "\
Examples:
  tabrelay setup                    Register with your browsers and agents
  tabrelay doctor                   Check every hop, and make a real round trip
  tabrelay call tabs_context_mcp    Make one call from the shell
  tabrelay mcp --launch temp        Serve an agent with a throwaway browser";

/// Connects coding agents to your logged-in Chrome
#[derive(clap::Parser)]
#[command(name = "tabrelay", version, after_help = EXAMPLES)]
enum Command {
    /// Serve an agent over MCP
    Mcp(mcp::Args),
    /// Make one call from a shell
    Call(call::Args),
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
    /// Run a meeting point for agents and browsers
    Bridge(bridge::Args),
    /// Manage a bridge's rooms and tokens
    Room(room::Args),
    /// Serve a browser's extension; the browser starts this by itself
    Host(host::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

/// The whole command line: the commands, and a flag for each setting.
fn command() -> clap::Command {
    let flags = KEYS.iter().filter_map(|key| {
        let (value, help) = key.flag?;
        let flag = Arg::new(setting_id(key.name))
            .long(flag_name(key.name))
            .value_name(value)
            .value_parser(clap::value_parser!(OsString))
            .help(format!("{help} [env: {}]", variables(key.name)[0]))
            .help_heading("Settings")
            .hide_short_help(true)
            .global(true);
        Some(flag)
    });
    Command::command().args(flags)
}

fn setting_id(key: &str) -> String {
    format!("setting {key}")
}

/// Spells out the ways in which other programs start tabrelay.
fn expand_aliases(mut args: Vec<OsString>) -> Vec<OsString> {
    match args.get(1).and_then(|first| first.to_str()) {
        Some("--claude-in-chrome-mcp") => args[1] = "mcp".into(),
        Some("--chrome-native-host") => args[1] = "host".into(),
        _ => {}
    }
    args
}

/// Runs the `tabrelay` command with this process's arguments and variables.
pub fn main() -> ExitCode {
    crate::memory::tune();
    run(std::env::args_os().collect()).unwrap_or_else(Error::report)
}

fn run(args: Vec<OsString>) -> Result {
    let mut sources = Sources::from_env();
    // A browser passes no flags, and its host would keep the parser's code in memory all day.
    let first = args.get(1).and_then(|first| first.to_str());
    if first.is_some_and(|first| first.starts_with("chrome-extension://")) {
        let from_browser = args[1..].to_vec();
        return host::run(host::Args { from_browser }, &Invocation { sources });
    }
    let matches = command().get_matches_from(expand_aliases(args));
    for key in KEYS.iter().filter(|key| key.flag.is_some()) {
        if let Some(value) = matches.get_one::<OsString>(&setting_id(key.name)) {
            sources.flags.insert(key.name.to_owned(), value.clone());
        }
    }
    let invocation = &Invocation { sources };
    match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Mcp(args) => mcp::run(args, invocation),
        Command::Call(args) => call::run(args, invocation),
        Command::Setup(args) => setup::run(args, invocation),
        Command::Config(args) => config::run(args, invocation),
        Command::Uninstall(args) => uninstall::run(args, invocation),
        Command::Doctor(args) => doctor::run(args, invocation),
        Command::Status(args) => status::run(args, invocation),
        Command::Browser(args) => browser::run(args, invocation),
        Command::Share(args) => share::run(args, invocation),
        Command::Bridge(args) => bridge::run(args, invocation),
        Command::Room(args) => room::run(args, invocation),
        Command::Host(args) => host::run(args, invocation),
        Command::Completions(args) => completions::run(args, invocation),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_flag_of_a_command_clashes_with_a_setting() {
        super::command().debug_assert();
    }
}
