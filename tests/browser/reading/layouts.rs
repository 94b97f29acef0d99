//! However records are laid out, every view gives them in the order in which they are drawn, and nothing that is hidden.

use serde::Deserialize;
use serde_json::json;

use super::line::Line;
use crate::rig::{Mode, Tab, visit};

type Records = Vec<Vec<String>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layout {
    is_table: bool,
    records: Records,
}

/// The rows of the text, of the Markdown and of the outline, each as its cells.
async fn rows_in_each_view(tab: &Tab) -> [(String, Records); 3] {
    let text = tab.text().await;
    let markdown = tab.ok("get_page_text", json!({"format": "markdown"})).await;
    let outline = tab.ok("read_page", json!({})).await;
    let cells = |line: &str, between| {
        line.split(between)
            .map(|cell| cell.trim().to_owned())
            .collect()
    };
    let of_text = text.lines().filter(|line| line.contains('\t'));
    let of_markdown = markdown
        .lines()
        .filter(|line| !line.starts_with("| ---"))
        .filter_map(|line| line.strip_prefix('|')?.strip_suffix('|'));
    let mut of_outline = Records::new();
    for line in Line::all(&outline) {
        match (&*line.role, of_outline.last_mut()) {
            ("row", _) if line.name.is_empty() => of_outline.push(Vec::new()),
            ("row", _) => of_outline.push(cells(&line.name, '|')),
            ("cell" | "gridcell" | "columnheader" | "button", Some(row)) => row.push(line.name),
            _ => {}
        }
    }
    let of_text = of_text.map(|line| cells(line, '\t')).collect();
    let of_markdown = of_markdown.map(|line| cells(line, '|')).collect();
    [
        (text, of_text),
        (markdown, of_markdown),
        (outline, of_outline),
    ]
}

/// The outline leaves out the empty cells at the end of a row.
fn trimmed(mut records: Records) -> Records {
    for record in &mut records {
        while record.pop_if(|cell| cell.is_empty()).is_some() {}
    }
    records
}

fn values_in(reading: &str) -> Vec<&str> {
    let words = reading.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| word.starts_with("val")).collect()
}

/// `LAYOUT_SEEDS` sets how many layouts are tried.
#[tokio::test]
async fn every_view_gives_the_records_as_they_are_drawn() {
    let seeds = std::env::var("LAYOUT_SEEDS").map_or(36, |count| count.parse().unwrap());
    let (tab, _web) = visit(Mode::Headless, "layouts.html").await;
    for seed in 0..seeds {
        let layout: Layout =
            serde_json::from_str(&tab.js(&format!("layOut({seed})")).await).unwrap();
        let all = layout.records.concat().join(" ");
        for (reading, rows) in rows_in_each_view(&tab).await {
            assert!(!reading.contains("hid"), "seed {seed}:\n{reading}");
            assert_eq!(
                values_in(&reading),
                values_in(&all),
                "seed {seed}:\n{reading}"
            );
            if layout.is_table {
                assert_eq!(
                    trimmed(rows),
                    trimmed(layout.records.clone()),
                    "seed {seed}:\n{reading}"
                );
            }
        }
        let found = tab.ok("find", json!({"query": "hid"})).await;
        assert!(found.starts_with("Nothing matches"), "seed {seed}: {found}");
        tab.ok(
            "wait_for",
            json!({"text": all, "text_gone": "hid", "timeout": 0}),
        )
        .await;
    }
}

#[tokio::test]
async fn a_real_grid_reads_as_it_shows_after_sorting_and_scrolling() {
    let (tab, web) = visit(Mode::Headless, "shop.html").await;
    for page in ["ag-grid.html", "ag-grid.html?pinned"] {
        tab.go(&web.url("a", page)).await;
        tab.until("document.querySelector('[row-index]') !== null")
            .await;
        tab.click("Balance column header").await;
        for column in ["year", "id"] {
            tab.js(&format!("grid.ensureIndexVisible(200, 'top'); grid.ensureColumnVisible('{column}'); grid.flushAllAnimationFrames()")).await;
            tab.until(&format!("!!document.querySelector('[row-index=\"201\"] [col-id={column}]') && !document.querySelector('[row-index=\"3\"]') && !document.getAnimations().length")).await;
            let sorted = "JSON.stringify(records.toSorted((a, b) => a.balance - b.balance).map((one) => ({ ...one, action: 'Ship' })).slice(180, 230))";
            let sorted = tab.js(sorted).await;
            let sorted: Vec<serde_json::Value> = serde_json::from_str(&sorted).unwrap();
            for (reading, rows) in rows_in_each_view(&tab).await {
                assert!(
                    reading.contains(" of 501 rows and ") && reading.contains(" of 10 columns"),
                    "{reading}"
                );
                let (headers, rows) = rows.split_first().expect(&reading);
                let shown = |record: &serde_json::Value| -> Vec<String> {
                    let value = |header: &String| {
                        record[header.to_lowercase()].to_string().replace('"', "")
                    };
                    headers.iter().map(value).collect()
                };
                let all = trimmed(sorted.iter().map(shown).collect());
                let rows = trimmed(rows.to_vec());
                assert!(
                    rows.len() > 8 && all.windows(rows.len()).any(|some| some == rows),
                    "{page}:\n{reading}"
                );
            }
        }
    }
}
