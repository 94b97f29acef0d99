//! Careful looks at a file that is about to be replaced.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::files::{self, Encoding};

/// The bytes of a file, or `None` if there is none.
pub(super) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a file")),
        _ => fs::read(path).map(Some),
    }
}

pub(super) fn decode(bytes: Option<&[u8]>) -> io::Result<(String, Encoding)> {
    files::decode(bytes.unwrap_or_default())
}

/// Replacing a file would get past the mode by which its owner meant to keep it as it is.
pub(super) fn refuse_read_only(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

/// A running agent rewrites its own config.
pub(super) fn refuse_changed(path: &Path, expected: Option<&[u8]>) -> io::Result<()> {
    if read(path)?.as_deref() == expected {
        return Ok(());
    }
    Err(io::Error::other(
        "another program changed it just now; try again",
    ))
}

/// `folder` and those of its parents that do not exist, parents first.
pub(super) fn missing_folders(folder: &Path) -> Vec<PathBuf> {
    let missing = folder
        .ancestors()
        .take_while(|folder| folder.symlink_metadata().is_err());
    let mut missing: Vec<_> = missing.map(Path::to_owned).collect();
    missing.reverse();
    missing
}
