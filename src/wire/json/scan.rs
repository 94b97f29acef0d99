//! Walking JSON text: checking a value without building it, and building one that was checked.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::strings;

/// How deep a value that is built may nest, as in serde_json. One that is only checked has no limit.
const MAX_BUILT_DEPTH: usize = 128;

/// A place in JSON text. Every method skips white space first, and gives `None` for invalid JSON.
pub(super) struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\n' | b'\r', ..] = self.rest.as_bytes() {
            self.rest = &self.rest[1..];
        }
        self.rest.as_bytes().first().copied()
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        self.peek().is_none()
    }

    /// Passes `mark` if it comes next.
    fn eat(&mut self, mark: u8) -> Option<()> {
        (self.peek()? == mark).then(|| self.rest = &self.rest[1..])
    }

    /// The inside of a string, still escaped.
    fn string(&mut self) -> Option<&'a str> {
        self.eat(b'"')?;
        let (inside, rest) = self
            .rest
            .split_at(strings::inside_len(self.rest.as_bytes())?);
        self.rest = &rest[1..];
        Some(inside)
    }

    fn name(&mut self) -> Option<&'a str> {
        self.string().filter(|_| self.eat(b':').is_some())
    }

    /// What may be a number, `true`, `false` or `null`.
    fn word(&mut self) -> &'a str {
        let len = self
            .rest
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count();
        let (word, rest) = self.rest.split_at(len);
        self.rest = rest;
        word
    }

    /// Checks one value, and returns its text and how deep it nests. It does not recurse.
    pub(super) fn skip(&mut self) -> Option<(&'a str, usize)> {
        self.peek()?;
        let (start, mut closers, mut depth) = (self.rest, Vec::new(), 0);
        loop {
            match self.peek()? {
                opener @ (b'{' | b'[') => {
                    let closer = if opener == b'{' { b'}' } else { b']' };
                    self.eat(opener)?;
                    depth = depth.max(closers.len() + 1);
                    if self.eat(closer).is_none() {
                        closers.push(closer);
                        self.name_if_in(closer)?;
                        continue;
                    }
                }
                b'"' => self.string().map(|_| ())?,
                _ => serde_json::from_str::<IgnoredAny>(self.word())
                    .ok()
                    .map(|_| ())?,
            }
            while closers
                .pop_if(|closer| self.eat(*closer).is_some())
                .is_some()
            {}
            let Some(closer) = closers.last() else {
                return Some((&start[..start.len() - self.rest.len()], depth));
            };
            self.eat(b',')?;
            self.name_if_in(*closer)?;
        }
    }

    fn name_if_in(&mut self, closer: u8) -> Option<()> {
        (closer == b']' || self.name().is_some()).then_some(())
    }

    /// Lets `item` read each item between the two marks.
    fn items(
        &mut self,
        [opener, closer]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.eat(opener)?;
        if self.eat(closer).is_some() {
            return Some(());
        }
        loop {
            item(self)?;
            if self.eat(b',').is_none() {
                return self.eat(closer);
            }
        }
    }

    /// Lets `field` read the value of each field of an object.
    pub(super) fn fields(
        &mut self,
        mut field: impl FnMut(String, &mut Self) -> Option<()>,
    ) -> Option<()> {
        self.items(*b"{}", |scanner| {
            field(strings::unescape(scanner.name()?), scanner)
        })
    }

    /// Builds one value, which lies `depth` levels down.
    pub(super) fn build(&mut self, depth: usize) -> Option<Value> {
        match self.peek()? {
            b'{' | b'[' if depth == MAX_BUILT_DEPTH => None,
            b'{' => {
                let mut fields = serde_json::Map::new();
                self.fields(|name, scanner| {
                    scanner
                        .build(depth + 1)
                        .map(|value| drop(fields.insert(name, value)))
                })?;
                Some(fields.into())
            }
            b'[' => {
                let mut items = Vec::new();
                self.items(*b"[]", |scanner| {
                    scanner.build(depth + 1).map(|item| items.push(item))
                })?;
                Some(items.into())
            }
            b'"' => Some(strings::unescape(self.string()?).into()),
            _ => serde_json::from_str(self.word()).ok(),
        }
    }
}
