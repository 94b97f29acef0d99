//! The processes and proxies of one run, and what a step does to them.

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::scenario::{Load, Scenario};
use super::second::{self, SecondBrowser};
use super::step::{Fault, Leg, Role};
use kit::{Agent, Answer, Extension, Launch, Port, Process, Proxy, Sandbox, Stage};

/// The id of the browser that the sessions have.
const BROWSER: &str = "drill";

/// What the command line sets for every scenario.
#[derive(Clone)]
pub struct Options {
    pub seed: u64,
    /// A shell command to run in place of `tabrelay mcp`.
    pub relay: Option<String>,
    /// The rule that the relays are to break.
    pub without: Option<String>,
    /// The port of the relay leg.
    pub port: Port,
    /// How long an expected event may take.
    pub patience: Duration,
}

/// One agent's place, which the load and the steps share.
#[derive(Default)]
pub struct Seat {
    /// Empty while the relay is killed.
    pub agent: RefCell<Option<Agent>>,
    pub paused: Cell<bool>,
    /// How many times a step has killed this relay.
    pub kills: Cell<usize>,
}

impl Seat {
    pub fn is_working(&self) -> bool {
        self.agent.borrow().is_some() && !self.paused.get()
    }
}

pub struct Rig {
    pub seats: Rc<[Seat]>,
    relay: Launch,
    named: bool,
    pinned: bool,
    client: String,
    pub second: Option<SecondBrowser>,
    /// When the first relay was first started again with a session that has yet to choose its browser.
    pub free_since: Option<Instant>,
    /// The relay that was told to stop, and when.
    pub stopped: Option<(Agent, Instant)>,
    pub stage: Stage,
}

impl Rig {
    /// Starts all but the relays.
    pub async fn start(scenario: &Scenario, options: &Options) -> Self {
        let settings: Vec<_> = scenario
            .settings
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
        let stage = Stage::start_on(
            options.port.clone(),
            extension(&scenario.load, options.seed),
            &settings,
        )
        .await;
        if scenario.sealed {
            stage.pair().await;
        }
        let relay = match &options.relay {
            Some(command) => shell(&stage.sandbox, command),
            None => stage.sandbox.relay(),
        };
        let pin = scenario.pinned.then_some(("BRIDGE_BROWSER", BROWSER));
        let without = options.without.as_ref();
        let without = without.map(|rule| ("TABRELAY_DRILL_WITHOUT", rule));
        let relay = relay.envs(pin.as_slice()).envs(without.as_slice());
        let relay = stage.wire(relay, scenario.transport.name());
        let seats = (0..scenario.load.agents).map(|_| Seat::default()).collect();
        Self {
            seats,
            relay,
            named: scenario.named,
            pinned: scenario.pinned,
            client: scenario.client.clone().unwrap_or("test".into()),
            second: None,
            free_since: None,
            stopped: None,
            stage,
        }
    }

    pub fn leg(&mut self, leg: Leg) -> &mut Proxy {
        match leg {
            Leg::Relay => &mut self.stage.relay_leg,
            Leg::Host => &mut self.stage.host_leg,
            Leg::Local => &mut self.stage.local_leg,
        }
    }

    pub async fn damage(&mut self, leg: Leg, fault: Fault) {
        let proxy = self.leg(leg);
        match fault {
            Fault::Refuse => proxy.refuse().await,
            Fault::Reset => proxy.reset(),
            Fault::Close(code) => proxy.close_with(code),
            Fault::BlackHole(direction) => proxy.black_hole(direction),
            Fault::Forget => proxy.forget(),
            Fault::Delay(delay) => proxy.delay(delay),
            Fault::Throttle(rate) => proxy.throttle(rate),
            Fault::Cut(direction) => proxy.cut_mid_frame(direction),
        }
    }

    pub async fn kill(&mut self, role: Role) {
        match role {
            Role::Bridge => self.stage.bridge.kill().await,
            Role::Host => self.stage.host.process.kill().await,
            Role::Relay => drop(self.unseat()),
        }
    }

    fn unseat(&self) -> Option<Agent> {
        let seat = &self.seats[0];
        seat.kills.set(seat.kills.get() + 1);
        seat.paused.set(false);
        seat.agent.take()
    }

    pub fn stop_relay(&mut self) {
        self.stopped = self.unseat().map(|agent| {
            let at = Instant::now();
            agent.process.signal(nix::sys::signal::Signal::SIGTERM);
            (agent, at)
        });
    }

    /// Whatever the relay answers, where the later calls run is what counts.
    pub async fn select_second_browser(&self) {
        let ask = |agent: &Agent| agent.call("select_browser", json!({"deviceId": second::ID}));
        let asked = self.seats[0].agent.borrow().as_ref().map(ask);
        if let Some(mut asked) = asked {
            asked.ended().await;
        }
    }

    /// Starts the process afresh, killing any that still runs.
    pub async fn restart(&mut self, role: Role) -> Result<(), String> {
        match role {
            Role::Bridge => self.stage.bridge.restart().await,
            Role::Host => self.stage.restart_host().await,
            Role::Relay => {
                self.kill(role).await;
                if !self.named && !self.pinned {
                    self.free_since.get_or_insert(Instant::now());
                }
                self.seats[0]
                    .agent
                    .replace(Some(self.start_relay(0).await?));
            }
        }
        Ok(())
    }

    pub async fn start_relay(&self, seat: usize) -> Result<Agent, String> {
        let name = self
            .named
            .then(|| ("BRIDGE_SESSION", format!("agent{seat}")));
        let agent = Agent::spawn(self.relay.clone().envs(name.as_slice()));
        if agent
            .try_initialize(&self.client, "2025-06-18", json!({}))
            .await
            .is_none_or(|reply| reply.is_error())
        {
            return Err("the relay did not answer `initialize`".into());
        }
        Ok(agent)
    }

    pub fn set_paused(&self, role: Role, paused: bool) {
        let signal = if paused {
            Process::pause
        } else {
            Process::resume
        };
        match role {
            Role::Bridge => signal(&self.stage.bridge.process),
            Role::Host => signal(&self.stage.host.process),
            Role::Relay => {
                self.seats[0].paused.set(paused);
                self.seats[0]
                    .agent
                    .borrow()
                    .iter()
                    .for_each(|agent| signal(&agent.process));
            }
        }
    }
}

/// The command runs where the person typed it and finds their programs, but has the sandbox's home.
fn shell(sandbox: &Sandbox, command: &str) -> Launch {
    let here = std::env::current_dir().unwrap_or_else(|_| sandbox.root().into());
    let launch = sandbox
        .program("/bin/sh")
        .args(["-c", command])
        .current_dir(here)
        .own_group();
    std::env::var_os("PATH")
        .into_iter()
        .fold(launch, |launch, path| launch.env("PATH", path))
}

fn extension(load: &Load, seed: u64) -> Extension {
    let (work, padding) = (load.work, load.reply_bytes);
    Extension::companion(BROWSER).outliving_hosts().handler(move |call| async move {
        let mut hasher = DefaultHasher::new();
        (seed, &call.marker).hash(&mut hasher);
        tokio::time::sleep(work.mul_f64(fastrand::Rng::with_seed(hasher.finish()).f64())).await;
        match call.default_answer() {
            Answer::Text(text) if padding > 0 => {
                Answer::Content(json!([{"type": "text", "text": text}, {"type": "text", "text": "x".repeat(padding)}]))
            }
            answer => answer,
        }
    })
}
