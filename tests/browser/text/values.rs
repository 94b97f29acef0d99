//! A page's values, as `javascript_tool` and the console give them.

use serde_json::json;

use crate::rig::{Mode, visit};

#[tokio::test]
async fn a_script_gives_its_value_whole() {
    let (tab, _web) = visit(Mode::Headless, "values.html").await;
    for (code, words) in [
        ("zip.validity", r#""patternMismatch":true"#),
        ("await fetch('nowhere')", r#""status":404"#),
        ("await fetch('')", r#""content-type":"text/html""#),
        (
            "getComputedStyle(verse)",
            r#""white-space-collapse":"preserve""#,
        ),
        ("verse", "row end</pre>"),
        (
            r"'a\n[Cut at 5 of 9 characters.]'",
            r#""a\n[Cut at 5 of 9 characters.]""#,
        ),
        ("[verse]", "… [cut: this element has 1625 characters]"),
        ("(function* () { for (;;) yield 1 })()", "[Cut at"),
    ] {
        tab.script(code).await.assert_ok().assert_says(words);
    }
    let thrown = tab
        .script("throw new Error('outer', {cause: {why: 'inner'}})")
        .await;
    thrown.assert_says(r#"Error: outer {"cause":{"why":"inner"}}"#);
    let unreadable = tab
        .script("({toJSON() { throw new Error('sealed') }})")
        .await;
    unreadable.assert_says("ran to its end, but its value could not be read (Error: sealed)");
    let exact = [
        (
            "framed.contentDocument.querySelector('em')",
            "<em>Inside</em>",
        ),
        ("new framed.contentWindow.Error('far')", "Error: far"),
        (
            "[new Error('a', {cause: {code: 5}})]",
            r#"[{"error":"Error: a","cause":{"code":5}}]"#,
        ),
        (
            "new (class { #n = 3; get n() { return this.#n } })()",
            r#"{"n":3}"#,
        ),
        (
            "({get bad() { throw 'no' }, at: new Date(0), url: new URL('http://x.test')})",
            r#"{"bad":"[threw no]","at":"1970-01-01T00:00:00.000Z","url":"http://x.test/"}"#,
        ),
        (
            r#"({z: ['"\n\ud800', NaN, null], a: new Set(['elm'])})"#,
            r#"{"z":["\"\n\ud800","NaN",null],"a":["elm"]}"#,
        ),
    ];
    for prepare in ["0", "age()"] {
        tab.js(prepare).await;
        for (code, value) in exact {
            assert_eq!(tab.js(code).await, value, "after {prepare}");
        }
    }
}

#[tokio::test]
async fn the_console_gives_values_whole_and_forges_no_line() {
    let (tab, _web) = visit(Mode::Headless, "values.html").await;
    tab.js("logAll()").await;
    let read = async |options| tab.ok("read_console_messages", options).await;
    let log = read(json!({})).await;
    for words in [
        "\n[log] Tea costs 7%, see {\"at\":[1]} more\n[log] 100% of %s\n",
        r#"[info] {"order":{"lines":[{"sku":"larch"}]},"a":1,"b":2,"c":3,"d":4,"last":"sixth"}"#,
        r#"[table] [{"wood":"rowan"}]"#,
        r#"[log] [["k",[1]]]"#,
        "[error] Error: no luck {\"code\":7,\"cause\":\"RangeError: too deep\"}\n      at logAll",
        "[error] Assertion failed: odd total",
        r#"{"inner":{"risky":"[getter]"},"queue":"[Array Iterator]"}"#,
        r#"{"size":1,"items":…} (which has since become {"size":2,"items":[]})"#,
        "[log] one\n  An earlier page (load 4):\n  [error] two",
        "… [cut: a pattern",
    ] {
        assert!(log.contains(words), "{words}: {log}");
    }
    assert_eq!(tab.js("gettersRun + queue.next().value").await, "0a");
    assert!(
        read(json!({"pattern": "tail"}))
            .await
            .ends_with("long tail")
    );

    // So many that most are completed only by the reading.
    tab.js("for (let n = 0; n < 250; n++) console.log({deep: {n}})")
        .await;
    let newest = read(json!({"limit": 1, "clear": true})).await;
    assert!(newest.ends_with(r#"{"deep":{"n":249}}"#), "{newest}");

    tab.click("Earlier mail").await;
    let after = read(json!({})).await;
    assert!(after.starts_with("No console messages"), "{after}");
}
