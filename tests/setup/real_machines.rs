//! Machines as people have them: odd folders, old locks, and browsers on a data folder of their own.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::findings::Findings;
use crate::launch::Supervisors;
use crate::machine::{Machine, OUR_HOST, assert_has, exits};
use kit::{Agent, Extension, Host, eventually};

#[tokio::test]
async fn a_browser_on_a_data_folder_of_its_own_is_set_up_found_mended_and_undone() {
    let machine = Machine::new();
    let folder = machine.folder("home/work chrome");
    let manifest = folder.join(format!("NativeMessagingHosts/{OUR_HOST}.json"));
    exits(
        machine
            .command(&["setup", "--user-data-dir", "nowhere"])
            .output()
            .await,
        2,
    );
    machine
        .run(&["setup", "--user-data-dir=~/work chrome"])
        .await;

    fs::remove_file(&manifest).unwrap();
    Findings::of(machine.command(&["doctor"]))
        .await
        .assert_says("fail", "manifest", &["~/work chrome"]);
    machine.command(&["doctor", "--fix"]).output().await;
    let _browser = machine
        .chromium(&folder, &machine.home().join("tabrelay-extension"))
        .spawn();
    let findings = eventually("the browser to answer", async || {
        let findings = Findings::of(machine.command(&["doctor"])).await;
        findings.failed().is_empty().then_some(findings)
    })
    .await;
    findings.assert_says("ok", "manifest", &["--user-data-dir ~/work chrome"]);
    machine.run(&["uninstall"]).await;
    assert!(!manifest.exists());
}

#[tokio::test]
async fn a_launch_copes_with_a_useless_temporary_folder_and_a_lock_from_an_earlier_host_name() {
    let machine = Machine::new();
    let _supervisors = Supervisors(&machine);
    let data = machine.folder("home/.local/share/tabrelay/profiles/work/data");
    symlink("an-earlier-name-4242", data.join("SingletonLock")).unwrap();
    let (deep, missing) = (
        machine.folder(&"deep/".repeat(20)),
        machine.root().join("missing"),
    );
    for (profile, temporary) in [("work", deep), ("temp", missing)] {
        let relay = machine.tabrelay(&["mcp", "--launch", profile, "--headless"]);
        let mut agent = Agent::start(relay.env("TMPDIR", temporary).own_group()).await;
        agent
            .call("tabs_context_mcp", json!({"createIfEmpty": true}))
            .await
            .assert_ok();
        agent.close_stdin();
        agent.process.exit().await;
    }
    machine.run(&["browser", "work", "--close"]).await;
}

#[tokio::test]
async fn a_launch_that_fails_gives_its_cause() {
    let machine = Machine::new();
    let noise =
        "for n in 1 2 3; do echo '[ERROR:third_party/crashpad/file.cc] open failed' >&2; done";
    let browser = machine.script(
        "browser",
        &format!("echo '[FATAL:zygote.cc] No usable sandbox' >&2; {noise}"),
    );
    let launch = machine
        .command(&["browser", "work", "--headless"])
        .env("BRIDGE_CHROME_PATH", browser);
    assert_has(
        &exits(launch.output().await, 1).stderr,
        &["No usable sandbox"],
    );

    let no_folder = machine.put("a file", "");
    let failed = exits(launch.env("XDG_DATA_HOME", no_folder).output().await, 1);
    assert_has(
        &failed.stderr,
        &["a file/tabrelay/profiles/work", "cannot be written"],
    );
}

#[tokio::test]
async fn the_id_that_doctor_prints_names_the_browser_and_a_misplaced_token_is_not_repeated() {
    let machine = Machine::new();
    let mut hosts = Vec::new();
    for id in ["0a1b2c3d-first", "0a1b2c3d-second"] {
        hosts.push(Host::start(machine.host(), &Extension::companion(id)).await);
    }
    let report = machine.command(&["doctor"]).output().await.stdout;
    let (_, choices) = report.split_once("choose among browser ").unwrap();
    let id = choices.split([',', ' ']).next().unwrap();
    Findings::of(machine.command(&["doctor", "--browser", id]))
        .await
        .assert_says("ok", "pin", &["names one"]);

    let slip = machine
        .command(&["doctor"])
        .env("BRIDGE_TRANSPORT", "tr_agent_0123abcd");
    let report = exits(slip.output().await, 1).stdout;
    assert!(
        report.contains("BRIDGE_TRANSPORT") && !report.contains("0123abcd"),
        "{report}"
    );
}

#[tokio::test]
async fn windsurf_means_devin_desktop_unless_its_own_folder_is_there() {
    let machine = Machine::new();
    let args =
        |file: &str| -> Value { machine.json(file)["mcpServers"]["tabrelay"]["args"].clone() };
    machine.run(&["setup", "--client", "windsurf"]).await;
    assert_eq!(args(".config/devin/mcp_config.json"), json!(["mcp"]));
    assert!(!machine.home().join(".codeium").exists());

    machine.folder("home/.codeium/windsurf");
    machine.run(&["setup"]).await;
    assert_eq!(args(".codeium/windsurf/mcp_config.json"), json!(["mcp"]));
}
