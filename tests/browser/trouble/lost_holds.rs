//! Another extension's frame can end the debugger's hold at any moment. Here it ends at each input of a call in turn, and
//! at each question that may not be asked twice. With `TABRELAY_EVERY_COMMAND` set, it ends at every command.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Person, Screen, Tab, Web};
use kit::Reply;

/// `cut.left` counts the moments before and after the commands that match `cut.at`. The hold ends when it reaches 0.
const CUTTER: &str = "globalThis.cut = {};
    const send = chrome.debugger.sendCommand;
    chrome.debugger.sendCommand = (target, method, params) => {
        const command = `${method} ${params?.type ?? params?.arguments?.[1]?.value}`;
        const pass = (side) => {
            if (!cut.at?.test(command) || cut.left-- !== 0) return;
            cut.where = `${side} ${command}`;
            const tab = {tabId: target.tabId};
            chrome.debugger.detach(tab).then(() => chrome.debugger.onDetach.dispatch(tab, 'target_closed'));
        };
        pass('before');
        const sending = send(target, method, params);
        pass('after');
        return sending;
    }";

struct Cutter {
    tab: Tab,
    person: Person,
    worker: Screen,
    /// The script that draws the page anew.
    begin: &'static str,
    _web: Web,
}

/// One call in which the hold ended.
#[derive(Debug)]
struct Trial {
    reply: Reply,
    /// What the page got.
    tally: String,
    place: Value,
}

impl Cutter {
    async fn start(begin: &'static str) -> Self {
        let web = Web::serve().await;
        let tab = Tab::open(&Browser::start(Mode::Headless, &[], &[])).await;
        tab.go(&web.url("a", "tally.html")).await;
        let mut person = Person::at(&tab.browser).await;
        let worker = person.worker().await;
        person.evaluate(&worker, CUTTER).await;
        Self {
            tab,
            person,
            worker,
            begin,
            _web: web,
        }
    }

    async fn trials(&mut self, tool: &str, arguments: &Value) -> Vec<Trial> {
        let Self {
            tab,
            person,
            worker,
            begin,
            ..
        } = self;
        let usual = "Input.dispatch|goOnReading|sweepOn|endSweep|measurePanels|endGuard";
        let at = std::env::var_os("TABRELAY_EVERY_COMMAND").map_or(usual, |_| ".");
        let mut trials = Vec::new();
        loop {
            tab.act("hover", json!({"coordinate": [700, 5]})).await;
            tab.js(begin).await;
            let arm = format!("cut = {{at: /{at}/, left: {}}}", trials.len());
            person.evaluate(worker, &arm).await;
            let reply = tab.call(tool, arguments.clone()).await;
            let place = person.evaluate(worker, "cut.left = -1, cut.where").await;
            if place.is_null() {
                assert!(!trials.is_empty(), "the hold never ended: {reply:?}");
                return trials;
            }
            let tally = tab.js("tally()").await;
            trials.push(Trial {
                reply,
                tally,
                place,
            });
        }
    }

    async fn always(&mut self, tool: &str, arguments: Value, says: &str, tally: &str) {
        for trial in self.trials(tool, &arguments).await {
            let is_right = trial.gives(tally) && trial.reply.text().contains(says);
            assert!(is_right, "{arguments}: {trial:?}");
        }
    }

    async fn always_acts(&mut self, action: &str, mut arguments: Value, tally: &str) {
        arguments["action"] = action.into();
        self.always("computer", arguments, "", tally).await;
    }
}

impl Trial {
    fn gives(&self, tally: &str) -> bool {
        !self.reply.is_error() && self.tally == tally
    }
}

