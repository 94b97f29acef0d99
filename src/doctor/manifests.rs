//! The checks of the browsers' manifests, and of the programs that they name.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use tokio::process::Command;

use super::report::{Hop, Report};
use crate::browser::known::{self, Browser};
use crate::browser::manifest::{self, OUR_HOST, STOCK_HOSTS, Slot};
use crate::browser::{extension, policy};
use crate::files;
use crate::setup;
use crate::wire::VERSION;

const FIX: &str = "Run `tabrelay doctor --fix`.";

/// How long `--version` may take. A first start can wait for a virus scanner.
const RUN_LIMIT: Duration = Duration::from_secs(30);

/// Whether a browser here has a manifest of ours, working or not.
pub(super) fn has_manifest() -> bool {
    known::installed().any(|browser| found(browser, OUR_HOST).is_some())
        || !setup::manifests_in_other_data_dirs().is_empty()
}

/// Checks which host each browser will start for each extension. With `has_host`, some host is
/// serving already, so a browser that was never set up is no failure.
pub(super) async fn check(report: &mut Report, has_host: bool, more_ids: &[String]) {
    let has_any = has_manifest();
    for browser in known::installed() {
        let name = browser.name;
        for obstacle in policy::obstacles(browser, more_ids) {
            let mend = "Ask whoever manages this browser, or use another. chrome://policy shows its policies.";
            report.problem(
                !has_host,
                Hop::Policy,
                format!("{name}: the policy {obstacle}"),
                mend,
            );
        }
        match found(browser, OUR_HOST) {
            None => report.problem(
                !has_host && !has_any,
                Hop::Manifest,
                format!("{name} has no manifest for tabrelay's host"),
                FIX,
            ),
            Some(file) => check_ours(report, name, &file, more_ids).await,
        }
        stock_host(report, browser).await;
    }
    for file in setup::manifests_in_other_data_dirs() {
        let folder = file.ancestors().nth(2).unwrap_or(&file);
        let name = format!("the browser with --user-data-dir {}", folder.display());
        check_ours(report, &name, &file, more_ids).await;
    }
    for name in known::confined() {
        let cause = format!("the sandbox of {name} keeps it from starting tabrelay's host");
        report.warn(
            Hop::Manifest,
            cause,
            "Use a browser from its maker's own package.",
        );
    }
    if known::installed().next().is_none() && !has_host && !has_any {
        let mend = "Install Chrome, Chromium, Edge or Brave and run `tabrelay setup`; for a browser elsewhere, see `tabrelay share --help`.";
        report.fail(Hop::Manifest, "no browser was found on this machine", mend);
    }
    if let Ok(folder) = setup::extension_dir()
        && folder.exists()
        && !extension::is_current(&folder)
    {
        let cause = format!(
            "{} does not hold the extension of tabrelay {VERSION}",
            folder.display()
        );
        report.warn(Hop::Versions, cause, FIX);
    }
}

async fn check_ours(report: &mut Report, browser: &str, file: &Path, more_ids: &[String]) {
    match read(file, OUR_HOST, more_ids) {
        Err(why) => report.fail(Hop::Manifest, format!("{browser}: {why}"), FIX),
        Ok(manifest) => run_host(report, Hop::Manifest, browser, &manifest.path).await,
    }
}

/// The Claude extension tries the stock names in order, and keeps the first host that answers.
async fn stock_host(report: &mut Report, browser: &Browser) {
    let name = browser.name;
    let was_replaced = setup::has_replaced_stock_host();
    for (host, owner) in STOCK_HOSTS
        .into_iter()
        .zip(["Claude Desktop", "Claude Code"])
    {
        let Some(file) = found(browser, host) else {
            continue;
        };
        let manifest = match read(&file, host, &[]) {
            Ok(manifest) => manifest,
            Err(why) => {
                report.warn(
                    Hop::StockHost,
                    format!("{name} passes over {why}"),
                    format!("Start {owner}, which writes it again."),
                );
                continue;
            }
        };
        let subject = format!("for the Claude extension, {name}");
        if manifest.description.starts_with("tabrelay") {
            return run_host(report, Hop::StockHost, &subject, &manifest.path).await;
        }
        let starts = format!(
            "{subject} starts the host of {owner}, {}",
            manifest.path.display()
        );
        match find(&manifest.path) {
            Err(why) => report.warn(
                Hop::StockHost,
                format!("{starts}, which {why}"),
                format!("Install {owner} again, or run `tabrelay setup --replace-stock-host`."),
            ),
            Ok(()) if was_replaced => {
                return report.warn(
                    Hop::StockHost,
                    format!("{starts}: something has rewritten tabrelay's manifest"),
                    FIX,
                );
            }
            Ok(()) => return report.ok(Hop::StockHost, starts),
        }
    }
}

async fn run_host(report: &mut Report, hop: Hop, subject: &str, program: &Path) {
    let starts = format!("{subject} starts tabrelay's host, {}", program.display());
    match version_of(program).await {
        Ok(version) if version == VERSION => report.ok(hop, starts),
        Ok(version) => report.warn(
            Hop::Versions,
            format!("{starts}, which is {version}; this is {VERSION}"),
            FIX,
        ),
        Err(why) => report.fail(hop, format!("{starts}, which {why}"), FIX),
    }
}

#[derive(Deserialize)]
struct Manifest {
    name: String,
    description: String,
    path: PathBuf,
    #[serde(rename = "type")]
    kind: String,
    allowed_origins: Vec<String>,
}

fn found(browser: &Browser, host: &str) -> Option<PathBuf> {
    browser.slots(host).iter().find_map(Slot::manifest)
}

/// The manifest, if the browser would accept it for `host`.
fn read(file: &Path, host: &str, more_ids: &[String]) -> Result<Manifest, String> {
    let fault = |why: &dyn std::fmt::Display| format!("{}: {why}", file.display());
    let text = files::read_text(file).map_err(|error| fault(&error))?;
    let mut manifest: Manifest = serde_json::from_str(&text).map_err(|error| fault(&error))?;
    if cfg!(windows) {
        manifest.path = file.with_file_name("").join(&manifest.path);
    }
    if manifest.name != host || manifest.kind != "stdio" || !manifest.path.is_absolute() {
        return Err(fault(
            &"its name, type or path is not what the browser demands",
        ));
    }
    let is_allowed = |origin| manifest.allowed_origins.contains(origin);
    if !manifest::origins(host, more_ids).iter().all(is_allowed) {
        return Err(fault(&"its allowed_origins leave the extension out"));
    }
    Ok(manifest)
}

/// The error continues "…, which".
pub(super) fn find(program: &Path) -> Result<(), String> {
    let why = if program.exists() {
        "is not a program"
    } else {
        "is not there"
    };
    which::which(program).map(drop).map_err(|_| why.to_owned())
}

/// Runs `program`, which should be a tabrelay. The error continues "…, which".
pub(super) async fn version_of(program: &Path) -> Result<String, String> {
    find(program)?;
    let output = Command::new(program)
        .arg("--version")
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .output();
    let output = match tokio::time::timeout(RUN_LIMIT, output).await {
        Ok(output) => output.map_err(|error| format!("does not start ({error})"))?,
        Err(_) => return Err("hangs".to_owned()),
    };
    match String::from_utf8_lossy(&output.stdout)
        .trim()
        .strip_prefix("tabrelay ")
    {
        Some(version) if output.status.success() => Ok(version.to_owned()),
        _ => Err(format!("does not answer as tabrelay ({})", output.status)),
    }
}
