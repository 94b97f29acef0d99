//! What comes back for a copy of a call, in either dialect.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::pieces::Span;
use super::{Dialect, Json, Object, control};
use crate::ids::{DeviceId, Epoch, is_named};

/// Whether a failed call ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It did not run, and never will.
    NotSent,
    /// It may have run.
    Unknown,
}

/// A browser's own reply to a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reply {
    /// A string or an array of blocks, as a rule; else whatever stood in their place.
    pub(crate) content: Json,
    pub(crate) is_error: bool,
    /// Whether a call that failed in the extension reached the page. Only the companion says.
    pub(crate) outcome: Option<Outcome>,
    /// The `result` or `error` that it came in, which a host hands on whole.
    body: Option<Json>,
}

impl Reply {
    pub(crate) fn new(content: Json, is_error: bool) -> Self {
        Self {
            content,
            is_error,
            outcome: None,
            body: None,
        }
    }

    pub(crate) fn text(text: &str, is_error: bool) -> Self {
        Self::new(Json::of(text), is_error)
    }

    /// What stands in for a reply of this size, which is past the limit.
    pub(crate) fn too_large(size: usize) -> Self {
        let text = super::limits::reply_too_large(size);
        let body = Object::default().with("content", &text);
        Self {
            outcome: Some(Outcome::Unknown),
            body: Some(body.with("outcome", Outcome::Unknown).to_json()),
            ..Self::text(&text, true)
        }
    }

    /// The reply in a frame: from `error`, else `result`, else `content`.
    pub(crate) fn from_frame(frame: &Object) -> Option<Self> {
        let flagged = |object: &Object| {
            ["is_error", "isError"]
                .iter()
                .any(|flag| object.get(flag) == Some(true))
        };
        let error = frame.present("error");
        let Some(body) = error.or(frame.present("result")) else {
            let content = frame.raw("content").or(frame.raw("result"))?;
            return Some(Self {
                outcome: frame.get("outcome"),
                ..Self::new(content.clone(), flagged(frame))
            });
        };
        let fields = body.object().unwrap_or_default();
        Some(Self {
            content: fields.raw("content").unwrap_or(body).clone(),
            is_error: error.is_some() || flagged(frame) || flagged(&fields),
            outcome: fields.get("outcome"),
            body: Some(body.clone()),
        })
    }

    /// Like [`Self::from_frame`], for a frame known to be a reply: another shape is shown whole.
    pub(crate) fn from_any(frame: &Object) -> Self {
        Self::from_frame(frame)
            .unwrap_or_else(|| Self::new(frame.to_json(), frame.get("is_error") == Some(true)))
    }

    /// The bytes that it holds.
    pub(crate) fn size(&self) -> usize {
        self.body.as_ref().unwrap_or(&self.content).size()
    }

    fn write(&self, frame: Object, dialect: Dialect) -> Object {
        let content = self.content.clone();
        match dialect {
            Dialect::Bridge => frame
                .with("is_error", self.is_error)
                .with_raw("outcome", self.outcome.as_ref().map(Json::of))
                .with_raw("content", content),
            Dialect::Socket => {
                let wrapped = || Object::default().with_raw("content", content).to_json();
                let name = if self.is_error { "error" } else { "result" };
                frame.with_raw(name, self.body.clone().unwrap_or_else(wrapped))
            }
        }
    }
}

/// A stretch of the content of a reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) span: Span,
    /// Whether no more follow for this copy, be the reply complete or not.
    is_last: bool,
    /// The reply, with the stretch as a string in place of its content.
    part: Reply,
}

impl Piece {
    pub(crate) fn of(reply: &Reply, span: Span, text: &str, is_last: bool) -> Self {
        let part = Reply {
            outcome: reply.outcome,
            ..Reply::new(Json::of_text(text), reply.is_error)
        };
        Self {
            span,
            is_last,
            part,
        }
    }

    pub(crate) fn text(&self) -> Option<String> {
        self.part.content.to_text()
    }

    /// The reply that this is a piece of, given all of its content.
    pub(crate) fn complete(&self, content: Json) -> Reply {
        Reply {
            content,
            ..self.part.clone()
        }
    }
}

