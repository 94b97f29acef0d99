//! The companion extension, embedded in the binary.

use std::path::Path;
use std::{fs, io};

use include_dir::{Dir, DirEntry, File, include_dir};

use crate::files;

/// Fixed by the `key` in the extension's manifest.
pub(crate) const ID: &str = "menogdclpkjgnmmajhncgmpmnoombmfd";

/// It holds a hash of all the other files.
const BUILD_FILE: &str = "build.js";

static EMBEDDED: Dir<'_> = include_dir!("$OUT_DIR/extension");

/// Makes `folder` hold this version's files. It writes only what differs, and removes nothing.
pub(crate) fn unpack(folder: &Path) -> io::Result<()> {
    let mut stale = stale_files(folder);
    // It vouches for the others, so it comes last.
    stale.sort_by_key(|file| file.path() == BUILD_FILE);
    for file in stale {
        let path = folder.join(file.path());
        files::create_private_dir(path.parent().unwrap_or(folder))?;
        // Not synced to disk, which would slow every launch: a torn file is stale, and is mended.
        fs::write(&path, file.contents())?;
    }
    Ok(())
}

/// Whether `folder` holds this version's files.
pub(crate) fn is_current(folder: &Path) -> bool {
    stale_files(folder).is_empty()
}

/// Whether `folder` was unpacked by another build. Unlike [`is_current`], this reads one small file.
/// A folder with no build holds a release that cannot reload itself, and does not count.
pub(super) fn is_of_another_build(folder: &Path) -> bool {
    let own = EMBEDDED.get_file(BUILD_FILE).map(File::contents);
    fs::read(folder.join(BUILD_FILE)).is_ok_and(|found| Some(&*found) != own)
}

fn stale_files(folder: &Path) -> Vec<&'static File<'static>> {
    let mut stale = Vec::new();
    let mut entries: Vec<_> = EMBEDDED.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(dir) => entries.extend(dir.entries()),
            DirEntry::File(file) => {
                if !fs::read(folder.join(file.path())).is_ok_and(|found| found == file.contents()) {
                    stale.push(file);
                }
            }
        }
    }
    stale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upgrade_that_is_cut_short_is_still_due() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, blocked) = (scratch.path(), scratch.path().join("manifest.json"));
        assert!(!is_of_another_build(folder));
        fs::write(folder.join(BUILD_FILE), "an earlier one").unwrap();
        fs::create_dir(&blocked).unwrap();
        assert!(unpack(folder).is_err() && is_of_another_build(folder));
        fs::remove_dir(&blocked).unwrap();
        unpack(folder).unwrap();
        assert!(is_current(folder) && !is_of_another_build(folder));
    }
}
