//! Sealed links: two WebSockets joined, with the binary messages of each passed to the other unread.
//!
//! An agent connects and names a browser. That browser's host is asked to connect too, and names the
//! stream. Both have shown their tokens and hold seats, so the room's limits apply to them.
//!
//! Each direction holds one message at a time. So a slow reader slows only its own sender, and is
//! closed if it takes nothing for long.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tokio::sync::{Mutex as AsyncMutex, oneshot};
use tokio::time::timeout;

use super::connection::{Connection, Sink, Source, say_goodbye};
use super::hello::Role;
use super::hub::Seat;
use super::live::Deposit;
use super::socket::{self, End, Intake, Outgoing, WsEvent};
use super::{Close, lock};
use crate::ids;
use crate::link::greeting::{STREAM_OPEN, STREAM_REQUEST};
use crate::link::{Liveness, Signal};
use crate::net::ws_bytes::MAX_MESSAGE;
use crate::wire::Object;

/// The ends probe each other, so the bridge has only to clear away the dead, and is in no hurry.
const PATIENCE: u32 = 4;
/// The heartbeats that an end may take over one message.
const STALL_BEATS: u32 = 60;
/// The heartbeats for which a closed end may hear why.
const LINGER_BEATS: u32 = 2;
/// After this many messages a link lets the others run.
const MESSAGES_PER_TURN: u32 = 8;

/// A room's name and a stream's id.
type StreamName = (Arc<str>, String);

/// The agents that wait for a host.
#[derive(Default)]
pub(super) struct Rendezvous(Mutex<HashMap<StreamName, oneshot::Sender<Box<Connection>>>>);

impl Rendezvous {
    /// Serves one end. For an agent `named` is a browser's id, and for a host the stream's.
    pub(super) async fn serve(&self, end: Box<Connection>, named: String) {
        if end.seat.role == Role::Browser {
            let agent = lock(&self.0).remove(&(end.seat.room.name.clone(), named));
            let unwanted = match agent {
                Some(agent) => agent.send(end).err(),
                None => Some(end),
            };
            if let Some(end) = unwanted {
                Box::pin(dismiss(end, Close::NO_STREAM)).await;
            }
            return;
        }
        match Box::pin(self.fetch_host(&end.seat, &named)).await {
            Ok(host) => splice(end, host).await,
            Err(close) => Box::pin(dismiss(end, close)).await,
        }
    }

    async fn fetch_host(&self, agent: &Seat, browser: &str) -> Result<Box<Connection>, Close> {
        let Seat { hub, room, .. } = agent;
        let uplink = hub.browser(&room.name, browser).ok_or(Close::NO_BROWSER)?;
        let (name, (sender, host)) = ((room.name.clone(), ids::random_hex(16)), oneshot::channel());
        lock(&self.0).insert(name.clone(), sender);
        let request = Object::of_type(STREAM_REQUEST).with("stream", &name.1);
        room.send(uplink, Outgoing::text(request.encode()));
        let host = tokio::select! {
            host = timeout(hub.policy.handshake_timeout, host) => {
                host.ok().and_then(Result::ok).ok_or(Close::NO_ANSWER)
            }
            close = closed(agent) => Err(close),
        };
        lock(&self.0).remove(&name);
        host
    }
}

/// Waits until the hub ends this seat.
async fn closed(seat: &Seat) -> Close {
    loop {
        if let Some(close) = seat.outbox.closed() {
            return close;
        }
        seat.outbox.nudged().await;
    }
}

async fn dismiss(end: Box<Connection>, close: Close) {
    let Connection {
        source,
        mut sink,
        seat,
    } = *end;
    seat.hub.metrics.count_close(close);
    tracing::info!(room = &*seat.room.name, role = seat.role.name(), peer = %seat.peer, reason = close.label, "left");
    let goodbye = async { tokio::join!(say_goodbye(&mut sink, close), source.discard()) };
    let _ = timeout(seat.hub.policy.heartbeat * LINGER_BEATS, goodbye).await;
}

/// One end of a joined link, but for its reading half.
struct Side<'a> {
    seat: &'a Seat,
    sink: AsyncMutex<&'a mut Sink>,
    liveness: Mutex<Liveness>,
}

/// Whose doing the end of a link is, and why.
type Ending = (Role, Close);

