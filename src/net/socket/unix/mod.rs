//! Unix domain sockets: one `<pid>.sock` for each host, mode 0600, in a folder of mode 0700.

mod folder;

use std::fmt;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Name};
use nix::unistd::{Uid, User};

use self::folder::{claim, clear_dead, clear_orphan_turns};
use super::{STOCK_PREFIX, Scan, Stream, TURN_EXTENSION, at, entries, private_folder};

pub(super) type RawStream = LocalSocketStream;

/// The longest path that a socket address holds on every Unix that we run on.
const LONGEST_PATH: usize = 103;

const MADE_BY_AN_ENGINE: &str = ". A container engine makes a folder as root when it is told to mount one \
    that is not there yet. Remove it as root on the browser's machine, restart the browser, and only then \
    start the container";

/// Where a host listens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address {
    path: PathBuf,
    place: Place,
}

/// How a socket was found, which decides whom it must belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    /// In the stock folder or the private one.
    OwnFolder,
    /// In the folder that the settings name.
    GivenFolder,
    /// Directly in a temporary folder, as older stock hosts have it.
    Loose,
}

impl Address {
    /// A short name that stays the same while the host lives.
    pub(crate) fn stem(&self) -> String {
        match (self.place, self.path.file_stem()) {
            (Place::Loose, _) | (_, None) => "stock".to_owned(),
            (_, Some(stem)) => stem.to_string_lossy().into_owned(),
        }
    }

    /// The file that relays lock to take turns on this socket. It is created if it is absent.
    ///
    /// It lies beside the socket, so that a relay in a container locks the same one.
    pub(crate) fn turn_file(&self) -> io::Result<PathBuf> {
        let path = match self.place {
            Place::Loose => {
                let folder = private_folder()?;
                claim(&folder, Place::OwnFolder)?;
                folder.join("stock").with_extension(TURN_EXTENSION)
            }
            _ => self.path.with_extension(TURN_EXTENSION),
        };
        match File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(&path)
        {
            Ok(file) => {
                // Made by root in a container, it would lock the folder's owner out.
                let owner = self.owner()?;
                if owner != me() {
                    std::os::unix::fs::fchown(&file, Some(owner), None)?;
                }
                // The stock host removes its socket and knows nothing of lock files.
                if let (Place::OwnFolder | Place::GivenFolder, Ok(_)) =
                    (self.place, fs::symlink_metadata(&self.path))
                {
                    clear_orphan_turns(self.folder());
                }
                Ok(path)
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(path),
            Err(error) => Err(at(&path, &error)),
        }
    }

    /// Changes when another host binds this address. Empty while there is no socket.
    pub(crate) fn instance(&self) -> String {
        fs::symlink_metadata(&self.path).map_or_else(
            |_| String::new(),
            |socket| {
                format!(
                    "{}-{}.{}",
                    socket.ino(),
                    socket.mtime(),
                    socket.mtime_nsec()
                )
            },
        )
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("/"))
    }

