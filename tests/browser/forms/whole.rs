//! `fill_form`, and the fields that stand behind something or change what they are given.

use serde_json::json;

use super::assert_fails;
use crate::rig::{Mode, visit};

in_both_modes!(every_kind_of_field_takes_its_visible_text_in_one_call);

async fn every_kind_of_field_takes_its_visible_text_in_one_call(mode: Mode) {
    let (tab, _web) = visit(mode, "typing/application.html").await;
    let fields = json!({
        "Name": "Ada", "Code": "A1", "Land": "Peru", "Region": "Other", "I run a firm": true, "Firm": "Byron & Co",
        "Size": "Large", "Insured?": "Yes", "Days": ["Tuesday", "Wednesday"], "Wood": "Oak",
        "Tree": "Elm", "Tags": ["green", "blue"], "Owner": "Adam", "Start": "2031-04-20", "Stone": "Slate",
    });
    let said = tab
        .ok("fill_form", json!({"fields": fields, "submit": "Send"}))
        .await;
    assert!(said.starts_with("Set all 15 fields."), "{said}");
    assert_eq!(
        tab.js("sent.join()").await,
        "name=Ada&code=A1&two=&one=&land=Peru&region=Other&firm=on&company=Byron+&+Co&tax=&size=l&insured=y\
         &day=tu&day=we&wood=Oak&tree=Elm&tags=green&tags=blue&owner=2&start=2031-04-20&stone=Slate"
    );
    assert_eq!(tab.js("stones.getValue(true)").await, "Slate");
}

#[tokio::test]
async fn the_controls_of_mui_are_filled_by_their_labels() {
    let (tab, _web) = visit(Mode::Headed, "mui.html").await;
    let fields = json!({"Size": "Large", "Name": "Ada", "Extras": ["Card", "Box"], "Country": "Niger",
        "Due": "2031-03-09", "Gift": true});
    tab.ok("fill_form", json!({"fields": fields})).await;
    let state = tab.js("Object.values(state).join('|')").await;
    assert_eq!(state, "Ada|Niger|l|card,box|2031-03-09|true");
}

#[tokio::test]
async fn checkboxes_in_a_box_of_their_own_are_named_by_the_words_before_it() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let boxes = |a, b| {
        format!(
            "<label><input type=checkbox value={a} checked>{a}</label><label><input type=checkbox value={b}>{b}</label>"
        )
    };
    let (days, sizes) = (boxes("Mon", "Tue"), boxes("Small", "Large"));
    for (markup, says, ticked) in [
        (
            format!("<p>Days:</p><div>{days}</div><p>Sizes:</p><div>{sizes}</div>"),
            "Tue",
            "Tue,Small",
        ),
        // Nothing shows where the first question's answers end.
        (
            format!("<p>Days:</p><div>{days}<p>Sizes:</p>{sizes}</div>"),
            "matches the target Days",
            "Mon,Small",
        ),
    ] {
        tab.js(&format!("show({})", json!(markup))).await;
        tab.call("form_input", json!({"ref": "Days", "value": ["Tue"]}))
            .await
            .assert_says(says);
        let values = "[...document.querySelectorAll(':checked')].map((box) => box.value).join()";
        assert_eq!(tab.js(values).await, ticked);
    }
}

