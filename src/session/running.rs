//! A call under way, for a caller that follows its progress and answers its prompts.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::ToolResult;
use crate::relay::{Notice, Permission};
use crate::wire::Prompt;

/// The router ends each request by the deadline, and explains it better. Only a call that waits for
/// a disk after the browser has answered is still going this much later.
pub(super) const OVERTIME: Duration = Duration::from_millis(500);
/// How much of a URL the person is shown.
const URL_CHARS: usize = 300;

pub(crate) enum Event {
    /// The call is waiting for this.
    Progress(String),
    /// [`Running::question`] has something to ask.
    Prompt,
    Done(ToolResult),
}

/// The answer to a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consent {
    Allowed,
    Denied,
    /// No person gave an answer. The extension is told no, and the agent that it was not a denial.
    Unasked,
}

/// Dropping it cancels the call, and refuses its prompts.
pub(crate) struct Running {
    work: BoxFuture<'static, ToolResult>,
    notices: mpsc::UnboundedReceiver<Notice>,
    deadline: Option<Instant>,
    waiting_for: Option<String>,
    prompts: VecDeque<Permission>,
    unasked: Option<String>,
}

impl Running {
    pub(super) fn new(
        work: BoxFuture<'static, ToolResult>,
        notices: mpsc::UnboundedReceiver<Notice>,
        deadline: Instant,
    ) -> Self {
        Self {
            work,
            notices,
            deadline: Some(deadline + OVERTIME),
            waiting_for: None,
            prompts: VecDeque::new(),
            unasked: None,
        }
    }

    /// Cancel-safe. It must not be called again after [`Event::Done`].
    pub(crate) async fn next(&mut self) -> Event {
        tokio::select! {
            biased;
            result = &mut self.work => Event::Done(self.explain(result)),
            Some(notice) = self.notices.recv() => match notice {
                Notice::Progress(message) => Event::Progress(self.waiting_for.insert(message).clone()),
                Notice::Permission(permission) => {
                    self.prompts.push_back(permission);
                    Event::Prompt
                }
            },
            () = sleep_until(self.deadline.unwrap_or_else(Instant::now)), if self.deadline.is_some() => {
                let state = self.waiting_for.as_deref().unwrap_or("its result was being written to disk");
                let cause = format!("The call outlasted BRIDGE_CALL_TIMEOUT ({state}).");
                Event::Done(ToolResult::unknown(&cause))
            }
        }
    }

    /// What to ask the person about the oldest open prompt.
    pub(crate) fn question(&self) -> Option<String> {
        let subject = subject(&self.prompts.front()?.prompt);
        Some(format!(
            "The browser asks your permission for {subject}. Allow it this once?"
        ))
    }

    /// Lifts the deadline. The router still bounds the prompt, and the call after it.
    pub(crate) fn wait_for_person(&mut self) {
        self.deadline = None;
    }

    /// Answers the oldest open prompt.
    pub(crate) fn answer(&mut self, consent: Consent) {
        if let Some(permission) = self.prompts.pop_front() {
            if consent == Consent::Unasked {
                self.unasked = Some(subject(&permission.prompt));
            }
            permission.answer(consent == Consent::Allowed);
        }
    }

    /// Replaces the extension's word for a refusal that no person made.
    fn explain(&mut self, mut result: ToolResult) -> ToolResult {
        if let Some(subject) = self.unasked.take() {
            let notes = result.take_notes();
            let blames_person = |text: &str| text.to_lowercase().starts_with("permission denied");
            result
                .content
                .pop_if(|last| last.as_text().is_some_and(blames_person));
            result.is_error = true;
            result.note(format!(
                "The browser needs permission for {subject}, and nobody could be asked: this client shows no prompts \
                 (MCP elicitation), or the prompt was closed unanswered. So that step did not run. The person has not \
                 said no. Ask them to allow the site in the extension, then call again."
            ));
            notes.into_iter().for_each(|note| result.add_note(note));
        }
        result
    }
}

/// Quoted, so that a page's URL cannot pass for more of our own sentence.
fn subject(prompt: &Prompt) -> String {
    let clipped = |text: &str| format!("{:?}", String::from_iter(text.chars().take(URL_CHARS)));
    let action = prompt
        .tool_type
        .as_deref()
        .map_or("an action".to_owned(), clipped);
    match &prompt.url {
        Some(url) => format!("{action} on {}", clipped(url)),
        None => action,
    }
}
