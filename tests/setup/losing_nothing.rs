//! `setup`, `join` and `uninstall` lose nothing of the person's.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::machine::{Machine, assert_has, exits};
use kit::{Extension, Host, Port, Sandbox, eventually};

const CURSOR: &str = ".cursor/mcp.json";
const DATA: &str = ".local/share/tabrelay";

fn entry_that_runs(command: &str, args: &[&str]) -> String {
    json!({"mcpServers": {"tabrelay": {"command": command, "args": args}}}).to_string()
}

#[tokio::test]
async fn join_keeps_what_each_entry_has() {
    let (laptop, server, port) = (Sandbox::new(), Machine::new(), Port::reserve());
    let _host = Host::start(laptop.host(), &Extension::companion("laptop")).await;
    server
        .run(&["setup", "--client", "gemini", "--topology", "isolated"])
        .await;
    server.put(CURSOR, entry_that_runs("ssh", &["box", "tabrelay", "mcp"]));
    let entries = || [".gemini/settings.json", CURSOR].map(|file| server.text(file));
    let before = entries();

    let pair = laptop.tabrelay(&["pair", "server", "--listen", &port.addr.to_string()]);
    let invitation = pair.output().await.stdout;
    let joined = exits(
        server
            .command(&["join"])
            .output_with(invitation.as_bytes())
            .await,
        0,
    );
    assert_has(&joined.stdout, &["keeps its own browser"]);
    assert_eq!(entries(), before);

    server.run(&["uninstall", "--purge"]).await;
    for secret in ["joined.json", "agent.token"] {
        assert!(!server.home().join(".config/tabrelay").join(secret).exists());
    }
}

#[tokio::test]
async fn uninstall_keeps_and_names_the_backup_of_an_entry_that_the_person_wrote() {
    let machine = Machine::new();
    let theirs = entry_that_runs("ssh", &["box", "tabrelay", "mcp"]);
    machine.run(&["setup", "--client", "cursor"]).await;
    machine.put(CURSOR, &theirs);
    machine
        .run(&["setup", "--client", "cursor", "--topology", "shared"])
        .await;
    let told = machine.run(&["uninstall"]).await;

    let backups = fs::read_dir(machine.home().join(DATA).join("backups")).unwrap();
    let backups = Vec::from_iter(backups.map(|entry| entry.unwrap().path()));
    assert_eq!(backups.len(), 1);
    assert_eq!(fs::read_to_string(&backups[0]).unwrap(), theirs);
    assert_has(
        &told,
        &["the entry that you wrote", backups[0].to_str().unwrap()],
    );
}

#[tokio::test]
async fn two_isolated_agents_whose_configs_are_one_file_are_refused() {
    for link in [symlink::<_, _> as fn(_, _) -> _, fs::hard_link] {
        let machine = Machine::new();
        let file = machine.put(CURSOR, "{}");
        link(file, machine.folder("home/.gemini").join("settings.json")).unwrap();
        let before = machine.snapshot();
        for clients in ["cursor,gemini", "gemini"] {
            let setup = machine.command(&["setup", "--topology", "isolated", "--client", clients]);
            assert_has(
                &exits(setup.output().await, 1).stderr,
                &["cursor", "gemini", "one file"],
            );
        }
        assert_eq!(machine.snapshot(), before);
        machine.run(&["setup", "--client", "cursor,gemini"]).await;
    }
}

#[tokio::test]
async fn a_setup_that_waited_beside_an_uninstall_keeps_its_record() {
    let machine = Machine::new();
    machine.run(&["setup", "--client", "gemini"]).await;
    let lock = File::open(machine.home().join(DATA).join("installed.lock")).unwrap();
    lock.lock().unwrap();
    // The system wakes those that wait for a lock in their order.
    let mut runs = Vec::new();
    for args in [&["uninstall"][..], &["setup", "--client", "cursor"]] {
        let run = machine.command(args).spawn();
        eventually("a run to wait for the lock", async || {
            let locks = fs::read_to_string("/proc/locks").unwrap();
            let waits =
                |line: &str| line.contains("->") && line.contains(&format!(" {} ", run.pid()));
            locks.lines().any(waits).then_some(())
        })
        .await;
        runs.push(run);
    }
    drop(lock);
    for mut run in runs {
        assert!(run.exit().await.success(), "{}", run.stderr());
    }
    machine.run(&["uninstall"]).await;
    assert!(!machine.home().join(CURSOR).exists());
}

#[tokio::test]
async fn purge_deletes_the_log_and_names_the_files_that_agents_saved() {
    let machine = Machine::new();
    let (usual, chosen) = (
        machine.folder("tmp/tabrelay-output-0"),
        machine.folder("chosen"),
    );
    for folder in [&usual, &chosen] {
        fs::write(folder.join("statement.pdf"), "").unwrap();
    }
    let log = machine.folder("home/.local/share/tabrelay/log");
    fs::write(log.join("1.jsonl"), "").unwrap();
    let purge = machine
        .command(&["uninstall", "--purge"])
        .env("BRIDGE_OUTPUT_DIR", &chosen);
    let told = exits(purge.output().await, 0).stdout;
    assert!(!log.exists());
    assert_has(&told, &[usual.to_str().unwrap(), chosen.to_str().unwrap()]);
}
