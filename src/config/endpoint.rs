//! A bridge's URL and the token for it.

use std::path::PathBuf;

use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

use super::ConfigError;
use super::read::{off_thread, read_text};
use super::sources::Layers;

/// A room on a bridge.
#[derive(Clone, Debug)]
pub(crate) struct Endpoint {
    pub(crate) url: Url,
    pub(crate) token: Option<Token>,
}

#[derive(Clone, Debug)]
pub(crate) enum Token {
    Given(SecretString),
    /// Read at every dial, so that a new token needs no restart.
    File(PathBuf),
}

impl Token {
    pub(crate) fn read(&self) -> Result<SecretString, String> {
        match self {
            Self::Given(token) => Ok(token.clone()),
            Self::File(path) => match read_text(path) {
                Ok(text) if !text.trim().is_empty() => Ok(text.trim().into()),
                Ok(_) => Err(format!("the token file {} is empty", path.display())),
                Err(error) => Err(format!(
                    "the token file {} cannot be read: {error}",
                    path.display()
                )),
            },
        }
    }
}

impl PartialEq for Endpoint {
    fn eq(&self, other: &Self) -> bool {
        self.url == other.url
            && match (&self.token, &other.token) {
                (None, None) => true,
                (Some(Token::File(a)), Some(Token::File(b))) => a == b,
                (Some(Token::Given(a)), Some(Token::Given(b))) => {
                    a.expose_secret() == b.expose_secret()
                }
                _ => false,
            }
    }
}

impl Endpoint {
    /// Scheme, host and port: what messages may show.
    pub(crate) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The token, read without holding up any other task.
    pub(crate) async fn read_token(&self) -> Result<Option<SecretString>, String> {
        let Some(Token::File(path)) = &self.token else {
            return self.token.as_ref().map(Token::read).transpose();
        };
        let token = Token::File(path.clone());
        let read = off_thread(move || token.read().map(Some)).await;
        read.map_err(|error| format!("the token file {} cannot be read: {error}", path.display()))?
    }

    /// Reads `{prefix}url`, `{prefix}token` and `{prefix}token_file`.
    pub(super) fn read(layers: &Layers, prefix: &str) -> Result<Option<Self>, ConfigError> {
        let Some(found) = layers.get(&format!("{prefix}url"))? else {
            return Ok(None);
        };
        if found.text.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        // The text is not repeated: people paste tokens into the wrong setting.
        let url = parse_bridge_url(&found.text).map_err(|why| found.fault(why))?;
        let given = layers.get(&format!("{prefix}token"))?;
        let token = match (given, layers.get(&format!("{prefix}token_file"))?) {
            (Some(given), Some(file)) if file.layer < given.layer => Some(Token::File(file.path())),
            (Some(given), _) => Some(Token::Given(given.text.into())),
            (None, file) => file.map(|file| Token::File(file.path())),
        };
        let allowed = layers.switch("allow_plaintext")?;
        if token.is_some() && url.scheme() == "ws" && !is_loopback(&url) && allowed != Some(true) {
            return Err(found.fault(
                "would send a token unencrypted to another machine; use wss://, \
                 or set BRIDGE_ALLOW_PLAINTEXT=true on a network that you trust",
            ));
        }
        Ok(Some(Self { url, token }))
    }
}

/// The error continues a sentence that starts with the setting's name.
pub(crate) fn parse_bridge_url(text: &str) -> Result<Url, String> {
    const ALLOWED: &str = "allowed: a ws:// or wss:// URL, such as wss://HOST/chrome/ROOM";
    let url = Url::parse(text).map_err(|error| format!("is not a URL ({error}); {ALLOWED}"))?;
    if !matches!(url.scheme(), "ws" | "wss") {
        return Err(format!("has another scheme; {ALLOWED}"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("holds a user name or password; give the token in its own setting".into());
    }
    Ok(url)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name.trim_end_matches('.') == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}
