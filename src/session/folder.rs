//! The folder on the agent's machine that results are saved in.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// `BRIDGE_OUTPUT_DIR`, or else one private folder of this user's among the temporary files.
#[derive(Clone, Debug)]
pub(crate) struct OutputFolder(pub(crate) Option<PathBuf>);

impl OutputFolder {
    /// A new private file with a random name. It is removed unless it is kept.
    pub(super) fn create(&self, prefix: &str, suffix: &str) -> io::Result<NamedTempFile> {
        let folder = match &self.0 {
            Some(folder) => std::fs::create_dir_all(folder).map(|()| folder.clone())?,
            None => private_temp_folder()?,
        };
        tempfile::Builder::new()
            .prefix(prefix)
            .suffix(suffix)
            .tempfile_in(folder)
    }

    /// The folders in which something has been saved, under this setting or under none.
    pub(crate) fn holding_files(self) -> Vec<PathBuf> {
        let temporary = temp_folders().filter(|folder| is_ours_alone(folder));
        let has_files =
            |folder: &PathBuf| folder.read_dir().is_ok_and(|mut all| all.next().is_some());
        self.0
            .into_iter()
            .chain(temporary)
            .filter(has_files)
            .collect()
    }

    /// Words a failure to write here.
    pub(super) fn explain(&self, error: &io::Error) -> String {
        let folder = self.0.clone().unwrap_or_else(std::env::temp_dir);
        format!(
            "cannot write in {} ({error}). Set BRIDGE_OUTPUT_DIR to a writable folder.",
            folder.display()
        )
    }
}

/// Anyone can take a name among the temporary files, so a folder that is not ours alone is passed over.
fn private_temp_folder() -> io::Result<PathBuf> {
    for folder in temp_folders() {
        match crate::files::create_private_dir(&folder) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ if is_ours_alone(&folder) => return Ok(folder),
            _ => {}
        }
    }
    Err(io::Error::other(
        "others have taken every name for the folder",
    ))
}

fn temp_folders() -> impl Iterator<Item = PathBuf> {
    const NAMES: usize = 100;
    (0..NAMES).map(|nth| std::env::temp_dir().join(format!("tabrelay-output-{nth}")))
}

fn is_ours_alone(folder: &Path) -> bool {
    folder.symlink_metadata().is_ok_and(|found| {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            if found.uid() != nix::unistd::geteuid().as_raw() || found.mode() & 0o077 != 0 {
                return false;
            }
        }
        found.is_dir()
    })
}
