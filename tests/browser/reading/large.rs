//! Large pages: reading one in pieces, the limit on size, and how the cost grows.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::line::Line;
use crate::rig::{Browser, Mode, Person, Tab, Web, visit};

/// The lines of every piece of a result, got by following each `offset`.
async fn pieces(tab: &Tab, tool: &str, mut arguments: Value) -> Vec<String> {
    let mut pieces = Vec::new();
    loop {
        let piece = tab.ok(tool, arguments.clone()).await;
        let Some((lines, note)) = piece.rsplit_once("\n[") else {
            pieces.push(piece);
            return pieces;
        };
        let (_, offset) = note.split_once("offset: ").expect(note);
        arguments["offset"] = offset
            .split('.')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
            .into();
        pieces.push(lines.to_owned());
    }
}

#[tokio::test]
async fn pieces_add_up_to_the_whole_across_frames() {
    let (tab, web) = visit(Mode::Headless, "shop.html").await;
    let other = web.url("other", "large.html?elements=300");
    let page = format!("nested.html?frame=inner.html&frame={other}&frame=shop.html");
    tab.go(&web.url("a", &page)).await;
    for filter in ["all", "interactive"] {
        let cut = pieces(
            &tab,
            "read_page",
            json!({"filter": filter, "max_chars": 700}),
        )
        .await;
        assert!(cut.len() > 3 && cut.iter().all(|piece| piece.chars().count() <= 700));
        let whole = tab.ok("read_page", json!({"filter": filter})).await;
        assert!(
            whole.contains("Order 30") && whole.contains("Gift wrap"),
            "{whole}"
        );
        assert_eq!(cut.join("\n"), whole);
    }
    let past = tab.ok("read_page", json!({"offset": 9000})).await;
    assert!(past.starts_with("[Nothing is at offset 9000"), "{past}");

    let found = pieces(&tab, "find", json!({"query": "delete"}))
        .await
        .join("\n");
    for order in 1..=30 {
        assert_eq!(
            found.matches(&format!("near \"Order {order} ")).count(),
            1,
            "{found}"
        );
    }
}

#[tokio::test]
async fn a_style_that_singles_one_of_thousands_out_is_read() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let markup = "<style>
        b:nth-child(3100) { font-size: 0 } b:nth-child(3200) { text-decoration: line-through }
        b:nth-child(3300)::after { content: 'sold ' }</style><div id=lots></div>";
    tab.js(&format!(
        "show({}); lots.innerHTML = Array.from({{length: 3400}}, (_, at) => `<b>L${{at + 1}} </b>`).join('')",
        json!(markup)
    ))
    .await;
    let text = tab.ok("get_page_text", json!({})).await;
    for drawn in ["L3099 L3101", "~~L3200~~", "L3300 sold L3301"] {
        assert!(text.contains(drawn), "{drawn}");
    }
}

/// A style that no rule can set is not asked for, so each way of setting one must be known.
#[tokio::test]
async fn text_is_hidden_by_a_rule_of_any_kind_wherever_that_is_kept() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let sheet = |rules: &str| format!("sheet.textContent = {}", json!(rules));
    let ways = [
        sheet(r".\32 xl\:gone { clip-path: inset(50%) }"),
        sheet("[data-state=OFF i] { font: 0/0 serif }"),
        sheet("#lots { & > :is(#odd) { filter: opacity(0) } }"),
        sheet("#odd { @media screen { margin-left: -9999px; width: 99px } }"),
        sheet("@layer a { @scope (#odd) { :scope { text-indent: -9999px } } }"),
        sheet("@import 'data:text/css,.odd{opacity:.01}';"),
        sheet("p:has(+ .last) { --how: transparent; color: var(--how) }"),
        sheet("#odd { overflow-block: hidden; height: 0 }"),
        sheet("@keyframes go { to { scale: 0 } } #odd { animation: go 0s forwards }"),
        "sheet.sheet.cssRules[0].style.translate = '-9999px'".into(),
        "own.replaceSync('.odd { position: fixed; top: -99px }')".into(),
        "odd.style.webkitTransform = 'scale(0)'".into(),
        "odd.animate({clipPath: 'circle(0)'}, {fill: 'forwards'}).finish()".into(),
        "odd.attachShadow({mode: 'open'}).innerHTML = '<style>::slotted(*) { font-size: 0 }</style><slot>'".into(),
    ];
    let markup = format!(
        "<style id=sheet>.odd {{ }}</style><div id=lots>{}<p id=odd class='odd 2xl:gone' data-state=off><b>Unseen</b><p class=last>Last</div>",
        "<p>Plain".repeat(100)
    );
    for way in ways {
        tab.js(&format!(
            "show({}); document.adoptedStyleSheets = [window.own = new CSSStyleSheet()]",
            json!(markup)
        ))
        .await;
        let text = tab.ok("get_page_text", json!({})).await;
        assert!(text.contains("Unseen"), "before {way}");
        tab.js(&format!("{way}; await new Promise(requestAnimationFrame)"))
            .await;
        let text = tab.ok("get_page_text", json!({})).await;
        assert!(text.contains("Last") && !text.contains("Unseen"), "{way}");
    }
}

