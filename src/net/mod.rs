//! Bytes alone: dialling, proxies, TLS, WebSockets, local sockets and framing.
//!
//! Nothing here decides when to dial or what to say. That is the job of `link`.

pub(crate) mod changes;
pub(crate) mod dial;
pub(crate) mod framed;
mod packed;
mod received;
pub(crate) mod seal;
pub(crate) mod socket;
pub(crate) mod ws;
pub(crate) mod ws_bytes;

pub(crate) use self::received::Received;

/// This process's stdout, with no buffer. Tokio's own holds back what ends in no newline, so a frame
/// would leave only after a second trip to another thread, to flush it.
pub(crate) fn unbuffered_stdout() -> std::io::Result<tokio::fs::File> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let copy =
        std::os::windows::io::AsHandle::as_handle(&std::io::stdout()).try_clone_to_owned()?;
    Ok(std::fs::File::from(copy).into())
}

/// Lets a screenshot cross this pipe in one go. Anything but a pipe stays as it is.
#[cfg(target_os = "linux")]
pub(crate) fn widen_pipe(pipe: impl std::os::fd::AsFd) {
    // All of a user's pipes share 64 MiB, so not more.
    let _ = nix::fcntl::fcntl(pipe, nix::fcntl::FcntlArg::F_SETPIPE_SZ(256 << 10));
}

/// This machine's name, or nothing if it has none.
pub(crate) fn computer_name() -> String {
    #[cfg(unix)]
    let name = nix::unistd::gethostname().ok();
    #[cfg(not(unix))]
    let name = std::env::var_os("COMPUTERNAME");
    name.unwrap_or_default().to_string_lossy().into_owned()
}
