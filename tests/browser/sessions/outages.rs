//! Real clicks through cut links, killed hosts, a frozen browser and an upgrade.

use std::cell::Cell;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Person, Tab, Web, listed_tabs};
use kit::{Agent, Bridge, Direction, Proxy, Sandbox, binary, eventually, sockets_in};

/// The host that listens now, other than `old`. A killed one leaves its socket behind.
async fn host_after(browser: &Browser, old: Option<Pid>) -> Pid {
    eventually("a host", async || {
        let sockets = sockets_in(&browser.sockets);
        let pids = sockets
            .iter()
            .filter_map(|socket| socket.file_stem()?.to_str()?.parse().ok());
        pids.map(Pid::from_raw)
            .find(|pid| Some(*pid) != old && kill(*pid, None).is_ok())
    })
    .await
}

async fn kill_host(browser: &Browser) -> Pid {
    let old = host_after(browser, None).await;
    kill(old, Signal::SIGKILL).unwrap();
    eventually("the host to be gone", async || kill(old, None).err()).await;
    host_after(browser, Some(old)).await
}

/// A page that notes where each click lands. Each click has a spot of its own, and so its number.
struct Counter {
    tab: Tab,
    clicks: Cell<usize>,
}

const COLUMNS: usize = 400;

impl Counter {
    async fn open(tab: Tab, web: &Web) -> Self {
        tab.go(&web.url("a", "shop.html")).await;
        let note = format!("(e) => seen.push(e.clientX - 10 + (e.clientY - 10) * {COLUMNS})");
        tab.js(&format!(
            "window.seen = []; document.body.innerHTML = '<button style=\"position:fixed;inset:0;width:100%\">Hit</button>'; \
             addEventListener('click', {note}); 0"
        ))
        .await;
        Self {
            tab,
            clicks: Cell::new(0),
        }
    }

    async fn click(&self) {
        let number = self.clicks.replace(self.clicks.get() + 1);
        let (x, y) = (10 + number % COLUMNS, 10 + number / COLUMNS);
        let said = self
            .tab
            .act("left_click", json!({"coordinate": [x, y]}))
            .await;
        assert!(
            said.contains(&format!("({x}, {y})")),
            "another click's reply: {said}"
        );
    }

    async fn assert_each_click_landed_once(&self) {
        let seen = self
            .tab
            .js("[seen.length, seen.findIndex((spot, n) => spot !== n)].join()");
        assert_eq!(
            seen.await,
            format!("{},-1", self.clicks.get()),
            "clicks, and the first wrong one"
        );
    }
}

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

const TIMERS: [(&str, &str); 3] = [
    ("BRIDGE_HEARTBEAT", "200ms"),
    ("BRIDGE_BACKOFF_MAX", "200ms"),
    ("BRIDGE_WAIT", "50s"),
];

/// A browser that is reached over a bridge and over its socket, with a proxy on each leg.
struct Network {
    browser: Arc<Browser>,
    /// From relay to bridge, from host to bridge, and from relay to host.
    legs: [Proxy; 3],
    bridge: Bridge,
    sandbox: Sandbox,
}

impl Network {
    async fn start() -> Self {
        let sandbox = Sandbox::new();
        let bridge = Bridge::start(sandbox.bridge()).await;
        let (relay_leg, host_leg) =
            tokio::join!(Proxy::tcp(bridge.addr()), Proxy::tcp(bridge.addr()));
        let sharing = [
            ("BRIDGE_SHARE_UNSEALED", "true"),
            ("BRIDGE_SHARE_URL", &host_leg.url()),
            ("BRIDGE_SITES", "allow"),
        ];
        let browser = Browser::start(Mode::Headless, &[TIMERS, sharing].concat(), &[]);
        let local_leg = Proxy::unix(&sandbox.sockets(), &browser.sockets).await;
        Self {
            browser,
            legs: [relay_leg, host_leg, local_leg],
            bridge,
            sandbox,
        }
    }

    async fn tab(&self, transport: &str) -> Tab {
        let relay = self.sandbox.relay().envs(&TIMERS);
        let relay = relay.env("BRIDGE_URL", self.legs[0].url());
        Tab::open_with(&self.browser, relay.env("BRIDGE_TRANSPORT", transport)).await
    }

