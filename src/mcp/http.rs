//! MCP as Streamable HTTP at `/mcp`, for many clients at once.
//!
//! A request passes the [`guard`], and then goes to its tenant's own copy of rmcp's service. A
//! session id from another tenant is therefore simply not found.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http::header::WWW_AUTHENTICATE;
use http::{HeaderValue, Request, StatusCode};
use hyper::body::Incoming as Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Backend;
use super::client::lock;
use super::guard;
use super::http_body::{Response, holding, plain};
use super::http_connections::{Connection, Connections};
use super::http_tenant::TenantService;
use super::tokens::{Key, Tokens};
use crate::config::{ConfigError, Settings};
use crate::session::Audience;

const SWEEP_EVERY: Duration = Duration::from_secs(60);
/// The pause after a failed `accept`, which as a rule means no descriptor is free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How long the calls under way may still finish after a stop, and how long their outcomes may then
/// take to be sent. Together that is less than the 10 s which service managers usually allow.
const LAST_CALLS: Duration = Duration::from_secs(5);
const LAST_WRITES: Duration = Duration::from_secs(2);
const WANTED_FILES: usize = 16 << 10;

/// The checked settings of a server.
pub(crate) struct Config {
    address: SocketAddr,
    /// There are none under `--no-auth`.
    tokens: Tokens,
    allowed_hosts: Vec<String>,
    allows_files: bool,
}

impl Config {
    pub(crate) fn new(
        settings: &Settings,
        address: SocketAddr,
        no_auth: bool,
        allowed_hosts: Vec<String>,
        allows_files: bool,
    ) -> Result<Self, ConfigError> {
        let config = Self {
            address,
            tokens: Tokens::load(settings, !is_loopback(address))?,
            allowed_hosts,
            allows_files,
        };
        let problem = match (no_auth, config.tokens.keys().len()) {
            (false, 0) => {
                "--http needs a bearer token: set BRIDGE_HTTP_TOKEN or BRIDGE_HTTP_TOKEN_FILE, or on loopback pass --no-auth"
            }
            (true, 1..) => {
                "--no-auth contradicts the token in BRIDGE_HTTP_TOKEN or BRIDGE_HTTP_TOKEN_FILE: drop one of them"
            }
            (true, 0) if !is_loopback(address) => {
                "--no-auth works on a loopback address only: set BRIDGE_HTTP_TOKEN to serve other machines"
            }
            _ => return Ok(config),
        };
        Err(ConfigError::new(problem))
    }

    pub(crate) async fn bind(&self) -> io::Result<TcpListener> {
        let listener = TcpListener::bind(self.address).await.map_err(|error| {
            io::Error::new(
                error.kind(),
                format!(
                    "cannot listen on {}: {error}. Choose another address.",
                    self.address
                ),
            )
        })?;
        if self.tokens.keys().is_empty() {
            tracing::warn!("--no-auth trusts every local user with this browser");
        } else if !is_loopback(self.address) {
            tracing::warn!(
                "tokens and pages cross the network as plain HTTP: put TLS or a tunnel in front"
            );
        }
        Ok(listener)
    }
}

fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

struct Site {
    allowed_hosts: Vec<String>,
    backend: Backend,
    stop: CancellationToken,
    tenants: Mutex<Vec<Arc<TenantService>>>,
    connections: Mutex<Connections>,
}