/// What our host says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HostInfo {
    pub(crate) protocol: u32,
    pub(crate) version: String,
    pub(crate) epoch: Epoch,
    /// Milliseconds since the epoch began.
    pub(crate) clock: u64,
    /// The host's number for the connection that this went out on.
    pub(crate) via: u64,
    pub(crate) pid: u32,
    pub(crate) platform: String,
    /// The browser's lasting id, if its extension gives one.
    pub(crate) device_id: Option<DeviceId>,
    pub(crate) name: Option<String>,
    /// The largest arguments that reach the extension.
    pub(crate) max_request: usize,
    /// The extension's tools. Only the companion says which it has.
    pub(crate) tools: Option<Vec<String>>,
    /// Whether the companion lets agents onto sites that are not on the person's list.
    pub(crate) allows_any_site: Option<bool>,
}

impl HostInfo {
    /// Whether its extension is ours.
    pub(crate) fn is_companion(&self) -> bool {
        self.tools.is_some()
    }

    /// Its browser's id, or a stand-in.
    pub(crate) fn browser_id(&self) -> DeviceId {
        let id = self.device_id.clone();
        id.unwrap_or_else(|| DeviceId::of_host(&self.epoch))
    }

    /// An id that tells its browser from copies of the same profile.
    pub(crate) fn run_id(&self) -> String {
        format!("{}@{}", self.browser_id(), self.epoch)
    }

    /// Whether this is its browser's name, its id, or the id of any run of it.
    pub(crate) fn answers_to(&self, wanted: &str) -> bool {
        let id = wanted.rsplit_once('@').map_or(wanted, |(id, _)| id);
        self.browser_id().0 == id || is_named(self.name.as_deref(), wanted)
    }
}

/// An extension's request for the person's consent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prompt {
    pub(crate) request_id: String,
    pub(crate) tool_type: Option<String>,
    pub(crate) url: Option<String>,
}

/// What a peer says about one copy of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Reply(Reply),
    Piece(Piece),
    /// The host's verdict on the call, which holds for all its copies.
    Failed(Outcome, String),
    /// This copy was turned away, and sending it again would not help.
    Refused(String),
    /// This copy did not get in, because its route is gone. Another route may take it.
    Bounced,
    /// Like `Bounced`, from a bridge that is about to close: the calls that it has go on.
    Draining,
    /// Like `Bounced`, from a host by whose clock the copy came too late. Later calls may have got in.
    Expired,
    /// The call is waiting for this.
    Progress(String),
    Prompt(Prompt),
    /// The answer to a probe.
    Host(Box<HostInfo>),
}

/// The `tabrelay` field of an answer.
#[derive(Default, Serialize, Deserialize)]
struct Note {
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<HostInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    piece: Option<Span>,
}

const NO_ROUTE: &str = "no_route";
const DRAINING: &str = "draining";
const EXPIRED: &str = "expired";
const VERDICT: &str = "verdict";

impl Answer {
    /// Reads a frame of either dialect; `None` if it says nothing about a call.
    pub(crate) fn from_frame(frame: &Object) -> Option<Self> {
        let (kind, note) = (
            frame.kind(),
            frame.get::<Note>("tabrelay").unwrap_or_default(),
        );
        if let Some(span) = note.piece {
            return Some(Self::Piece(Piece {
                span,
                is_last: kind != "progress",
                part: Reply::from_frame(frame)?,
            }));
        }
        let reply = match kind.as_str() {
            "progress" => return frame.get("message").map(Self::Progress),
            "permission_request" => {
                return Some(Self::Prompt(Prompt {
                    request_id: frame.get("request_id")?,
                    tool_type: frame.get("tool_type"),
                    url: frame.get("url"),
                }));
            }
            "tool_result" | "tool_response" => Reply::from_any(frame),
            "" if frame.raw("method").is_none() => Reply::from_any(frame),
            _ => return None,
        };
        if let Some(host) = note.host {
            return Some(Self::Host(host.into()));
        }
        let Some(outcome) = note.outcome else {
            return Some(Self::Reply(reply));
        };
        let text = text_of(&reply.content);
        Some(match (outcome, note.reason.as_deref()) {
            (Outcome::Unknown, _) | (_, Some(VERDICT)) => Self::Failed(outcome, text),
            (Outcome::NotSent, Some(NO_ROUTE)) => Self::Bounced,
            (Outcome::NotSent, Some(DRAINING)) => Self::Draining,
            (Outcome::NotSent, Some(EXPIRED)) => Self::Expired,
            (Outcome::NotSent, _) => Self::Refused(text),
        })
    }

