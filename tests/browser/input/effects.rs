//! An action waits for what it started, and says what changed.

use serde_json::json;

use super::stage::{Stage, assert_tells, ref_in};
use crate::rig::{Mode, listed_tabs};

mod outcomes;

in_both_modes!(
    a_result_has_what_the_click_started_with_refs_that_work,
    a_window_that_closes_itself_is_no_error,
);

async fn a_result_has_what_the_click_started_with_refs_that_work(mode: Mode) {
    let stage = Stage::open(mode).await;
    stage.load("slow-save.html").await;
    let save = stage.find("Save").await;
    let report = stage.try_click(&save).await.text();
    assert_tells(
        &report,
        &[&format!("Clicked {save}.\n"), "Saved as draft 12"],
    );
    assert_eq!(report.matches("Undo").count(), 1, "{report}");
    stage.try_click(&ref_in(&report, "Undo")).await.assert_ok();
    assert_eq!(stage.take("log").await, "0");

    stage.load("stage.html").await;
    for (work, told) in [
        ("setTimeout(finish, 150)", "Finished"),
        ("need.requestSubmit()", "is not valid: \"Please fill"),
        (
            "fetch('/save').then(r => r.text()).then(() => setTimeout(() => fetch('/save?wait=99').then(finish), 50))",
            "Finished",
        ),
        (
            "const x = new XMLHttpRequest; x.open('GET', '/save?wait=99'); x.onload = finish; x.send()",
            "Finished",
        ),
        (
            "this.animate({translate: ['0', '9px']}, 150).onfinish = finish",
            "Finished",
        ),
        (
            "fetch('/broken?key=hunter2', {method: 'POST'})",
            "/broken: 500",
        ),
        (
            "finish(); setTimeout(() => out.textContent = '', 99)",
            "Shown for a moment:\n  text \"Finished\"",
        ),
        (
            "location = 'slow-save.html'",
            "The page begins:\n  button \"Save\" [ref_",
        ),
    ] {
        stage
            .show(&format!(
                "<button onclick=\"{work}\">Go</button><p id=out></p><form id=need><input required></form>
                <script>finish = () => out.textContent = 'Finished'</script>"
            ))
            .await;
        let report = stage.click("Go").await;
        assert!(
            report.contains(told) && !report.contains("hunter2"),
            "{work}: {report}"
        );
    }
}

#[tokio::test]
async fn each_kind_of_change_is_told_and_secrets_are_not() {
    let stage = Stage::open(Mode::Headless).await;
    let parts = "<style>.shut, #tip a { display: none } #tip:hover a { display: block }</style>
        <button>Idle</button>
        <button aria-expanded=false onclick='this.ariaExpanded = !panel.classList.toggle(`shut`)'>Fold</button>
        <div id=panel class=shut><a href=#>Inside</a></div>
        <input id=town aria-label=Town value=Oslo><input id=pin aria-label=Pin type=password>
        <button onclick='town.value = ``; pin.value = `hunter2`; old.remove(); count.textContent++'>Reset</button>
        <p id=old>Old news</p><p>Count: <b id=count>1</b></p>
        <button onclick='for (let n = 0; n < 500; n++) many.append(new Option(`Line ${n}`)); warn.append(`Too many`)'>Flood</button>
        <div id=tip><button>Help</button><a href=#>Manual</a></div><div id=many></div><div id=warn role=alert></div>";
    // A large page is watched in another way than a small one.
    let on_large_page = "No change was seen, but the page is too large to watch its distant parts for changes of style.";
    for (filler, nothing) in [(0, "Nothing changed."), (3000, on_large_page)] {
        stage
            .show(&format!("{parts}{}", "<i></i>".repeat(filler)))
            .await;
        // The field reports a change when the click takes the focus from it, which is no news.
        stage
            .act(
                "type",
                json!({"ref": stage.find("Town").await, "text": "!"}),
            )
            .await;
        let idle = stage.find("Idle").await;
        assert_eq!(
            stage.try_click(&idle).await.text(),
            format!("Clicked {idle}.\n{nothing}")
        );
        let quiet = stage
            .act("left_click", json!({"ref": idle, "changes": false}))
            .await;
        assert_eq!(quiet, format!("Clicked {idle}."));

        assert_tells(
            &stage.click("Fold").await,
            &["Appeared:", "link \"Inside\"", "Changed:", "expanded"],
        );
        assert_tells(
            &stage.click("Fold").await,
            &["no longer expanded", "Gone:", "Inside"],
        );
        let report = stage.click("Reset").await;
        assert_tells(
            &report,
            &[
                "Town", "(empty)", "Pin", "•", "Changed:", "2", "Gone:", "Old news",
            ],
        );
        assert!(!report.contains("hunter2"));
        let report = stage
            .act("hover", json!({"ref": stage.find("Help").await}))
            .await;
        assert_tells(&report, &["Appeared:", "link \"Manual\""]);
        let report = stage.click("Flood").await;
        assert_tells(&report, &["Too many", "Line 0", "more lines are left out"]);
        assert!(report.len() < 1700, "{report}");
    }
}

#[tokio::test]
async fn a_new_panel_is_an_alert_only_if_an_alert_in_it_shows_something() {
    let stage = Stage::open(Mode::Headless).await;
    for (inside, heading) in [
        ("<div aria-live=polite></div>", "Appeared:"),
        ("<dialog>Later</dialog>", "Appeared:"),
        ("<p role=alert>Wrong</p>", "Alerts and dialogs:"),
        ("<div role=dialog><input></div>", "Alerts and dialogs:"),
    ] {
        stage
            .show(&format!(
                "<button onclick='this.after(panel.content)'>Open</button>
                <template id=panel><section><h2>Editor</h2>{inside}</section></template>"
            ))
            .await;
        assert_tells(&stage.click("Open").await, &[heading, "Editor"]);
    }
}

