//! Where tabrelay keeps its files, and how any file is read and written.
//!
//! Text is read as people save it. A write replaces the whole file or nothing.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// No settings or token file comes near this; it stops a path such as `/dev/zero`.
const MAX_TEXT: u64 = 64 << 20;

/// The folder of `config.toml` and of token files.
pub(crate) fn config_dir() -> io::Result<PathBuf> {
    ours_in(dirs::config_dir())
}

/// The folder of profiles, the unpacked extension and other lasting state.
pub(crate) fn data_dir() -> io::Result<PathBuf> {
    ours_in(dirs::data_local_dir())
}

fn ours_in(base: Option<PathBuf>) -> io::Result<PathBuf> {
    base.map(|base| base.join("tabrelay"))
        .ok_or_else(|| io::Error::other("this user has no home folder; set HOME"))
}

/// How a text file was saved, so that an edit can save it the same way: what its byte-order mark
/// names, if it has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// `encoding_rs` reads UTF-16, but does not write it.
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let Some(marked) = self.0 else {
            return text.into();
        };
        let text = format!("\u{feff}{text}");
        if marked == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if marked == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into()
        }
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. The mark is dropped; line ends stay.
pub(crate) fn decode(bytes: &[u8]) -> io::Result<(String, Encoding)> {
    let (text, used, damaged) = UTF_8.decode(bytes);
    if damaged {
        let before = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = before.unwrap_or_default().split('\n').count();
        let why = format!("line {line} is not {}; save the file as UTF-8", used.name());
        return Err(io::Error::new(io::ErrorKind::InvalidData, why));
    }
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|_| used);
    Ok((text.into_owned(), Encoding(marked)))
}

/// Reads a text file, and tells how it was saved.
pub(crate) fn read_encoded(path: &Path) -> io::Result<(String, Encoding)> {
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(MAX_TEXT + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_TEXT {
        return Err(io::Error::other("it is larger than 64 MiB"));
    }
    decode(&bytes)
}

/// Reads a text file in any encoding that [`decode`] knows.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    read_encoded(path).map(|(text, _)| text)
}

/// Makes a folder and its parents; those that are new are for this user alone.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Replaces a file in one step, through any symlink. It keeps its mode and owner; a new one is private.
pub(crate) fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::like_the_old(path, bytes)?.commit()
}

/// Like [`write_atomic`], but the file is for this user alone whatever it was before.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::private(path, bytes)?.commit()
}

/// A file's next content, on the disk beside it. Committing it needs no more space, and dropping it
/// leaves the file as it was.
pub(crate) struct Draft {
    file: tempfile::NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// With the mode and owner that the file has.
    pub(crate) fn like_the_old(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::write(path, bytes, fs::metadata(path).ok())
    }

    pub(crate) fn private(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::write(path, bytes, None)
    }

    fn write(path: &Path, bytes: &[u8], like: Option<fs::Metadata>) -> io::Result<Self> {
        let path = follow_links(path)?;
        let (folder, prefix) = Self::place(&path);
        create_private_dir(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(&prefix)
            .tempfile_in(folder)?;
        file.as_file_mut().write_all(bytes)?;
        if let Some(old) = like {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away; for anyone else it stays their own.
                let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        Ok(Self { file, path })
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.persist(self.path)?;
        Ok(())
    }

    /// Removes the drafts of `path` that killed processes left. No other may be writing it just now.
    pub(crate) fn remove_abandoned(path: &Path) {
        let path = follow_links(path).unwrap_or_default();
        let (folder, prefix) = Self::place(&path);
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// The folder of a file's drafts, and how their names begin.
    fn place(path: &Path) -> (&Path, String) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (path.parent().unwrap_or(path), format!(".{name:.50}.draft-"))
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that is not there yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symlinks form a loop"))
}

/// Lets the process have `wanted` files open, and gives how many of those it may have. Most systems
/// start a process with 1,024, and let it ask for far more.
pub(crate) fn raise_open_limit(wanted: usize) -> usize {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
        if let Ok((soft, hard)) = getrlimit(RLIMIT_NOFILE) {
            let most = hard.min(wanted as _);
            let is_granted = most <= soft || setrlimit(RLIMIT_NOFILE, most, hard).is_ok();
            return if is_granted { most } else { soft } as usize;
        }
    }
    wanted
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn text_comes_back_from_every_encoding(text in "[^\u{feff}]*") {
            for encoding in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)].map(Encoding) {
                prop_assert_eq!(decode(&encoding.encode(&text)).unwrap(), (text.clone(), encoding));
            }
        }

        #[test]
        fn whatever_decodes_is_saved_as_the_same_bytes(mark in 0..3usize, rest: Vec<u8>) {
            let bytes = [[&[][..], &[0xFF, 0xFE], &[0xFE, 0xFF]][mark], &rest].concat();
            if let Ok((text, encoding)) = decode(&bytes) {
                prop_assert_eq!(encoding.encode(&text), bytes);
            }
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode(b"a = 1\nb = 'caf\xe9'\n").unwrap_err();
        assert!(error.to_string().contains("line 2"), "{error}");
    }

    #[cfg(unix)]
    #[test]
    fn a_write_keeps_the_link_and_the_mode() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let dir = tempfile::tempdir().unwrap();
        let (real, link) = (dir.path().join("real"), dir.path().join("link"));
        let mode = || fs::metadata(&real).unwrap().permissions().mode() & 0o777;
        symlink("real", &link).unwrap();
        write_atomic(&link, b"one").unwrap();
        assert_eq!(mode(), 0o600);
        fs::set_permissions(&real, fs::Permissions::from_mode(0o644)).unwrap();
        write_atomic(&link, b"two").unwrap();
        assert!(link.is_symlink());
        assert_eq!((read_text(&real).unwrap().as_str(), mode()), ("two", 0o644));
        write_private(&link, b"three").unwrap();
        assert_eq!(mode(), 0o600);
    }
}
