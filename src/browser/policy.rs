//! The policies by which an administrator can keep tabrelay out of a browser.
//!
//! Only those stored on this machine are seen. `chrome://policy` also shows those of an account.

use std::path::Path;

use serde_json::{Map, Value};

use super::catalog::{Browser, Platform};
use super::{extension, manifest};
use crate::files;

type Policies = Map<String, Value>;

/// Each of `browser`'s policies that is in the way, as the end of "the policy …". `more_ids` are the
/// ids that the extension has in stores.
pub(crate) fn obstacles(browser: &Browser, more_ids: &[String]) -> Vec<&'static str> {
    let policies = match (browser.policies[Platform::THIS as usize], Platform::THIS) {
        ("", _) => Policies::new(),
        (folder, Platform::Linux) => in_folder(&Path::new(folder).join("managed")),
        (domain, Platform::MacOs) => in_managed_preferences(domain),
        (key, Platform::Windows) => in_registry(key),
    };
    judge(&policies.into(), more_ids)
}

fn judge(policies: &Value, more_ids: &[String]) -> Vec<&'static str> {
    let lists = |policy: &str, item: &str| {
        policies[policy]
            .as_array()
            .is_some_and(|items| items.iter().any(|one| one == item))
    };
    // The registry holds a switch as a number.
    let is_off = |policy: &str| policies[policy] == false || policies[policy] == 0;
    let (host, is_unpacked) = (manifest::OUR_HOST, more_ids.is_empty());
    let blocks_host =
        lists("NativeMessagingBlocklist", "*") || lists("NativeMessagingBlocklist", host);
    let blocks_extension = lists("ExtensionInstallBlocklist", "*")
        || lists("ExtensionInstallBlocklist", extension::ID);
    let settings = &policies["ExtensionSettings"];
    // An extension's own list takes the place of the one for all.
    let has_blocked_hosts = |id: &str| {
        let list = [id, "*"]
            .into_iter()
            .find_map(|key| settings[key]["runtime_blocked_hosts"].as_array());
        list.is_some_and(|hosts| !hosts.is_empty())
    };
    let blocks_hosts = match more_ids {
        [] => has_blocked_hosts(extension::ID),
        ids => ids.iter().all(|id| has_blocked_hosts(id)),
    };
    [
        (
            policies["DisableScreenshots"] == true || policies["DisableScreenshots"] == 1,
            "DisableScreenshots is on, which from Chrome 155 forbids the debugger that the extension uses",
        ),
        (
            blocks_hosts,
            "ExtensionSettings gives the extension runtime_blocked_hosts, which from Chrome 155 forbids its debugger on every site",
        ),
        (
            is_off("NativeMessagingUserLevelHosts"),
            "NativeMessagingUserLevelHosts is off, so only hosts that an administrator installed can start",
        ),
        (
            blocks_host && !lists("NativeMessagingAllowlist", host),
            "NativeMessagingBlocklist blocks dev.tabrelay.host, and NativeMessagingAllowlist does not name it",
        ),
        (
            policies["DeveloperToolsAvailability"] == 2,
            "DeveloperToolsAvailability is 2, which forbids the debugger that the extension uses",
        ),
        (
            is_unpacked && blocks_extension,
            "ExtensionInstallBlocklist forbids loading the extension from a folder",
        ),
        (
            is_unpacked && policies["ExtensionDeveloperModeSettings"] == 1,
            "ExtensionDeveloperModeSettings is 1, which forbids Developer mode",
        ),
    ]
    .into_iter()
    .filter_map(|(applies, obstacle)| applies.then_some(obstacle))
    .collect()
}

/// Of two files that set one policy, the last by name wins.
fn in_folder(folder: &Path) -> Policies {
    let listing = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
        .collect();
    paths.sort();
    let read = |path: &std::path::PathBuf| -> Option<Policies> {
        jsonc_parser::parse_to_serde_value(&files::read_text(path).ok()?, &Default::default()).ok()
    };
    paths.iter().filter_map(read).flatten().collect()
}

