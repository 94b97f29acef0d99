//! What a relay says to a host over a stream of bytes, whatever carries it.
//!
//! The `local`, `sealed` and `command` links each supply a [`dialer::Dialer`], and `connection`
//! drives the rest.

pub(super) mod connection;
pub(super) mod dialer;
pub(crate) mod open;
mod protocol;
mod turn_file;
pub(crate) mod turn_taker;
mod turns;

#[cfg(test)]
pub(crate) use self::protocol::StreamProtocol;
