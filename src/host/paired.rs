//! The paired machines that reach this host: who may, and who is connected.
//!
//! Unless sharing is unsealed, the uplink carries no calls. The bridge can only ask the host to dial in
//! for a stream, and a stream reaches the broker only once its key has been found among the pairings.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use tokio::task::{JoinHandle, JoinSet};

use super::broker::{Conn, Machine};
use crate::ids::{self, BrowserNames};
use crate::link::sealed::handshake::{KEYLESS_PREFIX, PairedStream, Venue, listing_prefix};
use crate::link::sealed::pairings::{Pairings, unix_time};
use crate::link::sealed::pairings_file::PairingsFile;
use crate::net::seal::KeyPin;
use crate::wire::{Object, limits};

/// How often it is written down that a connected machine is still there.
const SEEN_EVERY: Duration = Duration::from_secs(60);

/// What one look at the pairings found.
pub(super) enum Found {
    /// Nothing is paired, and the bridge's plain calls are taken.
    Open,
    /// Nothing is paired, and so nobody gets in.
    Unpaired,
    /// Machines were paired, and the file is gone. Nobody gets in.
    Lost,
    /// The file is there and cannot be read, which keeps out every new stream and all plain calls.
    Unreadable(String),
    Paired(Box<Pairings>),
}

pub(super) struct Paired {
    file: Option<PairingsFile>,
    /// `None` until the first look.
    found: Option<Found>,
    /// Sets this host apart from others with the same key, and tells the bridge nothing.
    nonce: String,
    handshakes: JoinSet<Option<PairedStream>>,
    connected: BTreeMap<Conn, KeyPin>,
    /// The keys that were seen since that was last written down.
    seen: BTreeSet<KeyPin>,
    writing: Option<(JoinHandle<()>, Instant)>,
}

impl Paired {
    pub(super) fn new(file: Option<PairingsFile>) -> Self {
        Self {
            file,
            found: None,
            nonce: ids::random_hex(8),
            handshakes: JoinSet::new(),
            connected: BTreeMap::new(),
            seen: BTreeSet::new(),
            writing: None,
        }
    }

    pub(super) fn is_sealed(&self) -> bool {
        !matches!(self.found, Some(Found::Open))
    }

    pub(super) fn was_paired(&self) -> bool {
        !matches!(self.found, None | Some(Found::Open | Found::Unpaired))
    }

    fn pairings(&self) -> Option<&Pairings> {
        match &self.found {
            Some(Found::Paired(pairings)) => Some(pairings),
            _ => None,
        }
    }

    /// What to say to a bridge in place of `plain`, or nothing before the first look.
    pub(super) fn connect_frame(&self, plain: Object) -> Option<Object> {
        let prefix = match self.found.as_ref()? {
            Found::Open => return Some(plain),
            Found::Unpaired => "sealed-".to_owned(),
            Found::Lost | Found::Unreadable(_) => KEYLESS_PREFIX.to_owned(),
            Found::Paired(pairings) => listing_prefix(&pairings.key.pin),
        };
        let sealed = Object::of_type("connect")
            .with("client_type", "tabrelay-host")
            .with("device_id", prefix + &self.nonce)
            .with("display_name", "for paired machines only");
        Some(sealed)
    }

    /// The fields for the host's status.
    pub(super) fn status(&self) -> Map<String, Value> {
        let mut status = Map::from_iter([("sealed".to_owned(), self.is_sealed().into())]);
        if let Some(pairings) = self.pairings() {
            let names = self
                .connected
                .values()
                .filter_map(|pin| pairings.name_of(pin));
            let names = BTreeSet::from_iter(names);
            status.insert("machines".into(), Value::from_iter(names));
            status.insert("pairings_key".into(), pairings.key.pin.tag().into());
            status.insert("pairings_revision".into(), pairings.revision.into());
        }
        status
    }

