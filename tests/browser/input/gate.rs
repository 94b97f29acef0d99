//! Every kind of action is stopped at each of its waits for the browser: by Pause, by a cancel, by its site being
//! taken back, or by its deadline passing in a sleep. Nothing new reaches the page after that, and `not_sent` is true.
//!
//! `TABRELAY_SEED` chooses which stop comes at which wait. The seeds 0 to 3 together try every pair.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Person, Screen, Tab, Web, repository};
use kit::eventually;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    Pause,
    Cancel,
    Withdrawal,
    Sleep,
}

const STOPS: [Stop; 4] = [Stop::Pause, Stop::Cancel, Stop::Withdrawal, Stop::Sleep];

/// Gives the popup's page a way to choose as the person does, which resolves once the worker has taken the choice.
const CHOOSING: &str = "const port = chrome.runtime.connect();
    window.choose = (command, args, isTaken) => new Promise((resolve) => {
        port.onMessage.addListener(({view}) => view && isTaken(view.settings) && resolve(true));
        port.postMessage({command, args});
    })";

struct Trial {
    tab: Tab,
    web: Web,
    person: Person,
    worker: Screen,
    popup: Screen,
    page: Screen,
    /// The functions of the page's library that change an element.
    changers: Vec<String>,
}

#[tokio::test]
async fn nothing_new_is_sent_after_a_stop_and_not_sent_is_true() {
    let seed: usize = std::env::var("TABRELAY_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut trial = Trial::new().await;
    let mut stopped = 0;
    for (tool, arguments) in trial.actions().await {
        let mut wait = 1;
        while trial
            .stops_at(wait, STOPS[(seed + stopped) % 4], tool, &arguments)
            .await
        {
            (wait, stopped) = (wait + 1, stopped + 1);
        }
        assert!(wait > 2, "{arguments} was never stopped");
    }
    println!("{stopped} stops");
}

impl Trial {
    async fn new() -> Self {
        let browser = Browser::start(Mode::Headless, &[], &[]);
        let (web, tab) = (Web::serve().await, Tab::open(&browser).await);
        tab.go(&web.url("a", "every-input.html")).await;
        let mut person = Person::at(&browser).await;
        let (worker, popup) = (person.worker().await, person.open_popup().await);
        let page = person.look_at("every-input.html").await;
        let read = |path| std::fs::read_to_string(repository().join(path)).unwrap();
        let holding = format!("{{ {} }}", read("fixtures/pages/hold-answers.js"));
        person.evaluate(&worker, &holding).await;
        person.reads(&popup, "Pause all").await;
        person.evaluate(&popup, CHOOSING).await;
        let acts = read("extension/src/page/acts.ts");
        let exported = acts.split(['{', '}']).skip(1).step_by(2);
        let changers = exported
            .flat_map(|names| names.split(','))
            .map(|name| name.trim().to_owned());
        let changers = changers.collect();
        Self {
            tab,
            web,
            person,
            worker,
            popup,
            page,
            changers,
        }
    }

    async fn actions(&self) -> Vec<(&'static str, Value)> {
        let find = async |name| self.tab.find(name).await;
        let (order, town, size) = (find("Order").await, find("Town").await, find("Size").await);
        let photo = self.tab.browser.sandbox.folder("photos").join("cat.txt");
        std::fs::write(&photo, "cat").unwrap();
        let steps = [(&town, "a"), (&size, "Large")].map(|(field, value)| {
            json!({"name": "form_input", "input": {"tabId": self.tab.id, "ref": field, "value": value}})
        });
        vec![
            ("computer", json!({"action": "left_click", "ref": order})),
            (
                "computer",
                json!({"action": "double_click", "coordinate": [30, 18]}),
            ),
            ("computer", json!({"action": "hover", "ref": order})),
            (
                "computer",
                json!({"action": "left_click_drag", "start_ref": order, "ref": find("Cart").await}),
            ),
            (
                "computer",
                json!({"action": "scroll", "scroll_direction": "down"}),
            ),
            ("computer", json!({"action": "key", "text": "shift+a b"})),
            (
                "computer",
                json!({"action": "type", "ref": town, "text": "a\tb"}),
            ),
            ("form_input", json!({"ref": size, "value": "Large"})),
            (
                "form_input",
                json!({"ref": find("Wrapped").await, "value": true}),
            ),
            (
                "file_upload",
                json!({"ref": find("Photo").await, "paths": [photo]}),
            ),
            (
                "javascript_tool",
                json!({"action": "javascript_exec", "text": "await got.push('script')"}),
            ),
            ("browser_batch", json!({"actions": steps})),
            (
                "navigate",
                json!({"url": self.web.url("a", "every-input.html#next")}),
            ),
        ]
    }

    /// Makes the call, and stops it at this wait. Gives false if the call has fewer.
    async fn stops_at(&mut self, wait: usize, stop: Stop, tool: &str, arguments: &Value) -> bool {
        // The debugger has let go if the last stop was a pause, and attaching again is no part of an action.
        self.tab
            .js("history.replaceState(0, '', location.pathname), reset()")
            .await;
        self.in_worker(&format!("holdAnswers.from({wait}, {:?})", self.changers))
            .await;
        let call = match tool {
            "browser_batch" => self.tab.agent.call(tool, arguments.clone()),
            _ => self.tab.call(tool, arguments.clone()),
        };
        let is_held = eventually("a wait of the call", async || {
            let is_reached = self.in_worker("holdAnswers.isReached()").await == true;
            (is_reached || call.is_answered()).then(|| !call.is_answered())
        })
        .await;
        if !is_held {
            self.in_worker("holdAnswers.end()").await;
            call.await.assert_ok();
            return false;
        }

        self.choose(stop, true).await;
        if stop == Stop::Cancel {
            self.tab.agent.cancel(&call);
            // Messages reach the browser in order.
            self.tab.agent.call("tabs_context_mcp", json!({})).await;
        }
        let slept = if stop == Stop::Sleep { 3_600_000 } else { 0 };
        self.in_worker(&format!("holdAnswers.release({slept})"))
            .await;
        let reply = match stop {
            Stop::Cancel => None,
            _ => Some(call.await),
        };
        // Whatever the answers still set going has had its turn once the page has drawn.
        let drawn = "Promise.race([new Promise(requestAnimationFrame), scheduler.postTask(() => 0, {delay: 20})])";
        let looking = format!("{drawn}.then(() => got.join() + location.hash)");
        let got = self.person.evaluate(&self.page, &looking).await;
        let late = self.in_worker("holdAnswers.end()").await;
        let case = format!("{stop:?} at wait {wait} of {tool} {arguments}: {reply:?}");
        assert_eq!(late, json!([]), "{case}");
        if let Some(reply) = reply.filter(kit::Reply::is_error) {
            assert!(
                reply.outcome() != Some("not_sent") || got == "",
                "{got} {case}"
            );
            assert!(
                stop != Stop::Sleep || reply.text().contains("asleep"),
                "{case}"
            );
        }
        self.choose(stop, false).await;
        true
    }

    async fn choose(&mut self, stop: Stop, is_on: bool) {
        let site = self.web.site("a");
        let choice = match stop {
            Stop::Pause => {
                format!("choose('pause', [{is_on}], ({{paused}}) => paused === {is_on})")
            }
            Stop::Withdrawal => {
                let rule = if is_on { "'never'" } else { "" };
                format!(
                    "choose('listSite', ['{site}', {rule}], ({{sites}}) => sites.length > 0 === {is_on})"
                )
            }
            Stop::Cancel | Stop::Sleep => return,
        };
        assert_eq!(self.person.evaluate(&self.popup, &choice).await, true);
    }

    async fn in_worker(&mut self, code: &str) -> Value {
        self.person.evaluate(&self.worker, code).await
    }
}
