//! JSON strings, 64 bytes at a time.
//!
//! Nearly all of a large reply is one string. serde_json stops at every escape in it, and on a page's
//! text that was most of what a call cost. Property tests hold each function here to serde_json.

use wide::u8x64;

const BLOCK: usize = 64;

/// 64 bytes of text. Each method gives a bit for every byte of a kind, the first byte's lowest.
#[derive(Clone, Copy)]
struct Block(u8x64);

impl Block {
    /// The block that starts at `at`, filled up with spaces at the end of the text.
    #[inline]
    fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        Some(Self(u8x64::from_array(
            rest.first_chunk().copied().unwrap_or_else(|| {
                let mut padded = [b' '; BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                padded
            }),
        )))
    }

    #[inline]
    fn lanes_of(self, byte: u8) -> u8x64 {
        self.0.simd_eq(u8x64::from_array([byte; BLOCK]))
    }

    #[inline]
    fn either(self, [one, other]: [u8; 2]) -> u64 {
        (self.lanes_of(one) | self.lanes_of(other)).to_bitmask()
    }

    #[inline]
    fn backslashes(self) -> u64 {
        self.lanes_of(b'\\').to_bitmask()
    }

    #[inline]
    fn control_lanes(self) -> u8x64 {
        Self(self.0 & u8x64::from_array([0xe0; BLOCK])).lanes_of(0)
    }

    #[inline]
    fn controls(self) -> u64 {
        self.control_lanes().to_bitmask()
    }

    /// What JSON cannot hold as it is: quotes, backslashes and controls.
    #[inline]
    fn specials(self) -> u64 {
        (self.lanes_of(b'"') | self.lanes_of(b'\\') | self.control_lanes()).to_bitmask()
    }
}

/// Each block of the text, with its place.
#[inline]
fn blocks(bytes: &[u8]) -> impl Iterator<Item = (usize, Block)> {
    (0..).map_while(|nth| Some((nth * BLOCK, Block::at(bytes, nth * BLOCK)?)))
}

/// The places that the bits of `mask` stand for, in the block at `start`.
#[inline]
fn places(start: usize, mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| start + mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}

/// Tells the backslashes that begin an escape from those that are escaped, block after block.
#[derive(Default)]
struct Escapes {
    /// 1 if the last block ended with a backslash that escapes this block's first byte.
    carry: u64,
}

impl Escapes {
    /// Gives the backslashes that begin an escape, and the bytes that are escaped.
    #[inline]
    fn find(&mut self, backslashes: u64) -> (u64, u64) {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        // In a run of backslashes, the first and every second one after it begin an escape. Adding
        // a run's first bit to it clears the run, which picks out those that start at an even place.
        let runs = backslashes & !self.carry;
        let firsts = runs & !(runs << 1);
        let even_runs = runs & !runs.wrapping_add(firsts & EVEN);
        let beginning = (even_runs & EVEN) | (runs & !even_runs & !EVEN);
        let escaped = beginning << 1 | self.carry;
        self.carry = beginning >> (BLOCK - 1);
        (beginning, escaped)
    }
}

/// What each letter after a backslash stands for; 0 for `u`, and for those that JSON lacks.
const UNESCAPED: [u8; 256] = {
    let (letters, bytes) = (b"\"\\/bfnrt", b"\"\\/\x08\x0c\n\r\t");
    let (mut table, mut nth) = ([0; 256], 0);
    while nth < letters.len() {
        table[letters[nth] as usize] = bytes[nth];
        nth += 1;
    }
    table
};

/// The UTF-16 unit of the `\uXXXX` at `at`.
pub(super) fn unit_at(text: &[u8], at: usize) -> Option<u16> {
    let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
    digits.iter().try_fold(0, |unit, digit| {
        Some(unit << 4 | char::from(*digit).to_digit(16)? as u16)
    })
}

