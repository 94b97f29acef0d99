//! Work that the companion extension asks of its host, because a browser cannot do it.

use serde_json::Value;

use super::{Broker, Output};
use crate::action_log;
use crate::host::{download, gif};
use crate::wire::{Json, Object, VERSION};

/// One request. It blocks, so the driver runs it on another thread.
#[derive(Debug)]
pub(crate) struct Work {
    request_id: Json,
    params: Json,
    method: fn(&str) -> Result<Value, String>,
}

impl Work {
    /// Returns the arguments of [`Broker::handle_work_done`].
    pub(crate) fn run(self) -> (Json, Result<Value, String>) {
        (self.request_id, (self.method)(self.params.as_str()))
    }
}

impl Broker {
    pub(super) fn take_request(&mut self, frame: &Object) {
        let field = |name| frame.raw(name).cloned().unwrap_or(Json::NULL);
        let (request_id, params) = (field("request_id"), field("params"));
        let method = match frame.get::<String>("method").as_deref() {
            Some("encode_gif") => gif::encode,
            Some("pdf_text") => crate::pdf::text,
            Some("read_download") => download::read,
            Some("write_log") => {
                self.begun.forget_written(params.as_str());
                action_log::jobs::write
            }
            Some("read_log") => action_log::jobs::read,
            _ => {
                let why = format!("tabrelay {VERSION} cannot do that; upgrade it");
                return self.handle_work_done(request_id, Err(why));
            }
        };
        self.outputs.push_back(Output::Work(Work {
            request_id,
            params,
            method,
        }));
    }

    /// The extension has gone, and will not say how its running actions ended.
    pub(super) fn log_begun_actions(&mut self) {
        if let Some(batch) = self.begun.take_batch() {
            self.outputs.push_back(Output::Work(Work {
                request_id: Json::NULL,
                params: Json::of(batch),
                method: action_log::jobs::write,
            }));
        }
    }

    pub(crate) fn handle_work_done(&mut self, request_id: Json, result: Result<Value, String>) {
        let response = Object::of_type("host_response").with_raw("request_id", request_id);
        self.send_to_companion(&match result {
            Ok(result) => response.with("result", result),
            Err(error) => response.with("error", error),
        });
    }
}
