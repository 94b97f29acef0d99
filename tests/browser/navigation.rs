//! `navigate`.

use serde_json::json;

use crate::rig::{Mode, host, visit, visit_plain};
use kit::Port;

mod emulation;
mod logs;
mod waiting;

in_both_modes!(
    history_goes_back_and_forward,
    unsaved_changes_hold_the_page_until_forced,
    a_failed_load_names_its_cause,
    browser_pages_and_files_are_always_refused
);

async fn history_goes_back_and_forward(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html").await;
    let redirect = web.url("b", &format!("redirect?{}", web.url("c", "controls.html")));
    assert!(
        tab.go(&redirect)
            .await
            .contains(&web.url("c", "controls.html"))
    );
    assert!(tab.go("back").await.contains("Title: Shop"));
    tab.click("Gift wrap").await;
    assert_eq!(tab.js("bought.join()").await, "gift");
    tab.go("forward").await;
    assert_eq!(tab.js("document.title").await, "Controls");
    tab.fails("navigate", json!({"url": "forward"}), "no page")
        .await;
    tab.go(&web.url("c", "controls.html#story")).await;
    assert_eq!(tab.js("location.hash").await, "#story");

    tab.js("window.mark = 1").await;
    assert!(tab.go("reload").await.contains("controls.html#story"));
    assert_eq!(tab.js("typeof mark").await, "undefined");

    let port = web.site("a").replace(host("a"), "");
    let landed = tab.go(&format!("127.0.0.1{port}/order.html?form=1")).await;
    assert!(landed.contains("to http://127.0.0.1:"), "{landed}");
    tab.click("Place order").await;
    tab.until("document.title === 'Thanks'").await;
    tab.fails("navigate", json!({"url": "reload"}), "send that form again")
        .await;
    assert_eq!(web.submissions.len(), 1);
    tab.ok("navigate", json!({"url": "reload", "force": true}))
        .await;
    assert_eq!(web.submissions.len(), 2);
}

async fn unsaved_changes_hold_the_page_until_forced(mode: Mode) {
    let (tab, web) = visit(mode, "trouble.html").await;
    tab.click("Edit").await;
    let onward = web.url("a", "shop.html");
    tab.fails("navigate", json!({"url": onward}), "force").await;
    tab.fails("navigate", json!({"url": "back"}), "force").await;
    tab.fails("navigate", json!({"url": "reload"}), "force")
        .await;
    assert!(tab.click("Onward").await.contains("Leave site?"));
    assert_eq!(tab.js("document.title").await, "Trouble");
    tab.ok("navigate", json!({"url": onward, "force": true}))
        .await;
    tab.go(&web.url("a", "trouble.html")).await;
    tab.click("Edit").await;
    tab.fails("tabs_close_mcp", json!({}), "force").await;
    tab.ok("tabs_close_mcp", json!({"force": true})).await;
    tab.fails("get_page_text", json!({}), "not one of this session's tabs")
        .await;
}

async fn a_failed_load_names_its_cause(mode: Mode) {
    let (tab, web) = visit_plain(mode, "shop.html").await;
    tab.fails("navigate", json!({"url": "two words"}), "not a URL")
        .await;
    tab.fails("navigate", json!({"url": "data:text/html,hi"}), "over http")
        .await;
    let closed = Port::reserve();
    tab.fails(
        "navigate",
        json!({"url": format!("http://{}/", closed.addr)}),
        "ERR_CONNECTION_REFUSED",
    )
    .await;
    tab.fails("get_page_text", json!({}), "error page").await;
    // With no scheme it tries https, which this server does not speak.
    tab.fails("navigate", json!({"url": web.site("a")}), "ERR_SSL")
        .await;
    assert!(
        tab.go(&web.url("a", "shop.html"))
            .await
            .contains("Title: Shop")
    );
}

async fn browser_pages_and_files_are_always_refused(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html").await;
    let file = format!(
        "file://{}",
        tab.browser.sandbox.write("page.html", "local").display()
    );
    let popup = "chrome-extension://menogdclpkjgnmmajhncgmpmnoombmfd/ui/popup.html";
    let source = format!("view-source:{}", web.url("a", "shop.html"));
    for url in [
        &file,
        popup,
        &source,
        "chrome://settings",
        " CHROME://version",
        "about:version",
        "javascript:bought.push(1)",
        "chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/",
    ] {
        tab.fails("navigate", json!({"url": url}), "always refused")
            .await;
    }
    assert_eq!(tab.js("document.title + bought.length").await, "Shop0");
    assert_eq!(
        tab.js(&format!(
            "fetch({popup:?}).then(() => 'read', () => 'refused')"
        ))
        .await,
        "refused"
    );
}
