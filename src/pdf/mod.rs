//! The text of a PDF.
//!
//! The file comes from a web site, and a crafted one can make a parser loop, overflow its stack or
//! unpack gigabytes. So the parser runs in a child process of this program, with bounded time and,
//! on Linux, bounded memory.

mod document;
mod fields;
mod glyphs;
mod layout;
mod line;
mod table;
#[cfg(test)]
mod tests;
mod words;
mod wrapped;

use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

/// The hidden command that runs [`extract_from_stdin`].
pub(crate) const COMMAND: &str = "pdf-text";

const TIME_LIMIT: Duration = Duration::from_secs(40);
const MAX_OUTPUT: u64 = 12 << 20;

/// Answers the extension's `{"data": BASE64}` with `{"pages": [TEXT], "gaps": [NOTE or null]}`.
/// It blocks.
pub(crate) fn text(params: &str) -> Result<Value, String> {
    let params: Value = serde_json::from_str(params).map_err(|error| error.to_string())?;
    let file = BASE64_STANDARD
        .decode(params["data"].as_str().unwrap_or_default())
        .map_err(|error| error.to_string())?;
    let output = run_parser(file).map_err(|error| format!("the PDF's parser {error}"))?;
    match serde_json::from_slice::<Result<Vec<document::PageText>, String>>(&output) {
        Ok(pages) => {
            let (pages, gaps): (Vec<_>, Vec<_>) = pages?.into_iter().unzip();
            Ok(json!({"pages": pages, "gaps": gaps}))
        }
        Err(_) => Err("the PDF is damaged, or holds more than 12 MiB of text".into()),
    }
}

fn run_parser(file: Vec<u8>) -> Result<Vec<u8>, String> {
    let unstarted = |error: io::Error| format!("did not start ({error})");
    let mut child = Command::new(std::env::current_exe().map_err(unstarted)?)
        .arg(COMMAND)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(unstarted)?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (finished, output) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut stdin, stdout) = pipes?;
        let _ = stdin.write_all(&file);
        drop(stdin);
        let mut bytes = Vec::new();
        let _ = stdout.take(MAX_OUTPUT).read_to_end(&mut bytes);
        finished.send(bytes).ok()
    });
    let output = output.recv_timeout(TIME_LIMIT);
    let _ = child.kill();
    let _ = child.wait();
    output.map_err(|_| format!("did not finish within {} s", TIME_LIMIT.as_secs()))
}

/// The child's side: reads a PDF from stdin, and writes its pages or a reason as JSON.
pub(crate) fn extract_from_stdin() -> io::Result<ExitCode> {
    #[cfg(target_os = "linux")]
    for (resource, limit) in [
        (nix::sys::resource::Resource::RLIMIT_DATA, 2 << 30),
        // This ends a parser whose parent was killed.
        (
            nix::sys::resource::Resource::RLIMIT_CPU,
            TIME_LIMIT.as_secs(),
        ),
    ] {
        let _ = nix::sys::resource::setrlimit(resource, limit, limit);
    }
    let mut file = Vec::new();
    io::stdin().read_to_end(&mut file)?;
    let pages = document::pages(file);
    io::stdout().write_all(json!(pages).to_string().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
