//! JSON that is checked but not taken apart.

use std::borrow::Cow;
use std::fmt;

use bytes::Bytes;
use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::value::RawValue;

/// No frame has nearly so many fields, and finding one by name is a linear search.
const MAX_FIELDS: usize = 256;

/// The text of one valid JSON value. Cloning shares the bytes.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Json(Bytes);

impl Json {
    pub(crate) const NULL: Self = Self(Bytes::from_static(b"null"));

    /// `null` for what JSON cannot hold, such as a map whose keys are not text.
    pub(crate) fn of(value: impl Serialize) -> Self {
        serde_json::to_vec(&value).map_or(Self::NULL, |text| Self(text.into()))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn into_bytes(self) -> Bytes {
        self.0
    }

    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or("null")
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

    pub(crate) fn object(&self) -> Option<Object> {
        Object::parse(&self.0).ok()
    }

    /// How deep its arrays and objects nest; 0 for any other value.
    pub(crate) fn depth(&self) -> usize {
        let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
        let mut rest = self.as_bytes();
        while let [byte, tail @ ..] = rest {
            rest = tail;
            match (in_string, byte) {
                (true, b'\\') => rest = tail.get(1..).unwrap_or_default(),
                (_, b'"') => in_string = !in_string,
                (false, b'[' | b'{') => {
                    depth += 1;
                    deepest = deepest.max(depth);
                }
                (false, b']' | b'}') => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        deepest
    }
}

/// Payloads stay out of logs, even by accident.
impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Json({} bytes)", self.size())
    }
}

/// Replaces each `\uD800`-style escape that lacks its other half by `\ufffd`, in JSON text.
pub(crate) fn mend_surrogates(text: &[u8]) -> Cow<'_, [u8]> {
    let unit_at = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = Cow::Borrowed(text);
    let mut at = 0;
    while let Some(skip) = text
        .get(at..)
        .and_then(|rest| rest.iter().position(|b| *b == b'\\'))
    {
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
        let text = str::from_utf8(frame).map_err(|_| de::Error::custom("not UTF-8"))?;
        let mut reader = serde_json::Deserializer::from_str(text);
        let object = reader.deserialize_map(Fields(frame))?;
        reader.end()?;
        Ok(object)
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
        let mut text = Vec::with_capacity(size.sum::<usize>() + 2);
        text.push(b'{');
        for (key, value) in &self.0 {
            if text.len() > 1 {
                text.push(b',');
            }
            // Writing a string to memory cannot fail.
            let _ = serde_json::to_writer(&mut text, key);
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

struct Fields<'a>(&'a Bytes);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = Object;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object, A::Error> {
        let mut object = Object::default();
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            object.set_raw(name, Json(self.0.slice_ref(value.get().as_bytes())));
            if object.0.len() > MAX_FIELDS {
                return Err(de::Error::custom("too many fields"));
            }
        }
        Ok(object)
    }
}