#[tokio::test]
async fn a_click_is_made_whole_and_once() {
    let mut cutter = Cutter::start("begin()").await;
    let click = |id| format!("mousedown {id}, mouseup {id}, click {id}");
    for place in [json!({"ref": "Pay"}), json!({"coordinate": [25, 18]})] {
        let (once, twice) = (
            click("pay"),
            format!("{0}, {0}, dblclick pay", click("pay")),
        );
        cutter.always_acts("left_click", place.clone(), &once).await;
        cutter.always_acts("double_click", place, &twice).await;
    }
    let menu = "mousedown pay, contextmenu pay, mouseup pay";
    cutter
        .always_acts("right_click", json!({"ref": "Pay"}), menu)
        .await;
    let followed = click("next") + ", ?next";
    cutter
        .always_acts("left_click", json!({"ref": "Next"}), &followed)
        .await;
    let (choice, chosen) = (
        json!({"ref": "Size", "value": "Large"}),
        [click("size"), click("large")].join(", "),
    );
    cutter.always("form_input", choice, "Large", &chosen).await;
}

#[tokio::test]
async fn keys_the_wheel_and_a_hover_arrive_once() {
    let mut cutter = Cutter::start("begin()").await;
    let typed = "keydown a, keyup a, keydown b, keyup b, ab";
    cutter
        .always_acts("type", json!({"ref": "Who", "text": "ab"}), typed)
        .await;
    let chord = "keydown Alt, keydown q, keyup q, keyup Alt";
    cutter
        .always_acts("key", json!({"text": "alt+q"}), chord)
        .await;
    cutter
        .always_acts("hover", json!({"ref": "Tip"}), "tip")
        .await;
    let turn =
        json!({"action": "scroll", "ref": "Panel", "scroll_direction": "down", "scroll_amount": 2});
    cutter
        .always("computer", turn, "moved 200 pixels", "at 200")
        .await;
}

#[tokio::test]
async fn a_drag_ends_at_its_goal_or_says_that_it_may_not_have() {
    let mut cutter = Cutter::start("begin()").await;
    let drag = |from| json!({"action": "left_click_drag", "start_ref": from, "ref": "Tray"});
    let slid = "mousedown knob, mouseup tray, click ";
    cutter
        .always("computer", drag("Knob"), "Dragged", slid)
        .await;

    // An HTML drag is in the browser's hands as it begins and as it is dropped.
    let mut trials = cutter.trials("computer", &drag("Card")).await;
    trials.retain(|trial| {
        !trial.gives("mousedown card, dragstart card, drop tray, dragend card, mouseup tray")
    });
    assert!(trials.len() <= 2, "{trials:?}");
    for Trial {
        reply,
        tally,
        place,
    } in trials
    {
        reply.assert_outcome("unknown");
        assert!(
            tally.contains("dragend") && tally.contains("mouseup"),
            "{place}: {tally}"
        );
    }
}

#[tokio::test]
async fn a_reading_comes_whole() {
    let mut cutter = Cutter::start("await beginWithFrameAndTable()").await;
    cutter
        .always("read_page", json!({}), "button \"Tray\"", "")
        .await;
    cutter
        .always("read_table", json!({}), "| Pens | 2 |\n| Ink | 4 |", "")
        .await;
}

/// A frame that begins to load as the debugger attaches leaves the hold in place, and has every command refused.
#[tokio::test]
async fn a_hold_that_refuses_commands_is_taken_anew_though_the_site_list_has_changed() {
    let Cutter {
        tab,
        mut person,
        worker,
        _web,
        ..
    } = Cutter::start("").await;
    let popup = person.open_popup().await;
    let refuse = "{
        const { attach, sendCommand } = chrome.debugger;
        const refusal = new Error('Cannot access a chrome-extension:// URL of different extension');
        chrome.debugger.sendCommand = () => Promise.reject(refusal);
        chrome.debugger.attach = (...args) => (Object.assign(chrome.debugger, { attach, sendCommand }), attach(...args));
    }";
    person.evaluate(&worker, refuse).await;
    person.list_site(&popup, "other.test", "Refuse").await;
    assert!(tab.text().await.contains("Knob"));
}
