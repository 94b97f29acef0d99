//! Carrying a frame's base64 as the bytes that it stands for, on a sealed link.
//!
//! Files and pictures are base64 inside JSON, which takes a third more of a line than they need. A packed
//! frame is a zero byte, which starts no JSON; the lengths of the text before and after the base64, as two
//! little-endian `u32`; those two texts; and the decoded bytes. Unpacking gives back the very same frame.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use bytes::{Buf, BufMut, Bytes};

const MARK: u8 = 0;
/// A shorter run of base64 is not worth it.
const LEAST_RUN: usize = 1024;
/// It bounds what unpacking can add to a frame's size. A piece of a download fits, since a fast line
/// takes one in a single frame.
const MAX_FRAME: usize = 2 << 20;

/// Packs the run of base64 in the middle of the frame, if there is one.
pub(super) fn pack(frame: Bytes) -> Bytes {
    if !(LEAST_RUN..=MAX_FRAME).contains(&frame.len()) {
        return frame;
    }
    let is_other =
        |byte: &u8| !matches!(byte, b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/');
    let middle = frame.len() / 2;
    let start = frame[..middle]
        .iter()
        .rposition(is_other)
        .map_or(0, |at| at + 1);
    let end = frame[middle..]
        .iter()
        .position(is_other)
        .map_or(frame.len(), |at| middle + at);
    // Any four letters are three bytes and back, wherever the text's own groups began.
    let end = end - (end - start) % 4;
    if end - start < LEAST_RUN {
        return frame;
    }
    let (before, after) = (&frame[..start], &frame[end..]);
    let mut packed = Vec::with_capacity(frame.len());
    packed.put_u8(MARK);
    packed.put_u32_le(before.len() as u32);
    packed.put_u32_le(after.len() as u32);
    packed.put_slice(before);
    packed.put_slice(after);
    match BASE64_STANDARD_NO_PAD.decode_vec(&frame[start..end], &mut packed) {
        Ok(()) => packed.into(),
        Err(_) => frame,
    }
}

/// The frame as it was before [`pack`]. `None` if it is malformed.
pub(super) fn unpack(frame: Bytes) -> Option<Bytes> {
    let Some(mut rest) = frame.strip_prefix(&[MARK]) else {
        return Some(frame);
    };
    let (before, after) = (rest.try_get_u32_le().ok()?, rest.try_get_u32_le().ok()?);
    let (before, rest) = rest.split_at_checked(before as usize)?;
    let (after, bytes) = rest.split_at_checked(after as usize)?;
    let join = || {
        [
            before,
            BASE64_STANDARD_NO_PAD.encode(bytes).as_bytes(),
            after,
        ]
        .concat()
        .into()
    };
    (frame.len() <= MAX_FRAME).then(join)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_frame_comes_back_as_it_was(text in "\\{.{0,40}[A-Za-z0-9+/]{0,3000}={0,2}.{0,40}") {
            let frame = Bytes::from(text);
            prop_assert_eq!(unpack(pack(frame.clone())), Some(frame));
        }
    }

    #[test]
    fn a_frame_with_a_whole_piece_of_a_download_is_packed() {
        let frame = Bytes::from(format!(r#"{{"data":"{}"}}"#, "AbC9".repeat((1 << 20) / 3)));
        let packed = pack(frame.clone());
        assert!(packed.len() < frame.len() * 4 / 5 && unpack(packed) == Some(frame));
    }

    #[test]
    fn base64_takes_no_more_than_its_bytes_and_a_cut_frame_is_refused() {
        let packed = pack(format!(r#"{{"data":"{}"}}"#, "AbC9".repeat(1000)).into());
        assert_eq!(packed.len(), 9 + r#"{"data":""}"#.len() + 3000);
        for end in 1..20 {
            assert_eq!(unpack(packed.slice(..end)), None, "{end}");
        }
    }
}