    /// The user whom the host at this address must run as.
    fn owner(&self) -> io::Result<u32> {
        match self.place {
            Place::OwnFolder | Place::Loose => Ok(me()),
            Place::GivenFolder => fs::metadata(self.folder())
                .map(|folder| folder.uid())
                .map_err(|error| at(self.folder(), &error)),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// Lists the sockets in `dir`, or else in every stock layout and the private folder.
pub(crate) fn scan(dir: Option<&Path>) -> Scan {
    let mut scan = Scan::default();
    match dir {
        Some(dir) => {
            scan.looked_in.push(dir.display().to_string());
            list(dir, Place::GivenFolder, &mut scan);
            if scan.addresses.is_empty() && is_made_by_an_engine(dir) {
                scan.problems.push(format!(
                    "{} belongs to root and holds no socket{MADE_BY_AN_ENGINE}",
                    dir.display()
                ));
            }
        }
        None => {
            for path in own_places() {
                scan.looked_in.push(path.display().to_string());
                look_at(path, &mut scan);
            }
            // A stock host that was started without `USER` listens here. Any user's may, so it
            // is no problem when this one is not ours.
            let nameless = stock_path(Path::new("/tmp"), "unknown");
            if fs::symlink_metadata(&nameless).is_ok_and(|found| found.uid() == me()) {
                look_at(nameless, &mut scan);
            }
        }
    }
    scan.addresses.sort();
    scan.addresses.dedup();
    scan
}

/// Whether `folder` is root's, and no host has ever made it private. For root itself that is only odd
/// if the folder is mounted from elsewhere.
fn is_made_by_an_engine(folder: &Path) -> bool {
    let (Ok(found), Ok(parent)) = (fs::metadata(folder), fs::metadata(folder.join(".."))) else {
        return false;
    };
    found.uid() == 0 && found.mode() & 0o7777 == 0o755 && (me() != 0 || found.dev() != parent.dev())
}

/// The stock paths under each name that this user has, and the private folder.
fn own_places() -> Vec<PathBuf> {
    let mut places = Vec::new();
    for base in [PathBuf::from("/tmp"), std::env::temp_dir()] {
        for user in user_names() {
            let path = stock_path(&base, user);
            if !places.contains(&path) {
                places.push(path);
            }
        }
    }
    places.extend(private_folder());
    places
}

/// Takes in one of this user's places, which is a folder of sockets or a socket itself.
fn look_at(path: PathBuf, scan: &mut Scan) {
    match fs::symlink_metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => scan.problems.push(at(&path, &error).to_string()),
        Ok(found) if found.uid() != me() => scan.problems.push(foreign(&path, &found).to_string()),
        Ok(found) if found.is_dir() => list(&path, Place::OwnFolder, scan),
        Ok(found) if found.file_type().is_socket() => {
            scan.addresses.push(Address {
                path,
                place: Place::Loose,
            });
        }
        Ok(_) => scan.problems.push(format!(
            "{} is neither a folder nor a socket",
            path.display()
        )),
    }
}

fn list(folder: &Path, place: Place, scan: &mut Scan) {
    match entries(folder, "sock") {
        Ok(paths) => scan
            .addresses
            .extend(paths.into_iter().map(|path| Address { path, place })),
        Err(error) => scan.problems.push(error.to_string()),
    }
}

/// Connects to the host at `address`, and checks that it runs as the right user.
pub(crate) async fn connect(address: &Address) -> io::Result<Stream> {
    let located = |error| at(&address.path, &error);
    let route = Route::to(&address.path).map_err(located)?;
    let raw = LocalSocketStream::connect(route.name()?)
        .await
        .map_err(located)?;
    let (peer, stream) = identify(raw).map_err(located)?;
    let owner = address.owner()?;
    if peer != owner {
        let problem = format!("{address} is served by user {peer}, and not by user {owner}");
        return Err(io::Error::new(ErrorKind::PermissionDenied, problem));
    }
    Ok(stream)
}

/// A host's socket. Dropping it removes the socket.
#[derive(Debug)]
pub(crate) struct Listener {
    inner: LocalSocketListener,
    address: Address,
    instance: String,
}

impl Listener {
    /// Listens in `dir`, or else in the stock folder, or else in the private one.
    pub(crate) fn bind(dir: Option<&Path>) -> io::Result<Self> {
        if let Some(dir) = dir {
            return Self::bind_in(dir, Place::GivenFolder);
        }
        let stock = stock_path(Path::new("/tmp"), &user_names()[0]);
        Self::bind_in(&stock, Place::OwnFolder).or_else(|error| {
            tracing::warn!(%error, "the stock socket folder is unusable; using a private one");
            Self::bind_in(&private_folder()?, Place::OwnFolder)
        })
    }

    fn bind_in(folder: &Path, place: Place) -> io::Result<Self> {
        claim(folder, place)?;
        clear_dead(folder);
        let (pid, tag) = (std::process::id(), fastrand::u16(..));
        let mut path = folder.join(format!("{pid}.sock"));
        if fs::symlink_metadata(&path).is_ok() {
            // A live host in another pid space has this number too.
            path = folder.join(format!("{pid}-{tag}.sock"));
        }
        // The socket gets its name only once it listens and has its mode, so that nobody takes
        // it for a dead one or a wrong one.
        let draft = folder.join(format!("{pid}.{tag:04x}"));
        let listen = || {
            let route = Route::to(&draft)?;
            let options = ListenerOptions::new()
                .name(route.name()?)
                .reclaim_name(false);
            let inner = options.create_tokio()?;
            fs::set_permissions(&draft, Permissions::from_mode(0o600))?;
            fs::rename(&draft, &path)?;
            Ok(inner)
        };
        let inner = listen().map_err(|error| {
            let _ = fs::remove_file(&draft);
            at(&path, &error)
        })?;
        let address = Address { path, place };
        Ok(Self {
            inner,
            instance: address.instance(),
            address,
        })
    }

    /// The next connection from this user or root; others are closed. Cancel-safe.
    pub(crate) async fn accept(&self) -> io::Result<Stream> {
        loop {
            match identify(self.inner.accept().await?) {
                Ok((peer, stream)) if peer == me() || peer == 0 => return Ok(stream),
                Ok((peer, _)) => tracing::warn!(peer, "refused a connection from another user"),
                Err(error) => tracing::debug!(%error, "a client left before it could be checked"),
            }
        }
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    /// False once something has deleted or replaced the socket, as cleaners of `/tmp` do.
    pub(crate) fn is_reachable(&self) -> bool {
        !self.instance.is_empty() && self.address.instance() == self.instance
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.is_reachable() {
            let _ = fs::remove_file(&self.address.path);
            let _ = fs::remove_file(self.address.path.with_extension(TURN_EXTENSION));
        }
    }
}

/// A path to a socket that is short enough for a socket address.
struct Route {
    path: PathBuf,
    _folder: Option<File>,
}

impl Route {
    fn to(path: &Path) -> io::Result<Self> {
        if path.as_os_str().len() <= LONGEST_PATH {
            return Ok(Self {
                path: path.to_owned(),
                _folder: None,
            });
        }
        match (cfg!(target_os = "linux"), path.parent(), path.file_name()) {
            (true, Some(folder), Some(name)) => {
                let folder = File::open(folder)?;
                let path = Path::new(&format!("/proc/self/fd/{}", folder.as_raw_fd())).join(name);
                Ok(Self {
                    path,
                    _folder: Some(folder),
                })
            }
            _ => Err(io::Error::new(
                ErrorKind::InvalidInput,
                format!("a socket's path may have {LONGEST_PATH} bytes; choose a shorter folder"),
            )),
        }
    }

    fn name(&self) -> io::Result<Name<'_>> {
        self.path.as_path().to_fs_name::<GenericFilePath>()
    }
}

/// The user at the other end of `raw`, and the stream.
fn identify(raw: RawStream) -> io::Result<(u32, Stream)> {
    // A process in another pid space shows as pid 0, which `interprocess` takes for an error.
    let RawStream::UdSocket(socket) = &raw;
    let peer = socket.inner().peer_cred()?;
    let user = peer.uid();
    let peer_pid = peer
        .pid()
        .and_then(|pid| u32::try_from(pid).ok())
        .filter(|pid| *pid != 0);
    Ok((
        user,
        Stream {
            inner: raw,
            peer_pid,
        },
    ))
}

fn foreign(path: &Path, found: &Metadata) -> io::Error {
    let (path, owner, me) = (path.display(), found.uid(), me());
    let mut problem = format!("{path} belongs to another user ({owner}; this one is {me})");
    if owner == 0 && found.is_dir() {
        problem += MADE_BY_AN_ENGINE;
    }
    io::Error::new(ErrorKind::PermissionDenied, problem)
}

fn stock_path(base: &Path, user: &str) -> PathBuf {
    base.join(format!("{STOCK_PREFIX}{user}"))
}

/// The names that stock hosts give this user, by version: the account's, then `USER`. Never empty.
fn user_names() -> &'static [String] {
    static NAMES: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
        let account = User::from_uid(Uid::effective())
            .ok()
            .flatten()
            .map(|user| user.name);
        let mut names: Vec<_> = account
            .into_iter()
            .chain(std::env::var("USER").ok())
            .collect();
        names.retain(|name| !name.is_empty() && !name.contains('/'));
        if names.is_empty() {
            names.push("unknown".to_owned());
        }
        names
    });
    &NAMES
}

fn me() -> u32 {
    Uid::effective().as_raw()
}

#[cfg(test)]
mod tests;
