//! The command link: a relay's cloud path over a child's stdio, as with `ssh laptop tabrelay pipe`.
//!
//! The child carries what a local socket carries, and is driven as one. When it ends it is started
//! again with backoff, and its last words on stderr become the link's trouble.
//!
//! One child leads to one browser. So the relay's first frame names the browser that a call waits
//! for, or else the one that the link last reached.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, Join};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use super::retry::Pace;
use super::stream::connection::{self, NOT_OURS};
use super::stream::dialer::{Dialer, Dialled, Missed};
use super::stream::open::{HostStream, frame};
use super::{RouterHandle, Trouble};
use crate::net;
use crate::wire::{Answer, HostInfo, Identity, Object, framing};

/// How long the command has to log in and reach the host.
const START_TIME: Duration = Duration::from_secs(20);
/// How long a child whose stdio is closed has to end by itself.
const EXIT_TIME: Duration = Duration::from_secs(1);
/// How long a stream to one browser is kept before it makes way for a call that waits for another.
const LEAST_STAY: Duration = Duration::from_secs(2);
/// How much of the end of its stderr is kept.
const LAST_BYTES: usize = 600;
/// A host's first frame is far smaller, and any text read as a length is far larger.
const MAX_GREETING: u32 = 64 << 10;
const ADVICE: &str = "Run BRIDGE_COMMAND by hand: it must reach `tabrelay pipe` without asking \
    anything, and print nothing else to stdout.";

/// The id or name of a browser that a call waits for, while one does.
pub(crate) type Sought = watch::Receiver<Option<String>>;

/// Runs the link until the relay ends. `words` are the program and its arguments.
pub(crate) async fn run(router: RouterHandle, words: Vec<String>, sought: Sought, pace: Pace) {
    let dialer = CommandDialer {
        words,
        sought,
        reached: None,
        dialled: Instant::now(),
        running: None,
    };
    connection::run(router, dialer, pace, 0).await;
}

/// What names the command in messages. Its arguments may hold secrets.
pub(crate) fn label(words: &[String]) -> String {
    format!("the command `{}`", words.first().map_or("", String::as_str))
}

type ChildStdio = Join<ChildStdout, ChildStdin>;

struct CommandDialer {
    words: Vec<String>,
    sought: Sought,
    /// The host that the link reached last.
    reached: Option<HostInfo>,
    dialled: Instant,
    /// The child, and the end of its stderr so far.
    running: Option<(Child, watch::Receiver<Vec<u8>>)>,
}

impl CommandDialer {
    fn start(&mut self) -> std::io::Result<ChildStdio> {
        let (program, arguments) = self
            .words
            .split_first()
            .ok_or(std::io::ErrorKind::NotFound)?;
        let mut child = tokio::process::Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let pipes = (child.stdout.take(), child.stdin.take(), child.stderr.take());
        let (Some(stdout), Some(stdin), Some(stderr)) = pipes else {
            return Err(std::io::ErrorKind::BrokenPipe.into());
        };
        let (tail, last_words) = watch::channel(Vec::new());
        tokio::spawn(keep_tail(stderr, tail));
        self.running = Some((child, last_words));
        Ok(tokio::io::join(stdout, stdin))
    }
}

impl Dialer for CommandDialer {
    async fn dial(&mut self) -> Result<Dialled, Missed> {
        let stdio = self.start().map_err(|error| {
            let what = format!("{} could not be started: {error}", label(&self.words));
            Trouble::new(
                what,
                "Correct BRIDGE_COMMAND, or give the program's whole path.",
            )
            .lasting()
        })?;
        let sought = self.sought.borrow_and_update().clone();
        let browser = sought.or_else(|| self.reached.as_ref().map(HostInfo::run_id));
        let why = match timeout(START_TIME, greet(stdio, browser)).await {
            Ok(Ok((stream, host))) => {
                (self.reached, self.dialled) = (Some(host), Instant::now());
                return Ok(Dialled {
                    stream,
                    is_ours: true,
                    socket: None,
                });
            }
            Ok(Err(why)) => why,
            Err(_) => format!("no host answered within {} s", START_TIME.as_secs()),
        };
        Err(self.explain(&why).await.into())
    }

