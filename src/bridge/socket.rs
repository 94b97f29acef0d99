//! The server's side of a WebSocket, on tungstenite's frame headers.
//!
//! A whole `WebSocketStream` would not let a bridge bound its memory: it allocates what a frame
//! announces before anyone can refuse it, and keeps the buffers of its largest frame for life.
//! Here a message is paid for before it is read, and an idle connection holds one small buffer.

use std::io::{self, Cursor};

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio_tungstenite::tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Control, Data, OpCode},
};

use super::Close;

pub(super) const READ_BUFFER: usize = 2048;
/// How much is moved between two reports of progress.
const PIECE: usize = 64 * 1024;
const MAX_CONTROL: u64 = 125;

/// What the reader asks of, and tells, its owner while a message arrives.
pub(super) trait Intake {
    /// May the message in progress grow to `total` bytes?
    fn admit(&mut self, total: usize) -> Result<(), Close>;
    /// Some bytes of a message have come.
    fn progress(&mut self) {}
}

#[derive(Debug, PartialEq)]
pub(super) enum WsEvent {
    /// Text, or binary after [`Reader::expect_binary`].
    Message(Bytes),
    Ping(Bytes),
    Pong,
}

#[derive(Debug, PartialEq)]
pub(super) enum End {
    /// The peer closed, or the connection broke.
    Gone,
    Refused(Close),
}

impl From<io::Error> for End {
    fn from(_: io::Error) -> Self {
        Self::Gone
    }
}

pub(super) struct Reader<R> {
    stream: BufReader<R>,
    /// The fragments so far of an unfinished message.
    message: Option<Vec<u8>>,
    /// The one kind of message that is taken.
    kind: Data,
}

impl<R: AsyncRead + Unpin> Reader<R> {
    pub(super) fn new(stream: R) -> Self {
        Self {
            stream: BufReader::with_capacity(READ_BUFFER, stream),
            message: None,
            kind: Data::Text,
        }
    }

    /// Takes binary messages from now on, and no text.
    pub(super) fn expect_binary(&mut self) {
        self.kind = Data::Binary;
    }

    /// Not cancel safe: once this is dropped or has failed, only [`Self::discard`] is of use.
    pub(super) async fn next(&mut self, intake: &mut impl Intake) -> Result<WsEvent, End> {
        const BROKEN: End = End::Refused(Close::PROTOCOL);
        loop {
            let (header, length) = self.header().await?;
            let mask = header.mask.ok_or(BROKEN)?;
            if header.rsv1 || header.rsv2 || header.rsv3 {
                return Err(BROKEN);
            }
            let mut message = match (header.opcode, self.message.take()) {
                (OpCode::Control(kind), unfinished) if header.is_final && length <= MAX_CONTROL => {
                    self.message = unfinished;
                    let mut payload = vec![0; length as usize];
                    self.stream.read_exact(&mut payload).await?;
                    unmask(&mut payload, mask, 0);
                    return match kind {
                        Control::Ping => Ok(WsEvent::Ping(payload.into())),
                        Control::Pong => Ok(WsEvent::Pong),
                        _ => Err(end_by_close(&payload)),
                    };
                }
                (OpCode::Data(kind), None) if kind == self.kind => Vec::new(),
                (OpCode::Data(Data::Continue), Some(unfinished)) => unfinished,
                (OpCode::Data(Data::Binary), None) => return Err(End::Refused(Close::NOT_TEXT)),
                (OpCode::Data(Data::Text), None) => return Err(End::Refused(Close::NOT_BINARY)),
                _ => return Err(BROKEN),
            };

            let start = message.len();
            let end = usize::try_from(length).map_or(usize::MAX, |more| start.saturating_add(more));
            intake.admit(end).map_err(End::Refused)?;
            while message.len() < end {
                let had = message.len();
                // Memory follows the bytes that come, not those that the header claims.
                let wanted = (end - had).min(4 * PIECE);
                if message.capacity() == had {
                    message.reserve((end - had).min(PIECE.max(7 * had)));
                }
                let mut piece = (&mut self.stream).take(wanted as u64);
                if piece.read_buf(&mut message).await? == 0 {
                    return Err(End::Gone);
                }
                unmask(&mut message[had..], mask, had - start);
                intake.progress();
            }
            if header.is_final {
                if self.kind == Data::Text && simdutf8::basic::from_utf8(&message).is_err() {
                    return Err(End::Refused(Close::NOT_UTF8));
                }
                return Ok(WsEvent::Message(message.into()));
            }
            self.message = Some(message);
        }
    }

