//! Two running browsers with one device id, as when a profile has been copied.

use serde_json::{Value, json};

use crate::{CALM, HASTY, companion, failure_saying, relay};
use kit::{Agent, Bridge, Host, Sandbox, eventually};

/// The two ids that the agent is shown, that of its own browser first if it has one.
async fn both_ids(agent: &Agent) -> [String; 2] {
    eventually("two browsers to be listed", async || {
        let listing = agent.call("list_connected_browsers", json!({})).await;
        let mut rows: Vec<Value> =
            serde_json::from_str(listing.blocks()[0]["text"].as_str()?).ok()?;
        rows.sort_by_key(|row| row["inUse"] != true);
        let ids = rows.iter().filter_map(|row| row["deviceId"].as_str());
        ids.map(str::to_owned).collect::<Vec<_>>().try_into().ok()
    })
    .await
}

#[tokio::test]
async fn a_session_never_acts_in_a_copy_of_its_browser() {
    for transport in ["local", "cloud"] {
        let sandbox = Sandbox::new();
        let bridge = Bridge::start(sandbox.bridge()).await;
        let host = sandbox
            .host()
            .envs(&CALM)
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", bridge.url());
        let relay = relay(&sandbox)
            .envs(&[HASTY])
            .env("BRIDGE_URL", bridge.url())
            .env("BRIDGE_TRANSPORT", transport);
        let (original, copy) = (companion(), companion());
        let mut own_host = Host::start(host.clone(), &original).await;
        let agent = Agent::start(relay.clone()).await;
        agent.wait_for_path(transport).await;

        let _other_host = Host::start(host, &copy).await;
        let [own_id, other_id] = both_ids(&agent).await;
        assert!(own_id.starts_with("laptop@") && other_id.starts_with("laptop@"));
        agent.click(1, "mine").await.assert_answers("mine");

        let newcomer = Agent::start(relay).await;
        both_ids(&newcomer).await;
        failure_saying(&newcomer, &["several browsers", &own_id, &other_id]).await;
        let chosen = newcomer.call("select_browser", json!({"deviceId": other_id}));
        chosen.await.assert_ok();
        newcomer.click(1, "theirs").await.assert_answers("theirs");

        own_host.close().await;
        let gone =
            async || (agent.read(1, "lost").await.outcome() == Some("not_sent")).then_some(());
        eventually("the browser to be missed", gone).await;
        failure_saying(&agent, &["a copy of its profile", &other_id]).await;
        assert_eq!(copy.markers(), ["theirs"], "{transport}");
        assert_eq!((original.runs("mine"), original.runs("theirs")), (1, 0));
    }
}
