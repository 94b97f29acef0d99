//! `tabrelay share` on a laptop, and the line that it prints on a server.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf, time::Duration};

use kit::*;

use crate::team::*;

const EMBEDDED: &[&str] = &["share", "--listen", "127.0.0.1:0"];

/// Shares through an embedded bridge on `port`, and returns the line.
async fn embed(laptop: &Sandbox, port: &Port) -> String {
    succeed(
        laptop.tabrelay(&["share", "--listen", &port.addr.to_string()]),
        "",
    )
    .await
    .stdout
}

fn config(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".config/tabrelay/config.toml")
}

/// The files of tabrelay's config folder that hold `secret`. Each must be private.
fn holders(sandbox: &Sandbox, secret: &str) -> Vec<PathBuf> {
    let folders = [
        config(sandbox).with_file_name(""),
        config(sandbox).with_file_name("sharing"),
    ];
    let entries = folders
        .iter()
        .flat_map(fs::read_dir)
        .flatten()
        .map(|entry| entry.unwrap().path());
    let found: Vec<_> = entries
        .filter(|path| fs::read_to_string(path).is_ok_and(|text| text.contains(secret)))
        .collect();
    for path in &found {
        assert_eq!(
            fs::metadata(path).unwrap().permissions().mode() & 0o077,
            0,
            "{path:?}"
        );
    }
    found
}

#[tokio::test]
async fn one_command_a_side_shares_a_running_browser_and_off_ends_it_for_good() {
    let (laptop, server, port) = (Sandbox::new(), Sandbox::new(), Port::reserve());
    let extension = Extension::companion("laptop");
    let host = Host::start(laptop.host().env("BRIDGE_LOG", "trace"), &extension).await;
    let line = embed(&laptop, &port).await;
    assert_eq!(line.lines().count(), 1);
    paste(server.program("sh"), &line, "").await;
    let agent = reaches_browser(server.relay().env("BRIDGE_WAIT", "200ms")).await;
    assert_eq!(holders(&laptop, "tr_agent_").len(), 1);
    failure(server.relay().env("BRIDGE_TOKEN", "guess"), "token").await;

    succeed(laptop.tabrelay(&["share", "--off"]), "").await;
    assert!(agent.click(1, "after").await.is_error());
    assert_eq!(extension.runs("after"), 0);
    assert!(holders(&laptop, "tr_").is_empty());

    assert_ne!(embed(&laptop, &port).await, line);
    failure(server.relay(), "not the one pinned").await;
    assert!(
        !host.process.stderr().contains("tr_agent_")
            && !host.process.stderr().contains("tr_browser_")
    );
}

/// `share --off` can end before a host has closed its bridge's port.
#[tokio::test]
async fn a_port_that_is_about_to_be_closed_is_waited_for() {
    let (laptop, port) = (Sandbox::new(), Port::reserve());
    let listener = port.listen().await;
    let closing = async move {
        tokio::time::sleep(Duration::from_millis(400)).await;
        drop(listener);
    };
    let (line, ()) = tokio::join!(embed(&laptop, &port), closing);
    assert!(line.contains(&port.addr.to_string()), "{line}");
}

#[tokio::test]
async fn the_line_outlasts_the_host_that_served_it() {
    let (laptop, server, port) = (Sandbox::new(), Sandbox::new(), Port::reserve());
    let line = embed(&laptop, &port).await;
    assert_eq!(succeed(laptop.tabrelay(&["share"]), "").await.stdout, line);
    paste(server.program("sh"), &line, "").await;

    let mut first = Host::start(laptop.host(), &Extension::companion("work")).await;
    reaches_browser(server.relay()).await;
    let _second = Host::start(laptop.host(), &Extension::companion("home")).await;
    let agent = reaches_browser(server.relay().env("BRIDGE_BROWSER", "home")).await;
    assert!(first.close().await.success());
    agent.wait_for_path("cloud").await;
}

