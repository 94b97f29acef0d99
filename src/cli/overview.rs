//! `tabrelay --help`, and what a wrong command's name is told.

use clap::Command;
use clap::error::{ContextKind, ErrorKind};

use super::process::Error;
use super::verb;
use crate::script::{VERBS, Verb};
use crate::tools;

/// The commands that are no verbs, under their headings. They are only named, so that the whole
/// overview fits one screen.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Any tool", &["call", "tools"]),
    (
        "Agents",
        &["mcp", "setup", "config", "uninstall", "completions"],
    ),
    ("Browsers", &["doctor", "status", "log", "browser"]),
    ("Other machines", &["share", "pair", "join", "pipe"]),
    ("Servers", &["bridge", "room", "host"]),
];

const EXAMPLES: &str = "\
A TARGET is a name (Save), a role and a name (button \"Save\"), one in a row (Ship in \"Order 1\"), a ref, or css=...
  tabrelay open localhost:3000/join
  tabrelay fill Email=ada@example.com Country=Chad --submit 'Sign up'
  tabrelay table --next Next > orders.csv
  echo \"for (const n of [4, 5]) click('Ship in \\\"Order ' + n + '\\\"'); return table().length\" | tabrelay run -";

const ENDING: &str = "\
Start with `tabrelay setup`, or add `--launch dev` for a browser of tabrelay's own.
`tabrelay COMMAND --help` gives its flags. Settings are flags, BRIDGE_* variables or lines of config.toml.";

/// `command`, with a help that groups its commands. clap has only one list of them.
pub(super) fn grouped(command: Command) -> Command {
    let run = (
        "run FILE [NAME=VALUE]...".to_owned(),
        "Run JavaScript whose functions are these commands",
    );
    let verbs = VERBS
        .iter()
        .map(|one| (verb::usage(one), one.about))
        .chain([run]);
    let verbs = String::from_iter(verbs.map(|(usage, about)| format!("  {usage:<30}{about}\n")));
    let others = GROUPS
        .map(|(heading, names)| format!("{:<16}{}\n", format!("{heading}:"), names.join(", ")));
    command.override_help(format!(
        "Connects coding agents to your logged-in Chrome\n\nUsage: tabrelay COMMAND [OPTIONS]\n\n\
         Use a page:\n{verbs}\n{EXAMPLES}\n\n{}\n{ENDING}",
        others.concat()
    ))
}

/// What to write instead of a command that does not exist, if that is a tool or another program's verb.
pub(super) fn wrong_command(error: &clap::Error) -> Option<Error> {
    let name = error.get(ContextKind::InvalidSubcommand)?.to_string();
    let instead = match Verb::meant_by(&name) {
        _ if error.kind() != ErrorKind::InvalidSubcommand => return None,
        Some(verb) => verb::usage(verb),
        None if tools::exists(&name) => format!("call {name}"),
        None => return None,
    };
    Some(Error::usage(format!(
        "there is no command `{name}`. Write `tabrelay {instead}`"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overview_names_every_command_once() {
        let verbs = VERBS.iter().map(|verb| verb.name).chain(["run"]);
        let mut named =
            Vec::from_iter(verbs.chain(GROUPS.iter().flat_map(|group| group.1.iter().copied())));
        let command = crate::cli::command();
        let shown = command
            .get_subcommands()
            .filter(|command| !command.is_hide_set());
        let mut shown = Vec::from_iter(shown.map(Command::get_name));
        named.sort_unstable();
        shown.sort_unstable();
        assert_eq!(named, shown);
    }
}
