//! Giving memory back after large frames.
//!
//! glibc keeps what a large frame used, which makes the next one fast and a quiet process large. So
//! once large frames have stopped for a moment, it is asked to let go. Other allocators need no help.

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
            trim();
        });
    }
}

fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(
        unsafe_code,
        reason = "it takes no pointer, and any thread may call it at any time"
    )]
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
