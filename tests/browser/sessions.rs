//! Whose tab is whose, and what becomes of a session's tabs.

mod outages;

use std::sync::Arc;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, listed_tabs, visit};
use kit::{eventually, sockets_in};

in_both_modes!(
    another_sessions_tab_is_neither_listed_nor_usable,
    a_tab_that_a_page_opens_joins_its_session_in_the_background,
    tabs_and_refs_survive_the_host_and_the_worker,
    an_ended_session_leaves_only_what_the_person_looked_at,
    shell_calls_keep_their_tabs_between_runs,
);

async fn another_sessions_tab_is_neither_listed_nor_usable(mode: Mode) {
    let (theirs, web) = visit(mode, "private.html").await;
    let mine = Tab::open(&theirs.browser).await;
    assert_eq!(listed_tabs(&mine.agent).await, [mine.id]);
    let borrowed = mine.with_id(theirs.id);
    let moves = [
        ("navigate", json!({"url": web.url("a", "shop.html")})),
        ("tabs_close_mcp", json!({})),
    ];
    for (tool, arguments) in borrowed.every_tool().into_iter().chain(moves) {
        borrowed
            .fails(tool, arguments, "not one of this session's tabs")
            .await;
    }
    assert_eq!(theirs.js("document.title").await, "classified title");
    assert_eq!(web.requests().count(|path| path == "/touched"), 0);
}

async fn a_tab_that_a_page_opens_joins_its_session_in_the_background(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::start(mode, &[], &[]));
    let mut person = Person::at(&browser).await;
    let front = person.front_tab().await;
    let tab = Tab::open(&browser).await;
    tab.go(&web.url("a", "trouble.html")).await;
    for (count, opener) in [(1, "New tab"), (2, "Pop-up")] {
        tab.click(opener).await;
        let opened = tab.with_id(
            eventually("a new tab", async || {
                listed_tabs(&tab.agent).await.get(count).copied()
            })
            .await,
        );
        opened
            .until("document.readyState === 'complete' && document.title === 'Shop'")
            .await;
        opened.click("Help").await;
        opened.until("document.title === 'Pointer'").await;
        assert_eq!(person.front_tab().await, front);
    }

    // Dragging a tab out of the group takes it back.
    person
        .browser(&format!("chrome.tabs.ungroup({})", tab.id))
        .await;
    eventually("the tab to leave", async || {
        (!listed_tabs(&tab.agent).await.contains(&tab.id)).then_some(())
    })
    .await;
    tab.fails("get_page_text", json!({}), "not one of").await;
}

async fn tabs_and_refs_survive_the_host_and_the_worker(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::start(mode, &[], &[]));
    // This waits for the browser's start, so that the session under test need not.
    Tab::open(&browser).await;
    let tab = Tab::open_with(&browser, browser.relay().without("BRIDGE_WAIT")).await;
    tab.go(&web.url("a", "shop.html")).await;
    let gift = json!({"ref": tab.find("Gift wrap").await});
    let replaced = async |old: &std::path::PathBuf| {
        eventually("a new host", async || {
            sockets_in(&browser.sockets)
                .into_iter()
                .find(|new| new != old)
        })
        .await
    };

    let first = sockets_in(&browser.sockets).remove(0);
    let pid = first
        .file_stem()
        .unwrap()
        .to_str()
        .unwrap()
        .parse()
        .unwrap();
    kill(Pid::from_raw(pid), Signal::SIGKILL).unwrap();
    let second = replaced(&first).await;
    assert_eq!(listed_tabs(&tab.agent).await, [tab.id]);
    tab.act("left_click", gift.clone()).await;

    tab.js(r#"document.body.insertAdjacentHTML('beforeend', '<input id=key type=password aria-label=Key>')"#)
        .await;
    tab.fill("Key", "tulip-lantern").await;

    let mut person = Person::at(&browser).await;
    person
        .until("chrome.storage.session.get('secrets').then((kept) => 'secrets' in kept)")
        .await;
    let worker = person.worker().await;
    person.close(worker).await;
    eventually("the host to end with the worker", async || {
        (!second.exists()).then_some(())
    })
    .await;
    // Nothing but its own alarm wakes it, and the call waits no longer than BRIDGE_WAIT allows by default.
    assert_eq!(listed_tabs(&tab.agent).await, [tab.id]);
    tab.act("left_click", gift).await;
    assert_eq!(tab.js("bought.join()").await, "gift,gift");
    tab.js("await fetch(`shop.html?p=${key.value}`), 0").await;
    let requests = tab.ok("read_network_requests", json!({})).await;
    assert!(
        requests.contains("?p=***") && !requests.contains("tulip"),
        "{requests}"
    );
}

async fn an_ended_session_leaves_only_what_the_person_looked_at(mode: Mode) {
    let browser = Browser::start(mode, &[], &[]);
    let named = Tab::open_with(&browser, browser.relay().env("BRIDGE_SESSION", "kept")).await;
    let unseen = Tab::open(&browser).await;
    let seen = unseen.sibling().await.id;
    let mut person = Person::at(&browser).await;
    person
        .browser(&format!("chrome.tabs.update({seen}, {{active: true}})"))
        .await;

    let (kept, closed) = (named.id, unseen.id);
    for tab in [named, unseen] {
        let mut agent = Arc::into_inner(tab.agent).unwrap();
        agent.close_stdin();
        agent.process.exit().await;
    }
    person
        .until(&format!(
            "chrome.tabs.get({seen}).then((tab) => tab.groupId === -1)"
        ))
        .await;
    person.sees_closed(closed).await;
    let again = Tab::open_with(&browser, browser.relay().env("BRIDGE_SESSION", "kept")).await;
    assert_eq!(again.id, kept);
}

async fn shell_calls_keep_their_tabs_between_runs(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::shared(mode));
    let address = json!({"url": web.url("a", "shop.html")}).to_string();
    let first = browser
        .tabrelay(&["call", "navigate", &address])
        .output()
        .await;
    assert_eq!(first.code, Some(0), "{first:?}");
    let second = browser
        .tabrelay(&["call", "tabs_context_mcp"])
        .output()
        .await;
    assert!(second.stdout.contains("Shop"), "{second:?}");
}
