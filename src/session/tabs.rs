//! What a session knows of its tabs.
//!
//! The stock extension wants the tab group's id back with every call, and tells it only in the
//! reply to `tabs_context_mcp`. A listing is believed only from a tool that shows no page: in a
//! batch's reply a page's text could pose as one, and so name another session's group.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::plan::steps;
use super::{Block, SessionCall, ToolResult};
use crate::tools::BATCH;
use crate::wire::{Path, TabId, Tabs};

pub(super) const LIST: &str = "tabs_context_mcp";
pub(super) const CREATE: &str = "tabs_create_mcp";
pub(super) const CLOSE: &str = "tabs_close_mcp";
/// How long a result may be held back for a look at the tabs.
const LOOK: Duration = Duration::from_secs(5);
const GONE: &str = "This session's earlier tabs are gone: they were closed, the browser restarted, or the path in use \
                    does not show them. Their ids no longer work. Call tabs_context_mcp with createIfEmpty to go on.";

#[derive(Default)]
pub(super) struct Known {
    pub(super) tabs: Tabs,
    /// The path on which they were last listed.
    path: Option<Path>,
    pub(super) used: UsedTabs,
}

/// The tabs that a session has used, the latest last.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct UsedTabs(pub(super) Vec<TabId>);

impl UsedTabs {
    pub(super) fn last(&self) -> Option<TabId> {
        self.0.last().copied()
    }

    pub(super) fn add(&mut self, tab: TabId) {
        const MOST: usize = 32;
        self.0.retain(|earlier| *earlier != tab);
        self.0.drain(..(self.0.len() + 1).saturating_sub(MOST));
        self.0.push(tab);
    }
}

/// One tab of a listing.
pub(super) struct Listed {
    pub(super) id: TabId,
    /// Whether the person handed it over.
    pub(super) handed: bool,
}

