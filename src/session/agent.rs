//! The program that a session serves: what the person calls it, and which results it can take.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::BoxFuture;

/// Asks an agent for the folders that it works in.
pub(crate) type AskRoots = Arc<dyn Fn() -> BoxFuture<'static, Vec<PathBuf>> + Send + Sync>;

/// An agent, as its MCP handshake names it.
#[derive(Clone, Default)]
pub(crate) struct Agent {
    pub(super) name: Option<String>,
    /// Past this many bytes of text, it cuts a result by itself.
    pub(super) result_limit: Option<usize>,
    pub(super) refuses_gifs: bool,
    pub(crate) ask_roots: Option<AskRoots>,
}

/// The start of `clientInfo.name`, the name that people know, the limit, and whether it refuses GIFs.
#[rustfmt::skip]
const KNOWN: &[(&str, &str, Option<usize>, bool)] = &[
    ("claude-code", "Claude Code", None, false),
    ("claude-ai", "Claude Desktop", None, true),
    ("local-agent-mode", "Claude Desktop", None, true),
    // It keeps four times as much for OpenAI's own models, but the handshake names no model.
    ("codex", "Codex", Some(12_000), false),
    ("gemini-cli", "Gemini CLI", Some(40_000), true),
    ("opencode", "OpenCode", Some(50 << 10), false),
    ("cursor", "Cursor", None, false),
    ("github-copilot", "Copilot", None, false),
];

/// What is left of a limit for the headings and notes around a tool's own text.
const MARGIN: usize = 2000;

impl Agent {
    pub(crate) fn of_client(name: &str, title: Option<&str>) -> Self {
        let lower = name.to_lowercase();
        match KNOWN.iter().find(|known| lower.starts_with(known.0)) {
            Some(&(_, name, result_limit, refuses_gifs)) => Self {
                name: Some(name.to_owned()),
                result_limit,
                refuses_gifs,
                ask_roots: None,
            },
            None => Self {
                name: Some(format!("{:.32}", title.unwrap_or(name).trim()))
                    .filter(|name| !name.is_empty()),
                ..Self::default()
            },
        }
    }

    /// The tenant comes first, so that no client's name can hide it or pass for it.
    pub(crate) fn put_under(&mut self, tenant: &str) {
        let name = self.name.as_deref().unwrap_or("agent");
        self.name = Some(format!("{tenant}: {name}"));
    }

    pub(super) async fn roots(&self) -> Vec<PathBuf> {
        match &self.ask_roots {
            Some(ask) => ask().await,
            None => Vec::new(),
        }
    }

    /// How many bytes of text a tool should give by default.
    pub(super) fn room(&self) -> Option<usize> {
        self.result_limit.map(|limit| limit - MARGIN)
    }
}
