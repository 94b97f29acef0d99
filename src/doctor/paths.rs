//! The checks of a live path. Each path gets a relay of its own, so that neither hides the other.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::Value;
use tokio::time::timeout;

use super::report::{Hop, Report};
use super::settle::{RoundTrip, label, round_trip};
use crate::browser::Launched;
use crate::config::{Endpoint, Settings, Transport, is_loopback};
use crate::link::Trouble;
use crate::net::dial::{self, DialError};
use crate::net::socket;
use crate::relay::Relay;
use crate::router::{BrowserRow, LinkRow, LinkState, Status};
use crate::wire::{PROTOCOL, Path, VERSION};

/// How long a link gets to connect, and a browser to answer, unless the settings allow less.
const PATIENCE: Duration = Duration::from_secs(20);

const START_HOST: &str = "Open the browser, and check in chrome://extensions that the extension is \
    loaded and on; `tabrelay setup` says how. A browser that you start with --user-data-dir needs \
    `tabrelay setup --user-data-dir DIR`. The Claude extension needs a restart of the browser.";
const RELOAD: &str = "Reload the extension in chrome://extensions, or restart the browser.";

/// One path, as far as it has been followed.
#[derive(Default)]
pub(super) struct Walk {
    pub(super) report: Report,
    pub(super) launched: Option<Launched>,
    relay: Option<Relay>,
    pub(super) browsers: Vec<BrowserRow>,
}

impl Walk {
    /// Follows the local path. True if some host listens.
    pub(super) async fn local(&mut self, settings: &Settings) -> bool {
        let scan = socket::scan(settings.socket_dir.as_deref());
        let (mut live, mut problems) = (0, scan.problems);
        for address in &scan.addresses {
            match socket::connect(address).await {
                Ok(_) => {
                    live += 1;
                    self.report
                        .ok(Hop::Socket, format!("a host listens on {address}"));
                }
                // Left by a host that was killed. The next one clears it.
                Err(error) if error.kind() == std::io::ErrorKind::ConnectionRefused => {}
                Err(error) => problems.push(error.to_string()),
            }
        }
        for problem in &problems {
            let mend = "Mend that (a sandbox may be in the way), or give this process and the host another BRIDGE_SOCKET_DIR.";
            self.report.problem(live == 0, Hop::Socket, problem, mend);
        }
        if live == 0 {
            if problems.is_empty() {
                self.report.fail(
                    Hop::Socket,
                    format!("no host listens in {}", scan.looked_in.join(" or ")),
                    START_HOST,
                );
            }
            self.report.skip(Hop::LocalCall, "no host was reached");
            // Behind a folder that cannot be read, a host may well be.
            return !problems.is_empty();
        }
        if let Some(status) = self.connect(settings, Transport::Local).await {
            if status.browsers.is_empty() {
                let cause = trouble(&status, Path::Local).map_or(
                    "a host listens, but no answer comes from it or its extension",
                    |t| &t.what,
                );
                self.report.fail(Hop::Extension, cause, RELOAD);
            }
            self.call_each(Hop::LocalCall).await;
        }
        true
    }

    /// Follows the cloud path, if there is meant to be one.
    pub(super) async fn cloud(&mut self, settings: &Settings) {
        let is_named = names_a_cloud_path(settings);
        match settings.transport {
            Transport::Local => {
                return self
                    .report
                    .skip(Hop::CloudCall, "BRIDGE_TRANSPORT is local");
            }
            Transport::Auto if !is_named => {
                return self.report.skip(
                    Hop::CloudCall,
                    "agents here have no bridge to reach a browser elsewhere",
                );
            }
            Transport::Auto | Transport::Cloud => {}
        }
        let Some(status) = self.connect(settings, Transport::Cloud).await else {
            return;
        };
        let silent = Trouble::new(
            "the bridge did not answer in time",
            "Check that it is running.",
        );
        let trouble = status
            .browsers
            .is_empty()
            .then(|| trouble(&status, Path::Cloud).unwrap_or(&silent));
        match (
            settings
                .bridge
                .as_ref()
                .filter(|_| settings.claude_path.is_none() && settings.command.is_none()),
            trouble,
        ) {
            (Some(bridge), trouble) => self.bridge_hops(settings, bridge, trouble).await,
            (None, Some(trouble)) => self
                .report
                .fail(Hop::Bridge, &trouble.what, &trouble.advice),
            (None, None) if settings.command.is_some() => self
                .report
                .ok(Hop::Bridge, "BRIDGE_COMMAND leads to a host"),
            (None, None) => self
                .report
                .ok(Hop::Bridge, "the program in BRIDGE_CLAUDE_PATH has started"),
        }
        if trouble.is_some() {
            self.report.skip(Hop::CloudCall, "no browser was reached");
        } else if status.links.iter().any(|link| link.sealed) {
            self.report.ok(
                Hop::Seal,
                "the link is sealed: no bridge or proxy can read it",
            );
        } else if settings.command.is_none() {
            self.report.skip(
                Hop::Seal,
                "the link is not sealed, so the bridge can read it; see `tabrelay pair --help`",
            );
        }
        self.call_each(Hop::CloudCall).await;
    }

