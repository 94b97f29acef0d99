//! Who stays out: the unpaired on a team's bridge, the revoked, and those tied to another browser.

use std::fs;

use kit::*;
use serde_json::json;

use crate::pairing::Laptop;
use crate::team::*;

const ONLY_PAIRED: &str = "only from paired machines";

fn quick_host(laptop: &Sandbox) -> Launch {
    laptop.host().env("BRIDGE_HEARTBEAT", "200ms")
}

/// A relay that has the room's agent token and no pairing.
fn with_token(machine: &Sandbox, url: &str, room: &Room) -> Launch {
    let relay = machine.relay().env("BRIDGE_URL", url);
    relay.env("BRIDGE_TOKEN", &room.agent_token)
}

#[tokio::test]
async fn a_teams_bridge_gets_sealed_links_only_and_a_revoked_machine_never_gets_back_in() {
    let [laptop, server, stranger, team] = [(); 4].map(|()| Sandbox::new());
    let room = Room::add(&team, "desk").await;
    let bridge = start(&team, &[]).await;
    let (url, extension) = (room.url(&bridge), Extension::companion("laptop"));
    let _host = Host::start(quick_host(&laptop), &extension).await;
    let unsealed = laptop.tabrelay(&["share", &url, "--unsealed"]);

    share_in(&laptop, &url, &room).await;
    let refusal = failure(with_token(&stranger, &url, &room), ONLY_PAIRED).await;
    assert!(refusal.contains("--unsealed"), "{refusal}");
    assert!(extension.calls.is_empty());
    succeed(unsealed.clone(), "").await;
    reaches_browser(with_token(&stranger, &url, &room)).await;

    pair(&laptop, &server, "server").await;
    assert_eq!(unsealed.output().await.code, Some(1));
    succeed(laptop.tabrelay(&["pair", "--revoke", "server"]), "").await;
    succeed(laptop.tabrelay(&["share", "--off"]), "").await;
    let refused = unsealed.output().await;
    assert!(
        refused.code == Some(1) && refused.stderr.contains("would get back in"),
        "{refused:?}"
    );
    succeed(laptop.tabrelay(&["share", &url]), "").await;
    failure(with_token(&stranger, &url, &room), ONLY_PAIRED).await;

    succeed(with_rooms(&team, &["room", "remove", "desk"]), "").await;
    let renewed = Room::add(&team, "desk").await;
    succeed(unsealed, &json!(renewed).to_string()).await;
    reaches_browser(with_token(&stranger, &url, &renewed)).await;
    assert_eq!(extension.runs("doomed"), 0);
}

#[tokio::test]
async fn no_lost_file_turns_sealed_into_open() {
    let mut laptop = Laptop::start().await;
    let (server, unpaired) = (Sandbox::new(), Sandbox::new());
    paste(unpaired.program("sh"), &laptop.line, "").await;
    pair(&laptop.sandbox, &server, "server").await;
    let file = |name| config_file(&laptop.sandbox, name);
    let settings = fs::read_to_string(file("config.toml")).unwrap();

    // With only `pairings.json` to say that it is sealed, a host that starts leaves the mark.
    laptop.host.close().await;
    let lines = settings
        .lines()
        .filter(|line| !line.contains("share_unsealed"));
    fs::write(file("config.toml"), Vec::from_iter(lines).join("\n")).unwrap();
    fs::remove_file(file("pairings.sealed")).unwrap();
    let mut host = Host::start(quick_host(&laptop.sandbox), &laptop.extension).await;
    let paired = reaches_browser(server.relay().env("BRIDGE_WAIT", "200ms")).await;
    fs::remove_file(file("pairings.json")).unwrap();
    eventually("the paired machine's link to end", async || {
        paired.click(1, "late").await.is_error().then_some(())
    })
    .await;
    failure(unpaired.relay(), ONLY_PAIRED).await;

    host.close().await;
    fs::write(file("config.toml"), settings).unwrap();
    fs::remove_file(file("pairings.sealed")).unwrap();
    let _host = Host::start(quick_host(&laptop.sandbox), &laptop.extension).await;
    failure(unpaired.relay(), ONLY_PAIRED).await;
    assert_eq!(laptop.extension.runs("doomed"), 0);
}

