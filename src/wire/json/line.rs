//! A value as one line of JSON text, in pieces.
//!
//! A long string is escaped only as its pieces are taken. The reader can start at once, and no
//! second copy of a large reply is ever held.

use std::collections::VecDeque;

use bytes::Bytes;
use serde_json::Value;

use super::{strings, write_items};

/// How much of a long string goes into one piece. With its escapes, that fits any empty pipe.
const PIECE: usize = 48 << 10;

/// The pieces of the line, the last of which ends with a newline. A small value is one piece.
pub(crate) struct Line {
    /// Each long string, after the text that leads up to it.
    long: VecDeque<(Vec<u8>, Bytes)>,
    /// The text after the last of them.
    end: Vec<u8>,
}

impl Line {
    pub(crate) fn of(value: Value) -> Self {
        let (mut long, mut end) = (VecDeque::new(), Vec::with_capacity(512));
        write(value, &mut end, &mut long);
        end.push(b'\n');
        Self { long, end }
    }
}

fn write(value: Value, out: &mut Vec<u8>, long: &mut VecDeque<(Vec<u8>, Bytes)>) {
    match value {
        Value::String(text) if text.len() > PIECE => {
            out.push(b'"');
            long.push_back((std::mem::replace(out, vec![b'"']), text.into()));
        }
        Value::String(text) => strings::escape(&text, out),
        Value::Array(items) => write_items(*b"[]", items, out, |item, out| write(item, out, long)),
        Value::Object(fields) => write_items(*b"{}", fields, out, |(name, value), out| {
            strings::escape(&name, out);
            out.push(b':');
            write(value, out, long);
        }),
        word => out.extend_from_slice(word.to_string().as_bytes()),
    }
}

impl Iterator for Line {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let Some((before, text)) = self.long.front_mut() else {
            return Some(std::mem::take(&mut self.end)).filter(|end| !end.is_empty());
        };
        let mut piece = std::mem::take(before);
        strings::escape_inside(&text.split_to(text.len().min(PIECE)), &mut piece);
        if text.is_empty() {
            self.long.pop_front();
        }
        Some(piece)
    }
}
