//! Taking turns on a stock host whose extension echoes no ids. Plain state on injected time.
//!
//! That host sends every reply to every client, and nothing in a reply says whose it is. So relays
//! keep to one call at a time between them: a relay wins the socket's lock, opens a new connection
//! (an older one may still hold the last turn's reply), writes one call, and keeps the lock until
//! the reply comes, even if nobody waits for it any more.
//!
//! A relay that is killed in its turn leaves a mark, and its reply is still owed. Each relay keeps
//! its last connection open and counts the replies on it, one for each turn. When the count reaches
//! the marked turn, the owed reply has been heard and the mark is cleared. Until then, or for five
//! minutes, no call is written.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytes::Bytes;

use crate::link::{Command, Event, RouteNo, Trouble};
use crate::wire::{Answer, Identity, Object};

/// How long a reply can be owed.
pub(super) const MARK_LIFE: Duration = Duration::from_secs(300);
/// How long a call waits for an owed reply before it fails.
const OWED_WAIT: Duration = Duration::from_secs(1);
/// The one mix of parts in which a reply's owner cannot be proved.
const UNPROVEN_MIX: &str = "This browser's extension does not say which call a reply is for, and the stock host sends \
    every reply to every client. tabrelay's relays take turns, but if another program uses the same browser, a \
    reply could be its. Update the extension, or run `tabrelay setup --replace-stock-host`.";

/// What the driver must do, each to its end before the next.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Start waiting for the lock, and call [`TurnTaker::handle_locked`] on winning it.
    Lock,
    Unlock,
    /// Count a new turn in the locked file, and mark its reply as owed.
    Mark,
    ClearMark,
    /// Open a new connection in place of the last one.
    Connect,
    Write(Bytes),
    Report(Event),
}

#[derive(Debug, PartialEq, Eq)]
enum Phase {
    Idle,
    Locking,
    /// Under the lock, waiting for the reply to the turn that a killed relay marked.
    Settling {
        marked: u64,
        until: Instant,
    },
    /// Under the lock, waiting for the router to use the turn or release it.
    Offered,
    /// Under the lock, waiting for the reply to the copy with this id.
    Calling(String),
}

pub(crate) struct TurnTaker {
    no: RouteNo,
    phase: Phase,
    /// The last turn whose reply has come, once there is a connection to count on.
    heard: Option<u64>,
    /// Whether a call waits for a turn.
    wanted: bool,
    actions: VecDeque<Action>,
}

impl TurnTaker {
    /// The first turn is taken unasked, to start counting.
    pub(crate) fn new(no: RouteNo) -> Self {
        Self {
            no,
            phase: Phase::Locking,
            heard: None,
            wanted: false,
            actions: [Action::Lock].into(),
        }
    }

    pub(crate) fn poll(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    /// Whether a reply is owed to this relay, so that it must keep the lock even if it is ending.
    pub(crate) fn is_calling(&self) -> bool {
        matches!(self.phase, Phase::Calling(_))
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        match self.phase {
            Phase::Settling { until, .. } => Some(until),
            _ => None,
        }
    }

    pub(crate) fn handle_command(&mut self, command: Command) {
        match (command, &self.phase) {
            (Command::Send(_, request), Phase::Offered) => {
                self.actions
                    .extend([Action::Mark, Action::Write(request.to_local())]);
                self.phase = Phase::Calling(request.id);
            }
            (Command::Send(_, request), _) => {
                self.report(Event::Answer(request.id, Answer::Bounced))
            }
            (Command::Release(_), Phase::Offered) => self.pass_turn_on(),
            (Command::Prepare(_), phase) => {
                self.wanted = true;
                if *phase == Phase::Idle {
                    self.lock_if_wanted();
                }
            }
            _ => {}
        }
    }

    /// The lock is won. Its file counts `turns`, and says for how long the last one's reply has
    /// been owed, if it is.
    pub(crate) fn handle_locked(&mut self, turns: u64, owed_for: Option<Duration>, now: Instant) {
        let Some(age) = owed_for else {
            return self.begin_turn(turns);
        };
        if self.heard.is_none() {
            self.actions.push_back(Action::Connect);
            self.heard = Some(turns.saturating_sub(1));
        }
        if age >= MARK_LIFE || self.heard >= Some(turns) {
            return self.settle(turns);
        }
        self.phase = Phase::Settling {
            marked: turns,
            until: now + OWED_WAIT,
        };
    }

    pub(crate) fn handle_frame(&mut self, frame: &Object) {
        match Answer::from_frame(frame).filter(|_| Identity::from_frame(frame).is_none()) {
            Some(Answer::Progress(_) | Answer::Prompt(_)) | None => {}
            Some(answer) => self.handle_reply(frame.get("tool_use_id"), answer),
        }
    }

    /// A reply to any relay's call has come, with this id if the extension echoed one.
    pub(crate) fn handle_reply(&mut self, id: Option<String>, answer: Answer) {
        self.heard = self.heard.map(|heard| heard + u64::from(id.is_none()));
        match &self.phase {
            Phase::Settling { marked, .. } if self.heard >= Some(*marked) => self.settle(*marked),
            Phase::Calling(ours) if id.as_ref().is_none_or(|id| id == ours) => {
                let answer = Event::Answer(ours.clone(), answer);
                if id.is_none() {
                    self.report(Event::Warning(UNPROVEN_MIX.into()));
                }
                self.report(answer);
                self.actions.push_back(Action::ClearMark);
                self.pass_turn_on();
            }
            _ => {}
        }
    }

    pub(crate) fn handle_timeout(&mut self, now: Instant) {
        if self.deadline().is_none_or(|until| now < until) {
            return;
        }
        if std::mem::take(&mut self.wanted) {
            let what = "a relay was killed during its call to this browser, whose extension does not say which \
                        call a reply is for, and that reply has not come yet";
            let advice = "Try again shortly; reconnecting the extension clears this at once.";
            self.report(Event::Blocked(self.no, Trouble::new(what, advice)));
        }
        self.pass_turn_on();
    }

    fn settle(&mut self, turns: u64) {
        self.actions.push_back(Action::ClearMark);
        self.begin_turn(turns);
    }

    fn begin_turn(&mut self, turns: u64) {
        self.actions.push_back(Action::Connect);
        self.heard = Some(turns);
        if std::mem::take(&mut self.wanted) {
            self.phase = Phase::Offered;
            self.report(Event::Ready(self.no));
        } else {
            self.pass_turn_on();
        }
    }

    fn pass_turn_on(&mut self) {
        self.actions.push_back(Action::Unlock);
        self.phase = Phase::Idle;
        self.lock_if_wanted();
    }

    fn lock_if_wanted(&mut self) {
        if self.wanted {
            self.phase = Phase::Locking;
            self.actions.push_back(Action::Lock);
        }
    }

    fn report(&mut self, event: Event) {
        self.actions.push_back(Action::Report(event));
    }
}
