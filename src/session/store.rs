//! A named session's browser and tabs, kept across restarts.
//!
//! A stored browser is kept to, even while it is away. A file that is missing, damaged or of another
//! version starts the session afresh.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, OnceCell};

use super::tabs::UsedTabs;
use super::{SessionCall, ToolResult};
use crate::files;
use crate::ids::sha256_hex;
use crate::relay::{Channel, Relay, scope_id};
use crate::router::Choice;
use crate::wire::{TabId, Tabs};

const VERSION: u32 = 1;
/// How long a call waits for the file, which may be on a mount that hangs.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long past its call's deadline a write is waited for.
const LATE_WRITE: Duration = Duration::from_millis(200);
const NOT_KEPT: &str = "the session's browser and tabs will not outlast a restart";

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    choice: Choice,
    group: Option<i64>,
    tabs: Vec<TabId>,
    /// The tabs that it used, the latest last.
    #[serde(default)]
    used: Vec<TabId>,
}

pub(super) struct Store {
    name: String,
    /// `None` where nothing is worth keeping, or there is no folder to keep it in.
    path: Option<PathBuf>,
    restored: OnceCell<()>,
    /// What the file holds. The lock is held over a write, so that no state replaces a newer one.
    on_disk: Mutex<Option<Stored>>,
}

impl Store {
    pub(super) fn of(name: &str, channel: &Channel) -> Self {
        let socket_dir = channel.relay().settings().socket_dir.as_ref();
        // One name used with another pin or profile is another set of tabs.
        let key = serde_json::json!([
            name,
            channel.pin(),
            socket_dir.map(|dir| dir.to_string_lossy())
        ]);
        let file = format!("{:.32}.json", sha256_hex(key.to_string().as_bytes()));
        let is_throwaway = channel.relay().launches() && socket_dir.is_none();
        let folder = files::data_dir().ok().filter(|_| !is_throwaway);
        Self {
            name: name.to_owned(),
            path: folder.map(|folder| folder.join("sessions").join(file)),
            restored: OnceCell::new(),
            on_disk: Mutex::default(),
        }
    }

    /// The session's id, and what its file holds. It fails only if the disk does not answer in time.
    async fn read(&self, relay: &Relay) -> io::Result<(String, Option<Stored>)> {
        let (name, path, relay) = (self.name.clone(), self.path.clone(), relay.clone());
        let read = move || {
            let text = path.and_then(|path| files::read_text(&path).ok());
            (scope_id(&name, relay.settings()), text.unwrap_or_default())
        };
        let (id, text) = in_time(read).await?;
        let stored = serde_json::from_str::<Stored>(&text).ok();
        Ok((id, stored.filter(|stored| stored.version == VERSION)))
    }
}

impl SessionCall<'_> {
    /// Returns a named session to its browser and tabs, the first time that it is called.
    pub(super) async fn restore(&self) -> Result<(), ToolResult> {
        let (Some(store), channel) = (&self.session.store, &self.session.channel) else {
            return Ok(());
        };
        let restore = async || -> io::Result<()> {
            let (id, stored) = store.read(channel.relay()).await?;
            let choice = stored.as_ref().map(|stored| stored.choice.clone());
            channel.resume(id, choice);
            store.on_disk.lock().await.clone_from(&stored);
            if let Some(stored) = stored {
                let tabs = Tabs {
                    group: stored.group,
                    ids: stored.tabs,
                };
                channel.remember_tabs(tabs.clone());
                self.session.known.send_modify(|known| {
                    (known.tabs, known.used) = (tabs, UsedTabs(stored.used));
                });
            }
            Ok(())
        };
        let restored = store.restored.get_or_try_init(restore).await;
        restored.copied().map_err(|error| {
            ToolResult::not_sent(format!(
                "The files that say which browser and tabs this session has could not be read ({error}). \
                 Check the disk that holds tabrelay's data folder, and call again."
            ))
        })
    }

    /// Writes down a named session's browser and tabs, if they have changed.
    pub(super) async fn save(&self) -> io::Result<()> {
        let store = self.session.store.as_ref();
        let Some((store, path)) = store.and_then(|store| Some((store, store.path.clone()?))) else {
            return Ok(());
        };
        let mut on_disk = store.on_disk.lock().await;
        let stored = self.session.channel.choice().await.map(|choice| {
            let known = self.session.known.borrow();
            Stored {
                version: VERSION,
                choice,
                group: known.tabs.group,
                tabs: known.tabs.ids.clone(),
                used: known.used.0.clone(),
            }
        });
        if stored.is_some() && stored != *on_disk {
            let text = serde_json::to_vec(&stored)?;
            in_time(move || files::write_private(&path, &text)).await??;
            *on_disk = stored;
        }
        Ok(())
    }

    /// Like [`Self::save`], for a call whose result must not be lost over it.
    pub(super) async fn save_or_warn(&self) {
        match tokio::time::timeout_at(self.deadline + LATE_WRITE, self.save()).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => tracing::warn!(%error, "{NOT_KEPT}"),
            Err(error) => tracing::warn!(%error, "{NOT_KEPT}"),
        }
    }
}

async fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    Ok(tokio::time::timeout(PATIENCE, tokio::task::spawn_blocking(work)).await??)
}