    async fn explain(&mut self, why: &str) -> Trouble {
        let mut what = format!("the link through {} ended: {why}", label(&self.words));
        if let Some((mut child, mut tail)) = self.running.take() {
            let ending = async {
                if let Ok(status) = child.wait().await {
                    what += &format!(" ({status})");
                }
                while tail.changed().await.is_ok() {}
            };
            let _ = timeout(EXIT_TIME, ending).await;
            let last_words = one_line(&tail.borrow());
            if !last_words.is_empty() {
                what += &format!("; it last said \"{last_words}\"");
            }
        }
        Trouble::new(what, ADVICE)
    }

    async fn news(&mut self) {
        loop {
            if self.sought.changed().await.is_err() {
                return std::future::pending().await;
            }
            if self.sought.borrow_and_update().is_some() {
                return;
            }
        }
    }

    async fn misplaced(&mut self) -> String {
        sleep_until(self.dialled + LEAST_STAY).await;
        let is_another = |sought: &Option<String>| {
            let both = sought.as_ref().zip(self.reached.as_ref());
            both.is_some_and(|(sought, host)| !host.answers_to(sought))
        };
        if self.sought.wait_for(is_another).await.is_err() {
            std::future::pending::<()>().await;
        }
        "it led to another browser than the one that a call waits for".into()
    }

    /// The child may still be passing on the relay's last frames.
    async fn finish(&mut self) {
        if let Some((child, _)) = &mut self.running {
            let _ = timeout(EXIT_TIME, child.wait()).await;
        }
    }
}

/// Tells the host which machine this is, and waits until it answers. The time that a login takes is
/// then not mistaken for a silent host.
async fn greet(
    mut stdio: ChildStdio,
    browser: Option<String>,
) -> Result<(HostStream, HostInfo), String> {
    const GONE: &str = "it reached no host";
    let remote = Object::of_type("remote")
        .with("machine", net::computer_name())
        .with("browser", browser);
    let frames = [remote, Identity::ask("greeting")].map(|frame| framing::encode(frame.encode()));
    // A child that has ended already may have printed why.
    for piece in frames.into_iter().flatten() {
        let _ = stdio.write_all(&piece).await;
    }
    let _ = stdio.flush().await;
    let length = stdio.read_u32_le().await.or(Err(GONE))?;
    if length > MAX_GREETING {
        let mut text = Vec::with_capacity(128);
        text.extend(length.to_le_bytes());
        let _ = timeout(EXIT_TIME, (&mut stdio).take(80).read_buf(&mut text)).await;
        let text = one_line(&text);
        return Err(format!(
            "it printed \"{text}\" where a host's frames belong"
        ));
    }
    let mut answer = vec![0; length as usize];
    stdio.read_exact(&mut answer).await.or(Err(GONE))?;
    let answer = Object::parse(&answer.into()).unwrap_or_default();
    match (Identity::from_frame(&answer), Answer::from_frame(&answer)) {
        (
            Some(Identity {
                host: Some(host), ..
            }),
            _,
        ) => Ok((frame(stdio), host)),
        (_, Some(Answer::Refused(why))) => Err(why),
        _ => Err(NOT_OURS.into()),
    }
}

/// Reads stderr for as long as anyone cares, so that the child never blocks on it.
async fn keep_tail(mut stderr: ChildStderr, tail: watch::Sender<Vec<u8>>) {
    let mut buffer = [0; 1024];
    loop {
        let count = tokio::select! {
            read = stderr.read(&mut buffer) => read.unwrap_or(0),
            () = tail.closed() => 0,
        };
        if count == 0 {
            return;
        }
        tail.send_modify(|tail| {
            tail.extend_from_slice(&buffer[..count]);
            tail.drain(..tail.len().saturating_sub(LAST_BYTES));
        });
    }
}

/// A program's output as one line that is safe for a terminal.
fn one_line(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes).replace(char::is_control, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
