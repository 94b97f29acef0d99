//! Brings an unpacked extension up to this program's build, so that an upgrade needs no help.
//!
//! A new host does this as it starts. The extension then finds that its files have changed, and
//! reloads itself. A browser disables an unpacked extension at a reload, unless it is in developer
//! mode. The person's own is, or it would not run one; a launched profile has to be put into it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};

use super::extension;
use super::profile::Profile;
use crate::files;

const DEVELOPER_MODE: [&str; 3] = ["extensions", "ui", "developer_mode"];

/// Renews the extension of the launched profile that has this socket folder, or else the one in
/// `installed`.
pub(crate) fn renew_extension(socket_dir: Option<&Path>, installed: Option<PathBuf>) {
    let profile = socket_dir.and_then(Profile::of_socket_dir);
    let Some(folder) = profile.as_ref().map(Profile::extension_dir).or(installed) else {
        return;
    };
    let can_reload = |profile| preferences(&profile).is_some_and(|all| is_in_developer_mode(&all));
    if extension::is_of_another_build(&folder)
        && profile.is_none_or(can_reload)
        && let Err(error) = extension::unpack(&folder)
    {
        tracing::warn!(
            "cannot renew the extension in {}: {error}",
            folder.display()
        );
    }
}

/// Puts a profile that is about to be launched into developer mode. On macOS and Windows the browser
/// undoes such a change and warns of it, so there the next launch brings the upgrade.
pub(super) fn allow_reloading(profile: &Profile) -> io::Result<()> {
    let all =
        preferences(profile).filter(|all| cfg!(target_os = "linux") && !is_in_developer_mode(all));
    let Some(mut all) = all else {
        return Ok(());
    };
    let setting = DEVELOPER_MODE.iter().try_fold(&mut all, |parent, key| {
        Some(parent.as_object_mut()?.entry(*key).or_insert(json!({})))
    });
    let Some(setting) = setting else {
        return Ok(());
    };
    *setting = json!(true);
    files::write_private(&preferences_file(profile), all.to_string().as_bytes())
}

fn preferences_file(profile: &Profile) -> PathBuf {
    profile.data_dir().join("Default").join("Preferences")
}

/// `None` if the file cannot be understood, which is for the browser to mend.
fn preferences(profile: &Profile) -> Option<Value> {
    match fs::read(preferences_file(profile)) {
        Ok(text) => serde_json::from_slice(&text).ok(),
        Err(error) => (error.kind() == io::ErrorKind::NotFound).then(|| json!({})),
    }
}

fn is_in_developer_mode(all: &Value) -> bool {
    DEVELOPER_MODE.iter().fold(all, |parent, key| &parent[key]) == true
}
