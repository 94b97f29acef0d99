//! `tabrelay log`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use super::process::{Invocation, Result};
use crate::action_log::{ActionLog, Bookmark, Entry};

const EXAMPLES: &str = "\
Examples:
  tabrelay log --since 2h                        What agents did in this machine's browsers
  tabrelay log --site shop.example --session ci
  tabrelay log --follow --json                   One JSON object a line, as it happens

Times are in UTC. BRIDGE_ACTION_LOG=false turns the log off.";

const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Only this site and its subdomains
    #[arg(long, value_parser = parse_site)]
    site: Option<Site>,
    /// Only from this long ago, such as 2h, or from this time, such as 2030-01-31 or "2030-01-31 09:00"
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<SystemTime>,
    /// Only before this time, in the same forms
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<SystemTime>,
    /// Keep printing new entries, until Ctrl-C
    #[arg(long, short)]
    follow: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Site {
    host: String,
    port: Option<u16>,
}

fn parse_site(text: &str) -> std::result::Result<Site, &'static str> {
    let bare = text.split_once("://").map_or(text, |(_, rest)| rest);
    let url = url::Url::parse(&format!("http://{bare}")).ok();
    let site = url.and_then(|url| {
        Some(Site {
            host: url.host_str()?.to_owned(),
            port: url.port(),
        })
    });
    site.ok_or("give a site, such as example.com or localhost:3000")
}

fn parse_time(text: &str) -> std::result::Result<SystemTime, &'static str> {
    let ago = humantime::parse_duration(text)
        .ok()
        .and_then(|ago| SystemTime::now().checked_sub(ago));
    let completed = |rest| humantime::parse_rfc3339_weak(&format!("{text}{rest}")).ok();
    ago.or_else(|| ["", ":00", " 00:00:00"].into_iter().find_map(completed))
        .ok_or("give a span such as 2h or 7d, or a time in UTC such as 2030-01-31 or \"2030-01-31 09:00\"")
}

pub(super) fn run(args: Args, invocation: &Invocation) -> Result {
    let settings = invocation.settings()?;
    if settings.action_log == Some(false) {
        let _ = writeln!(
            io::stderr(),
            "tabrelay: the log is turned off by BRIDGE_ACTION_LOG, so it gets no new entries"
        );
    }
    // BRIDGE_SESSION in the environment names one's own session, and is no wish to see less.
    let session = settings
        .session
        .filter(|_| invocation.sources.flags.contains_key("session"));
    match print(&args, session.as_deref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn print(args: &Args, session: Option<&str>) -> io::Result<()> {
    let (log, mut bookmark) = (ActionLog::of_user()?, Bookmark::default());
    log.prune(SystemTime::now())?;
    loop {
        let mut text = String::new();
        log.read(&mut bookmark, |entry| {
            if args.wants(&entry) && session.is_none_or(|name| is_of_session(&entry, name)) {
                let line = if args.json {
                    entry.to_line()
                } else {
                    in_words(&entry)
                };
                text += &escaped(line.trim_end());
                text.push('\n');
            }
        })?;
        io::stdout().write_all(text.as_bytes())?;
        if !args.follow {
            return Ok(());
        }
        std::thread::sleep(LOOK_EVERY);
    }
}

impl Args {
    fn wants(&self, entry: &Entry) -> bool {
        let time = humantime::parse_rfc3339(&entry.time).unwrap_or(SystemTime::UNIX_EPOCH);
        let is_on = |wanted: &Site| {
            let site = entry
                .address
                .as_deref()
                .and_then(|address| parse_site(address).ok());
            site.is_some_and(|site| {
                format!(".{}", site.host).ends_with(&format!(".{}", wanted.host))
                    && wanted.port.is_none_or(|port| site.port == Some(port))
            })
        };
        self.since.is_none_or(|since| time >= since)
            && self.until.is_none_or(|until| time < until)
            && self.site.as_ref().is_none_or(is_on)
    }
}

fn is_of_session(entry: &Entry, name: &str) -> bool {
    // The extension keeps 32 characters of a name, and may add a mark to those.
    let start = |name: &str| format!("{name:.32}").to_lowercase();
    [&entry.session, &entry.agent]
        .into_iter()
        .flatten()
        .any(|own| start(own) == start(name))
}

fn in_words(entry: &Entry) -> String {
    let mut who = entry.session.clone().unwrap_or_else(|| "all".to_owned());
    if let Some(agent) = entry.agent.as_ref().filter(|agent| **agent != who) {
        who += &format!(" ({agent})");
    }
    if let Some(machine) = &entry.machine {
        who += &format!(" on {machine}");
    }
    let files = entry.files.iter().map(|name| format!("{name:?}"));
    let what = [entry.action.clone()]
        .into_iter()
        .chain(entry.control.clone())
        .chain(files);
    let columns = [
        format!("{:.19}Z", entry.time),
        who,
        format!("{:<12}", entry.outcome),
        Vec::from_iter(what).join(" "),
        entry.address.clone().unwrap_or_default(),
    ];
    columns.join("  ")
}

/// Spells out, as JSON would, what a terminal could take for a command or a change of direction.
fn escaped(line: &str) -> String {
    let is_code = |one: char| {
        one.is_control()
            || matches!(one, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let spell = |one: char| {
        if is_code(one) {
            format!("\\u{:04x}", u32::from(one))
        } else {
            one.into()
        }
    };
    line.chars().map(spell).collect()
}
