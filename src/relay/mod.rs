//! The library's front door.

mod agent;
