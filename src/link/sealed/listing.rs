//! Which browsers on a bridge to keep a sealed stream to. Plain state on injected time.
//!
//! The bridge's list is only a hint of where to dial. Nothing else that the bridge says is used, so
//! it can neither answer a call nor take down a stream that works. Only hosts whose listed id names
//! the pinned key are dialled, and the handshake then proves it.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use bytes::Bytes;
use serde_json::Value;

use super::handshake::{KEYLESS_PREFIX, PAIR_AGAIN, explain_refusal};
use super::pairings::Refusal;
use crate::link::Trouble;
use crate::link::bridge_client::News;
use crate::link::greeting::Setback;
use crate::wire::Object;

/// However many browsers a bridge claims to have.
const MAX_STREAMS: usize = 32;

/// Numbers the task that keeps a stream to one browser. It is never used again.
pub(crate) type Slot = u32;

/// What the listing asks of its driver.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Write(Bytes),
    /// Start keeping a stream to the browser with this listed id.
    Open(Slot, String),
    /// The browser has connected anew and is worth dialling now, or it has left the list. Then its
    /// task ends in place of its next dial.
    Listed(Slot, bool),
    /// Tell the router what is wrong with the link as a whole, or that nothing is.
    Report(Option<Trouble>),
}

struct Stream {
    browser: String,
    /// When the browser connected, while it is listed.
    connected_at: Option<Value>,
    /// What its task last said, once it has.
    verdict: Option<Option<Trouble>>,
}

pub(crate) struct Listing {
    origin: String,
    prefix: String,
    beat: Duration,
    /// When the list was last asked for, while the bridge is connected.
    asked: Option<Instant>,
    /// Our browsers on the last list, and when each connected.
    listed: BTreeMap<String, Value>,
    /// Why there is nothing to dial, if there is not.
    absence: Option<Trouble>,
    streams: BTreeMap<Slot, Stream>,
    last_slot: Slot,
    reported: Option<Option<Trouble>>,
    actions: VecDeque<Action>,
}

/// The listed ids that begin with `prefix` and when each connected, or why there are none.
pub(crate) fn paired_browsers(
    list: &Object,
    prefix: &str,
    origin: &str,
) -> Result<BTreeMap<String, Value>, Trouble> {
    let rows: Vec<Value> = list.get("extensions").unwrap_or_default();
    let ours = rows.iter().filter_map(|row| {
        let id = row["deviceId"]
            .as_str()
            .filter(|id| id.starts_with(prefix))?;
        Some((id.to_owned(), row["connectedAt"].clone()))
    });
    let is_keyless = |row: &Value| {
        row["deviceId"]
            .as_str()
            .is_some_and(|id| id.starts_with(KEYLESS_PREFIX))
    };
    match BTreeMap::from_iter(ours.take(MAX_STREAMS)) {
        ours if !ours.is_empty() => Ok(ours),
        _ if rows.iter().any(is_keyless) => Err(explain_refusal(Refusal::Unreadable)),
        _ if rows.is_empty() => Err(Trouble::new(
            format!("the bridge at {origin} accepted the connection but lists no browser"),
            "Open the browser, and check that it is shared to this room (`tabrelay status`).",
        )),
        _ => Err(Trouble::new(
            format!(
                "no browser on the bridge at {origin} has the key that this machine is paired with: that \
                 browser is closed, or `tabrelay share --off` has ended the pairing"
            ),
            format!("If the browser is open: {PAIR_AGAIN}"),
        )),
    }
}

impl Listing {
    pub(crate) fn new(origin: String, prefix: String, beat: Duration) -> Self {
        Self {
            origin,
            prefix,
            beat,
            asked: None,
            listed: BTreeMap::new(),
            absence: None,
            streams: BTreeMap::new(),
            last_slot: 0,
            reported: None,
            actions: VecDeque::new(),
        }
    }