#[tokio::test]
async fn widgets_with_no_roles_and_masks_that_believe_only_keys_hold_their_values() {
    let (tab, _web) = visit(Mode::Headless, "typing/widgets.html").await;
    // On a busy machine, all of these together outlast a call.
    for fields in [
        json!({"Price": "1234.5", "Tree": "Elm", "Hedge": ["Ash", "Oak"], "Wood": "Oak", "Grove": ["Elm", "Oak"]}),
        json!({"From": "2031-02-03", "Until": "2031-02-20", "Due": "2030-12-24", "Story": "The end"}),
        json!({"Span": "May to June", "Fruit": "Pear", "Bush": "Rose", "Herb": "Ros"}),
    ] {
        tab.ok("fill_form", json!({"fields": fields})).await;
    }
    assert_eq!(
        tab.js("held()").await,
        "1234.5|Elm Elm 1|Ash,Oak|Oak|Elm,Oak|Mon Feb 03 2031|Thu Feb 20 2031|Tue Dec 24 2030|The end|May to June|Pear|Rose|Ros undefined"
    );

    // The mask would show this too if it were only put in, and then send its own.
    tab.ok("form_input", json!({"ref": "Price", "value": 250}))
        .await;
    assert_eq!(tab.js("amount.getNumber()").await, "250");
    let unknown = json!({"ref": "Hedge", "value": "Yew"});
    assert_fails(&tab.call("form_input", unknown).await, "No such option");
    let unseen = json!({"ref": "Letter", "value": "Dear"});
    assert_fails(&tab.call("form_input", unseen).await, "is hidden").assert_outcome("not_sent");
}

#[tokio::test]
async fn a_label_that_two_options_have_chooses_neither() {
    let (tab, _web) = visit(Mode::Headless, "typing/namesakes.html").await;
    for (field, label, way_out) in [
        ("Town", "Springfield", "\"oh\" (under \"Ohio\")"),
        ("Extras", "Other", "click it"),
        ("Payee", "Checking", "\"p1\", \"p2\""),
        ("Room", "Lobby", "click it"),
    ] {
        let reply = tab.call("fill_form", json!({"fields": {field: label}}));
        assert_fails(&reply.await, "2 options have the label").assert_says(way_out);
    }
    tab.js("document.querySelector('input[role]').value = ''")
        .await;
    let entered = json!({"action": "type", "ref": "Room", "text": "Lobby\n"});
    assert_fails(&tab.call("computer", entered).await, "2 options");
    let held = "[town.value, country.value, ...[...document.querySelectorAll('input:checked')].map((box) => box.name), ...chosen].join()";
    assert_eq!(tab.js(held).await, ",");

    let fields = json!({"Town": "oh", "Country": "Peru", "Extras": "Tea", "Payee": "p2", "Plan": "Pro yearly"});
    tab.ok("fill_form", json!({"fields": fields})).await;
    assert_eq!(tab.js(held).await, "oh,pe,c,payee-2,plan-2");

    tab.js(
        "payee.hidden = false; for (const option of payee.children) delete option.dataset.value",
    )
    .await;
    let outline = tab.ok("read_page", json!({"filter": "all"})).await;
    let mut options = outline
        .lines()
        .filter(|line| line.contains("option \"Checking\""));
    let second = options
        .nth(1)
        .unwrap()
        .split(['[', ']'])
        .find(|part| part.starts_with("ref_"));
    tab.js("chosen = []; document.querySelector('button').textContent = 'Pick'")
        .await;
    tab.ok("form_input", json!({"ref": second.unwrap(), "value": true}))
        .await;
    assert_eq!(tab.js("chosen.join()").await, "payee-2");
}

#[tokio::test]
async fn nothing_that_is_only_close_to_the_value_passes_for_it() {
    let (tab, _web) = visit(Mode::Headless, "typing/near-misses.html").await;
    let fields = json!({"Seats": "2", "Town": "Springfield", "All": false, "Parts": ["Extra"]});
    tab.ok("fill_form", json!({"fields": fields})).await;
    let held = "[seats.value, town.value, all.checked, all.indeterminate, extra.checked].join()";
    assert_eq!(tab.js(held).await, "1,oh,false,false,true");

    for (field, value, words) in [
        ("Town", json!("Paris"), "No such option"),
        ("Account", json!("12 Elm St\nFlat 4"), "one line"),
        ("Account", json!(12345678901234567890_u64), "as a string"),
    ] {
        for (tool, input) in [
            ("fill_form", json!({"fields": {field: value}})),
            ("form_input", json!({"ref": field, "value": value})),
        ] {
            assert_fails(&tab.call(tool, input).await, words).assert_outcome("not_sent");
        }
    }
    for text in ["Paid", "0 results"] {
        let reply = tab.call("wait_for", json!({"text": text, "timeout": 0}));
        assert_fails(&reply.await, "is not on the page");
    }
    let denied = tab.call("wait_for", json!({"text": "Saved", "timeout": 0}));
    assert_fails(&denied.await, "is on the page only after a \"not\"");
    for text in ["Not saved", "not Ready", "Ready"] {
        tab.ok("wait_for", json!({"text": text, "timeout": 0}))
            .await;
    }

    // Here the value wins, and a replay goes by labels.
    tab.ok("form_input", json!({"ref": "Seats", "value": "2"}))
        .await;
    let script = tab.agent.call("export_script", json!({})).await.text();
    assert!(script.ends_with("fill({Seats: '3'})"), "{script}");
}

