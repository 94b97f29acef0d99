//! One attempt to get into a bridge's room, and what each way of failing means.

use std::time::{Duration, Instant};

use secrecy::{ExposeSecret, SecretString};

use super::Trouble;
use crate::config::{Endpoint, Network};
use crate::net::Received;
use crate::net::dial::dial_with_limit;
use crate::net::ws::Socket;
use crate::net::ws_bytes::MAX_MESSAGE;
use crate::wire::{Object, PONG, limits};

/// The field of `connect` that asks for one end of a stream, in place of a seat in the room.
pub(crate) const STREAM_FIELD: &str = "tabrelay_stream";
/// The field of `connect` that lets a bridge send frames as binary messages. The WebSocket library checks
/// a text message several times as slowly as the JSON parser, which checks it anyway.
pub(crate) const BINARY_FIELD: &str = "tabrelay_binary";
/// The frame with which a bridge asks a host to dial in for a stream.
pub(crate) const STREAM_REQUEST: &str = "stream_request";
/// The frame after which a stream's connection carries only the other end's bytes.
pub(crate) const STREAM_OPEN: &str = "stream_open";

/// The close code for a refused token.
const REFUSED: u16 = 1008;
/// The close code with which our bridge drops a browser that has connected again.
const REPLACED: u16 = 4000;
/// The close codes of our bridge when it is at a limit, and when a stream gets no host.
const AT_LIMIT: u16 = 1013;
const NO_BROWSER: u16 = 4001;
const NO_ANSWER: u16 = 4002;
/// What comes before the bridge's own words in a message.
const SAYING: &str = ", saying ";
const CHECK_BRIDGE: &str =
    "Check that the bridge is running and can be reached, or run `tabrelay doctor`.";
/// How much of a bridge's own words is repeated.
const MAX_QUOTE: usize = 200;

/// One deadline covers DNS, proxy, TCP, TLS, upgrade and `connect`.
pub(crate) fn dial_time(heartbeat: Duration) -> Duration {
    (heartbeat * 10).max(Duration::from_secs(1))
}

/// What a bridge says as it lets a connection in.
pub(crate) struct Welcome {
    /// The type of its frame.
    pub(crate) kind: String,
    /// The node's id, if the bridge is ours.
    pub(crate) node: Option<String>,
    pub(crate) round_trip: Duration,
}

impl Welcome {
    pub(crate) fn of(frame: &Object, round_trip: Duration) -> Self {
        let ours = frame.raw("tabrelay").and_then(|ours| ours.object());
        Self {
            kind: frame.kind(),
            node: ours.and_then(|ours| ours.get("node")),
            round_trip,
        }
    }
}

/// Why there is no connection.
pub(crate) struct Setback {
    pub(crate) trouble: Trouble,
    pub(super) retry_after: Option<Duration>,
    /// Whether only another token can help.
    pub(crate) bad_token: bool,
}

impl From<Trouble> for Setback {
    fn from(trouble: Trouble) -> Self {
        Self {
            trouble,
            retry_after: None,
            bad_token: false,
        }
    }
}

impl Setback {
    /// Without the bridge's own words. They would reach an agent, which must not be steered by a
    /// bridge that is not trusted.
    pub(crate) fn unquoted(mut self) -> Self {
        let what = &mut self.trouble.what;
        what.truncate(what.find(SAYING).unwrap_or(what.len()));
        self
    }

    pub(crate) fn plain(what: String) -> Self {
        Trouble::new(what, CHECK_BRIDGE).into()
    }

    pub(crate) fn of_token(what: String) -> Self {
        let advice =
            "Check the room in the URL and its token; agents and browsers each have their own.";
        Self {
            trouble: Trouble::new(what, advice).lasting(),
            retry_after: None,
            bad_token: true,
        }
    }

    /// The connection closed, after the bridge `said` this in an `error` frame.
    pub(super) fn of_close(origin: &str, code: Option<u16>, why: &str, said: Option<&str>) -> Self {
        let said = said
            .map(|text| format!("{SAYING}{text:?}"))
            .unwrap_or_default();
        match code {
            Some(REFUSED) => Self::of_token(format!(
                "the bridge at {origin} refused the token (close {REFUSED}){said}"
            )),
            Some(REPLACED) => Self::plain(format!(
                "another browser with this device id took its place on {origin}"
            )),
            Some(AT_LIMIT) if !said.is_empty() => Self::plain(format!(
                "the bridge at {origin} is at one of its limits (close {AT_LIMIT}){said}"
            )),
            Some(NO_BROWSER) => Self::plain(format!("the browser has left the bridge at {origin}")),
            Some(NO_ANSWER) => Self::plain(format!(
                "the bridge at {origin} lists a browser, but its host does not answer"
            )),
            _ => Self::plain(format!(
                "the connection to the bridge at {origin} ended: {why}{said}"
            )),
        }
    }
}

/// The text of an `error` frame, short and without our token.
pub(super) fn error_text(frame: &Object, token: Option<&SecretString>) -> Option<String> {
    let text: String = frame.get("error")?;
    let text = token.map_or_else(
        || text.clone(),
        |token| text.replace(token.expose_secret(), "[token]"),
    );
    Some(text.chars().take(MAX_QUOTE).collect())
}

/// Dials, sends `connect` and waits to be let in, all within `limit`.
pub(crate) async fn enter(
    endpoint: &Endpoint,
    network: &Network,
    connect: Object,
    token: Option<&SecretString>,
    limit: Duration,
) -> Result<(Socket, Welcome), Setback> {
    let origin = endpoint.origin();
    let mut stage = "accept a connection";
    let largest = match connect.raw(STREAM_FIELD) {
        Some(_) => MAX_MESSAGE,
        None => limits::REPLY_FRAME,
    };
    let attempt = async {
        let mut socket = dial_with_limit(&endpoint.url, network, largest)
            .await
            .map_err(|error| {
                if error.is_refused_token() {
                    return Setback::of_token(error.to_string());
                }
                let trouble = Trouble::new(error.to_string(), error.advice());
                Setback {
                    trouble,
                    retry_after: error.retry_after(),
                    bad_token: false,
                }
            })?;
        stage = "answer `connect`";
        let connect = match token {
            Some(token) => connect.with("oauth_token", token.expose_secret()),
            None => connect,
        };
        socket.send(connect.encode());
        let (asked, mut said) = (Instant::now(), None);
        loop {
            let frame = match socket.next().await {
                Received::Frame(frame) => Object::parse(&frame).unwrap_or_default(),
                Received::Partial => continue,
                Received::Oversize { .. } => {
                    return Err(Setback::of_close(
                        &origin,
                        None,
                        "a frame was too large",
                        None,
                    ));
                }
                Received::Closed { code, why } => {
                    return Err(Setback::of_close(&origin, code, &why, said.as_deref()));
                }
            };
            match frame.kind().as_str() {
                "paired" | "waiting" | STREAM_OPEN => {
                    return Ok((socket, Welcome::of(&frame, asked.elapsed())));
                }
                "ping" => socket.send(PONG),
                "error" => said = error_text(&frame, token),
                _ => {}
            }
        }
    };
    let result = tokio::time::timeout(limit, attempt).await;
    result.unwrap_or_else(|_| {
        let limit = humantime::format_duration(limit);
        Err(Setback::plain(format!(
            "the bridge at {origin} did not {stage} within {limit}"
        )))
    })
}
