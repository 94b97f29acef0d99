//! The actions that have reached a page, and whose entries the extension has not sent yet. If the
//! browser is killed it never will, so its host keeps an entry for each that says "may have run".

use std::collections::VecDeque;

use serde::Deserialize;

use super::Entry;

/// An entry is kept only while its action runs, so this is reached only by a broken extension.
const MOST: usize = 1000;

#[derive(Default)]
pub(crate) struct Begun(VecDeque<Entry>);

impl Begun {
    /// A later entry for the same action, which knows more, takes the place of the earlier.
    pub(crate) fn keep(&mut self, entry: Entry) {
        self.0.retain(|kept| kept.id != entry.id);
        if self.0.len() == MOST {
            self.0.pop_front();
        }
        self.0.push_back(entry);
    }

    /// Takes the parameters of [`super::jobs::write`], whose entries say how their actions ended.
    pub(crate) fn forget_written(&mut self, params: &str) {
        #[derive(Deserialize)]
        struct Batch {
            entries: Vec<Named>,
        }
        #[derive(Deserialize)]
        struct Named {
            id: String,
        }
        if let Ok(Batch { entries }) = serde_json::from_str(params) {
            self.0
                .retain(|kept| entries.iter().all(|written| written.id != kept.id));
        }
    }

    /// The parameters with which [`super::jobs::write`] writes all that are kept, if any are.
    pub(crate) fn take_batch(&mut self) -> Option<serde_json::Value> {
        let entries = std::mem::take(&mut self.0);
        (!entries.is_empty()).then(|| serde_json::json!({"entries": entries, "repeat": false}))
    }
}
