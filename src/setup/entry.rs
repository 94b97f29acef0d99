//! Our part of a file that is someone else's: a few fields of one table.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::document::{Format, lookup};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    format: Format,
    /// Where the table is. Empty for the top of the file.
    keys: Vec<String>,
    /// Set to these values; null removes. Other fields, such as a person's `env`, stay.
    fields: Map<String, Value>,
    /// Set only where the table lacks them.
    defaults: Map<String, Value>,
}

/// A file's text after [`Entry::remove`].
pub(super) struct Removed {
    pub(super) text: String,
    /// The person had changed or added to what is now gone.
    pub(super) took_theirs: bool,
}

impl Entry {
    /// `fields` and `defaults` are objects.
    pub(super) fn new(format: Format, keys: &[&str], fields: Value, defaults: Value) -> Self {
        let object = |value| match value {
            Value::Object(object) => object,
            _ => Map::new(),
        };
        let keys = keys.iter().map(|key| (*key).to_owned()).collect();
        Self {
            format,
            keys,
            fields: object(fields),
            defaults: object(defaults),
        }
    }

    /// `text` with this entry in it.
    pub(crate) fn add(&self, text: &str) -> Result<String, String> {
        let before = self.format.read(text)?;
        let keys = self.keys();
        let old = lookup(&before, &keys);
        let has = |name: &str| old.is_some_and(|old| old.get(name).is_some());
        if !keys.is_empty() && ["url", "httpUrl", "serverUrl"].into_iter().any(has) {
            return Err(format!(
                "`{}` is a server reached by URL; rename it",
                keys.join(".")
            ));
        }
        let defaults = self.defaults.iter().filter(|(name, _)| !has(name));
        self.fields
            .iter()
            .chain(defaults)
            .try_fold(text.to_owned(), |text, (name, value)| {
                self.set_field(&text, name, Some(value).filter(|value| !value.is_null()))
            })
    }

    /// `text` without this entry, and with what `original`, the file before it, had in its place.
    pub(super) fn remove(&self, text: &str, original: &str) -> Result<Removed, String> {
        let (now, before) = (self.format.read(text)?, self.format.read(original)?);
        let keys = self.keys();
        let mut removed = Removed {
            text: text.to_owned(),
            took_theirs: false,
        };
        let Some(table) = lookup(&now, &keys).and_then(Value::as_object) else {
            return Ok(removed);
        };
        let ours = || self.fields.iter().chain(&self.defaults);
        if let Some(old) = lookup(&before, &keys).filter(|old| old.is_object()) {
            for (name, value) in ours() {
                if table.get(name).unwrap_or(&Value::Null) == value {
                    removed.text = self.set_field(&removed.text, name, old.get(name))?;
                }
            }
            return Ok(removed);
        }
        removed.text = self.format.set(text, &keys, None)?;
        let comments = |text: &str| self.format.count_comments(text);
        removed.took_theirs = table.iter().any(|field| !ours().any(|our| our == field));
        let parent = &keys[..keys.len().saturating_sub(1)];
        let is_alone = lookup(&now, parent)
            .and_then(Value::as_object)
            .is_some_and(|p| p.len() == 1);
        if is_alone && lookup(&before, parent).is_none() {
            removed.text = self.format.set(&removed.text, parent, None)?;
        }
        removed.took_theirs |= comments(&removed.text) < comments(text);
        Ok(removed)
    }

    /// What `text` has in the fields that this entry sets, if it has any of them.
    pub(super) fn values_in(&self, text: &str) -> Option<Map<String, Value>> {
        let document = self.format.read(text).ok()?;
        let table = lookup(&document, &self.keys())?;
        let values = Map::from_iter(
            self.fields
                .keys()
                .map(|name| (name.clone(), table[name].clone())),
        );
        values
            .values()
            .any(|value| !value.is_null())
            .then_some(values)
    }

    /// Whether `text` has these fields as this entry sets them.
    pub(super) fn is_in(&self, text: &str) -> bool {
        self.values_in(text).as_ref() == Some(&self.fields)
    }

    /// Whether `text` is a file with no value and no comment.
    pub(super) fn is_void(text: &str) -> bool {
        text.chars().all(|c| c.is_whitespace() || "{}".contains(c))
    }

    fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(String::as_str).collect()
    }

    fn set_field(&self, text: &str, name: &str, value: Option<&Value>) -> Result<String, String> {
        self.format
            .set(text, &[&self.keys()[..], &[name]].concat(), value)
    }
}
