//! Real routers and the host's pieces, on a line with a speed and a delay, on fake time.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytes::Bytes;
use serde_json::{Value, json};

use super::Pieces;
use crate::host::incoming::Incoming;
use crate::ids::ClientId;
use crate::link::{Command, Event, LinkId, Offer};
use crate::router::{self, Delivered, Failure, Output, Router, Seq, SessionId, Timeouts};
use crate::wire::{Answer, Dialect, Json, Object, Outcome, PROTOCOL, Path, Reply};

/// 256 kbit/s, in bytes a millisecond.
const SLOW: usize = 32;
/// 100 Mbit/s.
const FAST: usize = 12_500;
const SESSION: SessionId = SessionId(0);
const LINK: LinkId = LinkId(0);
const CALL_TIME: Duration = Duration::from_secs(900);

/// One direction of a line. Times are in microseconds.
#[derive(Clone, Copy)]
struct Wire {
    speed: usize,
    delay: u64,
    free_at: u64,
}

impl Wire {
    fn new(speed: usize, delay_ms: u64) -> Self {
        Self {
            speed,
            delay: delay_ms * 1000,
            free_at: 0,
        }
    }

    /// When a frame that is written now arrives.
    fn carry(&mut self, frame: &Bytes, now: u64) -> u64 {
        self.free_at = self.free_at.max(now) + (frame.len() * 1000 / self.speed) as u64;
        self.free_at + self.delay
    }
}

/// Where a frame is going.
enum Hop {
    Host,
    /// Past the host's uplink, and before the relay's own line.
    Bridge,
    Relay,
}

struct Relay {
    router: Router,
    line: Wire,
    is_frozen: bool,
    ends: BTreeMap<Seq, (u64, Result<Delivered, Failure>)>,
}

struct World {
    zero: Instant,
    now: u64,
    pieces: Pieces,
    conn: u64,
    relays: Vec<Relay>,
    up: Wire,
    down: Wire,
    frames: BTreeMap<(u64, usize), (Hop, usize, Bytes)>,
    written: usize,
    /// The bytes written by the host, and to it.
    sent: usize,
    received: usize,
    /// The arguments of each call that ran, in order, as its ledger would keep them.
    ran: Vec<((ClientId, u64), Value)>,
    /// What pages are made of.
    letters: &'static str,
}

impl World {
    fn new(relays: usize, speed: usize, delay_ms: u64) -> Self {
        let zero = Instant::now();
        let relay = |nth| {
            let mut router = Router::new(
                ClientId(format!("r{nth}")),
                Timeouts {
                    call: CALL_TIME,
                    wait: CALL_TIME,
                },
            );
            router.handle_session(SESSION, router::SessionSpec::default());
            router.handle_link_opened(LINK, Path::Cloud, String::new(), zero);
            router.handle_event(LINK, Event::State(None), zero);
            Relay {
                router,
                line: Wire::new(usize::MAX, 0),
                is_frozen: false,
                ends: BTreeMap::new(),
            }
        };
        let mut world = Self {
            zero,
            now: 0,
            pieces: Pieces::default(),
            conn: 0,
            relays: (0..relays).map(relay).collect(),
            up: Wire::new(speed, delay_ms),
            down: Wire::new(speed, delay_ms),
            frames: BTreeMap::new(),
            written: 0,
            sent: 0,
            received: 0,
            ran: Vec::new(),
            letters: "A page with \"quotes\", é and 漢字 among its many more plain letters.",
        };
        world.reconnect();
        world
    }

    fn instant(&self) -> Instant {
        self.zero + Duration::from_micros(self.now)
    }

    /// Loses all that is on its way, and offers each relay a new route.
    fn reconnect(&mut self) {
        self.frames.clear();
        (self.up.free_at, self.down.free_at) = (0, 0);
        self.pieces.handle_closed(self.conn);
        self.conn += 1;
        let host = json!({
            "protocol": PROTOCOL, "version": "", "epoch": "e", "clock": self.now / 1000, "via": self.conn,
            "pid": 1, "platform": "", "device_id": "d", "max_request": 1 << 24,
        });
        let now = self.instant();
        let offer = Offer::of_host(serde_json::from_value(host).unwrap(), now);
        for Relay { router, .. } in &mut self.relays {
            router.handle_event(LINK, Event::Down(self.conn - 1, "cut".into()), now);
            router.handle_event(LINK, Event::Up(self.conn, offer.clone().into()), now);
        }
    }

