//! Frames and their codecs; `docs/protocol.md` describes them.
//!
//! Payloads stay opaque bytes from edge to edge, so a page with lone surrogates or odd numbers
//! passes unchanged. Unknown fields and frame types are accepted everywhere.

mod answer;
pub(crate) mod framing;
mod json;
pub(crate) mod limits;
pub(crate) mod pieces;
mod process;
mod request;
mod tabs;
#[cfg(test)]
mod tests;
pub(crate) mod window;

use bytes::Bytes;
use serde::Serialize;

pub use self::answer::Outcome;
pub(crate) use self::answer::{Answer, HostInfo, Identity, Piece, Prompt, Reply, unknown_method};
pub(crate) use self::json::{Json, Object, Shape, mend_surrogates, parse_bounded};
pub(crate) use self::process::{Life, Process};
pub(crate) use self::request::{Request, Scope, Ticket, control};
pub(crate) use self::tabs::{TabId, Tabs, tabs_named_in};

/// The version of tabrelay's additions to the stock protocol. A relay, a host and an extension work
/// together only if theirs is the same, so it rises when a frame or a tool gains a field.
pub(crate) const PROTOCOL: u32 = 2;
/// This release.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// This system, as a bridge lists it.
pub(crate) const PLATFORM: &str = if cfg!(windows) {
    "Windows"
} else if cfg!(target_os = "macos") {
    "macOS"
} else {
    "Linux"
};

/// Asks for a [`PONG`].
pub(crate) const PING: Bytes = Bytes::from_static(br#"{"type":"ping"}"#);
/// Answers a [`PING`], or shows life unasked.
pub(crate) const PONG: Bytes = Bytes::from_static(br#"{"type":"pong"}"#);

/// The way that a call takes to the browser.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Path {
    /// Through a bridge. It sorts first, as it is preferred.
    Cloud,
    /// Through a host's socket on this machine.
    Local,
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Cloud => "cloud",
            Self::Local => "local",
        })
    }
}

/// The format of the frames on a connection to a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `tool_call` and `tool_result`, which a bridge reads and passes on.
    Bridge,
    /// What a host's socket carries, and so do a sealed stream and a command's stdio.
    Socket,
}

impl Dialect {
    /// The path of a caller that has not said that it is on another machine.
    pub(crate) fn path(self) -> Path {
        match self {
            Self::Bridge => Path::Cloud,
            Self::Socket => Path::Local,
        }
    }
}
