//! What the router holds, and what its driver may ask of it at any time.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::binding::{Binding, SessionId};
use super::call::{Call, Delivered, Failure, Pending, Purpose, Seq};
use super::choice::Choice;
use super::farewells::Farewells;
use super::routes::{RouteId, Routes};
use crate::ids::{ClientId, DeviceId};
use crate::link::{Command, Demand, LinkId, SETTLE, SILENCE};
use crate::wire::{Path, Prompt};

/// The user's bounds on a call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    /// For the whole call.
    pub(crate) call: Duration,
    /// For a path, while it has none.
    pub(crate) wait: Duration,
}

/// What the router asks of its driver.
#[derive(Debug)]
pub(crate) enum Output {
    Link(LinkId, Command),
    /// The one end of a call that was not cancelled.
    Done(Seq, Result<Delivered, Failure>),
    Progress(Seq, String),
    /// The call waits for [`Router::handle_permit`], and its deadline with it.
    Prompt(Seq, RouteId, Prompt),
    Paired(DeviceId),
}

pub(crate) struct Router {
    pub(super) client: ClientId,
    pub(super) timeouts: Timeouts,
    pub(super) routes: Routes,
    pub(super) sessions: BTreeMap<SessionId, Binding>,
    /// Oldest first, which is the order in which copies go out.
    pub(super) calls: BTreeMap<Seq, Pending>,
    last_seq: Seq,
    pub(super) farewells: Farewells,
    /// Whether a browser is refused if its host lets agents onto sites that the person has not allowed.
    pub(crate) needs_site_questions: bool,
    /// Whether calls are marked as read only, and kept from any extension that would ignore the mark.
    pub(crate) is_read_only: bool,
    /// The number of the latest piece of any upload.
    pub(super) last_piece: u64,
    pub(super) outputs: VecDeque<Output>,
}

impl Router {
    pub(crate) fn new(client: ClientId, timeouts: Timeouts) -> Self {
        Self {
            client,
            timeouts,
            routes: Routes::default(),
            sessions: BTreeMap::new(),
            calls: BTreeMap::new(),
            last_seq: 0,
            farewells: Farewells::default(),
            needs_site_questions: false,
            is_read_only: false,
            last_piece: 0,
            outputs: VecDeque::new(),
        }
    }

    pub(crate) fn poll(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// When [`Self::handle_timeout`] is next due.
    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let soonest = self
            .calls
            .values()
            .map(|call| call.due(self.timeouts.wait))
            .min()?;
        let starts = self.routes.links().filter_map(|(_, link)| link.starting);
        let ends = starts.flat_map(|since| [since + SETTLE, since + SILENCE]);
        Some(ends.filter(|end| *end > now).fold(soonest, Instant::min))
    }

    pub(crate) fn demand(&self) -> Demand {
        Demand {
            pending: !self.calls.is_empty(),
            waiting: self.calls.values().any(|call| call.stranded.is_some()),
        }
    }

    fn stranded_calls(&self) -> impl Iterator<Item = &Pending> {
        let calls = self.calls.values();
        calls.filter(|call| call.stranded.is_some() && call.purpose == Purpose::Caller)
    }

    /// Whether a caller waits while no link leads to any browser, or is about to.
    pub(crate) fn lacks_browser(&self, now: Instant) -> bool {
        self.stranded_calls().next().is_some()
            && self.routes.all().next().is_none()
            && self.routes.settles_at(SILENCE, now).is_none()
    }

    /// The id or name of a browser that a caller waits for.
    pub(crate) fn sought(&self) -> Option<String> {
        self.stranded_calls()
            .find_map(|call| self.sessions.get(&call.session)?.sought())
    }

    /// Whether a host that cannot see this relay's process end may not have heard of a session's end.
    pub(crate) fn owes_far_farewell(&self) -> bool {
        let mut links = self.routes.links();
        !self.farewells.is_empty() && links.any(|(_, link)| link.path == Path::Cloud)
    }

    pub(super) fn send_farewells(&mut self) {
        for (route, request) in self.farewells.poll(&self.routes, &self.client) {
            self.command(route, Command::Send(route.no, request.into()));
        }
    }

    /// The session's browser, once it has one.
    pub(crate) fn choice(&self, session: SessionId) -> Option<Choice> {
        self.sessions.get(&session)?.choice()
    }

    /// Whether the session has yet to choose its browser.
    pub(crate) fn is_unbound(&self, session: SessionId) -> bool {
        self.sessions
            .get(&session)
            .is_some_and(|session| !session.is_bound())
    }

    /// Until when some new link, given `patience`, may still turn up a browser.
    pub(crate) fn settles_at(&self, patience: Duration, now: Instant) -> Option<Instant> {
        self.routes.settles_at(patience, now)
    }

    pub(super) fn admit(
        &mut self,
        session: SessionId,
        call: Call,
        purpose: Purpose,
        deadline: Instant,
    ) -> Seq {
        self.last_seq += 1;
        let pending = Pending::new(session, call, purpose, deadline);
        self.calls.insert(self.last_seq, pending);
        self.last_seq
    }

    pub(super) fn seqs(&self, chosen: impl Fn(&Pending) -> bool) -> Vec<Seq> {
        let calls = self.calls.iter().filter(|(_, call)| chosen(call));
        calls.map(|(seq, _)| *seq).collect()
    }

    pub(super) fn command(&mut self, route: RouteId, command: Command) {
        self.outputs.push_back(Output::Link(route.link, command));
    }

    pub(super) fn copy_id(&self, seq: Seq, copy: u32) -> String {
        format!("{}-{seq}-{copy}", self.client)
    }
}
