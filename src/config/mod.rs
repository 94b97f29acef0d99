//! Settings. Flags win over variables, and variables over `config.toml`.
//!
//! Values are trimmed, keywords ignore case, and an empty value is unset. A bad value is an error
//! that names the setting, where it came from and what is allowed.

mod endpoint;
mod file;
pub(crate) mod keys;
mod read;
mod sources;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use secrecy::SecretString;
use serde::Serialize;
use tracing::level_filters::LevelFilter;

pub(crate) use self::endpoint::{Endpoint, Token, is_loopback, parse_bridge_url};
pub(crate) use self::file::{draft_edit, edit};
pub(crate) use self::read::{off_thread, read_bytes, read_text, read_text_in_time};
pub(crate) use self::sources::{FileUse, Sources};
use self::sources::{Found, Layer, Layers};

/// A setting that cannot be used. Its text names the setting and what is allowed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl ConfigError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// The paths that a relay may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Transport {
    Auto,
    Local,
    Cloud,
}

/// What the companion extension does about a site that is not on the person's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sites {
    Ask,
    Allow,
}

/// How to get out of this network. Proxy URLs may hold passwords.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Network {
    pub(crate) https_proxy: Option<String>,
    pub(crate) all_proxy: Option<String>,
    pub(crate) no_proxy: Option<String>,
    /// `BRIDGE_CA_FILE`.
    pub(crate) ca_file: Option<PathBuf>,
    /// `SSL_CERT_FILE` and `NODE_EXTRA_CA_CERTS`, which were set with other programs in mind.
    pub(crate) inherited_ca_files: Vec<PathBuf>,
}

/// What is shared, and with whom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShareTerms {
    /// Whether agents get in without pairing. Unless it is set, they do on the embedded bridge only.
    pub(crate) unsealed: Option<bool>,
    /// The id or name of the only browser that is shared.
    pub(crate) browser: Option<String>,
}

impl ShareTerms {
    /// The file's terms go with the file's bridge, and not with one that a flag or a variable names.
    fn read(layers: &Layers, url_is_explicit: bool) -> Result<Self, ConfigError> {
        let is_another_bridge = url_is_explicit && layers.file.contains_key("share_url");
        let without_file = Layers::new(layers.sources, FileUse::Skip)?;
        let layers = if is_another_bridge {
            &without_file
        } else {
            layers
        };
        Ok(Self {
            unsealed: layers.switch("share_unsealed")?,
            browser: layers.text("share_browser")?,
        })
    }
}

/// Everything that the user has set, checked.
#[derive(Clone)]
pub struct Settings {
    pub(crate) transport: Transport,
    pub(crate) bridge: Option<Endpoint>,
    /// This machine's key and the browser's pin, which `join` wrote. It seals the link to `bridge`.
    pub(crate) pairing_file: Option<PathBuf>,
    /// A program and its arguments, whose stdio is the cloud path in place of a bridge.
    pub(crate) command: Option<Vec<String>>,
    pub(crate) claude_path: Option<PathBuf>,
    pub(crate) share: Option<Endpoint>,
    /// Whether `share_url` came from a flag or a variable, and not from the file.
    pub(crate) share_is_explicit: bool,
    pub(crate) share_terms: ShareTerms,
    pub(crate) socket_dir: Option<PathBuf>,
    pub(crate) browser: Option<String>,
    pub(crate) session: Option<String>,
    pub(crate) read_only: bool,
    pub(crate) call_timeout: Duration,
    pub(crate) wait: Duration,
    pub(crate) heartbeat: Duration,
    pub(crate) backoff_max: Duration,
    pub(crate) http_token: Option<SecretString>,
    pub(crate) http_token_file: Option<PathBuf>,
    pub(crate) output_dir: Option<PathBuf>,
    pub(crate) network: Network,
    pub(crate) chrome_path: Option<PathBuf>,
    pub(crate) chrome_args: Vec<String>,
    /// More ids under which the companion extension may start the host.
    pub(crate) extension_ids: Vec<String>,
    pub(crate) sites: Option<Sites>,
    pub(crate) action_log: Option<bool>,
    pub(crate) log: Option<LevelFilter>,
    pub(crate) log_json: bool,
    /// Where the settings file is, or would be. `None` for a user with no home folder.
    pub(crate) config_path: Option<PathBuf>,
    pub(crate) sources: Sources,
}

impl Settings {
    /// Reads the `BRIDGE_*` variables of this process, and `config.toml`.
    pub fn load() -> Result<Self, ConfigError> {
        Self::read(&Sources::from_env(), FileUse::Read)
    }

    pub(crate) fn read(sources: &Sources, file: FileUse) -> Result<Self, ConfigError> {
        Self::from_layers(&Layers::new(sources, file)?)
    }

