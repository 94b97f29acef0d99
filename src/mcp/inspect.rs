//! Decides whether the bytes of one message may go to rmcp, on stdio and on HTTP alike.
//!
//! rmcp leaves some bad requests unanswered, and their sender would wait for ever. So every message
//! is looked at first, and a request that cannot be served is refused under its own id. The id is
//! found while the bytes stream by, because clients put it last and an oversize message is not kept.

use rmcp::model::{CallToolRequest, ClientJsonRpcMessage, JsonRpcRequest};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wire::{Shape, limits, mend_surrogates};

/// The largest message: the largest arguments, and the fields around them.
pub(super) const MAX_BYTES: usize = limits::REQUEST_FRAME;
/// The deepest nesting in a message, whose arguments lie two levels down.
const MAX_DEPTH: usize = limits::DEPTH + 2;
/// The longest top-level member that is still looked at as a possible `"id":…`.
const MAX_MEMBER: usize = 1024;

/// The most messages in a batch.
const MAX_BATCH: usize = limits::CALLS_PER_SESSION;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// Why a message was not served.
#[derive(Debug)]
pub(super) struct Refusal {
    id: Value,
    code: i32,
    reason: String,
    pub(super) too_large: bool,
    /// JSON-RPC forbids answering a notification or a response.
    pub(super) expects_answer: bool,
}

impl Refusal {
    fn new(id: Value, code: i32, reason: impl Into<String>) -> Self {
        Self {
            id,
            code,
            reason: reason.into(),
            too_large: false,
            expects_answer: true,
        }
    }

    /// For a request whose id another request is using.
    pub(super) fn of_repeated_id() -> Self {
        Self::new(
            Value::Null,
            INVALID_REQUEST,
            "A request repeats an id that is in use; give each its own.",
        )
    }

    /// For a request in a batch that by itself would have got this HTTP status.
    pub(super) fn of_status(id: Value, status: http::StatusCode) -> Self {
        Self::new(
            id,
            INVALID_REQUEST,
            format!("The request was turned away ({status})."),
        )
    }

    /// The JSON-RPC error that says so.
    pub(super) fn to_json(&self) -> Value {
        let error = json!({"code": self.code, "message": format!("{} Nothing ran.", self.reason)});
        json!({"jsonrpc": "2.0", "id": self.id, "error": error})
    }
}

/// What one line or one HTTP body holds.
#[derive(Debug)]
pub(super) enum Received {
    One(Box<ClientJsonRpcMessage>),
    /// A JSON-RPC batch, each member judged by itself.
    Batch(Vec<Result<ClientJsonRpcMessage, Refusal>>),
}

/// One message, taken in piece by piece in bounded memory.
#[derive(Default)]
pub(super) struct PartialMessage {
    kept: Vec<u8>,
    length: usize,
    shape: Shape,
    /// The start of the top-level member being read.
    member: Vec<u8>,
    id: Value,
}

impl PartialMessage {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.length = self.length.saturating_add(bytes.len());
        if self.length <= MAX_BYTES {
            self.kept.extend_from_slice(bytes);
        }
        bytes.iter().for_each(|&byte| self.scan(byte));
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    pub(super) fn is_blank(&self) -> bool {
        self.length <= MAX_BYTES && self.kept.trim_ascii().is_empty()
    }

