//! The host's socket, and a task for each client, so that a slow one delays no other.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_blocking};
use tokio_util::task::TaskTracker;

use super::broker::Conn;
use super::{FAREWELL, MAX_BACKLOG};
use crate::link::sleep_until;
use crate::net::Received;
use crate::net::framed::Framed;
use crate::net::socket::{Listener, Stream};
use crate::net::ws::Io;
use crate::wire::framing::Decoder;
use crate::wire::{Answer, Dialect, limits};

/// Frames on their way to the broker. A client that finds it full is not read until there is room.
const INBOX: usize = 16;
/// After a failed accept, such as for want of descriptors, which would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

pub(super) enum News {
    Accepted(Stream),
    /// [`Received::Partial`] comes at most every half heartbeat.
    Received(Conn, Received),
}

/// What a client's stream runs over.
pub(super) enum Carrier {
    Socket,
    /// Its far end can vanish without a word, so it is closed after `silence`.
    Sealed {
        silence: Duration,
    },
}

/// What a look at the socket's folder found. It runs on another thread, since a mount can hang.
enum Upkeep {
    Reachable(bool),
    Bound(io::Result<Arc<Listener>>),
}

pub(super) struct Clients {
    dir: Option<PathBuf>,
    beat: Duration,
    listener: Option<Arc<Listener>>,
    upkeep: JoinSet<Upkeep>,
    /// Whether a failure to listen has been logged.
    complained: bool,
    paused_until: Instant,
    outboxes: HashMap<Conn, mpsc::UnboundedSender<Bytes>>,
    sender: mpsc::Sender<(Conn, Received)>,
    inbox: mpsc::Receiver<(Conn, Received)>,
    tasks: TaskTracker,
}

impl Clients {
    pub(super) fn new(dir: Option<PathBuf>, beat: Duration) -> Self {
        let (sender, inbox) = mpsc::channel(INBOX);
        Self {
            dir,
            beat,
            listener: None,
            upkeep: JoinSet::new(),
            complained: false,
            paused_until: Instant::now(),
            outboxes: HashMap::new(),
            sender,
            inbox,
            tasks: TaskTracker::new(),
        }
    }

    /// Listens, unless the socket is there already. Something may have cleaned it away.
    pub(super) fn ensure_listening(&mut self) {
        match self.listener.clone() {
            _ if !self.upkeep.is_empty() => {}
            Some(listener) => {
                let look = move || Upkeep::Reachable(listener.is_reachable());
                self.upkeep.spawn_blocking(look);
            }
            None => self.bind(),
        }
    }

    fn bind(&mut self) {
        let (old, dir) = (self.listener.take(), self.dir.clone());
        self.upkeep.spawn_blocking(move || {
            drop(old);
            Upkeep::Bound(Listener::bind(dir.as_deref()).map(Arc::new))
        });
    }

    fn handle_upkeep(&mut self, upkeep: Upkeep) {
        match upkeep {
            Upkeep::Reachable(true) => {}
            Upkeep::Reachable(false) => self.bind(),
            Upkeep::Bound(Ok(listener)) => {
                tracing::info!("listening on {}", listener.address());
                (self.listener, self.complained) = (Some(listener), false);
            }
            Upkeep::Bound(Err(_)) if self.complained => {}
            Upkeep::Bound(Err(error)) => {
                tracing::warn!("cannot listen for relays, and will keep trying: {error}");
                self.complained = true;
            }
        }
    }

    /// Cancel-safe.
    pub(super) async fn next(&mut self) -> News {
        loop {
            let accept = async {
                let Some(listener) = &self.listener else {
                    return std::future::pending::<io::Result<Stream>>().await;
                };
                if Instant::now() < self.paused_until {
                    tokio::time::sleep_until(self.paused_until.into()).await;
                }
                listener.accept().await
            };
            tokio::select! {
                Some((conn, received)) = self.inbox.recv() => return News::Received(conn, received),
                Some(Ok(upkeep)) = self.upkeep.join_next() => self.handle_upkeep(upkeep),
                accepted = accept => match accepted {
                    Ok(stream) => return News::Accepted(stream),
                    Err(error) => {
                        tracing::debug!("a connection was not accepted: {error}");
                        self.paused_until = Instant::now() + ACCEPT_PAUSE;
                    }
                },
            }
        }
    }

    /// Starts serving a connection, and returns false if it is one too many.
    pub(super) fn admit(&mut self, conn: Conn, stream: Box<dyn Io>, carrier: Carrier) -> bool {
        let framed = Framed::new(stream, Decoder::new(limits::REQUEST_FRAME, 0));
        let (mut framed, silence) = match carrier {
            Carrier::Socket => (framed, None),
            Carrier::Sealed { silence } => (framed.packing(), Some(silence)),
        };
        if self.outboxes.len() >= limits::CLIENTS_PER_HOST {
            let why = format!(
                "the host has {} clients, which is the limit",
                limits::CLIENTS_PER_HOST
            );
            framed.send(Answer::Refused(why).to_frame(None, Dialect::Socket));
            self.tasks
                .spawn(async move { tokio::time::timeout(FAREWELL, framed.flush()).await.is_ok() });
            return false;
        }
        let (outbox, frames) = mpsc::unbounded_channel();
        self.outboxes.insert(conn, outbox);
        self.tasks.spawn(serve(
            conn,
            framed,
            frames,
            self.sender.clone(),
            self.beat,
            silence,
        ));
        true
    }

    pub(super) fn dismiss(&mut self, conn: Conn) {
        self.outboxes.remove(&conn);
    }

    pub(super) fn send(&self, conn: Conn, frame: Bytes) {
        let _ = self.outboxes.get(&conn).map(|outbox| outbox.send(frame));
    }

    /// Removes the socket, and writes what the clients are still owed.
    pub(super) async fn close(mut self) {
        let (tasks, listener) = (self.tasks.clone(), self.listener.take());
        let mut upkeep = std::mem::take(&mut self.upkeep);
        let remove = async {
            let last = upkeep.join_next().await;
            spawn_blocking(move || drop((last, listener))).await
        };
        // The socket goes first, so that a client whose connection ends does not dial it again.
        let _ = tokio::time::timeout(FAREWELL, remove).await;
        drop(self);
        tasks.close();
        tasks.wait().await;
    }
}

async fn serve(
    conn: Conn,
    mut framed: Framed<Box<dyn Io>>,
    mut frames: mpsc::UnboundedReceiver<Bytes>,
    inbox: mpsc::Sender<(Conn, Received)>,
    beat: Duration,
    silence: Option<Duration>,
) {
    let mut reported = Instant::now();
    loop {
        let received = tokio::select! {
            biased;
            frame = frames.recv() => match frame {
                Some(_) if framed.backlog() > MAX_BACKLOG => Received::closed("it does not read its replies"),
                Some(frame) => {
                    framed.send(frame);
                    continue;
                }
                None => break,
            },
            received = framed.next() => received,
            () = sleep_until(silence.map(|silence| reported + silence)) => Received::closed("it fell silent"),
        };
        if matches!(received, Received::Partial) && reported.elapsed() < beat / 2 {
            continue;
        }
        reported = Instant::now();
        let closed = matches!(received, Received::Closed { .. });
        // If the host is ending, the loop goes on to take its last frames.
        let _ = inbox.send((conn, received)).await;
        if closed {
            return;
        }
    }
    let _ = tokio::time::timeout(FAREWELL, framed.flush()).await;
}
