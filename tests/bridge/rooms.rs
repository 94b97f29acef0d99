//! `tabrelay room`, and a running bridge that follows its file.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::{support::*, team::*};

async fn list(sandbox: &Sandbox) -> String {
    with_rooms(sandbox, &["room", "list"]).output().await.stdout
}

#[tokio::test]
async fn the_file_is_private_and_holds_no_token() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let text = fs::read_to_string(rooms_file(&sandbox)).unwrap();
    assert!(!text.contains(&room.agent_token) && !text.contains(&room.browser_token));
    let mode = || {
        fs::metadata(rooms_file(&sandbox))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(mode(), 0o600);

    fs::set_permissions(rooms_file(&sandbox), fs::Permissions::from_mode(0o640)).unwrap();
    Room::add(&sandbox, "b").await;
    assert_eq!(mode(), 0o640, "the operator's choice of readers is kept");
}

#[tokio::test]
async fn rooms_added_at_once_are_all_kept() {
    let sandbox = Sandbox::new();
    let names = ["a", "b", "c", "d", "e.f", "g-h"];
    futures_util::future::join_all(names.map(|name| Room::add(&sandbox, name))).await;
    assert_eq!(list(&sandbox).await.lines().collect::<Vec<_>>(), names);
}

#[tokio::test]
async fn a_bad_request_changes_nothing() {
    let sandbox = Sandbox::new();
    Room::add(&sandbox, "a").await;
    let before = fs::read(rooms_file(&sandbox)).unwrap();
    for (args, words) in [
        (["room", "add", "a"], "already"),
        (["room", "add", "../b"], "letters"),
        (["room", "add", ".."], "letters"),
        (["room", "remove", "b"], "no room"),
    ] {
        let output = with_rooms(&sandbox, &args).output().await;
        assert!(
            output.code != Some(0) && output.stderr.contains(words),
            "{output:?}"
        );
    }
    assert_eq!(fs::read(rooms_file(&sandbox)).unwrap(), before);
}

#[tokio::test]
async fn a_damaged_or_newer_file_is_named_and_left_alone() {
    let sandbox = Sandbox::new();
    for (text, words) in [
        ("version = 1\n[rooms", "line 2"),
        ("version = 2\nrooms = 7", "version 2"),
    ] {
        sandbox.write("rooms.toml", text);
        for args in [
            &["room", "add", "a"][..],
            &["bridge", "--listen", "127.0.0.1:0"],
        ] {
            let output = with_rooms(&sandbox, args).output().await;
            let is_clear = output.stderr.contains("rooms.toml") && output.stderr.contains(words);
            assert!(output.code != Some(0) && is_clear, "{output:?}");
        }
        assert_eq!(fs::read_to_string(rooms_file(&sandbox)).unwrap(), text);
    }
}

#[tokio::test]
async fn a_file_saved_on_windows_works_and_keeps_its_comments() {
    let sandbox = Sandbox::new();
    Room::add(&sandbox, "a").await;
    let text = fs::read_to_string(rooms_file(&sandbox)).unwrap();
    let saved = format!("\u{feff}# Büro\n{text}").replace('\n', "\r\n");
    let bytes: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("rooms.toml", &bytes);
    Room::add(&sandbox, "b").await;
    assert_eq!(list(&sandbox).await, "a\nb\n");
    assert!(fs::read(rooms_file(&sandbox)).unwrap().starts_with(&bytes));
}

#[tokio::test]
async fn a_new_room_works_at_once() {
    let sandbox = Sandbox::new();
    Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let (mut agent, mut browser) = Room::add(&sandbox, "b").await.pair(&bridge).await;
    round_trip(&mut agent, &mut browser).await;
}

#[tokio::test]
async fn removing_a_room_drops_its_connections_and_no_others() {
    let sandbox = Sandbox::new();
    let (gone, kept) = (
        Room::add(&sandbox, "gone").await,
        Room::add(&sandbox, "kept").await,
    );
    let bridge = Bridge::start(with_rooms(&sandbox, &["bridge"])).await;
    let (mut agent, mut browser) = gone.pair(&bridge).await;
    let mut bystander = kept.agent(&bridge).await;
    with_rooms(&sandbox, &["room", "remove", "gone"])
        .output()
        .await;
    for peer in [&mut agent, &mut browser, &mut gone.knock(&bridge).await] {
        assert_eq!(ending(peer).await.0, 1008);
    }
    round_trip(&mut bystander, &mut kept.browser(&bridge, "laptop").await).await;
}

#[tokio::test]
async fn a_file_that_breaks_under_a_running_bridge_drops_nobody() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &[]).await;
    let mut browser = room.browser(&bridge, "laptop").await;
    for text in ["", "version = 1\n[rooms"] {
        sandbox.write("rooms.toml", text);
        round_trip(&mut room.agent(&bridge).await, &mut browser).await;
    }
    assert!(metric(bridge.addr(), "failed_reloads_total").await >= 2);
}
