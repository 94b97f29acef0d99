//! `run_script`: takes the steps that a script asks for, one ordinary call each.
//!
//! A *run* is one script from its start to its end. For an agent it lasts as many calls as it needs:
//! it pauses between two steps when a call's time is nearly up (`pace`), and waits in its session
//! for `resume`. The shell's run never pauses, as each of its steps has a whole call's time.
//! `record` words the result.

mod pace;
mod record;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until, timeout_at};

use self::pace::Timing;
use self::record::Record;
use super::verb::{Given, Reader};
use super::{Session, SessionCall, ToolResult};
use crate::script::{Engine, Message, Thrown, VerbCall};
use crate::wire::TabId;

/// How many scripts may be running or paused at once. Each has a thread, and memory of its own.
const MOST_RUNS: usize = 16;
const PAUSED_FOR: Duration = Duration::from_secs(30 * 60);
const NAME_PREFIX: &str = "run_";

/// The room for running and paused scripts. Clones share it, as the sessions of one tenant do, so
/// that opening more sessions gives a tenant no more of the server's memory.
#[derive(Clone)]
pub(crate) struct RunSlots(Arc<Semaphore>);

/// A session's runs.
pub(super) struct Runs {
    slots: Arc<Semaphore>,
    table: Arc<Mutex<Table>>,
}

#[derive(Default)]
struct Table {
    /// By the number in their names.
    paused: BTreeMap<u64, Run>,
    latest_number: u64,
}

struct Run {
    engine: Engine,
    record: Record,
    /// The step that the script waits in, if it has not been taken.
    waiting: Option<Step>,
    /// The script's own default tab, so that other calls of the session cannot divert it.
    tab: Option<TabId>,
    slowest_step: Duration,
    /// The number in its name, from its first pause on.
    number: Option<u64>,
    paused_until: Option<Instant>,
    _slot: OwnedSemaphorePermit,
}

/// What a script returned, or what it threw.
type Ending = Result<Option<String>, Thrown>;

struct Step {
    call: VerbCall,
    line: Option<usize>,
    /// What its earlier tries took.
    tried_for: Duration,
}

impl Default for RunSlots {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_RUNS)))
    }
}

impl Runs {
    pub(super) fn new(RunSlots(slots): RunSlots) -> Self {
        let table = Arc::default();
        Self { slots, table }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The run that checked arguments of `run_script` ask for: a new one, or one that is paused.
    fn take(&self, args: &Value, tab: Option<TabId>) -> Result<Run, String> {
        match (
            args["code"].as_str(),
            args["resume"].as_str().filter(|name| !name.is_empty()),
        ) {
            (None | Some(""), Some(name)) => self.resume(name),
            (Some(code), None) => self.start(code, args.get("args").unwrap_or(&json!({})), tab),
            _ => Err("Give either `code`, or `resume` with the name of a paused run.".to_owned()),
        }
    }

    fn start(&self, code: &str, args: &Value, tab: Option<TabId>) -> Result<Run, String> {
        if self.slots.available_permits() == 0 {
            self.table().paused.pop_first();
        }
        let slot = self.slots.clone().try_acquire_owned();
        let slot = slot.map_err(|_| {
            format!("{MOST_RUNS} scripts are running or paused already. Wait for one to end.")
        })?;
        let engine = Engine::start(code.to_owned(), args);
        Ok(Run {
            engine: engine
                .map_err(|error| format!("The script's thread did not start: {error}."))?,
            record: Record::default(),
            waiting: None,
            tab,
            slowest_step: Duration::ZERO,
            number: None,
            paused_until: None,
            _slot: slot,
        })
    }

    fn resume(&self, name: &str) -> Result<Run, String> {
        let mut table = self.table();
        let number = name
            .trim()
            .strip_prefix(NAME_PREFIX)
            .and_then(|digits| digits.parse().ok());
        number.and_then(|number| table.paused.remove(&number)).ok_or_else(|| {
            let names = Vec::from_iter(table.paused.keys().map(|number| format!("{NAME_PREFIX}{number}")));
            let paused = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            format!(
                "This session has no paused run {name:.32}: it is running, has ended, was cancelled or waited too long. \
                 Paused now: {paused}. Look at the page before you run its steps again."
            )
        })
    }

    fn pause(&self, mut run: Run, why: &str) -> ToolResult {
        let mut table = self.table();
        let number = *run.number.get_or_insert_with(|| {
            table.latest_number += 1;
            table.latest_number
        });
        let ends = *run.paused_until.insert(Instant::now() + PAUSED_FOR);
        let result = run.record.paused(
            why,
            &format!("{NAME_PREFIX}{number}"),
            PAUSED_FOR.as_secs() / 60,
        );
        table.paused.insert(number, run);
        let table = Arc::downgrade(&self.table);
        tokio::spawn(async move {
            sleep_until(ends).await;
            let table = table.upgrade()?;
            table
                .lock()
                .ok()?
                .paused
                .retain(|_, run| run.paused_until > Some(ends));
            Some(())
        });
        result
    }
}

impl Run {
    /// The script's next step, or its ending. Cancel-safe. With no `print`, lines go in the result.
    async fn next_step(
        &mut self,
        mut print: Option<&mut (dyn FnMut(&str) + Send)>,
    ) -> Result<Step, Ending> {
        loop {
            if let Some(step) = self.waiting.take() {
                return Ok(step);
            }
            match self.engine.next().await {
                Message::Print(line) => match &mut print {
                    Some(print) => print(&line),
                    None => self.record.print(&line),
                },
                Message::End(ending) => return Err(ending),
                Message::Step {
                    function,
                    values,
                    line,
                } => match values.and_then(|values| VerbCall::of_function(&function, values)) {
                    Ok(call) => {
                        self.waiting = Some(Step {
                            call,
                            line,
                            tried_for: Duration::ZERO,
                        })
                    }
                    Err(problem) => self
                        .engine
                        .answer(&json!({"error": problem, "outcome": "not_sent"})),
                },
            }
        }
    }

