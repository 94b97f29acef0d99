//! Large replies and uploads of remote relays, in pieces, so that none holds up another call. Plain
//! state on the host's clock.
//!
//! A relay asks for this in its ticket. Everything here is a call or an answer to one, so it crosses
//! any link, and any bridge of ours routes it unchanged. Other callers get whole frames.
//!
//! `replies` sends, and `uploads` receives.

mod replies;
#[cfg(test)]
mod tests;
mod uploads;

use std::collections::HashMap;

use bytes::Bytes;

use self::replies::{CopyId, Outgoing, Recipient, Replies};
use self::uploads::Uploads;
use super::{Broker, Conn, Output};
use crate::host::incoming::CallCopy;
use crate::wire::pieces::{Prefix, UploadPiece};
use crate::wire::{Answer, Json, Reply, control, window};

/// The most copies whose terms are remembered. Any more get whole replies.
const MAX_ASKS: usize = 16_384;
/// No answer comes later than this after a ticket's expiry, in milliseconds.
const ANSWER_GRACE: u64 = 10_000;

/// A copy that asked for its reply in pieces, and has had no answer yet.
struct Ask {
    copy: CopyId,
    have: Option<Prefix>,
    until: u64,
}

#[derive(Default)]
pub(super) struct Pieces {
    /// By connection and `tool_use_id`.
    asks: HashMap<(Conn, Bytes), Ask>,
    next_sweep: u64,
    replies: Replies,
    uploads: Uploads,
}

impl Pieces {
    /// When [`Broker::send_pieces`] has something to do though nothing has happened.
    pub(super) fn deadline(&self) -> Option<u64> {
        let deadlines = [self.replies.deadline(), self.uploads.deadline()];
        deadlines.into_iter().flatten().min()
    }

    #[cfg(test)]
    pub(super) fn is_at_rest(&self) -> bool {
        self.replies.is_empty() && self.uploads.is_empty()
    }

    /// Sees every call first. Returns the answer to one that only carries or acknowledges a piece.
    pub(super) fn handle_call(&mut self, conn: Conn, call: &CallCopy, now: u64) -> Option<Answer> {
        let content = match call.tool.as_str() {
            control::ACK => call.args.parse().ok().map(|ack| {
                self.replies.handle_ack(conn, ack, now);
                Ok(Json::NULL)
            }),
            control::UPLOAD => UploadPiece::from_args(&call.args)
                .map(|piece| self.uploads.handle_piece(piece, now).map(Json::of)),
            _ => {
                self.note_copy(conn, call, now);
                return None;
            }
        };
        Some(match content {
            Some(Ok(content)) => Answer::Reply(Reply::new(content, false)),
            Some(Err(why)) => Answer::Refused(why),
            None => Answer::Refused(format!("the arguments of {} cannot be read", call.tool)),
        })
    }

    fn note_copy(&mut self, conn: Conn, call: &CallCopy, now: u64) {
        let Some(ticket) = &call.ticket else {
            return;
        };
        let copy = CopyId {
            client: ticket.client.clone(),
            seq: ticket.seq,
            copy: ticket.copy,
        };
        self.replies.drop_earlier_copies(&copy);
        self.uploads.drop_below(&ticket.client, ticket.floor);
        if now >= self.next_sweep {
            self.asks.retain(|_, ask| now < ask.until);
            self.next_sweep = now + ANSWER_GRACE;
        }
        if let (Some(terms), Some(id)) = (&ticket.pieces, &call.id)
            && self.asks.len() < MAX_ASKS
        {
            let ask = Ask {
                copy,
                have: terms.have.clone(),
                until: ticket.expires.saturating_add(ANSWER_GRACE),
            };
            // A copy, since the id shares its bytes with the whole frame.
            self.asks
                .insert((conn, Bytes::copy_from_slice(id.as_bytes())), ask);
        }
    }

    /// Gives a new call the arguments that were uploaded for it, or says why it cannot run.
    pub(super) fn fill(&mut self, mut call: CallCopy) -> Result<CallCopy, String> {
        let ticket = call.ticket.as_ref();
        if let Some(ticket) = ticket.filter(|it| it.pieces.as_ref().is_some_and(|it| it.uploaded)) {
            let args = self.uploads.take(ticket);
            call.args = args.ok_or("its arguments were sent in pieces, and not all arrived")?;
            call.params.set_raw("args", call.args.clone());
        }
        Ok(call)
    }

    /// Sees every answer first. Returns true if it has taken the answer, to send in its turn.
    pub(super) fn hold(&mut self, conn: Conn, id: Option<&Json>, answer: &Answer) -> bool {
        let Some(id) = id.filter(|_| !matches!(answer, Answer::Progress(_))) else {
            return false;
        };
        match (self.asks.remove(&(conn, id.clone().into_bytes())), answer) {
            (Some(ask), Answer::Reply(reply)) if window::is_large(reply.content.size()) => {
                let to = Recipient {
                    conn,
                    id: id.clone(),
                    copy: ask.copy,
                };
                let start = ask.have.map_or(0, |it| it.end_in(reply.content.as_str()));
                self.replies.add(to, reply.clone(), start)
            }
            _ => false,
        }
    }

    pub(super) fn handle_closed(&mut self, conn: Conn) {
        self.asks.retain(|(asked_on, _), _| *asked_on != conn);
        self.replies.handle_closed(conn);
    }

    /// The next answer that may be written.
    fn poll(&mut self, now: u64) -> Option<Outgoing> {
        self.uploads.sweep(now);
        self.replies.poll(now)
    }
}

impl Broker {
    /// Writes what the windows allow. Call it after every change.
    pub(super) fn send_pieces(&mut self, now: u64) {
        while let Some((conn, id, answer)) = self.pieces.poll(now) {
            if let Some(caller) = self.callers.get(&conn) {
                let frame = answer.to_frame(Some(&id), caller.dialect);
                self.outputs.push_back(Output::ToCaller(conn, frame));
            }
        }
    }
}
