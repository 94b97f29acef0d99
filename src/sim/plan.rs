//! What one seed makes happen, and when. Times are in milliseconds.

use fastrand::Rng;
use serde_json::{Value, json};

use super::net::{Fault, Leg};
use crate::ids::ClientId;
use crate::wire::window::TINY;

pub(super) const RELAYS: usize = 2;
/// Calls and faults begin within this time.
pub(super) const STORM: u64 = 4000;

pub(super) fn client(relay: usize) -> ClientId {
    ClientId(format!("relay{relay}"))
}

pub(super) fn device(host: usize) -> String {
    format!("device-{host}")
}

pub(super) fn session_id(relay: usize, host: usize) -> String {
    format!("{relay}-{host}")
}

/// The content of a call's reply. Where pieces are tiny, it takes several.
pub(super) fn content(call: usize) -> Value {
    if TINY.get() {
        json!([call, format!("\"page\" № {call}"), call])
    } else {
        json!(call)
    }
}

/// Kills a host in the middle of what it is doing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fuse {
    /// How many more frames it writes.
    pub(super) outputs: u32,
    /// Whether what it writes after those is lost: to the extension, and to callers.
    pub(super) loses: [bool; 2],
}

impl Fuse {
    pub(super) const LOSSES: [[bool; 2]; 3] = [[true, true], [true, false], [false, true]];
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedCall {
    pub(super) relay: usize,
    /// Each relay has one session for each host.
    pub(super) host: usize,
    pub(super) tab: i64,
    pub(super) is_read: bool,
    /// How long the browser takes over it.
    pub(super) takes: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Call(usize),
    Cancel(usize),
    Fault(Leg, Fault),
    /// Its extension's worker dies with it.
    KillHost(usize),
    /// After each of the next three, the extension starts another host by itself.
    LightFuse(usize, Fuse),
    StopHost(usize),
    UpgradeHost(usize),
    StartHost(usize),
    RestartBridge,
    /// All of this relay's.
    EndSessions(usize),
}

/// How a relay's session for each host knows its browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sessions {
    Pinned,
    /// The first relay's by a stored choice. The second's by a pin, which the stored choice contradicts.
    Named,
    /// It does not, so it must not guess.
    Free,
}

pub(super) struct Plan {
    pub(super) rng: Rng,
    pub(super) hosts: usize,
    pub(super) echoes: bool,
    /// Whether the extension keeps a journal, so that calls outlive their hosts.
    pub(super) outlives: bool,
    /// A lower limit on the calls of one session that wait in a host.
    pub(super) waiting_calls: Option<usize>,
    /// Whether the relays' cloud path is a sealed link.
    pub(super) sealed: bool,
    pub(super) has_local_path: bool,
    /// Whether every call and reply on the cloud path travels in pieces of a few bytes.
    pub(super) tiny_pieces: bool,
    pub(super) sessions: Sessions,
    /// Whether the relays know from the start that each socket is a host of ours.
    pub(super) knows_hosts: bool,
    pub(super) timeout: u64,
    /// How much of its time each call has used up before it reaches the router.
    pub(super) queued: u64,
    pub(super) kept_bytes: usize,
    /// No epoch ends and the deadline is far, so every call must get its reply.
    pub(super) must_succeed: bool,
    pub(super) calls: Vec<PlannedCall>,
    /// The last step first.
    pub(super) steps: Vec<(u64, Step)>,
}

impl Plan {
    /// Odd seeds have the companion, and even ones the stock extension.
    pub(super) fn draw(seed: u64) -> Self {
        let mut plan = Self::draw_link_faults(seed);
        if seed % 2 == 1 {
            plan.add_host_faults();
        }
        plan.sorted()
    }

    pub(super) fn sorted(mut self) -> Self {
        self.steps.sort_by_key(|(at, _)| *at);
        self.steps.reverse();
        self
    }

