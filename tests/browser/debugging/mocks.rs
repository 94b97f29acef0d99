//! `mock_request`: what a mock answers, and all that it must leave alone.

use serde_json::json;

use super::assert_in_order;
use crate::rig::{Browser, Mode, Person, Tab, Web, listed_tabs, visit};
use kit::eventually;

/// The status and body of a request from the page, or `failed`.
async fn fetched(tab: &Tab, arguments: &str) -> String {
    let code = format!(
        "fetch({arguments}).then(async (r) => `${{r.status}} ${{await r.text()}}`, () => 'failed')"
    );
    first_block(tab, &code).await
}

async fn first_block(tab: &Tab, code: &str) -> String {
    let reply = tab.script(code).await;
    reply.assert_ok().blocks()[0]["text"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[tokio::test]
async fn a_mock_answers_its_own_tab_until_it_is_cleared() {
    let (tab, web) = visit(Mode::Headed, "tall.html").await;
    let other = tab.sibling().await;
    other.go(&web.url("a", "tall.html")).await;
    let mock = async |arguments| tab.ok("mock_request", arguments).await;

    mock(json!({"urlPattern": "/open-data", "status": 599, "body": "größe", "headers": {"Cache-Control": "max-age=999"}})).await;
    assert_eq!(fetched(&tab, "'/open-data'").await, "599 größe");
    assert_eq!(fetched(&other, "'/open-data'").await, "200 classified data");
    assert_in_order(
        &tab.ok("read_network_requests", json!({})).await,
        &["/open-data 599 (Fetch, mocked)"],
    );

    // The last one that matches answers, and one with a method answers no other.
    mock(json!({"urlPattern": "post /open-*?x=1", "fail": true})).await;
    assert_eq!(
        fetched(&tab, "'/open-data?x=1', {method: 'POST'}").await,
        "failed"
    );
    assert_eq!(fetched(&tab, "'/open-data?x=1'").await, "599 größe");

    mock(json!({"urlPattern": "/api/", "body": [{"id": 1}]})).await;
    let preflighted = format!(
        "'{}', {{method: 'PUT', credentials: 'include', headers: {{'x-mine': '1'}}}}",
        web.url("b", "api/1")
    );
    assert_eq!(fetched(&tab, &preflighted).await, r#"200 [{"id":1}]"#);
    let in_worker = "new Promise((resolve) => new Worker(URL.createObjectURL(new Blob(
        [`fetch('${origin}/api/2').then((r) => r.text()).then(postMessage)`]))).onmessage = ({data}) => resolve(data))";
    assert_eq!(first_block(&tab, in_worker).await, r#"[{"id":1}]"#);

    // They last through a load, and hold for the first request of a frame in another process.
    tab.go(&web.url("c", "debugging/styles.html")).await;
    assert_eq!(fetched(&tab, "'/open-data'").await, "599 größe");
    assert_in_order(
        &tab.ok("read_network_requests", json!({})).await,
        &["/api/early 200 (Fetch, mocked)"],
    );

    for (wrong, words) in [
        (json!({"urlPattern": "/x"}), "Give urlPattern with"),
        (
            json!({"urlPattern": "/x", "status": 500, "clear": true}),
            "or else clear",
        ),
        (
            json!({"urlPattern": "/x", "status": 500, "fail": true}),
            "has no reply",
        ),
        (
            json!({"urlPattern": "/x", "headers": {"Set-Cookie": "a=1"}}),
            "person's own tabs",
        ),
        (
            json!({"urlPattern": "/x", "headers": {"a": "1\r\nset-cookie: a=1"}}),
            "one line",
        ),
        (
            json!({"urlPattern": "/x", "body": "x".repeat(600_000)}),
            "shorten the body",
        ),
        (json!({"urlPattern": "/x", "clear": true}), "No mock has"),
    ] {
        tab.fails("mock_request", wrong, words).await;
    }
    let left = mock(json!({"urlPattern": "/open-data", "clear": true})).await;
    assert_in_order(
        &left,
        &["answers:\nPOST /open-*?x=1: a network failure\n/api/: status 200"],
    );
    assert_eq!(fetched(&tab, "'/open-data'").await, "200 classified data");

    // A request that a mock is delaying does not reach the server when the mocks end.
    mock(json!({"urlPattern": "/submit", "status": 201, "delay": 60})).await;
    let mut said = tab.js("void (window.sent = fetch('/submit', {method: 'POST'}).then((r) => window.status = r.status))").await;
    eventually("the mock to take the request", async || {
        said += &tab.js("0").await;
        said.contains("(status 201 after 60 s)").then_some(())
    })
    .await;
    assert_eq!(tab.js("window.status === ''").await, "true");
    assert_eq!(mock(json!({"clear": true})).await, "The tab has no mocks.");
    assert_eq!(tab.js("sent").await, "201");
    assert!(fetched(&tab, "'/api/3'").await.starts_with("404"));
}

