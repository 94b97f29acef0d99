//! What all connections share: who may enter which room, and the rooms in use.
//!
//! A token is checked and its bearer seated under one lock, and a new rooms file is put in force
//! under the same lock, so that no connection slips in past the removal of its room.

use std::{
    collections::HashMap,
    net::IpAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant, UNIX_EPOCH},
};

use secrecy::ExposeSecret;

use super::{
    BridgeError, Close, Policy,
    budget::Pool,
    hello::{Hello, Role},
    live::{LiveRoom, Member},
    lock,
    logins::Logins,
    metrics::Metrics,
    outbox::Outbox,
    room::{PeerId, Room},
    rooms_file::{RoomsFile, TokenHash},
    watched::Watched,
};
use crate::ids;

/// How long a login waits for a look at the rooms file.
const RELOAD_PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Hub {
    pub(super) policy: Policy,
    pub(super) node: Arc<str>,
    pub(super) metrics: Arc<Metrics>,
    pool: Arc<Pool>,
    /// `None` on a bridge without tokens.
    rooms_file: Option<Arc<tokio::sync::Mutex<Watched>>>,
    state: Mutex<State>,
}

struct State {
    listed: RoomsFile,
    logins: Logins,
    rooms: HashMap<Arc<str>, RoomInUse>,
    seats: usize,
    is_draining: bool,
}

struct RoomInUse {
    live: Arc<LiveRoom>,
    /// How many seats refer to it.
    seats: usize,
    /// The latest connection of each browser, by its device id.
    browsers: Vec<(String, PeerId)>,
    /// The ends of sealed links. They are not in `live`, which would send them the room's frames.
    ends: Vec<(PeerId, Member)>,
}

impl RoomInUse {
    fn close_where(&self, close: Close, matches: impl Fn(&Member) -> bool) {
        self.close_ends_where(close, &matches);
        self.live.close_where(close, matches);
    }

    fn close_ends_where(&self, close: Close, matches: impl Fn(&Member) -> bool) {
        for (_, end) in self.ends.iter().filter(|(_, end)| matches(end)) {
            end.outbox.close(close);
        }
    }

    /// What counts against the room's limit. A sealed link counts once, at its agent's end.
    fn connections(&self) -> usize {
        let links = self.ends.iter().filter(|(_, end)| end.role == Role::Agent);
        self.live.inspect(Room::len) + links.count()
    }
}

/// Who asked for which room.
pub(super) struct Visitor {
    pub(super) room: Arc<str>,
    pub(super) address: IpAddr,
}

/// One connection's place in a room. It counts against the limits until it is dropped.
pub(super) struct Seat {
    pub(super) hub: Arc<Hub>,
    pub(super) room: Arc<LiveRoom>,
    pub(super) peer: PeerId,
    pub(super) role: Role,
    pub(super) takes_binary: bool,
    pub(super) outbox: Arc<Outbox>,
}

impl Hub {
    pub(super) fn new(policy: Policy, rooms_file: Option<PathBuf>) -> Result<Self, BridgeError> {
        let rooms_file = rooms_file.map(Watched::new);
        let listed = rooms_file
            .as_ref()
            .map(|file| RoomsFile::load(file.path()))
            .transpose()?;
        let state = State {
            listed: listed.unwrap_or_default(),
            logins: Logins::new(policy.max_failed_logins),
            rooms: HashMap::new(),
            seats: 0,
            is_draining: false,
        };
        Ok(Self {
            node: ids::random_hex(8).into(),
            metrics: Arc::default(),
            pool: Pool::new(policy.max_buffered, policy.max_room_buffered),
            policy,
            rooms_file: rooms_file.map(|file| Arc::new(file.into())),
            state: Mutex::new(state),
        })
    }

    /// Whether it lets everyone in.
    pub(super) fn is_open(&self) -> bool {
        self.rooms_file.is_none()
    }

