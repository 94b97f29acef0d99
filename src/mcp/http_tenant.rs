//! The HTTP requests of one tenant, on their way to its own copy of rmcp's service.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use bytes::Bytes;
use futures_util::stream::select_all;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderValue, Method, Request, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use hyper::body::Incoming as Body;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use rmcp::transport::streamable_http_server::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use super::Backend;
use super::client::{Client, lock};
use super::guard::Key;
use super::http_sessions::SessionUse;
use super::inspect::{MAX_BYTES, PartialMessage, Received, Refusal};
use super::server::Server;
use super::tenant::{IDLE_LIMIT, MAX_SESSIONS, Tenant};

/// An oversize body is read up to here, so that its sender gets to see the refusal.
const MAX_DRAINED: usize = 4 * MAX_BYTES;
const SESSION_HEADER: &str = "mcp-session-id";
const EVENTS: &str = "text/event-stream";

pub(super) type Response = http::Response<BoxBody<Bytes, Infallible>>;

/// All that one token leads to.
pub(super) struct TenantService {
    pub(super) key: Option<Key>,
    tenant: Arc<Tenant>,
    uses: Mutex<SessionUse>,
    sessions: Arc<LocalSessionManager>,
    service: StreamableHttpService<Server, LocalSessionManager>,
}

impl TenantService {
    pub(super) fn new(key: Option<Key>, backend: Backend, stop: &CancellationToken) -> Self {
        let tenant = Tenant::new(backend.clone());
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_LIMIT);
        let sessions = Arc::new(sessions);
        // The guard and `PartialMessage` have made these checks.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(usize::MAX)
            .with_cancellation_token(stop.child_token());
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
            uses: Mutex::default(),
            service: StreamableHttpService::new(server, sessions.clone(), config),
            sessions,
        }
    }

    /// Ends or forgets the sessions that have been idle too long.
    pub(super) async fn sweep(&self) {
        self.tenant.sweep();
        let live = self.sessions.sessions.read().await;
        lock(&self.uses).retain(|session| live.contains_key(session));
    }

    pub(super) async fn answer(&self, request: Request<Body>) -> Response {
        let (head, mut body) = request.into_parts();
        if head.method != Method::POST {
            return self.pass_on(head, None).await;
        }
        let mut incoming = PartialMessage::default();
        while incoming.length() <= MAX_DRAINED
            && let Some(frame) = body.frame().await
        {
            let Ok(frame) = frame else {
                return plain(StatusCode::BAD_REQUEST, "The body was cut short.");
            };
            frame
                .data_ref()
                .into_iter()
                .for_each(|data| incoming.push(data));
        }
        match incoming.finish() {
            Ok(Received::One(message)) => self.pass_on(head, Some(*message)).await,
            Ok(Received::Batch(members)) => self.answer_batch(&head, members).await,
            Err(refusal) => {
                let status = if refusal.too_large {
                    StatusCode::PAYLOAD_TOO_LARGE
                } else {
                    StatusCode::BAD_REQUEST
                };
                respond(status, "application/json", refusal.to_json().to_string())
            }
        }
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
            let is_stream = response
                .headers()
                .get(CONTENT_TYPE)
                .is_some_and(|kind| kind == EVENTS);
            streams.push(match (is_stream, ids.is_empty()) {
                (true, _) => response.into_body(),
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
        let request = match &message {
            Some(ClientJsonRpcMessage::Request(message)) => Some(&message.request),
            _ => None,
        };
        if matches!(request, Some(ClientRequest::InitializeRequest(_))) && !self.make_room().await {
            return plain(
                StatusCode::TOO_MANY_REQUESTS,
                "This token has too many sessions, each with a request or a stream open. End some with DELETE.",
            );
        }
        let is_call = matches!(request, Some(ClientRequest::CallToolRequest(_)));
        let named = head.headers.get(SESSION_HEADER).cloned();
        head.headers.remove(CONTENT_LENGTH);
        let body = message.and_then(|message| serde_json::to_vec(&message).ok());
        let body = Full::new(Bytes::from(body.unwrap_or_default()));
        let response = self.service.handle(Request::from_parts(head, body)).await;
        let session = response.headers().get(SESSION_HEADER).or(named.as_ref());
        let session = session
            .and_then(|session| session.to_str().ok())
            .unwrap_or_default();
        if !self.sessions.sessions.read().await.contains_key(session) {
            return response;
        }
        let in_use = lock(&self.uses).handle_request(session, is_call, Instant::now());
        let holding = move |frame| {
            let _ = &in_use;
            frame
        };
        response.map(|body| body.map_frame(holding).boxed())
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

pub(super) fn plain(status: StatusCode, text: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

fn respond(status: StatusCode, content_type: &'static str, body: String) -> Response {
    let mut response = Response::new(Full::new(Bytes::from(body)).boxed());
    *response.status_mut() = status;
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