#[tokio::test]
async fn what_appears_is_told_as_a_control_if_it_listens() {
    let stage = Stage::open(Mode::Headless).await;
    stage
        .show(
            "<button onclick='this.after(panel.content); back.addEventListener(`click`, () => {})'>Open</button>
            <template id=panel><div><a id=back title=Earlier style='display: block; width: 20px; height: 20px'></a>May</div></template>",
        )
        .await;
    assert_tells(&stage.click("Open").await, &["Appeared:", "Earlier"]);
}

#[tokio::test]
async fn what_was_going_on_before_is_not_waited_for() {
    let stage = Stage::open(Mode::Headless).await;
    stage
        .show(
            "<style>@keyframes spin { to { rotate: 1turn } }</style><p style='animation: spin 1s infinite; width: 3em'>Busy</p>
            <button>Idle</button><button onclick='fetch(`/never`)'>Hang</button><script>
            setInterval(() => fetch('/never?' + log.push(0), {signal: AbortSignal.timeout(60)}).catch(() => {}), 30);
            (async () => { for (;;) await fetch('/poll?wait=40') })();
            (function tick() { setTimeout(tick, 20) })();
            (function draw() { requestAnimationFrame(draw) })();
            </script>",
        )
        .await;
    stage.until("log.length > 3").await;
    // None of this ever ends, so a click that waited for it would have to say so.
    let idle = stage.find("Idle").await;
    for _ in 0..3 {
        assert_eq!(
            stage.try_click(&idle).await.text(),
            format!("Clicked {idle}.\nNothing changed.")
        );
    }
    assert_tells(
        &stage.click("Hang").await,
        &["still waiting for GET", "/never;", "so far"],
    );
    let restored = "[setTimeout, fetch].map(String).join()";
    assert_tells(
        &stage.js(restored).await,
        &["function setTimeout()", "function fetch()"],
    );
}

#[tokio::test]
async fn a_time_limit_is_waited_for_only_until_it_has_lost_its_race() {
    let stage = Stage::open(Mode::Headless).await;
    let limit = "new Promise(end => setTimeout(() => end(out.textContent = 'Expired'), 1000))";
    for (work, waits) in [
        (format!("Promise.race([7, {limit}])"), false),
        (
            format!("Promise.race([new Promise(() => {{}}), {limit}])"),
            true,
        ),
        (
            "setTimeout(() => out.textContent = 'Expired', 200); Promise.race([7])".to_owned(),
            true,
        ),
    ] {
        let markup = format!(
            "<button onclick=\"{work}; out.textContent = 'Begun'\">Go</button><p id=out></p>"
        );
        stage.show(&markup).await;
        let pending = "addEventListener('click', () => queueMicrotask(async () => { for (let n = 0; n < 9; n++) await 0;
            log.push(!dispatchEvent(new Event('tabrelay-action:soon', {cancelable: true}))) }), {once: true})";
        stage.js(pending).await;
        let report = stage.click("Go").await;
        assert_eq!(stage.take("log").await, waits.to_string(), "{work}");
        assert!(!waits || report.contains("Expired"), "{work}: {report}");
    }
}

async fn a_window_that_closes_itself_is_no_error(mode: Mode) {
    let stage = Stage::open(mode).await;
    stage
        .show("<button onclick='open(`stage.html`, ``, `popup`)'>Sign in</button>")
        .await;
    for closing in [
        "window.close()",
        "fetch(`/save?wait=50`).then(() => window.close())",
    ] {
        stage.click("Sign in").await;
        let tabs = listed_tabs(&stage.agent).await;
        let popup = stage.with_id(*tabs.iter().find(|id| **id != stage.id).unwrap());
        popup
            .until("typeof show === 'function' && !!document.body")
            .await;
        let markup = format!("<button onclick='opener.log.push(1); {closing}'>Allow</button>");
        popup.js(&format!("show({})", json!(markup))).await;
        assert_tells(&popup.click("Allow").await, &["Clicked ref_", "closed"]);
        assert_eq!(stage.take("log").await, "1");
    }
}

#[tokio::test]
async fn an_agent_goes_from_report_to_report_in_mui() {
    let (tab, _web) = crate::rig::visit(Mode::Headless, "mui.html").await;
    let click = async |report: &str, words: &str| {
        tab.act("left_click", json!({"ref": ref_in(report, words)}))
            .await
    };
    let menu = tab.click("Size").await;
    assert_tells(&click(&menu, "option \"Large\"").await, &["Large", "Gone:"]);
    let list = tab.click("Country combobox").await;
    click(&list, "option \"Iceland\"").await;
    assert_tells(&tab.click("Gift").await, &["Gift", " checked"]);
    assert_eq!(
        tab.js("[state.size, state.country, state.gift].join()")
            .await,
        "l,Iceland,true"
    );

    let first = tab.find("Delete Order 1").await;
    let turn = json!({"ref": first, "scroll_direction": "down", "scroll_amount": 10});
    let rows = tab.act("scroll", turn).await;
    assert_tells(&rows, &["moved 1000 pixels", "Order 2"]);
    tab.fails(
        "computer",
        json!({"action": "left_click", "ref": first}),
        "stale",
    )
    .await;
    assert_eq!(tab.js("log.length").await, "0");
}
