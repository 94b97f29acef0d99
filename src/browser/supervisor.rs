//! The process that holds a launched browser. The parent module says why there is one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::chrome::{self, Chrome, Options};
use super::profile::{Name, Profile};
use super::{known, process};
use crate::config::Settings;
use crate::net::socket::{self, Listener, Stream};

/// How long a browser may take from its start until its host listens.
const START_LIMIT: Duration = Duration::from_secs(90);

const POLL: Duration = Duration::from_millis(25);

/// What [`close`] writes to a supervisor. A bare connection only asks whether it is there.
const CLOSE: u8 = b'q';

/// What a supervisor tells its launcher, as one line of JSON, once the host listens.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Running {
    pub(crate) profile_dir: PathBuf,
    pub(crate) socket_dir: PathBuf,
    pub(crate) headless: bool,
    /// The browser was running before this launch.
    pub(crate) joined: bool,
}

/// Starts or joins the browser, reports on stdout, and holds a browser that it started until that
/// quits, is asked to, or `stop` resolves.
pub(crate) async fn keep(
    settings: &Settings,
    name: &Name,
    headless: bool,
    stop: impl Future<Output = ()>,
) {
    process::leave_session();
    let outcome = if name.is_temp() {
        keep_temp(settings, headless, stop).await
    } else {
        keep_named(settings, name, headless, stop).await
    };
    if let Err(problem) = outcome {
        report(&Err(problem.to_string()));
    }
}

/// Closes the browser on a named profile, and waits for it. False if none was running.
pub(crate) async fn close(profile: &Profile) -> io::Result<bool> {
    let Some(mut supervisor) = reach(&profile.supervisor_dir()).await else {
        return Ok(false);
    };
    supervisor.write_u8(CLOSE).await?;
    // The supervisor never writes, and closes the connection last of all.
    match timeout(START_LIMIT, supervisor.read_u8()).await {
        Ok(_) => Ok(true),
        Err(_) => Err(io::Error::other(
            "the browser was asked to quit, and has not",
        )),
    }
}

pub(crate) async fn is_running(profile: &Profile) -> bool {
    reach(&profile.supervisor_dir()).await.is_some()
}

/// The browser on a named profile, if it runs and its host listens.
pub(super) async fn ready(profile: &Profile) -> Option<Running> {
    reach(&profile.supervisor_dir()).await?;
    reach(&profile.socket_dir()).await?;
    Some(joined(profile))
}

async fn keep_temp(
    settings: &Settings,
    headless: bool,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let options = options(settings, headless, true)?;
    let (profile, lock) = Profile::temp()?;
    let stop = async {
        tokio::select! {
            () = stop => {}
            () = end_of_stdin() => {}
        }
    };
    let outcome = hold(&profile, &options, stop).await;
    drop(lock);
    // The browser's last processes may write for a moment more.
    for _ in 0..200 {
        if profile.remove().is_ok() || !profile.root().exists() {
            break;
        }
        sleep(POLL).await;
    }
    outcome
}

async fn keep_named(
    settings: &Settings,
    name: &Name,
    headless: bool,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let profile = Profile::named(name)?;
    let lock = timeout(START_LIMIT, lock_or_join(&profile))
        .await
        .map_err(|_| {
            io::Error::other(format!(
                "the profile is open, but its extension does not answer. Run `tabrelay browser {} \
             --close` and try again",
                name.as_str()
            ))
        })??;
    let Some(lock) = lock else {
        report(&Ok(joined(&profile)));
        return Ok(());
    };
    let options = options(settings, headless, false)?;
    if headless {
        File::create(profile.headless_mark())?;
    } else {
        let _ = fs::remove_file(profile.headless_mark());
    }
    let listener = Listener::bind(Some(&profile.supervisor_dir()))?;
    let mut asker = None;
    let stop = async {
        tokio::select! {
            () = stop => {}
            stream = asked_to_close(&listener) => asker = Some(stream),
        }
    };
    let outcome = hold(&profile, &options, stop).await;
    drop((listener, lock, asker));
    outcome
}

