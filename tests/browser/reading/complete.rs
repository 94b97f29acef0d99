//! All that a person can see or reach is in the outline, and nothing that the page masks.

use serde_json::json;

use super::line::without_refs;
use crate::rig::{Mode, Tab, visit};

in_both_modes!(
    what_markup_hides_is_read_and_secrets_are_not,
    a_reading_says_what_it_may_lack,
);

async fn outline_has(tab: &Tab, filter: &str, lines: &[&str]) -> String {
    let outline = without_refs(&tab.ok("read_page", json!({"filter": filter})).await) + "\n";
    for line in lines {
        assert!(outline.contains(line), "no {line} in:\n{outline}");
    }
    outline
}

async fn what_markup_hides_is_read_and_secrets_are_not(mode: Mode) {
    let (tab, web) = visit(mode, "hidden-content.html").await;
    let texts = [
        "far below",
        "value=\"typed earlier\"",
        "inside a closed root",
    ];
    outline_has(&tab, "all", &texts).await;
    let targets = "clickable \"Row one\"\nclickable \"Row two\"\nclickable \"star\" guessed\n";
    outline_has(&tab, "interactive", &[targets]).await;

    tab.go(&web.url("a", "order-figures.html")).await;
    let figures = "  text \"Quantity: 4\"\n  text \"Price: 25 EUR\"\n";
    outline_has(&tab, "all", &[figures]).await;

    tab.go(&web.url("a", "overlooked.html")).await;
    let lines = [
        "text \"Read the terms before you pay.\"\n  link \"the terms\" href=\"/terms\"\n",
        r#"text "if ready:\n    go()""#,
        "text \"Hidden from screen readers\"",
        "text \"Figs (sold out)\"",
        "text \"Seen again\"",
        "disclosure \"More\" collapsed",
        "textbox \"Card\" value=\"••••\"",
        "last\"\n",
        "clickable \"handle\"",
        "clickable \"Hand on hover\"",
        "checkbox \"Drawn by hand\" unchecked",
        "button \"trash\" guessed\nbutton \"New folder\"\nbutton \"Draft Discard\"\n  clickable \"Discard\"\n",
        "columnheader \"Tree\" sorted=descending",
        "  row \"Pear | 2 €\"\n    link \"Pear\" href=\"/pear\"\n    button \"Buy\"\n",
        "button \"Slotted in a closed root\"",
        "group \"Clauses\" scrollable=down",
        "grid \"Ledger\" (shows only 1 of 500 rows)",
    ];
    let outline = outline_has(&tab, "all", &lines).await;
    assert_eq!(outline.matches("fig ").count(), 900);
    let found = tab
        .ok("find", json!({"query": "field checkbox text"}))
        .await;
    for secret in ["unseen", "7391"] {
        assert!(
            !outline.contains(secret) && !found.contains(secret),
            "{outline}\n{found}"
        );
    }

    let rows = [
        "listitem \"Second plain\" clickable",
        "row \"Birch 25 m\" clickable",
        "clickable \"Two roots deep\"",
    ];
    outline_has(&tab, "interactive", &rows).await;
    for query in [
        "second plain",
        "birch row",
        "two roots deep",
        "drawn by hand",
    ] {
        tab.click(query).await;
    }
    assert_eq!(
        tab.js("[log, drawn.checked].join()").await,
        "Second plain,Birch,deep,true"
    );
}

async fn a_reading_says_what_it_may_lack(mode: Mode) {
    let (tab, web) = visit(mode, "mui.html").await;
    let part = [
        "(shows only part of its rows)",
        "[Only part of the rows of ref_",
    ];
    let outline = outline_has(&tab, "all", &part).await;
    assert!(!outline.contains("still loading"), "{outline}");
    tab.click("Choose date").await;
    tab.until("document.querySelector('[role=dialog]') !== null")
        .await;
    outline_has(&tab, "interactive", &["gridcell \"15\""]).await;

    tab.go(&web.url("a", "shop.html")).await;
    tab.js("document.write('<p>So far</p>')").await;
    outline_has(&tab, "all", &["So far", "[The page is still loading"]).await;
    tab.js("document.write('<a href=#>Behind</a><dialog><button>Agree</button></dialog>'); document.close(); document.querySelector('dialog').showModal()")
        .await;
    let outline = outline_has(&tab, "all", &["link \"Behind\" href=\"#\" inert"]).await;
    assert!(
        outline.starts_with("dialog modal\n  button \"Agree\" focused\n"),
        "{outline}"
    );
}
