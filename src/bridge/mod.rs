//! The bridge: a meeting point for agents and browsers, speaking the stock protocol at `/chrome/ROOM`.
//!
//! A connection passes `server` (accept), `requests` (HTTP), `admission` (`connect`) and `hub` (tokens
//! and limits), and then runs in `connection`. `room` decides where each frame goes, and `live`
//! queues it within the room's `budget`. The two ends of a sealed link run in `splice` instead.
//!
//! Rooms share nothing but the totals, and nobody ever waits for a reader. A frame is passed on,
//! refused in words, or lost with a connection that is closed: never dropped while the link goes on.

mod admission;
mod budget;
mod certificate;
mod close;
mod connection;
pub(crate) mod embedded;
pub(crate) mod hello;
mod hub;
mod live;
mod logins;
mod metrics;
mod outbox;
mod permit;
mod rate;
mod requests;
pub(crate) mod room;
mod rooms_file;
mod server;
mod socket;
mod splice;
mod watched;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(crate) use self::certificate::TlsFiles;
pub(crate) use self::close::Close;
pub(crate) use self::rate::RateLimit;
pub(crate) use self::rooms_file::{RoomsFile, RoomsFileError};
pub(crate) use self::server::Server;
use crate::wire::limits;

/// What an operator can set. `tabrelay bridge --help` explains each.
#[derive(Debug, Clone)]
pub(crate) struct Policy {
    pub(crate) heartbeat: Duration,
    pub(crate) handshake_timeout: Duration,
    pub(crate) max_failed_logins: u32,
    pub(crate) max_connections: usize,
    pub(crate) max_room_connections: usize,
    pub(crate) max_frame: usize,
    pub(crate) max_buffered: usize,
    pub(crate) max_room_buffered: usize,
    pub(crate) room_rate: RateLimit,
    pub(crate) behind_proxy: bool,
    pub(crate) open_metrics: bool,
}

impl Policy {
    pub(crate) fn new(heartbeat: Duration) -> Self {
        Self {
            heartbeat,
            handshake_timeout: Duration::from_secs(10),
            max_failed_logins: 20,
            max_connections: 16_000,
            max_room_connections: 256,
            max_frame: limits::REPLY_FRAME,
            max_buffered: 2 << 30,
            max_room_buffered: 512 << 20,
            room_rate: RateLimit::default(),
            behind_proxy: false,
            open_metrics: false,
        }
    }
}

/// Why a bridge cannot start, or cannot take up a changed file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BridgeError {
    #[error("--no-auth works on loopback only, and {0} is not; use --rooms FILE")]
    OpenOffLoopback(SocketAddr),
    #[error("{0} is already in use; stop what listens there, or choose another port with --listen")]
    PortTaken(SocketAddr),
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        address: SocketAddr,
        cause: std::io::Error,
    },
    #[error(transparent)]
    Rooms(#[from] RoomsFileError),
    #[error("{} cannot be used for TLS: {reason}", path.display())]
    Tls { path: PathBuf, reason: String },
}

/// A panic under one connection must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
