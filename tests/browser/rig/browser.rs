//! A throwaway browser, started by the real binary. It can resolve no name but `*.test` and `*.localhost`, which are loopback.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::{is_lived_in, repository};
use kit::{Launch, Sandbox};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Headless,
    Headed,
}

pub struct Browser {
    // Dropped in this order: the browser, its screen, its folder.
    _supervisor: Service,
    _screen: Option<Service>,
    pub sandbox: Sandbox,
    pub profile: PathBuf,
    pub sockets: PathBuf,
    /// Empty if it is headless.
    pub display: String,
}

impl Browser {
    /// One that all checks share. Starting a browser costs more than most checks, so it stays until
    /// the test program ends.
    pub fn shared(mode: Mode) -> Arc<Self> {
        static RUNNING: [Mutex<Option<Arc<Browser>>>; 2] = [const { Mutex::new(None) }; 2];
        fn slot(index: usize) -> MutexGuard<'static, Option<Arc<Browser>>> {
            RUNNING[index]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        }
        extern "C" fn close_all() {
            (0..RUNNING.len()).for_each(|index| *slot(index) = None);
        }
        let start = || {
            #[expect(
                unsafe_code,
                reason = "statics are never dropped, and `close_all` only drops these"
            )]
            unsafe {
                nix::libc::atexit(close_all);
            }
            Self::start(mode, &[], &[])
        };
        slot(mode as usize).get_or_insert_with(start).clone()
    }

    /// One with a stand-in for a password manager, and a service worker on every site.
    pub fn lived_in(mode: Mode) -> Arc<Self> {
        Self::start(mode, &[], &[&loading_manager()])
    }

    /// One of the check's own, with these variables and browser flags.
    pub fn start(mode: Mode, variables: &[(&str, &str)], flags: &[&str]) -> Arc<Self> {
        let sandbox = Sandbox::new();
        let (mut flags, manager) = (flags.to_vec(), loading_manager());
        flags.extend(is_lived_in().then_some(manager.as_str()));
        flags.extend([
            "--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--disable-quic",
            "--disable-gpu",
            "--window-size=900,700",
            "--remote-debugging-port=0",
        ]);
        if !flags.iter().any(|flag| flag.starts_with("--proxy-server")) {
            flags.push("--no-proxy-server");
        }
        let mut launch = sandbox
            .tabrelay(&["browser", "temp", "--json"])
            .env("BRIDGE_CHROME_ARGS", json!(flags).to_string());
        for (name, value) in variables {
            launch = launch.env(name, value);
        }
        let screen = (mode == Mode::Headed).then(|| {
            let xvfb = sandbox
                .program("Xvfb")
                .args("-displayfd 1 -screen 0 2000x1500x24 -nolisten tcp".split(' '));
            Service::start(&sandbox, "xvfb", &xvfb)
        });
        let display = screen
            .as_ref()
            .map(|screen| format!(":{}", screen.first_line));
        launch = match &display {
            Some(display) => launch.env("DISPLAY", display),
            None => launch.arg("--headless"),
        };
        let supervisor = Service::start(&sandbox, "browser", &launch);
        let folders: Value = serde_json::from_str(&supervisor.first_line).unwrap();
        let folder = |name: &str| PathBuf::from(folders[name].as_str().unwrap());
        Arc::new(Self {
            profile: folder("profile_dir"),
            sockets: folder("socket_dir"),
            display: display.unwrap_or_default(),
            _supervisor: supervisor,
            _screen: screen,
            sandbox,
        })
    }

    /// The binary, set to reach this browser.
    pub fn tabrelay(&self, args: &[&str]) -> Launch {
        self.sandbox
            .tabrelay(args)
            .env("BRIDGE_SOCKET_DIR", &self.sockets)
    }

    pub fn relay(&self) -> Launch {
        self.tabrelay(&["mcp"])
    }
}

/// A child that belongs to no check's runtime, and is ready once it has printed a line.
struct Service {
    child: Child,
    first_line: String,
}

impl Service {
    fn start(sandbox: &Sandbox, name: &str, launch: &Launch) -> Self {
        let log = File::create(sandbox.folder("logs").join(name)).unwrap();
        let mut command = launch.command().into_std();
        let child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot start {name}: {error}"));
        let mut service = Self {
            child,
            first_line: String::new(),
        };
        let line = BufReader::new(service.child.stdout.as_mut().unwrap())
            .lines()
            .next();
        service.first_line = line
            .unwrap_or_else(|| panic!("{name} ended at once"))
            .unwrap();
        service
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = kill(
            Pid::from_raw(self.child.id().cast_signed()),
            Signal::SIGTERM,
        );
        let _ = self.child.wait();
    }
}

/// The flag that loads the stand-in for a password manager.
fn loading_manager() -> String {
    let manager = repository().join("fixtures/password-manager");
    format!("--load-extension={}", manager.display())
}
