//! `measure_page` loads a page again only where `navigate` would.

use serde_json::json;

use super::assert_in_order;
use crate::rig::{Mode, visit};

#[tokio::test]
async fn unsaved_work_and_a_posted_form_are_left_alone() {
    let (tab, web) = visit(Mode::Headed, "debugging/shifting.html").await;
    tab.js("onbeforeunload = (event) => event.preventDefault(); window.draft = 'kept'")
        .await;
    tab.act("left_click", json!({"ref": "css=#story"})).await;
    tab.fails("measure_page", json!({}), "force: true").await;
    assert_eq!(tab.js("draft").await, "kept");
    // On a phone the browser excuses an early shift, which must still be told of.
    tab.ok("emulate", json!({"device": "iPhone 15"})).await;
    let report = tab.ok("measure_page", json!({"force": true})).await;
    assert_in_order(
        &report,
        &[
            "div#story",
            "moved 120 px down, probably because of div#advert",
            "Loaded with the cache off",
        ],
    );

    tab.ok("emulate", json!({"reset": true})).await;
    tab.js("document.body.innerHTML = '<form method=post action=/submit><button>Order</button></form>'").await;
    tab.click("Order").await;
    tab.until("document.title === 'Thanks'").await;
    tab.fails("measure_page", json!({}), "send that form again")
        .await;
    assert_eq!(web.submissions.len(), 1);
}
