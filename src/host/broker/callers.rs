//! Frames from relays and other clients.

use bytes::Bytes;

use super::jobs::Waiter;
use super::remote::Machine;
use super::{Broker, Caller, Conn, Output};
use crate::host::incoming::{CallCopy, Incoming};
use crate::host::ledger::Admission;
use crate::rules::{Rule, keeps};
use crate::wire::{Answer, Dialect, Identity, Json, Object, Outcome, PONG, Reply, control, limits};

impl Broker {
    pub(crate) fn handle_opened(&mut self, conn: Conn, dialect: Dialect) {
        self.callers.insert(
            conn,
            Caller {
                dialect,
                machine: None,
                is_relay: false,
                question: None,
            },
        );
        if dialect == Dialect::Socket {
            self.tell_stock_extension("mcp_connected");
        }
    }

    pub(crate) fn handle_closed(&mut self, conn: Conn, now: u64) {
        if self
            .callers
            .remove(&conn)
            .is_some_and(|caller| caller.dialect == Dialect::Socket)
        {
            self.tell_stock_extension("mcp_disconnected");
        }
        self.recent_sessions.handle_closed(conn);
        self.owners.handle_closed(conn);
        self.pieces.handle_closed(conn);
        self.forget_waiter(conn);
        self.start_jobs(now);
    }

    /// The companion has no use for this news, which would wake it twice for each shell command.
    fn tell_stock_extension(&mut self, news: &str) {
        if self.extension.companion.is_none() {
            self.send_to_extension(&Object::of_type(news));
        }
    }

    /// A slow frame is still coming in, and its sender's probe is stuck behind it.
    pub(crate) fn handle_slow_frame(&mut self, conn: Conn) {
        if self
            .callers
            .get(&conn)
            .is_some_and(|caller| caller.is_relay)
        {
            self.outputs.push_back(Output::ToCaller(conn, PONG));
        }
    }

    /// A local frame past the limit; `head` is its start.
    pub(crate) fn handle_oversize(&mut self, conn: Conn, len: usize, head: &Bytes, now: u64) {
        let why = format!(
            "the request is {len} bytes, past the limit of {} MiB",
            limits::REQUEST >> 20
        );
        self.take(conn, Incoming::unreadable(head, why), now);
    }

    pub(crate) fn handle_bytes(&mut self, conn: Conn, frame: &Bytes, now: u64) {
        match Object::parse(frame) {
            Ok(frame) => self.handle_frame(conn, &frame, now),
            Err(_) => self.take(
                conn,
                Incoming::unreadable(frame, "the frame is not a JSON object".into()),
                now,
            ),
        }
    }

    pub(crate) fn handle_frame(&mut self, conn: Conn, frame: &Object, now: u64) {
        if let Some(caller) = self.callers.get(&conn) {
            self.take(
                conn,
                Incoming::parse(frame, caller.dialect, &self.listed_id()),
                now,
            );
        }
    }

    /// Tells local callers who this is, now that it is known or has changed.
    pub(super) fn announce(&mut self, now: u64) {
        self.outputs.push_back(Output::Identified);
        let local = self
            .callers
            .iter()
            .filter(|(_, caller)| caller.dialect == Dialect::Socket);
        for conn in local.map(|(conn, _)| *conn).collect::<Vec<_>>() {
            self.introduce(conn, now);
        }
    }

    fn introduce(&mut self, conn: Conn, now: u64) {
        let info = self.info(conn, now);
        let Some(caller) = self
            .callers
            .get_mut(&conn)
            .filter(|_| self.extension.is_settled())
        else {
            return;
        };
        match caller.question.take() {
            Some(params) => self
                .outputs
                .push_back(Output::ToCaller(conn, Identity::reply(&info, &params))),
            None if caller.is_relay => self.answer(conn, None, &Answer::Host(info.into())),
            None => {}
        }
    }

