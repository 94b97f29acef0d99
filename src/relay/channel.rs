//! One session's handle on the router. The work on the agent's side is built on it, in `session`.

use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::driver::{Message, Waiter};
use super::{Relay, session_names};
use crate::ids::{self, DeviceId};
use crate::router::{
    Call, Choice, Delivered, Failure, RouteId, Seq, SessionId, SessionSpec, Status,
};
use crate::wire::{Outcome, Prompt, Tabs, control};

/// The name travels with every call, in the little room that a frame has beside its arguments.
const MAX_AGENT_NAME: usize = 64;

/// How to open a session.
#[derive(Clone, Debug, Default)]
pub struct SessionOptions {
    pub(crate) name: Option<String>,
    pub(crate) browser: Option<String>,
}

impl SessionOptions {
    /// Keeps the session's tabs when it ends, for the next session of this name.
    #[must_use]
    pub fn name(mut self, name: &str) -> Self {
        self.name = Some(name.to_owned());
        self
    }

    /// Uses only the browser with this id or name, in place of the one that `BRIDGE_BROWSER` names.
    #[must_use]
    pub fn browser(mut self, browser: &str) -> Self {
        self.browser = Some(browser.to_owned());
        self
    }
}

/// News of a call that has not ended.
pub(crate) enum Notice {
    /// It is waiting for this.
    Progress(String),
    Permission(Permission),
}

/// A prompt that holds up its call, deadline included. Dropping it says no.
pub(crate) struct Permission {
    pub(crate) prompt: Prompt,
    pub(super) seq: Seq,
    pub(super) route: RouteId,
    pub(super) allowed: bool,
    pub(super) relay: Relay,
}

impl Permission {
    /// Gives the person's answer, and the call its time afresh.
    pub(crate) fn answer(mut self, allowed: bool) {
        self.allowed = allowed;
    }
}

impl Drop for Permission {
    fn drop(&mut self) {
        self.relay.tell(Message::Permit {
            seq: self.seq,
            route: self.route,
            request_id: std::mem::take(&mut self.prompt.request_id),
            allowed: self.allowed,
        });
    }
}

/// A session as the router knows it. Dropping it ends the session.
pub(crate) struct Channel {
    relay: Relay,
    id: SessionId,
    pin: Option<String>,
}

impl Channel {
    /// A session that `is_alone` in its process stands for the agent that started the process.
    pub(super) fn open(
        relay: Relay,
        id: SessionId,
        options: &SessionOptions,
        is_alone: bool,
    ) -> Self {
        let is_unnamed = options.name.is_none();
        let pin = options.browser.clone();
        let pin = pin.or_else(|| relay.settings().browser.clone());
        let spec = SessionSpec {
            scope_id: (is_unnamed && relay.0.scoped).then(|| ids::random_hex(16)),
            named: !is_unnamed,
            pin: pin.clone(),
            is_launched: relay.launches(),
            agent_key: (is_unnamed && is_alone).then(session_names::agent_key),
        };
        relay.tell(Message::Session(id, spec));
        Self { relay, id, pin }
    }

    /// Gives a named session its id and the browser that it had. It must come before the first call.
    pub(crate) fn resume(&self, scope_id: String, choice: Option<Choice>) {
        let scope_id = Some(scope_id).filter(|_| self.relay.0.scoped);
        self.relay.tell(Message::Resume(self.id, scope_id, choice));
    }

    /// The session's browser, once it has one.
    pub(crate) async fn choice(&self) -> Option<Choice> {
        self.relay.ask(|to| Message::Choice(self.id, to)).await?
    }

    /// The id or name of the only browser that the session may use.
    pub(crate) fn pin(&self) -> Option<&str> {
        self.pin.as_deref()
    }

    pub(crate) fn relay(&self) -> &Relay {
        &self.relay
    }

    /// Sends one call to the session's browser. Calls keep the order in which this is called, not
    /// that in which they are awaited. Dropping the future cancels the call.
    pub(crate) fn send(
        &self,
        call: Call,
        deadline: Instant,
        notices: Option<mpsc::UnboundedSender<Notice>>,
    ) -> impl Future<Output = Result<Delivered, Failure>> + Send + use<> {
        let submitted =
            (!call.tool.starts_with(control::PREFIX)).then(|| self.submit(call, deadline, notices));
        async move {
            let reserved = Failure {
                outcome: Outcome::NotSent,
                message: "The call failed: its tool's name is reserved for the host. It did not run. Use a listed tool.".into(),
            };
            submitted.ok_or(reserved)?.await
        }
    }

    pub(super) fn submit(
        &self,
        call: Call,
        deadline: Instant,
        notices: Option<mpsc::UnboundedSender<Notice>>,
    ) -> impl Future<Output = Result<Delivered, Failure>> + Send + use<> {
        let (done, result) = oneshot::channel();
        let relay = self.relay.clone();
        let notices = notices.map(|notices| (notices, relay.clone()));
        relay.tell(Message::Call(
            self.id,
            call,
            deadline,
            Waiter { done, notices },
        ));
        let mut open = OpenCall { result, relay };
        async move {
            let open = &mut open;
            (&mut open.result).await.unwrap_or_else(|_| {
                Err(Failure {
                    outcome: Outcome::Unknown,
                    message:
                        "The call failed: its session or relay ended. It may or may not have run. \
                              Look at the page before you repeat it."
                            .into(),
                })
            })
        }
    }

    /// Gives the calls from now on the agent's own name, cut to [`MAX_AGENT_NAME`] characters.
    pub(crate) fn name_agent(&self, name: &str) {
        let name = name.chars().take(MAX_AGENT_NAME).collect();
        self.relay.tell(Message::Agent(self.id, name));
    }

    /// Moves the session to this browser, for the calls from now on.
    pub(crate) fn select(&self, browser: &DeviceId) {
        self.relay.tell(Message::Select(self.id, browser.clone()));
    }

    /// Asks, in every stock extension on the bridge, which browser to use. It waits for ever.
    pub(crate) async fn pair(&self) -> Option<DeviceId> {
        self.relay.ask(Message::Pair).await
    }

    /// Sets the group that `session_scope` names, and the tabs by which the browser is recognised
    /// on a path where it gives no id.
    pub(crate) fn remember_tabs(&self, tabs: Tabs) {
        self.relay.tell(Message::Tabs(self.id, tabs));
    }

    /// Like [`Relay::status_within`], with the session's own browser marked.
    pub(crate) async fn status(&self, patience: Duration) -> Status {
        self.relay.status_for(Some(self.id), patience).await
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.relay.tell(Message::EndSession(self.id));
    }
}

/// Cancels its call if it is dropped before the end.
struct OpenCall {
    result: oneshot::Receiver<Result<Delivered, Failure>>,
    relay: Relay,
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        if !self.result.is_terminated() {
            self.result.close();
            self.relay.tell(Message::Sweep);
        }
    }
}
