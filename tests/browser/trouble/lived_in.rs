//! A browser as people have it: with workers, and beside a password manager.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web};
use kit::eventually;

in_both_modes!(a_page_works_beside_workers_and_a_password_manager);

async fn a_page_works_beside_workers_and_a_password_manager(mode: Mode) {
    let (web, browser) = (Web::serve().await.secure(), Browser::lived_in(mode));
    let tab = Tab::open(&browser).await;
    workers_of_every_kind_run(&tab, &web).await;
    signing_in_works(&tab, &web).await;
    a_request_says_that_a_service_worker_answered(&tab, &web).await;
    a_script_that_meets_the_menu_runs_once_and_gives_its_value(&tab, &web).await;
    a_value_that_meets_a_menu_as_it_is_read_comes_whole(&tab, &web).await;
    a_value_that_meets_the_menu_is_set_once(&tab, &web).await;
    the_person_gets_the_menu_back(&tab, &web).await;
}

/// The menu ends the debugger's hold while the page is busy with the input, and the page may then be gone as well.
#[tokio::test]
async fn a_form_that_is_sent_as_the_menu_opens_is_sent_once_and_known_to_be() {
    let web = Web::serve().await.secure();
    let tab = Tab::open(&Browser::lived_in(Mode::Headless)).await;
    let events = ["pointermove", "pointerdown", "mouseup", "keydown"];
    for (round, event) in events.into_iter().enumerate() {
        for stays in [true, false] {
            tab.go(&web.url("a", "login.html")).await;
            tab.js(&format!(
                "window.sent = 0;
                document.forms[0].onsubmit = () => (sent++, !{stays});
                document.querySelector('button').focus();
                addEventListener('{event}', () => {{
                  dispatchEvent(new Event('open-vault'));
                  for (const end = Date.now() + 300; Date.now() < end; );
                }}, {{once: true}})"
            ))
            .await;
            match event {
                "keydown" => tab.act("key", json!({"text": "Enter"})).await,
                _ => tab.click("button Log in").await,
            };
            if stays {
                assert_eq!(tab.js("sent").await, "1", "{event}");
            }
        }
        web.submissions.at(round).await;
    }
    assert_eq!(web.submissions.len(), events.len());
}