async fn splice(mut agent: Box<Connection>, mut host: Box<Connection>) {
    let links = agent.seat.hub.metrics.sealed_links.clone();
    links.inc();
    let (role, close) = {
        let near = Side::new(&agent.seat, &mut agent.sink);
        let far = Side::new(&host.seat, &mut host.sink);
        for side in [&near, &far] {
            let open = Outgoing::text(Object::of_type(STREAM_OPEN).encode());
            let _ = Box::pin(side.write(open)).await;
        }
        tokio::select! {
            ending = near.pass(&mut agent.source, &far) => ending,
            ending = far.pass(&mut host.source, &near) => ending,
            ending = near.watch() => ending,
            ending = far.watch() => ending,
        }
    };
    links.dec();
    let part = |end: Box<Connection>| {
        let is_told = end.seat.role == role || close == Close::DRAINED;
        dismiss(end, if is_told { close } else { Close::OTHER_END })
    };
    Box::pin(async { tokio::join!(part(agent), part(host)) }).await;
}

impl<'a> Side<'a> {
    fn new(seat: &'a Seat, sink: &'a mut Sink) -> Self {
        let beat = seat.hub.policy.heartbeat * PATIENCE;
        Self {
            seat,
            sink: AsyncMutex::new(sink),
            liveness: Mutex::new(Liveness::new(beat, Instant::now())),
        }
    }

    /// A write that fails is no ending: this end's reader finds that out, after its last bytes.
    async fn write(&self, frame: Outgoing) -> Result<(), Ending> {
        let write = async { socket::write(*self.sink.lock().await, &[frame], || {}).await };
        let written = timeout(self.seat.hub.policy.heartbeat * STALL_BEATS, write).await;
        written.map(drop).or(Err((self.seat.role, Close::STALLED)))
    }

    /// Passes this end's messages to the other.
    async fn pass(&self, source: &mut Source, other: &Side<'_>) -> Ending {
        let Seat {
            hub, room, role, ..
        } = self.seat;
        source.expect_binary();
        let mut turn = (1..=MESSAGES_PER_TURN).cycle();
        loop {
            if turn.next() == Some(MESSAGES_PER_TURN) {
                tokio::task::yield_now().await;
            }
            let mut arrival = Arrival(self.seat, Deposit::default());
            let (size, written) = match source.next(&mut arrival).await {
                Ok(WsEvent::Message(bytes)) => {
                    hub.metrics.received_bytes.inc_by(bytes.len() as u64);
                    (bytes.len(), other.write(Outgoing::binary(bytes)).await)
                }
                Ok(WsEvent::Ping(payload)) => (0, self.write(Outgoing::pong(payload)).await),
                Ok(WsEvent::Pong) => (0, Ok(())),
                Err(End::Gone) => return (*role, Close::LEFT),
                Err(End::Refused(close)) => return (*role, close),
            };
            drop(arrival);
            if let Err(ending) = written {
                return ending;
            }
            if let Some(pause) = room.charge(&hub.policy, *role, size) {
                tokio::time::sleep(pause).await;
            }
            lock(&self.liveness).handle_heard(Instant::now());
        }
    }

    async fn watch(&self) -> Ending {
        loop {
            let (signal, deadline) = {
                let mut liveness = lock(&self.liveness);
                (liveness.poll(Instant::now()), liveness.deadline())
            };
            let step = async {
                match signal {
                    Some(Signal::Dead) => return Err((self.seat.role, Close::SILENT)),
                    Some(Signal::Ping) => Box::pin(self.write(Outgoing::ping())).await?,
                    Some(Signal::Suspect) | None => {}
                }
                tokio::time::sleep_until(deadline.into()).await;
                Ok(())
            };
            let stepped = tokio::select! {
                close = closed(self.seat) => Err((self.seat.role, close)),
                stepped = step => stepped,
            };
            if let Err(ending) = stepped {
                return ending;
            }
        }
    }
}

/// The message that is coming in, and what the room has paid for it.
struct Arrival<'a>(&'a Seat, Deposit);

impl Intake for Arrival<'_> {
    fn admit(&mut self, total: usize) -> Result<(), Close> {
        let Self(seat, deposit) = self;
        if total > seat.hub.policy.max_frame.min(MAX_MESSAGE) {
            return Err(Close::TOO_BIG);
        }
        // Every connection may hold this much, so that a full room can still probe.
        if total <= socket::READ_BUFFER {
            return Ok(());
        }
        let paid = seat.room.pay(deposit, seat.role, total);
        paid.ok_or(Close::NO_SPACE)
    }
}
