//! JSON that is checked but not taken apart.
//!
//! Nearly all of a large reply is one string, which sonic-rs checks and escapes several times as
//! fast as serde_json. So it does the work wherever a payload may be large.

mod shape;

use std::borrow::Cow;
use std::fmt;

use bytes::Bytes;
use serde::Serialize;
use serde::de::{self, DeserializeOwned};
use serde_json::Value;

pub(crate) use self::shape::Shape;
use super::limits;

/// No frame has nearly so many fields, and finding one by name is a linear search.
const MAX_FIELDS: usize = 256;

/// The text of one valid JSON value. Cloning shares the bytes. Only this file makes one, and only
/// from UTF-8.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Json(Bytes);

impl Json {
    pub(crate) const NULL: Self = Self(Bytes::from_static(b"null"));

    /// `null` for what JSON cannot hold, such as a map whose keys are not text.
    pub(crate) fn of(value: impl Serialize) -> Self {
        serde_json::to_vec(&value).map_or(Self::NULL, |text| Self(text.into()))
    }

    /// Like [`Self::of`], and quicker on long strings. `value` must hold no `RawValue`.
    pub(crate) fn of_large(value: impl Serialize) -> Self {
        sonic_rs::to_vec(&value).map_or(Self::NULL, |text| Self(text.into()))
    }

    /// Like [`Self::of_large`], for a string that is kept: it holds on to no spare room.
    pub(crate) fn of_text(text: &str) -> Self {
        Self(Bytes::copy_from_slice(Self::of_large(text).as_bytes()))
    }

    pub(crate) fn array(items: &[Self]) -> Self {
        let items = Vec::from_iter(items.iter().map(Self::as_str));
        Self(format!("[{}]", items.join(",")).into())
    }

    /// `None` unless `text` is one valid value.
    pub(crate) fn from_text(text: String) -> Option<Self> {
        let length = sonic_rs::from_str::<sonic_rs::LazyValue<'_>>(&text)
            .ok()?
            .as_raw_str()
            .len();
        (length == text.len()).then(|| Self(text.into()))
    }

    /// The string that it is, if it is one.
    pub(crate) fn to_text(&self) -> Option<String> {
        parse_lossy(self.as_str())
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn into_bytes(self) -> Bytes {
        self.0
    }

    pub(crate) fn as_str(&self) -> &str {
        debug_assert!(simdutf8::basic::from_utf8(&self.0).is_ok());
        #[expect(
            unsafe_code,
            reason = "it was checked or written as UTF-8, and a check costs a pass"
        )]
        unsafe {
            str::from_utf8_unchecked(&self.0)
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_null(&self) -> bool {
        *self == Self::NULL
    }

    /// Takes the value apart. Lone surrogates become U+FFFD, as Rust's strings cannot hold them.
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_slice(&self.0).or_else(|error| match mend_surrogates(&self.0) {
            Cow::Owned(mended) => serde_json::from_slice(&mended),
            Cow::Borrowed(_) => Err(error),
        })
    }

    /// As [`parse_bounded`] reads it.
    pub(crate) fn to_value(&self) -> Option<Value> {
        parse_bounded(self.as_str())
    }

    pub(crate) fn object(&self) -> Option<Object> {
        Object::in_text(self.as_str(), &self.0)
    }

    /// How deep its arrays and objects nest; 0 for any other value.
    pub(crate) fn depth(&self) -> usize {
        Shape::of(self.as_bytes()).deepest
    }
}

/// Payloads stay out of logs, even by accident.
impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Json({} bytes)", self.size())
    }
}

/// The value of a peer's JSON text. `None` if it is not JSON, or has too many values or levels to
/// build in bounded memory.
pub(crate) fn parse_bounded(text: &str) -> Option<Value> {
    // Counting these in strings too is much quicker, and nearly always enough.
    let mut marks = memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes());
    if marks.nth(limits::VALUES).is_some() && Shape::of(text.as_bytes()).values > limits::VALUES {
        return None;
    }
    parse_lossy(text)
}

