//! Noticing that a file has changed, by its metadata.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

pub(super) struct Watched {
    path: PathBuf,
    seen: Option<Stamp>,
}

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Catches a replacement within one tick of the clock, and mended permissions.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Watched {
    /// Call this before the first read, so that a change between the two is not missed.
    pub(super) fn new(path: PathBuf) -> Self {
        let seen = stamp(&path);
        Self { path, seen }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// True once for each change.
    pub(super) fn has_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamp(&self.path));
        before != self.seen
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;

    let metadata = std::fs::metadata(path).ok()?;
    Some(Stamp {
        length: metadata.len(),
        modified: metadata.modified().ok(),
        #[cfg(unix)]
        inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
    })
}
