//! Messages between a link and the router: their `content`, which plain state reads and writes, and
//! the `channels` that carry them between tasks.

mod channels;
mod content;

pub(crate) use self::channels::{LinkOpener, Order, Report, RouterHandle};
pub(crate) use self::content::{
    Command, Demand, Event, Gate, LinkId, Offer, RouteNo, SETTLE, SILENCE, Say, Trouble,
};
