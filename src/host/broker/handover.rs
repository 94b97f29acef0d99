//! Taking over from the host before this one, and making way for the next.
//!
//! The epoch belongs to the companion extension's worker, which outlives its hosts. It keeps a
//! *journal* of the calls that it has started, with their results, and hands that to each new host.
//! The new host goes on with the same epoch and clock, so a relay resumes its calls as it does after
//! a cut link.
//!
//! What only the dead host knew is lost: its queue, its refusals and its cancels. That is safe,
//! because:
//! - No connection number is used twice in an epoch, so a copy meant for that host is turned away.
//! - A refusal that a successor might not repeat is given for one copy, not for the whole call.
//! - A call that never started is refused if a later one on its tab did.

use serde::Deserialize;

use super::jobs::{Job, Record};
use super::{Broker, Conn};
use crate::host::ledger::Ledger;
use crate::host::scheduler::JobId;
use crate::ids::Epoch;
use crate::rules::{Rule, keeps};
use crate::wire::{Answer, Outcome, Process, Ticket};

/// To find a moment with no call running, a leaving host starts none for this long, in milliseconds.
const HOLD: u64 = 1000;
/// If a long call spoils that, it serves as usual for this long before it tries again.
const BETWEEN_HOLDS: u64 = 4000;

/// The `journal` in the companion's `hello`.
#[derive(Debug, Deserialize)]
pub(super) struct Journal {
    epoch: Epoch,
    /// How many hosts the epoch has had before this one.
    hosts: u32,
    /// The epoch's clock, as it stood at the wall-clock time `sent_at`.
    clock: u64,
    sent_at: u64,
    started: Vec<Started>,
}

#[derive(Debug, Deserialize)]
struct Started {
    tool_use_id: String,
    record: Record,
    /// Its result is no longer kept. For any other, a `tool_response` will follow.
    #[serde(default)]
    lost: bool,
}

/// This host's place in its epoch.
#[derive(Debug, Default)]
pub(super) struct Succession {
    /// Whether the epoch is the extension's, so that another host may follow this one in it.
    pub(super) is_lasting: bool,
    /// How far the epoch's clock is ahead of the host's own. Only the host's is used inside it.
    pub(super) clock_ahead: u64,
    earlier_hosts: u32,
    leaving: Option<Leaving>,
    is_stopping: bool,
}

#[derive(Clone, Copy, Debug)]
struct Leaving {
    holds: bool,
    until: u64,
}

impl Succession {
    /// The number by which relays know this connection.
    pub(super) fn via(&self, conn: Conn) -> u64 {
        (u64::from(self.earlier_hosts) << 32) + conn
    }

    /// Whether a copy was meant for this connection.
    pub(super) fn is_meant_for(&self, ticket: &Ticket, conn: Conn) -> bool {
        ticket.via == self.via(conn)
    }

    /// A refusal that another host might not repeat. By the time that it arrives, the relay may have
    /// written a further copy to a successor, so it must not speak for that one.
    pub(super) fn refusal(&self, why: String) -> Answer {
        if self.is_lasting && keeps(Rule::RefusalBindsNoSuccessor) {
            Answer::Refused(why)
        } else {
            Answer::Failed(Outcome::NotSent, why)
        }
    }

    pub(super) fn holds_calls(&self) -> bool {
        self.leaving.is_some_and(|leaving| leaving.holds)
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        self.leaving.map(|leaving| leaving.until)
    }

    pub(super) fn handle_timeout(&mut self, now: u64) {
        if let Some(leaving) = self.leaving.as_mut().filter(|leaving| now >= leaving.until) {
            leaving.holds = !leaving.holds;
            leaving.until = now + if leaving.holds { HOLD } else { BETWEEN_HOLDS };
        }
    }
}

impl Broker {
    /// Joins the extension's epoch. No call has been passed on yet, as `hello` is its first word.
    pub(super) fn take_over(&mut self, journal: Journal, now: u64) {
        if self.succession.is_lasting {
            return;
        }
        self.ledger = Ledger::new(journal.epoch.clone(), self.setup.kept_bytes);
        self.setup.epoch = journal.epoch;
        self.succession.is_lasting = true;
        if keeps(Rule::ClockCarriesOver) {
            let age = self.wall_clock(now).saturating_sub(journal.sent_at);
            self.succession.clock_ahead = journal.clock.saturating_add(age).saturating_sub(now);
        }
        if keeps(Rule::ConnectionNumbersNeverRepeat) {
            self.succession.earlier_hosts = journal.hosts;
        }
        if keeps(Rule::JobNumbersNeverRepeat) {
            self.last_job += JobId::from(journal.hosts.saturating_add(1)) << 32;
        }
        if keeps(Rule::StartedCallsAreInherited) {
            for started in journal.started {
                self.inherit(started);
            }
        }
    }

    fn inherit(&mut self, started: Started) {
        let mut record = started.record;
        self.to_own_clock(&mut record.ticket);
        if started.lost && !keeps(Rule::LostResultLeavesItsMark) {
            return;
        }
        self.ledger.inherit(&record.ticket, &record.tabs);
        if let Some(id) = self.find_job(&started.tool_use_id)
            && !started.lost
        {
            self.ledger.open(&record.ticket, id);
            if keeps(Rule::InheritedCallKeepsItsTab) {
                self.scheduler
                    .adopt(&record.session, id, record.tabs.clone());
            }
            self.jobs.insert(id, Job::inherited(record));
        }
    }

    /// The `owners` in the companion's `hello`: the unnamed sessions that earlier hosts served.
    pub(super) fn inherit_owners(&mut self, owners: Vec<(String, Process)>) {
        for (session_id, process) in owners {
            self.owners.note(&session_id, process);
        }
    }

    pub(super) fn to_own_clock(&self, ticket: &mut Ticket) {
        ticket.expires = ticket.expires.saturating_sub(self.succession.clock_ahead);
    }

    /// This program or the extension has been upgraded, so the host is to end as soon as no call
    /// would notice. Only the extension of a lasting epoch starts another.
    pub(crate) fn leave(&mut self, now: u64) {
        if self.succession.is_lasting {
            self.succession.leaving.get_or_insert(Leaving {
                holds: true,
                until: now + HOLD,
            });
        }
    }

    /// Whether the host should end now, after [`Self::leave`].
    pub(crate) fn has_left(&self) -> bool {
        let can_wait = |job: &Job| !job.is_running() && job.is_resumable();
        self.succession.leaving.is_some() && self.jobs.values().all(can_wait)
    }

    /// The host has been told to stop, while its extension goes on.
    pub(crate) fn handle_stop(&mut self) {
        self.succession.is_stopping = true;
    }

    /// The host is ending. The calls that no successor can take over end with it.
    pub(crate) fn handle_end(&mut self) {
        let extension_goes_on = self.succession.is_stopping || self.has_left();
        if !extension_goes_on {
            self.log_begun_actions();
        }
        let is_followed = self.succession.is_lasting
            && extension_goes_on
            && keeps(Rule::StoppedHostEndsNoResumableCall);
        let why = if self.succession.is_stopping {
            "the browser's host was stopped"
        } else {
            "the browser closed its connection to the host: it quit, or its extension was reloaded"
        };
        let ending = self
            .jobs
            .iter()
            .filter(|(_, job)| !(is_followed && job.is_resumable()));
        let ending: Vec<_> = ending.map(|(id, job)| (*id, job.is_running())).collect();
        for (id, is_running) in ending {
            let answer = if is_running {
                Answer::Failed(Outcome::Unknown, why.into())
            } else {
                self.succession.refusal(why.into())
            };
            self.finish(id, &answer);
        }
    }
}
