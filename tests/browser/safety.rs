//! With default settings no work is lost, no secret leaks, and there is no way round the person's answer.

mod leaks;
mod limits;
mod reach;
mod work;

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web};

/// A profile that asks about sites, in which the person has allowed the site `a`. Its sites are secure ones.
async fn asking(mode: Mode) -> (Tab, Person, Web) {
    let web = Web::serve().await.secure();
    let browser = Browser::start(mode, &[("BRIDGE_SITES", "ask")], &[]);
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let going = tab.call("navigate", json!({"url": web.url("a", "shop.html")}));
    person.answer(&web.site("a"), "Always allow").await;
    going.await.assert_ok();
    (tab, person, web)
}

/// The person opens a page in a tab of their own, in front. Gives its id.
async fn persons_tab(person: &mut Person, url: &str) -> u64 {
    let opening = format!("chrome.tabs.create({{url: {url:?}}}).then((tab) => tab.id)");
    let id = person.browser(&opening).await.as_u64().unwrap();
    // While an agent acts, a new tab's first load may be blocked, and is then made again.
    let loaded = format!(
        "chrome.webNavigation.getFrame({{tabId: {id}, frameId: 0}}).then(async (frame) =>
            frame?.errorOccurred === false && (await chrome.tabs.get({id})).status === 'complete')"
    );
    person.until(&loaded).await;
    id
}
