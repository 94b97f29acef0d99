//! What makes a call run once, however many copies of it arrive. Plain state on the host's clock.
//!
//! | A copy arrives | The host |
//! |---|---|
//! | for another epoch | turns it away |
//! | below its client's floor | drops it |
//! | past its `expires` | turns it away, and says that this is why |
//! | for a call that is queued or running | adds its sender to those who get the result |
//! | for a finished call | answers with the kept result, or says that it is no longer kept |
//! | for a new call | queues it, or refuses this copy if the ledger is full |
//!
//! An entry is freed only when one of the first three rows would stop any further copy. So the ledger
//! cannot make room, and is bounded by refusing: each limit below is far above what agents need.

use std::collections::{BTreeMap, HashMap};

use super::scheduler::JobId;
use crate::ids::{ClientId, Epoch};
use crate::rules::{Rule, keeps};
use crate::wire::{Answer, Outcome, TabId, Ticket};

/// What keeping any answer is taken to cost, besides its payload.
const OVERHEAD: usize = 256;
/// Sweeps are this far apart at least, in milliseconds. Nothing but memory depends on them.
const SWEEP_GAP: u64 = 1000;
/// How far ahead `expires` may lie, in milliseconds. A call's timeout is an hour at most.
const FURTHEST: u64 = 70 * 60_000;
const MAX_CLIENTS: usize = 16_384;
const MAX_ENTRIES: usize = 131_072;
/// One client leaves at least half of the entries to the others.
const MAX_CLIENT_ENTRIES: usize = MAX_ENTRIES / 2;
/// A call that expires later than this may only fill the first quarter of the ledger. So however it
/// was filled, there is room again within this time.
const SOON: u64 = 5 * 60_000;
/// How long past its last expiry an inherited client is kept. An earlier call can expire a little
/// after a later one, since a relay's reading of the clock varies.
const INHERITED_SLACK: u64 = 5000;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Admission {
    TurnAway,
    Expired,
    Drop,
    /// This copy is refused for the given reason, and nothing is kept of it.
    NoRoom(String),
    Open(JobId),
    Finished(Answer),
    New,
}

#[derive(Debug)]
enum State {
    Open(JobId),
    /// With its place in the order of eviction.
    Kept(Answer, u64),
    /// It ran, and its reply was evicted.
    Ran,
    /// It never ran, and never may.
    Refused(Answer),
}

#[derive(Debug)]
struct Entry {
    expires: u64,
    state: State,
}

#[derive(Debug, Default)]
struct ClientRecord {
    floor: u64,
    /// The latest `expires` of any of its calls.
    horizon: u64,
    entries: BTreeMap<u64, Entry>,
    /// For each tab, the last of its calls that an earlier host started.
    inherited: BTreeMap<TabId, u64>,
}

/// The kept answers, oldest first, and their size.
#[derive(Debug, Default)]
struct Shelf {
    order: BTreeMap<u64, (ClientId, u64, usize)>,
    last: u64,
    bytes: usize,
}

impl Shelf {
    fn free(&mut self, entry: &Entry) {
        if let State::Kept(_, place) = &entry.state {
            self.bytes -= self.order.remove(place).map_or(0, |(.., size)| size);
        }
    }
}

#[derive(Debug)]
pub(super) struct Ledger {
    epoch: Epoch,
    clients: HashMap<ClientId, ClientRecord>,
    /// The entries of all clients.
    entries: usize,
    shelf: Shelf,
    /// The most that the shelf holds, in bytes.
    budget: usize,
    next_sweep: Option<u64>,
}

