//! Connects coding agents to a person's logged-in Chrome.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::print_stdout)]

mod bridge;
mod browser;
mod cli;
mod config;
mod doctor;
mod files;
mod host;
mod ids;
mod link;
mod mcp;
mod memory;
mod relay;
mod router;
mod setup;
mod share;
#[cfg(test)]
mod sim;
mod tools;
mod wire;

pub use crate::cli::main;
pub use crate::config::{ConfigError, Settings};
pub use crate::relay::agent::{Block, Session, ToolResult};
pub use crate::relay::{Relay, SessionOptions};
pub use crate::wire::{Outcome, Path};
