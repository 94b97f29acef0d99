//! The task that owns the router. It carries messages in and outputs out, and decides nothing.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use futures_util::future::OptionFuture;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::TaskTracker;

use super::launcher::Launcher;
use super::{Notice, Permission, Relay};
use crate::config::{ConfigError, Settings, Sites, Transport};
use crate::ids::{self, ClientId, DeviceId};
use crate::link::local::Discovery;
use crate::link::retry::Pace;
use crate::link::sealed::handshake::Venue;
use crate::link::{self, Command, Demand, LinkId, LinkOpener, Report, Trouble, sleep_until};
use crate::net::changes::SleepWatch;
use crate::router::{
    Call, Choice, Delivered, Failure, Output, RouteId, Router, Seq, SessionId, SessionSpec, Status,
    Timeouts,
};
use crate::wire::{Path, Tabs};

/// How long an ending relay goes on trying to tell a far host that its sessions are over. Clients
/// kill a server that takes much longer to exit.
const FAREWELL_TIME: Duration = Duration::from_millis(1500);
/// For this long after its start, a relay goes by its first look for sockets. A shell command makes
/// its call within that time.
const JUST_STARTED: Duration = Duration::from_millis(10);

pub(super) enum Message {
    Session(SessionId, SessionSpec),
    Agent(SessionId, String),
    Resume(SessionId, Option<String>, Option<Choice>),
    Choice(SessionId, oneshot::Sender<Option<Choice>>),
    Select(SessionId, DeviceId),
    Tabs(SessionId, Tabs),
    EndSession(SessionId),
    Call(SessionId, Call, Instant, Waiter),
    /// Some caller has left.
    Sweep,
    Permit {
        seq: Seq,
        route: RouteId,
        request_id: String,
        allowed: bool,
    },
    Pair(oneshot::Sender<DeviceId>),
    Status {
        session: Option<SessionId>,
        patience: Duration,
        reply: oneshot::Sender<Status>,
    },
    Shutdown(oneshot::Sender<()>),
}

pub(super) struct Waiter {
    pub(super) done: oneshot::Sender<Result<Delivered, Failure>>,
    /// With the handle through which a prompt is answered.
    pub(super) notices: Option<(mpsc::UnboundedSender<Notice>, Relay)>,
}

pub(super) struct Driver {
    router: Router,
    reports: mpsc::UnboundedReceiver<(LinkId, Report)>,
    demand: watch::Sender<Demand>,
    /// The browser that a call waits for, which a command link must know.
    sought: watch::Sender<Option<String>>,
    sleep: SleepWatch,
    links: HashMap<LinkId, mpsc::UnboundedSender<Command>>,
    tasks: TaskTracker,
    discovery: Option<Discovery>,
    /// There if the relay has a browser of its own, with the discovery that starts once that runs.
    launcher: Option<(Launcher, Option<Discovery>)>,
    waiters: HashMap<Seq, (SessionId, Waiter)>,
    pairings: Vec<oneshot::Sender<DeviceId>>,
    /// Requests for status that wait for new links to settle.
    queries: Vec<(Option<SessionId>, Duration, oneshot::Sender<Status>)>,
    /// Links are opened through it, and holding it keeps `reports` open.
    opener: LinkOpener,
    /// Whether the cloud path is a sealed link.
    is_sealed: bool,
    started: Instant,
}

impl Driver {
    /// Starts the links that the settings ask for.
    pub(super) fn new(
        settings: &Settings,
        launcher: Option<Launcher>,
    ) -> Result<Self, ConfigError> {
        let timeouts = Timeouts {
            call: settings.call_timeout,
            // A launch may take that long, and one that fails ends the wait by itself.
            wait: launcher
                .as_ref()
                .map_or(settings.wait, |_| settings.call_timeout),
        };
        let (demand, demands) = watch::channel(Demand::default());
        let (opener, reports) = LinkOpener::new(demands);
        let mut driver = Self {
            router: Router::new(ClientId(ids::random_hex(16)), timeouts),
            reports,
            demand,
            sought: watch::Sender::default(),
            sleep: SleepWatch::new(Instant::now(), SystemTime::now()),
            links: HashMap::new(),
            tasks: TaskTracker::new(),
            discovery: None,
            launcher: None,
            waiters: HashMap::new(),
            pairings: Vec::new(),
            queries: Vec::new(),
            opener,
            is_sealed: false,
            started: Instant::now(),
        };
        driver.router.needs_site_questions = settings.sites == Some(Sites::Ask);
        driver.router.is_read_only = settings.read_only;
        driver.open_cloud_path(settings)?;
        let discovery = Discovery::new(settings, driver.opener.clone(), driver.tasks.clone());
        if settings.transport == Transport::Cloud {
            driver.leave_out(
                Path::Local,
                "nothing was tried, as BRIDGE_TRANSPORT is cloud",
            );
        } else if let Some(launcher) = launcher {
            let unlaunched = Trouble::new(
                "the browser that tabrelay launches when a call needs it has not started yet",
                "Try again shortly.",
            );
            driver.router.handle_absence(Path::Local, unlaunched);
            driver.launcher = Some((launcher, Some(discovery)));
        } else {
            driver.discovery = Some(discovery);
        }
        Ok(driver)
    }

