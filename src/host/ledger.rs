//! What makes a call run once, however many copies of it arrive. Plain state on the host's clock.
//!
//! | A copy arrives | The host |
//! |---|---|
//! | for another epoch | turns it away |
//! | below its client's floor | drops it |
//! | past its `expires` | turns it away, and says that this is why |
//! | for a call that is queued or running | adds its sender to those who get the result |
//! | for a finished call | answers with the kept result, or says that it is no longer kept |
//! | for a new call | queues it |
//!
//! An entry is freed only when one of the first three rows would stop any further copy.

use std::collections::{BTreeMap, HashMap};

use super::rules::{Rule, keeps};
use super::scheduler::JobId;
use crate::ids::{ClientId, Epoch};
use crate::wire::{Answer, Outcome, Ticket};

/// What keeping any answer is taken to cost, besides its payload.
const OVERHEAD: usize = 256;
/// Sweeps are this far apart at least, in milliseconds. Nothing but memory depends on them.
const SWEEP_GAP: u64 = 1000;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Admission {
    TurnAway,
    Expired,
    Drop,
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
    Refused(String),
}

#[derive(Debug)]
struct Entry {
    expires: u64,
    state: State,
}

#[derive(Debug, Default)]
struct Client {
    floor: u64,
    /// The latest `expires` of any of its calls.
    horizon: u64,
    entries: BTreeMap<u64, Entry>,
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
    clients: HashMap<ClientId, Client>,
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
            shelf: Shelf::default(),
            budget,
            next_sweep: None,
        }
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.clients.is_empty() && self.shelf.order.is_empty() && self.shelf.bytes == 0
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
        let client = self.clients.entry(ticket.client.clone()).or_default();
        client.horizon = client.horizon.max(ticket.expires);
        self.next_sweep = Some(
            self.next_sweep
                .map_or(ticket.expires, |next| next.min(ticket.expires)),
        );
        if ticket.floor > client.floor || !keeps(Rule::FloorOnlyRises) {
            client.floor = ticket.floor;
            let above = client.entries.split_off(&ticket.floor);
            std::mem::replace(&mut client.entries, above)
                .values()
                .for_each(|entry| self.shelf.free(entry));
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
            Some(State::Refused(why)) if keeps(Rule::RefusalIsKept) => {
                Admission::Finished(Answer::Failed(Outcome::NotSent, why.clone()))
            }
            _ => Admission::New,
        }
    }

    /// Records that a call which was just admitted is queued.
    pub(super) fn open(&mut self, ticket: &Ticket, job: JobId) {
        self.set(ticket, State::Open(job));
    }

    /// Records how a call ended.
    pub(super) fn close(&mut self, ticket: &Ticket, answer: &Answer) {
        let size = match answer {
            Answer::Failed(Outcome::NotSent, why) => {
                self.set(ticket, State::Refused(why.clone()));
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
            expired.for_each(|(_, entry)| self.shelf.free(&entry));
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
