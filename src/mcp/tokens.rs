//! The tenants' tokens, from `BRIDGE_HTTP_TOKEN` and `BRIDGE_HTTP_TOKEN_FILE`.
//!
//! The file is followed while the server runs. A bad line stops the server from starting. Later it
//! shuts out only its own tenant, so that a slip elsewhere in the file never keeps a token alive.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use secrecy::ExposeSecret;
use subtle::ConstantTimeEq;

use crate::config::{ConfigError, Settings};
use crate::files;
use crate::ids::sha256_hex;

/// The fewest characters of a token that other machines can try to guess.
const MIN_PUBLIC_TOKEN: usize = 16;
const READ_EVERY: Duration = Duration::from_millis(500);

/// A tenant's name, and the hash of its token. Hashes all have one length, so comparing them tells nothing.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    /// None for `BRIDGE_HTTP_TOKEN`.
    pub(super) name: Option<String>,
    hash: String,
}

impl Key {
    pub(super) fn opens(&self, token_hash: &str) -> bool {
        self.hash.as_bytes().ct_eq(token_hash.as_bytes()).into()
    }
}

#[derive(Default)]
pub(super) struct Tokens {
    unnamed: Option<Key>,
    path: Option<PathBuf>,
    /// What the file held when its keys were last taken.
    text: String,
    is_public: bool,
    takes_one_tenant: bool,
}

impl Tokens {
    /// A server `is_public` if other machines can reach it.
    pub(super) fn load(settings: &Settings, is_public: bool) -> Result<Self, ConfigError> {
        let mut tokens = Self {
            path: settings.http_token_file.clone(),
            is_public,
            takes_one_tenant: settings.claude_path.is_some(),
            ..Self::default()
        };
        let unnamed = settings.http_token.as_ref();
        let unnamed = unnamed.map(|token| tokens.key(None, token.expose_secret(), &[]));
        tokens.unnamed = unnamed
            .transpose()
            .map_err(|problem| ConfigError::new(format!("BRIDGE_HTTP_TOKEN {problem}")))?;
        let Some(path) = &settings.http_token_file else {
            return Ok(tokens);
        };
        let fault = |problem: &dyn std::fmt::Display| {
            ConfigError::new(format!(
                "BRIDGE_HTTP_TOKEN_FILE ({}): {problem}",
                path.display()
            ))
        };
        tokens.text = files::read_text(path).map_err(|error| fault(&error))?;
        match tokens.read() {
            (_, problems) if !problems.is_empty() => Err(fault(&problems[0])),
            (keys, _) if keys.iter().all(|key| key.name.is_none()) => {
                Err(fault(&"it holds no token; write one `NAME TOKEN` a line"))
            }
            _ => Ok(tokens),
        }
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        self.read().0
    }

    /// Waits until the file has changed, and gives the keys. A file that is gone has none.
    pub(super) async fn changed(&mut self) -> Vec<Key> {
        let Some(path) = self.path.clone() else {
            return std::future::pending().await;
        };
        let mut last = None;
        loop {
            tokio::time::sleep(READ_EVERY).await;
            let path = path.clone();
            let read = tokio::task::spawn_blocking(move || files::read_text(&path)).await;
            let text = match read.unwrap_or_else(|error| Err(error.into())) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
                read => read.map_err(|error| error.to_string()),
            };
            // Two reads must agree, since an editor empties a file before it writes it.
            let is_settled = last.replace(text.clone()).as_ref() == Some(&text);
            match text {
                Ok(text) if is_settled && text != self.text => break self.text = text,
                Err(error) if !is_settled => {
                    tracing::warn!(%error, "BRIDGE_HTTP_TOKEN_FILE cannot be read, so its tokens stay as they were");
                }
                _ => {}
            }
        }
        let (keys, problems) = self.read();
        for problem in problems {
            tracing::warn!("BRIDGE_HTTP_TOKEN_FILE: {problem}. That line is left out.");
        }
        keys
    }

    /// The keys of the good lines, and what is wrong with the others. That never quotes a line,
    /// which may be a bare token.
    fn read(&self) -> (Vec<Key>, Vec<String>) {
        let (mut keys, mut problems) = (Vec::from_iter(self.unnamed.clone()), Vec::new());
        for (line, number) in self.text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let words = line.split_whitespace();
            let key = match Vec::from_iter(words.take_while(|word| !word.starts_with('#')))[..] {
                [] => continue,
                [name, token] if token.is_ascii() => self.key(Some(name), token, &keys),
                _ => Err("must be a name, a space and a token in ASCII".to_owned()),
            };
            match key {
                Ok(key) => keys.push(key),
                Err(problem) => problems.push(format!("line {number} {problem}")),
            }
        }
        (keys, problems)
    }

    fn key(&self, name: Option<&str>, token: &str, earlier: &[Key]) -> Result<Key, String> {
        let key = Key {
            name: name.map(str::to_owned),
            hash: sha256_hex(token.as_bytes()),
        };
        if self.is_public && token.len() < MIN_PUBLIC_TOKEN {
            Err(format!(
                "has a token of under {MIN_PUBLIC_TOKEN} characters, which other machines could guess; \
                 make one with `openssl rand -hex 32`"
            ))
        } else if earlier
            .iter()
            .any(|other| other.name == key.name || other.hash == key.hash)
        {
            Err("repeats a name or a token; each tenant needs its own".to_owned())
        } else if self.takes_one_tenant && !earlier.is_empty() {
            Err("adds a second tenant, but BRIDGE_CLAUDE_PATH cannot keep tenants apart, as claude \
                 gives all its callers one tab group: use one token, or unset it"
                .to_owned())
        } else {
            Ok(key)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, is_public: bool) -> (Vec<String>, Vec<String>) {
        let text = text.to_owned();
        let (keys, problems) = Tokens {
            text,
            is_public,
            ..Tokens::default()
        }
        .read();
        (
            Vec::from_iter(keys.into_iter().flat_map(|key| key.name)),
            problems,
        )
    }

    #[test]
    fn a_token_file_may_have_comments_and_any_line_ends() {
        let text = "# tenants\r\nci\tone # nightly\r\n\r\n  zoë  two\rb three";
        let (names, problems) = read(text, false);
        assert!(names == ["ci", "zoë", "b"] && problems.is_empty());
    }

    #[test]
    fn a_bad_line_is_named_and_never_quoted_and_spoils_no_other() {
        for (text, is_public) in [
            ("a one\nsecret", false),
            ("a secret\nb secret", false),
            ("a one\na secret", false),
            ("a one\nb secret more", false),
            ("a 0123456789abcdef\nb secret", true),
        ] {
            let (names, problems) = read(text, is_public);
            assert_eq!((names, problems.len()), (vec!["a".to_owned()], 1));
            assert!(problems[0].starts_with("line 2") && !problems[0].contains("secret"));
        }
    }
}