    /// Takes up a look, and returns the keys that are no longer paired.
    pub(super) fn handle_found(&mut self, found: Found) -> Vec<KeyPin> {
        match (&found, &self.found) {
            // A file that cannot be read just now changes nothing.
            (Found::Unreadable(_), Some(Found::Paired(_) | Found::Unreadable(_))) => {
                return Vec::new();
            }
            (Found::Unreadable(why), _) => tracing::warn!("no remote agent gets in: {why}"),
            _ => {}
        }
        let Some(Found::Paired(old)) = self.found.replace(found) else {
            return Vec::new();
        };
        let is_gone = |pin: &KeyPin| self.pairings().is_none_or(|new| new.name_of(pin).is_none());
        old.machines
            .into_values()
            .map(|machine| machine.pin)
            .filter(is_gone)
            .collect()
    }

    /// Whether a handshake read the pairings after a change that no look has seen yet.
    pub(super) fn is_behind(&self, read: &Pairings) -> bool {
        let is_older =
            |held: &Pairings| held.key.pin == read.key.pin && held.revision < read.revision;
        self.pairings().is_some_and(is_older)
    }

    /// The machine with this key, if it may use `browser` now. It may have been revoked, or the browser
    /// renamed, since its handshake.
    pub(super) fn machine(&self, pin: &KeyPin, browser: &BrowserNames) -> Option<Machine> {
        let (name, terms) = self.pairings()?.machine(pin)?;
        browser
            .is_within(terms.browser.as_deref())
            .then(|| Machine {
                name: name.to_owned(),
                tag: Some(pin.tag()),
                read_only: terms.read_only,
            })
    }

    /// Dials in for a stream, unless a bridge has asked for more than could ever be served.
    pub(super) fn answer(&mut self, venue: Venue, stream: String, browser: BrowserNames) {
        let has_room = self.handshakes.len() < limits::CLIENTS_PER_HOST;
        let key = self.pairings().map(|pairings| pairings.key.clone());
        if let Some((file, key)) = self.file.clone().zip(key).filter(|_| has_room) {
            self.handshakes.spawn(async move {
                let answered = venue.answer(stream, file, key, browser).await;
                answered.unwrap_or_else(|error| {
                    tracing::debug!("a sealed handshake failed: {error}");
                    None
                })
            });
        }
    }

    /// Cancel-safe.
    pub(super) async fn next(&mut self) -> PairedStream {
        while let Some(finished) = self.handshakes.join_next().await {
            if let Ok(Some(caller)) = finished {
                return caller;
            }
        }
        std::future::pending().await
    }

    pub(super) fn handle_opened(&mut self, conn: Conn, pin: KeyPin) {
        self.seen.insert(pin.clone());
        self.connected.insert(conn, pin);
    }

    /// Returns whether that was a paired machine's connection.
    pub(super) fn handle_closed(&mut self, conn: Conn) -> bool {
        let pin = self.connected.remove(&conn);
        self.seen.extend(pin.clone());
        pin.is_some()
    }

    pub(super) fn connections(&self, matches: impl Fn(&KeyPin) -> bool) -> Vec<Conn> {
        let matching = self.connected.iter().filter(|(_, pin)| matches(pin));
        matching.map(|(conn, _)| *conn).collect()
    }

    pub(super) fn abandon_handshakes(&mut self) {
        self.handshakes = JoinSet::new();
    }

    /// Writes down who has come, gone or stayed. Call it every heartbeat.
    pub(super) fn record_seen(&mut self) {
        match &self.writing {
            Some((write, _)) if !write.is_finished() => return,
            Some((_, began)) if began.elapsed() < SEEN_EVERY && self.seen.is_empty() => return,
            _ => self.seen.extend(self.connected.values().cloned()),
        }
        let Some(file) = self.file.clone().filter(|_| !self.seen.is_empty()) else {
            return;
        };
        let (seen, now) = (std::mem::take(&mut self.seen), unix_time());
        let write = tokio::task::spawn_blocking(move || {
            let written = file.edit(|pairings| {
                let machines = pairings.machines.values_mut();
                for machine in machines.filter(|machine| seen.contains(&machine.pin)) {
                    machine.last_seen = now;
                }
            });
            if let Err(error) = written {
                tracing::debug!("{error}");
            }
        });
        self.writing = Some((write, Instant::now()));
    }
}
