//! Connections, and keeping them alive.

pub(crate) mod dial;
pub(crate) mod framed;
pub(crate) mod liveness;
mod pipe;
mod port;
pub(crate) mod retry;
pub(crate) mod socket;
pub(crate) mod ws;

pub(crate) use self::liveness::{Liveness, Signal};
pub(crate) use self::pipe::Received;
pub(crate) use self::port::{
    Command, Demand, Event, Gate, Hub, LinkId, Offer, Order, Port, Report, RouteNo, Trouble,
};
