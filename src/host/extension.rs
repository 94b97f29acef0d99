//! What the host knows of its extension, and how a message reaches it. Plain state on the host's
//! clock.
//!
//! The companion introduces itself with `hello`. Any other is taken for the stock one, and is asked
//! once for its device id. No call is passed on until that is settled, so the answer cannot be taken
//! for a call's reply. Silence settles nothing, since a companion may only be slow.

use bytes::Bytes;
use serde::Deserialize;

use crate::ids::DeviceId;
use crate::wire::{Identity, Json, Object, PROTOCOL, VERSION, limits};

/// How long an extension has to speak first, and then to answer, in milliseconds.
const HELLO_WAIT: u64 = 100;
const ANSWER_WAIT: u64 = 1000;
/// Escaping a piece of JSON text as a string doubles it at most.
const CHUNK: usize = limits::NATIVE_FRAME / 2 - 64;

/// The companion's introduction.
#[derive(Debug, Deserialize)]
pub(super) struct Hello {
    pub(super) protocol: u32,
    pub(super) version: String,
    device_id: DeviceId,
    pub(super) name: Option<String>,
    pub(super) tools: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Until this time, it may say `hello`.
    Listening(u64),
    /// It has been asked. Once it has said anything else, it has until this time to answer.
    Asking(Option<u64>),
    /// It speaks, and has not answered. A late answer is known by its content.
    Unanswered,
    Known,
}

#[derive(Debug)]
pub(super) struct Extension {
    stage: Stage,
    /// The id of the question.
    question: String,
    pub(super) device_id: Option<DeviceId>,
    pub(super) companion: Option<Hello>,
    pub(super) echoes: bool,
}

impl Extension {
    pub(super) fn new(question: String, now: u64) -> Self {
        Self {
            stage: Stage::Listening(now + HELLO_WAIT),
            question,
            device_id: None,
            companion: None,
            echoes: false,
        }
    }

    pub(super) fn is_settled(&self) -> bool {
        matches!(self.stage, Stage::Unanswered | Stage::Known)
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        match self.stage {
            Stage::Listening(until) => Some(until),
            Stage::Asking(until) => until,
            Stage::Unanswered | Stage::Known => None,
        }
    }

    pub(super) fn max_request(&self) -> usize {
        if self.companion.is_some() {
            limits::REQUEST
        } else {
            limits::STOCK_REQUEST
        }
    }

    /// Returns the question, if it is time to ask it.
    pub(super) fn handle_timeout(&mut self, now: u64) -> Option<Bytes> {
        match self.stage {
            Stage::Listening(until) if now >= until => return self.ask(),
            Stage::Asking(Some(until)) if now >= until => self.stage = Stage::Unanswered,
            _ => {}
        }
        None
    }

    /// It has sent some frame. Returns the question, unless that has been asked or need not be.
    pub(super) fn handle_heard(&mut self, now: u64) -> Option<Bytes> {
        let question = self.ask();
        if let Stage::Asking(until) = &mut self.stage {
            until.get_or_insert(now + ANSWER_WAIT);
        }
        question
    }

    /// Which side to upgrade, if the companion cannot work with this host.
    pub(super) fn check_release(&self) -> Result<(), String> {
        let Some(hello) = self.companion.as_ref().filter(|it| it.protocol != PROTOCOL) else {
            return Ok(());
        };
        let advice = if hello.protocol < PROTOCOL {
            "Upgrade the extension: run `tabrelay doctor --fix` on the browser's machine, and reload it"
        } else {
            "Upgrade tabrelay on the browser's machine"
        };
        Err(format!(
            "the browser's extension is version {:.32}, which cannot work with its host of tabrelay {VERSION}. {advice}",
            hello.version
        ))
    }

    fn ask(&mut self) -> Option<Bytes> {
        matches!(self.stage, Stage::Listening(_)).then(|| {
            self.stage = Stage::Asking(None);
            Identity::ask(&self.question)
                .with("type", "tool_request")
                .encode()
        })
    }

    pub(super) fn handle_hello(&mut self, hello: Hello) {
        self.stage = Stage::Known;
        self.device_id = Some(hello.device_id.clone());
        self.echoes = true;
        self.companion = Some(hello);
    }

    /// Takes a `tool_response` if it is the answer to the question, and returns whether it was.
    pub(super) fn take_answer(&mut self, frame: &Object, id: Option<&str>) -> bool {
        let is_answer = match (id, self.stage) {
            (Some(id), _) => id == self.question,
            (None, Stage::Asking(_)) => true,
            (None, Stage::Unanswered) => Identity::from_frame(frame).is_some(),
            (None, _) => false,
        };
        if is_answer {
            self.echoes |= id.is_some();
            self.stage = Stage::Known;
            let given = Identity::from_frame(frame).and_then(|identity| identity.device_id);
            self.device_id = self.device_id.take().or(given);
        }
        is_answer
    }

    /// The frames for one message, none of them too large for Chrome. `None` if it would take
    /// chunks, which only the companion understands.
    pub(super) fn frames(&self, message: &Object) -> Option<Vec<Bytes>> {
        let whole: Json = message.to_json();
        if whole.size() <= limits::NATIVE_FRAME {
            return Some(vec![whole.into_bytes()]);
        }
        self.companion.as_ref()?;
        let (mut rest, mut chunks) = (whole.as_str(), Vec::new());
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(CHUNK));
            chunks.push(
                Object::of_type("chunk")
                    .with("last", after.is_empty())
                    .with("data", piece)
                    .encode(),
            );
            rest = after;
        }
        Some(chunks)
    }
}
