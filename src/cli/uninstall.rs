//! `tabrelay uninstall`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use tracing::level_filters::LevelFilter;

use super::setup::print_steps;
use super::{Invocation, Result, block_on};
use crate::action_log::ActionLog;
use crate::browser::{profile, supervisor};
use crate::config::{FileUse, Settings};
use crate::files;
use crate::session::OutputFolder;
use crate::setup::{self, Installer, Outcome, Step};
use crate::share::Sharing;
use crate::share::confirm::{self, Effect};

const EXAMPLES: &str = "\
Examples:
  tabrelay uninstall --dry-run       Show what would be undone
  tabrelay uninstall --stock-host    Undo --replace-stock-host, and nothing else
  tabrelay uninstall --purge         Undo everything, and delete tabrelay's browser profiles";

/// The keys and tokens that lie beside the settings file.
const PRIVATE_FILES: [&str; 6] = [
    "pairings.json",
    "pairings.json.lock",
    "pairings.sealed",
    "joined.json",
    "joining.json",
    "agent.token",
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Only give the Claude extension its own host back
    #[arg(long)]
    stock_host: bool,
    /// Also delete named sessions, kept tokens and keys, and the launched profiles with their logins
    #[arg(long, conflicts_with = "stock_host")]
    purge: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let had_extension = setup::extension_dir()?.exists();
    let steps = if args.stock_host {
        // With nothing to undo, no record is started either.
        let mut installer = Installer::new(args.dry_run || !setup::has_replaced_stock_host())?;
        installer.restore_stock_host();
        installer.finish()
    } else {
        // A broken settings file must not keep the rest from being undone.
        let settings = invocation
            .settings_with(FileUse::ReadIfThere, LevelFilter::ERROR)
            .or_else(|_| invocation.settings_with(FileUse::Skip, LevelFilter::ERROR))?;
        if args.purge && !args.dry_run {
            block_on(close_profiles())?;
        }
        let mut steps = Vec::from_iter(block_on(async {
            Ok(end_sharing(&settings, args.dry_run).await)
        })?);
        let also = if args.purge {
            private_state(&settings)?
        } else {
            Vec::new()
        };
        steps.extend(Installer::new(args.dry_run)?.uninstall(&also)?);
        let saved = OutputFolder::new(settings.output_dir)
            .holding_files()
            .into_iter()
            .filter(|_| args.purge);
        let why = "it holds downloads and pictures that agents saved; delete it if you need none";
        steps.extend(saved.map(|folder| Step::kept(&folder, why.to_owned())));
        steps
    };
    let code = print_steps(&steps, args.dry_run);
    if steps.is_empty() {
        println!("There is nothing to undo.");
    }
    if code != ExitCode::SUCCESS {
        println!("\nMend what failed and run this again.");
    } else if !args.dry_run && !args.stock_host {
        if had_extension {
            println!(
                "\nRemove tabrelay in chrome://extensions, if you loaded it. Until then, a host that \
                 is running still serves agents on this machine."
            );
        }
        if !profile::named().is_empty() {
            println!(
                "\nThe profiles in {} stay; --purge deletes them.",
                profile::folder()?.display()
            );
        }
    }
    Ok(code)
}

/// Ends sharing and pairings, and sees that every running host has left its bridge. `None` if
/// nothing was shared.
async fn end_sharing(settings: &Settings, dry_run: bool) -> Option<Step> {
    let is_set = settings.share.is_some();
    let end = async {
        if dry_run {
            return Ok(());
        }
        if is_set {
            Sharing::new(settings)
                .map_err(io::Error::other)?
                .end()
                .map_err(io::Error::other)?;
        }
        // A host can also be sharing by a variable of its own, or by what a broken file once said.
        let launched = profile::named()
            .into_iter()
            .map(|(_, profile)| Some(profile.socket_dir()));
        for socket_dir in [settings.socket_dir.clone()].into_iter().chain(launched) {
            let settings = Settings {
                socket_dir,
                ..settings.clone()
            };
            if let Effect::Pending(why) = confirm::wait(&settings, None)
                .await
                .map_err(io::Error::other)?
            {
                return Err(io::Error::other(format!("{why} Or close the browser.")));
            }
        }
        Ok(())
    };
    let outcome = end.await.map(|()| Outcome::Ended);
    (is_set || outcome.is_err()).then(|| Step {
        what: String::new(),
        place: "sharing with agents on other machines".to_owned(),
        outcome,
        remark: None,
    })
}

/// What `--purge` deletes. The settings file stays.
fn private_state(settings: &Settings) -> io::Result<Vec<PathBuf>> {
    let data = files::data_dir()?;
    let mut paths = vec![
        profile::folder()?,
        ActionLog::of_user()?.folder().to_owned(),
        data.join("sessions"),
        data.join("machine-id"),
    ];
    let is_ours = |name: &str| {
        let (stem, _) = name.split_once(".draft-").unwrap_or((name, ""));
        PRIVATE_FILES.contains(&stem.trim_start_matches('.'))
            || name.starts_with("share-")
                && (name.ends_with(".token") || name.ends_with(".revoked"))
    };
    let folder = settings
        .config_path
        .as_deref()
        .and_then(|config| config.parent());
    let beside_config = folder
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    paths.extend(
        beside_config
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
            .map(|entry| entry.path()),
    );
    Ok(paths)
}

async fn close_profiles() -> Result<()> {
    for (_, profile) in profile::named() {
        supervisor::close(&profile).await?;
    }
    Ok(())
}