#[tokio::test]
async fn a_mock_goes_before_a_service_worker_and_stays_out_of_its_script() {
    let web = Web::serve().await.secure();
    let tab = Tab::open(&Browser::shared(Mode::Headed)).await;
    tab.go(&web.url("a", "debugging/tools.html")).await;
    tab.ok(
        "mock_request",
        json!({"urlPattern": "cached-worker.js", "status": 500}),
    )
    .await;
    let register = "navigator.serviceWorker.register('cached-worker.js').then(() => navigator.serviceWorker.ready).then(() => 'ready')";
    assert_eq!(tab.js(register).await, "ready");
    tab.js("void new SharedWorker('cached-worker.js?shared')")
        .await;
    web.requests()
        .find("the shared worker's script", |path| {
            path.ends_with("?shared")
        })
        .await;
    tab.ok("mock_request", json!({"clear": true})).await;
    tab.go("reload").await;
    assert_eq!(
        fetched(&tab, "'/api/1'").await,
        "200 from the service worker"
    );
    tab.ok(
        "mock_request",
        json!({"urlPattern": "/api/", "body": "mocked"}),
    )
    .await;
    assert_eq!(fetched(&tab, "'/api/1'").await, "200 mocked");
}

#[tokio::test]
async fn a_mock_is_no_way_round_the_list_and_ends_with_the_session() {
    let web = Web::serve().await;
    let browser = Browser::start(Mode::Headed, &[("BRIDGE_SITES", "ask")], &[]);
    let (first, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let (url, id) = (web.url("a", "tall.html"), person.front_tab().await);
    person
        .browser(&format!("chrome.tabs.update({id}, {{url: {url:?}}})"))
        .await;
    let page = person.look_at(&url).await;
    let popup = person.open_popup().await;
    person.list_site(&popup, &web.site("a"), "Allow").await;
    person.list_site(&popup, &web.site("never"), "Refuse").await;
    person.press(&popup, "", "Hand it this tab").await;
    eventually("the tab to join", async || {
        listed_tabs(&first.agent).await.contains(&id).then_some(())
    })
    .await;
    let tab = first.with_id(id);

    let refused = web.url("never", "open-data");
    tab.fails(
        "mock_request",
        json!({"urlPattern": refused, "body": "x"}),
        "has refused",
    )
    .await;
    tab.ok(
        "mock_request",
        json!({"urlPattern": "/open-data", "body": "<script>top.postMessage('ran', '*')</script>"}),
    )
    .await;
    let away = json!({"urlPattern": "/away", "status": 302, "headers": {"location": web.url("never", "shop.html")}});
    tab.ok("mock_request", away).await;
    assert_eq!(fetched(&tab, &format!("'{refused}'")).await, "failed");
    assert_eq!(fetched(&tab, "'/away', {mode: 'no-cors'}").await, "failed");
    assert_eq!(web.requests().count(|path| path.contains("shop")), 0);

    // A mocked frame on a site that nobody has allowed would run the agent's code as that site.
    let framing = |site| {
        format!(
            "new Promise((resolve) => {{
                const frame = Object.assign(document.createElement('iframe'), {{src: '{}', onload: resolve}});
                document.body.append(frame);
            }}).then(() => 0)",
            web.url(site, "open-data")
        )
    };
    tab.js("heard = []; onmessage = ({origin}) => heard.push(origin.slice(7, 8))")
        .await;
    tab.js(&framing("undecided")).await;
    tab.js(&framing("a")).await;
    tab.until("heard.length > 0").await;
    assert_eq!(first_block(&tab, "heard.join()").await, "a");

    person.press(&popup, "", "End").await;
    eventually("the mock to end", async || {
        let answer = person
            .evaluate(&page, "fetch('/open-data').then((r) => r.text())")
            .await;
        (answer == "classified data").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_session_that_only_reads_sets_no_mock() {
    let (web, browser) = (Web::serve().await, Browser::shared(Mode::Headed));
    let tab = Tab::open_with(&browser, browser.relay().env("BRIDGE_READ_ONLY", "true")).await;
    tab.go(&web.url("a", "debugging/styles.html")).await;
    tab.call("mock_request", json!({"urlPattern": "/", "status": 500}))
        .await
        .assert_outcome("not_sent");
    assert_in_order(
        &tab.ok("inspect", json!({"ref": "Built"})).await,
        &["color: navy"],
    );
    assert_in_order(&tab.ok("measure_page", json!({})).await, &["First byte: "]);
}
