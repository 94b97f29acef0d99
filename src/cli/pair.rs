//! `tabrelay pair`. The invitation or the list goes to stdout, and all else to stderr.

use std::io::{Write, stderr, stdout};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use serde_json::json;
use tracing::level_filters::LevelFilter;

use super::bridge::parse_address;
use super::process::{Error, Invocation, Result, block_on};
use super::share::{named_browser, print_how_to_reach};
use crate::config::{FileUse, Settings};
use crate::link::sealed::pairings::{Pairings, Terms, unix_time};
use crate::share::confirm::{self, Effect, Wanted};
use crate::share::{ShareError, Sharing};

const EXAMPLES: &str = "\
Examples:
  tabrelay pair build-box             Print an invitation for `tabrelay join` on that machine
  tabrelay pair ci --browser Work     The same, for one browser and no other
  tabrelay pair ci --read-only        The same, for reading pages only
  tabrelay pair --list                Show the paired machines
  tabrelay pair --revoke build-box    End a machine's access at once

An invitation works once, for 10 minutes. `tabrelay share --off` ends every pairing.";

const MAX_NAME: usize = 64;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("action").required(true))]
pub(super) struct Args {
    /// What to call the machine that will join
    #[arg(group = "action", value_parser = parse_name)]
    name: Option<String>,
    /// Show each paired machine, and when it was last seen
    #[arg(long, group = "action")]
    list: bool,
    /// Forget a machine, and end its links
    #[arg(long, value_name = "NAME", group = "action")]
    revoke: Option<String>,
    /// Share through the host's own bridge, listening here [default: 127.0.0.1:8766]
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["list", "revoke"], value_parser = parse_address)]
    listen: Option<SocketAddr>,
    /// Let the machine open, read and scroll pages, but not click, type or run code
    #[arg(long, conflicts_with_all = ["list", "revoke"])]
    read_only: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn parse_name(text: &str) -> std::result::Result<String, String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.@ ".contains(letter);
    let name = text.trim();
    if (1..=MAX_NAME).contains(&name.chars().count()) && name.chars().all(is_allowed) {
        return Ok(name.to_owned());
    }
    Err(format!(
        "expected up to {MAX_NAME} letters, digits, spaces, `-`, `_`, `.` and `@`"
    ))
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let settings = invocation.settings_with(FileUse::ReadIfThere, LevelFilter::WARN)?;
    let sharing = Sharing::new(&settings)?;
    match (&args.name, &args.revoke) {
        (Some(name), _) => invite(&settings, &sharing, name, &args),
        (_, Some(name)) => revoke(&settings, &sharing, name.trim(), args.json),
        _ => match sharing.pairings().load() {
            Ok(pairings) => list(&settings, pairings, args.json),
            Err(error) => Err(ShareError::Pairings(error).into()),
        },
    }
}

fn invite(settings: &Settings, sharing: &Sharing, name: &str, args: &Args) -> Result {
    let asked = Terms {
        browser: named_browser(settings)?,
        read_only: args.read_only,
    };
    let invited = block_on(async { Ok(sharing.invite(name, asked, args.listen).await?) })?;
    let url = &invited.room.url;
    let wanted = Wanted {
        url,
        browser: settings.share_terms.browser.as_deref(),
        is_sealed: true,
        key: Some(&invited.invitation.host),
    };
    let effect = block_on(async { Ok(confirm::wait(settings, Some(wanted)).await?) })?;
    let mut notes = stderr();
    if settings.share.is_none() {
        writeln!(notes, "Sharing was off, and is on now.")?;
    }
    writeln!(
        notes,
        "Until `tabrelay share --off`, only paired machines reach this browser through a bridge: \
         unpaired agents will stop working."
    )?;
    if invited.replaces {
        writeln!(
            notes,
            "A machine is paired as {name:?} already. The one that joins takes its place."
        )?;
    }
    if invited.terms != Terms::default() {
        let limits = describe(&invited.terms);
        writeln!(
            notes,
            "It is invited{limits}. To lift that later, revoke it and pair it again."
        )?;
    }
    if let Some(shared) = wanted.browser {
        writeln!(notes, "Only the browser {shared:?} is shared.")?;
    }
    if matches!(effect, Effect::NoHost) {
        writeln!(notes, "Open the browser before the other machine joins.")?;
    }
    print_how_to_reach(settings, url, &effect)?;
    let asks = match invited.room.has_token() {
        true => "",
        false => " It asks for the room's agent token, if the bridge wants one.",
    };
    writeln!(
        notes,
        "On the other machine, run `tabrelay join` and paste this. It works once, for 10 minutes.{asks}\n"
    )?;
    let text = invited.invitation.to_text();
    if args.json {
        let expires = date(invited.invitation.expires);
        writeln!(
            stdout(),
            "{}",
            json!({"invitation": text, "name": name, "expires": expires})
        )?;
    } else {
        writeln!(stdout(), "{text}")?;
    }
    match effect {
        Effect::Pending(why) => Err(Error::failed(format!("the invitation is made, but {why}"))),
        Effect::Done | Effect::NoHost => Ok(ExitCode::SUCCESS),
    }
}

