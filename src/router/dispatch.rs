//! Giving each pending call a route, oldest first. It runs after every change.
//!
//! A copy is written to a route only when every earlier call on its tabs is on that route too.
//! Since a route delivers in order, no call can overtake, whichever paths its copies take.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::binding::SessionId;
use super::call::{Call, Pending, Purpose, Seq};
use super::choice::Unbound;
use super::explain;
use super::routes::{Route, RouteId};
use super::state::{Output, Router};
use crate::link::{Command, Gate, Trouble};
use crate::wire::pieces::{PieceTerms, Prefix};
use crate::wire::{HostInfo, Object, Request, Scope, TabId, Ticket, control};

/// A call expires at the host this long before its deadline, or a tenth of its time if that is
/// less, so that the host's word on why it never started arrives in time.
const MARGIN: Duration = Duration::from_secs(1);

/// For each tab, the route of the calls so far; `None` if one of them has none, or they differ.
type Lanes = BTreeMap<(SessionId, TabId), Option<RouteId>>;

enum Plan {
    /// It stays as it is, and has or will have a route.
    Stay,
    /// No healthy route can take it.
    Stranded,
    Take(RouteId),
    Fail(Trouble),
}

impl Router {
    pub(crate) fn handle_timeout(&mut self, now: Instant) {
        self.dispatch(now);
    }

    pub(super) fn dispatch(&mut self, now: Instant) {
        self.probe_twins();
        self.send_farewells();
        // A session that takes up a stored browser may have to look for it, which comes next.
        for seq in self.seqs(|call| self.is_unbound(call.session)) {
            self.bind(seq, now);
        }
        self.compare_browsers(now);
        self.place_all(now);
        while self.send_pieces(now) {
            self.place_all(now);
        }
    }

    fn place_all(&mut self, now: Instant) {
        let mut lanes = Lanes::new();
        for seq in self.seqs(|_| true) {
            if self.calls.get(&seq).is_some_and(|call| now < call.deadline) {
                self.place(seq, &lanes, now);
            }
            let Some(call) = self.calls.get(&seq) else {
                continue;
            };
            if now >= call.due(self.timeouts.wait) {
                let trouble = explain::overdue(self, call, now);
                self.fail(seq, &trouble);
                continue;
            }
            for tab in &call.tabs {
                let lane = lanes.entry((call.session, *tab)).or_insert(call.route());
                *lane = lane.filter(|route| Some(*route) == call.route());
            }
        }
    }

    /// Lets through the calls that wait at a route's gate.
    pub(super) fn pass_gate(&mut self, id: RouteId, now: Instant) {
        self.routes
            .update(id, |route| (route.preparing, route.ready) = (false, true));
        self.dispatch(now);
        if self
            .routes
            .get(id)
            .is_some_and(|route| route.ready && route.offer.gate == Gate::Turn)
        {
            self.command(id, Command::Release(id.no));
        }
        self.routes.update(id, |route| route.ready = false);
    }

    /// Ends the call. Its copies, not the trouble, decide whether it may have run.
    pub(super) fn fail(&mut self, seq: Seq, trouble: &Trouble) {
        if let Some(call) = self.calls.remove(&seq)
            && call.purpose == Purpose::Caller
        {
            self.outputs
                .push_back(Output::Done(seq, Err(explain::failure(&call, trouble))));
        }
    }

    /// Asks each host whose browser's id has been given by another run whether it is still there.
    fn probe_twins(&mut self) {
        let twins = &self.routes.twins;
        let latest = twins.latest();
        let due = self.routes.iter().filter(|(_, route)| {
            route.probed_after < latest
                && route.epoch().is_some()
                && route.run.as_ref().is_some_and(|run| twins.needs_proof(run))
        });
        for id in due.map(|(id, _)| id).collect::<Vec<_>>() {
            self.routes.update(id, |route| route.probed_after = latest);
            let probe = Request::probe(format!("{}-twin-{latest}", self.client));
            self.command(id, Command::Send(id.no, probe.into()));
        }
    }

    fn compare_browsers(&mut self, now: Instant) {
        let sessions = self.sessions.iter_mut();
        let asks: Vec<_> = sessions
            .filter_map(|(id, session)| Some((*id, session.observe(&self.routes)?)))
            .collect();
        for (session, route) in asks {
            self.admit(
                session,
                Call::bare_read("tabs_context_mcp"),
                Purpose::Compare(route),
                now + self.timeouts.call,
            );
        }
    }