#[tokio::test]
async fn a_date_in_sections_is_set_in_any_order_of_its_parts() {
    let (tab, web) = visit(Mode::Headless, "stage.html").await;
    for format in ["MM/DD/YYYY", "DD.MM.YYYY"] {
        tab.go(&web.url("a", &format!("mui.html?sections={format}")))
            .await;
        for day in ["2031-01-31", "2032-02-09", ""] {
            tab.ok("fill_form", json!({"fields": {"Due": day, "Name": "Ada"}}))
                .await;
            assert_eq!(tab.js("`<${state.due ?? ''}>`").await, format!("<{day}>"));
        }
    }
    let unclear = json!({"ref": "Due", "value": "03/04/2031"});
    assert_fails(&tab.call("form_input", unclear).await, "like 2030-12-31")
        .assert_outcome("not_sent");
}

#[tokio::test]
async fn nothing_is_submitted_unless_every_field_holds_its_value() {
    let (tab, _web) = visit(Mode::Headless, "typing/application.html").await;
    for (fields, words, outcome) in [
        (
            json!({"Name": "Ada", "Size": null}),
            "The value of Size must be",
            "not_sent",
        ),
        (
            json!({"Nmae": "Ada"}),
            r#"textbox "Name *" [ref_"#,
            "not_sent",
        ),
        (
            json!({"Name": "Ada", "Size": "Huge", "Code": "x"}),
            r#"["Small","Large"]. Before it, Name had been set"#,
            "unknown",
        ),
        (
            json!({"Name": "Bo", "Code": "ab!c"}),
            r#"Code: The page changed the value. The field holds "abc""#,
            "unknown",
        ),
        (
            json!({"2": "b", "1": "a"}),
            "2: The page put back",
            "unknown",
        ),
        (
            json!({"Wood": "Sold out"}),
            "Wood: The page put back",
            "unknown",
        ),
        (
            json!({"I run a firm": true, "Name": "Cy", "Code": "x"}),
            "The target Code has 2 matches",
            "unknown",
        ),
    ] {
        let reply = tab
            .call("fill_form", json!({"fields": fields, "submit": "Send"}))
            .await;
        assert_fails(&reply, words).assert_outcome(outcome);
    }
    assert_eq!(
        tab.js("[sent.length, form.code.value].join()").await,
        "0,abc"
    );
}

#[tokio::test]
async fn a_text_field_is_set_only_after_the_answer_to_the_one_before() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let fields = json!({"One": "1", "Zip": "2", "Town": "Mine", "Last": "4"});
    for (answer, says, holds) in [
        ("", "Set all 4 fields", "Mine 4"),
        (
            "fetch(location.href).then(() => town.value = `Theirs`)",
            "Set all 4 fields",
            "Mine 4",
        ),
        (
            "Promise.resolve().then(() => town.replaceWith(town.cloneNode()))",
            "Set all 4 fields",
            "Mine 4",
        ),
        ("town.after(town.cloneNode())", "Town has 2 matches", " "),
        ("town.readOnly = true", "is read-only", " "),
        ("confirm(`Sure?`)", "opened a dialog", " "),
    ] {
        let markup = format!(
            "<input aria-label=One><input aria-label=Zip onchange='this.onchange = null; {answer}'>
            <input aria-label=Town id=town><input aria-label=Last id=last>"
        );
        tab.js(&format!("show({})", json!(markup))).await;
        tab.call("fill_form", json!({"fields": fields}))
            .await
            .assert_says(says);
        let held = "`<${document.querySelector('#town').value} ${last.value}>`";
        assert!(
            tab.js(held).await.contains(&format!("<{holds}>")),
            "{answer}"
        );
    }
}

