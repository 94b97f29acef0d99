//! `page_tools`, in a browser with WebMCP and on a page without it.

use serde_json::json;

use super::assert_in_order;
use crate::rig::{Browser, Mode, Tab, Web};

#[tokio::test]
async fn a_pages_own_tools_are_listed_and_called() {
    let web = Web::serve().await.secure();
    let browser = Browser::start(Mode::Headless, &[], &["--enable-features=WebMCP"]);
    let tab = Tab::open(&browser).await;
    // WebMCP is only for secure pages.
    let url = web.url("a", "debugging/tools.html");
    tab.go(&url.replace(".localhost", ".test")).await;
    assert_in_order(&tab.ok("page_tools", json!({})).await, &["has no WebMCP"]);
    tab.fails("page_tools", json!({"name": "add"}), "has no WebMCP")
        .await;

    tab.go(&url).await;
    assert_in_order(&tab.text().await, &["[The page offers tools of its own"]);
    assert_in_order(
        &tab.ok("read_page", json!({})).await,
        &["[The page offers tools of its own"],
    );
    assert_in_order(
        &tab.ok("page_tools", json!({})).await,
        &[
            r#""add": "Adds to the basket.\n[Cut at"#,
            r#""required":["amount"]"#,
            "\"pay\"",
        ],
    );
    for (wrong, words) in [
        (json!({"name": "ad"}), "It has \"add\""),
        (json!({"name": "add"}), "needs [\"amount\"]"),
        (json!({"input": {"amount": 1}}), "Give the name"),
    ] {
        assert_in_order(
            &tab.fails("page_tools", wrong, words).await,
            &["did not run"],
        );
    }
    assert_in_order(
        &tab.ok("page_tools", json!({"name": "add", "input": {"amount": 2}}))
            .await,
        &[
            r#"It answered: {"count":2,"api_key":"***"}"#,
            "The basket holds 2",
        ],
    );
    assert_in_order(
        &tab.ok("page_tools", json!({"name": "greet"})).await,
        &["It answered: \"Hello\""],
    );
    // This form leaves the submitting to whoever uses it.
    let search = json!({"name": "search", "input": {"words": "saw"}});
    assert_in_order(
        &tab.ok("page_tools", search).await,
        &["not sent until you submit it", "saw"],
    );
    assert_eq!(web.submissions.len(), 0);
    let failed = tab
        .fails("page_tools", json!({"name": "pay"}), "the till is closed")
        .await;
    assert_in_order(&failed, &["check its effect"]);
    assert_in_order(
        &tab.ok("page_tools", json!({"name": "leave"})).await,
        &["Called", "/tall.html"],
    );
    assert_eq!(
        tab.ok("page_tools", json!({})).await,
        "The page offers no tools."
    );
}
