//! What a person can press is pressed, and pressing leaves nothing behind in the page.

use kit::eventually;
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
    let mut count = async || {
        person
            .send(Some(&page), "HeapProfiler.collectGarbage", json!({}))
            .await;
        let counters = person
            .send(Some(&page), "Memory.getDOMCounters", json!({}))
            .await;
        counters["jsEventListeners"].as_u64().unwrap()
    };
    let act = async |rounds| {
        for _ in 0..rounds {
            tab.act("left_click", json!({"ref": "Order"})).await;
            // An action watches this frame too, which must leave nothing behind once it has gone.
            tab.js("document.body.append(window.frame = document.createElement('iframe'))")
                .await;
            tab.act("type", json!({"ref": "Town", "text": "a"})).await;
            tab.js("frame.remove(); delete window.frame").await;
        }
        // A password manager's menu is a frame too, and opens at some time while a field has the focus.
        tab.js("document.activeElement.blur()").await;
    };
    act(1).await;
    let first = count().await;
    act(10).await;
    // An action tidies up after its reply, and a frame that has just gone can outlast one collection.
    eventually("no more listeners than after one round", async || {
        let now = count().await;
        println!("{first} listeners, and now {now}");
        (now <= first).then_some(())
    })
    .await;
    assert_eq!(tab.js("mark").await, "kept");
}
