//! The `type` action on a page's own fields.

use serde_json::json;

use super::assert_fails;
use crate::rig::{Mode, visit};

in_both_modes!(
    each_field_holds_what_was_typed_or_the_call_says_why_not,
    masks_boxes_and_times_end_up_right,
    no_key_lands_in_a_field_that_it_was_not_meant_for,
    the_text_follows_the_focus_where_the_page_leads_it,
    several_lines_arrive_exactly,
);

async fn each_field_holds_what_was_typed_or_the_call_says_why_not(mode: Mode) {
    let (tab, _web) = visit(mode, "typing/fields.html").await;
    let nowhere = tab
        .call("computer", json!({"action": "type", "text": "lost"}))
        .await;
    assert_fails(&nowhere, "No field has the focus").assert_outcome("not_sent");
    assert_fails(&tab.type_into("Account", "x").await, "read-only").assert_outcome("not_sent");

    let cut = tab.type_into("Code", "abcdefgh").await.assert_ok().text();
    assert!(
        cut.starts_with("Typed 8 characters. The field holds \"abcd\"") && !cut.contains("abcde"),
        "{cut}"
    );
    assert_fails(&tab.type_into("Due", "2031-02-30").await, "2030-12-31");
    tab.type_into("Due", "2031-03-09\ta").await.assert_ok();
    let signed = tab.type_into("User", "da\tsecret").await.assert_ok().text();
    assert!(!signed.contains("secret"), "{signed}");
    assert_eq!(
        tab.js("[account, code, due, user, password].map((field) => field.value).join()")
            .await,
        "A-1,abcd,2031-03-09,ada,secret"
    );
    assert_fails(&tab.type_into("Quantity", "5").await, "holds \"1\"").assert_outcome("unknown");
}

async fn masks_boxes_and_times_end_up_right(mode: Mode) {
    let (tab, web) = visit(mode, "typing/masks.html").await;
    let words = "Жук ζ שלום कि 世界";
    tab.type_into("Topic", &format!("{words}👩‍👩‍👧"))
        .await
        .assert_ok();
    assert_eq!(
        tab.js("keys.join('')").await,
        format!("{words}Unidentified")
    );
    tab.type_into("Phone", "555-123-4567\t4242424242424242")
        .await
        .assert_ok()
        .assert_says("(555) 123-4567");
    tab.type_into("Alarm", "2:05 PM\t2031-03-09 08:30")
        .await
        .assert_ok();
    assert_eq!(
        tab.js("[topic, phone, card, alarm, meeting].map((field) => field.value).join()")
            .await,
        format!("{words}👩‍👩‍👧,(555) 123-4567,4242 4242 4242 4242,14:05,2031-03-09T08:30")
    );

    assert_fails(
        &tab.type_into("Digits", "12.5\n").await,
        "Enter was not pressed",
    );
    assert_eq!(tab.js("submitted").await, "0");
    tab.type_into("Topic", &format!("{}\n", "long ".repeat(2000)))
        .await
        .assert_ok();
    assert_eq!(
        tab.js("[submitted, topic.value.split('long ').length].join()")
            .await,
        "1,2001"
    );

    tab.go(&web.url("a", "typing/digit-boxes.html")).await;
    let digits = "[...boxes.children].map((box) => box.value).join()";
    tab.type_into("Digit 1", "481516").await.assert_ok();
    assert_eq!(tab.js(digits).await, "4,8,1,5,1,6");
    tab.type_into("Digit 1", "234200").await.assert_ok();
    assert_eq!(tab.js(digits).await, "2,3,4,2,0,0");
    assert_fails(&tab.type_into("Digit 5", "789").await, "boxes hold \"78\"");
}

async fn no_key_lands_in_a_field_that_it_was_not_meant_for(mode: Mode) {
    let (tab, web) = visit(mode, "typing/focus.html").await;
    assert_fails(&tab.type_into("Decoy", "hunter2").await, "User").assert_outcome("not_sent");
    assert_fails(
        &tab.type_into("Sticky", "ada\thunter2").await,
        "kept the focus",
    );
    assert_fails(&tab.type_into("Inert panel", "hunter2").await, "no field");

    // The focus is taken after a key, in the middle of one, and between two.
    for event in ["input", "keydown", "keyup"] {
        tab.js(&format!(
            "secret.value = ''; secret.on{event} = () => {{ if (secret.value.length === 3) {{ user.focus(); secret.on{event} = null }} }}"
        ))
        .await;
        let reply = tab.type_into("Secret", "hunter2hunter2\n").await;
        assert!(
            !assert_fails(&reply, "lost the focus")
                .text()
                .contains("hun")
        );
    }
    tab.js("secret.onclick = () => user.focus()").await;
    tab.click("Secret").await;
    let unnamed = json!({"action": "type", "text": "hunter2"});
    tab.fails("computer", unnamed, "moved the focus").await;
    assert_eq!(
        tab.js("[user.value, sticky.value, submitted.length].join()")
            .await,
        ",ada,0"
    );
    assert_fails(&tab.type_into("User", "ada\nhunter2").await, "still holds");
    assert_eq!(tab.js("user.value").await, "ada");

    let framed = format!("typing/focus.html?frame={}", web.url("b", "inner.html"));
    tab.go(&web.url("a", &framed)).await;
    tab.type_into("b field", "x").await.assert_ok();
    tab.js("secret.onkeyup = () => secret.value.length === 3 && frame.focus()")
        .await;
    assert_fails(&tab.type_into("Secret", "hunter2").await, "lost the focus");
    tab.type_into("b field", "y").await.assert_ok();
    tab.click("b button").await;
    assert!(tab.text().await.contains("b got xy true"));
}

async fn the_text_follows_the_focus_where_the_page_leads_it(mode: Mode) {
    let (tab, _web) = visit(mode, "typing/focus.html").await;
    tab.js("enclosed.focus()").await;
    tab.act("type", json!({"text": "shadow"})).await;
    for (field, text) in [
        ("User", "ada\thunter2\n"),
        ("Redrawn", "anew"),
        ("Task", "milk\neggs\n"),
        ("Sheet", "42"),
    ] {
        tab.type_into(field, text).await.assert_ok();
    }
    assert_eq!(
        tab.js("[enclosed.value, submitted, redrawn.value, tasks, cell.value].join(' ')")
            .await,
        "shadow ada/hunter2 anew milk,eggs 42"
    );
}

async fn several_lines_arrive_exactly(mode: Mode) {
    let (tab, web) = visit(mode, "typing/chat-box.html").await;
    tab.type_into("Message", "first line\nsecond line")
        .await
        .assert_ok();
    assert_eq!(tab.js("log.length").await, "0");
    tab.act("type", json!({"text": "\n"})).await;
    assert_eq!(tab.js("log.join('|')").await, "first line\nsecond line");

    tab.go(&web.url("a", "typing/code-editor.html")).await;
    let code = "if a:\n    b(1)\n\tc()";
    tab.type_into("Source", code).await.assert_ok();
    assert_eq!(tab.js("source.value").await, code);
    tab.type_into("Source", &code.repeat(5000))
        .await
        .assert_ok();
    let whole = format!("source.value === {}.repeat(5001)", json!(code));
    assert_eq!(tab.js(&whole).await, "true");
}