    fn page(&self, size: usize) -> String {
        self.letters.repeat(size / self.letters.len())
    }

    /// An action on a tab, which sends `upload` bytes and is answered with `reply` bytes.
    fn call(&mut self, relay: usize, tab: i64, upload: usize, reply: usize) -> (usize, Seq) {
        let call = router::Call {
            tool: "tool".into(),
            args: Json::of(json!({"tabId": tab, "file": self.page(upload), "reply": reply})),
            is_read: false,
        };
        let now = self.instant();
        (
            relay,
            self.relays[relay]
                .router
                .handle_call(SESSION, call, now + CALL_TIME, now),
        )
    }

    fn post(&mut self, at: u64, hop: Hop, relay: usize, frame: Bytes) {
        self.written += 1;
        self.frames.insert((at, self.written), (hop, relay, frame));
    }

    fn answer(&mut self, id: &Json, answer: &Answer) {
        let relay = id.as_str()[2..].split('-').next().unwrap().parse().unwrap();
        let frame = answer.to_frame(Some(id), Dialect::Bridge);
        self.sent += frame.len();
        let at = self.up.carry(&frame, self.now);
        self.post(at, Hop::Bridge, relay, frame);
    }

    fn host(&mut self, frame: &Object) {
        let Incoming::Call(call) = Incoming::parse(frame, Dialect::Bridge, &"d".into()) else {
            panic!("a relay sends only calls");
        };
        let id = call.id.clone().unwrap();
        if let Some(answer) = self.pieces.handle_call(self.conn, &call, self.now / 1000) {
            return self.answer(&id, &answer);
        }
        let ticket = call.ticket.clone().unwrap();
        let key = (ticket.client, ticket.seq);
        let is_cancel = call.tool != "tool";
        if !is_cancel && self.ran.iter().all(|(ran, _)| *ran != key) {
            let args = self.pieces.fill(*call).unwrap().args.parse().unwrap();
            self.ran.push((key.clone(), args));
        }
        let args = self.ran.iter().find(|(ran, _)| *ran == key && !is_cancel);
        let size = args.map_or(0, |(_, args)| args["reply"].as_u64().unwrap());
        let answer = Answer::Reply(Reply::text(&self.page(size as usize), false));
        if !self.pieces.hold(self.conn, Some(&id), &answer) {
            self.answer(&id, &answer);
        }
    }

    fn flush(&mut self) {
        while let Some((_, id, answer)) = self.pieces.poll(self.now / 1000) {
            self.answer(&id, &answer);
        }
        for nth in 0..self.relays.len() {
            while let Some(output) = self.relays[nth].router.poll() {
                match output {
                    Output::Link(_, Command::Send(_, request)) => {
                        let frame = request.to_cloud(&"d".into());
                        self.received += frame.len();
                        let at = self.down.carry(&frame, self.now);
                        self.post(at, Hop::Host, nth, frame);
                    }
                    Output::Done(seq, end) => {
                        _ = self.relays[nth].ends.insert(seq, (self.now, end))
                    }
                    other => panic!("{other:?}"),
                }
            }
        }
    }

    /// Does the next thing that is due by `end`. Returns false if there is none.
    fn step(&mut self, end: u64) -> bool {
        self.flush();
        let timer = self.pieces.deadline().map(|at| at * 1000);
        let arrival = self.frames.keys().next().map(|(at, _)| *at);
        let Some(due) = timer
            .into_iter()
            .chain(arrival)
            .min()
            .filter(|at| *at <= end)
        else {
            return false;
        };
        self.now = self.now.max(due);
        if arrival == Some(due) {
            let (hop, relay, frame) = self.frames.pop_first().unwrap().1;
            match hop {
                Hop::Host => self.host(&Object::parse(&frame).unwrap()),
                Hop::Bridge => {
                    let at = self.relays[relay].line.carry(&frame, self.now);
                    self.post(at, Hop::Relay, relay, frame);
                }
                Hop::Relay if self.relays[relay].is_frozen => {}
                Hop::Relay => {
                    let (frame, now) = (Object::parse(&frame).unwrap(), self.instant());
                    let answer = Answer::from_frame(&frame).unwrap();
                    let event = Event::Answer(frame.get("tool_use_id").unwrap(), answer);
                    self.relays[relay].router.handle_event(LINK, event, now);
                }
            }
        }
        self.flush();
        true
    }