    fn scan(&mut self, byte: u8) {
        let top_level = self.shape.open == 1;
        self.shape.push(byte);
        if top_level && !self.shape.in_string && matches!(byte, b',' | b'}') {
            self.end_member();
        } else if top_level && self.member.len() < MAX_MEMBER {
            self.member.push(byte);
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let value = member
            .trim_ascii()
            .strip_prefix(br#""id""#)
            .and_then(|rest| rest.trim_ascii().strip_prefix(b":"));
        if let Some(Ok(id @ (Value::Number(_) | Value::String(_)))) =
            value.map(serde_json::from_slice)
        {
            self.id = id;
        }
    }

    /// The message, with lone surrogates replaced, or why it cannot be served.
    pub(super) fn finish(self) -> Result<Received, Refusal> {
        let refuse = |code, reason: String| Refusal::new(self.id.clone(), code, reason);
        if self.length > MAX_BYTES {
            let reason = format!(
                "The message is over the limit of {} MiB.",
                limits::REQUEST >> 20
            );
            return Err(Refusal {
                too_large: true,
                ..refuse(INVALID_REQUEST, reason)
            });
        }
        if self.shape.deepest > MAX_DEPTH {
            let reason = format!(
                "The message is over the limit of {} levels of nesting in arguments.",
                limits::DEPTH
            );
            return Err(refuse(INVALID_REQUEST, reason));
        }
        if self.shape.values > limits::VALUES {
            let reason = format!(
                "The message is over the limit of {} items and fields. Send a long list in several calls.",
                limits::VALUES
            );
            return Err(Refusal {
                too_large: true,
                ..refuse(INVALID_REQUEST, reason)
            });
        }
        let text = str::from_utf8(&self.kept)
            .map_err(|error| refuse(PARSE_ERROR, format!("The message is not UTF-8: {error}.")))?;
        let message: Value = serde_json::from_slice(&mend_surrogates(
            text.trim_start_matches('\u{feff}').as_bytes(),
        ))
        .map_err(|error| refuse(PARSE_ERROR, format!("The message is not JSON: {error}.")))?;
        match message {
            Value::Array(members) if (1..=MAX_BATCH).contains(&members.len()) => Ok(
                Received::Batch(members.into_iter().map(read_member).collect()),
            ),
            Value::Array(_) => Err(refuse(
                INVALID_REQUEST,
                format!("A batch must hold from 1 to {MAX_BATCH} messages."),
            )),
            one => Ok(Received::One(read_message(one, self.id)?.into())),
        }
    }
}

fn read_member(member: Value) -> Result<ClientJsonRpcMessage, Refusal> {
    let id = Some(member["id"].clone())
        .filter(|id| id.is_number() || id.is_string())
        .unwrap_or_default();
    if member["method"] == "initialize" {
        return Err(Refusal::new(
            id,
            INVALID_REQUEST,
            "`initialize` cannot be part of a batch.",
        ));
    }
    read_message(member, id)
}

fn read_message(message: Value, id: Value) -> Result<ClientJsonRpcMessage, Refusal> {
    let has = |key| message.get(key).is_some();
    let is_notification = message["method"].is_string() && !has("id");
    let is_response = !has("method") && (has("result") || has("error"));
    // rmcp would first try a call as each of a dozen other requests.
    if message["method"] == "tools/call"
        && !has("result")
        && !has("error")
        && let Ok(call) = JsonRpcRequest::<CallToolRequest>::deserialize(&message)
    {
        return Ok(ClientJsonRpcMessage::request(call.request.into(), call.id));
    }
    serde_json::from_value(message).map_err(|_| {
            let reason = "The message is not a JSON-RPC request: it needs \"jsonrpc\":\"2.0\", a string or \
                          integer id, a method, and an object as params.";
            Refusal { expects_answer: !is_notification && !is_response, ..Refusal::new(id, INVALID_REQUEST, reason) }
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inspect(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Refusal> {
        let mut incoming = PartialMessage::default();
        bytes.chunks(3).for_each(|piece| incoming.push(piece));
        incoming.finish().map(|received| match received {
            Received::One(message) => *message,
            batch => panic!("{batch:?}"),
        })
    }

    fn nested(levels: usize) -> String {
        let (open, close) = ("[".repeat(levels - 2), "]".repeat(levels - 2));
        format!(
            r#"{{"method":"x","params":{{"id":1,"s":"\"[{{","a":{open}{close}}},"jsonrpc":"2.0", "id" : "a,}}"}}"#
        )
    }

    #[test]
    fn nesting_is_served_up_to_the_limit_and_refused_under_the_outer_id() {
        assert!(inspect(nested(MAX_DEPTH).as_bytes()).is_ok());
        let refusal = inspect(nested(MAX_DEPTH + 1).as_bytes()).unwrap_err();
        assert_eq!((refusal.id, refusal.code), (json!("a,}"), INVALID_REQUEST));
    }

    #[test]
    fn a_call_is_read_as_rmcp_alone_would_read_it() {
        for rest in [
            r#""id":1,"params":{"name":"find","arguments":{"a":[1]},"_meta":{"progressToken":7}}"#,
            r#""id":"x","params":{"name":"find"}"#,
            r#""id":1,"params":{"name":2}"#,
            r#""id":1,"params":{"name":"find"},"result":{}"#,
            r#""params":{"name":"find"}"#,
        ] {
            let text = format!(r#"{{"jsonrpc":"2.0","method":"tools/call",{rest}}}"#);
            let shown = |message: ClientJsonRpcMessage| (format!("{message:?}"), json!(message));
            assert_eq!(
                inspect(text.as_bytes()).ok().map(shown),
                serde_json::from_str(&text).ok().map(shown),
            );
        }
    }

    #[test]
    fn a_broken_request_keeps_its_id() {
        assert_eq!(inspect(br#"{"id":4,"method":"#).unwrap_err().id, 4);
        assert_eq!(
            inspect(b"{\"method\":\"\xff\",\"id\":5}").unwrap_err().id,
            5
        );
        assert_eq!(
            inspect(br#"{"id":{"a":1},"method":"ping"}"#)
                .unwrap_err()
                .id,
            Value::Null
        );
    }

    #[test]
    fn a_broken_notification_or_response_is_not_answered() {
        assert!(!inspect(br#"{"method":"x"}"#).unwrap_err().expects_answer);
        assert!(
            !inspect(br#"{"id":1,"error":3}"#)
                .unwrap_err()
                .expects_answer
        );
        assert!(inspect(br#"{"id":1}"#).unwrap_err().expects_answer);
    }
}
