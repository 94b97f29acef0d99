//! Which of the known browsers this machine has, and where they look for hosts.

use std::path::{Path, PathBuf};

pub(crate) use super::catalog::Browser;
use super::catalog::{BROWSERS, CONFINED, Platform};
use super::manifest::{self, Slot};

impl Browser {
    /// The folders that its data folder may be in, the one that a start from this shell uses first.
    fn bases(&self) -> Vec<PathBuf> {
        let moved = std::env::var_os("CHROME_CONFIG_HOME").filter(|folder| {
            !folder.is_empty()
                && self.follows_chrome_config_home
                && Platform::THIS == Platform::Linux
        });
        let usual = if cfg!(windows) {
            dirs::data_local_dir()
        } else {
            dirs::config_dir()
        };
        moved.map(PathBuf::from).into_iter().chain(usual).collect()
    }

    /// Where this browser looks for the host named `host`, in order.
    pub(crate) fn slots(&self, host: &str) -> Vec<Slot> {
        if cfg!(windows) {
            let key = |vendor| Slot::Key(format!(r"Software\{vendor}\{}\{host}", manifest::FOLDER));
            return self.vendor_keys.iter().map(key).collect();
        }
        let folder = self.hosts_folder(Platform::THIS);
        // A browser that the desktop starts may not have this shell's `CHROME_CONFIG_HOME`.
        let in_use = |(index, base): &(usize, PathBuf)| *index == 0 || self.has_data_in(base);
        let bases = self.bases().into_iter().enumerate().filter(in_use);
        let file = Path::new(folder)
            .join(manifest::FOLDER)
            .join(manifest::file_name(host));
        let slots = bases.map(|(_, base)| Slot::File(base.join(&file)));
        slots.filter(|_| !folder.is_empty()).collect()
    }

    fn program(&self) -> Option<PathBuf> {
        let mut candidates = Vec::new();
        if cfg!(windows) && !self.exe.is_empty() {
            let programs = ["ProgramFiles", "ProgramFiles(x86)"].map(std::env::var_os);
            let bases = programs.into_iter().flatten().map(PathBuf::from);
            candidates.extend(
                bases
                    .chain(dirs::data_local_dir())
                    .map(|base| base.join(self.exe)),
            );
        } else if cfg!(target_os = "macos") && !self.app.is_empty() {
            let program = format!("Applications/{0}.app/Contents/MacOS/{0}", self.app);
            let bases = [Some(PathBuf::from("/")), dirs::home_dir()]
                .into_iter()
                .flatten();
            candidates.extend(bases.map(|base| base.join(&program)));
        }
        candidates.extend(
            self.commands
                .iter()
                .filter_map(|command| which::which(command).ok()),
        );
        candidates
            .into_iter()
            .find(|program| program.is_file() && !is_snap(program))
    }

    fn has_been_used(&self) -> bool {
        self.bases().iter().any(|base| self.has_data_in(base))
    }

    /// Manifests do not count: other programs put them in the folders of browsers that are not there.
    fn has_data_in(&self, base: &Path) -> bool {
        let folder = self.data[Platform::THIS as usize];
        let listing = std::fs::read_dir(base.join(folder));
        !folder.is_empty()
            && listing.is_ok_and(|all| {
                all.flatten()
                    .any(|entry| entry.file_name() != manifest::FOLDER)
            })
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Browser> {
    BROWSERS.iter()
}

/// The browsers that this user has run, or could.
pub(crate) fn installed() -> impl Iterator<Item = &'static Browser> {
    BROWSERS
        .iter()
        .filter(|browser| browser.has_been_used() || browser.program().is_some())
}

/// The browsers whose registration a launch of `program` needs, because it would not read
/// the manifest in the launched profile. On Windows no browser does.
pub(crate) fn needed_to_launch(program: &Path) -> Vec<&'static Browser> {
    let is_needed = |browser: &&Browser| {
        cfg!(windows)
            || browser.ignores_profiles_hosts && browser.program().is_some_and(|own| own == program)
    };
    BROWSERS.iter().filter(is_needed).collect()
}

/// Whether a launch of `program` would not find our host until `setup` has run.
pub(super) fn lacks_registration(program: &Path) -> bool {
    let needed = needed_to_launch(program);
    let mut slots = needed
        .iter()
        .flat_map(|browser| browser.slots(manifest::OUR_HOST));
    !needed.is_empty() && slots.all(|slot| slot.manifest().is_none())
}

/// The program of the browser that this person most likely works in: one that they have run.
pub(crate) fn usual_program() -> Option<PathBuf> {
    let used = BROWSERS.iter().filter(|browser| browser.has_been_used());
    used.chain(&BROWSERS).find_map(Browser::program)
}

/// The names of the installed browsers whose sandbox keeps them from starting our host.
pub(crate) fn confined() -> Vec<&'static str> {
    let Some(home) = dirs::home_dir() else {
        return Vec::new();
    };
    CONFINED
        .iter()
        .filter(|(_, data)| home.join(data).is_dir())
        .map(|(name, _)| *name)
        .collect()
}

/// The program to launch: `chosen` (a path, or a name on the `PATH`), or else the first installed.
pub(crate) fn program(chosen: Option<&Path>) -> Result<PathBuf, String> {
    match chosen {
        Some(chosen) => which::which(chosen).map_err(|_| {
            format!(
                "BRIDGE_CHROME_PATH names {}, which is not a program",
                chosen.display()
            )
        }),
        None => BROWSERS.iter().find_map(Browser::program).ok_or_else(|| {
            "no Chrome, Chromium, Edge or Brave was found (Snap and Flatpak builds cannot be \
             used). Install one, or set BRIDGE_CHROME_PATH"
                .to_owned()
        }),
    }
}

/// Whether `program` is a Snap, or the script that Ubuntu installs in place of one.
fn is_snap(program: &Path) -> bool {
    let is_script = std::fs::metadata(program).is_ok_and(|file| file.len() < 16 * 1024);
    program.starts_with("/snap")
        || is_script
            && std::fs::read_to_string(program).is_ok_and(|s| s.contains("exec /snap/bin/"))
}
