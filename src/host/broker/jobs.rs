//! A call's life in the host: queued, running, finished.

use serde::{Deserialize, Serialize};

use super::remote::Machine;
use super::{Broker, Conn, Output};
use crate::host::incoming::CallCopy;
use crate::host::recent_sessions::Visit;
use crate::host::scheduler::JobId;
use crate::rules::{Rule, keeps};
use crate::wire::{Answer, Json, Object, Outcome, Path, Process, TabId, Ticket, tabs_named_in};

/// How long a call with no ticket may wait to start, in milliseconds; a stock client waits as long.
const UNTICKETED: u64 = 60_000;
/// How long past its expiry a running call keeps its tab. The relay's deadline is within this.
const GRACE: u64 = 1500;
/// How long a call waits before its caller is told why.
const EXPLAIN_AFTER: u64 = 500;

/// One that gets a call's result.
pub(super) struct Waiter {
    conn: Conn,
    id: Option<Json>,
    copy: u32,
    wants_progress: bool,
}

impl Waiter {
    pub(super) fn of(conn: Conn, call: &CallCopy) -> Self {
        Self {
            conn,
            id: call.id.clone(),
            copy: call.ticket.as_ref().map_or(0, |ticket| ticket.copy),
            wants_progress: call.from_relay,
        }
    }
}

pub(super) struct Job {
    pub(super) session: String,
    pub(super) path: Path,
    pub(super) machine: Option<Machine>,
    /// What the extension last said that it waits for.
    pub(super) progress: Option<String>,
    /// It came through a bridge whose agents have been shut out since.
    pub(super) has_lost_access: bool,
    ticket: Option<Ticket>,
    expires: u64,
    waiters: Vec<Waiter>,
    /// There until it starts.
    request: Option<Unstarted>,
    /// When to say what it waits for, unless that has been said.
    explain_at: Option<u64>,
}

/// What a successor needs to know of a call. The extension hands it back as it got it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// With `expires` on the epoch's clock.
    pub(super) ticket: Ticket,
    pub(super) session: String,
    pub(super) path: Path,
    pub(super) machine: Option<Machine>,
    pub(super) tabs: Vec<TabId>,
}

/// What the extension is told of a call when it starts.
struct Unstarted {
    params: Object,
    tabs: Vec<TabId>,
    /// The process that its session ends with.
    owner: Option<Process>,
}

impl Job {
    /// A call that an earlier host started.
    pub(super) fn inherited(record: Record) -> Self {
        let Record {
            ticket,
            session,
            path,
            machine,
            ..
        } = record;
        Self {
            session,
            path,
            machine,
            progress: None,
            has_lost_access: false,
            expires: ticket.expires,
            ticket: Some(ticket),
            waiters: Vec::new(),
            request: None,
            explain_at: None,
        }
    }

    pub(super) fn is_resumable(&self) -> bool {
        self.ticket.is_some()
    }

    pub(super) fn is_running(&self) -> bool {
        self.request.is_none()
    }

    pub(super) fn deadline(&self) -> u64 {
        if self.is_running() {
            self.expires.saturating_add(GRACE)
        } else {
            self.explain_at
                .map_or(self.expires, |at| at.min(self.expires))
        }
    }
}

impl Broker {
    /// The call's id towards the extension. With the epoch in it, a reply that the extension owed
    /// to a host of another epoch matches nothing.
    pub(super) fn job_id(&self, job: JobId) -> String {
        format!("{}-{job}", self.setup.epoch)
    }

    pub(super) fn find_job(&self, id: &str) -> Option<JobId> {
        id.strip_prefix(&self.setup.epoch.0)?
            .strip_prefix('-')?
            .parse()
            .ok()
    }

