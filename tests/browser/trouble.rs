//! Pages that misbehave. Each gives a clear result, holds up no other tab, and leaves a way on.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, visit};
use kit::eventually;

mod lived_in;
mod lost_holds;
mod prompts;
mod stopping;
mod walls;

in_both_modes!(
    an_alert_is_closed_and_a_question_stays_open_until_the_page_is_needed,
    the_agent_answers_each_question_that_it_has_seen_and_no_other,
    a_call_answers_its_dialogs_and_nothing_prints,
    a_pdf_leaves_its_tab_usable,
    a_crashed_tab_says_so_and_can_be_loaded_again,
    closing_a_tab_ends_its_call,
    a_hung_page_holds_up_no_other_tab,
    a_hung_page_with_unsaved_changes_can_be_closed,
    a_page_that_never_loads_ends_its_call,
);

async fn an_alert_is_closed_and_a_question_stays_open_until_the_page_is_needed(mode: Mode) {
    let (tab, _web) = visit(mode, "trouble.html").await;
    let alerted = tab.click("Alert").await;
    assert!(alerted.contains("dismissed: \"Saved\""), "{alerted}");
    for (button, words) in [("Confirm", "Delete it?"), ("Prompt", "Who?")] {
        let result = tab.click(button).await;
        assert!(
            result.contains(words) && result.contains("A dialog is open"),
            "{result}"
        );
        let next = tab.text().await;
        assert!(
            next.contains(&format!("needed the page: {words:?}")),
            "{next}"
        );
    }
    tab.js("window.confirm = () => true").await;
    tab.click("Confirm").await;
    assert_eq!(tab.js("answers").await, r#"["alerted",false,null,true]"#);
}

async fn the_agent_answers_each_question_that_it_has_seen_and_no_other(mode: Mode) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(mode)).await;
    tab.go(&web.url("asking", "dialogs.html")).await;
    let (archive, rename) = (tab.find("Archive").await, tab.find("Rename").await);
    let answer = async |arguments| tab.act("dialog", arguments).await;
    let nothing_open = json!({"action": "dialog", "dialog": "accept"});
    tab.fails("computer", nothing_open, "No dialog is open")
        .await;

    let first = tab
        .act("left_click", json!({"ref": archive, "dialog": "accept"}))
        .await;
    assert!(first.contains("accepted: \"Archive it?\""), "{first}");
    assert!(
        first.contains("asks (confirm): \"Drop its history too?\""),
        "{first}"
    );
    let second = answer(json!({"dialog": "dismiss"})).await;
    assert!(second.contains("Archived alone"), "{second}");
    tab.act("left_click", json!({"ref": rename})).await;
    answer(json!({"dialog_text": "Elm"})).await;
    assert_eq!(tab.js("log.splice(0)").await, r#"["archived","Elm"]"#);

    // The keys after the one that raises a question are not sent, even once a batch has dismissed it.
    let step = |input: serde_json::Value| json!({"name": "computer", "input": input});
    let keys = json!({"action": "key", "ref": rename, "text": "Enter Enter", "tabId": tab.id});
    let cut = tab
        .agent
        .call("browser_batch", json!({"actions": [step(keys)]}))
        .await;
    assert!(
        cut.assert_says("before the action was complete")
            .assert_says("New name?")
            .is_error()
    );
    assert!(tab.js("log.splice(0)").await.starts_with("[null]"));

    // A window that the page opens shares its process, so the page's question stops it too.
    tab.js("document.querySelector('button').onclick = () => open('shop.html')")
        .await;
    tab.click("Erase").await;
    let other = tab.with_id(crate::rig::listed_tabs(&tab.agent).await[1]);
    other.until("document.title === 'Shop'").await;
    tab.act("left_click", json!({"ref": rename})).await;
    let freed = other.text().await;
    assert!(
        freed.contains("Fruit") && freed.contains("held this one up"),
        "{freed}"
    );
}

async fn a_call_answers_its_dialogs_and_nothing_prints(mode: Mode) {
    let (tab, web) = visit(mode, "dialogs.html").await;
    let (erase, rename) = (tab.find("Erase").await, tab.find("Rename").await);
    let click = async |arguments| tab.act("left_click", arguments).await;
    let dismissed = click(json!({"ref": erase, "dialog": "dismiss"})).await;
    assert!(dismissed.contains("dismissed"), "{dismissed}");
    let accepted = click(json!({"ref": erase, "dialog": "accept"})).await;
    assert!(accepted.contains("accepted: \"Erase all?\""), "{accepted}");
    click(json!({"ref": rename, "dialog": "accept", "dialog_text": "Elm"})).await;
    assert!(tab.click("Print").await.contains("asked to print"));
    // An answer is for its own call alone.
    click(json!({"ref": erase})).await;
    tab.act("dialog", json!({"dialog": "dismiss"})).await;
    assert_eq!(tab.js("log").await, r#"[false,true,"Elm",false]"#);

    let from_window = tab
        .js("const view = open(); view.print(); view.close()")
        .await;
    assert!(from_window.contains("asked to print"), "{from_window}");

    let framed = web.url("b", "dialogs.html");
    tab.js(&format!(
        "await new Promise((onload) => document.body.replaceChildren(
            Object.assign(document.createElement('iframe'), {{src: {framed:?}, onload}})))"
    ))
    .await;
    let in_frame = click(json!({"ref": tab.find("Erase").await, "dialog": "accept"})).await;
    let words = format!(
        "A frame from {} showed a dialog (confirm), which was accepted",
        web.site("b")
    );
    assert!(in_frame.contains(&words), "{in_frame}");
    assert!(tab.click("Print").await.contains("asked to print"));
    assert!(tab.text().await.contains("Rename"));
}

