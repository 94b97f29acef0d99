//! Pairing with a full disk, a damaged file, a killed command or an untidy paste.

use std::fs;

use kit::*;

use crate::pairing::Laptop;
use crate::team::*;

/// tabrelay, unable to write a byte to any file, as on a full disk. Its stderr comes out on stdout.
fn with_full_disk(machine: &Sandbox, args: &[&str]) -> Launch {
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" "$@" 2>&1"#;
    machine
        .program("sh")
        .args(["-c", script])
        .arg(binary())
        .args(args)
}

fn names_beside_config(machine: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(config_file(machine, "")).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[tokio::test]
async fn a_full_disk_spends_no_invitation_and_hides_no_failed_revoke() {
    let (laptop, server) = (Laptop::start().await, Sandbox::new());
    pair(&laptop.sandbox, &server, "server").await;
    let invited = succeed(laptop.sandbox.tabrelay(&["pair", "server"]), "").await;
    let failed = with_full_disk(&server, &["join"])
        .output_with(invited.stdout.as_bytes())
        .await;
    assert!(
        failed.code == Some(1) && failed.stdout.contains("cannot write"),
        "{failed:?}"
    );
    reaches_browser(server.relay()).await;

    let whole = format!(
        "A tabrelay invitation. It is new. Take it all.\n\n{}T{}",
        invited.stderr,
        &invited.stdout[1..]
    );
    succeed(server.tabrelay(&["join"]), &whole).await;
    let mut names = names_beside_config(&server);
    names.sort();
    assert_eq!(names, ["agent.token", "config.toml", "joined.json"]);

    let failed = with_full_disk(&laptop.sandbox, &["pair", "--revoke", "server"])
        .output()
        .await;
    assert!(
        failed.code == Some(1) && failed.stdout.contains("access is still on"),
        "{failed:?}"
    );
    reaches_browser(server.relay()).await;
}

#[tokio::test]
async fn a_join_that_was_cut_short_after_the_host_took_its_key_can_be_repeated() {
    let (laptop, server) = (Laptop::start().await, Sandbox::new());
    let invitation = invite(&laptop.sandbox, "server").await;
    // The key cannot take the place of a folder, which shows only once the host has answered.
    fs::create_dir_all(config_file(&server, "joined.json")).unwrap();
    let failed = server
        .tabrelay(&["join"])
        .output_with(invitation.as_bytes())
        .await;
    assert_eq!(failed.code, Some(1), "{failed:?}");
    let listed = succeed(laptop.sandbox.tabrelay(&["pair", "--list"]), "").await;
    assert!(listed.stdout.contains("last seen"), "{listed:?}");

    fs::remove_dir(config_file(&server, "joined.json")).unwrap();
    succeed(server.tabrelay(&["join"]), &invitation).await;
    reaches_browser(server.relay()).await;
}

#[tokio::test]
async fn trouble_with_the_pairings_file_is_named_on_both_machines() {
    let (laptop, server, other) = (Laptop::start().await, Sandbox::new(), Sandbox::new());
    pair(&laptop.sandbox, &server, "server").await;
    let invitation = invite(&laptop.sandbox, "other").await;
    let doctor_fails = async || {
        let report = laptop.sandbox.tabrelay(&["doctor"]).output().await.stdout;
        let is_it =
            |line: &str| line.starts_with("FAIL  sharing") && line.contains("pairings.json");
        assert!(report.lines().any(is_it), "{report}");
    };

    let lock = config_file(&laptop.sandbox, "pairings.json.lock");
    eventually("a folder in place of the lock", async || {
        let _ = fs::remove_file(&lock);
        fs::create_dir(&lock).ok()
    })
    .await;
    let failed = other
        .tabrelay(&["join"])
        .output_with(invitation.as_bytes())
        .await;
    assert!(
        failed.stderr.contains("cannot write its pairings.json"),
        "{failed:?}"
    );
    doctor_fails().await;

    fs::write(config_file(&laptop.sandbox, "pairings.json"), "{").unwrap();
    fs::remove_dir(&lock).unwrap();
    failure(server.relay(), "cannot read its pairings.json").await;
    doctor_fails().await;
}

#[tokio::test]
async fn a_killed_pair_leaves_no_copy_of_the_key_behind() {
    let (laptop, port) = (Sandbox::new(), Port::reserve());
    succeed(
        laptop.tabrelay(&["pair", "first", "--listen", &port.addr.to_string()]),
        "",
    )
    .await;
    let has_draft = || {
        names_beside_config(&laptop)
            .iter()
            .any(|name| name.starts_with('.'))
    };
    for next in [&["pair", "second"][..], &["share", "--off"]] {
        // The limit on a file's size kills it in the middle of its write.
        let killed = laptop
            .program("sh")
            .args(["-c", r#"ulimit -c 0; ulimit -f 0; exec "$0" pair killed"#]);
        assert_eq!(killed.arg(binary()).output().await.code, None);
        assert!(has_draft());
        succeed(laptop.tabrelay(next), "").await;
        assert!(!has_draft());
    }
}
