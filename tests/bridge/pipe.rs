//! `tabrelay pipe` as a relay's `BRIDGE_COMMAND`. The network tests run it through a real `sshd`.

use std::fs;

use kit::*;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::team::*;

/// A relay on `server` whose command runs `script`, in which `$PIPE` reaches the laptop.
fn relay(server: &Sandbox, laptop: &Sandbox, script: &str) -> Launch {
    let (program, sockets) = (binary(), laptop.sockets());
    let pipe = format!(
        "{} pipe --socket-dir {}",
        program.display(),
        sockets.display()
    );
    let relay = server.relay().env("PIPE", pipe);
    relay.env("BRIDGE_COMMAND", format!("sh -c '{script}'"))
}

#[tokio::test]
async fn a_child_that_is_killed_is_started_again_and_its_click_runs_once() {
    let (laptop, server) = (Sandbox::new(), Sandbox::new());
    let extension = Extension::companion("laptop");
    let _host = Host::start(laptop.host(), &extension).await;
    let mut agent = reaches_browser(relay(&server, &laptop, "echo $$ > pid; exec $PIPE")).await;
    let child = || {
        let pid = fs::read_to_string(server.root().join("pid")).unwrap();
        Pid::from_raw(pid.trim().parse().unwrap())
    };
    extension.hold("buy");
    let buying = agent.click(1, "buy");
    let request = extension.started("buy").await.request;
    assert!(
        request["machine"].is_string() && request["path"] == "cloud",
        "{request}"
    );
    kill(child(), Signal::SIGKILL).unwrap();
    extension.release("buy");
    buying.await.assert_answers("buy").assert_path("cloud");
    assert_eq!(extension.runs("buy"), 1);

    agent.close_stdin();
    assert!(agent.process.exit().await.success());
    extension
        .others
        .find("the session's end", |frame| frame["type"] == "session_end")
        .await;
    eventually("the child to end", async || kill(child(), None).err()).await;
}

#[tokio::test]
async fn each_way_in_which_the_command_fails_reaches_the_agent_in_its_own_words() {
    let (laptop, server) = (Sandbox::new(), Sandbox::new());
    let script = |script| relay(&server, &laptop, script);
    let text = failure(
        script("echo Permission denied >&2; exit 255 # hunter2"),
        "Permission denied",
    )
    .await;
    assert!(text.contains("255") && !text.contains("hunter2"), "{text}");
    failure(
        script("echo Welcome to laptop; exec $PIPE"),
        "printed \"Welcome to laptop\"",
    )
    .await;
    failure(
        script("exec $PIPE"),
        "no browser's host runs on this machine",
    )
    .await;
    failure(
        server.relay().env("BRIDGE_COMMAND", "no-such-program"),
        "could not be started",
    )
    .await;
    let unclosed = server
        .relay()
        .env("BRIDGE_COMMAND", "ssh 'laptop")
        .output()
        .await;
    assert!(unclosed.code == Some(2) && unclosed.stderr.contains("BRIDGE_COMMAND"));

    let (work, home) = (Extension::companion("work"), Extension::companion("home"));
    let _hosts = (
        Host::start(laptop.host(), &work).await,
        Host::start(laptop.host(), &home).await,
    );
    failure(script("exec $PIPE"), "several browsers are open").await;
    reaches_browser(script("exec $PIPE --browser home")).await;
    assert!(work.calls.is_empty());
}

#[tokio::test]
async fn a_session_gets_its_own_browser_back_once_a_second_is_open() {
    let (laptop, server) = (Sandbox::new(), Sandbox::new());
    let (work, home) = (Extension::companion("work"), Extension::companion("home"));
    let mut own = Host::start(laptop.host(), &work).await;
    let named = relay(&server, &laptop, "exec $PIPE")
        .env("BRIDGE_SESSION", "job")
        .env("BRIDGE_WAIT", "50s");
    let agent = reaches_browser(named.clone()).await;
    let _other = Host::start(laptop.host(), &home).await;
    own.close().await;
    // The link now leads to the only browser that is open.
    eventually("the link to reach the other browser", async || {
        let listed = agent.call("list_connected_browsers", serde_json::json!({}));
        listed.await.text().contains("\"home\"").then_some(())
    })
    .await;
    let _own = Host::start(laptop.host(), &work).await;
    agent.click(1, "back").await.assert_answers("back");
    let restarted = Agent::start(named).await;
    restarted.click(1, "again").await.assert_answers("again");
    assert!(home.calls.is_empty());
}
