//! The framing of the local socket and of native messaging: a little-endian `u32` length, then
//! that many bytes.
//!
//! Memory follows the bytes that have come, never the length that was claimed. A frame past the
//! limit is reported and skipped, so the frames after it are still read.

use bytes::{Buf, Bytes, BytesMut};

const HEADER: usize = 4;
/// The least free space for one read. Frames up to this size share a buffer.
const READ: usize = 16 << 10;
/// How much of an oversize frame is kept, to find out whose it is.
pub(crate) const HEAD: usize = 1 << 10;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Decoded {
    Frame(Bytes),
    Oversize { len: usize, head: Bytes },
}

pub(crate) struct Decoder {
    buffer: BytesMut,
    limit: usize,
    least_head: usize,
    to_skip: usize,
}

impl Decoder {
    /// An oversize frame is reported once `least_head` bytes of it have come, up to [`HEAD`].
    pub(crate) fn new(limit: usize, least_head: usize) -> Self {
        Self {
            buffer: BytesMut::new(),
            limit,
            least_head,
            to_skip: 0,
        }
    }

    /// The buffer to read into, with free space. Call it when [`Self::decode`] has nothing.
    pub(crate) fn space(&mut self) -> &mut BytesMut {
        let have = self.buffer.len();
        if self.buffer.capacity() == have {
            let missing = self
                .claimed()
                .map_or(0, |len| (HEADER + len.min(self.limit)).saturating_sub(have));
            let mut grown = BytesMut::with_capacity(have + missing.min(7 * have).max(READ));
            grown.extend_from_slice(&self.buffer);
            self.buffer = grown;
        }
        &mut self.buffer
    }

    fn claimed(&self) -> Option<usize> {
        Some(u32::from_le_bytes(*self.buffer.first_chunk()?) as usize)
    }

    pub(crate) fn decode(&mut self) -> Option<Decoded> {
        let skipped = self.to_skip.min(self.buffer.len());
        self.buffer.advance(skipped);
        self.to_skip -= skipped;
        let len = self.claimed()?;
        let body = &self.buffer[HEADER..];
        if len > self.limit {
            if body.len() < self.least_head.min(len) {
                return None;
            }
            let head = Bytes::copy_from_slice(&body[..body.len().min(len).min(HEAD)]);
            self.buffer.advance(HEADER);
            self.to_skip = len;
            return Some(Decoded::Oversize { len, head });
        }
        if body.len() < len {
            return None;
        }
        self.buffer.advance(HEADER);
        if len <= READ {
            // A copy, so that a small frame that is kept does not hold the whole buffer.
            let frame = Bytes::copy_from_slice(&self.buffer[..len]);
            self.buffer.advance(len);
            return Some(Decoded::Frame(frame));
        }
        let frame = self.buffer.split_to(len).freeze();
        // The large buffer now belongs to the frame, and is freed with it.
        self.buffer = BytesMut::from(&self.buffer[..]);
        Some(Decoded::Frame(frame))
    }
}

/// The pieces to write for one frame. A small frame is one piece, and so one write.
pub(crate) fn encode(frame: Bytes) -> impl Iterator<Item = Bytes> {
    // Every frame is built under a limit far below 4 GiB.
    let header = (frame.len() as u32).to_le_bytes();
    let (first, second) = if frame.len() <= READ {
        ([&header[..], &frame].concat(), None)
    } else {
        (header.to_vec(), Some(frame))
    };
    std::iter::once(first.into()).chain(second)
}

/// The `tool_use_id` of a frame that cannot be parsed, if it stands at the start.
pub(crate) fn leading_id(head: &[u8]) -> Option<String> {
    leading_field(head, "tool_use_id")
}

/// Finds a text field in the first bytes of an object. Only text fields may come before it, so one
/// that is quoted deeper in a payload is never taken.
pub(crate) fn leading_field(head: &[u8], wanted: &str) -> Option<String> {
    let string = |rest: &mut &[u8], before: u8| {
        *rest = rest.trim_ascii_start().strip_prefix(&[before])?;
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<String>();
        let text = values.next()?.ok()?;
        *rest = &rest[values.byte_offset()..];
        Some(text)
    };
    let (mut rest, mut before) = (head, b'{');
    loop {
        let (name, value) = (string(&mut rest, before)?, string(&mut rest, b':')?);
        if name == wanted {
            return Some(value);
        }
        before = b',';
    }
}
