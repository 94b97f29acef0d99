//! The steps of `setup` and `uninstall`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::clients::{AgentApp, Scope};
use super::document::Format;
use super::entry::Entry;
use super::folder::{self, extension_dir};
use super::record::{Content, Record};
use super::start::Start;
use super::step::{Outcome, Step};
use super::topology::merge_arguments;
use super::{program, welcome};
use crate::browser::manifest::Slot;
use crate::browser::{extension, known, manifest};
use crate::config::{Endpoint, FileUse, Settings, Sources, Token, is_loopback};
use crate::files;

/// One run of `setup` or `uninstall`.
pub(crate) struct Installer {
    record: Record,
    program: PathBuf,
    steps: Vec<Step>,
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

/// Our manifests in the data folders that `--user-data-dir` named.
pub(crate) fn manifests_in_other_data_dirs() -> Vec<PathBuf> {
    Record::open(true).map_or_else(|_| Vec::new(), |record| other_manifests(&record))
}

/// A data folder that has been deleted since is left out, and so is not made again.
fn other_manifests(record: &Record) -> Vec<PathBuf> {
    let usual = Vec::from_iter(known::all().flat_map(|browser| browser.slots(manifest::OUR_HOST)));
    let ending = manifest::in_data_dir(Path::new(""));
    let others = record
        .places()
        .into_iter()
        .filter(|slot| !usual.contains(slot));
    let files = others.filter_map(|slot| match slot {
        Slot::File(path) if path.ends_with(&ending) => Some(path),
        _ => None,
    });
    files
        .filter(|file| file.ancestors().nth(2).is_some_and(Path::is_dir))
        .collect()
}

fn config_path(settings: &Settings) -> io::Result<PathBuf> {
    let path = settings.config_path.as_deref();
    std::path::absolute(path.ok_or_else(|| io::Error::other("set HOME"))?)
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
        // An extension that has this file reloads itself when its folder is renewed.
        let needs_reload =
            matches!(outcome, Outcome::Changed { .. }) && !folder.join("build.js").exists();
        let unpacked = if self.record.is_dry_run() {
            Ok(())
        } else {
            extension::unpack(&folder)
        };
        self.report("extension", folder.display(), unpacked.map(|()| outcome));
        if let Some(step) = self.steps.last_mut().filter(|_| needs_reload) {
            step.remark = Some("press its reload arrow in chrome://extensions".to_owned());
        }
        if let Some(link) = folder::make_link(self.record.is_dry_run()) {
            self.report("extension", link.display(), Ok(Outcome::Linked));
        }
        Ok(())
    }

