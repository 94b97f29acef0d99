//! The fixture pages, and the few routes that a file cannot be. Every `NAME.test` is this one server.

use std::path::Path;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use futures_util::{StreamExt, stream};

use kit::{Journal, Pages};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Web {
    /// The query and body of each POST to `/submit`, and the query of each request to `/echo` (with a description) and
    /// to `/unkept`.
    pub submissions: Journal<(String, Bytes)>,
    pages: Pages,
    is_secure: bool,
}

/// The host of a site of `Web::serve`.
pub fn host(name: &str) -> &'static str {
    format!("{name}.{}", domain(super::is_lived_in())).leak()
}

fn domain(is_secure: bool) -> &'static str {
    if is_secure { "localhost" } else { "test" }
}

impl Web {
    pub async fn serve() -> Self {
        let submissions = Journal::default();
        let received = submissions.clone();
        let query = |uri: &Uri| uri.query().unwrap_or_default().to_owned();
        let submit = async move |uri: Uri, body: Bytes| {
            received.push((query(&uri), body));
            Html("<title>Thanks</title>")
        };
        let echoed = submissions.clone();
        let echo = async move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let told = [
                "referer",
                "origin",
                "sec-fetch-site",
                "cookie",
                "content-type",
            ]
            .map(|name| {
                let value = headers.get(name).and_then(|value| value.to_str().ok());
                format!("{name}={} ", value.unwrap_or_default())
            });
            let request = [format!("{uri} {}", told.concat()).as_bytes(), &body].concat();
            echoed.push((query(&uri), request.into()));
            Html("<title>Echo</title>")
        };
        let visited = submissions.clone();
        let unkept = async move |uri: Uri| {
            visited.push((query(&uri), Bytes::new()));
            // A page that listens for `unload`, or may not be stored, is not kept for going back to.
            let page = Html("<p>Unkept</p><script>onunload = () => {}</script>");
            ([(header::CACHE_CONTROL, "no-store")], page)
        };
        let package = async |uri: Uri| {
            let file = uri.path().replacen("/packages", "fixtures/node_modules", 1);
            // A browser applies a style sheet only if it is sent as one.
            let kind = if file.ends_with(".css") {
                "text/css"
            } else {
                "text/plain; charset=utf-8"
            };
            let bytes = std::fs::read(repository().join(file));
            (
                [(header::CONTENT_TYPE, kind)],
                bytes.expect("`npm ci` has been run"),
            )
        };
        let routes = Router::new()
            .route("/submit", post(submit))
            .route("/echo", any(echo))
            .route(
                "/redirect",
                get(async move |uri: Uri| Redirect::to(&query(&uri))),
            )
            .route("/unkept", get(unkept))
            .route(
                "/after",
                get(async move |uri: Uri| {
                    tokio::time::sleep(Duration::from_millis(query(&uri).parse().unwrap())).await
                }),
            )
            .route("/never", get(std::future::pending::<()>))
            .route(
                "/report.csv",
                get(async || ([(header::CONTENT_DISPOSITION, "attachment")], "a,b")),
            )
            .route(
                "/open-data",
                get(async || {
                    (
                        [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")],
                        "classified data",
                    )
                }),
            )
            .route(
                "/report",
                get(async || attachment("march.csv", "month,total\nMarch,7")),
            )
            .route(
                "/blocks",
                get(async move |uri: Uri| blocks(query(&uri).parse().unwrap())),
            )
            .route(
                "/endless",
                get(async || attachment("endless.bin", endless())),
            )
            .route("/members", get(members))
            .route("/orders", post(refused_order))
            .route("/packages/{*file}", get(package))
            .layer(DefaultBodyLimit::disable());
        let pages = Pages::serve_with(repository().join("fixtures/pages"), routes).await;
        Self {
            submissions,
            pages,
            is_secure: super::is_lived_in(),
        }
    }

    /// Names its sites `NAME.localhost`, to which the browser gives what only `https` sites have.
    pub fn secure(self) -> Self {
        Self {
            is_secure: true,
            ..self
        }
    }

    /// Names its sites `NAME.test`, also in a lived-in browser.
    pub fn plain(self) -> Self {
        Self {
            is_secure: false,
            ..self
        }
    }

    pub fn site(&self, name: &str) -> String {
        let port = self.pages.addr().port();
        format!("{name}.{}:{port}", domain(self.is_secure))
    }

    pub fn url(&self, name: &str, page: &str) -> String {
        format!("http://{}/{page}", self.site(name))
    }

    /// The path and query of each request for a file.
    pub fn requests(&self) -> &Journal<String> {
        &self.pages.requests
    }
}

fn attachment(name: &str, body: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename={name}");
    ([(header::CONTENT_DISPOSITION, disposition)], body.into()).into_response()
}

/// A file of `count` blocks of a million bytes, each filled with its number.
fn blocks(count: u8) -> Response {
    let blocks = stream::iter(0..count).map(|number| std::io::Result::Ok(vec![number; 1_000_000]));
    attachment("blocks.bin", Body::from_stream(blocks))
}

fn endless() -> Body {
    let start = stream::iter([std::io::Result::Ok(vec![0; 5000])]);
    Body::from_stream(start.chain(stream::pending()))
}

/// A page behind the browser's own sign-in prompt, for `ann` with the password `opensesame`.
async fn members(headers: HeaderMap) -> Response {
    let given = headers.get(header::AUTHORIZATION);
    if given.is_some_and(|given| given == "Basic YW5uOm9wZW5zZXNhbWU=") {
        return Html("<title>Members</title><a href=report>Export</a>").into_response();
    }
    let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=members")];
    (StatusCode::UNAUTHORIZED, challenge, "Sign in").into_response()
}

async fn refused_order() -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::SET_COOKIE, "visit=classified; Path=/"),
    ];
    let body = r#"{"error":"quantity must be positive","refresh_token":"classified"}"#;
    (StatusCode::UNPROCESSABLE_ENTITY, headers, body)
}
