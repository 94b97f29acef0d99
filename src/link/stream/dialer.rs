//! What differs between the ways to reach a host: its socket, a sealed stream, or a child's stdio.

use std::time::Duration;

use super::open::HostStream;
use crate::ids::Epoch;
use crate::link::Trouble;
use crate::net::socket::Address;
use crate::wire::HostInfo;

/// A new stream to a host.
pub(crate) struct Dialled {
    pub(crate) stream: HostStream,
    /// Whether the host is known to be ours, so that silence means a broken connection.
    pub(crate) is_ours: bool,
    /// The host's socket, if it is on this machine. Only there can relays take turns on a stock host.
    pub(crate) socket: Option<Address>,
}

/// Why there is no stream.
#[derive(Default)]
pub(crate) struct Missed {
    /// `None` if there is nothing left to dial, which ends the link.
    pub(crate) trouble: Option<Trouble>,
    /// No dial for this long, unless [`Dialer::news`] comes.
    pub(crate) hold: Option<Duration>,
    /// The epoch of a host that has certainly ended.
    pub(crate) host_gone: Option<Epoch>,
}

impl From<Trouble> for Missed {
    fn from(trouble: Trouble) -> Self {
        Self {
            trouble: Some(trouble),
            ..Self::default()
        }
    }
}

/// Makes streams to one host, one at a time.
pub(crate) trait Dialer: Send {
    /// It has a time limit of its own.
    fn dial(&mut self) -> impl Future<Output = Result<Dialled, Missed>> + Send;

    /// What to tell people of a stream that has ended for this reason, and has been dropped.
    fn explain(&mut self, why: &str) -> impl Future<Output = Trouble> + Send;

    /// The host on the present stream says this of itself.
    fn note_host(&mut self, _: &HostInfo) {}

    /// Waits for a sign that a dial is worth making at once. Cancel-safe.
    fn news(&mut self) -> impl Future<Output = ()> + Send {
        std::future::pending()
    }

    /// Resolves when the present stream should be given up, with the reason. Cancel-safe.
    fn misplaced(&mut self) -> impl Future<Output = String> + Send {
        std::future::pending()
    }

    /// The relay is ending, and the last stream has been dropped.
    fn finish(&mut self) -> impl Future<Output = ()> + Send {
        async {}
    }
}
