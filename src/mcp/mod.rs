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

use tokio::sync::watch;

pub(crate) use self::exchange::to_mcp;
use crate::relay::{Relay, SessionOptions};
use crate::session::{Agent, Audience, Session};

/// Where a server's calls go: a relay that may still be waiting for its browser to start.
#[derive(Clone)]
pub(crate) struct Backend {
    /// Set once, to the relay or to why there is none.
    pub(crate) relay: watch::Receiver<Option<Result<Relay, String>>>,
    pub(crate) options: SessionOptions,
    pub(crate) audience: Audience,
    pub(crate) call_timeout: Duration,
}

impl Backend {
    /// A new session, or why a call cannot be sent.
    pub(crate) async fn session(&self, agent: Agent) -> Result<Session, String> {
        let mut relay = self.relay.clone();
        let started =
            tokio::time::timeout(self.call_timeout, relay.wait_for(Option::is_some)).await;
        match started
            .ok()
            .and_then(Result::ok)
            .and_then(|started| started.clone())
        {
            Some(relay) => Ok(relay?.session_for(self.audience, agent, &self.options)),
            None => Err(
                "The browser that tabrelay is launching has not started yet. Try again shortly."
                    .to_owned(),
            ),
        }
    }
}
