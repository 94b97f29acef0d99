//! The promises, checked against what callers and browsers see.

use std::collections::BTreeSet;

use super::plan::{Plan, PlannedCall, client, content, session_id};
use crate::router::{Delivered, Failure, Seq};
use crate::wire::{Outcome, Ticket};

/// The broken promise, if there is one.
pub(super) type Judged<T = ()> = Result<T, String>;

/// How calls ended, to show that the schedules reach every kind of end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) replied: u64,
    /// Actions that got their reply after more than one copy.
    pub(super) resumed: u64,
    pub(super) not_sent: u64,
    pub(super) unknown: u64,
    pub(super) cancelled: u64,
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            replied: self.replied + other.replied,
            resumed: self.resumed + other.resumed,
            not_sent: self.not_sent + other.not_sent,
            unknown: self.unknown + other.unknown,
            cancelled: self.cancelled + other.cancelled,
        }
    }
}

struct Record {
    planned: PlannedCall,
    /// Its number in its relay, and its deadline, once it is made.
    made: Option<(Seq, u64)>,
    copies: u32,
    runs: u32,
    /// Until when the browser is busy with it.
    runs_until: u64,
    is_open: bool,
    /// Why it must never start from now on.
    barred: Option<&'static str>,
}

pub(super) struct Judge {
    calls: Vec<Record>,
    timeout: u64,
    must_succeed: bool,
    /// The sessions that have run a call and ended, and whose browsers have not heard so.
    unheard_ends: BTreeSet<String>,
    pub(super) tally: Tally,
}

fn ensure(holds: bool, call: usize, broken: &str) -> Judged {
    if holds {
        Ok(())
    } else {
        Err(format!("call {call} {broken}"))
    }
}

impl Judge {
    pub(super) fn new(plan: &Plan) -> Self {
        let record = |planned: &PlannedCall| Record {
            planned: *planned,
            made: None,
            copies: 0,
            runs: 0,
            runs_until: 0,
            is_open: false,
            barred: None,
        };
        Self {
            calls: plan.calls.iter().map(record).collect(),
            timeout: plan.timeout - plan.queued,
            unheard_ends: BTreeSet::new(),
            must_succeed: plan.must_succeed,
            tally: Tally::default(),
        }
    }

    pub(super) fn made(&mut self, call: usize, seq: Seq, now: u64) {
        (self.calls[call].made, self.calls[call].is_open) = (Some((seq, now + self.timeout)), true);
    }

    /// Returns the call's number in its relay, if it is still open.
    pub(super) fn cancel(&mut self, call: usize) -> Option<Seq> {
        let record = &mut self.calls[call];
        let (seq, _) = record
            .made
            .filter(|_| std::mem::take(&mut record.is_open))?;
        self.tally.cancelled += 1;
        Some(seq)
    }

    fn by_ticket(&mut self, ticket: &Ticket) -> &mut Record {
        let named = |record: &&mut Record| {
            record.made.is_some_and(|(seq, _)| seq == ticket.seq)
                && client(record.planned.relay) == ticket.client
        };
        self.calls
            .iter_mut()
            .find(named)
            .expect("a ticket is for a call")
    }

    pub(super) fn written(&mut self, ticket: &Ticket) {
        self.by_ticket(ticket).copies += 1;
    }

    pub(super) fn host_has_cancel(&mut self, ticket: &Ticket) {
        let record = self.by_ticket(ticket);
        // A read may have copies with other hosts, which the cancel does not reach.
        if !record.planned.is_read {
            record.barred = Some("started after the host had its cancel");
        }
    }

    /// The extension has stopped all that it was running.
    pub(super) fn interrupted(&mut self, host: usize) {
        let calls = self
            .calls
            .iter_mut()
            .filter(|call| call.planned.host == host);
        calls.for_each(|call| call.runs_until = 0);
    }

    /// A browser starts the call. Returns how long it takes.
    pub(super) fn ran(&mut self, call: usize, host: usize, now: u64) -> Judged<u64> {
        let Record {
            planned,
            made,
            runs,
            barred,
            ..
        } = self.calls[call];
        let (seq, deadline) = made.expect("a call that runs was made");
        ensure(planned.host == host, call, "ran in another browser")?;
        ensure(planned.is_read || runs == 0, call, "ran twice")?;
        ensure(now <= deadline, call, "started after its deadline")?;
        ensure(barred.is_none(), call, barred.unwrap_or_default())?;
        let overtook = |other: &Record| {
            let lane = |call: PlannedCall| (call.relay, call.host, call.tab, call.is_read);
            lane(other.planned) == lane(planned)
                && other.runs > 0
                && other.made.is_some_and(|(later, _)| later > seq)
        };
        ensure(
            planned.is_read || !self.calls.iter().any(overtook),
            call,
            "ran after a later action on its tab",
        )?;
        let shares_its_tab = |other: &Record| {
            (other.planned.host, other.planned.tab) == (host, planned.tab) && now < other.runs_until
        };
        ensure(
            !self.calls.iter().any(shares_its_tab),
            call,
            "started while another ran on its tab",
        )?;
        self.calls[call].runs += 1;
        self.calls[call].runs_until = now + planned.takes;
        Ok(planned.takes)
    }

    pub(super) fn ended(
        &mut self,
        relay: usize,
        seq: Seq,
        result: Result<Delivered, Failure>,
        now: u64,
    ) -> Judged {
        self.check_deadlines(now)?;
        let named = |record: &Record| {
            record.planned.relay == relay && record.made.is_some_and(|(own, _)| own == seq)
        };
        let call = self
            .calls
            .iter()
            .position(named)
            .expect("a call that ends was made");
        let record = &mut self.calls[call];
        ensure(std::mem::take(&mut record.is_open), call, "ended twice")?;
        match result {
            Ok(delivered) => {
                self.tally.replied += 1;
                self.tally.resumed += u64::from(record.copies > 1 && !record.planned.is_read);
                ensure(
                    delivered.reply.content.parse().ok() == Some(content(call)),
                    call,
                    "got another call's reply",
                )
            }
            Err(failure) if self.must_succeed => Err(format!(
                "call {call} failed though its epoch went on: {failure}"
            )),
            Err(failure) if failure.outcome == Outcome::NotSent => {
                self.tally.not_sent += 1;
                record.barred = Some("started after it was reported as not sent");
                ensure(record.runs == 0, call, "ran, and was reported as not sent")
            }
            Err(_) => {
                self.tally.unknown += 1;
                ensure(
                    record.copies > 0,
                    call,
                    "was never written, and was reported as unknown",
                )
            }
        }
    }

    pub(super) fn sessions_ended(&mut self, relay: usize) {
        let ran = self.calls.iter().filter(|call| call.runs > 0);
        let own = ran.filter(|call| call.planned.relay == relay);
        self.unheard_ends
            .extend(own.map(|call| session_id(relay, call.planned.host)));
    }

    pub(super) fn heard_end(&mut self, session_id: &str) {
        self.unheard_ends.remove(session_id);
    }

    pub(super) fn at_rest(&self) -> Judged<Tally> {
        match self.unheard_ends.first() {
            Some(session) => Err(format!("the end of session {session} was lost")),
            None => Ok(self.tally),
        }
    }

    pub(super) fn check_deadlines(&self, now: u64) -> Judged {
        let late = |record: &Record| {
            record.is_open && record.made.is_some_and(|(_, deadline)| now > deadline)
        };
        self.calls.iter().position(late).map_or(Ok(()), |call| {
            ensure(false, call, "is open past its deadline")
        })
    }
}
