//! `tabrelay join`.

use std::io::{BufRead, IsTerminal, Read, stdin};

use tracing::level_filters::LevelFilter;

use super::process::{Error, Invocation, Result, block_on};
use super::setup::register_remote;
use crate::config::FileUse;
use crate::setup::AgentApp;
use crate::share::invitation::{Invitation, Unreadable};
use crate::share::join::{JoinError, Joining};

const EXAMPLES: &str = "\
Examples:
  tabrelay join                                    Paste the invitation when it asks
  tabrelay join --client codex < invitation.txt    Register with one agent only
  tabrelay join --url wss://host.docker.internal:8766/chrome/share

`tabrelay pair NAME` on the browser's machine prints the invitation. It is never an argument,
because other users can read those.";

/// Far more than an invitation and any text around it.
const MAX_INPUT: u64 = 64 << 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agents to register with [default: all that are installed]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    client: Vec<AgentApp>,
    /// Taken only so that the parser's error does not repeat an invitation
    #[arg(hide = true)]
    misplaced: Vec<String>,
}

impl From<JoinError> for Error {
    fn from(error: JoinError) -> Self {
        match error {
            JoinError::Config(_) => Self::usage(error),
            _ => Self::failed(error),
        }
    }
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    if !args.misplaced.is_empty() {
        return Err(Error::usage(
            "the invitation goes on stdin, because other users can read a command's arguments; \
             run `tabrelay join` alone and paste it",
        ));
    }
    let settings = invocation.settings_with(FileUse::ReadIfThere, LevelFilter::ERROR)?;
    let invitation = read_invitation()?;
    let joining = Joining::new(&settings, invitation.clone(), None)?;
    let name = match block_on(async { Ok(joining.run().await) })? {
        Err(JoinError::Token(_)) if !joining.has_token() => {
            let joining = Joining::new(&settings, invitation, Some(ask_for_token()?))?;
            block_on(async { Ok(joining.run().await?) })?
        }
        joined => joined?,
    };
    println!("This machine is paired as {name:?}. Its link to the browser is sealed.\n");
    register_remote(&settings, &args.client)
}

/// Reads no further than the invitation's last line. On a terminal, an empty line after its start ends
/// it too. Before its start that takes two, since the text around an invitation has empty lines.
fn read_invitation() -> Result<Invitation> {
    let is_terminal = stdin().is_terminal();
    if is_terminal {
        eprintln!(
            "Paste the invitation, and press Enter. If nothing happens, press Enter twice more."
        );
    }
    let (mut input, mut pasted) = (stdin().lock().take(MAX_INPUT), Vec::new());
    let mut empty_lines = 0;
    loop {
        let start = pasted.len();
        let is_at_end = input.read_until(b'\n', &mut pasted)? == 0;
        let is_empty = pasted[start..].trim_ascii().is_empty();
        empty_lines = if is_empty { empty_lines + 1 } else { 0 };
        let has_begun = Invitation::has_begun(&pasted);
        let is_over = is_at_end || is_terminal && empty_lines > usize::from(!has_begun);
        match Invitation::read(&pasted) {
            Err(fault) if !is_over && (!has_begun || fault == Unreadable::CutOff) => {}
            read => return read.map_err(Error::usage),
        }
    }
}

fn ask_for_token() -> Result<String> {
    if stdin().is_terminal() {
        eprint!("The room's agent token: ");
    }
    let line = stdin().lines().next().transpose()?.unwrap_or_default();
    let token = Some(line.trim().to_owned()).filter(|token| !token.is_empty());
    token.ok_or_else(|| {
        Error::usage(
            "the bridge wants the room's agent token, which the invitation does not hold; give it on \
             the line after the invitation, in BRIDGE_TOKEN or with --token-file",
        )
    })
}
