//! Every bundled scenario keeps the promises, and the harness can tell when one does not.

#![cfg(unix)]

#[path = "../../examples/drill/harness/mod.rs"]
mod harness;

use clap::Parser;
use futures_util::{StreamExt, stream};
use kit::{Sandbox, binary};
use serde_json::Value;

/// Scenarios mostly wait, so a few can run at once.
const AT_ONCE: usize = 3;

/// Shorter outages; and a long wait for a path, so that a slow machine fails no call.
const SCALED: [&str; 3] = [
    "--set=BRIDGE_HEARTBEAT=300ms",
    "--set=BRIDGE_BACKOFF_MAX=500ms",
    "--set=BRIDGE_WAIT=50s",
];

const SHORT: &str =
    "version = 1\nabout = 'A few calls'\ntransport = 'local'\nsteps = ['expect calls 20']\n";

/// Whether the promises were kept, and what was printed.
async fn drill(args: &[&str]) -> Result<(bool, String), String> {
    let command = harness::Command::try_parse_from([&["drill"], args].concat())
        .map_err(|error| error.to_string())?;
    let mut printed = Vec::new();
    let kept = command.run(&mut printed).await?;
    Ok((kept, String::from_utf8(printed).unwrap()))
}

/// Runs a scenario with this content.
async fn drill_file(content: impl AsRef<[u8]>, args: &[&str]) -> Result<(bool, String), String> {
    let sandbox = Sandbox::new();
    let file = sandbox.write("mine.toml", content);
    drill(&[args, &[file.to_str().unwrap()]].concat()).await
}

/// The JSON report of a run that must keep the promises.
async fn kept_report(args: &[&str]) -> Value {
    let (kept, printed) = drill(&[&["--json"], args].concat()).await.unwrap();
    let mut all: Value = serde_json::from_str(&printed).unwrap();
    let report = all["scenarios"][0].take();
    assert!(
        kept,
        "seed {}: {:#}\n{}",
        all["seed"],
        report["broken"],
        report["stderr"].as_str().unwrap_or_default()
    );
    report
}

#[tokio::test]
async fn every_scripted_outage_keeps_the_promises() {
    let (_, list) = drill(&["--list"]).await.unwrap();
    let names = list.lines().filter_map(|line| line.split(' ').next());
    let names: Vec<_> = names.filter(|name| !name.starts_with("chaos-")).collect();
    assert!(names.contains(&"bridge-killed"), "{list}");
    let runs = stream::iter(names)
        .map(async |name| drill(&[&SCALED[..], &[name]].concat()).await.unwrap());
    let runs: Vec<_> = runs.buffer_unordered(AT_ONCE).collect().await;
    let broken: String = runs
        .into_iter()
        .filter(|(kept, _)| !kept)
        .map(|(_, printed)| printed)
        .collect();
    assert!(broken.is_empty(), "{broken}");
}

#[tokio::test]
async fn ten_thousand_clicks_through_random_faults_all_succeed_once() {
    let report = kept_report(&["chaos-links", "--seed=1"]).await;
    assert!(
        report["calls"].as_u64() >= Some(10_000) && report["faults"].as_u64() >= Some(200),
        "{report:.300}"
    );
    for count in ["wrong", "repeated", "unknown", "not_sent", "stuck"] {
        assert_eq!(report[count], 0, "{count}");
    }
}

#[tokio::test]
async fn with_hosts_killed_too_every_click_succeeds_once() {
    let report = kept_report(&["chaos-hosts", "--seed=2"]).await;
    assert!(report["faults"].as_u64() > Some(200), "no host was killed");
    for count in ["wrong", "repeated", "unknown", "not_sent", "vague", "stuck"] {
        assert_eq!(report[count], 0, "{count}");
    }
}

