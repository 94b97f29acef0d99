//! The browser's own prompts and a breakpoint are named, with the person as the next step.

use axum::Router;
use axum::http::{StatusCode, header};
use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, repository};
use kit::{Pages, eventually};

in_both_modes!(
    a_prompt_and_a_breakpoint_are_named,
    a_proxy_that_wants_a_sign_in_is_named
);

async fn a_prompt_and_a_breakpoint_are_named(mode: Mode) {
    let browser = Browser::start(mode, &[], &[]);
    let (web, tab) = (Web::serve().await.secure(), Tab::open(&browser).await);
    let names = |told: &str, words: &str| {
        assert!(
            told.contains(words) && told.contains("ask_person"),
            "{words}: {told}"
        );
    };
    tab.go(&web.url("a", "asks-person.html")).await;
    let refused = tab.click("Foreign key").await;
    assert!(!refused.contains("ask_person"), "{refused}");
    names(&tab.click("Save as").await, "where to save a file");
    // With no window, the browser refuses these by itself.
    if mode == Mode::Headed {
        names(&tab.click("Near me").await, "their location");
        names(&tab.click("Alert me").await, "notifications");
    }

    for (site, control, words) in [
        ("b", "Join the meeting", "meetings-app:"),
        ("c", "Use a passkey", "passkey"),
    ] {
        tab.go(&web.url(site, "asks-person.html")).await;
        names(&tab.click(control).await, words);
        // The prompt may come up before, between or after the first keys.
        let typing = json!({"action": "type", "ref": tab.find("Note").await, "text": "xyz"});
        let refusal = eventually("the prompt", async || {
            tab.js("document.querySelector('input').value = ''").await;
            let typed = tab.call("computer", typing.clone()).await;
            let held = tab.js("document.querySelector('input').value").await;
            assert_eq!(typed.is_error(), held != "xyz", "{typed:?}");
            typed.is_error().then(|| typed.text())
        })
        .await;
        names(&refusal, words);
    }

    let tab = tab.sibling().await;
    tab.go(&web.url("stopped", "asks-person.html?stopped"))
        .await;
    let mut person = Person::at(&browser).await;
    let devtools = person.look_at("?stopped").await;
    person
        .send(Some(&devtools), "Debugger.enable", json!({}))
        .await;
    let step = json!({"action": "left_click", "ref": tab.find("Step").await});
    names(
        &tab.fails("computer", step, "had started").await,
        "breakpoint",
    );
    names(
        &tab.fails("read_page", json!({}), "DevTools").await,
        "breakpoint",
    );
    person
        .send(Some(&devtools), "Debugger.resume", json!({}))
        .await;
    assert!(tab.text().await.contains("Went on"));
}

async fn a_proxy_that_wants_a_sign_in_is_named(mode: Mode) {
    let challenge = [(header::PROXY_AUTHENTICATE, "Basic realm=office")];
    let refusal = async move || {
        (
            StatusCode::PROXY_AUTHENTICATION_REQUIRED,
            challenge,
            "Who are you?",
        )
    };
    let routes = Router::new().route("/", axum::routing::any(refusal));
    let proxy = Pages::serve_with(repository().join("fixtures/pages"), routes).await;
    let browser = Browser::start(mode, &[], &[&format!("--proxy-server={}", proxy.addr())]);
    let tab = Tab::open(&browser).await;
    let told = tab
        .fails("navigate", json!({"url": "http://a.test/"}), "HTTP 407")
        .await;
    assert!(
        told.contains("ask_person") && !told.contains("401"),
        "{told}"
    );
    tab.fails("get_page_text", json!({}), "HTTP 407").await;
}
