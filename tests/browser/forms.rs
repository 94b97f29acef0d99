//! `form_input` and `browser_batch`.

use serde_json::{Value, json};

use crate::rig::{Mode, Picture, visit};

in_both_modes!(
    every_kind_of_control_takes_its_value,
    a_value_that_does_not_fit_changes_nothing,
    react_sees_the_change,
    a_batch_runs_in_order_and_stops_at_a_failure,
);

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
