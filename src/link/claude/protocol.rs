//! What to ask the `claude` child, and when to give up on it. Plain state on injected time.
//!
//! The child cannot be told which browser a call is for. It has one selected, and when that one
//! leaves it moves on to another within seconds, waiting calls included. So every call takes a turn:
//! it is written only when a fresh listing shows its browser as the child's choice, and only after
//! `tabs_context_mcp` has come back from there, if the browser has been silent for a heartbeat.
//! The selection changes only while no call is out. While one is, the browsers are listed every
//! heartbeat, and the child is killed as soon as that call's browser is missing.
//!
//! An `Err` from any method means: kill the child. Its routes then go down, so the router sends
//! reads again and ends actions as `unknown`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytes::Bytes;
use serde_json::json;

use super::run::{Asked, Purpose, Route, Run};
use super::said::{self, Row, Said, trouble};
use crate::link::{Command, Demand, Event, Gate, Offer, RouteNo, Trouble};
use crate::wire::{Answer, Json, Object, Outcome, Request, VERSION, limits};

const LIST: &str = "list_connected_browsers";
const PROBE: &str = "tabs_context_mcp";

#[derive(Debug)]
pub(super) enum Output {
    Write(Bytes),
    Report(Event),
}

pub(super) struct ClaudeProtocol {
    pub(super) demand: Demand,
    heartbeat: Duration,
    /// The last number given to a request or a route.
    counter: u64,
    run: Run,
    outputs: VecDeque<Output>,
}

impl ClaudeProtocol {
    pub(super) fn new(heartbeat: Duration) -> Self {
        Self {
            demand: Demand::default(),
            heartbeat,
            counter: 0,
            run: Run::default(),
            outputs: VecDeque::new(),
        }
    }

    pub(super) fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub(super) fn poll_timeout(&self, now: Instant) -> Instant {
        let times = [
            self.run.suspect_at(self.heartbeat),
            self.run.wedged_at(self.heartbeat),
            self.list_at(),
        ];
        times
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(now + self.heartbeat)
    }

    pub(super) fn handle_start(&mut self, now: Instant) {
        let client = json!({"name": "tabrelay", "version": VERSION});
        let params =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        self.request(
            "initialize",
            Json::of(params),
            Asked {
                purpose: Purpose::Initialize,
                tool: String::new(),
                at: now,
            },
        );
    }

    pub(super) fn handle_exit(&mut self, trouble: Trouble) {
        for route in std::mem::take(&mut self.run).routes.into_keys() {
            self.report(Event::Down(route, trouble.what.clone()));
        }
        self.report(Event::State(Some(trouble)));
    }

    pub(super) fn handle_command(&mut self, command: Command, now: Instant) -> Result<(), Trouble> {
        match command {
            // The person's click could move the selection under a call.
            Command::Prepare(_) if self.run.is_asking(|purpose| *purpose == Purpose::Pair) => {
                return Err(trouble(
                    "claude was still waiting for a browser to be chosen",
                ));
            }
            Command::Prepare(route)
                if self.run.routes.contains_key(&route) && !self.run.waiting.contains(&route) =>
            {
                self.run.waiting.push_back(route);
            }
            Command::Release(route) => drop(self.run.turn.take_if(|turn| *turn == route)),
            Command::Send(route, request) => self.send(route, *request, now),
            Command::Pair => self.run.wants_pairing = true,
            // The child passes no prompts on: its extension asks in its own window.
            Command::Prepare(_) | Command::Permit { .. } => {}
        }
        self.advance(now);
        Ok(())
    }

