//! A target names a control by what a person sees of it, and means exactly one or none.

use futures_util::future::join_all;
use serde_json::json;

use crate::rig::{Mode, Tab, visit};

type Cases = Vec<(String, (String, String, String))>;

async fn cases(tab: &Tab, group: &str) -> Cases {
    let listing = format!("JSON.stringify(Object.entries({group}))");
    serde_json::from_str(&tab.js(&listing).await).unwrap()
}

async fn draw(tab: &Tab, markup: &str) {
    tab.js(&format!("await draw({})", json!(markup))).await;
}

#[tokio::test]
async fn a_target_presses_the_one_control_that_it_names() {
    let (tab, _web) = visit(Mode::Headless, "targets.html").await;
    let mut wrong = Vec::new();
    for (case, (markup, target, id)) in cases(&tab, "pressed").await {
        draw(&tab, &markup).await;
        let click = json!({"action": "left_click", "ref": target});
        let said = tab.call("computer", click).await.text();
        let log = tab.js("`(${[...new Set(log)]})`").await;
        if log != format!("({id})") || !said.starts_with("Clicked ") || !said.contains("[ref_") {
            wrong.push(format!("{case}: {log} after {said}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn with_no_match_or_several_nothing_is_sent_and_the_nearest_are_listed() {
    let (first, web) = visit(Mode::Headless, "targets.html").await;
    // Each waits for a match to come, so they wait side by side.
    let refusals = cases(&first, "refused").await.into_iter();
    let wrong = join_all(refusals.map(async |(case, (markup, target, words))| {
        let tab = first.sibling().await;
        tab.go(&web.url("a", "targets.html")).await;
        draw(&tab, &markup).await;
        let click = json!({"action": "left_click", "ref": target});
        let reply = tab.call("computer", click).await;
        let is_right = reply.outcome() == Some("not_sent") && reply.text().contains(&words);
        (!is_right || tab.js("log.length").await != "0")
            .then(|| format!("{case}: {}", reply.text()))
    }));
    let wrong: Vec<_> = wrong.await.into_iter().flatten().collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn what_only_a_listener_makes_a_control_counts_on_a_page_that_was_never_read() {
    let (first, web) = visit(Mode::Headless, "targets.html").await;
    let icon = "style='display: inline-block; width: 20px; height: 20px; background: red'";
    let rivals = [
        "<div id=rival>Save draft</div>".to_owned(),
        "<div id=rival><b>Save</b> <i>draft</i></div>".to_owned(),
        format!("<span id=rival title='Save draft' {icon}></span>"),
    ];
    let listen = "rival.addEventListener('click', () => {})";
    join_all(rivals.map(async |rival| {
        let tab = first.sibling().await;
        tab.go(&web.url("a", "targets.html")).await;
        draw(&tab, &format!("<button>Save draft</button>{rival}")).await;
        tab.js(listen).await;
        let click = json!({"action": "left_click", "ref": "Save draft"});
        tab.fails("computer", click, "has 2 matches").await;
    }))
    .await;

    let cross = "style='position: absolute; inset: 0 30px; background: red'";
    let chip = format!(
        "<div role=tab style='position: relative; width: 90px'>A<i id=rival {cross}></i></div>"
    );
    draw(&first, &chip).await;
    first
        .js("rival.addEventListener('click', () => window.crossed = true)")
        .await;
    first.act("left_click", json!({"ref": "tab \"A\""})).await;
    assert_eq!(first.js("Boolean(window.crossed)").await, "false");
}

#[tokio::test]
async fn every_argument_that_takes_a_ref_takes_a_target_when_its_step_runs() {
    let (tab, _web) = visit(Mode::Headless, "targets.html").await;
    let markup = r#"<button onclick="more.hidden = false">More</button>
        <section id=more aria-label=Details hidden>
          <input id=query aria-label=Search><button>Search</button> <label>Note</label><div><input id=note></div>
          <label>Scan <input id=scan type=file hidden></label>
          <p draggable=true>Card<p ondragover="return false" ondrop="log.push('dropped')">Bin
        </section>"#;
    draw(&tab, markup).await;
    let steps = [
        ("computer", json!({"action": "left_click", "ref": "More"})),
        ("wait_for", json!({"ref": "Details"})),
        ("form_input", json!({"ref": "Search", "value": "elm"})),
        (
            "computer",
            json!({"action": "type", "ref": "Note", "text": "ab"}),
        ),
        (
            "computer",
            json!({"action": "key", "ref": "Note", "text": "Backspace"}),
        ),
        (
            "computer",
            json!({"action": "left_click_drag", "start_ref": "Card", "ref": "Bin"}),
        ),
        ("computer", json!({"action": "scroll_to", "ref": "Bin"})),
        (
            "computer",
            json!({"action": "screenshot", "ref": "Details"}),
        ),
        ("read_page", json!({"ref_id": "Details"})),
    ];
    let actions = steps.map(|(name, mut input)| {
        input["tabId"] = tab.id.into();
        json!({"name": name, "input": input})
    });
    let batch = tab.agent.call("browser_batch", json!({"actions": actions}));
    let reply = batch.await;
    reply
        .assert_ok()
        .assert_says(r#"Used textbox "Search" [ref_"#);
    let file = tab.browser.sandbox.write("scan.txt", "scan");
    tab.ok("file_upload", json!({"ref": "css=#scan", "paths": [file]}))
        .await;
    let held = "[query.value, note.value, scan.files[0].name, log.includes('dropped')].join()";
    assert_eq!(tab.js(held).await, "elm,a,scan.txt,true");
}

#[tokio::test]
async fn a_ref_is_exported_as_a_target_that_finds_the_same_control() {
    let (tab, _web) = visit(Mode::Headless, "targets.html").await;
    let page = "orders + cards(['Elm', 'd'], ['Fir', 'e']) + cells(['Oak', 'f'], ['Yew', 'g']) + pressed['a legend'][0]";
    let redraw = format!("await draw({page})");
    tab.js(&redraw).await;
    let outline = tab.ok("read_page", json!({"filter": "interactive"})).await;
    for line in outline.lines() {
        let reference = line.split(['[', ']']).nth(1).unwrap();
        tab.act("left_click", json!({"ref": reference})).await;
    }
    let script = tab.agent.call("export_script", json!({})).await.text();
    let clicks: Vec<_> = script
        .lines()
        .filter(|line| line.starts_with("click("))
        .collect();
    assert_eq!(clicks.len(), 9, "{script}");
    tab.js(&redraw).await;
    tab.run(&clicks.join("\n"), json!({})).await.assert_ok();
    assert_eq!(tab.js("log.join()").await, "a,b,c,d,e,f,g,a,b", "{script}");
}

#[tokio::test]
async fn a_picture_is_pressed_beside_its_button_and_an_image_map_in_its_areas() {
    let (tab, _web) = visit(Mode::Headless, "pictures-to-press.html").await;
    let areas = ["Hall", "Pond", "Yard"];
    for target in [["Cat", "figure \"Dog\"", "heading \"Story\""], areas].concat() {
        tab.act("left_click", json!({"ref": target})).await;
    }
    assert_eq!(
        tab.js("pressed.join()").await,
        "cat,dog,story,hall,pond,yard"
    );
}
