//! A tab for checks that bring their own markup, and a server whose answers they can delay or spoil.

use std::ops::Deref;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::any;
use serde_json::json;

use crate::rig::{Browser, Mode, Tab, host, repository};
use kit::{Pages, Reply};

pub struct Stage {
    tab: Tab,
    pages: Pages,
}

impl Deref for Stage {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        &self.tab
    }
}

impl Stage {
    pub async fn open(mode: Mode) -> Self {
        let delayed = async |uri: Uri| {
            let wait = uri.query().and_then(|query| query.strip_prefix("wait="));
            let wait = wait.map_or(0, |wait| wait.parse().unwrap());
            tokio::time::sleep(Duration::from_millis(wait)).await;
            "saved"
        };
        let routes = Router::new()
            .route("/save", any(delayed))
            .route("/poll", any(delayed))
            .route("/never", any(std::future::pending::<()>))
            .route("/missing", any((StatusCode::NOT_FOUND, "No such page")))
            .route("/broken", any(StatusCode::INTERNAL_SERVER_ERROR));
        let stage = Self {
            pages: Pages::serve_with(repository().join("fixtures/pages"), routes).await,
            tab: Tab::open(&Browser::shared(mode)).await,
        };
        stage.load("stage.html").await;
        stage
    }

    pub fn site(&self, name: &str) -> String {
        format!("{}:{}", host(name), self.pages.addr().port())
    }

    pub async fn load(&self, page: &str) {
        self.go(&format!("http://{}/{page}", self.site("a"))).await;
    }

    /// Replaces the body of `stage.html`, and runs the scripts in it.
    pub async fn show(&self, markup: &str) {
        self.js(&format!("show({})", json!(markup))).await;
    }

    /// Waits until the page has asked for a file with `words` in its address.
    pub async fn requested(&self, words: &str) {
        let is_it = |address: &String| address.contains(words);
        self.pages.requests.find(words, is_it).await;
    }

    /// A click that may fail.
    pub async fn try_click(&self, target: &str) -> Reply {
        self.call("computer", json!({"action": "left_click", "ref": target}))
            .await
    }

    /// Takes the entries of one of the page's lists.
    pub async fn take(&self, list: &str) -> String {
        let taken = self.js(&format!("`(${{{list}.splice(0)}})`")).await;
        taken[1..taken.len() - 1].to_owned()
    }
}

/// The ref on the first line that has `words`.
#[track_caller]
pub fn ref_in(text: &str, words: &str) -> String {
    let line = text
        .lines()
        .find(|line| line.contains(words) && line.contains("[ref_"));
    let line = line.unwrap_or_else(|| panic!("no ref for {words} in:\n{text}"));
    line[line.find("[ref_").unwrap() + 1..]
        .split(']')
        .next()
        .unwrap()
        .to_owned()
}

/// Checks that `text` has each of `parts`, in that order.
#[track_caller]
pub fn assert_tells(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let at = rest.find(part);
        rest = &rest
            [at.unwrap_or_else(|| panic!("no `{part}` in its place in:\n{text}")) + part.len()..];
    }
}
