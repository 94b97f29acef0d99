//! `tabrelay setup`.

use std::io::{IsTerminal, stdin, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;

use super::{Error, Invocation, Result, block_on, guide};
use crate::browser::profile::{self, Name};
use crate::browser::{known, manifest, policy};
use crate::config::{Endpoint, FileUse, Settings};
use crate::setup::{self, AgentApp, Installer, Outcome, Scope, Step, Topology, needs, program};

const EXAMPLES: &str = "\
Examples:
  tabrelay setup                                   Every browser and agent that is installed
  tabrelay setup --dry-run                         Show what that would change
  tabrelay setup --client codex --scope project    One agent, for this project
  tabrelay setup --topology isolated               A browser profile for each agent
  tabrelay setup --user-data-dir ~/work-chrome     Also a browser that you start on this folder
  tabrelay setup --replace-stock-host              Serve the Claude extension too

Settings given as flags, such as --browser, go into the agents' entries.";

const NO_AGENT: &str =
    "\nNo agent was found. Name one with --client, or see `tabrelay config --help`.";
const MEND: &str =
    "\nMend what failed and run this again. `tabrelay config` prints an entry to paste.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agents to register with [default: all that are installed]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    client: Vec<AgentApp>,
    /// Register with the browsers only, for agents that use `tabrelay call` or a bundle
    #[arg(long, conflicts_with = "client")]
    no_agents: bool,
    #[command(flatten)]
    entry: EntryArgs,
    /// Also register with a browser that you start with this --user-data-dir; it can be repeated
    #[arg(long, value_name = "DIR", value_parser = parse_data_dir)]
    user_data_dir: Vec<PathBuf>,
    /// Put tabrelay's host behind the Claude extension, in place of Anthropic's
    #[arg(long)]
    replace_stock_host: bool,
    /// Print the steps for the browser and exit, as when there is no terminal
    #[arg(long)]
    no_wait: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

/// A shell leaves the `~` in `--user-data-dir=~/x` as it is.
fn parse_data_dir(text: &str) -> std::result::Result<PathBuf, String> {
    let folder = match (PathBuf::from(text).strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    };
    if !folder.is_dir() {
        Err("there is no such folder; start the browser on it once, or make it".to_owned())
    } else if folder.join("Preferences").exists() && folder.with_file_name("Local State").exists() {
        Err("that is one profile in a data folder; name the folder above it".to_owned())
    } else {
        Ok(folder)
    }
}

// What `setup` and `config` share. clap would show a doc comment in the help.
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
    let remote = topology == Topology::Remote;
    // A URL that is given now takes the place of a command that was saved.
    let names_only_a_url = Settings::read(&settings.sources, FileUse::Skip)
        .is_ok_and(|given| given.bridge.is_some() && given.command.is_none());
    let bridge = (remote && (settings.command.is_none() || names_only_a_url))
        .then(|| bridge(&settings, args.dry_run))
        .transpose()?;
    let clients = if args.no_agents {
        Vec::new()
    } else {
        named_or_installed(&args.client, scope)
    };

    if topology == Topology::Isolated {
        refuse_shared_entries(&clients, scope)?;
    }

    let mut installer = Installer::new(args.dry_run)?;
    installer.install_program()?;
    if topology == Topology::Shared {
        installer.unpack_extension()?;
    }
    let launch_needs_it = known::program(settings.chrome_path.as_deref())
        .map_or(cfg!(windows), |program| {
            !known::needed_to_launch(&program).is_empty()
        });
    if topology == Topology::Shared || !remote && launch_needs_it {
        installer.register_host(manifest::OUR_HOST, &settings.extension_ids)?;
    }
    installer.register_host_in(&args.user_data_dir, &settings.extension_ids)?;
    for host in manifest::STOCK_HOSTS
        .iter()
        .filter(|_| args.replace_stock_host)
    {
        installer.register_host(host, &[])?;
    }
    match (&bridge, &settings.command) {
        (Some(bridge), _) => installer.save_bridge(&settings, bridge)?,
        (None, Some(command)) if remote => installer.save_command(&settings, command)?,
        _ => {}
    }
    for &client in &clients {
        let arguments = topology.arguments(client, &profile, &settings)?;
        match args.entry.topology {
            Some(_) => installer.register_agent(client, scope, &arguments),
            None => installer.renew_agent(client, scope, &arguments),
        }
    }

    let steps = installer.finish();
    let mut code = print_steps(&steps, args.dry_run);
    if clients.is_empty() && !args.no_agents {
        println!("{NO_AGENT}");
    }
    if !remote {
        warn_of_browsers(topology, &settings, !args.user_data_dir.is_empty());
    }
    if code != ExitCode::SUCCESS {
        println!("{MEND}");
    } else if !args.dry_run {
        let is_guided = topology == Topology::Shared
            && !args.no_wait
            && stdin().is_terminal()
            && stdout().is_terminal()
            && known::installed().next().is_some();
        if is_guided {
            code = block_on(guide::lead_to_first_call(&settings))?;
        }
        let mut next = browser_steps(&args, &profile, &steps, is_guided)?;
        next.extend(agent_steps(&clients, scope));
        print_next(&next)?;
    }
    Ok(code)
}