    /// Spreads `faults` over the first `clicks`, of which `made` tells. Every second fault kills the host.
    async fn break_often(&mut self, faults: usize, clicks: usize, made: impl Fn() -> usize) {
        let mut rng = fastrand::Rng::with_seed(1);
        for fault in 0..faults {
            let due = made().max(clicks * fault / faults) + 1;
            eventually("more clicks", async || (made() >= due).then_some(())).await;
            let leg = &mut self.legs[rng.usize(..3)];
            match rng.u8(..6) {
                _ if fault % 4 == 0 => {}
                0 => self.bridge.restart().await,
                1 => leg.refuse().await,
                2 => leg.cut_mid_frame(Direction::Down),
                3 | 4 => leg.black_hole(Direction::Down),
                _ => leg.reset(),
            }
            // The host is killed alone, or while a link is broken.
            tokio::time::sleep(Duration::from_millis(rng.u64(..300))).await;
            if fault % 2 == 0 {
                kill_host(&self.browser).await;
            }
            leg.heal().await;
        }
    }
}

/// `OUTAGE_CLICKS` and `OUTAGE_FAULTS` make it a long run; see `docs/drill.md`.
#[tokio::test]
async fn every_click_lands_once_through_cut_links_and_killed_hosts() {
    let (clicks, faults) = (setting("OUTAGE_CLICKS", 160), setting("OUTAGE_FAULTS", 8));
    let (web, mut network) = (Web::serve().await, Network::start().await);
    let mut counters = Vec::new();
    for transport in ["auto", "cloud", "local", "auto"] {
        counters.push(Counter::open(network.tab(transport).await, &web).await);
    }

    let made = || {
        counters
            .iter()
            .map(|counter| counter.clicks.get())
            .sum::<usize>()
    };
    let (is_calm, began) = (Cell::new(false), Instant::now());
    let clicking = join_all(counters.iter().map(async |counter| {
        while made() < clicks || !is_calm.get() {
            counter.click().await;
        }
    }));
    let breaking = async {
        network.break_often(faults, clicks, made).await;
        is_calm.set(true);
    };
    tokio::join!(clicking, breaking);
    for counter in &counters {
        counter.assert_each_click_landed_once().await;
    }
    let (made, kills, took) = (made(), faults.div_ceil(2), began.elapsed());
    println!(
        "{made} clicks through {faults} faults, {kills} with a killed host, in {took:.0?}: each landed once"
    );
}

#[tokio::test]
async fn a_script_of_200_clicks_lands_each_once_through_cut_links_and_killed_hosts() {
    let (web, mut network) = (Web::serve().await, Network::start().await);
    // With the bridge as its only path, the script feels every cut of it.
    let tab = network.tab("cloud").await;
    tab.go(&web.url("a", "shop.html")).await;
    tab.js(
        "window.seen = []; document.body.replaceChildren(...Array.from({length: 10}, (_, n) =>
        Object.assign(document.createElement('button'), {
            textContent: `Key ${n}`, onclick: () => (seen.push(n), fetch('/clicked'))})))",
    )
    .await;
    let code = "for (let n = 0; n < 200; n++) click(`Key ${n % 10}`); return js('seen')";
    let made = || web.requests().count(|path| path == "/clicked");
    let (seen, ()) = tokio::join!(
        tab.returned(code, Value::Null),
        network.break_often(8, 120, made)
    );
    assert_eq!(seen, Value::from_iter((0..200).map(|n| n % 10)));
}

/// Wakes a stopped process, also if the test fails.
struct Frozen(Pid);

impl Drop for Frozen {
    fn drop(&mut self) {
        let _ = kill(self.0, Signal::SIGCONT);
    }
}

