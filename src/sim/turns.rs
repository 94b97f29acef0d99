//! Relays that take turns on one stock host: the real [`TurnTaker`]s, in every order of events.
//!
//! The host sends each reply, with no id, to every connection that is open at that moment. Relays
//! read at their own pace, and are killed and started again at any step.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::link::stream::turn_taker::{Action, TurnTaker};
use crate::link::{Command, Event};
use crate::wire::{Answer, Json, Object, Request};

const RELAYS: usize = 3;
const STEPS: usize = 300;

struct Relay {
    taker: TurnTaker,
    awaits_lock: bool,
    /// The replies on its connection that it has not read, if it has a connection.
    unread: Option<VecDeque<String>>,
    /// It has asked for a turn, and its call has not ended.
    has_call: bool,
}

impl Relay {
    fn start() -> Self {
        Self {
            taker: TurnTaker::new(1),
            awaits_lock: false,
            unread: None,
            has_call: false,
        }
    }
}

#[derive(Default)]
struct Stage {
    holder: Option<usize>,
    turns: u64,
    is_marked: bool,
    /// The calls that the browser has and has not answered.
    running: Vec<String>,
    calls: u64,
    answered: u64,
    blocked: u64,
}

impl Stage {
    fn act(&mut self, index: usize, relay: &mut Relay, rng: &mut Rng) {
        while let Some(action) = relay.taker.poll() {
            let needs_lock = !matches!(action, Action::Lock | Action::Report(_));
            assert!(!needs_lock || self.holder == Some(index), "{action:?}");
            match action {
                Action::Lock => relay.awaits_lock = true,
                Action::Unlock => self.holder = None,
                Action::Mark => (self.turns, self.is_marked) = (self.turns + 1, true),
                Action::ClearMark => self.is_marked = false,
                Action::Connect => relay.unread = Some(VecDeque::new()),
                Action::Write(frame) => {
                    assert!(self.running.is_empty(), "two calls are in the browser");
                    let frame: Value = serde_json::from_slice(&frame).unwrap();
                    let id = frame["params"]["tool_use_id"].as_str().unwrap();
                    self.running.push(id.to_owned());
                }
                Action::Report(event) => self.hear(event, relay, rng),
            }
        }
    }

    /// Plays the router.
    fn hear(&mut self, event: Event, relay: &mut Relay, rng: &mut Rng) {
        match event {
            Event::Ready(no) if rng.u8(..8) == 0 => {
                relay.has_call = false;
                relay.taker.handle_command(Command::Release(no));
            }
            Event::Ready(no) => {
                self.calls += 1;
                let request = Request::probe(format!("call-{}", self.calls));
                relay
                    .taker
                    .handle_command(Command::Send(no, request.into()));
            }
            Event::Answer(id, Answer::Reply(reply)) => {
                assert_eq!(reply.content, Json::of(&id), "a reply reached another call");
                (self.answered, relay.has_call) = (self.answered + 1, false);
            }
            Event::Blocked(..) => (self.blocked, relay.has_call) = (self.blocked + 1, false),
            Event::Warning(_) => {}
            other => panic!("a router expects no {other:?}"),
        }
    }
}

/// Runs one schedule, and then lets it come to rest with no new calls or kills.
fn run(seed: u64) -> Stage {
    let (mut rng, mut stage, mut now) = (Rng::with_seed(seed), Stage::default(), Instant::now());
    let mut relays: Vec<Relay> = (0..RELAYS).map(|_| Relay::start()).collect();
    for step in 0..STEPS * 20 {
        let is_stormy = step < STEPS;
        if !is_stormy && relays.iter().all(|relay| !relay.has_call) {
            return stage;
        }
        let index = rng.usize(..RELAYS);
        let relay = &mut relays[index];
        match rng.u8(..40) {
            0 if is_stormy => {
                stage.holder.take_if(|holder| *holder == index);
                *relay = Relay::start();
            }
            1..8 if is_stormy && !std::mem::replace(&mut relay.has_call, true) => {
                relay.taker.handle_command(Command::Prepare(1));
            }
            8..18 if relay.awaits_lock && stage.holder.is_none() => {
                (stage.holder, relay.awaits_lock) = (Some(index), false);
                let owed_for = stage.is_marked.then_some(Duration::ZERO);
                relay.taker.handle_locked(stage.turns, owed_for, now);
            }
            18..32 => {
                if let Some(id) = relay.unread.as_mut().and_then(VecDeque::pop_front) {
                    let frame = Object::default().with("result", json!({"content": id}));
                    relay.taker.handle_frame(&frame);
                }
            }
            32..34 => {
                now += Duration::from_millis(600);
                relay.taker.handle_timeout(now);
            }
            34.. => {
                if let Some(id) = stage.running.pop() {
                    let open = relays.iter_mut().filter_map(|relay| relay.unread.as_mut());
                    open.for_each(|unread| unread.push_back(id.clone()));
                }
            }
            _ => {}
        }
        stage.act(index, &mut relays[index], &mut rng);
    }
    panic!("seed {seed}: a call never ended");
}

#[test]
fn relays_that_take_turns_each_get_their_own_reply() {
    let stages: Vec<Stage> = (0..500).map(run).collect();
    assert!(stages.iter().any(|stage| stage.answered > 10));
    assert!(stages.iter().any(|stage| stage.blocked > 0));
}
