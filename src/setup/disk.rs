//! Reading and replacing a file that is someone else's.

use std::fs;
use std::io::{self, ErrorKind, Write};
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

/// Replaces a file in one step. One that has several names is written in place instead, because a
/// new file would have only this one.
pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if count_names(path) < 2 {
        return files::write_atomic(path, bytes);
    }
    let mut file = fs::File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Whether two paths lead to one file, by links of either kind, even if it is not there yet.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(one), Ok(other)) = (fs::metadata(one), fs::metadata(other)) {
        use std::os::unix::fs::MetadataExt;
        return (one.dev(), one.ino()) == (other.dev(), other.ino());
    }
    let resolved = |path: &Path| {
        let path = files::follow_links(path).ok()?;
        path.ancestors().find_map(|base| {
            Some(
                base.canonicalize()
                    .ok()?
                    .join(path.strip_prefix(base).ok()?),
            )
        })
    };
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}

#[cfg(unix)]
fn count_names(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| std::os::unix::fs::MetadataExt::nlink(&file))
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn count_names(path: &Path) -> u64 {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Storage::FileSystem::{
        BY_HANDLE_FILE_INFORMATION, GetFileInformationByHandle,
    };

    let mut about = BY_HANDLE_FILE_INFORMATION::default();
    if let Ok(file) = fs::File::open(path) {
        // SAFETY: the handle is open, and `about` is of the type that the call fills in.
        unsafe { GetFileInformationByHandle(file.as_raw_handle(), &raw mut about) };
    }
    about.nNumberOfLinks.into()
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
