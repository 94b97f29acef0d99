//! The folders of a launched profile, and the lock that says that it is in use.

pub(super) mod scratch;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::process;
use crate::files;

/// The profile that is thrown away.
pub(crate) const TEMP: &str = "temp";

/// The profile that is meant when none is named.
pub(crate) const DEFAULT: &str = "dev";

const TEMP_PREFIX: &str = "tabrelay-";

/// Its name also tells a throwaway profile from other folders with the same prefix.
const LOCK: &str = "keeper.lock";

/// Text that is not a [`Name`].
#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} cannot name a profile: use up to 64 letters, digits, `-`, `_` and `.`, starting with a \
     letter or digit"
)]
pub(crate) struct BadName(String);

/// A profile's name: safe as a folder's name and as an argument. Case is ignored, as some file
/// systems do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Name {
    pub(crate) fn parse(text: &str) -> Result<Self, BadName> {
        let name = text.trim().to_lowercase();
        let is_valid = name.starts_with(char::is_alphanumeric)
            && !name.ends_with('.')
            && name.chars().count() <= 64
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if is_valid {
            Ok(Self(name))
        } else {
            Err(BadName(text.to_owned()))
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn is_temp(&self) -> bool {
        self.0 == TEMP
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// The folder that holds the named profiles.
pub(crate) fn folder() -> io::Result<PathBuf> {
    Ok(files::data_dir()?.join("profiles"))
}

/// The named profiles that exist, sorted.
pub(crate) fn named() -> Vec<(Name, Profile)> {
    let listing = folder()
        .and_then(fs::read_dir)
        .into_iter()
        .flatten()
        .flatten();
    let mut profiles: Vec<_> = listing
        .filter(|entry| entry.path().is_dir())
        .filter_map(|entry| Some((Name::parse(entry.file_name().to_str()?).ok()?, entry.path())))
        .map(|(name, root)| (name, Profile { root }))
        .collect();
    profiles.sort_by(|a, b| a.0.0.cmp(&b.0.0));
    profiles
}

/// Everything that belongs to one launched browser lies under one folder.
#[derive(Debug)]
pub(crate) struct Profile {
    root: PathBuf,
}

impl Profile {
    /// Where the named profile is, or would be.
    pub(crate) fn named(name: &Name) -> io::Result<Self> {
        Ok(Self {
            root: folder()?.join(name.as_str()),
        })
    }

    /// A new throwaway profile and its lock. Those whose supervisors were killed are removed first.
    pub(super) fn temp() -> io::Result<(Self, File)> {
        let base = scratch::for_profiles()?;
        for entry in fs::read_dir(&base).into_iter().flatten().flatten() {
            let old = Self { root: entry.path() };
            let is_ours = entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX)
                && entry.metadata().is_ok_and(|found| found.is_dir() && process::is_own(&found))
                // Made after the lock was taken, so the lock of a starting supervisor is never tried.
                && old.data_dir().is_dir();
            if is_ours && File::open(old.root.join(LOCK)).is_ok_and(|l| l.try_lock().is_ok()) {
                let _ = old.remove();
            }
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let profile = Self {
            root: builder.prefix(TEMP_PREFIX).tempdir_in(&base)?.keep(),
        };
        let lock = profile.try_lock()?.ok_or(io::ErrorKind::WouldBlock)?;
        Ok((profile, lock))
    }

    /// Takes the profile, unless a supervisor has it. It is free again once the file is closed.
    pub(super) fn try_lock(&self) -> io::Result<Option<File>> {
        let open = || {
            File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(self.root.join(LOCK))
        };
        let lock = files::create_private_dir(&self.root).and_then(|()| open());
        let lock = lock.map_err(|error| self.unwritable(&error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub(super) fn unwritable(&self, error: &io::Error) -> io::Error {
        let text = format!(
            "the profile's folder {} cannot be written: {error}",
            self.root.display()
        );
        io::Error::new(error.kind(), text)
    }

    /// Chrome refuses a profile whose lock names another computer, even if that is this one under an
    /// earlier name, as in a new container. Whoever holds our own lock knows that no browser has it.
    pub(super) fn remove_foreign_lock(&self) {
        let lock = self.data_dir().join("SingletonLock");
        let holder = fs::read_link(&lock).unwrap_or_default();
        if holder
            .to_string_lossy()
            .rsplit_once('-')
            .is_some_and(|(computer, _)| computer != crate::net::computer_name())
        {
            let _ = fs::remove_file(lock);
        }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The browser's `--user-data-dir`.
    pub(super) fn data_dir(&self) -> PathBuf {
        self.root.join("data")
    }

    pub(super) fn extension_dir(&self) -> PathBuf {
        self.root.join("extension")
    }

    /// Where a throwaway browser saves files.
    pub(super) fn downloads_dir(&self) -> PathBuf {
        self.root.join("downloads")
    }

    /// Where the host listens. The name is short because a socket's path must be.
    pub(crate) fn socket_dir(&self) -> PathBuf {
        self.root.join("h")
    }

    /// The profile whose host listens in this folder, if it is a profile's.
    pub(super) fn of_socket_dir(folder: &Path) -> Option<Self> {
        let profile = Self {
            root: folder.parent()?.to_owned(),
        };
        (profile.socket_dir() == folder && profile.data_dir().is_dir()).then_some(profile)
    }

    /// Where the supervisor listens for the request to close.
    pub(super) fn supervisor_dir(&self) -> PathBuf {
        self.root.join("k")
    }

    /// Exists while the browser runs without a window.
    pub(super) fn headless_mark(&self) -> PathBuf {
        self.root.join("headless")
    }

    pub(super) fn log(&self) -> PathBuf {
        self.root.join("browser.log")
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.root)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_the_folder_or_pass_for_a_flag() {
        for bad in [
            "",
            "..",
            "../x",
            "a/b",
            r"a\b",
            "-x",
            ".hidden",
            "a b",
            "a.",
            &"x".repeat(65),
        ] {
            assert!(Name::parse(bad).is_err(), "{bad}");
        }
        assert_eq!(Name::parse(" Café-2 ").unwrap().as_str(), "café-2");
        assert!(Name::parse("TEMP").unwrap().is_temp());
    }
}
