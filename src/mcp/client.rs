//! One MCP client: its session, and its calls from request to result.
//!
//! A person may take longer over a permission prompt than a client waits for a result. A call that
//! has raised a prompt is therefore *parked* at its deadline, and the client is told so. The same
//! call made again joins it, so there is one prompt and one run. The person's answer is passed on
//! only while a request is there to take the result: an action never starts behind the agent's back.
//! Once another action has been made on its tab, an equal call means the new page, and runs afresh.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ProgressNotificationParam};
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use super::Backend;
use super::ask::{self, Question};
use super::exchange::{Context, is_sessionless, set_meta, to_mcp};
use super::roots;
use crate::session::{Agent, Audience, Consent, Event, Running, Session, ToolResult};
use crate::tools;
use crate::wire::TabId;

/// How long a parked call waits to be joined before it is cancelled.
const PARKED_FOR: Duration = Duration::from_secs(300);
/// The most calls that one client has parked.
const MAX_PARKED: usize = 64;
/// How often a client that asked for progress hears that its call is alive.
const PROGRESS_EVERY: Duration = Duration::from_secs(5);
const WAITING_FOR_APPROVAL: &str = "waiting for approval";
const OVERTAKEN: &str = "An equal call was waiting for approval, and may have run before the calls that you made since. \
    Look at the page; if you want this done again, call once more.";

pub(super) struct Client {
    backend: Backend,
    session: OnceLock<Session>,
    /// By a random key, which is also the `requestState` of a sessionless client.
    parked: Arc<Mutex<HashMap<String, OpenCall>>>,
}

struct OpenCall {
    tool: String,
    args: Value,
    running: Running,
    question: Option<Question>,
    has_prompted: bool,
    /// While it was parked, the client made another call that may have changed its page.
    is_overtaken: bool,
}

impl Client {
    pub(super) fn new(backend: Backend) -> Arc<Self> {
        Arc::new(Self {
            backend,
            session: OnceLock::new(),
            parked: Arc::default(),
        })
    }

    pub(super) fn tabs(&self) -> Vec<TabId> {
        self.session.get().map(Session::tabs).unwrap_or_default()
    }

    pub(super) fn has_parked(&self, key: &str) -> bool {
        lock(&self.parked).contains_key(key)
    }

    /// Serves a `tools/call`. Cancelling the request drops the call, which cancels it in the router.
    pub(super) async fn call(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let served = context
            .ct
            .run_until_cancelled(self.serve(request, context))
            .await;
        // rmcp sends nothing for a request that the client cancelled, so this is heard only at a stop.
        served.unwrap_or_else(|| Ok(to_mcp(ToolResult::stopped()).into()))
    }

    async fn serve(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let deadline = Instant::now() + self.backend.call_timeout;
        let consent = ask::consent_in(&request)?;
        let (tool, args) = (
            request.name.into_owned(),
            Value::Object(request.arguments.unwrap_or_default()),
        );
        let call = match (
            self.unpark(&tool, &args, request.request_state.as_deref()),
            request.request_state,
        ) {
            (Some(mut call), Some(_)) => {
                consent
                    .into_iter()
                    .for_each(|consent| call.running.answer(consent));
                call
            }
            (Some(call), None) if !call.is_overtaken => call,
            // It may have acted already, so it can neither be run again nor pass for a new call.
            (Some(call), None)
                if call.question.is_none()
                    && call.running.question().is_none()
                    && !tools::is_read(&tool, &args) =>
            {
                return Ok(to_mcp(ToolResult::not_sent(OVERTAKEN)).into());
            }
            (None, Some(_)) => {
                let reason =
                    "requestState belongs to no call that still waits with these arguments";
                return Err(ErrorData::invalid_params(reason, None));
            }
            (overtaken, None) => {
                drop(overtaken);
                let new_session = || {
                    let mut agent = agent_of(context);
                    // Over HTTP a client's roots need not be on this machine, and it could name any.
                    if self.backend.audience == Audience::Alone {
                        agent.ask_roots = roots::of(context);
                    }
                    self.backend.session(agent)
                };
                let session = self.session.get_or_init(new_session);
                self.overtake_parked(&tool, &args);
                OpenCall {
                    running: session.start(&tool, args.clone(), deadline),
                    tool,
                    args,
                    question: None,
                    has_prompted: false,
                    is_overtaken: false,
                }
            }
        };
        Ok(self.attend(call, deadline, context).await)
    }

