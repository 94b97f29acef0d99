//! The command link: a relay's cloud path over a child's stdio, as with `ssh laptop tabrelay pipe`.
//!
//! The child carries what a local socket carries, and is driven as one. When it ends it is started
//! again with backoff, and its last words on stderr become the link's trouble.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, Join};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::watch;
use tokio::time::timeout;

use super::retry::Pace;
use super::stream::connection::{self, NOT_OURS};
use super::stream::dialer::{Dialer, Dialled, Missed};
use super::stream::open::{HostStream, frame};
use super::{RouterHandle, Trouble};
use crate::net;
use crate::wire::{Answer, Identity, Object, framing};

/// How long the command has to log in and reach the host.
const START_TIME: Duration = Duration::from_secs(20);
/// How long a child whose stdio is closed has to end by itself.
const EXIT_TIME: Duration = Duration::from_secs(1);
/// How much of the end of its stderr is kept.
const LAST_BYTES: usize = 600;
/// A host's first frame is far smaller, and any text read as a length is far larger.
const MAX_GREETING: u32 = 64 << 10;
const ADVICE: &str = "Run BRIDGE_COMMAND by hand: it must reach `tabrelay pipe` without asking \
    anything, and print nothing else to stdout.";

/// Runs the link until the relay ends. `words` are the program and its arguments.
pub(crate) async fn run(router: RouterHandle, words: Vec<String>, pace: Pace) {
    let dialer = CommandDialer {
        words,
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
        let why = match timeout(START_TIME, greet(stdio)).await {
            Ok(Ok(stream)) => {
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

    /// The child may still be passing on the relay's last frames.
    async fn finish(&mut self) {
        if let Some((child, _)) = &mut self.running {
            let _ = timeout(EXIT_TIME, child.wait()).await;
        }
    }
}

/// Tells the host which machine this is, and waits until it answers. The time that a login takes is
/// then not mistaken for a silent host.
async fn greet(mut stdio: ChildStdio) -> Result<HostStream, String> {
    const GONE: &str = "it reached no host";
    let remote = Object::of_type("remote").with("machine", net::computer_name());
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
        (Some(Identity { host: Some(_), .. }), _) => Ok(frame(stdio)),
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