    /// Queues a new call, or says why not.
    pub(super) fn queue(&mut self, conn: Conn, call: CallCopy, now: u64) -> Result<(), String> {
        self.extension.check_release()?;
        call.check_depth()?;
        let session = call.session(conn);
        let tabs = tabs_named_in(&call.args);
        if let Some(ticket) = &call.ticket
            && self.ledger.was_passed(ticket, &tabs)
        {
            return Err(
                "the host was restarted, and a later call on its tab has already run".into(),
            );
        }
        let caller = self.callers.get(&conn);
        let machine = caller.and_then(|caller| caller.machine.clone());
        let path = match machine {
            Some(_) => Path::Cloud,
            None => caller.map_or(Path::Local, |caller| caller.dialect.path()),
        };
        let owner = call.owner().map(|(session_id, process)| {
            self.owners.note(session_id, process);
            process
        });
        self.recent_sessions.note(
            session.clone(),
            Visit {
                conn,
                path,
                machine: machine.as_ref().map(|machine| machine.name.clone()),
                at: now,
            },
        );
        self.last_job += 1;
        let size = call.params.values().map(Json::size).sum();
        self.scheduler
            .push(&session, self.last_job, tabs.clone(), size)?;
        if let Some(ticket) = &call.ticket {
            self.ledger.open(ticket, self.last_job);
        }
        let job = Job {
            session,
            path,
            machine,
            progress: None,
            has_lost_access: false,
            expires: call
                .ticket
                .as_ref()
                .map_or(now + UNTICKETED, |ticket| ticket.expires),
            waiters: vec![Waiter::of(conn, &call)],
            ticket: call.ticket,
            request: Some(Unstarted {
                params: call.params,
                tabs,
                owner,
            }),
            explain_at: Some(now + EXPLAIN_AFTER),
        };
        self.jobs.insert(self.last_job, job);
        Ok(())
    }

    /// Another copy has come. Of two on one connection only the later is answered: the relay wrote it
    /// because it gave up on the other's route. Through a bridge, they can arrive in either order.
    pub(super) fn join(&mut self, job: JobId, waiter: Waiter) {
        let Some(Job {
            waiters,
            progress,
            has_lost_access,
            ..
        }) = self.jobs.get_mut(&job)
        else {
            return;
        };
        *has_lost_access = false;
        match waiters.iter_mut().find(|other| other.conn == waiter.conn) {
            Some(other) if other.copy > waiter.copy => {}
            Some(other) => *other = waiter,
            None => waiters.push(waiter),
        }
        if let Some(text) = progress.clone() {
            self.tell_progress(job, text);
        }
    }

    /// A connection has closed. Its queued calls go with it, unless they can be resumed.
    pub(super) fn forget_waiter(&mut self, conn: Conn) {
        self.jobs.retain(|id, job| {
            job.waiters.retain(|waiter| waiter.conn != conn);
            let wanted = job.is_running() || job.ticket.is_some() || !job.waiters.is_empty();
            if !wanted {
                self.scheduler.remove(&job.session, *id);
            }
            wanted
        });
    }

    /// A call that runs keeps its tab until the extension answers.
    pub(super) fn cancel(&mut self, id: JobId) {
        if self.jobs.get(&id).is_some_and(Job::is_running) {
            self.send_to_companion(&Object::of_type("cancel").with("tool_use_id", self.job_id(id)));
        } else if keeps(Rule::CancelStopsAQueuedCall) {
            self.refuse(id, "it was cancelled".into());
        }
    }

    pub(super) fn cancel_all(&mut self, chosen: impl Fn(&Job) -> bool) {
        let jobs = self.jobs.iter().filter(|(_, job)| chosen(job));
        for (id, is_running) in jobs
            .map(|(id, job)| (*id, job.is_running()))
            .collect::<Vec<_>>()
        {
            if is_running {
                self.cancel(id);
            } else {
                self.finish(id, &self.succession.refusal("its session has ended".into()));
            }
        }
    }

    pub(super) fn start_jobs(&mut self, now: u64) {
        // A call that no successor could take over is never held back for one.
        let is_held = self.succession.holds_calls() && self.jobs.values().all(Job::is_resumable);
        while self.extension.is_settled()
            && !is_held
            && (self.extension.echoes || self.slot.is_none())
            && let Some(id) = self.scheduler.start()
        {
            if let Err(why) = self.start(id, now) {
                self.refuse(id, why);
            }
        }
        self.send_pieces(now);
    }

