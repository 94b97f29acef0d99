//! One schedule, run to rest. Time jumps to whatever is due next.

use super::bridge::Bridge;
use super::browser::Browser;
use super::host::Host;
use super::judge::{Judge, Judged, Tally};
use super::net::{End, Fault, Leg, Net, Packet, WireId};
use super::plan::{Plan, RELAYS, Step};
use super::relay::Relay;

/// Everything is at rest long before this, in milliseconds.
const HORIZON: u64 = 120_000;
/// More steps than any schedule takes; a loop that spins without time passing ends here.
const MAX_STEPS: usize = 200_000;
/// How soon the companion starts another host.
const RESTART: u64 = 50;

pub(super) struct World {
    plan: Plan,
    net: Net,
    judge: Judge,
    bridge: Bridge,
    relays: Vec<Relay>,
    hosts: Vec<Option<Host>>,
    browsers: Vec<Browser>,
    /// How many hosts have died by a fuse.
    pub(super) blown: u32,
}

impl World {
    pub(super) fn new(mut plan: Plan) -> Self {
        crate::wire::window::TINY.set(plan.tiny_pieces);
        let mut net = Net::new(plan.rng.fork());
        Self {
            judge: Judge::new(&plan),
            bridge: Bridge::new(),
            relays: (0..RELAYS)
                .map(|index| Relay::new(index, &plan, &mut net))
                .collect(),
            hosts: (0..plan.hosts).map(|_| None).collect(),
            browsers: (0..plan.hosts)
                .map(|index| Browser::start(index, &plan, &mut net))
                .collect(),
            blown: 0,
            plan,
            net,
        }
    }

    pub(super) fn run(&mut self) -> Judged<Tally> {
        for index in 0..self.hosts.len() {
            self.act(Step::StartHost(index))?;
        }
        for _ in 0..MAX_STEPS {
            self.step()?;
            self.judge.check_deadlines(self.net.now)?;
            let at_rest = self.relays.iter().all(Relay::is_at_rest)
                && self.hosts.iter().flatten().all(Host::is_at_rest)
                && self
                    .browsers
                    .iter()
                    .all(|browser| browser.deadline().is_none());
            if at_rest && self.plan.steps.is_empty() && self.net.deadline().is_none() {
                return self.judge.at_rest();
            }
            if self.net.now > HORIZON {
                return Err("some table never emptied".into());
            }
        }
        Err("it never came to rest".into())
    }

    fn step(&mut self) -> Judged {
        if let Some((leg, wire, to, packet)) = self.net.receive() {
            return self.deliver(leg, wire, to, packet);
        }
        let net = &mut self.net;
        let relays = self
            .relays
            .iter()
            .enumerate()
            .map(|(index, relay)| (relay.deadline(net), Due::Relay(index)));
        let hosts = self.hosts.iter().enumerate().map(|(index, host)| {
            (
                host.as_ref().and_then(|host| host.deadline(net)),
                Due::Host(index),
            )
        });
        let browsers = self.browsers.iter().enumerate();
        let browsers = browsers.map(|(index, browser)| (browser.deadline(), Due::Browser(index)));
        let others = [
            (self.bridge.deadline(net), Due::Bridge),
            (self.plan.steps.last().map(|(at, _)| *at), Due::Plan),
            (net.deadline(), Due::Net),
        ];
        let timers = relays
            .chain(hosts)
            .chain(browsers)
            .chain(others)
            .filter_map(|(at, due)| Some((at?, due)));
        let (at, due) = timers.min().ok_or("nothing is due, so no link retries")?;
        net.now = net.now.max(at);
        match due {
            Due::Relay(index) => {
                self.relays[index].handle_timeout(net);
                self.relays[index].flush(net, &mut self.judge)
            }
            Due::Browser(index) => {
                let message = self.browsers[index].speak(net.now);
                if let Some((host, message)) = self.hosts[index].as_mut().zip(message) {
                    host.handle_extension(message, net);
                }
                self.flush_host(index)
            }
            Due::Host(index) => {
                if let Some(host) = &mut self.hosts[index] {
                    host.handle_timeout(net, &mut self.judge);
                }
                self.flush_host(index)
            }
            Due::Bridge => {
                self.bridge.handle_timeout(net);
                Ok(())
            }
            Due::Plan => self
                .plan
                .steps
                .pop()
                .map_or(Ok(()), |(_, step)| self.act(step)),
            Due::Net => Ok(()),
        }
    }

