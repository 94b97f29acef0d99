//! The person shows an agent a page, points at things in it, and pauses all agents.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Screen, Tab, Web, listed_tabs};
use kit::{Agent, eventually};

/// Clicks on an element once the picker is on, which the browser shows by a highlight that the page cannot see.
async fn point_at(person: &mut Person, browser: &Browser, page: &Screen, id: &str) {
    // The browser's debugging bar slides in meanwhile and moves the page, so the element is made larger than that.
    let middle = format!(
        "{id}.style = 'position: fixed; left: 300px; top: 50px; width: 300px; height: 300px';
        [screenX + 450, screenY + outerHeight - innerHeight + 200].map(Math.round).join(' ')"
    );
    person
        .until("chrome.action.getTitle({}).then((title) => title.includes('Click on'))")
        .await;
    let middle = person.evaluate(page, &middle).await;
    xdotool(
        browser,
        &format!(
            "mousemove {} mousemove_relative 5 5 click 1",
            middle.as_str().unwrap()
        ),
    )
    .await;
    person
        .until("chrome.action.getTitle({}).then((title) => title === 'tabrelay')")
        .await;
}

async fn xdotool(browser: &Browser, words: &str) {
    let program = browser
        .sandbox
        .program("xdotool")
        .env("DISPLAY", &browser.display);
    program.args(words.split(' ')).output().await;
}

#[tokio::test]
async fn one_gesture_shows_a_page_or_an_element_to_an_agent_that_has_yet_to_start() {
    let (web, browser) = (
        Web::serve().await,
        Browser::start(Mode::Headed, &[("BRIDGE_SITES", "ask")], &[]),
    );
    let _manager = browser
        .sandbox
        .program("openbox")
        .env("DISPLAY", &browser.display)
        .spawn();
    let mut person = Person::at(&browser).await;
    let (front, url) = (
        person.front_tab().await,
        web.url("mine", "orders-to-cancel.html"),
    );
    person
        .browser(&format!("chrome.tabs.update({front}, {{url: {url:?}}})"))
        .await;
    let page = person.look_at("orders-to-cancel.html").await;
    person.reads(&page, "nine days").await;
    person
        .evaluate(&page, "getSelection().selectAllChildren(terms.children[0])")
        .await;
    let press = async |person: &mut Person, keys: &str, effect: &str| {
        eventually(keys, async || {
            xdotool(
                &browser,
                &format!("search --name Orders windowactivate --sync key --window 0 {keys}"),
            )
            .await;
            (person.browser(effect).await == true).then_some(())
        })
        .await;
    };
    let is_waiting =
        format!("chrome.action.getBadgeText({{tabId: {front}}}).then((text) => text === 'look')");
    press(&mut person, "alt+shift+s", &is_waiting).await;

    let agent = Agent::start(browser.relay()).await;
    agent
        .call("tabs_context_mcp", json!({}))
        .await
        .assert_says(&format!("has shown you tab {front}"));
    let tab = Tab {
        id: front,
        agent: agent.into(),
        browser: browser.clone(),
    };
    assert!(
        tab.text()
            .await
            .contains("Selected on the page: \"nine days\"")
    );

    let asking = tab.call(
        "ask_person",
        json!({"message": "Which order?", "pick": true}),
    );
    person.question("Which order?").await;
    person.browser(&format!("chrome.tabs.get({front}).then(({{windowId}}) => chrome.windows.update(windowId, {{focused: true}}))")).await;
    point_at(&mut person, &browser, &page, "two").await;
    let said = asking
        .await
        .assert_says("pointed at:\nbutton \"Cancel\"")
        .text();
    assert_eq!(tab.js("heard.join()").await, "");
    let reference = &said[said.find("ref_").unwrap()..];
    tab.act("left_click", json!({"ref": reference.split(']').next()}))
        .await;
    assert_eq!(tab.js("done.join()").await, "Order 2");

    // Beside another agent, a tab goes to one only with the person's yes.
    let other = Agent::start(browser.relay()).await;
    other
        .call("tabs_context_mcp", json!({}))
        .await
        .assert_says("Show this page to an agent");
    let opening = format!(
        "chrome.tabs.create({{url: {:?}}}).then((tab) => tab.id)",
        format!("{url}?second")
    );
    let second = person.browser(&opening).await.as_u64().unwrap();
    let page = person.look_at("?second").await;
    person.reads(&page, "nine days").await;
    person.browser(&format!("chrome.tabs.get({second}).then((tab) => chrome.contextMenus.onClicked.dispatch({{menuItemId: 'point'}}, tab))")).await;
    point_at(&mut person, &browser, &page, "reason").await;
    other
        .call("tabs_context_mcp", json!({}))
        .await
        .assert_says("being asked");
    person
        .answer("the tab that you showed", "Refuse this")
        .await;
    assert_eq!(listed_tabs(&tab.agent).await, [front]);
    person.answer("the tab that you showed", "Allow this").await;
    eventually("the tab", async || {
        listed_tabs(&tab.agent)
            .await
            .contains(&second)
            .then_some(())
    })
    .await;
    assert!(listed_tabs(&other).await.is_empty());
    let text = tab.with_id(second).text().await;
    assert!(text.contains("pointed at:\ntextbox \"Reason\""), "{text}");

    let is_paused = "chrome.storage.local.get().then(({settings}) => settings.value.paused)";
    press(&mut person, "alt+shift+q", is_paused).await;
    tab.fails("get_page_text", json!({}), "paused").await;
}

#[tokio::test]
async fn the_group_of_a_forgotten_session_is_dissolved_and_the_persons_own_stays() {
    let browser = Browser::start(Mode::Headless, &[], &[]);
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let front = person.front_tab().await;
    person.browser(&format!("chrome.tabs.group({{tabIds: {front}}}).then((id) => chrome.tabGroups.update(id, {{title: 'Mine'}}))")).await;
    person
        .until(
            "chrome.storage.local.get().then(({groups}) => groups?.value.join() === 'blue test')",
        )
        .await;
    // Like a restart of the browser, this starts a worker with no sessions, and leaves the groups.
    person.browser("chrome.storage.session.clear()").await;
    let worker = person.worker().await;
    person.close(worker).await;
    eventually("a worker without sessions", async || {
        person
            .send(None, "Target.createTarget", json!({"url": "about:blank"}))
            .await;
        (tab.agent
            .call("tabs_context_mcp", json!({}))
            .await
            .text()
            .contains("no tabs"))
        .then_some(())
    })
    .await;
    person.until("chrome.tabGroups.query({}).then((all) => all.map(({title}) => title).join() === 'Mine')").await;
    person
        .until(&format!("chrome.tabs.get({}).then(Boolean)", tab.id))
        .await;
    // Or a group that the person names alike would be dissolved at the next start.
    person
        .until("chrome.storage.local.get().then(({groups}) => !groups.value.length)")
        .await;
}
