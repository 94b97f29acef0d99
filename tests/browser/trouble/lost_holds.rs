//! Another extension's frame can end the debugger's hold at any moment. Here it ends at each input of an action in turn,
//! and the page must get the same as it does with no such end. With `TABRELAY_EVERY_COMMAND` set, it ends at each of the
//! debugger's other commands too.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Person, Tab, Web};

/// `cut.left` counts the moments before and after each command, and the hold ends when it reaches 0.
const CUTTER: &str = "globalThis.cut = {};
    const send = chrome.debugger.sendCommand;
    chrome.debugger.sendCommand = (target, method, params) => {
        const pass = (side) => {
            if (!method.startsWith(cut.prefix) || cut.left-- !== 0) return;
            cut.where = `${side} ${method} ${params.type ?? params.arguments?.[1]?.value ?? ''}`;
            const tab = {tabId: target.tabId};
            chrome.debugger.detach(tab).then(() => chrome.debugger.onDetach.dispatch(tab, 'target_closed'));
        };
        pass('before');
        const sending = send(target, method, params);
        pass('after');
        return sending;
    }";

async fn holds_up(calls: &[(&str, Value, &str)]) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::start(Mode::Headless, &[], &[])).await;
    tab.go(&web.url("a", "tally.html")).await;
    let mut person = Person::at(&tab.browser).await;
    let worker = person.worker().await;
    person.evaluate(&worker, CUTTER).await;
    let prefix = std::env::var_os("TABRELAY_EVERY_COMMAND").map_or("Input.", |_| "");
    let (mut faults, mut unknowns) = (Vec::new(), 0);
    for (tool, arguments, expected) in calls {
        for moment in 0.. {
            tab.act("hover", json!({"coordinate": [600, 5]})).await;
            tab.js("begin()").await;
            let arm = format!("cut = {{prefix: {prefix:?}, left: {moment}}}");
            person.evaluate(&worker, &arm).await;
            let reply = tab.call(tool, arguments.clone()).await;
            let place = person.evaluate(&worker, "cut.left = -1, cut.where").await;
            let got = tab.js("tally()").await;
            // The page cannot say what became of an HTML drag that the browser had in hand.
            let is_unknown = arguments["start_ref"] == "Card" && reply.outcome() == Some("unknown");
            unknowns += usize::from(is_unknown);
            let is_right = match is_unknown {
                true => unknowns <= 3 && got.contains("dragend card") && got.contains("mouseup"),
                false => !reply.is_error() && got == *expected,
            };
            if !is_right {
                let said = reply.text();
                faults.push(format!(
                    "{arguments} at {moment}, {place}: {got:?} {said:?}"
                ));
            }
            if place.is_null() {
                assert!(moment > 0, "the hold never ended in {arguments}");
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn act(
    action: &str,
    mut arguments: Value,
    expected: &'static str,
) -> (&'static str, Value, &'static str) {
    arguments["action"] = action.into();
    ("computer", arguments, expected)
}

#[tokio::test]
async fn a_click_is_made_whole_and_once() {
    let (pay, spot) = (json!({"ref": "Pay"}), json!({"coordinate": [25, 18]}));
    let once = "mousedown pay, mouseup pay, click pay";
    let twice = "mousedown pay, mouseup pay, click pay, mousedown pay, mouseup pay, click pay, dblclick pay";
    let chosen =
        "mousedown size, mouseup size, click size, mousedown large, mouseup large, click large";
    holds_up(&[
        act("left_click", pay.clone(), once),
        act("left_click", spot.clone(), once),
        act(
            "left_click",
            json!({"ref": "Next"}),
            "mousedown next, mouseup next, click next, ?next",
        ),
        act("double_click", pay.clone(), twice),
        act("double_click", spot, twice),
        act(
            "right_click",
            pay,
            "mousedown pay, contextmenu pay, mouseup pay",
        ),
        (
            "form_input",
            json!({"ref": "Size", "value": "Large"}),
            chosen,
        ),
    ])
    .await;
}

#[tokio::test]
async fn keys_the_wheel_and_a_hover_arrive_once() {
    let typed = "keydown a, keyup a, keydown b, keyup b, ab";
    let turn = json!({"ref": "Panel", "scroll_direction": "down", "scroll_amount": 2});
    holds_up(&[
        act("type", json!({"ref": "Who", "text": "ab"}), typed),
        act(
            "key",
            json!({"text": "alt+q"}),
            "keydown Alt, keydown q, keyup q, keyup Alt",
        ),
        act("hover", json!({"ref": "Tip"}), "tip"),
        act("scroll", turn, "at 200"),
    ])
    .await;
}

#[tokio::test]
async fn a_drag_ends_at_its_goal() {
    holds_up(&[
        act(
            "left_click_drag",
            json!({"start_ref": "Knob", "ref": "Tray"}),
            "mousedown knob, mouseup tray, click ",
        ),
        act(
            "left_click_drag",
            json!({"start_ref": "Card", "ref": "Tray"}),
            "mousedown card, dragstart card, drop tray, dragend card, mouseup tray",
        ),
    ])
    .await;
}
