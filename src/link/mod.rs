//! Connections, and keeping them alive.
//!
//! `cloud` and `local` are the relay's two kinds of link, which speak to the router through a
//! `port`. `keeper` holds a connection to a bridge, for the relay and for the host alike. What
//! decides (`liveness`, `retry`, each `talk`) is plain state on injected time.

pub(crate) mod changes;
pub(crate) mod cloud;
pub(crate) mod dial;
pub(crate) mod framed;
mod greeting;
pub(crate) mod keeper;
pub(crate) mod liveness;
pub(crate) mod local;
mod port;
mod received;
pub(crate) mod retry;
pub(crate) mod socket;
pub(crate) mod stdio;
pub(crate) mod ws;

use std::time::Instant;

pub(crate) use self::liveness::{Liveness, Signal};
pub(crate) use self::port::{
    Command, Demand, Event, Gate, Hub, LinkId, Offer, Order, Port, Report, RouteNo, SETTLE, Say,
    Trouble,
};
pub(crate) use self::received::Received;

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