    /// Reads until the peer hangs up. Closing a socket with unread bytes resets it, and the reset
    /// can destroy the frame that says why.
    pub(super) async fn discard(mut self) {
        self.message = None;
        let _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
    }

    async fn header(&mut self) -> Result<(FrameHeader, u64), End> {
        let mut bytes = [0; 14];
        self.stream.read_exact(&mut bytes[..2]).await?;
        let length_bytes = match bytes[1] & 0x7f {
            126 => 2,
            127 => 8,
            _ => 0,
        };
        let size = 2 + length_bytes + if bytes[1] & 0x80 == 0 { 0 } else { 4 };
        self.stream.read_exact(&mut bytes[2..size]).await?;
        let parsed = FrameHeader::parse(&mut Cursor::new(&bytes[..size]));
        parsed.ok().flatten().ok_or(End::Refused(Close::PROTOCOL))
    }
}

/// What a close frame with this payload means: a goodbye, unless it is malformed.
fn end_by_close(payload: &[u8]) -> End {
    match payload.split_first_chunk() {
        None if payload.is_empty() => End::Gone,
        Some((code, reason)) if matches!(u16::from_be_bytes(*code), 1000..=1003 | 1007..=1014 | 3000..5000) => {
            str::from_utf8(reason).map_or(End::Refused(Close::NOT_UTF8), |_| End::Gone)
        }
        _ => End::Refused(Close::PROTOCOL),
    }
}

/// `offset` is the place of `bytes` in its frame.
fn unmask(bytes: &mut [u8], mut mask: [u8; 4], offset: usize) {
    mask.rotate_left(offset % 4);
    let wide = u128::from(u32::from_ne_bytes(mask)) * 0x1_0000_0001_0000_0001_0000_0001;
    let (words, rest) = bytes.as_chunks_mut();
    for word in words {
        *word = (u128::from_ne_bytes(*word) ^ wide).to_ne_bytes();
    }
    for (byte, key) in rest.iter_mut().zip(mask.iter().cycle()) {
        *byte ^= key;
    }
}

/// One frame to write. A clone shares the payload.
#[derive(Debug, Clone)]
pub(super) struct Outgoing {
    opcode: OpCode,
    payload: Bytes,
}

impl Outgoing {
    pub(super) fn text(text: impl Into<Bytes>) -> Self {
        Self {
            opcode: OpCode::Data(Data::Text),
            payload: text.into(),
        }
    }

    pub(super) fn binary(payload: Bytes) -> Self {
        Self {
            opcode: OpCode::Data(Data::Binary),
            payload,
        }
    }

    pub(super) fn ping() -> Self {
        Self::control(Control::Ping, Bytes::new())
    }

    pub(super) fn pong(payload: Bytes) -> Self {
        Self::control(Control::Pong, payload)
    }

    pub(super) fn close(close: Close) -> Self {
        let payload = [&close.code.to_be_bytes(), close.reason.as_bytes()].concat();
        Self::control(Control::Close, payload.into())
    }

    fn control(kind: Control, payload: Bytes) -> Self {
        Self {
            opcode: OpCode::Control(kind),
            payload,
        }
    }

