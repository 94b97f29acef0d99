//! A seated connection: one task that reads, writes and watches for silence, all at once.
//!
//! A browser is pinged as a relay pings a bridge. An agent gets WebSocket pings, which every client
//! answers, and four times the patience, since a dead one holds nobody up.

use std::io::Cursor;
use std::pin::pin;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::io::{AsyncWriteExt, Chain, ReadHalf, WriteHalf};
use tokio::time::timeout;

use super::hello::Role;
use super::hub::Seat;
use super::live::Deposit;
use super::socket::{self, End, Intake, Outgoing, Reader, WsEvent};
use super::{Close, lock};
use crate::link::{Liveness, Signal};
use crate::net::ws::Io;
use crate::wire::{Object, PING, PONG, limits};

const AGENT_PATIENCE: u32 = 4;
/// The heartbeats for which a closed connection may finish its frame and hear why.
const LINGER_BEATS: u32 = 2;
/// A larger frame is routed off the runtime's threads, where it would hold up other rooms.
const LARGE_FRAME: usize = 256 << 10;
/// After this many frames a connection lets the others run, however much more it has sent.
const FRAMES_PER_TURN: u32 = 8;

pub(super) type Source = Reader<Chain<Cursor<Vec<u8>>, ReadHalf<Box<dyn Io>>>>;
pub(super) type Sink = WriteHalf<Box<dyn Io>>;

/// A seated connection.
pub(super) struct Connection {
    pub(super) source: Source,
    pub(super) sink: Sink,
    pub(super) seat: Seat,
}

pub(super) async fn serve(
    Connection {
        mut source,
        mut sink,
        seat,
    }: Connection,
) {
    let beat = seat.hub.policy.heartbeat;
    let patience = if seat.role == Role::Agent {
        AGENT_PATIENCE
    } else {
        1
    };
    let liveness = Mutex::new(Liveness::new(beat * patience, Instant::now()));
    let mut writing = pin!(write(&mut sink, &seat, &liveness));
    let mut is_written = false;
    let close = tokio::select! {
        // Bytes that have come count before a timer that ran out while this process was held up.
        biased;
        () = &mut writing => {
            is_written = true;
            Close::LEFT
        }
        close = read(&mut source, &seat, &liveness) => close,
        close = watch(&seat, &liveness) => close,
    };
    seat.room.close(seat.peer, close);
    let close = seat.outbox.closed().unwrap_or(close);
    seat.hub.metrics.count_close(close);
    tracing::info!(room = &*seat.room.name, role = seat.role.name(), peer = %seat.peer, reason = close.label, "left");

    let finish = async {
        if !is_written {
            writing.await;
        }
    };
    let _ = Box::pin(timeout(beat * LINGER_BEATS, async {
        tokio::join!(finish, source.discard())
    }))
    .await;
}

/// Ends our half of a connection, saying why.
pub(super) async fn say_goodbye(sink: &mut Sink, close: Close) {
    let error = || {
        Outgoing::text(
            Object::of_type("error")
                .with("error", close.reason)
                .encode(),
        )
    };
    let frames: Vec<_> = close
        .is_refusal()
        .then(error)
        .into_iter()
        .chain([Outgoing::close(close)])
        .collect();
    if socket::write(sink, &frames, || {}).await.is_ok() {
        let _ = sink.shutdown().await;
    }
}

async fn write(sink: &mut Sink, seat: &Seat, liveness: &Mutex<Liveness>) {
    // A peer that takes a large frame is alive, though our ping is stuck behind it.
    let taken = || lock(liveness).handle_heard(Instant::now());
    loop {
        let mut batch = seat.outbox.batch().await;
        if seat.takes_binary {
            batch
                .iter_mut()
                .flatten()
                .for_each(Outgoing::make_binary_if_large);
        }
        match batch {
            Ok(frames) if socket::write(sink, &frames, taken).await.is_ok() => {
                seat.outbox.written(frames.len())
            }
            Ok(_) => return,
            Err(close) => return Box::pin(say_goodbye(sink, close)).await,
        }
    }
}

