//! What a caller's frame asks for, in either dialect.

use std::cmp::Ordering;

use bytes::Bytes;

use super::conn::Conn;
use crate::ids::DeviceId;
use crate::wire::{
    Dialect, Json, Object, PROTOCOL, Process, Scope, Ticket, VERSION, control, framing, limits,
    unknown_method,
};

/// The host keeps ids for a while, so their length is bounded. A relay's are far shorter.
const MAX_ID: usize = 1024;
const MAX_MACHINE_NAME: usize = 64;
/// How the id of a session that outlives its relay starts. Hex digits follow.
const NAMED: &str = "named-";

/// What the host calls the session with this `sessionId`.
pub(super) fn session_key(session_id: &str) -> String {
    format!("session {session_id}")
}

#[derive(Debug)]
pub(super) enum Incoming {
    Call(Box<CallCopy>),
    /// `get_bridge_identity`, with its `params`.
    Identity(Object),
    /// The connection comes from the machine of this name.
    Remote(String),
    /// A frame that gets this error, under this id.
    Bad(Option<Json>, String),
    /// A frame that needs no answer.
    Nothing,
}

#[derive(Debug)]
pub(super) struct CallCopy {
    /// The caller's `tool_use_id`, whatever its type.
    pub(super) id: Option<Json>,
    pub(super) tool: String,
    pub(super) args: Json,
    pub(super) scope: Option<Scope>,
    pub(super) ticket: Option<Ticket>,
    /// Whether it has a `tabrelay` field, so that its sender understands more than results.
    pub(super) from_relay: bool,
    /// The process of the relay that sent it.
    pub(super) process: Option<Process>,
    /// The `params` for the extension, but for the id.
    pub(super) params: Object,
}

impl Incoming {
    /// `own_id` is the id under which a bridge lists this browser.
    pub(super) fn parse(frame: &Object, dialect: Dialect, own_id: &DeviceId) -> Self {
        if dialect == Dialect::Bridge {
            let for_us = frame
                .get::<DeviceId>("target_device_id")
                .is_none_or(|target| target == *own_id);
            if frame.kind() != "tool_call" || !for_us {
                return Self::Nothing;
            }
            let mut params =
                Object::default().with_raw("client_id", frame.raw("client_type").cloned());
            for name in ["tool", "args", "session_scope", "tool_use_id", "tabrelay"] {
                params = params.with_raw(name, frame.raw(name).cloned());
            }
            return Self::call(params);
        }
        let params = frame
            .raw("params")
            .and_then(Json::object)
            .unwrap_or_default();
        let id = params.raw("tool_use_id").cloned();
        match frame.get::<String>("method").as_deref() {
            Some("execute_tool") => Self::call(params),
            Some(control::IDENTITY) => Self::Identity(params),
            Some(method) => Self::Bad(id, unknown_method(method)),
            None if frame.kind() == "remote" => {
                let name: String = frame.get("machine").unwrap_or_default();
                Self::Remote(name.chars().take(MAX_MACHINE_NAME).collect())
            }
            None if frame.raw("type").is_some() => Self::Nothing,
            None => Self::Bad(id, "the frame has no method".into()),
        }
    }

    /// A local frame that could not be parsed; `head` is its start.
    pub(super) fn unreadable(head: &Bytes, why: String) -> Self {
        const PARAMS: &[u8] = b"\"params\":";
        let head = &head[..head.len().min(framing::HEAD)];
        let params = head
            .windows(PARAMS.len())
            .position(|window| window == PARAMS);
        let id = params.and_then(|at| framing::leading_id(&head[at + PARAMS.len()..]));
        Self::Bad(id.map(Json::of), why)
    }

