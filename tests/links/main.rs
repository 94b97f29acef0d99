//! The promises, shown against the real binary on real sockets.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;
