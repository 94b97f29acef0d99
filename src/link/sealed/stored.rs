//! The private JSON files in which both ends keep their keys.

use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Reads any version from 1 to `latest`. The parser's own message is left out, since it could quote a key.
pub(super) fn parse<T: DeserializeOwned>(text: &str, latest: u32) -> io::Result<T> {
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }
    let damaged = |_| io::Error::other("it is damaged");
    let Head { version } = serde_json::from_str(text).map_err(damaged)?;
    if !(1..=latest).contains(&version) {
        return Err(io::Error::other(format!(
            "it has version {version}, and this tabrelay reads up to {latest}"
        )));
    }
    serde_json::from_str(text).map_err(damaged)
}

/// `error`, with the file that it is about.
pub(super) fn about(path: &Path, error: io::Error) -> io::Error {
    let text = format!(
        "the pairing file {} cannot be used: {error}",
        path.display()
    );
    io::Error::new(error.kind(), text)
}
