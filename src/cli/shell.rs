//! What the commands that drive a browser share: their session, and how they print.

use std::io::{self, Read as _, Write as _};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};

use super::mcp::{Launch, stop_or_hangup};
use super::process::{Error, Invocation, Result, block_on};
use crate::browser::{profile, supervisor};
use crate::config::Settings;
use crate::session::{Agent, OutputFolder, Session, ToolResult};
use crate::wire::limits;
use crate::{files, ids};

/// The variables in which agents name their conversation for the commands that they run.
const CONVERSATIONS: [&str; 2] = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"];
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

/// Ends when the command is asked to stop.
pub(super) type Stop = Shared<BoxFuture<'static, ()>>;

/// A command's way to its browser.
pub(super) struct Shell<'a> {
    launch: &'a Launch,
    settings: Settings,
}

impl<'a> Shell<'a> {
    pub(super) fn new(launch: &'a Launch, invocation: &Invocation) -> Result<Self> {
        let mut settings = launch.settings(invocation)?;
        if !launch.is_temp() && settings.session.is_none() {
            settings.session = Some(default_session(&std::env::current_dir()?));
        }
        Ok(Self { launch, settings })
    }

    pub(super) fn output_folder(&self) -> OutputFolder {
        OutputFolder::new(self.settings.output_dir.clone())
    }

    /// Does `work` in the session, and gives its result to `print` before the relay is shut down.
    pub(super) fn run(
        &self,
        work: impl AsyncFnOnce(&Session, Stop) -> ToolResult,
        print: impl FnOnce(ToolResult, &Session) -> Result,
    ) -> Result {
        block_on(async {
            let stop = stop_or_hangup()?.boxed().shared();
            let work = async |backend: crate::mcp::Backend| {
                let session = backend.session(Agent::default());
                let mut result = work(&session, stop).await;
                if result.is_error && result.path.is_none() && !self.launch.has_profile() {
                    name_open_profiles(&mut result).await;
                }
                print(result, &session)
            };
            self.launch.with_backend(&self.settings, work).await?
        })
    }
}

/// The result of one call, unless the command is stopped first.
pub(super) async fn unless_stopped(
    stop: Stop,
    call: impl Future<Output = ToolResult>,
) -> ToolResult {
    tokio::select! {
        result = call => result,
        () = stop => ToolResult::stopped(),
    }
}

/// The session of commands that name none. It belongs to the project and to the agent's
/// conversation, so that two jobs never share a tab.
fn default_session(folder: &Path) -> String {
    let project = folder
        .ancestors()
        .find(|folder| folder.join(".git").exists());
    let project = project.unwrap_or(folder);
    let conversations = CONVERSATIONS.map(|name| std::env::var(name).unwrap_or_default());
    let owner = serde_json::json!([project.to_string_lossy(), conversations]).to_string();
    let shown = project.file_name().unwrap_or_default().to_string_lossy();
    format!(
        "shell:{shown:.17}:{:.16}",
        ids::sha256_hex(owner.as_bytes())
    )
}

/// A launched profile has a socket of its own, so a command without `--launch` does not find it.
async fn name_open_profiles(result: &mut ToolResult) {
    if !result.text().contains("no path leads to a browser") {
        return;
    }
    let mut flags = Vec::new();
    for (name, profile) in profile::named() {
        if supervisor::is_running(&profile).await {
            flags.push(format!("`--launch {name}`"));
        }
    }
    if !flags.is_empty() {
        result.note(format!(
            "A launched profile is open. To use it, add {}.",
            flags.join(" or ")
        ));
    }
}

/// Shows on stderr what a call waits for.
pub(super) fn show_progress() -> impl FnMut(String) {
    let mut shown: Option<(String, Instant)> = None;
    move |waiting_for: String| {
        // The counts of a file's pieces come too fast to read.
        let is_new = |(last, at): &(String, Instant)| {
            *last != waiting_for
                && (waiting_for.starts_with("waiting") || at.elapsed() >= PROGRESS_EVERY)
        };
        if shown.as_ref().is_none_or(is_new) {
            note(&format!("tabrelay: {}", in_full(&waiting_for)));
            shown = Some((waiting_for, Instant::now()));
        }
    }
}

/// Whoever runs the command is often the person who is being asked.
fn in_full(progress: &str) -> String {
    match progress {
        "waiting for approval" | "waiting for the person" => {
            format!(
                "{progress}: answer the question in the browser, in its \"tabrelay\" window or popup"
            )
        }
        _ => progress.replace(char::is_control, " "),
    }
}

/// Writes a line to stderr.
pub(super) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes data to stdout, with an end to its last line. A reader that has left is no failure.
pub(super) fn print(data: &str) -> Result<()> {
    let end = if data.ends_with('\n') { "" } else { "\n" };
    match write!(io::stdout().lock(), "{data}{end}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub(super) fn exit_code(failed: bool) -> Result {
    Ok(ExitCode::from(u8::from(failed)))
}

/// Reads a text that is to be part of a call. `what` names it in an error.
pub(super) fn read_text(source: impl io::Read, what: &str) -> Result<String> {
    let unreadable =
        |error: &dyn std::fmt::Display| Error::usage(format!("cannot read {what}: {error}"));
    let mut bytes = Vec::new();
    let mut source = source.take(limits::REQUEST as u64 + 1);
    source
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&error))?;
    if bytes.len() > limits::REQUEST {
        return Err(unreadable(&format!(
            "the limit is {} MiB",
            limits::REQUEST >> 20
        )));
    }
    let (text, _) = files::decode(&bytes).map_err(|error| unreadable(&error))?;
    Ok(text)
}