    /// The script's result. `listing` is awaited only if that is to show the start of a new page.
    async fn end(
        &mut self,
        ending: Ending,
        listing: impl Future<Output = ToolResult>,
    ) -> ToolResult {
        match ending {
            Ok(value) => {
                if self.record.wants_listing(value.as_deref()) {
                    self.record.listed(listing.await);
                }
                self.record.returned(value)
            }
            Err(thrown) => self.record.threw(thrown),
        }
    }

    /// Gives the script its step's result, or keeps the step for another try.
    fn took(&mut self, mut step: Step, result: ToolResult, timing: Timing) {
        if pace::tries_again(&mut step.call, &result, timing) {
            step.tried_for += timing.took;
            self.waiting = Some(step);
            return;
        }
        self.slowest_step = self.slowest_step.max(timing.took);
        self.record.ended(&step.call, step.line, &result);
        if result.is_error {
            let earlier = match step.tried_for.as_secs() {
                0 => String::new(),
                seconds => format!(", which had waited {seconds} s already"),
            };
            let error = format!("{}{earlier}: {}", step.call.label, result.text());
            self.engine
                .answer(&json!({"error": error, "outcome": result.outcome}));
        } else {
            let mut given = Given::of(step.call.gives, result, self.tab);
            self.record.gave(&step.call, step.line, &mut given);
            self.engine
                .answer(&Value::from_iter([("value", given.value)]));
        }
    }
}

impl SessionCall<'_> {
    /// Takes a script as far as this call's time allows.
    pub(super) async fn run_script(&self, args: &Value) -> ToolResult {
        self.advance(args).await.unwrap_or_else(|end| end)
    }

    /// `Ok` is the result of a pause, and `Err` that of an end.
    async fn advance(&self, args: &Value) -> Result<ToolResult, ToolResult> {
        const OUT_OF_TIME: &str = "as the call's time is nearly up.";
        let (runs, call_timeout) = (&self.session.runs, self.session.settings().call_timeout);
        let tab = self.session.known.borrow().used.last();
        let mut run = runs.take(args, tab).map_err(ToolResult::not_sent)?;
        run.slowest_step = Duration::ZERO;
        let mut is_first = true;
        // A script that is still computing at the deadline gets no further than its next step.
        while let Ok(next) = timeout_at(self.deadline, run.next_step(None)).await {
            let step = match next {
                Ok(step) => step,
                Err(ending) => {
                    let mut tab = run.tab;
                    let listing = self.verb_step(VerbCall::listing(), Reader::Script, &mut tab);
                    return Err(run.end(ending, listing).await);
                }
            };
            let began = Instant::now();
            let had = self.deadline - began;
            if !is_first && pace::should_pause(had, call_timeout, run.slowest_step) {
                run.waiting = Some(step);
                break;
            }
            let result = self
                .verb_step(step.call.clone(), Reader::Script, &mut run.tab)
                .await;
            let why = result.is_error.then(|| {
                let text = result.text();
                let reason = text
                    .split_inclusive(". ")
                    .next()
                    .unwrap_or_default()
                    .trim_end();
                format!("as {} needs more time. {reason:.300}", step.call.label)
            });
            let timing = Timing {
                took: began.elapsed(),
                had,
                had_all: is_first,
                before: step.tried_for,
            };
            run.took(step, result, timing);
            if let Some(why) = why.filter(|_| run.waiting.is_some()) {
                return Ok(runs.pause(run, &why));
            }
            is_first = false;
        }
        Ok(runs.pause(run, OUT_OF_TIME))
    }
}

impl Session {
    /// Runs a script with no limit on its length, until it ends or `stop` does. `args` are the
    /// checked arguments of `run_script`, and `print` gets each line as it is printed.
    pub(crate) async fn run_script_to_end(
        &self,
        args: &Value,
        mut print: Option<&mut (dyn FnMut(&str) + Send)>,
        mut report: impl FnMut(String),
        stop: impl Future<Output = ()>,
    ) -> ToolResult {
        let mut run = match self.0.runs.take(args, None) {
            Ok(run) => run,
            Err(reason) => return ToolResult::not_sent(reason),
        };
        let had = self.0.settings().call_timeout;
        let mut stop = std::pin::pin!(stop);
        let stopped = |line| Thrown {
            message: "tabrelay was stopped.".to_owned(),
            line,
        };
        loop {
            let print = print.as_mut().map(|print| &mut **print as _);
            let step = tokio::select! {
                biased;
                () = &mut stop => return run.record.threw(stopped(None)),
                next = run.next_step(print) => match next {
                    Ok(step) => step,
                    Err(ending) => {
                        let listing = async {
                            tokio::select! {
                                result = self.take_step(VerbCall::listing(), Reader::Script, report) => result,
                                () = stop => ToolResult::stopped(),
                            }
                        };
                        return run.end(ending, listing).await;
                    }
                },
            };
            let began = Instant::now();
            let result = tokio::select! {
                result = self.take_step(step.call.clone(), Reader::Script, &mut report) => result,
                () = &mut stop => {
                    run.record.ended(&step.call, step.line, &ToolResult::stopped());
                    return run.record.threw(stopped(step.line));
                }
            };
            run.tab = self.current_tab();
            let timing = Timing {
                took: began.elapsed(),
                had,
                had_all: true,
                before: step.tried_for,
            };
            run.took(step, result, timing);
        }
    }
}