    pub(super) fn handle_message(&mut self, message: &Object, now: Instant) -> Result<(), Trouble> {
        let id = message
            .get("id")
            .filter(|_| message.raw("method").is_none());
        let Some(asked) = id.and_then(|id: u64| self.run.asked.remove(&id)) else {
            return Ok(());
        };
        match (asked.purpose, Said::read(message, &asked.tool)) {
            (Purpose::Initialize, Said::Reply(_)) => {
                let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
                self.outputs
                    .push_back(Output::Write(initialized.to_string().into()));
                self.list(now);
            }
            (Purpose::List, Said::Reply(reply)) => {
                let advice = "Set BRIDGE_CLAUDE_PATH to a current version of claude.";
                let rows = said::browsers(&reply)
                    .ok_or_else(|| Trouble::new("claude did not list its browsers", advice))?;
                self.handle_rows(rows, now)?;
            }
            (Purpose::Select(route), Said::Reply(reply)) if !reply.is_error => {
                self.run.selected = Some(route)
            }
            (Purpose::Probe(route), Said::Reply(_)) => {
                self.run.round_trip = now - asked.at;
                self.report(Event::RoundTrip(route, self.run.round_trip));
                self.run.hear(route, now);
            }
            (Purpose::Pair, Said::Reply(reply)) => {
                self.run.has_paired = !reply.is_error;
                self.run.selected = None;
                self.list(now);
            }
            (Purpose::Call(route, id), Said::Reply(reply)) => {
                self.run.hear(route, now);
                self.report(Event::Answer(id, Answer::Reply(reply)));
            }
            (Purpose::Call(_, id), Said::GaveUp) => {
                let what = "claude gave up waiting for the browser's reply.".to_owned();
                self.report(Event::Answer(id, Answer::Failed(Outcome::Unknown, what)));
            }
            _ => {
                return Err(trouble(
                    "claude says that the browser's extension is not connected",
                ));
            }
        }
        self.advance(now);
        Ok(())
    }

    pub(super) fn handle_timeout(&mut self, now: Instant) -> Result<(), Trouble> {
        if self
            .run
            .wedged_at(self.heartbeat)
            .is_some_and(|at| now >= at)
        {
            return Err(trouble("claude stopped answering"));
        }
        if self
            .run
            .suspect_at(self.heartbeat)
            .is_some_and(|at| now >= at)
        {
            self.set_suspect(true);
        }
        if self.list_at().is_some_and(|at| now >= at) {
            self.list(now);
        }
        Ok(())
    }

    fn handle_rows(&mut self, rows: Vec<Row>, now: Instant) -> Result<(), Trouble> {
        let is_listed = |route: &Route| rows.iter().any(|row| row.device_id == route.browser);
        let gone: Vec<_> = self
            .run
            .routes
            .extract_if(.., |_, route| !is_listed(route))
            .collect();
        for (route, _) in &gone {
            self.report(Event::Down(
                *route,
                "the browser left Anthropic's bridge".to_owned(),
            ));
            self.run.waiting.retain(|waiting| waiting != route);
        }
        // Starting over also covers a call that the child still holds for that browser.
        if gone
            .iter()
            .any(|(route, _)| self.run.selected == Some(*route))
        {
            return Err(trouble("the browser left Anthropic's bridge"));
        }
        let (only, was_selected) = (rows.len() == 1, self.run.selected.take());
        for row in rows {
            // With one browser there is no need to select, which claude would remember.
            let chosen = row.in_use || only;
            let route = self.route_to(row);
            self.run.selected = self.run.selected.or(chosen.then_some(route));
        }
        if self.run.selected.is_none() {
            self.run.selected = was_selected.filter(|route| self.run.has_answered(*route));
        }
        if self.run.selected != was_selected && self.run.has_calls() {
            return Err(trouble("claude moved to another browser"));
        }
        if std::mem::take(&mut self.run.has_paired)
            && let Some(route) = self
                .run
                .selected
                .and_then(|route| self.run.routes.get(&route))
        {
            self.report(Event::Paired(route.browser.clone()));
        }
        self.run.listed = Some(now);
        let empty = self.run.routes.is_empty();
        self.report(Event::State(
            empty.then(|| trouble("claude lists no browser on Anthropic's bridge")),
        ));
        Ok(())
    }

