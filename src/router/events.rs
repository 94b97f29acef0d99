//! What the links report: routes that come and go, and answers to copies.

use std::time::{Duration, Instant};

use super::call::{Delivered, Pending, Purpose, Seq};
use super::explain;
use super::routes::RouteId;
use super::state::{Output, Router};
use super::twins::{Run, Sighting};
use crate::link::{Event, LinkId, Offer, SETTLE, Trouble};
use crate::wire::{Answer, Outcome, Path, Reply, Tabs};

/// How long a call may stay open while the person is being asked.
pub(super) const PROMPT_TIMEOUT: Duration = Duration::from_secs(600);

/// What an answer is to, by its id.
enum Subject {
    Copy(Seq, u32),
    /// A piece of an upload.
    Piece(u64),
    /// A probe that was written after this sighting of a run.
    Probe(Sighting),
    /// A copy of a session's end.
    Farewell(u64),
}

impl Router {
    /// Why a path has no link at all, for failures and status.
    pub(crate) fn handle_absence(&mut self, path: Path, trouble: Trouble) {
        self.routes.absences.insert(path, trouble);
    }

    /// This machine has slept for so long, while its monotonic clock stood still.
    pub(crate) fn handle_sleep(&mut self, time: Duration) {
        self.routes.twins.slept += time;
    }

    /// The relay could not launch its browser, so the calls that wait for one fail.
    pub(crate) fn handle_launch_failed(&mut self, trouble: &Trouble, now: Instant) {
        for seq in self.seqs(|call| call.stranded.is_some()) {
            self.fail(seq, trouble);
        }
        self.dispatch(now);
    }

    pub(crate) fn handle_link_opened(
        &mut self,
        link: LinkId,
        path: Path,
        label: String,
        now: Instant,
    ) {
        self.routes.open_link(link, path, label, now);
    }

    pub(crate) fn handle_link_closed(&mut self, link: LinkId, now: Instant) {
        for route in self.routes.of_link(link) {
            self.lose(route, "the link ended", now);
        }
        self.routes.close_link(link);
        self.dispatch(now);
    }

    pub(crate) fn handle_event(&mut self, link: LinkId, event: Event, now: Instant) {
        let id = |no| RouteId { link, no };
        match event {
            Event::Up(no, offer) => self.take_offer(id(no), *offer, now),
            Event::Suspect(no, suspect) => self.routes.update(id(no), |route| {
                // A probe may have bounced meanwhile.
                (route.suspect, route.probed_after) =
                    (suspect, if suspect { route.probed_after } else { 0 });
            }),
            Event::RoundTrip(no, time) => self
                .routes
                .update(id(no), |route| route.round_trip = Some(time)),
            Event::Ready(no) => return self.pass_gate(id(no), now),
            Event::Blocked(no, trouble) => {
                self.routes.update(id(no), |route| route.preparing = false);
                for seq in self.seqs(|call| call.at_gate == Some(id(no))) {
                    self.fail(seq, &trouble);
                }
            }
            Event::Down(no, why) => self.lose(id(no), &why, now),
            Event::Answer(id, answer) => match self.read_id(&id) {
                Some(Subject::Copy(seq, no)) => {
                    if let Some(answer) = self.receive(link, (seq, no), answer) {
                        self.answer(seq, no, answer, now);
                    }
                }
                Some(Subject::Piece(no)) => self.take_receipt(no, answer, now),
                Some(Subject::Probe(asked)) => {
                    if let Answer::Host(host) = answer {
                        self.routes.twins.prove(&Run::Epoch(host.epoch), asked);
                    }
                }
                Some(Subject::Farewell(no)) => {
                    self.farewells.take_answer(no, &answer, &mut self.routes)
                }
                None => return,
            },
            Event::Refused(trouble) => {
                // A link that is still starting may yet lead to the browser.
                let is_settled = self.routes.settles_at(SETTLE, now).is_none();
                let hopeless = |call: &Pending| call.stranded.is_some() && !call.may_have_run();
                for seq in self.seqs(|call| is_settled && hopeless(call)) {
                    self.fail(seq, &trouble);
                }
            }
            Event::State(trouble) => self.routes.set_state(link, trouble),
            Event::Warning(text) => self.routes.warn(link, text),
            Event::HostGone(epoch) => self
                .calls
                .values_mut()
                .for_each(|call| call.forget_host(&epoch)),
            Event::Paired(browser) => self.outputs.push_back(Output::Paired(browser)),
        }
        self.dispatch(now);
    }