/// Serves until `stop` is cancelled, and then until each call under way has been told its outcome.
pub(crate) async fn serve(
    config: Config,
    listener: TcpListener,
    mut backend: Backend,
    stop: CancellationToken,
) {
    // Clients are not one agent, so none takes the relay's session name. Whether this machine's
    // files are theirs cannot be told from their address, as a tunnel looks just like loopback.
    backend.options.name = None;
    backend.audience = if config.allows_files {
        Audience::OneOfMany
    } else {
        Audience::Stranger
    };
    let site = Arc::new(Site {
        allowed_hosts: config.allowed_hosts,
        backend,
        stop: stop.clone(),
        tenants: Mutex::default(),
        connections: Mutex::new(Connections::new(crate::files::raise_open_limit(
            WANTED_FILES,
        ))),
    });
    let (mut tokens, conversations) = (config.tokens, TaskTracker::new());
    match tokens.keys() {
        none if none.is_empty() => site.admit([None]),
        keys => site.admit(keys.into_iter().map(Some)),
    }
    tokio::select! {
        () = stop.cancelled() => {}
        () = site.accept(listener, &conversations) => {}
        () = site.follow(&mut tokens) => {}
        () = site.sweep() => {}
    }
    conversations.close();
    let _ = tokio::time::timeout(LAST_CALLS, conversations.wait()).await;
    lock(&site.tenants).iter().for_each(|tenant| tenant.end());
    let _ = tokio::time::timeout(LAST_WRITES, conversations.wait()).await;
}

impl Site {
    /// Makes these the tenants. One whose key is unchanged keeps its sessions.
    fn admit(&self, keys: impl IntoIterator<Item = Option<Key>>) {
        let mut tenants = lock(&self.tenants);
        let mut former = std::mem::take(&mut *tenants);
        for key in keys {
            let kept = former.extract_if(.., |tenant| tenant.key == key).next();
            let new = || Arc::new(TenantService::new(key, self.backend.clone(), &self.stop));
            tenants.push(kept.unwrap_or_else(new));
        }
        former.iter().for_each(|tenant| tenant.end());
    }

    async fn follow(&self, tokens: &mut Tokens) {
        loop {
            self.admit(tokens.changed().await.into_iter().map(Some));
        }
    }

    async fn sweep(&self) {
        loop {
            tokio::time::sleep(SWEEP_EVERY).await;
            let tenants = lock(&self.tenants).clone();
            for tenant in tenants {
                tenant.sweep().await;
            }
        }
    }

    async fn accept(self: &Arc<Self>, listener: TcpListener, conversations: &TaskTracker) {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let connection = lock(&self.connections).handle_accept();
                    conversations.spawn(self.clone().converse(stream, connection));
                    // A connection that has to make room closes before another is taken.
                    tokio::task::yield_now().await;
                }
                Err(error) => {
                    tracing::warn!(%error, "could not accept a connection");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    async fn converse(self: Arc<Self>, stream: TcpStream, connection: Connection) {
        let _ = stream.set_nodelay(true);
        let answer =
            |request| async { Ok::<_, Infallible>(self.answer(request, &connection).await) };
        // With a timer, hyper closes a connection that takes 30 s over its headers.
        let mut served = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .serve_connection(TokioIo::new(stream), service_fn(answer))
        );
        let served = tokio::select! {
            served = served.as_mut() => served,
            () = connection.cancelled() => return,
            () = self.stop.cancelled() => {
                served.as_mut().graceful_shutdown();
                served.await
            }
        };
        if let Err(error) = served {
            tracing::debug!(%error, "an HTTP connection ended");
        }
    }

    async fn answer(&self, request: Request<Body>, connection: &Connection) -> Response {
        if let Err(reason) = guard::check_source(request.headers(), &self.allowed_hosts) {
            return plain(StatusCode::FORBIDDEN, reason);
        }
        if request.uri().path().trim_end_matches('/') != "/mcp" {
            return plain(StatusCode::NOT_FOUND, "MCP is served at /mcp.");
        }
        let presented = guard::presented(request.headers()).unwrap_or_default();
        let opens = |tenant: &&Arc<TenantService>| {
            tenant.key.as_ref().is_none_or(|key| key.opens(&presented))
        };
        let tenant = lock(&self.tenants).iter().find(opens).cloned();
        match tenant {
            Some(tenant) => {
                let share = lock(&self.connections).share(lock(&self.tenants).len());
                let in_use = connection.clone();
                holding(tenant.answer(request, share).await, in_use)
            }
            None => {
                let mut response = plain(
                    StatusCode::UNAUTHORIZED,
                    "Send the header `Authorization: Bearer TOKEN`, with a token of this server.",
                );
                response
                    .headers_mut()
                    .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
                response
            }
        }
    }
}
