//! The person decides which sites agents may use.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Picture, Tab, Web, host, listed_tabs};
use kit::{Agent, eventually};

in_both_modes!(
    a_new_site_asks_once_always_or_never,
    redirects_and_frames_ask_too,
    a_slow_answer_is_awaited_with_no_second_question,
    a_refused_site_stays_unread_by_every_tool,
    a_refused_frame_is_neither_read_nor_pictured_nor_touched,
);

async fn asking(mode: Mode) -> (Tab, Person, Web) {
    let browser = Browser::start(mode, &[("BRIDGE_SITES", "ask")], &[]);
    (
        Tab::open(&browser).await,
        Person::at(&browser).await,
        Web::serve().await,
    )
}

async fn a_new_site_asks_once_always_or_never(mode: Mode) {
    let (tab, mut person, web) = asking(mode).await;
    let other = Tab::open(&tab.browser).await;
    let going = |tab: &Tab, site| {
        tab.call(
            "navigate",
            json!({"url": web.url(site, &format!("shop.html?{site}"))}),
        )
    };
    for (site, label) in [
        ("once", "Allow once"),
        ("always", "Always allow"),
        ("never", "Never"),
    ] {
        let call = going(&tab, site);
        person.answer(&web.site(site), label).await;
        assert_eq!(call.await.is_error(), site == "never");
    }
    going(&tab, "once").await.assert_ok();
    going(&other, "always").await.assert_ok();
    for site in ["never", "sub.never"] {
        going(&other, site)
            .await
            .assert_says("has refused")
            .assert_says("did not run");
    }
    assert_eq!(web.requests().count(|path| path.contains("never")), 0);

    // "Once" was for the first session, and closing the window is neither yes nor no.
    let call = going(&other, "once");
    let window = person.question(&web.site("once")).await;
    person.close(window).await;
    assert!(call.await.assert_says("without an answer").is_error());
}

async fn redirects_and_frames_ask_too(mode: Mode) {
    let (tab, mut person, web) = asking(mode).await;
    let framed = web.url(
        "landing",
        &format!("nested.html?frame={}", web.url("embedded", "inner.html")),
    );
    let going = tab.call(
        "navigate",
        json!({"url": web.url("start", &format!("redirect?{framed}"))}),
    );
    person.answer(&web.site("start"), "Allow once").await;
    person.question(&web.site("landing")).await;
    assert_eq!(web.requests().count(|path| path.contains("nested")), 0);
    assert!(!going.is_answered());
    person.answer(&web.site("landing"), "Allow once").await;
    going.await.assert_says("Title: Nested");

    let reading = tab.call("get_page_text", json!({}));
    person.answer(&web.site("embedded"), "Allow once").await;
    reading.await.assert_says("embedded button");
}

async fn a_slow_answer_is_awaited_with_no_second_question(mode: Mode) {
    let (first, mut person, web) = asking(mode).await;
    let relay = || first.browser.relay().env("BRIDGE_SESSION", "slow");
    let tab = Tab::open_with(&first.browser, relay()).await;
    let hasty = Agent::start(relay().env("BRIDGE_CALL_TIMEOUT", "8s")).await;
    let going = json!({"tabId": tab.id, "url": web.url("slow", "shop.html")});
    let reply = eventually("the call to get as far as asking", async || {
        Some(hasty.call("navigate", going.clone()).await)
            .filter(|reply| reply.text().contains("waiting for approval"))
    })
    .await;
    assert!(reply.assert_says("did not run").is_error());
    assert_eq!(web.requests().len(), 0);

    let retry = tab.agent.call_with_progress("navigate", going, "p");
    tab.agent
        .inbox
        .find("progress", |message| {
            message["params"]["message"] == "waiting for approval"
        })
        .await;
    let window = person.question(&web.site("slow")).await;
    assert_eq!(
        person
            .reads(&window, host("slow"))
            .await
            .matches(host("slow"))
            .count(),
        1
    );
    assert_eq!(person.targets("ui/ask.html").await.len(), 1);

    // The window is a tab like any other, but of no session.
    let id = person
        .browser("chrome.tabs.query({windowType: 'popup'}).then(([tab]) => tab.id)")
        .await;
    let asked = first.with_id(id.as_u64().unwrap());
    asked
        .fails(
            "computer",
            json!({"action": "key", "text": "Tab Enter"}),
            "not one of",
        )
        .await;
    assert!(!retry.is_answered());
    person.answer(&web.site("slow"), "Allow once").await;
    retry.await.assert_says("Title: Shop");
}