async fn read(source: &mut Source, seat: &Seat, liveness: &Mutex<Liveness>) -> Close {
    let mut arrival = Arrival {
        seat,
        liveness,
        deposit: Deposit::default(),
        reassured: None,
    };
    let mut turn = (1..=FRAMES_PER_TURN).cycle();
    loop {
        if turn.next() == Some(FRAMES_PER_TURN) {
            tokio::task::yield_now().await;
        }
        let mut size = 0;
        match source.next(&mut arrival).await {
            Ok(WsEvent::Message(text)) => {
                size = text.len();
                crate::memory::note_frame(text.len());
                arrival.route(text).await
            }
            Ok(WsEvent::Ping(payload)) => seat.room.send(seat.peer, Outgoing::pong(payload)),
            Ok(WsEvent::Pong) => {}
            Err(End::Gone) => return Close::LEFT,
            Err(End::Refused(close)) => return close,
        }
        lock(liveness).handle_heard(Instant::now());
        if let Some(pause) = seat.room.charge(&seat.hub.policy, seat.role, size) {
            Box::pin(arrival.pause(pause)).await;
        }
    }
}

/// The frame that is coming in.
struct Arrival<'a> {
    seat: &'a Seat,
    liveness: &'a Mutex<Liveness>,
    deposit: Deposit,
    /// When the frame began, or the sender last heard from us because of it.
    reassured: Option<Instant>,
}

impl Arrival<'_> {
    /// Leaves the connection unread for a while, without either side taking that for silence.
    async fn pause(&mut self, time: Duration) {
        let end = Instant::now() + time;
        self.progress();
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            tokio::time::sleep(left.min(self.seat.hub.policy.heartbeat / 2)).await;
            self.progress();
        }
        self.reassured = None;
    }

    async fn route(&mut self, frame: Bytes) {
        let Seat {
            hub, room, peer, ..
        } = self.seat;
        hub.metrics.received_bytes.inc_by(frame.len() as u64);
        // From here the frame is paid for by the queue that it enters.
        self.deposit = Deposit::default();
        if frame.len() < LARGE_FRAME {
            room.handle(*peer, &frame);
        } else {
            let (room, peer) = (room.clone(), *peer);
            let mut routing = tokio::task::spawn_blocking(move || room.handle(peer, &frame));
            while Box::pin(timeout(hub.policy.heartbeat / 2, &mut routing))
                .await
                .is_err()
            {
                self.progress();
            }
        }
        self.reassured = None;
    }
}

impl Intake for Arrival<'_> {
    fn admit(&mut self, total: usize) -> Result<(), Close> {
        let Seat {
            hub, room, role, ..
        } = self.seat;
        let most = if *role == Role::Agent {
            limits::REQUEST_FRAME
        } else {
            usize::MAX
        };
        if total > hub.policy.max_frame.min(most) {
            return Err(Close::TOO_BIG);
        }
        // Every connection may hold this much, so that a full room can still ping and be refused.
        if total <= socket::READ_BUFFER {
            return Ok(());
        }
        room.pay(&mut self.deposit, *role, total)
            .ok_or(Close::NO_SPACE)
    }

    /// The sender's own ping is stuck behind its frame, so it hears from us unasked.
    fn progress(&mut self) {
        let now = Instant::now();
        lock(self.liveness).handle_heard(now);
        let last = self.reassured.get_or_insert(now);
        if now >= *last + self.seat.hub.policy.heartbeat / 2 {
            *last = now;
            self.seat.room.send(self.seat.peer, Outgoing::text(PONG));
        }
    }
}

async fn watch(seat: &Seat, liveness: &Mutex<Liveness>) -> Close {
    loop {
        if let Some(close) = seat.outbox.closed() {
            return close;
        }
        let is_busy = seat.room.inspect(|room| room.is_busy(seat.peer));
        let (signal, deadline) = {
            let mut liveness = lock(liveness);
            liveness.set_busy(is_busy);
            (liveness.poll(Instant::now()), liveness.deadline())
        };
        match (signal, seat.role) {
            (Some(Signal::Dead), _) => return Close::SILENT,
            (Some(Signal::Ping), Role::Browser) => seat.room.send(seat.peer, Outgoing::text(PING)),
            (Some(Signal::Ping), Role::Agent) => seat.room.send(seat.peer, Outgoing::ping()),
            (Some(Signal::Suspect) | None, _) => {}
        }
        let _ = tokio::time::timeout_at(deadline.into(), seat.outbox.nudged()).await;
    }
}
