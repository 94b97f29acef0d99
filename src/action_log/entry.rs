//! One entry of the log, and its line in the file.

use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

/// Something that an agent did, or that the person decided. Pages and agents chose much of its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) id: String,
    /// In RFC 3339, and UTC.
    pub(crate) time: String,
    /// The session's name, as the popup shows it. It has none where the person acted on all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) machine: Option<String>,
    pub(crate) action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) control: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) files: Vec<String>,
    pub(crate) outcome: String,
}

#[derive(Serialize, Deserialize)]
struct Line<E> {
    format: u32,
    #[serde(flatten)]
    entry: E,
}

impl Entry {
    pub(crate) fn to_line(&self) -> String {
        let line = Line {
            format: FORMAT,
            entry: self,
        };
        serde_json::to_string(&line).unwrap_or_default() + "\n"
    }

    /// `None` for a line that is damaged or of another format.
    pub(super) fn from_line(line: &[u8]) -> Option<Self> {
        let line: Line<Self> = serde_json::from_slice(line).ok()?;
        (line.format == FORMAT).then_some(line.entry)
    }
}