    /// Passes the hops up to the broken one. A link's trouble does not name its hop; a dial does.
    async fn bridge_hops(
        &mut self,
        settings: &Settings,
        bridge: &Endpoint,
        trouble: Option<&Trouble>,
    ) {
        let broken = match trouble {
            None => None,
            Some(trouble) => Some(
                match timeout(
                    patience(settings),
                    dial::dial(&bridge.url, &settings.network),
                )
                .await
                {
                    Ok(Err(error)) => (
                        hop_of(&error),
                        Trouble::new(error.to_string(), error.advice()),
                    ),
                    Ok(Ok(_)) if trouble.needs_user => (Hop::Token, trouble.clone()),
                    Ok(Ok(_)) => (Hop::Room, trouble.clone()),
                    Err(_) => (Hop::Bridge, trouble.clone()),
                },
            ),
        };
        let network = &settings.network;
        let has_proxy = (network.https_proxy.is_some() || network.all_proxy.is_some())
            && !is_loopback(&bridge.url);
        let token = if bridge.token.is_some() {
            "the token is accepted"
        } else {
            "the bridge asks for no token"
        };
        for (hop, applies, detail) in [
            (
                Hop::Proxy,
                has_proxy,
                "the proxy settings let the connection out".to_owned(),
            ),
            (
                Hop::Tls,
                bridge.url.scheme() == "wss",
                "the bridge's certificate is accepted".to_owned(),
            ),
            (
                Hop::Bridge,
                true,
                format!("{} takes the connection", bridge.origin()),
            ),
            (Hop::Token, true, token.to_owned()),
            (
                Hop::Room,
                true,
                format!("browsers in the room: {}", self.browsers.len()),
            ),
        ] {
            // Proxy, TLS and bridge are proved together, by the upgrade.
            let is_proved = broken
                .as_ref()
                .is_none_or(|(at, _)| hop < *at && *at > Hop::Bridge);
            if applies && is_proved {
                self.report.ok(hop, detail);
            }
        }
        if let Some((hop, trouble)) = broken {
            self.report.fail(hop, trouble.what, trouble.advice);
        }
    }

    async fn connect(&mut self, settings: &Settings, transport: Transport) -> Option<Status> {
        let call_timeout = patience(settings);
        let settings = Settings {
            transport,
            call_timeout,
            browser: None,
            ..settings.clone()
        };
        let relay = Relay::start(&settings)
            .map_err(|error| {
                self.report
                    .fail(Hop::Settings, error, "Correct it, and try again.")
            })
            .ok()?;
        let status = relay.status_within(call_timeout).await;
        self.browsers.clone_from(&status.browsers);
        self.relay = Some(relay);
        Some(status)
    }