    fn add_host_faults(&mut self) {
        let rng = &mut self.rng;
        (self.echoes, self.outlives) = (true, true);
        // A crowded host refuses calls, and its successor has room for them.
        let is_crowded = !self.must_succeed && rng.u8(..3) == 0;
        if is_crowded {
            (self.waiting_calls, self.timeout) = (Some(1), self.timeout + 2000);
            for call in &mut self.calls {
                (call.tab, call.takes) = (1, rng.u64(..400));
            }
            // A rush that the host's queue cannot hold, whose answers come only after its death.
            let (at, first) = (rng.u64(500..STORM), self.calls[0]);
            let stall = Fault::Stall(rng.u64(300..1200), [true, false]);
            self.steps
                .push((at, Step::Fault(Leg::Cloud(first.relay), stall)));
            for (after, longest) in [(0, 100), (1, 100), (2, 900), (rng.u64(..200), 100)] {
                self.steps.push((at + after, Step::Call(self.calls.len())));
                self.calls.push(PlannedCall {
                    takes: rng.u64(..longest),
                    ..first
                });
            }
            self.steps
                .push((at + rng.u64(100..350), Step::StopHost(first.host)));
        }
        for (at, step) in self.steps.clone() {
            let Step::Call(call) = step else { continue };
            let PlannedCall { relay, host, .. } = self.calls[call];
            if rng.u8(..4) > 0 {
                continue;
            }
            // What a host said matters most when it arrives after that host's death.
            if is_crowded || rng.u8(..4) == 0 {
                let leg = [Leg::Cloud(relay), Leg::Local(relay, host)][rng.usize(..2)];
                let stall = Fault::Stall(rng.u64(300..1200), [true, false]);
                self.steps.push((at, Step::Fault(leg, stall)));
            }
            let fuse = Fuse {
                outputs: rng.u32(..4),
                loses: Fuse::LOSSES[rng.usize(..3)],
            };
            let step = match rng.u8(..6) {
                0 => Step::StopHost(host),
                1 => Step::UpgradeHost(host),
                _ => Step::LightFuse(host, fuse),
            };
            let spread = [30, 400][rng.usize(..2)];
            self.steps.push((at + rng.u64(..spread), step));
        }
    }

    pub(super) fn draw_link_faults(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let must_succeed = rng.u8(..4) == 0;
        let hosts = if rng.u8(..5) == 0 { 2 } else { 1 };
        let (mut calls, mut steps) = (Vec::new(), Vec::new());
        // Faults matter most just around a call, so both come in bursts.
        for _ in 0..rng.usize(2..6) {
            let (burst, relay, host) = (rng.u64(..STORM), rng.usize(..RELAYS), rng.usize(..hosts));
            let spread = [20, 200, 800][rng.usize(..3)];
            for _ in 0..rng.usize(1..5) {
                let at = burst + rng.u64(..spread);
                steps.push((at, Step::Call(calls.len())));
                if rng.u8(..5) == 0 {
                    steps.push((at + rng.u64(1..600), Step::Cancel(calls.len())));
                }
                let takes = [rng.u64(..20), rng.u64(..20), rng.u64(..900)][rng.usize(..3)];
                calls.push(PlannedCall {
                    relay,
                    host,
                    tab: rng.i64(1..3),
                    is_read: rng.u8(..4) == 0,
                    takes,
                });
            }
            for _ in 0..rng.usize(..4) {
                let at = (burst + rng.u64(..spread * 2)).saturating_sub(spread / 2);
                let lasts = rng.u64(..2500);
                let leg = [
                    Leg::Cloud(relay),
                    Leg::Cloud(relay),
                    Leg::Uplink(host),
                    Leg::Local(relay, host),
                ][rng.usize(..4)];
                let step = match rng.u8(..12) {
                    0 => Step::RestartBridge,
                    1 | 2 if !must_succeed => {
                        steps.push((at + 1 + rng.u64(..300), Step::StartHost(host)));
                        Step::KillHost(host)
                    }
                    1..=3 => Step::Fault(leg, Fault::Cut),
                    4 => Step::Fault(leg, Fault::Refuse(lasts)),
                    5 | 6 => Step::Fault(leg, Fault::BlackHole(lasts)),
                    7 | 8 => Step::Fault(leg, Fault::Stall(lasts, [true, true])),
                    _ => Step::Fault(
                        leg,
                        Fault::Stall(lasts, [[true, false], [false, true]][rng.usize(..2)]),
                    ),
                };
                steps.push((at, step));
            }
        }
        Self {
            hosts,
            echoes: rng.u8(..4) > 0,
            outlives: false,
            waiting_calls: None,
            sealed: false,
            sessions: Sessions::Pinned,
            knows_hosts: true,
            queued: 0,
            tiny_pieces: seed % 5 == 4,
            has_local_path: rng.u8(..4) > 0,
            timeout: if must_succeed {
                30_000
            } else {
                rng.u64(700..4000)
            },
            kept_bytes: if must_succeed || rng.bool() {
                usize::MAX
            } else {
                rng.usize(..600)
            },
            must_succeed,
            calls,
            steps,
            rng,
        }
    }
}
