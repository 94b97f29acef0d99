//! The router's rules, each by name, on fake time.

mod browsers;
mod paths;
mod twins;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::json;

use super::events::PROMPT_TIMEOUT;
use super::*;
use crate::link::{Command, Event, Gate, LinkId, Offer, Trouble};
use crate::wire::{Answer, HostInfo, Json, Outcome, Path, Prompt, Reply, Request, Tabs, control};

const SESSION: SessionId = SessionId(0);
const SECOND: Duration = Duration::from_secs(1);
const CLOUD: LinkId = LinkId(0);
const LOCAL: LinkId = LinkId(1);
const OTHER_LOCAL: LinkId = LinkId(2);

/// A router with one cloud link and two local ones, each of which offers route 1 at most.
struct Rig {
    router: Router,
    now: Instant,
    commands: Vec<(LinkId, Command)>,
    ends: BTreeMap<Seq, Result<Delivered, Failure>>,
}

fn stock(browser: &str) -> Offer {
    Offer {
        browser: browser.into(),
        identified: true,
        name: Some(format!("Name of {browser}")),
        platform: None,
        host: None,
        max_request: 1000,
        gate: Gate::Open,
    }
}

fn nameless(stand_in: &str) -> Offer {
    Offer {
        identified: false,
        name: None,
        ..stock(stand_in)
    }
}

impl Rig {
    fn new() -> Self {
        Self::pinned(None)
    }

    fn pinned(pin: Option<&str>) -> Self {
        let now = Instant::now();
        let mut router = Router::new(
            "c".into(),
            Timeouts {
                call: SECOND * 55,
                wait: SECOND * 10,
            },
        );
        router.handle_session(
            SESSION,
            SessionSpec {
                scope_id: Some("s".into()),
                pin: pin.map(str::to_owned),
                ..SessionSpec::default()
            },
        );
        for (link, path) in [
            (CLOUD, Path::Cloud),
            (LOCAL, Path::Local),
            (OTHER_LOCAL, Path::Local),
        ] {
            router.handle_link_opened(link, path, format!("link {}", link.0), now);
            router.handle_event(link, Event::State(None), now);
        }
        Self {
            router,
            now,
            commands: Vec::new(),
            ends: BTreeMap::new(),
        }
    }

    /// As a named session that an earlier relay left with this choice.
    fn resumed(mut self, choice: serde_json::Value) -> Self {
        let choice = serde_json::from_value(choice).unwrap();
        self.router
            .handle_resume(SESSION, Some("s".into()), Some(choice));
        self
    }

    /// A socket takes a connection, and says nothing yet.
    fn open(&mut self, link: LinkId) {
        self.router
            .handle_link_opened(link, Path::Local, String::new(), self.now);
    }

    fn ours(&self, epoch: &str) -> Offer {
        let host = HostInfo {
            protocol: crate::wire::PROTOCOL,
            version: String::new(),
            epoch: epoch.into(),
            clock: 0,
            via: 1,
            pid: 1,
            platform: String::new(),
            device_id: Some("d".into()),
            name: None,
            max_request: 1000,
            tools: None,
            allows_any_site: None,
        };
        Offer {
            host: Some((host, self.now)),
            ..stock("d")
        }
    }

    fn collect(&mut self) {
        while let Some(output) = self.router.poll() {
            match output {
                Output::Link(link, command) => self.commands.push((link, command)),
                Output::Done(seq, result) => {
                    assert!(self.ends.insert(seq, result).is_none(), "ended twice")
                }
                _ => {}
            }
        }
    }

    fn event(&mut self, link: LinkId, event: Event) {
        self.router.handle_event(link, event, self.now);
        self.collect();
    }

    fn up(&mut self, link: LinkId, offer: Offer) {
        self.event(link, Event::Up(1, offer.into()));
    }

    fn down(&mut self, link: LinkId) {
        self.event(link, Event::Down(1, "it was cut".into()));
    }

    fn make(&mut self, args: serde_json::Value, is_read: bool) -> Seq {
        let seq = self.router.handle_call(
            SESSION,
            Call {
                tool: "tool".into(),
                args: Json::of(args),
                is_read,
            },
            self.now + SECOND * 55,
            self.now,
        );
        self.collect();
        seq
    }

    fn click(&mut self, tab: i64) -> Seq {
        self.make(json!({"tabId": tab}), false)
    }

    fn read(&mut self, tab: i64) -> Seq {
        self.make(json!({"tabId": tab}), true)
    }

    fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while let Some(due) = self.router.deadline(self.now).filter(|due| *due <= end) {
            self.now = due;
            self.router.handle_timeout(due);
        }
        self.now = end;
        self.collect();
    }

    fn copies(&self, seq: Seq) -> Vec<(LinkId, Request)> {
        let copy = |(link, command): &(LinkId, Command)| match command {
            Command::Send(_, request) if request.id.starts_with(&format!("c-{seq}-")) => {
                Some((*link, *request.clone()))
            }
            _ => None,
        };
        self.commands.iter().filter_map(copy).collect()
    }

    fn links(&self, seq: Seq) -> Vec<LinkId> {
        self.copies(seq).into_iter().map(|(link, _)| link).collect()
    }

    /// Answers the call's latest copy.
    fn answer(&mut self, seq: Seq, answer: Answer) {
        let (link, request) = self.copies(seq).pop().expect("a copy");
        self.event(link, Event::Answer(request.id, answer));
    }

    fn reply(&mut self, seq: Seq, text: &str) {
        self.answer(seq, Answer::Reply(Reply::text(text, false)));
    }

    #[track_caller]
    fn assert_failed(&self, seq: Seq, outcome: Outcome, words: &str) {
        let failure = self
            .ends
            .get(&seq)
            .expect("it has ended")
            .as_ref()
            .unwrap_err();
        assert!(
            failure.outcome == outcome && failure.message.contains(words),
            "{failure:?}"
        );
    }
}