#[tokio::test]
async fn a_frozen_browser_starts_no_late_click_and_a_killed_relay_leaves_no_tab() {
    let (web, browser) = (Web::serve().await, Browser::start(Mode::Headless, &[], &[]));
    let named = || browser.relay().env("BRIDGE_SESSION", "kept");
    let counter = Counter::open(Tab::open_with(&browser, named()).await, &web).await;
    counter.click().await;
    let hasty = Agent::start(named().env("BRIDGE_CALL_TIMEOUT", "1s")).await;
    eventually("a path", async || {
        (!hasty.call("tabs_context_mcp", json!({})).await.is_error()).then_some(())
    })
    .await;

    let mut person = Person::at(&browser).await;
    let processes = person
        .send(None, "SystemInfo.getProcessInfo", json!({}))
        .await;
    let mut processes = processes["processInfo"].as_array().unwrap().iter();
    let main = processes
        .find(|process| process["type"] == "browser")
        .unwrap();
    let frozen = Frozen(Pid::from_raw(main["id"].as_i64().unwrap() as i32));
    kill(frozen.0, Signal::SIGSTOP).unwrap();
    let click = json!({"action": "left_click", "tabId": counter.tab.id, "coordinate": [300, 300]});
    hasty
        .call("computer", click)
        .await
        .assert_outcome("unknown");
    drop(frozen);
    counter.click().await;
    counter.assert_each_click_landed_once().await;

    // The host that ends the session is not the one that served it.
    let doomed = Tab::open(&browser).await;
    kill_host(&browser).await;
    Arc::into_inner(doomed.agent).unwrap().process.kill().await;
    person.sees_closed(doomed.id).await;
    assert_eq!(listed_tabs(&counter.tab.agent).await, [counter.tab.id]);
}

#[tokio::test]
async fn an_upgrade_replaces_the_host_and_the_extension_under_a_working_agent() {
    let (web, browser) = (Web::serve().await, Browser::start(Mode::Headless, &[], &[]));
    // As a package manager has it: the manifest names a link, which an upgrade moves.
    let folder = browser.sandbox.folder("bin");
    let (link, next_link, next) = (
        folder.join("tabrelay"),
        folder.join("link"),
        folder.join("next"),
    );
    std::os::unix::fs::symlink(binary(), &link).unwrap();
    let manifest = browser
        .profile
        .join("NativeMessagingHosts/dev.tabrelay.host.json");
    let mut fields: Value = serde_json::from_slice(&std::fs::read(&manifest).unwrap()).unwrap();
    fields["path"] = json!(link);
    std::fs::write(manifest, fields.to_string()).unwrap();
    kill_host(&browser).await;

    // The next release is this one, with another build of the extension inside.
    let build_file = browser.profile.join("../extension/build.js");
    let build = std::fs::read(&build_file).unwrap();
    let mut program = std::fs::read(binary()).unwrap();
    let at =
        memchr::memmem::find(&program, &build).expect("the binary holds the extension that runs");
    let hash = at + build.iter().position(|byte| *byte == b'"').unwrap() + 1;
    program[hash..hash + 4].copy_from_slice(b"next");
    std::fs::write(&next, program).unwrap();
    std::fs::set_permissions(&next, PermissionsExt::from_mode(0o755)).unwrap();

    let counter = Counter::open(Tab::open(&browser).await, &web).await;
    let button = counter.tab.find("Hit").await;
    let mut person = Person::at(&browser).await;
    let old_worker = person.targets("mbmfd/worker.js").await[0]["targetId"].clone();
    std::os::unix::fs::symlink(&next, &next_link).unwrap();
    std::fs::rename(next_link, link).unwrap();
    eventually("the extension to reload", async || {
        counter.click().await;
        let workers = person.targets("mbmfd/worker.js").await;
        workers
            .iter()
            .any(|worker| worker["targetId"] != old_worker)
            .then_some(())
    })
    .await;

    counter.click().await;
    counter.assert_each_click_landed_once().await;
    assert!(
        std::fs::read_to_string(build_file)
            .unwrap()
            .contains("\"next")
    );
    let host = host_after(&browser, None).await;
    assert_eq!(
        std::fs::read_link(format!("/proc/{host}/exe")).unwrap(),
        next
    );
    assert_eq!(listed_tabs(&counter.tab.agent).await, [counter.tab.id]);
    counter.tab.act("left_click", json!({"ref": button})).await;
}
