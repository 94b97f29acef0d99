//! The browsers that tabrelay knows, and where each platform keeps them.

use std::path::{Path, PathBuf};

use super::manifest;

/// A browser of the Chromium family. An empty place means that the platform has none.
#[derive(Debug)]
pub(crate) struct Browser {
    pub(crate) name: &'static str,
    /// Its data folder on Linux, macOS and Windows, under the platform's folder for such data.
    data: [&'static str; 3],
    /// Its names on the `PATH`.
    commands: &'static [&'static str],
    /// Its application and program name on macOS.
    app: &'static str,
    /// Its program on Windows, under a folder of programs.
    exe: &'static str,
    /// The keys under `HKCU\Software` in which it looks for hosts.
    vendor_keys: &'static [&'static str],
}

const CHROME_KEY: &str = r"Google\Chrome";

/// In the order in which a launch prefers them.
static BROWSERS: [Browser; 7] = [
    Browser {
        name: "Chrome",
        data: ["google-chrome", "Google/Chrome", r"Google\Chrome\User Data"],
        commands: &["google-chrome", "google-chrome-stable"],
        app: "Google Chrome",
        exe: r"Google\Chrome\Application\chrome.exe",
        vendor_keys: &[CHROME_KEY],
    },
    Browser {
        name: "Chromium",
        data: ["chromium", "Chromium", r"Chromium\User Data"],
        commands: &["chromium", "chromium-browser"],
        app: "Chromium",
        exe: r"Chromium\Application\chrome.exe",
        vendor_keys: &["Chromium"],
    },
    Browser {
        name: "Edge",
        data: [
            "microsoft-edge",
            "Microsoft Edge",
            r"Microsoft\Edge\User Data",
        ],
        commands: &["microsoft-edge", "microsoft-edge-stable"],
        app: "Microsoft Edge",
        exe: r"Microsoft\Edge\Application\msedge.exe",
        vendor_keys: &[r"Microsoft\Edge"],
    },
    Browser {
        name: "Brave",
        data: [
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser",
            r"BraveSoftware\Brave-Browser\User Data",
        ],
        commands: &["brave-browser", "brave"],
        app: "Brave Browser",
        exe: r"BraveSoftware\Brave-Browser\Application\brave.exe",
        vendor_keys: &[r"BraveSoftware\Brave-Browser", CHROME_KEY],
    },
    Browser {
        name: "Vivaldi",
        data: ["vivaldi", "Vivaldi", r"Vivaldi\User Data"],
        commands: &["vivaldi", "vivaldi-stable"],
        app: "Vivaldi",
        exe: r"Vivaldi\Application\vivaldi.exe",
        vendor_keys: &[CHROME_KEY],
    },
    Browser {
        name: "Opera",
        data: ["opera", "com.operasoftware.Opera", ""],
        commands: &["opera"],
        app: "Opera",
        exe: "",
        vendor_keys: &[],
    },
    Browser {
        name: "Arc",
        data: ["", "Arc/User Data", ""],
        commands: &[],
        app: "",
        exe: "",
        vendor_keys: &[],
    },
];

/// The data folders of Snap and Flatpak browsers, under the home folder.
const CONFINED: [(&str, &str); 6] = [
    ("Chromium (Snap)", "snap/chromium"),
    ("Brave (Snap)", "snap/brave"),
    ("Chrome (Flatpak)", ".var/app/com.google.Chrome"),
    ("Chromium (Flatpak)", ".var/app/org.chromium.Chromium"),
    ("Edge (Flatpak)", ".var/app/com.microsoft.Edge"),
    ("Brave (Flatpak)", ".var/app/com.brave.Browser"),
];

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
            Self::Key(key) => manifest::registry::read(key).map(PathBuf::from),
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

impl Browser {
    /// The folder of the person's own profiles.
    pub(crate) fn data_dir(&self) -> Option<PathBuf> {
        let (base, folder) = match self.data {
            [_, _, folder] if cfg!(windows) => (dirs::data_local_dir(), folder),
            [_, folder, _] if cfg!(target_os = "macos") => (dirs::config_dir(), folder),
            [folder, _, _] => (dirs::config_dir(), folder),
        };
        base.filter(|_| !folder.is_empty())
            .map(|base| base.join(folder))
    }

    /// Where this browser looks for the host named `host`, in order.
    pub(crate) fn slots(&self, host: &str) -> Vec<Slot> {
        if cfg!(windows) {
            let key = |vendor| Slot::Key(format!(r"Software\{vendor}\{}\{host}", manifest::FOLDER));
            return self.vendor_keys.iter().map(key).collect();
        }
        let file = |data: PathBuf| data.join(manifest::FOLDER).join(manifest::file_name(host));
        self.data_dir()
            .map(file)
            .map(Slot::File)
            .into_iter()
            .collect()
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

    /// Other programs put manifests in the folders of browsers that are not installed.
    fn has_been_used(&self) -> bool {
        let listing = self
            .data_dir()
            .and_then(|data| std::fs::read_dir(data).ok());
        listing.is_some_and(|all| {
            all.flatten()
                .any(|entry| entry.file_name() != manifest::FOLDER)
        })
    }
}

/// The browsers that this user has run, or could.
pub(crate) fn installed() -> impl Iterator<Item = &'static Browser> {
    BROWSERS
        .iter()
        .filter(|browser| browser.has_been_used() || browser.program().is_some())
}

/// Whether any browser's keys name our host. On Windows a profile cannot bring its own manifest.
#[cfg(windows)]
pub(crate) fn is_registered() -> bool {
    let mut slots = BROWSERS
        .iter()
        .flat_map(|browser| browser.slots(manifest::OUR_HOST));
    slots.any(|slot| slot.manifest().is_some())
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