    pub(crate) fn poll(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// A bridge may fail to announce a browser, so a call that waits has it asked every heartbeat.
    pub(crate) fn deadline(&self, call_waits: bool) -> Option<Instant> {
        Some(self.asked.filter(|_| call_waits)? + self.beat)
    }

    pub(crate) fn ask(&mut self, now: Instant) {
        self.asked = Some(now);
        let question = Object::of_type("list_extensions").encode();
        self.actions.push_back(Action::Write(question));
    }

    pub(crate) fn handle_news(&mut self, news: News, now: Instant) {
        match news {
            News::Connected => self.ask(now),
            News::Frame(frame) => match frame.kind().as_str() {
                "extensions_list" => self.take(paired_browsers(&frame, &self.prefix, &self.origin)),
                "peer_connected" | "peer_disconnected" => self.ask(now),
                _ => {}
            },
            News::Down(trouble) => {
                self.asked = None;
                self.take(Err(Setback::from(trouble).unquoted().trouble));
            }
            News::Doubt => {
                let listed = self
                    .streams
                    .iter()
                    .filter(|(_, stream)| stream.connected_at.is_some());
                self.actions
                    .extend(listed.map(|(slot, _)| Action::Listed(*slot, true)));
            }
            News::Partial | News::Health => {}
        }
    }

    /// A task has reached its host, or says why not.
    pub(crate) fn handle_verdict(&mut self, slot: Slot, trouble: Option<Trouble>) {
        if let Some(stream) = self.streams.get_mut(&slot) {
            stream.verdict = Some(trouble);
        }
        self.reconcile();
    }

    pub(crate) fn handle_ended(&mut self, slot: Slot) {
        self.streams.remove(&slot);
        self.reconcile();
    }

    fn take(&mut self, list: Result<BTreeMap<String, Value>, Trouble>) {
        self.absence = list.clone().err();
        self.listed = list.unwrap_or_default();
        for (slot, stream) in &mut self.streams {
            let connected_at = self.listed.get(&stream.browser).cloned();
            if stream.connected_at != connected_at {
                self.actions
                    .push_back(Action::Listed(*slot, connected_at.is_some()));
                stream.connected_at = connected_at;
            }
        }
        self.reconcile();
    }

    /// Opens what is listed and not open, and reports any change in how the link stands.
    fn reconcile(&mut self) {
        for (browser, connected_at) in &self.listed {
            let is_open = self.streams.values().any(|open| open.browser == *browser);
            if !is_open && self.streams.len() < MAX_STREAMS {
                self.last_slot += 1;
                let stream = Stream {
                    browser: browser.clone(),
                    connected_at: Some(connected_at.clone()),
                    verdict: None,
                };
                self.streams.insert(self.last_slot, stream);
                self.actions
                    .push_back(Action::Open(self.last_slot, browser.clone()));
            }
        }
        if let Some(state) = self
            .state()
            .filter(|new| self.reported.as_ref() != Some(new))
        {
            self.reported = Some(state.clone());
            self.actions.push_back(Action::Report(state));
        }
    }

    fn state(&self) -> Option<Option<Trouble>> {
        let verdicts = || self.streams.values().map(|stream| &stream.verdict);
        // The first verdict waits for all, so that a session chooses from every browser.
        if self.reported.is_none() && verdicts().any(Option::is_none) {
            return None;
        }
        if verdicts().flatten().any(Option::is_none) {
            return Some(None);
        }
        let troubles = verdicts().flatten().flatten();
        let worst = troubles.max_by_key(|trouble| trouble.needs_user);
        self.absence.as_ref().or(worst).cloned().map(Some)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn list(listing: &mut Listing, rows: Value) -> Vec<Action> {
        let frame = Object::of_type("extensions_list").with("extensions", rows);
        listing.handle_news(News::Frame(frame), Instant::now());
        actions(listing)
    }

    fn actions(listing: &mut Listing) -> Vec<Action> {
        std::iter::from_fn(|| listing.poll()).collect()
    }

    fn listing() -> Listing {
        Listing::new(String::new(), "ours-".into(), Duration::from_secs(1))
    }

    #[test]
    fn only_our_browsers_are_dialled_and_the_first_verdict_waits_for_them_all() {
        let mut listing = listing();
        let rows = json!([{"deviceId": "ours-a"}, {"deviceId": "theirs"}, {"deviceId": "ours-b"}]);
        assert_eq!(
            list(&mut listing, rows),
            [
                Action::Open(1, "ours-a".into()),
                Action::Open(2, "ours-b".into())
            ]
        );
        listing.handle_verdict(1, None);
        assert_eq!(actions(&mut listing), []);
        listing.handle_verdict(2, Some(Trouble::new("silent", "")));
        assert_eq!(actions(&mut listing), [Action::Report(None)]);
    }

    #[test]
    fn a_stream_that_works_outlasts_the_list_and_one_that_ended_is_opened_again() {
        let (mut listing, row) = (listing(), json!([{"deviceId": "ours-a"}]));
        list(&mut listing, row.clone());
        listing.handle_verdict(1, None);
        actions(&mut listing);
        assert_eq!(list(&mut listing, json!([])), [Action::Listed(1, false)]);
        assert_eq!(list(&mut listing, row), [Action::Listed(1, true)]);
        listing.handle_ended(1);
        assert_eq!(actions(&mut listing), [Action::Open(2, "ours-a".into())]);
    }

    #[test]
    fn a_bridge_cannot_have_streams_opened_without_end() {
        let mut listing = listing();
        for round in 0..3 {
            let rows = (0..100).map(|n| json!({"deviceId": format!("ours-{round}-{n}")}));
            list(&mut listing, rows.collect());
        }
        assert_eq!(listing.streams.len(), MAX_STREAMS);
    }
}
