//! How much of a line one transfer uses: a sealed reply beside an unsealed one, and a download beside
//! plain TCP.

use std::time::{Duration, Instant};

use kit::{Answer, Extension, Proxy, Stage};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::lines::stage;

const MOST_FOR_SEALED: f64 = 1.1;
const MOST_FOR_A_DOWNLOAD: f64 = 1.3;
const DOWNLOAD: usize = 20_000_001;
/// What the extension sends of a file at a time.
const PIECE: usize = 1024 * 1023;

/// The line's speed in kbit/s, and the reply's size.
const REPLIES: [(usize, usize); 2] = [(256, 500_000), (32, 100_000)];
const DOWNLOAD_SPEEDS: [usize; 2] = [10_000, 100_000];

/// Runs the row of this speed, or all. Returns whether the goals are met.
pub async fn run(only_kbit: Option<usize>) -> bool {
    let is_wanted = |kbit: &usize| only_kbit.is_none_or(|only| only == *kbit);
    let speeds = [REPLIES.map(|(kbit, _)| kbit), DOWNLOAD_SPEEDS].concat();
    assert!(speeds.iter().any(is_wanted), "the speeds are {speeds:?}");
    let mut is_met = true;
    for (kbit, size) in REPLIES.into_iter().filter(|(kbit, _)| is_wanted(kbit)) {
        let (plain, sealed) = tokio::join!(reply(kbit, size, false), reply(kbit, size, true));
        println!(
            "{kbit} kbit/s, 300 ms round trip, {size} bytes: unsealed {plain:.1?}, sealed {sealed:.1?}"
        );
        is_met &= plain
            .zip(sealed)
            .is_some_and(|(plain, sealed)| sealed <= plain.mul_f64(MOST_FOR_SEALED));
    }
    for kbit in DOWNLOAD_SPEEDS.into_iter().filter(is_wanted) {
        let (tcp, fetched) = (plain_tcp(kbit).await, download(kbit).await);
        let ratio = fetched.div_duration_f64(tcp);
        println!(
            "{kbit} kbit/s, 100 ms round trip, {DOWNLOAD} bytes: TCP {tcp:.2?}, download {fetched:.2?}, {ratio:.2}x"
        );
        is_met &= ratio <= MOST_FOR_A_DOWNLOAD;
    }
    is_met
}

fn shape(line: &Proxy, kbit: usize, round_trip_ms: u64) {
    line.throttle(kbit * 125);
    line.delay(Duration::from_millis(round_trip_ms / 2));
}

/// `None` if the call failed.
async fn reply(kbit: usize, size: usize, sealed: bool) -> Option<Duration> {
    let stage = stage().await;
    if sealed {
        stage.pair().await;
    }
    let agent = stage.agent("cloud").await;
    shape(&stage.host_leg, kbit, 300);
    let sent = Instant::now();
    let reply = agent.read(1, &size.to_string());
    while !reply.is_answered() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    (!reply.await.is_error()).then(|| sent.elapsed())
}

/// From a request of one byte to the last byte of the answer.
async fn plain_tcp(kbit: usize) -> Duration {
    let server = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let line = Proxy::tcp(server.local_addr().unwrap()).await;
    shape(&line, kbit, 100);
    let mut client = TcpStream::connect(line.addr()).await.unwrap();
    let (mut file, mut received) = (vec![0; DOWNLOAD], vec![1; DOWNLOAD]);
    let asked = Instant::now();
    let serve = async {
        let (mut stream, _) = server.accept().await.unwrap();
        stream.read_exact(&mut file[..1]).await.unwrap();
        stream.write_all(&file).await.unwrap();
        stream
    };
    let fetch = async {
        client.write_u8(0).await.unwrap();
        client.read_exact(&mut received).await.unwrap();
    };
    tokio::join!(serve, fetch);
    asked.elapsed()
}

/// Over a sealed link that has carried nothing large yet.
async fn download(kbit: usize) -> Duration {
    let extension = Extension::companion("laptop").announcing("tools", json!(["save_download"]));
    let extension = extension.handler(async |call| {
        if call.tool != "save_download" {
            return call.default_answer();
        }
        let offset = call.args["offset"].as_u64().unwrap_or(0) as usize;
        let data = "AbC9".repeat(PIECE.min(DOWNLOAD - offset) / 3);
        Answer::Raw(format!(
            r#""result":{{"content":[{{"type":"file","id":"d1","name":"a.bin","size":{DOWNLOAD},"offset":{offset},"data":"{data}"}}]}}"#
        ))
    });
    let stage = Stage::start(extension, &[]).await;
    stage.pair().await;
    let agent = stage.agent("cloud").await;
    shape(&stage.host_leg, kbit, 100);
    let asked = Instant::now();
    agent
        .call("save_download", json!({}))
        .await
        .assert_says("Saved");
    asked.elapsed()
}