    fn wait(&mut self, millis: u64) {
        let end = self.now + millis * 1000;
        while self.step(end) {}
        self.now = end;
    }

    fn has_ended(&self, (relay, seq): (usize, Seq)) -> bool {
        self.relays[relay].ends.contains_key(&seq)
    }

    /// Runs until the call has its reply, which must be a page of this size. Returns the milliseconds
    /// that this took.
    #[track_caller]
    fn finish(&mut self, (relay, seq): (usize, Seq), size: usize) -> u64 {
        let start = self.now;
        while !self.has_ended((relay, seq)) {
            assert!(self.step(u64::MAX), "nothing moves");
        }
        let (at, end) = &self.relays[relay].ends[&seq];
        assert!(end.as_ref().unwrap().reply.content.to_text() == Some(self.page(size)));
        at.saturating_sub(start) / 1000
    }

    fn time(&mut self, relay: usize, size: usize) -> u64 {
        let call = self.call(relay, 99, 0, size);
        self.finish(call, size)
    }

    /// The slowest of the small calls that the relay makes until all of `large` have ended.
    fn slowest_beside(&mut self, relay: usize, large: &[(usize, Seq)]) -> u64 {
        let mut slowest = 0;
        while !large.iter().all(|call| self.has_ended(*call)) {
            slowest = slowest.max(self.time(relay, 200));
            self.wait(70);
        }
        slowest
    }
}

#[test]
fn a_small_call_waits_little_beside_a_large_reply_and_the_line_stays_full() {
    for delay in [0, 75, 150] {
        let mut world = World::new(2, SLOW, delay);
        let large = world.call(0, 1, 0, 1_000_000);
        let slowest = world.slowest_beside(1, &[large]);
        world.finish(large, 1_000_000);
        assert!(slowest < 1000, "{slowest} ms with {delay} ms each way");
        let busy = (world.sent / SLOW) as u64 * 1000;
        assert!(busy > world.now * 9 / 10, "{busy} of {}", world.now);
        assert!(world.sent < 1_250_000, "{}", world.sent);
    }
}

#[test]
fn relays_share_one_window_and_take_turns_in_it() {
    let mut world = World::new(9, SLOW, 150);
    let mut large = Vec::new();
    for relay in 0..8 {
        large.push(world.call(relay, 1, 0, 100_000));
        // Four begin at once, and four find the line full.
        world.wait(if relay < 3 { 0 } else { 700 });
    }
    let short = world.call(8, 1, 0, 20_000);
    let mut slowest = world.slowest_beside(8, &[short]);
    assert!(large.iter().all(|call| !world.has_ended(*call)));
    slowest = slowest.max(world.slowest_beside(8, &large));
    assert!(slowest < 1000, "{slowest} ms");
}

#[test]
fn one_relays_equal_replies_end_one_by_one_and_a_shorter_one_passes_them() {
    let mut world = World::new(1, SLOW, 75);
    let equal = [1, 2, 3].map(|tab| world.call(0, tab, 0, 200_000));
    let short = world.call(0, 4, 0, 40_000);
    world.finish(short, 40_000);
    assert!(!world.has_ended(equal[0]));
    world.finish(equal[0], 200_000);
    for call in &equal[1..] {
        let took = world.finish(*call, 200_000);
        assert!(took > (200_000 / SLOW) as u64, "{took} ms");
    }
}

#[test]
fn a_fast_line_loses_less_than_a_tenth_once_it_is_known() {
    for (delay, size) in [(0, 300_000), (1, 2_000_000), (25, 300_000), (25, 2_000_000)] {
        let mut world = World::new(1, FAST, delay);
        let whole = 2 * delay + (Json::of(world.page(size)).size() / FAST) as u64;
        let first = world.time(0, size);
        assert!(
            first <= whole * 11 / 10 + 8 * delay + 2,
            "{first} ms against {whole}"
        );
        for pause in [0, 0, 5000] {
            world.wait(pause);
            let took = world.time(0, size);
            assert!(
                took <= whole * 11 / 10 + 1,
                "{took} ms against {whole}, after {pause}"
            );
        }
    }
}

