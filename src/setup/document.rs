//! Changing one value in a person's JSON or TOML file, and nothing else in it.
//!
//! Comments, order, spacing and line ends stay. Each change is read back and compared with what
//! was meant, so that a slip in an editor library becomes a refusal and never a damaged file.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

/// No more than agents accept: a file that they cannot read is reported, not added to.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Stands for `\u` in [`mask`], and is as many columns wide.
const MASK: &str = "\u{fdd0}\u{fdd1}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    /// With comments and trailing commas.
    Json,
    Toml,
}

impl Format {
    /// What `text` holds. An empty file is an empty table. An error names the line and does not
    /// quote it, since it may hold a secret.
    pub(crate) fn read(self, text: &str) -> Result<Value, String> {
        let value = match self {
            Self::Json => jsonc_parser::parse_to_serde_value::<Option<Value>>(&mask(text), &JSONC)
                .map_err(json_fault)?
                .unwrap_or_else(|| Value::Object(Map::new())),
            Self::Toml => toml_edit::de::from_document(parse_toml(text)?)
                .map_err(|error| error.message().to_owned())?,
        };
        if value.is_object() {
            Ok(value)
        } else {
            Err("line 1: expected an object, `{ }`".into())
        }
    }

    /// `text` with `value` at `keys`, or with nothing there for `None`.
    pub(crate) fn set(
        self,
        text: &str,
        keys: &[&str],
        value: Option<&Value>,
    ) -> Result<String, String> {
        let mut meant = self.read(text)?;
        let Some((last, parents)) = keys.split_last() else {
            return Ok(text.to_owned());
        };
        if lookup(&meant, keys) == value {
            return Ok(text.to_owned());
        }
        let table = table_at(&mut meant, parents)?;
        match value {
            Some(value) => table.insert((*last).to_owned(), value.clone()),
            None => table.remove(*last),
        };
        let changed = match self {
            Self::Json => set_json(text, parents, last, value)?,
            Self::Toml => set_toml(text, parents, last, value)?,
        };
        // TOML has no way to write an empty table that is only implied.
        let is_right =
            |found: Value| without_empty(found, parents) == without_empty(meant, parents);
        if self.read(&changed).is_ok_and(is_right) {
            Ok(changed)
        } else {
            Err(format!(
                "`{}` cannot be changed without disturbing the rest",
                keys.join(".")
            ))
        }
    }

    /// How many comment marks `text` has, counting those in strings too.
    pub(super) fn count_comments(self, text: &str) -> usize {
        match self {
            Self::Json => text.matches("//").count() + text.matches("/*").count(),
            Self::Toml => text.matches('#').count(),
        }
    }
}

/// The value at `keys`.
pub(crate) fn lookup<'a>(top: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(top, |value, key| value.get(key))
}

/// The table at `keys`, made where it is absent or null.
fn table_at<'a>(top: &'a mut Value, keys: &[&str]) -> Result<&'a mut Map<String, Value>, String> {
    let mut value = top;
    for key in keys {
        value = &mut value[key];
        if value.is_null() {
            *value = Value::Object(Map::new());
        } else if !value.is_object() {
            return Err(format!(
                "`{key}` should hold named entries, and holds something else"
            ));
        }
    }
    value
        .as_object_mut()
        .ok_or_else(|| "expected an object".to_owned())
}

fn without_empty(mut value: Value, keys: &[&str]) -> Value {
    if let (Some(table), Some((first, rest))) = (value.as_object_mut(), keys.split_first())
        && let Some(inner) = table.remove(*first).map(|inner| without_empty(inner, rest))
        && inner.as_object().is_none_or(|inner| !inner.is_empty())
    {
        table.insert((*first).to_owned(), inner);
    }
    value
}

/// JavaScript writes half of a cut emoji as a lone surrogate escape, which the parser refuses. So
/// it gets the text with the start of each surrogate escape replaced by a noncharacter.
fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, escape)) = rest.split_once('\\') {
        masked += before;
        let (shown, used) = match escape.as_bytes() {
            [
                b'u',
                b'd' | b'D',
                b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F',
                ..,
            ] => (MASK, 1),
            [b'\\', ..] => (r"\\", 1),
            _ => (r"\", 0),
        };
        masked += shown;
        rest = &escape[used..];
    }
    masked + rest
}

fn json_fault(error: ParseError) -> String {
    format!(
        "line {}, column {}: {}",
        error.line_display(),
        error.column_display(),
        error.kind()
    )
}

fn set_json(
    text: &str,
    parents: &[&str],
    key: &str,
    value: Option<&Value>,
) -> Result<String, String> {
    /// Of two properties with one name, JSON readers take the last.
    fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
        object
            .properties()
            .into_iter()
            .rfind(|p| p.decoded_name().as_deref() == Some(name))
    }

    let root = CstRootNode::parse(&mask(text), &JSONC).map_err(json_fault)?;
    let mut object = root.object_value_or_set();
    for parent in parents {
        object = match property(&object, parent) {
            Some(found) => found.object_value_or_set(),
            None => object.object_value_or_set(parent),
        };
    }
    match (property(&object, key), value) {
        (Some(found), Some(value)) => found.set_value(json_input(value)),
        (None, Some(value)) => drop(object.append(key, json_input(value))),
        (Some(found), None) => found.remove(),
        (None, None) => {}
    }
    Ok(root.to_string().replace(MASK, r"\u"))
}

fn json_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(json_input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(name, value)| (name.clone(), json_input(value)))
                .collect(),
        ),
    }
}

fn parse_toml(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error
            .span()
            .and_then(|span| text.get(..span.start))
            .unwrap_or_default();
        format!(
            "line {}: {}",
            before.matches('\n').count() + 1,
            error.message().trim()
        )
    })
}

