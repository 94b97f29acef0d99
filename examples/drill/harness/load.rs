//! The steady calls under which faults happen, and the record of how each one ended.

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;

use super::rig::Seat;
use super::scenario::{Calls, Load};
use kit::{Agent, Extension, Journal, Pending, Reply};

/// A tab rests this long after a failure, or while its relay is killed.
const REST: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Its own answer, over this path.
    Right(String),
    /// The answer to the calls with these markers.
    Wrong(String),
    /// No answer from the browser; `outcome` is what the relay said became of the call.
    Failed {
        outcome: Option<String>,
        text: String,
    },
    /// No response at all, long after the deadline; or the relay exited.
    Stuck,
    /// A step killed its relay.
    Abandoned,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub marker: String,
    pub is_click: bool,
    /// The tab's place among all agents' tabs.
    pub lane: usize,
    /// The call's place among those of its tab.
    pub number: usize,
    pub sent: Instant,
    /// The latest that its deadline can be, where that is judged.
    pub deadline: Option<Instant>,
    pub ended: Instant,
    pub ending: Ending,
}

pub struct Traffic<'a> {
    pub load: &'a Load,
    pub seats: &'a [Seat],
    pub extension: &'a Extension,
    pub records: &'a Journal<Record>,
    /// Once set, no new call is made.
    pub stop: &'a Cell<bool>,
    /// A call with no response for this long is stuck.
    pub limit: Duration,
    /// The time that a call has, if deadlines are judged.
    pub call_timeout: Option<Duration>,
}

impl Traffic<'_> {
    /// Runs until `stop` is set and every call has ended.
    pub async fn run(&self) {
        join_all((0..self.load.agents * self.load.tabs).map(|lane| self.drive(lane))).await;
    }

    async fn drive(&self, lane: usize) {
        let mut sent = 0;
        while !self.stop.get() {
            let burst: Vec<_> = (sent..sent + self.load.burst)
                .filter_map(|number| self.call(lane, number))
                .collect();
            sent += burst.len();
            let answered = join_all(burst).await;
            if answered.is_empty() || answered.contains(&false) {
                tokio::time::sleep(REST).await;
            }
        }
    }

    /// Sends a call now, if its relay is there. The future records its end, and tells whether that was right.
    fn call(&self, lane: usize, number: usize) -> Option<impl Future<Output = bool>> {
        let (agent, tab) = (lane / self.load.tabs, lane as u64 + 1);
        let marker = format!("agent{}-tab{tab}-call{number}", agent + 1);
        let is_click = match self.load.calls {
            Calls::Mixed => number % 3 != 2,
            calls => calls == Calls::Clicks,
        };
        let seat = &self.seats[agent];
        let mut pending: Pending = match seat.agent.borrow().as_ref()? {
            agent if is_click => agent.click(tab, &marker),
            agent => agent.read(tab, &marker),
        };
        let (sent, kills) = (Instant::now(), seat.kills.get());
        // A relay that has answered this has read the call, however slow the machine is.
        let ping = |agent: &Agent| Some((self.call_timeout?, agent.request("ping", json!({}))));
        let ping = seat.agent.borrow().as_ref().and_then(ping);
        Some(async move {
            let mut deadline = None;
            if let Some((call_timeout, mut ping)) = ping {
                let _ = tokio::time::timeout(self.limit, ping.ended()).await;
                deadline = Some(Instant::now() + call_timeout);
            }
            let ending = match tokio::time::timeout(self.limit, pending.ended()).await {
                Ok(Some(reply)) => self.judge(&marker, &reply),
                _ if seat.kills.get() != kills => Ending::Abandoned,
                _ => Ending::Stuck,
            };
            let right = matches!(ending, Ending::Right(_));
            self.records.push(Record {
                marker,
                is_click,
                lane,
                number,
                sent,
                deadline,
                ended: Instant::now(),
                ending,
            });
            right
        })
    }

    fn judge(&self, marker: &str, reply: &Reply) -> Ending {
        match reply.markers().as_slice() {
            [only] if *only == marker && !reply.is_error() => Ending::Right(
                reply
                    .path()
                    .map_or_else(|| self.path_seen_by_host(marker), str::to_owned),
            ),
            [] if reply.text().is_empty() => Ending::Failed {
                outcome: None,
                text: format!("{reply:?}"),
            },
            [] => Ending::Failed {
                outcome: reply.outcome().map(str::to_owned),
                text: reply.text(),
            },
            others => Ending::Wrong(others.join(", ")),
        }
    }

    /// Another relay does not say which path it took, but the host tells the extension.
    fn path_seen_by_host(&self, marker: &str) -> String {
        self.extension.calls.with(|calls| {
            let call = calls.iter().rev().find(|call| call.marker == marker);
            call.and_then(|call| call.request["path"].as_str())
                .unwrap_or_default()
                .to_owned()
        })
    }
}
