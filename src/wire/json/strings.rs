//! JSON strings, 64 bytes at a time.
//!
//! Nearly all of a large reply is one string. serde_json stops at every escape in it, and on a page's
//! text that was most of what a call cost. Property tests hold each function here to serde_json.

const BLOCK: usize = 64;

/// The places of the bytes that JSON cannot hold as they are: quotes, backslashes and controls.
struct Specials<'a> {
    bytes: &'a [u8],
    /// The end of the block that `mask` stands for.
    end: usize,
    mask: u64,
}

fn specials(bytes: &[u8]) -> Specials<'_> {
    Specials {
        bytes,
        end: 0,
        mask: 0,
    }
}

impl Iterator for Specials<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.mask == 0 {
            let rest = self.bytes.get(self.end..)?;
            self.mask = match rest.first_chunk() {
                Some(block) => mask_of(block),
                None => {
                    let mut padded = [b' '; BLOCK];
                    padded[..rest.len()].copy_from_slice(rest);
                    mask_of(&padded)
                }
            };
            self.end += BLOCK;
        }
        let place = self.end - BLOCK + self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some(place)
    }
}

/// A bit for each special byte. In every lane, a sum carries into the top bit unless the byte is
/// the one looked for; the product then gathers the eight top bits.
#[inline]
fn mask_of(block: &[u8; BLOCK]) -> u64 {
    const LANES: u64 = 0x0101_0101_0101_0101;
    const LOW: u64 = LANES * 0x7f;
    let mut mask = 0;
    for word in block.as_chunks().0.iter().rev() {
        let word = u64::from_le_bytes(*word);
        let low = word & LOW;
        let plain =
            ((low ^ (LANES * 0x22)) + LOW) & ((low ^ (LANES * 0x5c)) + LOW) & (low + LANES * 0x60);
        let special = !(plain | word | LOW) >> 7;
        mask = mask << 8 | special.wrapping_mul(0x0102_0408_1020_4080) >> 56;
    }
    mask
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
    let mut escaped = usize::MAX;
    for at in specials(text) {
        match text[at] {
            _ if at == escaped => {}
            b'"' => return Some(at),
            b'\\'
                if UNESCAPED[usize::from(*text.get(at + 1)?)] != 0
                    || unit_at(text, at).is_some() =>
            {
                escaped = at + 1
            }
            _ => return None,
        }
    }
    None
}

/// The text that a valid string's inside stands for. A lone surrogate becomes U+FFFD.
pub(super) fn unescape(inside: &str) -> String {
    let bytes = inside.as_bytes();
    let mut text = String::with_capacity(inside.len());
    let mut done = 0;
    for at in specials(bytes) {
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
    text + &inside[done..]
}

/// The letter that stands for a special byte after a backslash, if one does.
fn short_form(special: u8) -> Option<u8> {
    // From backspace to carriage return; the vertical tab has none.
    const CONTROLS: &[u8] = b"btn\0fr";
    let control = CONTROLS.get(usize::from(special.wrapping_sub(8))).copied();
    Some(control.unwrap_or(special)).filter(|letter| *letter >= b' ')
}

/// The length of `text` as a JSON string.
pub(crate) fn escaped_len(text: &str) -> usize {
    let added = specials(text.as_bytes()).map(|at| {
        if short_form(text.as_bytes()[at]).is_some() {
            1
        } else {
            5
        }
    });
    text.len() + added.sum::<usize>() + 2
}

/// Appends `text` as a JSON string.
pub(super) fn escape(text: &str, out: &mut Vec<u8>) {
    let bytes = text.as_bytes();
    out.reserve(bytes.len() + bytes.len() / 8 + 2);
    out.push(b'"');
    let mut done = 0;
    for at in specials(bytes) {
        out.extend_from_slice(&bytes[done..at]);
        match short_form(bytes[at]) {
            Some(letter) => out.extend_from_slice(&[b'\\', letter]),
            None => out.extend_from_slice(format!("\\u{:04x}", bytes[at]).as_bytes()),
        }
        done = at + 1;
    }
    out.extend_from_slice(&bytes[done..]);
    out.push(b'"');
}