/// Lone surrogates become U+FFFD.
fn parse_lossy<T: DeserializeOwned>(text: &str) -> Option<T> {
    sonic_rs::from_str(text)
        .or_else(|_| sonic_rs::from_slice(&mend_surrogates(text.as_bytes())))
        .ok()
}

/// Replaces each `\uD800`-style escape that lacks its other half by `\ufffd`, in JSON text.
pub(crate) fn mend_surrogates(text: &[u8]) -> Cow<'_, [u8]> {
    let unit_at = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = Cow::Borrowed(text);
    let mut at = 0;
    while let Some(skip) = text.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skip;
        at += match (unit_at(at), unit_at(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut()[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

/// The top-level fields of a JSON object, in order, with their values untouched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Object(Vec<(Cow<'static, str>, Json)>);

impl Object {
    /// Of two fields with one name the last counts, as it does in a browser.
    pub(crate) fn parse(frame: &Bytes) -> serde_json::Result<Self> {
        let text = simdutf8::basic::from_utf8(frame).map_err(|_| de::Error::custom("not UTF-8"))?;
        Self::in_text(text, frame).ok_or_else(|| de::Error::custom("not a JSON object"))
    }

    /// `text` is what `frame` holds.
    fn in_text(text: &str, frame: &Bytes) -> Option<Self> {
        let mut object = Self::default();
        let mut rest = text.trim_start().strip_prefix('{')?;
        for field in sonic_rs::to_object_iter(text) {
            let (name, value) = field.ok()?;
            let value = frame.slice_ref(value.as_raw_str().as_bytes());
            rest = &text[value.as_ptr_range().end.addr() - text.as_ptr().addr()..];
            object.set_raw(name.into_owned(), Json(value));
            (object.0.len() <= MAX_FIELDS).then_some(())?;
        }
        // The iterator stops at the closing brace, whatever comes after it.
        (rest.trim_matches([' ', '\t', '\n', '\r']) == "}").then_some(object)
    }

    /// A frame with this `type`.
    pub(crate) fn of_type(kind: &str) -> Self {
        Self::default().with("type", kind)
    }

    /// Its `type`, or nothing.
    pub(crate) fn kind(&self) -> String {
        self.get("type").unwrap_or_default()
    }

    pub(crate) fn raw(&self, name: &str) -> Option<&Json> {
        self.0
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Json> {
        self.0.iter().map(|(_, value)| value)
    }

    /// The field, unless it is missing or `null`.
    pub(crate) fn present(&self, name: &str) -> Option<&Json> {
        self.raw(name).filter(|value| !value.is_null())
    }

    /// The field, if it is there and is a `T`.
    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.raw(name)?.parse().ok()
    }

    pub(crate) fn set_raw(&mut self, name: impl Into<Cow<'static, str>>, value: Json) {
        let name = name.into();
        match self.0.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name, value)),
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Json> {
        let at = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(at).1)
    }

    #[must_use]
    pub(crate) fn with(self, name: &'static str, value: impl Serialize) -> Self {
        self.with_raw(name, Json::of(value))
    }

    /// Sets the field if there is a value.
    #[must_use]
    pub(crate) fn with_raw(mut self, name: &'static str, value: impl Into<Option<Json>>) -> Self {
        if let Some(value) = value.into() {
            self.set_raw(name, value);
        }
        self
    }

    pub(crate) fn encode(&self) -> Bytes {
        let size = self
            .0
            .iter()
            .map(|(key, value)| key.len() + value.size() + 4);
        let mut text = Vec::with_capacity(size.sum::<usize>() + 16);
        text.push(b'{');
        for (nth, (name, value)) in self.0.iter().enumerate() {
            text.extend((nth > 0).then_some(b','));
            // Writing to memory cannot fail.
            let _ = serde_json::to_writer(&mut text, name);
            text.push(b':');
            text.extend_from_slice(value.as_bytes());
        }
        text.push(b'}');
        text.into()
    }

    pub(crate) fn to_json(&self) -> Json {
        Json(self.encode())
    }
}
