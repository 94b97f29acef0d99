//! Plays a scenario's steps against a loaded rig, and times what follows each.
//!
//! An expectation is timed from the last step that changed something. It is met when the slowest tab has met it.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::time::timeout;

use super::chaos;
use super::load::{Ending, Record, Traffic};
use super::report::{Event, Report, Times};
use super::rig::{Options, Rig};
use super::scenario::Scenario;
use super::second::SecondBrowser;
use super::step::{Action, Expectation, Leg, Step, duration};
use super::tally::{Rules, Tally};
use kit::{Extension, Journal};

/// How long a relay that stops goes on trying to tell its browser so.
const FAREWELL_TIME: Duration = Duration::from_millis(1500);

/// Runs one scenario.
pub async fn run(scenario: &Scenario, options: &Options) -> Report {
    let rig = Rig::start(scenario, options).await;
    let (seats, extension) = (rig.seats.clone(), rig.stage.extension.clone());
    let (records, stop) = (Journal::default(), Cell::new(false));
    let call_timeout = setting(scenario, "BRIDGE_CALL_TIMEOUT", 55);
    let traffic = Traffic {
        load: &scenario.load,
        seats: &seats,
        extension: &extension,
        records: &records,
        stop: &stop,
        limit: call_timeout + options.patience,
        call_timeout: scenario.client.is_some().then_some(call_timeout),
    };
    let began = Instant::now();
    let mut director = Director {
        scenario,
        options,
        rig,
        records: records.clone(),
        began,
        change: Change {
            at: began,
            is_fault: false,
            records: 0,
        },
        timeline: Vec::new(),
        times: Times::default(),
        faults: 0,
    };
    let mut load = std::pin::pin!(traffic.run().fuse());
    let played = tokio::select! {
        played = director.play() => played,
        () = &mut load => unreachable!("the load runs until it is stopped"),
    };
    stop.set(true);
    // After an event that never came, calls in flight would only add their own timeouts to the wait.
    if played.is_ok() {
        load.await;
    }
    director.report(played.err())
}

fn setting(scenario: &Scenario, name: &str, default_seconds: u64) -> Duration {
    let set = scenario
        .settings
        .get(name)
        .and_then(|value| duration(value).ok());
    set.unwrap_or(Duration::from_secs(default_seconds))
}

/// The first call whose ticket outlasts its deadline.
fn first_with_extra_time<'a>(records: &'a [Record], extension: &Extension) -> Option<&'a str> {
    let calls = extension.calls.all();
    let has_extra_time = |record: &&Record| {
        let copies = calls.iter().filter(|call| call.marker == record.marker);
        let mut expiries = copies.filter_map(|call| extension.expiry(call));
        record
            .deadline
            .is_some_and(|deadline| expiries.any(|at| at > deadline))
    };
    Some(&records.iter().find(has_extra_time)?.marker)
}

/// The last step that broke or mended something.
#[derive(Clone, Copy)]
struct Change {
    at: Instant,
    is_fault: bool,
    /// How many calls had ended by then.
    records: usize,
}

struct Director<'a> {
    scenario: &'a Scenario,
    options: &'a Options,
    rig: Rig,
    records: Journal<Record>,
    began: Instant,
    change: Change,
    timeline: Vec<Event>,
    times: Times,
    faults: usize,
}

