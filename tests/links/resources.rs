//! Memory and descriptors, read from `/proc`.

use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::{CALM, companion, held_click, host_and_agent, relay, stage};
use kit::{Agent, Answer, Host, Peer, Process, Sandbox, SocketClient, eventually};

/// Less than a kibibyte a reconnect, and more than an allocator's jitter.
const GROWTH_KIB: u64 = 1000;

#[derive(Clone, Copy, Debug)]
struct Usage {
    descriptors: usize,
    memory_kib: u64,
}

fn usage(process: &Process) -> Usage {
    Usage {
        descriptors: process.descriptors(),
        memory_kib: process.memory_kib("RssAnon"),
    }
}

async fn assert_flat(name: &str, process: &Process, before: Usage) {
    // An old connection may still be closing, and a scan of the socket folder holds one more for a moment.
    let what = format!(
        "the {name} to be back at {} descriptors",
        before.descriptors
    );
    eventually(&what, async || {
        (process.descriptors() <= before.descriptors).then_some(())
    })
    .await;
    let after = usage(process);
    assert!(
        after.memory_kib < before.memory_kib + GROWTH_KIB,
        "the {name} went from {before:?} to {after:?}"
    );
}

#[tokio::test]
async fn a_thousand_reconnects_leave_memory_and_descriptors_flat() {
    let stage = stage(&[("BRIDGE_BACKOFF_MAX", "10ms")]).await;
    let (cloud, local) = tokio::join!(stage.agent("cloud"), stage.agent("local"));
    let reconnect = async |times: usize| {
        for _ in 0..times {
            for leg in [&stage.relay_leg, &stage.host_leg, &stage.local_leg] {
                leg.reset();
            }
            let clicks = [cloud.click(1, "again"), local.click(2, "again")];
            for click in clicks {
                click.await.assert_answers("again");
            }
        }
    };
    let processes = [
        ("cloud relay", &cloud.process),
        ("local relay", &local.process),
        ("bridge", &stage.bridge.process),
        ("host", &stage.host.process),
    ];
    reconnect(100).await;
    let before = processes.map(|(_, process)| usage(process));
    reconnect(1000).await;
    for ((name, process), before) in processes.into_iter().zip(before) {
        assert_flat(name, process, before).await;
    }
    assert!(
        [&stage.relay_leg, &stage.host_leg, &stage.local_leg]
            .iter()
            .all(|leg| leg.dialled.len() > 1100)
    );
    assert_eq!(stage.extension.runs("again"), 2200);
}

#[tokio::test]
async fn after_each_of_fifty_extension_reloads_the_next_call_works_and_nothing_leaks() {
    let mut stage = stage(&[]).await;
    let cloud = stage.agent("cloud").await;
    // Not through the proxy, so that it sees each host's own socket come and go.
    let sockets = stage.host.socket.parent().unwrap();
    let local = Agent::start(stage.relay("local").env("BRIDGE_SOCKET_DIR", sockets)).await;
    let mut before = None;
    for reload in 0..55 {
        assert!(stage.host.close().await.success());
        stage.restart_host().await;
        for agent in [&cloud, &local] {
            agent.read(1, "look").await.assert_answers("look");
            agent.click(1, "buy").await.assert_answers("buy");
        }
        if reload == 4 {
            before = Some([&cloud.process, &local.process, &stage.bridge.process].map(usage));
        }
    }
    let processes = [
        ("cloud relay", &cloud.process),
        ("local relay", &local.process),
        ("bridge", &stage.bridge.process),
    ];
    for ((name, process), before) in processes.into_iter().zip(before.unwrap()) {
        assert_flat(name, process, before).await;
    }
    assert_eq!(stage.extension.runs("buy"), 110);
}

/// Lengths just under the limit on a request, and far over any limit.
const CLAIMS: [u32; 8] = [
    15 << 20,
    15 << 20,
    15 << 20,
    15 << 20,
    15 << 20,
    15 << 20,
    1 << 30,
    u32::MAX,
];

/// By default the allocator reserves a gibibyte at its start, which would hide what is taken from it.
const NO_RESERVE: (&str, &str) = ("MIMALLOC_ARENA_RESERVE", "0");

/// `VmData` counts memory that is reserved and not yet touched, too.
fn assert_nothing_reserved(process: &Process, before: u64) {
    let grown = process.memory_kib("VmData").saturating_sub(before);
    assert!(grown < 15 << 10, "it grew by {grown} KiB");
}

