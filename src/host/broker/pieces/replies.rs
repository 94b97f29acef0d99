//! Sending large replies: they take turns, a piece each, within a window that they all share.
//!
//! All remote relays are behind this machine's one uplink, so the bytes on their way to all of them
//! count together. A relay may also be behind a slow line of its own. So each relay's acknowledgements
//! size two windows:
//! - `shared`, for the bytes to everyone. The largest of these is the one in force, so that a slow
//!   relay does not slow the others.
//! - `own`, for the bytes to that relay. It allows twice the delay, so that it binds only when the slow
//!   line is not the shared one.
//!
//! A reply waits for the earlier ones to its relay that are no larger. So the parts of a download end one
//! by one, and the relay can ask for more while the line is still busy with the rest.
//!
//! A reply that fits the windows as they are goes as one ordinary frame, which is acknowledged too.

use std::collections::{BTreeMap, VecDeque};

use crate::host::conn::Conn;
use crate::ids::ClientId;
use crate::wire::pieces::{Ack, Span, piece_of};
use crate::wire::window::{RoundTrip, Sample, Window, piece_size};
use crate::wire::{Answer, Json, Outcome, Piece, Reply, limits};

/// After this many target times with no acknowledgement, a reply no longer keeps others waiting.
const PATIENCE: u64 = 3;
/// After this long with none, in milliseconds, it is dropped. A new copy of its call can resume it.
const GIVE_UP: u64 = 30_000;
/// How long the windows of a relay with nothing to receive are remembered.
const MEMORY: u64 = 120_000;
/// Past these a reply is left to go whole, and a connection that takes too little is dropped.
const MAX_TRANSFERS: usize = 1024;
const MAX_HELD: usize = 4 * limits::REPLY;

/// One copy of one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CopyId {
    pub(super) client: ClientId,
    pub(super) seq: u64,
    pub(super) copy: u32,
}

pub(super) struct Recipient {
    pub(super) conn: Conn,
    /// The copy's `tool_use_id`.
    pub(super) id: Json,
    pub(super) copy: CopyId,
}

/// An answer to write on this connection, under this `tool_use_id`.
pub(super) type Outgoing = (Conn, Json, Answer);

/// A relay on one connection. What was learned of its line ends with the connection.
type RelayKey = (Conn, ClientId);

#[derive(Clone, Copy, Default)]
struct Windows {
    shared: Window,
    own: Window,
    used_at: u64,
}

/// A piece that has not been acknowledged.
struct Flight {
    len: usize,
    end: usize,
    sent_at: u64,
    /// The bytes on their way once it was sent: to everyone, and to its relay.
    shared: usize,
    own: usize,
}

struct Transfer {
    to: Recipient,
    reply: Reply,
    sent: usize,
    flights: VecDeque<Flight>,
    /// Its last frame has been written.
    is_closed: bool,
    /// Since when it has waited for an acknowledgement.
    waits_since: u64,
    is_stalled: bool,
}

impl Transfer {
    fn relay(&self) -> RelayKey {
        (self.to.conn, self.to.copy.client.clone())
    }

    fn in_flight(&self) -> usize {
        let counted = self.flights.iter().filter(|_| !self.is_stalled);
        counted.map(|flight| flight.len).sum()
    }

    fn can_send(&self) -> bool {
        !self.is_closed && !self.is_stalled
    }

    fn goes_before(&self, other: &Self) -> bool {
        self.can_send()
            && self.to.copy.seq < other.to.copy.seq
            && self.reply.content.size() <= other.reply.content.size()
            && (self.to.conn, &self.to.copy.client) == (other.to.conn, &other.to.copy.client)
    }

    fn piece(&self, text: &str, is_last: bool) -> Answer {
        let span = Span {
            at: self.sent,
            end: self.sent + text.len(),
            of: self.reply.content.size(),
        };
        Answer::Piece(Piece::of(&self.reply, span, text, is_last))
    }

    /// Ends it with this answer, unless it has ended. A bridge counts on one last frame for each call.
    fn close(&mut self, answer: Answer) -> Option<Outgoing> {
        let was_closed = std::mem::replace(&mut self.is_closed, true);
        (!was_closed).then(|| (self.to.conn, self.to.id.clone(), answer))
    }

    fn stop(&mut self) -> Option<Outgoing> {
        self.close(self.piece("", true))
    }
}

#[derive(Default)]
pub(super) struct Replies {
    /// In the order of their next turns.
    transfers: VecDeque<Transfer>,
    relays: BTreeMap<RelayKey, Windows>,
    round_trip: RoundTrip,
    closings: VecDeque<Outgoing>,
}

