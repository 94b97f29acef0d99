//! When a relay with a browser of its own asks for it: whenever a call finds none.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use crate::link::maybe;

/// The least time from the end of one launch to the start of the next.
const PAUSE: Duration = Duration::from_millis(500);

/// The folder in which the browser's host listens, or why there is no browser.
type Launch = Result<PathBuf, String>;

/// Each is to be answered once the browser runs. They end with the relay.
pub(crate) type LaunchRequests = mpsc::UnboundedReceiver<oneshot::Sender<Launch>>;

pub(super) struct Launcher {
    requests: mpsc::UnboundedSender<oneshot::Sender<Launch>>,
    pending: Option<oneshot::Receiver<Launch>>,
    not_before: Instant,
}

impl Launcher {
    pub(super) fn new() -> (Self, LaunchRequests) {
        let (requests, receiver) = mpsc::unbounded_channel();
        let launcher = Self {
            requests,
            pending: None,
            not_before: Instant::now(),
        };
        (launcher, receiver)
    }

    /// Asks for the browser, unless that is under way. Returns when to try again, if it is too soon.
    pub(super) fn ask(&mut self, now: Instant) -> Option<Instant> {
        if self.pending.is_some() {
            return None;
        }
        if now < self.not_before {
            return Some(self.not_before);
        }
        let (reply, answer) = oneshot::channel();
        let _ = self.requests.send(reply);
        self.pending = Some(answer);
        None
    }

    /// Cancel-safe.
    pub(super) async fn next(&mut self) -> Launch {
        let answer = maybe(&mut self.pending).await;
        self.not_before = Instant::now() + PAUSE;
        answer.unwrap_or_else(|_| Err("tabrelay is stopping".into()))
    }
}
