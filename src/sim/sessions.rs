//! Schedules about which browser a session gets: two browsers, of which one is silent at first.

use super::net::{Fault, Leg};
use super::plan::{Plan, RELAYS, STORM, Sessions, Step};

impl Plan {
    pub(super) fn draw_sessions(seed: u64) -> Self {
        let mut plan = Self::draw_link_faults(seed);
        let rng = &mut plan.rng;
        (plan.hosts, plan.has_local_path, plan.must_succeed) = (2, true, false);
        (plan.echoes, plan.outlives, plan.knows_hosts) = (true, true, false);
        plan.timeout = rng.u64(1500..4000);
        plan.queued = rng.u64(..500);
        plan.sessions = [Sessions::Pinned, Sessions::Named, Sessions::Free][seed as usize % 3];
        // A socket on this machine loses nothing, and would never be given up before it has answered.
        plan.steps
            .retain(|(_, step)| !matches!(step, Step::Fault(Leg::Local(..), Fault::BlackHole(_))));
        let (silent, mut silence) = (rng.usize(..2), rng.u64(500..STORM));
        match plan.sessions {
            Sessions::Pinned => plan.end_sessions_in_an_outage(),
            Sessions::Named => {}
            // The silent browser answers in time to be counted, so no call may run in the other.
            Sessions::Free => {
                silence = silence.min(1900);
                plan.steps.retain(|(_, step)| matches!(step, Step::Call(_)));
                plan.calls.iter_mut().for_each(|call| call.host = silent);
            }
        }
        let legs = (0..RELAYS).map(|relay| Leg::Local(relay, silent));
        for leg in legs.chain([Leg::Uplink(silent)]) {
            plan.steps.push((0, Step::Fault(leg, Fault::Mute(silence))));
        }
        plan.sorted()
    }

    fn end_sessions_in_an_outage(&mut self) {
        let last_step = self.steps.iter().map(|(at, _)| *at).max();
        let at = last_step.unwrap_or_default() + self.timeout + 100;
        for relay in 0..RELAYS {
            for leg in [
                Leg::Cloud(relay),
                Leg::Local(relay, 0),
                Leg::Local(relay, 1),
            ] {
                let outage = Fault::Refuse(self.rng.u64(..1500));
                self.steps.push((at, Step::Fault(leg, outage)));
            }
            let end = at + self.rng.u64(..50);
            self.steps.push((end, Step::EndSessions(relay)));
        }
    }
}