/// For a machine whose settings already lead to a browser elsewhere: gives the `named` agents, or
/// else all that are installed, an entry that uses them. An entry that is there keeps its arguments.
pub(super) fn register_remote(settings: &Settings, named: &[AgentApp]) -> Result {
    let clients = named_or_installed(named, Scope::User);
    let profile = Name::parse(profile::DEFAULT).map_err(Error::usage)?;
    let mut installer = Installer::new(false)?;
    installer.install_program()?;
    for &client in &clients {
        let arguments = Topology::Remote.arguments(client, &profile, settings)?;
        installer.renew_agent(client, Scope::User, &arguments);
    }
    let code = print_steps(&installer.finish(), false);
    if clients.is_empty() {
        println!("{NO_AGENT}");
    }
    if code == ExitCode::SUCCESS {
        print_next(&agent_steps(&clients, Scope::User))?;
    } else {
        println!("{MEND}");
    }
    Ok(code)
}

fn named_or_installed(named: &[AgentApp], scope: Scope) -> Vec<AgentApp> {
    if !named.is_empty() {
        return named
            .iter()
            .map(|client| client.on_this_machine())
            .collect();
    }
    AgentApp::all()
        .filter(|client| client.is_installed() && client.file(scope).is_ok())
        .collect()
}

/// One entry names one profile, so two agents that read it would share their logins.
fn refuse_shared_entries(clients: &[AgentApp], scope: Scope) -> Result<()> {
    for client in clients {
        if let Some(other) = client.sharing_its_entry(scope) {
            return Err(Error::failed(format!(
                "{} and {} read one file, {}, so they cannot each have a profile of their own. Give each \
                 its own file, or use --topology dev-profile. Nothing was changed",
                client.name(),
                other.name(),
                client.file(scope).unwrap_or_default().display()
            )));
        }
    }
    Ok(())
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
            "--topology remote needs BRIDGE_URL or BRIDGE_COMMAND. Run `tabrelay share` where the browser is: it \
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

fn warn_of_browsers(topology: Topology, settings: &Settings, names_a_browser: bool) {
    if topology != Topology::Shared {
        if let Err(problem) = known::program(settings.chrome_path.as_deref()) {
            println!("\nThe agents cannot launch a browser yet: {problem}.");
        }
        return;
    }
    for browser in known::installed() {
        for obstacle in policy::obstacles(browser, &settings.extension_ids) {
            println!(
                "\n{} will not work with tabrelay: the policy {obstacle}.",
                browser.name
            );
        }
    }
    for name in known::confined() {
        println!("\n{name} was left out: its sandbox keeps it from starting tabrelay's host.");
    }
    if known::installed().next().is_none() && !names_a_browser {
        println!(
            "\nNo browser was found. Install Chrome, Chromium, Edge or Brave, and run this again."
        );
    }
}

/// What is left to do in a browser. After the guide, the steps for loading have been shown.
fn browser_steps(
    args: &Args,
    profile: &Name,
    steps: &[Step],
    was_guided: bool,
) -> Result<Vec<String>> {
    let is_update = |step: &Step| {
        step.what == "extension" && matches!(step.outcome, Ok(Outcome::Changed { .. }))
    };
    let mut next = Vec::new();
    match args.entry.topology() {
        Topology::Shared if steps.iter().any(is_update) => {
            if steps
                .iter()
                .any(|step| is_update(step) && step.remark.is_some())
            {
                next.push(
                    "Open chrome://extensions and press the reload arrow on tabrelay.".to_owned(),
                );
            }
        }
        Topology::Shared => {
            if !was_guided {
                next.extend(guide::loading_steps(&setup::extension_to_pick()?));
            }
            next.extend([guide::PIN, guide::SITE_QUESTION].map(str::to_owned));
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
    Ok(next)
}

fn agent_steps(clients: &[AgentApp], scope: Scope) -> Vec<String> {
    let mut next = vec!["Restart your agents. Run Claude Code without --chrome.".to_owned()];
    let needs = clients.iter().flat_map(|&client| needs::of(client, scope));
    next.extend(needs.map(|need| format!("{}. {}", need.cause, need.mend)));
    next.push("Run `tabrelay doctor`: it checks every hop.".to_owned());
    next
}

fn print_next(steps: &[String]) -> Result<()> {
    println!("\nNext:");
    for (number, line) in (1..).zip(steps) {
        println!("  {number}. {line}");
    }
    let copy = program::copy_path()?;
    let is_lasting = |path: std::path::PathBuf| !program::may_vanish(&path);
    if copy.exists()
        && !which::which_all("tabrelay")
            .into_iter()
            .flatten()
            .any(is_lasting)
    {
        println!(
            "\n`tabrelay` is not on your PATH. Start it as you just did, or as {}",
            copy.display()
        );
    }
    Ok(())
}
