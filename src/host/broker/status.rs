//! The host's answer to `tabrelay/status`. Any session may ask, so it holds no URL, title, content,
//! token or session id.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::Broker;
use crate::ids::sha256_hex;
use crate::link::Trouble;
use crate::wire::{Dialect, Path};

/// The state of the host's uplink.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Sharing {
    pub(crate) origin: String,
    /// The SHA-256 of the whole URL, by which one that knows the URL can recognise it.
    pub(crate) url_hash: String,
    pub(crate) up: bool,
    pub(crate) trouble: Option<Trouble>,
    /// Further fields, shown as they are.
    #[serde(flatten)]
    pub(crate) more: serde_json::Map<String, Value>,
}

#[derive(Default, Serialize)]
struct SessionRow {
    id: String,
    paths: BTreeSet<Path>,
    running: usize,
    waiting: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<String>,
    /// What its running calls wait for, such as the person.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    progress: BTreeSet<String>,
}

impl Broker {
    pub(super) fn status(&self, now: u64) -> Value {
        let mut sessions: BTreeMap<&str, SessionRow> = BTreeMap::new();
        for (session, visit) in self.recent_sessions.list(now) {
            let row = sessions.entry(session).or_default();
            row.paths.insert(visit.path);
            row.machine.clone_from(&visit.machine);
        }
        for job in self.jobs.values() {
            let row = sessions.entry(&job.session).or_default();
            row.paths.insert(job.path);
            row.machine = job.machine.as_ref().map(|machine| machine.name.clone());
            row.progress.extend(job.progress.clone());
            *(if job.is_running() {
                &mut row.running
            } else {
                &mut row.waiting
            }) += 1;
        }
        for (session, row) in &mut sessions {
            row.id = sha256_hex(session.as_bytes())[..8].to_owned();
        }
        let companion = self.extension.companion.as_ref();
        let running = self.jobs.values().filter(|job| job.is_running()).count();
        json!({
            "extension": {
                "kind": if companion.is_some() { "companion" } else { "stock" },
                "version": companion.map(|hello| &hello.version),
                "protocol": companion.map(|hello| hello.protocol),
                "echoes_ids": self.extension.echoes,
            },
            "sharing": self.sharing,
            "clients": self.callers.values().filter(|caller| caller.dialect == Dialect::Socket).count(),
            "sessions": sessions.values().collect::<Vec<_>>(),
            "running": running,
            "waiting": self.jobs.len() - running,
        })
    }
}