fn revoke(settings: &Settings, sharing: &Sharing, name: &str, as_json: bool) -> Result {
    let revoked = sharing.revoke(name).map_err(|error| {
        Error::failed(format!(
            "{name:?} is NOT revoked, and its access is still on: {} Closing the browser ends its links at once.",
            ShareError::Pairings(error)
        ))
    });
    let Some(pairings) = revoked? else {
        return Err(Error::failed(format!(
            "no machine is paired as {name:?}; `tabrelay pair --list` shows those that are"
        )));
    };
    let noted = sharing.keep_room_sealed();
    if let Effect::Pending(why) =
        block_on(async { Ok(confirm::revoked(settings, &pairings).await?) })?
    {
        return Err(Error::failed(format!(
            "{name:?} is revoked and can open no new link, but {why}"
        )));
    }
    noted.map_err(|error| {
        Error::failed(format!(
            "{name:?} is revoked, but that could not be noted for its room ({error}). Get new tokens \
             before you share it with --unsealed"
        ))
    })?;
    if as_json {
        writeln!(stdout(), "{}", json!({"revoked": name}))?;
    }
    writeln!(stderr(), "{name:?} is revoked, and its links are ended.")?;
    Ok(ExitCode::SUCCESS)
}

fn list(settings: &Settings, pairings: Option<Pairings>, as_json: bool) -> Result {
    let connected = block_on(async { Ok(confirm::connected_machines(settings).await?) })?;
    let now = unix_time();
    let machines = pairings.iter().flat_map(|pairings| &pairings.machines);
    let invitations = pairings
        .iter()
        .flat_map(|pairings| pairings.open_invitations(now));
    let mut out = stdout();
    if as_json {
        let machines = machines.map(|(name, machine)| {
            let is_connected = connected.contains(name);
            let last_seen = date(if is_connected { now } else { machine.last_seen });
            json!({"name": name, "paired": date(machine.paired), "last_seen": last_seen, "connected": is_connected,
                "browser": machine.terms.browser, "read_only": machine.terms.read_only})
        });
        let invitations =
            invitations.map(|(name, end)| json!({"name": name, "expires": date(end)}));
        let (machines, invitations) = (Vec::from_iter(machines), Vec::from_iter(invitations));
        writeln!(
            out,
            "{}",
            json!({"version": 1, "machines": machines, "invitations": invitations})
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let machines = machines.map(|(name, machine)| {
        let seen = match connected.contains(name) {
            true => "now, connected".to_owned(),
            false => date(machine.last_seen),
        };
        (
            name.as_str(),
            format!("last seen {seen}{}", describe(&machine.terms)),
        )
    });
    let invitations =
        invitations.map(|(name, end)| (name, format!("invited, until {}", date(end))));
    let rows: Vec<_> = machines.chain(invitations).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max();
    let Some(width) = width else {
        writeln!(
            stderr(),
            "No machine is paired. `tabrelay pair NAME` invites one."
        )?;
        return Ok(ExitCode::SUCCESS);
    };
    for (name, state) in rows {
        writeln!(out, "{name:<width$}  {state}")?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A machine's limits, each after a comma.
fn describe(terms: &Terms) -> String {
    let browser = terms
        .browser
        .iter()
        .map(|browser| format!(", for the browser {browser:?} only"));
    browser
        .chain(terms.read_only.then(|| ", read only".to_owned()))
        .collect()
}

fn date(unix: u64) -> String {
    /// The end of the year 9999, past which a date cannot be written.
    const LAST: u64 = 253_402_300_799;
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(unix.min(LAST));
    humantime::format_rfc3339_seconds(time).to_string()
}
