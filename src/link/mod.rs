//! Connections, and keeping them alive.
//!
//! A relay has five kinds of link: `cloud` to a bridge, `sealed` through a bridge to a paired host,
//! `local` to a host's socket, `command` to a host through a child's stdio, and `claude` through that
//! program. Each exchanges `messages` with the router. The middle three share `stream`.
//! `bridge_client` holds a connection to a bridge, for the relay and for the host alike. What decides
//! (`liveness`, `retry`, each `protocol`) is plain state on injected time, and the bytes are moved by `net`.

pub(crate) mod bridge_client;
pub(crate) mod claude;
pub(crate) mod cloud;
pub(crate) mod command;
pub(crate) mod greeting;
pub(crate) mod liveness;
pub(crate) mod local;
mod messages;
pub(crate) mod retry;
pub(crate) mod sealed;
pub(crate) mod stream;

use std::time::Instant;

pub(crate) use self::liveness::{Liveness, Signal};
pub(crate) use self::messages::{
    Command, Demand, Event, Gate, LinkId, LinkOpener, Offer, Order, Report, RouteNo, RouterHandle,
    SETTLE, SILENCE, Say, Trouble,
};

/// Sleeps until a state machine's deadline, or for ever if it has none.
pub(crate) async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}

/// Awaits a future that may not be there, without taking it. Cancel-safe.
pub(crate) async fn maybe<F: Future + Unpin>(future: &mut Option<F>) -> F::Output {
    let output = match future {
        Some(future) => future.await,
        None => std::future::pending().await,
    };
    *future = None;
    output
}
