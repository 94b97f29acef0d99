//! `tabrelay mcp --http` as a team runs it: sessions end, the server restarts, tokens change, and
//! one tenant is careless.

use nix::sys::signal::Signal;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::http::browser;
use crate::http_client::{Client, serve};
use crate::relay;
use kit::{Answer, Extension, Host, Launch, Sandbox, eventually, within};

const TENANTS: &str = "red red-token\nblue blue-token\n";

fn for_tenants(sandbox: &Sandbox, launch: Launch) -> Launch {
    launch.env("BRIDGE_HTTP_TOKEN_FILE", sandbox.write("tenants", TENANTS))
}

fn as_tenant(client: &Client, name: &str) -> Client {
    client.with("authorization", &format!("Bearer {name}-token"))
}

fn find(id: u32, tab: u64, marker: &str) -> String {
    let call = json!({"name": "find", "arguments": {"tabId": tab, "query": marker}});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": call}).to_string()
}

/// Sends a request that claims a body of `length`, and leaves its connection open.
async fn open(client: &Client, method: &str, length: usize, body: &str) -> BufReader<TcpStream> {
    let mut text = format!("{method} /mcp HTTP/1.1\r\ncontent-length: {length}\r\n");
    for (name, value) in &client.headers {
        text += &format!("{name}: {}\r\n", value.to_str().unwrap());
    }
    let mut stream = TcpStream::connect(&client.address).await.unwrap();
    let _ = stream
        .write_all(format!("{text}\r\n{body}").as_bytes())
        .await;
    BufReader::new(stream)
}

async fn status_line(stream: &mut BufReader<TcpStream>) -> String {
    let mut line = String::new();
    within("a status", stream.read_line(&mut line))
        .await
        .unwrap();
    line
}

#[tokio::test]
async fn nothing_starts_after_a_sessions_end_and_no_id_is_used_twice_at_once() {
    let sandbox = Sandbox::new();
    let (extension, _host) = browser(&sandbox).await;
    let (_server, client) = serve(relay(&sandbox).arg("--no-auth")).await;
    // The name outlives the MCP session, so only the end of its calls can keep them from running.
    let named = client.with("tabrelay-session", "job");
    let session = named.open_session().await;
    let tab = session.tab().await;
    extension.hold("first");
    for (id, marker) in [(7, "first"), (8, "queued")] {
        let call = find(id, tab, marker);
        assert!(
            status_line(&mut open(&session, "POST", call.len(), &call).await)
                .await
                .contains("200")
        );
    }
    let first = extension.started("first").await;
    let repeated = session.send("POST", find(7, tab, "repeated")).await;
    assert_eq!(repeated.status(), 409, "{:?}", repeated.body());

    assert!(
        session
            .send("DELETE", String::new())
            .await
            .status()
            .is_success()
    );
    within("the cancel", first.cancelled()).await;
    extension.release("first");
    named.find(tab, "later").await.assert_answers("later");
    assert_eq!(extension.runs("queued") + extension.runs("repeated"), 0);
}

#[tokio::test]
async fn a_stop_tells_each_call_its_outcome_and_a_named_session_is_there_after_the_restart() {
    let sandbox = Sandbox::new();
    let (extension, _host) = browser(&sandbox).await;
    let launch = for_tenants(&sandbox, relay(&sandbox));
    let named = |client: &Client| as_tenant(client, "red").with("tabrelay-session", "job");
    let (mut server, client) = serve(launch.clone()).await;
    let unnamed = as_tenant(&client, "red").with("tabrelay-session", "");
    let tab = named(&client).tab().await;
    assert_ne!(unnamed.tab().await, unnamed.tab().await);
    let mut calls = Vec::new();
    for (client, marker) in [
        (named(&client), "quick"),
        (unnamed.open_session().await, "slow"),
    ] {
        let tab = client.tab().await;
        extension.hold(marker);
        calls.push(tokio::spawn(async move { client.find(tab, marker).await }));
        assert_eq!(
            extension.started(marker).await.scope()["agent"],
            "red: test"
        );
    }
    server.signal(Signal::SIGTERM);
    eventually("the port to close", async || {
        TcpStream::connect(&client.address).await.err()
    })
    .await;
    extension.release("quick");
    calls.remove(0).await.unwrap().assert_answers("quick");
    calls.remove(0).await.unwrap().assert_outcome("unknown");
    assert!(server.exit().await.success());

    let (_server, client) = serve(launch).await;
    named(&client)
        .find(tab, "again")
        .await
        .assert_answers("again");
    let id = extension.started("again").await.scope()["sessionId"].clone();
    assert!(id.as_str().unwrap().ends_with("red: job"), "{id}");
    assert_eq!(
        extension
            .others
            .count(|frame| frame["type"] == "session_end" && frame["sessionId"] == id),
        0
    );
}