    fn start(&mut self, id: JobId, now: u64) -> Result<(), String> {
        let tool_use_id = self.job_id(id);
        let (clock, sent_at) = (self.epoch_clock(now), self.wall_clock(now));
        let Some(job) = self.jobs.get_mut(&id) else {
            return Ok(());
        };
        if keeps(Rule::NothingStartsPastItsExpiry) && now >= job.expires {
            return Err("its time ran out before its turn came".into());
        }
        if job.has_lost_access {
            return Err("its access through the bridge ended before its turn came".into());
        }
        // The extension enforces this, and the stock one does not know the mark.
        let is_read_only = job.machine.as_ref().is_some_and(|far| far.read_only);
        if is_read_only && self.extension.companion.is_none() {
            return Err(
                "this machine is paired to read only, which takes tabrelay's own extension. Run \
                 `tabrelay setup` on the browser's machine"
                    .into(),
            );
        }
        let Some(Unstarted {
            params,
            tabs,
            owner,
        }) = job.request.take()
        else {
            return Ok(());
        };
        let params = params.with("tool_use_id", tool_use_id);
        let mut request = Object::of_type("tool_request").with("method", "execute_tool");
        if self.extension.companion.is_some() {
            let timeout = job.expires.saturating_sub(now);
            let ticket = job.ticket.clone().filter(|_| self.succession.is_lasting);
            let record = ticket.map(|ticket| Record {
                ticket: Ticket {
                    expires: ticket.expires.saturating_add(self.succession.clock_ahead),
                    ..ticket
                },
                session: job.session.clone(),
                path: job.path,
                machine: job.machine.clone(),
                tabs,
            });
            request = request
                .with("path", job.path)
                .with("timeout_ms", timeout)
                .with("sent_at", sent_at)
                .with("clock", clock)
                .with_raw(
                    "machine",
                    job.machine.as_ref().map(|far| Json::of(&far.name)),
                )
                .with_raw("read_only", is_read_only.then(|| Json::of(true)))
                .with_raw("owner", owner.map(Json::of))
                .with_raw("record", record.map(Json::of));
        }
        let frames = self
            .extension
            .frames(&request.with_raw("params", params.to_json()));
        let frames = frames.ok_or(
            "the request is past the limit of 1 MiB that this browser's extension can take",
        )?;
        self.outputs
            .extend(frames.into_iter().map(Output::ToExtension));
        self.slot = Some(id).filter(|_| !self.extension.echoes);
        if job.explain_at.is_none() {
            self.tell_progress(id, "running".into());
        }
        Ok(())
    }

    /// Ends the calls whose time is up, and tells those that wait what holds them up.
    pub(super) fn review_jobs(&mut self, now: u64) {
        let due = self.jobs.iter().filter(|(_, job)| now >= job.deadline());
        for id in due.map(|(id, _)| *id).collect::<Vec<_>>() {
            let holdup = self.holdup();
            let Some(job) = self.jobs.get_mut(&id) else {
                continue;
            };
            if job.is_running() {
                self.finish(
                    id,
                    &Answer::Failed(
                        Outcome::Unknown,
                        "the extension did not answer in time".into(),
                    ),
                );
            } else if now < job.expires {
                job.explain_at = None;
                self.tell_progress(id, holdup.into());
            } else if keeps(Rule::NothingStartsPastItsExpiry) {
                self.refuse(id, format!("its time ran out while it was {holdup}"));
            } else {
                job.expires = u64::MAX - GRACE;
            }
        }
    }

    fn holdup(&self) -> &'static str {
        if !self.extension.is_settled() {
            "waiting for the extension to start"
        } else if self.succession.holds_calls() {
            "waiting for tabrelay to be upgraded"
        } else if self.extension.echoes {
            "waiting for earlier calls on its tab"
        } else {
            "waiting for an earlier call that the extension has not answered; this extension takes one call at a \
             time, and reconnecting it clears a call that is stuck"
        }
    }

    pub(super) fn tell_progress(&mut self, id: JobId, text: String) {
        let progress = Answer::Progress(text);
        // A stock client takes any frame for its reply.
        let waiters = self.jobs.get(&id).into_iter().flat_map(|job| &job.waiters);
        for waiter in waiters.filter(|waiter| waiter.wants_progress) {
            if let Some(caller) = self.callers.get(&waiter.conn) {
                self.outputs.push_back(Output::ToCaller(
                    waiter.conn,
                    progress.to_frame(waiter.id.as_ref(), caller.dialect),
                ));
            }
        }
    }

    fn refuse(&mut self, id: JobId, why: String) {
        self.finish(id, &Answer::Failed(Outcome::NotSent, why));
    }

    pub(super) fn finish(&mut self, id: JobId, answer: &Answer) {
        let Some(job) = self.jobs.remove(&id) else {
            return;
        };
        self.scheduler.remove(&job.session, id);
        if let Some(ticket) = &job.ticket {
            self.ledger.close(ticket, answer);
        }
        for waiter in job.waiters {
            self.answer(waiter.conn, waiter.id.as_ref(), answer);
        }
    }
}
