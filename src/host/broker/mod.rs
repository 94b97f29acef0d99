//! The host's decisions: whose each reply is, and when each call runs. Plain state on the host's
//! clock, which counts milliseconds.
//!
//! - Each call gets an id of the host's own towards the extension, and its reply goes only to the
//!   connections that asked.
//! - Until the extension has echoed an id, one call is in flight, and no timer frees that slot: a
//!   late reply would be taken for the next call's.
//! - A call with a ticket goes through the ledger, and outlives its connections.
//!
//! `callers` takes frames from relays, `replies` those from the extension, and `jobs` has what
//! happens to a call in between. `handover` lets a call outlive the host.

mod callers;
mod handover;
mod jobs;
mod pieces;
mod remote;
mod replies;
mod sessions;
mod status;
#[cfg(test)]
mod tests;
mod work;

use std::collections::{BTreeMap, VecDeque};

use bytes::Bytes;

use self::handover::Succession;
use self::jobs::Job;
use self::pieces::Pieces;
pub(crate) use self::remote::Machine;
pub(crate) use self::status::Sharing;
use self::work::Work;
pub(crate) use super::conn::Conn;
use super::extension::Extension;
use super::ledger::Ledger;
use super::owners::Owners;
use super::recent_sessions::RecentSessions;
use super::scheduler::{JobId, Scheduler};
use crate::action_log::Begun;
use crate::config::Sites;
use crate::ids::{DeviceId, Epoch};
use crate::wire::{Answer, Dialect, HostInfo, Json, Object, PLATFORM, PROTOCOL, VERSION, limits};

/// The bytes of results kept for copies that may still come.
pub(crate) const KEPT_BYTES: usize = 2 * limits::REPLY;

/// What the broker asks of its driver.
#[derive(Debug)]
pub(crate) enum Output {
    ToExtension(Bytes),
    ToCaller(Conn, Bytes),
    /// [`Broker::connect_frame`] may have changed.
    Identified,
    /// Run this, and pass the result to [`Broker::handle_work_done`].
    Work(Work),
}

/// What is fixed for one run of a host.
pub(crate) struct Setup {
    /// The host's own, until the extension gives it a lasting one.
    pub(crate) epoch: Epoch,
    pub(crate) pid: u32,
    pub(crate) computer_name: String,
    pub(crate) sites: Sites,
    pub(crate) kept_bytes: usize,
}

struct Caller {
    dialect: Dialect,
    machine: Option<Machine>,
    /// It has sent a `tabrelay` field. A stock client takes any frame for its reply, and so is sent
    /// nothing but replies.
    is_relay: bool,
    /// Its `get_bridge_identity`, while the extension is not yet known.
    question: Option<Object>,
}

pub(crate) struct Broker {
    setup: Setup,
    extension: Extension,
    ledger: Ledger,
    scheduler: Scheduler,
    pieces: Pieces,
    recent_sessions: RecentSessions,
    owners: Owners,
    succession: Succession,
    begun: Begun,
    /// The wall clock and the host's, when they were last read together.
    wall_reading: (u64, u64),
    callers: BTreeMap<Conn, Caller>,
    jobs: BTreeMap<JobId, Job>,
    last_job: JobId,
    /// The call whose reply is the next to come, while the extension echoes no ids.
    slot: Option<JobId>,
    sharing: Option<Sharing>,
    outputs: VecDeque<Output>,
}

impl Broker {
    pub(crate) fn new(setup: Setup, now: u64) -> Self {
        Self {
            extension: Extension::new(format!("{}-identity", setup.epoch), now),
            ledger: Ledger::new(setup.epoch.clone(), setup.kept_bytes),
            setup,
            scheduler: Scheduler::default(),
            pieces: Pieces::default(),
            recent_sessions: RecentSessions::default(),
            owners: Owners::default(),
            succession: Succession::default(),
            begun: Begun::default(),
            wall_reading: (0, now),
            callers: BTreeMap::new(),
            jobs: BTreeMap::new(),
            last_job: 0,
            slot: None,
            sharing: None,
            outputs: VecDeque::new(),
        }
    }