    /// The frame for a caller that speaks `dialect`, whose `tool_use_id` was `id`. A client that
    /// knows nothing of tabrelay reads every failure as an error result.
    pub(crate) fn to_frame(&self, id: Option<&Json>, dialect: Dialect) -> Bytes {
        let start = |kind: Option<&str>| {
            let frame = kind.map(Object::of_type).unwrap_or_default();
            frame.with_raw("tool_use_id", id.cloned())
        };
        let result = || start((dialect == Dialect::Bridge).then_some("tool_result"));
        let noted =
            |note: Note, reply: Reply| reply.write(result().with("tabrelay", note), dialect);
        let failure = |outcome, reason: Option<&str>, text: &str| {
            let note = Note {
                outcome: Some(outcome),
                reason: reason.map(str::to_owned),
                ..Note::default()
            };
            noted(note, Reply::text(text, true))
        };
        let frame = match self {
            Self::Reply(reply) => reply.write(result(), dialect),
            // A bridge passes on any number of `progress` frames for a call, and expects one result.
            Self::Piece(piece) => {
                let kind = if piece.is_last {
                    "tool_result"
                } else {
                    "progress"
                };
                let note = Note {
                    piece: Some(piece.span),
                    ..Note::default()
                };
                piece
                    .part
                    .write(start(Some(kind)).with("tabrelay", note), Dialect::Bridge)
            }
            Self::Failed(outcome, text) => failure(*outcome, Some(VERDICT), text),
            Self::Refused(text) => failure(Outcome::NotSent, None, text),
            Self::Bounced => failure(
                Outcome::NotSent,
                Some(NO_ROUTE),
                "The browser is not connected.",
            ),
            Self::Draining => failure(
                Outcome::NotSent,
                Some(DRAINING),
                "The bridge is shutting down.",
            ),
            Self::Expired => failure(Outcome::NotSent, Some(EXPIRED), "The call came too late."),
            Self::Progress(message) => start(Some("progress")).with("message", message),
            Self::Prompt(prompt) => start(Some("permission_request"))
                .with("request_id", &prompt.request_id)
                .with("tool_type", &prompt.tool_type)
                .with("url", &prompt.url),
            Self::Host(host) => {
                let note = Note {
                    host: Some(*host.clone()),
                    ..Note::default()
                };
                noted(note, Reply::text("", false))
            }
        };
        frame.encode()
    }
}

/// The text of a failure, which is a string or text blocks.
fn text_of(content: &Json) -> String {
    let value: serde_json::Value = content.parse().unwrap_or_default();
    let text = value.as_str().or(value[0]["text"].as_str());
    text.unwrap_or(content.as_str()).to_owned()
}

/// The reply to `get_bridge_identity`. It may carry no id, so it is known by its content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) device_id: Option<DeviceId>,
    /// There when the host is ours.
    pub(crate) host: Option<HostInfo>,
}

impl Identity {
    /// A real one is small; this spares a second pass over every large reply.
    const MAX_SIZE: usize = 16 << 10;

    /// The question. The `id` shows at once whether the extension echoes ids.
    pub(crate) fn ask(id: &str) -> Object {
        let params = Object::default().with("echo", id).with("tool_use_id", id);
        let params = params.with_raw("tabrelay", Object::default().to_json());
        let frame = Object::default().with("method", control::IDENTITY);
        frame.with_raw("params", params.to_json())
    }

    pub(crate) fn from_frame(frame: &Object) -> Option<Self> {
        let body = frame.present("error").or(frame.present("result"))?;
        let body = Some(body)
            .filter(|body| body.size() <= Self::MAX_SIZE)?
            .object()?;
        let identity = Self {
            device_id: body
                .get("bridge_device_id")
                .filter(|id: &DeviceId| !id.0.is_empty()),
            host: body.get("tabrelay"),
        };
        let known = match body.raw("content") {
            Some(_) => body.get("content") == Some(unknown_method(control::IDENTITY)),
            None => ["bridge_device_id", "echo", "tabrelay"]
                .iter()
                .any(|name| body.raw(name).is_some()),
        };
        known.then_some(identity)
    }

    /// Our host's reply to a question with these `params`.
    pub(crate) fn reply(host: &HostInfo, params: &Object) -> Bytes {
        let result = Object::default()
            .with_raw("bridge_device_id", host.device_id.as_ref().map(Json::of))
            .with_raw("echo", params.raw("echo").cloned())
            .with("tabrelay", host);
        let frame = Object::default().with_raw("tool_use_id", params.raw("tool_use_id").cloned());
        frame.with_raw("result", result.to_json()).encode()
    }
}

/// What an extension says to a method that it lacks.
pub(crate) fn unknown_method(method: &str) -> String {
    format!("Unknown method: {method}")
}
