//! A relay's sealed link: the real [`Listing`], and the real local protocol on each stream.
//!
//! A stream is one wire from relay to host, which suffers the faults of both its legs and of the
//! bridge. TLS is left out: it turns whatever a bridge does to the bytes into a stall or a cut.

use std::collections::BTreeMap;
use std::time::Instant;

use super::BEAT;
use super::line::{self, Line};
use super::net::{End, Leg, Net, Packet, WireId};
use crate::link::retry::Retry;
use crate::link::sealed::listing::{Action, Listing, Slot};
use crate::link::stream::StreamProtocol;
use crate::link::{Command, Demand, Event, Say, Trouble};
use crate::wire::{Answer, Object};

/// How the simulated hosts' ids begin. The rest is the host's number.
const PREFIX: &str = "device-";

struct Stream {
    host: usize,
    is_listed: bool,
    retry: Retry,
    /// The wire's number is also the route's.
    connection: Option<(WireId, StreamProtocol)>,
}

pub(super) struct SealedLink {
    relay: usize,
    pub(super) listing: Listing,
    streams: BTreeMap<Slot, Stream>,
    demand: Demand,
    events: Vec<Event>,
}

impl SealedLink {
    pub(super) fn new(relay: usize) -> Self {
        Self {
            relay,
            listing: Listing::new(String::new(), PREFIX.into(), BEAT),
            streams: BTreeMap::new(),
            demand: Demand::default(),
            events: Vec::new(),
        }
    }

    pub(super) fn set_demand(&mut self, demand: Demand) {
        self.demand = demand;
        for (_, protocol) in self
            .streams
            .values_mut()
            .flat_map(|stream| &mut stream.connection)
        {
            protocol.set_busy(demand.pending);
        }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let streams = self
            .streams
            .values()
            .map(|stream| match &stream.connection {
                Some((_, protocol)) => protocol.deadline(),
                None => Some(stream.retry.due(self.demand.waiting)),
            });
        streams
            .chain([self.listing.deadline(self.demand.waiting)])
            .flatten()
            .min()
    }

    pub(super) fn handle_timeout(&mut self, net: &mut Net) {
        let (now, waiting) = (net.instant(), self.demand.waiting);
        if self.listing.deadline(waiting).is_some_and(|due| due <= now) {
            self.listing.ask(now);
        }
        self.streams.retain(|slot, stream| {
            match &mut stream.connection {
                Some((_, protocol)) => protocol.handle_timeout(now),
                None if now < stream.retry.due(waiting) => {}
                None if stream.is_listed => {
                    let wire = net.dial(Leg::Sealed(self.relay, stream.host));
                    let protocol =
                        StreamProtocol::new(wire as u64, "n", "".into(), true, BEAT, now);
                    stream.retry.handle_up(now);
                    stream.connection = Some((wire, protocol));
                }
                None => {
                    self.listing.handle_ended(*slot);
                    return false;
                }
            }
            true
        });
    }

    fn find(&mut self, wire: WireId) -> Option<(Slot, &mut StreamProtocol)> {
        self.streams.iter_mut().find_map(|(slot, stream)| {
            let (_, protocol) = stream
                .connection
                .as_mut()
                .filter(|(open, _)| *open == wire)?;
            Some((*slot, protocol))
        })
    }

    pub(super) fn handle_packet(&mut self, wire: WireId, packet: Packet, net: &mut Net) {
        match (self.find(wire), packet) {
            (Some((_, protocol)), Packet::Frame(frame)) => {
                protocol.handle_frame(&Object::parse(&frame).unwrap(), net.instant());
            }
            (Some((slot, _)), _) => self.hang_up(slot, net),
            (None, _) => {}
        }
    }

    pub(super) fn handle_command(&mut self, command: Command, net: &mut Net) {
        let Command::Send(no, request) = command else {
            panic!("our host needs no {command:?}");
        };
        match self.find(no as WireId) {
            Some(_) => net.write(no as WireId, End::Listener, request.to_local()),
            None => self.events.push(Event::Answer(request.id, Answer::Bounced)),
        }
    }

    fn hang_up(&mut self, slot: Slot, net: &mut Net) {
        let stream = self.streams.get_mut(&slot).unwrap();
        let (wire, _) = stream.connection.take().unwrap();
        net.close(wire, End::Listener);
        stream.retry.handle_down(net.instant());
        self.events.push(Event::Down(wire as u64, "cut".into()));
        self.listing
            .handle_verdict(slot, Some(Trouble::new("cut", "Wait.")));
    }

    /// Moves what there is to write, and returns what there is for the router.
    pub(super) fn flush(&mut self, line: &Line, net: &mut Net) -> Vec<Event> {
        let mut ended = Vec::new();
        for (slot, stream) in &mut self.streams {
            let Some((wire, protocol)) = &mut stream.connection else {
                continue;
            };
            while let Some(say) = protocol.poll() {
                match say {
                    Say::ToPeer(frame) => net.write(*wire, End::Listener, frame),
                    Say::ToRouter(Event::State(trouble)) => {
                        self.listing.handle_verdict(*slot, trouble)
                    }
                    Say::ToRouter(event) => self.events.push(event),
                }
            }
            ended.extend(protocol.ended().map(|_| *slot));
        }
        ended.into_iter().for_each(|slot| self.hang_up(slot, net));
        while let Some(action) = self.listing.poll() {
            match action {
                Action::Write(frame) => line.write(frame, net),
                Action::Open(slot, browser) => {
                    // While its last connection lingers, a restarted browser is listed with its epoch.
                    let stream = Stream {
                        host: browser[PREFIX.len()..]
                            .split('@')
                            .next()
                            .unwrap()
                            .parse()
                            .unwrap(),
                        is_listed: true,
                        retry: line::retry(net),
                        connection: None,
                    };
                    self.streams.insert(slot, stream);
                }
                Action::Listed(slot, is_listed) => {
                    let stream = self.streams.get_mut(&slot).unwrap();
                    stream.is_listed = is_listed;
                    stream.retry.release(net.instant());
                }
                Action::Report(trouble) => self.events.push(Event::State(trouble)),
            }
        }
        std::mem::take(&mut self.events)
    }
}
