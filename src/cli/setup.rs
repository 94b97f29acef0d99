//! `tabrelay setup`.

use std::io::{IsTerminal, stdin};
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;

use super::{Error, Invocation, Result};
use crate::browser::profile::{self, Name};
use crate::browser::{known, manifest};
use crate::config::{Endpoint, FileUse, Settings};
use crate::setup::{self, Client, Installer, Outcome, Scope, Step, Topology};

const EXAMPLES: &str = "\
Examples:
  tabrelay setup                                   Every browser and agent that is installed
  tabrelay setup --dry-run                         Show what that would change
  tabrelay setup --client codex --scope project    One agent, for this project
  tabrelay setup --topology isolated               A browser profile for each agent
  tabrelay setup --replace-stock-host              Serve the Claude extension too

Settings given as flags, such as --browser, go into the agents' entries.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agents to register with [default: all that are installed]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    client: Vec<Client>,
    #[command(flatten)]
    entry: EntryArgs,
    /// Put tabrelay's host behind the Claude extension, in place of Anthropic's
    #[arg(long)]
    replace_stock_host: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

/// What `setup` and `config` share.
#[derive(clap::Args)]
pub(super) struct EntryArgs {
    /// Whose config gets the entry
    #[arg(long, value_enum, ignore_case = true, default_value = "user")]
    pub(super) scope: Scope,
    /// Which browser the agents get [default: shared, but `setup` keeps what an entry has]
    #[arg(long, value_enum, ignore_case = true)]
    topology: Option<Topology>,
    /// The profile of `--topology dev-profile` [default: dev]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

impl EntryArgs {
    pub(super) fn topology(&self) -> Topology {
        self.topology.unwrap_or(Topology::Shared)
    }

    pub(super) fn profile(&self) -> Result<Name> {
        if self.profile.is_some() && self.topology() != Topology::DevProfile {
            return Err(Error::usage("--profile goes with --topology dev-profile"));
        }
        Name::parse(self.profile.as_deref().unwrap_or(profile::DEFAULT)).map_err(Error::usage)
    }
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let (scope, topology) = (args.entry.scope, args.entry.topology());
    let profile = args.entry.profile()?;
    let settings = invocation.settings_with(FileUse::ReadIfThere, LevelFilter::WARN)?;
    let bridge = (topology == Topology::Remote)
        .then(|| bridge(&settings, args.dry_run))
        .transpose()?;
    let mut clients = args.client.clone();
    if clients.is_empty() {
        clients.extend(
            Client::all().filter(|client| client.is_installed() && client.file(scope).is_ok()),
        );
    }

    let mut installer = Installer::new(args.dry_run)?;
    installer.install_program()?;
    if topology == Topology::Shared {
        installer.unpack_extension()?;
    }
    // On Windows a launched browser, too, finds its host in the registry.
    if topology == Topology::Shared || cfg!(windows) && topology != Topology::Remote {
        installer.register_host(manifest::OUR_HOST)?;
    }
    for host in manifest::STOCK_HOSTS
        .iter()
        .filter(|_| args.replace_stock_host)
    {
        installer.register_host(host)?;
    }
    if let Some(bridge) = &bridge {
        installer.save_bridge(&settings, bridge)?;
    }
    for &client in &clients {
        let mut arguments = topology.arguments(client, &profile, &settings)?;
        // Running this again must not move an isolated agent into the person's own browser.
        if args.entry.topology.is_none()
            && let Some(present) = client.present_arguments(scope)
        {
            arguments = setup::merge_arguments(present, &arguments);
        }
        installer.register_agent(client, scope, &arguments);
    }