    /// Small frames stay text, which is easier to read in a capture.
    pub(super) fn make_binary_if_large(&mut self) {
        if self.len() > PIECE {
            self.opcode = OpCode::Data(Data::Binary);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.payload.len()
    }
}

/// Writes `frames`, small ones joined into one write, and reports each time that bytes leave.
///
/// A large one goes in fragments. tungstenite, in a relay or a host, can then check its text while
/// the rest is on its way, and is not left with a buffer of that size for life.
pub(super) async fn write(
    stream: &mut (impl AsyncWrite + Unpin),
    frames: &[Outgoing],
    mut progress: impl FnMut(),
) -> io::Result<()> {
    let mut joined = Vec::new();
    for frame in frames {
        let (mut rest, mut opcode) = (&frame.payload[..], Some(frame.opcode));
        while opcode.is_some() || !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.len().min(PIECE));
            let header = FrameHeader {
                opcode: opcode.take().unwrap_or(OpCode::Data(Data::Continue)),
                is_final: after.is_empty(),
                ..FrameHeader::default()
            };
            header
                .format(piece.len() as u64, &mut joined)
                .map_err(io::Error::other)?;
            joined.extend_from_slice(piece);
            if joined.len() >= PIECE {
                stream.write_all(&joined).await?;
                progress();
                joined.clear();
            }
            rest = after;
        }
    }
    stream.write_all(&joined).await?;
    stream.flush().await
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;
    use tokio_tungstenite::tungstenite::protocol::frame::Frame;

    use super::*;

    struct UpTo(usize);

    impl Intake for UpTo {
        fn admit(&mut self, total: usize) -> Result<(), Close> {
            (total <= self.0).then_some(()).ok_or(Close::TOO_BIG)
        }
    }

    fn masked(frames: impl IntoIterator<Item = Frame>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for mut frame in frames {
            frame.header_mut().mask = Some([1, 22, 133, 244]);
            frame.format(&mut bytes).unwrap();
        }
        bytes
    }

    fn data(kind: Data, payload: &[u8], is_final: bool) -> Frame {
        Frame::message(payload.to_vec(), OpCode::Data(kind), is_final)
    }

    fn read_all(stream: impl AsyncRead + Unpin, limit: usize) -> (Vec<WsEvent>, End) {
        let (mut reader, mut read) = (Reader::new(stream), Vec::new());
        loop {
            match reader.next(&mut UpTo(limit)).now_or_never().unwrap() {
                Ok(incoming) => read.push(incoming),
                Err(end) => return (read, end),
            }
        }
    }

    proptest! {
        #[test]
        fn a_message_survives_any_fragments_and_reads(text in ".{0,200}", cut: usize, gap: usize) {
            let (head, tail) = text.as_bytes().split_at(cut % (text.len() + 1));
            let bytes = masked([
                data(Data::Text, head, false),
                Frame::ping(&b"hi"[..]),
                data(Data::Continue, tail, true),
            ]);
            let (first, second) = bytes.split_at(gap % bytes.len());
            let (read, _) = read_all(first.chain(second), 1000);
            prop_assert_eq!(read, [WsEvent::Ping("hi".into()), WsEvent::Message(text.into())]);
        }

        #[test]
        fn noise_never_passes_the_limit(bytes: Vec<u8>) {
            for incoming in read_all(&bytes[..], 16).0 {
                prop_assert!(!matches!(incoming, WsEvent::Message(text) if text.len() > 16));
            }
        }
    }

    #[test]
    fn frames_that_break_the_protocol_are_refused() {
        let open = || data(Data::Text, b"12345", false);
        for (bytes, close) in [
            (vec![0x81, 0x01, b'a'], Close::PROTOCOL),
            (masked([data(Data::Continue, b"a", true)]), Close::PROTOCOL),
            (masked([open(), open()]), Close::PROTOCOL),
            (masked([Frame::ping(vec![0; 126])]), Close::PROTOCOL),
            (masked([data(Data::Binary, b"a", true)]), Close::NOT_TEXT),
            (masked([data(Data::Text, b"\xff", true)]), Close::NOT_UTF8),
            (
                masked([open(), data(Data::Binary, b"a", true)]),
                Close::PROTOCOL,
            ),
            (vec![0x88, 0x81, 0, 0, 0, 0, 3], Close::PROTOCOL),
            (vec![0x88, 0x82, 0, 0, 0, 0, 3, 0xed], Close::PROTOCOL),
            (vec![0x88, 0x83, 0, 0, 0, 0, 3, 0xe8, 0xff], Close::NOT_UTF8),
            (
                masked([open(), data(Data::Continue, b"6789", true)]),
                Close::TOO_BIG,
            ),
            ([vec![0x81], vec![0xff; 13]].concat(), Close::TOO_BIG),
        ] {
            assert_eq!(read_all(&bytes[..], 8), (vec![], End::Refused(close)));
        }
    }
}
