//! Runs that need a quiet machine. `scripts/sealed-cost` starts them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use kit::*;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::tungstenite::Message;

use crate::authority::Authority;
use crate::team::*;

const LARGE: usize = 5_000_000;
/// So that the bridge's allowance for a room is not what is measured.
const UNLIMITED: [&str; 4] = [
    "--max-room-rate",
    "1000000",
    "--max-room-bandwidth",
    "64GiB",
];

fn count(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

/// A laptop and a server on a bridge with TLS, with a proxy that counts bytes on each leg if asked.
struct Route {
    agent: Agent,
    legs: Vec<Proxy>,
    _running: (Host, Bridge, [Sandbox; 2]),
}

impl Route {
    async fn start(is_sealed: bool, counts_bytes: bool) -> Self {
        let (laptop, server) = (Sandbox::new(), Sandbox::new());
        let (room, authority) = (
            Room::add(&laptop, "desk").await,
            Authority::new(&laptop, "team"),
        );
        let identity = authority.issue(&laptop, &["127.0.0.1"]);
        let bridge = with_rooms(&laptop, &["bridge"]).args(identity.flags());
        let bridge = Bridge::start(bridge.args(UNLIMITED)).await;
        let mut legs = Vec::new();
        let mut url = async || {
            let mut address = bridge.addr();
            if counts_bytes {
                legs.push(Proxy::tcp(address).await);
                address = legs.last().unwrap().addr();
            }
            format!("wss://{address}/chrome/desk")
        };
        let (host_url, relay_url) = (url().await, url().await);
        let trusting = |launch: Launch| launch.env("BRIDGE_CA_FILE", &authority.file);
        let page = "x".repeat(LARGE);
        let extension = Extension::companion("laptop").handler(move |call| {
            let answer = match call.marker.as_str() {
                "large" => Answer::Raw(format!(r#""result":{{"content":[{{"type":"image","mimeType":"image/png","data":"{page}"}}]}}"#)),
                _ => call.default_answer(),
            };
            async move { answer }
        });
        let host = Host::start(trusting(laptop.host()), &extension).await;
        succeed(
            trusting(laptop.tabrelay(&["share", &host_url, "--unsealed"])),
            &json!(room).to_string(),
        )
        .await;
        let remote = |launch| {
            trusting(launch)
                .env("BRIDGE_URL", &relay_url)
                .env("BRIDGE_TOKEN", &room.agent_token)
        };
        if is_sealed {
            succeed(
                remote(server.tabrelay(&["join"])),
                &invite(&laptop, "server").await,
            )
            .await;
        }
        Self {
            agent: reaches_browser(remote(server.relay())).await,
            legs,
            _running: (host, bridge, [laptop, server]),
        }
    }

    async fn time(&self, marker: &str) -> Duration {
        let start = Instant::now();
        let reply = self.agent.read(1, marker).await;
        let time = start.elapsed();
        reply.assert_ok().assert_path("cloud");
        time
    }

    fn bytes(&self) -> usize {
        let both_ways = |leg: &Proxy| leg.received(Direction::Up) + leg.received(Direction::Down);
        self.legs.iter().map(both_ways).sum()
    }
}

#[tokio::test]
#[ignore = "a measurement: scripts/sealed-cost runs it"]
async fn cost_in_time_and_bytes_beside_plain_wss() {
    let calls = count("CALLS", 2000);
    let timed = [
        Route::start(false, false).await,
        Route::start(true, false).await,
    ];
    let counted = [
        Route::start(false, true).await,
        Route::start(true, true).await,
    ];
    let mut is_within_goal = true;
    println!(
        "| Reply | `wss` | Sealed | Ratio | `wss` bytes | Sealed bytes | Ratio |\n|---|---|---|---|---|---|---|"
    );
    for (marker, calls) in [("small", calls), ("large", calls.div_ceil(40))] {
        // The two take turns, so that both meet the same noise.
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..calls {
            for (route, times) in timed.iter().zip(&mut times) {
                times.push(route.time(marker).await);
            }
        }
        let [plain, sealed] = times.map(|mut times| *times.select_nth_unstable(calls / 2).1);
        let mut bytes = Vec::new();
        for route in &counted {
            let (before, calls) = (route.bytes(), calls.div_ceil(5));
            for _ in 0..calls {
                route.time(marker).await;
            }
            bytes.push((route.bytes() - before) / calls);
        }
        let (slower, larger) = (
            sealed.div_duration_f64(plain),
            bytes[1] as f64 / bytes[0] as f64,
        );
        println!(
            "| {marker} | {plain:.2?} | {sealed:.2?} | {slower:.2} | {} | {} | {larger:.3} |",
            bytes[0], bytes[1]
        );
        is_within_goal &= slower <= 1.3 && larger <= 1.05;
    }
    assert!(
        is_within_goal,
        "the goal is 1.3 times the time and 1.05 times the bytes"
    );
}

#[tokio::test]
#[ignore = "a measurement: scripts/sealed-cost runs it"]
async fn cost_in_a_bridges_memory() {
    let (sandbox, connections) = (Sandbox::new(), count("CONNECTIONS", 10_000));
    let (room, authority) = (
        Room::add(&sandbox, "desk").await,
        Authority::new(&sandbox, "team"),
    );
    let identity = authority.issue(&sandbox, &["127.0.0.1"]);
    let flags = [
        &identity.flags()[..],
        &UNLIMITED,
        &["--max-room-connections", "100000"],
    ];
    let bridge = start(&sandbox, &flags.concat()).await;
    let mut roots = rustls::RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_file(&authority.file).unwrap())
        .unwrap();
    #[allow(deprecated, reason = "the product uses ring too")]
    let config = rustls::ClientConfig::builder().with_root_certificates(roots);
    let connector = TlsConnector::from(Arc::new(config.with_no_client_auth()));
    let join = async |client_type: &str, token: &str, field: &str, value: &Value| {
        let stream = TcpStream::connect(bridge.addr()).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let stream = connector
            .connect(bridge.addr().ip().into(), stream)
            .await
            .unwrap();
        let small = tokio_tungstenite::tungstenite::protocol::WebSocketConfig::default()
            .read_buffer_size(1024);
        let upgrade =
            tokio_tungstenite::client_async_with_config(room.url(&bridge), stream, Some(small));
        let mut socket = upgrade.await.unwrap().0;
        let hello = json!({"type": "connect", "client_type": client_type, "oauth_token": token, field: value});
        socket.send(Message::text(hello.to_string())).await.unwrap();
        socket
    };
    let laptop = json!("laptop");
    let mut uplink = join("tabrelay-host", &room.browser_token, "device_id", &laptop).await;
    uplink.next().await;
    let (before, mut ends) = (bridge.process.memory_kib("VmRSS"), Vec::new());
    for _ in 0..connections / 2 {
        let mut agent = join("test", &room.agent_token, "tabrelay_stream", &laptop).await;
        let request = uplink.next().await.unwrap().unwrap().into_data();
        let request: Value = serde_json::from_slice(&request).unwrap();
        let mut host = join(
            "tabrelay-host",
            &room.browser_token,
            "tabrelay_stream",
            &request["stream"],
        )
        .await;
        tokio::join!(agent.next(), host.next());
        // Each link carries a reply of 64 KiB before it idles.
        for _ in 0..2 {
            host.send(Message::binary(vec![0; 32 << 10])).await.unwrap();
            assert!(agent.next().await.unwrap().unwrap().is_binary());
        }
        uplink
            .send(Message::text(r#"{"type":"pong"}"#))
            .await
            .unwrap();
        ends.extend([agent, host]);
    }
    let each = (bridge.process.memory_kib("VmRSS") - before) as f64 / ends.len() as f64;
    println!(
        "{} idle connections of sealed links over wss: {each:.1} KiB each",
        ends.len()
    );
    assert!(each < 30.0);
}
