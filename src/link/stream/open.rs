//! Opening a connection to a host's socket.

use std::io;
use std::time::Duration;

use crate::net::framed::Framed;
use crate::net::socket::{self, Address};
use crate::net::ws::Io;
use crate::wire::framing::{Decoder, HEAD};
use crate::wire::limits;

/// For connecting, and for the last frames to be written.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);

/// A stream on which a host answers, whatever carries it.
pub(crate) type HostStream = Framed<Box<dyn Io>>;

/// Frames a stream that leads to a host.
pub(crate) fn frame(stream: impl Io + 'static) -> HostStream {
    Framed::new(Box::new(stream), Decoder::new(limits::REPLY_FRAME, HEAD))
}

/// What is at the other end of a new connection.
#[derive(Default)]
pub(crate) struct Peer {
    /// The [`Address::instance`] that was there just after it was made.
    pub(crate) instance: String,
    /// Its process, if this one can see it.
    pub(crate) pid: Option<u32>,
}

pub(crate) async fn open(address: &Address) -> io::Result<(HostStream, Peer)> {
    // Connecting looks up the socket's path, which may be on a mount that hangs.
    let (address, runtime) = (address.clone(), tokio::runtime::Handle::current());
    let connect = move || {
        let stream = runtime.block_on(socket::connect(&address));
        stream.map(|stream| (stream, address.instance()))
    };
    let connecting = tokio::task::spawn_blocking(connect);
    let (stream, instance) = tokio::time::timeout(PATIENCE, connecting).await???;
    let pid = stream.peer_pid();
    Ok((frame(stream), Peer { instance, pid }))
}
