//! The person's controls.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, host, listed_tabs};
use kit::{Agent, eventually};

in_both_modes!(
    the_popup_shows_sessions_as_text_and_can_pause_and_end_them,
    the_person_hands_over_a_tab_and_edits_the_site_list,
    the_person_names_and_chooses_the_browser,
    the_debugger_lets_go_of_an_idle_tab,
);

async fn named_session(mode: Mode) -> (Tab, Person, Web) {
    let (web, browser) = (Web::serve().await, Browser::start(mode, &[], &[]));
    let tab = Tab::open_with(&browser, browser.relay().env("BRIDGE_SESSION", "shopper")).await;
    tab.go(&web.url("a", "shop.html")).await;
    (tab, Person::at(&browser).await, web)
}

async fn the_popup_shows_sessions_as_text_and_can_pause_and_end_them(mode: Mode) {
    let (tab, mut person, web) = named_session(mode).await;
    let popup = person.open_popup().await;
    let title = "<img src=x onerror=alert(1)>";
    tab.js(&format!("document.title = {title:?}")).await;
    let shown = person.reads(&popup, title).await;
    for words in ["shopper", "local", "Not shared", &web.site("a")] {
        assert!(shown.contains(words), "{shown}");
    }
    assert_eq!(person.evaluate(&popup, "document.images.length").await, 0);

    let waiting = tab.script("fetch('/waiting'); new Promise(() => {})");
    web.requests()
        .find("the script", |path| path == "/waiting")
        .await;
    person.press(&popup, "", "Pause all").await;
    assert!(waiting.await.assert_says("paused").is_error());
    assert!(
        tab.script("bought.push(1)")
            .await
            .assert_says("paused")
            .assert_says("did not run")
            .is_error()
    );
    person.press(&popup, "", "Resume").await;
    person.reads(&popup, "Pause all").await;
    assert_eq!(tab.js("bought.length").await, "0");

    person.press(&popup, "shopper", "End").await;
    person.sees_closed(tab.id).await;
    assert!(
        tab.agent
            .call("tabs_create_mcp", json!({}))
            .await
            .assert_says("ended this session")
            .is_error()
    );
    person.press(&popup, "shopper", "Let back").await;
    person.reads(&popup, "Hand it this tab").await;
    assert_eq!(tab.sibling().await.js("location.href").await, "about:blank");
}

async fn the_person_hands_over_a_tab_and_edits_the_site_list(mode: Mode) {
    let (tab, mut person, web) = named_session(mode).await;
    let popup = person.open_popup().await;
    let front = tab.with_id(person.front_tab().await);
    let show = |url: &str| format!("chrome.tabs.update({}, {{url: {url:?}}})", front.id);
    let shows = |title: &str| {
        format!(
            "chrome.tabs.get({}).then((tab) => tab.title === {title:?})",
            front.id
        )
    };
    person
        .browser(&show(&web.url("mine", "controls.html")))
        .await;
    person.until(&shows("Controls")).await;
    front.fails("get_page_text", json!({}), "not one of").await;
    person.press(&popup, "shopper", "Hand it this tab").await;
    person.reads(&popup, "Controls").await;
    assert_eq!(listed_tabs(&tab.agent).await, [tab.id, front.id]);
    front.fill("Name", "Ada").await;

    person.list_site(&popup, host("mine"), "Refuse").await;
    front.fails("get_page_text", json!({}), "has refused").await;
    person.press(&popup, host("mine"), "Remove").await;
    front.until("form.name.value === 'Ada'").await;
    person.type_into(&popup, "site", "not a site").await;
    person.press(&popup, "", "Allow").await;
    person.reads(&popup, "Enter a site such as").await;

    // The person takes the handed tab to a browser page.
    person.browser(&show("chrome://version/")).await;
    person.until(&shows("About Version")).await;
    for (tool, arguments) in front.every_tool() {
        front.fails(tool, arguments, "always refused").await;
    }
    assert!(
        front
            .go(&web.url("a", "shop.html"))
            .await
            .contains("Title: Shop")
    );
}

async fn the_person_names_and_chooses_the_browser(mode: Mode) {
    let (tab, mut person, _web) = named_session(mode).await;
    let popup = person.open_popup().await;
    person.type_into(&popup, "name", "Büro").await;
    eventually("the name", async || {
        tab.agent
            .call("list_connected_browsers", json!({}))
            .await
            .text()
            .contains("Büro")
            .then_some(())
    })
    .await;
    for (label, chosen) in [("Not this one", false), ("Use this browser", true)] {
        let asking = tab.agent.call("choose_browser", json!({}));
        person.answer("use this browser?", label).await;
        assert_eq!(asking.await.is_error(), !chosen);
    }
}

async fn the_debugger_lets_go_of_an_idle_tab(mode: Mode) {
    let (tab, mut person, _web) = named_session(mode).await;
    let attached = format!(
        "chrome.debugger.getTargets().then((all) => all.find((one) => one.tabId === {}).attached)",
        tab.id
    );
    assert_eq!(person.browser(&attached).await, true);
    let gift = tab.find("Gift wrap").await;
    let popup = person.open_popup().await;
    person.type_into(&popup, "idle", "1").await;
    person
        .until("chrome.storage.local.get().then(({settings}) => settings.value.idleSeconds === 1)")
        .await;
    tab.js("console.log('said once')").await;
    person
        .until(&format!("{attached}.then((held) => !held)"))
        .await;

    tab.act("left_click", json!({"ref": gift})).await;
    assert_eq!(tab.js("bought.join()").await, "gift");
    assert!(
        tab.ok("read_console_messages", json!({"pattern": "said"}))
            .await
            .contains("1 of 1")
    );
}

#[tokio::test]
async fn an_ended_agent_stays_out_when_its_client_restarts_the_server() {
    let browser = Browser::start(Mode::Headless, &[], &[]);
    let start = |name, folder| {
        let relay = browser.relay().current_dir(browser.sandbox.folder(folder));
        Agent::start_as(name, relay)
    };
    let new_tab = |agent: &Agent| agent.call("tabs_create_mcp", json!({}));
    let mut agent = start("shopper", "shop").await;
    new_tab(&agent).await.assert_ok();
    let mut person = Person::at(&browser).await;
    let popup = person.open_popup().await;
    person.press(&popup, "shopper", "End").await;
    person.reads(&popup, "Let back").await;

    for is_killed in [false, true] {
        if is_killed {
            agent.process.kill().await;
        } else {
            agent.close_stdin();
            agent.process.exit().await;
        }
        agent = start("shopper", "shop").await;
        let refused = new_tab(&agent).await;
        refused
            .assert_outcome("not_sent")
            .assert_says("ended this session");
    }
    for (name, folder) in [("reviewer", "shop"), ("shopper", "elsewhere")] {
        new_tab(&start(name, folder).await).await.assert_ok();
    }
    // The killed relay's row goes a moment later, and a press on it would be lost with it.
    eventually("one row for the ended agent", async || {
        let shown = person.reads(&popup, "Let back").await;
        (shown.matches("Let back").count() == 1).then_some(())
    })
    .await;
    person.press(&popup, "shopper", "Let back").await;
    eventually("the agent to be let back", async || {
        (!new_tab(&agent).await.is_error()).then_some(())
    })
    .await;
    new_tab(&start("shopper", "shop").await).await.assert_ok();
}
