//! One schedule, run to rest. Time jumps to whatever is due next.

use super::bridge::Bridge;
use super::host::Host;
use super::judge::{Judge, Tally, Verdict};
use super::net::{End, Leg, Net, Packet, WireId};
use super::plan::{Plan, RELAYS, Step};
use super::relay::Relay;

/// Everything is at rest long before this, in milliseconds.
const HORIZON: u64 = 120_000;
/// More steps than any schedule takes; a loop that spins without time passing ends here.
const MAX_STEPS: usize = 200_000;

pub(super) struct World {
    plan: Plan,
    net: Net,
    judge: Judge,
    bridge: Bridge,
    relays: Vec<Relay>,
    hosts: Vec<Option<Host>>,
}

impl World {
    pub(super) fn new(mut plan: Plan) -> Self {
        let mut net = Net::new(plan.rng.fork());
        Self {
            judge: Judge::new(&plan),
            bridge: Bridge::new(),
            relays: (0..RELAYS)
                .map(|index| Relay::new(index, &plan, &mut net))
                .collect(),
            hosts: (0..plan.hosts)
                .map(|index| Some(Host::start(index, plan.echoes, plan.kept_bytes, &mut net)))
                .collect(),
            plan,
            net,
        }
    }

    pub(super) fn run(mut self) -> Verdict<Tally> {
        for _ in 0..MAX_STEPS {
            self.step()?;
            self.judge.check_deadlines(self.net.now)?;
            let at_rest = self.relays.iter().all(Relay::is_at_rest)
                && self.hosts.iter().flatten().all(Host::is_at_rest);
            if at_rest && self.plan.steps.is_empty() && self.net.deadline().is_none() {
                return Ok(self.judge.tally);
            }
            if self.net.now > HORIZON {
                return Err("some table never emptied".into());
            }
        }
        Err("it never came to rest".into())
    }

    fn step(&mut self) -> Verdict {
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
        let others = [
            (self.bridge.deadline(net), Due::Bridge),
            (self.plan.steps.last().map(|(at, _)| *at), Due::Plan),
            (net.deadline(), Due::Net),
        ];
        let timers = relays
            .chain(hosts)
            .chain(others)
            .filter_map(|(at, due)| Some((at?, due)));
        let (at, due) = timers.min().ok_or("nothing is due, so no link retries")?;
        net.now = net.now.max(at);
        match due {
            Due::Relay(index) => {
                self.relays[index].handle_timeout(net);
                self.relays[index].flush(net, &mut self.judge)
            }
            Due::Host(index) => self.hosts[index]
                .as_mut()
                .map_or(Ok(()), |host| host.handle_timeout(net, &mut self.judge)),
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

    fn deliver(&mut self, leg: Leg, wire: WireId, to: End, packet: Packet) -> Verdict {
        let net = &mut self.net;
        match (leg, to) {
            (Leg::Cloud(_) | Leg::Uplink(_), End::Listener) => {
                self.bridge.handle_packet(leg, wire, packet, net)
            }
            (Leg::Cloud(relay) | Leg::Local(relay, _), End::Dialler) => {
                self.relays[relay].handle_packet(leg, wire, packet, net);
                self.relays[relay].flush(net, &mut self.judge)?;
            }
            (Leg::Uplink(host), End::Dialler) | (Leg::Local(_, host), End::Listener) => {
                match &mut self.hosts[host] {
                    Some(host) => host.handle_packet(leg, wire, packet, net, &mut self.judge)?,
                    None if matches!(packet, Packet::Open) => net.close(wire, End::Dialler),
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn act(&mut self, step: Step) -> Verdict {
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
            Step::KillHost(index) => self.hosts[index]
                .take()
                .into_iter()
                .for_each(|host| host.kill(net)),
            Step::StartHost(index) => {
                self.hosts[index].get_or_insert_with(|| {
                    Host::start(index, self.plan.echoes, self.plan.kept_bytes, net)
                });
            }
            Step::RestartBridge => self.bridge.restart(net),
        }
        self.relays
            .iter_mut()
            .try_for_each(|relay| relay.flush(net, &mut self.judge))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Net,
    Plan,
    Relay(usize),
    Host(usize),
    Bridge,
}
