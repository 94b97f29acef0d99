//! A stream of bytes in the binary messages of a WebSocket.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::ws::Io;

/// The largest message that a bridge passes on.
pub(crate) const MAX_MESSAGE: usize = 64 << 10;
/// The largest that we write. A bridge passes on only whole messages, and on a slow line the far end
/// must hear something every heartbeat.
const WRITTEN_MESSAGE: usize = 32 << 10;

/// Written bytes leave when a message is full, or at a flush.
pub(crate) struct ByteStream {
    socket: WebSocketStream<Box<dyn Io>>,
    unread: Bytes,
    unsent: Vec<u8>,
}

impl ByteStream {
    pub(crate) fn new(socket: WebSocketStream<Box<dyn Io>>) -> Self {
        Self {
            socket,
            unread: Bytes::new(),
            unsent: Vec::new(),
        }
    }

    fn poll_send(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if !self.unsent.is_empty() {
            ready!(self.socket.poll_ready_unpin(cx)).map_err(io::Error::other)?;
            let message = Message::Binary(std::mem::take(&mut self.unsent).into());
            let sent = self.socket.start_send_unpin(message);
            sent.map_err(io::Error::other)?;
        }
        self.socket.poll_flush_unpin(cx).map_err(io::Error::other)
    }
}

impl AsyncRead for ByteStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        while self.unread.is_empty() {
            let why = match ready!(self.socket.poll_next_unpin(cx)) {
                Some(Ok(Message::Binary(bytes))) => {
                    self.unread = bytes;
                    continue;
                }
                Some(Ok(Message::Close(Some(frame)))) => format!("closed with code {}", frame.code),
                Some(Ok(Message::Close(None))) | None => "closed by the other side".to_owned(),
                // Text is the bridge's own, and is neither believed nor repeated.
                Some(Ok(_)) => continue,
                Some(Err(_)) => "the connection broke".to_owned(),
            };
            return Poll::Ready(Err(io::Error::other(why)));
        }
        let count = self.unread.len().min(buf.remaining());
        buf.put_slice(&self.unread[..count]);
        self.unread.advance(count);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for ByteStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.unsent.len() == WRITTEN_MESSAGE {
            ready!(self.poll_send(cx))?;
        }
        let count = buf.len().min(WRITTEN_MESSAGE - self.unsent.len());
        self.unsent.extend_from_slice(&buf[..count]);
        Poll::Ready(Ok(count))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_send(cx)
    }

    /// Waits for the bridge to agree: closing with bytes unread sends a reset, which can destroy the
    /// last of ours.
    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.poll_send(cx))?;
        ready!(self.socket.poll_close_unpin(cx)).map_err(io::Error::other)?;
        while let Some(Ok(_)) = ready!(self.socket.poll_next_unpin(cx)) {}
        Poll::Ready(Ok(()))
    }
}
