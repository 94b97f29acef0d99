//! A tab that is opened quietly, for a page's link or form, makes the request that the browser's own would.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, host, listed_tabs};

/// What each control's request carried.
async fn requests_in(mode: Mode) -> Vec<String> {
    let web = Web::serve().await.secure();
    let tab = Tab::open(&Browser::shared(mode)).await;
    for site in ["there", "here"] {
        tab.go(&web.url(site, "new-tabs.html?private")).await;
        tab.js(
            "for (const kind of ['Strict', 'Lax']) document.cookie = `${kind}=1; SameSite=${kind}`",
        )
        .await;
    }
    let click = async |name: &str| tab.act("left_click", json!({"ref": name})).await;
    let follow = async |name: &str| {
        let before = web.submissions.len();
        click(name).await;
        let has_come = async || (web.submissions.len() > before).then_some(());
        kit::eventually(name, has_come).await;
    };
    click("Barred").await;
    for name in "Same Other Unsafe Hidden Search Post Parts Twice Late Inner Framed Mail".split(' ')
    {
        follow(name).await;
    }
    tab.js("tighten()").await;
    click("Post").await;
    follow("Other").await;
    let port = web.site("").replace(".localhost", "");
    let said = |(_, request): (String, axum::body::Bytes)| {
        let request = request.escape_ascii().to_string().replace(&port, "");
        // A boundary between the parts of a form is random.
        let parts = request.split("WebKitFormBoundary").enumerate();
        String::from_iter(parts.map(|(nth, part)| &part[nth.min(1) * 16..]))
    };
    web.submissions.all().into_iter().map(said).collect()
}

/// With no screen, the browser opens the tabs itself.
#[tokio::test]
async fn a_site_is_told_what_the_browser_would_tell_it() {
    let (quiet, own) = tokio::join!(requests_in(Mode::Headed), requests_in(Mode::Headless));
    assert_eq!(quiet.join("\n"), own.join("\n"));
    assert!(
        own[1].contains("referer=http://here.localhost/ ") && own[1].contains("cookie=Lax=1 "),
        "{own:?}"
    );
}

#[tokio::test]
async fn a_site_with_no_answer_is_asked_about_first() {
    let browser = Browser::start(Mode::Headed, &[("BRIDGE_SITES", "ask")], &[]);
    let (web, tab) = (Web::serve().await, Tab::open(&browser).await);
    let mut person = Person::at(&browser).await;
    let url = web.url("a", "openers.html");
    tokio::join!(tab.go(&url), person.answer(host("a"), "Always allow"));
    for (site, name, change) in [
        ("b", "Blank", "document.links[0].href"),
        ("c", "Post", "document.forms[0].action"),
    ] {
        tab.js(&format!("{change} = {:?}", web.url(site, "echo")))
            .await;
        let before = web.submissions.len();
        let said = tab.act("left_click", json!({"ref": name})).await;
        assert!(said.contains("is waiting to go to"), "{said}");
        assert_eq!(web.submissions.len(), before);
        person.answer(host(site), "Allow once").await;
        let opened = tab.with_id(*listed_tabs(&tab.agent).await.last().unwrap());
        opened.until("location.pathname === '/echo'").await;
        assert_eq!(opened.js("document.referrer").await, web.url("a", ""));
        assert_eq!(web.submissions.len(), before + 1);
    }
}
