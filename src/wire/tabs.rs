//! The two things that are read out of payloads: the tabs that a call names, and those that a
//! session has.

use serde::Deserialize;
use serde_json::Value;

use super::{Json, Reply};

pub(crate) type TabId = i64;

/// The tabs that a call with these arguments works on, those of a batch's steps included.
pub(crate) fn tabs_named_in(args: &Json) -> Vec<TabId> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Args {
        #[serde(rename = "tabId")]
        tab: Value,
        actions: Vec<Step>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Step {
        input: Args,
    }

    let args: Args = args.parse().unwrap_or_default();
    let named = args
        .actions
        .iter()
        .map(|step| &step.input.tab)
        .chain([&args.tab]);
    let mut tabs: Vec<TabId> = named.filter_map(tab_id).collect();
    tabs.sort_unstable();
    tabs.dedup();
    tabs
}

/// A stock client forwards `7.0` and `"7"` as the model wrote them.
fn tab_id(value: &Value) -> Option<TabId> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())?;
    Some(number as TabId)
}

/// A session's tabs, as `tabs_context_mcp` lists them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tabs {
    pub(crate) group: Option<i64>,
    pub(crate) ids: Vec<TabId>,
}

impl Tabs {
    /// Finds the listing among the reply's text blocks.
    pub(crate) fn from_reply(reply: &Reply) -> Option<Self> {
        let blocks = match reply.content.to_value().filter(|_| !reply.is_error)? {
            Value::Array(blocks) => blocks,
            single => vec![single],
        };
        let mut texts = blocks
            .iter()
            .filter_map(|block| block.as_str().or(block["text"].as_str()));
        texts.find_map(Self::from_text)
    }

    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let listing = super::parse_bounded(text)?;
        let tabs = listing["availableTabs"].as_array()?;
        Some(Self {
            group: listing["tabGroupId"].as_i64(),
            ids: tabs
                .iter()
                .filter_map(|tab| tab_id(&tab["tabId"]))
                .collect(),
        })
    }
}
