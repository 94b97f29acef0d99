//! Chooses the tab of a call that names none.
//!
//! It is the tab that the session used last. A page is loaded in the session's first tab instead,
//! and never in one that the person handed over, which may hold their unsaved work.

use serde_json::{Value, json};

use super::plan::steps;
use super::tabs::{CLOSE, CREATE, LIST, Listed, created_tab};
use super::{Block, SessionCall, ToolResult};
use crate::tools;
use crate::wire::TabId;

const NAVIGATE: &str = "navigate";
/// It loads its tab's page again.
const MEASURE: &str = "measure_page";

/// Where a `navigate` that names no tab loads its page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LoadIn {
    #[default]
    First,
    /// The tab that was used last, as the verb `open` has it.
    Latest,
    New,
}

impl SessionCall<'_> {
    /// Gives each step that needs a tab its `tabId`. `current` is the default, and becomes the tab
    /// that the last step uses. Returns the notes that the agent must get with the result.
    pub(super) async fn choose_tabs(
        &self,
        tool: &str,
        args: &mut Value,
        current: &mut Option<TabId>,
        load_in: LoadIn,
    ) -> Result<Vec<Block>, ToolResult> {
        let (mut notes, mut first) = (Vec::new(), None);
        let mut latest = current.or(self.session.known.borrow().used.last());
        let mut follows_new_tab = false;
        for (tool, args) in Vec::from_iter(steps(tool, args)) {
            follows_new_tab |= tool == CREATE;
            if !tools::has_argument(tool, "tabId") {
                continue;
            }
            let tab = match (args["tabId"].as_i64(), tool) {
                (Some(named), _) => named,
                (None, NAVIGATE) => match first {
                    Some(tab) => tab,
                    None => *first.insert(self.tab_to_load(load_in, latest, &mut notes).await?),
                },
                (None, _) if follows_new_tab => {
                    return Err(ToolResult::not_sent(format!(
                        "Its step {tool} names no tab, and follows {CREATE}, whose tab has no id yet. \
                         Open the tab first, or use run_script."
                    )));
                }
                (None, MEASURE) => self.tab_to_reload(latest, &mut notes).await?,
                (None, _) => match latest {
                    Some(tab) => tab,
                    None => only_tab(&self.list_tabs(json!({}), &mut notes).await?)?,
                },
            };
            args["tabId"] = tab.into();
            if tool == CLOSE {
                current.take_if(|current| *current == tab);
            } else {
                (latest, *current, follows_new_tab) = (Some(tab), Some(tab), false);
                self.session.known.send_modify(|known| known.used.add(tab));
            }
        }
        Ok(notes)
    }

    /// What a script's own default tab is after a step that left it at `tab`.
    pub(super) fn tab_after(
        &self,
        tool: &str,
        result: &ToolResult,
        tab: Option<TabId>,
    ) -> Option<TabId> {
        let known = self.session.known.borrow();
        match tool {
            _ if result.is_error => tab,
            CREATE => created_tab(result),
            LIST => tab
                .filter(|tab| known.tabs.ids.contains(tab))
                .or(known.used.last()),
            "select_browser" | "switch_browser" => known.used.last(),
            _ => tab,
        }
    }

    async fn tab_to_load(
        &self,
        load_in: LoadIn,
        latest: Option<TabId>,
        notes: &mut Vec<Block>,
    ) -> Result<TabId, ToolResult> {
        if load_in == LoadIn::New {
            return self.create_tab(notes).await;
        }
        let mut own = self
            .list_tabs(json!({"createIfEmpty": true}), notes)
            .await?;
        own.retain(|tab| !tab.handed);
        let latest = own
            .iter()
            .find(|tab| load_in == LoadIn::Latest && Some(tab.id) == latest);
        let tab = match latest.or(own.first()) {
            Some(tab) => tab.id,
            None => self.create_tab(notes).await?,
        };
        if load_in == LoadIn::First {
            notes.push(Block::Text(format!(
                "No tab was named, so this session's first was used: tabId {tab}."
            )));
        }
        Ok(tab)
    }

    async fn tab_to_reload(
        &self,
        latest: Option<TabId>,
        notes: &mut Vec<Block>,
    ) -> Result<TabId, ToolResult> {
        let listed = self.list_tabs(json!({}), notes).await?;
        let tab = latest.map_or_else(|| only_tab(&listed), Ok)?;
        if listed.iter().any(|one| one.id == tab && one.handed) {
            return Err(ToolResult::not_sent(format!(
                "It would reload tab {tab}, which the person handed over. Pass that tabId if you mean it."
            )));
        }
        Ok(tab)
    }
}

/// The default of a session that has used none of its tabs yet.
fn only_tab(listed: &[Listed]) -> Result<TabId, ToolResult> {
    match listed {
        [only] => Ok(only.id),
        [] => Err(ToolResult::not_sent(
            "This session has no tab. Open a page first, with navigate or `open`.",
        )),
        several => Err(ToolResult::not_sent(format!(
            "This session has used none of its tabs yet, so pass tabId: one of {:?}.",
            Vec::from_iter(several.iter().map(|tab| tab.id))
        ))),
    }
}
