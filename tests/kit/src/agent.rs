//! An MCP client on a relay's stdio. A request is sent when it is made, not when it is awaited.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::{mpsc, oneshot};

use super::{Journal, Launch, PATIENCE, Process, Reply, Task, within};

/// Requests that wait for a response; `None` once stdout has ended.
type Waiting = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>>;

/// A relay process and the agent that drives it.
pub struct Agent {
    pub process: Process,
    /// Every line that answered no waiting request: notifications, the server's requests, and stray responses.
    /// A line that is not JSON is kept as a string.
    pub inbox: Journal<Value>,
    stdin: Option<mpsc::UnboundedSender<Vec<u8>>>,
    waiting: Waiting,
    next_id: AtomicU64,
    _tasks: [Task; 2],
}

/// A request on its way. Await it for the [`Reply`].
pub struct Pending {
    pub id: u64,
    response: oneshot::Receiver<Value>,
}

impl Agent {
    /// Starts the relay and shakes hands.
    pub async fn start(launch: Launch) -> Self {
        let agent = Self::spawn(launch);
        agent.initialize("2025-06-18", json!({})).await.assert_ok();
        agent
    }

    /// Like [`Self::start`], as the client that gives this name in its handshake.
    pub async fn start_as(name: &str, launch: Launch) -> Self {
        let agent = Self::spawn(launch);
        let reply = agent.try_initialize(name, "2025-06-18", json!({})).await;
        reply.expect("a response to `initialize`").assert_ok();
        agent
    }

    /// Starts the relay and sends nothing.
    pub fn spawn(launch: Launch) -> Self {
        let mut process = launch.spawn();
        let (mut pipe, stdout) = (process.take_stdin(), process.take_stdout());
        let (stdin, mut lines) = mpsc::unbounded_channel::<Vec<u8>>();
        let writer = Task::spawn(async move {
            while let Some(line) = lines.recv().await
                && pipe.write_all(&line).await.is_ok()
            {}
        });
        let (waiting, inbox) = (
            Arc::new(Mutex::new(Some(HashMap::new()))),
            Journal::default(),
        );
        let reader = Task::spawn(read(stdout, waiting.clone(), inbox.clone()));
        // Small ids are left to tests that write their own lines.
        Self {
            process,
            inbox,
            stdin: Some(stdin),
            waiting,
            next_id: 1000.into(),
            _tasks: [writer, reader],
        }
    }

    /// The whole handshake.
    pub async fn initialize(&self, revision: &str, capabilities: Value) -> Reply {
        let reply = self.try_initialize("test", revision, capabilities).await;
        reply.expect("a response to `initialize`")
    }

    /// The whole handshake, as the client of this name; `None` if the relay ends or stays silent.
    pub async fn try_initialize(
        &self,
        name: &str,
        revision: &str,
        capabilities: Value,
    ) -> Option<Reply> {
        let client = json!({"name": name, "version": "0"});
        let params = json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": client});
        let mut request = self.request("initialize", params);
        let reply = tokio::time::timeout(PATIENCE, request.ended())
            .await
            .ok()??;
        self.notify("notifications/initialized", json!({}));
        Some(reply)
    }

    /// Writes these bytes and a newline. Any response goes to the inbox.
    pub fn send_line(&self, line: impl Into<Vec<u8>>) {
        let mut line = line.into();
        line.push(b'\n');
        let _ = self.stdin.as_ref().expect("stdin is open").send(line);
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn request(&self, method: &str, params: Value) -> Pending {
        self.request_raw(method, &params.to_string())
    }

    /// A request whose `params` are this text, for JSON that a `Value` cannot hold.
    pub fn request_raw(&self, method: &str, params: &str) -> Pending {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, response) = oneshot::channel();
        if let Some(waiting) = self.waiting.lock().unwrap().as_mut() {
            waiting.insert(id, sender);
        }
        self.send_line(format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#
        ));
        Pending { id, response }
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Pending {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// A call that asks for progress under `token`.
    pub fn call_with_progress(&self, tool: &str, arguments: Value, token: &str) -> Pending {
        self.request(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": token}}),
        )
    }

    /// An action that carries `marker`.
    pub fn click(&self, tab: u64, marker: &str) -> Pending {
        self.call(
            "computer",
            json!({"action": "left_click", "tabId": tab, "ref": marker}),
        )
    }

    /// A read that carries `marker`.
    pub fn read(&self, tab: u64, marker: &str) -> Pending {
        self.call("find", json!({"tabId": tab, "query": marker}))
    }

    /// Panics unless an answer comes over `path` in time.
    pub async fn wait_for_path(&self, path: &str) {
        within(
            &format!("an answer over the {path} path"),
            self.read_until_path(path),
        )
        .await;
    }

    /// Reads until an answer comes over `path`, however long that takes.
    pub async fn read_until_path(&self, path: &str) {
        while self.read(1, "which path").await.path() != Some(path) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Returns once the relay has read all that was sent before.
    pub async fn sync(&self) {
        self.request("ping", json!({})).await.assert_ok();
    }

    pub fn cancel(&self, request: &Pending) {
        self.notify("notifications/cancelled", json!({"requestId": request.id}));
    }

    /// The first notification or request from the server with this method.
    pub async fn incoming(&self, method: &str) -> Value {
        self.inbox
            .find(method, |message| message["method"] == method)
            .await
    }

    /// Answers a request from the server.
    pub fn respond(&self, request: &Value, result: Value) {
        self.send_line(
            json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string(),
        );
    }

    /// Ends stdin after what has been sent.
    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }
}

async fn read(stdout: ChildStdout, waiting: Waiting, inbox: Journal<Value>) {
    let mut lines = BufReader::with_capacity(1 << 16, stdout).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let message = serde_json::from_str(&line).unwrap_or(Value::String(line));
        let id = message["id"]
            .as_u64()
            .filter(|_| message.get("method").is_none());
        match id.and_then(|id| waiting.lock().unwrap().as_mut()?.remove(&id)) {
            Some(caller) => drop(caller.send(message)),
            None => inbox.push(message),
        }
    }
    *waiting.lock().unwrap() = None;
}

impl Pending {
    /// The reply, however long it takes; `None` if the relay's stdout ends first.
    pub async fn ended(&mut self) -> Option<Reply> {
        (&mut self.response).await.ok().map(Reply)
    }

    pub fn is_answered(&self) -> bool {
        !self.response.is_empty()
    }
}

impl IntoFuture for Pending {
    type Output = Reply;
    type IntoFuture = Pin<Box<dyn Future<Output = Reply> + Send>>;

    fn into_future(mut self) -> Self::IntoFuture {
        Box::pin(async move {
            let what = format!("the response to request {}", self.id);
            within(&what, self.ended())
                .await
                .unwrap_or_else(|| panic!("the relay ended before {what}"))
        })
    }
}
