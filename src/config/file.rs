//! `config.toml`: flat keys and a `version`. Reading names the line of any fault; editing keeps
//! comments, order, line ends and encoding.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use toml_edit::{Document, Item, Value};

use super::ConfigError;
use super::keys::KEYS;
use super::read::read_text_in_time;
use crate::files::{self, Draft, Encoding};

/// The format that this release writes. A file with no `version` is of this one.
const VERSION: i64 = 1;

/// The keys whose value may be an array.
const LISTS: [&str; 3] = ["chrome_args", "command", "extension_ids"];

/// Each key's value as text, and its line.
pub(super) type Entries = BTreeMap<String, (String, usize)>;

pub(super) fn read(path: &Path, must_exist: bool) -> Result<Entries, ConfigError> {
    match read_text_in_time(path) {
        Ok(text) => parse(&text).map_err(|why| fault(path, why)),
        Err(error) if error.kind() == io::ErrorKind::NotFound && !must_exist => Ok(Entries::new()),
        Err(error) => Err(fault(path, error)),
    }
}

fn fault(path: &Path, why: impl std::fmt::Display) -> ConfigError {
    ConfigError::new(format!("settings file {}: {why}", path.display()))
}

/// The parser's own message quotes the line, which may hold a token, so only its reason is kept.
fn document(text: &str) -> Result<Document<&str>, String> {
    Document::parse(text).map_err(|error| {
        let line = line_at(text, error.span());
        format!(
            "line {line}: {}",
            error.message().trim().replace('\n', "; ")
        )
    })
}

fn line_at(text: &str, span: Option<std::ops::Range<usize>>) -> usize {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    before.filter(|byte| *byte == b'\n').count() + 1
}

pub(super) fn parse(text: &str) -> Result<Entries, String> {
    let document = document(text)?;
    let line_of = |key| line_at(text, document.key(key).and_then(|key| key.span()));
    if let Some(version) = document.get("version")
        && version.as_integer() != Some(VERSION)
    {
        let line = line_of("version");
        return Err(format!(
            "line {line}: this tabrelay reads `version = {VERSION}` only; a later one needs an upgrade"
        ));
    }
    let mut entries = Entries::new();
    for (key, item) in document.iter().filter(|(key, _)| *key != "version") {
        let line = line_of(key);
        if !file_keys().any(|known| known == key) {
            return Err(format!(
                "line {line}: unknown key `{key}`; did you mean `{}`?",
                nearest(key)
            ));
        }
        let value = match item.as_value() {
            Some(Value::String(text)) => text.value().clone(),
            Some(Value::Integer(number)) => number.value().to_string(),
            Some(Value::Boolean(yes)) => yes.value().to_string(),
            Some(Value::Array(items)) if LISTS.contains(&key) => {
                serde_json::Value::from_iter(items.iter().map(Value::as_str)).to_string()
            }
            _ => return Err(format!("line {line}: `{key}` takes one value, in quotes")),
        };
        entries.insert(key.to_owned(), (value, line));
    }
    Ok(entries)
}

fn file_keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter()
        .map(|key| key.name)
        .filter(|key| *key != "config")
}

fn nearest(key: &str) -> &'static str {
    let key = key.to_lowercase();
    let key = key.strip_prefix("bridge_").unwrap_or(&key);
    file_keys()
        .min_by_key(|known| strsim::damerau_levenshtein(key, known))
        .unwrap_or_default()
}

/// Sets each key to its value, or removes it for `None`. A file that does not parse is left alone.
pub(crate) fn edit(path: &Path, changes: &[(&str, Option<&str>)]) -> Result<(), ConfigError> {
    let draft = draft_edit(path, changes)?;
    draft.commit().map_err(|error| fault(path, error))
}

/// Like [`edit`], but nothing changes until the draft is committed.
pub(crate) fn draft_edit(
    path: &Path,
    changes: &[(&str, Option<&str>)],
) -> Result<Draft, ConfigError> {
    let (old, encoding) = match files::read_encoded(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            (format!("version = {VERSION}\n"), Encoding::default())
        }
        read => read.map_err(|error| fault(path, error))?,
    };
    let new = edited(&old, changes).map_err(|why| fault(path, why))?;
    Draft::like_the_old(path, &encoding.encode(&new)).map_err(|error| fault(path, error))
}

pub(super) fn edited(old: &str, changes: &[(&str, Option<&str>)]) -> Result<String, String> {
    parse(old)?;
    let mut document = document(old)?.into_mut();
    for (key, change) in changes {
        match (change, document.get_mut(key).and_then(Item::as_value_mut)) {
            (Some(new), Some(value)) => {
                let decor = value.decor().clone();
                *value = Value::from(*new);
                *value.decor_mut() = decor;
            }
            (Some(new), None) => document[key] = toml_edit::value(*new),
            (None, _) => remove(&mut document, key),
        }
    }
    let new = document.to_string();
    Ok(if old.contains("\r\n") {
        new.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        new
    })
}

/// The comments above a key belong to it in the parser's eyes, and would go with it.
fn remove(document: &mut toml_edit::DocumentMut, key: &str) {
    let above = |decor: &toml_edit::Decor| {
        let prefix = decor.prefix();
        prefix.and_then(|raw| raw.as_str()).unwrap_or("").to_owned()
    };
    let next = document.iter().map(|(name, _)| name);
    let next = next
        .skip_while(|name| *name != key)
        .nth(1)
        .map(str::to_owned);
    let Some((removed, _)) = document.remove_entry(key) else {
        return;
    };
    let kept = above(removed.leaf_decor());
    if let Some(mut next) = next.and_then(|next| document.key_mut(&next)) {
        let prefix = kept + &above(next.leaf_decor());
        next.leaf_decor_mut().set_prefix(prefix);
    } else {
        let trailing = kept + document.trailing().as_str().unwrap_or("");
        document.set_trailing(trailing);
    }
}