    fn take(&mut self, conn: Conn, incoming: Incoming, now: u64) {
        let Some(caller) = self.callers.get_mut(&conn) else {
            return;
        };
        match incoming {
            Incoming::Nothing => {}
            Incoming::Bad(id, why) => self.answer(conn, id.as_ref(), &Answer::Refused(why)),
            Incoming::Identity(params) => {
                caller.is_relay |= params.raw("tabrelay").is_some();
                caller.question = Some(params);
                self.introduce(conn, now);
            }
            Incoming::Remote(name) => self.handle_remote(
                conn,
                Machine {
                    name,
                    ..Machine::default()
                },
            ),
            Incoming::Call(mut call) => {
                caller.is_relay |= call.from_relay && caller.dialect == Dialect::Socket;
                if let Some(tag) = caller.machine.as_ref().and_then(|far| far.tag.as_ref()) {
                    call.confine_to(tag);
                }
                let local = Some(conn).filter(|_| caller.dialect == Dialect::Socket);
                if let Some(process) = call.process {
                    self.owners.handle_heard(process, local);
                }
                if let Some(ticket) = &mut call.ticket {
                    self.to_own_clock(ticket);
                }
                let id = call.id.clone();
                if let Some(answer) = self.take_call(conn, *call, now) {
                    self.answer(conn, id.as_ref(), &answer);
                }
                self.start_jobs(now);
            }
        }
    }

    /// Returns the answer, if there is one at once.
    fn take_call(&mut self, conn: Conn, call: CallCopy, now: u64) -> Option<Answer> {
        if let Some(answer) = self.pieces.handle_call(conn, &call, now) {
            return Some(answer);
        }
        let reply = |content| Some(Answer::Reply(Reply::new(content, false)));
        match call.tool.as_str() {
            // The epoch is not known yet. The caller is told as soon as it is.
            control::PROBE if call.from_relay && !self.extension.is_settled() => return None,
            control::PROBE if call.from_relay => {
                return Some(Answer::Host(self.info(conn, now).into()));
            }
            // Whatever took the field off the probe would take tickets off calls.
            control::PROBE => return reply(Json::NULL),
            control::STATUS => return reply(Json::of(self.status(now))),
            control::END_SESSION => {
                self.end_session(&call.scope?.session_id);
                return reply(Json::NULL);
            }
            _ => {}
        }
        let admission = match &call.ticket {
            Some(ticket)
                if keeps(Rule::OtherConnectionIsRefused)
                    && !self.succession.is_meant_for(ticket, conn) =>
            {
                Admission::TurnAway
            }
            Some(ticket) => self.ledger.admit(ticket, now),
            None => Admission::New,
        };
        let is_cancel = call.tool == control::CANCEL;
        let ticket = call.ticket.clone();
        let refusal = match admission {
            Admission::TurnAway => return Some(Answer::Bounced),
            Admission::Expired => return Some(Answer::Expired),
            Admission::Drop => return None,
            Admission::NoRoom(why) => return Some(Answer::Refused(why)),
            Admission::Finished(_) if is_cancel => return reply(Json::NULL),
            Admission::Finished(answer) => return Some(answer),
            Admission::Open(job) if is_cancel => {
                self.cancel(job);
                return reply(Json::NULL);
            }
            Admission::Open(job) => {
                self.join(job, Waiter::of(conn, &call));
                return None;
            }
            Admission::New if is_cancel && !keeps(Rule::CancelMarksAnUnseenCall) => {
                return reply(Json::NULL);
            }
            Admission::New if is_cancel => {
                Answer::Failed(Outcome::NotSent, "it was cancelled".into())
            }
            Admission::New => {
                let why = self
                    .pieces
                    .fill(call)
                    .and_then(|call| self.queue(conn, call, now))
                    .err()?;
                self.succession.refusal(why)
            }
        };
        if let Some(ticket) = &ticket {
            self.ledger.close(ticket, &refusal);
        }
        Some(refusal)
    }
}