fn set_toml(
    text: &str,
    parents: &[&str],
    key: &str,
    value: Option<&Value>,
) -> Result<String, String> {
    let mut document = parse_toml(text)?;
    // Comments at the end would otherwise sink below a new table.
    let closing = document.trailing().as_str().unwrap_or_default().to_owned();
    let mut has_moved = false;
    let (mut table, mut is_inline): (&mut dyn TableLike, _) = (document.as_table_mut(), false);
    for (depth, parent) in parents.iter().enumerate() {
        if !table.contains_key(parent) {
            let mut new = Table::new();
            new.set_implicit(true);
            if depth + 1 == parents.len() && !is_inline && !closing.trim().is_empty() {
                new.decor_mut()
                    .set_prefix(format!("{}\n\n", closing.trim_end()));
                has_moved = true;
            }
            let inline = || toml_edit::value(toml_edit::InlineTable::new());
            table.insert(
                parent,
                if is_inline {
                    inline()
                } else {
                    Item::Table(new)
                },
            );
        }
        let item = table.get_mut(parent).ok_or("a table went missing")?;
        is_inline = item.is_inline_table();
        table = item
            .as_table_like_mut()
            .ok_or_else(|| format!("`{parent}` is not a table"))?;
    }
    let mut orphans = String::new();
    match value {
        Some(value) => {
            let mut new = value
                .serialize(toml_edit::ser::ValueSerializer::new())
                .map_err(|error| error.to_string())?;
            match table.get_mut(key).and_then(Item::as_value_mut) {
                Some(old) => {
                    *new.decor_mut() = old.decor().clone();
                    *old = new;
                }
                None => drop(table.insert(key, Item::Value(new))),
            }
        }
        None => {
            // The comments above an entry go with it, and may be about something else.
            let above_key = table.key(key).map(|key| key.leaf_decor().clone());
            let above_table = table
                .remove(key)
                .and_then(|old| Some(old.as_table()?.decor().clone()));
            let decors = above_key.iter().chain(&above_table);
            orphans.extend(decors.filter_map(|decor| decor.prefix()?.as_str()));
        }
    }
    if has_moved {
        document.set_trailing("");
    } else if orphans.contains('#') {
        document.set_trailing(format!("{}\n{closing}", orphans.trim_end()));
    }
    let changed = document.to_string();
    // The editor writes bare line feeds.
    let uses_crlf = text.matches("\r\n").count() * 2 > text.matches('\n').count();
    Ok(if uses_crlf {
        changed.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        changed
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const KEYS: [&str; 3] = ["servers", "ours", "command"];

    /// Adds an entry, checks that it reads back, and returns the text with it and again without.
    fn add_and_remove(format: Format, text: &str) -> (String, String) {
        let value = json!(r#"C:\Users\Zoë "x"\tab relay"#);
        let with = format.set(text, &KEYS, Some(&value)).unwrap();
        assert_eq!(
            lookup(&format.read(&with).unwrap(), &KEYS),
            Some(&value),
            "{with}"
        );
        assert_eq!(format.set(&with, &KEYS, Some(&value)).unwrap(), with);
        let without = format.set(&with, &KEYS[..2], None).unwrap();
        (with, without)
    }

    #[test]
    fn json_keeps_comments_commas_numbers_and_line_ends() {
        for text in [
            "{\n  // mine\n  \"servers\": {\n    \"z\": {}, // last\n  },\n  \"a\": 1.0,\n}\n",
            "{\r\n\t\"servers\": {\r\n\t\t\"z\": {}\r\n\t},\r\n\t\"n\": 12345678901234567890123\r\n}",
            "{\n  \"servers\": {\n    \"z\": {\"cut\": \"\\ud83d\"}\n  }\n}\n",
        ] {
            let (with, without) = add_and_remove(Format::Json, text);
            assert_eq!(without, text);
            assert_eq!(with.contains('\r'), text.contains('\r'));
        }
    }

    #[test]
    fn toml_keeps_comments_order_and_line_ends() {
        for text in [
            "# mine\nmodel = 'x' # why\n\n[servers.z]\ncommand = \"z\"\n\n[other]\nat = 1979-05-27\n",
            "model = 'x'\r\n\r\n[servers.z]\r\ncommand = \"z\"\r\n",
            "model = 'x'\n# model = 'y'\n",
            "# nothing but a note\n",
        ] {
            let (with, without) = add_and_remove(Format::Toml, text);
            assert_eq!(without, text);
            assert!(with.find("# model") < with.find("ours"), "{with}");
        }
    }

    #[test]
    fn every_way_to_write_no_servers_or_some_takes_an_entry() {
        for text in [
            "",
            " \n",
            "// a note",
            "{}",
            r#"{"servers":null}"#,
            r#"{"servers":{},"servers":{}}"#,
        ] {
            add_and_remove(Format::Json, text);
        }
        for text in [
            "",
            "[servers]",
            "servers = { z = { a = 1 } }",
            "servers.z.a = 1\nb = 2",
        ] {
            add_and_remove(Format::Toml, text);
        }
    }

    #[test]
    fn a_refusal_names_the_place_and_quotes_nothing() {
        for (format, text, place) in [
            (Format::Json, "{\n\"key\": \"secret\"\n\"b\": 1}", "line 2"),
            (Format::Json, "[]", "line 1"),
            (Format::Json, r#"{"servers": ["secret"]}"#, "`servers`"),
            (Format::Toml, "a = 1\n\nkey = \"secret\n", "line 3"),
        ] {
            let refusal = format.set(text, &KEYS, Some(&json!(1))).unwrap_err();
            assert!(
                refusal.starts_with(place) && !refusal.contains("secret"),
                "{refusal}"
            );
        }
    }
}
