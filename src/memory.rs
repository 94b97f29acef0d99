//! Giving memory back after the start and after large frames.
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

/// Lets go of what only the start needed, in a process that stays.
pub(crate) fn note_start() {
    mimalloc::collect(true);
    #[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
    relocations::unmap();
}

/// The loader reads a table of nearly a megabyte to fit the program to its random address, and
/// nothing reads it again. The linker can pack it, but such a program needs glibc 2.36.
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
#[expect(unsafe_code, reason = "only the loader knows where the table is")]
mod relocations {
    use std::ffi::{c_int, c_void};

    use nix::libc;

    /// Tags of the dynamic section: its end, and the table's address and size.
    const END: usize = 0;
    const ADDRESS: usize = 7;
    const SIZE: usize = 8;

    pub(super) fn unmap() {
        // SAFETY: the callback has the signature that the loader calls, and uses no data.
        unsafe { libc::dl_iterate_phdr(Some(unmap_of), std::ptr::null_mut()) };
    }

    /// The first object is the program itself, and the result 1 stops there.
    unsafe extern "C" fn unmap_of(
        object: *mut libc::dl_phdr_info,
        _: usize,
        _: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader's headers, and the dynamic section up to its end, stay mapped. The
        // pages that are dropped lie wholly in the table, and would be read again from the file.
        unsafe {
            let base = (*object).dlpi_addr as usize;
            let headers =
                std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
            let Some(dynamic) = headers
                .iter()
                .find(|header| header.p_type == libc::PT_DYNAMIC)
            else {
                return 1;
            };
            let first = (base + dynamic.p_vaddr as usize) as *const [usize; 2];
            let entries = (0..).map(|nth| *first.add(nth));
            let entries = entries.take_while(|[tag, _]| *tag != END);
            let value = |wanted| Some(entries.clone().find(|[tag, _]| *tag == wanted)?[1]);
            if let (Some(address), Some(size)) = (value(ADDRESS), value(SIZE)) {
                // On most processors the loader has added the base already.
                let start = if address < base {
                    base + address
                } else {
                    address
                };
                let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
                let (from, to) = (start.next_multiple_of(page), (start + size) / page * page);
                libc::madvise(
                    from as *mut c_void,
                    to.saturating_sub(from),
                    libc::MADV_DONTNEED,
                );
            }
        }
        1
    }
}
