//! The tools that the relay answers itself: listing and choosing browsers, and its own status.

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::timeout_at;

use super::tabs::LIST;
use super::{Audience, SessionCall, ToolResult};
use crate::ids::DeviceId;
use crate::link::{SETTLE, SILENCE};
use crate::relay::Notice;
use crate::router::{BrowserRow, Call, Status};
use crate::rules::{Rule, keeps};
use crate::wire::Path;

/// The companion extension's "use this browser?".
const CHOOSE: &str = "choose_browser";

impl SessionCall<'_> {
    pub(super) async fn list_browsers(&self) -> ToolResult {
        let channel = &self.session.channel;
        let mut status = channel.status(SILENCE).await;
        if status.browsers.is_empty() && channel.relay().launches() {
            // Any call starts the browser.
            let launched = self.send(LIST, &json!({})).await;
            if launched.path.is_none() {
                return launched;
            }
            status = channel.status(SILENCE).await;
        }
        let rows = status.browsers.iter().map(|row| {
            json!({
                "deviceId": row.id,
                "name": row.name,
                "osPlatform": row.platform,
                "isLocal": row.paths.contains(&Path::Local),
                "paths": row.paths,
                "inUse": row.current,
            })
        });
        let mut result = ToolResult::success(Value::from_iter(rows).to_string());
        if status.browsers.is_empty() {
            result.note(presence(&status));
        }
        result
    }

    pub(super) async fn select_browser(&self, wanted: &str) -> ToolResult {
        let status = self.session.channel.status(SILENCE).await;
        let wanted = wanted.trim();
        let by_id = status.browsers.iter().find(|row| row.id.0 == wanted);
        let by_name = Vec::from_iter(status.browsers.iter().filter(|row| row.answers_to(wanted)));
        match (by_id, &by_name[..]) {
            (Some(row), _) | (None, &[row]) if !self.may_use(row) => self.refuse_for_pin(),
            (Some(row), _) | (None, &[row]) => self.move_to(&row.id, &status).await,
            _ => ToolResult::not_sent(format!(
                "{wanted:?} is not the deviceId of a connected browser. {}",
                presence(&status)
            )),
        }
    }

    pub(super) async fn switch_browser(&self) -> ToolResult {
        let channel = &self.session.channel;
        if channel.pin().is_some() {
            return self.refuse_for_pin();
        }
        let status = channel.status(SILENCE).await;
        let (companions, others): (Vec<_>, Vec<_>) =
            status.browsers.iter().partition(|row| can_ask(row));
        let questions = FuturesUnordered::new();
        for row in companions {
            let asker = channel.relay().channel_to(&row.id);
            let question = async move {
                let answer = asker
                    .send(Call::bare_read(CHOOSE), self.deadline.into_std(), None)
                    .await;
                answer
                    .is_ok_and(|answer| !answer.reply.is_error)
                    .then(|| row.id.clone())
            };
            questions.push(question.boxed());
        }
        // A stock extension can be asked only on a bridge to which it is itself connected.
        if others
            .iter()
            .any(|row| row.host.is_none() && row.paths.contains(&Path::Cloud))
        {
            questions.push(channel.pair().boxed());
        }
        if questions.is_empty() {
            return ToolResult::not_sent(format!(
                "No browser can show the question, so use select_browser. {}",
                presence(&status)
            ));
        }
        let _ = self.notices.send(Notice::Progress(
            "waiting for the person to choose a browser".to_owned(),
        ));
        // Dropping the other questions withdraws them.
        let first_yes = async move { questions.filter_map(std::future::ready).next().await };
        match timeout_at(self.deadline, first_yes).await {
            Ok(Some(browser)) => self.move_to(&browser, &channel.status(SETTLE).await).await,
            _ => ToolResult::error(
                "The person chose no browser, so nothing changed. Ask them which one they mean, and use select_browser.",
            ),
        }
    }

    fn may_use(&self, row: &BrowserRow) -> bool {
        let pin = self.session.channel.pin();
        pin.is_none_or(|pin| row.answers_to(pin)) || !keeps(Rule::PinOutranksChoice)
    }

    fn refuse_for_pin(&self) -> ToolResult {
        ToolResult::not_sent(format!(
            "This agent was started for the browser {:?} (by --browser or BRIDGE_BROWSER), and no call \
             moves it to another. Ask the person to start it without that.",
            self.session.channel.pin().unwrap_or_default()
        ))
    }

    async fn move_to(&self, browser: &DeviceId, status: &Status) -> ToolResult {
        let row = status.browsers.iter().find(|row| row.id == *browser);
        self.session.channel.select(browser);
        if !row.is_some_and(|row| row.current) {
            self.forget_tabs();
        }
        let label = row.map_or_else(|| browser.to_string(), label);
        if let Err(error) = self.save().await {
            return ToolResult::error(format!(
                "This session uses the browser {label} only until this process ends, as the choice could \
                 not be stored: {error}. Mend that and select it again, or pass --browser each time."
            ));
        }
        ToolResult::success(format!(
            "This session now uses the browser {label}. Call tabs_context_mcp for its tabs."
        ))
    }

    pub(super) async fn bridge_status(&self) -> ToolResult {
        let mut view = json!(self.session.channel.status(SETTLE).await);
        if self.session.audience != Audience::Alone
            && let Some(view) = view.as_object_mut()
        {
            // These count other clients' calls too.
            view.retain(|field, _| field != "running" && field != "waiting");
        }
        ToolResult::success(view.to_string())
    }
}

fn can_ask(row: &BrowserRow) -> bool {
    row.tools()
        .is_some_and(|tools| tools.iter().any(|tool| tool == CHOOSE))
}

fn label(row: &BrowserRow) -> String {
    row.name.as_ref().map_or_else(
        || row.id.to_string(),
        |name| format!("{} ({name:?})", row.id),
    )
}

/// Which browsers are there, or why none is.
fn presence(status: &Status) -> String {
    if !status.browsers.is_empty() {
        return format!(
            "Connected: {}.",
            Vec::from_iter(status.browsers.iter().map(label)).join(", ")
        );
    }
    let troubles = status.links.iter().map(|link| match &link.trouble {
        Some(trouble) => format!("\n{}: {}. {}", link.path, trouble.what, trouble.advice)
            .trim_end()
            .to_owned(),
        None => format!("\n{}: still connecting.", link.path),
    });
    format!("No browser is connected.{}", String::from_iter(troubles))
}
