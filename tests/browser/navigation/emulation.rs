//! `emulate`, and what a tab is left with when it goes back to the person.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, listed_tabs, visit_plain};
use kit::eventually;

in_both_modes!(a_tab_alone_emulates_until_it_is_reset);

const SEEN: &str =
    "[matchMedia('(prefers-color-scheme: dark)').matches, innerWidth, navigator.maxTouchPoints,
    /iPhone/.test(navigator.userAgent), navigator.language, (1234.5).toLocaleString(),
    new Date(0).getHours(), navigator.onLine].join(' ')";
const PLACE: &str = "new Promise((resolve) => navigator.geolocation.getCurrentPosition(
    ({coords}) => resolve(coords.latitude), () => resolve('refused')))";

async fn a_tab_alone_emulates_until_it_is_reset(mode: Mode) {
    let (tab, web) = visit_plain(mode, "tall.html").await;
    let other = tab.sibling().await;
    other.go(&web.url("a", "tall.html")).await;
    let plain = tab.js(SEEN).await;

    let all = json!({"color_scheme": "dark", "device": "iphone 15", "locale": "de-DE", "timezone": "Asia/Tokyo",
        "geolocation": {"latitude": 35.5, "longitude": 139.5}});
    tab.ok("emulate", all).await;
    assert_eq!(tab.js(PLACE).await, "35.5");
    tab.go(&web.url("b", "tall.html")).await;
    let emulated = "true 393 5 true de-DE 1.234,5 9 true";
    assert_eq!(tab.js(SEEN).await, emulated);
    assert_eq!(tab.js(PLACE).await, "35.5");
    let picture = tab.screenshot().await;
    assert!(picture.width == 393 && picture.share(0x000000) > 0.9);
    tab.click("Sample").await;
    assert_eq!(tab.js("presses").await, "1");
    assert_eq!(other.js(SEEN).await, plain);

    for (wrong, words) in [
        (json!({"device": "toaster", "offline": true}), "Pixel 7"),
        (json!({"timezone": "Mars/Olympus"}), "not a time zone"),
        (json!({"locale": "no such"}), "not a locale"),
        (json!({}), "Give color_scheme"),
    ] {
        tab.fails("emulate", wrong, words).await;
    }
    assert_eq!(tab.js(SEEN).await, emulated);

    let fetches = "fetch('/shop.html').then(() => 'fetched', () => 'failed')";
    tab.ok("emulate", json!({"offline": true})).await;
    assert_eq!(tab.js(fetches).await, "failed");
    assert_eq!(other.js(fetches).await, "fetched");

    tab.ok("emulate", json!({"reset": true})).await;
    assert_eq!(tab.js(fetches).await, "fetched");
    assert_eq!(tab.js(PLACE).await, "refused");
    tab.go("reload").await;
    assert_eq!(tab.js(SEEN).await, plain);
}

#[tokio::test]
async fn a_tab_goes_back_to_the_person_pinned_and_emulating_nothing() {
    let (web, browser) = (
        Web::serve().await.plain(),
        Browser::start(Mode::Headed, &[], &[]),
    );
    let first = Tab::open(&browser).await;
    let mut person = Person::at(&browser).await;
    let (url, id) = (web.url("a", "tall.html"), person.front_tab().await);
    person
        .browser(&format!(
            "chrome.tabs.update({id}, {{url: {url:?}, pinned: true}})"
        ))
        .await;
    let page = person.look_at(&url).await;
    let popup = person.open_popup().await;
    person.press(&popup, "", "Hand it this tab").await;
    eventually("the tab to join", async || {
        listed_tabs(&first.agent).await.contains(&id).then_some(())
    })
    .await;
    let place = json!({"color_scheme": "dark", "geolocation": {"latitude": 1, "longitude": 2}});
    first.with_id(id).ok("emulate", place).await;
    assert_eq!(person.evaluate(&page, PLACE).await, 1);

    person.press(&popup, "", "End").await;
    person
        .until(&format!(
            "chrome.tabs.get({id}).then((tab) => tab.pinned && tab.index === 0)"
        ))
        .await;
    eventually("the emulation to end", async || {
        let seen = person.evaluate(&page, SEEN).await;
        seen.as_str()?.starts_with("false").then_some(())
    })
    .await;
    assert_eq!(person.evaluate(&page, PLACE).await, "refused");
}