/// The files are binary property lists, which the system's own tool turns into JSON.
fn in_managed_preferences(domain: &str) -> Policies {
    let machine = Path::new("/Library/Managed Preferences");
    let user = std::env::var_os("USER").map(|user| machine.join(user));
    let read = |folder: &Path| -> Option<Policies> {
        let mut plutil = std::process::Command::new("/usr/bin/plutil");
        plutil
            .args(["-convert", "json", "-o", "-"])
            .arg(folder.join(format!("{domain}.plist")));
        serde_json::from_slice(&plutil.output().ok()?.stdout).ok()
    };
    [machine]
        .into_iter()
        .chain(user.as_deref())
        .filter_map(read)
        .flatten()
        .collect()
}

/// A list is a key with one value an item. The machine's policies win over the user's.
#[cfg(windows)]
fn in_registry(vendor: &str) -> Policies {
    use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

    let mut policies = Policies::new();
    let path = format!(r"Software\Policies\{vendor}");
    for key in [CURRENT_USER, LOCAL_MACHINE]
        .into_iter()
        .flat_map(|root| root.open(&path))
    {
        for (name, value) in key.values().into_iter().flatten() {
            // A dictionary is JSON in a string.
            let number = u32::try_from(value.clone()).ok().map(Value::from);
            let read = number.or_else(|| serde_json::from_str(&String::try_from(value).ok()?).ok());
            policies.extend(read.map(|value| (name, value)));
        }
        for name in key.keys().into_iter().flatten() {
            if let Ok(list) = key.open(&name) {
                let items = list.values().into_iter().flatten();
                policies.insert(
                    name,
                    items.flat_map(|(_, item)| String::try_from(item)).collect(),
                );
            }
        }
    }
    policies
}

#[cfg(not(windows))]
fn in_registry(_: &str) -> Policies {
    Policies::new()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_policy_that_keeps_tabrelay_out_is_named() {
        let (host, blocked) = (
            manifest::OUR_HOST,
            json!({"runtime_blocked_hosts": ["*://*.example.com"]}),
        );
        for (policies, named) in [
            (json!({}), None),
            (json!({"NativeMessagingUserLevelHosts": true}), None),
            (
                json!({"NativeMessagingUserLevelHosts": false}),
                Some("NativeMessagingUserLevelHosts"),
            ),
            (
                json!({"NativeMessagingUserLevelHosts": 0}),
                Some("NativeMessagingUserLevelHosts"),
            ),
            (json!({"NativeMessagingBlocklist": ["another"]}), None),
            (
                json!({"NativeMessagingBlocklist": ["*"]}),
                Some("NativeMessagingBlocklist"),
            ),
            (
                json!({"NativeMessagingBlocklist": ["*"], "NativeMessagingAllowlist": [host]}),
                None,
            ),
            (json!({"DeveloperToolsAvailability": 1}), None),
            (json!({"DisableScreenshots": false}), None),
            (
                json!({"DisableScreenshots": true}),
                Some("DisableScreenshots"),
            ),
            (
                json!({"ExtensionSettings": {"*": blocked}}),
                Some("ExtensionSettings"),
            ),
            (json!({"ExtensionSettings": {"another": blocked}}), None),
            (
                json!({"ExtensionSettings": {"*": blocked, extension::ID: {"runtime_blocked_hosts": []}}}),
                None,
            ),
            (
                json!({"DeveloperToolsAvailability": 2}),
                Some("DeveloperToolsAvailability"),
            ),
            (
                json!({"ExtensionInstallBlocklist": ["*"]}),
                Some("ExtensionInstallBlocklist"),
            ),
        ] {
            let found = judge(&policies, &[]);
            assert_eq!(
                found.first().and_then(|text| text.split(' ').next()),
                named,
                "{policies}"
            );
        }
        let no_developers = json!({"ExtensionDeveloperModeSettings": 1});
        assert_eq!(judge(&no_developers, &[]).len(), 1);
        assert!(judge(&no_developers, &["a".repeat(32)]).is_empty());
    }
}
