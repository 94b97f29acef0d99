//! What differs by platform. `scripts/system/platforms` builds what these need, and runs them as root.

#[path = "../support/mod.rs"]
mod support;

mod linux;
mod windows;