/// The length of a valid string's inside, given the text after its opening quote.
pub(super) fn inside_len(text: &[u8]) -> Option<usize> {
    let mut escapes = Escapes::default();
    for (start, block) in blocks(text) {
        let specials = block.specials();
        if specials | escapes.carry == 0 {
            continue;
        }
        let backslashes = block.backslashes();
        let (_, escaped) = escapes.find(backslashes);
        // Nearly every escape is one of these four, and needs no closer look.
        let common = escaped & (block.either(*b"nt") | (specials & !block.controls()));
        for at in places(start, (escaped | (specials & !backslashes)) & !common) {
            let byte = *text.get(at)?;
            if escaped >> (at - start) & 1 == 0 {
                return (byte == b'"').then_some(at);
            }
            if UNESCAPED[usize::from(byte)] == 0 {
                unit_at(text, at - 1)?;
            }
        }
    }
    None
}

/// The text that a valid string's inside stands for. A lone surrogate becomes U+FFFD.
pub(super) fn unescape(inside: &str) -> String {
    let bytes = inside.as_bytes();
    let mut text = String::with_capacity(inside.len());
    let (mut escapes, mut done) = (Escapes::default(), 0);
    for (start, block) in blocks(bytes) {
        for at in places(start, escapes.find(block.backslashes()).0) {
            // The second half of a pair.
            if at < done {
                continue;
            }
            text.push_str(&inside[done..at]);
            let (letter, len) = match UNESCAPED[usize::from(bytes[at + 1])] {
                0 => {
                    let units = [at, at + 6].into_iter().map_while(|at| unit_at(bytes, at));
                    let letter = char::decode_utf16(units).next().and_then(Result::ok);
                    let letter = letter.unwrap_or(char::REPLACEMENT_CHARACTER);
                    (letter, 6 * letter.len_utf16())
                }
                byte => (char::from(byte), 2),
            };
            text.push(letter);
            done = at + len;
        }
    }
    text + &inside[done..]
}

/// The letter that stands for each byte after a backslash; 0 where there is none.
const ESCAPED: [u8; 256] = {
    let (mut table, mut letter) = ([0; 256], 0);
    while letter < 256 {
        if UNESCAPED[letter] != 0 {
            table[UNESCAPED[letter] as usize] = letter as u8;
        }
        letter += 1;
    }
    table
};

/// The length of `text` as a JSON string.
pub(crate) fn escaped_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let added = blocks(bytes).map(|(start, block)| match block.specials() {
        0 => 0,
        specials => {
            let rare = places(start, block.controls() & !block.either(*b"\n\t"));
            let long = rare.filter(|at| ESCAPED[usize::from(bytes[*at])] == 0);
            specials.count_ones() as usize + 4 * long.count()
        }
    });
    text.len() + added.sum::<usize>() + 2
}

/// Appends `text` as a JSON string.
pub(super) fn escape(text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    escape_inside(text.as_bytes(), out);
    out.push(b'"');
}

/// Appends the inside of a JSON string, or any part of it.
pub(super) fn escape_inside(bytes: &[u8], out: &mut Vec<u8>) {
    out.reserve(bytes.len() + bytes.len() / 8 + 2);
    let mut done = 0;
    for (start, block) in blocks(bytes) {
        for at in places(start, block.specials()) {
            match bytes[done..].first_chunk::<BLOCK>() {
                // Copying a fixed length and taking the rest back is quicker than a short copy.
                Some(ample) if at - done <= BLOCK => {
                    let len = out.len() + at - done;
                    out.extend_from_slice(ample);
                    out.truncate(len);
                }
                _ => out.extend_from_slice(&bytes[done..at]),
            }
            match ESCAPED[usize::from(bytes[at])] {
                0 => out.extend_from_slice(format!("\\u{:04x}", bytes[at]).as_bytes()),
                letter => out.extend_from_slice(&[b'\\', letter]),
            }
            done = at + 1;
        }
    }
    out.extend_from_slice(&bytes[done..]);
}
