//! Requests are counted at a site while a page tries every ordinary way to reach it.

use serde_json::json;

use super::{asking, persons_tab};
use crate::rig::{Mode, Person, Tab, Web, listed_tabs};
use kit::eventually;

/// What the page's button "Call" tries, of those ways that the browser is sure to take at once.
const CALLS: &str = "beacon fetch keepalive image frame code style prefetch events socket worker shared-worker service-worker";

fn reached(web: &Web, way: &str) -> usize {
    let start = format!("/reached?{way}");
    web.requests().count(|path| path.starts_with(&start))
}

fn ways_to(web: &Web, site: &str) -> String {
    web.url("a", &format!("ways-out.html?to={}", web.url(site, "")))
}

/// The person has used the site, which has left them a service worker that passes every request on.
async fn give_worker(person: &mut Person, web: &Web, site: &str) -> u64 {
    let page = format!("ways-out.html?to={}&{site}", web.url(site, ""));
    let id = persons_tab(person, &web.url(site, &page)).await;
    let screen = person.look_at(&page).await;
    let ready = "navigator.serviceWorker.ready.then(() => true)";
    assert_eq!(person.evaluate(&screen, ready).await, true);
    person.leave(screen).await;
    id
}

async fn newest_tab(tab: &Tab, count: usize) -> Tab {
    let listed = async || listed_tabs(&tab.agent).await.get(count - 1).copied();
    tab.with_id(eventually("the new tab", listed).await)
}

