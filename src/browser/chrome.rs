//! One browser process, spoken to over its debugging pipe.
//!
//! The pipe serves two requests only: load the extension, and quit. Branded Chrome ignores
//! `--load-extension`, and unlike a debugging port a pipe is open to no other process.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::process::Child;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::profile::{Profile, scratch};
use super::{extension, manifest, process};
use crate::files;

/// How long a browser gets to quit by itself.
const QUIT_LIMIT: Duration = Duration::from_secs(10);
/// How long the host of a crashed browser gets to log the actions that were running.
const HOST_LIMIT: Duration = Duration::from_secs(3);

const FLAGS: [&str; 8] = [
    "--remote-debugging-pipe",
    "--enable-unsafe-extension-debugging",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-crash-restore-bubble",
];

const HEADLESS_FLAGS: [&str; 5] = [
    "--headless",
    "--disable-gpu",
    "--window-size=1280,800",
    // Keeping each page for the Back button, and giving the next a new frame, take a fifth of a load.
    "--disable-features=BackForwardCache,RenderDocument",
    // A screenshot then waits for one frame instead of two.
    "--enable-features=CDPScreenshotNewSurface",
];

/// What to start.
#[derive(Debug)]
pub(super) struct Options {
    pub(super) program: PathBuf,
    pub(super) extra_flags: Vec<String>,
    pub(super) headless: bool,
    pub(super) throwaway: bool,
}

#[derive(Debug)]
pub(super) struct Chrome {
    child: Child,
    pid: Option<u32>,
    requests: PipeWriter,
    loaded: oneshot::Receiver<Value>,
    throwaway: bool,
}

impl Chrome {
    /// Fills `profile`, starts the browser on it and asks it to load the extension.
    pub(super) fn start(profile: &Profile, options: &Options) -> io::Result<Self> {
        let log = fill(profile, options).map_err(|error| profile.unwritable(&error))?;
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;

        let mut command = process::with_pipe(&options.program, &their_requests, &their_replies)?;
        let mut data_dir = std::ffi::OsString::from("--user-data-dir=");
        data_dir.push(profile.data_dir());
        command.arg(data_dir).args(FLAGS);
        command.args(process::is_root().then_some("--no-sandbox"));
        if options.headless {
            command.args(HEADLESS_FLAGS);
        }
        if options.throwaway {
            command.args(["--password-store=basic", "--use-mock-keychain"]);
        }
        let temporary = scratch::for_browser(profile.root(), options.throwaway);
        command.envs(temporary.map(|folder| ("TMPDIR", folder)));
        command.args(&options.extra_flags).arg("about:blank");
        // Crash reports would otherwise go to the person's own profile folder.
        command.env("BREAKPAD_DUMP_LOCATION", profile.root().join("crashes"));
        // On Linux, Chrome opens a path with accents only in a UTF-8 locale; agents strip `LANG`.
        let paths =
            [profile.root(), &std::env::current_exe()?].map(|path| path.as_os_str().is_ascii());
        if cfg!(target_os = "linux") && paths.contains(&false) && !is_locale_utf8() {
            command.env("LC_ALL", "C.UTF-8");
        }
        // Gemini CLI passes an unset variable on as an empty one, which X11 takes for a path.
        if std::env::var_os("XAUTHORITY").is_some_and(|file| file.is_empty()) {
            command.env_remove("XAUTHORITY");
        }
        command.env("BRIDGE_SOCKET_DIR", profile.socket_dir());
        command.stderr(log);
        let child = command.spawn()?;

        let (reply, loaded) = oneshot::channel();
        std::thread::spawn(move || {
            let mut messages = BufReader::new(replies).split(0).map_while(Result::ok);
            if let Some(first) = messages.next() {
                let _ = reply.send(serde_json::from_slice(&first).unwrap_or_default());
            }
            messages.for_each(drop);
        });
        let mut chrome = Self {
            pid: child.id(),
            child,
            requests,
            loaded,
            throwaway: options.throwaway,
        };
        let folder = profile.extension_dir();
        chrome.send(
            1,
            "Extensions.loadUnpacked",
            &json!({ "path": folder.to_string_lossy() }),
        );
        Ok(chrome)
    }

