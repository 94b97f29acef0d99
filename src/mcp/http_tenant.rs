//! The HTTP requests of one tenant, on their way to its own copy of rmcp's service.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use bytes::Bytes;
use futures_util::stream::select_all;
use http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderValue, Method, Request, StatusCode};
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use hyper::body::Incoming as Body;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use rmcp::transport::streamable_http_server::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::sync::Semaphore;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::Backend;
use super::client::{Client, lock};
use super::http_body::{self, Response, plain, respond};
use super::http_sessions::SessionUse;
use super::inspect::{Received, Refusal};
use super::server::Server;
use super::tenant::{IDLE_LIMIT, MAX_SESSIONS, Tenant};
use super::tokens::Key;

const SESSION_HEADER: &str = "mcp-session-id";
const EVENTS: &str = "text/event-stream";
/// The first revision whose clients expect an event with no message.
const EMPTY_EVENTS_SINCE: &str = "2025-11-25";

/// All that one token leads to.
pub(super) struct TenantService {
    pub(super) key: Option<Key>,
    tenant: Arc<Tenant>,
    uses: Mutex<SessionUse>,
    sessions: Arc<LocalSessionManager>,
    service: StreamableHttpService<Server, LocalSessionManager>,
    /// Each open request holds a clone of one of these.
    posts: Arc<()>,
    streams: Arc<()>,
    body_room: Semaphore,
    streams_ended: CancellationToken,
    calls_ended: CancellationToken,
    _sessions_ended: DropGuard,
}

