//! The relay's links to hosts on this machine: one for each socket, as sockets come and go.

pub(crate) mod census;
mod socket_dialer;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tokio::task::JoinHandle;
use tokio_util::task::TaskTracker;

pub(crate) use self::socket_dialer::START_BROWSER;
use self::socket_dialer::SocketDialer;
use super::liveness::IDLE_BEATS;
use super::retry::Pace;
use super::stream::connection;
use super::{Demand, LinkOpener, Trouble};
use crate::config::Settings;
use crate::net::socket::{self, Address, Scan};
use crate::wire::Path;

/// How often sockets are looked for, and dialled again, while a call has no path.
const HURRIED: Duration = Duration::from_millis(50);
/// How often they are looked for while a call is pending.
const WATCHFUL: Duration = Duration::from_millis(500);
/// How long calls wait for a look at the folders.
const SCAN_PATIENCE: Duration = Duration::from_secs(2);

/// Finds sockets, and keeps a link going for each.
pub(crate) struct Discovery {
    dir: Option<PathBuf>,
    pace: Pace,
    opener: LinkOpener,
    tasks: TaskTracker,
    links: BTreeMap<Address, JoinHandle<()>>,
    scanned: Instant,
    /// A look at the folders that has not ended.
    scanning: Option<JoinHandle<Scan>>,
}

impl Discovery {
    pub(crate) fn new(settings: &Settings, opener: LinkOpener, tasks: TaskTracker) -> Self {
        let max = settings.backoff_max;
        Self {
            dir: settings.socket_dir.clone(),
            pace: Pace {
                heartbeat: settings.heartbeat,
                max,
                hurried: HURRIED.min(max),
            },
            opener,
            tasks,
            links: BTreeMap::new(),
            scanned: Instant::now(),
            scanning: None,
        }
    }

    /// Looks only in this folder from now on.
    pub(crate) fn confine_to(&mut self, dir: PathBuf) {
        self.dir = Some(dir);
    }

    /// When to look again. An idle relay is in no hurry, as its next call makes a look due.
    pub(crate) fn due(&self, demand: Demand) -> Instant {
        self.scanned
            + if demand.waiting {
                HURRIED
            } else if demand.pending {
                WATCHFUL
            } else {
                (self.pace.heartbeat * IDLE_BEATS).max(WATCHFUL)
            }
    }

    /// Looks at the folders on another thread. A look that hangs is waited for only once.
    async fn list_sockets(&mut self) -> Scan {
        if self.scanning.as_ref().is_none_or(JoinHandle::is_finished) {
            let dir = self.dir.clone();
            let scanning = tokio::task::spawn_blocking(move || socket::scan(dir.as_deref()));
            let scanning = self.scanning.insert(scanning);
            if let Ok(Ok(scan)) = tokio::time::timeout(SCAN_PATIENCE, scanning).await {
                return scan;
            }
        }
        Scan {
            problems: vec!["reading a folder of sockets blocks, as a hung mount does".into()],
            ..Scan::default()
        }
    }

    /// Opens a link to each new socket. Returns what to say if none of them leads anywhere.
    pub(crate) async fn scan(&mut self) -> Trouble {
        let scan = self.list_sockets().await;
        self.scanned = Instant::now();
        self.links.retain(|_, link| !link.is_finished());
        for address in scan.addresses {
            self.links.entry(address).or_insert_with_key(|address| {
                let router = self.opener.open(Path::Local, address.to_string());
                let dialer = SocketDialer::new(address.clone());
                self.tasks
                    .spawn(connection::run(router, dialer, self.pace, 0))
            });
        }
        if scan.problems.is_empty() {
            Trouble::new(
                format!(
                    "there is no host's socket in {}",
                    scan.looked_in.join(" or ")
                ),
                START_BROWSER,
            )
        } else {
            Trouble::new(
                scan.problems.join("; "),
                "Give this process access to the folder, or set BRIDGE_SOCKET_DIR.",
            )
            .lasting()
        }
    }
}
