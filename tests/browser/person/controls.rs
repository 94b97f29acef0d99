//! The extension's own pages work by the keyboard alone.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Screen, Tab, Web, host, listed_tabs};
use kit::eventually;

const CONTROLS: &str = "[...document.querySelectorAll('button, input, select, summary, a')]
    .filter((one) => one.checkVisibility() && !one.disabled)";

/// Presses Tab as often as the page has controls, and requires that each had the focus and showed that.
async fn assert_tab_reaches_all(person: &mut Person, screen: &Screen) {
    let emulation = "Emulation.setFocusEmulationEnabled";
    person
        .send(Some(screen), emulation, json!({"enabled": true}))
        .await;
    let is_ready = async || {
        (person
            .evaluate(screen, "!document.querySelector('button:disabled')")
            .await
            == true)
            .then_some(())
    };
    eventually("the page's buttons", is_ready).await;
    let start = format!(
        "window.reached = new Set();
        addEventListener('keydown', () => reached.add(getComputedStyle(document.activeElement).outlineStyle !== 'none' && document.activeElement));
        {CONTROLS}.length"
    );
    let count = person.evaluate(screen, &start).await.as_u64().unwrap();
    assert!(count > 0);
    for _ in 0..count + 3 {
        let key = json!({"type": "rawKeyDown", "key": "Tab", "windowsVirtualKeyCode": 9});
        person
            .send(Some(screen), "Input.dispatchKeyEvent", key)
            .await;
    }
    let missed =
        format!("{CONTROLS}.filter((one) => !reached.has(one)).map((one) => one.outerHTML)");
    assert_eq!(person.evaluate(screen, &missed).await, json!([]));
}

#[tokio::test]
async fn the_keyboard_reaches_every_control_and_can_show_a_tab() {
    let browser = Browser::start(Mode::Headless, &[("BRIDGE_SITES", "ask")], &[]);
    let (web, tab) = (Web::serve().await, Tab::open(&browser).await);
    let mut person = Person::at(&browser).await;
    let going = tab.call("navigate", json!({"url": web.url("a", "shop.html")}));
    let question = person.question(host("a")).await;
    assert_tab_reaches_all(&mut person, &question).await;
    person.answer(host("a"), "Always allow").await;
    going.await.assert_ok();

    let front = person.front_tab().await;
    let url = web.url("mine", "login.html?mine");
    person
        .browser(&format!("chrome.tabs.update({front}, {{url: {url:?}}})"))
        .await;
    let page = person.look_at("?mine").await;
    person.reads(&page, "Password").await;
    let popup = person.open_popup().await;
    person.reads(&popup, "always").await;
    assert_tab_reaches_all(&mut person, &popup).await;
    person.press(&popup, "", "Show this tab to an agent").await;
    let has_joined = async || listed_tabs(&tab.agent).await.contains(&front).then_some(());
    eventually("the tab", has_joined).await;
    assert!(tab.with_id(front).text().await.contains("Password"));

    person.press(&popup, "", "Open the log").await;
    let log = person.look_at("ui/log.html").await;
    person.reads(&log, "entries").await;
    assert_tab_reaches_all(&mut person, &log).await;
}
