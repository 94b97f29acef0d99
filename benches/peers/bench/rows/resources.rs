//! What the processes cost: at rest, under large replies, and in a crowd.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::bench::agent::{Agent, Caller, SocketClient};
use crate::bench::child::Child;
use crate::bench::report::{self, NONE, Side, figure, mebibytes, milliseconds, verdict};
use crate::bench::rig::{self, Bridge, STOCK_BRIDGE};
use crate::bench::timing::{Samples, Turns};
use crate::bench::{Options, mock};
use kit::Sandbox;

const MEMORY_GOAL: u32 = 8;
/// For what a start or a call has set off to end.
const SETTLE: Duration = Duration::from_secs(3);
/// How much dearer a call may be among ten times the relays, and still count as flat.
const FLAT: f64 = 1.5;

pub fn idle(options: &Options) {
    let sandbox = Sandbox::new();
    let _bridge = Bridge::with_browser(&sandbox, STOCK_BRIDGE);
    let served = |launch| {
        let mut agent = rig::agent(&sandbox, &launch);
        agent.fetch(&mock::SMALL);
        agent
    };
    let relays = rig::relays(options, &sandbox).into_iter();
    let relays: Vec<_> = relays
        .map(|(side, launch)| (side, served(launch)))
        .collect();
    let (mut hosts, mut clients) = (Vec::new(), Vec::new());
    for (side, launch) in rig::hosts(options, &sandbox) {
        let (host, stream) = rig::host(&sandbox, &launch);
        hosts.push((side, host));
        clients
            .push_mut(SocketClient::on(stream))
            .fetch(&mock::SMALL);
    }
    let local = served(sandbox.relay());

    let groups: [(&str, Vec<(Side, &Child)>); 3] = [
        (
            "relay on a bridge",
            relays
                .iter()
                .map(|(side, agent)| (*side, &agent.server))
                .collect(),
        ),
        (
            "host",
            hosts.iter().map(|(side, host)| (*side, host)).collect(),
        ),
        ("relay on a host", vec![(Side::Tabrelay, &local.server)]),
    ];
    sleep(SETTLE);
    let before = groups.each_ref().map(|(_, children)| {
        children
            .iter()
            .map(|(_, child)| child.sleeps())
            .collect::<Vec<_>>()
    });
    let seconds = options.count(60) as u64;
    sleep(Duration::from_secs(seconds));

    for (name, children) in &groups {
        let resident =
            |&(side, child): &(Side, &Child)| (side, Samples(vec![child.memory("VmRSS")]));
        let show = |samples: &Samples| mebibytes(samples.median());
        let work = format!("Idle memory, {name}");
        report::compare(
            &work,
            Some(MEMORY_GOAL),
            show,
            children.iter().map(resident),
        );
    }
    let heading = format!("Wake-ups in {seconds} idle seconds");
    for ((name, children), before) in groups.iter().zip(before) {
        let mut cells = [format!("A {name}"), NONE.into(), NONE.into()];
        for (((_, child), before), cell) in children.iter().zip(before).zip(&mut cells[1..]) {
            let since = |(thread, now): (String, u64)| now - before.get(&thread).unwrap_or(&0);
            *cell = child
                .sleeps()
                .into_iter()
                .map(since)
                .sum::<u64>()
                .to_string();
        }
        report::row(&[&heading, "tabrelay", "Claude Code"], &cells);
    }
}

pub fn peak(options: &Options) {
    for path in ["local", "cloud"] {
        for payload in [&mock::TEXT_5_MB, &mock::IMAGE_5_MB] {
            peak_on(options, path, payload);
        }
    }
}

