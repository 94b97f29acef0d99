//! Frames from the extension.

use bytes::Bytes;

use super::{Broker, Output};
use crate::wire::{Answer, Dialect, Json, Object, Outcome, Reply, VERSION, framing, limits};

impl Broker {
    /// `unix_ms` is the wall clock.
    pub(crate) fn handle_extension(&mut self, bytes: &Bytes, unix_ms: u64, now: u64) {
        self.wall_reading = (unix_ms, now);
        let Ok(mut frame) = Object::parse(bytes) else {
            let why = "the extension's reply was not valid JSON".into();
            return self.take_unreadable(bytes, &Answer::Failed(Outcome::Unknown, why), now);
        };
        let id: Option<String> = frame.get("tool_use_id");
        match frame.kind().as_str() {
            "tool_response" if self.extension.take_answer(&frame, id.as_deref()) => {
                self.announce(now)
            }
            "tool_response" => {
                self.take_reply(id.as_deref(), &Answer::Reply(Reply::from_any(&frame)))
            }
            "progress" => {
                if let Some(id) = id.and_then(|id| self.find_job(&id))
                    && let Some(job) = self.jobs.get_mut(&id)
                    && let Some(text) = frame.get::<String>("message")
                {
                    job.progress = Some(text.clone());
                    self.tell_progress(id, text);
                }
            }
            "hello" => {
                let (journal, owners) = (frame.remove("journal"), frame.get("owners"));
                if let Ok(hello) = frame.to_json().parse() {
                    if let Some(Ok(journal)) = journal.map(|journal| journal.parse()) {
                        self.take_over(journal, now);
                    }
                    self.inherit_owners(owners.unwrap_or_default());
                    self.extension.handle_hello(hello);
                    self.send_state();
                    self.announce(now);
                }
            }
            "leave" => self.leave(now),
            "ping" => self.send_to_extension(&Object::of_type("pong").with("timestamp", unix_ms)),
            "get_status" => {
                let status =
                    Object::of_type("status_response").with("native_host_version", VERSION);
                self.send_to_extension(&status.with("computer_name", &self.setup.computer_name));
            }
            "notification" => self.notify(frame),
            "begun" => {
                if let Some(entry) = frame.get("entry") {
                    self.begun.keep(entry);
                }
            }
            "host_request" => self.take_request(&frame),
            _ => {}
        }
        self.outputs
            .extend(self.extension.handle_heard(now).map(Output::ToExtension));
        self.start_jobs(now);
    }

    /// A frame past the limit; `head` is its start.
    pub(crate) fn handle_extension_oversize(&mut self, len: usize, head: &[u8], now: u64) {
        self.take_unreadable(head, &Answer::Reply(Reply::too_large(len)), now);
    }

    /// Fails the call that the frame was for, if its first bytes prove which one that is.
    fn take_unreadable(&mut self, start: &[u8], answer: &Answer, now: u64) {
        let start = &start[..start.len().min(framing::HEAD)];
        let id = framing::leading_id(start);
        if id.is_some()
            || framing::leading_field(start, "type").is_some_and(|kind| kind == "tool_response")
        {
            self.take_reply(id.as_deref(), answer);
            self.start_jobs(now);
        }
    }

    /// A reply whose owner cannot be proved is dropped, and its call runs out of time.
    fn take_reply(&mut self, id: Option<&str>, answer: &Answer) {
        let job = match id {
            Some(id) => self
                .find_job(id)
                .inspect(|_| (self.extension.echoes, self.slot) = (true, None)),
            None => self.slot.take(),
        };
        let Some(job) = job.filter(|job| self.jobs.get(job).is_some_and(|job| job.is_running()))
        else {
            return tracing::debug!("dropped a reply that no call waits for");
        };
        match answer {
            Answer::Reply(reply) if reply.size() > limits::REPLY => {
                self.finish(job, &Answer::Reply(Reply::too_large(reply.size())));
            }
            _ => self.finish(job, answer),
        }
    }

    /// A notification is for no call, so it goes to every local client that may have a use for it.
    fn notify(&mut self, frame: Object) {
        let notification = Object::default()
            .with_raw("method", frame.raw("method").cloned().unwrap_or(Json::NULL))
            .with_raw("params", frame.raw("params").cloned())
            .encode();
        let local = self
            .callers
            .iter()
            .filter(|(_, caller)| caller.dialect == Dialect::Socket && !caller.is_relay);
        self.outputs
            .extend(local.map(|(conn, _)| Output::ToCaller(*conn, notification.clone())));
    }
}
