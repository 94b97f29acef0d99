//! `doctor` names the broken hop, and nothing private.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::findings::Findings;
use crate::machine::{CODE_HOST, DESKTOP_HOST, Machine, OUR_HOST, assert_has, exits, manifest};
use kit::{Answer, Bridge, Extension, Host, Port, StockHost, binary, eventually};

async fn set_up() -> Machine {
    let machine = Machine::with_brave();
    machine.run(&["setup", "--client", "claude"]).await;
    machine
}

async fn doctor(machine: &Machine) -> Findings {
    Findings::of(machine.command(&["doctor"])).await
}

fn repoint(machine: &Machine, host: &str, program: impl Into<PathBuf>) {
    let mut written = machine.json(&manifest(host));
    written["path"] = json!(program.into());
    machine.put(&manifest(host), written.to_string());
}

#[tokio::test]
async fn a_working_machine_passes_with_a_real_call_on_each_path_and_nothing_private_is_shown() {
    let machine = set_up().await;
    let rooms = machine.root().join("rooms.toml");
    let rooms = rooms.to_str().unwrap();
    let room: Value = serde_json::from_str(
        &machine
            .run(&["room", "add", "hush", "--rooms", rooms, "--json"])
            .await,
    )
    .unwrap();
    let (agent_token, browser_token) = (
        room["agent_token"].as_str().unwrap(),
        room["browser_token"].as_str().unwrap(),
    );
    let bridge = Bridge::start(machine.tabrelay(&["bridge", "--rooms", rooms])).await;
    let url = format!("ws://{}/chrome/hush", bridge.addr());
    let doctor = |token| {
        machine
            .command(&["doctor"])
            .env("BRIDGE_URL", &url)
            .env("BRIDGE_TOKEN", token)
    };

    Findings::of(doctor(agent_token))
        .await
        .assert_failed(&["socket", "room"])
        .assert_says("fail", "room", &["no browser", "tabrelay share"]);
    let extension = Extension::companion("laptop");
    let host = machine
        .host()
        .env("BRIDGE_SHARE_UNSEALED", "true")
        .env("BRIDGE_SHARE_URL", &url)
        .env("BRIDGE_SHARE_TOKEN", browser_token);
    let _host = Host::start(host, &extension).await;
    eventually("the browser to be shared", async || {
        Findings::of(doctor(agent_token))
            .await
            .failed()
            .is_empty()
            .then_some(())
    })
    .await;

    let calls = extension.calls.len();
    let findings = Findings::of(doctor(agent_token)).await;
    findings.assert_failed(&[]);
    for hop in [
        "settings",
        "agent",
        "manifest",
        "socket",
        "bridge",
        "token",
        "room",
        "pin",
        "versions",
        "sharing",
        "local_call",
        "cloud_call",
    ] {
        findings.assert_says("ok", hop, &[]);
    }
    let mut paths: Vec<_> = extension.calls.all()[calls..]
        .iter()
        .map(|call| call.request["path"].to_string())
        .collect();
    paths.sort();
    assert_eq!(paths, [r#""cloud""#, r#""local""#]);

    Findings::of(doctor(browser_token))
        .await
        .assert_failed(&["token"]);
    Findings::of(doctor(agent_token).env("BRIDGE_BROWSER", "desk"))
        .await
        .assert_failed(&["pin"]);
    for (token, code) in [(agent_token, 0), (browser_token, 1)] {
        let output = format!("{:?}", exits(doctor(token).output().await, code));
        for private in [
            agent_token,
            browser_token,
            "hush",
            machine.home().to_str().unwrap(),
        ] {
            assert!(!output.contains(private), "{private} is in {output}");
        }
    }
}

#[tokio::test]
async fn when_every_file_is_right_and_the_extension_never_answers_that_hop_fails() {
    let machine = set_up().await;
    let extension = Extension::companion("laptop").handler(|_| std::future::pending());
    let _host = Host::start(machine.host(), &extension).await;
    // The host is asked under the same short limit, and may miss it on a busy machine.
    let findings = eventually("a doctor that reached the host", async || {
        let findings = Findings::of(machine.command(&["doctor", "--call-timeout", "2s"])).await;
        (!extension.calls.is_empty() && findings.failed().len() > 1).then_some(findings)
    })
    .await;
    findings
        .assert_failed(&["extension", "local_call"])
        .assert_says("fail", "extension", &["no answer", "Reload"]);
    findings
        .assert_says("ok", "manifest", &[])
        .assert_says("ok", "socket", &[]);
}

#[tokio::test]
async fn it_says_which_host_the_claude_extension_gets_and_notices_a_rewritten_manifest() {
    let machine = set_up().await;
    let _host = StockHost::start(
        &machine.sockets(),
        &Extension::stock().with_identity("laptop"),
    );
    let stock = |host: &str| {
        let program = machine.script(host, "exit 1");
        let origins = ["chrome-extension://fcoeoabgfenejglbffodgkkbkcdhcgfn/"];
        let written = json!({"name": host, "description": "stock", "path": program, "type": "stdio", "allowed_origins": origins});
        machine.put(&manifest(host), written.to_string());
    };
    stock(CODE_HOST);
    let findings = doctor(&machine).await;
    findings
        .assert_failed(&[])
        .assert_says("ok", "stock_host", &["Brave", "Claude Code"]);
    findings.assert_says("warn", "extension", &["stock"]);
    stock(DESKTOP_HOST);
    let fix = || Findings::of(machine.command(&["doctor", "--fix"]));
    fix()
        .await
        .assert_says("ok", "stock_host", &["Claude Desktop"]);

    machine.run(&["setup", "--replace-stock-host"]).await;
    doctor(&machine)
        .await
        .assert_says("ok", "stock_host", &["tabrelay's host"]);
    stock(DESKTOP_HOST);
    doctor(&machine).await.assert_says(
        "warn",
        "stock_host",
        &["Claude Desktop", "rewritten", "--fix"],
    );
    fix()
        .await
        .assert_says("ok", "stock_host", &["tabrelay's host"]);
}

#[tokio::test]
async fn it_runs_what_a_manifest_names_and_a_fix_leaves_the_agents_alone() {
    let machine = set_up().await;
    let _host = Host::start(machine.host(), &Extension::companion("laptop")).await;
    for (program, verdict, hop, words) in [
        (
            machine.home().join("gone/tabrelay"),
            "fail",
            "manifest",
            "is not there",
        ),
        (
            machine.script("broken/tabrelay", "exit 127"),
            "fail",
            "manifest",
            "127",
        ),
        (
            machine.script("old/tabrelay", "echo tabrelay 0.0.1"),
            "warn",
            "versions",
            "0.0.1",
        ),
    ] {
        repoint(&machine, OUR_HOST, program);
        doctor(&machine)
            .await
            .assert_says(verdict, hop, &[words, "--fix"]);
    }
    let worker = machine.put(".local/share/tabrelay/extension/worker.js", "old");
    doctor(&machine)
        .await
        .assert_says("warn", "versions", &["does not hold the extension"]);

    let entry = json!({"mcpServers": {"tabrelay": {"command": "/gone/tabrelay", "args": ["mcp"]}}});
    machine.put(".claude.json", entry.to_string());
    let findings = Findings::of(machine.command(&["doctor", "--fix"])).await;
    findings.assert_failed(&["agent"]).assert_says(
        "fail",
        "agent",
        &["is not there", "setup --client claude"],
    );
    assert_eq!(findings.with("warn").count(), 0);
    assert_eq!(machine.json(".claude.json"), entry);
    assert_ne!(fs::read(worker).unwrap(), b"old");
}

#[tokio::test]
async fn a_denied_socket_folder_is_reported_as_that_with_its_path() {
    let machine = set_up().await;
    let _host = Host::start(machine.host(), &Extension::companion("laptop")).await;
    let sockets = machine.sockets();
    let denied = |args: &[&str]| {
        let command = if nix::unistd::geteuid().is_root() {
            let without_root_powers = "--bounding-set=-dac_override,-dac_read_search";
            machine
                .program("/usr/bin/setpriv")
                .arg(without_root_powers)
                .arg(binary())
                .args(args)
        } else {
            machine.tabrelay(args)
        };
        command
            .env("PATH", machine.folder("none"))
            .env("BRIDGE_WAIT", "0s")
    };
    let commands = [denied(&["doctor"]), denied(&["call", "tabs_context_mcp"])];
    fs::set_permissions(&sockets, Permissions::from_mode(0o000)).unwrap();
    let (findings, call) = (
        Findings::of(commands[0].clone()).await,
        commands[1].output().await,
    );
    fs::set_permissions(&sockets, Permissions::from_mode(0o700)).unwrap();

    let words = ["Permission denied", sockets.to_str().unwrap()];
    findings
        .assert_failed(&["socket"])
        .assert_says("fail", "socket", &words);
    assert_has(&format!("{:?}", exits(call, 1)), &words);
}

#[tokio::test]
async fn on_a_machine_with_no_browser_only_the_broken_hop_to_the_bridge_fails() {
    let machine = Machine::new();
    let (closed, bridge) = (Port::reserve(), Bridge::start(machine.bridge()).await);
    let doctor = |url: String| machine.command(&["doctor"]).env("BRIDGE_URL", url);
    let proxied = doctor("wss://bridge.invalid/chrome/a".into())
        .env("HTTPS_PROXY", format!("http://me:s3cret@{}", closed.addr));
    for (doctor, hop) in [
        (proxied, "proxy"),
        (doctor(format!("ws://{}/chrome/a", closed.addr)), "bridge"),
        (doctor(format!("wss://{}/chrome/a", bridge.addr())), "tls"),
        (
            doctor(bridge.url()).env("BRIDGE_TOKEN_FILE", "absent"),
            "token",
        ),
        (doctor(bridge.url()), "room"),
    ] {
        let findings = Findings::of(doctor).await;
        findings
            .assert_failed(&[hop])
            .assert_says("fail", hop, &["mend"]);
        assert!(!findings.0.to_string().contains("s3cret"));
    }
}

#[tokio::test]
async fn an_unknown_setting_is_named_with_the_nearest_right_one() {
    let machine = Machine::new();
    machine.put(
        ".config/tabrelay/config.toml",
        "\u{feff}# mine\r\ntransprot = \"local\"\r\n",
    );
    doctor(&machine)
        .await
        .assert_failed(&["settings"])
        .assert_says(
            "fail",
            "settings",
            &["line 2", "`transprot`", "`transport`"],
        );
    exits(machine.command(&["setup"]).output().await, 2);
    machine.run(&["uninstall"]).await;
}

#[tokio::test]
async fn a_port_that_is_taken_is_named_and_its_holder_is_left_alone() {
    let machine = Machine::new();
    let mut holder = Bridge::start(machine.bridge()).await;
    let address = holder.addr().to_string();
    for args in [
        ["bridge", "--no-auth", "--listen", &address],
        ["mcp", "--no-auth", "--http", &address],
    ] {
        assert_has(
            &exits(machine.command(&args).output().await, 1).stderr,
            &[&address, "in use"],
        );
    }
    assert!(holder.process.is_running());
}

#[tokio::test]
async fn a_paused_browser_fails() {
    let machine = Machine::new();
    let paused =
        async |_| Answer::Error("The person has paused all agents in this browser.".into());
    let _host = Host::start(
        machine.host(),
        &Extension::companion("laptop").handler(paused),
    )
    .await;
    doctor(&machine)
        .await
        .assert_failed(&["extension"])
        .assert_says("fail", "extension", &["has paused", "Resume"]);
}

#[tokio::test]
async fn a_stores_id_is_admitted_once_it_is_set_and_doctor_notices_until_then() {
    let machine = set_up().await;
    let _host = Host::start(machine.host(), &Extension::companion("laptop")).await;
    let id = "ab".repeat(16);
    machine.put(
        ".config/tabrelay/config.toml",
        format!("extension_ids = [{id:?}]"),
    );
    doctor(&machine).await.assert_failed(&["manifest"]);
    Findings::of(machine.command(&["doctor", "--fix"]))
        .await
        .assert_failed(&[]);
    let origins = &machine.json(&manifest(OUR_HOST))["allowed_origins"];
    assert_eq!(
        (origins.as_array().unwrap().len(), &origins[1]),
        (2, &json!(format!("chrome-extension://{id}/")))
    );
}
