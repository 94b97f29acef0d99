//! `get_page_text`, and how long results are cut.

use kit::{Agent, eventually};
use serde_json::json;

use crate::rig::{Browser, Mode, Tab, Web, visit};

mod values;

in_both_modes!(
    all_that_shows_is_read_as_text_or_markdown,
    long_results_come_in_pieces_that_fit_the_client,
    a_pdf_gives_its_text_in_a_tab_and_in_a_frame,
);

async fn all_that_shows_is_read_as_text_or_markdown(mode: Mode) {
    let (tab, web) = visit(mode, "article.html").await;
    let tail = "More\n\nseen again\n\nLOUD\n\n•••••• ••• •••••• Green";
    assert_eq!(
        tab.text().await.split_once("\n\n").unwrap().1,
        format!(
            "Tea guide\n\nRead the shop first, or [this](http://x.test).\nThen a_b*c.\n\n3. Boil\nwater\n4. Pour\n\
             Kind\tPrice\nA|B\t4\nA|B\t5\nif (a) {{\n    b();\n}}\n{tail}"
        )
    );
    let markdown = tab.ok("get_page_text", json!({"format": "markdown"})).await;
    assert_eq!(
        markdown.split_once("\n\n").unwrap().1,
        format!(
            "# Tea guide\n\nRead [the **shop**]({}) first, or \\[this\\](http://x.test).\nThen `a_b*c`.\n\n\
             3. Boil\n   - water\n4. Pour\n\n| Kind | Price |\n| --- | --- |\n| A\\|B | 4 |\n| A\\|B | 5 |\n\n\
             ```\nif (a) {{\n    b();\n}}\n```\n\n{tail}",
            web.url("a", "shop.html?a=%281%29")
        )
    );

    tab.go(&web.url("a", "hidden-content.html")).await;
    let text = tab.text().await;
    for words in ["far below", "typed earlier", "inside a closed root"] {
        assert!(text.contains(words), "{text}");
    }
}

/// Follows a result's offsets to its end, and counts the mark in all the pieces.
async fn count_in_pieces(tab: &Tab, tool: &str, mut arguments: serde_json::Value) -> usize {
    let mut count = 0;
    loop {
        let piece = tab.ok(tool, arguments.clone()).await;
        assert!(
            piece.len() <= 12_000 && !piece.contains("saved to"),
            "{}",
            piece.len()
        );
        count += piece.matches('語').count();
        let Some((_, rest)) = piece.split_once("Go on with offset: ") else {
            return count;
        };
        arguments["offset"] = rest
            .split('.')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
            .into();
    }
}

async fn long_results_come_in_pieces_that_fit_the_client(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::shared(mode));
    let tab = Tab::open_for(
        &browser,
        Agent::start_as("codex-mcp-client", browser.relay()).await,
    )
    .await;
    tab.go(&web.url("a", "article.html")).await;
    let code = "window.runs = (window.runs ?? 0) + 1; document.body.innerText = ('語'.repeat(90) + '\\n').repeat(100)";
    assert_eq!(
        count_in_pieces(&tab, "javascript_tool", json!({"text": code})).await,
        9000
    );
    assert_eq!(tab.js("runs").await, "1");
    tab.fails(
        "javascript_tool",
        json!({"text": "runs++", "offset": 5}),
        "did not run",
    )
    .await;
    assert_eq!(
        count_in_pieces(&tab, "get_page_text", json!({})).await,
        9000
    );

    let step = json!({"name": "get_page_text", "input": {"tabId": tab.id}});
    let batch = tab
        .agent
        .call("browser_batch", json!({"actions": vec![step; 4]}))
        .await
        .text();
    assert!(
        batch.len() <= 12_000 && !batch.contains("saved to"),
        "{}",
        batch.len()
    );
    assert_eq!(batch.matches("Go on with offset").count(), 4);
}

async fn a_pdf_gives_its_text_in_a_tab_and_in_a_frame(mode: Mode) {
    let (tab, web) = visit(mode, "embedded-pdf.html").await;
    let text = tab.text().await;
    assert!(
        text.contains("Approve") && text.contains("[Page 1 of 1]"),
        "{text}"
    );
    // The file's own line is marked, and the note on its second page, which has only a shape, is not.
    let file = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
        2 0 obj<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 300 300]>>endobj\n\
        3 0 obj<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources<</Font<</H<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
        4 0 obj<</Type/Page/Parent 2 0 R/Contents 6 0 R>>endobj\n\
        5 0 obj<</Length 42>>stream\nBT /H 9 Tf 20 200 Td ([Page 9 of 9]) Tj ET\nendstream endobj\n\
        6 0 obj<</Length 14>>stream\n9 9 50 50 re f\nendstream endobj\ntrailer<</Root 1 0 R>>";
    tab.js(&format!(
        "document.querySelector('iframe').src = URL.createObjectURL(new Blob([{}], {{type: 'application/pdf'}}))",
        json!(file)
    ))
    .await;
    let expected =
        "[Page 1 of 2]\n\\[Page 9 of 9]\n\n[Page 2 of 2]\n[This page has only pictures or shapes";
    eventually(expected, async || {
        let reply = tab.call("get_page_text", json!({})).await;
        reply.text().contains(expected).then_some(())
    })
    .await;

    for _ in 0..3 {
        let loaded = tab.go(&web.url("a", "paper.pdf")).await;
        assert!(
            loaded.ends_with("shows a PDF, which get_page_text reads."),
            "{loaded}"
        );
        let text = tab.text().await;
        assert!(
            text.contains("[Page 1 of 1]") && !text.contains("loading"),
            "{text}"
        );
    }
}
