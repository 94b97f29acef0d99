//! Scenario files. A file is checked whole before any process starts; an unknown key is an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use super::step::{Step, duration};

const VERSION: i64 = 1;

/// The settings that a scenario may tune. The others are the rig's wiring, which keeps it on this machine.
const TUNABLE: [&str; 5] = [
    "BRIDGE_HEARTBEAT",
    "BRIDGE_BACKOFF_MAX",
    "BRIDGE_CALL_TIMEOUT",
    "BRIDGE_WAIT",
    "BRIDGE_LOG",
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(skip)]
    pub name: String,
    #[serde(rename = "version")]
    _version: i64,
    pub about: String,
    #[serde(default)]
    pub transport: Transport,
    /// Whether the relays are paired with the host, so that their cloud path is a sealed link.
    #[serde(default)]
    pub sealed: bool,
    /// Whether each agent has a named session, which its relay takes up again after a restart.
    #[serde(default)]
    pub named: bool,
    /// Whether each relay is started for the first browser alone.
    #[serde(default)]
    pub pinned: bool,
    /// The name in each agent's handshake. With one, each call's deadline is judged too.
    pub client: Option<String>,
    /// Whether another browser opens once calls flow. No session may leave its own for it.
    #[serde(default)]
    pub second_browser: bool,
    /// Whether a call may end as `not_sent` or `unknown`, if that is the truth.
    #[serde(default)]
    pub may_fail: bool,
    #[serde(default = "once", deserialize_with = "up_to::<100_000, _>")]
    pub repeat: usize,
    pub steps: Vec<Step>,
    #[serde(default)]
    pub load: Load,
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    #[default]
    Auto,
    Cloud,
    Local,
}

/// Each tab of each agent sends `burst` calls, waits for them all, and starts again.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Load {
    #[serde(deserialize_with = "up_to::<64, _>")]
    pub agents: usize,
    #[serde(deserialize_with = "up_to::<16, _>")]
    pub tabs: usize,
    #[serde(deserialize_with = "up_to::<16, _>")]
    pub burst: usize,
    pub calls: Calls,
    /// The extension takes a random time, up to this, for a call.
    #[serde(deserialize_with = "written_duration")]
    pub work: Duration,
    /// Padding in each reply.
    #[serde(deserialize_with = "up_to::<{ 32 << 20 }, _>")]
    pub reply_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Calls {
    Clicks,
    Reads,
    Mixed,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            agents: 2,
            tabs: 1,
            burst: 1,
            calls: Calls::Clicks,
            work: Duration::from_millis(20),
            reply_bytes: 0,
        }
    }
}

impl Transport {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cloud => "cloud",
            Self::Local => "local",
        }
    }

    /// The path that calls take while all is well.
    pub fn usual_path(self) -> &'static str {
        if self == Self::Local {
            "local"
        } else {
            "cloud"
        }
    }
}

impl Scenario {
    /// Every scenario that comes with the project, by name.
    pub fn bundled() -> Result<Vec<Self>, String> {
        let entries = std::fs::read_dir(folder())
            .map_err(|error| format!("{}: {error}", folder().display()))?;
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| {
            file.extension()
                .is_some_and(|extension| extension == "toml")
        });
        files.sort();
        files.iter().map(|file| Self::read(file)).collect()
    }

    /// The scenario at this path, or the bundled one of this name.
    pub fn find(wanted: &str) -> Result<Self, String> {
        let candidates = [
            PathBuf::from(wanted),
            folder().join(format!("{wanted}.toml")),
        ];
        let file = candidates.iter().find(|file| file.is_file());
        Self::read(file.ok_or_else(|| {
            format!("`{wanted}` is neither a file nor a scenario that --list shows")
        })?)
    }

    /// No steps: it passes if the relay serves over this transport at all.
    pub fn idle(transport: Transport) -> Self {
        Self {
            name: transport.name().into(),
            _version: VERSION,
            about: String::new(),
            transport,
            sealed: false,
            named: false,
            pinned: false,
            client: None,
            second_browser: false,
            may_fail: true,
            repeat: 1,
            steps: Vec::new(),
            load: Load {
                agents: 1,
                ..Load::default()
            },
            settings: BTreeMap::new(),
        }
    }

    fn read(file: &Path) -> Result<Self, String> {
        let text = std::fs::read(file)
            .map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
            .map_err(|error| error.to_string());
        let scenario = text.and_then(|text| Self::parse(&text));
        let name = file.file_stem().unwrap_or_default().display().to_string();
        scenario
            .map(|scenario| Self { name, ..scenario })
            .map_err(|why| format!("{}: {}", file.display(), why.trim_end()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        // The version comes first: a later format's keys would be unknown, which is the less useful complaint.
        let document: toml_edit::DocumentMut = text
            .parse()
            .map_err(|error: toml_edit::TomlError| error.to_string())?;
        if document
            .get("version")
            .and_then(toml_edit::Item::as_integer)
            != Some(VERSION)
        {
            return Err(format!(
                "this harness reads scenarios that say `version = {VERSION}`"
            ));
        }
        let scenario: Self = toml_edit::de::from_str(text).map_err(|error| error.to_string())?;
        scenario
            .settings
            .iter()
            .try_for_each(|(name, value)| check_setting(name, value))?;
        if scenario.steps.is_empty() {
            return Err("`steps` is empty".into());
        }
        Ok(scenario)
    }
}

pub fn check_setting(name: &str, value: &str) -> Result<(), String> {
    match name {
        "BRIDGE_LOG" => Ok(()),
        _ if TUNABLE.contains(&name) => duration(value)
            .map(drop)
            .map_err(|why| format!("{name}: {why}")),
        _ => Err(format!(
            "the setting `{name}` is not one of {}",
            TUNABLE.join(", ")
        )),
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/scenarios")
}

fn once() -> usize {
    1
}

fn up_to<'de, const MOST: usize, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    let number = usize::deserialize(from)
        .ok()
        .filter(|number| (1..=MOST).contains(number));
    number.ok_or_else(|| de::Error::custom(format!("expected a whole number from 1 to {MOST}")))
}

fn written_duration<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    duration(&String::deserialize(from)?).map_err(de::Error::custom)
}
