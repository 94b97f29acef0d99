//! Gathers the answers to a JSON-RPC batch on stdio, where they must leave as one array. Plain state.

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, RequestId};

use super::inspect::Refusal;
use crate::wire::Json;

#[derive(Default)]
pub(super) struct Batches(Vec<Batch>);

#[derive(Default)]
struct Batch {
    awaited: Vec<RequestId>,
    answers: Vec<Json>,
}

impl Batches {
    /// Takes in a batch, and gives the messages to serve.
    pub(super) fn open(
        &mut self,
        members: Vec<Result<ClientJsonRpcMessage, Refusal>>,
    ) -> Vec<ClientJsonRpcMessage> {
        let (mut batch, mut served) = (Batch::default(), Vec::new());
        for member in members {
            let member = member.and_then(|message| {
                if let ClientJsonRpcMessage::Request(request) = &message {
                    if self
                        .0
                        .iter()
                        .chain([&batch])
                        .any(|open| open.awaited.contains(&request.id))
                    {
                        return Err(Refusal::of_repeated_id());
                    }
                    batch.awaited.push(request.id.clone());
                }
                Ok(message)
            });
            match member {
                Ok(message) => served.push(message),
                Err(refusal) => batch
                    .answers
                    .extend(refusal.expects_answer.then(|| Json::of(refusal.to_json()))),
            }
        }
        self.0.push(batch);
        served
    }

    /// A request that the client cancels is never answered, so its batch stops waiting for it.
    pub(super) fn handle_message(&mut self, message: &ClientJsonRpcMessage) {
        if let ClientJsonRpcMessage::Notification(sent) = message
            && let ClientNotification::CancelledNotification(cancel) = &sent.notification
        {
            for batch in &mut self.0 {
                batch
                    .awaited
                    .retain(|id| Some(id) != cancel.params.request_id.as_ref());
            }
        }
    }

    /// Keeps an answer that belongs to a batch, and gives any other message back.
    pub(super) fn handle_outgoing(
        &mut self,
        answers: Option<&RequestId>,
        message: Json,
    ) -> Option<Json> {
        for batch in &mut self.0 {
            if let Some(place) = batch.awaited.iter().position(|id| Some(id) == answers) {
                batch.awaited.remove(place);
                batch.answers.push(message);
                return None;
            }
        }
        Some(message)
    }

    /// The answers of each batch that awaits no more. A batch of notifications has none.
    pub(super) fn take_finished(&mut self) -> Vec<Json> {
        let finished = self.0.extract_if(.., |batch| batch.awaited.is_empty());
        finished
            .filter(|batch| !batch.answers.is_empty())
            .map(|batch| Json::array(&batch.answers))
            .collect()
    }
}
