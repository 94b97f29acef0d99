//! The floor: a process that moves bytes over a hop and looks at none of them.
//!
//! Its near end is stdin and stdout, and its far end a socket that it is given as stderr.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, Stdio};
use std::thread;

use super::child::Child;

/// Copies until either end closes.
pub fn pump(mut from: impl Read, mut to: impl Write) {
    let mut buffer = vec![0; 256 << 10];
    while let Ok(count @ 1..) = from.read(&mut buffer)
        && to.write_all(&buffer[..count]).is_ok()
    {}
}

pub fn run() {
    fn unbuffered(stream: impl AsFd) -> File {
        let copy = stream.as_fd().try_clone_to_owned();
        let stream = File::from(copy.expect("a standard stream"));
        // tabrelay widens its pipes this much. On a socket it fails.
        #[cfg(target_os = "linux")]
        let _ = nix::fcntl::fcntl(&stream, nix::fcntl::FcntlArg::F_SETPIPE_SZ(256 << 10));
        stream
    }
    thread::spawn(|| pump(unbuffered(io::stderr()), unbuffered(io::stdout())));
    pump(unbuffered(io::stdin()), unbuffered(io::stderr()));
}

fn start(input: Stdio, output: Stdio, far: OwnedFd) -> Child {
    let mut command = Command::new(std::env::current_exe().expect("the path of this program"));
    command.arg("--copier");
    command.stdin(input).stdout(output).stderr(far);
    Child::start(command)
}

/// In the place of a relay or a host.
pub fn on_pipes(far: impl Into<OwnedFd>) -> Child {
    start(Stdio::piped(), Stdio::piped(), far.into())
}

/// In the place of a bridge.
pub fn between(near: TcpStream, far: TcpStream) -> Child {
    let near = OwnedFd::from(near);
    let copy = near.try_clone().expect("a descriptor");
    start(near.into(), copy.into(), far.into())
}

pub fn without_delay(stream: io::Result<TcpStream>) -> TcpStream {
    let stream = stream.expect("a connection on loopback");
    stream.set_nodelay(true).expect("TCP_NODELAY");
    stream
}

pub fn tcp_pair() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let near = without_delay(listener.local_addr().and_then(TcpStream::connect));
    (near, without_delay(listener.accept().map(|pair| pair.0)))
}
