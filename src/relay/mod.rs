//! The library's front door: a [`Relay`] keeps the paths warm, and each [`Session`] makes calls
//! through it.
//!
//! One task owns the router (`driver`). Handles are cheap, and send it messages.

mod channel;
mod driver;
mod launcher;
mod session_names;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::sync::{mpsc, oneshot};

pub use self::channel::SessionOptions;
pub(crate) use self::channel::{Channel, Notice, Permission};
use self::driver::{Driver, Message};
pub(crate) use self::launcher::LaunchRequests;
use self::launcher::Launcher;
pub(crate) use self::session_names::scope_id;
use crate::config::{ConfigError, Settings};
use crate::ids::DeviceId;
use crate::link::SILENCE;
use crate::router::{BrowserRow, Call, SessionId, Status};
use crate::wire::control;

/// The connections to browsers, over both paths. Clones share them.
#[derive(Clone)]
pub struct Relay(Arc<Shared>);

struct Shared {
    messages: mpsc::UnboundedSender<Message>,
    settings: Settings,
    /// Whether calls carry a `session_scope`. The `claude` child cannot, and then no path does, or
    /// the two would not see the same tabs.
    scoped: bool,
    launches: bool,
    sessions: AtomicU64,
}

impl Relay {
    /// Starts connecting, and returns at once. Call it inside a Tokio runtime.
    pub fn start(settings: &Settings) -> Result<Self, ConfigError> {
        Self::start_with(settings, None)
    }

    /// Like [`Self::start`], for a relay that asks for its one browser whenever a call lacks it.
    pub(crate) fn start_launching(
        settings: &Settings,
    ) -> Result<(Self, LaunchRequests), ConfigError> {
        let (launcher, requests) = Launcher::new();
        Ok((Self::start_with(settings, Some(launcher))?, requests))
    }

    fn start_with(settings: &Settings, launcher: Option<Launcher>) -> Result<Self, ConfigError> {
        let launches = launcher.is_some();
        let (messages, inbox) = mpsc::unbounded_channel();
        let scoped = settings.claude_path.is_none();
        tokio::spawn(Driver::new(settings, launcher)?.run(inbox));
        Ok(Self(Arc::new(Shared {
            messages,
            settings: settings.clone(),
            scoped,
            launches,
            sessions: AtomicU64::new(0),
        })))
    }

    /// Opens a session in the router, for a question of tabrelay's own to one browser.
    pub(crate) fn channel_to(&self, browser: &DeviceId) -> Channel {
        self.channel(&SessionOptions::default().browser(&browser.0), false)
    }

    /// Opens a session in the router. `is_alone` if this process serves no other agent.
    pub(crate) fn channel(&self, options: &SessionOptions, is_alone: bool) -> Channel {
        let id = SessionId(self.0.sessions.fetch_add(1, Ordering::Relaxed));
        Channel::open(self.clone(), id, options, is_alone)
    }

    /// Ends every session, writes what is still owed to the browsers, and closes the links.
    ///
    /// It takes a moment, unless a call still has its turn on a stock host: that turn is kept until
    /// its reply comes, for five minutes at most, so that no other relay takes the reply for its own.
    pub async fn shutdown(&self) {
        self.ask(Message::Shutdown).await;
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Whether it launches a browser of its own.
    pub(crate) fn launches(&self) -> bool {
        self.0.launches
    }

    /// The deadline of a call that is made now.
    pub(crate) fn deadline(&self) -> Instant {
        Instant::now() + self.settings().call_timeout
    }

    /// The links and browsers, once new links have had a moment to connect.
    pub(crate) async fn status(&self) -> Status {
        self.status_within(SILENCE).await
    }

    /// Like [`Self::status`], giving each new link up to `patience` for its first verdict.
    pub(crate) async fn status_within(&self, patience: Duration) -> Status {
        self.status_for(None, patience).await
    }

    async fn status_for(&self, session: Option<SessionId>, patience: Duration) -> Status {
        let status = self.ask(|reply| Message::Status {
            session,
            patience,
            reply,
        });
        status.await.unwrap_or_default()
    }

    /// Each browser behind a host of ours, with what that host says of its sessions and calls.
    pub(crate) async fn host_status(&self) -> Vec<(BrowserRow, Result<serde_json::Value, String>)> {
        let ours = self
            .status()
            .await
            .browsers
            .into_iter()
            .filter(|row| row.host.is_some());
        let ask = async |row: BrowserRow| {
            let session = self.channel_to(&row.id);
            let status = match session
                .submit(Call::bare_read(control::STATUS), self.deadline(), None)
                .await
            {
                Ok(delivered) => delivered
                    .reply
                    .content
                    .parse()
                    .map_err(|error| error.to_string()),
                Err(failure) => Err(failure.message),
            };
            (row, status)
        };
        join_all(ours.map(ask)).await
    }

    fn tell(&self, message: Message) {
        let _ = self.0.messages.send(message);
    }

    /// `None` once the relay has shut down.
    async fn ask<T>(&self, message: impl FnOnce(oneshot::Sender<T>) -> Message) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.tell(message(reply));
        answer.await.ok()
    }
}
