//! A network like TCP: each wire delivers in order, and once it loses a frame it loses all.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytes::Bytes;
use fastrand::Rng;

/// Who dials whom. The numbers are those of relays and hosts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leg {
    Cloud(usize),
    Uplink(usize),
    Local(usize, usize),
    /// From a relay through the bridge to a host.
    Sealed(usize, usize),
}

impl Leg {
    /// Whether a fault on `other` hits this leg's wires.
    fn crosses(self, other: Self) -> bool {
        match self {
            Self::Sealed(relay, host) => {
                [self, Self::Cloud(relay), Self::Uplink(host)].contains(&other)
            }
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    /// Each end hears of it in its own time, and what was on its way may still arrive.
    Cut,
    /// A cut, and dials fail for so long.
    Refuse(u64),
    /// Wires lose everything for good, those dialled within this time too.
    BlackHole(u64),
    /// Frames to the dialler, or to the listener, are held for so long.
    Stall(u64, [bool; 2]),
    /// Wires that are dialled within this time carry nothing until it is over.
    Mute(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Dialler,
    Listener,
}

#[derive(Debug)]
pub(super) enum Packet {
    Open,
    Frame(Bytes),
    Close,
}

pub(super) type WireId = usize;

struct Wire {
    leg: Leg,
    /// Nothing more gets on it.
    broken: bool,
    /// Nothing more gets off it.
    lost: bool,
    /// When the last packet to each end arrives.
    clear_at: [u64; 2],
}

pub(super) struct Net {
    pub(super) rng: Rng,
    pub(super) now: u64,
    zero: Instant,
    wires: Vec<Wire>,
    packets: BTreeMap<(u64, u64), (WireId, End, Packet)>,
    sent: u64,
    /// The fault that a new wire on each leg meets, and until when.
    outages: BTreeMap<Leg, (Fault, u64)>,
}

impl Net {
    pub(super) fn new(rng: Rng) -> Self {
        Self {
            rng,
            now: 0,
            zero: Instant::now(),
            wires: Vec::new(),
            packets: BTreeMap::new(),
            sent: 0,
            outages: BTreeMap::new(),
        }
    }

    pub(super) fn instant(&self) -> Instant {
        self.zero + Duration::from_millis(self.now)
    }

    /// The first millisecond that is not before `instant`.
    pub(super) fn millis(&self, instant: Instant) -> u64 {
        (instant - self.zero).as_nanos().div_ceil(1_000_000) as u64
    }

    pub(super) fn dial(&mut self, leg: Leg) -> WireId {
        let wire = self.wires.len();
        self.wires.push(Wire {
            leg,
            broken: false,
            lost: false,
            clear_at: [0; 2],
        });
        let is_met =
            |(on, (_, until)): &(&Leg, &(Fault, u64))| leg.crosses(**on) && self.now < *until;
        match self.outages.iter().find(is_met).map(|(_, outage)| outage) {
            Some((Fault::Refuse(_), _)) => self.close(wire, End::Dialler),
            Some((Fault::Mute(_), until)) => {
                self.wires[wire].clear_at = [*until; 2];
                self.send(wire, End::Listener, Packet::Open);
            }
            Some(_) => self.wires[wire].lost = true,
            None => self.send(wire, End::Listener, Packet::Open),
        }
        wire
    }

    pub(super) fn write(&mut self, wire: WireId, to: End, frame: Bytes) {
        self.send(wire, to, Packet::Frame(frame));
    }

    /// Tells one end, after what is on its way there, that the other has gone.
    pub(super) fn close(&mut self, wire: WireId, to: End) {
        self.send(wire, to, Packet::Close);
        self.wires[wire].broken = true;
    }

    fn send(&mut self, id: WireId, to: End, packet: Packet) {
        let wire = &mut self.wires[id];
        if wire.broken && !matches!(packet, Packet::Close) {
            return;
        }
        let latency = if matches!(wire.leg, Leg::Local(..)) {
            self.rng.u64(..3)
        } else {
            self.rng.u64(1..25)
        };
        let at = &mut wire.clear_at[to as usize];
        *at = (self.now + latency).max(*at);
        self.sent += 1;
        self.packets.insert((*at, self.sent), (id, to, packet));
    }

    pub(super) fn inflict(&mut self, leg: Leg, fault: Fault) {
        if let Fault::Refuse(lasts) | Fault::BlackHole(lasts) | Fault::Mute(lasts) = fault {
            self.outages.insert(leg, (fault, self.now + lasts));
        }
        for id in 0..self.wires.len() {
            let wire = &mut self.wires[id];
            match fault {
                _ if !wire.leg.crosses(leg) || wire.broken => {}
                Fault::Mute(_) => {}
                Fault::BlackHole(_) => wire.lost = true,
                Fault::Stall(lasts, ends) => {
                    for (at, _) in wire
                        .clear_at
                        .iter_mut()
                        .zip(ends)
                        .filter(|(_, stalled)| *stalled)
                    {
                        *at = (self.now + lasts).max(*at);
                    }
                }
                Fault::Cut | Fault::Refuse(_) => {
                    for end in [End::Dialler, End::Listener] {
                        if self.rng.bool() {
                            self.packets
                                .retain(|_, (wire, to, _)| (*wire, *to) != (id, end));
                            self.wires[id].clear_at[end as usize] = 0;
                        }
                        self.close(id, end);
                    }
                }
            }
        }
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        self.packets.keys().next().map(|(at, _)| *at)
    }

    /// The next packet that has arrived.
    pub(super) fn receive(&mut self) -> Option<(Leg, WireId, End, Packet)> {
        loop {
            let (wire, to, packet) = self
                .packets
                .first_entry()
                .filter(|first| first.key().0 <= self.now)?
                .remove();
            if !self.wires[wire].lost {
                return Some((self.wires[wire].leg, wire, to, packet));
            }
        }
    }
}
