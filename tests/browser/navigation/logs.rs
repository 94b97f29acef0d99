//! `read_console_messages` and `read_network_requests`.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Person, Tab, Web, visit, visit_plain};
use kit::eventually;

in_both_modes!(
    console_messages_are_filtered_and_bounded,
    requests_are_listed_by_page_load_and_shown_in_full
);

/// Reads until the text holds these words.
async fn read_until(tab: &Tab, tool: &str, options: Value, words: &str) -> String {
    eventually(words, async || {
        Some(tab.ok(tool, options.clone()).await).filter(|text| text.contains(words))
    })
    .await
}

async fn console_messages_are_filtered_and_bounded(mode: Mode) {
    let (tab, web) = visit(mode, "logs.html").await;
    let read = async |options| tab.ok("read_console_messages", options).await;
    assert!(
        read(json!({}))
            .await
            .contains("[log] started 42 {\"ready\":true}\n[warning] low on ink")
    );
    let errors = read(json!({"onlyErrors": true})).await;
    assert!(
        errors.contains("out of paper")
            && errors.contains("TypeError: jammed")
            && !errors.contains("on ink"),
        "{errors}"
    );
    assert!(
        read(json!({"pattern": "ON INK|paper$"}))
            .await
            .contains("2 of 2")
    );
    tab.fails(
        "read_console_messages",
        json!({"pattern": "("}),
        "regular expression",
    )
    .await;

    tab.js("await fetched; for (let n = 0; n < 1500; n++) console.log(`line ${n} ${'.'.repeat(80)}`.trim())").await;
    let newest = read(json!({"limit": 2, "pattern": "line"})).await;
    let lines: Vec<_> = newest
        .lines()
        .map(|line| line.trim_end_matches(['.', ' ']))
        .collect();
    assert!(lines[0].ends_with("older ones were dropped:"), "{newest}");
    assert_eq!(lines[2..], ["[log] line 1498", "[log] line 1499"]);

    // The pieces of a long reading join up, though the page logs more in between.
    let (mut offset, mut joined) = (0, String::new());
    loop {
        let piece = read(json!({"limit": 900, "pattern": "line", "offset": offset})).await;
        joined += &piece;
        let Some((_, next)) = piece.split_once("Go on with offset: ") else {
            break;
        };
        offset = next.split('.').next().unwrap().parse().unwrap();
        tab.js("console.log('another line')").await;
    }
    let numbers = joined
        .split("[log] line ")
        .skip(1)
        .map(|rest| rest.split(' ').next().unwrap().parse::<u32>().unwrap());
    assert!(offset > 0 && numbers.eq(600..1500), "{joined}");

    tab.go(&web.url("b", "shop.html")).await;
    tab.js("console.log('a new line')").await;
    let both = read(json!({"pattern": "line"})).await;
    let expected = format!(
        "The present page (load 2, {}):\n[log] a new line\nAn earlier page (load 1, {}):\n",
        web.url("b", "shop.html"),
        web.url("a", "logs.html")
    );
    assert!(
        both.starts_with("The last 21 of") && both.contains(&expected),
        "{both}"
    );

    assert!(
        read(json!({"pattern": "line 499 ", "clear": true}))
            .await
            .starts_with("No console")
    );
    assert!(
        read(json!({"pattern": "line"}))
            .await
            .starts_with("No console")
    );
}

async fn requests_are_listed_by_page_load_and_shown_in_full(mode: Mode) {
    let (tab, web) = visit_plain(mode, "logs.html").await;
    let read = async |options| tab.ok("read_network_requests", options).await;
    let detail = async |part: &str| {
        let list = read(json!({"urlPattern": part, "limit": 1})).await;
        let name = list.split(['[', ']']).nth(1).expect(&list);
        read(json!({"request_id": name})).await
    };
    tab.js("await (await fetched)[0].text()").await;
    let expected = format!(
        "The last 2 of 2 requests:\nThe present page (load 1, {}):\n[req_2] GET {} 200 (Fetch)\n[req_3] POST {} 404 (Fetch)",
        web.url("a", "logs.html"),
        web.url("a", "shop.html?api"),
        web.url("a", "missing?api")
    );
    read_until(
        &tab,
        "read_network_requests",
        json!({"urlPattern": "?api"}),
        &expected,
    )
    .await;
    assert!(detail("shop.html").await.contains("<title>Shop</title>"));

    tab.js("document.cookie = 'login=classified';
        const body = JSON.stringify({quantity: -1, password: 'classified', note: 'n'.repeat(9000)});
        const headers = {Authorization: 'Bearer classified'};
        await (await fetch('/orders?api_key=classified', {method: 'POST', headers, body})).text()")
        .await;
    let order = detail("/orders").await;
    for words in [
        "422 (Fetch)",
        "Bearer ***",
        "login=***",
        r#""quantity":-1"#,
        "visit=***; Path=/",
        "quantity must be positive",
    ] {
        assert!(order.contains(words), "{words}: {order}");
    }
    assert!(!order.contains("classified"), "{order}");

    // Many pages never read the body of an error. It is there all the same, also once the page has been left.
    tab.js("(await fetch('/orders?unread', {method: 'POST'})).status")
        .await;
    assert!(detail("unread").await.contains("quantity must be positive"));
    tab.go(&web.url("b", &format!("redirect?{}", web.url("b", "shop.html"))))
        .await;
    assert!(
        detail("api_key")
            .await
            .contains("quantity must be positive")
    );
    assert!(detail("redirect").await.contains("it was redirected"));
    let list = read(json!({})).await;
    let (present, earlier) = list.split_once("An earlier page").unwrap();
    assert!(
        present.contains("303 (Document)") && earlier.contains("/orders"),
        "{list}"
    );

    tab.fails(
        "read_network_requests",
        json!({"request_id": "req_999"}),
        "no request",
    )
    .await;
    assert_eq!(
        read(json!({"limit": 1, "clear": true}))
            .await
            .lines()
            .count(),
        3
    );
    assert!(
        read(json!({"urlPattern": "orders"}))
            .await
            .starts_with("No requests")
    );
}

#[tokio::test]
async fn a_noisy_page_is_silenced_at_its_source() {
    let (web, tab) = (
        Web::serve().await,
        Tab::open(&Browser::shared(Mode::Headless)).await,
    );
    tab.go(&web.url("noisy", "shop.html")).await;
    let mut person = Person::at(&tab.browser).await;
    let count = format!(
        "globalThis.heard = 0; chrome.debugger.onEvent.addListener(({{tabId}}) => {{ heard += tabId === {}; }})",
        tab.id
    );
    person.browser(&count).await;
    // The page stops once it has logged far more than any tab may send.
    tab.js("void (async () => {
        for (let n = 0; n < 20000; n++) {
            console.log(`noise ${n}`);
            if (n % 40 === 0) await new Promise((resolve) => setTimeout(resolve, 10));
        }
        fetch('/logged');
    })()")
        .await;
    web.requests()
        .find("the logging to end", |path| path == "/logged")
        .await;
    let heard = person.browser("heard").await.as_u64().unwrap();
    assert!(heard < 12_000, "{heard} events reached the worker");
    let newest = tab
        .ok(
            "read_console_messages",
            json!({"pattern": "noise", "limit": 1}),
        )
        .await;
    assert!(
        newest.contains("too fast to record") && newest.ends_with("noise 19999"),
        "{newest}"
    );

    tab.click("Gift wrap").await;
    assert_eq!(tab.js("bought.join()").await, "gift");
}
