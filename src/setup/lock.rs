//! The lock that keeps two runs of `setup` or `uninstall` apart.
//!
//! `uninstall` deletes the lock's file while another run may be waiting on it. So it marks the deleted
//! file, and a run that gets a marked file starts over.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::disk::missing_folders;
use crate::files;

const FILE: &str = "installed.lock";
/// Each try but the last was foiled by an `uninstall` that ended just then.
const TRIES: usize = 20;

pub(super) struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Waits for the lock in `folder`. Also gives the folders that had to be made, parents first.
    pub(super) fn take(folder: &Path) -> io::Result<(Self, Vec<PathBuf>)> {
        let (path, mut made) = (folder.join(FILE), Vec::new());
        for _ in 0..TRIES {
            made.extend(missing_folders(folder));
            let opened = files::create_private_dir(folder).and_then(|()| {
                File::options()
                    .create(true)
                    .append(true)
                    .read(true)
                    .open(&path)
            });
            let file = match opened {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                opened => opened?,
            };
            file.lock()?;
            if file.metadata()?.len() == 0 {
                return Ok((Self { file, path }, made));
            }
        }
        Err(io::Error::other(format!(
            "{} cannot be locked; delete it and try again",
            path.display()
        )))
    }

    /// Deletes the file, and lets go.
    pub(super) fn remove(mut self) {
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.write_all(b"deleted");
        }
    }
}
