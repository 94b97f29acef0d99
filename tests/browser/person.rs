//! What the person sees of an agent, and what an agent can ask of them.

use kit::Agent;
use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web};

mod controls;
mod keyboard;
mod limits;
mod log;
mod new_tabs;
mod showing;

in_both_modes!(
    the_person_sees_who_asks_and_what_it_has_done,
    an_agent_hands_its_tab_to_the_person,
);

/// A session of Codex on a site that the person has just allowed once.
async fn allowed_once(mode: Mode) -> (Tab, Person, Web) {
    let (web, browser) = (
        Web::serve().await,
        Browser::start(mode, &[("BRIDGE_SITES", "ask")], &[]),
    );
    let tab = Tab::open_for(
        &browser,
        Agent::start_as("codex-mcp-client", browser.relay()).await,
    )
    .await;
    let mut person = Person::at(&browser).await;
    let going = tab.call("navigate", json!({"url": web.url("a", "controls.html")}));
    person.question("Codex wants to read").await;
    person
        .until(
            "chrome.tabGroups.query({}).then(([group]) => group.title === 'Codex is asking you')",
        )
        .await;
    person
        .until("chrome.notifications.getAll().then((all) => 'question' in all)")
        .await;
    person.answer("Codex", "Allow once").await;
    going.await.assert_ok();
    person
        .until("chrome.tabGroups.query({}).then(([group]) => group.title === 'Codex')")
        .await;
    (tab, person, web)
}

async fn the_person_sees_who_asks_and_what_it_has_done(mode: Mode) {
    let (tab, mut person, web) = allowed_once(mode).await;
    tab.act(
        "type",
        json!({"ref": tab.find("Name").await, "text": "hunter2"}),
    )
    .await;
    let stale = tab.call(
        "computer",
        json!({"action": "left_click", "ref": "ref_999"}),
    );
    stale.await.assert_outcome("not_sent");
    let popup = person.open_popup().await;
    let shown = person.reads(&popup, "did not run").await;
    for words in [
        "Codex",
        "allowed once",
        "left click",
        "type textbox \"Name\"",
        &web.site("a"),
    ] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    assert!(!shown.contains("hunter2"), "{shown}");

    person.press(&popup, "allowed once", "Take back").await;
    person.until("chrome.storage.session.get('sessions').then(({sessions}) => !sessions.value[0].once.length)").await;
    let reading = tab.call("get_page_text", json!({}));
    person.question("Codex wants to read").await;
    // "Cancel" on the debugging bar, first in the question window and then in the browser's own.
    let cancel_in = |kind: &str| {
        format!(
            "chrome.windows.getAll({{populate: true}}).then(async (all) => {{
                const {{id}} = all.find((one) => {kind});
                await chrome.windows.update(id, {{focused: true}});
                while (!(await chrome.windows.get(id)).focused);
                chrome.debugger.onDetach.dispatch({{tabId: -1}}, 'canceled_by_user');
            }})"
        )
    };
    person
        .browser(&cancel_in("one.tabs[0].url.endsWith('ask.html')"))
        .await;
    reading.await.assert_says("closed the question");
    tab.agent
        .call("tabs_context_mcp", json!({}))
        .await
        .assert_ok();

    person
        .browser("chrome.tabs.create({url: 'chrome://extensions/'})")
        .await;
    let extensions = person.look_at("chrome://extensions/").await;
    let warnings = "chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})
        .then(() => chrome.developerPrivate.getExtensionsInfo())
        .then((all) => all.find(({name}) => name === 'tabrelay'))
        .then((ours) => [...ours.installWarnings, ...ours.manifestErrors])";
    let found = kit::eventually("the extensions page", async || {
        Some(person.evaluate(&extensions, warnings).await).filter(|found| found.is_array())
    });
    assert_eq!(found.await, json!([]));
}

async fn an_agent_hands_its_tab_to_the_person(mode: Mode) {
    let (tab, mut person, web) = allowed_once(mode).await;
    let message = "<b>Sign in</b>, please";
    let asking = tab.call("ask_person", json!({"message": message}));
    let window = person.question(message).await;
    let shown = person.reads(&window, "The agent wrote this").await;
    assert!(shown.contains(&web.site("a")), "{shown}");
    assert_eq!(person.front_tab().await, tab.id);

    // An answer that comes while no call waits goes to the next, and the person is asked once.
    tab.agent.cancel(&asking);
    tab.js("document.title = 'Signed in'").await;
    person.press(&window, message, "Done").await;
    person
        .until("chrome.action.getBadgeText({}).then((text) => !text)")
        .await;
    let done = tab.ok("ask_person", json!({"message": message})).await;
    assert!(
        done.contains("\"Done\"") && done.contains("Signed in"),
        "{done}"
    );

    let asking = tab.call("ask_person", json!({"message": message}));
    person.answer(message, "Can't").await;
    assert!(asking.await.assert_says("Can't").is_error());

    let asking = tab.call("ask_person", json!({"message": "Once more"}));
    person.question("Once more").await;
    person
        .browser(&format!("chrome.tabs.remove({})", tab.id))
        .await;
    assert!(
        asking
            .await
            .assert_says("not one of this session")
            .is_error()
    );
}