    fn from_layers(layers: &Layers) -> Result<Self, ConfigError> {
        let (tick, hour) = (Duration::from_millis(1), Duration::from_secs(3600));
        let time = |key, least, default| {
            let time = layers.duration(key, least..=hour)?;
            Ok(time.unwrap_or(Duration::from_secs(default)))
        };
        let program = |key| Ok(layers.get(key)?.map(|found| found.program()));
        let transports = [
            ("local", Transport::Local),
            ("cloud", Transport::Cloud),
            ("auto", Transport::Auto),
        ];
        let levels = [
            ("off", LevelFilter::OFF),
            ("error", LevelFilter::ERROR),
            ("warn", LevelFilter::WARN),
            ("info", LevelFilter::INFO),
            ("debug", LevelFilter::DEBUG),
            ("trace", LevelFilter::TRACE),
        ];
        let formats = [("text", false), ("json", true)];
        let command = command(layers)?;
        let share_is_explicit = layers
            .get("share_url")?
            .is_some_and(|found| found.layer != Layer::File);
        Ok(Self {
            transport: layers
                .keyword("transport", &transports)?
                .unwrap_or(Transport::Auto),
            bridge: Endpoint::read(layers, "")?,
            pairing_file: layers.path("pairing_file")?,
            claude_path: program("claude_path")?.filter(|_| command.is_none()),
            command,
            share: Endpoint::read(layers, "share_")?,
            share_is_explicit,
            share_terms: ShareTerms::read(layers, share_is_explicit)?,
            socket_dir: layers.path("socket_dir")?,
            browser: layers.text("browser")?,
            session: layers.text("session")?,
            read_only: layers.switch("read_only")?.unwrap_or(false),
            call_timeout: time("call_timeout", tick, 55)?,
            wait: time("wait", Duration::ZERO, 10)?,
            heartbeat: time("heartbeat", tick, 1)?,
            backoff_max: time("backoff_max", tick, 30)?,
            http_token: layers.text("http_token")?.map(SecretString::from),
            http_token_file: layers.path("http_token_file")?,
            output_dir: layers.path("output_dir")?,
            network: Network {
                https_proxy: layers.text("https_proxy")?,
                all_proxy: layers.text("all_proxy")?,
                no_proxy: layers.text("no_proxy")?,
                ca_file: layers.path("ca_file")?,
                inherited_ca_files: ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"]
                    .into_iter()
                    .filter_map(|name| layers.sources.variable(name).map(PathBuf::from))
                    .collect(),
            },
            chrome_path: program("chrome_path")?,
            chrome_args: layers.list("chrome_args")?,
            extension_ids: extension_ids(layers)?,
            sites: layers.keyword("sites", &[("ask", Sites::Ask), ("allow", Sites::Allow)])?,
            action_log: layers.switch("action_log")?,
            log: layers.keyword("log", &levels)?,
            log_json: layers.keyword("log_format", &formats)?.unwrap_or(false),
            config_path: layers.path.clone(),
            sources: layers.sources.clone(),
        })
    }
}

/// The words of `command`. A `url` or `claude_path` from a stronger source wins over it.
fn command(layers: &Layers) -> Result<Option<Vec<String>>, ConfigError> {
    let is_on = |found: &Found| !found.text.eq_ignore_ascii_case("off");
    let Some(found) = layers.get("command")?.filter(is_on) else {
        return Ok(None);
    };
    for rival in ["url", "claude_path"] {
        let rival = layers.get(rival)?.filter(is_on);
        if rival.is_some_and(|rival| rival.layer < found.layer) {
            return Ok(None);
        }
    }
    let words = if found.text.starts_with('[') {
        serde_json::from_str(&found.text).ok()
    } else if cfg!(windows) {
        // There a backslash belongs to a path, and escapes nothing.
        shlex::split(&found.text.replace('\\', r"\\"))
    } else {
        shlex::split(&found.text)
    };
    let words = words.filter(|words: &Vec<String>| !words.is_empty());
    words.map(Some).ok_or_else(|| {
        found.fault(
            "is not a command; allowed: words with their quotes closed, such as \
             ssh laptop tabrelay pipe, or a list of words, or off",
        )
    })
}

fn extension_ids(layers: &Layers) -> Result<Vec<String>, ConfigError> {
    let ids = layers.list("extension_ids")?;
    let is_id = |id: &&String| id.len() == 32 && id.bytes().all(|byte| matches!(byte, b'a'..=b'p'));
    match (
        ids.iter().find(|id| !is_id(id)),
        layers.get("extension_ids")?,
    ) {
        (Some(id), Some(found)) => Err(found.fault(format!(
            "holds {id:?}; allowed: extension ids, each of 32 letters from a to p"
        ))),
        _ => Ok(ids),
    }
}
