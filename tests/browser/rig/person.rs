//! The person at the browser. They reach it through its DevTools port, which no agent has.

use nix::unistd::Pid;
use serde_json::{Value, json};

use super::Browser;
use kit::{Peer, eventually};

pub struct Person {
    devtools: Peer,
    next_id: u64,
}

/// One of the browser's pages, or the extension's worker.
pub struct Screen {
    target: Value,
    session: Value,
}

impl Person {
    pub async fn at(browser: &Browser) -> Self {
        let address = std::fs::read_to_string(browser.profile.join("DevToolsActivePort")).unwrap();
        let devtools = Peer::open(&format!(
            "ws://127.0.0.1:{}",
            address.trim().replace('\n', "")
        ))
        .await;
        Self {
            devtools,
            next_id: 0,
        }
    }

    /// Sends a command that may never be answered.
    pub async fn post(&mut self, screen: Option<&Screen>, method: &str, params: Value) {
        self.next_id += 1;
        let mut command = json!({"id": self.next_id, "method": method, "params": params});
        if let Some(screen) = screen {
            command["sessionId"] = screen.session.clone();
        }
        self.devtools.send(&command).await;
    }

    /// A command's result; `Null` if it failed or its page closed first.
    pub async fn send(&mut self, screen: Option<&Screen>, method: &str, params: Value) -> Value {
        self.post(screen, method, params).await;
        loop {
            let message = self.devtools.next().await.expect("the browser runs");
            let closed = message["method"] == "Target.detachedFromTarget"
                && screen.is_some_and(|screen| screen.session == message["params"]["sessionId"]);
            if closed || message["id"] == self.next_id {
                return message["result"].clone();
            }
        }
    }

    /// What is open with a URL that ends so.
    pub async fn targets(&mut self, ending: &str) -> Vec<Value> {
        let all = self.send(None, "Target.getTargets", json!({})).await;
        let all = all["targetInfos"].as_array().unwrap().iter();
        all.filter(|target| target["url"].as_str().unwrap().ends_with(ending))
            .cloned()
            .collect()
    }

    pub async fn look_at(&mut self, ending: &str) -> Screen {
        eventually(ending, async || {
            let target = self.targets(ending).await.first()?["targetId"].clone();
            let attached = self
                .send(
                    None,
                    "Target.attachToTarget",
                    json!({"targetId": target, "flatten": true}),
                )
                .await;
            Some(Screen {
                target,
                session: attached.get("sessionId")?.clone(),
            })
        })
        .await
    }

    pub async fn leave(&mut self, screen: Screen) {
        self.send(
            None,
            "Target.detachFromTarget",
            json!({"sessionId": screen.session}),
        )
        .await;
    }

    pub async fn close(&mut self, screen: Screen) {
        self.send(
            None,
            "Target.closeTarget",
            json!({"targetId": screen.target}),
        )
        .await;
    }

    pub async fn evaluate(&mut self, screen: &Screen, code: &str) -> Value {
        let params = json!({"expression": code, "awaitPromise": true, "returnByValue": true});
        self.send(Some(screen), "Runtime.evaluate", params).await["result"]["value"].clone()
    }

    pub async fn worker(&mut self) -> Screen {
        self.look_at("mbmfd/worker.js").await
    }

    /// Uses the browser's own controls, by way of the extension API.
    pub async fn browser(&mut self, code: &str) -> Value {
        let worker = self.worker().await;
        let value = self.evaluate(&worker, code).await;
        self.leave(worker).await;
        value
    }

    pub async fn until(&mut self, code: &str) {
        eventually(code, async || {
            (self.browser(code).await == true).then_some(())
        })
        .await;
    }

    /// The browser's main process.
    pub async fn process(&mut self) -> Pid {
        let all = self
            .send(None, "SystemInfo.getProcessInfo", json!({}))
            .await;
        let mut all = all["processInfo"].as_array().unwrap().iter();
        let main = all.find(|one| one["type"] == "browser").unwrap();
        Pid::from_raw(main["id"].as_i64().unwrap().try_into().unwrap())
    }

    /// The id of the tab that the person is looking at.
    pub async fn front_tab(&mut self) -> u64 {
        let code =
            "chrome.tabs.query({active: true, windowType: 'normal'}).then(([tab]) => tab.id)";
        self.browser(code).await.as_u64().unwrap()
    }

    pub async fn sees_closed(&mut self, id: u64) {
        self.until(&format!(
            "chrome.tabs.get({id}).then(() => false, () => true)"
        ))
        .await;
    }

    /// The popup's page, in a window of its own: the toolbar's would close whenever it lost the focus.
    pub async fn open_popup(&mut self) -> Screen {
        self.browser(
            "chrome.windows.create({url: 'ui/popup.html', type: 'popup', width: 440, height: 700})",
        )
        .await;
        let popup = self.look_at("ui/popup.html").await;
        self.reads(&popup, "Pause all").await;
        popup
    }

    /// Waits until the page shows these words, and gives all its text.
    pub async fn reads(&mut self, screen: &Screen, words: &str) -> String {
        eventually(words, async || {
            let text = self.evaluate(screen, "document.body.innerText").await;
            text.as_str()
                .filter(|text| text.contains(words))
                .map(str::to_owned)
        })
        .await
    }

    /// Presses the button with this label, in the first card or row that holds `beside`.
    pub async fn press(&mut self, screen: &Screen, beside: &str, label: &str) {
        let code = format!(
            "(() => {{
                const button = [...document.querySelectorAll('button:enabled')].find((button) =>
                    button.textContent === {label:?} && button.closest('li, section, body').innerText.includes({beside:?}));
                button?.focus();
                return button !== undefined;
            }})()"
        );
        self.send(
            Some(screen),
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        )
        .await;
        eventually(label, async || {
            (self.evaluate(screen, &code).await == true).then_some(())
        })
        .await;
        let enter =
            json!({"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"});
        self.send(Some(screen), "Input.dispatchKeyEvent", enter)
            .await;
    }

    pub async fn type_into(&mut self, screen: &Screen, id: &str, text: &str) {
        self.send(
            Some(screen),
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        )
        .await;
        self.evaluate(
            screen,
            &format!("document.getElementById({id:?}).focus(); document.activeElement.select()"),
        )
        .await;
        self.send(Some(screen), "Input.insertText", json!({"text": text}))
            .await;
        self.evaluate(screen, "document.activeElement.blur()").await;
    }

    /// The question window, once it asks about these words.
    pub async fn question(&mut self, about: &str) -> Screen {
        eventually(about, async || {
            let window = self.look_at("ui/ask.html").await;
            let text = self.evaluate(&window, "document.body.innerText").await;
            if text.as_str().is_some_and(|text| text.contains(about)) {
                return Some(window);
            }
            self.leave(window).await;
            None
        })
        .await
    }

    pub async fn answer(&mut self, about: &str, label: &str) {
        let window = self.question(about).await;
        self.press(&window, about, label).await;
    }

    /// Puts a site on the list with "Allow" or "Refuse".
    pub async fn list_site(&mut self, popup: &Screen, site: &str, label: &str) {
        self.type_into(popup, "site", site).await;
        self.press(popup, "", label).await;
        self.reads(
            popup,
            &format!(
                "{site}\n{}",
                if label == "Allow" { "always" } else { "never" }
            ),
        )
        .await;
    }
}
