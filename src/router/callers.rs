//! What sessions ask of the router: calls, cancels, and the choice of a browser.

use std::collections::BTreeSet;
use std::time::Instant;

use super::binding::{Binding, SessionId, SessionSpec};
use super::call::{Call, Purpose, Seq};
use super::choice::Choice;
use super::explain;
use super::routes::RouteId;
use super::state::{Output, Router};
use crate::ids::DeviceId;
use crate::link::Command;
use crate::rules::{Rule, keeps};
use crate::wire::{Path, Tabs, limits};

impl Router {
    pub(crate) fn handle_session(&mut self, id: SessionId, spec: SessionSpec) {
        self.sessions.insert(id, Binding::new(spec));
    }

    /// The session's calls carry this name of its agent from now on.
    pub(crate) fn handle_agent(&mut self, id: SessionId, name: String) {
        self.sessions
            .entry(id)
            .and_modify(|session| session.name_agent(name));
    }

    /// A named session has learned its id, and the browser that it had in an earlier relay.
    pub(crate) fn handle_resume(
        &mut self,
        id: SessionId,
        scope_id: Option<String>,
        choice: Option<Choice>,
    ) {
        self.sessions
            .entry(id)
            .and_modify(|session| session.resume(scope_id, choice));
    }

    /// Moves the session to another browser. Calls that it made before stay with the old one.
    pub(crate) fn handle_select(&mut self, id: SessionId, browser: DeviceId, now: Instant) {
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        let left = session.select(browser, &self.routes);
        if !session.is_bound() {
            // A browser that is absent stays chosen, and the next call waits for it.
            let _ = session.bind(&self.routes);
        }
        if left {
            for seq in self.seqs(|call| call.session == id) {
                self.calls
                    .entry(seq)
                    .and_modify(|call| call.abandoned = true);
            }
        }
        self.dispatch(now);
    }

    pub(crate) fn handle_tabs(&mut self, id: SessionId, tabs: Tabs, now: Instant) {
        self.sessions
            .entry(id)
            .and_modify(|session| session.remember(tabs));
        self.dispatch(now);
    }

    /// Cancels the session's calls, and tells the hosts that it used to close its tabs.
    pub(crate) fn handle_session_end(&mut self, id: SessionId, now: Instant) {
        for seq in self.seqs(|call| call.session == id) {
            self.withdraw(seq);
        }
        self.dispatch(now);
        if let Some(session) = self.sessions.remove(&id) {
            self.farewells.add(session);
            self.send_farewells();
        }
    }

    /// The `deadline` was set when the agent made the call, which may have waited since.
    pub(crate) fn handle_call(
        &mut self,
        session: SessionId,
        call: Call,
        deadline: Instant,
        now: Instant,
    ) -> Seq {
        let pending = self
            .calls
            .values()
            .filter(|call| call.session == session)
            .count();
        let refusal = if !self.sessions.contains_key(&session) {
            Some(explain::session_over())
        } else if call.args.size() > limits::REQUEST {
            Some(explain::too_large(call.args.size(), limits::REQUEST))
        } else {
            (pending >= limits::CALLS_PER_SESSION).then(explain::too_many)
        };
        let deadline = if keeps(Rule::DeadlineIsTheCallers) {
            deadline
        } else {
            now + self.timeouts.call
        };
        let seq = self.admit(session, call, Purpose::Caller, deadline);
        match refusal {
            Some(trouble) => self.fail(seq, &trouble),
            None => self.dispatch(now),
        }
        seq
    }

    /// Ends every session.
    pub(crate) fn handle_shutdown(&mut self, now: Instant) {
        while let Some(id) = self.sessions.keys().next() {
            self.handle_session_end(*id, now);
        }
    }

    /// Nobody waits for these calls any more.
    pub(crate) fn handle_cancel(&mut self, seqs: impl IntoIterator<Item = Seq>, now: Instant) {
        let is_at_host = |seq: &Seq| self.calls.get(seq).is_some_and(|it| it.epoch().is_some());
        let (at_host, others): (BTreeSet<_>, _) = seqs.into_iter().partition(is_at_host);
        others.into_iter().for_each(|seq| self.withdraw(seq));
        // The latest goes first. Stopping a call frees its tab, where the next one would start.
        for seq in at_host.into_iter().rev() {
            self.withdraw(seq);
            self.dispatch(now);
        }
        self.dispatch(now);
    }

    /// The person's answer to a prompt. The call, if it is still open, gets its time afresh.
    pub(crate) fn handle_permit(
        &mut self,
        seq: Seq,
        route: RouteId,
        request_id: String,
        allowed: bool,
        now: Instant,
    ) {
        let call = self
            .calls
            .get_mut(&seq)
            .filter(|call| call.purpose == Purpose::Caller);
        // A yes for a call that has ended would run an action that nobody waits for.
        let allowed = allowed && call.is_some();
        if let Some(call) = call {
            call.deadline = now + self.timeouts.call;
            call.waiting_for = None;
        }
        self.command(
            route,
            Command::Permit {
                route: route.no,
                request_id,
                allowed,
            },
        );
    }

    pub(crate) fn handle_pair(&mut self) {
        let links = self
            .routes
            .links()
            .filter(|(_, link)| link.path == Path::Cloud);
        self.outputs
            .extend(links.map(|(id, _)| Output::Link(id, Command::Pair)));
    }

    /// A call that our host may hold turns into its own cancel; any other is just forgotten.
    fn withdraw(&mut self, seq: Seq) {
        match self.calls.get_mut(&seq) {
            Some(call) if call.epoch().is_some() => call.become_cancel(),
            _ => drop(self.calls.remove(&seq)),
        }
    }
}
