//! Asking a supervisor for a browser, on behalf of a relay or a person.

use std::io;
use std::path::Path;
use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStdin, Command};

use super::process;
use super::profile::{BadName, Name, Profile};
use super::supervisor::{self, Running};
use crate::config::{Settings, Sites, keys};
use crate::link::local::census::{self, Occupant};

/// Why no browser was launched. The text is the whole message.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    BadName(#[from] BadName),
    #[error("could not launch a browser: {0}")]
    Failed(String),
}

/// A browser whose host listens. Dropping it ends a `temp` browser without waiting.
#[derive(Debug)]
pub(crate) struct Launched {
    running: Running,
    name: Name,
    /// `None` if the browser was ready before this launch.
    supervisor: Option<Child>,
    /// The supervisor's stdin, kept apart because waiting for a child closes that.
    lifeline: Option<ChildStdin>,
}

/// Starts a browser on `profile`, or joins the one that runs on it.
pub(crate) async fn launch(
    settings: &Settings,
    profile: &str,
    headless: bool,
) -> Result<Launched, Error> {
    let name = Name::parse(profile)?;
    let launched = match join(&name).await {
        Some(launched) => launched,
        None => start_supervisor(settings, name, headless).await?,
    };
    if launched.running.joined && drops_site_questions(settings, &launched.running).await {
        return Err(Error::Failed(format!(
            "BRIDGE_SITES is ask, but `{name}` is open already and allows every site unasked. \
             Run `tabrelay browser {name} --close` first",
            name = launched.name.as_str()
        )));
    }
    Ok(launched)
}

/// A browser that is ready needs no process to be started, which would cost a shell command as
/// much again as it takes.
async fn join(name: &Name) -> Option<Launched> {
    if name.is_temp() {
        return None;
    }
    Some(Launched {
        running: supervisor::ready(&Profile::named(name).ok()?).await?,
        name: name.clone(),
        supervisor: None,
        lifeline: None,
    })
}

async fn start_supervisor(
    settings: &Settings,
    name: Name,
    headless: bool,
) -> Result<Launched, Error> {
    let failed = |error: io::Error| Error::Failed(error.to_string());
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command
        .args(["browser", "--keep", name.as_str()])
        .args(headless.then_some("--headless"));
    hand_down(settings, &name, &mut command);
    // Not our stderr: whoever reads that would wait for a supervisor that outlives us.
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut supervisor = process::spawn_detached(&mut command, !name.is_temp()).map_err(failed)?;

    let mut line = String::new();
    if let Some(stdout) = supervisor.stdout.take() {
        BufReader::new(stdout)
            .read_line(&mut line)
            .await
            .map_err(failed)?;
    }
    match serde_json::from_str::<Result<Running, String>>(&line) {
        Ok(Ok(running)) => Ok(Launched {
            running,
            name,
            lifeline: supervisor.stdin.take(),
            supervisor: Some(supervisor),
        }),
        Ok(Err(problem)) => Err(Error::Failed(problem)),
        Err(_) => {
            let status = supervisor.wait().await.map_err(failed)?;
            Err(Error::Failed(format!(
                "`tabrelay browser --keep` ended early ({status})"
            )))
        }
    }
}

/// Whether the settings want the person asked about sites, and the running browser would not ask.
async fn drops_site_questions(settings: &Settings, running: &Running) -> bool {
    let allows_any = |(_, occupant): &(_, Occupant)| matches!(occupant, Occupant::Ours(host) if host.allows_any_site == Some(true));
    let hosts = census::take(Some(running.socket_dir.clone()));
    settings.sites == Some(Sites::Ask) && hosts.await.iter().any(allows_any)
}

impl Launched {
    /// Where this browser's host listens, and no other.
    pub(crate) fn socket_dir(&self) -> &Path {
        &self.running.socket_dir
    }

    pub(crate) fn running(&self) -> &Running {
        &self.running
    }

    /// Whether this is a `temp` browser that still runs.
    pub(super) fn is_live_temp(&mut self) -> bool {
        let is_running = |supervisor: &mut Child| matches!(supervisor.try_wait(), Ok(None));
        self.name.is_temp() && self.supervisor.as_mut().is_some_and(is_running)
    }

    /// Resolves when a `temp` browser has been closed by someone else and is cleared away.
    pub(crate) async fn ended(&mut self) {
        if let Some(supervisor) = &mut self.supervisor {
            let _ = supervisor.wait().await;
        }
    }

    /// Ends a `temp` browser and waits until nothing is left of it. A named one runs on.
    pub(crate) async fn close(mut self) {
        if self.name.is_temp() {
            drop(self.lifeline.take());
            self.ended().await;
        }
    }
}

/// Puts into the supervisor's environment what it, and the host after it, must take from `settings`.
fn hand_down(settings: &Settings, name: &Name, command: &mut Command) {
    for (key, value) in &settings.sources.flags {
        command.envs(keys::variables(key).first().map(|name| (name, value)));
    }
    // The list of sites guards the person's own logins, and nobody may be there to ask.
    if settings.sites.is_none() {
        command.env("BRIDGE_SITES", "allow");
    }
    // A throwaway browser is to leave nothing behind.
    if name.is_temp() && settings.action_log.is_none() {
        command.env("BRIDGE_ACTION_LOG", "false");
    }
    // What `tabrelay share` wrote to the file is about the person's own browser.
    if !settings.share_is_explicit {
        command.env("BRIDGE_SHARE_URL", "off");
    }
}
