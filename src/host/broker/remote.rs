//! Callers on other machines that speak as local ones do, through a sealed link or a pipe.

use serde::{Deserialize, Serialize};

use super::{Broker, Conn};
use crate::ids::BrowserNames;
use crate::wire::Path;

/// The machine at the far end of a connection.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) name: String,
    /// Sixteen hex digits that only this machine has, if it has proved who it is.
    pub(crate) tag: Option<String>,
    /// The person has paired it for reading only.
    #[serde(default)]
    pub(crate) read_only: bool,
}

impl Broker {
    pub(crate) fn browser_names(&self) -> BrowserNames {
        BrowserNames {
            id: self.listed_id(),
            name: self.name(),
        }
    }

    /// The bridge's agents may no longer use the browser. Their queued calls do not start, unless a copy
    /// comes by a way that is still open.
    pub(crate) fn handle_bridge_access_ended(&mut self) {
        for job in self.jobs.values_mut() {
            let is_piped = job.machine.as_ref().is_some_and(|far| far.tag.is_none());
            job.has_lost_access |= job.path == Path::Cloud && !is_piped;
        }
    }

    /// This connection, which has just been opened as a local one, comes from another machine.
    pub(crate) fn handle_remote(&mut self, conn: Conn, machine: Machine) {
        if let Some(caller) = self.callers.get_mut(&conn) {
            caller.machine.get_or_insert(machine);
        }
    }

    /// The machine with this tag may no longer use the browser, so its calls stop.
    pub(crate) fn handle_revoked(&mut self, tag: &str, now: u64) {
        self.cancel_all(|job| {
            let machine = job.machine.as_ref();
            machine.is_some_and(|machine| machine.tag.as_deref() == Some(tag))
        });
        self.start_jobs(now);
    }
}
