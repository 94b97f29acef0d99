//! Reaching a host through its socket, for as long as the socket is there.

use std::io::ErrorKind;

use crate::ids::Epoch;
use crate::link::Trouble;
use crate::link::stream::dialer::{Dialer, Dialled, Missed};
use crate::link::stream::open::{Peer, open};
use crate::net::socket::Address;
use crate::wire::HostInfo;

pub(crate) const START_BROWSER: &str = "Open the browser with its extension enabled (for a profile of tabrelay's own, run \
    `tabrelay browser NAME`). If it is open, its extension may be restarting: call again, and if \
    that fails too, run `tabrelay doctor`.";

pub(super) struct SocketDialer {
    address: Address,
    /// What the present stream leads to.
    peer: Peer,
    /// Which binding last answered as our host.
    ours: Option<String>,
    /// The epoch of a host that itself listened on the socket, and so has ended if nobody does.
    /// The companion's epoch outlives its hosts.
    listener: Option<Epoch>,
}

impl SocketDialer {
    pub(super) fn new(address: Address) -> Self {
        Self {
            address,
            peer: Default::default(),
            ours: None,
            listener: None,
        }
    }
}

impl Dialer for SocketDialer {
    async fn dial(&mut self) -> Result<Dialled, Missed> {
        let error = match open(&self.address).await {
            Ok((stream, peer)) => {
                self.peer = peer;
                return Ok(Dialled {
                    stream,
                    is_ours: self.ours.as_ref() == Some(&self.peer.instance),
                    socket: Some(self.address.clone()),
                });
            }
            Err(error) => error,
        };
        let address = &self.address;
        let (what, has_ended) = match error.kind() {
            ErrorKind::NotFound => (None, true),
            ErrorKind::ConnectionRefused => {
                (Some(format!("the host of {address} has ended")), true)
            }
            ErrorKind::TimedOut => {
                let what = format!("the host at {address} accepts no connection");
                (Some(what), false)
            }
            _ => (Some(error.to_string()), false),
        };
        Err(Missed {
            trouble: what.map(|what| Trouble::new(what, START_BROWSER)),
            hold: None,
            host_gone: self.listener.take_if(|_| has_ended),
        })
    }

    async fn explain(&mut self, why: &str) -> Trouble {
        let what = format!(
            "the connection to the host at {} ended: {why}",
            self.address
        );
        Trouble::new(what, START_BROWSER)
    }

    fn note_host(&mut self, host: &HostInfo) {
        let Peer { instance, pid } = &self.peer;
        if self.ours.as_ref() != Some(instance) || self.listener.as_ref() != Some(&host.epoch) {
            self.ours = Some(instance.clone());
            self.listener =
                (*pid == Some(host.pid) && !host.is_companion()).then(|| host.epoch.clone());
        }
    }
}
