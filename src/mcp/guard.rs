//! Who may use the HTTP server.
//!
//! Loopback is not private: other users reach it, and so does any web page, through the browser.
//! A token keeps out the first. `Origin` and `Host` keep out the second even with no token.

use std::net::IpAddr;
use std::path::Path;

use http::HeaderMap;
use http::header::{AUTHORIZATION, HOST, ORIGIN};
use http::uri::Authority;
use secrecy::ExposeSecret;
use subtle::ConstantTimeEq;

use crate::config::{ConfigError, Settings};
use crate::files;
use crate::ids::sha256_hex;

/// A tenant's name, and the hash of its token. Hashes all have one length, so comparing them tells nothing.
pub(super) struct Key {
    pub(super) name: String,
    hash: String,
}

impl Key {
    fn new(name: &str, token: &str) -> Self {
        Self {
            name: name.to_owned(),
            hash: sha256_hex(token.as_bytes()),
        }
    }

    pub(super) fn opens(&self, token_hash: &str) -> bool {
        self.hash.as_bytes().ct_eq(token_hash.as_bytes()).into()
    }
}

/// The keys of `BRIDGE_HTTP_TOKEN` and `BRIDGE_HTTP_TOKEN_FILE`.
pub(super) fn keys(settings: &Settings) -> Result<Vec<Key>, ConfigError> {
    let mut keys = Vec::from_iter(
        settings
            .http_token
            .iter()
            .map(|token| Key::new("default", token.expose_secret())),
    );
    if let Some(path) = &settings.http_token_file {
        let text = files::read_text(path).map_err(|error| fault(path, error))?;
        add_named(&mut keys, &text).map_err(|problem| fault(path, problem))?;
    }
    Ok(keys)
}

fn fault(path: &Path, problem: impl std::fmt::Display) -> ConfigError {
    ConfigError::new(format!(
        "BRIDGE_HTTP_TOKEN_FILE ({}): {problem}",
        path.display()
    ))
}

/// Reads lines of `NAME TOKEN`. An error never quotes a line, which may be a bare token.
fn add_named(keys: &mut Vec<Key>, text: &str) -> Result<(), String> {
    let before = keys.len();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let words: Vec<_> = line
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'))
            .collect();
        let key = match words[..] {
            [] => continue,
            [name, token] if token.is_ascii() => Key::new(name, token),
            _ => {
                return Err(format!(
                    "line {number} must be a name, a space and a token in ASCII"
                ));
            }
        };
        if keys
            .iter()
            .any(|earlier| earlier.name == key.name || earlier.hash == key.hash)
        {
            return Err(format!(
                "line {number} repeats a name or a token; each tenant needs its own"
            ));
        }
        keys.push(key);
    }
    if keys.len() == before {
        return Err("it holds no token; write one `NAME TOKEN` a line".to_owned());
    }
    Ok(())
}

/// The hash of the request's bearer token.
pub(super) fn presented(headers: &HeaderMap) -> Option<String> {
    let (scheme, token) = str::from_utf8(headers.get(AUTHORIZATION)?.as_bytes())
        .ok()?
        .split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| sha256_hex(token.trim().as_bytes()))
}

/// Refuses what a web page could have sent. A page can point its own name at this machine, but it
/// cannot make `Host` an address or `localhost` without also sending a foreign `Origin`.
pub(super) fn check_source(
    headers: &HeaderMap,
    allowed_hosts: &[String],
) -> Result<(), &'static str> {
    let host = headers
        .get(HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.ok_or("The request has no valid Host header.")?;
    let name = host.host();
    let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let mut names = allowed_hosts
        .iter()
        .map(String::as_str)
        .chain(["localhost"]);
    if !is_address && !names.any(|allowed| allowed.eq_ignore_ascii_case(name)) {
        return Err(
            "This Host is not allowed. Start the server with --allow-host NAME to serve it.",
        );
    }
    let is_own = |origin: &str| {
        origin
            .split_once("://")
            .is_some_and(|(_, authority)| host == authority)
    };
    if !headers
        .get_all(ORIGIN)
        .iter()
        .all(|origin| origin.to_str().is_ok_and(is_own))
    {
        return Err("Requests from web pages are not allowed.");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Result<Vec<String>, String> {
        let mut keys = Vec::new();
        add_named(&mut keys, text).map(|()| keys.into_iter().map(|key| key.name).collect())
    }

    #[test]
    fn a_token_file_may_have_comments_and_any_line_ends() {
        assert_eq!(
            names("# tenants\r\nci\tone # nightly\r\n\r\n  zoë  two\rb three").unwrap(),
            ["ci", "zoë", "b"]
        );
    }

    #[test]
    fn a_bad_line_is_named_and_never_quoted() {
        for text in [
            "a one\nsecret",
            "a secret\nb secret",
            "a one\na secret",
            "a one\nb secret more",
        ] {
            let problem = names(text).unwrap_err();
            assert!(
                problem.starts_with("line 2") && !problem.contains("secret"),
                "{problem}"
            );
        }
        assert!(names("# nobody\n").is_err());
    }
}
