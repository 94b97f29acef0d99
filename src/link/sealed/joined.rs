//! What a machine that has joined keeps: its own key, and the pin of the browser's machine.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::stored;
use crate::config;
use crate::files::Draft;
use crate::net::seal::{Key, KeyPin};

const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Joined {
    version: u32,
    pub(crate) key: Key,
    pub(crate) host: KeyPin,
}

impl Joined {
    /// With a new key.
    pub(crate) fn new(host: KeyPin) -> io::Result<Self> {
        Ok(Self {
            version: VERSION,
            key: Key::generate()?,
            host,
        })
    }

    /// It blocks for a few seconds at most.
    pub(crate) fn load(path: &Path) -> io::Result<Self> {
        let joined = config::read_text_in_time(path).and_then(|text| stored::parse(&text, VERSION));
        joined.map_err(|error| stored::about(path, error))
    }

    pub(crate) fn draft(&self, path: &Path) -> io::Result<Draft> {
        Draft::private(path, &serde_json::to_vec_pretty(self)?)
    }
}
