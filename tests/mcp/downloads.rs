//! Files that come from the browser's machine to the agent's.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::*;
use kit::{Answer, Call, Extension, Reply, Sandbox};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::connect;

const PIECE: usize = 1000;

fn content() -> Vec<u8> {
    (0..3500).map(|at| (at % 251) as u8).collect()
}

fn piece_for(call: &Call, size: usize) -> Answer {
    let offset = call.args["offset"].as_u64().unwrap_or(0) as usize;
    let data = BASE64_STANDARD.encode(&content()[offset..size.min(offset + PIECE)]);
    Answer::Content(
        json!([{"type": "file", "id": "d1", "name": "../report.csv", "size": size, "offset": offset, "data": data}]),
    )
}

fn with_downloads(answer: impl Fn(&Call) -> Answer + Send + Sync + 'static) -> Extension {
    Extension::companion("laptop")
        .announcing("tools", json!(["save_download"]))
        .handler(move |call| {
            std::future::ready(if call.tool == "save_download" {
                answer(&call)
            } else {
                call.default_answer()
            })
        })
}

/// Gives a file of four pieces, the third only once it is `released`.
fn holding_third_piece(
    released: Arc<Notify>,
    on_last_asked: impl Fn() + Send + Sync + 'static,
) -> Extension {
    with_downloads(Call::default_answer).handler(move |call| {
        if call.args["offset"] == 3000 {
            on_last_asked();
        }
        let released = released.clone();
        async move {
            match call.args["offset"].as_u64() {
                _ if call.tool != "save_download" => return call.default_answer(),
                Some(2000) => released.notified().await,
                _ => {}
            }
            piece_for(&call, 3500)
        }
    })
}

fn path_in(reply: &Reply) -> PathBuf {
    reply
        .assert_ok()
        .text()
        .rsplit_once(" to ")
        .unwrap()
        .1
        .into()
}

#[tokio::test]
async fn a_file_arrives_whole_under_a_safe_name_and_replaces_none() {
    for size in [0, 3500] {
        let sandbox = Sandbox::new();
        let (_host, agent) =
            connect(&sandbox, &with_downloads(move |call| piece_for(call, size))).await;
        let first = path_in(&agent.call("save_download", json!({})).await);
        let second = path_in(&agent.call("save_download", json!({})).await);
        assert!(
            first.starts_with(sandbox.folder("tmp")) && first.ends_with("report.csv"),
            "{first:?}"
        );
        assert_eq!(second, first.with_file_name("report-2.csv"));
        assert_eq!(std::fs::read(first).unwrap(), content()[..size]);
    }
}

#[tokio::test]
async fn a_transfer_that_waits_says_how_far_it_has_come() {
    // A call that has ended tells of no progress, so a piece is held back until the agent has heard.
    let (sandbox, heard) = (Sandbox::new(), Arc::new(Notify::new()));
    let extension = holding_third_piece(heard.clone(), || {});
    let (_host, agent) = connect(&sandbox, &extension).await;
    let saving = agent.call_with_progress("save_download", json!({}), "p");
    let is_progress = |note: &Value| note["params"]["message"] == "fetched 2000 of 3500 bytes";
    agent.inbox.find("progress", is_progress).await;
    heard.notify_one();
    assert_eq!(std::fs::read(path_in(&saving.await)).unwrap(), content());
    assert_eq!(agent.inbox.count(is_progress), 1);
}

#[tokio::test]
async fn a_broken_transfer_goes_on_from_where_it_stopped() {
    let (sandbox, broke) = (Sandbox::new(), Arc::new(AtomicBool::new(false)));
    let extension = with_downloads(move |call| match call.args["offset"].as_u64() {
        Some(2000) if !broke.swap(true, Ordering::Relaxed) => {
            Answer::Error("The person has paused all agents.".into())
        }
        _ => piece_for(call, 3500),
    });
    let (_host, agent) = connect(&sandbox, &extension).await;
    let failed = agent.call("save_download", json!({})).await;
    assert!(
        failed
            .assert_says("paused")
            .assert_says("2000 of 3500")
            .is_error()
    );
    let path = path_in(&agent.call("save_download", json!({"id": "d1"})).await);
    assert_eq!(std::fs::read(path).unwrap(), content());
    assert_eq!(extension.calls.count(|call| call.args["offset"] == 1000), 1);
}

#[tokio::test]
async fn a_file_that_changes_on_the_way_is_not_kept() {
    let sandbox = Sandbox::new();
    let extension = with_downloads(|call| {
        piece_for(
            call,
            if call.args["offset"] == 2000 {
                3000
            } else {
                3500
            },
        )
    });
    let (_host, agent) = connect(&sandbox, &extension).await;
    assert!(
        agent
            .call("save_download", json!({}))
            .await
            .assert_says("changed")
            .is_error()
    );
    let folder = sandbox.folder("tmp").join("tabrelay-output-0");
    assert_eq!(folder.read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn every_run_saves_in_one_private_folder_and_follows_no_planted_link() {
    let sandbox = Sandbox::new();
    let (temp, planted) = (sandbox.folder("tmp"), sandbox.folder("planted"));
    std::os::unix::fs::symlink(&planted, temp.join("tabrelay-output-0")).unwrap();
    let image = json!([{"type": "image", "mimeType": "image/png", "data": "AA=="}]);
    let extension = Extension::companion("laptop")
        .handler(move |_| std::future::ready(Answer::Content(image.clone())));
    let (_host, agent) = connect(&sandbox, &extension).await;
    let shot = json!({"action": "screenshot", "tabId": 1, "save_to_disk": true});
    for _ in 0..2 {
        agent.call("computer", shot.clone()).await.assert_ok();
        sandbox
            .tabrelay(&["call", "computer", &shot.to_string()])
            .output()
            .await;
    }
    let count = |folder: PathBuf| folder.read_dir().unwrap().count();
    assert_eq!(
        [temp.join("tabrelay-output-1"), temp, planted].map(count),
        [4, 2, 0]
    );
}

#[tokio::test]
async fn later_pieces_are_asked_for_before_an_earlier_one_has_come() {
    let (sandbox, last_is_asked) = (Sandbox::new(), Arc::new(Notify::new()));
    let extension = holding_third_piece(last_is_asked.clone(), move || last_is_asked.notify_one());
    let (_host, agent) = connect(&sandbox, &extension).await;
    let path = path_in(&agent.call("save_download", json!({})).await);
    assert_eq!(std::fs::read(path).unwrap(), content());
}
