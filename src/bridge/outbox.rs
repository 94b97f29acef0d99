//! The frames that wait for one connection. Pushing never blocks, so nobody waits for a slow reader.

use std::{
    collections::VecDeque,
    sync::{Mutex, OnceLock},
};

use tokio::sync::Notify;

use super::{Close, budget::Lease, lock, socket::Outgoing};

/// Frames are joined into one write until they come to this much.
const BATCH_BYTES: usize = 64 * 1024;
/// The slots that an emptied queue keeps.
const IDLE_SLOTS: usize = 8;

#[derive(Default)]
pub(super) struct Outbox {
    queue: Mutex<Queue>,
    close: OnceLock<Close>,
    to_writer: Notify,
    to_watcher: Notify,
}

#[derive(Default)]
struct Queue {
    frames: VecDeque<(Outgoing, Lease)>,
    bytes: usize,
}

impl Outbox {
    pub(super) fn push(&self, frame: Outgoing, lease: Lease) {
        let mut queue = lock(&self.queue);
        queue.bytes += lease.bytes();
        queue.frames.push_back((frame, lease));
        self.to_writer.notify_one();
    }

    /// The bytes not yet written.
    pub(super) fn backlog(&self) -> usize {
        lock(&self.queue).bytes
    }

    /// Frees what waits, at once, and has the connection say why and end. The first reason stands.
    pub(super) fn close(&self, close: Close) {
        let _ = self.close.set(close);
        *lock(&self.queue) = Queue::default();
        self.to_writer.notify_one();
        self.to_watcher.notify_one();
    }

    pub(super) fn closed(&self) -> Option<Close> {
        self.close.get().copied()
    }

    /// The next frames to write. They stay on the books until [`Self::written`].
    pub(super) async fn batch(&self) -> Result<Vec<Outgoing>, Close> {
        loop {
            if let Some(close) = self.closed() {
                return Err(close);
            }
            let (mut batch, mut bytes) = (Vec::new(), 0);
            for (frame, lease) in &lock(&self.queue).frames {
                batch.push(frame.clone());
                bytes += lease.bytes();
                if bytes >= BATCH_BYTES {
                    break;
                }
            }
            if !batch.is_empty() {
                return Ok(batch);
            }
            self.to_writer.notified().await;
        }
    }

    pub(super) fn written(&self, count: usize) {
        let mut queue = lock(&self.queue);
        let count = count.min(queue.frames.len());
        let freed: usize = queue
            .frames
            .drain(..count)
            .map(|(_, lease)| lease.bytes())
            .sum();
        queue.bytes -= freed;
        if queue.frames.is_empty() {
            queue.frames.shrink_to(IDLE_SLOTS);
        }
    }

    /// Has the connection's watcher look at its timers again.
    pub(super) fn nudge(&self) {
        self.to_watcher.notify_one();
    }

    /// Waits for a nudge or the close.
    pub(super) async fn nudged(&self) {
        self.to_watcher.notified().await;
    }
}
