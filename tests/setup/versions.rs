//! Releases of one protocol work together. Any others say which to upgrade, and `doctor` names each version.

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::{UnixListener, UnixStream};

use crate::findings::Findings;
use crate::machine::Machine;
use kit::{Agent, Extension, Host, PROTOCOL, Task, frame, read_frame};

const THIS: &str = concat!("relay ", env!("CARGO_PKG_VERSION"));

/// A host of another release, which says things that this one has never heard of.
async fn serve_as_host(mut stream: UnixStream, protocol: u32) {
    while let Some(request) = read_frame(&mut stream).await {
        let request: Value = serde_json::from_slice(&request).unwrap();
        let host = json!({
            "protocol": protocol, "version": "9.0.0", "epoch": "e", "clock": 0, "via": 1, "pid": 1,
            "platform": "Linux", "device_id": "laptop", "max_request": 100_000, "novelty": {"on": true},
        });
        let mut reply = json!({"tool_use_id": request["params"]["tool_use_id"], "novelty": 1});
        reply["result"] = match (
            request["method"].as_str(),
            request["params"]["tool"].as_str(),
        ) {
            (Some("get_bridge_identity"), _) => {
                json!({"bridge_device_id": "laptop", "tabrelay": host})
            }
            (_, Some("tabrelay/probe")) => {
                reply["tabrelay"] = json!({"host": host});
                json!({"content": ""})
            }
            _ => json!({"content": "from the future"}),
        };
        let frames = [frame(r#"{"type":"novelty"}"#), frame(reply.to_string())].concat();
        let _ = stream.write_all(&frames).await;
    }
}

fn start_host(machine: &Machine, protocol: u32) -> Task {
    let listener = UnixListener::bind(machine.sockets().join("1.sock")).unwrap();
    Task::spawn(async move {
        loop {
            tokio::spawn(serve_as_host(listener.accept().await.unwrap().0, protocol));
        }
    })
}

#[tokio::test]
async fn a_host_of_another_protocol_gets_no_call_and_the_older_side_is_named() {
    for (protocol, side) in [(PROTOCOL - 1, "browser's"), (PROTOCOL + 1, "agent's")] {
        let machine = Machine::new();
        let _host = start_host(&machine, protocol);
        let agent = Agent::start(machine.relay()).await;
        let refused = agent.click(1, "buy").await;
        refused
            .assert_outcome("not_sent")
            .assert_says(&format!("Upgrade tabrelay on the {side} machine"));
        let findings = Findings::of(machine.command(&["doctor"])).await;
        findings.assert_says("fail", "versions", &[THIS, "host 9.0.0"]);
    }
}

#[tokio::test]
async fn a_later_host_of_this_protocol_serves_this_relay() {
    let machine = Machine::new();
    let _host = start_host(&machine, PROTOCOL);
    let agent = Agent::start(machine.relay()).await;
    agent
        .click(1, "buy")
        .await
        .assert_ok()
        .assert_says("from the future");
    let findings = Findings::of(machine.command(&["doctor"])).await;
    findings
        .assert_failed(&[])
        .assert_says("warn", "versions", &[THIS, "host 9.0.0"]);
}

#[tokio::test]
async fn an_extension_of_this_protocol_and_another_version_is_only_warned_of() {
    let machine = Machine::new();
    let extension = Extension::companion("laptop").announcing("version", "0.0.7");
    let _host = Host::start(machine.host(), &extension).await;
    let findings = Findings::of(machine.command(&["doctor"])).await;
    findings
        .assert_failed(&[])
        .assert_says("warn", "versions", &[THIS, "extension 0.0.7"]);
}