    fn place(&mut self, seq: Seq, lanes: &Lanes, now: Instant) {
        let plan = self
            .bind(seq, now)
            .unwrap_or_else(|| self.plan(seq, lanes, now));
        let Some(call) = self.calls.get_mut(&seq) else {
            return;
        };
        call.at_gate = None;
        if let Some(upload) = &mut call.upload {
            upload.is_active = false;
        }
        // Calls that queued behind one that found no path have been waiting for as long as it has.
        let mut since = now;
        if let Some(session) = self.sessions.get_mut(&call.session)
            && call.purpose == Purpose::Caller
        {
            match plan {
                Plan::Stranded => {
                    let made = call.deadline.checked_sub(self.timeouts.call);
                    let first = *session.stranded.get_or_insert(now);
                    since = made.unwrap_or(now).max(first).min(now);
                }
                Plan::Take(_) => session.stranded = None,
                Plan::Stay | Plan::Fail(_) => {}
            }
        }
        call.stranded = matches!(plan, Plan::Stranded).then(|| call.stranded.unwrap_or(since));
        match plan {
            Plan::Stay | Plan::Stranded => {}
            Plan::Take(route) => self.take(seq, route, now),
            Plan::Fail(trouble) => self.fail(seq, &trouble),
        }
    }

    /// Binds the call's session if need be. Returns a plan if that has to wait, or fails.
    fn bind(&mut self, seq: Seq, now: Instant) -> Option<Plan> {
        let call = self.calls.get(&seq).filter(|call| !call.abandoned)?;
        let session = self
            .sessions
            .get_mut(&call.session)
            .filter(|session| !session.is_bound())?;
        let is_decided = session.is_decided(&self.routes);
        if self.routes.may_offer_more(is_decided, now) {
            return Some(call.stranded.map_or(Plan::Stay, |_| Plan::Stranded));
        }
        match session.bind(&self.routes).err()? {
            Unbound::NoBrowser => Some(Plan::Stranded),
            Unbound::Several => Some(Plan::Fail(explain::several(&self.routes))),
        }
    }

    fn plan(&mut self, seq: Seq, lanes: &Lanes, now: Instant) -> Plan {
        self.notice_new_host(seq);
        let Some(call) = self.calls.get(&seq) else {
            return Plan::Stay;
        };
        let current = call.route().and_then(|id| self.routes.get(id));
        if current.is_some_and(|route| !route.suspect) {
            return Plan::Stay;
        }
        let eligible = || {
            self.routes
                .iter()
                .filter(|(id, route)| self.may_take(call, *id, route))
        };
        if current.is_none()
            && let Some(trouble) = self.dead_end(call, eligible().map(|(_, route)| route))
        {
            return Plan::Fail(trouble);
        }
        let mut usable = eligible()
            .filter(|(_, route)| {
                self.routes.is_trusted(route)
                    && call.call.args.size() <= route.offer.max_request
                    && self.objection(call, route).is_none()
            })
            .peekable();
        if usable.peek().is_none() {
            return Plan::Stranded;
        }
        let ahead = || {
            call.tabs
                .iter()
                .filter_map(|tab| lanes.get(&(call.session, *tab)))
        };
        let best = usable
            .filter(|(id, route)| {
                ahead().all(|lane| *lane == Some(*id)) && !self.is_too_late(call, route, now)
            })
            .min_by_key(|(_, route)| route.path);
        best.map_or(Plan::Stay, |(id, _)| Plan::Take(id))
    }

    /// Whether a copy on this route could neither run twice nor in another browser.
    fn may_take(&self, call: &Pending, id: RouteId, route: &Route) -> bool {
        match call.purpose {
            Purpose::Compare(only) => id == only,
            _ if call.epoch().is_some() && call.epoch() == route.epoch() => true,
            Purpose::Cancel => false,
            Purpose::Caller => call.is_free() && !call.abandoned && self.is_own(call, route),
        }
    }

    fn is_own(&self, call: &Pending, route: &Route) -> bool {
        self.sessions
            .get(&call.session)
            .is_some_and(|session| session.owns(route))
    }

    /// Why the route's host would not run the call as it is meant.
    fn objection(&self, call: &Pending, route: &Route) -> Option<Trouble> {
        let is_control = call.call.tool.starts_with(control::PREFIX);
        if self.is_read_only && !is_control && !self.honours_read_only(call, route) {
            return Some(explain::cannot_read_only());
        }
        let host = route.host().filter(|_| !is_control)?;
        let skips_questions = self.needs_site_questions && host.allows_any_site == Some(true);
        explain::other_release(host).or_else(|| skips_questions.then(explain::asks_nothing))
    }

    /// The mark travels in the session's scope, and only the companion of this release reads it.
    fn honours_read_only(&self, call: &Pending, route: &Route) -> bool {
        let session = self.sessions.get(&call.session);
        route.host().is_some_and(HostInfo::is_companion)
            && session.is_some_and(|session| session.scope(route).is_some())
    }

