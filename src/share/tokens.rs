//! Reading a room's tokens.

use serde::Deserialize;

use super::ShareError;

/// A room's tokens as a person hands them over.
#[derive(Deserialize)]
pub(crate) struct Tokens {
    pub(super) browser_token: String,
    pub(super) agent_token: Option<String>,
}

impl Tokens {
    /// Reads a browser token alone, or all that `tabrelay room add` printed, as text or JSON.
    pub(crate) fn parse(text: &str) -> Result<Self, ShareError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let after = |label| {
            words
                .windows(2)
                .find(|pair| pair[0] == label)
                .map(|pair| pair[1].to_owned())
        };
        let tokens = match words[..] {
            [first, ..] if first.starts_with('{') => serde_json::from_str(text).ok(),
            [token] => Some(Self {
                browser_token: token.to_owned(),
                agent_token: None,
            }),
            _ => after("browser_token").map(|browser_token| Self {
                browser_token,
                agent_token: after("agent_token"),
            }),
        };
        let fault = match tokens {
            Some(tokens) if tokens.browser_token.starts_with("tr_agent_") => {
                "that is the room's agent token; sharing needs its browser token"
            }
            Some(tokens) if !tokens.browser_token.is_empty() => return Ok(tokens),
            _ => {
                "the room's browser token is needed: give it on stdin, in BRIDGE_SHARE_TOKEN \
                 or with --share-token-file"
            }
        };
        Err(ShareError::Token(fault.to_owned()))
    }
}
