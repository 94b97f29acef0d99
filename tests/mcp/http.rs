//! `tabrelay mcp --http`: many clients, tenants, and who is kept out.

use serde_json::{Value, json};

use crate::http_client::serve;
use crate::{relay, sessionless_meta, tab_in, with_a_tab_per_session};
use kit::{Direction, Extension, Host, Sandbox, Stage, eventually};

pub async fn browser(sandbox: &Sandbox) -> (Extension, Host) {
    let extension = with_a_tab_per_session(Extension::companion("laptop"));
    let host = Host::start(sandbox.host(), &extension).await;
    (extension, host)
}

#[tokio::test]
async fn clients_that_use_one_request_id_each_get_their_own_reply_and_tabs() {
    let sandbox = Sandbox::new();
    let (extension, _host) = browser(&sandbox).await;
    let (mut server, client) = serve(
        relay(&sandbox)
            .arg("--no-auth")
            .env("BRIDGE_SESSION", "one"),
    )
    .await;
    let mut calls = Vec::new();
    for marker in ["a", "b", "c"] {
        let client = client.open_session().await;
        let tab = client.tab().await;
        extension.hold(marker);
        calls.push((
            marker,
            tokio::spawn(async move { client.find(tab, marker).await }),
        ));
        extension.started(marker).await;
    }
    for (marker, call) in calls.into_iter().rev() {
        extension.release(marker);
        call.await.unwrap().assert_answers(marker);
    }
    let fourth = client.open_session().await;
    fourth
        .find(1, "foreign")
        .await
        .assert_says("not a tab of this session");

    assert!(
        fourth
            .send("DELETE", String::new())
            .await
            .status()
            .is_success()
    );
    let ended = extension
        .others
        .find("the session's end", |frame| frame["type"] == "session_end")
        .await;
    assert_eq!(
        ended["sessionId"],
        extension.started("foreign").await.scope()["sessionId"]
    );
    server.signal(nix::sys::signal::Signal::SIGTERM);
    assert!(server.exit().await.success());
}

#[tokio::test]
async fn the_end_of_a_session_reaches_its_browser_after_an_outage() {
    let extension = with_a_tab_per_session(Extension::companion("laptop"));
    let mut stage = Stage::start(extension, &[("BRIDGE_BACKOFF_MAX", "100ms")]).await;
    let launch = stage.wire(relay(&stage.sandbox), "cloud");
    let (_server, client) = serve(launch.arg("--no-auth")).await;
    let client = client.open_session().await;
    client.tab().await;
    let leg = &mut stage.relay_leg;
    leg.black_hole(Direction::Up);
    let sent = leg.received(Direction::Up);
    client.send("DELETE", String::new()).await;
    eventually("the end to be written", async || {
        (leg.received(Direction::Up) > sent).then_some(())
    })
    .await;
    leg.reset();
    leg.heal().await;
    let frames = &stage.extension.others;
    let is_end = |frame: &Value| frame["type"] == "session_end";
    frames.find("the session's end", is_end).await;
}

#[tokio::test]
async fn sessionless_clients_keep_their_tabs_by_handle_or_header() {
    let sandbox = Sandbox::new();
    let (extension, _host) = browser(&sandbox).await;
    let (_server, client) = serve(relay(&sandbox).arg("--no-auth")).await;
    let listed = client
        .sessionless("tools/list")
        .request("tools/list", json!({"_meta": sessionless_meta(json!({}))}))
        .await;
    assert!(listed.body().result()["tools"][0]["inputSchema"]["properties"]["session"].is_object());

    let first = client.call("tabs_context_mcp", json!({})).await;
    let handle = first.result()["_meta"]["tabrelay/session"]
        .as_str()
        .unwrap();
    let (own, other) = (tab_in(first.assert_says(handle)), client.tab().await);
    assert_ne!(own, other);
    assert_eq!(
        tab_in(
            &client
                .call("tabs_context_mcp", json!({"session": handle}))
                .await
        ),
        own
    );
    client
        .call(
            "find",
            json!({"session": handle, "tabId": other, "query": "x"}),
        )
        .await
        .assert_says("not a tab of this session");
    client
        .find(own, "handle left out")
        .await
        .assert_answers("handle left out");
    client
        .call("tabs_context_mcp", json!({"session": "invented"}))
        .await
        .assert_outcome("not_sent");
    assert_eq!(
        extension
            .calls
            .count(|call| call.args.get("session").is_some()),
        0
    );

    let named = client.with("tabrelay-session", "nightly");
    let tab = named.tab().await;
    assert_eq!(
        (named.tab().await, named.open_session().await.tab().await),
        (tab, tab)
    );
    client
        .find(tab, "not theirs")
        .await
        .assert_says("not a tab of this session");
}

