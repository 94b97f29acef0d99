//! The end of `setup`: from a registered host to a first call through the person's own browser.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::{Result, stop_signal};
use crate::config::{Settings, Transport};
use crate::doctor::{self, RoundTrip};
use crate::relay::Relay;
use crate::router::BrowserRow;
use crate::setup;

/// How long the person gets to load the extension.
const PATIENCE: Duration = Duration::from_secs(600);

const POLL: Duration = Duration::from_millis(250);

pub(super) const PIN: &str = "Pin tabrelay to the toolbar, from the puzzle-piece menu. Its button shows what \
    agents do and what they ask, and can pause them.";
pub(super) const SITE_QUESTION: &str = "The first time an agent opens a site, a small tabrelay window asks whether \
    you allow it. The agent waits for your answer.";

/// How to load the extension from `folder`.
pub(super) fn loading_steps(folder: &Path) -> [String; 2] {
    [
        "Open chrome://extensions in your browser, and turn on Developer mode.".to_owned(),
        format!("Press \"Load unpacked\" and choose {}", folder.display()),
    ]
}

/// Has the person load the extension unless it is running, and makes a real call. It fails if the
/// extension was not loaded in time or did not answer.
pub(super) async fn lead_to_first_call(settings: &Settings) -> Result {
    let relay = Relay::start(&Settings {
        transport: Transport::Local,
        browser: None,
        ..settings.clone()
    })?;
    let stop = stop_signal()?;
    let found = tokio::select! {
        found = tokio::time::timeout(PATIENCE, wait_for_extension(&relay, settings)) => found.ok().transpose()?,
        () = stop => None,
    };
    let code = match found {
        Some(browser) => first_call(&relay, &browser).await,
        None => {
            println!(
                "\nThe extension has not connected. All else is set up: load it when you like."
            );
            ExitCode::FAILURE
        }
    };
    relay.shutdown().await;
    Ok(code)
}

async fn wait_for_extension(relay: &Relay, settings: &Settings) -> Result<BrowserRow> {
    relay.status_within(Duration::from_secs(5)).await;
    if let Some(browser) = with_extension(relay).await {
        return Ok(browser);
    }
    let folder = setup::extension_to_pick()?;
    println!("\nNow load the extension. A browser lets only you do that:");
    for (number, step) in (1..).zip(loading_steps(&folder)) {
        println!("  {number}. {step}");
    }
    match setup::welcome::open(settings, &folder) {
        Ok(()) => println!("These steps are opening in your browser."),
        Err(error) => println!("No browser was opened for you: {error}."),
    }
    println!("\nWaiting for the extension. Ctrl-C stops waiting; --no-wait skips it.");
    loop {
        tokio::time::sleep(POLL).await;
        if let Some(browser) = with_extension(relay).await {
            return Ok(browser);
        }
    }
}

/// A browser that runs the companion extension.
async fn with_extension(relay: &Relay) -> Option<BrowserRow> {
    let mut hosts = relay.host_status().await.into_iter();
    hosts.find_map(|(browser, status)| {
        (status.ok()?["extension"]["kind"] == "companion").then_some(browser)
    })
}

async fn first_call(relay: &Relay, browser: &BrowserRow) -> ExitCode {
    let name = doctor::label(browser);
    match doctor::round_trip(relay, browser).await {
        RoundTrip::Answered { millis, .. } => {
            println!("\nIt works: {name} answered a real call in {millis:.1} ms.");
            ExitCode::SUCCESS
        }
        RoundTrip::Refused(why) | RoundTrip::Unanswered(why) => {
            println!("\nThe extension is loaded, but a call to {name} failed: {why}");
            ExitCode::FAILURE
        }
    }
}
