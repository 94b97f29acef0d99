//! Reaching one host through a bridge, for as long as the bridge lists it.

use tokio::sync::watch;

use super::handshake::{CHECK_HOST, Venue, explain_refusal};
use super::joined::Joined;
use crate::link::Trouble;
use crate::link::stream::dialer::{Dialer, Dialled, Missed};

pub(super) struct SealedDialer {
    pub(super) venue: Venue,
    pub(super) joined: Joined,
    /// The id under which the bridge lists the host.
    pub(super) browser: String,
    pub(super) is_listed: watch::Receiver<bool>,
}

impl Dialer for SealedDialer {
    async fn dial(&mut self) -> Result<Dialled, Missed> {
        if !*self.is_listed.borrow_and_update() {
            return Err(Missed::default());
        }
        let called = tokio::select! {
            called = self.venue.call(&self.browser, &self.joined, None) => called,
            // The request went to a connection that the host has lost since, so no answer will come.
            Ok(()) = self.is_listed.changed() => {
                self.is_listed.mark_changed();
                return Err(self.explain("the browser's connection to the bridge changed").await.into());
            }
        };
        match called {
            Ok(Ok((stream, _))) => Ok(Dialled {
                stream,
                is_ours: true,
                socket: None,
            }),
            Ok(Err(refusal)) => Err(explain_refusal(refusal).into()),
            Err(setback) => Err(Missed {
                hold: setback.retry_after,
                ..setback.trouble.into()
            }),
        }
    }

    async fn explain(&mut self, why: &str) -> Trouble {
        let origin = self.venue.endpoint.origin();
        let what = format!("the sealed link through the bridge at {origin} ended: {why}");
        Trouble::new(what, CHECK_HOST)
    }

    async fn news(&mut self) {
        if self.is_listed.changed().await.is_err() {
            std::future::pending().await
        }
    }
}
