//! The `tabrelay` binary.

/// It reuses the memory of large frames, where the system's allocator would ask for fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tabrelay::main()
}