#[tokio::test]
async fn the_token_file_is_followed_and_a_removed_tenant_is_stopped() {
    let sandbox = Sandbox::new();
    let (extension, _host) = browser(&sandbox).await;
    let (server, client) = serve(for_tenants(&sandbox, relay(&sandbox))).await;
    let [red, blue, green] = ["red", "blue", "green"].map(|name| as_tenant(&client, name));
    let (kept, removed) = (red.open_session().await, blue.open_session().await);
    let (own, tab) = (kept.tab().await, removed.tab().await);
    extension.hold("cut");
    let call = tokio::spawn(async move { removed.find(tab, "cut").await });
    extension.started("cut").await;

    sandbox.write("tenants", "red red-token\na slip here\ngreen green-token\n");
    call.await.unwrap().assert_outcome("unknown");
    assert_eq!(blue.initialize().await.status(), 401);
    assert_eq!(green.initialize().await.status(), 200);
    kept.find(own, "kept").await.assert_answers("kept");
    server.wait_for_stderr("line 2").await;

    sandbox.write("tenants", "");
    eventually("the last token to be refused", async || {
        (red.initialize().await.status() == 401).then_some(())
    })
    .await;
    assert_eq!(client.initialize().await.status(), 401);
}

#[tokio::test]
async fn a_tenant_that_leaves_everything_open_shuts_out_no_other() {
    let sandbox = Sandbox::new();
    let (_extension, _host) = browser(&sandbox).await;
    let limited = sandbox
        .program("sh")
        .args(["-c", r#"ulimit -n 128; exec "$0" mcp "$@""#]);
    let (_server, client) = serve(for_tenants(&sandbox, limited.arg(kit::binary()))).await;
    let careless = as_tenant(&client, "red").open_session().await;
    let mut left_open = Vec::new();
    for _ in 0..130 {
        let mut stream = open(&careless, "GET", 0, "").await;
        status_line(&mut stream).await;
        left_open.push(stream);
    }
    careless.tab().await;
    for _ in 0..130 {
        left_open.push(open(&careless, "POST", 100, "{").await);
        left_open.push(BufReader::new(
            TcpStream::connect(&client.address).await.unwrap(),
        ));
    }
    let other = as_tenant(&client, "blue").open_session().await;
    other
        .find(other.tab().await, "served")
        .await
        .assert_answers("served");
    assert_eq!(careless.initialize().await.status(), 429);
}

#[tokio::test]
async fn the_servers_files_are_read_and_written_only_with_allow_files() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop").handler(async |call| match &*call.tool {
        "computer" => Answer::Content(json!([{"type": "image", "data": "AAAA"}])),
        "get_page_text" => Answer::Text("a".repeat(10_000_000)),
        _ => call.default_answer(),
    });
    let _host = Host::start(sandbox.host(), &extension).await;
    let output = sandbox.folder("output");
    let launch = relay(&sandbox)
        .arg("--no-auth")
        .env("BRIDGE_OUTPUT_DIR", &output);
    let calls = [
        (
            "file_upload",
            json!({"paths": [sandbox.write("tmp/a.txt", "a")], "ref": "r", "tabId": 1}),
        ),
        (
            "computer",
            json!({"action": "screenshot", "tabId": 1, "save_to_disk": true}),
        ),
        ("get_page_text", json!({"tabId": 1})),
    ];
    let (_closed, client) = serve(launch.clone()).await;
    for (tool, args) in calls.clone() {
        assert!(
            client
                .call(tool, args)
                .await
                .assert_says("--allow-files")
                .is_error()
        );
    }
    assert_eq!(
        (extension.runs("r"), output.read_dir().unwrap().count()),
        (0, 0)
    );
    let (_open, client) = serve(launch.arg("--allow-files")).await;
    for (tool, args) in calls {
        client.call(tool, args).await.assert_ok();
    }
    assert_eq!(
        (extension.runs("r"), output.read_dir().unwrap().count()),
        (1, 2)
    );
}

#[tokio::test]
async fn any_accept_header_is_served_and_only_newer_clients_get_an_empty_event() {
    let sandbox = Sandbox::new();
    let (_server, client) = serve(sandbox.relay().arg("--no-auth")).await;
    let client = client.with("accept", "*/*");
    for (revision, empty) in [("2025-03-26", 0), ("2025-06-18", 0), ("2025-11-25", 1)] {
        let start = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "a", "version": "0"}});
        let start = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": start});
        let started = client.send_for_text("POST", start.to_string()).await;
        let session = client
            .with(
                "mcp-session-id",
                started.headers()["mcp-session-id"].to_str().unwrap(),
            )
            .with("mcp-protocol-version", revision);
        let ping = json!({"jsonrpc": "2.0", "id": 2, "method": "ping"});
        for response in [
            started,
            session.send_for_text("POST", ping.to_string()).await,
        ] {
            let body = response.body();
            assert!(body.contains("result"), "{body}");
            assert_eq!(
                body.lines().filter(|line| line.trim() == "data:").count(),
                empty,
                "{body}"
            );
        }
    }
}
