//! The host: a browser profile's only owner, and so its broker.
//!
//! It speaks native messaging on stdio, listens on a local socket, and while the browser is shared
//! also dials a bridge. It survives everything but the end of its stdin, because the stock extension
//! does not start it again. This file moves the bytes; `broker` decides.

pub(crate) mod broker;
mod clients;
mod conn;
mod download;
mod extension;
mod gif;
mod incoming;
mod ledger;
mod owners;
mod paired;
mod program;
mod recent_sessions;
mod scheduler;
mod sharing;
mod uplink;
mod watch;

use std::time::{Duration, Instant, SystemTime};

use tokio::fs::File;
use tokio::io::{Join, Stdin};
use tokio::task::JoinSet;

use self::broker::{Broker, Conn, Output, Setup};
use self::clients::{Carrier, Clients};
use self::paired::Paired;
use self::program::ProgramWatch;
use self::uplink::Uplink;
use self::watch::{OnLook, Watch};
use crate::config::{Settings, Sites};
use crate::ids::{self, Epoch};
use crate::link::sealed::pairings_file::PairingsFile;
use crate::link::sleep_until;
use crate::net::Received;
use crate::net::changes::SleepWatch;
use crate::net::framed::Framed;
use crate::wire::framing::{Decoder, HEAD};
use crate::wire::{Dialect, Json, Process, limits};

/// A connection with this many bytes unwritten is dropped. Its relay can resume on a new one.
const MAX_BACKLOG: usize = 2 * limits::REPLY;
/// How long the last frames may take to be written. Chrome kills a host two seconds after its port closes.
const FAREWELL: Duration = Duration::from_secs(1);

/// Milliseconds since the host started, sleep included: a call must not start long after its
/// caller gave up, just because this machine slept meanwhile.
struct Clock {
    started: Instant,
    slept: Duration,
    sleep: SleepWatch,
}

impl Clock {
    fn start() -> Self {
        let started = Instant::now();
        Self {
            started,
            slept: Duration::ZERO,
            sleep: SleepWatch::new(started, SystemTime::now()),
        }
    }

    fn now(&mut self) -> u64 {
        let now = Instant::now();
        self.slept += self.sleep.look(now, SystemTime::now()).unwrap_or_default();
        (now - self.started + self.slept).as_millis() as u64
    }

    fn instant(&self, time: u64) -> Option<Instant> {
        self.started
            .checked_add(Duration::from_millis(time).saturating_sub(self.slept))
    }
}

struct Host {
    settings: Settings,
    clock: Clock,
    broker: Broker,
    chrome: Framed<Join<Stdin, File>>,
    clients: Clients,
    uplink: Option<Uplink>,
    paired: Paired,
    last_conn: Conn,
    program: ProgramWatch,
    work: JoinSet<(Json, Result<serde_json::Value, String>)>,
}

/// Serves until stdin ends, or `stop` does. `on_look` is called before each look at the settings.
pub(crate) async fn run(
    settings: Settings,
    on_look: OnLook,
    stop: impl Future<Output = ()>,
) -> std::io::Result<()> {
    #[cfg(target_os = "linux")]
    crate::net::widen_pipe(std::io::stdin());
    let mut clock = Clock::start();
    let setup = Setup {
        epoch: Epoch(ids::random_hex(8)),
        pid: std::process::id(),
        computer_name: crate::net::computer_name(),
        sites: settings.sites.unwrap_or(Sites::Ask),
        kept_bytes: broker::KEPT_BYTES,
    };
    let mut host = Host {
        broker: Broker::new(setup, clock.now()),
        clock,
        chrome: Framed::new(
            tokio::io::join(tokio::io::stdin(), crate::net::unbuffered_stdout()?),
            Decoder::new(limits::REPLY_FRAME, HEAD),
        ),
        clients: Clients::new(settings.socket_dir.clone(), settings.heartbeat),
        uplink: None,
        paired: Paired::new(settings.config_path.as_deref().map(PairingsFile::beside)),
        last_conn: 0,
        program: ProgramWatch::start(settings.heartbeat),
        work: JoinSet::new(),
        settings,
    };
    tokio::select! {
        () = host.serve(on_look) => {}
        () = stop => host.broker.handle_stop(),
    }
    host.broker.handle_end();
    host.flush();
    let uplink =
        futures_util::future::OptionFuture::from(host.uplink.map(|uplink| uplink.client.close()));
    // The last of it is the log's entries for the actions that were running.
    let work = async { while host.work.join_next().await.is_some() {} };
    let _ = tokio::join!(
        host.clients.close(),
        uplink,
        tokio::time::timeout(FAREWELL, work)
    );
    Ok(())
}

fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis() as u64
}

impl Host {
    async fn serve(&mut self, on_look: OnLook) {
        let mut watch = Watch::new(&self.settings, on_look);
        loop {
            self.flush();
            if self.broker.has_left() {
                return;
            }
            let wake = self
                .broker
                .deadline()
                .and_then(|time| self.clock.instant(time));
            let uplink = async {
                match &mut self.uplink {
                    Some(uplink) => uplink.client.next().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                received = self.chrome.next() => match received {
                    Received::Frame(frame) => self.broker.handle_extension(&frame, unix_ms(), self.clock.now()),
                    Received::Oversize { len, head } => self.broker.handle_extension_oversize(len, &head, self.clock.now()),
                    Received::Partial => {}
                    Received::Closed { .. } => return,
                },
                news = self.clients.next() => self.handle_client(news),
                news = uplink => self.handle_uplink(news),
                caller = self.paired.next() => self.admit_paired(caller),
                Some(Ok((id, result))) = self.work.join_next() => self.broker.handle_work_done(id, result),
                () = sleep_until(wake) => self.broker.handle_timeout(self.clock.now()),
                news = watch.next() => self.handle_watch(news),
            }
        }
    }

    /// Picks up a socket that was deleted, and a change to sharing.
    fn handle_watch(&mut self, news: watch::News) {
        match news {
            watch::News::Tick => {
                self.clients.ensure_listening();
                self.paired.record_seen();
                let now = self.clock.now();
                self.broker.handle_beat(Process::life, unix_ms(), now);
                if self.program.is_replaced() {
                    self.broker.leave(now);
                }
            }
            watch::News::Look(look) => self.handle_look(*look),
        }
    }

    fn handle_client(&mut self, news: clients::News) {
        let now = self.clock.now();
        match news {
            clients::News::Accepted(stream) => {
                self.last_conn += 1;
                if self
                    .clients
                    .admit(self.last_conn, Box::new(stream), Carrier::Socket)
                {
                    self.broker.handle_opened(self.last_conn, Dialect::Socket);
                }
            }
            clients::News::Received(conn, received) => match received {
                Received::Frame(frame) => self.broker.handle_bytes(conn, &frame, now),
                Received::Partial => self.broker.handle_slow_frame(conn),
                Received::Oversize { len, head } => {
                    self.broker.handle_oversize(conn, len, &head, now)
                }
                Received::Closed { .. } => self.end_client(conn),
            },
        }
    }

    fn flush(&mut self) {
        while let Some(output) = self.broker.poll() {
            match (output, &self.uplink) {
                (Output::ToExtension(frame), _) => self.chrome.send(frame),
                (Output::ToCaller(conn, frame), Some(uplink)) if uplink.conn == Some(conn) => {
                    self.send_up(frame);
                }
                (Output::ToCaller(conn, frame), _) => self.clients.send(conn, frame),
                (Output::Identified, _) => self.retarget(),
                (Output::Work(work), _) => drop(self.work.spawn_blocking(|| work.run())),
            }
        }
        if let Some(uplink) = &mut self.uplink {
            uplink.set_busy(self.broker.is_busy(), Instant::now());
        }
    }
}
