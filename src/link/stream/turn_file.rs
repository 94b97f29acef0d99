//! The file through which relays take turns on one socket.
//!
//! Its lock is the turn. Its content counts the turns so far, and marks one whose reply is still
//! owed. The system frees the lock of a relay that is killed; the mark stays.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::net::socket::Address;

const VERSION: u32 = 1;
/// How long a relay that has just had its turn stands back, so that one that waits gets the next.
const COURTESY: Duration = Duration::from_millis(2);

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    /// The host that it is about. A new host has a new extension port, and owes nothing.
    instance: String,
    /// How many calls have been written.
    pub(super) turns: u64,
    /// When the last of them was written, until its reply is heard.
    pub(super) owed_since: Option<SystemTime>,
}

/// The turn. Dropping it passes it on.
pub(super) struct Held {
    file: File,
    pub(super) record: Record,
}

impl Held {
    /// Waits for the turn, on a thread of its own: a wait for a lock cannot be cancelled, and one
    /// that nobody wants any more lets go as soon as it wins.
    pub(super) fn acquire(address: &Address) -> impl Future<Output = io::Result<Self>> + use<> {
        let address = address.clone();
        let (sender, won) = oneshot::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let path = address.turn_file();
            let held = path.and_then(|path| Self::wait(path, address.instance()));
            sender.send(held).is_ok()
        });
        async move {
            thread?;
            won.await.map_err(io::Error::other)?
        }
    }

    fn wait(path: PathBuf, instance: String) -> io::Result<Self> {
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        std::thread::sleep(COURTESY);
        file.lock()?;
        let mut text = Vec::new();
        Read::take(&file, 4096).read_to_end(&mut text)?;
        file.rewind()?;
        // What follows the first value is left from a longer one.
        let stored = serde_json::Deserializer::from_slice(&text)
            .into_iter::<Record>()
            .next();
        let stored = stored
            .and_then(Result::ok)
            .filter(|record| record.instance == instance);
        let record = stored.unwrap_or(Record {
            version: VERSION,
            instance,
            ..Record::default()
        });
        Ok(Self { file, record })
    }

    /// Marks a new turn. Call it before the call is written.
    pub(super) fn mark(&mut self) -> io::Result<()> {
        self.record.turns += 1;
        self.record.owed_since = Some(SystemTime::now());
        self.save()
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.record.owed_since = None;
        self.save()
    }

    /// One write and no truncation, so a kill leaves the old record or the new.
    fn save(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(&serde_json::to_vec(&self.record)?)
    }
}
