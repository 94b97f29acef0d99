//! What a host does with the log for the companion extension, which cannot reach the disk.

use std::io;
use std::time::SystemTime;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{ActionLog, Entry};
use crate::config::Settings;

/// How many entries the extension's page shows.
const SHOWN: usize = 1000;

#[derive(Deserialize)]
struct Batch {
    entries: Vec<Entry>,
    /// An earlier try to write them was not answered, or failed.
    repeat: bool,
}

/// Takes `{"entries","repeat"}`. The extension keeps the entries until this has succeeded.
pub(crate) fn write(params: &str) -> Result<Value, String> {
    let batch: Batch = serde_json::from_str(params)
        .map_err(|error| format!("the log's entries are malformed: {error}"))?;
    if is_on()? {
        let append = |log: ActionLog| log.append(batch.entries, batch.repeat, SystemTime::now());
        ActionLog::of_user()
            .and_then(append)
            .map_err(|error| format!("the log cannot be written: {error}"))?;
    }
    Ok(json!({}))
}

/// Gives `{"entries","on"}`, with the newest entry first.
pub(crate) fn read(_: &str) -> Result<Value, String> {
    let newest = || -> io::Result<_> {
        let log = ActionLog::of_user()?;
        log.prune(SystemTime::now())?;
        log.newest(SHOWN)
    };
    let entries = newest().map_err(|error| format!("the log cannot be read: {error}"))?;
    Ok(json!({"entries": entries, "on": is_on()?}))
}

/// The setting is read each time, so that turning the log off needs no restart of the browser.
fn is_on() -> Result<bool, String> {
    Settings::load()
        .map(|settings| settings.action_log.unwrap_or(true))
        .map_err(|error| error.to_string())
}
