//! The agents that `setup` knows: where each keeps its servers, and how it spells an entry.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::disk::is_same_file;
use super::document::{Format, lookup};
use super::entry::Entry;
use super::start::Start;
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

/// Gemini CLI keeps what looks like a secret from a server, unless its entry names the variable.
const GEMINI_DROPS: [&str; 9] = [
    "BRIDGE_TOKEN",
    "BRIDGE_TOKEN_FILE",
    "HTTPS_PROXY",
    "https_proxy",
    "ALL_PROXY",
    "all_proxy",
    "SSL_CERT_FILE",
    "NODE_EXTRA_CA_CERTS",
    "XAUTHORITY",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum AgentApp {
    #[value(alias = "claude-code")]
    Claude,
    ClaudeDesktop,
    Codex,
    Opencode,
    Cursor,
    Vscode,
    Gemini,
    Copilot,
    #[value(alias = "devin-desktop")]
    Devin,
    /// Devin Desktop under its old name
    Windsurf,
    Zed,
    Cline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Scope {
    /// For this user, in every project
    User,
    /// For the project in the current folder
    Project,
}

impl AgentApp {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let all = <Self as clap::ValueEnum>::value_variants().iter().copied();
        all.filter(|app| app.on_this_machine() == *app)
    }

    /// The name Windsurf means Devin Desktop, unless Windsurf's own folder is there.
    pub(crate) fn on_this_machine(self) -> Self {
        if self == Self::Windsurf && !self.has_run() {
            Self::Devin
        } else {
            self
        }
    }

    /// Another agent that would read this one's entry, because their files are one.
    pub(crate) fn sharing_its_entry(self, scope: Scope) -> Option<Self> {
        let file = self.file(scope).ok()?;
        Self::all().find(|&other| {
            other != self
                && other.keys() == self.keys()
                && other
                    .file(scope)
                    .is_ok_and(|theirs| is_same_file(&file, &theirs))
        })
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
            Self::Copilot => "copilot",
            Self::Devin => "devin",
            Self::Windsurf => "windsurf",
            Self::Zed => "zed",
            Self::Cline => "cline",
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
            Self::Zed => "context_servers",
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
                Self::ClaudeDesktop | Self::Windsurf | Self::Cline => {
                    return Err("it has no servers for one project; use --scope user".into());
                }
                Self::Codex => ".codex/config.toml",
                Self::Opencode => "opencode.json",
                Self::Cursor => ".cursor/mcp.json",
                Self::Vscode => ".vscode/mcp.json",
                Self::Gemini => ".gemini/settings.json",
                Self::Copilot => ".github/mcp.json",
                Self::Devin => ".devin/mcp_config.json",
                Self::Zed => ".zed/settings.json",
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
        let or_variable = |name, usual: PathBuf| path_in(name).unwrap_or(usual);
        Some(match self {
            Self::Claude => or_variable("CLAUDE_CONFIG_DIR", home).join(".claude.json"),
            Self::ClaudeDesktop => claude_desktop_file()?,
            Self::Codex => or_variable("CODEX_HOME", home.join(".codex")).join("config.toml"),
            Self::Opencode => or_variable("XDG_CONFIG_HOME", home.join(".config"))
                .join("opencode")
                .join("opencode.json"),
            Self::Cursor => home.join(".cursor").join("mcp.json"),
            Self::Vscode => dirs::config_dir()?
                .join("Code")
                .join("User")
                .join("mcp.json"),
            Self::Gemini => or_variable("GEMINI_CLI_HOME", home)
                .join(".gemini")
                .join("settings.json"),
            Self::Copilot => {
                or_variable("COPILOT_HOME", home.join(".copilot")).join("mcp-config.json")
            }
            Self::Devin if cfg!(windows) => dirs::config_dir()?.join(r"devin\mcp_config.json"),
            Self::Devin => home.join(".config/devin/mcp_config.json"),
            Self::Windsurf => home
                .join(".codeium")
                .join("windsurf")
                .join("mcp_config.json"),
            Self::Zed if cfg!(target_os = "macos") => home.join(".config/zed/settings.json"),
            Self::Zed if cfg!(windows) => dirs::config_dir()?.join(r"Zed\settings.json"),
            Self::Zed => dirs::config_dir()?.join("zed/settings.json"),
            Self::Cline => cline_file(&home)?,
        })
    }

    fn has_run(self) -> bool {
        self.user_file().is_some_and(|file| match self {
            Self::Claude => file.exists() || file.with_file_name(".claude").is_dir(),
            _ => file.parent().is_some_and(Path::is_dir),
        })
    }

    /// Whether this user has run the agent, or has it on the `PATH`.
    pub(crate) fn is_installed(self) -> bool {
        let has_run = self.has_run();
        let command = match self {
            Self::Vscode => "code",
            // Unrelated programs have these names too.
            Self::Copilot | Self::Zed => return has_run,
            _ => self.name(),
        };
        has_run || which::which(command).is_ok()
    }

    /// Our entry in `file`, as it is now.
    pub(crate) fn read_entry(self, file: &Path) -> Result<Option<Value>, String> {
        match files::read_text(file) {
            Ok(text) => Ok(lookup(&self.format().read(&text)?, &self.keys()).cloned()),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// Our entry in this agent's file for `scope`, if there is one that can be read.
    pub(super) fn present_entry(self, scope: Scope) -> Option<Value> {
        self.read_entry(&self.file(scope).ok()?).ok()?
    }

    /// What that entry starts.
    pub(crate) fn present_start(self, scope: Scope) -> Option<Start> {
        Start::of(&self.present_entry(scope)?)
    }

    /// The entry that makes this agent run `program` with `args`.
    pub(crate) fn entry(self, program: &str, args: &[String]) -> Entry {
        let fields = match self {
            Self::Claude | Self::Vscode | Self::Copilot => {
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
            // This lists the tools; Copilot still asks before it runs one.
            Self::Copilot => json!({"tools": ["*"]}),
            // Only those that are set, since Gemini CLI would pass the others on as empty.
            Self::Gemini if dropped_by_gemini().next().is_some() => {
                let by_name = dropped_by_gemini().map(|name| (name, format!("${name}")));
                json!({"env": Value::from_iter(by_name)})
            }
            _ => json!({}),
        };
        Entry::new(self.format(), &self.keys(), fields, defaults)
    }
}

/// The path in a variable, if that is set.
pub(super) fn path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// Those of [`GEMINI_DROPS`] that are set here.
pub(super) fn dropped_by_gemini() -> impl Iterator<Item = &'static str> {
    let is_dropped = |name: &&str| {
        let value = std::env::var(name).unwrap_or_default();
        // A proxy's address is dropped only if it holds a password.
        !value.is_empty() && (value.contains('@') || !name.to_lowercase().ends_with("_proxy"))
    };
    GEMINI_DROPS.into_iter().filter(is_dropped)
}

/// On Windows, the Claude Desktop of the Microsoft Store has a private copy of `%APPDATA%`. It sees a
/// file in the real one only while the copy has none of that name.
fn claude_desktop_file() -> Option<PathBuf> {
    let name = Path::new("Claude").join("claude_desktop_config.json");
    let usual = dirs::config_dir()?.join(&name);
    let packages = dirs::data_local_dir()
        .filter(|_| cfg!(windows))
        .map(|local| local.join("Packages"));
    let packaged = packages
        .iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten()
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"))
        .map(|package| package.path().join(r"LocalCache\Roaming").join(&name))
        .find(|file| file.exists() || !usual.exists() && file.parent().is_some_and(Path::is_dir));
    Some(packaged.unwrap_or(usual))
}

/// Cline's command and its editor extensions share one file. Older extensions have their own.
fn cline_file(home: &Path) -> Option<PathBuf> {
    let root = path_in("CLINE_DIR").unwrap_or_else(|| home.join(".cline"));
    let data = path_in("CLINE_DATA_DIR").unwrap_or_else(|| root.join("data"));
    let storage = dirs::config_dir()?
        .join("Code")
        .join("User")
        .join("globalStorage");
    let [shared, older] = [data, storage.join("saoudrizwan.claude-dev")]
        .map(|folder| folder.join("settings").join("cline_mcp_settings.json"));
    let found = if older.exists() && !shared.exists() {
        older
    } else {
        shared
    };
    Some(path_in("CLINE_MCP_SETTINGS_PATH").unwrap_or(found))
}
