//! Giving memory back after large frames.
//!
//! The binary's allocator keeps what a large frame used, because fresh pages would cost more than
//! all the work on the next one. An idle process never prompts it to let go, so this does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const LARGE: usize = 256 << 10;
const QUIET: Duration = Duration::from_secs(1);

static WAITING: AtomicBool = AtomicBool::new(false);
static SEEN: AtomicBool = AtomicBool::new(false);

/// A frame of `len` bytes has come in. Call it inside the runtime.
pub(crate) fn note_frame(len: usize) {
    if len < LARGE {
        return;
    }
    SEEN.store(true, Ordering::Relaxed);
    if !WAITING.swap(true, Ordering::Relaxed) {
        tokio::spawn(async {
            while SEEN.swap(false, Ordering::Relaxed) {
                tokio::time::sleep(QUIET).await;
            }
            WAITING.store(false, Ordering::Relaxed);
            mimalloc::collect(true);
        });
    }
}
