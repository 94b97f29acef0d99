//! The real router, with the real protocols of a cloud link and of a local link to each host.

use std::time::Duration;

use serde_json::json;

use super::BEAT;
use super::judge::{Judge, Judged};
use super::line::{self, Line};
use super::net::{End, Leg, Net, Packet, WireId};
use super::plan::{Plan, PlannedCall, Sessions, client, device, session_id};
use super::sealed::SealedLink;
use crate::ids::DeviceId;
use crate::link::bridge_client::News;
use crate::link::retry::Retry;
use crate::link::{Command, Event, LinkId, Say, cloud, stream};
use crate::router::{Call, Output, Router, Seq, SessionId, SessionSpec, Timeouts};
use crate::wire::{Answer, Json, Object, Path};

/// Local links have the numbers of their hosts.
const CLOUD: LinkId = LinkId(u64::MAX);

struct Socket {
    retry: Retry,
    was_ours: bool,
    /// The wire's number is also the route's.
    connection: Option<(WireId, stream::StreamProtocol)>,
}

pub(super) struct Relay {
    index: usize,
    router: Router,
    timeout: Duration,
    line: Line,
    protocol: cloud::CloudProtocol,
    /// It takes the place of `protocol`, which then hears nothing.
    sealed: Option<SealedLink>,
    sockets: Vec<Socket>,
}

impl Relay {
    pub(super) fn new(index: usize, plan: &Plan, net: &mut Net) -> Self {
        let (time, now) = (Duration::from_millis(plan.timeout), net.instant());
        let mut router = Router::new(
            client(index),
            Timeouts {
                call: time,
                wait: time,
            },
        );
        let mut sockets = Vec::new();
        router.handle_link_opened(CLOUD, Path::Cloud, String::new(), now);
        for host in 0..plan.hosts {
            let (session, scope_id) = (SessionId(host as u64), Some(session_id(index, host)));
            let named = plan.sessions == Sessions::Named;
            let is_pinned = plan.sessions == Sessions::Pinned || (named && index > 0);
            let spec = SessionSpec {
                scope_id: scope_id.clone(),
                named,
                pin: is_pinned.then(|| device(host)),
                ..SessionSpec::default()
            };
            router.handle_session(session, spec);
            if named {
                let stored = DeviceId(device(if is_pinned { 1 - host } else { host }));
                router.handle_resume(session, scope_id, Some(stored.into()));
            }
            if plan.has_local_path {
                router.handle_link_opened(LinkId(host as u64), Path::Local, String::new(), now);
                sockets.push(Socket {
                    retry: line::retry(net),
                    was_ours: plan.knows_hosts,
                    connection: None,
                });
            }
        }
        let connect = Object::of_type("connect").with("client_type", "tabrelay");
        let protocol = cloud::CloudProtocol::new(String::new(), index.to_string(), BEAT);
        Self {
            index,
            router,
            timeout: Duration::from_millis(plan.timeout - plan.queued),
            line: Line::new(Leg::Cloud(index), &connect, net),
            protocol,
            sealed: plan.sealed.then(|| SealedLink::new(index)),
            sockets,
        }
    }

    pub(super) fn is_at_rest(&self) -> bool {
        !self.router.demand().pending && !self.router.owes_far_farewell()
    }

    pub(super) fn deadline(&self, net: &Net) -> Option<u64> {
        let hurry = self.router.demand().waiting;
        let sockets = self.sockets.iter().map(|socket| match &socket.connection {
            Some((_, protocol)) => protocol.deadline(),
            None => Some(socket.retry.due(hurry)),
        });
        let others = [
            self.router.deadline(net.instant()),
            self.protocol.deadline(),
            self.sealed.as_ref().and_then(SealedLink::deadline),
            Some(self.line.deadline()),
        ];
        sockets
            .chain(others)
            .flatten()
            .min()
            .map(|at| net.millis(at))
    }

    pub(super) fn call(&mut self, number: usize, planned: PlannedCall, net: &Net) -> Seq {
        let call = Call {
            tool: "tool".into(),
            args: Json::of(json!({"tabId": planned.tab, "call": number})),
            is_read: planned.is_read,
        };
        self.router.handle_call(
            SessionId(planned.host as u64),
            call,
            net.instant() + self.timeout,
            net.instant(),
        )
    }

    pub(super) fn end_sessions(&mut self, net: &Net) {
        self.router.handle_shutdown(net.instant());
    }

    pub(super) fn cancel(&mut self, seq: Seq, net: &Net) {
        self.router.handle_cancel([seq], net.instant());
    }

    pub(super) fn handle_timeout(&mut self, net: &mut Net) {
        let now = net.instant();
        self.router.handle_timeout(now);
        self.protocol.handle_timeout(now);
        if let Some(sealed) = &mut self.sealed {
            sealed.handle_timeout(net);
        }
        if let Some(news) = self.line.handle_timeout(net) {
            self.handle_news(news, net);
        }
        for (host, socket) in self.sockets.iter_mut().enumerate() {
            if let Some((_, protocol)) = &mut socket.connection {
                protocol.handle_timeout(now);
            } else if now >= socket.retry.due(self.router.demand().waiting) {
                let wire = net.dial(Leg::Local(self.index, host));
                socket.retry.handle_up(now);
                socket.connection = Some((
                    wire,
                    stream::StreamProtocol::new(
                        wire as u64,
                        "n",
                        "stand-in".into(),
                        socket.was_ours,
                        BEAT,
                        now,
                    ),
                ));
            }
        }
    }