    fn call(mut params: Object) -> Self {
        let (id, ours) = (params.remove("tool_use_id"), params.remove("tabrelay"));
        let Some(tool) = params.get::<String>("tool") else {
            return Self::Bad(id, "the call names no tool".into());
        };
        if let Some(ours) = ours.as_ref().filter(|_| !tool.starts_with(control::PREFIX))
            && let Err(why) = check_release(ours)
        {
            return Self::Bad(id, why);
        }
        // A relay would resume this call, so it must not run without its ticket.
        let ticket: Option<Ticket> = match ours
            .as_ref()
            .filter(|_| tool != control::PROBE)
            .map(Json::parse)
            .transpose()
        {
            Ok(ticket) => ticket,
            Err(_) => {
                return Self::Bad(
                    id,
                    format!("its ticket is not one that host {VERSION} can read"),
                );
            }
        };
        let scope: Option<Scope> = params.get("session_scope");
        let ids = [
            id.as_ref().map(Json::size),
            scope.as_ref().map(|scope| scope.session_id.len()),
            ticket.as_ref().map(|ticket| ticket.client.0.len()),
        ];
        if ids.into_iter().flatten().any(|len| len > MAX_ID) {
            return Self::Bad(id, format!("one of its ids is longer than {MAX_ID} bytes"));
        }
        let args = params
            .present("args")
            .cloned()
            .unwrap_or_else(|| Object::default().to_json());
        Self::Call(Box::new(CallCopy {
            id,
            tool,
            args,
            scope,
            ticket,
            from_relay: ours.is_some(),
            process: ours.and_then(|ours| ours.object()?.get("process")),
            params,
        }))
    }
}

/// Which side to upgrade, if the relay that sent this `tabrelay` field cannot work with this host.
fn check_release(ours: &Json) -> Result<(), String> {
    let protocol: Option<u32> = ours.object().and_then(|ours| ours.get("protocol"));
    let advice = match protocol.cmp(&Some(PROTOCOL)) {
        Ordering::Less => "Upgrade tabrelay on the agent's machine, and restart the agent",
        Ordering::Equal => return Ok(()),
        Ordering::Greater => "Upgrade tabrelay on the browser's machine",
    };
    Err(format!(
        "the browser's host is tabrelay {VERSION}, which cannot work with this relay. {advice}"
    ))
}

impl CallCopy {
    /// The session whose turn it takes, if it came on `conn`.
    pub(super) fn session(&self, conn: Conn) -> String {
        match (&self.scope, &self.ticket) {
            (Some(scope), _) => session_key(&scope.session_id),
            (None, Some(ticket)) => format!("relay {}", ticket.client),
            (None, None) => format!("connection {conn}"),
        }
    }

    /// The id of its session and the process that this session ends with, if it is unnamed.
    pub(super) fn owner(&self) -> Option<(&str, Process)> {
        let session_id = self.scope.as_ref()?.session_id.as_str();
        Some((session_id, self.process?)).filter(|_| !session_id.starts_with(NAMED))
    }

    /// Puts a machine's tag at the start of a named session's id, so that no machine can reach the
    /// named sessions of another. An honest relay has put it there already.
    pub(super) fn confine_to(&mut self, tag: &str) {
        // The extension would make text of an id of any type, so a scope that was not read is dropped.
        let fields = self.params.remove("session_scope");
        let (Some(scope), Some(fields)) = (&mut self.scope, fields.and_then(|raw| raw.object()))
        else {
            return;
        };
        if let Some(hash) = scope.session_id.strip_prefix(NAMED) {
            let rest: String = hash.chars().skip(tag.len()).collect();
            scope.session_id = format!("{NAMED}{tag}{rest}");
        }
        let fields = fields.with("sessionId", &scope.session_id);
        self.params.set_raw("session_scope", fields.to_json());
    }

    /// Chrome drops what its parser refuses without a word, and the call would never end.
    pub(super) fn check_depth(&self) -> Result<(), String> {
        if self
            .params
            .values()
            .any(|value| value.depth() > limits::DEPTH)
        {
            return Err(format!(
                "its arguments nest more than {} levels deep",
                limits::DEPTH
            ));
        }
        Ok(())
    }
}
