//! `tabrelay status`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use tracing::level_filters::LevelFilter;

use super::{Error, Invocation, Result, block_on, stop_signal};
use crate::config::FileUse;
use crate::doctor::Overview;
use crate::relay::Relay;

const EXAMPLES: &str = "\
Examples:
  tabrelay status                   Paths, browsers, sessions and calls, with nothing from a page
  tabrelay status --watch           The same, every second
  tabrelay status --watch --json    One JSON object a line";

/// How long the links get to connect before the first view.
const FIRST_WAIT: Duration = Duration::from_secs(5);
const REFRESH: Duration = Duration::from_secs(1);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Keep showing it, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    // The table says what warnings would.
    let mut settings = invocation.settings_with(FileUse::Read, LevelFilter::ERROR)?;
    // A host that has hung is a row of the table, and must not hold it up for long.
    settings.call_timeout = settings.call_timeout.min(Duration::from_secs(10));
    block_on(async {
        let (relay, stop) = (Relay::start(&settings)?, stop_signal()?);
        let shown = tokio::select! {
            shown = show(&relay, &args) => shown,
            () = stop => Ok(()),
        };
        relay.shutdown().await;
        match shown {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::from(error)),
            _ => Ok(ExitCode::SUCCESS),
        }
    })
}

async fn show(relay: &Relay, args: &Args) -> io::Result<()> {
    let mut stdout = io::stdout();
    relay.status_within(FIRST_WAIT).await;
    loop {
        let overview = Overview::of(relay).await;
        match args {
            Args { json: true, .. } => writeln!(stdout, "{}", serde_json::to_string(&overview)?)?,
            Args { watch: false, .. } => write!(stdout, "{overview}")?,
            _ if stdout.is_terminal() => write!(stdout, "{CLEAR_SCREEN}{overview}")?,
            _ => writeln!(stdout, "{overview}")?,
        }
        if !args.watch {
            return Ok(());
        }
        tokio::time::sleep(REFRESH).await;
    }
}
