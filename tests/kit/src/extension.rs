//! A scripted extension that records what it was asked to run.
//!
//! Calls overlap, as in a real browser. A call's *marker* is its `ref`, `query`, `text` or `url` argument. By default
//! the answer is the text `ran MARKER`, and `tabs_context_mcp` lists tab 1 in group 1.

mod worker;

use std::collections::HashSet;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use self::worker::Worker;
use super::{Journal, Task, frame, read_frame};

/// Chrome closes the port on a larger frame from a host.
const CHROME_FRAME_LIMIT: usize = 1 << 20;

/// The version of the protocol that the binary under test speaks.
pub const PROTOCOL: u32 = 2;

const TOOLS: &str = "browser_batch choose_browser computer file_upload find form_input get_page_text gif_creator \
    javascript_tool navigate read_console_messages read_network_requests read_page resize_window tabs_close_mcp \
    tabs_context_mcp tabs_create_mcp upload_image";

type Handler = Arc<dyn Fn(Call) -> Pin<Box<dyn Future<Output = Answer> + Send>> + Send + Sync>;

/// What the extension says to a call.
#[derive(Clone, Debug)]
pub enum Answer {
    Text(String),
    /// The value of `result.content`.
    Content(Value),
    Error(String),
    /// The members that follow the id, as JSON text: `"result":null`.
    Raw(String),
    Silence,
}

