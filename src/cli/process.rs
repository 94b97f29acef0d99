//! What every command needs of its process: settings, logs, a runtime, signals and an exit code.

use std::io::Write as _;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::config::{ConfigError, FileUse, Settings, Sources};

pub(super) type Result<T = ExitCode> = std::result::Result<T, Error>;

/// Why a command stops.
#[derive(Debug)]
pub(super) enum Error {
    /// A bad setting or argument: exit code 2.
    Usage(String),
    /// Anything else: exit code 1.
    Failed(String),
}

impl Error {
    pub(super) fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    pub(super) fn failed(message: impl ToString) -> Self {
        Self::Failed(message.to_string())
    }

    pub(super) fn report(self) -> ExitCode {
        let (code, message) = match self {
            Self::Usage(message) => (2, message),
            Self::Failed(message) => (1, message),
        };
        let _ = writeln!(std::io::stderr(), "tabrelay: {message}");
        ExitCode::from(code)
    }
}

impl From<ConfigError> for Error {
    fn from(error: ConfigError) -> Self {
        Self::usage(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error)
    }
}

/// The flags and variables that the command was started with.
pub(super) struct Invocation {
    pub(super) sources: Sources,
}

impl Invocation {
    /// Reads the settings, and starts logging warnings.
    pub(super) fn settings(&self) -> std::result::Result<Settings, ConfigError> {
        self.settings_with(FileUse::Read, LevelFilter::WARN)
    }

    /// Reads the settings, and starts logging at `level` unless they name another.
    pub(super) fn settings_with(
        &self,
        file: FileUse,
        level: LevelFilter,
    ) -> std::result::Result<Settings, ConfigError> {
        let settings = Settings::read(&self.sources, file)?;
        // Only our own events: those of libraries quote frames, and so pages and tokens.
        let ours = Targets::new().with_target("tabrelay", settings.log.unwrap_or(level));
        // Reporting a closed stderr on stderr would panic.
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .log_internal_errors(false);
        let lines = if settings.log_json {
            lines.json().flatten_event(true).boxed()
        } else {
            lines.boxed()
        };
        // It fails only if logging has been started already.
        let _ = tracing_subscriber::registry()
            .with(lines)
            .with(ours)
            .try_init();
        Ok(settings)
    }
}

/// Runs `work` on a runtime of one thread.
pub(super) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(work);
    // A thread that reads stdin or looks up a name cannot be stopped, and must not be waited for.
    runtime.shutdown_background();
    result
}

/// Listens from now on for a request to stop: an interrupt, or on Unix `SIGTERM`.
pub(super) fn stop_signal() -> std::io::Result<impl Future<Output = ()> + Send + 'static> {
    #[cfg(unix)]
    let (mut first, mut second) = {
        use tokio::signal::unix::{SignalKind, signal};
        (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        )
    };
    #[cfg(windows)]
    let (mut first, mut second) = {
        use tokio::signal::windows::{ctrl_c, ctrl_close};
        (ctrl_c()?, ctrl_close()?)
    };
    Ok(async move {
        tokio::select! {
            _ = first.recv() => {}
            _ = second.recv() => {}
        }
    })
}
