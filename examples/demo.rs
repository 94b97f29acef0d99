//! What `scripts/demo` runs: two agents click in a real browser while their bridge is killed and
//! brought back. Each page counts its clicks, so one that is lost, repeated or misdirected shows.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use base64::prelude::*;
use kit::{Agent, Bridge, Launch, Pages, Process, Reply, Sandbox, within};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

/// Clicks by each agent on each path before the story moves on.
const CLICKS: u64 = 20;

/// An agent, its tab, and how often it has clicked there.
struct Clicker {
    name: &'static str,
    agent: Agent,
    tab: Value,
    button: Value,
    clicks: Cell<u64>,
}

impl Clicker {
    async fn start(name: &'static str, relay: Launch, pages: &Pages) -> Self {
        let agent = Agent::start(relay).await;
        let listing = agent
            .call("tabs_context_mcp", json!({"createIfEmpty": true}))
            .await;
        let tab = json_in(listing.assert_ok())["availableTabs"][0]["tabId"].clone();
        let url = pages.url(&format!("/counter.html?agent={name}"));
        agent
            .call("navigate", json!({"tabId": tab, "url": url}))
            .await
            .assert_ok();
        let code = "const box = document.querySelector('button').getBoundingClientRect(); [box.x + 20, box.y + 20]";
        let found = agent
            .call(
                "javascript_tool",
                json!({"tabId": tab, "action": "javascript_exec", "text": code}),
            )
            .await;
        let button = json_in(found.assert_ok());
        Self {
            name,
            agent,
            tab,
            button,
            clicks: Cell::new(0),
        }
    }

    async fn click(&self) -> Reply {
        let args = json!({"tabId": self.tab, "action": "left_click", "coordinate": self.button});
        let reply = self.agent.call("computer", args).await;
        reply.assert_ok();
        self.clicks.set(self.clicks.get() + 1);
        reply
    }

    /// Clicks until one comes back over `path`.
    async fn reach(&self, path: &str) {
        within("the path to serve", async {
            while self.click().await.path() != Some(path) {}
        })
        .await;
    }

    /// Clicks on, all over `path`, then checks the page's own count.
    async fn stay_on(&self, path: &str) -> String {
        for _ in 0..CLICKS {
            self.click().await.assert_path(path);
        }
        let page = self
            .agent
            .call("get_page_text", json!({"tabId": self.tab}))
            .await;
        let text = page
            .assert_ok()
            .assert_says(&format!("Clicks by agent {}", self.name))
            .text();
        let shown: Option<u64> = text.lines().find_map(|line| line.trim().parse().ok());
        assert_eq!(
            shown,
            Some(self.clicks.get()),
            "agent {}'s page says: {text}",
            self.name
        );
        format!(
            "agent {} has clicked {} times, and its page agrees",
            self.name,
            self.clicks.get()
        )
    }

    async fn save_screenshot(&self, folder: &Path) -> PathBuf {
        let shot = self
            .agent
            .call(
                "computer",
                json!({"tabId": self.tab, "action": "screenshot"}),
            )
            .await;
        let image = shot
            .assert_ok()
            .blocks()
            .iter()
            .find(|block| block["type"] == "image")
            .expect("an image");
        let kind = image["mimeType"]
            .as_str()
            .unwrap()
            .trim_start_matches("image/");
        let path = folder.join(format!("screenshot.{kind}"));
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(
            &path,
            BASE64_STANDARD
                .decode(image["data"].as_str().unwrap())
                .unwrap(),
        )
        .unwrap();
        path
    }
}

fn json_in(reply: &Reply) -> Value {
    let mut texts = reply
        .blocks()
        .iter()
        .filter_map(|block| block["text"].as_str());
    let found = texts.find_map(|text| serde_json::from_str(text).ok());
    found.unwrap_or_else(|| panic!("no JSON in: {}", reply.text()))
}

/// Returns the throwaway browser, and the folder of its host's socket.
async fn open_browser(mut launch: Launch) -> (Process, String) {
    if let Some(path) = std::env::var_os("BRIDGE_CHROME_PATH") {
        launch = launch.env("BRIDGE_CHROME_PATH", path);
    }
    let offline = r#"["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]"#;
    let mut browser = launch.env("BRIDGE_CHROME_ARGS", offline).spawn();
    let line = BufReader::new(browser.take_stdout())
        .lines()
        .next_line()
        .await
        .unwrap();
    let opened: Value = serde_json::from_str(&line.expect("the browser did not start")).unwrap();
    (browser, opened["socket_dir"].as_str().unwrap().to_owned())
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .expect("a folder for the screenshot"),
    );
    let started = Instant::now();
    let say = |line: &str| println!("{:>7.3} s  {line}", started.elapsed().as_secs_f64());
    let sandbox = Sandbox::new();
    let pages = Pages::serve(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo")).await;

    let rooms = sandbox.root().join("rooms.toml");
    let room = sandbox
        .tabrelay(&["room", "add", "test", "--json", "--rooms"])
        .arg(&rooms)
        .output()
        .await;
    let tokens: Value = serde_json::from_str(&room.stdout).expect("a room");
    let token = |name: &str| tokens[name].as_str().unwrap();
    let mut bridge = Bridge::start(sandbox.tabrelay(&["bridge", "--rooms"]).arg(&rooms)).await;
    say(&format!("a bridge listens at {}", bridge.url()));

    // Retries stay close together, so that the story is short.
    let tabrelay = |args| sandbox.tabrelay(args).env("BRIDGE_BACKOFF_MAX", "500ms");
    let shared = tabrelay(&["browser", "temp", "--headless", "--json"])
        .env("BRIDGE_SHARE_UNSEALED", "true")
        .env("BRIDGE_SHARE_URL", bridge.url());
    let (mut browser, sockets) =
        open_browser(shared.env("BRIDGE_SHARE_TOKEN", token("browser_token"))).await;
    say("a throwaway browser is up, and shared on the bridge");

    let relay = || {
        let relay = tabrelay(&["mcp"])
            .env("BRIDGE_SOCKET_DIR", &sockets)
            .env("BRIDGE_URL", bridge.url());
        relay.env("BRIDGE_TOKEN", token("agent_token"))
    };
    let (a, b) = tokio::join!(
        Clicker::start("A", relay(), &pages),
        Clicker::start("B", relay(), &pages)
    );
    assert_ne!(a.tab, b.tab, "each agent has a tab of its own");
    let both_use = async |path: &str| {
        tokio::join!(a.reach(path), b.reach(path));
        say(&format!("clicks come back over the {path} path"));
        let (first, second) = tokio::join!(a.stay_on(path), b.stay_on(path));
        say(&format!("  {first}"));
        say(&format!("  {second}"));
    };
    both_use("cloud").await;

    let kill = async {
        a.agent.sync().await;
        say("KILLING the bridge under both agents' clicks");
        bridge.kill().await;
    };
    tokio::join!(both_use("local"), kill);

    bridge.restart().await;
    say("the bridge is back");
    both_use("cloud").await;

    say(&format!(
        "saved {}",
        a.save_screenshot(&folder).await.display()
    ));
    browser.signal(nix::sys::signal::Signal::SIGTERM);
    browser.exit().await;
    say("no click was lost, repeated or misdirected");
}