/// The profile's lock, or `None` once the browser of the supervisor that has it is ready.
async fn lock_or_join(profile: &Profile) -> io::Result<Option<File>> {
    loop {
        if let Some(lock) = profile.try_lock()? {
            return Ok(Some(lock));
        }
        if reach(&profile.socket_dir()).await.is_some() {
            return Ok(None);
        }
        sleep(POLL).await;
    }
}

/// Runs the browser from start to end. An error means that it never became ready.
async fn hold(
    profile: &Profile,
    options: &Options,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let mut chrome = Chrome::start(profile, options)?;
    let serve = async {
        let ready = timeout(START_LIMIT, become_ready(&mut chrome, profile)).await;
        ready
            .unwrap_or_else(|_| Err(not_ready()))
            .map_err(|problem| {
                let (program, words) = (options.program.display(), chrome::last_words(profile));
                io::Error::other(format!("{program} {problem}{words}"))
            })?;
        report(&Ok(running(profile, options.headless, false)));
        chrome.exited().await;
        Ok(())
    };
    let outcome = tokio::select! {
        outcome = serve => outcome,
        () = stop => Ok(()),
    };
    chrome.quit().await;
    outcome
}

async fn become_ready(chrome: &mut Chrome, profile: &Profile) -> Result<(), String> {
    let quit = || "quit while starting. Check that it runs, or set BRIDGE_CHROME_PATH".to_owned();
    chrome
        .extension_loaded()
        .await
        .ok_or_else(quit)?
        .map_err(|refusal| {
            format!("refused the extension ({refusal}). Check its version and `chrome://policy`")
        })?;
    let listening = async {
        while reach(&profile.socket_dir()).await.is_none() {
            sleep(POLL).await;
        }
    };
    tokio::select! {
        () = listening => Ok(()),
        () = chrome.exited() => Err(quit()),
    }
}

fn not_ready() -> String {
    let seconds = START_LIMIT.as_secs();
    format!("did not start tabrelay's host within {seconds} s. Run `tabrelay doctor`")
}

fn options(settings: &Settings, headless: bool, throwaway: bool) -> io::Result<Options> {
    let program = known::program(settings.chrome_path.as_deref()).map_err(io::Error::other)?;
    if !headless && !chrome::has_display() {
        return Err(io::Error::other(
            "there is no display (DISPLAY and WAYLAND_DISPLAY are unset). Add --headless",
        ));
    }
    if known::lacks_registration(&program) {
        return Err(io::Error::other(
            "this browser does not look for hosts in a launched profile. Run `tabrelay setup` first",
        ));
    }
    let program = std::path::absolute(program)?;
    Ok(Options {
        program,
        extra_flags: settings.chrome_args.clone(),
        headless,
        throwaway,
    })
}

fn running(profile: &Profile, headless: bool, joined: bool) -> Running {
    Running {
        profile_dir: profile.data_dir(),
        socket_dir: profile.socket_dir(),
        headless,
        joined,
    }
}

fn joined(profile: &Profile) -> Running {
    running(profile, profile.headless_mark().exists(), true)
}

/// The launcher may be gone by now, which is no reason to stop.
fn report(outcome: &Result<Running, String>) {
    if let Ok(line) = serde_json::to_string(outcome) {
        let _ = writeln!(io::stdout(), "{line}");
    }
}

/// A connection to whoever listens in `folder`.
async fn reach(folder: &Path) -> Option<Stream> {
    for address in socket::scan(Some(folder)).addresses {
        if let Ok(stream) = socket::connect(&address).await {
            return Some(stream);
        }
    }
    None
}

async fn asked_to_close(listener: &Listener) -> Stream {
    loop {
        match listener.accept().await {
            Ok(mut stream) => {
                if let Ok(Ok(CLOSE)) = timeout(Duration::from_secs(5), stream.read_u8()).await {
                    return stream;
                }
            }
            Err(_) => sleep(Duration::from_secs(1)).await,
        }
    }
}

/// A thread of its own reads, because a read of tokio's stdin would hold up the exit.
async fn end_of_stdin() {
    let (ended, end) = oneshot::channel::<()>();
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        drop(ended);
    });
    let _ = end.await;
}