    /// A route that learns more about its browser stays with the sessions that have it.
    fn take_offer(&mut self, id: RouteId, offer: Offer, now: Instant) {
        let old = self.routes.get(id);
        let sessions = self.sessions.values_mut();
        let owners: Vec<_> = sessions
            .filter(|session| old.is_some_and(|old| session.owns(old)))
            .collect();
        self.routes.offer(id, offer, now);
        if let Some(new) = self.routes.get(id) {
            owners.into_iter().for_each(|session| session.adopt(new));
        }
    }

    fn read_id(&self, id: &str) -> Option<Subject> {
        let own = id.strip_prefix(&self.client.0)?.strip_prefix('-')?;
        Some(match own.split_once('-')? {
            ("piece", no) => Subject::Piece(no.parse().ok()?),
            ("end", no) => Subject::Farewell(no.parse().ok()?),
            ("twin", asked) => Subject::Probe(asked.parse().ok()?),
            (seq, no) => Subject::Copy(seq.parse().ok()?, no.parse().ok()?),
        })
    }

    fn answer(&mut self, seq: Seq, no: u32, answer: Answer, now: Instant) {
        let Some(call) = self.calls.get_mut(&seq) else {
            return;
        };
        let Some(copy) = call.copy(no).cloned() else {
            return;
        };
        let has_caller = call.purpose == Purpose::Caller;
        match answer {
            Answer::Reply(reply) => self.deliver(seq, reply, copy.path),
            Answer::Failed(outcome, text) => {
                if outcome == Outcome::NotSent {
                    call.strike_with_its_epoch(&copy);
                }
                self.fail(seq, &explain::from_peer(copy.path, &text));
            }
            Answer::Refused(text) => {
                call.strike(no);
                if !call.may_have_run() || call.route().is_none() {
                    self.fail(seq, &explain::from_peer(copy.path, &text));
                }
            }
            Answer::Bounced | Answer::Draining | Answer::Expired => {
                call.strike(no);
                self.routes.update(copy.route, |route| route.suspect = true);
                // Later calls may have got in past an expired copy, and a new one would run after them.
                if answer == Answer::Expired && call.is_followed {
                    self.fail(seq, &explain::overtaken(copy.path));
                }
            }
            Answer::Progress(text) if has_caller => {
                call.waiting_for = Some(text.clone());
                self.outputs.push_back(Output::Progress(seq, text));
            }
            Answer::Prompt(prompt) if has_caller => {
                call.deadline = now + PROMPT_TIMEOUT;
                call.waiting_for = Some("waiting for approval".into());
                self.outputs
                    .push_back(Output::Prompt(seq, copy.route, prompt));
            }
            Answer::Prompt(prompt) => {
                self.handle_permit(seq, copy.route, prompt.request_id, false, now)
            }
            Answer::Progress(_) | Answer::Piece(_) | Answer::Host(_) => {}
        }
    }

    fn deliver(&mut self, seq: Seq, reply: Reply, path: Path) {
        let Some(call) = self.calls.remove(&seq) else {
            return;
        };
        let session = self.sessions.get_mut(&call.session);
        match (call.purpose, session) {
            (Purpose::Caller, Some(session)) => {
                let warnings = session.unheard(self.routes.warnings());
                let delivered = Delivered {
                    reply,
                    path,
                    warnings,
                };
                self.outputs.push_back(Output::Done(seq, Ok(delivered)));
            }
            (Purpose::Compare(route), Some(session)) if !call.abandoned => {
                if let Some(route) = self.routes.get(route) {
                    session.compare(route, Tabs::from_reply(&reply));
                }
            }
            _ => {}
        }
    }

    fn lose(&mut self, id: RouteId, why: &str, now: Instant) {
        let Some(route) = self.routes.remove(id) else {
            return;
        };
        self.sessions
            .values_mut()
            .for_each(|session| session.lose(id, &route, now));
        for call in self
            .calls
            .values_mut()
            .filter(|call| call.route() == Some(id))
        {
            call.cut(format!(
                "the {} path failed under the call ({why})",
                route.path
            ));
        }
    }
}
