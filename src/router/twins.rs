//! Telling apart running browsers that give one device id, as copies of a profile do.
//!
//! A *run* is one browser from its start to its end. Two runs with one id are either a browser before
//! and after a restart, or *twins*, which run at the same time. That both have routes proves nothing,
//! as the route to a host that has ended can linger. Either of two things does:
//! - Each has answered a probe that was written after the other had been seen.
//! - By their hosts' clocks, one had been running for a while when the other was last heard. This also
//!   finds twins that are never reachable together, such as two laptops that are opened in turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::ids::{DeviceId, Epoch, sha256_hex};
use crate::link::Offer;
use crate::wire::Path;

/// Runs past this many are forgotten, oldest first, unless they have a route.
const REMEMBERED: usize = 256;
/// A shorter overlap may be only the time that a reading of a clock took to arrive.
const SURE_OVERLAP: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Run {
    Epoch(Epoch),
    /// A stock host, by a hash of its socket's name. It cannot be probed, but its route never lingers.
    Socket(String),
}

impl Run {
    /// `None` where nothing tells one run from another, or the browser has no id to share.
    pub(super) fn behind(offer: &Offer, path: Path, label: &str) -> Option<Self> {
        match (&offer.host, path) {
            _ if !offer.identified => None,
            (Some((host, _)), _) => Some(Self::Epoch(host.epoch.clone())),
            (None, Path::Local) => Some(Self::Socket(sha256_hex(label.as_bytes())[..16].into())),
            (None, Path::Cloud) => None,
        }
    }

    /// An id that names this run of the browser alone.
    pub(super) fn id(&self, browser: &DeviceId) -> DeviceId {
        let (Self::Epoch(Epoch(name)) | Self::Socket(name)) = self;
        DeviceId(format!("{browser}@{name}"))
    }
}

/// Counts the runs that have been seen, and so orders sightings and questions.
pub(super) type Sighting = u64;

/// The time for which a host is known to have run.
#[derive(Clone, Copy, Debug)]
struct Lifetime {
    /// When its clock was first read, and how long it had run by then.
    met: Instant,
    age: Duration,
    until: Instant,
}

impl Lifetime {
    fn starts_well_before_the_end_of(self, other: Self) -> bool {
        // `met - age` may lie before the earliest instant that this system can hold.
        let end = other.until.checked_add(self.age);
        end.is_none_or(|end| self.met + SURE_OVERLAP < end)
    }

    fn extend(&mut self, age: Duration, read_at: Instant) {
        // Going by its clock leaves out the time that this reading was delayed.
        let by_its_clock = self.met.checked_add(age.saturating_sub(self.age));
        self.until = self
            .until
            .max(by_its_clock.map_or(read_at, |at| at.min(read_at)));
    }
}

#[derive(Debug)]
struct Seen {
    browser: DeviceId,
    run: Run,
    first: Sighting,
    /// It was alive after this sighting.
    alive_after: Sighting,
    lifetime: Option<Lifetime>,
}

impl Seen {
    /// Whether this run had begun while the other still ran. Twins are those of which it holds both ways.
    fn began_within(&self, other: &Self) -> bool {
        let lifetimes = self.lifetime.zip(other.lifetime);
        other.alive_after >= self.first
            || lifetimes.is_some_and(|(own, other)| own.starts_well_before_the_end_of(other))
    }
}

#[derive(Debug, Default)]
pub(super) struct Twins {
    seen: VecDeque<Seen>,
    latest: Sighting,
    /// How long this machine has slept. A host's clock runs on meanwhile, so lifetimes count it too.
    pub(super) slept: Duration,
}

impl Twins {
    pub(super) fn latest(&self) -> Sighting {
        self.latest
    }

    /// A route to this run has made this offer.
    pub(super) fn note(&mut self, offer: &Offer, run: &Run, has_route: impl Fn(&Run) -> bool) {
        let host = offer.host.as_ref();
        let reading =
            host.map(|(host, read_at)| (Duration::from_millis(host.clock), *read_at + self.slept));
        if let Some(seen) = self.seen.iter_mut().find(|seen| seen.run == *run) {
            if let Some((lifetime, (age, read_at))) = seen.lifetime.as_mut().zip(reading) {
                lifetime.extend(age, read_at);
            }
            return;
        }
        if self.seen.len() >= REMEMBERED
            && let Some(at) = self.seen.iter().position(|seen| !has_route(&seen.run))
        {
            self.seen.remove(at);
        }
        self.latest += 1;
        self.seen.push_back(Seen {
            browser: offer.browser.clone(),
            run: run.clone(),
            first: self.latest,
            alive_after: 0,
            lifetime: reading.map(|(age, met)| Lifetime {
                met,
                age,
                until: met,
            }),
        });
        let sockets = self.seen.iter_mut().filter(|seen| {
            matches!(seen.run, Run::Socket(_)) && (seen.run == *run || has_route(&seen.run))
        });
        sockets.for_each(|seen| seen.alive_after = self.latest);
    }

    /// The run has answered a probe that was written after this sighting.
    pub(super) fn prove(&mut self, run: &Run, asked: Sighting) {
        if let Some(seen) = self.seen.iter_mut().find(|seen| seen.run == *run) {
            seen.alive_after = seen.alive_after.max(asked);
        }
    }

    fn find(&self, run: &Run) -> Option<&Seen> {
        self.seen.iter().find(|seen| seen.run == *run)
    }

    /// The run, paired with each other one that gave its id.
    fn pairs(&self, run: &Run) -> impl Iterator<Item = (&Seen, &Seen)> {
        self.find(run).into_iter().flat_map(|own| {
            let others = self.seen.iter();
            others
                .filter(|other| other.browser == own.browser && other.first != own.first)
                .map(move |other| (own, other))
        })
    }

    pub(super) fn of(&self, run: &Run) -> impl Iterator<Item = &Run> {
        self.pairs(run)
            .filter(|(own, other)| own.began_within(other) && other.began_within(own))
            .map(|(_, other)| &other.run)
    }

    /// Whether an answer from this run would tell anything new.
    pub(super) fn needs_proof(&self, run: &Run) -> bool {
        self.pairs(run)
            .any(|(own, other)| own.alive_after < other.first)
    }

    /// Whether a later run has turned up, and this one has shown no life since.
    pub(super) fn may_have_ended(&self, run: &Run) -> bool {
        self.pairs(run)
            .any(|(own, other)| own.first.max(own.alive_after) < other.first)
    }
}
