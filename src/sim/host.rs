//! The real broker, from its start to its death.

use serde_json::Value;

use super::browser::Browser;
use super::judge::{Judge, Judged};
use super::line::Line;
use super::net::{End, Leg, Net, Packet, WireId};
use super::plan::{Fuse, Plan};
use crate::config::Sites;
use crate::host::broker::{Broker, Conn, Machine, Output, Setup};
use crate::ids::Epoch;
use crate::link::Demand;
use crate::link::bridge_client::News;
use crate::wire::{Dialect, Json, Object, Ticket, control};

pub(super) struct Host {
    index: usize,
    started: u64,
    broker: Broker,
    line: Option<Line>,
    /// The uplink's present number. Each host counts from one, as real ones do.
    uplink: Conn,
    /// The numbers of local connections are those of their wires, and this.
    clients: Vec<WireId>,
    pub(super) fuse: Option<Fuse>,
    /// When it dies, once its fuse has burnt down.
    pub(super) dies_at: Option<u64>,
}

const LOCAL: Conn = 1 << 16;
/// How long a dying host goes on writing to one side, in milliseconds.
const DYING: u64 = 3;

impl Host {
    pub(super) fn start(index: usize, plan: &Plan, browser: &mut Browser, net: &mut Net) -> Self {
        let setup = Setup {
            epoch: Epoch(format!("{:x}", net.rng.u32(..))),
            pid: 1,
            computer_name: String::new(),
            sites: Sites::Ask,
            kept_bytes: plan.kept_bytes,
        };
        let mut broker = Broker::new(setup, 0);
        broker.limit_waiting_calls(plan.waiting_calls);
        for message in browser.greet(net.now) {
            broker.handle_extension(&Json::of(message).into_bytes(), net.now, 0);
        }
        Self {
            index,
            started: net.now,
            broker,
            line: None,
            uplink: 0,
            clients: Vec::new(),
            fuse: None,
            dies_at: None,
        }
    }

    /// As on SIGTERM. Flush it, then kill it.
    pub(super) fn stop(&mut self) {
        self.broker.handle_stop();
        self.broker.handle_end();
    }

    pub(super) fn leave(&mut self, net: &Net) {
        self.broker.leave(net.now - self.started);
    }

    pub(super) fn has_left(&self) -> bool {
        self.broker.has_left()
    }

    pub(super) fn kill(mut self, net: &mut Net) {
        self.line
            .iter_mut()
            .for_each(|line| drop(line.hang_up(net)));
        self.clients
            .iter()
            .for_each(|wire| net.close(*wire, End::Dialler));
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.broker.is_at_rest() && self.dies_at.is_none()
    }

    pub(super) fn deadline(&self, net: &Net) -> Option<u64> {
        let line = self.line.as_ref().map(|line| net.millis(line.deadline()));
        let broker = self
            .broker
            .deadline()
            .map(|at| at.saturating_add(self.started));
        [line, broker, self.dies_at].into_iter().flatten().min()
    }

    pub(super) fn handle_extension(&mut self, message: Value, net: &Net) {
        let frame = Json::of(message).into_bytes();
        self.broker
            .handle_extension(&frame, net.now, net.now - self.started);
    }

    pub(super) fn handle_timeout(&mut self, net: &mut Net, judge: &mut Judge) {
        let now = net.now - self.started;
        if self.broker.deadline().is_some_and(|at| at <= now) {
            self.broker.handle_timeout(now);
        } else if let Some(news) = self.line.as_mut().and_then(|line| line.handle_timeout(net)) {
            self.handle_uplink(news, now, judge);
        }
    }

    pub(super) fn handle_packet(
        &mut self,
        leg: Leg,
        wire: WireId,
        packet: Packet,
        net: &mut Net,
        judge: &mut Judge,
    ) {
        let (now, conn) = (net.now - self.started, LOCAL + wire as Conn);
        match (leg, packet) {
            (Leg::Uplink(_), packet) => {
                if let Some(news) = self
                    .line
                    .as_mut()
                    .and_then(|line| line.handle_packet(wire, packet, net))
                {
                    self.handle_uplink(news, now, judge);
                }
            }
            (_, Packet::Open) => {
                self.clients.push(wire);
                self.broker.handle_opened(conn, Dialect::Socket);
                if let Leg::Sealed(relay, _) = leg {
                    let (name, tag) = (relay.to_string(), Some(format!("{relay:016x}")));
                    self.broker.handle_remote(
                        conn,
                        Machine {
                            name,
                            tag,
                            ..Machine::default()
                        },
                    );
                }
            }
            (_, Packet::Frame(frame)) if self.clients.contains(&wire) => {
                let frame = Object::parse(&frame).unwrap();
                self.note_cancel(
                    conn,
                    &frame.raw("params").and_then(Json::object).unwrap(),
                    now,
                    judge,
                );
                self.broker.handle_frame(conn, &frame, now);
            }
            _ => self.broker.handle_closed(conn, now),
        }
    }

    fn handle_uplink(&mut self, news: News, now: u64, judge: &mut Judge) {
        match news {
            News::Connected => {
                self.uplink += 1;
                self.broker.handle_opened(self.uplink, Dialect::Bridge);
            }
            News::Frame(frame) => {
                self.note_cancel(self.uplink, &frame, now, judge);
                self.broker.handle_frame(self.uplink, &frame, now);
            }
            News::Down(_) => self.broker.handle_closed(self.uplink, now),
            _ => {}
        }
    }

    fn note_cancel(&self, conn: Conn, call: &Object, now: u64, judge: &mut Judge) {
        if call
            .get::<String>("tool")
            .is_some_and(|tool| tool == control::CANCEL)
        {
            let ticket: Ticket = call.get("tabrelay").unwrap();
            let host = self.broker.info(conn, now);
            if ticket.epoch == host.epoch && ticket.via == host.via && host.clock < ticket.expires {
                judge.host_has_cancel(&ticket);
            }
        }
    }

    /// Whether this output is lost, because the host is dying.
    fn loses(&mut self, output: &Output, net: &Net) -> bool {
        let Some(fuse) = &mut self.fuse else {
            return false;
        };
        if fuse.outputs > 0 {
            fuse.outputs -= 1;
            return false;
        }
        self.dies_at.get_or_insert(net.now + DYING);
        let [to_extension, to_callers] = fuse.loses;
        if matches!(output, Output::ToExtension(_)) {
            to_extension
        } else {
            to_callers
        }
    }

    pub(super) fn flush(
        &mut self,
        browser: &mut Browser,
        net: &mut Net,
        judge: &mut Judge,
    ) -> Judged {
        while let Some(output) = self.broker.poll() {
            match output {
                _ if self.loses(&output, net) => {}
                Output::ToExtension(frame) => browser.hear(&frame, net.now, judge)?,
                Output::ToCaller(conn, frame) if conn >= LOCAL => {
                    net.write((conn - LOCAL) as WireId, End::Dialler, frame)
                }
                Output::ToCaller(_, frame) => self
                    .line
                    .iter()
                    .for_each(|line| line.write(frame.clone(), net)),
                Output::Identified => {
                    self.line = self
                        .broker
                        .connect_frame()
                        .map(|connect| Line::new(Leg::Uplink(self.index), &connect, net));
                }
                Output::Work(_) => return Err("nobody asked for work".into()),
            }
        }
        let busy = self.broker.is_busy();
        self.line.iter_mut().for_each(|line| {
            line.set_demand(Demand {
                pending: busy,
                waiting: busy,
            })
        });
        Ok(())
    }
}