impl Director<'_> {
    async fn play(&mut self) -> Result<(), String> {
        let path = self.scenario.transport.usual_path();
        let unserved = format!("no call was answered over the {path} path");
        for (number, seat) in self.rig.seats.iter().enumerate() {
            let agent = self.rig.start_relay(number).await?;
            // The first click must not be timed with the relay's start.
            if self.options.relay.is_none() {
                timeout(self.options.patience, agent.read_until_path(path))
                    .await
                    .map_err(|_| &unserved)?;
            }
            seat.agent.replace(Some(agent));
        }
        self.meet(Expectation::Path(path)).await.ok_or(unserved)?;
        self.note(Instant::now(), format!("calls flow over the {path} path"));
        if self.scenario.second_browser {
            self.rig.second = Some(SecondBrowser::open(&self.rig.stage.sandbox).await);
        }

        let mut rng = fastrand::Rng::with_seed(self.options.seed);
        let heartbeat = setting(self.scenario, "BRIDGE_HEARTBEAT", 1);
        for step in std::iter::repeat_n(&self.scenario.steps, self.scenario.repeat).flatten() {
            let steps = match step.action {
                Action::Chaos { faults, kills } => {
                    chaos::expand(faults, kills, self.scenario.transport, heartbeat, &mut rng)
                }
                _ => vec![step.clone()],
            };
            for plain in &steps {
                // Amid overlapping faults, a time would not be the time of any one.
                self.perform(plain, plain == step).await?;
            }
        }
        Ok(())
    }

    async fn perform(&mut self, step: &Step, timed: bool) -> Result<(), String> {
        let is_fault = matches!(
            step.action,
            Action::Break(..) | Action::Kill(_) | Action::Pause(_)
        );
        let change = Change {
            at: Instant::now(),
            is_fault,
            records: self.records.len(),
        };
        match step.action {
            Action::Break(leg, fault) => self.rig.damage(leg, fault).await,
            Action::Heal(leg) => self.rig.leg(leg).heal().await,
            Action::Kill(role) => self.rig.kill(role).await,
            Action::Start(role) => self.rig.restart(role).await?,
            Action::Stop => self.rig.stop_relay(),
            Action::Select => self.rig.select_second_browser().await,
            Action::Pause(role) => self.rig.set_paused(role, true),
            Action::Resume(role) => self.rig.set_paused(role, false),
            Action::Wait(time) => {
                tokio::time::sleep(time).await;
                return Ok(());
            }
            Action::Expect(expectation) => return self.expect(step, expectation, timed).await,
            Action::Chaos { .. } => unreachable!("chaos is expanded first"),
        }
        self.faults += usize::from(is_fault);
        self.change = change;
        self.note(change.at, step.text.clone());
        Ok(())
    }

    async fn expect(
        &mut self,
        step: &Step,
        expectation: Expectation,
        timed: bool,
    ) -> Result<(), String> {
        let patience = humantime::format_duration(self.options.patience);
        let met = self
            .meet(expectation)
            .await
            .ok_or(format!("`{}` was not met in {patience}", step.text))?;
        let took = met.saturating_duration_since(self.change.at).as_secs_f64() * 1000.0;
        let samples = match expectation {
            Expectation::Calls(_) | Expectation::End => return Ok(()),
            Expectation::Drop(_) => &mut self.times.detect_ms,
            Expectation::Path(_) if self.change.is_fault => &mut self.times.fail_over_ms,
            Expectation::Path(_) | Expectation::Service => &mut self.times.return_ms,
        };
        samples.extend(timed.then_some(took));
        self.note(met, format!("  {}: after {took:.0} ms", step.text));
        Ok(())
    }

    /// When the expectation came true, if it does.
    async fn meet(&mut self, expectation: Expectation) -> Option<Instant> {
        let since = self.change.at;
        match expectation {
            Expectation::Path(wanted) => self.on_every_tab(|_, path| path == wanted).await,
            Expectation::Service => self.on_every_tab(|record, _| record.sent >= since).await,
            Expectation::Drop(leg) => self.dropped(leg).await,
            Expectation::End => self.ended().await,
            Expectation::Calls(count) => {
                let from = self.records.len();
                for index in from..from + count {
                    timeout(self.options.patience, self.records.at(index))
                        .await
                        .ok()?;
                }
                Some(Instant::now())
            }
        }
    }

    async fn on_every_tab(&self, counts: impl Fn(&Record, &str) -> bool) -> Option<Instant> {
        let load = &self.scenario.load;
        let working = |lane: &usize| self.rig.seats[lane / load.tabs].is_working();
        let mut lacking: BTreeSet<_> = (0..load.agents * load.tabs).filter(working).collect();
        let all_answered = async {
            let mut index = self.change.records;
            loop {
                let record = self.records.at(index).await;
                if matches!(&record.ending, Ending::Right(path) if counts(&record, path)) {
                    lacking.remove(&record.lane);
                }
                if lacking.is_empty() {
                    return record.ended;
                }
                index += 1;
            }
        };
        timeout(self.options.patience, all_answered).await.ok()
    }

    async fn dropped(&mut self, leg: Leg) -> Option<Instant> {
        let (since, patience) = (self.change.at, self.options.patience);
        let diallers = if leg == Leg::Host {
            1
        } else {
            self.rig
                .seats
                .iter()
                .filter(|seat| seat.is_working())
                .count()
        };
        let proxy = self.rig.leg(leg);
        let closed = proxy.closed.whenever(diallers, |at| *at >= since);
        let redialled = proxy.dialled.whenever(diallers, |at| *at >= since);
        timeout(patience, async {
            tokio::select! { biased; at = closed => at, at = redialled => at }
        })
        .await
        .ok()
    }

    async fn ended(&mut self) -> Option<Instant> {
        let (agent, stopped_at) = self.rig.stopped.as_mut()?;
        let frames = &self.rig.stage.extension.others;
        let heard = frames.whenever(1, |frame| frame["type"] == "session_end");
        // On a very slow machine the relay's time can run out. It must not give up before that.
        let tried_in_vain = async {
            agent.process.exit().await;
            (stopped_at.elapsed() >= FAREWELL_TIME).then_some(())
        };
        let ended = async {
            tokio::select! { _ = heard => {}, Some(()) = tried_in_vain => {} }
            Instant::now()
        };
        timeout(self.options.patience, ended).await.ok()
    }

    fn note(&mut self, at: Instant, what: String) {
        self.timeline.push(Event {
            at_ms: at.saturating_duration_since(self.began).as_millis(),
            what,
        });
    }

    fn report(mut self, unmet: Option<String>) -> Report {
        let records = self.records.all();
        for record in &records {
            if let Ending::Failed { outcome, .. } = &record.ending {
                let outcome = outcome.as_deref().unwrap_or("a failure");
                self.note(
                    record.ended,
                    format!("  {} ends as {outcome}", record.marker),
                );
            }
        }
        self.timeline.sort_by_key(|event| event.at_ms);
        let mut strays = Vec::new();
        for seat in self.rig.seats.iter() {
            let inbox = seat
                .agent
                .take()
                .map(|agent| agent.inbox.all())
                .unwrap_or_default();
            strays.extend(
                inbox
                    .iter()
                    .filter(|line| line.get("result").is_some())
                    .map(ToString::to_string),
            );
        }
        let rules = Rules {
            may_fail: self.scenario.may_fail,
            names_outcomes: self.options.relay.is_none(),
        };
        let (extension, second) = (&self.rig.stage.extension, self.rig.second.as_ref());
        let mut ran = extension.markers();
        ran.extend(second.into_iter().flat_map(SecondBrowser::markers));
        let mut tally = Tally::of(&records, &ran, &strays, rules);
        tally.broken.extend(unmet);
        if let Some(marker) = second.and_then(|second| second.first_stray(self.rig.free_since)) {
            tally
                .broken
                .push(format!("{marker} ran in another browser"));
        }
        if let Some(marker) = first_with_extra_time(&records, extension) {
            tally
                .broken
                .push(format!("{marker} could have started after its deadline"));
        }
        // Without its ticket a call could start after its deadline or its cancel.
        let calls = &extension.calls;
        let unticketed = calls.count(|call| call.request["record"].is_null());
        if rules.names_outcomes && unticketed > 0 {
            tally
                .broken
                .push(format!("{unticketed} calls were sent with no ticket"));
        }
        let usual = self.scenario.transport.usual_path();
        Report {
            scenario: self.scenario.name.clone(),
            about: self.scenario.about.clone(),
            served: records
                .iter()
                .any(|record| matches!(&record.ending, Ending::Right(path) if path == usual)),
            faults: self.faults,
            stderr: (!tally.broken.is_empty()).then(|| self.rig.stage.sandbox.logs()),
            tally,
            times: self.times,
            timeline: self.timeline,
        }
    }
}
