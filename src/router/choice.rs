//! Naming a browser, and finding the one that is named among the routes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::routes::{Route, Routes};
use super::twins::Run;
use crate::ids::{DeviceId, is_named};
use crate::wire::Path;

/// A session's browser, in the form that outlasts the relay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub(crate) browser: DeviceId,
    /// There if `browser` is a stand-in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) nameless: Option<Nameless>,
}

/// Where a browser with no id was found, and which others with none it must not be taken for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Nameless {
    pub(super) path: Path,
    pub(super) strangers: BTreeSet<DeviceId>,
}

impl From<DeviceId> for Choice {
    fn from(browser: DeviceId) -> Self {
        Self {
            browser,
            nameless: None,
        }
    }
}

/// Why a session is not bound.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Unbound {
    NoBrowser,
    Several,
}

/// Whether this is the id of the route's browser, or of its run.
pub(super) fn has_id(route: &Route, id: &str) -> bool {
    let browser = &route.offer.browser;
    browser.0 == id || route.run.iter().any(|run| run.id(browser).0 == id)
}

pub(super) fn has_name(route: &Route, name: &str) -> bool {
    is_named(route.offer.name.as_deref(), name)
}

/// A route to the browser with this id, or else with this name.
pub(super) fn pinned<'a>(routes: &'a Routes, pin: &str) -> Result<&'a Route, Unbound> {
    if routes.all().any(|route| has_id(route, pin)) {
        the_only(routes, routes.all().filter(|route| has_id(route, pin)))
    } else {
        the_only(routes, routes.all().filter(|route| has_name(route, pin)))
    }
}

/// One of the candidates, if all lead to one browser.
pub(super) fn the_only<'a>(
    routes: &Routes,
    candidates: impl Iterator<Item = &'a Route>,
) -> Result<&'a Route, Unbound> {
    let candidates: Vec<&Route> = candidates.collect();
    let first = candidates.first().ok_or(Unbound::NoBrowser)?;
    let runs: BTreeSet<&Run> = candidates.iter().flat_map(|route| &route.run).collect();
    let has_twin = |run: &&Run| routes.twins.of(run).any(|twin| runs.contains(twin));
    if candidates
        .iter()
        .any(|route| route.offer.browser != first.offer.browser)
        || runs.iter().any(has_twin)
    {
        Err(Unbound::Several)
    } else if runs.len() > 1 {
        // Soon they will be twins, or all but one will have lost their routes.
        Err(Unbound::NoBrowser)
    } else {
        Ok(first)
    }
}
