//! Shares out the connections that the process can have open, so that no client shuts out another.
//!
//! Three quarters are split evenly among the tenants, for their requests. The rest are for
//! connections with no request under way, which belong to nobody: when all are taken, the oldest
//! of those makes room. Plain state.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use tokio_util::sync::CancellationToken;

/// A stream and a call for each of a tenant's sessions.
const MAX_REQUESTS: usize = 2 * super::tenant::MAX_SESSIONS;

/// Cancelled to close the connection. Its task holds one, and so does each admitted request.
pub(super) type Connection = Arc<CancellationToken>;

pub(super) struct Connections {
    capacity: usize,
    /// The oldest first.
    open: VecDeque<Weak<CancellationToken>>,
}

impl Connections {
    pub(super) fn new(file_limit: usize) -> Self {
        Self {
            // The relay needs some files for its links and for what it saves.
            capacity: file_limit - (file_limit / 4).min(256),
            open: VecDeque::new(),
        }
    }

    /// How many requests each of so many tenants may have open.
    pub(super) fn share(&self, tenants: usize) -> usize {
        (self.capacity * 3 / 4 / tenants.max(1)).clamp(2, MAX_REQUESTS)
    }

    pub(super) fn handle_accept(&mut self) -> Connection {
        if self.open.len() >= self.capacity {
            self.open.retain(|connection| connection.strong_count() > 0);
        }
        if self.open.len() >= self.capacity {
            let idle = self.open.iter().position(|open| open.strong_count() == 1);
            let idle = idle.and_then(|nth| self.open.remove(nth)?.upgrade());
            idle.inspect(|connection| connection.cancel());
        }
        let connection = Connection::default();
        self.open.push_back(Arc::downgrade(&connection));
        connection
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_connection_with_no_request_makes_room() {
        let mut connections = Connections::new(4);
        let [busy, oldest, newer] = [(); 3].map(|()| connections.handle_accept());
        let _request = busy.clone();
        let closed = || [&busy, &oldest, &newer].map(|connection| connection.is_cancelled());
        drop(connections.handle_accept());
        assert_eq!(closed(), [false, true, false]);
        connections.handle_accept();
        assert_eq!(closed(), [false, true, false]);
    }
}
