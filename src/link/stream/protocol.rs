//! What a relay says on one connection to a socket. Plain state on injected time.
//!
//! It asks once who is there.
//! - Our host names its epoch, and is then probed like a cloud link.
//! - The stock host sends every reply to every client. Replies are told apart by id, so until the
//!   extension is seen to echo ids, calls need a turn each (`turns`).
//! - Silence proves nothing, so a socket is offered to the router only once it has answered.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::ids::DeviceId;
use crate::link::{Event, Gate, Liveness, Offer, RouteNo, Say, Signal, Trouble};
use crate::rules::{Rule, keeps};
use crate::wire::{Answer, HostInfo, Identity, Object, PLATFORM, Reply, Request, framing, limits};

pub(crate) struct StreamProtocol {
    no: RouteNo,
    /// The id of its question and probes.
    probe: String,
    stand_in: DeviceId,
    offer: Option<Offer>,
    echoes: bool,
    /// Counts only if the host is ours, or was on an earlier connection.
    liveness: Liveness,
    ours: bool,
    suspect: bool,
    ended: Option<String>,
    /// The host is there, and ended the connection by refusing it.
    refused: bool,
    says: VecDeque<Say>,
}

impl StreamProtocol {
    /// If the socket `was_ours`, silence means a broken connection. Any other is waited for.
    pub(crate) fn new(
        no: RouteNo,
        nonce: &str,
        stand_in: DeviceId,
        was_ours: bool,
        beat: Duration,
        now: Instant,
    ) -> Self {
        let probe = format!("probe-{nonce}");
        let mut liveness = Liveness::new(beat, now);
        // The question is the first ping.
        liveness.doubt();
        liveness.poll(now);
        let mut protocol = Self {
            no,
            says: [Say::ToPeer(Identity::ask(&probe).encode())].into(),
            probe,
            stand_in,
            offer: None,
            echoes: false,
            liveness,
            ours: was_ours,
            suspect: false,
            ended: None,
            refused: false,
        };
        if !keeps(Rule::OnlyAnAnswerIsEvidence) {
            protocol.offer_stock(None);
        }
        protocol
    }

    pub(crate) fn poll(&mut self) -> Option<Say> {
        self.says.pop_front()
    }

    /// Why the connection must be dropped, if it must.
    pub(crate) fn ended(&self) -> Option<&str> {
        self.ended.as_deref()
    }

    /// What to tell callers, if the host has turned this connection away.
    pub(super) fn refusal(&self) -> Option<Trouble> {
        let advice = "Close an agent that no longer needs this browser, then try again.";
        let why = self.ended().filter(|_| self.refused)?;
        Some(Trouble::new(why, advice))
    }

    pub(super) fn host(&self) -> Option<&HostInfo> {
        self.offer.as_ref()?.host.as_ref().map(|(host, _)| host)
    }

    pub(super) fn needs_turns(&self) -> bool {
        self.offer
            .as_ref()
            .is_some_and(|offer| offer.gate == Gate::Turn)
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.ours.then(|| self.liveness.deadline())
    }

    pub(crate) fn set_busy(&mut self, busy: bool) {
        self.liveness.set_busy(busy);
    }

    pub(crate) fn handle_timeout(&mut self, now: Instant) {
        while self.ours && self.ended.is_none() {
            match self.liveness.poll(now) {
                Some(Signal::Ping) => self
                    .says
                    .push_back(Say::ToPeer(Request::probe(self.probe.clone()).to_local())),
                Some(Signal::Suspect) => self.set_suspect(true),
                Some(Signal::Dead) => self.ended = Some("the host stopped answering".into()),
                None => break,
            }
        }
    }

    pub(crate) fn handle_partial(&mut self, now: Instant) {
        // Before the answer to the question, no other bytes prove anything.
        if self.offer.is_some() {
            self.liveness.handle_heard(now);
            self.set_suspect(false);
        }
    }

    pub(super) fn handle_oversize(&mut self, len: usize, head: &[u8]) {
        if let Some(id) = framing::leading_id(head) {
            self.report(Event::Answer(id, Answer::Reply(Reply::too_large(len))));
        }
    }

    pub(crate) fn handle_frame(&mut self, frame: &Object, now: Instant) {
        let id: Option<String> = frame.get("tool_use_id");
        if id.is_some() {
            self.handle_echo();
        }
        if id.as_ref().is_none_or(|id| *id == self.probe)
            && let Some(identity) = Identity::from_frame(frame)
        {
            // Another relay's question gets the same answer as ours would.
            return match identity.host {
                Some(host) => self.offer_ours(host, now),
                None if self.offer.is_some() => {}
                None => self.offer_stock(identity.device_id),
            };
        }
        match (id, Answer::from_frame(frame)) {
            // The router's own probe.
            (Some(id), Some(answer @ Answer::Host(_))) if id != self.probe => {
                self.report(Event::Answer(id, answer))
            }
            (_, Some(Answer::Host(host))) => return self.offer_ours(*host, now),
            (None, Some(Answer::Refused(why))) if self.offer.is_none() => {
                (self.ended, self.refused) = (Some(why), true)
            }
            (Some(id), Some(answer @ (Answer::Bounced | Answer::Expired))) => {
                // Our reading of the host's clock is stale. The router doubts the route until the next.
                self.report(Event::Answer(id, answer));
                self.suspect = true;
                return self.liveness.doubt();
            }
            (Some(id), Some(answer)) if id != self.probe => self.report(Event::Answer(id, answer)),
            _ => {}
        }
        self.handle_partial(now);
    }

    /// The extension has echoed an id, so calls need no turns.
    fn handle_echo(&mut self) {
        self.echoes = true;
        if let Some(offer) = self.offer.take_if(|offer| offer.gate == Gate::Turn) {
            self.make_offer(Offer {
                gate: Gate::Open,
                ..offer
            });
        }
    }

    fn offer_ours(&mut self, host: HostInfo, now: Instant) {
        self.ours = true;
        self.liveness.handle_pong(now);
        self.make_offer(Offer::of_host(host, now));
        self.set_suspect(false);
        if let Some(time) = self.liveness.round_trip() {
            self.report(Event::RoundTrip(self.no, time));
        }
    }

    fn offer_stock(&mut self, device_id: Option<DeviceId>) {
        self.ours = false;
        self.make_offer(Offer {
            identified: device_id.is_some(),
            browser: device_id.unwrap_or_else(|| self.stand_in.clone()),
            name: None,
            platform: Some(PLATFORM.into()),
            host: None,
            max_request: limits::STOCK_REQUEST,
            gate: if self.echoes { Gate::Open } else { Gate::Turn },
        });
    }

    fn make_offer(&mut self, offer: Offer) {
        self.report(Event::Up(self.no, offer.clone().into()));
        if self.offer.replace(offer).is_none() {
            self.report(Event::State(None));
        }
    }

    fn set_suspect(&mut self, suspect: bool) {
        if std::mem::replace(&mut self.suspect, suspect) != suspect {
            self.report(Event::Suspect(self.no, suspect));
        }
    }

    fn report(&mut self, event: Event) {
        self.says.push_back(Say::ToRouter(event));
    }
}