    /// Asks each browser for the tabs of a new session, which has none.
    async fn call_each(&mut self, hop: Hop) {
        let Some(relay) = &self.relay else { return };
        let calls = self
            .browsers
            .iter()
            .map(|browser| round_trip(relay, browser));
        let (answers, hosts) = tokio::join!(join_all(calls), relay.host_status());
        for (browser, answer) in self.browsers.iter().zip(answers) {
            let name = label(browser);
            match answer {
                RoundTrip::Answered { millis, warnings } => {
                    self.report
                        .ok(hop, format!("{name} answered in {millis:.1} ms"));
                    for warning in warnings {
                        self.report.warn(Hop::Extension, warning, "");
                    }
                }
                RoundTrip::Refused(why) => {
                    let mend = "If it is paused, press Resume in tabrelay's popup in that browser.";
                    self.report
                        .fail(Hop::Extension, format!("{name} refuses calls: {why}"), mend);
                }
                RoundTrip::Unanswered(why) => {
                    let host_answers = hosts
                        .iter()
                        .any(|(row, status)| row.id == browser.id && status.is_ok());
                    // The stock host answers nothing itself, but on the local path it is known to listen.
                    if host_answers || hop == Hop::LocalCall {
                        let cause = format!(
                            "the host of {name} is there, but no answer comes from its extension"
                        );
                        self.report.fail(Hop::Extension, cause, RELOAD);
                    }
                    self.report.fail(hop, format!("{name}: {why}"), "");
                }
            }
        }
        for (browser, status) in hosts {
            self.versions(&browser, &status.unwrap_or_default());
        }
    }

    fn versions(&mut self, browser: &BrowserRow, status: &Value) {
        let Some(host) = &browser.host else { return };
        let name = label(browser);
        let extension = status["extension"]["version"].as_str();
        let parts = format!(
            "{name}: relay {VERSION}, host {}, extension {}",
            host.version,
            extension.unwrap_or("of unknown version")
        );
        if host.version == VERSION && extension.is_none_or(|version| version == VERSION) {
            self.report.ok(Hop::Versions, parts);
        } else {
            let mend = "Upgrade the older side, run `tabrelay doctor --fix` on the browser's machine, and reload the extension.";
            let protocols = [
                Some(host.protocol.into()),
                status["extension"]["protocol"].as_u64(),
            ];
            let cannot_work = protocols
                .into_iter()
                .flatten()
                .any(|it| it != u64::from(PROTOCOL));
            self.report.problem(cannot_work, Hop::Versions, parts, mend);
        }
        let sharing = &status["sharing"];
        let seal = if sharing["sealed"] == true {
            "sealed"
        } else {
            "not sealed"
        };
        match (
            sharing["origin"].as_str(),
            sharing["trouble"]["what"].as_str(),
        ) {
            (_, Some(what)) => {
                let advice = sharing["trouble"]["advice"].as_str().unwrap_or_default();
                self.report
                    .fail(Hop::Sharing, format!("{name}: {what}"), advice);
            }
            (Some(origin), None) if sharing["up"] != true => {
                self.report.warn(
                    Hop::Sharing,
                    format!("{name} is still connecting to {origin}"),
                    "Try again shortly.",
                );
            }
            (Some(origin), None) => self.report.ok(
                Hop::Sharing,
                format!("{name} is offered on {origin}, {seal}"),
            ),
            (None, None) => {}
        }
    }

    /// Behind a stock host this waits for a late reply, so that it does not block other relays.
    pub(super) async fn close(self) {
        if let Some(relay) = self.relay {
            let _ = timeout(relay.settings().call_timeout, relay.shutdown()).await;
        }
        if let Some(launched) = self.launched {
            launched.close().await;
        }
    }
}

fn patience(settings: &Settings) -> Duration {
    settings.call_timeout.min(PATIENCE)
}

fn trouble(status: &Status, path: Path) -> Option<&Trouble> {
    let is_down = |row: &&LinkRow| row.path == path && row.state == LinkState::Down;
    status
        .links
        .iter()
        .filter(is_down)
        .find_map(|row| row.trouble.as_ref())
}

pub(super) fn names_a_cloud_path(settings: &Settings) -> bool {
    settings.bridge.is_some() || settings.claude_path.is_some() || settings.command.is_some()
}

fn hop_of(error: &DialError) -> Hop {
    use DialError::*;
    match error {
        _ if error.is_refused_token() => Hop::Token,
        Dns {
            hop: dial::Hop::Proxy(_),
            ..
        }
        | Connect {
            hop: dial::Hop::Proxy(_),
            ..
        } => Hop::Proxy,
        ProxySetting | ProxyWantsLogin { .. } | ProxyRefusedLogin { .. } | Tunnel { .. } => {
            Hop::Proxy
        }
        CaFile { .. }
        | NoRoots(_)
        | Untrusted(_)
        | WrongKey(_)
        | Certificate { .. }
        | Tls { .. } => Hop::Tls,
        Url(_) | Dns { .. } | Connect { .. } | Upgrade { .. } | Http { .. } => Hop::Bridge,
    }
}