    fn route_to(&mut self, row: Row) -> RouteNo {
        if let Some((number, _)) = self
            .run
            .routes
            .iter()
            .find(|(_, route)| route.browser == row.device_id)
        {
            return *number;
        }
        self.counter += 1;
        self.run.routes.insert(
            self.counter,
            Route {
                browser: row.device_id.clone(),
                heard: None,
            },
        );
        let offer = Offer {
            browser: row.device_id,
            identified: true,
            name: row.name,
            platform: row.os_platform,
            host: None,
            max_request: limits::REQUEST,
            gate: Gate::Turn,
        };
        self.report(Event::Up(self.counter, Box::new(offer)));
        self.counter
    }

    /// Takes the next step towards the oldest turn that is wanted.
    fn advance(&mut self, now: Instant) {
        if self.run.open_check().is_some() {
            return;
        }
        self.set_suspect(false);
        let is_idle = self.run.turn.is_none() && self.run.asked.is_empty();
        if is_idle && std::mem::take(&mut self.run.wants_pairing) {
            return self.call(Purpose::Pair, "switch_browser", Json::of(json!({})), now);
        }
        let Some((&number, route)) = self
            .run
            .waiting
            .front()
            .and_then(|route| self.run.routes.get_key_value(route))
        else {
            return;
        };
        if self.run.needs_listing(self.heartbeat, now) {
            self.list(now);
        } else if self.run.selected != Some(number) {
            if is_idle {
                let args = Json::of(json!({"deviceId": route.browser}));
                self.call(Purpose::Select(number), "select_browser", args, now);
            }
        } else if self.run.is_silent(number, self.heartbeat, now) {
            self.call(Purpose::Probe(number), PROBE, Json::of(json!({})), now);
        } else {
            self.run.waiting.pop_front();
            self.run.turn = Some(number);
            self.report(Event::Ready(number));
        }
    }

    fn send(&mut self, route: RouteNo, request: Request, now: Instant) {
        if self.run.turn.take_if(|turn| *turn == route).is_some()
            && self.run.selected == Some(route)
        {
            return self.call(
                Purpose::Call(route, request.id),
                &request.tool,
                request.args,
                now,
            );
        }
        self.report(Event::Answer(request.id, Answer::Bounced));
        // A bounce puts the route in doubt, though it may only need another turn.
        self.report(Event::Suspect(route, self.run.suspect));
    }

    fn set_suspect(&mut self, suspect: bool) {
        if std::mem::replace(&mut self.run.suspect, suspect) != suspect {
            let events = self
                .run
                .routes
                .keys()
                .map(|route| Output::Report(Event::Suspect(*route, suspect)));
            self.outputs.extend(events);
        }
    }

    fn list_at(&self) -> Option<Instant> {
        self.run
            .list_at(self.heartbeat, self.demand.pending || self.demand.waiting)
    }

    fn list(&mut self, now: Instant) {
        self.call(Purpose::List, LIST, Json::of(json!({})), now);
    }

    fn call(&mut self, purpose: Purpose, tool: &str, args: Json, at: Instant) {
        let params = Object::default()
            .with("name", tool)
            .with_raw("arguments", args);
        self.request(
            "tools/call",
            params.to_json(),
            Asked {
                purpose,
                tool: tool.to_owned(),
                at,
            },
        );
    }

    fn request(&mut self, method: &str, params: Json, asked: Asked) {
        self.counter += 1;
        self.run.asked.insert(self.counter, asked);
        let request = Object::default()
            .with("jsonrpc", "2.0")
            .with("id", self.counter)
            .with("method", method);
        self.outputs
            .push_back(Output::Write(request.with_raw("params", params).encode()));
    }

    fn report(&mut self, event: Event) {
        self.outputs.push_back(Output::Report(event));
    }
}