#[tokio::test]
async fn a_value_that_is_undone_in_the_next_frame_is_not_called_held() {
    let (tab, web) = visit(Mode::Headless, "stage.html").await;
    for undoing in [
        "const ask = requestAnimationFrame; mail.oninput = () => ask(undo)",
        "(function loop() { undo(); requestAnimationFrame(loop) })()",
        "onmessage = undo; mail.oninput = () => postMessage(0)",
    ] {
        tab.go(&web.url("a", "stage.html")).await;
        let markup = format!(
            "<input id=mail aria-label=Mail><script>const undo = () => mail.value = 'old'; undo(); {undoing}</script>"
        );
        tab.js(&format!("show({})", json!(markup))).await;
        for _ in 0..3 {
            let reply = tab.call("form_input", json!({"ref": "Mail", "value": "new"}));
            assert_fails(&reply.await, "put back");
        }
    }
}

#[tokio::test]
async fn a_field_behind_a_dialog_is_refused() {
    let (first, web) = visit(Mode::Headless, "stage.html").await;
    let veil = r#"<div style="position: fixed; inset: 0"><div role=dialog aria-modal=true aria-label=Sure>?</div></div>"#;
    let covers = [
        (
            "<dialog id=ask aria-label=Sure>?</dialog><script>ask.showModal()</script>",
            "form_input",
        ),
        (veil, "form_input"),
        (veil, "computer"),
    ];
    futures_util::future::join_all(covers.map(async |(cover, tool)| {
        let tab = first.sibling().await;
        tab.go(&web.url("a", "stage.html")).await;
        tab.js("show('<input id=mail aria-label=Mail value=old style=margin-top:3000px>')")
            .await;
        let mail = tab.find("Mail").await;
        let add = "document.body.append(document.createRange().createContextualFragment";
        tab.js(&format!("{add}({}))", json!(cover))).await;
        let input = match tool {
            "computer" => json!({"action": "type", "ref": mail, "text": "new"}),
            _ => json!({"ref": mail, "value": "new"}),
        };
        assert_fails(
            &tab.call(tool, input).await,
            r#"dialog "Sure" is in the way"#,
        )
        .assert_outcome("not_sent");
        assert_eq!(tab.js("mail.value").await, "old");
    }))
    .await;
}

#[tokio::test]
async fn typing_enters_no_completion_and_tells_what_it_typed_before_a_failure() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let markup = r#"
        <input aria-label=Town oninput="complete(event, this, 'value') && this.setSelectionRange(typed, 9)">
        <input aria-label=Pushy oninput="if (this.value === 'Ham') this.value = 'Hamburg'">
        <div contenteditable role=textbox aria-label=Cell style="border: solid"
             oninput="complete(event, this, 'textContent') && getSelection().setBaseAndExtent(this.firstChild, typed, this.firstChild, 7)"></div>
        <label>Guest <input id=guest></label> <label>Arrival <input type=date></label>
        <script>
          function complete({ inputType }, field, text) {
            window.typed = field[text].length;
            return inputType === 'insertText' && 'Hamburg'.startsWith(field[text]) && (field[text] = 'Hamburg');
          }
          onkeydown = ({ key, target }) => key !== 'Enter' || (log.push(target.value ?? target.textContent), false);
        </script>"#;
    tab.js(&format!("show({})", json!(markup))).await;
    tab.type_into("Town", "Ham\n").await.assert_ok();
    tab.type_into("Cell", "Hamb\n").await.assert_ok();
    assert_fails(
        &tab.type_into("Pushy", "Ham\n").await,
        "Enter was not pressed",
    );
    assert_eq!(tab.js("log.join()").await, "Ham,Hamb");

    let reply = tab.type_into("Guest", "Eve\t2031-04-31").await;
    assert_fails(&reply, r#"it had typed "Eve" into textbox "Guest""#).assert_outcome("unknown");
    assert_eq!(tab.js("guest.value").await, "Eve");
}

