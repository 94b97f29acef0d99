//! Frames from the extension.

use bytes::Bytes;

use super::{Broker, Output};
use crate::wire::{Answer, Json, Object, Outcome, Path, Reply, VERSION, framing, limits};

impl Broker {
    /// `unix_ms` is the wall clock, which a pong carries.
    pub(crate) fn handle_extension(&mut self, bytes: &Bytes, unix_ms: u64, now: u64) {
        let Ok(frame) = Object::parse(bytes) else {
            return self.take_unreadable(
                bytes,
                "the extension's reply was not valid JSON".into(),
                now,
            );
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
                if let Some((job, text)) = id
                    .and_then(|id| self.find_job(&id))
                    .zip(frame.get("message"))
                {
                    self.tell_progress(job, text);
                }
            }
            "hello" => {
                if let Ok(hello) = frame.to_json().parse() {
                    self.extension.handle_hello(hello);
                    self.send_state();
                    self.announce(now);
                }
            }
            "ping" => self.send_to_extension(&Object::of_type("pong").with("timestamp", unix_ms)),
            "get_status" => {
                let status =
                    Object::of_type("status_response").with("native_host_version", VERSION);
                self.send_to_extension(&status.with("computer_name", &self.setup.computer_name));
            }
            "notification" => self.notify(frame),
            "host_request" => self.take_request(&frame),
            _ => {}
        }
        self.outputs
            .extend(self.extension.ask(now).map(Output::ToExtension));
        self.start_jobs(now);
    }

    /// A frame past the limit; `head` is its start.
    pub(crate) fn handle_extension_oversize(&mut self, len: usize, head: &[u8], now: u64) {
        self.take_unreadable(head, limits::reply_too_large(len), now);
    }

    /// The result of an [`Output::EncodeGif`], or of any other request of the companion's.
    pub(crate) fn handle_work_done(
        &mut self,
        request_id: Json,
        result: Result<serde_json::Value, String>,
    ) {
        let response = Object::of_type("host_response").with_raw("request_id", request_id);
        self.send_to_companion(&match result {
            Ok(result) => response.with("result", result),
            Err(error) => response.with("error", error),
        });
    }

    /// Fails the call that the frame was for, if its first bytes prove which one that is.
    fn take_unreadable(&mut self, start: &[u8], why: String, now: u64) {
        let start = &start[..start.len().min(framing::HEAD)];
        let id = framing::leading_id(start);
        if id.is_some()
            || framing::leading_field(start, "type").is_some_and(|kind| kind == "tool_response")
        {
            self.take_reply(id.as_deref(), &Answer::Failed(Outcome::Unknown, why));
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
                self.finish(
                    job,
                    &Answer::Failed(Outcome::Unknown, limits::reply_too_large(reply.size())),
                );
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
            .filter(|(_, caller)| caller.path == Path::Local && !caller.is_relay);
        self.outputs
            .extend(local.map(|(conn, _)| Output::ToCaller(*conn, notification.clone())));
    }

    fn take_request(&mut self, frame: &Object) {
        let field = |name| frame.raw(name).cloned().unwrap_or(Json::NULL);
        let (request_id, params) = (field("request_id"), field("params"));
        if frame
            .get::<String>("method")
            .is_some_and(|method| method == "encode_gif")
        {
            self.outputs
                .push_back(Output::EncodeGif { request_id, params });
        } else {
            self.handle_work_done(
                request_id,
                Err(format!("tabrelay {VERSION} cannot do that; upgrade it")),
            );
        }
    }
}
