//! One real call through a relay.

use std::time::Instant;

use serde_json::Value;

use crate::relay::Relay;
use crate::router::{BrowserRow, Call};

/// How much of a browser's refusal is repeated.
const LONGEST_REFUSAL: usize = 300;

/// How a [`round_trip`] ended.
pub(crate) enum RoundTrip {
    Answered {
        millis: f64,
        warnings: Vec<String>,
    },
    /// The extension answered with this error, as it does while the person has paused it.
    Refused(String),
    Unanswered(String),
}

/// Asks `browser` for the tabs of a new session, which has none.
pub(crate) async fn round_trip(relay: &Relay, browser: &BrowserRow) -> RoundTrip {
    let channel = relay.channel_to(&browser.id);
    let asked = Instant::now();
    match channel
        .send(Call::bare_read("tabs_context_mcp"), relay.deadline(), None)
        .await
    {
        Ok(delivered) if delivered.reply.is_error => {
            let content: Value = delivered.reply.content.parse().unwrap_or_default();
            let text = content.as_str().or(content[0]["text"].as_str());
            let shown = text
                .unwrap_or("it gave no reason")
                .chars()
                .filter(|c| !c.is_control());
            RoundTrip::Refused(shown.take(LONGEST_REFUSAL).collect())
        }
        Ok(delivered) => RoundTrip::Answered {
            millis: asked.elapsed().as_secs_f64() * 1000.0,
            warnings: delivered.warnings,
        },
        Err(failure) => RoundTrip::Unanswered(failure.message),
    }
}

/// A browser's id and its name. The id is whole, so that it can be given to `--browser`.
pub(crate) fn label(browser: &BrowserRow) -> String {
    let id = browser.id.0.replace(char::is_control, "");
    match &browser.name {
        Some(name) => format!("browser {id} ({name:?})"),
        None => format!("browser {id}"),
    }
}
