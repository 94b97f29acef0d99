//! A scratch home and socket folder, so that no test can see or change the machine's own.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Launch;

/// Lines of each child's stderr shown when a test fails.
const SHOWN_LINES: usize = 60;

/// The binary under test: `TABRELAY_BIN`, else the one that cargo built beside this program.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("TABRELAY_BIN").map(PathBuf::from);
    named.unwrap_or_else(|| {
        let program = std::env::current_exe().expect("the path of this program");
        program
            .ancestors()
            .nth(2)
            .expect("a folder above `deps` or `examples`")
            .join("tabrelay")
    })
}

/// The hosts' sockets in a folder. One that is being made has another name for a moment, and is left out.
pub fn sockets_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_socket()))
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "sock"))
        .collect()
}

/// One made-up machine. Declare it first, so that it is dropped last: on a panic it prints its children's stderr.
pub struct Sandbox {
    root: TempDir,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        // Not TMPDIR: a socket's path holds about 100 bytes.
        let root = tempfile::Builder::new()
            .prefix("tr-")
            .tempdir_in("/tmp")
            .expect("a scratch folder");
        Self { root }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// A private folder in the sandbox, made on first use.
    pub fn folder(&self, name: &str) -> PathBuf {
        let path = self.root().join(name);
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&path)
            .expect("a folder in the sandbox");
        path
    }

    pub fn home(&self) -> PathBuf {
        self.folder("home")
    }

    /// `BRIDGE_SOCKET_DIR` of every child.
    pub fn sockets(&self) -> PathBuf {
        self.folder("sockets")
    }

    /// Writes a file at a path relative to the root, making its folders.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().expect("a parent folder"))
            .expect("a folder in the sandbox");
        fs::write(&path, content).expect("a file in the sandbox");
        path
    }

    /// Any program, with only the sandbox's environment. `TEST_LOG=debug` becomes its `BRIDGE_LOG`.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Launch {
        let home = self.home();
        let launch = Launch::new(program, self.root(), self.folder("logs"))
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("HOME", &home)
            .env("XDG_CONFIG_HOME", home.join(".config"))
            .env("XDG_DATA_HOME", home.join(".local/share"))
            .env("XDG_STATE_HOME", home.join(".local/state"))
            .env("XDG_CACHE_HOME", home.join(".cache"))
            .env("XDG_RUNTIME_DIR", self.folder("run"))
            .env("TMPDIR", self.folder("tmp"))
            .env("BRIDGE_SOCKET_DIR", self.sockets());
        match std::env::var_os("TEST_LOG") {
            Some(filter) => launch.env("BRIDGE_LOG", filter),
            None => launch,
        }
    }

    pub fn tabrelay(&self, args: &[&str]) -> Launch {
        self.program(binary()).args(args)
    }

    /// For [`super::Agent::start`].
    pub fn relay(&self) -> Launch {
        self.tabrelay(&["mcp"])
    }

    /// For [`super::Host::start`].
    pub fn host(&self) -> Launch {
        self.tabrelay(&["host"])
    }

    /// For [`super::Bridge::start`], which adds `--listen`.
    pub fn bridge(&self) -> Launch {
        self.tabrelay(&["bridge", "--no-auth"])
    }

    /// The end of what each child has written to stderr, oldest child first.
    pub fn logs(&self) -> String {
        let entries = fs::read_dir(self.root().join("logs"))
            .into_iter()
            .flatten()
            .flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        let mut shown = String::new();
        for path in paths {
            let bytes = fs::read(&path).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<_> = text.lines().collect();
            if !lines.is_empty() {
                let name = path.file_name().unwrap_or_default().display();
                let tail = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
                shown += &format!("--- stderr of {name}\n{tail}\n");
            }
        }
        shown
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprint!("{}", self.logs());
        }
    }
}
