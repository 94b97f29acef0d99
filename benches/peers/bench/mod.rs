//! The command line, and the list of what can be measured.

mod agent;
mod child;
mod chromium;
mod copier;
mod mock;
mod report;
mod rig;
mod rows;
mod timing;

use std::path::PathBuf;

use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};

/// A name for the command line, what it measures, and how.
type Work = (&'static str, &'static str, fn(&Options));

#[rustfmt::skip]
const WORKS: &[Work] = &[
    ("start", "Start to the `initialize` reply", rows::start),
    ("small", "A small call over a bridge", rows::small),
    ("large", "Large replies over a bridge", rows::large),
    ("bridge", "The bridge alone, which both sides share", rows::bridge),
    ("host", "The host alone", rows::host),
    ("local", "Relay and host on the local path", rows::local),
    ("cut", "Service after a cut link", rows::cut),
    ("idle", "Idle memory and wake-ups", rows::idle),
    ("peak", "Memory during and after large replies", rows::peak),
    ("crowd", "Cost per call with 10 and 100 relays on one host", rows::crowd),
    ("chromium", "Real Chromium, with 1 agent", chromium::one_agent),
    ("chromium8", "Real Chromium, with 8 agents", chromium::eight_agents),
    ("chromium-large", "A click on a page of 50,000 elements", chromium::large_page),
];

/// Measures tabrelay beside its peers, and prints Markdown tables.
#[derive(Parser)]
#[command(
    bin_name = "scripts/bench",
    after_help = "These run only when named first, and also take `--only REGEX` and `--trace`:
  tasks       Whole tasks by MCP
  jobs        Scripts and shell commands; `--rows N` sizes the grid
  presses     Wrong presses on moving and reused controls
  interfaces  The main tools through each interface

TABRELAY_BIN names a binary to measure, in place of a fresh release build."
)]
pub struct Options {
    /// What to measure; by default, everything
    #[arg(value_parser = PossibleValuesParser::new(WORKS.iter().map(|work| PossibleValue::new(work.0).help(work.1))))]
    work: Vec<String>,
    /// Make few rounds: enough for a median, too few for a p99
    #[arg(long)]
    quick: bool,
    /// Measure only tabrelay and the floor
    #[arg(long)]
    no_peers: bool,
    /// Be a hop of the floor
    #[arg(long, hide = true)]
    copier: bool,
}

impl Options {
    /// How many of something to make, where a full run makes `full`.
    fn count(&self, full: usize) -> usize {
        if self.quick { full.div_ceil(5) } else { full }
    }

    /// A file of an installed peer, unless the peers are left out.
    fn peer(&self, path: &str) -> Option<PathBuf> {
        (!self.no_peers).then(|| peers_folder().join("node_modules").join(path))
    }
}

/// Peers run, and the stock port and socket folder are used, only inside the script's namespaces.
fn peers_folder() -> PathBuf {
    let routes = std::fs::read_to_string("/proc/self/net/route").expect("the routing table");
    std::env::var_os("BENCH_PEERS")
        .filter(|_| routes.lines().count() <= 1)
        .expect("scripts/bench runs this, in a namespace with no route out")
        .into()
}

pub fn main() {
    let options = Options::parse();
    if options.copier {
        return copier::run();
    }
    peers_folder();
    timing::end_the_run_if_stuck();
    report::machine();
    for (name, _, measure) in WORKS {
        if options.work.is_empty() || options.work.iter().any(|work| work == name) {
            measure(&options);
        }
    }
}
