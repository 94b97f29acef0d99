//! The checks of the agents' entries, for this user and in the current project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::manifests::{find, version_of};
use super::report::{Hop, Report};
use crate::setup::clients::command_line;
use crate::setup::{Client, Scope};
use crate::wire::VERSION;

/// Our entry in one agent's file, or why that cannot be read.
pub(super) struct Registration {
    client: Client,
    scope: Scope,
    file: PathBuf,
    entry: Result<Value, String>,
}

pub(super) fn registrations() -> Vec<Registration> {
    let mut found: Vec<Registration> = Vec::new();
    for client in Client::all() {
        for scope in [Scope::User, Scope::Project] {
            // In the home folder, some agents' two files are one.
            if let Ok(file) = client.file(scope)
                && found.iter().all(|earlier| earlier.file != file)
                && let Some(entry) = client.read_entry(&file).transpose()
            {
                found.push(Registration {
                    client,
                    scope,
                    file,
                    entry,
                });
            }
        }
    }
    found
}

/// Whether there are entries, and each launches a browser of its own.
pub(super) fn all_launch(registrations: &[Registration]) -> bool {
    let launches = |entry| {
        command_line(entry)
            .iter()
            .any(|word| word.starts_with("--launch"))
    };
    let mut entries = registrations
        .iter()
        .filter_map(|found| found.entry.as_ref().ok())
        .peekable();
    entries.peek().is_some() && entries.all(launches)
}

pub(super) async fn check(report: &mut Report, registrations: &[Registration]) {
    for registration in registrations {
        registration.check(report).await;
    }
    for client in Client::all().filter(|client| client.is_installed()) {
        if registrations.iter().all(|found| found.client != client) {
            let name = client.name();
            let mend = format!("To use it, run `tabrelay setup --client {name}`.");
            report.warn(
                Hop::Agent,
                format!("{name} is installed, and has no entry for tabrelay"),
                mend,
            );
        }
    }
}

impl Registration {
    async fn check(&self, report: &mut Report) {
        let name = self.client.name();
        let (file, flag) = match self.scope {
            Scope::User => (&*self.file, ""),
            // The project's own name is left out.
            Scope::Project => {
                let project = std::env::current_dir().unwrap_or_default();
                (
                    self.file.strip_prefix(project).unwrap_or(&self.file),
                    " --scope project",
                )
            }
        };
        let place = format!("{name}: {}", file.display());
        let entry = match &self.entry {
            Ok(entry) => entry,
            Err(why) => {
                return report.fail(Hop::Agent, format!("{place}: {why}"), "Mend the file.");
            }
        };
        let Some(program) = command_line(entry).first().copied().map(Path::new) else {
            return report.skip(Hop::Agent, format!("{place} names no program"));
        };
        // A project's file is not trusted to choose what `doctor` runs.
        let is_ours = self.scope == Scope::User && program.file_stem() == Some("tabrelay".as_ref());
        let version = if is_ours {
            version_of(program).await.map(Some)
        } else {
            find(program).map(|()| None)
        };
        let runs = format!("{place} runs {}", program.display());
        let again = format!("Run `tabrelay setup --client {name}{flag}`.");
        match version {
            Err(why) => report.fail(Hop::Agent, format!("{runs}, which {why}"), again),
            Ok(_) if entry["enabled"] == false || entry["disabled"] == true => {
                report.warn(
                    Hop::Agent,
                    format!("{place} has the entry switched off"),
                    "Switch it on.",
                );
            }
            Ok(Some(version)) if version != VERSION => {
                report.warn(
                    Hop::Versions,
                    format!("{runs}, which is {version}; this is {VERSION}"),
                    again,
                );
            }
            Ok(_) => report.ok(Hop::Agent, runs),
        }
    }
}