impl Answer {
    fn members(self) -> Option<String> {
        match self {
            Self::Text(text) => Self::Content(json!([{"type": "text", "text": text}])).members(),
            Self::Content(content) => Some(format!(r#""result":{{"content":{content}}}"#)),
            Self::Error(text) => Some(format!(r#""error":{}"#, json!({"content": text}))),
            Self::Raw(members) => Some(members),
            Self::Silence => None,
        }
    }
}

/// One tool request, as the extension got it.
#[derive(Clone)]
pub struct Call {
    pub tool: String,
    pub args: Value,
    pub marker: String,
    /// The whole frame.
    pub request: Value,
    out: mpsc::WeakUnboundedSender<Vec<u8>>,
    others: Journal<Value>,
}

impl Call {
    pub fn id(&self) -> &Value {
        &self.request["params"]["tool_use_id"]
    }

    pub fn scope(&self) -> &Value {
        &self.request["params"]["session_scope"]
    }

    pub fn default_answer(&self) -> Answer {
        let tabs = json!([{"tabId": 1, "title": "Blank", "url": "about:blank"}]);
        Answer::Text(match self.tool.as_str() {
            "tabs_context_mcp" => json!({"availableTabs": tabs, "tabGroupId": 1}).to_string(),
            _ => format!("ran {}", self.marker),
        })
    }

    pub fn progress(&self, message: &str) {
        self.write(
            &json!({"type": "progress", "tool_use_id": self.id(), "message": message}).to_string(),
        );
    }

    /// Resolves if the host cancels this call.
    pub async fn cancelled(&self) {
        self.others
            .whenever(1, |other| {
                other["type"] == "cancel" && other["tool_use_id"] == *self.id()
            })
            .await;
    }

    fn write(&self, body: &str) {
        if let Some(out) = self.out.upgrade() {
            let _ = out.send(frame(body));
        }
    }
}

/// The script and its records. Clones share the records, so one extension can outlive many hosts.
#[derive(Clone)]
pub struct Extension {
    /// Every tool request, in the order of arrival.
    pub calls: Journal<Call>,
    /// Every other frame from the host.
    pub others: Journal<Value>,
    hello: Option<Value>,
    device_id: Option<String>,
    echoes_ids: bool,
    handler: Handler,
    held: Arc<watch::Sender<HashSet<String>>>,
    worker: Option<Arc<Mutex<Worker>>>,
}

impl Extension {
    /// The stock extension at its oldest: no `hello`, no echoed ids, no identity.
    pub fn stock() -> Self {
        Self {
            calls: Journal::default(),
            others: Journal::default(),
            hello: None,
            device_id: None,
            echoes_ids: false,
            handler: Arc::new(|call| Box::pin(async move { call.default_answer() })),
            held: Arc::default(),
            worker: None,
        }
    }

    /// A companion whose worker ends with each host, so that it hands nothing on.
    pub fn companion(device_id: &str) -> Self {
        let hello = json!({
            "type": "hello", "protocol": PROTOCOL, "version": env!("CARGO_PKG_VERSION"), "device_id": device_id,
            "name": null, "tools": TOOLS.split(' ').collect::<Vec<_>>(),
        });
        Self {
            hello: Some(hello),
            ..Self::stock().echoing_ids().with_identity(device_id)
        }
    }

    /// Makes the companion keep a journal, so that its calls outlive their hosts.
    pub fn outliving_hosts(self) -> Self {
        self.running_for(Duration::ZERO)
    }

    /// Like [`Self::outliving_hosts`], in a browser that was started this long ago.
    pub fn running_for(self, age: Duration) -> Self {
        Self {
            worker: Some(Arc::new(Mutex::new(Worker::new(age)))),
            ..self
        }
    }

    pub fn echoing_ids(self) -> Self {
        Self {
            echoes_ids: true,
            ..self
        }
    }

    /// Makes it answer `get_bridge_identity`.
    pub fn with_identity(self, device_id: &str) -> Self {
        Self {
            device_id: Some(device_id.into()),
            ..self
        }
    }

    /// Sets a field of the companion's `hello`, such as `name`, `tools` or `protocol`.
    pub fn announcing(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.hello.as_mut().expect("only the companion says hello")[field] = value.into();
        self
    }

    pub fn handler<F>(self, handler: impl Fn(Call) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Answer> + Send + 'static,
    {
        Self {
            handler: Arc::new(move |call| Box::pin(handler(call))),
            ..self
        }
    }

    pub fn device_id(&self) -> Option<&str> {
        self.device_id.as_deref()
    }

    /// Calls with this marker run, but their answers wait for [`Self::release`].
    pub fn hold(&self, marker: &str) {
        self.held.send_modify(|held| _ = held.insert(marker.into()));
    }

    pub fn release(&self, marker: &str) {
        self.held.send_modify(|held| _ = held.remove(marker));
    }

    /// How many times the call with this marker has run.
    pub fn runs(&self, marker: &str) -> usize {
        self.calls.count(|call| call.marker == marker)
    }

    /// The last moment at which its host would have started this call, if the extension keeps a journal.
    pub fn expiry(&self, call: &Call) -> Option<Instant> {
        let worker = self.worker.as_ref()?.lock().unwrap();
        worker.expiry(&call.request["record"])
    }

    /// Waits until the call with this marker has started.
    pub async fn started(&self, marker: &str) -> Call {
        self.calls
            .find(&format!("`{marker}` to reach the extension"), |call| {
                call.marker == marker
            })
            .await
    }

    /// The markers of all that ran, in order.
    pub fn markers(&self) -> Vec<String> {
        self.calls
            .all()
            .into_iter()
            .map(|call| call.marker)
            .collect()
    }

    /// Runs the script on a host's stdout and stdin.
    pub fn attach(
        &self,
        from_host: impl AsyncRead + Unpin + Send + 'static,
        mut to_host: impl AsyncWrite + Unpin + Send + 'static,
    ) -> NativePort {
        let (out, mut frames) = mpsc::unbounded_channel::<Vec<u8>>();
        let writer = Task::spawn(async move {
            while let Some(bytes) = frames.recv().await
                && to_host.write_all(&bytes).await.is_ok()
            {}
        });
        let mut host_number = 0;
        match (&self.hello, &self.worker) {
            (Some(hello), Some(worker)) => {
                let mut worker = worker.lock().unwrap();
                worker.greet(hello.clone(), out.downgrade());
                host_number = worker.hosts;
            }
            (Some(hello), None) => {
                Worker::new(Duration::ZERO).greet(hello.clone(), out.downgrade())
            }
            (None, _) => {}
        }
        let reader = Task::spawn(self.clone().serve(from_host, out.clone(), host_number));
        NativePort {
            out,
            writer: Some(writer),
            _reader: reader,
        }
    }

    async fn serve(
        self,
        from_host: impl AsyncRead + Unpin,
        out: mpsc::UnboundedSender<Vec<u8>>,
        host_number: u32,
    ) {
        let mut from_host = BufReader::new(from_host);
        let (mut running, mut pieces) = (JoinSet::new(), String::new());
        while let Some(body) = read_frame(&mut from_host).await {
            assert!(
                body.len() <= CHROME_FRAME_LIMIT,
                "the host sent Chrome a frame of {} bytes",
                body.len()
            );
            let mut message: Value = serde_json::from_slice(&body).expect("the host sends JSON");
            if message["type"] == "chunk" && self.hello.is_some() {
                pieces += message["data"].as_str().expect("a chunk holds text");
                if message["last"] != true {
                    continue;
                }
                message = serde_json::from_str(&std::mem::take(&mut pieces))
                    .expect("chunks add up to JSON");
            }
            while running.try_join_next().is_some() {}
            if message["type"] == "tool_request" && message["method"] == "execute_tool" {
                let call = self.call(message, out.downgrade());
                if let Some((worker, record)) = self.worker.as_ref().zip(call.request.get("record"))
                {
                    let mut worker = worker.lock().unwrap();
                    // Chrome delivers nothing from a port after its end.
                    if worker.hosts != host_number {
                        return;
                    }
                    worker.start(call.id(), record);
                    self.calls.push(call.clone());
                    tokio::spawn(self.clone().run(call));
                } else {
                    self.calls.push(call.clone());
                    running.spawn(self.clone().run(call));
                }
                continue;
            }
            if message["type"] == "tool_request" {
                let _ = out.send(frame(self.answer_method(&message)));
            }
            self.others.push(message);
        }
    }

    fn call(&self, request: Value, out: mpsc::WeakUnboundedSender<Vec<u8>>) -> Call {
        let args = request["params"]["args"].clone();
        let marker = ["ref", "query", "text", "url"]
            .iter()
            .find_map(|field| args[field].as_str());
        let marker = marker.unwrap_or_default().into();
        let tool = request["params"]["tool"]
            .as_str()
            .unwrap_or_default()
            .into();
        Call {
            tool,
            args,
            marker,
            request,
            out,
            others: self.others.clone(),
        }
    }

    async fn run(self, call: Call) {
        let answer = (self.handler)(call.clone()).await;
        let _ = self
            .held
            .subscribe()
            .wait_for(|held| !held.contains(&call.marker))
            .await;
        if let Some(members) = answer.members() {
            let response = self.response(call.id(), &members);
            match self
                .worker
                .as_ref()
                .filter(|_| call.request.get("record").is_some())
            {
                Some(worker) => worker.lock().unwrap().finish(call.id(), frame(response)),
                None => call.write(&response),
            }
        }
    }

    fn answer_method(&self, request: &Value) -> String {
        let method = request["method"].as_str().unwrap_or_default();
        let result = match &self.device_id {
            Some(id) if method == "get_bridge_identity" && self.hello.is_none() => {
                json!({"bridge_device_id": id, "echo": request["params"]["echo"]})
            }
            _ => json!({"content": format!("Unknown method: {method}")}),
        };
        self.response(
            &request["params"]["tool_use_id"],
            &format!(r#""result":{result}"#),
        )
    }

    fn response(&self, id: &Value, members: &str) -> String {
        if self.echoes_ids && !id.is_null() {
            format!(r#"{{"type":"tool_response","tool_use_id":{id},{members}}}"#)
        } else {
            format!(r#"{{"type":"tool_response",{members}}}"#)
        }
    }
}

/// Chrome's end of one host's stdio.
pub struct NativePort {
    out: mpsc::UnboundedSender<Vec<u8>>,
    writer: Option<Task>,
    _reader: Task,
}

impl NativePort {
    pub fn send(&self, message: &Value) {
        self.send_bytes(frame(message.to_string()));
    }

    /// Writes these bytes as they are, with no length in front.
    pub fn send_bytes(&self, bytes: Vec<u8>) {
        let _ = self.out.send(bytes);
    }

    /// Ends the host's stdin at once, as Chrome does when the extension goes.
    pub fn close(&mut self) {
        self.writer = None;
    }
}
