//! A WebSocket that reads and writes at once, and reports bytes as they come.
//!
//! A stuck write never holds up a read, and life is measured below TLS and WebSocket, so a large
//! frame on a slow line is not taken for silence.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::CapacityError;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::Received;

/// How long a close waits for the queue to drain and the peer to agree.
const CLOSE_WAIT: Duration = Duration::from_secs(1);

/// A larger message goes out in fragments. The library copies what it is given into a buffer that
/// never shrinks, and moves the rest of that buffer after every write.
const FRAGMENT: usize = 128 << 10;

/// Any stream that a WebSocket can run on.
pub(crate) trait Io: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Io for T {}

/// Settings for a socket that accepts frames up to `limit`, reading `read_buffer` bytes at a time.
pub(crate) fn config(limit: usize, read_buffer: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(read_buffer)
        .write_buffer_size(0)
        .max_frame_size(Some(limit))
        .max_message_size(Some(limit))
}

/// Tells a [`Socket`] that its [`Metered`] stream has read something.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<AtomicBool>);

impl Meter {
    fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

/// A stream whose reads show on a [`Meter`].
pub(crate) struct Metered<S> {
    stream: S,
    meter: Meter,
}

impl<S> Metered<S> {
    pub(crate) fn new(stream: S) -> (Self, Meter) {
        let meter = Meter::default();
        (
            Self {
                stream,
                meter: meter.clone(),
            },
            meter,
        )
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buf.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buf))?;
        if buf.filled().len() > before {
            self.meter.0.store(true, Ordering::Relaxed);
        }
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, buf)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

/// An open WebSocket. Dropping it aborts the connection.
pub(crate) struct Socket {
    stream: WebSocketStream<Box<dyn Io>>,
    meter: Meter,
    queue: VecDeque<Frame>,
    /// The bytes in `queue`, and those of the frame being written.
    backlog: usize,
    writing: usize,
    broken: bool,
}

impl Socket {
    pub(crate) fn new(stream: WebSocketStream<Box<dyn Io>>, meter: Meter) -> Self {
        meter.take();
        Self {
            stream,
            meter,
            queue: VecDeque::new(),
            backlog: 0,
            writing: 0,
            broken: false,
        }
    }

    /// The bare WebSocket. Frames that are still queued are dropped.
    pub(crate) fn into_inner(self) -> WebSocketStream<Box<dyn Io>> {
        self.stream
    }

    /// Queues a text frame. It is written while [`Self::next`] is awaited.
    pub(crate) fn send(&mut self, mut frame: Bytes) {
        self.backlog += frame.len();
        let mut kind = Data::Text;
        while !frame.is_empty() {
            let piece = frame.split_to(frame.len().min(FRAGMENT));
            self.queue
                .push_back(Frame::message(piece, OpCode::Data(kind), frame.is_empty()));
            kind = Data::Continue;
        }
    }

    /// The bytes that were sent and that the system has not taken yet.
    pub(crate) fn backlog(&self) -> usize {
        self.backlog
    }

    /// Writes what is queued and waits for what comes. Cancel-safe.
    pub(crate) async fn next(&mut self) -> Received {
        poll_fn(|cx| self.poll_next(cx)).await
    }

    pub(crate) fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Received> {
        // After a failed write, reading goes on: the peer's last frames may say why it left.
        if !self.broken && matches!(self.poll_write(cx), Poll::Ready(Err(_))) {
            self.broken = true;
        }
        let polled = self.stream.poll_next_unpin(cx);
        let heard = self.meter.take();
        let Poll::Ready(message) = polled else {
            return match (heard, self.broken) {
                (true, _) => Poll::Ready(Received::Partial),
                (false, true) => Poll::Ready(Received::closed("the connection broke")),
                (false, false) => Poll::Pending,
            };
        };
        Poll::Ready(match message {
            Some(Ok(Message::Text(text))) => Received::frame(text.into()),
            Some(Ok(Message::Binary(bytes))) => Received::frame(bytes),
            Some(Ok(Message::Close(Some(frame)))) => Received::Closed {
                code: Some(frame.code.into()),
                why: format!("closed with code {}", frame.code),
            },
            Some(Ok(Message::Close(None))) | None => Received::closed("closed by the other side"),
            Some(Ok(_)) => Received::Partial,
            Some(Err(Error::Capacity(CapacityError::MessageTooLong { size, .. }))) => {
                Received::Oversize {
                    len: size,
                    head: Bytes::new(),
                }
            }
            // Its own message would quote the frame.
            Some(Err(Error::Utf8(_))) => Received::closed("a text frame was not UTF-8"),
            Some(Err(error)) => Received::closed(error),
        })
    }

    /// Ready once everything queued is written.
    pub(crate) fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        loop {
            if self.writing > 0 {
                ready!(self.stream.poll_flush_unpin(cx))?;
                self.backlog -= std::mem::take(&mut self.writing);
            }
            if self.queue.is_empty() {
                return Poll::Ready(Ok(()));
            }
            ready!(self.stream.poll_ready_unpin(cx))?;
            if let Some(frame) = self.queue.pop_front() {
                self.writing = frame.payload().len();
                self.stream.start_send_unpin(Message::Frame(frame))?;
            }
        }
    }

    /// Writes what is queued and closes with `code`, giving up after a second.
    pub(crate) async fn close(mut self, code: u16, reason: &'static str) {
        let closing = async {
            poll_fn(|cx| self.poll_write(cx)).await?;
            let frame = CloseFrame {
                code: code.into(),
                reason: reason.into(),
            };
            self.stream.close(Some(frame)).await?;
            // Closing with bytes unread sends a reset, which can destroy the close frame.
            while self.stream.next().await.transpose()?.is_some() {}
            Ok::<(), Error>(())
        };
        let _ = tokio::time::timeout(CLOSE_WAIT, closing).await;
    }
}