#[tokio::test]
async fn a_frame_that_only_claims_a_length_costs_the_host_nothing() {
    let sandbox = Sandbox::new();
    let host = Host::start(sandbox.host().envs(&CALM).envs(&[NO_RESERVE]), &companion()).await;
    let agent = Agent::start(relay(&sandbox)).await;
    agent.wait_for_path("local").await;
    let before = host.process.memory_kib("VmData");
    let mut liars = Vec::new();
    for claim in CLAIMS {
        let mut liar = SocketClient::connect(&host.socket).await;
        liar.0
            .write_all(&[&claim.to_le_bytes()[..], b"{"].concat())
            .await
            .unwrap();
        liars.push(liar);
        agent.click(1, "buy").await.assert_answers("buy");
    }
    assert_nothing_reserved(&host.process, before);
}

#[tokio::test]
async fn a_frame_that_only_claims_a_length_costs_the_bridge_nothing() {
    let stage = stage(&[NO_RESERVE]).await;
    let agent = stage.agent("cloud").await;
    let before = stage.bridge.process.memory_kib("VmData");
    let mut liars = Vec::new();
    for claim in CLAIMS {
        let mut liar = Peer::join(&stage.bridge.url(), json!({"client_type": "test"})).await;
        liar.expect("waiting").await;
        // A masked text frame with a 64-bit length, its mask, and one byte.
        let header = [
            &[0x81, 0xFF][..],
            &u64::from(claim).to_be_bytes(),
            &[0; 4],
            b"{",
        ]
        .concat();
        liar.socket.get_mut().write_all(&header).await.unwrap();
        liars.push(liar);
        agent.click(1, "buy").await.assert_answers("buy");
    }
    assert_nothing_reserved(&stage.bridge.process, before);
}

#[tokio::test]
async fn a_frame_that_only_claims_a_length_costs_the_relay_nothing() {
    let sandbox = Sandbox::new();
    let extension = companion();
    let _host = Host::start(sandbox.host().envs(&CALM), &extension).await;
    let agent = Agent::start(relay(&sandbox).envs(&[NO_RESERVE])).await;
    // A busy relay looks for new sockets often.
    let _busy = held_click(&agent, &extension, 2, "busy").await;
    let before = agent.process.memory_kib("VmData");
    let mut liars = Vec::new();
    for (n, claim) in [60 << 20, u32::MAX].into_iter().enumerate() {
        let listener = kit::listen_privately(&sandbox.sockets().join(format!("{n}.sock")));
        let (mut liar, _) = kit::within("the relay to dial", listener.accept())
            .await
            .unwrap();
        liar.write_all(&[&claim.to_le_bytes()[..], b"{"].concat())
            .await
            .unwrap();
        liars.push((listener, liar));
        agent.click(1, "buy").await.assert_answers("buy");
    }
    assert_nothing_reserved(&agent.process, before);
}

#[tokio::test]
async fn very_many_small_values_cost_the_relay_little_in_a_call_or_in_a_reply() {
    let sandbox = Sandbox::new();
    let zeros = format!("[{}0]", "0,".repeat(15 << 19));
    let reply = format!(r#""result":{{"content":{zeros}}}"#);
    let extension = companion().handler(move |call| {
        std::future::ready(match &*call.marker {
            "many" => Answer::Raw(reply.clone()),
            _ => call.default_answer(),
        })
    });
    let (_host, _) = host_and_agent(&sandbox, &extension).await;
    let most = json!(vec![json!({"a": 0}); 49_000]);
    for (tool, args, says) in [
        (
            "find",
            format!(r#""query":"a","extra":{zeros}"#),
            "limit of 100000 items",
        ),
        (
            "find",
            format!(r#""query":"most","extra":{most}"#),
            "ran most",
        ),
        (
            "computer",
            format!(r#""action":"hover","coordinate":"{zeros}""#),
            "must be an array",
        ),
        ("find", r#""query":"many""#.to_owned(), "saved to"),
    ] {
        let agent = Agent::start(relay(&sandbox)).await;
        let call = format!(r#"{{"name":"{tool}","arguments":{{"tabId":1,{args}}}}}"#);
        let reply = agent.request_raw("tools/call", &call).await.0.to_string();
        assert!(reply.contains(says), "{reply:.300}");
        let peak = agent.process.memory_kib("VmHWM") >> 10;
        println!("{says}: {peak} MiB");
        assert!(peak < 128);
    }
}
