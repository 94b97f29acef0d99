//! One connection through the proxy, under whatever state its line is in.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpStream, UnixStream};
use tokio::sync::{mpsc, watch};
use tokio::time::sleep_until;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use super::{Direction, Journal};

pub(super) type Stream = Either<TcpStream, UnixStream>;

/// A throttled line delivers in this many slices a second.
const SLICES_PER_SECOND: usize = 100;
/// How far a throttled line catches up after it has been held up.
const MOST_MADE_UP: Duration = Duration::from_millis(20);

/// The state of the line. Connections are numbered from zero, so "those open now" is "those below a number".
#[derive(Clone, Default)]
pub(super) struct Line {
    pub(super) black_hole: Option<Direction>,
    pub(super) delay: Duration,
    pub(super) bytes_per_second: Option<usize>,
    pub(super) cut: Option<Direction>,
    pub(super) cut_below: usize,
    pub(super) forgotten_below: usize,
    pub(super) ended_below: usize,
    pub(super) close_code: Option<u16>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub(super) line: watch::Sender<Line>,
    pub(super) accepted: Journal<Instant>,
    pub(super) dialled: Journal<Instant>,
    pub(super) closed: Journal<Instant>,
    pub(super) received: [AtomicUsize; 2],
}

/// Carries a new connection until it ends, or the proxy does.
pub(super) fn admit(
    client: Stream,
    server: impl Future<Output = Option<Stream>> + Send + 'static,
    shared: &Arc<Shared>,
    alive: &CancellationToken,
) {
    let connection = Connection {
        number: shared.accepted.len(),
        shared: shared.clone(),
        mid_write: Default::default(),
    };
    shared.accepted.push(Instant::now());
    tokio::spawn(alive.clone().run_until_cancelled_owned(async move {
        match server.await {
            Some(server) => connection.carry(client, server).await,
            None => connection.shared.dialled.push(Instant::now()),
        }
    }));
}

struct Connection {
    number: usize,
    shared: Arc<Shared>,
    /// For each direction, whether the receiver may have only a part of the last write.
    mid_write: [AtomicBool; 2],
}

impl Connection {
    async fn carry(self, mut client: Stream, mut server: Stream) {
        let mut line = self.shared.line.subscribe();
        let (from_client, to_client) = tokio::io::split(&mut client);
        let (from_server, to_server) = tokio::io::split(&mut server);
        let ordered = async {
            line.wait_for(|line| self.number < line.ended_below)
                .await
                .ok()?
                .close_code
        };
        let close_code = tokio::select! {
            biased;
            code = ordered => code,
            () = self.pump(Direction::Up, from_client, to_server) => return,
            () = self.pump(Direction::Down, from_server, to_client) => return,
        };
        match close_code {
            // Inside another frame, a close frame would be taken for payload.
            Some(code) if !self.mid_write[Direction::Down as usize].load(Relaxed) => {
                drop(server);
                let [high, low] = code.to_be_bytes();
                let _ = client.write_all(&[0x88, 2, high, low]).await;
                let _ = client.shutdown().await;
                let _ = tokio::io::copy(&mut client, &mut tokio::io::sink()).await;
            }
            _ => {
                for stream in [client, server] {
                    if let Either::Left(stream) = stream {
                        let _ = stream.set_zero_linger();
                    }
                }
            }
        }
    }

    /// Moves one direction until its end has been delivered.
    async fn pump(
        &self,
        way: Direction,
        mut from: impl AsyncRead + Unpin,
        to: impl AsyncWrite + Unpin,
    ) {
        let (sender, in_flight) = mpsc::channel(256);
        let read = async move {
            let (mut buffer, mut is_link) = (vec![0; 1 << 16], None);
            loop {
                let count = from.read(&mut buffer).await.unwrap_or(0);
                self.shared.received[way as usize].fetch_add(count, Relaxed);
                if way == Direction::Up
                    && is_link.is_none()
                    && *is_link.insert(!is_plain_request(&buffer[..count]))
                {
                    self.shared.dialled.push(Instant::now());
                }
                if count == 0 && is_link == Some(true) {
                    self.shared.closed.push(Instant::now());
                }
                let due = Instant::now() + self.shared.line.borrow().delay;
                let piece = Piece {
                    due,
                    bytes: buffer[..count].to_vec(),
                    filled_buffer: count == buffer.len(),
                };
                if sender.send(piece).await.is_err() || count == 0 {
                    return std::future::pending().await;
                }
            }
        };
        tokio::select! { () = read => {}, _ = self.deliver(way, in_flight, to) => {} }
    }

    async fn deliver(
        &self,
        way: Direction,
        mut in_flight: mpsc::Receiver<Piece>,
        mut to: impl AsyncWrite + Unpin,
    ) -> Option<()> {
        let touches = |fault: Option<Direction>| {
            fault.is_some_and(|fault| fault == way || fault == Direction::Both)
        };
        let open = |line: &Line| !touches(line.black_hole) && self.number >= line.forgotten_below;
        let mut line = self.shared.line.subscribe();
        let mid_write = &self.mid_write[way as usize];
        let mut free_at = Instant::now();
        loop {
            let piece = in_flight.recv().await?;
            if piece.due > Instant::now() {
                sleep_until(piece.due.into()).await;
            }
            let mut rest = piece.bytes.as_slice();
            if rest.is_empty() {
                return line.wait_for(open).await.ok().map(drop);
            }
            while !rest.is_empty() {
                let now = line.wait_for(open).await.ok()?.clone();
                if self.number < now.cut_below && touches(now.cut) {
                    return to.write_all(&rest[..rest.len() / 2]).await.ok();
                }
                let most = now
                    .bytes_per_second
                    .map_or(usize::MAX, |rate| rate / SLICES_PER_SECOND);
                let slice = rest.split_off(..most.clamp(1, rest.len()))?;
                mid_write.store(true, Relaxed);
                to.write_all(slice).await.ok()?;
                mid_write.store(!rest.is_empty() || piece.filled_buffer, Relaxed);
                if let Some(rate) = now.bytes_per_second {
                    // A timer fires up to a millisecond late. If the line did not make that up, it
                    // would be slower than it says, and slower still for a sender of small writes.
                    let start = free_at.max(piece.due).max(Instant::now() - MOST_MADE_UP);
                    free_at = start + Duration::from_secs_f64(slice.len() as f64 / rate as f64);
                    sleep_until(free_at.into()).await;
                }
            }
        }
    }
}

/// One read on its way. An empty one is the end of the stream.
struct Piece {
    due: Instant,
    bytes: Vec<u8>,
    filled_buffer: bool,
}

fn is_plain_request(first_bytes: &[u8]) -> bool {
    first_bytes.starts_with(b"GET ") && !String::from_utf8_lossy(first_bytes).contains("websocket")
}
