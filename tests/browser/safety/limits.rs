//! A session that may only read, and what an answer covers.

use serde_json::json;

use super::asking;
use crate::rig::{Mode, Tab};
use kit::{eventually, sockets_in};

#[tokio::test]
async fn a_read_only_session_loads_reads_and_scrolls_and_nothing_else() {
    let (writer, _person, web) = asking(Mode::Headless).await;
    let relay = writer.browser.relay().env("BRIDGE_READ_ONLY", "true");
    let tab = Tab::open_with(&writer.browser, relay).await;
    tab.go(&web.url("a", "letter.html")).await;
    let (letter, reply) = (tab.find("Letter textbox").await, tab.find("Reply").await);
    tab.act("scroll", json!({"scroll_direction": "down"})).await;
    tab.act("scroll_to", json!({"ref": reply})).await;
    tab.screenshot().await;
    let click = json!({"action": "left_click", "ref": reply, "tabId": tab.id});
    for (tool, arguments) in [
        ("computer", click.clone()),
        ("computer", json!({"action": "hover", "ref": reply})),
        (
            "computer",
            json!({"action": "type", "ref": letter, "text": "x"}),
        ),
        ("computer", json!({"action": "key", "text": "Tab"})),
        ("computer", json!({"action": "key", "text": "ctrl+v"})),
        ("form_input", json!({"ref": letter, "value": "x"})),
        ("javascript_tool", json!({"text": "letter.value = 'x'"})),
        ("emulate", json!({"offline": true})),
        ("navigate", json!({"url": "reload", "force": true})),
        ("tabs_close_mcp", json!({"force": true})),
    ] {
        let refusal = tab.call(tool, arguments).await;
        refusal.assert_outcome("not_sent").assert_says("read only");
    }
    let batch = json!({"actions": [{"name": "computer", "input": click}]});
    let refusal = tab.agent.call("browser_batch", batch).await;
    refusal.assert_outcome("not_sent").assert_says("read only");
    assert!(!tab.ok("read_page", json!({})).await.contains("\"x\""));
    tab.sibling().await.ok("tabs_close_mcp", json!({})).await;
    writer.click("Gift wrap").await;
}

#[tokio::test]
async fn an_answer_covers_what_it_named_and_stored_ones_what_they_did() {
    let (tab, mut person, web) = asking(Mode::Headless).await;
    let going = |tab: &Tab, url: &str| tab.call("navigate", json!({"url": url}));
    let plain = |site| web.url(site, "shop.html");
    let secure = |site| plain(site).replace("http:", "https:");

    // The server speaks no TLS, so a load that is allowed fails there.
    let call = going(&tab, &secure("new"));
    person
        .answer(&format!("https://{}", web.site("new")), "Always allow")
        .await;
    call.await.assert_says("failed to load");
    let call = going(&tab, &plain("new"));
    person
        .answer(&format!("http://{}", web.site("new")), "Allow once")
        .await;
    call.await.assert_ok();

    tab.ok("tabs_close_mcp", json!({})).await;
    let tab = tab.sibling().await;
    let call = going(&tab, &plain("new"));
    person
        .answer(&format!("http://{}", web.site("new")), "Never")
        .await;
    call.await.assert_says("has refused");
    going(&tab, &secure("new")).await.assert_says("has refused");

    // The list as release 0.1.0 stored it.
    let sites = json!([{"site": web.site("old"), "rule": "always"}, {"site": "bank.localhost", "rule": "never"}]);
    let storing = format!(
        "chrome.storage.local.get('settings').then(({{settings}}) => chrome.storage.local.set({{settings: {{format: 1, value: {{...settings.value, sites: {sites}}}}}}}))"
    );
    person.browser(&storing).await;
    let worker = person.worker().await;
    let old_hosts = sockets_in(&tab.browser.sockets);
    person.close(worker).await;
    eventually("the host to end with the worker", async || {
        old_hosts
            .iter()
            .all(|socket| !socket.exists())
            .then_some(())
    })
    .await;
    let waking = json!({"url": "about:blank"});
    person.send(None, "Target.createTarget", waking).await;
    eventually("the next worker", async || {
        (!tab
            .agent
            .call("tabs_context_mcp", json!({}))
            .await
            .is_error())
        .then_some(())
    })
    .await;
    going(&tab, &plain("old")).await.assert_ok();
    going(&tab, &secure("old"))
        .await
        .assert_says("failed to load");
    for url in [plain("bank"), secure("bank")] {
        going(&tab, &url).await.assert_says("has refused");
    }
}
