//! A length-prefixed connection that reads and writes at once: a local socket, or the host's stdio.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};

use super::{Received, packed};
use crate::wire::framing::{self, Decoded, Decoder};

pub(crate) struct Framed<S> {
    stream: S,
    decoder: Decoder,
    /// The parts of frames, each with whether it ends one.
    queue: VecDeque<(Bytes, bool)>,
    /// A whole frame has been written, and not flushed yet.
    is_flush_due: bool,
    backlog: usize,
    /// Whether bytes came since the last report.
    heard: bool,
    broken: bool,
    packs: bool,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Framed<S> {
    pub(crate) fn new(stream: S, decoder: Decoder) -> Self {
        Self {
            stream,
            decoder,
            queue: VecDeque::new(),
            is_flush_due: false,
            backlog: 0,
            heard: false,
            broken: false,
            packs: false,
        }
    }

    /// The same connection, with the base64 in its frames [`packed`]. Both ends must do this.
    pub(crate) fn packing(self) -> Self {
        Self {
            packs: true,
            ..self
        }
    }

    /// Queues a frame. It is written while [`Self::next`] or [`Self::flush`] is awaited.
    pub(crate) fn send(&mut self, frame: Bytes) {
        let frame = if self.packs {
            packed::pack(frame)
        } else {
            frame
        };
        for piece in framing::encode(frame).filter(|_| !self.broken) {
            self.backlog += piece.len();
            self.queue.push_back((piece, false));
        }
        if let Some((_, ends_frame)) = self.queue.back_mut() {
            *ends_frame = true;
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

    /// Like [`Self::next`], for an exchange in which anything but a whole frame is a failure.
    pub(crate) async fn frame(&mut self) -> io::Result<Bytes> {
        loop {
            match self.next().await {
                Received::Frame(frame) => return Ok(frame),
                Received::Partial => {}
                Received::Oversize { .. } => return Err(io::Error::other("a frame was too large")),
                Received::Closed { why, .. } => return Err(io::Error::other(why)),
            }
        }
    }

    /// Writes what is queued, without reading.
    pub(crate) async fn flush(&mut self) -> io::Result<()> {
        poll_fn(|cx| self.poll_write(cx)).await
    }

    /// Writes what is queued, and ends the stream in good order.
    pub(crate) async fn close(mut self) -> io::Result<()> {
        self.flush().await?;
        self.stream.shutdown().await
    }

    fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Received> {
        // After a failed write, reading goes on: the peer's last frames may say why it left.
        if !self.broken && matches!(self.poll_write(cx), Poll::Ready(Err(_))) {
            (self.broken, self.backlog) = (true, 0);
            self.queue.clear();
        }
        loop {
            if let Some(decoded) = self.decoder.decode() {
                self.heard = false;
                return Poll::Ready(match decoded {
                    Decoded::Frame(frame) if self.packs => packed::unpack(frame).map_or_else(
                        || Received::closed("a packed frame was malformed"),
                        Received::frame,
                    ),
                    Decoded::Frame(frame) => Received::frame(frame),
                    Decoded::Oversize { len, head } => Received::Oversize { len, head },
                });
            }
            let space = self.decoder.space();
            match tokio_util::io::poll_read_buf(Pin::new(&mut self.stream), cx, space) {
                Poll::Ready(Ok(0)) => {
                    return Poll::Ready(Received::closed("closed by the other side"));
                }
                Poll::Ready(Ok(_)) => self.heard = true,
                Poll::Ready(Err(error)) => return Poll::Ready(Received::closed(error)),
                Poll::Pending if std::mem::take(&mut self.heard) => {
                    return Poll::Ready(Received::Partial);
                }
                Poll::Pending => return Poll::Pending,
            }
        }
    }

    /// Each frame is flushed before the next is written. On a sealed link it then travels in a message of
    /// its own, and its receiver can acknowledge it while later ones are still on their way.
    fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        loop {
            if self.is_flush_due {
                ready!(Pin::new(&mut self.stream).poll_flush(cx))?;
                self.is_flush_due = false;
            }
            let Some((piece, ends_frame)) = self.queue.front_mut() else {
                return Poll::Ready(Ok(()));
            };
            let written = ready!(Pin::new(&mut self.stream).poll_write(cx, piece))?;
            if written == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            piece.advance(written);
            self.backlog -= written;
            if piece.is_empty() {
                self.is_flush_due = *ends_frame;
                self.queue.pop_front();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;
    use tokio_tungstenite::WebSocketStream;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;
    use crate::net::ws::Io;
    use crate::net::ws_bytes::ByteStream;

    #[tokio::test]
    async fn frames_that_are_queued_together_cross_a_bridge_in_a_message_each() {
        let (near, far) = tokio::io::duplex(1 << 16);
        let near =
            WebSocketStream::from_raw_socket(Box::new(near) as Box<dyn Io>, Role::Client, None)
                .await;
        let mut far = WebSocketStream::from_raw_socket(far, Role::Server, None).await;
        let mut framed = Framed::new(ByteStream::new(near), Decoder::new(0, 0));
        for _ in 0..3 {
            framed.send(vec![b'x'; 4000].into());
        }
        framed.flush().await.unwrap();
        for _ in 0..3 {
            assert_eq!(far.next().await.unwrap().unwrap().len(), 4004);
        }
    }
}
