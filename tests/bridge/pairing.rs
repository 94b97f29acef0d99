//! `tabrelay pair` on a laptop, and `tabrelay join` on a server.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use kit::*;
use serde_json::{Value, json};

use crate::team::*;

/// A laptop whose running browser is shared through its own bridge.
pub struct Laptop {
    pub extension: Extension,
    pub host: Host,
    /// What `share` printed before anything was paired.
    pub line: String,
    _port: Port,
    pub sandbox: Sandbox,
}

impl Laptop {
    pub async fn start() -> Self {
        let (sandbox, port) = (Sandbox::new(), Port::reserve());
        let extension = Extension::companion("laptop");
        let host = sandbox.host().env("BRIDGE_HEARTBEAT", "200ms");
        let host = Host::start(host.env("BRIDGE_LOG", "trace"), &extension).await;
        let share = sandbox.tabrelay(&["share", "--listen", &port.addr.to_string()]);
        Self {
            line: succeed(share, "").await.stdout,
            extension,
            host,
            _port: port,
            sandbox,
        }
    }

    async fn json(&self, args: &[&str]) -> Value {
        let output = succeed(self.sandbox.tabrelay(args).arg("--json"), "").await;
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// The id of the session in which `tabrelay call` runs on this machine.
    async fn session_of(&self, machine: &Sandbox, flags: &[&str]) -> Value {
        let call = machine.tabrelay(&["call", "find", r#"{"tabId":1,"query":"q"}"#]);
        succeed(call.args(flags), "").await;
        self.extension.calls.all().last().unwrap().scope()["sessionId"].clone()
    }
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    let path = config_file(sandbox, name);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

async fn refused(server: &Sandbox, invitation: &str, words: &str) {
    let join = server.tabrelay(&["join"]);
    let output = join.output_with(invitation.as_bytes()).await;
    assert!(
        output.code != Some(0) && output.stderr.contains(words),
        "{output:?}"
    );
    assert!(!config_file(server, "joined.json").exists());
}

#[tokio::test]
async fn one_command_a_side_turns_sharing_on_and_seals_the_link() {
    let (laptop, server, port) = (Sandbox::new(), Sandbox::new(), Port::reserve());
    let page = "x".repeat(5 << 20);
    let extension = Extension::companion("laptop").handler(move |call| {
        let answer = match call.marker.as_str() {
            "large" => Answer::Text(page.clone()),
            _ => call.default_answer(),
        };
        async move { answer }
    });
    let _host = Host::start(laptop.host(), &extension).await;
    let listen = port.addr.to_string();
    let invited = succeed(
        laptop.tabrelay(&["pair", "build-box", "--json", "--listen", &listen]),
        "",
    )
    .await;
    assert!(invited.stderr.contains("unpaired agents will stop working"));
    let invitation: Value = serde_json::from_str(&invited.stdout).unwrap();
    let lines = invitation["invitation"]
        .as_str()
        .unwrap()
        .as_bytes()
        .chunks(50);
    let wrapped: String = lines
        .map(|line| format!("> {}  \r\n", str::from_utf8(line).unwrap()))
        .collect();
    succeed(server.tabrelay(&["join", "--client", "codex"]), &wrapped).await;
    assert!(
        fs::read_to_string(server.home().join(".codex/config.toml"))
            .unwrap()
            .contains("tabrelay")
    );
    for file in [
        stored(&laptop, "pairings.json"),
        stored(&server, "joined.json"),
    ] {
        assert_eq!(file["version"], 1);
    }

    let agent = reaches_browser(server.relay()).await;
    agent.click(1, "buy").await.assert_answers("buy");
    let request = extension.started("buy").await.request;
    assert_eq!(
        [&request["machine"], &request["path"]],
        ["build-box", "cloud"]
    );
    agent.read(1, "large").await.assert_ok();
    let long = "y".repeat(2 << 20);
    agent.read(1, &long).await.assert_ok();

    let told = agent.call("bridge_status", json!({})).await.text();
    assert!(told.replace(' ', "").contains(r#""sealed":true"#), "{told}");
    let checked = server.tabrelay(&["doctor"]).output().await.stdout;
    assert!(checked.contains("the link is sealed"), "{checked}");
    let status = succeed(server.tabrelay(&["status", "--json"]), "")
        .await
        .stdout;
    let status: Value = serde_json::from_str(&status).unwrap();
    let cloud = &status["links"][0];
    assert_eq!(
        (&cloud["state"], &cloud["sealed"]),
        (&json!("up"), &json!(true))
    );
}

#[tokio::test]
async fn pairing_shuts_out_the_unpaired_and_revoking_ends_one_machines_links_and_calls() {
    let laptop = Laptop::start().await;
    let [unpaired, first, second] = [(); 3].map(|()| Sandbox::new());
    paste(unpaired.program("sh"), &laptop.line, "").await;
    let earlier = reaches_browser(unpaired.relay().env("BRIDGE_WAIT", "200ms")).await;
    pair(&laptop.sandbox, &first, "first").await;
    pair(&laptop.sandbox, &second, "second").await;
    earlier
        .click(1, "unpaired")
        .await
        .assert_outcome("not_sent");
    failure(unpaired.relay(), "only from paired machines").await;

    let doomed = reaches_browser(
        first
            .relay()
            .env("BRIDGE_CALL_TIMEOUT", "5s")
            .env("BRIDGE_WAIT", "1s"),
    )
    .await;
    let kept = reaches_browser(second.relay()).await;
    laptop.extension.hold("running");
    let calls = [doomed.click(1, "running"), doomed.click(1, "queued")];
    let running = laptop.extension.started("running").await;
    doomed.click(2, "behind both").await.assert_ok();
    let listed = laptop.json(&["pair", "--list"]).await;
    assert_eq!(listed["machines"][0]["connected"], true, "{listed}");

    laptop.json(&["pair", "--revoke", "first"]).await;
    let after = doomed.click(2, "after");
    within("the cancel", running.cancelled()).await;
    laptop.extension.release("running");
    kept.click(1, "kept").await.assert_answers("kept");
    failure(first.relay(), "not paired with it any more").await;
    for call in calls.into_iter().chain([after]) {
        assert!(call.await.is_error());
    }
    for marker in ["unpaired", "doomed", "queued", "after"] {
        assert_eq!(laptop.extension.runs(marker), 0, "{marker}");
    }
    let listed = succeed(laptop.sandbox.tabrelay(&["pair", "--list"]), "")
        .await
        .stdout;
    assert!(
        listed.starts_with("second  last seen") && !listed.contains("first"),
        "{listed}"
    );
    let again = laptop.sandbox.tabrelay(&["pair", "--revoke", "first"]);
    assert_eq!(again.output().await.code, Some(1));

    let key = stored(&laptop.sandbox, "pairings.json")["key"].clone();
    assert!(!laptop.host.process.stderr().contains(key.as_str().unwrap()));
    succeed(laptop.sandbox.tabrelay(&["share", "--off"]), "").await;
    assert!(!config_file(&laptop.sandbox, "pairings.json").exists());
    let status = laptop.json(&["status"]).await;
    assert_eq!(status["browsers"][0]["clients"], 0, "{status}");
}

#[tokio::test]
async fn each_way_in_which_an_invitation_fails_is_named_and_stores_nothing() {
    let laptop = Laptop::start().await;
    let (server, other) = (Sandbox::new(), Sandbox::new());
    let replaced = invite(&laptop.sandbox, "box").await;
    let good = invite(&laptop.sandbox, "box").await;
    let late = invite(&laptop.sandbox, "late").await;
    let mut pairings = stored(&laptop.sandbox, "pairings.json");
    pairings["invitations"][1]["expires"] = 1.into();
    let draft = laptop.sandbox.write("draft", pairings.to_string());
    fs::rename(draft, config_file(&laptop.sandbox, "pairings.json")).unwrap();

    refused(&server, &good[..good.len() / 2], "cut off").await;
    refused(
        &server,
        &format!("{}{}", &good[..60], &good[61..]),
        "mistyped",
    )
    .await;
    refused(&server, "", "no invitation").await;
    refused(&server, &replaced, "withdrawn").await;
    refused(&server, &late, "expired").await;
    let argument = server.tabrelay(&["join", good.trim()]).output().await;
    assert!(argument.code == Some(2) && !argument.stderr.contains(good.trim()));
    succeed(other.tabrelay(&["join"]), &good).await;
    refused(&server, &good, "used already").await;
}

#[tokio::test]
async fn a_machine_has_its_own_shell_session_and_a_paired_one_has_all_its_own_names() {
    let laptop = Laptop::start().await;
    let (server, work) = (Sandbox::new(), ["--session", "work"]);
    paste(server.program("sh"), &laptop.line, "").await;
    let own_shell = laptop.session_of(&laptop.sandbox, &[]).await;
    let own_work = laptop.session_of(&laptop.sandbox, &work).await;
    assert_eq!(laptop.session_of(&laptop.sandbox, &[]).await, own_shell);
    assert_ne!(laptop.session_of(&server, &[]).await, own_shell);
    assert_eq!(laptop.session_of(&server, &work).await, own_work);

    pair(&laptop.sandbox, &server, "server").await;
    let paired_work = laptop.session_of(&server, &work).await;
    assert_ne!(paired_work, own_work);
    assert_ne!(laptop.session_of(&server, &[]).await, own_shell);
    // The name means the same tabs when that machine's calls come by the socket.
    let sockets = format!("--socket-dir={}", laptop.sandbox.sockets().display());
    let by_socket = ["--session", "work", "--transport", "local", &sockets];
    assert_eq!(laptop.session_of(&server, &by_socket).await, paired_work);
}

#[tokio::test]
async fn damaged_keys_never_open_a_plain_link() {
    let mut laptop = Laptop::start().await;
    let (server, unpaired) = (Sandbox::new(), Sandbox::new());
    paste(unpaired.program("sh"), &laptop.line, "").await;
    pair(&laptop.sandbox, &server, "server").await;
    let joined = fs::read(config_file(&server, "joined.json")).unwrap();
    fs::write(config_file(&server, "joined.json"), r#"{"version":2}"#).unwrap();
    failure(server.relay(), "it has version 2").await;
    fs::write(config_file(&server, "joined.json"), joined).unwrap();

    laptop.host.close().await;
    fs::write(config_file(&laptop.sandbox, "pairings.json"), "{").unwrap();
    let _host = Host::start(laptop.sandbox.host(), &laptop.extension).await;
    failure(unpaired.relay(), "only from paired machines").await;
    failure(server.relay(), "cannot read its pairings.json").await;
    let again = laptop.sandbox.tabrelay(&["pair", "other"]).output().await;
    assert!(
        again.code == Some(1) && again.stderr.contains("damaged"),
        "{again:?}"
    );
    assert!(laptop.extension.calls.is_empty());
}
