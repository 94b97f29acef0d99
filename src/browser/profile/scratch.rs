//! Finding a temporary folder that works. A sandbox or a build tool often sets `TMPDIR` to one that is
//! missing, read-only, or too deep for a socket.

use std::io;
use std::path::{Path, PathBuf};

use crate::files;

/// Chrome puts a socket some 45 bytes below its temporary folder, and gives up if that path is too long.
const LONGEST_FOR_CHROME: usize = 55;

/// Where throwaway profiles go.
pub(super) fn for_profiles() -> io::Result<PathBuf> {
    let lasting =
        || files::data_dir().and_then(|data| files::create_private_dir(&data).map(|()| data));
    let usual = usual().find(|folder| can_use(folder));
    usual.or_else(|| lasting().ok().filter(|folder| can_use(folder))).ok_or_else(|| {
        io::Error::other(format!(
            "neither {} nor any other temporary folder can be written. Set TMPDIR to one that can",
            std::env::temp_dir().display()
        ))
    })
}

/// The browser's own `TMPDIR`. A throwaway one gets its profile's folder if it can, so that it leaves nothing.
pub(in crate::browser) fn for_browser(profile: &Path, is_throwaway: bool) -> Option<PathBuf> {
    let mut folders = Vec::from_iter(usual());
    folders.insert(
        if is_throwaway { 0 } else { folders.len() },
        profile.to_owned(),
    );
    folders
        .into_iter()
        .find(|folder| folder.as_os_str().len() <= LONGEST_FOR_CHROME && can_use(folder))
}

fn usual() -> impl Iterator<Item = PathBuf> {
    let system = ["/tmp", "/var/tmp", "/dev/shm"]
        .into_iter()
        .filter(|_| cfg!(unix));
    std::path::absolute(std::env::temp_dir())
        .into_iter()
        .chain(system.map(PathBuf::from))
}

/// A profile's paths travel in JSON, so they must be text.
fn can_use(folder: &Path) -> bool {
    folder.to_str().is_some() && tempfile::tempfile_in(folder).is_ok()
}
