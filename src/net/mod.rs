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

/// This machine's name, or nothing if it has none.
pub(crate) fn computer_name() -> String {
    #[cfg(unix)]
    let name = nix::unistd::gethostname().ok();
    #[cfg(not(unix))]
    let name = std::env::var_os("COMPUTERNAME");
    name.unwrap_or_default().to_string_lossy().into_owned()
}