    fn open_cloud_path(&mut self, settings: &Settings) -> Result<(), ConfigError> {
        let pace = Pace::remote(settings.heartbeat, settings.backoff_max);
        let open = |label| self.opener.open(Path::Cloud, label);
        if settings.transport == Transport::Local {
            let why = "nothing was tried, as BRIDGE_TRANSPORT is local";
            self.leave_out(Path::Cloud, why);
        } else if let Some(words) = &settings.command {
            let handle = open(link::command::label(words));
            self.tasks.spawn(link::command::run(
                handle,
                words.clone(),
                self.sought.subscribe(),
                pace,
            ));
        } else if let Some(program) = &settings.claude_path {
            let handle = open(program.display().to_string());
            self.tasks
                .spawn(link::claude::run(program.clone(), settings.clone(), handle));
        } else if let Some(endpoint) = settings.bridge.clone() {
            let handle = open(endpoint.origin());
            if let Some(keys) = settings.pairing_file.clone() {
                let venue = Venue::new(endpoint, settings);
                self.tasks
                    .spawn(link::sealed::run(handle, venue, keys, pace));
                self.is_sealed = true;
            } else {
                self.tasks
                    .spawn(link::cloud::run(handle, endpoint, settings.clone()));
            }
        } else if settings.transport == Transport::Auto {
            self.leave_out(Path::Cloud, "no bridge is configured (BRIDGE_URL)");
        } else {
            return Err(ConfigError::new(
                "BRIDGE_TRANSPORT is cloud, but no bridge is configured; set BRIDGE_URL, or use local or auto",
            ));
        }
        Ok(())
    }

    fn leave_out(&mut self, path: Path, why: &str) {
        self.router.handle_absence(path, Trouble::new(why, ""));
    }