impl SessionCall<'_> {
    /// Lists the tabs for a call that names none, and adds to `notes` those that came with them.
    pub(super) async fn list_tabs(
        &self,
        args: Value,
        notes: &mut Vec<Block>,
    ) -> Result<Vec<Listed>, ToolResult> {
        let listed = self.ask_about_tabs(LIST, &args, notes).await?;
        // With no group, the stock extension answers in prose.
        let tabs = listing_json(&listed).map(|mut listing| listing["availableTabs"].take());
        let tabs = tabs.iter().filter_map(Value::as_array).flatten();
        Ok(Vec::from_iter(tabs.filter_map(|tab| {
            Some(Listed {
                id: tab["tabId"].as_i64()?,
                handed: tab["handed"] == true,
            })
        })))
    }

    /// Opens a tab for a call that has none to use.
    pub(super) async fn create_tab(&self, notes: &mut Vec<Block>) -> Result<TabId, ToolResult> {
        let created = self.ask_about_tabs(CREATE, &json!({}), notes).await?;
        created_tab(&created).ok_or_else(|| gave_no_tab(CREATE, &created))
    }

    async fn ask_about_tabs(
        &self,
        tool: &str,
        args: &Value,
        notes: &mut Vec<Block>,
    ) -> Result<ToolResult, ToolResult> {
        let mut result = self.learn(tool, args, self.send(tool, args).await).await;
        if result.is_error {
            return Err(gave_no_tab(tool, &result));
        }
        notes.append(&mut result.take_notes());
        Ok(result)
    }

    /// Keeps up with what a call did to the tabs, or showed of them.
    pub(super) async fn follow_tabs(
        &self,
        tool: &str,
        args: &mut Value,
        mut result: ToolResult,
    ) -> ToolResult {
        if result.path.is_none() {
            return result;
        }
        if tool == LIST || (tool == CREATE && !result.is_error) {
            return self.learn(tool, args, result).await;
        }
        if !result.is_error && steps(tool, args).any(|(tool, _)| tool == CLOSE) {
            let closed = Vec::from_iter(
                steps(tool, args)
                    .filter(|(tool, _)| *tool == CLOSE)
                    .filter_map(|(_, args)| args["tabId"].as_i64()),
            );
            let mut tabs = self.session.known.borrow().tabs.clone();
            tabs.ids.retain(|tab| !closed.contains(tab));
            self.session
                .known
                .send_modify(|known| known.used.0.retain(|tab| !closed.contains(tab)));
            self.adopt(tabs, result.path);
        }
        let opens_tabs =
            tool == BATCH && steps(tool, args).any(|(tool, _)| matches!(tool, LIST | CREATE));
        let listed_on = self.session.known.borrow().path;
        let fails_on_new_path = result.is_error && listed_on.is_some() && listed_on != result.path;
        if opens_tabs || fails_on_new_path || self.blames_group(&result) {
            let look = async {
                self.learn(LIST, &json!({}), self.send(LIST, &json!({})).await)
                    .await
            };
            let mut listed = timeout_at(self.deadline.min(Instant::now() + LOOK), look)
                .await
                .unwrap_or_default();
            listed
                .take_notes()
                .into_iter()
                .for_each(|note| result.add_note(note));
        }
        result
    }

    /// Takes in the result of listing or creating tabs.
    async fn learn(&self, tool: &str, args: &Value, mut result: ToolResult) -> ToolResult {
        let before = self.session.known.borrow().tabs.clone();
        // The extension refused the listing, so it did nothing.
        if self.blames_group(&result) {
            self.adopt(Tabs::default(), None);
            result = self.send(tool, args).await;
        }
        let tabs = match listing(&result) {
            Some(tabs) => tabs,
            // With no group, the stock extension answers in prose.
            None if tool == LIST && !result.is_error => Tabs::default(),
            None => return result,
        };
        let kept =
            tabs.group == before.group || before.ids.iter().any(|tab| tabs.ids.contains(tab));
        if !kept && !before.ids.is_empty() {
            result.note(GONE);
        }
        self.session.known.send_modify(|known| {
            known.used.0.retain(|tab| tabs.ids.contains(tab));
            if let Some(tab) = created_tab(&result).filter(|_| tool == CREATE) {
                known.used.add(tab);
            }
        });
        self.adopt(tabs, result.path);
        result
    }

    /// Whether the extension may have been sent a group that ended with an earlier browser.
    fn blames_group(&self, result: &ToolResult) -> bool {
        let was_sent = result.path.is_some() && self.session.known.borrow().tabs.group.is_some();
        was_sent && result.is_error && result.text().to_lowercase().contains("group")
    }

    fn adopt(&self, tabs: Tabs, path: Option<Path>) {
        self.session.channel.remember_tabs(tabs.clone());
        self.session
            .known
            .send_modify(|known| (known.tabs, known.path) = (tabs, path));
    }

    /// For a session that has moved to another browser, where the old ids mean nothing.
    pub(super) fn forget_tabs(&self) {
        self.session.channel.remember_tabs(Tabs::default());
        self.session.known.send_replace(Known::default());
    }
}

fn listing(result: &ToolResult) -> Option<Tabs> {
    let texts = result.content.iter().filter_map(Block::as_text);
    texts.filter(|_| !result.is_error).find_map(Tabs::from_text)
}

fn listing_json(result: &ToolResult) -> Option<Value> {
    let texts = result.content.iter().filter_map(Block::as_text);
    let mut values = texts.filter_map(|text| serde_json::from_str::<Value>(text).ok());
    values.find(|value| value["availableTabs"].is_array())
}

/// The tab that a result of `tabs_create_mcp` is about. The stock extension lists it last.
pub(super) fn created_tab(result: &ToolResult) -> Option<TabId> {
    let named = listing_json(result)?["tabId"].as_i64();
    named.or_else(|| listing(result)?.ids.last().copied())
}

fn gave_no_tab(tool: &str, result: &ToolResult) -> ToolResult {
    ToolResult::not_sent(format!(
        "It names no tab, and asking {tool} for one gave this:\n{}",
        result.text()
    ))
}