#[tokio::test]
async fn tenants_cannot_see_or_use_each_others_sessions() {
    let sandbox = Sandbox::new();
    let (extension, _host) = browser(&sandbox).await;
    let tokens = sandbox.write("tenants", "\u{feff}red red-token\r\nblue blue-token\r\n");
    let (_server, client) = serve(relay(&sandbox).env("BRIDGE_HTTP_TOKEN_FILE", &tokens)).await;
    let [red, blue] =
        ["red", "blue"].map(|name| client.with("authorization", &format!("Bearer {name}-token")));

    let session = red.open_session().await;
    let borrowed = session.with("authorization", "Bearer blue-token");
    assert_eq!(
        borrowed.request("tools/list", json!({})).await.status(),
        404
    );
    assert_eq!(borrowed.send("DELETE", String::new()).await.status(), 404);
    session
        .find(session.tab().await, "kept")
        .await
        .assert_answers("kept");

    let first = red.call("tabs_context_mcp", json!({})).await;
    blue.call(
        "tabs_context_mcp",
        json!({"session": first.result()["_meta"]["tabrelay/session"]}),
    )
    .await
    .assert_outcome("not_sent");
    blue.find(tab_in(&first), "foreign")
        .await
        .assert_says("not a tab of this session");
    assert_ne!(
        red.with("tabrelay-session", "main").tab().await,
        blue.with("tabrelay-session", "main").tab().await
    );

    let status = blue.call("bridge_status", json!({})).await;
    let reds = extension.started("kept").await.scope()["sessionId"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        !status.assert_ok().text().contains(&reds[..8]),
        "{status:?}"
    );
    let upload = json!({"paths": [sandbox.write("note.txt", "hi")], "ref": "r", "tabId": 1});
    blue.call("file_upload", upload)
        .await
        .assert_outcome("not_sent")
        .assert_says("files");
}

#[tokio::test]
async fn a_request_needs_the_token_and_must_not_come_from_a_web_page() {
    let sandbox = Sandbox::new();
    let launch = sandbox
        .relay()
        .env("BRIDGE_HTTP_TOKEN", "made-up")
        .args(["--allow-host", "relay.test"]);
    let (_server, anonymous) = serve(launch).await;
    let client = anonymous.with("authorization", "bearer made-up");
    for (client, status) in [
        (client.clone(), 200),
        (client.with("host", "Relay.Test:443"), 200),
        (
            client
                .with("host", "localhost:1")
                .with("origin", "http://localhost:1"),
            200,
        ),
        (anonymous.clone(), 401),
        (anonymous.with("authorization", "Bearer made-u"), 401),
        (anonymous.with("authorization", "Bearer "), 401),
        (
            client
                .with("host", "page.test")
                .with("origin", "http://page.test"),
            403,
        ),
        (client.with("origin", "http://page.test"), 403),
        (client.with("origin", "http://127.0.0.1:1"), 403),
        (client.with("origin", "null"), 403),
    ] {
        assert_eq!(
            client.initialize().await.status(),
            status,
            "{:?}",
            client.headers
        );
    }
}

#[tokio::test]
async fn a_bad_body_is_refused_and_the_session_goes_on() {
    let sandbox = Sandbox::new();
    let (_extension, _host) = browser(&sandbox).await;
    let (_server, client) = serve(relay(&sandbox).arg("--no-auth")).await;
    let client = client.open_session().await;
    let find = |query: &str| {
        format!(
            r#"{{"method":"tools/call","params":{{"name":"find","arguments":{{"tabId":1,"query":"{query}"}}}},"jsonrpc":"2.0","id":8}}"#
        )
    };
    assert_eq!(client.send("POST", "{".into()).await.status(), 400);
    let large = client.send("POST", find(&"a".repeat(17 << 20))).await;
    assert_eq!(
        (large.status().as_u16(), &large.body().0["id"]),
        (413, &json!(8))
    );
    client
        .send("POST", find(r"\ud83d"))
        .await
        .body()
        .assert_answers("\u{fffd}");
}

#[tokio::test]
async fn a_server_that_would_be_open_to_others_does_not_start() {
    let sandbox = Sandbox::new();
    let (_server, running) = serve(sandbox.relay().arg("--no-auth")).await;
    sandbox.write("short", "ci secret");
    for (args, code, says) in [
        (&["--http", "127.0.0.1:0"][..], 2, "BRIDGE_HTTP_TOKEN"),
        (
            &["--http", "0.0.0.0:0", "--http-token-file", "short"],
            2,
            "16 characters",
        ),
        (&["--http", "0.0.0.0:0", "--no-auth"], 2, "loopback"),
        (
            &["--http", "0", "--http-token-file", "missing"],
            2,
            "missing",
        ),
        (&["--http", &running.address, "--no-auth"], 1, "in use"),
    ] {
        let output = sandbox.relay().args(args).output().await;
        assert!(
            output.code == Some(code) && output.stderr.contains(says),
            "{args:?}: {:?} {}",
            output.code,
            output.stderr
        );
    }
}

#[tokio::test]
async fn calls_that_never_reuse_a_handle_crowd_out_no_session_with_tabs() {
    let sandbox = Sandbox::new();
    let (_extension, _host) = browser(&sandbox).await;
    let (_server, client) = serve(relay(&sandbox).arg("--no-auth")).await;
    let tab = client.tab().await;
    for _ in 0..1030 {
        client.call("bridge_status", json!({})).await.assert_ok();
    }
    client.find(tab, "kept").await.assert_answers("kept");
}

#[tokio::test]
async fn abandoned_sessions_make_room_for_a_new_one() {
    let sandbox = Sandbox::new();
    let extension = with_a_tab_per_session(Extension::companion("laptop"));
    let _host = Host::start(sandbox.host(), &extension).await;
    let (_server, client) = serve(relay(&sandbox).arg("--no-auth")).await;
    let (working, abandoned) = (client.open_session().await, client.open_session().await);
    let tab = working.tab().await;
    for _ in 0..1024 {
        assert_eq!(client.initialize().await.status(), 200);
    }
    assert_ne!(client.open_session().await.tab().await, tab);
    working
        .find(tab, "still here")
        .await
        .assert_answers("still here");
    assert_eq!(abandoned.request("ping", json!({})).await.status(), 404);
}
