//! A file whose read blocks holds up nothing else. A FIFO with no writer stands in for a hung mount.

use std::fs;
use std::path::Path;

use kit::*;
use nix::sys::stat::Mode;

use crate::authority::Authority;
use crate::team::*;

/// Puts a FIFO in the file's place, in one step.
fn block(path: &Path) {
    let fifo = path.with_extension("fifo");
    nix::unistd::mkfifo(&fifo, Mode::S_IRWXU).unwrap();
    fs::rename(fifo, path).unwrap();
}

fn mend(path: &Path, text: &str) {
    let file = path.with_extension("new");
    fs::write(&file, text).unwrap();
    fs::rename(file, path).unwrap();
}

#[tokio::test]
async fn blocked_tokens_leave_the_local_path_working_and_are_taken_up_once_mended() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "desk").await;
    let bridge = start(&sandbox, &[]).await;
    let [agent_file, browser_file] = ["agent", "browser"].map(|name| sandbox.root().join(name));
    block(&agent_file);
    block(&browser_file);
    let host = sandbox
        .host()
        .env("BRIDGE_HEARTBEAT", "200ms")
        .env("BRIDGE_SHARE_UNSEALED", "true")
        .env("BRIDGE_SHARE_URL", room.url(&bridge))
        .env("BRIDGE_SHARE_TOKEN_FILE", &browser_file);
    let host = Host::start(host, &Extension::companion("laptop")).await;
    let relay = sandbox
        .relay()
        .env("BRIDGE_HEARTBEAT", "200ms")
        .env("BRIDGE_URL", room.url(&bridge))
        .env("BRIDGE_TOKEN_FILE", &agent_file);
    let agent = Agent::start(relay).await;
    agent.click(1, "first").await.assert_path("local");
    host.process.wait_for_stderr("reading it blocks").await;
    agent.process.wait_for_stderr("reading it blocks").await;

    mend(&agent_file, &room.agent_token);
    mend(&browser_file, &room.browser_token);
    agent.wait_for_path("cloud").await;
}

#[tokio::test]
async fn blocked_settings_stop_a_relay_with_the_reason_and_never_stop_a_host() {
    let sandbox = Sandbox::new();
    let config = sandbox.write("config.toml", "");
    let running = sandbox.host().env("BRIDGE_CONFIG", &config);
    let running = running.env("BRIDGE_HEARTBEAT", "100ms");
    let _running = Host::start(running.clone(), &Extension::companion("running")).await;
    block(&config);
    let (relay, late) = (
        sandbox.relay().env("BRIDGE_CONFIG", &config),
        Extension::companion("late"),
    );
    let (refused, _late) = tokio::join!(
        relay.output(),
        Host::start(running.arg("chrome-extension://id/"), &late)
    );
    assert!(
        refused.code == Some(2) && refused.stderr.contains("reading it blocks"),
        "{refused:?}"
    );
    for browser in ["running", "late"] {
        let agent = Agent::start(sandbox.relay().env("BRIDGE_BROWSER", browser)).await;
        agent.click(1, browser).await.assert_answers(browser);
    }
}

#[tokio::test]
async fn a_bridge_serves_on_while_its_rooms_and_its_key_block() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "desk").await;
    let authority = Authority::new(&sandbox, "team");
    let identity = authority.issue(&sandbox, &["127.0.0.1"]);
    let launch = with_rooms(&sandbox, &["bridge"]).args(identity.flags());
    let bridge = Bridge::start(launch.env("BRIDGE_HEARTBEAT", "200ms")).await;
    block(&rooms_file(&sandbox));
    block(&identity.key);
    eventually("both reloads to fail", async || {
        (bridge.process.stderr().matches("reading it blocks").count() >= 2).then_some(())
    })
    .await;

    let url = room.url(&bridge).replace("ws:", "wss:");
    let host = sandbox
        .host()
        .env("BRIDGE_CA_FILE", &authority.file)
        .env("BRIDGE_SHARE_UNSEALED", "true")
        .env("BRIDGE_SHARE_URL", &url)
        .env("BRIDGE_SHARE_TOKEN", &room.browser_token);
    let _host = Host::start(host, &Extension::companion("laptop")).await;
    let relay = sandbox
        .relay()
        .env("BRIDGE_TRANSPORT", "cloud")
        .env("BRIDGE_CA_FILE", &authority.file)
        .env("BRIDGE_URL", &url)
        .env("BRIDGE_TOKEN", &room.agent_token);
    reaches_browser(relay).await;
}
