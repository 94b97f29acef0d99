//! The `tabrelay` binary.

/// It reuses the memory of large frames, where the system's allocator would ask for fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let code = tabrelay::main();
    // At the exit the allocator would give its pages back one run at a time. The system takes all at once.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    code
}