async fn a_pdf_leaves_its_tab_usable(mode: Mode) {
    let (tab, web) = visit(mode, "embedded-pdf.html").await;
    let shows_the_pdf = async || {
        eventually("the PDF's page", async || {
            (tab.screenshot().await.share(0xff0000) > 0.02).then_some(())
        })
        .await;
    };
    tab.click("Approve").await;
    shows_the_pdf().await;

    // The browser ends the debugger's hold as the viewer loads, here in the middle of an action.
    tab.js("document.querySelector('button').addEventListener('click', () => frames[0].location.reload())").await;
    tab.click("Approve").await;
    shows_the_pdf().await;
    assert_eq!(tab.js("log.join()").await, "approve,approve");

    assert!(
        tab.go(&web.url("a", "paper.pdf"))
            .await
            .contains("paper.pdf")
    );
    shows_the_pdf().await;
    tab.act("left_click", json!({"coordinate": [600, 300]}))
        .await;
    tab.act("scroll", json!({"scroll_direction": "down"})).await;
    tab.act("key", json!({"text": "Home"})).await;
    assert!(tab.go("back").await.contains("embedded-pdf"));
}

async fn a_crashed_tab_says_so_and_can_be_loaded_again(mode: Mode) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(mode)).await;
    let url = web.url("crashing", "shop.html");
    tab.go(&url).await;
    let mut person = Person::at(&tab.browser).await;
    let page = person.look_at(&url).await;
    let waiting = tab.script("fetch('/waiting'); new Promise(() => {})");
    web.requests()
        .find("the script", |path| path == "/waiting")
        .await;
    person.post(Some(&page), "Page.crash", json!({})).await;
    assert!(waiting.await.assert_says("crashed").is_error());
    tab.fails("get_page_text", json!({}), "crashed").await;
    tab.go(&url).await;
    tab.click("Gift wrap").await;
    assert_eq!(tab.js("bought.join()").await, "gift");
}

async fn closing_a_tab_ends_its_call(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html").await;
    let waiting = tab.script("fetch('/waiting'); new Promise(() => {})");
    web.requests()
        .find("the script", |path| path == "/waiting")
        .await;
    Person::at(&tab.browser)
        .await
        .browser(&format!("chrome.tabs.remove({})", tab.id))
        .await;
    assert!(waiting.await.assert_says("closed").is_error());
    tab.fails("get_page_text", json!({}), "tabs_context_mcp")
        .await;
}

/// Hangs `trouble.html` from outside, so that no call of the agent's is caught in it.
async fn hang(tab: &Tab, web: &Web) {
    let mut person = Person::at(&tab.browser).await;
    let screen = person.look_at(&tab.js("location.href").await).await;
    person.evaluate(&screen, "void setTimeout(hang)").await;
    web.requests()
        .find("the hang", |path| path == "/hanging")
        .await;
}

async fn a_hung_page_holds_up_no_other_tab(mode: Mode) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(mode)).await;
    let other = tab.sibling().await;
    tab.go(&web.url("hanging", "trouble.html")).await;
    hang(&tab, &web).await;
    let stuck = tab.call("get_page_text", json!({}));
    other.go(&web.url("b", "shop.html")).await;
    assert!(other.text().await.contains("Fruit"));
    assert!(stuck.await.assert_says("not responding").is_error());
    tab.go(&web.url("hanging", "controls.html")).await;
    assert_eq!(tab.js("document.title").await, "Controls");
}

async fn a_hung_page_with_unsaved_changes_can_be_closed(mode: Mode) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(mode)).await;
    tab.go(&web.url("unsaved", "trouble.html")).await;
    tab.click("Edit").await;
    hang(&tab, &web).await;
    tab.ok("tabs_close_mcp", json!({"force": true})).await;
    Person::at(&tab.browser).await.sees_closed(tab.id).await;
}

async fn a_page_that_never_loads_ends_its_call(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html").await;
    let half = tab.sibling().await;
    let silent = tab.call("navigate", json!({"url": web.url("silent", "never")}));
    half.call("navigate", json!({"url": web.url("b", "stalled.html")}))
        .await
        .assert_ok()
        .assert_says("still loading");
    assert!(half.text().await.contains("The first half arrived."));
    assert!(silent.await.assert_says("did not answer").is_error());
    assert_eq!(tab.js("document.title").await, "Shop");

    let endless = tab.script("fetch('/waiting'); new Promise(() => {})");
    web.requests()
        .find("the script", |path| path == "/waiting")
        .await;
    tab.agent.cancel(&endless);
    eventually("the tab to be free", async || {
        (tab.script("1").await.text() == "1").then_some(())
    })
    .await;
}
