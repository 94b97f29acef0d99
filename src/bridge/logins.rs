//! The limit on failed logins.
//!
//! One address may fail a number of times at one room, then once a second. Past that its attempts
//! are refused without a look at the token. The room is part of the key, so that a stale token
//! cannot lock out a whole office behind one address.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    net::{IpAddr, Ipv6Addr},
    time::{Duration, Instant},
};

/// How long one failure counts.
const FORGIVEN_AFTER: Duration = Duration::from_secs(1);
/// Past this many sources, new ones go uncounted until a sweep. Tokens are too long to guess anyway.
const MAX_SOURCES: usize = 100_000;

pub(super) struct Logins {
    allowed: u32,
    keys: RandomState,
    /// When each source's last failure will have been forgiven.
    clear_at: HashMap<u64, Instant>,
}

impl Logins {
    pub(super) fn new(allowed: u32) -> Self {
        Self {
            allowed,
            keys: RandomState::new(),
            clear_at: HashMap::new(),
        }
    }

    pub(super) fn is_blocked(&self, address: IpAddr, room: &str, now: Instant) -> bool {
        self.clear_at
            .get(&self.key(address, room))
            .is_some_and(|clear_at| {
                clear_at.saturating_duration_since(now)
                    > FORGIVEN_AFTER * self.allowed.saturating_sub(1)
            })
    }

    pub(super) fn record_failure(&mut self, address: IpAddr, room: &str, now: Instant) {
        let key = self.key(address, room);
        if self.clear_at.len() < MAX_SOURCES || self.clear_at.contains_key(&key) {
            let clear_at = self.clear_at.entry(key).or_insert(now);
            *clear_at = now.max(*clear_at) + FORGIVEN_AFTER;
        }
    }

    pub(super) fn sweep(&mut self, now: Instant) {
        self.clear_at.retain(|_, clear_at| *clear_at > now);
    }

    fn key(&self, address: IpAddr, room: &str) -> u64 {
        let source = match address.to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64).into(),
            v4 => v4,
        };
        self.keys.hash_one((source, room))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_block_one_source_at_one_room_for_a_while() {
        let address = |text: &str| text.parse().unwrap();
        let (mut logins, now) = (Logins::new(3), Instant::now());
        for _ in 0..3 {
            assert!(!logins.is_blocked(address("2001:db8::1"), "a", now));
            logins.record_failure(address("2001:db8::1"), "a", now);
        }
        assert!(logins.is_blocked(address("2001:db8::2"), "a", now));
        assert!(!logins.is_blocked(address("2001:db8:1::1"), "a", now));
        assert!(!logins.is_blocked(address("2001:db8::1"), "b", now));
        assert!(!logins.is_blocked(address("2001:db8::1"), "a", now + FORGIVEN_AFTER));

        logins.sweep(now + FORGIVEN_AFTER * 3);
        assert!(logins.clear_at.is_empty());
    }
}
