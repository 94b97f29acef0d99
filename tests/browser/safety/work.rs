//! Unsaved work, and the tabs that are the person's.

use serde_json::{Value, json};

use super::{asking, persons_tab};
use crate::rig::{Mode, Person, Tab, listed_tabs};
use kit::eventually;

in_both_modes!(unsaved_work_and_the_persons_tabs_stay);

async fn letter_in(person: &mut Person, ending: &str) -> Value {
    let screen = person.look_at(ending).await;
    person.evaluate(&screen, "letter.value").await
}

async fn unsaved_work_and_the_persons_tabs_stay(mode: Mode) {
    let (clean, mut person, web) = asking(mode).await;
    let letter = |name: &str| web.url("a", &format!("letter.html?{name}"));
    let written = async |name: &str| {
        let tab = clean.sibling().await;
        tab.go(&letter(name)).await;
        tab.fill("Letter", "Dear Ann").await;
        tab
    };
    let force = json!({"force": true});

    let forced = written("forced").await;
    let front = person.front_tab().await;
    let refusal = forced.call("tabs_close_mcp", json!({})).await;
    refusal
        .assert_outcome("not_sent")
        .assert_says("force: true");
    eventually("the person's tab to be in front", async || {
        (person.front_tab().await == front).then_some(())
    })
    .await;
    assert_eq!(forced.js("letter.value").await, "Dear Ann");
    forced.ok("tabs_close_mcp", force.clone()).await;
    person.sees_closed(forced.id).await;

    let draft = written("draft").await;
    if mode == Mode::Headless {
        draft.js("freeze(7000)").await;
        web.requests()
            .find("the freeze", |path| path == "/frozen")
            .await;
        let leaving = draft.call("navigate", json!({"url": letter("next")}));
        let closing = async { draft.call("tabs_close_mcp", json!({})).await };
        leaving
            .await
            .assert_outcome("not_sent")
            .assert_says("too busy");
        closing
            .await
            .assert_outcome("not_sent")
            .assert_says("force: true");
    }

    // A handed tab, in a window of its own.
    let opening = format!(
        "chrome.windows.create({{url: {:?}}}).then(({{tabs}}) => tabs[0])",
        letter("handed")
    );
    let theirs = person.browser(&opening).await;
    let handed = clean.with_id(theirs["id"].as_u64().unwrap());
    let popup = person.open_popup().await;
    person.press(&popup, "", "Hand it this tab").await;
    let listed = eventually("the handed tab", async || {
        let listed = clean.agent.call("tabs_context_mcp", json!({})).await.text();
        listed.contains("?handed").then_some(listed)
    })
    .await;
    assert_eq!(listed.matches(r#""handed":true"#).count(), 1, "{listed}");
    let now = person
        .browser(&format!("chrome.tabs.get({})", handed.id))
        .await;
    assert_eq!(now["windowId"], theirs["windowId"]);
    handed
        .fails("tabs_close_mcp", json!({}), "force: true")
        .await;
    handed.ok("tabs_close_mcp", force).await;

    // The person types in a pop-up that would close without asking.
    persons_tab(&mut person, &letter("elsewhere")).await;
    clean.go(&letter("clean")).await;
    let before = listed_tabs(&clean.agent).await;
    clean.click("Reply").await;
    let reply: Tab = clean.with_id(*listed_tabs(&clean.agent).await.last().unwrap());
    assert!(!before.contains(&reply.id));
    let screen = person.look_at("?reply").await;
    person.reads(&screen, "Copy link").await;
    eventually("the typing to be heard of", async || {
        person.type_into(&screen, "subject", "Re: lunch").await;
        let stored = format!("chrome.storage.session.get('sessions').then(({{sessions}}) => sessions.value[0].tabs.find((tab) => tab.tabId === {}).hasInput)", reply.id);
        (person.browser(&stored).await == true).then_some(())
    })
    .await;

    let (clean_id, kept) = (clean.id, [draft.id, reply.id]);
    let _browser = clean.browser.clone();
    drop((clean, forced, draft, handed, reply));
    person.sees_closed(clean_id).await;
    for id in kept {
        let given_back = format!(
            "chrome.tabs.get({id}).then((tab) => tab.autoDiscardable && tab.groupId === -1)"
        );
        person.until(&given_back).await;
    }
    assert_eq!(letter_in(&mut person, "?draft").await, "Dear Ann");
    assert_eq!(person.evaluate(&screen, "subject.value").await, "Re: lunch");
}
