//! Registering with browsers and agents, and undoing that.
//!
//! - Every step can be repeated, and one that fails does not stop the others.
//! - In a file that is someone else's, only our entry changes. A file that does not parse is left
//!   alone. Nothing is replaced before it is backed up and recorded.
//! - The stock host's names are taken only on request.

pub(crate) mod clients;
mod disk;
mod document;
mod entry;
pub(crate) mod program;
mod record;
mod topology;

use std::path::{Path, PathBuf};
use std::{fs, io};

use secrecy::ExposeSecret;
use serde_json::json;

pub(crate) use self::clients::{Client, Scope};
use self::document::Format;
use self::entry::Entry;
pub(crate) use self::record::Outcome;
use self::record::{Content, Record};
pub(crate) use self::topology::{Topology, merge_arguments};
use crate::browser::known::{self, Slot};
use crate::browser::{extension, manifest};
use crate::config::{Endpoint, Settings, Token, is_loopback};
use crate::files;

/// What was done about one thing.
#[derive(Debug)]
pub(crate) struct Step {
    /// Whom it is for: a browser, an agent, or a part of tabrelay.
    pub(crate) what: String,
    pub(crate) place: String,
    pub(crate) outcome: io::Result<Outcome>,
}

/// One run of `setup` or `uninstall`.
pub(crate) struct Installer {
    record: Record,
    program: PathBuf,
    steps: Vec<Step>,
}

/// The folder that the person loads the companion extension from.
pub(crate) fn extension_dir() -> io::Result<PathBuf> {
    Ok(files::data_dir()?.join("extension"))
}

/// Whether the person has asked for our host behind the Claude extension.
pub(crate) fn has_replaced_stock_host() -> bool {
    let places = Record::open(true)
        .map(|record| record.places())
        .unwrap_or_default();
    places
        .iter()
        .any(|place| place.to_string().contains(manifest::STOCK_HOSTS[0]))
}

impl Installer {
    /// In a dry run every step reports what it would do, and nothing is written.
    pub(crate) fn new(dry_run: bool) -> io::Result<Self> {
        let program = program::stable_path()?;
        program::as_text(&program)?;
        Ok(Self {
            record: Record::open(dry_run)?,
            program,
            steps: Vec::new(),
        })
    }

    pub(crate) fn finish(self) -> Vec<Step> {
        self.steps
    }

    /// Makes the registered path work. Nothing else is of use if this fails.
    pub(crate) fn install_program(&mut self) -> io::Result<()> {
        let copy = program::copy_path()?;
        // Entries from an earlier run may name the copy even if new ones will not.
        if self.program == copy || copy.exists() {
            let outcome = program::install_copy(self.record.is_dry_run())
                .map_err(|error| io::Error::other(format!("{}: {error}", copy.display())))?;
            self.report("program", copy.display(), Ok(outcome));
        }
        Ok(())
    }

    pub(crate) fn unpack_extension(&mut self) -> io::Result<()> {
        let folder = extension_dir()?;
        let outcome = match (extension::is_current(&folder), folder.exists()) {
            (true, _) => Outcome::Unchanged,
            (false, true) => Outcome::Changed { backup: None },
            (false, false) => Outcome::Created,
        };
        let unpacked = if self.record.is_dry_run() {
            Ok(())
        } else {
            extension::unpack(&folder)
        };
        self.report("extension", folder.display(), unpacked.map(|()| outcome));
        Ok(())
    }

    /// Makes our host the one named `host` in every installed browser.
    pub(crate) fn register_host(&mut self, host: &str) -> io::Result<()> {
        let text = manifest::text(host, &self.program)?;
        let shared = files::data_dir()?
            .join("hosts")
            .join(manifest::file_name(host));
        let mut done = Vec::new();
        for browser in known::installed() {
            for slot in browser.slots(host) {
                if done.contains(&slot) {
                    continue;
                }
                let whole = Content::Whole(text.clone());
                let outcome = match &slot {
                    Slot::File(path) => self.record.put(path, whole),
                    Slot::Key(key) => self
                        .record
                        .put(&shared, whole)
                        .and_then(|_| self.record.put_key(key, program::as_text(&shared)?)),
                };
                self.report(browser.name, &slot, outcome);
                done.push(slot);
            }
        }
        Ok(())
    }

    /// Gives `client` an entry that runs this program with `arguments`.
    pub(crate) fn register_agent(&mut self, client: Client, scope: Scope, arguments: &[String]) {
        let entry = client.entry(&self.program.to_string_lossy(), arguments);
        match client.file(scope) {
            Ok(file) => {
                self.put(client.name(), &file, Content::Entry(entry));
            }
            Err(problem) => {
                self.report(client.name(), "its config", Err(io::Error::other(problem)))
            }
        }
    }

