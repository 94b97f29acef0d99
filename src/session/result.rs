//! The end of a call, as an agent gets it.

use serde_json::Value;

use super::content::{self, Block, Content, FilePiece};
use super::table::SentTable;
use crate::router::{Delivered, Failure};
use crate::wire::{Outcome, Path};

/// What a tool gave back, or why it did not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolResult {
    /// The browser's own blocks, then any notes from the relay.
    pub content: Vec<Block>,
    /// Whether the call failed, in the browser or on the way.
    pub is_error: bool,
    /// The path that the reply took, if a browser replied.
    pub path: Option<Path>,
    /// Whether a failed call ran. The stock extension does not say this of its own failures.
    pub outcome: Option<Outcome>,
    /// How many of the last blocks are notes.
    notes: usize,
    /// The files that are still to be saved, each with the index of its block.
    pub(super) files: Vec<(usize, FilePiece)>,
    /// The tables that are still to be saved or taken as its value, likewise.
    pub(super) tables: Vec<(usize, SentTable)>,
    /// What the call gave as a value, for a script or the shell. No agent is shown it.
    pub(crate) data: Option<Box<Value>>,
}

impl ToolResult {
    /// The text blocks, one a line.
    pub fn text(&self) -> String {
        Vec::from_iter(self.content.iter().filter_map(Block::as_text)).join("\n")
    }

    pub(super) fn success(text: impl Into<String>) -> Self {
        Self {
            content: vec![Block::Text(text.into())],
            ..Self::default()
        }
    }

    pub(crate) fn error(text: impl Into<String>) -> Self {
        Self {
            is_error: true,
            ..Self::success(text)
        }
    }

    pub(crate) fn not_sent(reason: impl std::fmt::Display) -> Self {
        Self {
            outcome: Some(Outcome::NotSent),
            ..Self::error(format!("The call did not run. {reason}"))
        }
    }

    pub(super) fn unknown(cause: &str) -> Self {
        let text =
            format!("{cause} It may or may not have run. Look at the page before you repeat it.");
        Self {
            outcome: Some(Outcome::Unknown),
            ..Self::error(text)
        }
    }

    pub(crate) fn stopped() -> Self {
        Self::unknown("tabrelay was stopped before the call ended.")
    }

    pub(crate) fn note(&mut self, text: impl Into<String>) {
        self.add_note(Block::Text(text.into()));
    }

    pub(super) fn add_note(&mut self, note: Block) {
        self.content.push(note);
        self.notes += 1;
    }

    /// For a request that the relay made by itself, whose notes the agent must still get.
    pub(crate) fn take_notes(&mut self) -> Vec<Block> {
        let first = self
            .content
            .len()
            .saturating_sub(std::mem::take(&mut self.notes));
        self.content.split_off(first)
    }
}

impl From<Delivered> for ToolResult {
    fn from(
        Delivered {
            reply,
            path,
            warnings,
        }: Delivered,
    ) -> Self {
        let Content {
            blocks,
            files,
            tables,
            data,
        } = content::read(&reply.content);
        let mut result = Self {
            content: blocks,
            files,
            tables,
            data: data.map(Box::new),
            is_error: reply.is_error,
            path: Some(path),
            outcome: reply.outcome.filter(|_| reply.is_error),
            ..Self::default()
        };
        if result.content.is_empty() && result.data.is_none() {
            let text = if reply.is_error {
                "The browser reported an error and gave no reason."
            } else {
                "Done."
            };
            result.content.push(Block::Text(text.to_owned()));
        }
        warnings
            .into_iter()
            .for_each(|warning| result.note(warning));
        result
    }
}

impl From<Failure> for ToolResult {
    fn from(failure: Failure) -> Self {
        Self {
            outcome: Some(failure.outcome),
            ..Self::error(failure.message)
        }
    }
}
