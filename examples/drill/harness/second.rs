//! The browser that no session has chosen, and which calls may run in it.

use std::time::{Duration, Instant};

use kit::{Extension, Host, Journal, Sandbox};

pub const ID: &str = "second";

/// A new session waits this long for a silent socket before it takes another browser.
const SILENCE: Duration = Duration::from_secs(2);

pub struct SecondBrowser {
    /// The marker of each call that ran in it, and when.
    runs: Journal<(String, Instant)>,
    _host: Host,
}

impl SecondBrowser {
    pub async fn open(sandbox: &Sandbox) -> Self {
        let runs = Journal::default();
        let journal = runs.clone();
        let extension = Extension::companion(ID).handler(move |call| {
            journal.push((call.marker.clone(), Instant::now()));
            std::future::ready(call.default_answer())
        });
        Self {
            runs,
            _host: Host::start(sandbox.host(), &extension).await,
        }
    }

    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.runs.all().into_iter().map(|(marker, _)| marker)
    }

    /// The first call that had no right to run here. `free_since` is when the first agent's relay was
    /// started with no browser of its own, if it was.
    pub fn first_stray(&self, free_since: Option<Instant>) -> Option<String> {
        let may_run = |(marker, at): &(String, Instant)| {
            marker.starts_with("agent1-") && free_since.is_some_and(|since| *at >= since + SILENCE)
        };
        let stray = self.runs.all().into_iter().find(|run| !may_run(run));
        stray.map(|(marker, _)| marker)
    }
}
