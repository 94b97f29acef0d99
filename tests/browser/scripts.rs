//! Scripts and the shell's verbs on real pages.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Tab, Web};

in_both_modes!(a_script_gets_whole_values_and_answers_its_own_dialogs);

async fn a_script_gets_whole_values_and_answers_its_own_dialogs(mode: Mode) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(mode)).await;
    let args = json!({"page": web.url("scripted", "dialogs.html")});
    let values = "open(args.page)
        const values = ['7', 7, null, {a: ['b']}].map((value) => js((same) => same, value))
        return [...values, js(`'x'.repeat(300000)`).length, tabs().map((tab) => tab.current)]";
    assert_eq!(
        tab.returned(values, args).await,
        json!(["7", 7, null, {"a": ["b"]}, 300_000, [true]])
    );

    let unanswered = "click(find('Erase')[0]); text()";
    tab.run(unanswered, Value::Null)
        .await
        .assert_says("text: A dialog is open")
        .assert_says("Erase all?");
    let answered =
        "dialog('accept'); click(find('Rename')[0]); dialog('accept', 'Elm'); return js('log')";
    assert_eq!(
        tab.returned(answered, Value::Null).await,
        json!([true, "Elm"])
    );
}
