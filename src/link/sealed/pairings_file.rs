//! `pairings.json`, beside the settings file, and the empty files that outlast its loss.
//!
//! From the first pairing until sharing is turned off, hosts take only sealed calls from a bridge. That
//! holds while the file is damaged, and `pairings.sealed` makes it hold when the file is gone.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use url::Url;

use super::pairings::Pairings;
use super::stored;
use crate::files::{self, Draft};
use crate::{config, ids};

/// Every method may block.
#[derive(Clone)]
pub(crate) struct PairingsFile(PathBuf);

impl PairingsFile {
    pub(crate) fn beside(config_path: &Path) -> Self {
        Self(config_path.with_file_name("pairings.json"))
    }

    /// False only if nothing has been paired since sharing was last turned off.
    pub(crate) fn is_in_force(&self) -> bool {
        may_exist(&self.0) || may_exist(&self.seal_mark())
    }

    /// `None` unless it is in force. A file that has been lost is an error of the kind `NotFound`.
    pub(crate) fn load(&self) -> io::Result<Option<Pairings>> {
        if !self.is_in_force() {
            return Ok(None);
        }
        let pairings = config::read_text(&self.0).and_then(|text| Pairings::parse(&text));
        pairings.map(Some).map_err(|error| self.about(error))
    }

    /// Changes the file, if it is in force.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut Pairings) -> T) -> io::Result<Option<T>> {
        if !self.is_in_force() {
            return Ok(None);
        }
        let _lock = self.lock()?;
        let Some(mut pairings) = self.load()? else {
            return Ok(None);
        };
        let before = serde_json::to_vec_pretty(&pairings)?;
        let result = change(&mut pairings);
        if serde_json::to_vec_pretty(&pairings)? != before || !may_exist(&self.seal_mark()) {
            self.save(&pairings)?;
        }
        Ok(Some(result))
    }

    /// Changes the file, after making it with a new key if it is not there.
    pub(crate) fn edit_or_create<T>(
        &self,
        change: impl FnOnce(&mut Pairings) -> T,
    ) -> io::Result<T> {
        let _lock = self.lock()?;
        let stored = if may_exist(&self.0) {
            self.load()?
        } else {
            None
        };
        let mut pairings = stored.map_or_else(Pairings::new, Ok)?;
        let result = change(&mut pairings);
        self.save(&pairings).map(|()| result)
    }

    /// Clears away what a killed command left, and gives the file its mark if it has none.
    pub(crate) fn tidy(&self) -> io::Result<()> {
        if may_exist(&self.lock_path()) {
            drop(self.lock()?);
        }
        self.edit(|_| ()).map(drop)
    }

    /// Like [`Self::load`], but it is also an error if a change could not be stored.
    pub(crate) fn check(&self) -> io::Result<Option<Pairings>> {
        let Some(pairings) = self.load()? else {
            return Ok(None);
        };
        let _lock = self.lock()?;
        let draft = Draft::private(&self.0, &serde_json::to_vec_pretty(&pairings)?);
        draft
            .map(|_| Some(pairings))
            .map_err(|error| self.about(error))
    }

    /// Destroys the key, and with it every pairing.
    pub(crate) fn remove(&self) -> io::Result<()> {
        if !self.is_in_force() && !may_exist(&self.lock_path()) {
            return Ok(());
        }
        let _lock = self.lock()?;
        let removed = remove_if_there(&self.0).and_then(|()| remove_if_there(&self.seal_mark()));
        removed.map_err(|error| self.about(error))
    }

    /// A revoked machine still knows its room's agent token. So that room takes no unsealed call again
    /// until it has new tokens, even after sharing has been turned off.
    pub(crate) fn note_revocation(&self, room: &Url) -> io::Result<()> {
        files::write_private(&self.revocation_mark(room), b"")
    }

    pub(crate) fn has_revocation(&self, room: &Url) -> bool {
        may_exist(&self.revocation_mark(room))
    }

    pub(crate) fn forget_revocation(&self, room: &Url) -> io::Result<()> {
        remove_if_there(&self.revocation_mark(room))
    }

    fn revocation_mark(&self, room: &Url) -> PathBuf {
        let hash = ids::sha256_hex(room.as_str().as_bytes());
        self.0.with_file_name(format!("share-{hash:.16}.revoked"))
    }

    fn seal_mark(&self) -> PathBuf {
        self.0.with_extension("sealed")
    }

    fn lock_path(&self) -> PathBuf {
        self.0.with_added_extension("lock")
    }

    fn save(&self, pairings: &Pairings) -> io::Result<()> {
        let saved = files::write_private(&self.0, &serde_json::to_vec_pretty(pairings)?);
        let marked = saved.and_then(|()| open_private(&self.seal_mark()));
        marked.map(drop).map_err(|error| self.about(error))
    }

    /// The file itself is replaced by each edit, so it cannot carry the lock.
    fn lock(&self) -> io::Result<File> {
        let lock = open_private(&self.lock_path()).and_then(|lock| lock.lock().map(|()| lock));
        let lock = lock.map_err(|error| self.about(error))?;
        // A draft holds the private key.
        Draft::remove_abandoned(&self.0);
        Ok(lock)
    }

    fn about(&self, error: io::Error) -> io::Error {
        stored::about(&self.0, error)
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    let path = std::path::absolute(path)?;
    files::create_private_dir(path.parent().unwrap_or(&path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// False only if it is certainly not there.
fn may_exist(path: &Path) -> bool {
    !matches!(path.symlink_metadata(), Err(error) if is_absence(&error))
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if !is_absence(&error) => Err(error),
        _ => Ok(()),
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
