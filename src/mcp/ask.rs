//! Puts an extension's permission prompt to the person, as MCP elicitation.
//!
//! Only a ticked box is a yes, and only `decline` or an unticked box is a no. Everything else, such
//! as a dismissed form, a client's error or an `accept` with no box, means that nobody was asked.

use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{ErrorData, RoleServer};
use serde_json::Value;

use super::exchange::Context;
use crate::session::Consent;

/// The key of our one input request.
const INPUT: &str = "permission";

/// Whether the client can show the person a form.
pub(super) fn is_possible(context: &Context) -> bool {
    let elicitation = context
        .client_capabilities()
        .and_then(|client| client.elicitation);
    elicitation.is_some_and(|modes| modes.supports_form())
}

/// A request to the client that is still open. Dropping it takes the form away.
pub(super) struct Question(Option<RequestHandle<RoleServer>>);

impl Question {
    pub(super) async fn ask(question: &str, context: &Context) -> Self {
        let request = ServerRequest::ElicitRequest(form(question));
        Self(
            context
                .peer
                .send_cancellable_request(request, PeerRequestOptions::no_options())
                .await
                .ok(),
        )
    }

    /// Waits for the person. It is safe to drop this future and wait again.
    pub(super) async fn consent(&mut self) -> Consent {
        let Some(request) = &mut self.0 else {
            return Consent::Unasked;
        };
        let response = (&mut request.rx).await;
        self.0 = None;
        match response {
            Ok(Ok(ClientResult::ElicitResult(result))) => consent(&result),
            _ => Consent::Unasked,
        }
    }
}

impl Drop for Question {
    fn drop(&mut self) {
        if let Some(request) = self.0.take()
            && request.rx.is_empty()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            runtime.spawn(request.cancel(Some("the call that needed this has ended".to_owned())));
        }
    }
}

/// The result that asks a sessionless client, which answers by making the call again with `state`.
pub(super) fn input_required(question: &str, state: String) -> InputRequiredResult {
    let inputs = [(INPUT.to_owned(), InputRequest::Elicitation(form(question)))];
    InputRequiredResult::new(Some(inputs.into()), Some(state))
}

/// The answer that such a call carries, if any.
pub(super) fn consent_in(request: &CallToolRequestParams) -> Result<Option<Consent>, ErrorData> {
    let responses = request.input_responses.as_ref();
    if responses.is_some_and(|responses| !responses.values().all(Value::is_object)) {
        return Err(ErrorData::invalid_params(
            "each of inputResponses must be an object",
            None,
        ));
    }
    let read = |response: &Value| {
        serde_json::from_value(response.clone()).map_or(Consent::Unasked, |result| consent(&result))
    };
    Ok(responses
        .and_then(|responses| responses.get(INPUT))
        .map(read))
}

fn form(question: &str) -> ElicitRequest {
    // Some clients accept a form with no fields by themselves.
    let requested_schema = ElicitationSchema::builder()
        .required_bool_with("allow", |field| field.title("Allow"))
        .build_unchecked();
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.to_owned(),
        requested_schema,
    })
}

fn consent(result: &ElicitResult) -> Consent {
    match (
        &result.action,
        result.content.as_ref().and_then(|form| form.get("allow")),
    ) {
        (ElicitationAction::Accept, Some(Value::Bool(true))) => Consent::Allowed,
        (ElicitationAction::Accept, Some(Value::Bool(false))) | (ElicitationAction::Decline, _) => {
            Consent::Denied
        }
        _ => Consent::Unasked,
    }
}
