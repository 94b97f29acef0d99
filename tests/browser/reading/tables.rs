//! `read_table` gives every row once, or says that it may not have.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Tab, Web, visit};

/// The text of the file that a reading saved, and what the agent was told.
async fn saved(tab: &Tab, mut arguments: Value) -> (String, String) {
    arguments["save"] = true.into();
    let said = tab.ok("read_table", arguments).await;
    let (_, path) = said
        .split_once("as CSV to ")
        .unwrap_or_else(|| panic!("{said}"));
    (
        std::fs::read_to_string(path.lines().next().unwrap()).unwrap(),
        said,
    )
}

async fn assert_reads_all(tab: &Tab, arguments: Value, expected: &str) {
    let lines = format!("JSON.stringify({expected}.map(String))");
    let lines: Vec<String> = serde_json::from_str(&tab.js(&lines).await).unwrap();
    let (csv, said) = saved(tab, arguments).await;
    let read = Vec::from_iter(csv.lines());
    let wrong = read
        .iter()
        .zip(&lines)
        .position(|(read, line)| read != line);
    let wrong = wrong.map(|at| (at, read[at], &lines[at]));
    let place = tab.js("location.search").await;
    assert_eq!((read.len(), wrong), (lines.len(), None), "{place}: {said}");
    assert!(!said.contains("incomplete"), "{place}: {said}");
}

#[tokio::test]
async fn grids_that_draw_only_what_is_in_view_are_read_whole() {
    let (tab, web) = visit(Mode::Headless, "stage.html").await;
    for kind in [
        "both",
        "unnumbered",
        "late",
        "endless",
        "overlaid",
        "filtered",
        "roleless",
    ] {
        tab.go(&web.url("a", &format!("tables.html?kind={kind}")))
            .await;
        tab.js("window.view?.scrollTo(300, 1000)").await;
        let place = "[window.view?.scrollLeft, window.view?.scrollTop, scrollY].join()";
        let before = tab.js(place).await;
        assert_reads_all(&tab, json!({}), "expected").await;
        assert_eq!(tab.js(place).await, before);
    }
}

#[tokio::test]
async fn the_grids_of_other_libraries_are_read_whole() {
    let (tab, web) = visit(Mode::Headless, "stage.html").await;
    for (query, arguments) in [
        ("mui&rows=130", json!({"next": "Go to next page"})),
        ("react-data-grid", json!({})),
        ("slick", json!({})),
        ("tabulator&equal", json!({})),
        ("tabulator&tall", json!({})),
        ("virtuoso&equal", json!({})),
        ("virtuoso&tall", json!({})),
    ] {
        tab.go(&web.url("a", &format!("grids.html?kind={query}")))
            .await;
        tab.ok("wait_for", json!({"text": "city 0"})).await;
        let outline = tab.ok("read_page", json!({})).await;
        assert!(outline.contains("(shows only "), "{query}: {outline}");
        assert_reads_all(&tab, arguments, "expected").await;
    }
}

#[tokio::test]
async fn a_column_that_lies_just_under_a_frozen_one_keeps_its_header() {
    let (tab, _web) = visit(Mode::Headless, "grids.html?kind=react-data-grid").await;
    tab.ok("wait_for", json!({"text": "city 0"})).await;
    tab.js("document.querySelector('[role=grid]').scrollLeft = 150")
        .await;
    let text = tab.ok("get_page_text", json!({"format": "markdown"})).await;
    assert!(text.contains("| id | name | city |"), "{text}");
    assert!(text.contains("| id 0 | name 0 | city 0 |"), "{text}");
}

#[tokio::test]
async fn cells_that_a_grid_fills_after_their_rows_are_waited_for() {
    let (tab, web) = visit(Mode::Headless, "stage.html").await;
    for delay in [0, 12, 25, 60, 200] {
        let page = format!("tables.html?kind=lagging&rows=80&delay={delay}");
        tab.go(&web.url("a", &page)).await;
        assert_reads_all(&tab, json!({}), "expected").await;
    }
    tab.go(&web.url("a", "tables.html?kind=lagging&rows=80&delay=150"))
        .await;
    tab.js("(function animate() { requestAnimationFrame(animate) })()")
        .await;
    assert_reads_all(&tab, json!({}), "expected").await;
}

#[tokio::test]
async fn cells_that_take_a_second_or_wait_for_a_server_are_not_read_as_empty() {
    let (first, web) = visit(Mode::Headless, "stage.html").await;
    let cases = [
        "rows=30&delay=900",
        "rows=70&delay=0&answers=10,10,10,10,1900,10",
    ];
    futures_util::future::join_all(cases.map(async |query| {
        let tab = first.sibling().await;
        tab.go(&web.url("a", &format!("tables.html?kind=lagging&{query}")))
            .await;
        assert_reads_all(&tab, json!({}), "expected").await;
    }))
    .await;
}

