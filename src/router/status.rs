//! A view of the router for people. It holds no URL of a page, title, content or token.

use serde::Serialize;

use super::binding::SessionId;
use super::routes::Route;
use super::state::Router;
use crate::ids::{DeviceId, is_named};
use crate::link::{Gate, Trouble};
use crate::wire::{HostInfo, Path};

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Status {
    /// Each path has a row, even one with no link.
    pub(crate) links: Vec<LinkRow>,
    pub(crate) browsers: Vec<BrowserRow>,
    /// Calls that have been written to a route.
    pub(crate) running: usize,
    pub(crate) waiting: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct LinkRow {
    pub(crate) path: Path,
    /// The bridge's origin or the socket; empty for a path with no link.
    pub(crate) label: String,
    pub(crate) state: LinkState,
    /// Whether the bridge can read nothing of what it carries. The router leaves this to its driver.
    pub(crate) sealed: bool,
    pub(crate) round_trip_ms: Option<f64>,
    pub(crate) trouble: Option<Trouble>,
    pub(crate) browsers: Vec<DeviceId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LinkState {
    /// The settings leave this path out.
    Off,
    Connecting,
    /// It leads to a browser.
    Up,
    Suspect,
    Down,
}

/// One browser, however many paths lead to it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct BrowserRow {
    /// While copies of a profile run side by side, it ends with `@` and a name for this one.
    pub(crate) id: DeviceId,
    /// False if it gave no id, so that `id` lasts only as long as its host.
    pub(crate) identified: bool,
    pub(crate) name: Option<String>,
    pub(crate) platform: Option<String>,
    pub(crate) paths: Vec<Path>,
    /// Whether it is the browser of the session that asked.
    pub(crate) current: bool,
    /// Whether relays must take turns on it: a stock host, and no id echoed so far.
    pub(crate) takes_turns: bool,
    /// There if its host is ours.
    #[serde(skip)]
    pub(crate) host: Option<HostInfo>,
}

impl BrowserRow {
    /// The tools that its extension announces, by whichever path they were learned. `None` for the
    /// stock extension, and where no path leads to a host of ours.
    pub(crate) fn tools(&self) -> Option<&[String]> {
        self.host.as_ref()?.tools.as_deref()
    }

    /// Whether this is a browser that the pin could mean.
    pub(crate) fn answers_to(&self, pin: &str) -> bool {
        let shared_id = self.id.0.rsplit_once('@').map(|(id, _)| id);
        self.id.0 == pin || shared_id == Some(pin) || is_named(self.name.as_deref(), pin)
    }
}

impl Router {
    pub(crate) fn status(&self, session: Option<SessionId>) -> Status {
        let running = self
            .calls
            .values()
            .filter(|call| call.route().is_some())
            .count();
        Status {
            links: self.link_rows(),
            browsers: self.browser_rows(session),
            running,
            waiting: self.calls.len() - running,
        }
    }

    fn link_rows(&self) -> Vec<LinkRow> {
        let mut rows = Vec::new();
        for (id, link) in self.routes.links() {
            let offered = self.routes.iter().filter(|(route, _)| route.link == id);
            let offered: Vec<&Route> = offered.map(|(_, route)| route).collect();
            let state = match offered.iter().map(|route| route.suspect).min() {
                Some(false) => LinkState::Up,
                Some(true) => LinkState::Suspect,
                None if link.trouble.is_none() => LinkState::Connecting,
                None => LinkState::Down,
            };
            let round_trip = offered.iter().filter_map(|route| route.round_trip).min();
            rows.push(LinkRow {
                path: link.path,
                label: link.label.clone(),
                state,
                sealed: false,
                round_trip_ms: round_trip.map(|time| time.as_micros() as f64 / 1000.0),
                trouble: link.trouble.clone(),
                browsers: offered
                    .iter()
                    .map(|route| self.routes.id_of(route))
                    .collect(),
            });
        }
        for (path, trouble) in &self.routes.absences {
            if trouble.needs_user || rows.iter().all(|row| row.path != *path) {
                rows.push(LinkRow {
                    path: *path,
                    label: String::new(),
                    state: if trouble.advice.is_empty() {
                        LinkState::Off
                    } else {
                        LinkState::Down
                    },
                    sealed: false,
                    round_trip_ms: None,
                    trouble: Some(trouble.clone()),
                    browsers: Vec::new(),
                });
            }
        }
        rows.sort_by_key(|row| row.path);
        rows
    }

    fn browser_rows(&self, session: Option<SessionId>) -> Vec<BrowserRow> {
        let session = session.and_then(|id| self.sessions.get(&id));
        let mut routes: Vec<&Route> = self.routes.all().collect();
        // A row takes its id from its first route, and a real id is better than a stand-in.
        routes.sort_by_key(|route| (!route.offer.identified, &route.offer.browser, route.path));
        let mut rows: Vec<BrowserRow> = Vec::new();
        for route in routes {
            let (Route { path, offer, .. }, id) = (route, self.routes.id_of(route));
            let current = session.is_some_and(|session| session.is_current(route));
            let host = offer.host.as_ref().map(|(host, _)| host.clone());
            match rows
                .iter_mut()
                .find(|row| row.id == id || (row.current && current))
            {
                Some(row) => {
                    row.name = row.name.take().or(offer.name.clone());
                    row.host = row.host.take().or(host);
                    row.takes_turns |= offer.gate == Gate::Turn;
                    row.paths.push(*path);
                    row.paths.sort();
                    row.paths.dedup();
                }
                None => rows.push(BrowserRow {
                    id,
                    identified: offer.identified,
                    name: offer.name.clone(),
                    platform: offer.platform.clone(),
                    paths: vec![*path],
                    current,
                    takes_turns: offer.gate == Gate::Turn,
                    host,
                }),
            }
        }
        rows
    }
}
