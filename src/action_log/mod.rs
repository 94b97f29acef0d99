//! The record of what agents did in this user's browsers. The extension makes the entries, each
//! browser's host writes them, and `tabrelay log` and the extension's own page read them.
//!
//! The log is a folder of *parts*, numbered in order, with one JSON object a line. Only the last part
//! grows, and only whole parts are deleted, so nothing is ever rewritten. Hosts take turns by a lock.
//! A line counts once its newline is there: what a killed host or a full disk left of one is cut off
//! before the next is added.

mod begun;
mod entry;
pub(crate) mod jobs;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub(crate) use self::begun::Begun;
pub(crate) use self::entry::Entry;
use crate::files;

const DAY: Duration = Duration::from_secs(24 * 3600);
/// A part takes no more entries once it has this many bytes, or is a day old.
const PART_BYTES: u64 = 1 << 20;
const MAX_BYTES: u64 = 32 << 20;
const MAX_AGE: Duration = Duration::from_secs(30 * DAY.as_secs());

pub(crate) struct ActionLog {
    folder: PathBuf,
}

/// How far a reader has got.
#[derive(Default)]
pub(crate) struct Bookmark {
    part: u64,
    offset: u64,
}

impl ActionLog {
    pub(crate) fn of_user() -> io::Result<Self> {
        let folder = files::data_dir()?.join("log");
        Ok(Self { folder })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Adds entries in order. After a failure some may be there, so whoever sends them again says
    /// `is_repeat`, and those are left out.
    pub(crate) fn append(
        &self,
        mut entries: Vec<Entry>,
        is_repeat: bool,
        now: SystemTime,
    ) -> io::Result<()> {
        files::create_private_dir(&self.folder)?;
        let lock = open_private(&self.folder.join("lock"))?;
        lock.lock()?;
        if is_repeat {
            let mut known = HashSet::new();
            self.read(&mut Bookmark::default(), |entry| known.extend([entry.id]))?;
            entries.retain(|entry| !known.contains(&entry.id));
        }
        let mut file = open_private(&self.path_of(self.part_to_extend(now)?))?;
        cut_torn_line(&mut file)?;
        file.write_all(String::from_iter(entries.iter().map(Entry::to_line)).as_bytes())
    }

    /// Gives `each` the entries after the bookmark, oldest first, and moves that past them.
    pub(crate) fn read(
        &self,
        bookmark: &mut Bookmark,
        mut each: impl FnMut(Entry),
    ) -> io::Result<()> {
        for part in self.parts()? {
            if part > bookmark.part {
                *bookmark = Bookmark { part, offset: 0 };
            }
            if part == bookmark.part {
                let lines = self.whole_lines(part, bookmark.offset)?;
                bookmark.offset += lines.len() as u64;
                entries_in(&lines).for_each(&mut each);
            }
        }
        Ok(())
    }

    /// The last `count` entries, newest first.
    pub(crate) fn newest(&self, count: usize) -> io::Result<Vec<Entry>> {
        let (mut parts, mut found) = (self.parts()?, Vec::new());
        while let Some(part) = parts.pop().filter(|_| found.len() < count) {
            found.extend(
                entries_in(&self.whole_lines(part, 0)?)
                    .rev()
                    .take(count - found.len()),
            );
        }
        Ok(found)
    }

    /// Deletes the parts that are past the bounds on age and size.
    pub(crate) fn prune(&self, now: SystemTime) -> io::Result<()> {
        let mut bytes = PART_BYTES;
        for path in self
            .parts()?
            .into_iter()
            .rev()
            .map(|part| self.path_of(part))
        {
            let Ok(found) = path.metadata() else { continue };
            bytes += found.len();
            if bytes > MAX_BYTES
                || now
                    .duration_since(found.modified()?)
                    .is_ok_and(|age| age > MAX_AGE)
            {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    /// A part's number is the second in which it was begun, or more if the clock has been set back.
    fn part_to_extend(&self, now: SystemTime) -> io::Result<u64> {
        let second = now
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
            .as_secs();
        let last = self.parts()?.pop().unwrap_or_default();
        let has_room = self
            .path_of(last)
            .metadata()
            .is_ok_and(|found| found.len() < PART_BYTES);
        if has_room && second < last.saturating_add(DAY.as_secs()) {
            return Ok(last);
        }
        self.prune(now)?;
        Ok(second.max(last.saturating_add(1)))
    }

    /// The oldest first.
    fn parts(&self) -> io::Result<Vec<u64>> {
        let listing = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing?,
        };
        let number = |file: fs::DirEntry| {
            file.file_name()
                .to_str()?
                .strip_suffix(".jsonl")?
                .parse()
                .ok()
        };
        let mut parts = Vec::from_iter(listing.flatten().filter_map(number));
        parts.sort_unstable();
        Ok(parts)
    }

    fn path_of(&self, part: u64) -> PathBuf {
        self.folder.join(format!("{part}.jsonl"))
    }

    fn whole_lines(&self, part: u64, offset: u64) -> io::Result<Vec<u8>> {
        match File::open(self.path_of(part)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            file => whole_lines_from(&mut file?, offset),
        }
    }
}

fn whole_lines_from(file: &mut File, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.read_to_end(&mut bytes)?;
    bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |last| last + 1));
    Ok(bytes)
}

fn entries_in(lines: &[u8]) -> impl DoubleEndedIterator<Item = Entry> {
    lines
        .split(|byte| *byte == b'\n')
        .filter_map(Entry::from_line)
}

/// Leaves the file's cursor at its end.
fn cut_torn_line(file: &mut File) -> io::Result<()> {
    let last_byte = file.metadata()?.len().saturating_sub(1);
    if whole_lines_from(file, last_byte)?.is_empty() {
        let whole = whole_lines_from(file, 0)?.len();
        file.set_len(whole as u64)?;
    }
    file.seek(SeekFrom::End(0)).map(drop)
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}