async fn a_script_that_meets_the_menu_runs_once_and_gives_its_value(tab: &Tab, web: &Web) {
    tab.go(&web.url("a", "login.html?delay=0")).await;
    let until_hidden =
        "new Promise((resolve) => document.addEventListener('visibilitychange', resolve))";
    let code = format!(
        "window.runs = (window.runs ?? 0) + 1; document.forms[0].user.focus(); await {until_hidden}; ({{runs}})"
    );
    assert_eq!(tab.js(&code).await, r#"{"runs":1}"#);
}

async fn a_value_that_meets_a_menu_as_it_is_read_comes_whole(tab: &Tab, web: &Web) {
    let slow_to_read =
        "({ get runs() { for (const end = Date.now() + 300; Date.now() < end; ); return runs } })";
    let slow_to_come = "new Promise((resolve) => setTimeout(resolve, 300, {runs}))";
    for value in [slow_to_read, slow_to_come] {
        tab.go(&web.url("a", "login.html")).await;
        let code = format!(
            "window.runs = (window.runs ?? 0) + 1;
            const src = `chrome-extension://${{'a'.repeat(32)}}/menu.html`;
            document.body.append(Object.assign(document.createElement('iframe'), {{src}}));
            {value}"
        );
        assert_eq!(tab.js(&code).await, r#"{"runs":1}"#);
    }
}

async fn a_value_that_meets_the_menu_is_set_once(tab: &Tab, web: &Web) {
    tab.go(&web.url("a", "login.html")).await;
    // An extension's frame is added by the first handler, and loads while the second keeps the answer back.
    tab.js(
        "window.changes = 0;
        const menu = `chrome-extension://${'a'.repeat(32)}/menu.html`;
        document.onvisibilitychange = () => (window.wasCut = true);
        const { user } = document.forms[0];
        user.oninput = () => document.body.append(Object.assign(document.createElement('iframe'), {src: menu}));
        user.onchange = () => { changes++; for (const end = Date.now() + 300; Date.now() < end; ); }",
    )
    .await;
    tab.fill("User", "ann").await;
    assert_eq!(tab.js("`${changes} ${wasCut}`").await, "1 true");
    let list = tab.ok("read_network_requests", json!({})).await;
    assert!(list.contains("may be missing"), "{list}");
}

async fn a_request_says_that_a_service_worker_answered(tab: &Tab, web: &Web) {
    tab.go(&web.url("served", "login.html")).await;
    tab.until("navigator.serviceWorker.controller !== null")
        .await;
    tab.js("await (await fetch('shop.html?passed')).text()")
        .await;
    let list = tab
        .ok("read_network_requests", json!({"urlPattern": "?passed"}))
        .await;
    let name = list.split(['[', ']']).nth(1).unwrap();
    let whole = tab
        .ok("read_network_requests", json!({"request_id": name}))
        .await;
    assert!(whole.contains("service worker answered it"), "{whole}");
}

async fn workers_of_every_kind_run(tab: &Tab, web: &Web) {
    tab.go(&web.url("a", "workers.html")).await;
    tab.click("Start").await;
    for place in ["page", "frame"] {
        let ran = format!("In the {place}: classic module nested shared audio paint service.");
        tab.ok("wait_for", json!({"text": ran, "timeout": 15}))
            .await;
    }
}

async fn signing_in_works(tab: &Tab, web: &Web) {
    let (user, pass) = (
        "a-rather-long-user-name",
        "and-a-longer-pass-phrase-to-type",
    );
    let pages = ["delay=0", "delay=15", "delay=60", "delay=200", "badge"];
    for (round, query) in pages.into_iter().enumerate() {
        tab.go(&web.url("a", &format!("login.html?{query}"))).await;
        for (field, text) in [("User", user), ("Password", pass)] {
            match round % 3 {
                0 => tab.click(field).await + &tab.act("type", json!({"text": text})).await,
                1 => {
                    tab.act("type", json!({"ref": tab.find(field).await, "text": text}))
                        .await
                }
                _ => tab.fill(field, text).await,
            };
        }
        let read = tab.ok("read_page", json!({})).await;
        assert!(!read.contains("vault-owner"), "{read}");
        let blurs = tab
            .js("heard.filter((one) => one === 'blur user').length")
            .await;
        assert!(blurs.parse::<u8>().unwrap() <= 2, "{query}: {blurs}");
        tab.click("button Log in").await;
        let (_, sent) = web.submissions.at(round).await;
        assert_eq!(sent, format!("user={user}&pass={pass}"), "{query}");
    }
    assert_eq!(web.submissions.len(), pages.len());
}

async fn the_person_gets_the_menu_back(tab: &Tab, web: &Web) {
    async fn until_menus(person: &mut Person, count: usize) {
        let has_them =
            async || (person.targets("vault-menu.html").await.len() == count).then_some(());
        eventually("the password manager's frames", has_them).await;
    }
    let mut person = Person::at(&tab.browser).await;
    tab.go(&web.url("a", "login.html?badge")).await;
    tab.text().await;
    until_menus(&mut person, 0).await;
    let asking = tab.call("ask_person", json!({"message": "Please log in"}));
    until_menus(&mut person, 1).await;
    person.answer("Please log in", "Done").await;
    asking.await.assert_ok();
    assert!(tab.text().await.contains("Password"));
    until_menus(&mut person, 0).await;

    person
        .browser(&format!("chrome.tabs.ungroup({})", tab.id))
        .await;
    until_menus(&mut person, 1).await;
    let page = person.look_at("login.html?badge").await;
    let wrapped = "[print, open, Notification.requestPermission].filter((one) => String(one).startsWith('function ()')).length";
    let is_bare = async || (person.evaluate(&page, wrapped).await == 0).then_some(());
    eventually("the page's own functions", is_bare).await;
}