    pub(super) fn handle_packet(&mut self, leg: Leg, wire: WireId, packet: Packet, net: &mut Net) {
        if let (Leg::Sealed(..), Some(sealed)) = (leg, &mut self.sealed) {
            return sealed.handle_packet(wire, packet, net);
        }
        let Leg::Local(_, host) = leg else {
            if let Some(news) = self.line.handle_packet(wire, packet, net) {
                self.handle_news(news, net);
            }
            return;
        };
        match (
            self.sockets[host]
                .connection
                .as_mut()
                .filter(|(open, _)| *open == wire),
            packet,
        ) {
            (Some((_, protocol)), Packet::Frame(frame)) => {
                protocol.handle_frame(&Object::parse(&frame).unwrap(), net.instant())
            }
            (Some(_), _) => self.hang_up(host, net),
            (None, _) => {}
        }
    }

    fn handle_news(&mut self, news: News, net: &Net) {
        if let Some(sealed) = &mut self.sealed {
            return sealed.listing.handle_news(news, net.instant());
        }
        self.protocol.handle_news(news, net.instant());
        self.protocol.handle_health(self.line.is_suspect(), None);
    }

    fn hang_up(&mut self, host: usize, net: &mut Net) {
        let socket = &mut self.sockets[host];
        if let Some((wire, _)) = socket.connection.take() {
            net.close(wire, End::Listener);
            socket.retry.handle_down(net.instant());
            self.router.handle_event(
                LinkId(host as u64),
                Event::Down(wire as u64, "cut".into()),
                net.instant(),
            );
        }
    }

    /// Moves everything that the machines have to say, until they are quiet.
    pub(super) fn flush(&mut self, net: &mut Net, judge: &mut Judge) -> Judged {
        loop {
            self.flush_links(net)?;
            match self.router.poll() {
                Some(Output::Link(link, command)) => {
                    if let Command::Send(_, request) = &command {
                        request
                            .ticket
                            .iter()
                            .for_each(|ticket| judge.written(ticket));
                    }
                    self.command(link, command, net);
                }
                Some(Output::Done(seq, result)) => judge.ended(self.index, seq, result, net.now)?,
                Some(_) => {}
                None => break,
            }
        }
        let demand = self.router.demand();
        self.line.set_demand(demand);
        self.protocol.handle_demand(demand);
        if let Some(sealed) = &mut self.sealed {
            sealed.set_demand(demand);
        }
        let protocols = self
            .sockets
            .iter_mut()
            .filter_map(|socket| socket.connection.as_mut());
        protocols.for_each(|(_, protocol)| protocol.set_busy(demand.pending));
        Ok(())
    }

    fn command(&mut self, link: LinkId, command: Command, net: &mut Net) {
        match (self.sockets.get(link.0 as usize), command) {
            (None, command) => match &mut self.sealed {
                Some(sealed) => sealed.handle_command(command, net),
                None => self.protocol.handle_command(command),
            },
            (Some(socket), Command::Send(no, request)) => match socket.connection {
                Some((wire, _)) if wire as u64 == no => {
                    net.write(wire, End::Listener, request.to_local())
                }
                _ => self.router.handle_event(
                    link,
                    Event::Answer(request.id, Answer::Bounced),
                    net.instant(),
                ),
            },
            (Some(_), command) => panic!("our host needs no {command:?}"),
        }
    }

    fn flush_links(&mut self, net: &mut Net) -> Judged {
        if let Some(sealed) = &mut self.sealed {
            for event in sealed.flush(&self.line, net) {
                self.router.handle_event(CLOUD, event, net.instant());
            }
        }
        while let Some(say) = self.protocol.poll() {
            match say {
                Say::ToPeer(frame) => self.line.write(frame, net),
                Say::ToRouter(event) => self.router.handle_event(CLOUD, event, net.instant()),
            }
        }
        for host in 0..self.sockets.len() {
            let socket = &mut self.sockets[host];
            let Some((wire, protocol)) = &mut socket.connection else {
                continue;
            };
            while let Some(say) = protocol.poll() {
                match say {
                    Say::ToPeer(frame) => net.write(*wire, End::Listener, frame),
                    Say::ToRouter(Event::Up(_, offer)) if offer.host.is_none() => {
                        return Err("a host of ours was taken for the stock one".into());
                    }
                    Say::ToRouter(event) => {
                        socket.was_ours |= matches!(event, Event::Up(..));
                        self.router
                            .handle_event(LinkId(host as u64), event, net.instant())
                    }
                }
            }
            if protocol.ended().is_some() {
                self.hang_up(host, net);
            }
        }
        Ok(())
    }
}
