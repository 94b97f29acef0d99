//! Checking a change to sharing against the bridge and the running hosts.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::config::{ConfigError, Endpoint, Settings, Transport};
use crate::ids::sha256_hex;
use crate::link::Trouble;
use crate::link::bridge_client::{BridgeClient, News};
use crate::link::local::census::{self, Occupant};
use crate::link::retry::Pace;
use crate::link::sealed::pairings::Pairings;
use crate::net::seal::KeyPin;
use crate::relay::Relay;
use crate::router::BrowserRow;
use crate::wire::Object;

/// Time for a host to read the settings, and for one whole dial.
const PATIENCE_BEATS: u32 = 12;
/// Time for a host to notice a new token, so that a refusal is not that of the old one.
const REFUSAL_BEATS: u32 = 4;
pub(super) const POLL: Duration = Duration::from_millis(50);
const NOT_FOLLOWING: &str = "a host does not follow this settings file. Check that the browser was not \
    started with BRIDGE_SHARE_URL or another BRIDGE_CONFIG, and that `tabrelay doctor` finds no older host.";

pub(crate) enum Effect {
    Done,
    NoHost,
    /// Why a host has not followed, and the next step.
    Pending(String),
}

/// What keeps a host from the wanted state, and for how many heartbeats that may mend itself.
type Lag = Option<(String, u32)>;

/// What hosts are to do.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) url: &'a Url,
    /// The only browser to be on the bridge.
    pub(crate) browser: Option<&'a str>,
    pub(crate) is_sealed: bool,
    /// The key that they are to have.
    pub(crate) key: Option<&'a KeyPin>,
}

/// Waits until every host shares as `wanted`, or with `None` until none shares.
pub(crate) async fn wait(
    settings: &Settings,
    wanted: Option<Wanted<'_>>,
) -> Result<Effect, ConfigError> {
    let is_meant = |browser: &BrowserRow| {
        wanted.is_some_and(|wanted| wanted.browser.is_none_or(|tie| browser.answers_to(tie)))
    };
    let lag =
        |browser: &BrowserRow, sharing: &Value| lag(sharing, wanted.filter(|_| is_meant(browser)));
    wait_for_hosts(settings, lag).await
}

/// Checks the browser that `--browser` names against those that are open. Returns a note if it is
/// none of them, which is no error, since it may be closed.
pub(crate) async fn check_tie(
    settings: &Settings,
    tie: &str,
) -> Result<Option<String>, ConfigError> {
    let relay = local_relay(settings)?;
    let hosts = relay.host_status().await;
    relay.shutdown().await;
    let open = Vec::from_iter(hosts.iter().map(|(browser, _)| browser));
    let listed = Vec::from_iter(open.iter().map(|browser| match &browser.name {
        Some(name) => format!("{} ({name:?})", browser.id),
        None => browser.id.to_string(),
    }));
    let listed = if open.is_empty() {
        "none".to_owned()
    } else {
        listed.join(", ")
    };
    match open
        .iter()
        .filter(|browser| browser.answers_to(tie))
        .count()
    {
        0 => Ok(Some(format!(
            "No open browser has the id or name {tie:?}, so nothing is reached until one does. Open now: {listed}."
        ))),
        1 => Ok(None),
        _ => Err(ConfigError::new(format!(
            "--browser {tie:?} names several browsers; give one's id: {listed}"
        ))),
    }
}

/// Waits until every host with these pairings' key has ended the links of those who are not in them.
pub(crate) async fn revoked(
    settings: &Settings,
    pairings: &Pairings,
) -> Result<Effect, ConfigError> {
    let hosts = census::take(settings.socket_dir.clone()).await;
    let lag = |_: &BrowserRow, sharing: &Value| {
        let is_behind = sharing["pairings_key"] == pairings.key.pin.tag()
            && sharing["pairings_revision"].as_u64() < Some(pairings.revision);
        let why = "a host has not read the change, and may keep its links. Close the browser to end them.";
        is_behind.then(|| (why.to_owned(), PATIENCE_BEATS))
    };
    let effect = wait_for_hosts(settings, lag).await?;
    let silent = hosts
        .iter()
        .find(|(_, host)| matches!(host, Occupant::Silent));
    Ok(silent.map_or(effect, |(address, _)| {
        Effect::Pending(format!(
            "the host at {address} does not answer, and may keep its links. Close its browser to end them."
        ))
    }))
}