impl Replies {
    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.transfers.is_empty() && self.closings.is_empty()
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        let waiting = self.transfers.iter().filter(|it| !it.flights.is_empty());
        waiting
            .map(|it| it.waits_since + self.patience(it.is_stalled))
            .min()
    }

    fn patience(&self, is_stalled: bool) -> u64 {
        if is_stalled {
            GIVE_UP
        } else {
            GIVE_UP.min(PATIENCE * self.round_trip.target())
        }
    }

    /// Queues a reply, to be sent from `start` on. Returns false if it is one too many.
    pub(super) fn add(&mut self, to: Recipient, reply: Reply, start: usize) -> bool {
        let held: usize = self.transfers.iter().map(|it| it.reply.size()).sum();
        if self.transfers.len() >= MAX_TRANSFERS || held + reply.size() > MAX_HELD {
            return false;
        }
        self.transfers.push_back(Transfer {
            to,
            reply,
            sent: start,
            flights: VecDeque::new(),
            is_closed: false,
            waits_since: 0,
            is_stalled: false,
        });
        true
    }

    /// A relay writes a new copy, or a cancel, only when it has given up on the ones before.
    pub(super) fn drop_earlier_copies(&mut self, new: &CopyId) {
        self.transfers.retain_mut(|transfer| {
            let old = &transfer.to.copy;
            let is_earlier =
                (&old.client, old.seq) == (&new.client, new.seq) && old.copy < new.copy;
            if is_earlier {
                self.closings.extend(transfer.stop());
            }
            !is_earlier
        });
    }

    pub(super) fn handle_closed(&mut self, conn: Conn) {
        self.transfers.retain(|transfer| transfer.to.conn != conn);
        self.relays.retain(|(on, _), _| *on != conn);
        if self.relays.is_empty() {
            self.round_trip = RoundTrip::default();
        }
    }

    pub(super) fn handle_ack(&mut self, conn: Conn, ack: Ack, now: u64) {
        let copy = CopyId {
            client: ack.client,
            seq: ack.seq,
            copy: ack.copy,
        };
        let is_meant = |it: &&mut Transfer| it.to.conn == conn && it.to.copy == copy;
        let Some(transfer) = self.transfers.iter_mut().find(is_meant) else {
            return;
        };
        (transfer.waits_since, transfer.is_stalled) = (now, false);
        let windows = self.relays.entry(transfer.relay()).or_default();
        windows.used_at = now;
        while let Some(flight) = transfer.flights.pop_front_if(|it| it.end <= ack.end) {
            let sample = |in_flight| Sample {
                in_flight,
                took: now.saturating_sub(flight.sent_at),
            };
            self.round_trip.learn(sample(flight.shared), windows.shared);
            let target = self.round_trip.target();
            windows.shared.learn(sample(flight.shared), target, now);
            windows.own.learn(sample(flight.own), 2 * target, now);
        }
        // What is on its way still takes up the line, so the transfer stays until that has arrived.
        if ack.stop {
            self.closings.extend(transfer.stop());
        }
    }

    pub(super) fn poll(&mut self, now: u64) -> Option<Outgoing> {
        self.review(now);
        self.closings.pop_front().or_else(|| self.next_turn(now))
    }

    /// Drops the transfers that are done or abandoned, and marks those that have stalled.
    fn review(&mut self, now: u64) {
        let patience = self.patience(false);
        self.transfers.retain_mut(|transfer| {
            if transfer.flights.is_empty() {
                return !transfer.is_closed;
            }
            let waited = now.saturating_sub(transfer.waits_since);
            transfer.is_stalled |= waited >= patience;
            if waited >= GIVE_UP {
                let why = "it reached the browser, but its reply stalled on the way back";
                self.closings
                    .extend(transfer.close(Answer::Failed(Outcome::Unknown, why.into())));
            }
            waited < GIVE_UP
        });
    }

    /// The bytes on their way to each relay that has a reply under way, with its windows up to date.
    fn loads(&mut self, now: u64) -> BTreeMap<RelayKey, usize> {
        let mut loads = BTreeMap::new();
        for transfer in self.transfers.iter().filter(|it| !it.is_stalled) {
            *loads.entry(transfer.relay()).or_default() += transfer.in_flight();
        }
        for (relay, _) in loads.iter().filter(|(_, load)| **load == 0) {
            if !self.relays.contains_key(relay) {
                self.relays.retain(|_, it| now < it.used_at + MEMORY);
            }
            let windows = self.relays.entry(relay.clone()).or_default();
            windows.shared.resume(self.round_trip, now);
            windows.own.resume(self.round_trip, now);
            windows.used_at = now;
        }
        loads
    }

    fn next_turn(&mut self, now: u64) -> Option<Outgoing> {
        let loads = self.loads(now);
        let windows = |relay: &RelayKey| self.relays.get(relay).copied().unwrap_or_default();
        let limit = loads.keys().map(|it| windows(it).shared.bytes()).max()?;
        let total: usize = loads.values().sum();
        if total >= limit {
            return None;
        }
        // The first in line that its own window lets send.
        let (at, own, len) = self.transfers.iter().enumerate().find_map(|(at, it)| {
            if !it.can_send() || self.transfers.iter().any(|other| other.goes_before(it)) {
                return None;
            }
            let relay = it.relay();
            let own = *loads.get(&relay)?;
            let own_limit = windows(&relay).own.bytes();
            let rest = it.reply.content.size() - it.sent;
            let len = if it.sent == 0 && total + rest <= limit && own + rest <= own_limit {
                rest
            } else {
                rest.min(piece_size(limit.min(own_limit)))
            };
            (own < own_limit).then_some((at, own, len))
        })?;
        let mut transfer = self.transfers.remove(at)?;
        let size = transfer.reply.content.size();
        let text = piece_of(&transfer.reply.content, transfer.sent, len);
        let (len, end) = (text.len(), transfer.sent + text.len());
        let answer = if len == size {
            Answer::Reply(transfer.reply.clone())
        } else {
            transfer.piece(text, end == size)
        };
        if transfer.flights.is_empty() {
            transfer.waits_since = now;
        }
        transfer.flights.push_back(Flight {
            len,
            end,
            sent_at: now,
            shared: total + len,
            own: own + len,
        });
        (transfer.sent, transfer.is_closed) = (end, end == size);
        let outgoing = (transfer.to.conn, transfer.to.id.clone(), answer);
        self.transfers.push_back(transfer);
        Some(outgoing)
    }
}