    pub(super) async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Message>) {
        self.look_for_sockets().await;
        let asker = loop {
            if self.next_scan().is_some_and(|due| due <= Instant::now()) {
                self.look_for_sockets().await;
            }
            let wake = self.act(Instant::now());
            let launch = OptionFuture::from(self.launcher.as_mut().map(|(it, _)| it.next()));
            tokio::select! {
                // News of the links comes first, so that no call is given to a route known to be gone.
                biased;
                Some((link, report)) = self.reports.recv() => self.handle_report(link, report),
                message = inbox.recv() => match message {
                    Some(Message::Shutdown(asker)) => break Some(asker),
                    Some(message) => self.handle_message(message).await,
                    None => break None,
                },
                Some(launch) = launch => self.handle_launch(launch).await,
                () = sleep_until(wake) => self.router.handle_timeout(Instant::now()),
            }
        };
        drop(inbox);
        self.waiters.clear();
        self.router.handle_shutdown(Instant::now());
        self.flush();
        let _ = tokio::time::timeout(FAREWELL_TIME, self.say_farewell()).await;
        let tasks = self.tasks.clone();
        drop(self);
        tasks.close();
        tasks.wait().await;
        if let Some(asker) = asker {
            let _ = asker.send(());
        }
    }

    async fn say_farewell(&mut self) {
        while self.router.owes_far_farewell() {
            self.demand.send_replace(Demand {
                pending: true,
                waiting: true,
            });
            let Some((link, report)) = self.reports.recv().await else {
                return;
            };
            self.handle_report(link, report);
            self.flush();
        }
    }

    async fn handle_launch(&mut self, launch: Result<PathBuf, String>) {
        match launch {
            Ok(folder) => {
                let first = self.launcher.as_mut().and_then(|(_, first)| first.take());
                if let Some(mut discovery) = first.or(self.discovery.take()) {
                    discovery.confine_to(folder);
                    self.discovery = Some(discovery);
                }
                self.look_for_sockets().await;
            }
            Err(why) => {
                let trouble = Trouble::new(why, "Once that is mended, call again.");
                self.router.handle_launch_failed(&trouble, Instant::now());
            }
        }
    }

    /// Does all that is due, and returns when to wake.
    fn act(&mut self, now: Instant) -> Option<Instant> {
        self.flush();
        let demand = self.router.demand();
        self.demand
            .send_if_modified(|old| std::mem::replace(old, demand) != demand);
        let router = &self.router;
        let sought = router.sought();
        self.sought
            .send_if_modified(|old| std::mem::replace(old, sought.clone()) != sought);
        let launcher = self.launcher.as_mut().filter(|_| router.lacks_browser(now));
        let next_launch = launcher.and_then(|(launcher, _)| launcher.ask(now));
        let settled = self.queries.extract_if(.., |(_, patience, _)| {
            router.settles_at(*patience, now).is_none()
        });
        for (session, _, reply) in settled {
            let mut status = router.status(session);
            for row in &mut status.links {
                row.sealed = self.is_sealed && row.path == Path::Cloud;
            }
            let _ = reply.send(status);
        }
        let queries = self
            .queries
            .iter()
            .map(|(_, patience, _)| router.settles_at(*patience, now));
        queries
            .chain([router.deadline(now), self.next_scan(), next_launch])
            .flatten()
            .min()
    }

    fn next_scan(&self) -> Option<Instant> {
        let discovery = self.discovery.as_ref()?;
        Some(discovery.due(self.router.demand()))
    }

    /// Opens a link to each new socket, and lets the router know of them before anything else.
    async fn look_for_sockets(&mut self) {
        if let Some(discovery) = &mut self.discovery {
            self.router
                .handle_absence(Path::Local, discovery.scan().await);
        }
        while let Ok((link, report)) = self.reports.try_recv() {
            self.handle_report(link, report);
        }
    }

    /// Looks for sockets, so that an answer takes in every browser that is open by now.
    async fn look_again(&mut self) {
        if self.started.elapsed() > JUST_STARTED {
            self.look_for_sockets().await;
        }
    }

    fn handle_report(&mut self, link: LinkId, report: Report) {
        let now = Instant::now();
        if let Some(time) = self.sleep.look(now, SystemTime::now()) {
            self.router.handle_sleep(time);
        }
        match report {
            Report::Opened {
                path,
                label,
                commands,
            } => {
                self.links.insert(link, commands);
                self.router.handle_link_opened(link, path, label, now);
            }
            Report::Event(event) => self.router.handle_event(link, event, now),
            Report::Closed => {
                self.links.remove(&link);
                self.router.handle_link_closed(link, now);
            }
        }
    }

    async fn handle_message(&mut self, message: Message) {
        let now = Instant::now();
        match message {
            Message::Session(id, spec) => self.router.handle_session(id, spec),
            Message::Agent(id, name) => self.router.handle_agent(id, name),
            Message::Resume(id, scope_id, choice) => {
                self.router.handle_resume(id, scope_id, choice)
            }
            Message::Choice(id, reply) => drop(reply.send(self.router.choice(id))),
            Message::Select(id, browser) => self.router.handle_select(id, browser, now),
            Message::Tabs(id, tabs) => self.router.handle_tabs(id, tabs, now),
            Message::EndSession(id) => {
                self.waiters.retain(|_, (session, _)| *session != id);
                self.router.handle_session_end(id, now);
            }
            Message::Call(session, call, deadline, waiter) => {
                if self.router.is_unbound(session) {
                    self.look_again().await;
                }
                let seq = self
                    .router
                    .handle_call(session, call, deadline, Instant::now());
                self.waiters.insert(seq, (session, waiter));
            }
            Message::Sweep => {
                let left = self
                    .waiters
                    .extract_if(|_, (_, waiter)| waiter.done.is_closed());
                self.router.handle_cancel(left.map(|(seq, _)| seq), now);
            }
            Message::Permit {
                seq,
                route,
                request_id,
                allowed,
            } => {
                self.router
                    .handle_permit(seq, route, request_id, allowed, now);
            }
            Message::Pair(reply) => {
                self.pairings.retain(|reply| !reply.is_closed());
                self.pairings.push(reply);
                self.router.handle_pair();
            }
            Message::Status {
                session,
                patience,
                reply,
            } => {
                // Whoever will not wait for a new link has no use for a new socket.
                if !patience.is_zero() {
                    self.look_again().await;
                }
                self.queries.push((session, patience, reply));
            }
            Message::Shutdown(_) => {}
        }
    }

    fn notices(&self, seq: Seq) -> Option<&(mpsc::UnboundedSender<Notice>, Relay)> {
        self.waiters.get(&seq)?.1.notices.as_ref()
    }

    fn flush(&mut self) {
        while let Some(output) = self.router.poll() {
            match output {
                Output::Link(link, command) => {
                    // A link that has ended reports so, which takes its routes down.
                    let _ = self.links.get(&link).map(|commands| commands.send(command));
                }
                Output::Done(seq, result) => {
                    let _ = self
                        .waiters
                        .remove(&seq)
                        .map(|(_, waiter)| waiter.done.send(result));
                }
                Output::Progress(seq, text) => {
                    let _ = self
                        .notices(seq)
                        .map(|(notices, _)| notices.send(Notice::Progress(text)));
                }
                Output::Prompt(seq, route, prompt) => match self.notices(seq) {
                    Some((notices, relay)) => {
                        let permission = Permission {
                            prompt,
                            seq,
                            route,
                            allowed: false,
                            relay: relay.clone(),
                        };
                        let _ = notices.send(Notice::Permission(permission));
                    }
                    None => self.router.handle_permit(
                        seq,
                        route,
                        prompt.request_id,
                        false,
                        Instant::now(),
                    ),
                },
                Output::Paired(browser) => {
                    for reply in self.pairings.drain(..) {
                        let _ = reply.send(browser.clone());
                    }
                }
            }
        }
    }
}
