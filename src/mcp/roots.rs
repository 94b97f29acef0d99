//! Asks a client which folders it works in.
#![expect(
    deprecated,
    reason = "clients of every revision before 2026-07-28 have roots"
)]

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::exchange::{Context, is_sessionless};
use crate::session::AskRoots;

/// A client that does not answer by then is taken to have none.
const PATIENCE: Duration = Duration::from_secs(2);

/// How to ask this client, if it can be asked. Roots can change, so no answer is kept.
pub(super) fn of(context: &Context) -> Option<AskRoots> {
    context
        .client_capabilities()?
        .roots
        .filter(|_| !is_sessionless(context))?;
    let peer = context.peer.clone();
    Some(Arc::new(move || {
        let peer = peer.clone();
        Box::pin(async move {
            match tokio::time::timeout(PATIENCE, peer.list_roots()).await {
                Ok(Ok(listed)) => listed
                    .roots
                    .iter()
                    .filter_map(|root| path_of(&root.uri))
                    .collect(),
                _ => Vec::new(),
            }
        })
    }))
}

fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri)
        .ok()
        .filter(|url| url.scheme() == "file")?
        .to_file_path()
        .ok()
}
