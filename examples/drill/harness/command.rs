//! The command line: which scenarios run, against which relay, and in what form the results come.

use std::io::Write;
use std::time::Duration;

use clap::Parser;
use serde_json::json;

use super::rig::Options;
use super::scenario::{Scenario, Transport, check_setting};
use super::step::duration;
use super::{director, report};
use kit::{Port, binary};

/// The version of the `--json` output.
const JSON_VERSION: u32 = 1;

/// How long another relay gets to show that it has a path.
const PROBE_PATIENCE: Duration = Duration::from_secs(15);

/// Breaks the links of a real relay, bridge and host under load, and checks that no call is wrong, repeated or stuck.
///
/// Exits 0 if every promise was kept, 1 if one was broken, and 2 if it could not run.
#[derive(Parser)]
#[command(name = "scripts/drill", bin_name = "scripts/drill")]
pub struct Command {
    /// Names from fixtures/scenarios, or paths of scenario files [default: all in fixtures/scenarios]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<String>,
    /// Check the scenarios and say what each is about, without running them
    #[arg(long, conflicts_with = "json")]
    list: bool,
    /// Print one JSON document in place of the timelines and the table
    #[arg(long)]
    json: bool,
    /// Fixes the random faults and the extension's delays [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// A shell command that starts another relay on stdio; scenarios that need a path that it lacks are skipped
    #[arg(long, value_name = "COMMAND")]
    relay: Option<String>,
    /// The loopback port at which the relay finds the bridge, for one that does not read BRIDGE_URL
    #[arg(long)]
    port: Option<u16>,
    /// Sets a timer, such as BRIDGE_HEARTBEAT=200ms, where the scenario does not
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Switches one of the relay's rules in src/rules.rs off, to see that its loss is caught; debug builds only
    #[arg(long, value_name = "RULE", conflicts_with = "relay")]
    without: Option<String>,
    /// How long to wait for an expected event
    #[arg(long, default_value = "60s", value_parser = duration)]
    patience: Duration,
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    check_setting(name, value).map(|()| (name.into(), value.into()))
}

impl Command {
    /// Whether every promise was kept.
    pub async fn run(&self, out: &mut impl Write) -> Result<bool, String> {
        let mut print = |text: String| {
            writeln!(out, "{text}").map_err(|error| format!("cannot print: {error}"))
        };
        let mut scenarios = match self.scenarios.as_slice() {
            [] => Scenario::bundled()?,
            wanted => wanted
                .iter()
                .map(|name| Scenario::find(name))
                .collect::<Result<_, _>>()?,
        };
        if self.list {
            scenarios.iter().try_for_each(|scenario| {
                print(format!("{:<24}{}", scenario.name, scenario.about))
            })?;
            return Ok(true);
        }
        if !binary().is_file() {
            return Err(format!(
                "{} is missing; scripts/drill builds it",
                binary().display()
            ));
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let port = self.port.unwrap_or(0);
        let port = Port::numbered(port).map_err(|error| format!("port {port}: {error}"))?;
        let options = Options {
            seed,
            relay: self.relay.clone(),
            without: self.without.clone(),
            port,
            patience: self.patience,
        };
        let skipped = set_aside(&mut scenarios, &options).await?;
        let mut reports = Vec::new();
        for mut scenario in scenarios {
            for (name, value) in &self.set {
                scenario
                    .settings
                    .entry(name.clone())
                    .or_insert(value.clone());
            }
            let report = director::run(&scenario, &options).await;
            if !self.json {
                print(report.story())?;
            }
            reports.push(report);
        }
        let kept = reports.iter().all(report::Report::kept);
        if self.json {
            let skipped: Vec<_> = skipped
                .iter()
                .map(|(name, why)| json!({"scenario": name, "why": why}))
                .collect();
            let all = json!({"version": JSON_VERSION, "seed": seed, "kept": kept, "scenarios": reports, "skipped": skipped});
            print(format!("{all:#}"))?;
        } else {
            skipped
                .iter()
                .try_for_each(|(name, why)| print(format!("skipped {name}: {why}")))?;
            print(format!("{}The seed was {seed}.", report::table(&reports)))?;
        }
        Ok(kept)
    }
}

/// Takes out the scenarios that do not apply to another relay, and says why for each.
async fn set_aside(
    scenarios: &mut Vec<Scenario>,
    options: &Options,
) -> Result<Vec<(String, String)>, String> {
    if options.relay.is_none() {
        return Ok(Vec::new());
    }
    let brief = Options {
        patience: options.patience.min(PROBE_PATIENCE),
        ..options.clone()
    };
    let needs = |scenario: &Scenario, path| [Transport::Auto, path].contains(&scenario.transport);
    let (mut lacking, mut evidence) = (Vec::new(), String::new());
    for path in [Transport::Cloud, Transport::Local] {
        if scenarios.iter().any(|scenario| needs(scenario, path)) {
            let probe = director::run(&Scenario::idle(path), &brief).await;
            if !probe.served {
                evidence += &format!(
                    "\n{}\n{}",
                    probe.tally.broken.join("\n"),
                    probe.stderr.unwrap_or_default()
                );
                lacking.push(path);
            }
        }
    }
    let mut skipped = Vec::new();
    scenarios.retain(|scenario| {
        let why = match lacking.iter().find(|path| needs(scenario, **path)) {
            Some(path) => format!("the relay answered no call over the {} path", path.name()),
            None if scenario.sealed => "it needs tabrelay's pairing".into(),
            None if scenario.pinned || scenario.named => "it needs tabrelay's sessions".into(),
            None if !scenario.settings.is_empty() => "it tunes tabrelay's timers".into(),
            None => return true,
        };
        skipped.push((scenario.name.clone(), why));
        false
    });
    match skipped.first() {
        Some((name, why)) if scenarios.is_empty() => {
            Err(format!("no scenario applies; {name}: {why}{evidence}"))
        }
        _ => Ok(skipped),
    }
}
