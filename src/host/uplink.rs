//! The host's connection to a bridge, while the browser is shared.

use std::time::{Duration, Instant};

use super::broker::{Conn, Sharing};
use crate::config::{Endpoint, Network, Settings};
use crate::ids::sha256_hex;
use crate::link::Demand;
use crate::link::bridge_client::BridgeClient;
use crate::link::liveness::IDLE_BEATS;
use crate::link::retry::Pace;
use crate::wire::{Object, control};

/// A host cannot tell when a call waits for it, so its retries stay closer than a relay's.
const MAX_RETRY_BEATS: u32 = 5;
/// How often to ask which node the URL leads to: sooner than a call gives up waiting for a path.
const NODE_CHECK_BEATS: u32 = 8;

/// All that an uplink is made from. When any of it changes, the uplink is made anew.
#[derive(Clone, PartialEq)]
pub(super) struct Target {
    endpoint: Endpoint,
    network: Network,
    connect: Object,
    is_sealed: bool,
}

impl Target {
    /// `None` while the browser is not shared, or not yet known.
    pub(super) fn of(
        settings: &Settings,
        connect: Option<Object>,
        is_sealed: bool,
    ) -> Option<Self> {
        Some(Self {
            endpoint: settings.share.clone()?,
            network: settings.network.clone(),
            connect: connect?,
            is_sealed,
        })
    }

    /// Whether the agents that `other` let in still get in.
    pub(super) fn admits_as(&self, other: &Self) -> bool {
        self.endpoint.url == other.endpoint.url && self.is_sealed == other.is_sealed
    }
}

pub(super) struct Uplink {
    pub(super) target: Target,
    pub(super) client: BridgeClient,
    /// The broker's number for the present connection.
    pub(super) conn: Option<Conn>,
    pub(super) sharing: Sharing,
    heartbeat: Duration,
    /// Until when the link is watched as if a call were pending.
    watchful_until: Instant,
}

impl Uplink {
    pub(super) fn new(target: Target, heartbeat: Duration, backoff_max: Duration) -> Self {
        let Target {
            endpoint,
            network,
            connect,
            ..
        } = target.clone();
        let sharing = Sharing {
            origin: endpoint.origin(),
            url_hash: sha256_hex(endpoint.url.as_str().as_bytes()),
            up: false,
            trouble: None,
            more: serde_json::Map::new(),
        };
        let max = backoff_max.min(heartbeat * MAX_RETRY_BEATS);
        let mut client = BridgeClient::new(
            endpoint,
            network,
            connect,
            Pace {
                heartbeat,
                max,
                hurried: max.min(heartbeat),
            },
        );
        client.node_check = Some(heartbeat * NODE_CHECK_BEATS);
        Self {
            target,
            client,
            conn: None,
            sharing,
            heartbeat,
            watchful_until: Instant::now(),
        }
    }

    /// Resets the backoff when a call comes, because the link is then known to work. A probe does not
    /// count, since a link that drops at once gets probes too.
    pub(super) fn note(&mut self, frame: &Object, now: Instant) {
        if frame
            .get::<String>("tool")
            .is_some_and(|tool| !tool.starts_with(control::PREFIX))
        {
            self.client.carried_result();
            self.set_busy(true, now);
        }
    }

    /// The host cannot tell whether its last reply arrived, or whether the next call was lost on its
    /// way. So it stays watchful for a while after its last call.
    pub(super) fn set_busy(&mut self, busy: bool, now: Instant) {
        if busy {
            self.watchful_until = now + self.heartbeat * IDLE_BEATS;
        }
        let pending = now < self.watchful_until;
        self.client.demand = Demand {
            pending,
            waiting: pending,
        };
    }
}
