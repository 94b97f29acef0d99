//! MCP on standard input and output: one message a line.
//!
//! No line ends the server; only the end of stdin, a closed stdout or a stop does.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ContentBlock, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Backend;
use super::batch::Batches;
use super::client::{Client, lock};
use super::inspect::{PartialMessage, Received};
use super::server::Server;
use crate::net::stdio::{self, Input, Output};
use crate::wire::Line;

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
    let (input, output, _restore) = stdio::open();
    let batches = Arc::<Mutex<Batches>>::default();
    let reading = tokio::spawn(read_lines(
        input,
        to_server,
        outgoing.downgrade(),
        batches.clone(),
    ));
    let client_gone = stop.clone().drop_guard();
    let mut writing = tokio::spawn(async move {
        if let Err(error) = write_lines(to_client, output).await {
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
    // The streams are about to block again.
    reading.abort();
    writing.abort();
}

async fn read_lines(
    input: Input,
    to_server: mpsc::Sender<ClientJsonRpcMessage>,
    to_client: mpsc::WeakSender<Line>,
    batches: Arc<Mutex<Batches>>,
) {
    let mut input = BufReader::with_capacity(16 << 10, input);
    while let Some(line) = read_line(&mut input).await {
        if line.is_blank() {
            continue;
        }
        let (messages, refusal) = match line.finish() {
            Ok(Received::One(message)) => (vec![*message], None),
            Ok(Received::Batch(members)) => (lock(&batches).open(members), None),
            Err(refusal) => (
                Vec::new(),
                refusal.expects_answer.then(|| refusal.to_json()),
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
            let _ = out.send(Line::of(answer)).await;
        }
    }
}

/// The next line, ended by a newline or by the end of input.
async fn read_line(input: &mut BufReader<Input>) -> Option<PartialMessage> {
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

async fn write_lines(mut lines: mpsc::Receiver<Line>, mut output: Output) -> io::Result<()> {
    while let Some(line) = lines.recv().await {
        for piece in line {
            output.write_all(&piece).await?;
        }
        output.flush().await?;
    }
    Ok(())
}

/// Serde would copy a result's text and images, so those are moved over by hand.
fn to_value(mut message: ServerJsonRpcMessage) -> serde_json::Result<Value> {
    let mut payloads = Vec::new();
    if let ServerJsonRpcMessage::Response(response) = &mut message
        && let ServerResult::CallToolResult(result) = &mut response.result
    {
        for (nth, block) in result.content.iter_mut().enumerate() {
            let (field, payload) = match block {
                ContentBlock::Text(block) => ("text", &mut block.text),
                ContentBlock::Image(block) => ("data", &mut block.data),
                _ => continue,
            };
            payloads.push((nth, field, std::mem::take(payload)));
        }
    }
    let mut value = serde_json::to_value(message)?;
    for (nth, field, payload) in payloads {
        value["result"]["content"][nth][field] = payload.into();
    }
    Ok(value)
}

struct Lines {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<Line>,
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
        let due = to_value(message).map(|message| {
            let mut batches = lock(&self.batches);
            batches
                .handle_outgoing(message)
                .into_iter()
                .chain(batches.take_finished())
        });
        async move {
            for message in due? {
                outgoing
                    .send(Line::of(message))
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
