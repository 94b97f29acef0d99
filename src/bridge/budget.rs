//! The bytes that a bridge holds for others, bounded for each room and in all.
//!
//! The last quarter of the total is kept for rooms that hold little, so that a few rooms at their
//! own limits cannot starve the rest.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// A room that holds no more than its limit divided by this may use the last quarter.
const MODEST_SHARE: usize = 32;

#[derive(Debug)]
pub(super) struct Pool {
    held: AtomicUsize,
    limit: usize,
    room_limit: usize,
}

impl Pool {
    pub(super) fn new(limit: usize, room_limit: usize) -> Arc<Self> {
        Arc::new(Self {
            held: AtomicUsize::new(0),
            limit,
            room_limit,
        })
    }

    pub(super) fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub(super) fn room_limit(&self) -> usize {
        self.room_limit
    }
}

/// One room's account with the pool.
#[derive(Debug)]
pub(super) struct Budget {
    held: AtomicUsize,
    pool: Arc<Pool>,
}

impl Budget {
    pub(super) fn new(pool: Arc<Pool>) -> Arc<Self> {
        Arc::new(Self {
            held: AtomicUsize::new(0),
            pool,
        })
    }

    pub(super) fn lease(self: &Arc<Self>, bytes: usize) -> Option<Lease> {
        let pool = &self.pool;
        let in_room = self.held.fetch_add(bytes, Relaxed) + bytes;
        let in_all = pool.held.fetch_add(bytes, Relaxed) + bytes;
        let lease = Lease {
            budget: self.clone(),
            bytes,
        };
        let is_modest = in_room <= pool.room_limit / MODEST_SHARE;
        let open_to_it = pool.limit - if is_modest { 0 } else { pool.limit / 4 };
        (in_room <= pool.room_limit && in_all <= open_to_it).then_some(lease)
    }
}

/// Bytes that count against a room until this is dropped.
#[derive(Debug)]
pub(super) struct Lease {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Lease {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes over another lease of the same budget.
    pub(super) fn absorb(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.held.fetch_sub(self.bytes, Relaxed);
        self.budget.pool.held.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_stops_at_its_limit_and_gets_back_what_it_frees() {
        let pool = Pool::new(4000, 1000);
        let room = Budget::new(pool.clone());
        let mut lease = room.lease(600).unwrap();
        lease.absorb(room.lease(400).unwrap());
        assert!(room.lease(1).is_none());
        assert_eq!(pool.held(), 1000);
        drop(lease);
        assert_eq!(pool.held(), 0);
    }

    #[test]
    fn full_rooms_leave_space_for_modest_ones() {
        let pool = Pool::new(4000, 1000);
        let take = |bytes| Budget::new(pool.clone()).lease(bytes);
        let greedy: Vec<_> = std::iter::from_fn(|| take(1000)).collect();
        let modest: Vec<_> = std::iter::from_fn(|| take(25)).collect();
        assert_eq!((greedy.len(), modest.len(), pool.held()), (3, 40, 4000));
    }
}
