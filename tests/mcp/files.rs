//! Files on the agent's side: uploads, saved images, and results too large for a message.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::{connect, relay};
use kit::{Agent, Answer, Extension, ForeignBridge, Host, Pending, Reply, Sandbox, StockHost};

fn bytes(count: usize) -> Vec<u8> {
    let mut bytes = Vec::from_iter(0..=250).repeat(count / 251 + 1);
    bytes.truncate(count);
    bytes
}

fn upload(agent: &Agent, path: &Path, marker: &str) -> Pending {
    agent.call(
        "file_upload",
        json!({"paths": [path], "ref": marker, "tabId": 1}),
    )
}

/// Answers a screenshot with as many bytes as its `text` says, and a batch with one image a step.
fn camera() -> Extension {
    let image = |args: &Value| {
        let size = args["text"].as_str().unwrap().parse().unwrap();
        json!({"type": "image", "mimeType": "image/jpeg", "data": BASE64_STANDARD.encode(bytes(size))})
    };
    Extension::companion("laptop").handler(move |call| {
        std::future::ready(Answer::Content(match call.args["actions"].as_array() {
            Some(steps) => steps.iter().map(|step| image(&step["input"])).collect(),
            None => json!([image(&call.args)]),
        }))
    })
}

fn screenshot(size: usize, save: bool) -> Value {
    json!({"action": "screenshot", "tabId": 1, "text": size.to_string(), "save_to_disk": save})
}

fn saved_files(reply: &Reply) -> Vec<PathBuf> {
    reply
        .text()
        .lines()
        .filter_map(|line| Some(line.split_once("saved to ")?.1.into()))
        .collect()
}

#[tokio::test]
async fn uploads_arrive_whole_alone_and_in_a_batch() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop");
    let (_host, agent) = connect(&sandbox, &extension).await;
    for size in [0, 100_000, 2_000_000] {
        let (path, marker) = (
            sandbox.write("tmp/my résumé.pdf", bytes(size)),
            size.to_string(),
        );
        upload(&agent, &path, &marker).await.assert_answers(&marker);
        let file = json!({
            "name": "my résumé.pdf", "mimeType": "application/pdf",
            "data": BASE64_STANDARD.encode(bytes(size)),
        });
        assert!(
            extension.started(&marker).await.args
                == json!({"ref": marker, "tabId": 1, "files": [file]})
        );
    }
    sandbox.write("home/note.txt", "hi");
    let step =
        json!({"name": "file_upload", "input": {"paths": ["~/note.txt"], "ref": "r", "tabId": 1}});
    agent
        .call("browser_batch", json!({"actions": [step]}))
        .await
        .assert_ok();
    let batch = extension
        .calls
        .find("the batch", |call| call.tool == "browser_batch")
        .await;
    assert_eq!(
        batch.args["actions"][0]["input"]["files"][0]["data"],
        "aGk="
    );
}

#[tokio::test]
async fn a_file_from_outside_the_agents_folders_is_marked_for_the_person_to_be_asked() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop");
    let _host = Host::start(sandbox.host(), &extension).await;
    let agent = Agent::spawn(relay(&sandbox).current_dir(sandbox.folder("home/shop")));
    agent.initialize("2025-06-18", json!({"roots": {}})).await;
    let ask = |path: &Path, hidden| json!({"path": path, "hidden": hidden});
    let [own, in_root, taxes, history, _] = [
        "shop/a.png",
        "my site/b.png",
        "taxes.pdf",
        ".zsh_history",
        "shop/site/css/c.css",
    ]
    .map(|name| sandbox.write(&format!("home/{name}"), "a"));
    symlink(&history, own.with_file_name("notes.txt")).unwrap();
    let paths = json!(["a.png", in_root, taxes, "notes.txt", "site"]);
    let call = agent.call(
        "file_upload",
        json!({"paths": paths, "ref": "r", "tabId": 1}),
    );
    let roots = ["", "/my%20site"]
        .map(|name| json!({"uri": format!("file://{}{name}", sandbox.home().display())}));
    agent.respond(&agent.incoming("roots/list").await, json!({"roots": roots}));
    call.await.assert_ok();
    let files = &extension.started("r").await.args["files"];
    let asked = Value::from_iter((0..5).map(|nth| files[nth]["ask"].clone()));
    assert_eq!(
        asked,
        json!([null, null, ask(&taxes, false), ask(&history, true), null])
    );
    assert_eq!(files[4]["path"], "site/css/c.css");
}

#[tokio::test]
async fn the_stock_extension_cannot_ask_so_it_gets_no_file_that_needs_asking() {
    let sandbox = Sandbox::new();
    let extension = Extension::stock();
    let (_host, agent) = connect(&sandbox, &extension).await;
    let own = sandbox.write("tmp/site/a.png", "a");
    for (path, says) in [
        (&*sandbox.write("home/taxes.pdf", "a"), "copy it"),
        (own.parent().unwrap(), "no folder"),
    ] {
        upload(&agent, path, "refused")
            .await
            .assert_outcome("not_sent")
            .assert_says(says);
    }
    upload(&agent, &own, "sent").await.assert_answers("sent");
    assert_eq!(extension.runs("refused"), 0);
}

