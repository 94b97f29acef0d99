//! One agent with its server and tab: how each server is started, asked and checked.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use base64::prelude::*;
use serde_json::{Value, json};

use super::page;
use crate::bench::agent::Agent;
use crate::bench::{Options, rig};
use kit::{Launch, Sandbox};

const BROWSERS: [&str; 4] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
];
/// That of tabrelay's screenshots. Playwright MCP has no such setting.
const JPEG_QUALITY: u8 = 80;

#[derive(Clone, Copy)]
pub enum Server {
    Tabrelay,
    Playwright { waits: bool },
    DevTools,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Evaluate,
    Navigate,
    /// Like `Navigate`, but tabrelay is not asked for the start of the page's content.
    Load,
    Screenshot,
    Snapshot,
    Click,
}

impl Server {
    /// tabrelay's agents share one browser. The others start one each, as they do by default.
    fn launch(self, options: &Options, sandbox: &Sandbox, viewport: Option<[usize; 2]>) -> Launch {
        let named = std::env::var_os("BRIDGE_CHROME_PATH").map(PathBuf::from);
        let browser = named.or_else(|| BROWSERS.iter().find_map(|name| which::which(name).ok()));
        let browser = browser.expect("Chromium on PATH, or in BRIDGE_CHROME_PATH");
        let node = |script| {
            let node = sandbox.program(which::which("node").expect("Node on PATH"));
            node.arg(options.peer(script).expect("a run with peers"))
        };
        let size = viewport
            .map(|[width, height]| format!("{width}x{height}"))
            .unwrap_or_default();
        match self {
            Self::Tabrelay => sandbox
                .relay()
                .args(["--launch", "bench", "--headless"])
                .env("BRIDGE_CHROME_PATH", browser),
            Self::Playwright { waits } => {
                let config = json!({"browser": {"launchOptions": {"args": ["--disable-gpu"]}}});
                let hurry = ["--timeout-settle", "0", "--snapshot-mode", "none"];
                node("@playwright/mcp/cli.js")
                    .args([
                        "--headless",
                        "--isolated",
                        "--no-sandbox",
                        "--viewport-size",
                        &size,
                    ])
                    .args(hurry.into_iter().filter(|_| !waits))
                    .arg("--config")
                    .arg(sandbox.write("playwright.json", config.to_string()))
                    .arg("--executable-path")
                    .arg(browser)
            }
            Self::DevTools => {
                node("chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js")
                    .env("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1")
                    .args(["--no-usage-statistics", "--no-performance-crux"])
                    .args(["--headless", "--isolated", "--viewport", &size])
                    .args(["--chromeArg=--no-sandbox", "--chromeArg=--disable-gpu"])
                    .arg("--executablePath")
                    .arg(browser)
            }
        }
    }
}

pub struct Seat {
    /// The bytes of text or image in the last result.
    pub last_size: usize,
    server: Server,
    agent: Agent,
    site: SocketAddr,
    /// tabrelay's `tabId`, or chrome-devtools-mcp's `pageId`.
    tab: Value,
    viewport: [usize; 2],
    /// The number of the page that the tab shows.
    shop: usize,
    /// What the last snapshot calls the button.
    button: String,
    clicks: usize,
    evaluations: usize,
}

impl Seat {
    pub fn take(
        options: &Options,
        sandbox: &Sandbox,
        server: Server,
        viewport: Option<[usize; 2]>,
        site: SocketAddr,
    ) -> Self {
        let mut agent = rig::agent(sandbox, &server.launch(options, sandbox, viewport));
        let tab = if matches!(server, Server::Tabrelay) {
            let (listing, _) = agent.call("tabs_context_mcp", &json!({"createIfEmpty": true}));
            let first = listing["content"][0]["text"].as_str().unwrap_or_default();
            let tabs: Value = serde_json::from_str(first).unwrap_or_else(|_| panic!("{listing}"));
            tabs["availableTabs"][0]["tabId"].clone()
        } else {
            json!(1)
        };
        let mut seat = Self {
            last_size: 0,
            server,
            agent,
            site,
            tab,
            viewport: viewport.unwrap_or_default(),
            shop: 0,
            button: String::new(),
            clicks: 0,
            evaluations: 0,
        };
        let (result, _) = seat.act(Action::Navigate, false);
        seat.check(Action::Navigate, &result);
        if viewport.is_none() {
            seat.viewport = ["innerWidth", "innerHeight"].map(|side| seat.number(side));
        }
        seat
    }

    pub fn viewport(&self) -> [usize; 2] {
        self.viewport
    }

    /// Checks that the page got each click once, and lets the server close its browser.
    pub fn leave(mut self) {
        assert_eq!(self.number("clicks"), self.clicks, "clicks on the page");
        self.agent.close();
    }

    /// The button goes on counting its clicks, but changes nothing on the page.
    pub fn stop_showing_count(&mut self) {
        let clicks =
            self.number("(document.querySelector('button').onclick = () => ++clicks, clicks)");
        assert_eq!(clicks, self.clicks, "clicks on the page");
    }

    /// How long the page takes to ask each of its elements for its style and its box.
    pub fn own_walk(&mut self) -> Duration {
        let micros = self.number(
            "(() => { const start = performance.now(); \
             for (const one of document.querySelectorAll('*')) \
             window.seen = getComputedStyle(one).display + one.getBoundingClientRect().width; \
             return Math.round((performance.now() - start) * 1000) })()",
        );
        Duration::from_micros(micros as u64)
    }

