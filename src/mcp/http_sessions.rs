//! What each MCP session over HTTP has under way, and which makes room for a new one. Plain state
//! on injected time.
//!
//! Clients seldom end their sessions, so a full table is mostly abandoned ones. A session with a
//! request or a stream open is never chosen.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Instant;

use rmcp::model::RequestId;
use tokio_util::sync::{CancellationToken, DropGuard};

/// So many sessions that have called no tool may be clients that are about to.
const NEWCOMERS: usize = 64;

/// A request's place in its session. It is held while the request runs or its response is sent.
#[derive(Clone, Default)]
pub(super) struct InUse {
    /// Cancelled when the request's calls must stop.
    pub(super) ended: CancellationToken,
    _session: Arc<()>,
    _id: Arc<()>,
}

pub(super) struct SessionUse {
    sessions: HashMap<String, Use>,
    /// Ends the requests of every session, and those with none.
    all_ended: CancellationToken,
}

struct Use {
    last: Instant,
    has_called: bool,
    in_use: Arc<()>,
    ids: Vec<(RequestId, Weak<()>)>,
    ended: DropGuard,
}

impl SessionUse {
    pub(super) fn new(all_ended: CancellationToken) -> Self {
        let sessions = HashMap::new();
        Self {
            sessions,
            all_ended,
        }
    }

    pub(super) fn handle_start(&mut self, session: &str, now: Instant) {
        let used = Use {
            last: now,
            has_called: false,
            in_use: Arc::default(),
            ids: Vec::new(),
            ended: self.all_ended.child_token().drop_guard(),
        };
        self.sessions.insert(session.to_owned(), used);
    }

    /// `None` if another request of the session has this id, as each could get the other's reply.
    pub(super) fn handle_request(
        &mut self,
        session: &str,
        id: Option<&RequestId>,
        is_call: bool,
        now: Instant,
    ) -> Option<InUse> {
        let Some(used) = self.sessions.get_mut(session) else {
            let ended = self.all_ended.clone();
            return Some(InUse {
                ended,
                ..InUse::default()
            });
        };
        used.ids.retain(|(_, held)| held.strong_count() > 0);
        if used.ids.iter().any(|(taken, _)| Some(taken) == id) {
            return None;
        }
        let held = Arc::default();
        used.ids
            .extend(id.map(|id| (id.clone(), Arc::downgrade(&held))));
        used.last = now;
        used.has_called |= is_call;
        Some(InUse {
            ended: used.ended.token().clone(),
            _session: used.in_use.clone(),
            _id: held,
        })
    }

    /// Forgets the other sessions, which stops their calls.
    pub(super) fn retain(&mut self, is_live: impl Fn(&str) -> bool) {
        self.sessions.retain(|session, _| is_live(session));
    }

    /// Forgets the session that is least likely to be missed, and names it.
    pub(super) fn evict(&mut self) -> Option<String> {
        let idle = || {
            self.sessions
                .iter()
                .filter(|(_, used)| Arc::strong_count(&used.in_use) == 1)
        };
        let spare_callers = idle().filter(|(_, used)| !used.has_called).count() > NEWCOMERS;
        let (session, _) =
            idle().min_by_key(|(_, used)| (spare_callers && used.has_called, used.last))?;
        let session = session.clone();
        self.sessions.remove(&session);
        Some(session)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn unused_sessions_go_first_then_the_longest_idle_and_never_one_in_use() {
        let (mut sessions, start) = (SessionUse::new(CancellationToken::new()), Instant::now());
        let mut request = |session: &str, is_call, second| {
            let now = start + Duration::from_secs(second);
            sessions.handle_start(session, now);
            sessions.handle_request(session, None, is_call, now)
        };
        let streaming = request("streaming", false, 0);
        request("worked", true, 1);
        for nth in 0..=NEWCOMERS as u64 {
            request(&nth.to_string(), false, 2 + nth);
        }
        let evicted = Vec::from_iter(std::iter::from_fn(|| sessions.evict()));
        assert_eq!(evicted[..3], ["0", "worked", "1"]);
        assert_eq!(evicted.len(), NEWCOMERS + 2);
        drop(streaming);
        assert_eq!(sessions.evict().unwrap(), "streaming");
    }
}
