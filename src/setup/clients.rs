//! The agents that `setup` knows: where each keeps its servers, and how it spells an entry.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::document::{Format, lookup};
use super::entry::Entry;
use crate::files;

/// The name of our entry. Claude Code reserves `claude-in-chrome`.
const SERVER: &str = "tabrelay";

/// Codex hands a server only the variables that its entry names.
const CODEX_VARIABLES: [&str; 15] = [
    "HTTPS_PROXY",
    "https_proxy",
    "ALL_PROXY",
    "all_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
    "NODE_EXTRA_CA_CERTS",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Client {
    #[value(alias = "claude-code")]
    Claude,
    ClaudeDesktop,
    Codex,
    Opencode,
    Cursor,
    Vscode,
    Gemini,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Scope {
    /// For this user, in every project
    User,
    /// For the project in the current folder
    Project,
}

impl Client {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    /// As `--client` takes it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::ClaudeDesktop => "claude-desktop",
            Self::Codex => "codex",
            Self::Opencode => "opencode",
            Self::Cursor => "cursor",
            Self::Vscode => "vscode",
            Self::Gemini => "gemini",
        }
    }

    fn format(self) -> Format {
        if self == Self::Codex {
            Format::Toml
        } else {
            Format::Json
        }
    }

    /// Where our entry is in the file.
    fn keys(self) -> [&'static str; 2] {
        let servers = match self {
            Self::Codex => "mcp_servers",
            Self::Opencode => "mcp",
            Self::Vscode => "servers",
            _ => "mcpServers",
        };
        [servers, SERVER]
    }

    /// The file that holds this agent's servers.
    pub(crate) fn file(self, scope: Scope) -> Result<PathBuf, String> {
        let file = match scope {
            Scope::User => self
                .user_file()
                .ok_or("this user has no home folder; set HOME")?,
            Scope::Project => PathBuf::from(match self {
                Self::Claude => ".mcp.json",
                Self::ClaudeDesktop => return Err("it has no projects; use --scope user".into()),
                Self::Codex => ".codex/config.toml",
                Self::Opencode => "opencode.json",
                Self::Cursor => ".cursor/mcp.json",
                Self::Vscode => ".vscode/mcp.json",
                Self::Gemini => ".gemini/settings.json",
            }),
        };
        let file = std::path::absolute(file).map_err(|error| error.to_string())?;
        let commented = file.with_extension("jsonc");
        Ok(if self == Self::Opencode && commented.exists() {
            commented
        } else {
            file
        })
    }

    fn user_file(self) -> Option<PathBuf> {
        let home = dirs::home_dir()?;
        let or_variable = |name, usual: PathBuf| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map_or(usual, PathBuf::from)
        };
        Some(match self {
            Self::Claude => or_variable("CLAUDE_CONFIG_DIR", home).join(".claude.json"),
            Self::ClaudeDesktop => dirs::config_dir()?
                .join("Claude")
                .join("claude_desktop_config.json"),
            Self::Codex => or_variable("CODEX_HOME", home.join(".codex")).join("config.toml"),
            Self::Opencode => or_variable("XDG_CONFIG_HOME", home.join(".config"))
                .join("opencode")
                .join("opencode.json"),
            Self::Cursor => home.join(".cursor").join("mcp.json"),
            Self::Vscode => dirs::config_dir()?
                .join("Code")
                .join("User")
                .join("mcp.json"),
            Self::Gemini => home.join(".gemini").join("settings.json"),
        })
    }

    /// Whether this user has run the agent, or has it on the `PATH`.
    pub(crate) fn is_installed(self) -> bool {
        let has_run = self.user_file().is_some_and(|file| match self {
            Self::Claude => file.exists() || file.with_file_name(".claude").is_dir(),
            _ => file.parent().is_some_and(Path::is_dir),
        });
        has_run
            || which::which(if self == Self::Vscode {
                "code"
            } else {
                self.name()
            })
            .is_ok()
    }

    /// Our entry in `file`, as it is now.
    pub(crate) fn read_entry(self, file: &Path) -> Result<Option<Value>, String> {
        match files::read_text(file) {
            Ok(text) => Ok(lookup(&self.format().read(&text)?, &self.keys()).cloned()),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The arguments with which this agent starts the relay now, if it does.
    pub(crate) fn present_arguments(self, scope: Scope) -> Option<Vec<String>> {
        let entry = self.read_entry(&self.file(scope).ok()?).ok()??;
        let arguments: Vec<_> = command_line(&entry)
            .into_iter()
            .skip(1)
            .map(str::to_owned)
            .collect();
        (arguments.first()? == "mcp").then_some(arguments)
    }

    /// The entry that makes this agent run `program` with `args`.
    pub(crate) fn entry(self, program: &str, args: &[String]) -> Entry {
        let fields = match self {
            Self::Claude | Self::Vscode => {
                json!({"type": "stdio", "command": program, "args": args})
            }
            Self::Opencode => {
                json!({"type": "local", "command": ([&[program.to_owned()], args].concat())})
            }
            _ => json!({"command": program, "args": args}),
        };
        let defaults = match self {
            Self::Codex => json!({"env_vars": CODEX_VARIABLES}),
            Self::Opencode => json!({"enabled": true}),
            _ => json!({}),
        };
        Entry::new(self.format(), &self.keys(), fields, defaults)
    }
}

/// The program and the arguments of an entry, in any agent's spelling.
pub(crate) fn command_line(entry: &Value) -> Vec<&str> {
    let words = |key: &str| {
        entry[key]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|w| w.as_str())
    };
    entry["command"]
        .as_str()
        .into_iter()
        .chain(words("command"))
        .chain(words("args"))
        .collect()
}
