//! Which browser is a session's own.
//!
//! At its first call a session takes the pinned browser; else the only one; else the only local
//! one. From then on a route is its own if it gives the same device id. A browser that was selected,
//! or that a named session had before its relay restarted, is waited for however long it is away.
//! Nothing moves a pinned session to a browser that its pin does not name.
//!
//! A copy of a profile gives the same id too, so the session keeps to one run of its browser (`twins`).
//! When that has no route left, it takes a new run for its browser's restart, unless the new one
//! could as well be a twin's: it is one itself, or a twin is missing too.
//!
//! An old stock extension gives no id on the local path, and its link makes up a stand-in that lasts as
//! long as the host. Two more rules cover that case:
//! - A browser with no id is the same as one on the other path if both list the session's tabs.
//! - When the host of a browser with no id is gone, the session takes the one that replaces it on
//!   that path, provided that the two were never seen side by side.

use std::collections::BTreeSet;
use std::time::Instant;

use super::choice::{Choice, Nameless, Unbound, has_id, has_name, pinned, the_only};
use super::routes::{Route, RouteId, Routes};
use super::twins::Run;
use crate::ids::DeviceId;
use crate::rules::{Rule, keeps};
use crate::wire::{HostInfo, Path, Scope, Tabs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SessionId(pub(crate) u64);

#[derive(Clone, Debug, Default)]
pub(crate) struct SessionSpec {
    /// The `sessionId` of its `session_scope`; `None` sends no scope.
    pub(crate) scope_id: Option<String>,
    /// Whether its tabs outlive it.
    pub(crate) named: bool,
    /// A browser's id or name.
    pub(crate) pin: Option<String>,
    /// The relay launches its one browser. One that takes the place of a crashed one has a new id.
    pub(crate) is_launched: bool,
    /// What tells its agent from others of the same name, and outlasts the relay.
    pub(crate) agent_key: Option<String>,
}

/// What is known of the session's present browser.
#[derive(Debug, Default)]
struct Own {
    id: Option<DeviceId>,
    run: Option<Run>,
    /// Every run that has been a twin of it, and the most of them that had routes at once.
    twins: BTreeSet<Run>,
    most_twins: usize,
    stand_ins: BTreeSet<(Path, DeviceId)>,
    /// Browsers with no id that were seen beside it.
    strangers: BTreeSet<DeviceId>,
    /// Routes that have been asked for the present tabs.
    compared: BTreeSet<RouteId>,
    tabs: Tabs,
    last_seen: Option<Instant>,
}

#[derive(Debug)]
pub(super) struct Binding {
    spec: SessionSpec,
    agent: Option<String>,
    own: Own,
    /// The browser that it will be bound to, if that is decided.
    chosen: Option<Choice>,
    /// Since when its calls have found no path.
    pub(super) stranded: Option<Instant>,
    /// The browsers that it had before this one.
    former: BTreeSet<DeviceId>,
    warned: BTreeSet<String>,
}

impl Binding {
    pub(super) fn new(spec: SessionSpec) -> Self {
        Self {
            spec,
            agent: None,
            own: Own::default(),
            chosen: None,
            stranded: None,
            former: BTreeSet::new(),
            warned: BTreeSet::new(),
        }
    }

    pub(super) fn is_bound(&self) -> bool {
        self.ids().next().is_some()
    }

    fn ids(&self) -> impl Iterator<Item = &DeviceId> {
        self.own
            .id
            .iter()
            .chain(self.own.stand_ins.iter().map(|(_, id)| id))
    }

    /// Takes up a named session where an earlier relay left it.
    pub(super) fn resume(&mut self, scope_id: Option<String>, choice: Option<Choice>) {
        self.spec.scope_id = scope_id;
        self.chosen = choice.filter(|_| !self.spec.is_launched);
    }

    /// What a later relay needs to find the same browser.
    pub(super) fn choice(&self) -> Option<Choice> {
        let own = &self.own;
        match (&own.id, &own.run, own.stand_ins.last()) {
            (Some(id), Some(run), _) if self.has_twins() => Some(run.id(id).into()),
            (Some(id), ..) => Some(id.clone().into()),
            (None, _, Some((path, id))) => Some(Choice {
                browser: id.clone(),
                nameless: Some(Nameless {
                    path: *path,
                    strangers: own.strangers.clone(),
                }),
            }),
            (None, _, None) => self.chosen.clone(),
        }
    }

    pub(super) fn pin(&self) -> Option<&str> {
        self.spec.pin.as_deref()
    }

    /// What to call its browser in a message.
    pub(super) fn wanted(&self) -> Option<&str> {
        let chosen = self.chosen.as_ref().map(|choice| &*choice.browser.0);
        chosen.or(self.pin()).or(self.ids().next().map(|id| &*id.0))
    }

    /// The most exact name of its browser.
    pub(super) fn sought(&self) -> Option<String> {
        match (&self.own.id, &self.own.run) {
            (Some(id), Some(run)) => Some(run.id(id).0),
            _ => self.wanted().map(str::to_owned),
        }
    }

    /// Whether the browser that it wants is there, and is known by its id.
    pub(super) fn is_decided(&self, routes: &Routes) -> bool {
        let wanted = self.wanted();
        wanted.is_some_and(|id| routes.all().any(|route| has_id(route, id)))
    }

    /// Whether the route is its own, or will be at its first call.
    pub(super) fn is_current(&self, route: &Route) -> bool {
        let is_chosen = |choice: &Choice| has_id(route, &choice.browser.0) && self.may_use(route);
        self.owns(route) || self.chosen.as_ref().is_some_and(is_chosen)
    }

    fn may_use(&self, route: &Route) -> bool {
        let pin = self.pin().filter(|_| keeps(Rule::PinOutranksChoice));
        pin.is_none_or(|pin| has_id(route, pin) || has_name(route, pin))
    }

    pub(super) fn last_seen(&self) -> Option<Instant> {
        self.own.last_seen
    }

    pub(super) fn name_agent(&mut self, name: String) {
        self.agent = Some(name);
    }

    /// Only the companion extension is told the agent's name.
    pub(super) fn scope(&self, route: &Route) -> Option<Scope> {
        let is_companion = route.host().is_some_and(HostInfo::is_companion);
        Some(Scope {
            session_id: self.spec.scope_id.clone()?,
            tab_group_id: self.own.tabs.group,
            agent: self.agent.clone().filter(|_| is_companion),
            agent_key: self.spec.agent_key.clone().filter(|_| is_companion),
            read_only: false,
        })
    }

    pub(super) fn has_twins(&self) -> bool {
        !self.own.twins.is_empty()
    }

    pub(super) fn owns(&self, route: &Route) -> bool {
        let offer = &route.offer;
        let is_own_run = route.run == self.own.run || (route.run.is_none() && !self.has_twins());
        let by_id = offer.identified && self.own.id.as_ref() == Some(&offer.browser) && is_own_run;
        // A stand-in is made from the socket's name, which another browser's host may take later.
        let stand_in = match &offer.host {
            _ if self.own.stand_ins.is_empty() => None,
            Some((host, _)) => Some(DeviceId::of_host(&host.epoch)),
            None => (!offer.identified).then(|| offer.browser.clone()),
        };
        by_id
            || self
                .own
                .stand_ins
                .iter()
                .any(|(_, id)| Some(id) == stand_in.as_ref())
    }

    /// The id of an unnamed session, and the browsers that should hear that it is over.
    pub(super) fn into_leftovers(self) -> Option<(String, BTreeSet<DeviceId>)> {
        let twin = self.choice().filter(|_| self.has_twins());
        let own = twin.map_or_else(|| self.ids().cloned().collect(), |twin| vec![twin.browser]);
        let scope_id = self.spec.scope_id.filter(|_| !self.spec.named)?;
        Some((scope_id, self.former.into_iter().chain(own).collect()))
    }

    /// Takes the route's browser for its own, as the route now describes it.
    pub(super) fn adopt(&mut self, route: &Route) {
        let (path, offer) = (route.path, &route.offer);
        self.own.stand_ins.retain(|(other, _)| *other != path);
        if offer.identified {
            self.own.id.get_or_insert_with(|| offer.browser.clone());
            self.own.run = route.run.clone().or(self.own.run.take());
        } else {
            self.own.stand_ins.insert((path, offer.browser.clone()));
        }
    }

    pub(super) fn bind(&mut self, routes: &Routes) -> Result<(), Unbound> {
        let route = match (self.chosen.clone(), self.pin()) {
            (Some(choice), _) => return self.bind_to(choice, routes),
            (None, Some(pin)) => pinned(routes, pin),
            (None, None) => {
                let local = routes.all().filter(|route| route.path == Path::Local);
                the_only(routes, routes.all())
                    .or_else(|why| the_only(routes, local).map_err(|_| why))
            }
        }?;
        self.adopt(route);
        self.track_runs(routes);
        Ok(())
    }

    fn bind_to(&mut self, choice: Choice, routes: &Routes) -> Result<(), Unbound> {
        let present = routes.all().filter(|it| has_id(it, &choice.browser.0));
        if present.clone().next().is_some() {
            let allowed = Vec::from_iter(present.filter(|route| self.may_use(route)));
            if allowed.is_empty() {
                self.chosen = None;
                return self.bind(routes);
            }
            self.adopt(the_only(routes, allowed.into_iter())?);
            self.track_runs(routes);
        } else if !keeps(Rule::StoredBrowserIsKept) {
            self.chosen = None;
            return self.bind(routes);
        } else if self.pin().is_some() || choice.browser.0.contains('@') {
            // Only a route can show that it fits the pin, and a twin is known only by its run.
            return Err(Unbound::NoBrowser);
        } else if let Some(nameless) = &choice.nameless {
            self.own.stand_ins = [(nameless.path, choice.browser)].into();
        } else {
            self.own.id = Some(choice.browser);
        }
        let strangers = choice.nameless.map(|nameless| nameless.strangers);
        (self.own.strangers, self.chosen) = (strangers.unwrap_or_default(), None);
        Ok(())
    }

    /// Chooses a browser, and returns whether that leaves the one that it had or was waiting for.
    pub(super) fn select(&mut self, browser: DeviceId, routes: &Routes) -> bool {
        let is_own = pinned(routes, &browser.0).ok().map(|it| self.owns(it));
        let is_unchanged = self.ids().any(|id| *id == browser)
            || (!self.is_bound() && self.wanted().is_none_or(|wanted| wanted == browser.0));
        // Among twins the id that it has can lead to a run that it has not.
        let stays =
            is_own == Some(true) || (is_unchanged && !(self.has_twins() && is_own == Some(false)));
        if !stays {
            let left: Vec<DeviceId> = self.ids().cloned().collect();
            self.former.extend(left);
            (self.own, self.stranded) = (Own::default(), None);
        }
        if !self.is_bound() {
            self.chosen = Some(browser.into());
        }
        !stays
    }

    pub(super) fn lose(&mut self, id: RouteId, route: &Route, now: Instant) {
        self.own.compared.remove(&id);
        if self.owns(route) {
            self.own.last_seen = Some(now);
        }
    }

    /// Applies the rules for twins, and for browsers with no id. Returns a route that should be asked
    /// for its tabs.
    pub(super) fn observe(&mut self, routes: &Routes) -> Option<RouteId> {
        if self.spec.is_launched
            && routes
                .all()
                .any(|route| self.ids().all(|id| *id != route.offer.browser))
        {
            self.own = Own::default();
        }
        self.track_runs(routes);
        if !self.own.stand_ins.is_empty() {
            self.track_stand_ins(routes);
        }
        if !self.is_bound() || self.own.tabs.ids.is_empty() {
            return None;
        }
        let (id, _) = routes.iter().find(|(id, route)| {
            let ids_cannot_tell = !route.offer.identified || self.own.id.is_none();
            let served = || {
                routes
                    .all()
                    .any(|other| other.path == route.path && self.owns(other))
            };
            ids_cannot_tell && !route.suspect && !self.own.compared.contains(id) && !served()
        })?;
        self.own.compared.insert(id);
        Some(id)
    }

    fn track_runs(&mut self, routes: &Routes) {
        let own = &mut self.own;
        let present: BTreeSet<&Run> = routes
            .all()
            .filter(|route| own.id.as_ref() == Some(&route.offer.browser))
            .filter_map(|route| route.run.as_ref())
            .collect();
        own.twins
            .extend(own.run.iter().flat_map(|run| routes.twins.of(run)).cloned());
        let (twins, others): (Vec<&Run>, Vec<&Run>) =
            present.into_iter().partition(|run| own.twins.contains(run));
        own.most_twins = own.most_twins.max(twins.len()).max(own.twins.len().min(1));
        if let [only] = others[..]
            && twins.len() == own.most_twins
            && own.run.as_ref() != Some(only)
        {
            own.run = Some(only.clone());
        }
    }

    fn track_stand_ins(&mut self, routes: &Routes) {
        let (own, others): (Vec<&Route>, Vec<&Route>) =
            routes.all().partition(|route| self.owns(route));
        let nameless = others.into_iter().filter(|route| !route.offer.identified);
        for route in &own {
            self.adopt(route);
            let beside = nameless.clone().filter(|other| other.path == route.path);
            self.own
                .strangers
                .extend(beside.map(|other| other.offer.browser.clone()));
        }
        let heirs = nameless.filter(|route| {
            let same_path = self
                .own
                .stand_ins
                .iter()
                .any(|(path, _)| *path == route.path);
            same_path && !self.own.strangers.contains(&route.offer.browser)
        });
        // A socket that has not said what it is may be the session's own.
        if own.is_empty()
            && !routes.has_silent_socket()
            && let Ok(heir) = the_only(routes, heirs)
        {
            self.adopt(heir);
        }
    }

    pub(super) fn remember(&mut self, tabs: Tabs) {
        if tabs != self.own.tabs {
            self.own.tabs = tabs;
            self.own.compared.clear();
        }
    }

    /// A route has listed these tabs for the session.
    pub(super) fn compare(&mut self, route: &Route, listed: Option<Tabs>) {
        let known = &self.own.tabs.ids;
        if !known.is_empty()
            && listed.is_some_and(|listed| known.iter().all(|tab| listed.ids.contains(tab)))
        {
            self.adopt(route);
        }
    }

    /// Those of the warnings that the session has not had yet.
    pub(super) fn unheard(&mut self, warnings: impl Iterator<Item = String>) -> Vec<String> {
        warnings
            .filter(|warning| self.warned.insert(warning.clone()))
            .collect()
    }
}
