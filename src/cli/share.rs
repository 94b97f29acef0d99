//! `tabrelay share`. The line for the agent's machine goes to stdout, and all else to stderr.

use std::io::{BufRead, IsTerminal, Read, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;
use url::Url;

use super::bridge::parse_address;
use super::process::{Error, Invocation, Result, block_on};
use crate::config::{FileUse, Settings, ShareTerms, is_loopback, parse_bridge_url};
use crate::files;
use crate::share::confirm::{self, Effect, Wanted};
use crate::share::{RoomAccess, ShareError, Sharing, Tokens};

/// Far more than `tabrelay room add` prints.
const MAX_INPUT: u64 = 64 << 10;

const EXAMPLES: &str = "\
Examples:
  tabrelay share                                                  Through the host's own bridge
  tabrelay share wss://bridge.example.com/chrome/ROOM < tokens    Through your team's bridge
  tabrelay share --browser Work                                   One browser, and no other
  tabrelay share --off                                            End it

On your team's bridge only paired machines get in; `tabrelay pair` invites one.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A room on your team's bridge, as wss://HOST/chrome/ROOM. Its browser token comes from stdin,
    /// BRIDGE_SHARE_TOKEN or --share-token-file. With no URL, the browser's host runs a bridge itself
    #[arg(value_name = "URL")]
    room_url: Option<String>,
    /// Where the host's own bridge listens [default: 127.0.0.1:8766]
    #[arg(long, value_name = "ADDR", conflicts_with = "room_url", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    /// On your team's bridge, let in whoever has the agent token, without pairing. The bridge's
    /// operator can then read everything and use the browser
    #[arg(long)]
    unsealed: bool,
    /// End sharing, drop every remote agent, and end every pairing
    #[arg(long, conflicts_with_all = ["room_url", "listen", "unsealed"])]
    off: bool,
}

impl From<ShareError> for Error {
    fn from(error: ShareError) -> Self {
        match error {
            ShareError::Config(_) | ShareError::Token(_) => Self::usage(error),
            _ => Self::failed(error),
        }
    }
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let settings = invocation.settings_with(FileUse::ReadIfThere, LevelFilter::WARN)?;
    let sharing = Sharing::new(&settings)?;
    if args.off {
        sharing.end()?;
        return report_end(&settings);
    }
    let given = Settings::read(&settings.sources, FileUse::Skip)?.share_terms;
    let terms = sharing.terms(ShareTerms {
        unsealed: args.unsealed.then_some(true).or(given.unsealed),
        browser: named_browser(&settings)?.or(given.browser),
    })?;
    let team_url = room_url(&args, &settings, invocation)?;
    let is_sealed = !terms.unsealed.unwrap_or(team_url.is_none());
    let room = match team_url {
        Some(url) => {
            let tokens = match sharing.given_tokens(&url)? {
                Some(tokens) => tokens,
                None => ask_for_tokens(sharing.kept_tokens(&url))?,
            };
            block_on(async { Ok(sharing.on_team_bridge(url, tokens, &terms).await?) })?
        }
        None => sharing.embed(args.listen, &terms)?,
    };
    let wanted = Wanted {
        url: &room.url,
        browser: terms.browser.as_deref(),
        is_sealed,
        key: None,
    };
    report_start(&settings, &room, wanted)
}

/// The browser that this command's `--browser` or variable names. The one in the settings file is for
/// this machine's own agents.
pub(super) fn named_browser(settings: &Settings) -> Result<Option<String>> {
    let Some(tie) = Settings::read(&settings.sources, FileUse::Skip)?.browser else {
        return Ok(None);
    };
    if let Some(note) = block_on(async { Ok(confirm::check_tie(settings, &tie).await?) })? {
        writeln!(std::io::stderr(), "{note}")?;
    }
    Ok(Some(tie))
}

/// The argument, or else `--share-url`, its variable, or `--url`, which is an easy slip here.
fn room_url(args: &Args, settings: &Settings, invocation: &Invocation) -> Result<Option<Url>> {
    if let Some(text) = &args.room_url {
        let url =
            parse_bridge_url(text.trim()).map_err(|why| Error::usage(format!("the URL {why}")))?;
        return Ok(Some(url));
    }
    let share = settings
        .share
        .as_ref()
        .filter(|_| settings.share_is_explicit);
    let relay = settings
        .bridge
        .as_ref()
        .filter(|_| invocation.sources.flags.contains_key("url"));
    Ok(share
        .or(relay)
        .filter(|_| args.listen.is_none())
        .map(|endpoint| endpoint.url.clone()))
}

