//! `tabrelay call`.

use super::{Error, Invocation, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Invocation) -> Result {
    Err(Error::failed("this command is not built yet"))
}
