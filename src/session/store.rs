//! A named session's browser and tabs, kept across restarts.
//!
//! The file is only a hint. One that is missing, damaged or of another version starts the session
//! afresh, and a failed write costs no call.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, watch};

use super::default_tab::UsedTabs;
use super::tabs::Known;
use crate::config::Settings;
use crate::files;
use crate::ids::{DeviceId, sha256_hex};
use crate::relay::{Channel, SessionOptions};
use crate::wire::{TabId, Tabs};

const VERSION: u32 = 1;
/// How long a call waits for the file, which may be on a mount that hangs.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    browser: DeviceId,
    group: Option<i64>,
    tabs: Vec<TabId>,
    /// The tabs that it used, the latest last.
    #[serde(default)]
    used: Vec<TabId>,
}

pub(super) struct Store {
    path: PathBuf,
    pin: Option<String>,
    /// Held over a write, so that an older state never replaces a newer one.
    writing: Mutex<()>,
}

impl Store {
    pub(super) fn of(options: &SessionOptions, settings: &Settings) -> Option<Self> {
        let pin = options.browser.clone().or(settings.browser.clone());
        // One name used with another pin or profile is another set of tabs.
        let key = serde_json::json!([
            options.name.as_ref()?,
            pin,
            settings
                .socket_dir
                .as_ref()
                .map(|dir| dir.to_string_lossy())
        ]);
        let name = format!("{:.32}.json", sha256_hex(key.to_string().as_bytes()));
        Some(Self {
            path: files::data_dir().ok()?.join("sessions").join(name),
            pin,
            writing: Mutex::new(()),
        })
    }

    /// Returns the session to its browser if that is there, and gives the tabs unless it will be
    /// in another.
    pub(super) async fn restore(&self, channel: &Channel) -> Option<(Tabs, UsedTabs)> {
        let path = self.path.clone();
        let text = on_disk(move || files::read_text(&path)).await.ok()?;
        let stored: Stored = serde_json::from_str(&text).ok()?;
        if stored.version != VERSION {
            return None;
        }
        let mut browsers = channel.status().await.browsers;
        browsers.retain(|row| {
            row.identified && self.pin.as_ref().is_none_or(|pin| row.answers_to(pin))
        });
        if browsers.iter().any(|row| row.id == stored.browser) {
            channel.select(&stored.browser.0);
        } else if !browsers.is_empty() {
            return None;
        }
        let tabs = Tabs {
            group: stored.group,
            ids: stored.tabs,
        };
        Some((tabs, UsedTabs(stored.used)))
    }

    pub(super) async fn save(
        &self,
        channel: &Channel,
        known: &watch::Sender<Known>,
        browser: Option<DeviceId>,
    ) {
        let _turn = self.writing.lock().await;
        let current = async {
            channel
                .status()
                .await
                .browsers
                .into_iter()
                .find(|row| row.current)
                .map(|row| row.id)
        };
        let Some(browser) = browser.or(current.await) else {
            return;
        };
        let Tabs { group, ids } = known.borrow().tabs.clone();
        let text = serde_json::json!(Stored {
            version: VERSION,
            browser,
            group,
            tabs: ids,
            used: known.borrow().used.0.clone(),
        })
        .to_string();
        let path = self.path.clone();
        if let Err(error) = on_disk(move || files::write_private(&path, text.as_bytes())).await {
            tracing::warn!(%error, path = %self.path.display(), "the session's tabs will not outlast a restart");
        }
    }
}

async fn on_disk<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::time::timeout(PATIENCE, tokio::task::spawn_blocking(work)).await??
}
