//! `tabrelay mcp`.

use std::io::Write as _;
use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;

use tokio_util::sync::CancellationToken;

use super::process::{Error, Invocation, Result, block_on, stop_signal};
use crate::browser::{launch_on_demand, profile};
use crate::config::{Settings, Transport};
use crate::mcp::{self, Backend};
use crate::relay::{Relay, SessionOptions};
use crate::session::Audience;

const EXAMPLES: &str = "\
Examples:
  tabrelay mcp                             Serve one agent on stdio, with your own browser
  tabrelay mcp --launch temp --headless    The same, with a throwaway browser
  BRIDGE_HTTP_TOKEN=... tabrelay mcp --http 127.0.0.1:8931
                                           Serve many agents at http://127.0.0.1:8931/mcp";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Serve Streamable HTTP at /mcp, in place of stdio; a bare port means loopback
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    http: Option<SocketAddr>,
    /// Ask for no token, and so trust every user of this machine; loopback only
    #[arg(long, requires = "http")]
    no_auth: bool,
    /// A name under which clients reach this server, besides localhost and addresses
    #[arg(long, value_name = "NAME", requires = "http")]
    allow_host: Vec<String>,
    /// Let clients upload this machine's files, and save files on it
    #[arg(long, requires = "http")]
    allow_files: bool,
    #[command(flatten)]
    launch: Launch,
}

// The flags that give a relay a browser of its own. clap would show a doc comment in the help.
#[derive(clap::Args)]
pub(super) struct Launch {
    /// Start a browser on this profile when a call needs it, and use no other; `temp` is thrown away at the end
    #[arg(long = "launch", value_name = "PROFILE")]
    profile: Option<String>,
    /// Launch it with no window
    #[arg(long, requires = "profile")]
    headless: bool,
}

fn parse_address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse();
    let on_loopback = port.map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|_| text.parse())
        .map_err(|_| "give a port, or an address and port such as 127.0.0.1:8931")
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let settings = args.launch.settings(invocation)?;
    let http = args.http.map(|address| {
        mcp::http::Config::new(
            &settings,
            address,
            args.no_auth,
            args.allow_host,
            args.allow_files,
        )
    });
    let http = http.transpose()?;
    block_on(async {
        let (stop, signal) = (CancellationToken::new(), stop_or_hangup()?);
        let on_signal = stop.clone().drop_guard();
        tokio::spawn(async move {
            signal.await;
            drop(on_signal);
        });
        match http {
            None => {
                args.launch
                    .with_backend(&settings, |backend| mcp::stdio::serve(backend, stop))
                    .await?
            }
            Some(config) => {
                let listener = config.bind().await?;
                let _ = writeln!(
                    std::io::stdout(),
                    "listening on http://{}/mcp",
                    listener.local_addr()?
                );
                args.launch
                    .with_backend(&settings, |backend| {
                        mcp::http::serve(config, listener, backend, stop)
                    })
                    .await?;
            }
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// Like [`stop_signal`], and also when the terminal closes, so that the session still ends in order.
pub(super) fn stop_or_hangup() -> std::io::Result<impl Future<Output = ()> + Send + 'static> {
    let stop = stop_signal()?;
    #[cfg(unix)]
    let stop = {
        use tokio::signal::unix::{SignalKind, signal};
        let mut hangup = (!ignores_hangups())
            .then(|| signal(SignalKind::hangup()))
            .transpose()?;
        async move {
            let hangup = futures_util::future::OptionFuture::from(
                hangup.as_mut().map(|signal| signal.recv()),
            );
            tokio::select! {
                () = stop => {}
                Some(_) = hangup => {}
            }
        }
    };
    Ok(stop)
}

/// Whether this runs under `nohup`, whose effect a handler would undo.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    use nix::libc::{SIG_IGN, SIGHUP, sigaction};
    #[expect(
        unsafe_code,
        reason = "with no new action it only fills in a plain struct, for which zeroes are valid"
    )]
    unsafe {
        let mut present: sigaction = std::mem::zeroed();
        sigaction(SIGHUP, std::ptr::null(), &raw mut present) == 0
            && present.sa_sigaction == SIG_IGN
    }
}

impl Launch {
    pub(super) fn has_profile(&self) -> bool {
        self.profile.is_some()
    }

    /// Whether the browser ends with this process.
    pub(super) fn is_temp(&self) -> bool {
        self.profile
            .as_deref()
            .is_some_and(|name| profile::Name::parse(name).is_ok_and(|name| name.is_temp()))
    }

    /// The settings of a relay with these flags.
    pub(super) fn settings(&self, invocation: &Invocation) -> Result<Settings> {
        let mut settings = invocation.settings()?;
        if let Some(name) = &self.profile {
            profile::Name::parse(name).map_err(Error::usage)?;
            // A relay with a browser of its own must see no other.
            settings.transport = Transport::Local;
            (settings.bridge, settings.claude_path, settings.browser) = (None, None, None);
            settings.command = None;
        }
        Ok(settings)
    }

    /// Runs `work` with a relay, and afterwards ends that and any `temp` browser.
    pub(super) async fn with_backend<F: Future>(
        &self,
        settings: &Settings,
        work: impl FnOnce(Backend) -> F,
    ) -> Result<F::Output> {
        let (relay, keeper) = match self.profile.clone() {
            None => (Relay::start(settings)?, None),
            Some(profile) => {
                let (relay, requests) = Relay::start_launching(&self.in_profile(settings)?)?;
                let keep = launch_on_demand(requests, settings.clone(), profile, self.headless);
                (relay, Some(tokio::spawn(keep)))
            }
        };
        let backend = Backend {
            relay: relay.clone(),
            run_slots: Default::default(),
            options: SessionOptions {
                name: settings.session.clone(),
                browser: None,
            },
            audience: Audience::Alone,
            tenant: None,
            call_timeout: settings.call_timeout,
        };
        let output = work(backend).await;
        // This can take minutes behind a stock host, so one more signal cuts it short.
        tokio::select! {
            () = relay.shutdown() => {}
            () = stop_signal()? => {}
        }
        if let Some(keeper) = keeper {
            let _ = keeper.await;
        }
        Ok(output)
    }

    /// The settings with the launched profile's socket folder, which `temp` has only once it runs.
    fn in_profile(&self, settings: &Settings) -> Result<Settings> {
        let name = self.profile.as_deref().map(profile::Name::parse);
        let name = name.and_then(|name| name.ok()).filter(|it| !it.is_temp());
        let profile = name.as_ref().map(profile::Profile::named).transpose()?;
        Ok(Settings {
            socket_dir: profile.map(|profile| profile.socket_dir()),
            ..settings.clone()
        })
    }
}