    let steps = installer.finish();
    let code = print_steps(&steps, args.dry_run);
    if clients.is_empty() {
        println!("\nNo agent was found. Name one with --client, or see `tabrelay config --help`.");
    }
    if topology != Topology::Remote {
        warn_of_browsers(topology, &settings);
    }
    if code != ExitCode::SUCCESS {
        println!(
            "\nMend what failed and run this again. `tabrelay config` prints an entry to paste."
        );
    } else if !args.dry_run {
        print_next(&args, &profile, &steps)?;
    }
    Ok(code)
}

/// Prints one line a step, and gives the exit code.
pub(super) fn print_steps(steps: &[Step], dry_run: bool) -> ExitCode {
    for step in steps {
        println!("{}", step.describe(dry_run));
    }
    if steps.iter().all(|step| step.outcome.is_ok()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// The bridge to save. A token that was saved for another bridge is not sent to this one.
fn bridge(settings: &Settings, dry_run: bool) -> Result<Endpoint> {
    let missing = || {
        Error::usage(
            "--topology remote needs BRIDGE_URL. Run `tabrelay share` where the browser is: it \
             prints the line to run here",
        )
    };
    let mut bridge = settings.bridge.clone().ok_or_else(missing)?;
    let mut sources = settings.sources.clone();
    let given = Settings::read(&sources, FileUse::Skip)
        .ok()
        .and_then(|given| given.bridge);
    if given.is_some_and(|given| given.token.is_none()) {
        let mut without_url = sources.clone();
        without_url.flags.remove("url");
        without_url
            .variables
            .remove(std::ffi::OsStr::new("BRIDGE_URL"));
        let saved = Settings::read(&without_url, FileUse::ReadIfThere)?.bridge;
        if saved.is_some_and(|saved| saved.url != bridge.url) {
            bridge.token = None;
        }
    }
    if let Some(token) = &bridge.token {
        token.read().map_err(Error::usage)?;
    } else if !dry_run {
        if stdin().is_terminal() {
            eprint!("The room's agent token (nothing, if the bridge takes none): ");
        }
        let line = stdin().lines().next().transpose()?.unwrap_or_default();
        if !line.trim().is_empty() {
            // Read as a setting, so that the same rules hold for it.
            sources.variables.insert("BRIDGE_TOKEN".into(), line.into());
            bridge = Settings::read(&sources, FileUse::ReadIfThere)?
                .bridge
                .ok_or_else(missing)?;
        }
    }
    Ok(bridge)
}

fn warn_of_browsers(topology: Topology, settings: &Settings) {
    if topology != Topology::Shared {
        if let Err(problem) = known::program(settings.chrome_path.as_deref()) {
            println!("\nThe agents cannot launch a browser yet: {problem}.");
        }
        return;
    }
    for name in known::confined() {
        println!("\n{name} was left out: its sandbox keeps it from starting tabrelay's host.");
    }
    if known::installed().next().is_none() {
        println!(
            "\nNo browser was found. Install Chrome, Chromium, Edge or Brave, and run this again."
        );
    }
}

fn print_next(args: &Args, profile: &Name, steps: &[Step]) -> Result<()> {
    let mut next = Vec::new();
    match args.entry.topology() {
        Topology::Shared => {
            let is_update = |step: &Step| matches!(step.outcome, Ok(Outcome::Changed { .. }));
            if steps
                .iter()
                .any(|step| step.what == "extension" && is_update(step))
            {
                next.push(
                    "Open chrome://extensions and press the reload arrow on tabrelay.".to_owned(),
                );
            } else {
                next.push(
                    "Open chrome://extensions in your browser, and turn on Developer mode."
                        .to_owned(),
                );
                let folder = setup::extension_dir()?;
                next.push(format!(
                    "Press \"Load unpacked\" and choose {}",
                    folder.display()
                ));
            }
        }
        Topology::Isolated => {
            next.push(
                "To sign in for an agent, run `tabrelay browser AGENT`, such as `claude`."
                    .to_owned(),
            );
        }
        Topology::DevProfile => {
            next.push(format!(
                "To sign in to what your agents need, run `tabrelay browser {profile}`."
            ));
        }
        Topology::CiHeadless | Topology::Remote => {}
    }
    if args.replace_stock_host {
        next.push(
            "Restart the browser, so that the Claude extension starts the new host.".to_owned(),
        );
    }
    next.push("Restart your agents. Run Claude Code without --chrome.".to_owned());
    next.push("Run `tabrelay doctor`: it checks every hop.".to_owned());
    println!("\nNext:");
    for (number, line) in (1..).zip(next) {
        println!("  {number}. {line}");
    }
    Ok(())
}
