//! The sessions behind one bearer token. Tenants share no table, so none can name another's session.
//!
//! A request finds its session by the first of these that it has:
//! 1. the header `Tabrelay-Session`, with any name that the client was configured to send. Such a
//!    session keeps its tabs when it ends, and so over a restart of the server;
//! 2. an MCP session, in the revisions that have them;
//! 3. the argument `session`, holding a handle from an earlier result;
//! 4. a parked call, or a tab, that only one handle of the same client program has.
//!
//! With none, it starts a new session, and its result gives the handle.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ContentBlock, Tool};
use serde_json::{Value, json};

use super::Backend;
use super::client::{Client, lock};
use super::exchange::{Context, is_sessionless, set_meta, to_mcp};
use crate::session::ToolResult;
use crate::tools;
use crate::wire::{Json, tabs_named_in};

/// How long an HTTP session lasts without a request.
pub(super) const IDLE_LIMIT: Duration = Duration::from_secs(3600);
/// The most sessions of each kind that a tenant has.
pub(super) const MAX_SESSIONS: usize = 1024;
const HEADER: &str = "tabrelay-session";
const MAX_NAME: usize = 128;
const ARGUMENT: &str = "session";

pub(super) struct Tenant {
    backend: Backend,
    sessions: Mutex<HashMap<String, Entry>>,
}

struct Entry {
    client: Arc<Client>,
    /// The program that was given this handle; none for a name from a header.
    given_to: Option<String>,
    last_used: Instant,
}

impl Tenant {
    pub(super) fn new(backend: Backend) -> Arc<Self> {
        Arc::new(Self {
            backend,
            sessions: Mutex::default(),
        })
    }

    /// Serves a call in the session that it belongs to; `connection` is that of its MCP session.
    pub(super) async fn call(
        &self,
        connection: &Client,
        mut request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let header = context
            .extensions
            .get::<http::request::Parts>()
            .and_then(|parts| parts.headers.get(HEADER));
        let name = header.map(|name| String::from_utf8_lossy(name.as_bytes()).trim().to_owned());
        // A client sends an empty header when the variable that it was to hold is not set.
        let name = name.filter(|name| !name.is_empty());
        let handle = request
            .arguments
            .as_mut()
            .and_then(|args| args.shift_remove(ARGUMENT));
        let found = match name {
            Some(name) if name.len() > MAX_NAME => Err(format!(
                "The header Tabrelay-Session may hold at most {MAX_NAME} bytes."
            )),
            Some(name) => self.enter(name, None),
            None if !is_sessionless(context) => return connection.call(request, context).await,
            None => {
                let program = context
                    .client_info()
                    .map(|client| client.name)
                    .unwrap_or_default();
                self.find_handle(handle, &request, &program)
                    .and_then(|handle| self.enter(handle, Some(program)))
            }
        };
        let (client, new_handle) = match found {
            Ok(found) => found,
            Err(reason) => return Ok(to_mcp(ToolResult::not_sent(reason)).into()),
        };
        let mut response = client.call(request, context).await?;
        if let (CallToolResponse::Complete(result), Some(handle)) = (&mut response, new_handle) {
            let note = format!(
                "This began a new session. To stay with its tabs, pass \"{ARGUMENT}\": \"{handle}\" in every later call."
            );
            result.content.push(ContentBlock::text(note));
            set_meta(result, "tabrelay/session", handle);
        }
        Ok(response)
    }

    /// Ends the sessions that have been idle too long.
    pub(super) fn sweep(&self) {
        lock(&self.sessions).retain(|_, entry| entry.last_used.elapsed() < IDLE_LIMIT);
    }

    fn find_handle(
        &self,
        given: Option<Value>,
        request: &CallToolRequestParams,
        program: &str,
    ) -> Result<String, String> {
        let sessions = lock(&self.sessions);
        match given {
            Some(Value::String(handle)) if sessions.contains_key(&handle) => return Ok(handle),
            None | Some(Value::Null) => {}
            Some(Value::String(blank)) if blank.is_empty() => {}
            Some(_) => {
                return Err(format!(
                    "`{ARGUMENT}` is not the handle of a live session. Leave it out to begin a new one."
                ));
            }
        }
        let mut args = Value::Object(request.arguments.clone().unwrap_or_default());
        // Bad arguments are refused later, by the session.
        let _ = tools::check(&request.name, &mut args);
        let tab = tabs_named_in(&Json::of(&args)).pop();
        let mut owners = sessions
            .iter()
            .filter(|(_, entry)| entry.given_to.as_deref() == Some(program))
            .filter(|(_, entry)| match &request.request_state {
                Some(key) => entry.client.has_parked(key),
                None => tab.is_some_and(|tab| entry.client.tabs().contains(&tab)),
            });
        match (owners.next(), owners.next()) {
            (None, _) => Ok(crate::ids::random_hex(8)),
            (Some((handle, _)), None) => Ok(handle.clone()),
            (Some(_), Some(_)) => Err(format!(
                "Several sessions have a tab with this id. Pass `{ARGUMENT}`."
            )),
        }
    }

    /// The session under `key`, and the key again if it is a handle that has only now been made.
    fn enter(
        &self,
        key: String,
        given_to: Option<String>,
    ) -> Result<(Arc<Client>, Option<String>), String> {
        let mut sessions = lock(&self.sessions);
        if let Some(entry) = sessions.get_mut(&key) {
            entry.last_used = Instant::now();
            return Ok((entry.client.clone(), None));
        }
        if sessions.len() >= MAX_SESSIONS {
            // A client that never passes its handle back leaves a session behind at every call, so
            // those with no tabs go first.
            let unused = sessions
                .iter()
                .filter(|(_, entry)| Arc::strong_count(&entry.client) == 1);
            let oldest = unused
                .min_by_key(|(_, entry)| (!entry.client.tabs().is_empty(), entry.last_used))
                .map(|(key, _)| key.clone());
            oldest.and_then(|key| sessions.remove(&key));
        }
        if sessions.len() >= MAX_SESSIONS {
            return Err(format!(
                "This token already has {MAX_SESSIONS} sessions with a call under way. Try again when one has ended."
            ));
        }
        let mut backend = self.backend.clone();
        // A tenant's name has no space, so no two tenants can make the same name.
        let tenant = backend.tenant.as_deref().unwrap_or("by HTTP");
        backend.options.name = given_to.is_none().then(|| format!("{tenant}: {key}"));
        let client = Client::new(backend);
        let new_handle = given_to.is_some().then(|| key.clone());
        sessions.insert(
            key,
            Entry {
                client: client.clone(),
                given_to,
                last_used: Instant::now(),
            },
        );
        Ok((client, new_handle))
    }
}

/// Lets a model carry its session from call to call, where the protocol does not.
pub(super) fn add_session_argument(tool: &mut Tool) {
    let description = "The handle from this server's first result. \
                       Leave it out only to begin a new session, which has no tabs.";
    if let Some(properties) = Arc::make_mut(&mut tool.input_schema).get_mut("properties") {
        properties[ARGUMENT] = json!({"type": "string", "description": description});
    }
}
