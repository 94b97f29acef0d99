//! `tabrelay pipe`: this process's stdio, joined to a host's socket.

use std::process::ExitCode;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::process::{Error, Invocation, Result, block_on};
use crate::config::Settings;
use crate::link::local::START_BROWSER;
use crate::link::local::census::{self, Occupant};
use crate::net::socket::{self, Address};
use crate::wire::{HostInfo, Object};

const EXAMPLES: &str = "\
Examples:
  BRIDGE_COMMAND='ssh laptop tabrelay pipe' tabrelay mcp     Reach the laptop's browser over SSH
  BRIDGE_COMMAND='tabrelay.exe pipe' tabrelay mcp            Reach the Windows browser from WSL
  BRIDGE_COMMAND='ssh laptop tabrelay pipe --browser Work' tabrelay mcp

A relay starts this command by itself; it is not for typing into.";

const BUFFER: usize = 64 << 10;
/// A relay's first frame is there from the start. Only a person at a terminal sends none.
const FIRST_FRAME_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {}

pub(super) fn run(_: Args, invocation: &Invocation) -> Result {
    let settings = invocation.settings()?;
    block_on(async {
        let (mut input, mut output) = (tokio::io::stdin(), tokio::io::stdout());
        let mut start = Vec::new();
        let sought = timeout(FIRST_FRAME_TIME, read_sought(&mut input, &mut start));
        let (sought, found) = tokio::join!(sought, census::take(settings.socket_dir.clone()));
        let address = choose(&settings, &found, sought.ok().flatten().as_deref())?;
        let (from_host, mut to_host) = tokio::io::split(socket::connect(address).await?);
        to_host.write_all(&start).await?;
        let (mut input, mut from_host) = (
            BufReader::with_capacity(BUFFER, input),
            BufReader::with_capacity(BUFFER, from_host),
        );
        tokio::select! {
            sent = tokio::io::copy_buf(&mut input, &mut to_host) => {
                sent?;
                to_host.shutdown().await?;
                Ok(ExitCode::SUCCESS)
            }
            received = tokio::io::copy_buf(&mut from_host, &mut output) => {
                received?;
                Err(Error::failed("the browser's host closed the connection"))
            }
        }
    })
}

/// The browser that the relay's first frame names. What is read on the way is left in `start`.
async fn read_sought(input: &mut (impl AsyncRead + Unpin), start: &mut Vec<u8>) -> Option<String> {
    loop {
        if let Some((length, rest)) = start.split_first_chunk()
            && let Some(frame) = rest.get(..u32::from_le_bytes(*length) as usize)
        {
            return Object::parse(&frame.to_vec().into()).ok()?.get("browser");
        }
        if start.len() > BUFFER || input.read_buf(start).await.ok()? == 0 {
            return None;
        }
    }
}

/// Among the hosts that the settings allow, the one that the relay seeks, or else the only one.
fn choose<'a>(
    settings: &Settings,
    found: &'a [(Address, Occupant)],
    sought: Option<&str>,
) -> Result<&'a Address> {
    let ours = found
        .iter()
        .filter_map(|(address, occupant)| match occupant {
            Occupant::Ours(host) => Some((address, &**host)),
            Occupant::Stock | Occupant::Silent => None,
        });
    let ours: Vec<_> = ours.collect();
    let mut wanted = ours.clone();
    wanted.retain(|(_, host)| settings.browser.iter().all(|pin| host.answers_to(pin)));
    let mut narrow = |fits: &dyn Fn(&HostInfo) -> bool| {
        if wanted.iter().any(|(_, host)| fits(host)) {
            wanted.retain(|(_, host)| fits(host));
        }
    };
    narrow(&|host| sought.is_some_and(|sought| host.answers_to(sought)));
    // Copies of a profile answer to the same id.
    narrow(&|host| sought == Some(&host.run_id()));
    let describe = |(_, host): &(_, &HostInfo)| match &host.name {
        Some(name) => format!("{} ({name:?})", host.browser_id()),
        None => host.browser_id().0,
    };
    let open = ours.iter().map(describe).collect::<Vec<_>>().join(", ");
    Err(Error::failed(match wanted[..] {
        [(address, _)] => return Ok(address),
        [] if found.is_empty() => {
            format!("no browser's host runs on this machine. {START_BROWSER}")
        }
        [] if ours.is_empty() => {
            "no host of tabrelay's answers on this machine, and the stock host \
            cannot be piped. Run `tabrelay doctor` there."
                .to_owned()
        }
        [] => format!("no open browser has that id or name; these are open: {open}"),
        _ => format!("several browsers are open: {open}. Add --browser ID to `tabrelay pipe`."),
    }))
}
