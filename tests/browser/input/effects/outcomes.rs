//! A report leads with the outcome, and `navigate` follows a load to its end.

use serde_json::json;

use crate::input::stage::{Stage, assert_tells, ref_in};
use crate::rig::{Mode, visit};

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` is in:\n{text}");
    }
}

async fn go(stage: &Stage, page: &str) -> String {
    stage
        .go(&format!("http://{}/{page}", stage.site("a")))
        .await
}

#[tokio::test]
async fn a_load_gives_its_messages_first_and_leaves_repeats_out() {
    let stage = Stage::open(Mode::Headless).await;
    let bare =
        json!({"url": format!("http://{}/stockroom.html", stage.site("a")), "changes": false});
    assert_lacks(&stage.ok("navigate", bare).await, &["The page begins:"]);
    let first = go(&stage, "stockroom.html").await;
    assert_tells(&first, &["The page begins:", "Tab 0", "Edit the crate"]);
    assert_lacks(&first, &["Shelf", "Imprint", "Status", "Alerts"]);

    let refused = stage.try_click(&ref_in(&first, "Save")).await.text();
    assert_tells(
        &refused,
        &[
            "Alerts and dialogs:\n  textbox \"Weight\"",
            " invalid\n  textbox \"Owner\"",
            "(marked as wrong)",
            "A crate weighs something.",
        ],
    );
    assert_lacks(&refused, &["Shelf", "Tab 0", "Cracked"]);
    let weight = json!({"ref": ref_in(&refused, "Weight"), "value": "4"});
    stage.ok("form_input", weight).await;
    let owner = stage.fill("Owner", "Ida").await;
    assert!(owner.ends_with("The value is now \"Ida\"."), "{owner}");

    let sent = stage.click("Send").await;
    assert_tells(
        &sent,
        &[
            "Sent to the dock.",
            "Leaving out what the last page had:\n  heading \"Crate 7 is on its way\"",
            "more lines are left out",
        ],
    );
    assert_lacks(&sent, &["Shelf", "Tab 0"]);
    assert_tells(&stage.go("reload").await, &["The page begins:", "Tab 0"]);

    // A page that replaces its own body is told of in the same way.
    stage
        .js("heading.onclick = () => document.body.replaceWith(document.body.cloneNode(true))")
        .await;
    let redrawn = stage.click("Crate 7").await;
    assert_tells(&redrawn, &["Sent to the dock.", "The page begins:"]);
    assert_lacks(&redrawn, &["link \"Shelf"]);
}

#[tokio::test]
async fn a_long_list_gives_its_first_rows_and_then_those_that_differ() {
    let stage = Stage::open(Mode::Headless).await;
    let first = go(&stage, "long-list.html").await;
    assert_tells(&first, &["The page begins:", "Parcel 1 |", ", at least"]);

    let lost = go(&stage, "long-list.html?lost=150").await;
    assert_tells(&lost, &["last page had:", "Parcel 150 | Lost"]);
    assert_lacks(&lost, &["On its way"]);
    let paid = go(&stage, "long-list.html?lost=150&paid=90").await;
    assert_tells(&paid, &["Parcel 90 |", "] checked"]);
    assert_lacks(&paid, &["Parcel 150", "unchecked"]);

    let same = go(&stage, "long-list.html?lost=150&paid=90&again").await;
    assert_tells(&same, &["The page begins:", "Parcel 1 |"]);
    go(&stage, "stage.html").await;
    let reversed = go(&stage, "long-list.html?reversed&late").await;
    assert_tells(&reversed, &["Parcels of today", "Parcel 200 |"]);
    assert_lacks(&reversed, &["Parcel 1 |"]);
}

#[tokio::test]
async fn each_page_of_several_is_listed_with_its_own_listeners() {
    let stage = Stage::open(Mode::Headless).await;
    for name in ["Oak", "Elm", "Ash", "Oak"] {
        let page = format!("one-listener.html?{}", name.to_lowercase());
        let listed = go(&stage, &page).await;
        for text in [listed, stage.ok("read_page", json!({})).await] {
            assert_tells(&text, &[&format!("clickable \"{name}\"")]);
            assert_eq!(text.matches("clickable").count(), 1, "{text}");
        }
    }
}

#[tokio::test]
async fn navigate_follows_a_load_to_its_end() {
    let stage = Stage::open(Mode::Headless).await;
    assert_tells(
        &go(&stage, "stockroom.html?view=refresh").await,
        &["?view=saved\n", "Crate 7"],
    );
    assert_tells(
        &go(&stage, "stockroom.html?view=saved#9").await,
        &["Aisle 9"],
    );
    go(&stage, "stockroom.html?view=saved#4").await;
    assert_tells(&stage.go("back").await, &["#9\n", "Aisle 9"]);

    let missing = go(&stage, "missing").await;
    assert_tells(&missing, &["Status: 404", "No such page"]);
    assert_lacks(&missing, &["Failed requests"]);
    for page in ["broken", "stockroom.html?view=dead-end"] {
        let url = format!("http://{}/{page}", stage.site("a"));
        stage
            .fails("navigate", json!({"url": url}), "status 500")
            .await;
    }

    // On a slow machine the parts may take longer than `navigate` waits. It then says so.
    let parts = go(&stage, "stockroom.html?view=parts").await;
    assert!(
        parts.contains("All parts are in") || parts.contains("use wait_for"),
        "{parts}"
    );
    assert_tells(
        &go(&stage, "stockroom.html?view=starting").await,
        &["use wait_for", "One moment"],
    );
    stage.js("window.isDone = true").await;
}

#[tokio::test]
async fn a_report_tells_of_ticks_errors_frames_and_what_was_hit() {
    let stage = Stage::open(Mode::Headless).await;
    let framed = format!("http://{}/stage.html", stage.site("b"));
    stage
        .show(&format!(
            "<style>svg {{ visibility: hidden }} .on svg {{ visibility: visible }}</style>
            <button style='position: fixed; inset: 300px auto auto 0; padding: 30px'>Corner</button>
            <div role=listbox><a href=# onclick='this.classList.toggle(`on`); return false'><svg aria-hidden=true width=9 height=9></svg> urgent</a></div>
            <button onclick='window.basket.total'>Order</button>
            <button onclick='Promise.reject(new Error(`at /in?token=hunter2\\nAppeared:`))'>Reject</button>
            <div id=cover><iframe title=Cookies src={framed}></iframe></div><button onclick='cover.remove()'>Dismiss</button>
            <p>Left: <b id=left>3</b></p><button onclick='left.replaceWith(left.cloneNode(true))'>Redraw</button>
            <button onclick='let step = 0; const sliding = setInterval(() => {{ more.style.height = step++ < 10 ? 0 : `2em`; if (step > 12) clearInterval(sliding) }}, 13)'>Slide</button>
            <p id=more style='height: 0; overflow: hidden'>Slid into view</p>
            <input aria-label=Town oninput='copy.value = value'><input id=copy aria-label=Copy>"
        ))
        .await;
    for mark in ["came", "went"] {
        let report = stage.click("urgent").await;
        assert_tells(&report, &["Changed:\n  link \"urgent\"", mark]);
        assert_lacks(&report, &["Appeared", "Gone"]);
    }
    stage
        .js("document.querySelector('svg').classList.add('icon-check')")
        .await;
    let ticked = stage.click("urgent").await;
    assert!(ticked.ends_with(" ticked"), "{ticked}");
    for _ in 0..2 {
        assert_tells(
            &stage.click("Order").await,
            &["Uncaught errors:\n  \"TypeError: ", "'total')\" at "],
        );
    }
    let rejected = stage.click("Reject").await;
    assert_tells(&rejected, &["Uncaught errors:\n  \"Error: at /in"]);
    assert_lacks(&rejected, &["hunter2", "\nAppeared", "total"]);
    assert_tells(
        &stage.click("Dismiss").await,
        &["Gone:\n  iframe \"Cookies\""],
    );
    assert_lacks(&stage.click("Redraw").await, &["Left:"]);
    assert_tells(
        &stage
            .act("left_click", json!({"coordinate": [20, 330]}))
            .await,
        &["Clicked (20, 330), on button \"Corner\"."],
    );
    assert_tells(&stage.click("Slide").await, &["Slid into view"]);
    let filled = stage.fill("Town", "Bergen").await;
    assert_tells(&filled, &["\"Bergen\"", "Fields:\n  textbox \"Copy\""]);
    assert_lacks(&filled, &["textbox \"Town\""]);
}

#[tokio::test]
async fn a_report_tells_of_a_bar_a_partial_tick_a_lists_choice_and_a_title() {
    let (tab, _web) = visit(Mode::Headless, "quiet-changes.html").await;
    for (button, words) in [
        ("Advance", "value=\"9\""),
        ("Split", " mixed"),
        ("Pick", "value=\"Ash, Oak\""),
        ("Rename", "The tab's title changed."),
    ] {
        let report = tab.act("left_click", json!({"ref": button})).await;
        assert_tells(&report, &[words]);
    }
}

#[tokio::test]
async fn a_report_tells_of_a_shadow_root_that_the_action_brought() {
    let (tab, _web) = visit(Mode::Headless, "late-roots.html").await;
    for (button, words) in [
        ("Open", "Chat is open"),
        ("Seal", "Card is ready"),
        ("Define", "Note is defined"),
        ("Make", "Note is made"),
        ("Bring", "Note was kept"),
        ("Nest", "Deep down"),
    ] {
        let report = tab.act("left_click", json!({"ref": button})).await;
        assert_tells(&report, &["Appeared:", words]);
        assert_lacks(&report, &["There all along", "For later", "Uncaught"]);
        assert_eq!(report.matches("\"Close\"").count(), 1, "{report}");
    }
    let hidden = tab.act("left_click", json!({"ref": "Fold"})).await;
    assert!(hidden.ends_with("Nothing changed."), "{hidden}");
}
