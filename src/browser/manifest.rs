//! Native host manifests: how a browser learns which program an extension may start.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::extension;

/// The host name that the companion extension asks for.
pub(crate) const OUR_HOST: &str = "dev.tabrelay.host";

/// The host names that the Claude extension asks for, in its order. It keeps the first that answers.
pub(crate) const STOCK_HOSTS: [&str; 2] = [
    "com.anthropic.claude_browser_extension",
    "com.anthropic.claude_code_browser_extension",
];

const STOCK_EXTENSION: &str = "fcoeoabgfenejglbffodgkkbkcdhcgfn";

/// The folder of manifests, inside a browser's data folder.
pub(crate) const FOLDER: &str = "NativeMessagingHosts";

/// A place that holds a setting, such as where a browser looks for the manifest of one host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    File(PathBuf),
    /// A key under `HKEY_CURRENT_USER`.
    Key(String),
}

impl Slot {
    /// The manifest that the browser finds here.
    pub(crate) fn manifest(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => path.exists().then(|| path.clone()),
            Self::Key(key) => registry::read(key).map(PathBuf::from),
        }
    }
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Key(key) => write!(f, r"HKCU\{key}"),
        }
    }
}

/// The origins of the extensions that may start the host named `host`. `more_ids` are those that
/// the companion extension has besides its own, such as a store's.
pub(crate) fn origins(host: &str, more_ids: &[String]) -> Vec<String> {
    let mut ids = vec![STOCK_EXTENSION];
    if host == OUR_HOST {
        ids = vec![extension::ID];
        ids.extend(
            more_ids
                .iter()
                .map(String::as_str)
                .filter(|id| *id != extension::ID),
        );
    }
    ids.iter()
        .map(|id| format!("chrome-extension://{id}/"))
        .collect()
}

pub(crate) fn file_name(host: &str) -> String {
    format!("{host}.json")
}

/// Where a browser that runs on this data folder looks for our host.
pub(crate) fn in_data_dir(folder: &Path) -> PathBuf {
    folder.join(FOLDER).join(file_name(OUR_HOST))
}

/// The manifest that makes `program` the host named `host`.
pub(crate) fn text(host: &str, program: &Path, more_ids: &[String]) -> io::Result<String> {
    let path = program.to_str().ok_or_else(|| {
        io::Error::other(format!(
            "{} is not a Unicode path; move tabrelay",
            program.display()
        ))
    })?;
    let manifest = json!({
        "name": host,
        "description": "tabrelay: connects coding agents to this browser",
        "path": path,
        "type": "stdio",
        "allowed_origins": origins(host, more_ids),
    });
    Ok(format!("{manifest:#}\n"))
}

/// On Windows a browser finds a manifest through a key under `HKEY_CURRENT_USER`, whose default
/// value is the manifest's path.
#[cfg(windows)]
pub(crate) mod registry {
    use std::io;

    use windows_registry::CURRENT_USER;

    pub(crate) fn read(key: &str) -> Option<String> {
        CURRENT_USER
            .open(key)
            .and_then(|key| key.get_string(""))
            .ok()
    }

    pub(crate) fn write(key: &str, value: &str) -> io::Result<()> {
        Ok(CURRENT_USER.create(key)?.set_string("", value)?)
    }

    pub(crate) fn remove(key: &str) -> io::Result<()> {
        Ok(CURRENT_USER.remove_tree(key)?)
    }
}

/// Other platforms have no registry.
#[cfg(not(windows))]
pub(crate) mod registry {
    use std::io;

    pub(crate) fn read(_: &str) -> Option<String> {
        None
    }

    pub(crate) fn write(_: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn remove(_: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
