//! What `setup` has changed, kept in `installed.json` so that it can be undone.
//!
//! A file is backed up, and the change recorded, before the file is replaced. Undoing restores the
//! backup byte for byte if nobody else has touched the file since. Otherwise only our entry is
//! taken out, and a file that was wholly ours and is now someone else's is left to them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::{decode, missing_folders, read, refuse_changed, refuse_read_only, write};
use super::entry::Entry;
use super::lock::Lock;
use super::step::Outcome;
use crate::browser::manifest::{Slot, registry};
use crate::files;
use crate::ids::{random_hex, sha256_hex};

const VERSION: u32 = 1;
const FILE: &str = "installed.json";
const BACKUPS: &str = "backups";

/// What a file is to hold.
pub(super) enum Content {
    Whole(String),
    /// Like `Whole`, and for this user's eyes alone.
    Secret(String),
    Entry(Entry),
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    version: u32,
    files: Vec<SavedFile>,
    keys: Vec<SavedKey>,
    /// The folders that had to be made, parents first.
    folders: Vec<PathBuf>,
    /// Every backup, including those that later ones have superseded.
    backups: Vec<PathBuf>,
    #[serde(default)]
    replaced: Vec<Replaced>,
}

/// An entry that the person wrote or edited, and that `entry` took the place of.
#[derive(Serialize, Deserialize)]
struct Replaced {
    path: PathBuf,
    entry: Entry,
    backup: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedFile {
    path: PathBuf,
    /// `None` if the whole file is ours.
    entry: Option<Entry>,
    /// The backup of the file before we came. `None` if there was no file.
    original: Option<PathBuf>,
    /// The SHA-256 of what we last wrote.
    written: String,
    /// Nobody else changed the file between `original` and `written`.
    only_us: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedKey {
    key: String,
    original: Option<String>,
    written: String,
}

pub(super) struct Record {
    folder: PathBuf,
    saved: Saved,
    /// `None` in a dry run, which writes nothing.
    lock: Option<Lock>,
}

impl Record {
    pub(super) fn open(dry_run: bool) -> io::Result<Self> {
        let folder = files::data_dir()?;
        let path = folder.join(FILE);
        let located = |error: &dyn std::fmt::Display| {
            io::Error::other(format!("{}: {error}", path.display()))
        };
        let taken = (!dry_run).then(|| Lock::take(&folder)).transpose();
        let (lock, made) = taken.map_err(|error| located(&error))?.unzip();
        let mut saved: Saved = match read(&path).map_err(|error| located(&error))? {
            None => Saved {
                version: VERSION,
                ..Saved::default()
            },
            Some(bytes) => serde_json::from_slice(&bytes)
                .ok()
                .filter(|saved: &Saved| saved.version == VERSION)
                .ok_or_else(|| {
                    located(&"it is damaged, or from a later tabrelay; upgrade, or move it away")
                })?,
        };
        saved.folders.extend(made.into_iter().flatten());
        let record = Self {
            folder,
            saved,
            lock,
        };
        record.save()?;
        Ok(record)
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.lock.is_none()
    }

    /// Every file and key that has been changed.
    pub(super) fn places(&self) -> Vec<Slot> {
        let files = self
            .saved
            .files
            .iter()
            .map(|file| Slot::File(file.path.clone()));
        files
            .chain(self.saved.keys.iter().map(|key| Slot::Key(key.key.clone())))
            .collect()
    }

    /// Makes the file at `path` hold `content`.
    pub(super) fn put(&mut self, path: &Path, content: Content) -> io::Result<Outcome> {
        let old = read(path)?;
        let new = match &content {
            Content::Whole(text) | Content::Secret(text) => text.as_bytes().to_vec(),
            Content::Entry(entry) => {
                let (text, encoding) = decode(old.as_deref())?;
                encoding.encode(&entry.add(&text).map_err(io::Error::other)?)
            }
        };
        if old.as_ref() == Some(&new) {
            return Ok(Outcome::Unchanged);
        }
        refuse_read_only(path)?;
        let outcome = |backup| {
            if old.is_some() {
                Outcome::Changed { backup }
            } else {
                Outcome::Created
            }
        };
        if self.is_dry_run() {
            return Ok(outcome(None));
        }

        let earlier = self
            .saved
            .files
            .iter()
            .find(|file| file.path == path)
            .cloned();
        let is_as_left = earlier
            .as_ref()
            .is_some_and(|file| file.is_as_left(old.as_deref()));
        let backup = old
            .as_deref()
            .filter(|_| !is_as_left)
            .map(|old| self.back_up(path, old))
            .transpose()?;
        self.saved.backups.extend(backup.clone());
        let is_secret = matches!(content, Content::Secret(_));
        let entry = match content {
            Content::Entry(entry) => Some(entry),
            _ => None,
        };
        if let Some((entry, backup)) = entry.clone().zip(backup.clone()) {
            let (text, _) = decode(old.as_deref())?;
            let ours = earlier.as_ref().and_then(|file| file.entry.as_ref());
            if entry.values_in(&text).is_some() && !ours.is_some_and(|ours| ours.is_in(&text)) {
                let path = path.to_owned();
                self.saved.replaced.push(Replaced {
                    path,
                    entry,
                    backup,
                });
            }
        }
        let (original, only_us) = match &earlier {
            Some(file) if is_as_left => (file.original.clone(), file.only_us),
            Some(file) if entry.is_some() && old.is_some() => (file.original.clone(), false),
            _ => (backup.clone(), true),
        };
        let written = sha256_hex(&new);
        self.note(
            path,
            Some(SavedFile {
                path: path.to_owned(),
                entry,
                original,
                written,
                only_us,
            }),
        );
        self.saved
            .folders
            .extend(path.parent().map(missing_folders).unwrap_or_default());
        self.save()?;

        let write = if is_secret {
            files::write_private
        } else {
            write
        };
        if let Err(error) = refuse_changed(path, old.as_deref()).and_then(|()| write(path, &new)) {
            self.note(path, earlier);
            self.save()?;
            return Err(error);
        }
        Ok(outcome(backup))
    }

    /// Makes `value` the default value of the registry key `key`.
    pub(super) fn put_key(&mut self, key: &str, value: &str) -> io::Result<Outcome> {
        let old = registry::read(key);
        if old.as_deref() == Some(value) {
            return Ok(Outcome::Unchanged);
        }
        if !self.is_dry_run() {
            let earlier = self
                .saved
                .keys
                .extract_if(.., |saved| saved.key == key)
                .last();
            let original = match earlier {
                Some(saved) if old.as_ref() == Some(&saved.written) => saved.original,
                _ => old.clone(),
            };
            self.saved.keys.push(SavedKey {
                key: key.to_owned(),
                original,
                written: value.to_owned(),
            });
            self.save()?;
            registry::write(key, value)?;
        }
        Ok(if old.is_some() {
            Outcome::Changed { backup: None }
        } else {
            Outcome::Created
        })
    }

    /// Undoes the change to `place` and forgets it. After an error it can be tried again.
    pub(super) fn undo(&mut self, place: &Slot) -> io::Result<Outcome> {
        let outcome = match place {
            Slot::File(path) => {
                let file = self.saved.files.iter().find(|file| file.path == *path);
                let outcome = file.map_or(Ok(Outcome::Unchanged), |file| self.undo_file(file))?;
                self.note(path, None);
                outcome
            }
            Slot::Key(key) => {
                let saved = self.saved.keys.iter().find(|saved| saved.key == *key);
                let outcome = saved.map_or(Ok(Outcome::Unchanged), |saved| self.undo_key(saved))?;
                self.saved.keys.retain(|saved| saved.key != *key);
                outcome
            }
        };
        self.save()?;
        Ok(outcome)
    }

    fn undo_file(&self, file: &SavedFile) -> io::Result<Outcome> {
        let Some(now) = read(&file.path)? else {
            return Ok(Outcome::Unchanged);
        };
        let original = file.original.as_deref().map(read).transpose()?;
        let is_backup_lost = original == Some(None);
        let original = original.flatten();
        let mut outcome = Outcome::Restored;
        let new = match &file.entry {
            _ if file.only_us && file.is_as_left(Some(&now)) && !is_backup_lost => original,
            None if file.is_as_left(Some(&now)) => None,
            None => return Ok(Outcome::Unchanged),
            Some(entry) => {
                let ((text, encoding), (before, _)) =
                    (decode(Some(&now))?, decode(original.as_deref())?);
                let removed = entry.remove(&text, &before).map_err(io::Error::other)?;
                if removed.text == text {
                    return Ok(Outcome::Unchanged);
                }
                if removed.took_theirs && !self.is_dry_run() {
                    outcome = Outcome::RemovedWithCopy {
                        copy: self.back_up(&file.path, &now)?,
                    };
                }
                let goes = file.original.is_none() && Entry::is_void(&removed.text);
                (!goes).then(|| encoding.encode(&removed.text))
            }
        };
        if new.is_none() && outcome == Outcome::Restored {
            outcome = Outcome::Removed;
        }
        refuse_read_only(&file.path)?;
        if !self.is_dry_run() {
            refuse_changed(&file.path, Some(&now))?;
            match new {
                Some(bytes) => write(&file.path, &bytes)?,
                // If the path is a link, the link is the person's and its target is ours.
                None => fs::remove_file(fs::canonicalize(&file.path)?)?,
            }
        }
        Ok(outcome)
    }

    fn undo_key(&self, saved: &SavedKey) -> io::Result<Outcome> {
        if registry::read(&saved.key).as_ref() != Some(&saved.written) {
            return Ok(Outcome::Unchanged);
        }
        match &saved.original {
            _ if self.is_dry_run() => {}
            Some(original) => registry::write(&saved.key, original)?,
            None => registry::remove(&saved.key)?,
        }
        Ok(if saved.original.is_some() {
            Outcome::Restored
        } else {
            Outcome::Removed
        })
    }

    /// Removes the record itself, its backups, and the folders that were made and are now empty.
    /// A backup stays if it holds an entry of the person's that its file no longer has. Returns each
    /// such file with its backup.
    pub(super) fn erase(self) -> Vec<(PathBuf, PathBuf)> {
        let Some(lock) = self.lock else {
            return Vec::new();
        };
        let is_lost = |replaced: &Replaced| {
            let values_in = |path| replaced.entry.values_in(&files::read_text(path).ok()?);
            values_in(&replaced.backup)
                .is_some_and(|theirs| Some(theirs) != values_in(&replaced.path))
        };
        let lost = self.saved.replaced.into_iter().filter(is_lost);
        let kept = Vec::from_iter(lost.map(|replaced| (replaced.path, replaced.backup)));
        let is_kept = |file: &&PathBuf| kept.iter().any(|(_, backup)| backup == *file);
        for file in self.saved.backups.iter().filter(|file| !is_kept(file)) {
            let _ = fs::remove_file(file);
        }
        let _ = fs::remove_dir(self.folder.join(BACKUPS));
        let _ = fs::remove_file(self.folder.join(FILE));
        lock.remove();
        for folder in self.saved.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
        kept
    }

    fn note(&mut self, path: &Path, file: Option<SavedFile>) {
        self.saved.files.retain(|saved| saved.path != path);
        self.saved.files.extend(file);
    }

    /// Backups are private and in one place: configs hold keys, and a project is committed.
    fn back_up(&self, path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
        let name = path.file_name().unwrap_or_default().display();
        let backup = self
            .folder
            .join(BACKUPS)
            .join(format!("{}-{name}", random_hex(4)));
        files::write_private(&backup, bytes)?;
        Ok(backup)
    }

    fn save(&self) -> io::Result<()> {
        if self.is_dry_run() {
            return Ok(());
        }
        files::write_private(
            &self.folder.join(FILE),
            &serde_json::to_vec_pretty(&self.saved)?,
        )
    }
}

impl SavedFile {
    fn is_as_left(&self, now: Option<&[u8]>) -> bool {
        now.is_some_and(|now| sha256_hex(now) == self.written)
    }
}