    pub fn act(&mut self, action: Action, hurried: bool) -> (Value, Duration) {
        static SHOPS: AtomicUsize = AtomicUsize::new(1);
        use {Action::*, Server::*};
        match action {
            Navigate | Load => self.shop = SHOPS.fetch_add(1, Ordering::Relaxed),
            Click => self.clicks += 1,
            Evaluate => self.evaluations += 1,
            Screenshot | Snapshot => {}
        }
        let (tab, button, url) = (&self.tab, &self.button, self.url());
        let (tool, args) = match (action, self.server) {
            (Evaluate, _) => {
                return self.evaluate(&format!("shop * 1000 + {}", self.evaluations), hurried);
            }
            (Navigate, Tabrelay) => ("navigate", json!({"tabId": tab, "url": url})),
            (Load, Tabrelay) => (
                "navigate",
                json!({"tabId": tab, "url": url, "changes": false}),
            ),
            (Navigate | Load, Playwright { .. }) => ("browser_navigate", json!({"url": url})),
            (Navigate | Load, DevTools) => (
                "navigate_page",
                json!({"pageId": tab, "type": "url", "url": url}),
            ),
            (Screenshot, Tabrelay) => ("computer", json!({"tabId": tab, "action": "screenshot"})),
            (Screenshot, Playwright { .. }) => (
                "browser_take_screenshot",
                json!({"type": "jpeg", "scale": "css"}),
            ),
            (Screenshot, DevTools) => (
                "take_screenshot",
                json!({"pageId": tab, "format": "jpeg", "quality": JPEG_QUALITY}),
            ),
            (Snapshot, Tabrelay) => ("read_page", json!({"tabId": tab})),
            (Snapshot, Playwright { .. }) => ("browser_snapshot", json!({})),
            (Snapshot, DevTools) => ("take_snapshot", json!({"pageId": tab})),
            (Click, Tabrelay) => (
                "computer",
                json!({"tabId": tab, "action": "left_click", "ref": button}),
            ),
            (Click, Playwright { .. }) => ("browser_click", json!({"target": button})),
            (Click, DevTools) => ("click", json!({"pageId": tab, "uid": button})),
        };
        self.agent.call(tool, &args)
    }

    /// Panics unless `result` is right for the last `act`.
    pub fn check(&mut self, action: Action, result: &Value) {
        let text = joined(result, "text");
        self.last_size = text.len();
        let is_right = match action {
            Action::Evaluate => number_in(&text) == Some(self.shop * 1000 + self.evaluations),
            Action::Navigate | Action::Load => text.contains(&self.url()),
            Action::Screenshot => {
                let jpeg = BASE64_STANDARD
                    .decode(joined(result, "data"))
                    .unwrap_or_default();
                self.last_size = jpeg.len();
                page::is_shown(self.shop, self.viewport, &jpeg)
            }
            Action::Snapshot => {
                self.button = button_in(&text).unwrap_or_default().into();
                !self.button.is_empty()
                    && text.contains(&page::heading(self.shop))
                    && text.contains(&page::last_link())
            }
            Action::Click => true,
        };
        assert!(
            is_right && result["isError"] != true,
            "{action:?} gave: {text:.1000}"
        );
    }

    fn url(&self) -> String {
        format!("http://{}/orders/{}", self.site, self.shop)
    }

    fn evaluate(&mut self, number: &str, hurried: bool) -> (Value, Duration) {
        let (tab, code) = (&self.tab, format!("'number:' + ({number})"));
        let function = format!("() => {code}");
        let (tool, args) = match self.server {
            Server::Tabrelay => (
                "javascript_tool",
                json!({"tabId": tab, "action": "javascript_exec", "text": code}),
            ),
            Server::Playwright { .. } => ("browser_evaluate", json!({"function": function})),
            Server::DevTools => (
                "evaluate_script",
                json!({"pageId": tab, "function": function, "waitForStableDom": !hurried}),
            ),
        };
        self.agent.call(tool, &args)
    }

    fn number(&mut self, expression: &str) -> usize {
        let text = joined(&self.evaluate(expression, true).0, "text");
        number_in(&text).unwrap_or_else(|| panic!("`{expression}` gave: {text}"))
    }
}

fn joined(result: &Value, field: &str) -> String {
    let blocks = result["content"].as_array().into_iter().flatten();
    blocks.filter_map(|block| block[field].as_str()).collect()
}

/// The value of an evaluation, and not the echo of its code.
fn number_in(text: &str) -> Option<usize> {
    let mut rests = text.split("number:").skip(1);
    rests.find_map(|rest| {
        rest.split(|letter: char| !letter.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}

/// The three servers write `ref_1`, `ref=e1` and `uid=1_1`.
fn button_in(snapshot: &str) -> Option<&str> {
    let line = snapshot.lines().find(|line| line.contains(page::BUTTON))?;
    line.split([' ', '[', ']']).find_map(|word| {
        let whole = word.starts_with("ref_").then_some(word);
        whole
            .or(word.strip_prefix("ref="))
            .or(word.strip_prefix("uid="))
    })
}
