//! The bridge, `room`, `share`, pairing and `pipe`, as real processes on loopback.
#![cfg(unix)]

mod access;
mod authority;
mod blocked_files;
mod dishonest;
mod limits;
mod long_runs;
mod operation;
mod pairing;
mod pairing_trouble;
mod pipe;
mod rooms;
mod routing;
mod sealed;
mod share;
mod shut_out;
mod team;
mod tls;