#[tokio::test]
async fn a_seed_fixes_the_faults() {
    let scenario = SHORT.replace("expect calls 20", "chaos 3 links");
    let faults = async |seed| {
        let (_, printed) = drill_file(&scenario, &["--json", "--set=BRIDGE_HEARTBEAT=50ms", seed])
            .await
            .unwrap();
        let all: Value = serde_json::from_str(&printed).unwrap();
        let events = all["scenarios"][0]["timeline"].as_array().unwrap().iter();
        let words = events.map(|event| event["what"].as_str().unwrap().to_owned());
        words
            .filter(|what| what.contains("local-leg"))
            .collect::<Vec<_>>()
    };
    let (first, again, other) =
        tokio::join!(faults("--seed=5"), faults("--seed=5"), faults("--seed=6"));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[tokio::test]
async fn a_relay_that_sends_clicks_twice_is_caught() {
    let relay = format!(
        r#"sed -u '/left_click/{{p;s/"id":/"id":9/;}}' | '{}' mcp"#,
        binary().display()
    );
    let (kept, printed) = drill_file(SHORT, &["--relay", &relay]).await.unwrap();
    assert!(!kept && printed.contains("ran 2 times"), "{printed}");
}

#[tokio::test]
async fn a_relay_that_mixes_up_replies_is_caught() {
    let relay = format!(
        r#"'{}' mcp | sed -u 's/-call3"/-call2"/'"#,
        binary().display()
    );
    let (kept, printed) = drill_file(SHORT, &["--relay", &relay]).await.unwrap();
    assert!(
        !kept && printed.contains("-call3 got the answer to agent"),
        "{printed}"
    );
}

/// Only a debug build can break a rule.
#[cfg(debug_assertions)]
#[tokio::test]
async fn the_loss_of_each_of_the_relays_rules_is_caught() {
    let losses = [
        (
            "FarewellIsSentAgain",
            "session-ends-in-outage",
            "`expect end` was not met",
        ),
        (
            "StoredBrowserIsKept",
            "named-browser-away",
            "ran in another browser",
        ),
        (
            "OnlyAnAnswerIsEvidence",
            "host-silent",
            "sent with no ticket",
        ),
        (
            "SilentSocketIsWaitedFor",
            "silent-beside-another",
            "ran in another browser",
        ),
        (
            "PinOutranksChoice",
            "pinned-browser",
            "ran in another browser",
        ),
        (
            "DeadlineIsTheCallers",
            "browser-opens-late",
            "after its deadline",
        ),
    ];
    let catch = async |(rule, scenario, complaint)| {
        let args = [&SCALED[..], &["--patience=5s", "--without", rule, scenario]].concat();
        let mut printed = String::new();
        // A busy machine can hide a loss, by making the relay as slow as the rule would.
        for _ in 0..3 {
            (_, printed) = drill(&args).await.unwrap();
            if printed.contains(complaint) {
                return;
            }
        }
        panic!("the loss of {rule} went unnoticed:\n{printed}");
    };
    stream::iter(losses)
        .for_each_concurrent(AT_ONCE, catch)
        .await;
}

#[tokio::test]
async fn an_event_that_never_comes_fails_the_scenario() {
    let scenario = SHORT.replace("expect calls 20", "expect path cloud");
    let (kept, printed) = drill_file(scenario, &["--patience=1s"]).await.unwrap();
    assert!(!kept && printed.contains("BROKEN"), "{printed}");
}

#[tokio::test]
async fn scenarios_that_need_a_path_which_another_relay_lacks_are_skipped() {
    let relay = format!(
        "[ $BRIDGE_TRANSPORT = local ] && exec '{}' mcp",
        binary().display()
    );
    let (kept, printed) = drill_file(SHORT, &["--relay", &relay, "bridge-killed"])
        .await
        .unwrap();
    assert!(
        kept && printed
            .contains("skipped bridge-killed: the relay answered no call over the cloud"),
        "{printed}"
    );
    let error = drill_file(SHORT, &["--relay", "echo broken >&2"])
        .await
        .unwrap_err();
    assert!(
        error.contains("no scenario applies") && error.contains("broken"),
        "{error}"
    );
}

#[tokio::test]
async fn a_bad_scenario_is_refused_with_its_cause() {
    let step = |text| SHORT.replace("expect calls 20", text);
    let cases = [
        (String::new(), "`version = 1`"),
        (SHORT.replace("= 1", "= 2\nnovelty = true"), "`version = 1`"),
        (SHORT.replace("steps", "stpes"), "unknown field `stpes`"),
        (SHORT.replace("']", "'"), "line 4"),
        (SHORT.replace("'expect calls 20'", ""), "`steps` is empty"),
        (step("explode bridge"), "one of refuse, reset"),
        (
            step("reset cloud"),
            "one of relay-leg, host-leg, local-leg, and found `cloud`",
        ),
        (
            step("close local-leg 1000"),
            "one of relay-leg, host-leg, and",
        ),
        (step("throttle host-leg 0"), "bytes a second, from 1"),
        (step("wait 5"), "`5` is not a duration"),
        (step("kill host now"), "`now` is one word too many"),
        (format!("{SHORT}[load]\nagents = 0"), "from 1 to 64"),
        (
            format!("{SHORT}[settings]\nBRIDGE_URL = 'ws://127.0.0.1:1'"),
            "`BRIDGE_URL` is not one of",
        ),
        (
            format!("{SHORT}[settings]\nBRIDGE_WAIT = 'soon'"),
            "BRIDGE_WAIT: `soon` is not a duration",
        ),
    ];
    for (content, cause) in cases {
        let error = drill_file(&content, &[]).await.unwrap_err();
        assert!(
            error.contains("mine.toml") && error.contains(cause),
            "`{cause}` is not in: {error}"
        );
    }
    assert!(
        drill(&["no-such"])
            .await
            .unwrap_err()
            .contains("`no-such` is neither a file nor a scenario")
    );
}

#[tokio::test]
async fn a_scenario_is_read_as_windows_saves_it() {
    let text = format!("\u{feff}{}", SHORT.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        assert!(
            drill_file(bytes, &["--list"])
                .await
                .unwrap()
                .1
                .contains("A few calls")
        );
    }
}
