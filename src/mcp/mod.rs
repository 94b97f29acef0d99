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
mod http_sessions;
mod http_tenant;
mod inspect;
mod server;
pub(crate) mod stdio;
mod tenant;

use std::time::Duration;

pub(crate) use self::exchange::to_mcp;
use crate::relay::{Relay, SessionOptions};
use crate::session::{Agent, Audience, Session};

/// Where a server's calls go.
#[derive(Clone)]
pub(crate) struct Backend {
    pub(crate) relay: Relay,
    pub(crate) options: SessionOptions,
    pub(crate) audience: Audience,
    pub(crate) call_timeout: Duration,
}

impl Backend {
    pub(crate) fn session(&self, agent: Agent) -> Session {
        self.relay.session_for(self.audience, agent, &self.options)
    }
}
