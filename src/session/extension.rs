//! Suits a call to the extension that will run it, so that no argument is dropped in silence.

use std::time::Duration;

use serde_json::{Value, json};

use super::folder::NO_FILES;
use super::plan::{fetches_file, keep_order, steps};
use super::{Audience, SessionCall, ToolResult};
use crate::link::SETTLE;
use crate::router::BrowserRow;
use crate::tools::Demands;

impl SessionCall<'_> {
    /// Refuses what cannot be done for this session, and passes on how much text its agent takes.
    pub(super) async fn suit_extension(
        &self,
        tool: &str,
        args: &mut Value,
    ) -> Result<Demands, ToolResult> {
        let mut demands = Demands::default();
        for (tool, args) in steps(tool, args) {
            if self.session.audience == Audience::Stranger && fetches_file(tool, args) {
                return Err(ToolResult::not_sent(NO_FILES));
            }
            demands.add(tool, args);
            keep_order(tool, args);
        }
        let room = self
            .session
            .agent
            .room()
            .filter(|_| !tool.starts_with("tabs_"));
        let refusal = demands.refusal_for_stock();
        if refusal.is_none() && room.is_none() {
            return Ok(demands);
        }
        let browser = self.bound_browser().await?;
        let is_companion = browser.is_some_and(|row| row.tools().is_some());
        if let Some(refusal) = refusal.filter(|_| !is_companion) {
            return Err(ToolResult::not_sent(refusal));
        }
        if let Some(room) = room.filter(|_| is_companion) {
            args["result_bytes"] = room.into();
        }
        Ok(demands)
    }

    async fn own_browser(&self, patience: Duration) -> Option<BrowserRow> {
        let browsers = self.session.channel.status(patience).await.browsers;
        browsers.into_iter().find(|row| row.current)
    }

    /// A call waits for a browser, binds the session to it, and explains its absence.
    pub(super) async fn bound_browser(&self) -> Result<Option<BrowserRow>, ToolResult> {
        // A relay that has just started knows a stored browser as soon as its link is up.
        for patience in [Duration::ZERO, SETTLE] {
            if let Some(known) = self.own_browser(patience).await {
                return Ok(Some(known));
            }
        }
        let listed = self.send("tabs_context_mcp", &json!({})).await;
        if listed.path.is_none() {
            return Err(ToolResult::not_sent(format!(
                "Reaching the browser first gave this:\n{}",
                listed.text()
            )));
        }
        Ok(self.own_browser(Duration::ZERO).await)
    }
}
