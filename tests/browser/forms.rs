//! `form_input` and `browser_batch`, and in the modules below, `fill_form` and the keyboard.

mod calendars;
mod editors;
mod keys;
mod typing;
mod whole;

use serde_json::{Value, json};

use crate::rig::{Mode, Picture, Tab, visit};
use kit::Reply;

in_both_modes!(
    every_kind_of_control_takes_its_value,
    a_value_that_does_not_fit_changes_nothing,
    a_value_that_the_page_does_not_keep_is_a_failure,
    options_are_told_apart_by_value_label_and_ref,
    react_sees_the_change,
    a_batch_runs_in_order_and_stops_at_a_failure,
);

impl Tab {
    /// Types into the best match, whether or not that succeeds.
    async fn type_into(&self, query: &str, text: &str) -> Reply {
        let input = json!({"action": "type", "text": text, "ref": self.find(query).await});
        self.call("computer", input).await
    }

    async fn fill_fails(&self, query: &str, value: impl Into<Value>, words: &str) -> String {
        let input = json!({"ref": self.find(query).await, "value": value.into()});
        self.fails("form_input", input, words).await
    }
}

#[track_caller]
fn assert_fails<'a>(reply: &'a Reply, words: &str) -> &'a Reply {
    assert!(reply.is_error(), "should fail: {reply:?}");
    reply.assert_says(words)
}

async fn every_kind_of_control_takes_its_value(mode: Mode) {
    let (tab, _web) = visit(mode, "controls.html").await;
    for (control, value) in [
        ("Name", json!("Ada")),
        ("Password", json!("hunter2")),
        ("Notes", json!("a\nb")),
        ("Age", json!(36)),
        ("Birthday", json!("1990-12-10")),
        ("Alarm", json!("07:30")),
        ("Paint", json!("#ff8800")),
        ("Volume", json!(7)),
        ("Country", json!("peru")),
        ("Toppings", json!("Olive, Onion")),
        ("Terms", json!(true)),
        ("Terms", json!(true)),
        ("Large", json!(true)),
        ("Story", json!("The end")),
        ("Wifi", json!(true)),
    ] {
        tab.fill(control, value).await;
    }
    assert_eq!(
        tab.js("values()").await,
        "name=Ada&password=hunter2&notes=a%0Ab&age=36&birthday=1990-12-10&alarm=07%3A30&paint=%23ff8800\
         &volume=7&country=pe&toppings=Olive&toppings=Onion&terms=on&size=l"
    );
    assert_eq!(
        tab.js("[changed.size, story.innerText, wifi.ariaChecked].join()")
            .await,
        "12,The end,true"
    );
    let outline = tab.ok("read_page", json!({})).await;
    assert!(
        outline.contains("value=\"Ada\"") && !outline.contains("hunter2"),
        "{outline}"
    );
}

async fn a_value_that_does_not_fit_changes_nothing(mode: Mode) {
    let (tab, _web) = visit(mode, "controls.html").await;
    tab.fill("Age", 5).await;
    let before = tab.js("values()").await;
    for (control, value, words) in [
        ("Age", "old", "12.5"),
        ("Birthday", "10/12/1990", "2030-12-31"),
        ("Volume", "500", "nearest is 100"),
        ("Country", "Mars", "France"),
        ("Terms", "maybe", "true or false"),
        ("Small", "false", "another"),
        ("Locked", "x", "disabled"),
        ("Send", "x", "click it"),
    ] {
        let input = json!({"ref": tab.find(control).await, "value": value});
        assert!(
            tab.fails("form_input", input, words)
                .await
                .contains("did not run")
        );
    }
    assert_eq!(tab.js("values()").await, before);
}

async fn a_value_that_the_page_does_not_keep_is_a_failure(mode: Mode) {
    let (tab, web) = visit(mode, "typing/masks.html").await;
    tab.fill_fails("Late", 50, "put back").await;
    tab.fill_fails("Digits", "12.5", "holds \"125\"").await;
    tab.fill_fails("Stubborn", true, "kept it unchecked").await;
    tab.fill_fails("Plan", "Paid", "holds \"Free\"").await;
    tab.fill_fails("Cup listbox", "Large", "put back").await;
    tab.fill_fails("Topic", json!(["a"]), "one value").await;
    for (field, value, held) in [
        ("Card", "4242424242424242", "4242 4242 4242 4242"),
        ("Phone", "5551234567", "(555) 123-4567"),
        ("Alarm", "2:05 pm", "14:05"),
    ] {
        let result = tab.fill(field, value).await;
        assert!(
            result.starts_with(&format!("The value is now \"{held}\".")),
            "{result}"
        );
    }

    tab.go(&web.url("a", "typing/fields.html")).await;
    tab.fill_fails("Quantity", 50, "holds \"1\"").await;
    tab.go(&web.url("a", "typing/model-editor.html")).await;
    tab.fill("Note", "new words").await;
    assert_eq!(tab.js("model").await, "new words");
}

