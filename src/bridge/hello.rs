//! The `connect` frame.

use bytes::Bytes;
use secrecy::SecretString;

use crate::link::greeting::{BINARY_FIELD, STREAM_FIELD};
use crate::wire::{Json, Object};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Agent,
    Browser,
}

impl Role {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Browser => "browser",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Hello {
    pub(super) role: Role,
    /// Empty if there was none.
    pub(super) token: SecretString,
    pub(super) device: Option<String>,
    pub(super) name: Option<Json>,
    pub(super) platform: Option<Json>,
    /// What our own host says of itself, for the relays.
    pub(super) tabrelay: Option<Json>,
    /// For one end of a sealed link: the browser that an agent wants, or the stream that a host takes.
    pub(super) stream: Option<String>,
    pub(super) takes_binary: bool,
}

impl Hello {
    /// `None` for any other frame.
    pub(crate) fn parse(frame: &Bytes) -> Option<Self> {
        let frame = Object::parse(frame)
            .ok()
            .filter(|frame| frame.kind() == "connect")?;
        let role = match frame.get::<String>("client_type").as_deref() {
            Some("chrome-extension" | "tabrelay-host") => Role::Browser,
            _ => Role::Agent,
        };
        Some(Self {
            role,
            token: frame
                .get::<String>("oauth_token")
                .unwrap_or_default()
                .into(),
            device: frame.get("device_id").filter(|id: &String| !id.is_empty()),
            name: frame.present("display_name").cloned(),
            platform: frame.present("os_platform").cloned(),
            tabrelay: frame.present("tabrelay").cloned(),
            stream: frame.get(STREAM_FIELD),
            takes_binary: frame.get(BINARY_FIELD) == Some(true),
        })
    }
}
