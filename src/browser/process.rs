//! What a launch does differently on each platform.

pub(super) use platform::*;

#[cfg(unix)]
mod platform {
    use std::io::{self, PipeReader, PipeWriter};
    use std::path::Path;

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::{Pid, Uid};
    use tokio::process::{Child, Command};

    /// A plain start: the supervisor detaches itself, with [`leave_session`].
    pub(in crate::browser) fn spawn_detached(command: &mut Command, _: bool) -> io::Result<Child> {
        command.spawn()
    }

    /// Puts this process out of reach of the signals meant for its launcher's group or terminal.
    pub(in crate::browser) fn leave_session() {
        let _ = nix::unistd::setsid();
    }

    /// Chrome refuses to start as root with its sandbox on.
    pub(in crate::browser) fn is_root() -> bool {
        Uid::effective().is_root()
    }

    /// The temporary folder is shared with other users.
    pub(in crate::browser) fn is_own(file: &std::fs::Metadata) -> bool {
        std::os::unix::fs::MetadataExt::uid(file) == Uid::effective().as_raw()
    }

    /// Runs `program` in a process group of its own, with the debugging pipe as descriptors 3 and 4.
    pub(in crate::browser) fn with_pipe(
        program: &Path,
        requests: &PipeReader,
        replies: &PipeWriter,
    ) -> io::Result<Command> {
        let mut command = Command::new("/bin/sh");
        // The standard library passes on the first three descriptors only.
        command
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#])
            .arg(program);
        command
            .stdin(requests.try_clone()?)
            .stdout(replies.try_clone()?)
            .process_group(0);
        Ok(command)
    }

    /// Whether anything is left of the group that `leader` was started in.
    pub(in crate::browser) fn group_lives(leader: u32) -> bool {
        i32::try_from(leader).is_ok_and(|leader| killpg(Pid::from_raw(leader), None).is_ok())
    }

    /// Kills what is left of the group that `leader` was started in.
    pub(in crate::browser) fn kill_group(leader: u32) {
        if let Ok(leader) = i32::try_from(leader) {
            let _ = killpg(Pid::from_raw(leader), Signal::SIGKILL);
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::io::{self, PipeReader, PipeWriter};
    use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle};
    use std::path::Path;
    use std::process::Stdio;

    use tokio::process::{Child, Command};
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{
        CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS,
    };

    /// Starts `command` with no console, and without our standard handles, which it would hold open.
    ///
    /// An agent may run us in a job object, whose processes all end with the agent. A process that
    /// `lasts` leaves the job, if the job allows that.
    pub(in crate::browser) fn spawn_detached(
        command: &mut Command,
        lasts: bool,
    ) -> io::Result<Child> {
        keep_standard_handles();
        let detached = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
        if lasts {
            match command
                .creation_flags(detached | CREATE_BREAKAWAY_FROM_JOB)
                .spawn()
            {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => tracing::warn!(
                    "this agent's job object may end the browser along with the agent. To keep it \
                     open, start it first with `tabrelay browser NAME`"
                ),
                started => return started,
            }
        }
        command.creation_flags(detached).spawn()
    }

    /// The launcher has detached this process; what remains is that the browser inherit nothing.
    pub(in crate::browser) fn leave_session() {
        keep_standard_handles();
    }

    pub(in crate::browser) fn is_root() -> bool {
        false
    }

    /// Each user has a temporary folder of their own.
    pub(in crate::browser) fn is_own(_: &std::fs::Metadata) -> bool {
        true
    }

    /// Runs `program` with the debugging pipe as two inherited handles.
    pub(in crate::browser) fn with_pipe(
        program: &Path,
        requests: &PipeReader,
        replies: &PipeWriter,
    ) -> io::Result<Command> {
        let [requests, replies] = [requests.as_handle(), replies.as_handle()]
            .map(|handle| set_inherited(handle, true).map(|()| handle.as_raw_handle() as usize));
        let mut command = Command::new(program);
        command.arg(format!(
            "--remote-debugging-io-pipes={},{}",
            requests?, replies?
        ));
        // Started by an administrator, Chrome would restart itself without the pipe.
        command.arg("--do-not-de-elevate");
        command.stdin(Stdio::null()).stdout(Stdio::null());
        Ok(command)
    }

    pub(in crate::browser) fn group_lives(_: u32) -> bool {
        false
    }

    /// Nothing to do: the browser's other processes end with it.
    pub(in crate::browser) fn kill_group(_: u32) {}

    fn keep_standard_handles() {
        for handle in [
            io::stdin().as_handle(),
            io::stdout().as_handle(),
            io::stderr().as_handle(),
        ] {
            let _ = set_inherited(handle, false);
        }
    }

    #[allow(unsafe_code)]
    fn set_inherited(handle: BorrowedHandle<'_>, inherited: bool) -> io::Result<()> {
        let flags = if inherited { HANDLE_FLAG_INHERIT } else { 0 };
        // SAFETY: the handle is borrowed, so it is open.
        match unsafe { SetHandleInformation(handle.as_raw_handle(), HANDLE_FLAG_INHERIT, flags) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}
