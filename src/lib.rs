//! Connects coding agents to a person's logged-in Chrome.
//!
//! A [`Relay`] keeps two paths to the browser warm: a WebSocket to a bridge, and the socket of the
//! browser's native host. A [`Session`] makes calls through it. A reply reaches only the call that
//! asked for it, no action runs twice, and every call ends by its deadline.
//!
//! ```no_run
//! use serde_json::json;
//! use tabrelay::{Outcome, Relay, SessionOptions, Settings};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), tabrelay::ConfigError> {
//! let relay = Relay::start(&Settings::load()?)?;
//! let session = relay.session(&SessionOptions::default());
//! let result = session.call("navigate", json!({"url": "example.com"})).await;
//! if result.outcome == Some(Outcome::Unknown) {
//!     eprintln!("it may have run; look before repeating it");
//! }
//! println!("{}", result.text());
//! relay.shutdown().await;
//! # Ok(())
//! # }
//! ```
//!
//! To read the source, start with `router/mod.rs`; `docs/architecture.md` has the map.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::print_stdout)]

mod action_log;
mod bridge;
mod browser;
mod cli;
mod config;
mod doctor;
mod files;
mod host;
mod ids;
#[cfg(test)]
mod layers;
mod link;
mod mcp;
mod memory;
mod net;
mod pdf;
#[cfg(test)]
mod reference;
mod relay;
mod router;
mod rules;
mod script;
mod session;
mod setup;
mod share;
#[cfg(test)]
mod sim;
mod tools;
mod wire;

pub use crate::cli::main;
pub use crate::config::{ConfigError, Settings};
pub use crate::relay::{Relay, SessionOptions};
pub use crate::session::{Block, Session, ToolResult};
pub use crate::wire::{Outcome, Path};