async fn options_are_told_apart_by_value_label_and_ref(mode: Mode) {
    let (tab, web) = visit(mode, "typing/option-labels.html").await;
    let result = tab.fill("Seats", "2").await;
    assert!(
        result.starts_with("Selected [\"3\"].") && result.contains("two meanings"),
        "{result}"
    );
    let other = result.split("pass the ref ").nth(1).unwrap();
    let other = other.split('.').next().unwrap();
    tab.ok("form_input", json!({"ref": other, "value": "2"}))
        .await;
    assert_eq!(tab.js("seats.selectedOptions[0].label").await, "2");
    tab.fill_fails("Seats", json!(["1", "4"]), "one option")
        .await;

    tab.go(&web.url("a", "typing/fields.html")).await;
    tab.fill("Toppings", json!(["Olive", "Basil"])).await;
    assert_eq!(
        tab.js("[...toppings.selectedOptions].map((o) => o.label).join()")
            .await,
        "Olive,Basil"
    );
}

/// MUI is slow to draw, so only the headed browser gets it.
#[tokio::test]
async fn the_controls_of_mui_hold_what_was_asked_for() {
    let (tab, _web) = visit(Mode::Headed, "mui.html").await;
    let state = async || tab.js("Object.values(state).join('|')").await;
    tab.fill("Name textbox", "Ada").await;
    tab.fill("Country combobox", "Niger").await;
    tab.fill("Size combobox", "Large").await;
    tab.fill("Extras combobox", json!(["Card", "Box"])).await;
    tab.fill("Due textbox", "2031-03-09").await;
    tab.fill("Gift checkbox", true).await;
    assert_eq!(state().await, "Ada|Niger|l|card,box|2031-03-09|true");

    tab.fill_fails("Size combobox", "Huge", "Medium").await;
    tab.fill_fails("Country combobox", "Aus", "Australia").await;
    tab.fill("Extras combobox", json!(["Ribbon", "Box"])).await;
    tab.fill("Country combobox", "").await;
    tab.type_into("Country combobox", "Austria\n")
        .await
        .assert_ok();
    tab.type_into("Due textbox", "2032-11-25").await.assert_ok();
    assert_eq!(state().await, "Ada|Austria|l|box,ribbon|2032-11-25|true");
    tab.type_into("Due textbox", "01/02/2033").await.assert_ok();
    assert_eq!(tab.js("state.due").await, "2033-01-02");
}

async fn react_sees_the_change(mode: Mode) {
    let (tab, _web) = visit(mode, "react.html").await;
    tab.fill("city", "Lima").await;
    tab.fill("seat", "window").await;
    tab.fill("meal", true).await;
    tab.until("state.textContent === 'Lima window true'").await;
}

async fn a_batch_runs_in_order_and_stops_at_a_failure(mode: Mode) {
    let (tab, _web) = visit(mode, "controls.html").await;
    let name = tab.find("Name").await;
    let step = |mut input: Value| {
        input["tabId"] = tab.id.into();
        json!({"name": "computer", "input": input})
    };
    let typing = |text| step(json!({"action": "type", "text": text, "ref": name}));
    let steps = [
        typing("a"),
        typing("b"),
        step(json!({"action": "screenshot"})),
    ];
    assert!(
        Picture::of(
            &tab.agent
                .call("browser_batch", json!({"actions": steps}))
                .await
        )
        .share(0xffffff)
            > 0.5
    );

    let steps = [
        typing("c"),
        step(json!({"action": "left_click", "ref": "ref_9999"})),
        typing("d"),
    ];
    let reply = tab
        .agent
        .call("browser_batch", json!({"actions": steps}))
        .await;
    assert!(reply.is_error());
    reply
        .assert_says("Typed 1")
        .assert_says("Step 2 of 3 (computer) failed")
        .assert_says("after it did not run");
    assert_eq!(tab.js("form.name.value").await, "abc");
}