    /// Why no route will ever take a call that has none, if that is so.
    fn dead_end<'a>(
        &self,
        call: &Pending,
        eligible: impl Iterator<Item = &'a Route> + Clone,
    ) -> Option<Trouble> {
        if call.epoch().is_some() {
            return None;
        }
        let objections = eligible.clone().map(|route| self.objection(call, route));
        if let Some(Some(trouble)) = objections.reduce(Option::and) {
            return Some(trouble);
        }
        let largest = eligible.map(|route| route.offer.max_request).max();
        match largest {
            Some(largest) if largest < call.call.args.size() => {
                Some(explain::too_large(call.call.args.size(), largest))
            }
            Some(_) => None,
            None if call.abandoned => Some(explain::browser_changed()),
            None if call.purpose == Purpose::Caller && call.is_free() => None,
            None => Some(explain::cut(call)),
        }
    }

    /// A browser has one host, so a younger one in place of the call's means that its host ended. An
    /// older one is a route whose own end has not been noticed yet.
    fn notice_new_host(&mut self, seq: Seq) {
        let Some(call) = self
            .calls
            .get(&seq)
            .filter(|call| call.route().is_none() && !call.abandoned)
        else {
            return;
        };
        let Some(old) = call.epoch().cloned() else {
            return;
        };
        // Each host's clock counts from its start.
        let is_younger = |route: &Route| {
            let clocks = self.fresh_expires(call, route).zip(call.expires_in(&old));
            clocks.is_some_and(|(theirs, ours)| theirs <= ours)
        };
        let own = || self.routes.all().filter(|route| self.is_own(call, route));
        if own().any(is_younger) && own().all(|route| route.epoch() != Some(&old)) {
            self.calls
                .entry(seq)
                .and_modify(|call| call.forget_host(&old));
        }
    }

    fn fresh_expires(&self, call: &Pending, route: &Route) -> Option<u64> {
        route.host_clock(call.deadline - MARGIN.min(self.timeouts.call / 10))
    }

    fn expires(&self, call: &Pending, route: &Route) -> Option<u64> {
        call.expires_in(route.epoch()?)
            .or_else(|| self.fresh_expires(call, route))
    }

    /// Whether the host would only drop the copy.
    fn is_too_late(&self, call: &Pending, route: &Route, now: Instant) -> bool {
        let clocks = self.expires(call, route).zip(route.host_clock(now));
        clocks.is_some_and(|(expires, clock)| clock >= expires)
    }

    /// Writes a copy to the route, unless its arguments or the route's gate have to come first.
    fn take(&mut self, seq: Seq, id: RouteId, now: Instant) {
        let uploaded = self.needs_upload(seq, id);
        if uploaded && !self.upload(seq, id) {
            return;
        }
        let (Some(call), Some(route)) = (self.calls.get(&seq), self.routes.get(id)) else {
            return;
        };
        let gate = route.offer.gate;
        let gated = gate == Gate::Turn
            || (gate == Gate::Fresh && !call.call.is_read && route.epoch().is_none());
        if gated && !route.ready {
            if !route.preparing {
                self.routes.update(id, |route| route.preparing = true);
                self.command(id, Command::Prepare(id.no));
            }
            self.calls
                .entry(seq)
                .and_modify(|call| call.at_gate = Some(id));
            return;
        }
        let ticket = route
            .offer
            .host
            .as_ref()
            .zip(self.expires(call, route))
            .map(|((host, _), expires)| Ticket {
                epoch: host.epoch.clone(),
                client: self.client.clone(),
                seq,
                copy: call.next_copy(),
                floor: self.calls.keys().next().copied().unwrap_or(seq),
                expires,
                via: host.via,
                pieces: route.takes_pieces().then(|| PieceTerms {
                    have: (!call.received.is_empty()).then(|| Prefix::of(&call.received)),
                    uploaded,
                }),
            });
        let path = route.path;
        let scope = self
            .sessions
            .get(&call.session)
            .and_then(|session| session.scope(route))
            .map(|scope| Scope {
                read_only: self.is_read_only,
                ..scope
            });
        let Call { tool, args, .. } = call.call.clone();
        let Some(call) = self.calls.get_mut(&seq) else {
            return;
        };
        let copy = call.write(
            id,
            path,
            ticket.as_ref().map(|t| (t.epoch.clone(), t.expires)),
        );
        tracing::debug!(seq, copy, %path, left = ?call.deadline - now, "writing a call");
        let (session, tabs) = (call.session, call.tabs.clone());
        for (_, earlier) in self.calls.range_mut(..seq) {
            earlier.is_followed |=
                earlier.session == session && earlier.tabs.iter().any(|tab| tabs.contains(tab));
        }
        let request = Request {
            id: self.copy_id(seq, copy),
            tool,
            args: if uploaded {
                Object::default().to_json()
            } else {
                args
            },
            scope,
            ticket,
        };
        self.routes
            .update(id, |route| route.ready &= gate != Gate::Turn);
        self.command(id, Command::Send(id.no, request.into()));
    }
}
