//! Sites that are read only, or on which the person is asked before each action.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, host};

#[tokio::test]
async fn a_site_can_be_read_only_or_need_a_yes_for_each_control_as_it_was_shown() {
    let (web, browser) = (
        Web::serve().await,
        Browser::start(
            Mode::Headless,
            &[("BRIDGE_SITES", "ask"), ("BRIDGE_ACTION_LOG", "true")],
            &[],
        ),
    );
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let click = |target: &str| tab.call("computer", json!({"action": "left_click", "ref": target}));

    let url = web.url("a", "orders-to-cancel.html?read");
    tokio::join!(tab.go(&url), person.answer(host("a"), "Read only"));
    assert!(tab.text().await.contains("Order 2"));
    tab.act("scroll_to", json!({"ref": "Reason"})).await;
    for refused in [
        click("css=#one"),
        tab.call("computer", json!({"action": "key", "text": "Tab"})),
        tab.call("form_input", json!({"ref": "Reason", "value": "x"})),
        tab.script("one.click()"),
    ] {
        refused
            .await
            .assert_outcome("not_sent")
            .assert_says("read only");
    }
    let page = person.look_at("?read").await;
    assert_eq!(
        person.evaluate(&page, "heard.length + reason.value").await,
        "0"
    );

    let url = web.url("b", "orders-to-cancel.html?ask");
    tokio::join!(
        tab.go(&url),
        person.answer(host("b"), "Ask before each action")
    );
    let page = person.look_at("?ask").await;
    let row = |name: &str| format!("left click button \"Cancel\" in \"{name}\"");
    for answer in ["Allow this", "Refuse this"] {
        let clicking = click("Cancel in \"Order 2\"");
        person.answer(&row("Order 2"), answer).await;
        assert_eq!(clicking.await.is_error(), answer == "Refuse this");
    }
    // The row becomes another while the person reads the question, whether it is named or aimed at.
    let spot = "[one.getBoundingClientRect().x + 5, one.getBoundingClientRect().y + 5]";
    let spot = person.evaluate(&page, spot).await;
    for (mut aim, before, after) in [
        (json!({"ref": "css=#one"}), "Order 1", "Order 8"),
        (json!({"coordinate": spot}), "Order 8", "Order 9"),
    ] {
        aim["action"] = "left_click".into();
        let clicking = tab.call("computer", aim);
        let window = person.question(&row(before)).await;
        person
            .evaluate(&page, &format!("first.textContent = {after:?}"))
            .await;
        person.press(&window, before, "Allow this").await;
        person.answer(&row(after), "Refuse this").await;
        clicking
            .await
            .assert_outcome("not_sent")
            .assert_says("said no");
    }
    let typing = tab.call(
        "computer",
        json!({"action": "type", "ref": "Reason", "text": "too late"}),
    );
    person.answer("too late", "Allow this").await;
    typing.await.assert_ok();
    let script = tab.script("done + ' ' + reason.value");
    person.answer("reason.value", "Allow this").await;
    script.await.assert_says("Order 2 too late");
    let filling = tab.call(
        "fill_form",
        json!({"fields": {"Reason": "none"}, "submit": "Archive"}),
    );
    person.answer("fill form textbox", "Allow this").await;
    person.answer("fill form button", "Refuse this").await;
    filling.await.assert_says("was not pressed");
    for (tool, arguments, asked) in [
        ("computer", json!({"action": "key", "text": "End"}), "End"),
        (
            "computer",
            json!({"action": "left_click", "ref": "Archive"}),
            "Archive",
        ),
        (
            "computer",
            json!({"action": "dialog", "dialog": "accept"}),
            "Really archive?",
        ),
    ] {
        let acting = tab.call(tool, arguments);
        person.answer(asked, "Allow this").await;
        acting.await.assert_ok();
    }
    assert_eq!(
        person.evaluate(&page, "done.join()").await,
        "Order 2,archived"
    );
    let log = browser.tabrelay(&["log"]).output().await.stdout;
    assert!(
        log.contains("type textbox") && !log.contains("too late"),
        "{log}"
    );
}
