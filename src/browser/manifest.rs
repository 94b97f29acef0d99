//! Native host manifests: how a browser learns which program an extension may start.

use std::io;
use std::path::Path;

use serde_json::json;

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

/// The origin of the one extension that may start the host named `host`.
pub(crate) fn origin(host: &str) -> String {
    let id = if host == OUR_HOST {
        super::extension::ID
    } else {
        STOCK_EXTENSION
    };
    format!("chrome-extension://{id}/")
}

pub(crate) fn file_name(host: &str) -> String {
    format!("{host}.json")
}

/// The manifest that makes `program` the host named `host`.
pub(crate) fn text(host: &str, program: &Path) -> io::Result<String> {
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
        "allowed_origins": [origin(host)],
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
