//! One copy of a call, as either path carries it.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::pieces::PieceTerms;
use super::{Json, Object, PROTOCOL, Process};
use crate::ids::{ClientId, DeviceId, Epoch};

/// Tool names that our host answers itself. They travel as calls, so any bridge routes them.
pub(crate) mod control {
    /// No tool of a browser starts with this.
    pub(crate) const PREFIX: &str = "tabrelay/";
    /// Asks who the host is; the answer proves the whole path.
    pub(crate) const PROBE: &str = "tabrelay/probe";
    /// Cancels the call that its ticket names.
    pub(crate) const CANCEL: &str = "tabrelay/cancel";
    /// Says that an unnamed session is over.
    pub(crate) const END_SESSION: &str = "tabrelay/end_session";
    /// Asks for the host's sessions and calls.
    pub(crate) const STATUS: &str = "tabrelay/status";
    /// Says how much of a large reply has arrived.
    pub(crate) const ACK: &str = "tabrelay/ack";
    /// Carries a piece of a call's arguments.
    pub(crate) const UPLOAD: &str = "tabrelay/upload";
    /// The local method that asks for the browser's device id.
    pub(crate) const IDENTITY: &str = "get_bridge_identity";
}

/// What lets a host run a call once, however many copies of it arrive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) epoch: Epoch,
    pub(crate) client: ClientId,
    pub(crate) seq: u64,
    /// This copy's number within its call. A higher one was written later.
    pub(crate) copy: u32,
    /// The lowest `seq` that the relay still waits for.
    pub(crate) floor: u64,
    /// The last moment to start, in milliseconds on the host's clock. The same in every copy.
    pub(crate) expires: u64,
    /// The host's connection that this copy is meant for. A bridge outlives the host's links, so
    /// without this a copy could arrive on a new link ahead of one that was lost with the old.
    pub(crate) via: u64,
    /// There on the cloud path, where large replies and arguments travel in pieces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pieces: Option<PieceTerms>,
}

/// The session that a call belongs to, and so its tab group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scope {
    pub(crate) session_id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tab_group_id: Option<i64>,
    /// What the agent calls itself, for the extension to show to the person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) agent: Option<String>,
    /// The same for each relay that one agent starts, so that the person's "End" outlasts a restart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) agent_key: Option<String>,
    /// Asks the extension to let the session read pages, and not act on them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) read_only: bool,
}

impl Scope {
    /// A scope that says no more than which session it is.
    pub(crate) fn of(session_id: String) -> Self {
        Self {
            session_id,
            tab_group_id: None,
            agent: None,
            agent_key: None,
            read_only: false,
        }
    }
}

/// A copy of a call, as a relay sends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    /// The `tool_use_id`, fresh for each copy.
    pub(crate) id: String,
    pub(crate) tool: String,
    pub(crate) args: Json,
    pub(crate) scope: Option<Scope>,
    pub(crate) ticket: Option<Ticket>,
}

const CLIENT: &str = "tabrelay";

impl Request {
    /// A call to one of the host's own tools, which belongs to no session.
    pub(crate) fn control(id: String, tool: &str, args: Json) -> Self {
        Self {
            id,
            tool: tool.into(),
            args,
            scope: None,
            ticket: None,
        }
    }

    pub(crate) fn probe(id: String) -> Self {
        Self::control(id, control::PROBE, Object::default().to_json())
    }

    /// The frame for a host's socket.
    pub(crate) fn to_local(&self) -> Bytes {
        let params = self.fields(Object::default().with("client_id", CLIENT));
        let frame = Object::default().with("method", "execute_tool");
        frame.with_raw("params", params.to_json()).encode()
    }

    /// The frame for a bridge. Nothing is ever approved in advance.
    pub(crate) fn to_cloud(&self, target: &DeviceId) -> Bytes {
        let frame = Object::of_type("tool_call")
            .with("client_type", CLIENT)
            .with("target_device_id", target)
            .with("permission_mode", "ask")
            .with("handle_permission_prompts", true);
        self.fields(frame).encode()
    }

    fn fields(&self, object: Object) -> Object {
        // A probe carries the field too: the host answers only if it survived the trip.
        let ours = match &self.ticket {
            Some(ticket) => Some(Json::of(ticket)),
            None => (self.tool == control::PROBE).then(|| Object::default().to_json()),
        };
        let ours = ours.and_then(|ours| ours.object());
        let ours = ours.map(|ours| {
            let ours = ours.with("protocol", PROTOCOL);
            ours.with("process", Process::this()).to_json()
        });
        object
            .with("tool_use_id", &self.id)
            .with("tool", &self.tool)
            .with_raw("session_scope", self.scope.as_ref().map(Json::of))
            .with_raw("tabrelay", ours)
            .with_raw("args", self.args.clone())
    }
}