fn ask_for_tokens(kept: Option<Tokens>) -> Result<Tokens> {
    let mut input = Vec::new();
    let mut stdin = std::io::stdin().lock().take(MAX_INPUT);
    if std::io::stdin().is_terminal() {
        let hint = if kept.is_some() {
            " (Enter keeps the one from before)"
        } else {
            ""
        };
        write!(std::io::stderr(), "The room's browser token{hint}: ")?;
        stdin.read_until(b'\n', &mut input)?;
    } else {
        stdin.read_to_end(&mut input)?;
    }
    let (text, _) =
        files::decode(&input).map_err(|error| Error::usage(format!("stdin: {error}")))?;
    match kept {
        Some(kept) if text.trim().is_empty() => Ok(kept),
        _ => Ok(Tokens::parse(&text)?),
    }
}

fn report_start(settings: &Settings, room: &RoomAccess, wanted: Wanted) -> Result {
    let effect = block_on(async { Ok(confirm::wait(settings, Some(wanted)).await?) })?;
    let mut notes = std::io::stderr();
    if let Some(browser) = wanted.browser {
        writeln!(
            notes,
            "Only the browser {browser:?} is shared, until `tabrelay share --off`."
        )?;
    }
    match &effect {
        Effect::Done if wanted.browser.is_some() => writeln!(notes, "Sharing is on.")?,
        Effect::Done => writeln!(
            notes,
            "Sharing is on, and this machine's browser is on the bridge."
        )?,
        Effect::NoHost => writeln!(
            notes,
            "Sharing is on. It starts when a browser with tabrelay's host is open."
        )?,
        Effect::Pending(_) => {}
    }
    print_how_to_reach(settings, &room.url, &effect)?;
    if wanted.is_sealed {
        writeln!(
            notes,
            "Only paired machines get in. `tabrelay pair NAME` invites one; if the URL has changed, each \
             must be paired again. An agent that cannot pair needs `tabrelay share URL --unsealed`."
        )?;
    } else {
        let asks = match room.has_token() {
            true => "",
            false => " (it asks for the room's agent token)",
        };
        writeln!(
            notes,
            "Whoever has the agent token can act as you in that browser, until `tabrelay share --off`.\n\
             To let in one machine alone, over a link that no bridge can read, run `tabrelay pair NAME`.\n\
             Or on the agent's machine, run this{asks}:\n"
        )?;
        writeln!(std::io::stdout(), "{}", room.line())?;
    }
    match effect {
        Effect::Pending(why) => Err(Error::failed(format!(
            "sharing is on, and the host keeps trying, but {why}"
        ))),
        Effect::Done | Effect::NoHost => Ok(ExitCode::SUCCESS),
    }
}

/// Says what else an agent's machine, or the host, needs to reach the bridge at `url`.
pub(super) fn print_how_to_reach(settings: &Settings, url: &Url, effect: &Effect) -> Result<()> {
    let mut notes = std::io::stderr();
    if let Some(port) = url.port().filter(|_| is_loopback(url)) {
        writeln!(
            notes,
            "To reach it from a server, log in there with: ssh -R {port}:{}:{port} SERVER",
            url.host_str().unwrap_or_default()
        )?;
    }
    let network = &settings.network;
    let has_proxy = network.https_proxy.is_some() || network.all_proxy.is_some();
    if has_proxy && !is_loopback(url) && !matches!(effect, Effect::Done) {
        writeln!(
            notes,
            "The browser does not see this shell's proxy; its host reads `https_proxy` in config.toml."
        )?;
    }
    Ok(())
}

fn report_end(settings: &Settings) -> Result {
    match block_on(async { Ok(confirm::wait(settings, None).await?) })? {
        Effect::Pending(why) => Err(Error::failed(format!(
            "sharing is off in the settings, but {why}"
        ))),
        Effect::Done | Effect::NoHost => {
            writeln!(std::io::stderr(), "Sharing is off.")?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
