//! The sealed link: a relay's cloud path through a bridge that can neither read nor act.
//!
//! One plain connection to the bridge learns which browsers are there (`listing`). To each there is
//! then a stream of its own, with TLS from relay to host (`handshake`), which is driven as a local
//! socket is. So only the host can answer a call, or say that one was not sent. The router sees all
//! the streams as routes of one link.
//!
//! `pairings` is what the browser's machine stores, and `joined` what the relay's does.

mod dialer;
pub(crate) mod handshake;
pub(crate) mod joined;
pub(crate) mod listing;
pub(crate) mod pairings;
pub(crate) mod pairings_file;
mod stored;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::{BoxStream, SelectAll, poll_fn};
use tokio::sync::{mpsc, watch};

use self::dialer::SealedDialer;
use self::handshake::{PAIR_AGAIN, Venue, listing_prefix};
use self::joined::Joined;
use self::listing::{Action, Listing, Slot};
use super::bridge_client::BridgeClient;
use super::liveness::IDLE_BEATS;
use super::retry::Pace;
use super::stream::connection;
use super::{
    Command, Demand, Event, LinkOpener, Order, Report, RouteNo, RouterHandle, Trouble, sleep_until,
};
use crate::config::off_thread;
use crate::wire::{self, Answer, Object};

/// A route's number holds its stream's slot above this many bits.
const SLOT_SHIFT: u32 = 32;

/// The handle on the task that keeps one stream.
struct StreamTask {
    commands: mpsc::UnboundedSender<Command>,
    is_listed: watch::Sender<bool>,
}

struct SealedLink {
    router: RouterHandle,
    venue: Venue,
    pace: Pace,
    joined: Joined,
    demand: watch::Sender<Demand>,
    tasks: BTreeMap<Slot, StreamTask>,
    reports: SelectAll<BoxStream<'static, (Slot, Report)>>,
}

/// Runs the link until the relay ends.
pub(crate) async fn run(mut router: RouterHandle, venue: Venue, keys: PathBuf, pace: Pace) {
    let demand = watch::Sender::new(Demand::default());
    let Some(joined) = load_keys(&mut router, &keys, &demand, pace).await else {
        return;
    };
    let link = SealedLink {
        router,
        venue,
        pace,
        joined,
        demand,
        tasks: BTreeMap::new(),
        reports: SelectAll::new(),
    };
    link.run().await;
}

/// Tries every heartbeat until the keys can be read. Without them nothing is dialled at all.
async fn load_keys(
    router: &mut RouterHandle,
    path: &Path,
    demand: &watch::Sender<Demand>,
    pace: Pace,
) -> Option<Joined> {
    let mut pause = None;
    loop {
        let path = path.to_owned();
        let mut load = std::pin::pin!(async move {
            if let Some(pause) = pause {
                tokio::time::sleep(pause).await;
            }
            off_thread(move || Joined::load(&path)).await?
        });
        let error = loop {
            tokio::select! {
                loaded = &mut load => match loaded {
                    Ok(joined) => return Some(joined),
                    Err(error) => break error,
                },
                order = router.next() => match order {
                    Order::Demand(new) => _ = demand.send_replace(new),
                    Order::Command(_) => {}
                    Order::Stop => return None,
                },
            }
        };
        let trouble = Trouble::new(error.to_string(), PAIR_AGAIN).lasting();
        router.report(Event::State(Some(trouble)));
        pause = Some(pace.heartbeat);
    }
}

impl SealedLink {
    async fn run(mut self) {
        let Venue {
            endpoint,
            network,
            heartbeat,
        } = self.venue.clone();
        let prefix = listing_prefix(&self.joined.host);
        let mut listing = Listing::new(endpoint.origin(), prefix, heartbeat);
        let connect = Object::of_type("connect").with("client_type", "tabrelay");
        let mut client = BridgeClient::new(endpoint, network, connect, self.pace);
        loop {
            // The streams have probes of their own, so this connection matters only when a call waits.
            let waiting = self.demand.borrow().waiting;
            client.demand = Demand {
                pending: waiting,
                waiting,
            };
            client.node_check = match waiting {
                true => Some(heartbeat),
                false => listing.is_empty().then_some(heartbeat * IDLE_BEATS),
            };
            tokio::select! {
                biased;
                order = self.router.next() => match order {
                    Order::Command(command) => self.forward(command),
                    Order::Demand(demand) => _ = self.demand.send_replace(demand),
                    Order::Stop => break,
                },
                Some((slot, report)) = self.reports.next() => match report {
                    Report::Event(Event::State(trouble)) => listing.handle_verdict(slot, trouble),
                    Report::Event(event) => self.router.report(event),
                    Report::Opened { .. } => {}
                    Report::Closed => {
                        self.tasks.remove(&slot);
                        listing.handle_ended(slot);
                    }
                },
                news = client.next() => listing.handle_news(news, Instant::now()),
                () = sleep_until(listing.deadline(waiting)) => listing.ask(Instant::now()),
            }
            while let Some(action) = listing.poll() {
                match action {
                    Action::Write(frame) => client.send(frame),
                    Action::Open(slot, browser) => self.open(slot, browser),
                    Action::Listed(slot, is_listed) => {
                        if let Some(task) = self.tasks.get(&slot) {
                            task.is_listed.send_replace(is_listed);
                        }
                    }
                    Action::Report(trouble) => self.router.report(Event::State(trouble)),
                }
            }
        }
        // Each task writes its last commands and ends, which ends its reports.
        self.tasks.clear();
        tokio::join!(client.close(), self.reports.count());
    }

    fn open(&mut self, slot: Slot, browser: String) {
        let (opener, mut reports) = LinkOpener::new(self.demand.subscribe());
        let handle = opener.open(wire::Path::Cloud, String::new());
        let Ok((_, Report::Opened { commands, .. })) = reports.try_recv() else {
            return;
        };
        let is_listed = watch::Sender::new(true);
        let dialer = SealedDialer {
            venue: self.venue.clone(),
            joined: self.joined.clone(),
            browser,
            is_listed: is_listed.subscribe(),
        };
        let base = RouteNo::from(slot) << SLOT_SHIFT;
        tokio::spawn(connection::run(handle, dialer, self.pace, base));
        let task = StreamTask {
            commands,
            is_listed,
        };
        self.tasks.insert(slot, task);
        let reports = poll_fn(move |cx| reports.poll_recv(cx));
        self.reports
            .push(reports.map(move |(_, report)| (slot, report)).boxed());
    }

    fn forward(&self, command: Command) {
        let (Command::Send(no, _)
        | Command::Prepare(no)
        | Command::Release(no)
        | Command::Permit { route: no, .. }) = command
        else {
            return;
        };
        let unsent = match self.tasks.get(&((no >> SLOT_SHIFT) as Slot)) {
            Some(task) => task.commands.send(command).err().map(|unsent| unsent.0),
            None => Some(command),
        };
        if let Some(Command::Send(_, request)) = unsent {
            self.router
                .report(Event::Answer(request.id, Answer::Bounced));
        }
    }
}