    async fn attend(
        &self,
        mut call: OpenCall,
        deadline: Instant,
        context: &Context,
    ) -> CallToolResponse {
        let mut progress = Progress {
            context,
            sent: 0,
            message: "waiting for the browser".to_owned(),
        };
        loop {
            if let (Some(question), None) = (call.running.question(), &call.question) {
                if !ask::is_possible(context) || lock(&self.parked).len() >= MAX_PARKED {
                    call.running.answer(Consent::Unasked);
                    continue;
                }
                call.has_prompted = true;
                call.running.wait_for_person();
                if is_sessionless(context) {
                    return ask::input_required(&question, self.park(call)).into();
                }
                call.question = Some(Question::ask(&question, context).await);
                progress.say(WAITING_FOR_APPROVAL.to_owned()).await;
            }
            let consent = async {
                match &mut call.question {
                    Some(question) => question.consent().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                event = call.running.next() => match event {
                    Event::Done(result) => return to_mcp(result).into(),
                    Event::Progress(message) => progress.say(message).await,
                    Event::Prompt => {}
                },
                consent = consent => {
                    call.question = None;
                    call.running.answer(consent);
                    progress.message = "waiting for the browser".to_owned();
                }
                () = sleep_until(deadline), if call.has_prompted => return self.come_back_later(call),
                () = sleep(PROGRESS_EVERY) => progress.send().await,
            }
        }
    }

    fn come_back_later(&self, call: OpenCall) -> CallToolResponse {
        let (approval, state) = match call.question {
            Some(_) => (
                "pending",
                "This call is waiting for approval: the person has been asked and has not answered yet.",
            ),
            None => (
                "answered",
                "This call was waiting for approval. The person has answered, and it is still running.",
            ),
        };
        self.park(call);
        let mut result = to_mcp(ToolResult::error(format!(
            "{state} Make the very same call again within {} minutes to get its result. That raises no second \
             prompt and runs nothing twice.",
            PARKED_FOR.as_secs() / 60
        )));
        set_meta(&mut result, "tabrelay/approval", approval);
        result.into()
    }

    fn park(&self, call: OpenCall) -> String {
        let key = crate::ids::random_hex(16);
        lock(&self.parked).insert(key.clone(), call);
        let (parked, expiring) = (Arc::downgrade(&self.parked), key.clone());
        tokio::spawn(async move {
            sleep(PARKED_FOR).await;
            parked
                .upgrade()
                .and_then(|parked| lock(&parked).remove(&expiring));
        });
        key
    }

    /// Marks the parked calls whose page this new call may change.
    fn overtake_parked(&self, tool: &str, args: &Value) {
        let changes_pages = matches!(tool, "select_browser" | "switch_browser");
        if changes_pages || !tools::is_read(tool, args) {
            for call in lock(&self.parked).values_mut() {
                let tabs = call.args["tabId"].as_i64().zip(args["tabId"].as_i64());
                call.is_overtaken |= tabs.is_none_or(|(parked, new)| parked == new);
            }
        }
    }

    fn unpark(&self, tool: &str, args: &Value, key: Option<&str>) -> Option<OpenCall> {
        let joins = |parked_as: &String, call: &mut OpenCall| {
            key.is_none_or(|key| key == parked_as) && call.tool == tool && call.args == *args
        };
        lock(&self.parked)
            .extract_if(joins)
            .next()
            .map(|(_, call)| call)
    }
}

fn agent_of(context: &Context) -> Agent {
    let client = context.client_info();
    client.map_or_else(Agent::default, |client| {
        Agent::of_client(&client.name, client.title.as_deref())
    })
}

/// No holder leaves the data half changed, so a panic elsewhere need not spread.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Progress notifications, for a client that asked for them.
struct Progress<'a> {
    context: &'a Context,
    sent: u32,
    message: String,
}

impl Progress<'_> {
    async fn say(&mut self, message: String) {
        self.message = message;
        self.send().await;
    }

    async fn send(&mut self) {
        let Some(token) = self.context.meta.get_progress_token() else {
            return;
        };
        self.sent += 1;
        let progress =
            ProgressNotificationParam::new(token, self.sent.into()).with_message(&self.message);
        // A client that has gone shows as a cancelled request.
        let _ = self.context.peer.notify_progress(progress).await;
    }
}