fn peak_on(options: &Options, path: &str, payload: &mock::Payload) {
    let sandbox = Sandbox::new();
    let (mut host, mut relay) = (
        sandbox.host(),
        sandbox.relay().env("BRIDGE_TRANSPORT", path),
    );
    let bridge = (path == "cloud").then(|| Bridge::empty(&sandbox, STOCK_BRIDGE));
    if bridge.is_some() {
        host = host
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", mock::room_url(STOCK_BRIDGE));
        relay = relay.env("BRIDGE_URL", mock::room_url(STOCK_BRIDGE));
    }
    let (host, _) = rig::host(&sandbox, &host);
    let mut agent = rig::agent(&sandbox, &relay);
    let others = [("Host", &host)].into_iter();
    let others: Vec<_> = others
        .chain(bridge.iter().map(|bridge| ("Bridge", &bridge.process)))
        .collect();
    let read = |agent: &Agent, field| -> Vec<f64> {
        let all = [&agent.server]
            .into_iter()
            .chain(others.iter().map(|other| other.1));
        all.map(|child| child.memory(field)).collect()
    };

    (0..10).for_each(|_| _ = agent.fetch(&mock::SMALL));
    agent.server.forget_peak();
    others.iter().for_each(|other| other.1.forget_peak());
    let before = read(&agent, "VmRSS");
    (0..options.count(20)).for_each(|_| _ = agent.fetch(payload));
    let peak = read(&agent, "VmHWM");
    // The next call tells the host that it need not keep the last result.
    agent.fetch(&mock::SMALL);
    sleep(SETTLE);
    let after = read(&agent, "VmRSS");

    let goals = [("Relay", 5.0)]
        .into_iter()
        .chain(others.iter().map(|other| (other.0, 3.0)));
    for (index, (role, goal)) in goals.enumerate() {
        let growth = (peak[index] - before[index]) / payload.size as f64;
        let is_back = after[index] - before[index] < payload.size as f64 / 2.0;
        report::row(
            &[
                "Memory",
                "Before",
                "Peak",
                "Growth, in replies",
                "Goal",
                "After",
                "Goal",
            ],
            &[
                format!("{role}, {path} path, {}", payload.name),
                mebibytes(before[index]),
                mebibytes(peak[index]),
                format!("{growth:.1}"),
                verdict(goal, growth <= goal),
                mebibytes(after[index]),
                verdict("back", is_back),
            ],
        );
    }
}

/// Relays on one host, each with its own tab.
struct Crowd {
    agents: Vec<Agent>,
    host: Child,
    _sandbox: Sandbox,
}

impl Crowd {
    /// Calls in a turn, which every size divides.
    const CALLS: usize = 500;

    fn of(size: usize) -> Self {
        let sandbox = Sandbox::new();
        let (host, _) = rig::host(&sandbox, &sandbox.host());
        let agents = (0..size)
            .map(|_| rig::agent(&sandbox, &sandbox.relay()))
            .collect();
        Self {
            agents,
            host,
            _sandbox: sandbox,
        }
    }

    /// Makes a turn's calls, up to `at_once` at a time.
    fn work(&mut self, at_once: usize) {
        for _ in 0..Self::CALLS / self.agents.len() {
            let mut tabs = 1..;
            for wave in self.agents.chunks_mut(at_once) {
                let asked: Vec<_> = wave
                    .iter()
                    .zip(&mut tabs)
                    .map(|(_, tab)| mock::SMALL.ask(tab))
                    .collect();
                for (agent, args) in wave.iter_mut().zip(&asked) {
                    agent.send_call(mock::TOOL, args);
                }
                for (agent, args) in wave.iter_mut().zip(&asked) {
                    mock::SMALL.check(args, &agent.result().0);
                }
            }
        }
    }
}

pub fn crowd(options: &Options) {
    let mut crowds = [10, 100].map(Crowd::of);
    let turns = Turns {
        warm_up: 1,
        rounds: options.count(20),
        per_turn: 1,
    };
    for (way, at_once) in [("one relay at a time", 1), ("all at once", usize::MAX)] {
        let samples = turns.take(&mut crowds, |crowd| {
            let (started, used) = (Instant::now(), crowd.host.processor_time());
            crowd.work(at_once);
            [
                started.elapsed(),
                crowd.host.processor_time().saturating_sub(used),
            ]
        });
        for (index, cost) in ["Time", "The host's processor time"]
            .into_iter()
            .enumerate()
        {
            let [few, many] = [&samples[0], &samples[1]].map(|both| {
                let own = both.0.iter().skip(index).step_by(2).copied();
                Samples(own.collect()).median() / Crowd::CALLS as f64
            });
            report::row(
                &["Per call", "10 relays", "100 relays", "Ratio", "Goal"],
                &[
                    format!("{cost}, {way}"),
                    milliseconds(few),
                    milliseconds(many),
                    figure(many / few),
                    verdict(FLAT, many / few <= FLAT),
                ],
            );
        }
    }
}
