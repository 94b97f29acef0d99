//! Child processes: described by a [`Launch`], which can be run many times, and killed on drop.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::{eventually, within};

/// A command line and its whole environment.
#[derive(Clone)]
pub struct Launch {
    program: OsString,
    args: Vec<OsString>,
    env: BTreeMap<OsString, OsString>,
    folder: PathBuf,
    logs: PathBuf,
    own_group: bool,
}

/// What a finished command left.
#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Launch {
    pub(super) fn new(program: impl AsRef<OsStr>, folder: &Path, logs: PathBuf) -> Self {
        let program = program.as_ref().into();
        Self {
            program,
            args: Vec::new(),
            env: BTreeMap::new(),
            folder: folder.into(),
            logs,
            own_group: false,
        }
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.args.push(arg.as_ref().into());
        self
    }

    pub fn args(self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        args.into_iter().fold(self, Self::arg)
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    pub fn envs(self, variables: &[(impl AsRef<str>, impl AsRef<OsStr>)]) -> Self {
        variables.iter().fold(self, |launch, (name, value)| {
            launch.env(name.as_ref(), value)
        })
    }

    pub fn without(mut self, name: &str) -> Self {
        self.env.remove(OsStr::new(name));
        self
    }

    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.env.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    pub fn current_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = folder.into();
        self
    }

    /// Gives the child a process group, so that signals and the drop reach its own children too.
    pub fn own_group(mut self) -> Self {
        self.own_group = true;
        self
    }

    /// The bare command, for a test that wires stdio itself.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.args)
            .env_clear()
            .envs(&self.env)
            .current_dir(&self.folder)
            .kill_on_drop(true);
        if self.own_group {
            command.process_group(0);
        }
        command
    }

    /// Starts it with stdin and stdout piped, and stderr kept in the sandbox.
    pub fn spawn(&self) -> Process {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let role = self
            .args
            .first()
            .and_then(|arg| Path::new(arg).file_name())
            .unwrap_or_default();
        let log = self.logs.join(format!(
            "{:05}-{}",
            STARTED.fetch_add(1, Ordering::Relaxed),
            role.display()
        ));
        let stderr = File::create(&log).expect("a log file");
        let child = self
            .command()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn();
        let child = child
            .unwrap_or_else(|error| panic!("cannot start {}: {error}", self.program.display()));
        Process {
            pid: child.id().expect("a fresh child has a pid"),
            child,
            log,
            own_group: self.own_group,
        }
    }

    /// Runs it to its end with an empty stdin.
    pub async fn output(&self) -> Output {
        self.output_with(b"").await
    }

    /// Runs it to its end with `input` on stdin.
    pub async fn output_with(&self, input: &[u8]) -> Output {
        let mut process = self.spawn();
        let (mut stdin, mut stdout) = (process.take_stdin(), process.take_stdout());
        // It may well exit without reading.
        let feed = async move { drop(stdin.write_all(input).await) };
        let mut printed = Vec::new();
        let read = tokio::io::copy(&mut stdout, &mut printed);
        within("the end of a command's stdout", async {
            tokio::join!(feed, read)
        })
        .await
        .1
        .expect("readable stdout");
        let code = process.exit().await.code();
        Output {
            code,
            stdout: String::from_utf8_lossy(&printed).into(),
            stderr: process.stderr(),
        }
    }
}

/// A running child.
pub struct Process {
    child: Child,
    pid: u32,
    log: PathBuf,
    own_group: bool,
}

impl Process {
    pub fn pid(&self) -> u32 {
        self.pid
    }

    pub fn take_stdin(&mut self) -> ChildStdin {
        self.child.stdin.take().expect("stdin is taken once")
    }

    pub fn take_stdout(&mut self) -> ChildStdout {
        self.child.stdout.take().expect("stdout is taken once")
    }

    /// All that it has written to stderr so far.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into()
    }

    pub async fn wait_for_stderr(&self, text: &str) {
        eventually(&format!("`{text}` on stderr"), async || {
            self.stderr().contains(text).then_some(())
        })
        .await;
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().expect("the child's status").is_none()
    }

    /// Waits for it to end.
    pub async fn exit(&mut self) -> ExitStatus {
        within("a child to exit", self.child.wait())
            .await
            .expect("the child's status")
    }

    pub fn signal(&self, signal: Signal) {
        // Once the child is reaped, its pid may be someone else's.
        if self.child.id().is_some() {
            let pid = Pid::from_raw(self.pid.cast_signed());
            let _ = if self.own_group {
                killpg(pid, signal)
            } else {
                kill(pid, signal)
            };
        }
    }

    /// Kills it with no chance to clean up, and waits until it is gone.
    pub async fn kill(&mut self) {
        self.signal(Signal::SIGKILL);
        self.exit().await;
    }

    pub fn pause(&self) {
        self.signal(Signal::SIGSTOP);
    }

    pub fn resume(&self) {
        self.signal(Signal::SIGCONT);
    }

    /// How many descriptors it has open. Linux only.
    pub fn descriptors(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.pid))
            .expect("the child's descriptors")
            .count()
    }

    /// A figure of `/proc/PID/status` in KiB, such as `RssAnon` or `VmPeak`. Linux only.
    pub fn memory_kib(&self, field: &str) -> u64 {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.pid)).expect("the child's status");
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
        line.and_then(|line| line.split_whitespace().next()?.parse().ok())
            .expect("a figure in KiB")
    }
}

impl Drop for Process {
    /// A killed process keeps its ports until it has given back its memory, and the next test may need them.
    fn drop(&mut self) {
        self.signal(Signal::SIGKILL);
        while matches!(self.child.try_wait(), Ok(None)) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}
