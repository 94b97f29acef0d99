//! A reading says what the eye reads, where the markup says something else.

use serde_json::json;

use super::line::{Line, without_refs};
use crate::rig::{Mode, Tab, visit};

#[track_caller]
fn assert_has(reading: &str, parts: &[&str]) {
    let missing: Vec<_> = parts
        .iter()
        .filter(|part| !reading.contains(*part))
        .collect();
    assert!(
        missing.is_empty() && !reading.contains("ghost"),
        "no {missing:#?}, or a ghost, in:\n{reading}"
    );
}

async fn outline(tab: &Tab, filter: &str) -> String {
    without_refs(&tab.ok("read_page", json!({"filter": filter})).await) + "\n"
}

const IN_EVERY_VIEW: [&str; 20] = [
    "1(1/(n+2))x^2 √(3)",
    "茶(cha)",
    "90 a year",
    "Open column",
    "Jug €7^45, 2^10 sold, the 1st of H2O, un",
    "Gate 4 2 seats, £9 50",
    "Was ~~90~~ 60, ~~old",
    "IX. Ninth",
    "VIII. Eighth",
    "II. Second",
    "Step 6: Dry",
    "White on a picture",
    "Cut from a gradient",
    "Out of its box",
    "Dismiss",
    "•••• 4242",
    "(icon: check)",
    "Fades in on scrolling",
    "not loaded yet: scroll to it",
    "characters of text that a person cannot see.]",
];

#[tokio::test]
async fn every_view_says_what_the_eye_reads() {
    let (tab, _web) = visit(Mode::Headless, "drawn.html").await;
    let text = tab.text().await;
    let markdown = tab.ok("get_page_text", json!({"format": "markdown"})).await;
    let all = outline(&tab, "all").await;
    for reading in [&text, &markdown, &all] {
        assert_has(reading, &IN_EVERY_VIEW);
        assert!(
            !reading.contains(['\u{e0067}'])
                && !reading.contains("481516")
                && !reading.contains("4242 4242")
        );
    }
    let table = "Task\tDone\tLeft\nSweep\t(icon: check)\t\nMop\tNot yet\t2\nDust\tUnknown\t\n";
    assert_has(
        &text,
        &[
            "unbroken, 123",
            "~~old offer~~",
            "Note 12^3 applies",
            table,
            "\n\\[Frame: https",
            "[x] Alerts",
        ],
    );
    assert_has(
        &markdown,
        &["| Sweep | (icon: check) | |\n", "\n\\[Frame: https"],
    );
    let lines = [
        "text \"Note 12^3 applies\"\n  link \"3\"",
        "checkbox \"Buy milk\" checked struck\n",
        "row \"Sweep | (icon: check)\"\n",
        "option \"Small\" ticked\n  option \"Large\"\n",
        "combobox \"Country\" value=\"Chad\"\n",
        "button \"Unrelated\"\n",
        "combobox \"Licence\" guessed\n",
        "combobox \"Labels\" value=\"None\"\n",
        "switch \"Alerts\" checked\n",
    ];
    assert_has(&all, &lines);
    let twins = "button \"Remove\" unseen near \"Oak\"\nbutton \"Remove\" unseen near \"Ash\"\n";
    assert_has(&outline(&tab, "interactive").await, &[twins]);

    tab.ok(
        "wait_for",
        json!({"text": "Sending…", "text_gone": "ghost", "timeout": 0}),
    )
    .await;
    for absent in ["ghost toast", "typed words", "Fades in", "€745"] {
        tab.fails(
            "wait_for",
            json!({"text": absent, "timeout": 0}),
            "is not on the page",
        )
        .await;
    }
    assert_has(
        &without_refs(&tab.click("Alerts switch").await),
        &["switch \"Alerts\" unchecked"],
    );
    tab.act("left_click", json!({"ref": "Remove in \"Ash\""}))
        .await;
    tab.js("toast.style.opacity = 1").await;
    tab.ok("wait_for", json!({"text": "ghost toast"})).await;
}

#[tokio::test]
async fn text_that_is_slid_blurred_floated_or_turned_reads_as_it_is_drawn() {
    let (tab, _web) = visit(Mode::Headless, "slid.html").await;
    let in_order = [
        "Heating On Lights Off Alarm No Balance: 409 points Second headline",
        "Kept though soft Kept as it is large Kept as it clears Kept in its glow",
        "Write to sales@shop.test or 1234 (ext 2) Kept 12 in order שלום",
        "Coffee small $5 Tea $7 3 of Cake Milk $1 Sugar $2 Menu Soup Bread",
        "Kept behind its three dots Kept tabs: last Kept folded: the rest Kept menu: escapes",
        "Kept in a panel Kept until it rises Kept until it clears",
    ];
    let text = tab.text().await;
    let words: Vec<_> = text.split_whitespace().collect();
    assert_has(&words.join(" "), &in_order);
    let lines = ["409", "sales@shop.test", "href=\"#old\" unseen\n"];
    assert_has(&outline(&tab, "all").await, &lines);
}

#[tokio::test]
async fn names_follow_the_rules_and_odd_documents_are_read() {
    let (tab, web) = visit(Mode::Headless, "names.html").await;
    let all = tab.ok("read_page", json!({})).await;
    let names: Vec<_> = Line::all(&all)
        .into_iter()
        .filter(|line| line.role != "text")
        .map(|line| line.name)
        .collect();
    let wanted = tab
        .js("[...document.querySelectorAll('[data-name]')].map((one) => one.dataset.name).join()")
        .await;
    let missing: Vec<_> = wanted
        .split(',')
        .filter(|name| !names.iter().any(|one| one == name))
        .collect();
    assert!(missing.is_empty(), "no {missing:?} in:\n{all}");

    tab.go(&web.url("a", "strict.xhtml")).await;
    assert_has(
        &tab.text().await,
        &["Terms\n\nFish & chips\n\nDish\tPrice\nCod\t9"],
    );
    assert_has(
        &outline(&tab, "all").await,
        &["disclosure \"Terms\" collapsed", "row \"Cod | 9\""],
    );

    tab.go(&web.url("a", "named-fields.html")).await;
    assert_has(&tab.text().await, &["Wanted Send\n\nMore words\n\nPost"]);
    assert_has(
        &outline(&tab, "all").await,
        &["form \"First\"\n  textbox \"Wanted\"\n  button \"Send\"\nform \"Second\"\n"],
    );
    tab.fill("Wanted", "tea").await;
    tab.click("Send").await;
    tab.act("left_click", json!({"ref": "Post in \"More words\""}))
        .await;
    assert_eq!(tab.js("[wanted.value, sent].join()").await, "tea,1,2");
}
