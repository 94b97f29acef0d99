//! Keeping memory while large frames come, and giving it back after them.
//!
//! Fresh pages cost more than all the work that is done on a frame. So glibc is told to keep what a
//! large frame used, and is asked to let go once such frames have stopped for a moment. Other
//! allocators are left as they are.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const LARGE: usize = 256 << 10;
const QUIET: Duration = Duration::from_secs(1);

static WAITING: AtomicBool = AtomicBool::new(false);
static SEEN: AtomicBool = AtomicBool::new(false);

/// For the command alone, before it starts a thread: a program that embeds the relay owns its allocator.
pub(crate) fn tune() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [
        // The highest that glibc would reach by itself.
        (nix::libc::M_MMAP_THRESHOLD, 32 << 20),
        (nix::libc::M_TRIM_THRESHOLD, 64 << 20),
        // Only the first arena can be trimmed whole.
        (nix::libc::M_ARENA_MAX, 1),
    ] {
        #[expect(
            unsafe_code,
            reason = "it takes no pointer, and no other thread runs yet"
        )]
        unsafe {
            nix::libc::mallopt(setting, value);
        }
    }
}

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
