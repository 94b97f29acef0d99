//! MCP, and the only place that knows rmcp.
//!
//! As a server it speaks on [`stdio`] or over [`http`], in every revision that rmcp knows.
//! `initialize` and `tools/list` never wait for a browser.

mod ask;
mod batch;
mod client;
mod exchange;
mod guard;
pub(crate) mod http;
mod http_body;
mod http_connections;
mod http_sessions;
mod http_tenant;
mod inspect;
mod roots;
mod server;
pub(crate) mod stdio;
mod tenant;
mod tokens;

use std::time::Duration;

pub(crate) use self::exchange::to_mcp;
use crate::relay::{Relay, SessionOptions};
use crate::session::{Agent, Audience, RunSlots, Session};

/// Where a server's calls go.
#[derive(Clone)]
pub(crate) struct Backend {
    pub(crate) relay: Relay,
    pub(crate) options: SessionOptions,
    pub(crate) audience: Audience,
    pub(crate) call_timeout: Duration,
    /// The name of the token that a client of `--http` came with.
    pub(crate) tenant: Option<String>,
    pub(crate) run_slots: RunSlots,
}

impl Backend {
    pub(crate) fn session(&self, mut agent: Agent) -> Session {
        if let Some(tenant) = &self.tenant {
            agent.put_under(tenant);
        }
        self.relay
            .session_for(self.audience, agent, &self.options, self.run_slots.clone())
    }
}
