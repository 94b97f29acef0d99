//! Real editors, judged by their own model of the text. They are slow to load, so only the headed browser gets them.

use serde_json::json;

use crate::rig::{Mode, Tab, visit};

const CODE: &str =
    "def f(a):\n    if a[\"k\"]:\n\n        return {'é': (1,\n  2)}\n    else:\n        pass\nf(x)";
const PROSE: &str = "# She said \"so\" -- twice...\n\n- not **a** list\n  1. <b>Жук</b> & 世界";

async fn assert_model(tab: &Tab, page: &str, text: &str) {
    // As a comparison, since a long text would be cut.
    let same = tab.js(&format!("model() === {}", json!(text))).await;
    assert!(same == "true", "{page} holds {:?}", tab.js("model()").await);
}

#[tokio::test]
async fn code_arrives_exactly() {
    let (tab, web) = visit(Mode::Headed, "shop.html").await;
    // Only a secure page has a clipboard to ask for.
    let web = web.secure();
    for page in ["monaco.html", "codemirror.html"] {
        tab.go(&web.url("a", page)).await;
        let typed = tab
            .type_into("Source textbox", CODE)
            .await
            .assert_ok()
            .text();
        assert!(!typed.contains("screenshot"), "{typed}");
        assert_model(&tab, page, CODE).await;

        let long = format!("{CODE}\n").repeat(300) + "end()";
        tab.fill("Source textbox", long.as_str()).await;
        assert_model(&tab, page, &long).await;

        // Typed as keys, "pri" would open a list, and Enter would make "print" of it.
        tab.fill("Source textbox", "print\n").await;
        tab.act("type", json!({"text": "pri\n"})).await;
        assert_model(&tab, page, "print\npri\n").await;
    }
}

#[tokio::test]
async fn enter_waits_for_a_paste_that_the_editor_applies_later() {
    let (tab, _web) = visit(Mode::Headed, "stage.html").await;
    let markup = "<div id=code role=textbox aria-label=Code tabindex=0 style='height: 50px; border: solid'></div><script>
        const context = code.editContext = new EditContext();
        const add = (text) => context.updateText(context.text.length, context.text.length, text);
        code.onpaste = (event) => (setTimeout(add, 300, event.clipboardData.getData('text/plain')), false);
        code.onkeydown = ({key}) => key !== 'Enter' || (add('\\n'), false);
        model = () => context.text;
        </script>";
    tab.js(&format!("show({})", json!(markup))).await;
    tab.type_into("Code", "f(x)\n").await.assert_ok();
    assert_model(&tab, "the editor", "f(x)\n").await;
}

#[tokio::test]
async fn rich_editors_hold_exactly_the_text() {
    let (tab, web) = visit(Mode::Headed, "shop.html").await;
    for page in ["prosemirror.html", "lexical.html", "slate.html"] {
        tab.go(&web.url("a", page)).await;
        tab.js("keys = ''; addEventListener('keydown', (event) => (keys += event.key), true)")
            .await;
        tab.type_into("Note textbox", "Hi, Жук\n").await.assert_ok();
        assert_eq!(tab.js("keys").await, "Hi, ЖукEnter");
        tab.act("type", json!({"text": PROSE})).await;
        assert_model(&tab, page, &format!("Hi, Жук\n{PROSE}")).await;
        for text in ["new words", PROSE, ""] {
            tab.fill("Note textbox", text).await;
            assert_model(&tab, page, text).await;
        }
    }

    // The clipboard holds afterwards what it held before.
    tab.go(&web.url("a", "controls.html")).await;
    tab.fill("Name", "kept").await;
    tab.act("key", json!({"text": "ctrl+a ctrl+x"})).await;
    tab.fill("Story", PROSE).await;
    tab.fill("Story", PROSE.repeat(500)).await;
    let whole = format!("story.innerText === {}.repeat(500)", json!(PROSE));
    assert_eq!(tab.js(&whole).await, "true");
    tab.type_into("Notes", CODE).await.assert_ok();
    tab.act(
        "key",
        json!({"text": "ctrl+v", "ref": tab.find("Name").await}),
    )
    .await;
    assert_eq!(tab.js("form.name.value").await, "kept");
}
