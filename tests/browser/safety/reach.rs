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
    for (site, elsewhere) in [("bank", &["Detour"][..]), ("plain", &["Detour", "Popup"])] {
        tab.go(&ways_to(&web, site)).await;
        tab.until("navigator.serviceWorker.controller !== null")
            .await;
        assert!(tab.click("Redirect").await.contains("The tab now shows"));
        tab.go(&ways_to(&web, site)).await;
        for control in ["Link", "Post", "Move", "Tab", "Send apart", "Window"] {
            let told = tab.click(control).await;
            assert!(told.contains("has refused"), "{control}: {told}");
        }
        for control in elsewhere {
            tab.click(control).await;
            let other = newest_tab(&tab, 2).await;
            eventually("the new tab to end its load", async || {
                other
                    .call("get_page_text", json!({}))
                    .await
                    .is_error()
                    .then_some(())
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
    give_worker(&mut person, &web, "new").await;
    let mut tabs = 1;
    for (site, control, way, opens_tab) in [
        ("new", "Link", "link", false),
        ("second", "Redirect", "redirect", false),
        ("third", "Post", "post", false),
        ("fourth", "Tab", "tab", true),
        ("fifth", "Send apart", "apart", true),
    ] {
        let arrived = || {
            reached(&web, way)
                + web
                    .submissions
                    .count(|(query, body)| query == way && body.starts_with(b"order="))
        };
        tab.go(&ways_to(&web, site)).await;
        let click = json!({"action": "left_click", "ref": tab.find(control).await});
        let clicking = tab.call("computer", click);
        person.question(&web.site(site)).await;
        assert_eq!(arrived(), 0, "{way}");
        person.answer(&web.site(site), "Allow once").await;
        clicking.await.assert_ok();
        tabs += usize::from(opens_tab);
        let shown = if opens_tab {
            newest_tab(&tab, tabs).await
        } else {
            tab.clone()
        };
        shown.call("get_page_text", json!({})).await;
        assert_eq!(arrived(), 1, "{way}");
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