    pub(super) fn seat(self: &Arc<Self>, visitor: &Visitor, hello: &Hello) -> Result<Seat, Close> {
        let token = TokenHash::of(hello.token.expose_secret());
        let (name, now) = (&visitor.room, Instant::now());

        let mut state = lock(&self.state);
        if state.logins.is_blocked(visitor.address, name, now) {
            return Err(Close::LOGINS);
        }
        if !self.is_open() && !state.listed.admits(name, hello.role, &token) {
            state.logins.record_failure(visitor.address, name, now);
            return Err(Close::TOKEN);
        }
        self.check_limits(&state, name, hello)?;

        state.seats += 1;
        let room = state.rooms.entry(name.clone()).or_insert_with(|| {
            let room = Room::new(self.node.clone());
            let live = LiveRoom::new(name.clone(), room, self.pool.clone(), self.metrics.clone());
            RoomInUse {
                live: Arc::new(live),
                seats: 0,
                browsers: Vec::new(),
                ends: Vec::new(),
            }
        });
        room.seats += 1;
        self.metrics.connections(hello.role).inc();
        let seat = Seat {
            hub: self.clone(),
            room: room.live.clone(),
            peer: PeerId(fastrand::u64(..)),
            role: hello.role,
            takes_binary: hello.takes_binary,
            outbox: Arc::default(),
        };
        let member = Member {
            role: hello.role,
            token,
            outbox: seat.outbox.clone(),
        };
        if hello.stream.is_some() {
            room.ends.push((seat.peer, member));
            return Ok(seat);
        }
        if let (Role::Browser, Some(device)) = (hello.role, &hello.device) {
            room.browsers.retain(|(known, _)| known != device);
            room.browsers.push((device.clone(), seat.peer));
        }
        let unix_ms = UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64);
        room.live.join(seat.peer, member, hello, unix_ms);
        Ok(seat)
    }

    /// The connection of the browser with this device id.
    pub(super) fn browser(&self, room: &str, device: &str) -> Option<PeerId> {
        let state = lock(&self.state);
        let mut browsers = state.rooms.get(room)?.browsers.iter();
        browsers.find_map(|(known, peer)| (known == device).then_some(*peer))
    }

    fn check_limits(&self, state: &State, name: &str, hello: &Hello) -> Result<(), Close> {
        if state.is_draining {
            return Err(Close::DRAINED);
        }
        if let Some(room) = state.rooms.get(name) {
            let is_host_end = hello.stream.is_some() && hello.role == Role::Browser;
            if hello.stream.is_none() && room.live.inspect(|room| room.needs(hello)) {
                return Ok(());
            } else if !is_host_end && room.connections() >= self.policy.max_room_connections {
                return Err(Close::ROOM_FULL);
            }
        }
        if state.seats >= self.policy.max_connections {
            return Err(Close::BRIDGE_FULL);
        }
        Ok(())
    }

    /// Takes up a changed rooms file, on another thread. If that blocks, this does not wait long.
    pub(super) async fn reload_rooms(self: &Arc<Self>) {
        let Some(file) = self.rooms_file.clone() else {
            return;
        };
        let reload = async {
            let (hub, mut file) = (self.clone(), file.lock_owned().await);
            tokio::task::spawn_blocking(move || hub.reload_rooms_if_changed(&mut file)).await
        };
        let _ = tokio::time::timeout(RELOAD_PATIENCE, reload).await;
    }

    /// A file that cannot be used leaves the last good one in force.
    fn reload_rooms_if_changed(&self, file: &mut Watched) {
        let reloaded = Watched::reload(std::array::from_mut(file), |[file]| {
            let listed = RoomsFile::load(file.path())?;
            let mut state = lock(&self.state);
            for (name, room) in &state.rooms {
                room.close_where(Close::TOKEN, |member| {
                    !listed.admits(name, member.role, &member.token)
                });
            }
            tracing::info!(rooms = listed.names().count(), "rooms reloaded");
            state.listed = listed;
            Ok(())
        });
        if let Err(error) = reloaded {
            self.report_failed_reload(&error);
        }
    }

    pub(super) fn report_failed_reload(&self, error: &BridgeError) {
        self.metrics.failed_reloads.inc();
        tracing::error!(%error, "reload failed; the last good version stays in force");
    }

    pub(super) fn sweep(&self) {
        lock(&self.state).logins.sweep(Instant::now());
    }

    /// Admits no one from now on and ends the rooms that are quiet, or all if `is_overdue`.
    /// Returns how many connections are left.
    pub(super) fn drain(&self, is_overdue: bool) -> usize {
        let mut state = lock(&self.state);
        state.is_draining = true;
        for room in state.rooms.values() {
            if is_overdue {
                room.close_where(Close::DRAINED, |_| true);
            } else {
                // What is under way on a sealed link cannot be seen, and its relay resumes it.
                room.close_ends_where(Close::DRAINED, |_| true);
                room.live.drain();
            }
        }
        state.seats
    }

    pub(super) fn render_metrics(&self) -> String {
        let rooms = lock(&self.state).rooms.len();
        self.metrics.render(rooms, self.pool.held())
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.room.close(self.peer, Close::LEFT);
        self.hub.metrics.connections(self.role).dec();
        let mut state = lock(&self.hub.state);
        state.seats -= 1;
        if let Some(room) = state.rooms.get_mut(&self.room.name) {
            room.browsers.retain(|(_, peer)| *peer != self.peer);
            room.ends.retain(|(peer, _)| *peer != self.peer);
            room.seats -= 1;
            if room.seats == 0 {
                state.rooms.remove(&self.room.name);
            }
        }
    }
}