    /// Saves `bridge` in the settings file, and its token in a private file beside that.
    pub(crate) fn save_bridge(&mut self, settings: &Settings, bridge: &Endpoint) -> io::Result<()> {
        let config = settings.config_path.as_deref();
        let config = std::path::absolute(config.ok_or_else(|| io::Error::other("set HOME"))?)?;
        let token_file = match &bridge.token {
            None => None,
            Some(Token::File(path)) => Some(std::path::absolute(path)?),
            Some(Token::Given(token)) => {
                let path = config.with_file_name("agent.token");
                let token = Content::Secret(format!("{}\n", token.expose_secret()));
                if !self.put("token", &path, token) {
                    return Ok(());
                }
                Some(path)
            }
        };
        let token_file = token_file.as_deref().map(program::as_text).transpose()?;
        let mut fields =
            json!({"url": bridge.url.as_str(), "token": null, "token_file": token_file});
        if token_file.is_some() && bridge.url.scheme() == "ws" && !is_loopback(&bridge.url) {
            // The settings would not have been accepted without it.
            fields["allow_plaintext"] = true.into();
        }
        if let Some(roots) = &settings.network.ca_file {
            fields["ca_file"] = program::as_text(&std::path::absolute(roots)?)?.into();
        }
        let entry = Entry::new(Format::Toml, &[], fields, json!({"version": 1}));
        self.put("settings", &config, Content::Entry(entry));
        Ok(())
    }

    /// Gives the stock host's names back, and leaves the rest.
    pub(crate) fn restore_stock_host(&mut self) {
        self.undo(|place| {
            manifest::STOCK_HOSTS
                .iter()
                .any(|host| place.contains(host))
        });
    }

    /// Undoes everything. What could not be undone stays on record, along with the program that it
    /// names. `also` is removed too.
    pub(crate) fn uninstall(mut self, also: &[PathBuf]) -> io::Result<Vec<Step>> {
        self.undo(|_| true);
        if self.steps.iter().any(|step| step.outcome.is_err()) {
            return Ok(self.steps);
        }
        for folder in [extension_dir()?, program::folder()?].iter().chain(also) {
            if folder.exists() {
                let removed = if self.record.is_dry_run() {
                    Ok(())
                } else {
                    fs::remove_dir_all(folder)
                };
                self.report("", folder.display(), removed.map(|()| Outcome::Removed));
            }
        }
        self.record.erase();
        Ok(self.steps)
    }

    fn undo(&mut self, chosen: impl Fn(&str) -> bool) {
        for place in self
            .record
            .places()
            .iter()
            .rev()
            .filter(|place| chosen(&place.to_string()))
        {
            let outcome = self.record.undo(place);
            self.report("", place, outcome);
        }
    }

    /// Whether it worked.
    fn put(&mut self, what: &str, path: &Path, content: Content) -> bool {
        let outcome = self.record.put(path, content);
        let worked = outcome.is_ok();
        self.report(what, path.display(), outcome);
        worked
    }

    fn report(&mut self, what: &str, place: impl ToString, outcome: io::Result<Outcome>) {
        self.steps.push(Step {
            what: what.to_owned(),
            place: place.to_string(),
            outcome,
        });
    }
}

impl Step {
    /// One line for a person.
    pub(crate) fn describe(&self, dry_run: bool) -> String {
        let tense = |done, planned| if dry_run { planned } else { done };
        let (verb, note) = match &self.outcome {
            Ok(Outcome::Unchanged) => ("unchanged", None),
            Ok(Outcome::Created) => (tense("wrote", "would write"), None),
            Ok(Outcome::Changed { backup }) => (
                tense("changed", "would change"),
                backup
                    .as_ref()
                    .map(|backup| format!("backup: {}", backup.display())),
            ),
            Ok(Outcome::Restored) => (tense("restored", "would restore"), None),
            Ok(Outcome::Removed) => (tense("removed", "would remove"), None),
            Ok(Outcome::RemovedWithCopy { copy }) => (
                "restored",
                Some(format!("your edits to the entry are in {}", copy.display())),
            ),
            Err(error) => ("FAILED", Some(format!("left alone: {error}"))),
        };
        let what = if self.what.is_empty() {
            String::new()
        } else {
            format!("{:<15}", self.what)
        };
        let note = note.map(|note| format!(" ({note})")).unwrap_or_default();
        format!("{verb:<14}{what}{}{note}", self.place)
    }
}