#[tokio::test]
async fn a_teams_token_is_kept_for_its_bridge_and_sent_to_no_other() {
    let (laptop, server) = (Sandbox::new(), Sandbox::new());
    let room = Room::add(&server, "desk").await;
    let bridge = start(&server, &[]).await;
    let _host = Host::start(laptop.host(), &Extension::companion("laptop")).await;
    let share = laptop.tabrelay(&["share", &room.url(&bridge), "--unsealed"]);

    let output = succeed(
        share.clone(),
        &format!("\u{feff}{}\r\n", room.browser_token),
    )
    .await;
    assert!(!format!("{output:?}").contains(&room.browser_token));
    let kept = holders(&laptop, &room.browser_token);
    assert!(kept.len() == 1 && kept[0] != config(&laptop));
    paste(server.program("sh"), &output.stdout, &room.agent_token).await;
    reaches_browser(server.relay()).await;

    let slip = share.output_with(b"a-slip").await;
    assert!(
        slip.code == Some(2) && slip.stderr.contains("from before is kept"),
        "{slip:?}"
    );
    let elsewhere = laptop.tabrelay(&["share", &bridge.url()]).output().await;
    assert!(
        elsewhere.code == Some(2) && elsewhere.stderr.contains("browser token is needed"),
        "{elsewhere:?}"
    );

    succeed(laptop.tabrelay(&["share", "--off"]), "").await;
    wait_for_metric(bridge.addr(), r#"connections{role="browser"}"#, 0).await;
    succeed(share, "").await;
    assert_eq!(
        metric(bridge.addr(), r#"connections{role="browser"}"#).await,
        1
    );
}

#[tokio::test]
async fn a_refused_token_is_reported_and_a_right_one_then_works() {
    let sandbox = Sandbox::new();
    let added = succeed(with_rooms(&sandbox, &["room", "add", "test"]), "")
        .await
        .stdout;
    let bridge = start(&sandbox, &[]).await;
    let _host = Host::start(sandbox.host(), &Extension::companion("laptop")).await;
    let share = sandbox.tabrelay(&["share", &bridge.url(), "--unsealed"]);
    let refused = share
        .clone()
        .env("BRIDGE_SHARE_TOKEN", "stale")
        .output()
        .await;
    assert!(
        refused.code == Some(1) && refused.stderr.contains("refused"),
        "{refused:?}"
    );
    assert!(
        succeed(share, &added)
            .await
            .stdout
            .contains("BRIDGE_TOKEN='tr_agent_")
    );
}

#[tokio::test]
async fn bad_input_leaves_the_settings_as_they_were() {
    let (sandbox, taken) = (Sandbox::new(), Port::reserve());
    let _listener = taken.listen().await;
    succeed(sandbox.tabrelay(EMBEDDED), "").await;
    let before = fs::read(config(&sandbox)).unwrap();
    for (args, input, words) in [
        (
            &["share", "https://bridge.test/chrome/a"][..],
            "token",
            "wss://",
        ),
        (
            &["share", "ws://bridge.test/chrome/a"],
            "token",
            "unencrypted",
        ),
        (
            &["share", "wss://bridge.test/chrome/a"],
            "tr_agent_00",
            "agent token",
        ),
        (
            &["share", "wss://bridge.test/chrome/a"],
            "{",
            "browser token is needed",
        ),
        (
            &["share", "--listen", &taken.addr.to_string()],
            "",
            "cannot listen",
        ),
    ] {
        let output = sandbox.tabrelay(args).output_with(input.as_bytes()).await;
        assert!(
            output.code != Some(0) && output.stderr.contains(words),
            "{output:?}"
        );
        assert_eq!(fs::read(config(&sandbox)).unwrap(), before);
    }
}

#[tokio::test]
async fn the_line_keeps_odd_characters_as_text() {
    let sandbox = Sandbox::new();
    let url = "wss://bridge.test/chrome/a'$(false);b";
    let tokens = r#"{"browser_token":"b","agent_token":"it's `a`"}"#;
    let line = succeed(sandbox.tabrelay(&["share", url, "--unsealed"]), tokens)
        .await
        .stdout;
    let show = line.replace(
        "tabrelay setup --topology remote",
        "printenv BRIDGE_URL BRIDGE_TOKEN",
    );
    let shown = succeed(sandbox.program("sh").args(["-c", &show]), "")
        .await
        .stdout;
    assert_eq!(shown, format!("{url}\nit's `a`\n"));
}
