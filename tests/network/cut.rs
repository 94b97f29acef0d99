//! An agent on a server, a browser on a laptop, and a line that drops every packet for 30 s.
//! Nothing is scaled: these run on the default settings.

use std::time::Duration;

use kit::*;

use crate::{authority::Authority, machine::Machine, team::paste};

const OUTAGE: Duration = Duration::from_secs(30);

async fn laptop_and_server() -> (Machine, Machine) {
    let (laptop, server) = (
        Machine::new("192.0.2.2 bridge.test").await,
        Machine::new("192.0.2.2 bridge.test").await,
    );
    laptop.wire(&server, "line", "192.0.2").await;
    (laptop, server)
}

async fn click_through_an_outage(
    laptop: &Machine,
    server: &Machine,
    extension: &Extension,
    relay: Launch,
) {
    let agent = Agent::start(relay).await;
    agent.wait_for_path("cloud").await;
    extension.hold("buy");
    let click = agent.click(1, "buy");
    extension.started("buy").await;

    for machine in [laptop, server] {
        machine.drop_packets("iifname line").await;
    }
    extension.release("buy");
    tokio::time::sleep(OUTAGE).await;
    for machine in [laptop, server] {
        machine.heal().await;
    }

    click.await.assert_answers("buy").assert_path("cloud");
    agent.click(1, "next").await.assert_answers("next");
    assert_eq!(extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_click_outlasts_an_outage_between_the_agent_and_an_embedded_bridge() {
    let (laptop, server) = laptop_and_server().await;
    let extension = Extension::companion("laptop");
    let _host = Host::start(laptop.tabrelay(&["host"]), &extension).await;

    let shared = laptop
        .tabrelay(&["share", "--listen", "192.0.2.1:8766"])
        .output()
        .await;
    assert_eq!(shared.code, Some(0), "{shared:?}");
    paste(server.program("sh"), &shared.stdout, "").await;

    click_through_an_outage(&laptop, &server, &extension, server.tabrelay(&["mcp"])).await;
}

#[tokio::test]
async fn a_click_outlasts_an_outage_between_the_laptop_and_a_teams_bridge() {
    let (laptop, server) = laptop_and_server().await;
    let authority = Authority::new(&server.sandbox, "team");
    let (_bridge, room) = server
        .team_bridge(&authority.issue(&server.sandbox, &["bridge.test"]))
        .await;
    let extension = Extension::companion("laptop");
    let _host = Host::start(laptop.tabrelay(&["host"]), &extension).await;

    let share = laptop
        .tabrelay(&[
            "share",
            "wss://bridge.test/chrome/desk",
            "--unsealed",
            "--ca-file",
        ])
        .arg(&authority.file);
    let shared = share.output_with(&serde_json::to_vec(&room).unwrap()).await;
    assert_eq!(shared.code, Some(0), "{shared:?}");
    paste(server.program("sh"), &shared.stdout, "").await;

    let relay = server
        .tabrelay(&["mcp"])
        .env("BRIDGE_CA_FILE", &authority.file);
    click_through_an_outage(&laptop, &server, &extension, relay).await;
}
