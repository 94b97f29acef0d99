//! The folder on the agent's machine that results are saved in.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(super) const NO_FILES: &str = "This server lets no client read or write its files. Run `tabrelay mcp` on your own \
    machine, or ask the server's owner to start it with --allow-files.";

#[derive(Clone, Debug)]
pub(crate) enum OutputFolder {
    Chosen(PathBuf),
    /// One private folder of this user's among the temporary files.
    Temporary,
    /// For an agent that may write nothing on this machine.
    Closed,
}

impl OutputFolder {
    /// `chosen` is `BRIDGE_OUTPUT_DIR`.
    pub(crate) fn new(chosen: Option<PathBuf>) -> Self {
        chosen.map_or(Self::Temporary, Self::Chosen)
    }

    fn chosen(&self) -> Option<PathBuf> {
        match self {
            Self::Chosen(folder) => Some(folder.clone()),
            Self::Temporary | Self::Closed => None,
        }
    }

    /// A new private file with a random name. It is removed unless it is kept.
    pub(super) fn create(&self, prefix: &str, suffix: &str) -> io::Result<NamedTempFile> {
        let folder = match self {
            Self::Chosen(folder) => std::fs::create_dir_all(folder).map(|()| folder.clone())?,
            Self::Temporary => private_temp_folder()?,
            Self::Closed => return Err(io::ErrorKind::PermissionDenied.into()),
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
        self.chosen()
            .into_iter()
            .chain(temporary)
            .filter(has_files)
            .collect()
    }

    /// Words a failure to write here.
    pub(super) fn explain(&self, error: &io::Error) -> String {
        if matches!(self, Self::Closed) {
            return NO_FILES.to_owned();
        }
        let folder = self.chosen().unwrap_or_else(std::env::temp_dir);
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