#[tokio::test]
async fn ag_grid_is_read_in_both_directions_and_across_its_pages() {
    let (tab, web) = visit(Mode::Headed, "ag-grid.html?rows=200&pinned").await;
    let expected = "[grid.getColumnDefs().map(({ field, headerName }) => headerName ?? field[0].toUpperCase() + field.slice(1)),
        ...records.map((record) => Object.values(record).toSpliced(3, 0, 'Ship'))]";
    tab.act("left_click", json!({"ref": "Ship in \"1002\""}))
        .await;
    assert_reads_all(&tab, json!({}), expected).await;
    tab.go(&web.url("a", "ag-grid.html?rows=110&page=50")).await;
    assert_reads_all(&tab, json!({"next": "Next Page"}), expected).await;
}

#[tokio::test]
async fn next_is_pressed_until_it_is_gone_or_disabled() {
    let (tab, web) = visit(Mode::Headless, "stage.html").await;
    for kind in ["links", "slow", "more"] {
        tab.go(&web.url("a", &format!("tables.html?kind={kind}")))
            .await;
        let arguments = match kind {
            "links" => json!({"ref": "table", "next": tab.find("Next link").await}),
            _ => json!({"next": "Next"}),
        };
        assert_reads_all(&tab, arguments, "expected").await;
    }
}

#[tokio::test]
async fn a_reading_that_may_be_incomplete_says_so() {
    let (first, web) = visit(Mode::Headless, "stage.html").await;
    first
        .fails("read_table", json!({}), "no table or grid")
        .await;
    let cases = [
        (
            "broken",
            json!({}),
            "40 rows",
            "the table says that it has 230 rows",
        ),
        (
            "lagging&rows=30&delay=0&answers=100000",
            json!({}),
            "30 rows",
            "some rows seemed to be still loading",
        ),
        (
            "stuck",
            json!({"next": "Next"}),
            "100 rows",
            "no other rows came",
        ),
        (
            "slow",
            json!({"next": "Nxet"}),
            "100 rows",
            r#"button "Next" [ref_"#,
        ),
    ];
    futures_util::future::join_all(cases.map(async |(kind, arguments, count, doubt)| {
        let tab = first.sibling().await;
        tab.go(&web.url("a", &format!("tables.html?kind={kind}")))
            .await;
        let said = tab.ok("read_table", arguments).await;
        let has_all = [count, "[This may be incomplete: ", doubt]
            .iter()
            .all(|words| said.contains(words));
        assert!(has_all, "{kind}: {said}");
    }))
    .await;
}

#[tokio::test]
async fn cells_give_what_they_hold_as_lines_as_values_and_as_safe_csv() {
    let (tab, _web) = visit(Mode::Headless, "tables.html?kind=cells").await;
    let said = tab.ok("read_table", json!({})).await;
    assert!(
        said.contains("| Name | Sum | Paid |\n| =HYPERLINK(\"x\") | -12.5 | Yes |\n"),
        "{said}"
    );
    assert!(said.contains("For another table, give its ref"), "{said}");
    let (csv, _) = saved(&tab, json!({})).await;
    let safe =
        "\u{feff}Name,Sum,Paid\r\n\"'=HYPERLINK(\"\"x\"\")\",-12.5,Yes\r\n\"Zoë, Ltd\",7,No\r\n";
    assert_eq!(csv, safe);
    let script = tab.run("return table().map(row => row.Sum).join()", json!({}));
    script.await.assert_ok().assert_says("-12.5,7");
}

#[tokio::test]
async fn a_grid_that_outlasts_a_call_is_read_on_in_the_next() {
    let (web, browser) = (Web::serve().await, Browser::shared(Mode::Headless));
    let project = browser.sandbox.folder("long-grid");
    let shell = |args: &[&str]| browser.tabrelay(args).current_dir(&project);
    // Its answers alone take longer than the two seconds for which such a call reads.
    let page = web.url("a", "tables.html?kind=late&rows=90&delay=600");
    assert_eq!(shell(&["open", &page]).output().await.code, Some(0));
    let hurried = |args| shell(args).env("BRIDGE_CALL_TIMEOUT", "5s");
    let cut = hurried(&["call", "read_table"]).output().await;
    assert!(cut.stdout.contains("Call again to go on"), "{cut:?}");
    let scrolled = shell(&["eval", "view.scrollTop"]).output().await;
    assert_ne!(scrolled.stdout.trim(), "0");

    let whole = hurried(&["table"]).output().await;
    let expected = shell(&["eval", "expected.join('\\n')"]).output().await;
    assert_eq!(whole.stdout.replace('\r', ""), expected.stdout);
    assert!(!whole.stderr.contains("incomplete"), "{whole:?}");
    let restored = shell(&["eval", "view.scrollTop"]).output().await;
    assert_eq!(restored.stdout.trim(), "0");
    shell(&["close"]).output().await;
}

/// `TABRELAY_ROWS` sets how many rows there are.
#[tokio::test]
async fn a_table_too_long_to_show_is_saved_whole() {
    let rows = std::env::var("TABRELAY_ROWS").unwrap_or("3000".to_owned());
    let (tab, _web) = visit(
        Mode::Headless,
        &format!("tables.html?kind=plain&rows={rows}"),
    )
    .await;
    let said = tab.ok("read_table", json!({})).await;
    assert!(
        said.contains(&format!("Saved {rows} rows as CSV")),
        "{said}"
    );
    assert!(said.len() < 1000 && !said.contains("incomplete"), "{said}");
}
