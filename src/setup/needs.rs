//! What an agent still needs once it has an entry. Approval and trust are the person's to give, so
//! these are only ever named.

use std::path::Path;

use serde_json::Value;

use super::clients::{AgentApp, Scope, dropped_by_gemini, path_in};
use super::document::Format;
use crate::files;

pub(crate) struct Need {
    pub(crate) cause: String,
    pub(crate) mend: String,
}

/// The needs of `client`'s entry for `scope`, when the agent runs in the current folder.
pub(crate) fn of(client: AgentApp, scope: Scope) -> Vec<Need> {
    let Some(entry) = client.present_entry(scope) else {
        return Vec::new();
    };
    let mut needs = Vec::new();
    let mut need = |cause: &str, mend: &str| {
        needs.push(Need {
            cause: cause.to_owned(),
            mend: mend.to_owned(),
        });
    };
    match client {
        // A person who has set either of these has made their choice.
        AgentApp::Codex
            if entry["default_tools_approval_mode"].is_null() && entry["tools"].is_null() =>
        {
            need(
                "Codex asks before each action, and `codex exec` cancels actions because it cannot ask",
                "To approve them all, add `default_tools_approval_mode = \"approve\"` under \
             [mcp_servers.tabrelay] in its config.toml.",
            )
        }
        AgentApp::Gemini => {
            if !gemini_trusts_this_folder() {
                need(
                    "Gemini CLI disables tabrelay in a folder that you have not trusted, such as this one",
                    "Trust the folder when `gemini` asks, or with its /permissions command.",
                );
            }
            for name in dropped_by_gemini().filter(|name| entry["env"][name].is_null()) {
                need(
                    &format!("Gemini CLI does not pass {name} on to tabrelay"),
                    &format!("Add \"{name}\": \"${name}\" to the `env` of its entry."),
                );
            }
        }
        _ => {}
    }
    needs
}

fn gemini_trusts_this_folder() -> bool {
    let read = |path: &Path| {
        let text = files::read_text(path).unwrap_or_default();
        Format::Json.read(&text).unwrap_or_default()
    };
    let settings = AgentApp::Gemini.file(Scope::User).unwrap_or_default();
    let rules = path_in("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        .unwrap_or_else(|| settings.with_file_name("trustedFolders.json"));
    std::env::var_os("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|value| value == "true")
        || read(&settings)["security"]["folderTrust"]["enabled"] == false
        || std::env::current_dir().is_ok_and(|folder| is_trusted(&read(&rules), &folder))
}

/// Of the rules that cover `folder`, the one with the longest path decides.
fn is_trusted(rules: &Value, folder: &Path) -> bool {
    let covers = |(path, level): &(&String, &Value)| {
        let path = Path::new(path);
        let parent = path.parent().filter(|_| *level == "TRUST_PARENT");
        folder.starts_with(parent.unwrap_or(path))
    };
    let rules = rules.as_object().into_iter().flatten().filter(covers);
    rules
        .max_by_key(|(path, _)| path.len())
        .is_some_and(|(_, level)| level != "DO_NOT_TRUST")
}
