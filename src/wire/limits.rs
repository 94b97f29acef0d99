//! The limits that every part agrees on.

/// The arguments of one call.
pub(crate) const REQUEST: usize = 16 << 20;
/// The reply to one call: the most that Chrome sends to a host.
pub(crate) const REPLY: usize = 64 << 20;
/// Room for the fields around a payload.
pub(crate) const ENVELOPE: usize = 64 << 10;
/// A frame that carries a request.
pub(crate) const REQUEST_FRAME: usize = REQUEST + ENVELOPE;
/// A frame that carries a reply.
pub(crate) const REPLY_FRAME: usize = REPLY + ENVELOPE;
/// A frame to Chrome, which closes the port past this. The stock host drops a client at the same size.
pub(crate) const NATIVE_FRAME: usize = 1 << 20;
/// The arguments that fit one native frame, with the relay's own fields around them.
pub(crate) const STOCK_REQUEST: usize = NATIVE_FRAME - (2 << 10);
/// Levels of nesting in a call's arguments.
pub(crate) const DEPTH: usize = 64;
/// Items and fields in one message that is taken apart. Each then takes some hundred bytes.
pub(crate) const VALUES: usize = 100_000;
/// Calls that one session may have pending.
pub(crate) const CALLS_PER_SESSION: usize = 256;
/// Connections to one host's socket.
pub(crate) const CLIENTS_PER_HOST: usize = 256;

/// What a caller is told of a reply past [`REPLY`].
pub(crate) fn reply_too_large(size: usize) -> String {
    format!(
        "The call ran, but its reply is {size} bytes, past the limit of {} MiB. Do not repeat an \
         action; to read, ask for less at a time.",
        REPLY >> 20
    )
}