#[tokio::test]
async fn a_file_that_must_not_go_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop");
    let (_host, agent) = connect(&sandbox, &extension).await;
    let at = |name| sandbox.root().join(name);
    symlink(sandbox.write(".env", "KEY=made-up"), at("notes.txt")).unwrap();
    fs::hard_link(sandbox.write("original.txt", "a"), at("twin.txt")).unwrap();
    nix::unistd::mkfifo(&at("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    sandbox.folder("empty");
    sandbox.write("project/keys/tls.pem", "made-up");
    sandbox.write("large.bin", bytes(11_000_000));
    for (name, reason) in [
        ("large.bin", "limit of 10 MB"),
        (".env", "credentials"),
        ("notes.txt", "credentials"),
        ("twin.txt", "hard link"),
        ("pipe", "not a regular file"),
        ("empty", "holds no file"),
        ("project", "credentials"),
        ("missing.txt", "no such file"),
    ] {
        upload(&agent, &at(name), name)
            .await
            .assert_outcome("not_sent")
            .assert_says(name)
            .assert_says(reason);
    }
    assert_eq!(extension.calls.len(), 0);
}

#[tokio::test]
async fn an_upload_too_large_for_the_stock_host_takes_the_cloud_path_or_is_refused() {
    let sandbox = Sandbox::new();
    let extension = Extension::stock().echoing_ids().with_identity("laptop");
    let _host = StockHost::start(&sandbox.sockets(), &extension);
    let path = sandbox.write("tmp/large.bin", bytes(2_000_000));
    let local = Agent::start(relay(&sandbox)).await;
    upload(&local, &path, "refused")
        .await
        .assert_outcome("not_sent")
        .assert_says("limit");
    local.read(1, "alive").await.assert_answers("alive");

    let bridge = ForeignBridge::start().await;
    let cloud = Extension::companion("laptop");
    let _host = Host::start(
        sandbox
            .host()
            .env("BRIDGE_SOCKET_DIR", sandbox.folder("far"))
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", bridge.url()),
        &cloud,
    )
    .await;
    let both = Agent::start(relay(&sandbox).env("BRIDGE_URL", bridge.url())).await;
    both.wait_for_path("cloud").await;
    upload(&both, &path, "sent")
        .await
        .assert_answers("sent")
        .assert_path("cloud");
    assert_eq!(extension.runs("refused") + extension.runs("sent"), 0);
}

#[tokio::test]
async fn save_to_disk_writes_a_private_file_and_never_reaches_the_browser() {
    let sandbox = Sandbox::new();
    let extension = camera();
    let (_host, agent) = connect(&sandbox, &extension).await;
    let reply = agent.call("computer", screenshot(10, true)).await;
    let [file] = &saved_files(reply.assert_ok())[..] else {
        panic!("{reply:?}")
    };
    assert_eq!(
        (fs::read(file).unwrap(), file.extension().unwrap()),
        (bytes(10), "jpg".as_ref())
    );
    assert_eq!(
        fs::metadata(file.parent().unwrap())
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o700
    );
    assert_eq!(reply.blocks()[0]["type"], "image");

    let steps = [screenshot(20, false), screenshot(30, true)]
        .map(|input| json!({"name": "computer", "input": input}));
    let reply = agent.call("browser_batch", json!({"actions": steps})).await;
    assert_eq!(
        Vec::from_iter(
            saved_files(&reply)
                .iter()
                .map(|file| fs::read(file).unwrap())
        ),
        [bytes(30)]
    );
    assert_eq!(
        extension
            .calls
            .count(|call| call.args.to_string().contains("save_to_disk")),
        0
    );
}

#[tokio::test]
async fn an_unwritable_folder_is_an_error_that_keeps_the_image() {
    let sandbox = Sandbox::new();
    let _host = Host::start(sandbox.host(), &camera()).await;
    // Not even root can make a folder inside a file.
    let folder = sandbox.write("file", "").join("shots");
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_OUTPUT_DIR", &folder)).await;
    let reply = agent.call("computer", screenshot(10, true)).await;
    reply
        .assert_says("not saved")
        .assert_says(folder.to_str().unwrap());
    assert!(reply.is_error() && reply.blocks()[0]["type"] == "image");
}

#[tokio::test]
async fn an_image_too_large_for_a_message_becomes_a_file() {
    let sandbox = Sandbox::new();
    let (_host, agent) = connect(&sandbox, &camera()).await;
    for (size, fits) in [
        (20_000_000, false),
        (8_000_000, false),
        (7_000_000, true),
        (1_000_000, true),
    ] {
        let reply = agent.call("computer", screenshot(size, false)).await;
        assert!(reply.assert_ok().0.to_string().len() < 10_000_000);
        let got = match fits {
            true => BASE64_STANDARD
                .decode(reply.blocks()[0]["data"].as_str().unwrap())
                .unwrap(),
            false => fs::read(&saved_files(&reply)[0]).unwrap(),
        };
        assert!(got == bytes(size), "{size}");
    }
}

#[tokio::test]
async fn no_later_call_overtakes_an_upload_while_its_file_is_read() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop");
    let (_host, agent) = connect(&sandbox, &extension).await;
    let path = sandbox.write("large.bin", bytes(3_000_000));
    for call in [
        agent.click(1, "open"),
        upload(&agent, &path, "attach"),
        agent.click(1, "submit"),
    ] {
        call.await.assert_ok();
    }
    assert_eq!(extension.markers(), ["open", "attach", "submit"]);
}
