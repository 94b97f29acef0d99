//! An agent in a container that has the browser's socket folder mounted.

use kit::*;

use crate::machine::Machine;

const OWNER: &str = "4321";

#[tokio::test]
async fn a_mounted_socket_folder_serves_the_same_uid_and_root_under_other_names_and_pids() {
    let machine = Machine::new("").await;
    let sandbox = &machine.sandbox;
    // The build folder may be closed to other users.
    let tabrelay = sandbox.root().join("tabrelay");
    std::fs::copy(binary(), &tabrelay).unwrap();
    let passwd = sandbox.write(
        "passwd",
        format!("admin:x:0:0::/:/bin/sh\nnode:x:{OWNER}:{OWNER}::/:/bin/sh\n"),
    );
    machine
        .run(&format!(
            "chown -R {OWNER}:{OWNER} {}",
            sandbox.root().display()
        ))
        .await;
    let as_user = |uid| ["setpriv", "--reuid", uid, "--regid", uid, "--clear-groups"];

    let extension = Extension::companion("laptop");
    let host = machine
        .program("env")
        .args(as_user(OWNER))
        .arg(&tabrelay)
        .arg("host");
    let _host = Host::start(host.env("USER", "person"), &extension).await;

    for (uid, name) in [(OWNER, "node"), ("0", "admin")] {
        let mounts = r#"mount --bind "$1" /mnt; mount --bind "$2" /etc/passwd; shift 2; exec "$@""#;
        let relay = machine
            .program("unshare")
            .args([
                "--pid",
                "--fork",
                "--kill-child",
                "--mount-proc",
                "--net",
                "sh",
                "-ec",
                mounts,
                "sh",
            ])
            .args([sandbox.sockets(), passwd.clone()])
            .args(as_user(uid))
            .arg(&tabrelay)
            .arg("mcp")
            .env("USER", name)
            .env("BRIDGE_SOCKET_DIR", "/mnt");
        let agent = Agent::start(relay.own_group()).await;
        agent
            .click(1, name)
            .await
            .assert_answers(name)
            .assert_path("local");
    }
}

#[tokio::test]
async fn a_socket_folder_that_an_engine_made_as_root_is_named_as_the_cause() {
    let machine = Machine::new("").await;
    machine.run("mount -t tmpfs -o mode=755 made /mnt").await;
    let doctor = machine.tabrelay(&["doctor", "--socket-dir", "/mnt"]);
    let report = doctor.output().await.stdout;
    assert!(
        report.contains("/mnt belongs to root") && report.contains("container engine"),
        "{report}"
    );
}