    /// Waits for the browser's word on the extension. `None` if it quit without one.
    pub(super) async fn extension_loaded(&mut self) -> Option<Result<(), String>> {
        let reply = tokio::select! {
            reply = &mut self.loaded => reply.ok()?,
            _ = self.child.wait() => return None,
        };
        Some(match reply["error"]["message"].as_str() {
            Some(refusal) => Err(refusal.to_owned()),
            None => Ok(()),
        })
    }

    pub(super) async fn exited(&mut self) {
        let _ = self.child.wait().await;
    }

    /// Asks the browser to quit, which saves the profile, and kills it if it does not.
    pub(super) async fn quit(mut self) {
        self.send(2, "Browser.close", &json!({}));
        let status = tokio::time::timeout(QUIT_LIMIT, self.child.wait()).await;
        let crashed = matches!(&status, Ok(Ok(status)) if !status.success());
        // A program that the person opened from a lasting browser is in its group too.
        if let Some(pid) = self.pid.filter(|_| self.throwaway || status.is_err()) {
            let end = Instant::now() + HOST_LIMIT;
            while crashed && process::group_lives(pid) && Instant::now() < end {
                tokio::time::sleep(HOST_LIMIT / 100).await;
            }
            process::kill_group(pid);
        }
        let _ = self.child.kill().await;
    }

    /// A browser that is gone cannot be written to; its exit tells more than that error would.
    fn send(&mut self, id: u32, method: &str, params: &Value) {
        let message = json!({ "id": id, "method": method, "params": params });
        let _ = self.requests.write_all(format!("{message}\0").as_bytes());
    }
}

/// Puts into the profile all that the browser needs at its start, and opens its log.
fn fill(profile: &Profile, options: &Options) -> io::Result<File> {
    extension::unpack(&profile.extension_dir())?;
    register_host(profile)?;
    if options.throwaway {
        keep_downloads_inside(profile)?;
    }
    super::renew::allow_reloading(profile)?;
    profile.remove_foreign_lock();
    File::create(profile.log())
}

/// What the browser wrote to its stderr about its end: its fatal errors, or else its last lines.
pub(super) fn last_words(profile: &Profile) -> String {
    let log = fs::read(profile.log()).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let is_fatal: fn(&&str) -> bool = |line| line.contains("FATAL");
    // It complains of D-Bus on any machine without a desktop, and its crash reporter speaks after every crash.
    let is_no_noise: fn(&&str) -> bool =
        |line| !line.contains("dbus/") && !line.contains("crashpad");
    let mut lines = Vec::from_iter(log.lines().filter(|line| !line.trim().is_empty()));
    for is_telling in [is_fatal, is_no_noise] {
        if lines.iter().any(is_telling) {
            lines.retain(is_telling);
        }
    }
    lines[lines.len().saturating_sub(3)..]
        .iter()
        .map(|line| format!("\n  {line}"))
        .collect()
}

/// Whether a browser that this process starts could open a window.
pub(crate) fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn is_locale_utf8() -> bool {
    let mut values = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .flat_map(std::env::var);
    values
        .find(|value| !value.is_empty())
        .is_some_and(|locale| locale.to_lowercase().contains(".utf"))
}

/// Makes a new profile save files in its own folder, and not in the person's Downloads.
fn keep_downloads_inside(profile: &Profile) -> io::Result<()> {
    let (downloads, preferences) = (profile.downloads_dir(), profile.data_dir().join("Default"));
    files::create_private_dir(&downloads)?;
    files::create_private_dir(&preferences)?;
    let folder = json!({ "default_directory": downloads.to_string_lossy() });
    let text = json!({ "download": folder, "savefile": folder }).to_string();
    fs::write(preferences.join("Preferences"), text)
}

/// With a data folder of its own, a browser reads manifests from there alone.
fn register_host(profile: &Profile) -> io::Result<()> {
    let text = manifest::text(manifest::OUR_HOST, &std::env::current_exe()?, &[])?;
    files::write_private(&manifest::in_data_dir(&profile.data_dir()), text.as_bytes())
}
