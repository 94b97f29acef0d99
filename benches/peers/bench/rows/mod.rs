//! What is measured against the mock browser. Each function starts its own processes and prints its rows.

mod calls;
mod cut;
mod resources;

pub(super) use calls::{bridge, host, large, local, small, start};
pub(super) use cut::cut;
pub(super) use resources::{crowd, idle, peak};
