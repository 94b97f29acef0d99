//! The person types in another application, under a real window manager, while an agent opens tabs.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, listed_tabs};
use kit::eventually;

#[tokio::test]
async fn links_and_downloads_take_no_key_and_a_pop_up_gives_the_keyboard_back() {
    let web = Web::serve().await;
    let browser = Browser::start(Mode::Headed, &[], &["--disable-popup-blocking"]);
    let on_screen = |program: &str| {
        browser
            .sandbox
            .program(program)
            .env("DISPLAY", &browser.display)
    };
    let xdotool = async |words: &str| {
        on_screen("xdotool")
            .args(words.split(' '))
            .output()
            .await
            .stdout
    };
    let _manager = on_screen("openbox").spawn();
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    tab.go(&web.url("a", "openers.html")).await;
    let (front, keys) = (
        person.front_tab().await,
        browser.sandbox.root().join("keys"),
    );
    let _terminal = on_screen("xterm")
        .args(["-T", "terminal", "-e", "sh", "-c", "stty raw; cat >\"$0\""])
        .arg(&keys)
        .spawn();
    let has_keyboard =
        async || (xdotool("getwindowfocus getwindowname").await.trim() == "terminal").then_some(());
    eventually("the terminal", async || {
        xdotool("search --name terminal windowactivate").await;
        has_keyboard().await.filter(|()| keys.exists())
    })
    .await;
    let click = async |name: &str, modifiers: &str| {
        tab.act("left_click", json!({"ref": name, "modifiers": modifiers}))
            .await
    };

    let is_done = AtomicBool::new(false);
    let typing = async {
        let mut typed = 0;
        while !is_done.load(Ordering::Relaxed) {
            xdotool("type --delay 20 aaaaaaaaaa").await;
            typed += 10;
        }
        typed
    };
    let (typed, ()) = tokio::join!(typing, async {
        for (name, modifiers) in [
            ("Blank", ""),
            ("Plain", "ctrl"),
            ("Stopped", ""),
            ("Made", ""),
            ("Apart", ""),
            ("Mail", ""),
            ("Post", ""),
        ] {
            let said = click(name, modifiers).await;
            assert!(said.contains("has joined this session"), "{name}: {said}");
        }
        click("Cancelled", "").await;
        for name in ["Report", "Save"] {
            let said = click(name, "").await;
            assert!(said.contains("march.csv"), "{name}: {said}");
        }
        is_done.store(true, Ordering::Relaxed);
    });
    eventually("every key", async || {
        (keys.metadata().unwrap().len() == typed).then_some(())
    })
    .await;
    let tabs = listed_tabs(&tab.agent).await;
    assert_eq!(tabs.len(), 8);
    tab.with_id(tabs[1])
        .until("location.search === '?blank' && document.referrer.endsWith('openers.html')")
        .await;

    for name in ["Tab", "Sign in", "Named"] {
        let said = click(name, "").await;
        assert!(said.contains("has joined this session"), "{name}: {said}");
        eventually(name, has_keyboard).await;
        assert_eq!(person.front_tab().await, front);
    }
    // The first brings back the pop-up of that name, and the second opens one when the action is over.
    for (name, heard) in [("Named", 4), ("Late", 5)] {
        click(name, "").await;
        tab.until(&format!("heard.length === {heard}")).await;
        eventually(name, has_keyboard).await;
        assert_eq!(person.front_tab().await, front);
    }
    let minimized = tab.with_id(listed_tabs(&tab.agent).await[9]);
    minimized.act("left_click", json!({"ref": "Plain"})).await;
    minimized.until("location.search === '?plain'").await;
    assert!(has_keyboard().await.is_some());
    tab.until("heard.sort().join() === '?late,?named,?named,?plain,?popup,?tab'")
        .await;
    assert_eq!(web.submissions.find("the form", |_| true).await.1, "a=1");
    assert_eq!(
        (web.submissions.len(), listed_tabs(&tab.agent).await.len()),
        (1, 12)
    );

    // Where pop-ups are allowed, a page that has had no input can open one too.
    let untouched = tab.with_id(tabs[1]);
    untouched.js("void open('openers.html?unasked')").await;
    untouched.until("heard.length === 1").await;
    eventually("the keyboard", has_keyboard).await;
    assert_eq!(person.front_tab().await, front);

    // The person's own click opens a tab in their window, as ever.
    let page = person.look_at("/openers.html").await;
    person.press(&page, "", "Tab").await;
    person
        .until("chrome.tabs.query({windowType: 'normal'}).then((all) => all.some(({url}) => url.endsWith('?tab')))")
        .await;
}
