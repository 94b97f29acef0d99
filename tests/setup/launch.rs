//! Browsers that tabrelay launches, with the real Chromium.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::machine::{Machine, assert_has, exits};
use kit::{Agent, Bridge, Launch, Pages, eventually};

/// With an accent, and no `LANG` to go with it.
const TMP: &str = "tmp é";

/// The live processes that were started with this machine's home, and their command lines.
fn processes(machine: &Machine) -> Vec<(i32, String)> {
    let (home, root) = (
        format!("HOME={}\0", machine.home().display()),
        machine.root().to_str().unwrap(),
    );
    let read = |pid: i32, file: &str| {
        String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default())
            .into_owned()
    };
    let pids = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    // Chromium writes its title over its environment, but has its profile in that.
    pids.map(|pid| (pid, read(pid, "cmdline").replace('\0', " ")))
        .filter(|(pid, line)| line.contains(root) || read(*pid, "environ").contains(&home))
        .collect()
}

fn supervisors(machine: &Machine) -> Vec<i32> {
    let all = processes(machine).into_iter();
    all.filter(|(_, line)| line.contains(" browser --keep "))
        .map(|(pid, _)| pid)
        .collect()
}

/// Ends the browsers that a failed test would leave running.
pub struct Supervisors<'a>(pub &'a Machine);

impl Drop for Supervisors<'_> {
    fn drop(&mut self) {
        for pid in supervisors(self.0) {
            let _ = kill(Pid::from_raw(pid), Signal::SIGKILL);
        }
    }
}

fn relay(machine: &Machine, profile: &str) -> Launch {
    let relay = machine.tabrelay(&["mcp", "--launch", profile, "--headless"]);
    relay.env("TMPDIR", machine.folder(TMP)).own_group()
}

/// The id of the one browser that `agent` can see, once it has opened a tab there.
async fn only_browser(agent: &Agent) -> Value {
    agent
        .call("tabs_context_mcp", json!({"createIfEmpty": true}))
        .await
        .assert_ok()
        .assert_says("tabId");
    let status: Value =
        serde_json::from_str(&agent.call("bridge_status", json!({})).await.text()).unwrap();
    let [browser] = &status["browsers"].as_array().unwrap()[..] else {
        panic!("{status}")
    };
    browser["id"].clone()
}

fn temp_folders(machine: &Machine) -> usize {
    fs::read_dir(machine.folder(TMP)).unwrap().count()
}

async fn downloads_into_its_own_folder(machine: &Machine, agent: &Agent) {
    machine.write("site/report.csv", "a,b");
    machine.write(
        "site/page.html",
        "<a href=report.csv download></a><script>document.links[0].click()</script>",
    );
    let site = Pages::serve(machine.folder("site")).await;
    agent
        .call("navigate", json!({"url": site.url("page.html")}))
        .await
        .assert_ok();
    let profile = fs::read_dir(machine.folder(TMP))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let is_saved = async || {
        fs::read(profile.join("downloads/report.csv"))
            .ok()
            .filter(|bytes| bytes == b"a,b")
    };
    eventually("the download", is_saved).await;
}

