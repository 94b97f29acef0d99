//! A fault proxy for one leg, over TCP or a Unix socket.
//!
//! It damages a line only as a real one can be damaged: bytes come late or the stream ends, but none goes missing
//! from the middle. So what a black hole held back, a close included, arrives when it heals.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpStream, UnixStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::either::Either;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::port::room_url;
use super::stock_host::listen_privately;
use super::{Journal, Port, Task, sockets_in};

type Stream = Either<TcpStream, UnixStream>;

/// A throttled line delivers in this many slices a second.
const SLICES_PER_SECOND: usize = 100;

/// Which bytes a fault touches. `Up` runs from the side that dialled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    #[default]
    Both,
}

/// The state of the line. Connections are numbered from zero, so "those open now" is "those below a number".
#[derive(Clone, Default)]
struct Line {
    black_hole: Option<Direction>,
    delay: Duration,
    bytes_per_second: Option<usize>,
    cut: Option<Direction>,
    cut_below: usize,
    forgotten_below: usize,
    ended_below: usize,
    close_code: Option<u16>,
}

#[derive(Default)]
struct Shared {
    line: watch::Sender<Line>,
    accepted: Journal<std::time::Instant>,
    closed: Journal<std::time::Instant>,
    received: [AtomicUsize; 2],
}

enum Ends {
    Tcp(Port, SocketAddr),
    Unix(PathBuf, PathBuf),
}

/// The proxy. Dropping it ends its connections.
pub struct Proxy {
    /// When each connection came.
    pub accepted: Journal<std::time::Instant>,
    /// When the side that dialled ended a connection, even inside a black hole.
    pub closed: Journal<std::time::Instant>,
    ends: Ends,
    shared: Arc<Shared>,
    listener: Option<Task>,
    alive: CancellationToken,
    _guard: DropGuard,
}

impl Proxy {
    pub async fn tcp(target: SocketAddr) -> Self {
        Self::tcp_on(Port::reserve(), target).await
    }

    pub async fn tcp_on(port: Port, target: SocketAddr) -> Self {
        Self::start(Ends::Tcp(port, target)).await
    }

    /// Listens on `<pid>.sock` in `folder`, and leads to whichever socket in `target_folder` accepts.
    pub async fn unix(folder: &Path, target_folder: &Path) -> Self {
        Self::start(Ends::Unix(
            folder.join(format!("{}.sock", std::process::id())),
            target_folder.into(),
        ))
        .await
    }

    async fn start(ends: Ends) -> Self {
        let (shared, alive) = (Arc::<Shared>::default(), CancellationToken::new());
        let (accepted, closed, _guard) = (
            shared.accepted.clone(),
            shared.closed.clone(),
            alive.clone().drop_guard(),
        );
        let mut proxy = Self {
            accepted,
            closed,
            ends,
            shared,
            listener: None,
            alive,
            _guard,
        };
        proxy.heal().await;
        proxy
    }

    pub fn addr(&self) -> SocketAddr {
        match &self.ends {
            Ends::Tcp(port, _) => port.addr,
            Ends::Unix(..) => panic!("a Unix proxy has no port"),
        }
    }

    /// The URL of the room `test` through this proxy.
    pub fn url(&self) -> String {
        room_url(self.addr())
    }

    /// Bytes read so far in this direction, delivered or not.
    pub fn received(&self, direction: Direction) -> usize {
        let of = |way: Direction| self.shared.received[way as usize].load(Relaxed);
        if direction == Direction::Both {
            of(Direction::Up) + of(Direction::Down)
        } else {
            of(direction)
        }
    }

    /// Resets the open connections.
    pub fn reset(&self) {
        self.end_open(None);
    }

    /// Ends the open connections with a WebSocket close frame to the side that dialled.
    pub fn close_with(&self, code: u16) {
        self.end_open(Some(code));
    }

    /// Resets the open connections and refuses new ones.
    pub async fn refuse(&mut self) {
        if let Some(listener) = self.listener.take() {
            listener.stop().await;
        }
        self.reset();
    }