impl TenantService {
    /// `stop` ends the streams on which clients only listen.
    pub(super) fn new(key: Option<Key>, mut backend: Backend, stop: &CancellationToken) -> Self {
        backend.tenant = key.as_ref().and_then(|key| key.name.clone());
        backend.run_slots = Default::default();
        let tenant = Tenant::new(backend.clone());
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_LIMIT);
        let sessions = Arc::new(sessions);
        let (calls_ended, sessions_ended) = (CancellationToken::new(), CancellationToken::new());
        // The guard and `PartialMessage` have made these checks.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(usize::MAX)
            .with_cancellation_token(sessions_ended.clone());
        let shared = tenant.clone();
        let server = move || {
            Ok(Server {
                client: Client::new(backend.clone()),
                tenant: Some(shared.clone()),
            })
        };
        Self {
            key,
            tenant,
            uses: Mutex::new(SessionUse::new(calls_ended.clone())),
            service: StreamableHttpService::new(server, sessions.clone(), config),
            sessions,
            posts: Arc::default(),
            streams: Arc::default(),
            body_room: Semaphore::new(http_body::MAX_ARRIVING),
            streams_ended: stop.child_token(),
            calls_ended,
            _sessions_ended: sessions_ended.drop_guard(),
        }
    }

    /// Stops every call, each of which is told its outcome. The sessions end when this is dropped.
    pub(super) fn end(&self) {
        self.streams_ended.cancel();
        self.calls_ended.cancel();
    }

    /// Ends or forgets the sessions that have been idle too long.
    pub(super) async fn sweep(&self) {
        self.tenant.sweep();
        let live = self.sessions.sessions.read().await;
        lock(&self.uses).retain(|session| live.contains_key(session));
    }

    /// `share` is how many requests the tenant may have open. Streams get half of that, so that
    /// they never keep out a call.
    pub(super) async fn answer(self: Arc<Self>, request: Request<Body>, share: usize) -> Response {
        let (mut head, body) = request.into_parts();
        let is_stream = head.method == Method::GET;
        let place = if is_stream {
            &self.streams
        } else {
            &self.posts
        }
        .clone();
        if Arc::strong_count(&place) - 1 > share / 2 && head.method != Method::DELETE {
            return plain(
                StatusCode::TOO_MANY_REQUESTS,
                "This token has too many requests or streams open. Nothing ran; try again when one has ended.",
            );
        }
        // rmcp wants both types by name.
        let takes_any =
            |accept: &HeaderValue| accept.to_str().is_ok_and(|types| types.contains("*/*"));
        if head.headers.get(ACCEPT).is_none_or(takes_any) {
            let both = HeaderValue::from_static("application/json, text/event-stream");
            head.headers.insert(ACCEPT, both);
        }
        let response = match head.method {
            Method::POST => match http_body::read(body, &self.body_room).await {
                Ok(Received::One(message)) => self.pass_on(head, Some(*message)).await,
                Ok(Received::Batch(members)) => self.answer_batch(&head, members).await,
                Err(refusal) => *refusal,
            },
            Method::GET => {
                http_body::until(self.pass_on(head, None).await, self.streams_ended.clone())
            }
            _ => self.pass_on(head, None).await,
        };
        http_body::holding(response, (place, self))
    }

    /// Serves each member as a request of its own, and joins their streams of events into one.
    async fn answer_batch(
        &self,
        head: &Parts,
        members: Vec<Result<ClientJsonRpcMessage, Refusal>>,
    ) -> Response {
        let event = |refusal: Refusal| {
            Full::new(Bytes::from(format!("data: {}\n\n", refusal.to_json()))).boxed()
        };
        let (mut streams, mut ids) = (Vec::new(), Vec::new());
        for member in members {
            let message = match member {
                Ok(message) => message,
                Err(refusal) => {
                    streams.extend(refusal.expects_answer.then(|| event(refusal)));
                    continue;
                }
            };
            let ClientJsonRpcMessage::Request(request) = &message else {
                self.pass_on(head.clone(), Some(message)).await;
                continue;
            };
            if ids.contains(&request.id) {
                streams.push(event(Refusal::of_repeated_id()));
                continue;
            }
            let id = request.id.clone();
            let response = self.pass_on(head.clone(), Some(message)).await;
            streams.push(match (has_events(&response), ids.is_empty()) {
                (true, _) => response.into_body(),
                _ if response.status() == StatusCode::CONFLICT => event(Refusal::of_repeated_id()),
                // What turns the first request away, such as an unknown session, holds for all.
                (false, true) => return response,
                (false, false) => event(Refusal::of_status(
                    id.clone().into_json_value(),
                    response.status(),
                )),
            });
            ids.push(id);
        }
        if streams.is_empty() {
            return respond(StatusCode::ACCEPTED, "application/json", String::new());
        }
        let events = select_all(streams.into_iter().map(BodyStream::new));
        respond(StatusCode::OK, EVENTS, String::new()).map(|_| StreamBody::new(events).boxed())
    }

    /// Hands one request to rmcp, and keeps track of which sessions are in use.
    async fn pass_on(&self, mut head: Parts, message: Option<ClientJsonRpcMessage>) -> Response {
        let (id, request) = match &message {
            Some(ClientJsonRpcMessage::Request(message)) => {
                (Some(&message.id), Some(&message.request))
            }
            _ => (None, None),
        };
        let mut revision = text_of(head.headers.get("mcp-protocol-version"));
        if let Some(ClientRequest::InitializeRequest(start)) = request {
            revision = start.params.protocol_version.to_string();
            if !self.make_room().await {
                return plain(
                    StatusCode::TOO_MANY_REQUESTS,
                    "This token has too many sessions, each with a request or a stream open. End some with DELETE.",
                );
            }
        }
        let is_call = matches!(request, Some(ClientRequest::CallToolRequest(_)));
        let session = text_of(head.headers.get(SESSION_HEADER));
        let in_use = lock(&self.uses).handle_request(&session, id, is_call, Instant::now());
        let Some(in_use) = in_use else {
            return http_body::refuse(StatusCode::CONFLICT, &Refusal::of_repeated_id());
        };
        // A call goes on when its client drops the connection, so the call holds its place too.
        head.extensions.insert(in_use.clone());
        head.headers.remove(CONTENT_LENGTH);
        let is_delete = head.method == Method::DELETE;
        let body = message.and_then(|message| serde_json::to_vec(&message).ok());
        let body = Full::new(Bytes::from(body.unwrap_or_default()));
        let mut response = self.service.handle(Request::from_parts(head, body)).await;
        let started = text_of(response.headers().get(SESSION_HEADER));
        if is_delete && response.status().is_success() {
            lock(&self.uses).retain(|live| live != session);
        } else if !started.is_empty() && started != session {
            lock(&self.uses).handle_start(&started, Instant::now());
        }
        if has_events(&response) && revision.as_str() < EMPTY_EVENTS_SINCE {
            response = http_body::without_empty_events(response);
        }
        http_body::holding(response, in_use)
    }

    /// Ends abandoned sessions until a new one fits. False if all are in use.
    async fn make_room(&self) -> bool {
        while self.sessions.sessions.read().await.len() >= MAX_SESSIONS {
            let Some(abandoned) = lock(&self.uses).evict() else {
                return false;
            };
            let _ = self.sessions.close_session(&abandoned.into()).await;
        }
        true
    }
}

fn has_events(response: &Response) -> bool {
    text_of(response.headers().get(CONTENT_TYPE)) == EVENTS
}

fn text_of(header: Option<&HeaderValue>) -> String {
    let text = header.and_then(|value| value.to_str().ok());
    text.unwrap_or_default().to_owned()
}
