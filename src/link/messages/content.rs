//! What a link and the router say to each other.
//!
//! A *link* is a connection that is kept up: to a bridge, or to one socket. While it is up it
//! offers *routes*, one to each browser behind it. A route delivers in order and loses nothing until
//! it is reported down; a link that cannot be sure of that takes the route down and offers a new one.

use std::time::{Duration, Instant};

use bytes::Bytes;
use serde::Serialize;

use crate::ids::{DeviceId, Epoch};
use crate::wire::{Answer, HostInfo, Request};

/// How long a new link is waited for when its answer would not change a session's browser.
pub(crate) const SETTLE: Duration = Duration::from_millis(500);
/// How long a host may be silent before a session chooses a browser without it.
pub(crate) const SILENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LinkId(pub(crate) u64);

/// A link's number for one of its routes. It is never used again after [`Event::Down`].
pub(crate) type RouteNo = u64;

/// What a route leads to, and how it may be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    pub(crate) browser: DeviceId,
    /// False if the browser gave no id, so that `browser` is a stand-in made up for this host.
    pub(crate) identified: bool,
    pub(crate) name: Option<String>,
    pub(crate) platform: Option<String>,
    /// There if the host is ours: what it said, and when that arrived.
    pub(crate) host: Option<(HostInfo, Instant)>,
    /// The largest arguments that get through.
    pub(crate) max_request: usize,
    pub(crate) gate: Gate,
}

impl Offer {
    /// A browser behind a host of ours, which has just said this of itself.
    pub(crate) fn of_host(host: HostInfo, now: Instant) -> Self {
        Self {
            identified: host.device_id.is_some(),
            browser: host.browser_id(),
            name: host.name.clone(),
            platform: Some(host.platform.clone()),
            max_request: host.max_request,
            host: Some((host, now)),
            gate: Gate::Open,
        }
    }
}

/// What the router must wait for before it writes to a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    Open,
    /// An action that could not be resumed waits for [`Event::Ready`], which the link sends once it
    /// has lately heard from the far end.
    Fresh,
    /// Every call waits for an [`Event::Ready`] of its own. The router answers each with one
    /// [`Command::Send`], or with [`Command::Release`].
    Turn,
}

/// Why a link leads to no browser. It holds no token, page or argument.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Trouble {
    /// The broken hop, as a clause: "the bridge at … refused the token".
    pub(crate) what: String,
    /// One next step, as a sentence.
    pub(crate) advice: String,
    /// Whether waiting will not mend it, so that it is reported even while another path serves.
    pub(crate) needs_user: bool,
}

impl Trouble {
    pub(crate) fn new(what: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            advice: advice.into(),
            needs_user: false,
        }
    }

    /// The same trouble, as one that waiting will not mend.
    #[must_use]
    pub(crate) fn lasting(self) -> Self {
        Self {
            needs_user: true,
            ..self
        }
    }
}

/// From a link to the router.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A new route, or news of one that is up.
    Up(RouteNo, Box<Offer>),
    /// Whether the route is in doubt. Nothing new is written to it while it is.
    Suspect(RouteNo, bool),
    RoundTrip(RouteNo, Duration),
    /// The answer to [`Command::Prepare`].
    Ready(RouteNo),
    /// The other answer to [`Command::Prepare`]: the calls that wait for the route fail.
    Blocked(RouteNo, Trouble),
    /// The route is gone, for the reason in this clause.
    Down(RouteNo, String),
    /// News of the copy with this id. Ids that the router never gave out are ignored.
    Answer(String, Answer),
    /// The link's verdict after trying: what is wrong, or nothing. A session's first call gives
    /// each new link a moment to send this, so that the browser is chosen from all that are there.
    State(Option<Trouble>),
    /// The far end is there and turns this relay away, so calls with no other way fail at once.
    Refused(Trouble),
    /// Something to tell each session once.
    Warning(String),
    /// The host of this epoch has certainly ended, so nothing can be resumed on it.
    HostGone(Epoch),
    /// The person chose this browser after [`Command::Pair`].
    Paired(DeviceId),
}

/// From the router to a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    /// Write this copy. If the route is gone, answer [`Answer::Bounced`].
    Send(RouteNo, Box<Request>),
    /// A call waits at the route's [`Gate`].
    Prepare(RouteNo),
    /// No call needs the turn any more.
    Release(RouteNo),
    /// The person's answer to a prompt.
    Permit {
        route: RouteNo,
        request_id: String,
        allowed: bool,
    },
    /// Ask the person, in every stock extension behind the link, to choose a browser.
    Pair,
}

/// What a link's state machine asks of its driver.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Say {
    ToPeer(Bytes),
    ToRouter(Event),
}

/// How much the router needs its links just now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Demand {
    /// A call is pending, so silence matters.
    pub(crate) pending: bool,
    /// A call has no route, so retries should hurry.
    pub(crate) waiting: bool,
}
