//! Large replies on a slow line and on fast ones, through a real relay, bridge and host.

use std::time::{Duration, Instant};

use kit::{Agent, Answer, Extension, Stage};
use serde_json::json;

/// 256 kbit/s.
const SLOW: usize = 32_000;
const DELAY: Duration = Duration::from_millis(150);
const LARGE: usize = 5_000_000;
/// What the browser takes over a small call.
const WORK: Duration = Duration::from_millis(200);
const MOST_FOR_A_SMALL_CALL: Duration = Duration::from_millis(1500);

/// `share` is how much of the full run to make, from 0 to 1. Returns whether the goals are met.
pub async fn run(share: f64) -> bool {
    let mut is_met = true;
    // The proxy slows each connection apart, so only agents that are not sealed really share a line.
    for (senders, uploads, sealed) in [
        (1, false, false),
        (4, false, false),
        (1, false, true),
        (1, true, false),
    ] {
        is_met &= slow_line(senders, uploads, sealed, (LARGE as f64 * share) as usize).await;
    }
    let repeats = (20.0 * share).ceil() as usize;
    for (speed, delay) in [(None, 0), (Some(12_500_000), 10)] {
        for size in [300_000, LARGE] {
            fast_line(speed, Duration::from_millis(delay), size, repeats).await;
        }
    }
    is_met
}

/// The extension answers a marker that is a number with a picture of that many bytes.
pub async fn stage() -> Stage {
    let extension = Extension::companion("laptop").handler(async |call| {
        let Ok(size) = call.marker.parse::<usize>() else {
            tokio::time::sleep(WORK).await;
            return call.default_answer();
        };
        let data = "AbC9".repeat(size / 4);
        Answer::Raw(format!(
            r#""result":{{"content":[{{"type":"image","mimeType":"image/png","data":"{data}"}}]}}"#
        ))
    });
    Stage::start(extension, &[("BRIDGE_CALL_TIMEOUT", "10m")]).await
}

/// Each of `senders` agents moves its part of `size` bytes, while another makes small calls.
async fn slow_line(senders: usize, uploads: bool, sealed: bool, size: usize) -> bool {
    let stage = stage().await;
    if sealed {
        stage.pair().await;
    }
    let bystander = stage.agent("cloud").await;
    let mut agents = Vec::new();
    for _ in 0..senders {
        agents.push(stage.agent("cloud").await);
    }
    stage.host_leg.throttle(SLOW);
    stage.host_leg.delay(DELAY);
    let started = Instant::now();
    let large = Vec::from_iter(agents.iter().zip(2..).map(|(agent, tab)| {
        if uploads {
            let text = "x".repeat(size / senders);
            agent.call(
                "computer",
                json!({"action": "type", "tabId": tab, "ref": "upload", "text": text}),
            )
        } else {
            agent.read(tab, &(size / senders).to_string())
        }
    }));
    let small_calls = async {
        let (mut times, mut failed) = (Vec::new(), 0);
        while !large.iter().all(|call| call.is_answered()) {
            let sent = Instant::now();
            failed += usize::from(bystander.click(1, "small").await.is_error());
            times.push(sent.elapsed());
        }
        times.sort();
        (times, failed, started.elapsed())
    };
    let newcomers = async {
        tokio::time::sleep(Duration::from_secs(2)).await;
        let (asked, newcomer) = (Instant::now(), Agent::start(stage.relay("cloud")).await);
        let is_served = !newcomer.click(1, "new").await.is_error();
        let took = asked.elapsed();
        let doctor = stage.wire(stage.sandbox.tabrelay(&["doctor"]), "cloud");
        let report = doctor.output().await.stdout;
        (
            is_served,
            took,
            !report.contains("does not answer") && report.contains("laptop"),
        )
    };
    let ((times, mut failed, took), (is_served, joined, is_examined)) =
        tokio::join!(small_calls, newcomers);
    for call in large {
        failed += usize::from(call.await.is_error());
    }
    let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
    let what = if uploads { "uploads" } else { "replies" };
    println!(
        "256 kbit/s, {DELAY:?} each way, {size} bytes of {what} for {senders} agents, sealed: {sealed}; through in {took:.1?}\n    \
         {} small calls of {WORK:?}: median {median:.2?}, slowest {slowest:.2?}; {failed} calls failed\n    \
         a new agent was served: {is_served}, in {joined:.2?}; doctor found the browser: {is_examined}",
        times.len()
    );
    slowest < MOST_FOR_A_SMALL_CALL && failed == 0 && is_served && is_examined
}

async fn fast_line(speed: Option<usize>, delay: Duration, size: usize, repeats: usize) {
    let stage = stage().await;
    let agent = stage.agent("cloud").await;
    if let Some(speed) = speed {
        stage.host_leg.throttle(speed);
    }
    stage.host_leg.delay(delay);
    let mut times = Vec::new();
    for _ in 0..=repeats {
        let sent = Instant::now();
        let reply = agent.read(1, &size.to_string()).await;
        times.push(sent.elapsed());
        reply.assert_ok();
    }
    let first = times.remove(0);
    times.sort();
    let line = speed.map_or("loopback".into(), |speed| {
        format!("{} Mbit/s", speed / 125_000)
    });
    let median = times[times.len() / 2];
    println!(
        "{line}, {delay:?} each way, {size} bytes: first {first:.1?}, then median {median:.1?}"
    );
}