    pub(crate) fn poll(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// When [`Self::handle_timeout`] is next due.
    pub(crate) fn deadline(&self) -> Option<u64> {
        let jobs = self.jobs.values().map(Job::deadline);
        jobs.chain(self.extension.deadline())
            .chain(self.ledger.deadline())
            .chain(self.pieces.deadline())
            .chain(self.succession.deadline())
            .min()
    }

    /// Whether any call is queued or running.
    pub(crate) fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    #[cfg(test)]
    pub(crate) fn is_at_rest(&self) -> bool {
        !self.is_busy()
            && self.ledger.is_empty()
            && self.scheduler.is_empty()
            && self.pieces.is_at_rest()
    }

    #[cfg(test)]
    pub(crate) fn limit_waiting_calls(&mut self, per_session: Option<usize>) {
        self.scheduler.session_limit = per_session;
    }

    /// The `connect` frame for a bridge, once it is known which browser this is.
    pub(crate) fn connect_frame(&self) -> Option<Object> {
        let ours = Object::default()
            .with("protocol", PROTOCOL)
            .with("version", VERSION)
            .with("epoch", &self.setup.epoch);
        self.extension.is_settled().then(|| {
            Object::of_type("connect")
                .with("client_type", "tabrelay-host")
                .with("device_id", self.listed_id())
                .with("os_platform", PLATFORM)
                .with_raw("display_name", self.name().map(Json::of))
                .with_raw("tabrelay", ours.to_json())
        })
    }

    pub(crate) fn handle_timeout(&mut self, now: u64) {
        let settled = self.extension.is_settled();
        self.outputs
            .extend(self.extension.handle_timeout(now).map(Output::ToExtension));
        if self.extension.is_settled() != settled {
            self.announce(now);
        }
        self.ledger.sweep(now);
        self.succession.handle_timeout(now);
        self.review_jobs(now);
        self.start_jobs(now);
    }

    /// The uplink's state, or `None` while the browser is not shared.
    pub(crate) fn handle_sharing(&mut self, sharing: Option<Sharing>) {
        let was_shared = std::mem::replace(&mut self.sharing, sharing).is_some();
        if was_shared != self.sharing.is_some() {
            self.send_state();
        }
    }

    fn listed_id(&self) -> DeviceId {
        self.extension
            .device_id
            .clone()
            .unwrap_or_else(|| DeviceId::of_host(&self.setup.epoch))
    }

    fn name(&self) -> Option<String> {
        self.extension.companion.as_ref()?.name.clone()
    }

    fn epoch_clock(&self, now: u64) -> u64 {
        now.saturating_add(self.succession.clock_ahead)
    }

    /// Milliseconds since 1970, which is the one clock that the host and the extension both read.
    fn wall_clock(&self, now: u64) -> u64 {
        let (unix_ms, read_at) = self.wall_reading;
        unix_ms + now.saturating_sub(read_at)
    }

    pub(crate) fn info(&self, conn: Conn, now: u64) -> HostInfo {
        let companion = self.extension.companion.as_ref();
        HostInfo {
            protocol: PROTOCOL,
            version: VERSION.into(),
            epoch: self.setup.epoch.clone(),
            clock: self.epoch_clock(now),
            via: self.succession.via(conn),
            pid: self.setup.pid,
            platform: PLATFORM.into(),
            device_id: self.extension.device_id.clone(),
            name: self.name(),
            max_request: self.extension.max_request(),
            tools: companion.map(|hello| hello.tools.clone()),
            allows_any_site: companion.map(|_| self.setup.sites == Sites::Allow),
        }
    }

    fn answer(&mut self, conn: Conn, id: Option<&Json>, answer: &Answer) {
        if self.pieces.hold(conn, id, answer) {
            return;
        }
        if let Some(caller) = self.callers.get(&conn) {
            self.outputs
                .push_back(Output::ToCaller(conn, answer.to_frame(id, caller.dialect)));
        }
    }

    fn send_to_extension(&mut self, message: &Object) {
        self.outputs.extend(
            self.extension
                .frames(message)
                .into_iter()
                .flatten()
                .map(Output::ToExtension),
        );
    }

    /// Sends what the stock extension would not understand.
    fn send_to_companion(&mut self, message: &Object) {
        if self.extension.companion.is_some() {
            self.send_to_extension(message);
        }
    }

    fn send_state(&mut self) {
        let state = Object::of_type("host_state")
            .with("epoch", &self.setup.epoch)
            .with("protocol", PROTOCOL)
            .with("version", VERSION);
        self.send_to_companion(
            &state
                .with("shared", self.sharing.is_some())
                .with("sites", self.setup.sites),
        );
    }
}