    /// Holds back every byte, on open and new connections.
    pub fn black_hole(&self, direction: Direction) {
        self.shared
            .line
            .send_modify(|line| line.black_hole = Some(direction));
    }

    /// Silences the open connections for good, as a NAT that lost its table does. New ones work.
    pub fn forget(&self) {
        self.shared
            .line
            .send_modify(|line| line.forgotten_below = self.accepted.len());
    }

    /// Adds this much time each way.
    pub fn delay(&self, delay: Duration) {
        self.shared.line.send_modify(|line| line.delay = delay);
    }

    pub fn throttle(&self, bytes_per_second: usize) {
        self.shared
            .line
            .send_modify(|line| line.bytes_per_second = Some(bytes_per_second));
    }

    /// On each open connection, delivers half of the next write in this direction and then ends it.
    pub fn cut_mid_frame(&self, direction: Direction) {
        self.shared
            .line
            .send_modify(|line| (line.cut, line.cut_below) = (Some(direction), self.accepted.len()));
    }

    /// Ends every lasting fault.
    pub async fn heal(&mut self) {
        self.shared.line.send_modify(|line| {
            (line.black_hole, line.delay, line.bytes_per_second, line.cut) =
                (None, Duration::ZERO, None, None);
        });
        if self.listener.is_some() {
            return;
        }
        let (shared, alive) = (self.shared.clone(), self.alive.clone());
        self.listener = Some(match &self.ends {
            Ends::Tcp(port, target) => {
                let (listener, target) = (port.listen().await, *target);
                Task::spawn(async move {
                    while let Ok((client, _)) = listener.accept().await {
                        let server = async move { TcpStream::connect(target).await.ok().map(tcp) };
                        admit(tcp(client), server, &shared, &alive);
                    }
                })
            }
            Ends::Unix(socket, folder) => {
                let (listener, folder) = (listen_privately(socket), folder.clone());
                Task::spawn(async move {
                    while let Ok((client, _)) = listener.accept().await {
                        admit(
                            Either::Right(client),
                            dial_any(folder.clone()),
                            &shared,
                            &alive,
                        );
                    }
                })
            }
        });
    }

    fn end_open(&self, code: Option<u16>) {
        self.shared
            .line
            .send_modify(|line| (line.ended_below, line.close_code) = (self.accepted.len(), code));
    }
}

fn tcp(stream: TcpStream) -> Stream {
    let _ = stream.set_nodelay(true);
    Either::Left(stream)
}

async fn dial_any(folder: PathBuf) -> Option<Stream> {
    for socket in sockets_in(&folder) {
        if let Ok(stream) = UnixStream::connect(socket).await {
            return Some(Either::Right(stream));
        }
    }
    None
}

fn admit(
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
    shared.accepted.push(std::time::Instant::now());
    tokio::spawn(alive.clone().run_until_cancelled_owned(async move {
        if let Some(server) = server.await {
            connection.carry(client, server).await;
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
            let mut buffer = vec![0; 1 << 16];
            loop {
                let count = from.read(&mut buffer).await.unwrap_or(0);
                self.shared.received[way as usize].fetch_add(count, Relaxed);
                if count == 0 && way == Direction::Up {
                    self.shared.closed.push(std::time::Instant::now());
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
        loop {
            let piece = in_flight.recv().await?;
            if piece.due > Instant::now() {
                sleep_until(piece.due).await;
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
                let most = now.bytes_per_second.map_or(usize::MAX, |rate| rate / SLICES_PER_SECOND);
                let slice = rest.split_off(..most.clamp(1, rest.len()))?;
                mid_write.store(true, Relaxed);
                to.write_all(slice).await.ok()?;
                mid_write.store(!rest.is_empty() || piece.filled_buffer, Relaxed);
                if let Some(rate) = now.bytes_per_second {
                    sleep(Duration::from_secs_f64(slice.len() as f64 / rate as f64)).await;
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
