//! Registering with browsers and agents, and undoing that.
//!
//! - Every step can be repeated, and one that fails does not stop the others.
//! - In a file that is someone else's, only our entry changes. A file that does not parse is left
//!   alone. Nothing is replaced before it is backed up and recorded.
//! - The stock host's names are taken only on request.

pub(crate) mod clients;
mod disk;
mod document;
mod entry;
mod folder;
mod installer;
mod lock;
pub(crate) mod needs;
pub(crate) mod program;
mod record;
mod start;
mod step;
mod topology;
pub(crate) mod welcome;

pub(crate) use self::clients::{AgentApp, Scope};
pub(crate) use self::folder::{extension_dir, extension_to_pick};
pub(crate) use self::installer::{
    Installer, has_replaced_stock_host, manifests_in_other_data_dirs,
};
pub(crate) use self::start::Start;
pub(crate) use self::step::{Outcome, Step};
pub(crate) use self::topology::Topology;
