//! Finding browsers, and launching one with the embedded extension.
//!
//! A launched browser belongs to a *supervisor*, a detached `tabrelay browser --keep`, and never to the
//! relay that asked for it:
//!
//! - The supervisor of a named profile holds that profile's lock for as long as the browser runs. A
//!   second launch finds the lock taken and joins, and the browser outlives both.
//! - The supervisor of `temp` watches its stdin, which ends however the launcher ends. It then closes
//!   the browser and removes the profile.
//! - The browser quits when its debugging pipe closes, so it does not outlive a killed supervisor.
//!
//! Each profile has a socket folder of its own, so other agents never see it.

mod catalog;
mod chrome;
pub(crate) mod extension;
pub(crate) mod known;
mod launch;
pub(crate) mod manifest;
mod on_demand;
pub(crate) mod policy;
mod process;
pub(crate) mod profile;
pub(crate) mod renew;
pub(crate) mod supervisor;

pub(crate) use self::chrome::has_display;
pub(crate) use self::launch::{Launched, launch};
pub(crate) use self::on_demand::launch_on_demand;
