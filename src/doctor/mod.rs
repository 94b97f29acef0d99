//! `doctor`: every hop from the agent's config to the browser, in the order that a call takes.
//!
//! - Files that look right prove nothing, so each path ends with a real call to each browser.
//! - A path that this machine is not meant to have is skipped, not failed: a server has no browser,
//!   and agents that launch their own need none to be running.
//! - The paths are tried with the settings in the agents' entries, once for each different set.
//! - `--fix` rewrites only what is tabrelay's own. It never touches an agent's config.

mod agents;
mod manifests;
mod overview;
mod pairings;
mod paths;
mod pin;
mod report;
mod settle;
mod trials;

use std::io;

use futures_util::future::join_all;

pub(crate) use self::overview::Overview;
use self::paths::{Walk, names_a_cloud_path};
use self::report::Hop;
pub(crate) use self::report::Report;
pub(crate) use self::settle::{RoundTrip, label, round_trip};
use self::trials::Trial;
pub(crate) use self::trials::{Flags, ReadFlags};
use crate::browser::manifest::{OUR_HOST, STOCK_HOSTS};
use crate::browser::{self, profile};
use crate::config::{ConfigError, FileUse, Settings, Transport};
use crate::net::socket;
use crate::setup::{self, Installer, Outcome, Step};

/// Runs every check, and hands the report to `show` before the links are closed, which can take long.
pub(crate) async fn examine<T>(
    settings: Result<Settings, ConfigError>,
    fix: bool,
    read_flags: ReadFlags,
    show: impl FnOnce(&Report) -> T,
) -> T {
    let mut report = Report::default();
    let registrations = agents::registrations();
    let trials = trials::plan(&mut report, &registrations, read_flags);
    // Without the settings, a new manifest would lose the extension's other ids.
    if fix && let Ok(settings) = &settings {
        let all_launch = trials.iter().all(Trial::launches);
        mend(
            &mut report,
            settings,
            !all_launch && !names_a_cloud_path(settings),
        );
    }
    if fix && settings.is_err() {
        report.skip(Hop::Fix, "nothing is written until the settings are valid");
    }
    agents::check(&mut report, &registrations).await;
    let settings = match settings {
        Ok(settings) => settings,
        Err(error) => {
            report.fail(
                Hop::Settings,
                error,
                "Correct it: no path is tried until then.",
            );
            return show(&report);
        }
    };
    match settings.config_path.as_ref().filter(|path| path.exists()) {
        Some(path) => report.ok(Hop::Settings, format!("{} is valid", path.display())),
        None => report.ok(
            Hop::Settings,
            "there is no settings file, and the variables are valid",
        ),
    }

    pairings::check(&mut report, &settings);

    let mut open = Vec::new();
    let tried = join_all(trials.iter().map(|trial| follow(trial, &settings))).await;
    for (trial, (found, walks)) in trials.iter().zip(tried) {
        report.merge(found.about(trial.owners()));
        open.extend(walks);
    }
    let shown = show(&report);
    join_all(open.into_iter().map(Walk::close)).await;
    shown
}

/// Follows both paths as the relay of `trial` would. The walks are still open.
async fn follow(trial: &Trial, own: &Settings) -> (Report, [Walk; 2]) {
    let (mut report, mut walks) = (Report::default(), [Walk::default(), Walk::default()]);
    let [local, cloud] = &mut walks;
    match Settings::read(&trial.sources(&own.sources), FileUse::Read) {
        Err(error) => report.fail(Hop::Settings, error, "Correct it in the agent's entry."),
        Ok(settings) if trial.launches() => launched(local, &settings).await,
        Ok(settings) => {
            tokio::join!(local_path(local, &settings), cloud.cloud(&settings));
            pin::check(&mut report, &walks, settings.browser.as_deref());
        }
    }
    for walk in &mut walks {
        report.merge(std::mem::take(&mut walk.report));
    }
    (report, walks)
}

async fn local_path(walk: &mut Walk, settings: &Settings) {
    if settings.transport == Transport::Cloud {
        return walk
            .report
            .skip(Hop::LocalCall, "BRIDGE_TRANSPORT is cloud");
    }
    let scan = socket::scan(settings.socket_dir.as_deref());
    let is_meant = settings.transport == Transport::Local
        || !names_a_cloud_path(settings)
        || !scan.addresses.is_empty()
        || manifests::has_manifest();
    if !is_meant {
        return walk
            .report
            .skip(Hop::LocalCall, "no browser on this machine is set up");
    }
    let has_host = walk.local(settings).await;
    manifests::check(&mut walk.report, has_host, &settings.extension_ids).await;
}

/// Does as an agent with `--launch` does, with a throwaway profile.
async fn launched(walk: &mut Walk, settings: &Settings) {
    match browser::launch(settings, profile::TEMP, true).await {
        Ok(launched) => {
            walk.report.ok(
                Hop::Launch,
                "an agent launches its own browser, and a throwaway one starts",
            );
            let socket_dir = Some(launched.socket_dir().to_owned());
            walk.local(&Settings {
                socket_dir,
                browser: None,
                ..settings.clone()
            })
            .await;
            walk.launched = Some(launched);
        }
        Err(error) => walk.report.fail(
            Hop::Launch,
            error,
            "`tabrelay browser temp --headless` tries this step alone.",
        ),
    }
}

fn mend(report: &mut Report, settings: &Settings, needs_own_browser: bool) {
    let steps = match reinstall(settings, needs_own_browser) {
        Ok(steps) => steps,
        Err(error) => return report.fail(Hop::Fix, error, "Make that writable, and try again."),
    };
    for step in steps {
        let line = step
            .describe(false)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        match step.outcome {
            Ok(Outcome::Unchanged) => {}
            Ok(_) => report.ok(Hop::Fix, line),
            Err(_) => report.fail(Hop::Fix, line, "Mend that, and try again."),
        }
    }
}

/// The person's own browsers are left alone if they were never set up and no agent needs them.
fn reinstall(settings: &Settings, needs_own_browser: bool) -> io::Result<Vec<Step>> {
    let was_replaced = setup::has_replaced_stock_host();
    let mut installer = Installer::new(false)?;
    installer.install_program()?;
    if needs_own_browser || setup::extension_dir()?.exists() || manifests::has_manifest() {
        installer.unpack_extension()?;
        installer.register_host(OUR_HOST, &settings.extension_ids)?;
        installer.register_host_in(&[], &settings.extension_ids)?;
    }
    for host in STOCK_HOSTS.iter().filter(|_| was_replaced) {
        installer.register_host(host, &[])?;
    }
    Ok(installer.finish())
}
