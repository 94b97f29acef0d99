//! The whole system on one machine, with a fault proxy on each leg.
//!
//! ```text
//!   ┌─ relay leg ─▶ bridge ◀─ host leg ─┐
//! relay                                host ─▶ scripted extension
//!   └──────────── local leg ───────────▶┘
//! ```

use super::{Agent, Bridge, Extension, Host, Launch, Port, Proxy, Sandbox};

/// The room that Claude Code dials in its development mode, so that it can stand in for the relay.
const ROOM: &str = "chrome/dev_user_local";

/// All but the relays.
pub struct Stage {
    pub extension: Extension,
    pub host: Host,
    pub bridge: Bridge,
    pub relay_leg: Proxy,
    pub host_leg: Proxy,
    pub local_leg: Proxy,
    settings: Vec<(String, String)>,
    host_launch: Launch,
    pub sandbox: Sandbox,
}

impl Stage {
    /// Every process gets `settings`; a later one wins.
    pub async fn start(extension: Extension, settings: &[(&str, &str)]) -> Self {
        Self::start_on(Port::reserve(), extension, settings).await
    }

    /// With the relay leg on this port.
    pub async fn start_on(port: Port, extension: Extension, settings: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new();
        let bridge = Bridge::start(sandbox.bridge().envs(settings)).await;
        let host_sockets = sandbox.folder("host-sockets");
        let relay_leg = Proxy::tcp_on(port, bridge.addr()).await;
        let host_leg = Proxy::tcp(bridge.addr()).await;
        let local_leg = Proxy::unix(&sandbox.sockets(), &host_sockets).await;
        let host_launch = sandbox
            .host()
            .envs(settings)
            .env("BRIDGE_SOCKET_DIR", host_sockets)
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", url(&host_leg));
        let host = Host::start(host_launch.clone(), &extension).await;
        let settings = settings
            .iter()
            .map(|&(name, value)| (name.into(), value.into()))
            .collect();
        Self {
            extension,
            host,
            bridge,
            relay_leg,
            host_leg,
            local_leg,
            settings,
            host_launch,
            sandbox,
        }
    }

    /// Points a relay at this stage.
    pub fn wire(&self, relay: Launch, transport: &str) -> Launch {
        relay
            .envs(&self.settings)
            .env("BRIDGE_URL", url(&self.relay_leg))
            .env("BRIDGE_TRANSPORT", transport)
    }

    pub fn relay(&self, transport: &str) -> Launch {
        self.wire(self.sandbox.relay(), transport)
    }

    /// An agent whose calls already take the path that this transport prefers.
    pub async fn agent(&self, transport: &str) -> Agent {
        let agent = Agent::start(self.relay(transport)).await;
        agent
            .wait_for_path(if transport == "local" {
                "local"
            } else {
                "cloud"
            })
            .await;
        agent
    }

    /// Kills the host if it still runs, and starts another for the same extension.
    pub async fn restart_host(&mut self) {
        self.host.process.kill().await;
        self.host = Host::start(self.host_launch.clone(), &self.extension).await;
    }
}

fn url(leg: &Proxy) -> String {
    format!("ws://{}/{ROOM}", leg.addr())
}