async fn a_refused_site_stays_unread_by_every_tool(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::start(mode, &[], &[]));
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let (private, shop) = (web.url("bank", "private.html"), web.url("a", "shop.html"));
    let image = tab.screenshot().await.id;
    tab.go(&private).await;
    tab.click("Open a blank tab").await;
    eventually("the blank tab", async || {
        listed_tabs(&tab.agent).await.get(1).copied()
    })
    .await;
    let popup = person.open_popup().await;
    person.list_site(&popup, host("bank"), "Refuse").await;
    let loads = web.requests().count(|path| path == "/private.html");

    let mut told = String::new();
    let dropping = (
        "upload_image",
        json!({"imageId": image, "coordinate": [9, 9]}),
    );
    for (tool, arguments) in tab.every_tool().into_iter().chain([dropping]) {
        told += &tab.fails(tool, arguments, "has refused").await;
    }
    told += &tab
        .agent
        .call("tabs_context_mcp", json!({}))
        .await
        .assert_says("refused")
        .text();

    // From an allowed page: history, logs, requests, frames, scripted moves and redirects.
    told += &tab.go(&shop).await;
    told += &tab
        .fails("navigate", json!({"url": "back"}), "has refused")
        .await;
    let data = web.url("bank", "open-data");
    assert_eq!(
        tab.js(&format!(
            "fetch({data:?}).then((reply) => reply.text(), () => 'blocked')"
        ))
        .await,
        "blocked"
    );
    tab.js(&format!("new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), {{src: {private:?}, onload}})))")).await;
    for tool in [
        "read_console_messages",
        "read_network_requests",
        "read_page",
        "get_page_text",
    ] {
        told += &tab.ok(tool, json!({})).await;
    }
    assert!(tab.screenshot().await.share(0xff00ff) == 0.0);
    told += &tab.script(&format!("location = {private:?}")).await.text();
    let redirect = json!({"url": web.url("a", &format!("redirect?{private}"))});
    told += &tab.fails("navigate", redirect, "has refused").await;
    tab.go(&shop).await;
    let refusal = "did not get to load";
    let heard = told.matches(refusal).count();
    told += &tab.script("history.go(2 - history.length)").await.text();
    eventually("the step back to be refused", async || {
        told += &tab.text().await;
        (told.matches(refusal).count() > heard).then_some(())
    })
    .await;
    assert!(tab.text().await.contains("Fruit"));
    told += &tab
        .with_id(listed_tabs(&tab.agent).await[1])
        .fails("get_page_text", json!({}), "has refused")
        .await;

    assert!(!told.contains("classified"), "{told}");
    assert_eq!(web.requests().count(|path| path == "/private.html"), loads);
    assert_eq!(web.requests().count(|path| path == "/touched"), 0);
}

async fn a_refused_frame_is_neither_read_nor_pictured_nor_touched(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::start(mode, &[], &[]));
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    // One frame runs in the page's own process, and one in another.
    let frames = ["bank.shop", "bank"].map(|site| web.url(site, "private.html"));
    let page = web.url(
        "shop",
        &format!("nested.html?frame={}&frame={}", frames[0], frames[1]),
    );
    tab.go(&page).await;
    let entry = tab.find("Entry").await;
    tab.act("scroll_to", json!({"ref": entry})).await;
    assert!(tab.screenshot().await.share(0xff00ff) > 0.0);
    assert!(
        tab.ok("read_console_messages", json!({}))
            .await
            .contains("classified")
    );
    tab.ok("gif_creator", json!({"action": "start_recording"}))
        .await;
    let popup = person.open_popup().await;
    person.list_site(&popup, host("bank"), "Refuse").await;
    person.list_site(&popup, host("bank.shop"), "Refuse").await;

    let mut told = tab.ok("find", json!({"query": "entry text"})).await;
    for tool in [
        "read_page",
        "get_page_text",
        "read_console_messages",
        "read_network_requests",
    ] {
        told += &tab.ok(tool, json!({})).await;
    }
    assert!(
        told.contains("Outer text") && !told.contains("classified"),
        "{told}"
    );
    tab.fails("read_page", json!({"ref_id": entry}), "refused")
        .await;
    tab.fails("form_input", json!({"ref": entry, "value": "x"}), "refused")
        .await;
    for (tool, arguments) in tab
        .every_tool()
        .into_iter()
        .filter(|(tool, _)| *tool == "computer")
    {
        tab.fails(tool, arguments, "holds a frame").await;
    }
    tab.act("wait", json!({"duration": 0})).await;
    assert!(
        tab.ok("gif_creator", json!({"action": "stop_recording"}))
            .await
            .contains("1 frame.")
    );
    assert_eq!(web.requests().count(|path| path == "/touched"), 0);

    tab.go(&page).await;
    tab.js("scrollTo(0, 2000)").await;
    let shot = tab.call("computer", json!({"action": "screenshot"})).await;
    assert!(Picture::of(&shot).share(0xff00ff) == 0.0);
}