#[tokio::test]
async fn no_request_reaches_a_refused_site_and_the_persons_own_use_goes_on() {
    let (tab, mut person, web) = asking(Mode::Headed).await;
    let popup = person.open_popup().await;
    for site in ["bank", "plain"] {
        let name = format!("{site}.localhost");
        person.list_site(&popup, &name, "Refuse").await;
    }
    give_worker(&mut person, &web, "bank").await;

    let redirect = web.url(
        "a",
        &format!("redirect?{}", web.url("bank", "reached?sent")),
    );
    tab.fails("navigate", json!({"url": redirect}), "has refused")
        .await;

    // The site `bank` has a service worker of its own, and `plain` has none. From here on, so has the page's site.
    for site in ["bank", "plain"] {
        tab.go(&ways_to(&web, site)).await;
        tab.until("navigator.serviceWorker.controller !== null")
            .await;
        let told = tab.click("Redirect").await;
        assert!(told.contains("has refused"), "{told}");
        tab.fails("navigate", json!({"url": redirect}), "has refused")
            .await;
        tab.go(&format!("{}&framed", ways_to(&web, site))).await;
        for control in [
            "Link",
            "Post",
            "Move",
            "Tab",
            "Send apart",
            "Window",
            "Scripted form",
            "Loose link",
            "widget",
            "mail",
            "breakout",
        ] {
            let told = tab.click(control).await;
            assert!(told.contains("has refused"), "{control}: {told}");
        }
        for control in ["Detour", "Popup", "tracked"] {
            tab.click(control).await;
            let other = newest_tab(&tab, 2).await;
            let ended = format!("the tab of {control} to end its load of {site}");
            eventually(&ended, async || {
                let told = other.call("get_page_text", json!({})).await;
                told.text().contains("has refused").then_some(())
            })
            .await;
            other.ok("tabs_close_mcp", json!({})).await;
        }
        let link = json!({"ref": tab.find("Link").await, "modifiers": "ctrl"});
        tab.act("left_click", link).await;
        tab.click("Ping").await;
        tab.click("Call").await;
        assert_eq!(tab.js("tried").await, "tried");
        let leaving = json!({"url": format!("{}&leave", ways_to(&web, site))});
        let told = tab.call("navigate", leaving).await;
        told.assert_says("has refused");
    }
    let blank = tab.sibling().await;
    let moving = format!("location = {:?}", web.url("bank", "reached?blank"));
    blank.js(&moving).await;
    blank.go(&web.url("a", "shop.html")).await;
    assert_eq!(reached(&web, ""), 0, "{:?}", web.requests().all());
    assert_eq!(web.submissions.len(), 0);

    // The same page gets through in the person's tabs: on the refused site, and on the site that the agent is on.
    let own = person.look_at("&bank").await;
    assert_eq!(person.evaluate(&own, "tryAll()").await, "tried");
    for way in CALLS.split(' ') {
        eventually(way, async || (reached(&web, way) > 0).then_some(())).await;
    }
    persons_tab(&mut person, &format!("{}&mine", ways_to(&web, "plain"))).await;
    let own = person.look_at("&mine").await;
    blank.click("Gift wrap").await;
    person.press(&own, "", "Window").await;
    eventually("the person's new tab", async || {
        (reached(&web, "window") == 1).then_some(())
    })
    .await;
    person
        .evaluate(
            &own,
            &format!("location = {:?}", web.url("bank", "reached?link")),
        )
        .await;
    eventually("the person's link", async || {
        (reached(&web, "link") == 1).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_tab_goes_to_an_undecided_site_only_after_the_yes_and_then_once() {
    let (tab, mut person, web) = asking(Mode::Headless).await;
    for (site, has_worker, control, way, opens_tab) in [
        ("one", true, "Link", "link", false),
        ("two", false, "Redirect", "redirect", false),
        ("three", true, "Post", "post", false),
        ("four", true, "Tab", "tab", true),
        ("five", true, "Send apart", "apart", true),
        ("six", true, "Window", "window", true),
        ("seven", true, "Scripted form", "post", false),
        ("eight", true, "Loose link", "loose", true),
        ("nine", true, "widget", "widget", true),
        ("ten", true, "mail", "mail", true),
        ("eleven", true, "breakout", "breakout", false),
        ("twelve", false, "tracked", "tracked", true),
    ] {
        if has_worker {
            give_worker(&mut person, &web, site).await;
        }
        let arrivals = || {
            let is_sent = |(query, body): &(String, _)| {
                query == way && [&b"order=7"[..], b"order=8"].contains(&AsRef::as_ref(body))
            };
            reached(&web, way) + web.submissions.count(is_sent)
        };
        let before = arrivals();
        tab.go(&format!("{}&framed", ways_to(&web, site))).await;
        let click = json!({"action": "left_click", "ref": tab.find(control).await});
        let clicking = tab.call("computer", click);
        person.question(&web.site(site)).await;
        assert_eq!(arrivals(), before, "{control}");
        person.answer(&web.site(site), "Allow once").await;
        clicking.await.assert_ok();
        eventually(control, async || (arrivals() > before).then_some(())).await;
        tab.call("get_page_text", json!({})).await;
        if opens_tab {
            let opened = newest_tab(&tab, 2).await;
            opened.ok("tabs_close_mcp", json!({})).await;
        }
        assert_eq!(arrivals(), before + 1, "{control}");
    }

    // With a no, the page stays as it was.
    tab.go(&ways_to(&web, "sixth")).await;
    let told = tab.click("Move").await;
    assert!(told.contains("waiting to go to"), "{told}");
    let reading = tab.call("get_page_text", json!({}));
    person.answer(&web.site("sixth"), "Never").await;
    reading
        .await
        .assert_says("Ways out")
        .assert_says("has refused");
    assert_eq!(reached(&web, "script"), 0);

    let blank = tab.sibling().await;
    let target = web.url("seventh", "reached?blank");
    let fetching =
        format!("fetch({target:?}, {{mode: 'no-cors'}}).then(() => 'sent', () => 'blocked')");
    assert_eq!(blank.js(&fetching).await, "blocked");
    let moving = blank.script(&format!("location = {target:?}"));
    person.answer(&web.site("seventh"), "Never").await;
    moving.await;
    assert_eq!(reached(&web, "blank"), 0);

    // Where the person goes while they have the tab is not asked about.
    let asking = tab.call("ask_person", json!({"message": "Sign in"}));
    person.question("Sign in").await;
    let screen = person.look_at(&ways_to(&web, "sixth")).await;
    let going = format!("location = {:?}", web.url("eighth", "reached?person"));
    person.evaluate(&screen, &going).await;
    eventually("the person's page", async || {
        (reached(&web, "person") == 1).then_some(())
    })
    .await;
    person.answer("Sign in", "Done").await;
    asking.await.assert_says("not approved");
}

#[tokio::test]
async fn neither_the_history_nor_a_lost_debugger_leads_round_an_answer() {
    let (tab, mut person, web) = asking(Mode::Headless).await;
    let home = ways_to(&web, "none");
    // The pages are not kept, so going back to one requests it again.
    let visited = |site: &str| web.url(site, &format!("unkept?{site}"));
    let visits = |site: &str| web.submissions.count(|(query, _)| query == site);
    give_worker(&mut person, &web, "past").await;
    let going = tab.call("navigate", json!({"url": visited("past")}));
    person.answer(&web.site("past"), "Allow once").await;
    going.await.assert_ok();
    tab.go(&home).await;
    let popup = person.open_popup().await;
    person.press(&popup, "allowed once", "Take back").await;
    eventually("the yes to be gone", async || {
        let shown = person.reads(&popup, "Pause all").await;
        (!shown.contains("Take back")).then_some(())
    })
    .await;
    let told = tab.click("Back").await;
    assert!(told.contains("waiting to go to"), "{told}");
    assert_eq!(visits("past"), 1);
    person.answer(&web.site("past"), "Allow once").await;
    assert!(tab.text().await.contains("Unkept"));
    assert_eq!(visits("past"), 2);

    tab.go(&home).await;
    person.list_site(&popup, "past.localhost", "Refuse").await;
    let told = tab.click("Back").await;
    assert!(told.contains("has refused"), "{told}");
    assert_eq!(visits("past"), 2);
    // Going back to an allowed site is as ever.
    let neighbour = home.replace("?to", "?near&to");
    person.list_site(&popup, &web.site("near"), "Allow").await;
    tab.go(&visited("near")).await;
    tab.go(&neighbour).await;
    assert!(tab.click("Back").await.contains("unkept?near"));

    // The first is held as a request, and the second as a redirect, as it does not pass the page's own worker.
    for (site, start) in [("dropped", "a"), ("turned", "near")] {
        let redirect = web.url(start, &format!("redirect?{}", visited(site)));
        tab.go(&home).await;
        let told = tab.js(&format!("location = {redirect:?}")).await;
        person.question(&web.site(site)).await;
        let dropping = format!(
            "chrome.declarativeNetRequest.getSessionRules().then((rules) => JSON.stringify(rules).includes('{site}') && chrome.debugger.detach({{tabId: {}}}).then(() => true))",
            tab.id
        );
        person.until(&dropping).await;
        let ended = format!(
            "chrome.tabs.get({}).then((tab) => tab.status === 'complete')",
            tab.id
        );
        person.until(&ended).await;
        assert_eq!(visits(site), 0, "{site}: {told}");
        person.answer(&web.site(site), "Never").await;
    }
}