    /// Makes our host the one named `host` in every installed browser. `more_ids` are the ids that
    /// the companion extension has besides its own.
    pub(crate) fn register_host(&mut self, host: &str, more_ids: &[String]) -> io::Result<()> {
        let text = manifest::text(host, &self.program, more_ids)?;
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

    /// Registers our host for browsers that run on these data folders, and on those of earlier runs.
    /// Such a browser reads manifests from there alone, except on Windows, where it reads the registry.
    pub(crate) fn register_host_in(
        &mut self,
        data_dirs: &[PathBuf],
        more_ids: &[String],
    ) -> io::Result<()> {
        let text = manifest::text(manifest::OUR_HOST, &self.program, more_ids)?;
        let mut manifests = BTreeSet::from_iter(other_manifests(&self.record));
        for folder in data_dirs.iter().filter(|_| !cfg!(windows)) {
            manifests.insert(manifest::in_data_dir(&std::path::absolute(folder)?));
        }
        for path in manifests {
            self.put("browser", &path, Content::Whole(text.clone()));
        }
        Ok(())
    }

    /// Like [`Self::register_agent`], but an entry that is there keeps its own arguments and gains only
    /// the settings among `arguments`. So the agent is never moved into another browser.
    pub(crate) fn renew_agent(&mut self, client: AgentApp, scope: Scope, arguments: &[String]) {
        let present = client.present_start(scope);
        if let Some(custom) = present.as_ref().filter(|present| present.is_custom()) {
            return self.keep_agent(client, scope, &custom.program);
        }
        let own = present
            .as_ref()
            .and_then(Start::relay_arguments)
            .unwrap_or_default();
        if own.is_empty() {
            return self.register_agent(client, scope, arguments);
        }
        self.register_agent(client, scope, &merge_arguments(own.to_vec(), arguments));
        if own
            .iter()
            .any(|word| word.split('=').next() == Some("--launch"))
            && let Some(step) = self.steps.last_mut()
        {
            step.remark.get_or_insert_with(|| {
                "it keeps its own browser; `setup --topology` changes that".to_owned()
            });
        }
    }

    /// Gives `client` an entry that runs this program with `arguments`.
    pub(crate) fn register_agent(&mut self, client: AgentApp, scope: Scope, arguments: &[String]) {
        let entry = client.entry(&self.program.to_string_lossy(), arguments);
        let old = client.present_start(scope).filter(|old| !old.is_direct());
        match client.file(scope) {
            Ok(file) => {
                if self.put(client.name(), &file, Content::Entry(entry))
                    && let (Some(old), Some(step)) = (old, self.steps.last_mut())
                {
                    step.remark = Some(format!("in place of an entry that runs {:?}", old.program));
                }
            }
            Err(problem) => {
                self.report(client.name(), "its config", Err(io::Error::other(problem)))
            }
        }
    }

    /// Reports that `client`'s entry, which runs `program`, is left as the person wrote it.
    fn keep_agent(&mut self, client: AgentApp, scope: Scope, program: &str) {
        let why = format!("its entry runs {program:?}; `setup --topology shared` replaces it");
        let file = client.file(scope).unwrap_or_default();
        self.report(client.name(), file.display(), Ok(Outcome::Kept(why)));
    }

    /// Saves `bridge` in the settings file, and its token in a private file beside that.
    pub(crate) fn save_bridge(&mut self, settings: &Settings, bridge: &Endpoint) -> io::Result<()> {
        let config = config_path(settings)?;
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
        let mut fields = json!({"url": bridge.url.as_str(), "token": null, "token_file": token_file, "command": null});
        if token_file.is_some() && bridge.url.scheme() == "ws" && !is_loopback(&bridge.url) {
            // The settings would not have been accepted without it.
            fields["allow_plaintext"] = true.into();
        }
        if let Some(roots) = &settings.network.ca_file {
            fields["ca_file"] = program::as_text(&std::path::absolute(roots)?)?.into();
        }
        // A pairing is for the bridge that it was made through. A new URL or token replaces it.
        let saved_only = Sources {
            flags: [("config".to_owned(), config.clone().into())].into(),
            ..Sources::default()
        };
        let saved = Settings::read(&saved_only, FileUse::ReadIfThere)
            .ok()
            .and_then(|saved| saved.bridge);
        if matches!(bridge.token, Some(Token::Given(_)))
            || saved.is_some_and(|saved| saved.url != bridge.url)
        {
            fields["pairing_file"] = Value::Null;
        }
        self.put_settings(&config, fields);
        Ok(())
    }

    /// Saves in the settings file the `command` whose stdio leads to a host.
    pub(crate) fn save_command(
        &mut self,
        settings: &Settings,
        command: &[String],
    ) -> io::Result<()> {
        let line = shlex::try_join(command.iter().map(String::as_str)).map_err(io::Error::other)?;
        self.put_settings(&config_path(settings)?, json!({ "command": line }));
        Ok(())
    }

    fn put_settings(&mut self, config: &Path, fields: Value) {
        let entry = Entry::new(Format::Toml, &[], fields, json!({"version": 1}));
        self.put("settings", config, Content::Entry(entry));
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
        if let Some(link) = folder::link() {
            let removed = if self.record.is_dry_run() {
                Ok(())
            } else {
                fs::remove_file(&link)
            };
            self.report("", link.display(), removed.map(|()| Outcome::Removed));
        }
        for path in [extension_dir()?, welcome::folder()?, program::folder()?]
            .iter()
            .chain(also)
        {
            if path.exists() {
                let removed = match (self.record.is_dry_run(), path.is_dir()) {
                    (true, _) => Ok(()),
                    (false, true) => fs::remove_dir_all(path),
                    (false, false) => fs::remove_file(path),
                };
                self.report("", path.display(), removed.map(|()| Outcome::Removed));
            }
        }
        for (file, backup) in self.record.erase() {
            let why = format!("it holds the entry that you wrote in {}", file.display());
            self.steps.push(Step::kept(&backup, why));
        }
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
            remark: None,
        });
    }
}
