//! Pause, End, a cancel and a site that is taken back stop an agent's script, however that waits.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Screen, Tab, Web, host};
use kit::eventually;

in_both_modes!(a_script_stops_with_its_agent);

/// Each goes on for ever, and none gives up at an error.
const LOOPS: &str = r"
    window.deleted = 0;
    window.rest = () => new Promise((resolve) => window['set' + 'Timeout'](resolve, 5));
    setInterval(() => deleted++, 5);
    (function next() { deleted++; rest().then(next, next) })();
    (async () => { for await (const _ of (async function* () { for (;;) yield rest() })()) deleted++ })();
    for (;;) try { await (rest()); deleted++ } catch { deleted++ }";

/// It never lets the page do anything else.
const BUSY: &str = r"try {
        for (;;) { const request = new XMLHttpRequest(); request.open('GET', 'busy', false); request.send() }
    } catch ({name}) {
        window.endedBy = name;
        navigator.sendBeacon('escaped?beacon');
        fetch('escaped?keepalive', {keepalive: true}).catch(() => {});
        document.head.append(Object.assign(document.createElement('script'), {src: 'escaped?code'}));
        document.head.append(Object.assign(document.createElement('link'), {rel: 'stylesheet', href: 'escaped?style'}));
        try { const last = new XMLHttpRequest(); last.open('GET', 'busy', false); last.send() } catch {}
    }";

/// Waits until nothing is deleted for three of the loops' rests, which cannot happen while one of them runs.
async fn until_stopped(person: &mut Person, page: &Screen) {
    let is_still = "(async () => { const was = deleted; for (let n = 0; n < 3; n++) await rest(); return was === deleted })()";
    eventually("the script's stop", async || {
        (person.evaluate(page, is_still).await == true).then_some(())
    })
    .await;
}

async fn until_running(person: &mut Person, page: &Screen) {
    eventually("the script", async || {
        (person.evaluate(page, "window.deleted > 3").await == true).then_some(())
    })
    .await;
}

async fn a_script_stops_with_its_agent(mode: Mode) {
    let browser = Browser::start(mode, &[("BRIDGE_SITES", "ask")], &[]);
    let (web, tab) = (Web::serve().await, Tab::open(&browser).await);
    let mut person = Person::at(&browser).await;
    let allow = async |person: &mut Person| {
        let going = tab.call("navigate", json!({"url": web.url("a", "shop.html")}));
        person.answer(host("a"), "Allow once").await;
        going.await.assert_ok();
    };
    allow(&mut person).await;
    let (page, popup) = (person.look_at("shop.html").await, person.open_popup().await);
    let in_background = format!("void (async () => {{ {LOOPS} }})()");

    let cancelled = tab.script(LOOPS);
    until_running(&mut person, &page).await;
    tab.agent.cancel(&cancelled);
    until_stopped(&mut person, &page).await;
    assert_eq!(
        tab.js("await rest().then(() => 'later scripts run')").await,
        "later scripts run"
    );

    let busy = tab.script(BUSY);
    web.requests()
        .find("the busy script", |path| path == "/busy")
        .await;
    tab.agent.cancel(&busy);
    assert_eq!(
        person.evaluate(&page, "window.endedBy").await,
        "NetworkError"
    );
    tab.until("await fetch('shop.html').then(({ok}) => ok, () => false)")
        .await;
    let escaped = web.requests().count(|path| path.starts_with("/escaped"));
    assert_eq!(escaped, 0, "{:?}", web.requests().all().last());

    person.evaluate(&page, "deleted = 0").await;
    let paused = tab.script(LOOPS);
    until_running(&mut person, &page).await;
    person.press(&popup, "", "Pause all").await;
    paused.await.assert_says("paused").assert_outcome("unknown");
    until_stopped(&mut person, &page).await;
    person.press(&popup, "", "Resume").await;
    person.reads(&popup, "Pause all").await;

    tab.js(&in_background).await;
    until_running(&mut person, &page).await;
    person.press(&popup, "allowed once", "Take back").await;
    until_stopped(&mut person, &page).await;

    allow(&mut person).await;
    tab.js(&in_background).await;
    until_running(&mut person, &page).await;
    // A tab that the person has looked at stays open.
    person
        .browser(&format!("chrome.tabs.update({}, {{active: true}})", tab.id))
        .await;
    person.press(&popup, "", "End").await;
    until_stopped(&mut person, &page).await;
}
