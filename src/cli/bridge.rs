//! `tabrelay bridge`.

use std::io::Write as _;
use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use tracing::level_filters::LevelFilter;

use super::process::{Error, Invocation, Result, stop_signal};
use crate::bridge::{BridgeError, Policy, RateLimit, Server, TlsFiles};
use crate::config::FileUse;

const LIMITS: &str = "Limits";
const EXAMPLES: &str = "Examples:
  tabrelay bridge --no-auth
  tabrelay bridge --rooms rooms.toml --listen 0.0.0.0:443 --tls-cert chain.pem --tls-key key.pem";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("access").required(true), after_help = EXAMPLES)]
pub(super) struct Args {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8765", value_parser = parse_address)]
    listen: SocketAddr,
    /// The file that `tabrelay room add` wrote; changes take effect without a restart
    #[arg(long, value_name = "FILE", group = "access")]
    rooms: Option<PathBuf>,
    /// Let in every user of this machine, with no token; on loopback only
    #[arg(long, group = "access", conflicts_with = "behind_proxy")]
    no_auth: bool,
    /// Serve TLS with this PEM certificate chain; changes take effect without a restart
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Take a client's address from X-Forwarded-For; only your proxy may reach the port
    #[arg(long)]
    behind_proxy: bool,
    /// Serve /metrics to every address, and not to loopback alone
    #[arg(long)]
    open_metrics: bool,
    /// How long calls under way may take to finish after SIGTERM
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_time)]
    drain: Duration,

    /// The time for TLS, the upgrade and `connect` together [default: 10s]
    #[arg(long, value_name = "TIME", help_heading = LIMITS, value_parser = parse_time)]
    handshake_timeout: Option<Duration>,
    /// Failed logins of one address at one room, before it gets one a second [default: 20]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_failed_logins: Option<NonZeroU32>,
    /// Connections in all rooms [default: 16000]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_connections: Option<NonZeroUsize>,
    /// Connections in one room [default: 256]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_room_connections: Option<NonZeroUsize>,
    /// The largest frame [default: 64MiB from a browser, 16MiB from an agent]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS, value_parser = parse_size)]
    max_frame: Option<usize>,
    /// Bytes held for all rooms [default: 2GiB]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS, value_parser = parse_size)]
    max_buffer: Option<usize>,
    /// Bytes held for one room [default: 512MiB]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS, value_parser = parse_size)]
    max_room_buffer: Option<usize>,
    /// Frames a second from one room's agents; past that they are read more slowly [default: 1000]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_room_rate: Option<NonZeroU32>,
    /// Bytes a second from one room's agents, and as many from its browsers [default: 64MiB]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS, value_parser = parse_size)]
    max_room_bandwidth: Option<usize>,
}

impl Args {
    fn policy(&self, heartbeat: Duration) -> Policy {
        let default = Policy::new(heartbeat);
        Policy {
            heartbeat,
            handshake_timeout: self.handshake_timeout.unwrap_or(default.handshake_timeout),
            max_failed_logins: self
                .max_failed_logins
                .map_or(default.max_failed_logins, u32::from),
            max_connections: self
                .max_connections
                .map_or(default.max_connections, usize::from),
            max_room_connections: self
                .max_room_connections
                .map_or(default.max_room_connections, usize::from),
            max_frame: self.max_frame.unwrap_or(default.max_frame),
            max_buffered: self.max_buffer.unwrap_or(default.max_buffered),
            max_room_buffered: self.max_room_buffer.unwrap_or(default.max_room_buffered),
            room_rate: RateLimit {
                frames: self
                    .max_room_rate
                    .map_or(default.room_rate.frames, u32::from),
                bytes: self.max_room_bandwidth.unwrap_or(default.room_rate.bytes),
            },
            behind_proxy: self.behind_proxy,
            open_metrics: self.open_metrics,
        }
    }
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let settings = invocation.settings_with(FileUse::Read, LevelFilter::INFO)?;
    let policy = args.policy(settings.heartbeat);
    let tls = args
        .tls_cert
        .zip(args.tls_key)
        .map(|(certificate, key)| TlsFiles { certificate, key });
    let is_exposed = tls.is_none() && !args.behind_proxy && !args.listen.ip().is_loopback();
    raise_file_limit(policy.max_connections);

    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        let server =
            Server::bind(args.listen, args.rooms, tls, policy).map_err(|error| match error {
                BridgeError::PortTaken(_) | BridgeError::Listen { .. } => Error::failed(error),
                _ => Error::usage(error),
            })?;
        if args.no_auth {
            tracing::warn!(
                "--no-auth trusts every user of this machine with the browsers on this bridge"
            );
        } else if is_exposed {
            tracing::warn!(
                "tokens and pages cross the network unencrypted; use --tls-cert, or a TLS proxy"
            );
        }
        // Files are reloaded unasked, so the customary signal only has to be survived.
        #[cfg(unix)]
        let _hangups = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
        let stop = stop_signal()?;
        let _ = writeln!(std::io::stdout(), "listening on {}", server.url());

        let (stopping, stopped) = tokio::sync::oneshot::channel();
        let serving = server.run(async {
            stop.await;
            let _ = stopping.send(());
            args.drain
        });
        let impatient = async {
            let _ = stopped.await;
            stop_signal()?.await;
            Err(Error::failed(
                "stopped by a second signal, before the drain was over",
            ))
        };
        tokio::select! {
            biased;
            () = serving => Ok(ExitCode::SUCCESS),
            result = impatient => result,
        }
    });
    // A read of a file on a hung mount must not hold up the exit.
    runtime.shutdown_background();
    result
}

fn raise_file_limit(connections: usize) {
    /// For handshakes under way, and our own files.
    const SPARE: usize = 2048;
    let wanted = connections.saturating_add(SPARE);
    if crate::files::raise_open_limit(wanted) < wanted {
        tracing::info!(
            wanted,
            "the system's limit on open files is below what --max-connections needs"
        );
    }
}

pub(super) fn parse_address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let found = text.trim().to_socket_addrs().into_iter().flatten();
    found
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or("expected an address and a port, such as 127.0.0.1:8765 or [::]:443")
}

fn parse_time(text: &str) -> std::result::Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok();
    time.filter(|time| time.as_secs() <= 86_400)
        .ok_or("expected a time of up to a day, such as 500ms or 10s")
}

fn parse_size(text: &str) -> std::result::Result<usize, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[digits.len()..] {
        "" | "b" => Some(1),
        "k" | "kib" => Some(1 << 10),
        "m" | "mib" => Some(1 << 20),
        "g" | "gib" => Some(1 << 30),
        _ => None,
    };
    let size = digits
        .trim()
        .parse::<usize>()
        .ok()
        .zip(unit)
        .and_then(|(count, unit)| count.checked_mul(unit));
    size.filter(|size| (1 << 10..=usize::MAX / 8).contains(size))
        .ok_or("expected a size of 1KiB or more, such as 65536, 512KiB, 64MiB or 2GiB")
}
