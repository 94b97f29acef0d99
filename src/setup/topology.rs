//! Which browser an agent gets, as the arguments of its entry.

use std::io;
use std::path::Path;

use super::clients::AgentApp;
use super::program::as_text;
use crate::browser::profile::{self, Name};
use crate::config::Settings;
use crate::config::keys::{KEYS, flag_name};
use crate::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Topology {
    /// Every agent works in your own browser, each in its own tabs
    Shared,
    /// Each agent has a lasting profile of its own
    Isolated,
    /// Each run has a throwaway browser with no window
    CiHeadless,
    /// The agents share one named profile, with a window
    DevProfile,
    /// Your browser is on another machine, behind the bridge at BRIDGE_URL
    Remote,
}

impl Topology {
    /// The arguments with which `client` starts the relay. The settings given as flags go along.
    pub(crate) fn arguments(
        self,
        client: AgentApp,
        profile: &Name,
        settings: &Settings,
    ) -> io::Result<Vec<String>> {
        let launch: &[&str] = match self {
            Self::Shared | Self::Remote => &[],
            Self::Isolated => &["--launch", client.name()],
            Self::CiHeadless => &["--launch", profile::TEMP, "--headless"],
            Self::DevProfile => &["--launch", profile.as_str()],
        };
        let mut arguments: Vec<_> = ["mcp"]
            .iter()
            .chain(launch)
            .map(|&word| word.to_owned())
            .collect();
        let usual_config = files::config_dir()?.join("config.toml");
        for key in KEYS {
            let value = match key.name {
                // These go to the settings file, which the relay must then find.
                "url" | "token_file" | "command" if self == Self::Remote => None,
                "config" => settings
                    .config_path
                    .as_deref()
                    .filter(|path| *path != usual_config),
                name => settings.sources.flags.get(name).map(Path::new),
            };
            let Some(value) = value else {
                continue;
            };
            // The agent starts the relay in a folder of its own choosing.
            let is_path = matches!(key.value_name, Some("FILE" | "DIR"));
            let is_program = key.name.ends_with("_path") && value.components().count() == 1;
            let value = if is_path && !is_program && !value.starts_with("~") {
                &std::path::absolute(value)?
            } else {
                value
            };
            arguments.push(format!("--{}={}", flag_name(key.name), as_text(value)?));
        }
        Ok(arguments)
    }
}

/// The arguments that an entry has, with the `--flag=value` settings in `new` added or replaced.
pub(super) fn merge_arguments(mut present: Vec<String>, new: &[String]) -> Vec<String> {
    for argument in new {
        let Some((flag, _)) = argument.split_once('=') else {
            continue;
        };
        match present
            .iter()
            .position(|old| old.split('=').next() == Some(flag))
        {
            Some(at) => {
                let words = if present[at] == flag { 2 } else { 1 };
                present.splice(at..present.len().min(at + words), [argument.clone()]);
            }
            None => present.push(argument.clone()),
        }
    }
    present
}
