//! What one seed makes happen, and when. Times are in milliseconds.

use fastrand::Rng;

use super::net::{Fault, Leg};

pub(super) const RELAYS: usize = 2;
/// Calls and faults begin within this time.
const STORM: u64 = 4000;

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
    KillHost(usize),
    StartHost(usize),
    RestartBridge,
}

pub(super) struct Plan {
    pub(super) rng: Rng,
    pub(super) hosts: usize,
    pub(super) echoes: bool,
    pub(super) has_local_path: bool,
    pub(super) timeout: u64,
    pub(super) kept_bytes: usize,
    /// Hosts live and the deadline is far, so every call must get its reply.
    pub(super) must_succeed: bool,
    pub(super) calls: Vec<PlannedCall>,
    /// The last step first.
    pub(super) steps: Vec<(u64, Step)>,
}

impl Plan {
    pub(super) fn draw(seed: u64) -> Self {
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
        steps.sort_by_key(|(at, _)| *at);
        steps.reverse();
        Self {
            hosts,
            echoes: rng.u8(..4) > 0,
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
