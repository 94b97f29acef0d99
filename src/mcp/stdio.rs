//! MCP on standard input and output: one message a line.
//!
//! No line ends the server; only the end of stdin, a closed stdout or a stop does.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncBufReadExt, BufReader, Stdin};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Backend;
use super::batch::Batches;
use super::client::{Client, lock};
use super::inspect::{PartialMessage, Received};
use super::server::Server;
use crate::wire::Json;

/// Messages that may wait in either direction; past that the other side is made to wait.
const QUEUE: usize = 16;
/// How long calls under way may still finish once stdin has ended.
const LAST_CALLS: Duration = Duration::from_secs(1);
/// How long a client that has stopped reading can delay the exit.
const LAST_WRITES: Duration = Duration::from_secs(2);

/// Serves one client until it leaves or `stop` is cancelled.
pub(crate) async fn serve(backend: Backend, stop: CancellationToken) {
    let server = Server {
        client: Client::new(backend),
        tenant: None,
    };
    let stop = stop.child_token();
    let (to_server, incoming) = mpsc::channel(QUEUE);
    let (outgoing, to_client) = mpsc::channel(QUEUE);
    let batches = Arc::<Mutex<Batches>>::default();
    let reading = tokio::spawn(read_lines(to_server, outgoing.downgrade(), batches.clone()));
    let client_gone = stop.clone().drop_guard();
    let mut writing = tokio::spawn(async move {
        if let Err(error) = write_lines(to_client).await {
            tracing::debug!(%error, "stdout is closed");
        }
        drop(client_gone);
    });

    let lines = Lines {
        incoming,
        outgoing,
        batches,
        has_asked: false,
        stop: stop.clone(),
    };
    // Starting fails only if the client leaves before its first request.
    if let Ok(running) = server.serve_with_ct(lines, stop).await {
        let _ = running.waiting().await;
    }
    let _ = tokio::time::timeout(LAST_WRITES, &mut writing).await;
    reading.abort();
    writing.abort();
}

async fn read_lines(
    to_server: mpsc::Sender<ClientJsonRpcMessage>,
    to_client: mpsc::WeakSender<Json>,
    batches: Arc<Mutex<Batches>>,
) {
    let mut input = BufReader::with_capacity(64 << 10, tokio::io::stdin());
    while let Some(line) = read_line(&mut input).await {
        if line.is_blank() {
            continue;
        }
        let (messages, refusal) = match line.finish() {
            Ok(Received::One(message)) => (vec![*message], None),
            Ok(Received::Batch(members)) => (lock(&batches).open(members), None),
            Err(refusal) => (
                Vec::new(),
                refusal.expects_answer.then(|| Json::of(refusal.to_json())),
            ),
        };
        for message in messages {
            lock(&batches).handle_message(&message);
            if to_server.send(message).await.is_err() {
                return;
            }
        }
        let finished = lock(&batches).take_finished();
        for answer in refusal.into_iter().chain(finished) {
            let Some(out) = to_client.upgrade() else {
                return;
            };
            let _ = out.send(answer).await;
        }
    }
}

/// The next line, ended by a newline or by the end of input.
async fn read_line(input: &mut BufReader<Stdin>) -> Option<PartialMessage> {
    let mut line = PartialMessage::default();
    loop {
        let available = match input.fill_buf().await {
            Ok([]) | Err(_) => return (line.length() > 0).then_some(line),
            Ok(available) => available,
        };
        let newline = memchr::memchr(b'\n', available);
        let taken = newline.unwrap_or(available.len());
        line.push(&available[..taken]);
        input.consume(taken + usize::from(newline.is_some()));
        if newline.is_some() {
            return Some(line);
        }
    }
}

async fn write_lines(mut lines: mpsc::Receiver<Json>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    crate::net::widen_pipe(io::stdout());
    while let Some(line) = lines.recv().await {
        let mut line = Vec::from(line.into_bytes());
        line.push(b'\n');
        // Tokio's stdout would copy the line first, and go to another thread again to flush it.
        let write = move || {
            let mut output = io::stdout().lock();
            output.write_all(&line).and_then(|()| output.flush())
        };
        tokio::task::spawn_blocking(write).await??;
    }
    Ok(())
}

struct Lines {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<Json>,
    batches: Arc<Mutex<Batches>>,
    /// Whether a response can be due. rmcp would give up on one that came before `initialize`.
    has_asked: bool,
    stop: CancellationToken,
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_asked |= matches!(message, ServerJsonRpcMessage::Request(_));
        let outgoing = self.outgoing.clone();
        let answers = match &message {
            ServerJsonRpcMessage::Response(response) => Some(&response.id),
            ServerJsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let mut batches = lock(&self.batches);
        let alone = batches.handle_outgoing(answers, Json::of_large(&message));
        let due = alone.into_iter().chain(batches.take_finished());
        async move {
            for message in due {
                outgoing
                    .send(message)
                    .await
                    .map_err(|_| io::ErrorKind::BrokenPipe)?;
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(message) = self.incoming.recv().await {
            let is_answer = matches!(
                message,
                ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)
            );
            if self.has_asked || !is_answer {
                return Some(message);
            }
        }
        let stop = self.stop.clone();
        tokio::spawn(async move {
            tokio::time::sleep(LAST_CALLS).await;
            stop.cancel();
        });
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
