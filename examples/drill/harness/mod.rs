//! The reconnect harness: real processes under steady load, faults from a scenario file, and a verdict.
//!
//! Each leg is a fault proxy. Every call carries a marker of its own, which the extension records and returns, so a
//! reply can be matched to its call and a run to its click. Times are measured and reported, but never judged: a
//! scenario fails only on a broken promise, or on an expected event that does not come at all.

mod chaos;
mod command;
mod director;
mod load;
mod report;
mod rig;
mod scenario;
mod second;
mod step;
mod tally;

pub use command::Command;
