//! Asking each socket on this machine, once, who is there.

use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::join_all;

use crate::config::off_thread;
use crate::link::stream::open::open;
use crate::net::socket::{self, Address};
use crate::wire::{HostInfo, Identity, Object};

/// A host answers as soon as it knows its extension, which takes a second at most.
const PATIENCE: Duration = Duration::from_secs(3);

/// What is behind a socket that takes connections.
pub(crate) enum Occupant {
    Ours(Box<HostInfo>),
    Stock,
    Silent,
}

pub(crate) async fn take(dir: Option<PathBuf>) -> Vec<(Address, Occupant)> {
    let scan = off_thread(move || socket::scan(dir.as_deref())).await;
    let asked = scan.unwrap_or_default().addresses.into_iter().map(ask);
    join_all(asked).await.into_iter().flatten().collect()
}

async fn ask(address: Address) -> Option<(Address, Occupant)> {
    let (mut stream, _) = open(&address).await.ok()?;
    stream.send(Identity::ask("census").encode());
    let answer = async {
        loop {
            let frame = Object::parse(&stream.frame().await.ok()?).unwrap_or_default();
            if let Some(identity) = Identity::from_frame(&frame) {
                return Some(identity.host);
            }
        }
    };
    let occupant = match tokio::time::timeout(PATIENCE, answer).await {
        Ok(Some(Some(host))) => Occupant::Ours(host.into()),
        Ok(Some(None)) => Occupant::Stock,
        Ok(None) | Err(_) => Occupant::Silent,
    };
    Some((address, occupant))
}