    fn deliver(&mut self, leg: Leg, wire: WireId, to: End, packet: Packet) -> Judged {
        let net = &mut self.net;
        match (leg, to) {
            (Leg::Cloud(_) | Leg::Uplink(_), End::Listener) => {
                self.bridge.handle_packet(leg, wire, packet, net)
            }
            (Leg::Cloud(relay) | Leg::Local(relay, _) | Leg::Sealed(relay, _), End::Dialler) => {
                self.relays[relay].handle_packet(leg, wire, packet, net);
                self.relays[relay].flush(net, &mut self.judge)?;
            }
            (Leg::Uplink(host), End::Dialler)
            | (Leg::Local(_, host) | Leg::Sealed(_, host), End::Listener) => {
                match &mut self.hosts[host] {
                    Some(host) => host.handle_packet(leg, wire, packet, net, &mut self.judge),
                    None if matches!(packet, Packet::Open) => net.close(wire, End::Dialler),
                    None => {}
                }
                self.flush_host(host)?;
            }
        }
        Ok(())
    }

    /// Moves what a host has to say, and lets it end if its time has come.
    fn flush_host(&mut self, index: usize) -> Judged {
        let Some(host) = &mut self.hosts[index] else {
            return Ok(());
        };
        host.flush(&mut self.browsers[index], &mut self.net, &mut self.judge)?;
        if host.dies_at.is_some_and(|at| at <= self.net.now) {
            self.blown += 1;
            self.replace_host(index);
        } else if host.has_left() {
            self.stop_host(index)?;
        }
        Ok(())
    }

    fn stop_host(&mut self, index: usize) -> Judged {
        if let Some(host) = &mut self.hosts[index] {
            host.stop();
            host.flush(&mut self.browsers[index], &mut self.net, &mut self.judge)?;
            self.replace_host(index);
        }
        Ok(())
    }

    /// Ends a host whose extension goes on, and starts another.
    fn replace_host(&mut self, index: usize) {
        assert!(self.browsers[index].outlives_hosts());
        if let Some(host) = self.hosts[index].take() {
            host.kill(&mut self.net);
        }
        let (steps, at) = (&mut self.plan.steps, self.net.now + RESTART);
        let place = steps.partition_point(|(later, _)| *later > at);
        steps.insert(place, (at, Step::StartHost(index)));
    }

    fn act(&mut self, step: Step) -> Judged {
        let net = &mut self.net;
        match step {
            Step::Call(call) => {
                let planned = self.plan.calls[call];
                let seq = self.relays[planned.relay].call(call, planned, net);
                self.judge.made(call, seq, net.now);
            }
            Step::Cancel(call) => {
                if let Some(seq) = self.judge.cancel(call) {
                    self.relays[self.plan.calls[call].relay].cancel(seq, net);
                }
            }
            Step::Fault(leg, fault) => net.inflict(leg, fault),
            Step::KillHost(index) => {
                if let Some(host) = self.hosts[index].take() {
                    host.kill(net);
                }
                self.browsers[index] = Browser::start(index, &self.plan, net);
                self.judge.interrupted(index);
            }
            Step::LightFuse(index, fuse) => {
                if let Some(host) = &mut self.hosts[index] {
                    host.fuse.get_or_insert(fuse);
                }
            }
            Step::StopHost(index) => self.stop_host(index)?,
            Step::UpgradeHost(index) => {
                self.hosts[index]
                    .iter_mut()
                    .for_each(|host| host.leave(net));
                self.flush_host(index)?;
            }
            Step::StartHost(index) => {
                let browser = &mut self.browsers[index];
                self.hosts[index]
                    .get_or_insert_with(|| Host::start(index, &self.plan, browser, net));
                self.flush_host(index)?;
            }
            Step::EndSessions(relay) => {
                self.relays[relay].end_sessions(net);
                self.judge.sessions_ended(relay);
            }
            Step::RestartBridge => {
                self.bridge.restart(net);
                for relay in 0..RELAYS {
                    (0..self.hosts.len())
                        .for_each(|host| net.inflict(Leg::Sealed(relay, host), Fault::Cut));
                }
            }
        }
        self.relays
            .iter_mut()
            .try_for_each(|relay| relay.flush(&mut self.net, &mut self.judge))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Net,
    Plan,
    Relay(usize),
    Browser(usize),
    Host(usize),
    Bridge,
}
