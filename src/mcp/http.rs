//! MCP as Streamable HTTP at `/mcp`, for many clients at once.
//!
//! A request passes the [`guard`], and then goes to its tenant's own copy of rmcp's service. A
//! session id from another tenant is therefore simply not found.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use http::header::WWW_AUTHENTICATE;
use http::{HeaderValue, Request, StatusCode};
use hyper::body::Incoming as Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::Backend;
use super::guard::{self, Key};
use super::http_tenant::{Response, TenantService, plain};
use crate::config::{ConfigError, Settings};
use crate::session::Audience;

const SWEEP_EVERY: Duration = Duration::from_secs(60);
/// The pause after a failed `accept`, which as a rule means no descriptor is free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// The checked settings of a server.
pub(crate) struct Config {
    address: SocketAddr,
    /// Empty under `--no-auth`.
    keys: Vec<Key>,
    allowed_hosts: Vec<String>,
}

impl Config {
    pub(crate) fn new(
        settings: &Settings,
        address: SocketAddr,
        no_auth: bool,
        allowed_hosts: Vec<String>,
    ) -> Result<Self, ConfigError> {
        let config = Self {
            address,
            keys: guard::keys(settings)?,
            allowed_hosts,
        };
        let problem = match (no_auth, config.keys.len()) {
            (false, 0) => {
                "--http needs a bearer token: set BRIDGE_HTTP_TOKEN or BRIDGE_HTTP_TOKEN_FILE, or on loopback pass --no-auth"
            }
            (true, 1..) => {
                "--no-auth contradicts the token in BRIDGE_HTTP_TOKEN or BRIDGE_HTTP_TOKEN_FILE: drop one of them"
            }
            (true, 0) if !config.is_loopback() => {
                "--no-auth works on a loopback address only: set BRIDGE_HTTP_TOKEN to serve other machines"
            }
            (false, 2..) if settings.claude_path.is_some() => {
                "BRIDGE_CLAUDE_PATH cannot keep tenants apart, as claude gives all its \
                 callers one tab group: use one token, or unset it"
            }
            _ => return Ok(config),
        };
        Err(ConfigError::new(problem))
    }

    fn is_loopback(&self) -> bool {
        self.address.ip().to_canonical().is_loopback()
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
        if self.keys.is_empty() {
            tracing::warn!("--no-auth trusts every local user with this browser");
        } else if !self.is_loopback() {
            tracing::warn!(
                "tokens and pages cross the network as plain HTTP: put TLS or a tunnel in front"
            );
        }
        Ok(listener)
    }
}

struct Site {
    allowed_hosts: Vec<String>,
    tenants: Vec<TenantService>,
}

/// Serves until `stop` is cancelled.
pub(crate) async fn serve(
    config: Config,
    listener: TcpListener,
    mut backend: Backend,
    stop: CancellationToken,
) {
    // Clients are not one agent, so none takes the relay's session name. And this machine's files
    // are their own only if they are on it and are all one person's.
    backend.options.name = None;
    let is_personal =
        config.is_loopback() && config.keys.len() <= 1 && config.allowed_hosts.is_empty();
    backend.audience = if is_personal {
        Audience::OneOfMany
    } else {
        Audience::Stranger
    };
    let keys: Vec<_> = if config.keys.is_empty() {
        vec![None]
    } else {
        config.keys.into_iter().map(Some).collect()
    };
    let tenants = keys
        .into_iter()
        .map(|key| TenantService::new(key, backend.clone(), &stop))
        .collect();
    let site = Arc::new(Site {
        allowed_hosts: config.allowed_hosts,
        tenants,
    });
    let mut sweep = tokio::time::interval(SWEEP_EVERY);
    loop {
        tokio::select! {
            () = stop.cancelled() => return,
            _ = sweep.tick() => for tenant in &site.tenants {
                tenant.sweep().await;
            },
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    let connection = converse(site.clone(), stream);
                    tokio::spawn(stop.clone().run_until_cancelled_owned(connection));
                }
                Err(error) => {
                    tracing::warn!(%error, "could not accept a connection");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            },
        }
    }
}

async fn converse(site: Arc<Site>, stream: TcpStream) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| async { Ok::<_, Infallible>(site.answer(request).await) });
    // With a timer, hyper closes a connection that takes 30 s over its headers.
    let served = http1::Builder::new()
        .timer(TokioTimer::new())
        .serve_connection(TokioIo::new(stream), service)
        .await;
    if let Err(error) = served {
        tracing::debug!(%error, "an HTTP connection ended");
    }
}

impl Site {
    async fn answer(&self, request: Request<Body>) -> Response {
        if let Err(reason) = guard::check_source(request.headers(), &self.allowed_hosts) {
            return plain(StatusCode::FORBIDDEN, reason);
        }
        if request.uri().path().trim_end_matches('/') != "/mcp" {
            return plain(StatusCode::NOT_FOUND, "MCP is served at /mcp.");
        }
        let presented = guard::presented(request.headers()).unwrap_or_default();
        match self
            .tenants
            .iter()
            .find(|tenant| tenant.key.as_ref().is_none_or(|key| key.opens(&presented)))
        {
            Some(tenant) => tenant.answer(request).await,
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