impl Ledger {
    pub(super) fn new(epoch: Epoch, budget: usize) -> Self {
        Self {
            epoch,
            clients: HashMap::new(),
            entries: 0,
            shelf: Shelf::default(),
            budget,
            next_sweep: None,
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.clients.is_empty()
            && self.entries == 0
            && self.shelf.order.is_empty()
            && self.shelf.bytes == 0
    }

    /// When [`Self::sweep`] has something to free.
    pub(super) fn deadline(&self) -> Option<u64> {
        self.next_sweep
    }

    pub(super) fn admit(&mut self, ticket: &Ticket, now: u64) -> Admission {
        if keeps(Rule::OtherEpochIsRefused) && ticket.epoch != self.epoch {
            return Admission::TurnAway;
        }
        if keeps(Rule::ExpiredCopyIsRefused) && now >= ticket.expires {
            return Admission::Expired;
        }
        let ahead = ticket.expires.saturating_sub(now);
        if ahead > FURTHEST {
            let minutes = FURTHEST / 60_000;
            return Admission::NoRoom(format!("it expires more than {minutes} minutes from now"));
        }
        let share = if ahead > SOON { 4 } else { 1 };
        let is_crowded = self.clients.len() >= MAX_CLIENTS / share;
        if is_crowded && !self.clients.contains_key(&ticket.client) {
            return Admission::NoRoom(format!(
                "the host has lately served {} relays, which is the limit",
                self.clients.len()
            ));
        }
        self.keep_client(ticket, ticket.expires);
        let client = self.clients.entry(ticket.client.clone()).or_default();
        if ticket.floor > client.floor || !keeps(Rule::FloorOnlyRises) {
            client.floor = ticket.floor;
            let above = client.entries.split_off(&ticket.floor);
            let below = std::mem::replace(&mut client.entries, above);
            self.entries -= below.len();
            below.values().for_each(|entry| self.shelf.free(entry));
        }
        if keeps(Rule::BelowFloorIsDropped) && ticket.seq < client.floor {
            return Admission::Drop;
        }
        match client.entries.get(&ticket.seq).map(|entry| &entry.state) {
            Some(State::Open(job)) if keeps(Rule::OpenCallIsJoined) => Admission::Open(*job),
            Some(State::Kept(answer, _)) if keeps(Rule::ResultIsKept) => {
                Admission::Finished(answer.clone())
            }
            Some(State::Ran) if keeps(Rule::MarkOutlivesResult) => {
                let text = "it reached the browser, but its result is no longer kept";
                Admission::Finished(Answer::Failed(Outcome::Unknown, text.into()))
            }
            Some(State::Refused(refusal)) if keeps(Rule::RefusalIsKept) => {
                Admission::Finished(refusal.clone())
            }
            _ if self.entries >= MAX_ENTRIES / share
                || client.entries.len() >= MAX_CLIENT_ENTRIES =>
            {
                Admission::NoRoom(format!(
                    "the host remembers {} recent calls, which is the limit",
                    self.entries
                ))
            }
            _ => Admission::New,
        }
    }

    /// Keeps the ticket's client until `horizon` at least.
    fn keep_client(&mut self, ticket: &Ticket, horizon: u64) {
        let client = self.clients.entry(ticket.client.clone()).or_default();
        client.horizon = client.horizon.max(horizon);
        self.next_sweep = Some(
            self.next_sweep
                .map_or(ticket.expires, |next| next.min(ticket.expires)),
        );
    }

    /// Records that an earlier host started this call, on these tabs.
    pub(super) fn inherit(&mut self, ticket: &Ticket, tabs: &[TabId]) {
        self.keep_client(ticket, ticket.expires.saturating_add(INHERITED_SLACK));
        self.set(ticket, State::Ran);
        let client = self.clients.entry(ticket.client.clone()).or_default();
        for tab in tabs {
            let last = client.inherited.entry(*tab).or_default();
            *last = ticket.seq.max(*last);
        }
    }

    /// Whether an earlier host started a later call on one of these tabs, and so had refused this one.
    pub(super) fn was_passed(&self, ticket: &Ticket, tabs: &[TabId]) -> bool {
        let client = self.clients.get(&ticket.client);
        let last_on = |tab| client?.inherited.get(tab);
        keeps(Rule::PassedCallIsRefused)
            && tabs
                .iter()
                .filter_map(last_on)
                .any(|last| *last > ticket.seq)
    }

    /// Records that a call which was just admitted is queued.
    pub(super) fn open(&mut self, ticket: &Ticket, job: JobId) {
        self.set(ticket, State::Open(job));
    }

    /// Records how a call ended.
    pub(super) fn close(&mut self, ticket: &Ticket, answer: &Answer) {
        let size = match answer {
            Answer::Failed(Outcome::NotSent, _) | Answer::Refused(_) => {
                self.set(ticket, State::Refused(answer.clone()));
                return;
            }
            Answer::Reply(reply) => OVERHEAD + reply.size(),
            _ => OVERHEAD,
        };
        self.shelf.last += 1;
        if self.set(ticket, State::Kept(answer.clone(), self.shelf.last)) {
            self.shelf
                .order
                .insert(self.shelf.last, (ticket.client.clone(), ticket.seq, size));
            self.shelf.bytes += size;
        }
        while self.shelf.bytes > self.budget
            && let Some((_, (client, seq, size))) = self.shelf.order.pop_first()
        {
            self.shelf.bytes -= size;
            if let Some(entry) = self
                .clients
                .get_mut(&client)
                .and_then(|client| client.entries.get_mut(&seq))
            {
                entry.state = State::Ran;
            }
        }
    }

    /// Returns false if no further copy of the call could get in, so that it needs no entry.
    fn set(&mut self, ticket: &Ticket, state: State) -> bool {
        let Some(client) = self
            .clients
            .get_mut(&ticket.client)
            .filter(|client| ticket.seq >= client.floor)
        else {
            return false;
        };
        if let Some(old) = client.entries.insert(
            ticket.seq,
            Entry {
                expires: ticket.expires,
                state,
            },
        ) {
            self.shelf.free(&old);
        } else {
            self.entries += 1;
        }
        true
    }

    /// Frees what has expired.
    pub(super) fn sweep(&mut self, now: u64) {
        if self.next_sweep.is_none_or(|next| now < next) {
            return;
        }
        self.clients.retain(|_, client| {
            let stays = keeps(Rule::ClientIsKeptUntilItsLastExpiry) && now < client.horizon;
            let expired = client
                .entries
                .extract_if(.., |_, entry| !stays || now >= entry.expires);
            for (_, entry) in expired {
                self.entries -= 1;
                self.shelf.free(&entry);
            }
            stays
        });
        let expiries = self.clients.values().flat_map(|client| {
            client
                .entries
                .values()
                .map(|entry| entry.expires)
                .chain([client.horizon])
        });
        self.next_sweep = expiries.min().map(|next| next.max(now + SWEEP_GAP));
    }
}

#[cfg(test)]
mod tests;