#[test]
fn a_line_that_has_become_slow_or_long_is_learned_anew() {
    let mut world = World::new(2, FAST, 0);
    world.time(0, 2_000_000);
    world.wait(2000);
    (world.up, world.down) = (Wire::new(SLOW, 150), Wire::new(SLOW, 150));
    let large = world.call(0, 1, 0, 300_000);
    let slowest = world.slowest_beside(1, &[large]);
    assert!(slowest < 1300, "{slowest} ms");
    (world.up, world.down) = (Wire::new(FAST, 400), Wire::new(FAST, 400));
    let took = world.time(0, 2_000_000);
    assert!(took < 30_000, "{took} ms");
}

#[test]
fn a_relay_on_a_slow_line_of_its_own_slows_no_other() {
    let mut world = World::new(2, FAST, 5);
    world.relays[0].line = Wire::new(SLOW, 0);
    let large = world.call(0, 1, 0, 500_000);
    world.wait(2000);
    let took = world.time(1, 2_000_000);
    assert!(took < 300, "{took} ms");
    let slowest = world.slowest_beside(0, &[large]);
    assert!(slowest < 1000, "{slowest} ms");
}

#[test]
fn a_reply_stops_when_its_call_is_cancelled_or_overdue() {
    for is_cancelled in [true, false] {
        let mut world = World::new(1, SLOW, 150);
        let (_, seq) = world.call(0, 1, 0, 1_000_000);
        world.wait(3000);
        let (before, now) = (world.sent, world.instant());
        if is_cancelled {
            world.relays[0].router.handle_cancel([seq], now);
        } else {
            let late = now + Duration::from_secs(900);
            world.relays[0].router.handle_timeout(late);
        }
        world.wait(3000);
        assert!(world.sent - before < 16_000, "{}", world.sent - before);
        assert!(world.pieces.is_at_rest() && world.frames.is_empty());
        if let Some((_, end)) = world.relays[0].ends.get(&seq) {
            let Failure { outcome, message } = end.as_ref().unwrap_err();
            assert_eq!(*outcome, Outcome::Unknown);
            assert!(
                message.contains("is slow") && message.contains("did reach"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_frozen_relay_soon_stops_counting_and_is_then_forgotten() {
    let mut world = World::new(2, SLOW, 75);
    world.call(0, 1, 0, 1_000_000);
    world.wait(3000);
    world.relays[0].is_frozen = true;
    let took = world.time(1, 100_000);
    assert!(took < 6000, "{took} ms");
    world.wait(30_000);
    assert!(world.pieces.is_at_rest());
}

#[test]
fn a_cut_reply_goes_on_where_it_stopped() {
    let mut world = World::new(1, SLOW, 75);
    let large = world.call(0, 1, 0, 500_000);
    for _ in 0..3 {
        world.wait(4000);
        world.reconnect();
    }
    world.finish(large, 500_000);
    assert!(
        world.sent < 680_000 && world.ran.len() == 1,
        "{}",
        world.sent
    );
}

#[test]
fn a_cut_reply_starts_again_if_the_host_now_has_another_text() {
    let mut world = World::new(1, SLOW, 75);
    let large = world.call(0, 1, 0, 100_000);
    world.wait(2000);
    world.letters = "Another page.";
    world.reconnect();
    world.finish(large, 100_000);
}

#[test]
fn uploads_take_turns_hold_up_only_their_own_tab_and_survive_cuts() {
    let mut world = World::new(1, SLOW, 150);
    let large = world.call(0, 1, 500_000, 0);
    let behind = world.call(0, 1, 0, 0);
    let short = world.call(0, 2, 40_000, 0);
    let mut slowest = world.slowest_beside(0, &[short]);
    for _ in 0..2 {
        world.wait(3000);
        world.reconnect();
    }
    assert!(!world.has_ended(large) && !world.has_ended(behind));
    slowest = slowest.max(world.slowest_beside(0, &[large, behind]));
    assert!(slowest < 1000, "{slowest} ms");
    assert!(world.received < 720_000, "{}", world.received);
    let on_tab = world.ran.iter().filter(|(_, args)| args["tabId"] == 1);
    let files: Vec<_> = on_tab.map(|(_, args)| args["file"].clone()).collect();
    assert!(files == [world.page(500_000), String::new()]);
}

#[test]
fn arguments_that_the_host_has_run_are_not_uploaded_again() {
    let mut world = World::new(1, SLOW, 75);
    let call = world.call(0, 1, 100_000, 100_000);
    while world.ran.is_empty() {
        world.step(u64::MAX);
    }
    let before = world.received;
    world.reconnect();
    world.finish(call, 100_000);
    assert!(
        world.received - before < 20_000,
        "{}",
        world.received - before
    );
}