#[tokio::test]
async fn a_share_and_a_pairing_keep_to_the_browser_that_they_name() {
    let ([laptop, unpaired, server], port) = ([(); 3].map(|()| Sandbox::new()), Port::reserve());
    let work = Extension::companion("first").announcing("name", "Work");
    let home = Extension::companion("second").announcing("name", "Home");
    let mut work_host = Host::start(quick_host(&laptop), &work).await;
    let _home_host = Host::start(quick_host(&laptop), &home).await;
    let listen = port.addr.to_string();
    let only_work_is_listed = async |machine: &Sandbox| {
        let agent = reaches_browser(machine.relay()).await;
        let listed = agent
            .call("list_connected_browsers", json!({}))
            .await
            .text();
        assert!(
            listed.contains("first") && !listed.contains("second"),
            "{listed}"
        );
    };

    succeed(
        laptop.tabrelay(&["share", "--browser", "work", "--listen", &listen]),
        "",
    )
    .await;
    let line = succeed(laptop.tabrelay(&["share"]), "").await.stdout;
    paste(unpaired.program("sh"), &line, "").await;
    only_work_is_listed(&unpaired).await;
    succeed(laptop.tabrelay(&["share", "--off"]), "").await;

    let invite = laptop.tabrelay(&["pair", "server", "--browser", "Work", "--listen", &listen]);
    succeed(
        server.tabrelay(&["join"]),
        &succeed(invite, "").await.stdout,
    )
    .await;
    // A new key for the name keeps the tie.
    pair(&laptop, &server, "server").await;
    only_work_is_listed(&server).await;
    let listed = succeed(laptop.tabrelay(&["pair", "--list"]), "").await;
    assert!(listed.stdout.contains("\"Work\" only"), "{listed:?}");
    work_host.close().await;
    failure(server.relay(), "paired with one browser only").await;
    assert!(home.calls.is_empty());
}

#[tokio::test]
async fn a_removed_rooms_queued_actions_do_not_start() {
    for is_sealed in [false, true] {
        let [laptop, server, team] = [(); 3].map(|()| Sandbox::new());
        let (room, other) = (
            Room::add(&team, "desk").await,
            Room::add(&team, "other").await,
        );
        let bridge = start(&team, &[]).await;
        let (url, extension) = (room.url(&bridge), Extension::companion("laptop"));
        let host = Host::start(quick_host(&laptop), &extension).await;
        succeed(
            laptop.tabrelay(&["share", &url, "--unsealed"]),
            &json!(room).to_string(),
        )
        .await;
        if is_sealed {
            pair(&laptop, &server, "server").await;
        }
        let agent = reaches_browser(with_token(&server, &url, &room)).await;
        extension.hold("running");
        let _calls = [agent.click(1, "running"), agent.click(1, "queued")];
        extension.started("running").await;
        agent.click(2, "behind both").await.assert_ok();

        succeed(with_rooms(&team, &["room", "remove", "desk"]), "").await;
        // A login makes the bridge look at its rooms.
        other.agent(&bridge).await;
        host.process.wait_for_stderr("refused the token").await;
        let local = Agent::start(laptop.relay()).await;
        extension.release("running");
        local.click(1, "after").await.assert_answers("after");
        local.click(1, "later").await.assert_answers("later");
        assert_eq!(extension.runs("queued"), 0, "sealed: {is_sealed}");
    }
}

#[tokio::test]
async fn each_call_of_a_read_only_pairing_is_marked_or_goes_to_no_extension() {
    let mut laptop = Laptop::start().await;
    let (reader, writer) = (Sandbox::new(), Sandbox::new());
    let invited = succeed(
        laptop.sandbox.tabrelay(&["pair", "reader", "--read-only"]),
        "",
    )
    .await;
    succeed(reader.tabrelay(&["join"]), &invited.stdout).await;
    pair(&laptop.sandbox, &writer, "writer").await;
    for (machine, marker, mark) in [
        (&reader, "looks", json!(true)),
        (&writer, "acts", json!(null)),
    ] {
        let agent = reaches_browser(machine.relay().env("BRIDGE_READ_ONLY", "false")).await;
        agent.read(1, marker).await.assert_ok();
        assert_eq!(
            laptop.extension.started(marker).await.request["read_only"],
            mark
        );
    }

    laptop.host.close().await;
    let stock = Extension::stock().with_identity("laptop");
    let _host = Host::start(quick_host(&laptop.sandbox), &stock).await;
    failure(reader.relay(), "paired to read only").await;
    assert_eq!(stock.runs("doomed"), 0);
}
