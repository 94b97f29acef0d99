//! Telling each browser that an unnamed session is over, until its host has confirmed that.
//!
//! A farewell is no pending call: it has no deadline, and makes no link hurry.

use std::collections::{BTreeMap, BTreeSet};

use super::binding::Binding;
use super::choice::has_id;
use super::routes::{RouteId, Routes};
use crate::ids::{ClientId, DeviceId};
use crate::rules::{Rule, keeps};
use crate::wire::{Answer, Request, Scope, control};

/// Past this many the oldest is given up. Its host ends that session once the relay is gone.
const MOST_OWED: usize = 1024;

#[derive(Debug)]
struct Farewell {
    scope_id: String,
    browser: DeviceId,
    /// The routes that carry a copy, each with that copy's number.
    copies: BTreeMap<RouteId, u64>,
}

/// Oldest first.
#[derive(Debug, Default)]
pub(super) struct Farewells {
    owed: Vec<Farewell>,
    last_copy: u64,
}

impl Farewells {
    pub(super) fn add(&mut self, session: Binding) {
        let (scope_id, browsers): (_, BTreeSet<_>) = session.into_leftovers().unwrap_or_default();
        self.owed
            .extend(browsers.into_iter().map(|browser| Farewell {
                scope_id: scope_id.clone(),
                browser,
                copies: BTreeMap::new(),
            }));
        self.owed.drain(..self.owed.len().saturating_sub(MOST_OWED));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.owed.is_empty()
    }

    /// The copies to write now: one on each healthy route to its browser that carries none.
    pub(super) fn poll(&mut self, routes: &Routes, client: &ClientId) -> Vec<(RouteId, Request)> {
        let (Self { owed, last_copy }, mut due) = (self, Vec::new());
        owed.retain_mut(|farewell| {
            farewell.copies.retain(|id, _| routes.get(*id).is_some());
            let ways = routes
                .iter()
                .filter(|(_, route)| has_id(route, &farewell.browser.0));
            let ours = ways.clone().filter(|(_, route)| route.host().is_some());
            for (id, _) in ours.clone().filter(|(_, route)| !route.suspect) {
                farewell.copies.entry(id).or_insert_with(|| {
                    *last_copy += 1;
                    let request = Request {
                        tool: control::END_SESSION.into(),
                        scope: Some(Scope::of(farewell.scope_id.clone())),
                        ..Request::probe(format!("{client}-end-{last_copy}"))
                    };
                    due.push((id, request));
                    *last_copy
                });
            }
            // Nobody else's host can end a session.
            (ours.count() > 0 || ways.count() == 0) && keeps(Rule::FarewellIsSentAgain)
        });
        due
    }

    /// Takes the answer to the copy with this number.
    pub(super) fn take_answer(&mut self, no: u64, answer: &Answer, routes: &mut Routes) {
        self.owed.retain_mut(|farewell| {
            let Some((route, _)) = farewell.copies.extract_if(.., |_, it| *it == no).next() else {
                return true;
            };
            let is_lost = matches!(answer, Answer::Bounced | Answer::Draining | Answer::Expired);
            routes.update(route, |route| route.suspect |= is_lost);
            if matches!(answer, Answer::Failed(..) | Answer::Refused(_)) {
                // It would fare no better on this route a second time.
                farewell.copies.insert(route, no);
            }
            !matches!(answer, Answer::Reply(_))
        });
    }
}
