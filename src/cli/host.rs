//! `tabrelay host`.

use std::ffi::OsString;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;

use super::process::{Invocation, Result, block_on, stop_signal};
use crate::browser::extension;
use crate::browser::renew::renew_extension;
use crate::config::FileUse;

const EXAMPLES: &str = "\
Examples:
  tabrelay host --socket-dir /tmp/trial    Speak native messaging on stdio, as for a browser

`tabrelay setup` tells the browser to start it.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What the browser passes: the extension's origin, and on Windows a window handle
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    pub(super) from_browser: Vec<OsString>,
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let settings = match invocation.settings() {
        Ok(settings) => settings,
        // Nobody would see the exit, and the stock extension would not start the host again.
        Err(error) if !args.from_browser.is_empty() => {
            let settings = invocation.settings_with(FileUse::Skip, LevelFilter::WARN)?;
            tracing::warn!("going on without the settings file: {error}");
            settings
        }
        Err(error) => return Err(error.into()),
    };
    let origin = args.from_browser.first().and_then(|origin| origin.to_str());
    if origin.is_some_and(|origin| origin.contains(extension::ID)) {
        renew_extension(
            settings.socket_dir.as_deref(),
            crate::setup::extension_dir().ok(),
        );
    }
    let start_bridge = crate::bridge::embedded::starter(&settings);
    block_on(async {
        crate::host::run(settings, Box::new(start_bridge), stop_signal()?).await?;
        Ok(ExitCode::SUCCESS)
    })
}
