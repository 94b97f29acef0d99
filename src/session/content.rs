//! Turns whatever an extension put in a reply into text and image blocks.
//!
//! Nothing is dropped: a shape that is not known becomes its JSON text.

use serde::Deserialize;
use serde_json::Value;

use super::table::SentTable;
use crate::wire::Json;

/// One piece of a result.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Block {
    /// Text, in which a lone surrogate from the page has become U+FFFD.
    Text(String),
    /// An image.
    Image {
        /// Its bytes in base64.
        data: String,
        /// Its media type, such as `image/png`.
        mime_type: String,
    },
}

impl Block {
    /// The text, if this is a text block.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Image { .. } => None,
        }
    }
}

/// Part of a file that is on its way to the agent's machine.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct FilePiece {
    pub(super) id: String,
    pub(super) name: String,
    /// The length of the whole file.
    pub(super) size: u64,
    pub(super) offset: u64,
    /// The piece's bytes in base64.
    pub(super) data: String,
}

/// What a reply's `content` holds.
pub(super) struct Content {
    pub(super) blocks: Vec<Block>,
    /// Each with the index of the empty block that holds its place.
    pub(super) files: Vec<(usize, FilePiece)>,
    /// Likewise.
    pub(super) tables: Vec<(usize, SentTable)>,
    /// The `value` of a `data` block, which the companion adds only for a call that asks for one.
    pub(super) data: Option<Value>,
}

pub(super) fn read(content: &Json) -> Content {
    let mut items = match content.to_value() {
        Some(Value::Null) => Vec::new(),
        Some(Value::Array(items)) => items,
        Some(single) => vec![single],
        // Valid JSON can still be too deep for the parser.
        None => vec![content.as_str().into()],
    };
    let data = items.extract_if(.., |item| item["type"] == "data").last();
    let (mut files, mut tables) = (Vec::new(), Vec::new());
    let blocks = items.into_iter().enumerate().map(|(place, item)| {
        if item["type"] == "file"
            && let Ok(piece) = FilePiece::deserialize(&item)
        {
            files.push((place, piece));
            return Block::Text(String::new());
        }
        if item["type"] == "table"
            && let Ok(table) = SentTable::deserialize(&item)
        {
            tables.push((place, table));
            return Block::Text(String::new());
        }
        block(item)
    });
    Content {
        blocks: blocks.collect(),
        files,
        tables,
        data: data.map(|mut block| block["value"].take()),
    }
}

fn block(mut item: Value) -> Block {
    let known = match item["type"].as_str() {
        Some("text") => take_string(&mut item, "text").map(Block::Text),
        Some("image") if item["source"].is_object() => image(&mut item["source"], "media_type"),
        Some("image") => image(&mut item, "mimeType"),
        _ => None,
    };
    known.unwrap_or_else(|| match item {
        Value::String(text) => Block::Text(text),
        other => Block::Text(other.to_string()),
    })
}

fn image(fields: &mut Value, type_key: &str) -> Option<Block> {
    let data = take_string(fields, "data")?;
    let mime_type = take_string(fields, type_key).unwrap_or_else(|| "image/png".to_owned());
    Some(Block::Image { data, mime_type })
}

fn take_string(fields: &mut Value, key: &str) -> Option<String> {
    match fields.get_mut(key)? {
        Value::String(text) => Some(std::mem::take(text)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::RawValue;

    use super::*;

    fn blocks(content: &str) -> Vec<Block> {
        read(&Json::of(
            RawValue::from_string(content.to_owned()).unwrap(),
        ))
        .blocks
    }

    fn text(text: &str) -> Block {
        Block::Text(text.to_owned())
    }

    #[test]
    fn images_of_both_shapes_are_images_and_default_to_png() {
        let image = |mime_type: &str| Block::Image {
            data: "AA==".into(),
            mime_type: mime_type.into(),
        };
        let content = r#"[{"type":"image","data":"AA==","mimeType":"image/gif"},{"type":"image","data":"AA=="},
            {"type":"image","source":{"type":"base64","media_type":"image/jpeg","data":"AA=="}}]"#;
        assert_eq!(
            blocks(content),
            [image("image/gif"), image("image/png"), image("image/jpeg")]
        );
    }

    #[test]
    fn an_unknown_shape_is_shown_as_its_json() {
        let odd = [
            r#"{"type":"text","text":1}"#,
            r#"{"type":"image","source":{"url":"u"}}"#,
            "7",
            "[1]",
        ];
        assert_eq!(blocks(&format!("[{}]", odd.join(","))), odd.map(text));
        let deep = format!("{}{}", "[".repeat(300), "]".repeat(300));
        assert_eq!(blocks(&deep), [text(&deep)]);
    }
}