/// The names of the paired machines that have a link to some host now.
pub(crate) async fn connected_machines(settings: &Settings) -> Result<Vec<String>, ConfigError> {
    let relay = local_relay(settings)?;
    let hosts = relay.host_status().await;
    relay.shutdown().await;
    let names = |status: Value| Vec::<String>::deserialize(&status["sharing"]["machines"]).ok();
    let hosts = hosts
        .into_iter()
        .filter_map(|(_, status)| names(status.ok()?));
    Ok(hosts.flatten().collect())
}

/// The hosts may well run on the default heartbeat, whatever this shell has set.
pub(super) fn host_heartbeat(settings: &Settings) -> Duration {
    settings.heartbeat.max(Duration::from_secs(1))
}

fn local_relay(settings: &Settings) -> Result<Relay, ConfigError> {
    Relay::start(&Settings {
        transport: Transport::Local,
        browser: None,
        ..settings.clone()
    })
}

/// `lag` is given the `sharing` part of each host's status.
async fn wait_for_hosts(
    settings: &Settings,
    lag: impl Fn(&BrowserRow, &Value) -> Lag,
) -> Result<Effect, ConfigError> {
    let relay = local_relay(settings)?;
    let (started, beat) = (Instant::now(), host_heartbeat(settings));
    let effect = loop {
        let hosts = relay.host_status().await;
        let lag = hosts.iter().find_map(|(browser, status)| match status {
            Ok(status) => lag(browser, &status["sharing"]),
            Err(why) => Some((why.clone(), PATIENCE_BEATS)),
        });
        match lag {
            None if hosts.is_empty() => break Effect::NoHost,
            None => break Effect::Done,
            Some((why, beats)) if started.elapsed() >= beat * beats => break Effect::Pending(why),
            Some(_) => tokio::time::sleep(POLL).await,
        }
    };
    relay.shutdown().await;
    Ok(effect)
}

/// Why the bridge will not have a browser with this token. A bridge that is merely down says nothing.
pub(super) async fn refusal(settings: &Settings, endpoint: Endpoint) -> Option<Trouble> {
    let connect = Object::of_type("connect").with("client_type", "tabrelay-host");
    let pace = Pace {
        heartbeat: settings.heartbeat,
        max: settings.backoff_max,
        hurried: settings.heartbeat,
    };
    let mut client = BridgeClient::new(endpoint, settings.network.clone(), connect, pace);
    loop {
        match client.next().await {
            News::Connected => return None,
            News::Down(trouble) => return trouble.needs_user.then_some(trouble),
            _ => {}
        }
    }
}

fn lag(sharing: &Value, wanted: Option<Wanted>) -> Lag {
    let url_hash = wanted.map(|wanted| sha256_hex(wanted.url.as_str().as_bytes()));
    let has_the_seal = wanted.is_none_or(|wanted| {
        sharing["sealed"] == wanted.is_sealed
            && wanted
                .key
                .is_none_or(|key| sharing["pairings_key"] == key.tag())
    });
    if sharing["url_hash"].as_str() != url_hash.as_deref() || !has_the_seal {
        return Some((NOT_FOLLOWING.to_owned(), PATIENCE_BEATS));
    }
    if wanted.is_none() || sharing["up"] == true {
        return None;
    }
    let trouble = &sharing["trouble"];
    let what = trouble["what"]
        .as_str()
        .unwrap_or("the bridge has not answered");
    let advice = trouble["advice"]
        .as_str()
        .unwrap_or("Run `tabrelay doctor`.");
    let beats = if trouble["needs_user"] == true {
        REFUSAL_BEATS
    } else {
        PATIENCE_BEATS
    };
    Some((format!("{what}. {advice}"), beats))
}
