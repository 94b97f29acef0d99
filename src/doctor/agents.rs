//! The checks of the agents' entries, for this user and in the current project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::manifests::{find, version_of};
use super::report::{Hop, Report};
use crate::setup::{AgentApp, Scope, Start, needs};
use crate::wire::VERSION;

/// Our entry in one agent's file, or why that cannot be read.
pub(super) struct Registration {
    pub(super) client: AgentApp,
    pub(super) scope: Scope,
    file: PathBuf,
    entry: Result<Value, String>,
}

pub(super) fn registrations() -> Vec<Registration> {
    let mut found: Vec<Registration> = Vec::new();
    for client in AgentApp::all() {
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

pub(super) async fn check(report: &mut Report, registrations: &[Registration]) {
    for registration in registrations {
        registration.check(report).await;
    }
    for client in AgentApp::all().filter(|client| client.is_installed()) {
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
    pub(super) fn start(&self) -> Option<Start> {
        Start::of(self.entry.as_ref().ok()?)
    }

    /// The agent and its file. A project's own name is left out.
    pub(super) fn place(&self) -> String {
        let project = std::env::current_dir()
            .ok()
            .filter(|_| self.scope == Scope::Project);
        let inside = project.and_then(|project| self.file.strip_prefix(project).ok());
        format!(
            "{}: {}",
            self.client.name(),
            inside.unwrap_or(&self.file).display()
        )
    }

    async fn check(&self, report: &mut Report) {
        let (name, place) = (self.client.name(), self.place());
        let flag = match self.scope {
            Scope::User => "",
            Scope::Project => " --scope project",
        };
        let entry = match &self.entry {
            Ok(entry) => entry,
            Err(why) => {
                return report.fail(Hop::Agent, format!("{place}: {why}"), "Mend the file.");
            }
        };
        let Some(start) = self.start() else {
            return report.skip(Hop::Agent, format!("{place} names no program"));
        };
        for need in needs::of(self.client, self.scope) {
            report.warn(Hop::Agent, need.cause, need.mend);
        }
        let program = Path::new(&start.program);
        // A project's file is not trusted to choose what `doctor` runs.
        let is_ours = self.scope == Scope::User && start.is_direct();
        let version = if is_ours {
            version_of(program).await.map(Some)
        } else {
            find(program).map(|()| None)
        };
        let runs = format!("{place} runs {}", program.display());
        let replacing = if start.is_custom() {
            " --topology shared"
        } else {
            ""
        };
        let again = format!("Run `tabrelay setup --client {name}{flag}{replacing}`.");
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
