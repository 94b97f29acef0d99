//! Brings a file from the browser's machine to the agent's, in pieces.
//!
//! A result holds the first piece, and the rest are asked for with `save_download`, several at once
//! so that the line does not rest for a round trip after each. A file that is
//! not whole by the call's deadline is kept, so that the next call for it goes on from there.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout_at};

use super::content::{Block, FilePiece};
use super::folder::OutputFolder;
use super::{SessionCall, ToolResult};
use crate::relay::Notice;

const TOOL: &str = "save_download";
const CHANGED: &str =
    "it changed on the browser's machine while it was being fetched. Download it again.";
/// File systems allow 255 bytes, and a number may have to be added.
const MAX_NAME_BYTES: usize = 200;

/// The most pieces that are asked for at once. A piece has about 1 MB.
const MAX_AHEAD: u32 = 16;
/// As many pieces are asked for as the line carries in this time. With more, the session's other large
/// replies could wait behind them for too long.
const TIME_AHEAD: Duration = Duration::from_secs(8);

fn pieces_ahead(time_per_piece: Duration) -> u32 {
    (TIME_AHEAD.div_duration_f64(time_per_piece) as u32).clamp(1, MAX_AHEAD)
}

/// A file of which only the start has come. Dropping it removes it.
pub(super) struct PartialFile {
    file: NamedTempFile,
    id: String,
    size: u64,
    written: u64,
    /// The length of every piece but the last.
    piece_len: u64,
}

impl SessionCall<'_> {
    /// Saves each file that a result begins, and puts its path in its place.
    pub(super) async fn fetch_files(&self, mut result: ToolResult) -> ToolResult {
        for (place, first) in std::mem::take(&mut result.files) {
            let (name, size) = (safe_name(&first.name), first.size);
            let fetched = self.fetch(first, name.clone()).await;
            result.is_error |= fetched.is_err();
            result.content[place] = Block::Text(match fetched {
                Ok(path) => format!("Saved {name:?} ({size} bytes) to {}", path.display()),
                Err(reason) => format!("{name:?} was not saved: {reason}"),
            });
        }
        result
    }

    async fn fetch(&self, first: FilePiece, name: String) -> Result<PathBuf, String> {
        let folder = self.session.output_folder();
        let earlier = self.session.partial_file.lock().await.take();
        let mut partial =
            match earlier.filter(|kept| kept.id == first.id && kept.size == first.size) {
                Some(partial) => partial,
                None => on_disk(&folder, move |folder| PartialFile::start(folder, &first)).await?,
            };
        let call_timeout = self.session.settings().call_timeout;
        let began = Instant::now();
        let mut ahead = pieces_ahead(call_timeout.saturating_sub(self.deadline - began));
        let (mut asked, mut next_offset) = (FuturesOrdered::new(), partial.written);
        let mut received = 0;
        while partial.written < partial.size {
            while asked.len() < ahead as usize && next_offset < partial.size {
                asked.push_back(self.piece_at(partial.id.clone(), next_offset));
                next_offset += partial.piece_len;
            }
            let progress = format!("fetched {} of {} bytes", partial.written, partial.size);
            let _ = self.notices.send(Notice::Progress(progress.clone()));
            match asked.next().await.ok_or(CHANGED)? {
                Ok(piece) => {
                    received += 1;
                    ahead = pieces_ahead(began.elapsed() / received);
                    partial = on_disk(&folder, move |_| partial.append(&piece)).await?;
                }
                Err(cause) => {
                    let id = partial.id.clone();
                    *self.session.partial_file.lock().await = Some(partial);
                    return Err(format!(
                        "{cause} It had {progress}. Call {TOOL} with the id {id:?} to go on from there."
                    ));
                }
            }
        }
        on_disk(&folder, move |_| keep_as(partial.file, &name)).await
    }

    async fn piece_at(&self, id: String, offset: u64) -> Result<FilePiece, String> {
        let asked = self.send(TOOL, &json!({"id": id, "offset": offset}));
        let mut result = timeout_at(self.deadline, asked)
            .await
            .map_err(|_| "the call's time ran out.")?;
        let (_, piece) = result.files.pop().ok_or_else(|| result.text())?;
        Ok(piece)
    }
}

async fn on_disk<T: Send + 'static>(
    folder: &OutputFolder,
    work: impl FnOnce(&OutputFolder) -> io::Result<T> + Send + 'static,
) -> Result<T, String> {
    let folder = folder.clone();
    let explained = move || {
        work(&folder).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => error.to_string(),
            _ => folder.explain(&error),
        })
    };
    spawn_blocking(explained)
        .await
        .map_err(|error| error.to_string())?
}

impl PartialFile {
    fn start(folder: &OutputFolder, first: &FilePiece) -> io::Result<Self> {
        let partial = Self {
            file: folder.create(".download-", ".part")?,
            id: first.id.clone(),
            size: first.size,
            written: 0,
            piece_len: 0,
        };
        let partial = partial.append(first)?;
        Ok(Self {
            piece_len: partial.written,
            ..partial
        })
    }

    fn append(mut self, piece: &FilePiece) -> io::Result<Self> {
        let follows = (&piece.id, piece.size, piece.offset) == (&self.id, self.size, self.written);
        let left = self.size - self.written;
        let bytes = BASE64_STANDARD.decode(&piece.data).ok();
        let Some(bytes) =
            bytes.filter(|bytes| follows && (left.min(1)..=left).contains(&(bytes.len() as u64)))
        else {
            return Err(io::Error::new(io::ErrorKind::InvalidData, CHANGED));
        };
        self.file.write_all(&bytes)?;
        self.written += bytes.len() as u64;
        Ok(self)
    }
}

/// Gives a finished file its name, with a number if that is taken. Nothing is ever replaced.
fn keep_as(mut file: NamedTempFile, name: &str) -> io::Result<PathBuf> {
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut path = file.path().with_file_name(name);
    for nth in 2.. {
        match file.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
            Err(failed) => return Err(failed.error),
        }
        path.set_file_name(format!("{stem}-{nth}{extension}"));
    }
    Ok(path)
}

/// A name that stays in its folder on every system, is not hidden, and reads as it is written.
fn safe_name(sent: &str) -> String {
    let options = sanitise_file_name::Options {
        length_limit: MAX_NAME_BYTES,
        ..Default::default()
    };
    let last = sent.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = sanitise_file_name::sanitise_with_options(last, &options);
    match name.trim_start_matches(['.', '-', '~', ' ']) {
        "" => "download".to_owned(),
        visible => visible.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_line_gets_more_pieces_at_once_and_a_slow_one_a_single_piece() {
        assert_eq!(
            [0, 1, 4, 40].map(Duration::from_secs).map(pieces_ahead),
            [16, 8, 2, 1]
        );
    }

    #[test]
    fn whatever_a_site_sends_becomes_a_plain_name() {
        for (sent, kept) in [
            ("Bericht März.tar.gz", "Bericht März.tar.gz"),
            ("../../.bashrc", "bashrc"),
            ("C:\\Windows\\a.dll", "a.dll"),
            ("-rf", "rf"),
            ("a\nb:c.txt", "a b_c.txt"),
            ("invoice\u{202e}fdp.exe", "invoice_fdp.exe"),
            ("NUL.txt", "NUL_.txt"),
            ("..", "_"),
            (
                &format!("{}.csv", "é".repeat(300)),
                &format!("{}.csv", "é".repeat(98)),
            ),
        ] {
            assert_eq!(safe_name(sent), kept);
        }
    }
}