async fn all_ended(machine: &Machine) {
    eventually("the last process to end", async || {
        processes(machine).is_empty().then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_throwaway_browser_leaves_nothing_however_it_ends() {
    let machine = Machine::new();
    let _supervisors = Supervisors(&machine);

    let mut agent = Agent::start(relay(&machine, "temp")).await;
    only_browser(&agent).await;
    assert!(processes(&machine).len() > 3 && temp_folders(&machine) == 1);
    downloads_into_its_own_folder(&machine, &agent).await;
    agent.process.kill().await;
    all_ended(&machine).await;
    assert_eq!(temp_folders(&machine), 0);
    assert!(!machine.home().join("Downloads").exists());

    // With its supervisor killed too, the browser still quits, and the next launch clears the folder.
    let mut agent = Agent::start(relay(&machine, "temp")).await;
    only_browser(&agent).await;
    drop(Supervisors(&machine));
    agent.process.kill().await;
    all_ended(&machine).await;
    assert_eq!(temp_folders(&machine), 1);

    let call = machine.tabrelay(&["call", "--launch", "temp", "--headless", "tabs_context_mcp"]);
    exits(call.env("TMPDIR", machine.folder(TMP)).output().await, 0);
    assert_eq!(temp_folders(&machine), 0);
    all_ended(&machine).await;
    assert!(!machine.home().join(".local/share/tabrelay").exists());
}

#[tokio::test]
async fn two_launches_of_a_profile_share_one_browser_that_outlives_them_and_that_no_other_sees() {
    let machine = Machine::new();
    let _supervisors = Supervisors(&machine);
    // The person shares their own browser, and that must not share the agents' profiles.
    let bridge = Bridge::start(machine.bridge()).await;
    machine.put(
        ".config/tabrelay/config.toml",
        format!("share_url = {:?}", bridge.url()),
    );

    let start = |profile| Agent::start(relay(&machine, profile));
    let (mut first, mut second) = tokio::join!(start("work"), start("Work"));
    let (id, same) = tokio::join!(only_browser(&first), only_browser(&second));
    assert_eq!(id, same);
    first.process.kill().await;
    assert_eq!(only_browser(&second).await, id);
    second.close_stdin();
    second.process.exit().await;
    assert_has(
        &machine.run(&["browser", "--list"]).await,
        &["work", " open "],
    );

    let careful = Agent::start(relay(&machine, "work").env("BRIDGE_SITES", "ask")).await;
    let refused = careful.call("tabs_create_mcp", json!({})).await;
    refused
        .assert_outcome("not_sent")
        .assert_says("tabrelay browser work --close");
    drop(careful);

    assert_ne!(only_browser(&start("other").await).await, id);
    let status = machine
        .command(&["status", "--json"])
        .env("BRIDGE_URL", bridge.url());
    let status: Value = serde_json::from_str(&exits(status.output().await, 0).stdout).unwrap();
    assert_eq!(status["browsers"], json!([]));

    let windowed = exits(machine.command(&["browser", "work"]).output().await, 1);
    assert_has(&windowed.stderr, &["without a window", "--close"]);
    assert_has(
        &machine.run(&["browser", "work", "--close"]).await,
        &["is closed"],
    );
    assert_eq!(
        only_browser(&start("work").await).await,
        id,
        "the profile lasts"
    );

    machine.run(&["uninstall"]).await;
    assert_has(
        &machine.run(&["browser", "--list"]).await,
        &["work", " open "],
    );
    machine.run(&["uninstall", "--purge"]).await;
    drop(bridge);
    all_ended(&machine).await;
    assert!(
        !machine
            .home()
            .join(".local/share/tabrelay/profiles")
            .exists()
    );
}

#[tokio::test]
async fn what_setup_wrote_lets_the_persons_own_browser_reach_an_agent() {
    let machine = Machine::new();
    let profile = machine
        .put(".config/chromium/First Run", "")
        .with_file_name("");
    machine.run(&["setup", "--client", "cursor"]).await;
    let extension = machine.home().join(".local/share/tabrelay/extension");
    let mut chromium = machine.chromium(&profile, &extension).spawn();

    let entry = &machine.json(".cursor/mcp.json")["mcpServers"]["tabrelay"];
    let arguments = entry["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| word.as_str().unwrap());
    let relay = machine
        .program(entry["command"].as_str().unwrap())
        .args(arguments);
    only_browser(&Agent::start(relay.env("BRIDGE_WAIT", "50s")).await).await;
    let report = machine.run(&["doctor"]).await;
    assert_has(&report, &["Chromium starts tabrelay's host", "answered in"]);
    assert!(!report.contains("WARN"), "{report}");
    chromium.kill().await;
    all_ended(&machine).await;
}

#[tokio::test]
async fn a_launch_that_cannot_work_says_why_and_leaves_nothing() {
    let machine = Machine::new();
    let broken = machine.write(
        "broken",
        "#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 127\n",
    );
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    let launch = || {
        machine
            .command(&["browser", "temp", "--headless"])
            .env("TMPDIR", machine.folder(TMP))
    };
    for (command, code, words) in [
        (launch(), 1, &["no Chrome", "BRIDGE_CHROME_PATH"][..]),
        (
            launch().env("BRIDGE_CHROME_PATH", "/no/such"),
            1,
            &["/no/such", "not a program"],
        ),
        (
            launch().arg("--chrome-path").arg(&broken),
            1,
            &["quit while starting", "libnss3.so is missing"],
        ),
        (
            machine.tabrelay(&["browser", "temp"]),
            1,
            &["no display", "--headless"],
        ),
        (
            machine.command(&["browser", "../up"]),
            2,
            &["cannot name a profile"],
        ),
    ] {
        assert_has(&exits(command.output().await, code).stderr, words);
    }
    assert_eq!(temp_folders(&machine), 0);

    // For agents that launch, this is the hop that doctor tries.
    machine
        .run(&["setup", "--client", "claude", "--topology", "ci-headless"])
        .await;
    let report = exits(machine.command(&["doctor", "--fix"]).output().await, 1).stdout;
    assert!(
        !report.contains("wrote"),
        "no agent needs the person's browser:\n{report}"
    );
    assert_has(&report, &["FAIL  launch", "no Chrome", "1 failed"]);
}

#[tokio::test]
async fn a_browser_starts_when_a_call_needs_it_and_again_after_a_failure_or_a_crash() {
    let machine = Machine::new();
    let _supervisors = Supervisors(&machine);
    let path = std::env::var("PATH").unwrap();
    let tries = machine.root().join("tries");
    let fails_once = machine.write(
        "fails-once",
        format!(
            "#!/bin/sh\nexport PATH='{path}'\necho >>{tries:?}\n\
             [ $(wc -l <{tries:?}) = 1 ] && echo 'no room' >&2 && exit 1\nexec chromium \"$@\"\n"
        ),
    );
    fs::set_permissions(&fails_once, fs::Permissions::from_mode(0o755)).unwrap();
    let relay = relay(&machine, "temp").env("BRIDGE_CHROME_PATH", &fails_once);
    let mut agent = Agent::start(relay).await;
    agent.request("tools/list", json!({})).await.assert_ok();
    agent.call("bridge_status", json!({})).await.assert_ok();
    assert!(supervisors(&machine).is_empty() && !tries.exists());

    let failed = agent.call("tabs_create_mcp", json!({})).await;
    failed.assert_outcome("not_sent").assert_says("no room");
    only_browser(&agent).await;

    let is_browser = |line: &str| line.contains("--user-data-dir") && !line.contains("--type=");
    for (pid, _) in processes(&machine)
        .iter()
        .filter(|(_, line)| is_browser(line))
    {
        kill(Pid::from_raw(*pid), Signal::SIGKILL).unwrap();
    }
    eventually("only the relay to be left", async || {
        (processes(&machine).len() == 1).then_some(())
    })
    .await;
    only_browser(&agent).await;
    agent.close_stdin();
    agent.process.exit().await;
    all_ended(&machine).await;
    assert_eq!(temp_folders(&machine), 0);
}
