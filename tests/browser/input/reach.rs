//! What a person can press is pressed, and pressing leaves nothing behind in the page.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, visit};

in_both_modes!(
    a_control_that_a_person_can_reach_is_pressed,
    a_frame_that_runs_no_scripts_gets_no_errors,
    actions_leave_no_listeners_and_a_page_keeps_its_own_fetch,
);

async fn a_control_that_a_person_can_reach_is_pressed(mode: Mode) {
    let (tab, _web) = visit(mode, "out-of-reach.html").await;
    for control in ["Week 14", "Week 3", "Stay", "Owner", "Licence"] {
        tab.click(control).await;
    }
    let veiled = json!({"action": "left_click", "ref": tab.find("Coupon").await});
    tab.fails("computer", veiled, "is in the way").await;
    let pressed = tab.js("pressed.join()").await;
    assert_eq!(pressed, "14,3,Stay,owner,licence");
}

async fn a_frame_that_runs_no_scripts_gets_no_errors(mode: Mode) {
    let (tab, _web) = visit(mode, "out-of-reach.html").await;
    let opened = tab.click("Earlier mail").await;
    assert!(opened.contains("Dear all"), "{opened}");
    let reply = json!({"ref": tab.find("Reply").await, "text": "Thanks"});
    tab.act("type", reply).await;
    let console = tab.ok("read_console_messages", json!({})).await;
    assert!(!console.contains("script execution"), "{console}");
}

async fn actions_leave_no_listeners_and_a_page_keeps_its_own_fetch(mode: Mode) {
    let web = Web::serve().await;
    // A site of its own has a process of its own, whose listeners are counted.
    let (tab, url) = (
        Tab::open(&Browser::shared(mode)).await,
        web.url("counted", "every-input.html?counted"),
    );
    tab.go(&url).await;
    tab.js(
        "const plain = fetch;
        window.fetch = (url) => Object.assign(plain(url), {mark: 'kept'});
        document.querySelector('button').onclick = () => { window.mark = fetch('shop.html').mark }",
    )
    .await;
    let mut person = Person::at(&tab.browser).await;
    let page = person.look_at("?counted").await;
    let mut counts = Vec::new();
    for rounds in [1, 10] {
        for _ in 0..rounds {
            tab.act("left_click", json!({"ref": "Order"})).await;
            // An action watches this frame too, which must leave nothing behind once it has gone.
            tab.js("document.body.append(window.frame = document.createElement('iframe'))")
                .await;
            tab.act("type", json!({"ref": "Town", "text": "a"})).await;
            tab.js("frame.remove(); delete window.frame").await;
        }
        tab.js("0").await;
        person
            .send(Some(&page), "HeapProfiler.collectGarbage", json!({}))
            .await;
        let counters = person
            .send(Some(&page), "Memory.getDOMCounters", json!({}))
            .await;
        counts.push(counters["jsEventListeners"].as_u64().unwrap());
    }
    assert!(counts[1] <= counts[0], "{counts:?}");
    assert_eq!(tab.js("mark").await, "kept");
}
