//! The real room, with pings for its browsers.

use std::collections::BTreeMap;

use super::BEAT;
use super::net::{End, Leg, Net, Packet, WireId};
use crate::bridge::hello::Hello;
use crate::bridge::room::{Effect, PeerId, Room};
use crate::link::{Liveness, Signal};
use crate::wire::{Object, PING, PONG};

pub(super) struct Bridge {
    room: Room,
    /// `None` until the peer has said `connect`.
    peers: BTreeMap<WireId, Option<Liveness>>,
}

impl Bridge {
    pub(super) fn new() -> Self {
        Self {
            room: Room::new("node".into()),
            peers: BTreeMap::new(),
        }
    }

    pub(super) fn restart(&mut self, net: &mut Net) {
        let old = std::mem::replace(self, Self::new());
        old.peers
            .into_keys()
            .for_each(|wire| net.close(wire, End::Dialler));
    }

    pub(super) fn deadline(&self, net: &Net) -> Option<u64> {
        self.peers
            .values()
            .flatten()
            .map(Liveness::deadline)
            .min()
            .map(|at| net.millis(at))
    }

    pub(super) fn handle_timeout(&mut self, net: &mut Net) {
        let now = net.instant();
        let signals = self
            .peers
            .iter_mut()
            .filter_map(|(wire, peer)| Some((*wire, peer.as_mut()?.poll(now)?)));
        for (wire, signal) in signals.collect::<Vec<_>>() {
            match signal {
                Signal::Ping => net.write(wire, End::Dialler, PING),
                Signal::Suspect => {}
                Signal::Dead => self.drop_peer(wire, net),
            }
        }
    }

    pub(super) fn handle_packet(&mut self, leg: Leg, wire: WireId, packet: Packet, net: &mut Net) {
        let peer = PeerId(wire as u64);
        let effects = match (packet, self.peers.get_mut(&wire)) {
            (Packet::Open, _) => {
                self.peers.insert(wire, None);
                return;
            }
            (Packet::Close, _) | (_, None) => return self.drop_peer(wire, net),
            (Packet::Frame(frame), Some(stranger @ None)) => {
                stranger
                    .insert(Liveness::new(BEAT, net.instant()))
                    .set_busy(matches!(leg, Leg::Uplink(_)));
                self.room
                    .join(peer, &Hello::parse(&frame).unwrap(), net.now)
            }
            (Packet::Frame(frame), Some(Some(liveness))) => {
                liveness.handle_heard(net.instant());
                match frame {
                    frame if frame == PING => return net.write(wire, End::Dialler, PONG),
                    frame if frame == PONG => return,
                    frame => self.room.route(peer, Object::parse(&frame).ok(), |_| true),
                }
            }
        };
        self.apply(effects, net);
    }

    fn drop_peer(&mut self, wire: WireId, net: &mut Net) {
        if self.peers.remove(&wire).is_some() {
            net.close(wire, End::Dialler);
            let effects = self.room.leave(PeerId(wire as u64));
            self.apply(effects, net);
        }
    }

    fn apply(&mut self, effects: Vec<Effect>, net: &mut Net) {
        for effect in effects {
            match effect {
                Effect::Send { to, frame } => net.write(to.0 as WireId, End::Dialler, frame),
                Effect::Close { peer, .. } => self.drop_peer(peer.0 as WireId, net),
                _ => {}
            }
        }
    }
}
