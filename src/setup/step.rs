//! What a run of `setup` or `uninstall` reports.

use std::io;
use std::path::{Path, PathBuf};

/// What became of one file or key, or would in a dry run.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Unchanged,
    Created,
    Changed {
        backup: Option<PathBuf>,
    },
    /// A symbolic link was made.
    Linked,
    /// It is the person's own work, and stays for this reason.
    Kept(String),
    /// Something that was going on has been ended.
    Ended,
    Restored,
    Removed,
    /// Our entry is out, and the file as it was just before is at `copy`.
    RemovedWithCopy {
        copy: PathBuf,
    },
}

/// What was done about one thing.
#[derive(Debug)]
pub(crate) struct Step {
    /// Whom it is for: a browser, an agent, or a part of tabrelay.
    pub(crate) what: String,
    pub(crate) place: String,
    pub(crate) outcome: io::Result<Outcome>,
    /// What the person would not guess from the outcome.
    pub(crate) remark: Option<String>,
}

impl Step {
    /// Something of the person's that stays, and why.
    pub(crate) fn kept(path: &Path, why: String) -> Self {
        Self {
            what: String::new(),
            place: path.display().to_string(),
            outcome: Ok(Outcome::Kept(why)),
            remark: None,
        }
    }

    /// One line for a person.
    pub(crate) fn describe(&self, dry_run: bool) -> String {
        let tense = |done, planned| if dry_run { planned } else { done };
        let (verb, note) = match &self.outcome {
            Ok(Outcome::Unchanged) => ("unchanged", None),
            Ok(Outcome::Created) => (tense("wrote", "would write"), None),
            Ok(Outcome::Changed { backup }) => (
                tense("changed", "would change"),
                backup
                    .as_ref()
                    .map(|backup| format!("backup: {}", backup.display())),
            ),
            Ok(Outcome::Linked) => (tense("linked", "would link"), None),
            Ok(Outcome::Kept(why)) => (tense("kept", "would keep"), Some(why.clone())),
            Ok(Outcome::Ended) => (tense("ended", "would end"), None),
            Ok(Outcome::Restored) => (tense("restored", "would restore"), None),
            Ok(Outcome::Removed) => (tense("removed", "would remove"), None),
            Ok(Outcome::RemovedWithCopy { copy }) => (
                "restored",
                Some(format!("your edits to the entry are in {}", copy.display())),
            ),
            Err(error) => ("FAILED", Some(format!("left alone: {error}"))),
        };
        let what = if self.what.is_empty() {
            String::new()
        } else {
            format!("{:<15}", self.what)
        };
        let notes = self.remark.iter().chain(&note);
        let note = String::from_iter(notes.map(|note| format!(" ({note})")));
        format!("{verb:<14}{what}{}{note}", self.place)
    }
}
