//! The flags that stand for settings. Every command takes all of them; its help lists those it uses.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Command};

use crate::config::keys::{KEYS, Key, flag_name, variables};
use crate::doctor::Flags;
use crate::script::Verb;

/// What decides the browser that a relay reaches.
const PATHS: &[&str] = &[
    "transport",
    "url",
    "token_file",
    "command",
    "socket_dir",
    "browser",
    "config",
];

/// The settings that `command`'s help lists.
fn is_used_by(command: &str, key: &str) -> bool {
    let own: &[&str] = match command {
        "mcp" => return !key.starts_with("share_"),
        _ if matches!(command, "call" | "run") || Verb::meant_by(command).is_some() => &[
            "browser",
            "session",
            "call_timeout",
            "wait",
            "output_dir",
            "transport",
        ],
        "doctor" | "status" => PATHS,
        "setup" | "config" => &[
            "browser",
            "session",
            "url",
            "token_file",
            "command",
            "config",
        ],
        "share" | "pair" => &[
            "browser",
            "share_url",
            "share_token_file",
            "ca_file",
            "config",
        ],
        "host" => &[
            "socket_dir",
            "share_url",
            "share_token_file",
            "config",
            "log",
        ],
        "join" => &["url", "token_file", "ca_file", "config"],
        "pipe" => &["socket_dir", "browser"],
        "bridge" => &["heartbeat", "log", "log_format"],
        "browser" => &["chrome_path"],
        "log" => &["session"],
        "uninstall" => &["config"],
        _ => &[],
    };
    own.contains(&key)
}

/// `command`, taking a flag for each setting before or after its subcommand.
pub(super) fn add_flags(command: Command) -> Command {
    command.args(KEYS.iter().filter_map(flag))
}

/// `command`, where each subcommand shows the flags of its own settings and hides the rest.
pub(super) fn describe_flags(command: Command) -> Command {
    command.mut_subcommands(|subcommand| {
        let name = subcommand.get_name().to_owned();
        // A subcommand's own copy of a flag takes the place of the one that it would inherit.
        let described = |key: &Key| {
            let help = format!(
                "{} [env: {}]",
                key.value_name.and(Some(key.help))?,
                variables(key.name)[0]
            );
            Some(flag(key)?.hide(false).help(help).help_heading("Settings"))
        };
        let own = KEYS.iter().filter(|key| is_used_by(&name, key.name));
        subcommand.args(own.filter_map(described))
    })
}

/// The settings that were given as flags.
pub(super) fn given(matches: &ArgMatches) -> Flags {
    let value = |key: &Key| {
        let value = matches.get_one::<OsString>(&id(key))?;
        Some((key.name.to_owned(), value.clone()))
    };
    KEYS.iter()
        .filter(|key| key.value_name.is_some())
        .filter_map(value)
        .collect()
}

fn flag(key: &Key) -> Option<Arg> {
    let flag = Arg::new(id(key))
        .long(flag_name(key.name))
        .value_name(key.value_name?)
        .value_parser(clap::value_parser!(OsString));
    Some(flag.hide(true).global(true))
}

fn id(key: &Key) -> String {
    format!("setting {}", key.name)
}
