//! Noticing that a file has changed, by its metadata.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

pub(super) struct Watched {
    path: PathBuf,
    seen: Option<Stamp>,
    has_failed: bool,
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
        Self {
            path,
            seen,
            has_failed: false,
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Calls `load` if any of `files` has changed, or if it failed last time: a read can fail for a reason
    /// that no change of the file would show, such as too many open files. Each version's failure is
    /// returned once.
    pub(super) fn reload<E, const N: usize>(
        files: &mut [Self; N],
        load: impl FnOnce(&[Self; N]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut has_changed = false;
        for file in files.iter_mut() {
            has_changed |= std::mem::replace(&mut file.seen, stamp(&file.path)) != file.seen;
        }
        if !has_changed && !files.iter().any(|file| file.has_failed) {
            return Ok(());
        }
        let loaded = load(files);
        for file in files {
            file.has_failed = loaded.is_err();
        }
        if has_changed { loaded } else { Ok(()) }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_that_failed_is_tried_until_it_works_and_reported_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut watched = [Watched::new(file.path().to_owned())];
        std::fs::write(file.path(), "changed").unwrap();
        let mut reads = [Err("busy"), Err("busy"), Ok(())].into_iter();
        let reported = [(); 4].map(|()| Watched::reload(&mut watched, |_| reads.next().unwrap()));
        assert_eq!(reported, [Err("busy"), Ok(()), Ok(()), Ok(())]);
        assert_eq!(reads.next(), None);
    }
}
