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
mod log;
mod mcp;
mod overview;
mod pair;
mod pipe;
mod process;
mod room;
mod run;
mod settings;
mod setup;
mod share;
mod shell;
mod status;
pub(crate) mod tools;
mod uninstall;
pub(crate) mod verb;

use std::ffi::{OsStr, OsString};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::process::{Error, Invocation, Result, block_on, stop_signal};
use crate::config::Sources;
use crate::script::VERBS;

/// Connects coding agents to your logged-in Chrome
#[derive(clap::Parser)]
#[command(name = "tabrelay", version, defer = true)]
enum Command {
    /// Serve an agent over MCP
    Mcp(mcp::Args),
    /// Run a script whose functions are the commands
    Run(run::Args),
    /// Call any tool, with its arguments as JSON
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
    /// Show what agents did in this machine's browsers
    Log(log::Args),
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
    settings::add_flags(Command::command().subcommands(VERBS.iter().map(verb::command)))
}

/// The same with only the command of this name, if there is one. clap copies the flags of the
/// settings into every command that it is given, which takes longer than a call does.
fn command_named(name: &OsStr) -> Option<clap::Command> {
    let only = match VERBS.iter().find(|verb| verb.name == name) {
        Some(one) => verb::command(one),
        None => Command::command().find_subcommand(name)?.clone(),
    };
    let alone = clap::Command::new("tabrelay").subcommand(only);
    Some(settings::add_flags(alone))
}

/// The whole command line with all its help, which a start that prints none can spare.
fn described_command() -> clap::Command {
    overview::grouped(settings::describe_flags(command()))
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
    let wants_help = args.len() == 1
        || args
            .iter()
            .any(|word| word == "--help" || word == "-h" || word == "help");
    let args = expand_aliases(args);
    let parser = if wants_help {
        described_command()
    } else {
        let named = args.get(1).and_then(|name| command_named(name));
        named.unwrap_or_else(command)
    };
    let matches = match parser.try_get_matches_from(args) {
        Ok(matches) => matches,
        Err(error) => return Err(overview::wrong_command(&error).unwrap_or_else(|| error.exit())),
    };
    sources.flags = settings::given(&matches);
    let invocation = &Invocation { sources };
    if let Some((name, matches)) = matches.subcommand()
        && let Some(one) = VERBS.iter().find(|verb| verb.name == name)
    {
        return verb::run(one, matches, invocation);
    }
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if matches!(command, Command::Mcp(_) | Command::Host(_)) {
        crate::memory::note_start();
    }
    match command {
        Command::Mcp(args) => mcp::run(args, invocation),
        Command::Run(args) => run::run(args, invocation),
        Command::Call(args) => call::run(args, invocation),
        Command::Tools(args) => tools::run(args),
        Command::Setup(args) => setup::run(args, invocation),
        Command::Config(args) => config::run(args, invocation),
        Command::Uninstall(args) => uninstall::run(args, invocation),
        Command::Doctor(args) => doctor::run(args, invocation, flags_of_entry),
        Command::Status(args) => status::run(args, invocation),
        Command::Log(args) => log::run(args, invocation),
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
