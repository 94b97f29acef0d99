//! The links that a router has, and the routes that they offer.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::outflow::{Flight, Outflow};
use super::twins::{Run, Sighting, Twins};
use crate::ids::{DeviceId, Epoch};
use crate::link::{LinkId, Offer, RouteNo, SETTLE, SILENCE, Trouble};
use crate::rules::{Rule, keeps};
use crate::wire::{HostInfo, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RouteId {
    pub(super) link: LinkId,
    pub(super) no: RouteNo,
}

#[derive(Debug)]
pub(super) struct Route {
    pub(super) path: Path,
    pub(super) offer: Offer,
    pub(super) run: Option<Run>,
    /// The latest sighting of a run after which its host was probed.
    pub(super) probed_after: Sighting,
    pub(super) suspect: bool,
    pub(super) round_trip: Option<Duration>,
    /// The link has been asked to open the gate.
    pub(super) preparing: bool,
    /// The gate is open, for the dispatch that is under way.
    pub(super) ready: bool,
    outflow: Outflow,
}

impl Route {
    pub(super) fn host(&self) -> Option<&HostInfo> {
        self.offer.host.as_ref().map(|(host, _)| host)
    }

    pub(super) fn epoch(&self) -> Option<&Epoch> {
        self.host().map(|host| &host.epoch)
    }

    /// The local socket is never slow, so there everything goes whole.
    pub(super) fn takes_pieces(&self) -> bool {
        self.path == Path::Cloud && self.host().is_some()
    }

    /// What the host's clock shows at `time`, at the least: its reading took a while to get here.
    pub(super) fn host_clock(&self, time: Instant) -> Option<u64> {
        let (host, read_at) = self.offer.host.as_ref()?;
        let since = time.saturating_duration_since(*read_at).as_millis();
        Some(host.clock.saturating_add(since as u64))
    }
}

#[derive(Debug)]
pub(super) struct LinkRecord {
    pub(super) path: Path,
    pub(super) label: String,
    pub(super) trouble: Option<Trouble>,
    /// When it was opened or came back up, until it says that it has offered all that it has.
    pub(super) starting: Option<Instant>,
    warning: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Routes {
    links: BTreeMap<LinkId, LinkRecord>,
    routes: BTreeMap<RouteId, Route>,
    pub(super) twins: Twins,
    /// What to say of a path while it has no link.
    pub(super) absences: BTreeMap<Path, Trouble>,
}

impl Routes {
    pub(super) fn links(&self) -> impl Iterator<Item = (LinkId, &LinkRecord)> {
        self.links.iter().map(|(id, link)| (*id, link))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (RouteId, &Route)> + Clone {
        self.routes.iter().map(|(id, route)| (*id, route))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Route> + Clone {
        self.routes.values()
    }

    pub(super) fn get(&self, id: RouteId) -> Option<&Route> {
        self.routes.get(&id)
    }

    pub(super) fn of_link(&self, link: LinkId) -> Vec<RouteId> {
        self.routes
            .keys()
            .filter(|id| id.link == link)
            .copied()
            .collect()
    }

    /// When the last link that is still starting runs out of `patience`.
    pub(super) fn settles_at(&self, patience: Duration, now: Instant) -> Option<Instant> {
        let ends = self
            .links
            .values()
            .filter_map(|link| Some(link.starting? + patience));
        ends.max().filter(|end| *end > now)
    }

    /// Whether a session should wait for a link before it takes a browser. One that `is_decided`
    /// waits only for twins and for the better path, and nobody waits long for a bridge that is mute.
    pub(super) fn may_offer_more(&self, is_decided: bool, now: Instant) -> bool {
        self.links().any(|(id, link)| {
            let is_mute_bridge = || link.path == Path::Cloud && self.of_link(id).is_empty();
            link.starting.is_some_and(|since| {
                let is_brief =
                    is_decided || is_mute_bridge() || !keeps(Rule::SilentSocketIsWaitedFor);
                now < since + if is_brief { SETTLE } else { SILENCE }
            })
        })
    }

    /// Whether some socket has taken a connection, and has not said what it is.
    pub(super) fn has_silent_socket(&self) -> bool {
        let mut links = self.links.values();
        links.any(|link| link.path == Path::Local && link.starting.is_some())
    }

    /// What the user should hear even while calls succeed.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.links.values().flat_map(|link| {
            let lasting = link.trouble.iter().filter(|trouble| trouble.needs_user);
            let lasting = lasting
                .map(|t| format!("The {} path is down: {}. {}", link.path, t.what, t.advice));
            lasting.chain(link.warning.clone())
        })
    }

    pub(super) fn open_link(&mut self, id: LinkId, path: Path, label: String, now: Instant) {
        let link = LinkRecord {
            path,
            label,
            trouble: None,
            starting: Some(now),
            warning: None,
        };
        self.links.insert(id, link);
    }

    pub(super) fn close_link(&mut self, id: LinkId) {
        self.links.remove(&id);
    }

    pub(super) fn set_state(&mut self, id: LinkId, trouble: Option<Trouble>) {
        self.links
            .entry(id)
            .and_modify(|link| (link.starting, link.trouble) = (None, trouble));
    }

    pub(super) fn warn(&mut self, id: LinkId, text: String) {
        self.links
            .entry(id)
            .and_modify(|link| link.warning = Some(text));
    }

    /// The id under which people see and choose the route's browser.
    pub(super) fn id_of(&self, route: &Route) -> DeviceId {
        let twin = route
            .run
            .as_ref()
            .filter(|run| self.twins.of(run).next().is_some());
        twin.map_or_else(
            || route.offer.browser.clone(),
            |run| run.id(&route.offer.browser),
        )
    }

    /// Whether a new copy may be written to it.
    pub(super) fn is_trusted(&self, route: &Route) -> bool {
        !route.suspect
            && !route
                .run
                .as_ref()
                .is_some_and(|run| self.twins.may_have_ended(run))
    }

    pub(super) fn offer(&mut self, id: RouteId, offer: Offer, now: Instant) {
        let is_first = self.routes.keys().all(|other| other.link != id.link);
        let Some(link) = self.links.get_mut(&id.link) else {
            return;
        };
        // Its other browsers may be a moment behind this one.
        if is_first && (link.starting.is_some() || link.trouble.is_some()) {
            link.starting = Some(now);
        }
        let run = Run::behind(&offer, link.path, &link.label);
        if let Some(run) = &run {
            let has_route = |run: &Run| self.routes.values().any(|it| it.run.as_ref() == Some(run));
            self.twins.note(&offer, run, has_route);
        }
        if let Some(route) = self.routes.get_mut(&id) {
            route.preparing &= route.offer.gate == offer.gate;
            (route.offer, route.run) = (offer, run);
        } else {
            let route = Route {
                path: link.path,
                offer,
                run,
                probed_after: 0,
                suspect: false,
                round_trip: None,
                preparing: false,
                ready: false,
                outflow: Outflow::default(),
            };
            self.routes.insert(id, route);
        }
    }

    pub(super) fn update(&mut self, id: RouteId, change: impl FnOnce(&mut Route)) {
        self.routes.entry(id).and_modify(change);
    }

    pub(super) fn outflow(&mut self, id: RouteId) -> Option<&mut Outflow> {
        Some(&mut self.routes.get_mut(&id)?.outflow)
    }

    /// Takes the piece with this number off the route that it was on its way over.
    pub(super) fn land(&mut self, no: u64) -> Option<(RouteId, Flight)> {
        self.routes.iter_mut().find_map(|(id, route)| {
            let flights = &mut route.outflow.flights;
            let at = flights.iter().position(|flight| flight.no == no)?;
            Some((*id, flights.remove(at)))
        })
    }

    pub(super) fn remove(&mut self, id: RouteId) -> Option<Route> {
        self.routes.remove(&id)
    }
}
