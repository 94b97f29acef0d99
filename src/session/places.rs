//! The folders from which a file is uploaded without a question to the person.
//!
//! They are where an agent's own work lies: its working folder and MCP roots, the output folder and
//! the temporary folder. Hidden files are left out even there, since programs keep secrets in them.

use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// The file goes unasked.
    Own,
    /// The person is asked. With nobody to ask, it goes.
    Elsewhere,
    /// The person is asked. With nobody to ask, it is refused.
    Hidden,
}

/// Every path in it has its links resolved.
#[derive(Default)]
pub(super) struct Places {
    work: Vec<PathBuf>,
    scratch: Vec<PathBuf>,
    home: Option<PathBuf>,
    /// Where macOS and Windows keep what Linux keeps in `~/.config`.
    settings: Vec<PathBuf>,
}

impl Places {
    /// It blocks.
    pub(super) fn find(roots: Vec<PathBuf>, output: Option<PathBuf>) -> Self {
        let real = |paths: Vec<Option<PathBuf>>| {
            Vec::from_iter(paths.iter().flatten().flat_map(|path| path.canonicalize()))
        };
        let home = real(vec![dirs::home_dir()]).pop();
        let roots = roots.into_iter().map(Some);
        let settings = ["Library", "AppData"].map(|name| Some(home.as_ref()?.join(name)));
        Self {
            work: real(roots.chain([std::env::current_dir().ok()]).collect()),
            scratch: real(vec![output, Some(std::env::temp_dir())]),
            settings: real(settings.into()),
            home,
        }
    }

    /// `file` has its links resolved.
    pub(super) fn of(&self, file: &Path) -> Place {
        let holds_home = |folder: &Path| {
            folder.parent().is_none() || self.home.iter().any(|home| home.starts_with(folder))
        };
        let is_at_home = self.home.iter().any(|home| file.starts_with(home));
        let work = self.work.iter().filter(|folder| !holds_home(folder));
        let scratch = self.scratch.iter();
        let scratch = scratch.filter(|folder| !(is_at_home && holds_home(folder)));
        let mut below = work
            .chain(scratch)
            .flat_map(|folder| file.strip_prefix(folder));
        if below.any(|rest| !is_hidden(rest)) {
            Place::Own
        } else if is_hidden(file) || self.settings.iter().any(|folder| file.starts_with(folder)) {
            Place::Hidden
        } else {
            Place::Elsewhere
        }
    }
}

fn is_hidden(path: &Path) -> bool {
    path.iter()
        .any(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_shows_in_the_agents_own_folders_goes_unasked() {
        let paths = |paths: &[&str]| Vec::from_iter(paths.iter().map(PathBuf::from));
        let places = Places {
            work: paths(&["/", "/t", "/t/ann", "/t/ann/shop", "/t/ann/.cache/job"]),
            scratch: paths(&["/t"]),
            home: Some("/t/ann".into()),
            settings: paths(&["/t/ann/Library"]),
        };
        for (file, place) in [
            ("/t/ann/shop/img/a.png", Place::Own),
            ("/t/ann/.cache/job/a.png", Place::Own),
            ("/t/a.png", Place::Own),
            ("/t/ann/shop-2/a.png", Place::Elsewhere),
            ("/t/ann/taxes.pdf", Place::Elsewhere),
            ("/etc/hosts", Place::Elsewhere),
            ("/t/ann/shop/.git/config", Place::Hidden),
            ("/t/ann/.zsh_history", Place::Hidden),
            ("/t/ann/Library/gh/hosts.yml", Place::Hidden),
            ("/t/.notes", Place::Hidden),
        ] {
            assert_eq!(places.of(Path::new(file)), place, "{file}");
        }
    }
}