/// The first piece is made without a walk of the whole page, and must be the same for that.
#[tokio::test]
async fn the_first_piece_is_the_start_of_the_whole_however_the_page_is_drawn() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let rows = "Array.from({length: 400}, (_, at) => `<p>Entry ${at} of a ledger that is long, with words enough for a line or two`).join('')";
    let cases = [
        ("<div>ROWS</div><p>End", "Entry 0 "),
        (
            "<div style='display: flex; flex-direction: column-reverse'>ROWS</div>",
            "Entry 399 ",
        ),
        (
            "<div style='display: grid'><div>ROWS</div><p style='order: -1'>Notice</div>",
            "Notice",
        ),
        (
            "<div>ROWS</div><div><div role=dialog aria-modal=true style='position: fixed; top: 0'>Sign in</div></div>",
            "Sign in",
        ),
        (
            "<div style='height: 200px; overflow: auto'>ROWS</div>",
            "Entry 0 ",
        ),
        ("<div onclick=''>ROWS</div>", "Entry 0 "),
    ];
    for (markup, first) in cases {
        tab.js(&format!("show({}.replace('ROWS', {rows}))", json!(markup)))
            .await;
        let piece = tab.ok("read_page", json!({"max_chars": 600})).await;
        let (start, notes) = piece.split_once("\n[").unwrap();
        let whole = tab.ok("read_page", json!({})).await;
        assert!(
            start.contains(first) && whole.starts_with(start) && notes.starts_with("Cut at"),
            "{markup}\n{piece}\n{whole:.600}"
        );
    }
}

#[tokio::test]
async fn past_the_limit_a_reading_is_partial_and_the_rest_can_be_reached() {
    let (tab, _web) = visit(Mode::Headless, "large.html?elements=10").await;
    tab.js("document.querySelector('main').insertAdjacentHTML('afterbegin', '<i></i>'.repeat(100_000))")
        .await;
    let outline = tab.ok("read_page", json!({})).await;
    assert!(
        outline.contains("only 100000 of its elements") && outline.contains("ref_id"),
        "{outline}"
    );
    let footer = Line::all(&outline).pop().unwrap();
    assert_eq!(
        (&*footer.role, &*footer.details),
        ("contentinfo", "(not read)")
    );
    let part = tab
        .ok("read_page", json!({"ref_id": footer.reference}))
        .await;
    assert!(part.contains("button \"At the very end\""), "{part}");

    let found = tab.ok("find", json!({"query": "paid checkbox café"})).await;
    assert!(
        found
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("checkbox \"Paid\""),
        "{found}"
    );
}

async fn timed(tab: &Tab, tool: &str, arguments: Value) -> Duration {
    let start = Instant::now();
    tab.ok(tool, arguments).await;
    start.elapsed()
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// Prints the figures that `docs/reading.md` describes. `READING_SIZES` lists other numbers of elements.
#[tokio::test]
#[ignore = "a measurement, for a quiet machine"]
async fn measure_how_reading_scales() {
    let sizes = std::env::var("READING_SIZES").unwrap_or("5000,50000,200000".into());
    let (browser, web) = (Browser::start(Mode::Headless, &[], &[]), Web::serve().await);
    let mut person = Person::at(&browser).await;
    let other = Tab::open(&browser).await;
    other.go(&web.url("other", "shop.html")).await;
    println!(
        "| Page | Style and box | First read_page | read_page | find | Heap after a reading | Another agent's longest wait |"
    );
    for size in sizes.split(',') {
        for shape in ["table", "cards"] {
            let tab = Tab::open(&browser).await;
            let url = web.url(
                &format!("{shape}{size}"),
                &format!("large.html?elements={size}&{shape}"),
            );
            tab.go(&url).await;
            tab.js("await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
                .await;
            let screen = person.look_at(&url).await;
            let mut heap = async || {
                let usage = person
                    .send(Some(&screen), "Runtime.getHeapUsage", json!({}))
                    .await;
                usage["usedSize"].as_f64().unwrap() / 1e6
            };
            let before = heap().await;

            let mut longest = Duration::ZERO;
            let small_calls = async {
                loop {
                    let script = json!({"action": "javascript_exec", "text": "1"});
                    longest = longest.max(timed(&other, "javascript_tool", script).await);
                }
            };
            let first = tokio::select! {
                first = timed(&tab, "read_page", json!({})) => first,
                () = small_calls => unreachable!(),
            };
            let grown = heap().await - before;

            let (mut script, mut read, mut find) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..5 {
                let taken: f64 = tab.js("styleAndBox()").await.parse().unwrap();
                script.push(Duration::from_secs_f64(taken / 1e3));
                read.push(timed(&tab, "read_page", json!({})).await);
                find.push(timed(&tab, "find", json!({"query": "paid checkbox of order 77"})).await);
            }
            let (script, read, find) = (median(script), median(read), median(find));
            println!(
                "| {size}, {shape} | {script:.0} ms | {first:.0?} | {read:.0} ms ({:.1}×) | {find:.0} ms ({:.1}×) | +{grown:.0} MB | {longest:.0?} |",
                read / script,
                find / script,
            );
            tab.ok("tabs_close_mcp", json!({})).await;
        }
    }
}
