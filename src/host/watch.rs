//! Following the settings and the pairings while the host runs. The reads are off the runtime's thread, one at a
//! time, so a file that blocks delays only the next look at it.

use std::io::ErrorKind;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::{Interval, MissedTickBehavior};

use super::paired::Found;
use crate::bridge::embedded::Folder;
use crate::config::{FileUse, Settings};
use crate::link::maybe;
use crate::link::sealed::pairings_file::PairingsFile;

/// The settings are looked at every heartbeat, but no more often than this.
const LEAST_TICK: Duration = Duration::from_millis(100);

/// More work to do with each look, which may block too.
pub(crate) type OnLook = Box<dyn FnMut() + Send>;

/// What the files say of sharing.
pub(super) struct Look {
    /// `None` if the settings file is broken just now, which changes nothing.
    pub(super) settings: Option<Settings>,
    pub(super) pairings: Found,
}

pub(super) enum News {
    Tick,
    Look(Box<Look>),
}

struct Reader {
    /// The last that could be read.
    settings: Settings,
    is_first_look: bool,
    pairings: Option<PairingsFile>,
    on_look: OnLook,
}

pub(super) struct Watch {
    tick: Interval,
    /// It is away while a look is under way.
    reader: Option<Reader>,
    looking: Option<JoinHandle<(Reader, Look)>>,
}

impl Watch {
    pub(super) fn new(settings: &Settings, on_look: OnLook) -> Self {
        let mut tick = tokio::time::interval(settings.heartbeat.max(LEAST_TICK));
        tick.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            tick,
            reader: Some(Reader {
                settings: settings.clone(),
                is_first_look: true,
                pairings: settings.config_path.as_deref().map(PairingsFile::beside),
                on_look,
            }),
            looking: None,
        }
    }

    /// Cancel-safe.
    pub(super) async fn next(&mut self) -> News {
        tokio::select! {
            Ok((reader, look)) = maybe(&mut self.looking) => {
                self.reader = Some(reader);
                News::Look(look.into())
            }
            _ = self.tick.tick() => {
                if let Some(mut reader) = self.reader.take() {
                    self.looking = Some(tokio::task::spawn_blocking(|| {
                        let look = reader.look();
                        (reader, look)
                    }));
                }
                News::Tick
            }
        }
    }
}

impl Reader {
    fn look(&mut self) -> Look {
        (self.on_look)();
        let was_in_force = self
            .pairings
            .as_ref()
            .is_some_and(PairingsFile::is_in_force);
        let settings = Settings::read(&self.settings.sources, FileUse::ReadIfThere).ok();
        if let Some(settings) = &settings {
            self.settings.clone_from(settings);
        }
        if let Some(file) = self
            .pairings
            .as_ref()
            .filter(|_| std::mem::take(&mut self.is_first_look))
        {
            let _ = file.tidy();
        }
        let pairings = match self.pairings.as_ref().map(PairingsFile::load) {
            Some(Ok(Some(pairings))) => Found::Paired(pairings.into()),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => Found::Lost,
            Some(Err(error)) => Found::Unreadable(error.to_string()),
            // Settings from before `share --off` must not meet the missing file from after it.
            Some(Ok(None)) if was_in_force => Found::Unpaired,
            Some(Ok(None)) | None if self.takes_unsealed_calls() => Found::Open,
            Some(Ok(None)) | None => Found::Unpaired,
        };
        Look { settings, pairings }
    }

    /// For a machine with no pairings. A bridge's operator could read and act, so only the embedded
    /// bridge, which has none, is trusted unasked.
    fn takes_unsealed_calls(&self) -> bool {
        let Some(room) = self.settings.share.as_ref().map(|share| &share.url) else {
            return false;
        };
        let folder = self.settings.config_path.as_deref().map(Folder::beside);
        let is_embedded = || folder.is_some_and(|folder| folder.serves(room));
        self.settings
            .share_terms
            .unsealed
            .unwrap_or_else(is_embedded)
            && !self
                .pairings
                .as_ref()
                .is_some_and(|file| file.has_revocation(room))
    }
}