#[tokio::test]
async fn a_choice_is_made_among_the_options_that_the_field_before_has_left() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let fields = json!({"Zip": "2", "Land": "Peru", "Town": "Lima", "Agree": true, "Last": "4"});
    let load = "fetchOf(location.href).then(() => town.innerHTML = `<option>Puno<option>Lima`)";
    for (at_zip, at_land) in [
        ("", ""),
        ("town.prepend(new Option(`Ica`))", ""),
        ("agree.checked = true", ""),
        ("", "town.prepend(new Option(`Ica`))"),
        ("", load),
    ] {
        let markup = format!(
            "<input aria-label=Zip onchange='this.onchange = null; {at_zip}'>
            <select aria-label=Land onchange='{at_land}'><option>Chad<option>Peru</select>
            <select aria-label=Town id=town><option>Abeche<option>Lima</select>
            <input type=checkbox aria-label=Agree id=agree><input aria-label=Last id=last>"
        );
        let shown = format!("window.fetchOf = fetch; show({})", json!(markup));
        tab.js(&shown).await;
        tab.call("fill_form", json!({"fields": fields}))
            .await
            .assert_says("Set all 5 fields");
        let held = tab.js("[town.value, agree.checked, last.value].join()");
        assert_eq!(held.await, "Lima,true,4", "{at_zip}{at_land}");
    }
}

#[tokio::test]
async fn lists_are_chosen_in_however_their_library_builds_them() {
    let (tab, _web) = visit(Mode::Headless, "typing/lists.html").await;
    let mut fields = json!({
        "Far": "Town 41", "Sought": "Oak", "Roleless": "Oak", "Several": ["Elm", "Oak"], "Button": "Elm",
        "Slotted": "Large", "Day": "2031-04-20",
    });
    tab.call("fill_form", json!({"fields": fields}))
        .await
        .assert_says("Set all 7 fields");
    tab.ok("form_input", json!({"ref": "Button", "value": "Elm"}))
        .await;
    fields["Day"] = "April 20, 2031".into();
    assert_eq!(tab.js("JSON.stringify(held)").await, fields.to_string());

    for (fields, says) in [
        (json!({"Far": "Town 99"}), "No such option"),
        (json!({"Button": ["Ash", "Oak"]}), "takes one option"),
    ] {
        let refused = tab.call("fill_form", json!({"fields": fields})).await;
        assert!(refused.is_error(), "{}", refused.text());
        refused.assert_says(says);
    }
    assert_eq!(tab.js("held.Far").await, "Town 41");
}

#[tokio::test]
async fn a_slider_of_the_pages_own_is_moved_by_its_keys_or_says_where_it_stands() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let markup = "<div id=level role=slider tabindex=0 aria-label=Level aria-valuemin=0 aria-valuemax=9 aria-valuenow=3
        onkeydown='this.ariaValueNow = +this.ariaValueNow + (event.key == `ArrowUp` ? 0.5 : -0.5)'>o</div>";
    tab.js(&format!("show({})", json!(markup))).await;
    for (value, says, stands) in [
        (json!(7.5), "Set the field", "7.5"),
        (json!("1"), "Set the field", "1"),
        (json!(10), "from 0 up to 9", "1"),
        (json!("high"), "takes a number", "1"),
        (json!(1.8), "now stands at 2", "2"),
    ] {
        tab.call("fill_form", json!({"fields": {"Level": value}}))
            .await
            .assert_says(says);
        assert_eq!(tab.js("level.ariaValueNow").await, stands, "{value}");
    }
}
