//! The tools that read a page, and the refs that they give.

mod complete;
mod drawn;
mod identity;
mod large;
mod layouts;
mod line;
mod oracle;
mod tables;

use serde_json::json;

use crate::rig::{Mode, visit};

in_both_modes!(
    the_outline_can_be_narrowed,
    a_ref_names_one_element_for_as_long_as_it_lives,
    find_ranks_by_role_name_and_nearby_text,
    shadow_roots_and_frames_are_read_and_used,
    page_text_is_what_is_visible,
    scripts_give_values_promises_and_exceptions,
);

async fn the_outline_can_be_narrowed(mode: Mode) {
    let (tab, _web) = visit(mode, "shop.html").await;
    let all = tab.ok("read_page", json!({})).await;
    let (first, bar) = (
        all.lines().next().unwrap(),
        tab.find("navigation Top").await,
    );
    assert_eq!(first, format!("navigation \"Top\" [{bar}]"));
    for line in [
        "]\n  link \"Help\" [ref_",
        "] href=\"/pointer.html\"",
        "heading \"Fruit\"",
        "text \"Pears\"",
    ] {
        assert!(all.contains(line), "{all}");
    }
    assert!(!all.contains("Staff only"));
    let controls = tab.ok("read_page", json!({"filter": "interactive"})).await;
    assert_eq!(controls.lines().count(), 7, "{controls}");
    assert!(controls.contains("clickable \"Gift wrap\""));
    let top = tab.ok("read_page", json!({"depth": 1})).await;
    assert!(
        top.starts_with(&format!("{first}\nmain [ref_")) && top.lines().count() == 2,
        "{top}"
    );
    let part = tab.ok("read_page", json!({"ref_id": bar})).await;
    assert!(
        part.contains("searchbox") && !part.contains("Fruit"),
        "{part}"
    );
    let cut = tab.ok("read_page", json!({"max_chars": 30})).await;
    assert!(cut.starts_with(&format!("{first}\n[Cut at 30")), "{cut}");
}

async fn a_ref_names_one_element_for_as_long_as_it_lives(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html").await;
    let (pears, apples) = (
        tab.find("add pears button").await,
        tab.find("add apples button").await,
    );
    tab.js("list.firstElementChild.remove(); list.prepend(document.createElement('button'))")
        .await;
    assert_eq!(tab.find("add pears button").await, pears);
    tab.act("left_click", json!({"ref": pears})).await;
    tab.fails(
        "computer",
        json!({"action": "left_click", "ref": apples}),
        "stale",
    )
    .await;
    assert_eq!(tab.js("bought.join()").await, "pears");

    tab.go(&web.url("b", "shop.html")).await;
    tab.ok("read_page", json!({})).await;
    tab.fails(
        "computer",
        json!({"action": "left_click", "ref": pears}),
        "stale",
    )
    .await;
    assert_eq!(tab.js("bought.length").await, "0");
}

async fn find_ranks_by_role_name_and_nearby_text(mode: Mode) {
    let (tab, _web) = visit(mode, "shop.html").await;
    for query in [
        "the add to cart button for pears",
        "add creme brulee to cart",
        "gift wrapping",
    ] {
        tab.click(query).await;
    }
    tab.fill("coupon field", "HALF").await;
    tab.fill("search bar", "figs").await;
    assert_eq!(
        tab.js("[bought, coupon.value, document.querySelector('nav input').value].join()")
            .await,
        "pears,crème,gift,HALF,figs"
    );
    assert!(
        tab.ok("find", json!({"query": "zeppelin"}))
            .await
            .starts_with("Nothing matches")
    );
}

async fn shadow_roots_and_frames_are_read_and_used(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html").await;
    let deep = web.url(
        "middle",
        &format!("nested.html?frame={}", web.url("deep", "inner.html")),
    );
    let other = web.url("other", "inner.html");
    tab.go(&web.url(
        "same",
        &format!("nested.html?frame=inner.html&frame={other}&frame={deep}"),
    ))
    .await;
    for frame in ["same", "other", "deep"] {
        tab.click(&format!("{frame} field")).await;
        tab.act("type", json!({"text": "typed"})).await;
        tab.click(&format!("{frame} button")).await;
        assert!(
            tab.text()
                .await
                .contains(&format!("{frame} got typed true")),
            "{frame}"
        );
    }
    tab.fill("deep field", "set").await;
    tab.click("Shadow button").await;
    let outline = tab.ok("read_page", json!({})).await;
    assert!(
        outline.contains("value=\"set\"") && outline.contains("button \"Shadow pressed\""),
        "{outline}"
    );
    assert!(tab.text().await.contains("Shadow text, slotted words"));
}

async fn page_text_is_what_is_visible(mode: Mode) {
    let (tab, _web) = visit(mode, "shop.html").await;
    let text = tab.text().await;
    assert!(
        text.starts_with("Title: Shop\n")
            && text.contains("Crème brûlée")
            && !text.contains("Staff only"),
        "{text}"
    );
    assert!(text.contains("half \u{fffd} pair"));
    let cut = tab.ok("get_page_text", json!({"max_chars": 4})).await;
    assert!(cut.contains("\n\nHelp\n[Cut at 4 of"), "{cut}");
}

async fn scripts_give_values_promises_and_exceptions(mode: Mode) {
    let (tab, _web) = visit(mode, "shop.html").await;
    for (code, value) in [
        ("const n = 20; n + 1", "21"),
        ("const n = await Promise.resolve(2); n", "2"),
        (
            "new Promise((resolve) => setTimeout(resolve, 20, {a: [1, null]}))",
            r#"{"a":[1,null]}"#,
        ),
        (
            "const loop = {big: 1n, map: new Map([[1, 2]])}; loop.self = loop; loop",
            r#"{"big":"1n","map":[[1,2]],"self":"[circular]"}"#,
        ),
        ("document.querySelector('h1')", "<h1>Fruit</h1>"),
        ("undefined", "undefined"),
        ("null", "null"),
    ] {
        assert_eq!(tab.js(code).await, value);
    }
    for (code, words) in [
        ("missing()", "ReferenceError"),
        ("Promise.reject(new Error('nope'))", "nope"),
        ("(", "SyntaxError"),
    ] {
        assert!(tab.script(code).await.assert_says(words).is_error());
    }
    assert!(tab.js("'x'.repeat(1e6)").await.len() < 51_000);
}
