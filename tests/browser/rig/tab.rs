//! One tab, as the agent that owns it sees it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Browser, Picture};
use kit::{Agent, Launch, Pending, Reply, eventually};

#[derive(Clone)]
pub struct Tab {
    pub id: u64,
    pub agent: Arc<Agent>,
    pub browser: Arc<Browser>,
}

/// The JSON that the `tabs_*` tools answer with.
fn listing(reply: &Reply) -> Value {
    serde_json::from_str(reply.assert_ok().blocks()[0]["text"].as_str().unwrap()).unwrap()
}

pub async fn listed_tabs(agent: &Agent) -> Vec<u64> {
    let listing = listing(&agent.call("tabs_context_mcp", json!({})).await);
    let tabs = listing["availableTabs"].as_array().unwrap();
    tabs.iter()
        .map(|tab| tab["tabId"].as_u64().unwrap())
        .collect()
}

impl Tab {
    /// The first tab of a new session.
    pub async fn open(browser: &Arc<Browser>) -> Self {
        Self::open_with(browser, browser.relay()).await
    }

    pub async fn open_with(browser: &Arc<Browser>, relay: Launch) -> Self {
        Self::open_for(browser, Agent::start(relay).await).await
    }

    pub async fn open_for(browser: &Arc<Browser>, agent: Agent) -> Self {
        let agent = Arc::new(agent);
        let listing = listing(
            &agent
                .call("tabs_context_mcp", json!({"createIfEmpty": true}))
                .await,
        );
        let id = listing["availableTabs"][0]["tabId"].as_u64().unwrap();
        Self {
            id,
            agent,
            browser: browser.clone(),
        }
    }

    /// A new tab in the same session.
    pub async fn sibling(&self) -> Self {
        self.with_id(
            listing(&self.agent.call("tabs_create_mcp", json!({})).await)["tabId"]
                .as_u64()
                .unwrap(),
        )
    }

    pub fn with_id(&self, id: u64) -> Self {
        Self { id, ..self.clone() }
    }

    pub fn call(&self, tool: &str, mut arguments: Value) -> Pending {
        arguments["tabId"] = self.id.into();
        self.agent.call(tool, arguments)
    }

    /// The text of a call that must succeed.
    pub async fn ok(&self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments).await.assert_ok().text()
    }

    /// The text of a call that must fail with these words.
    pub async fn fails(&self, tool: &str, arguments: Value, words: &str) -> String {
        let reply = self.call(tool, arguments).await;
        assert!(reply.is_error(), "{tool} should fail: {reply:?}");
        reply.assert_says(words).text()
    }

    /// Loads a page in full, however busy the machine is.
    pub async fn go(&self, url: &str) -> String {
        let result = self.ok("navigate", json!({"url": url})).await;
        if result.contains("still loading") {
            self.until("document.readyState === 'complete'").await;
        }
        result
    }

    pub async fn act(&self, action: &str, mut arguments: Value) -> String {
        arguments["action"] = action.into();
        self.ok("computer", arguments).await
    }

    pub fn script(&self, code: &str) -> Pending {
        self.call(
            "javascript_tool",
            json!({"action": "javascript_exec", "text": code}),
        )
    }

    pub async fn js(&self, code: &str) -> String {
        self.script(code).await.assert_ok().text()
    }

    /// Calls `run_script`, and resumes the script until it ends.
    pub async fn run(&self, code: &str, args: Value) -> Reply {
        let mut arguments = json!({"code": code, "args": args});
        loop {
            let reply = self.agent.call("run_script", arguments).await;
            let text = reply.text();
            let Some((_, rest)) = text.split_once("with only resume: \"") else {
                return reply;
            };
            arguments = json!({"resume": rest.split('"').next()});
        }
    }

    /// The object or list that a script returns.
    pub async fn returned(&self, code: &str, args: Value) -> Value {
        let reply = self.run(code, args).await;
        let first = reply.assert_ok().blocks()[0]["text"].as_str().unwrap();
        serde_json::from_str(first).unwrap_or_else(|_| panic!("{reply:?}"))
    }

    /// Waits until `condition` holds in the page.
    pub async fn until(&self, condition: &str) {
        eventually(condition, async || {
            self.script(condition)
                .await
                .text()
                .starts_with("true")
                .then_some(())
        })
        .await;
    }

    pub async fn text(&self) -> String {
        self.ok("get_page_text", json!({})).await
    }

    /// The ref of the best match.
    pub async fn find(&self, query: &str) -> String {
        let found = self.ok("find", json!({"query": query})).await;
        let start = found
            .find("[ref_")
            .unwrap_or_else(|| panic!("`{query}`: {found}"))
            + 1;
        found[start..].split(']').next().unwrap().to_owned()
    }

    pub async fn click(&self, query: &str) -> String {
        self.act("left_click", json!({"ref": self.find(query).await}))
            .await
    }

    pub async fn fill(&self, query: &str, value: impl Into<Value>) -> String {
        self.ok(
            "form_input",
            json!({"ref": self.find(query).await, "value": value.into()}),
        )
        .await
    }

    pub async fn screenshot(&self) -> Picture {
        Picture::of(&self.call("computer", json!({"action": "screenshot"})).await)
    }

    /// A call of each tool that reads or changes a page, but for `navigate`.
    pub fn every_tool(&self) -> Vec<(&'static str, Value)> {
        let file = self.browser.sandbox.write("note.txt", "note");
        let step = json!({"name": "get_page_text", "input": {"tabId": self.id}});
        vec![
            ("get_page_text", json!({})),
            ("read_page", json!({})),
            ("find", json!({"query": "entry"})),
            (
                "javascript_tool",
                json!({"action": "javascript_exec", "text": "document.title"}),
            ),
            ("form_input", json!({"ref": "ref_1", "value": "x"})),
            ("file_upload", json!({"ref": "ref_1", "paths": [file]})),
            ("computer", json!({"action": "screenshot"})),
            (
                "computer",
                json!({"action": "zoom", "region": [0, 0, 50, 50]}),
            ),
            (
                "computer",
                json!({"action": "left_click", "coordinate": [20, 20]}),
            ),
            ("computer", json!({"action": "key", "text": "a"})),
            ("computer", json!({"action": "type", "text": "a"})),
            (
                "computer",
                json!({"action": "scroll", "scroll_direction": "down"}),
            ),
            ("read_console_messages", json!({})),
            ("read_network_requests", json!({})),
            ("resize_window", json!({"width": 500, "height": 400})),
            ("gif_creator", json!({"action": "start_recording"})),
            ("browser_batch", json!({"actions": [step]})),
        ]
    }
}
