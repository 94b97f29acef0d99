//! The words of a failure: the broken hop, whether the call ran, and one next step.

use std::cmp::Ordering;
use std::time::Instant;

use super::binding::Binding;
use super::call::{Failure, Pending};
use super::routes::{Route, Routes};
use super::state::Router;
use crate::link::Trouble;
use crate::wire::{HostInfo, Outcome, PROTOCOL, Path, VERSION, limits};

/// A folder may hold many sockets of hosts that have ended.
const MAX_CLAUSES: usize = 4;
const TRY_AGAIN: &str = "Try again; if it keeps failing, run `tabrelay doctor`.";
const SELECT: &str =
    "Open that browser, or choose another with list_connected_browsers and select_browser.";
const OPEN_PINNED: &str = "Open that browser; --browser or BRIDGE_BROWSER ties this agent to it.";

pub(super) fn failure(call: &Pending, trouble: &Trouble) -> Failure {
    let (outcome, verdict, advice) = match (call.may_have_run(), call.call.is_read) {
        (false, _) => (
            Outcome::NotSent,
            "It did not run, and never will.",
            &*trouble.advice,
        ),
        (true, false) if call.reply_size.is_some() => (
            Outcome::Unknown,
            "It did reach the browser, which answered.",
            "Look at the page to see its effect before you repeat it.",
        ),
        (true, true) => (
            Outcome::Unknown,
            "It may have run, but it only reads, so repeating it is safe.",
            &*trouble.advice,
        ),
        (true, false) => (
            Outcome::Unknown,
            "It may or may not have run.",
            "Look at the page to see whether it took effect before you repeat it.",
        ),
    };
    let what = trouble.what.trim_end_matches('.');
    Failure {
        outcome,
        message: format!("The call failed: {what}. {verdict} {advice}"),
    }
}

pub(super) fn session_over() -> Trouble {
    Trouble::new("its session has ended", "Start a new session.")
}

pub(super) fn too_large(size: usize, limit: usize) -> Trouble {
    Trouble::new(
        format!(
            "its arguments are {size} bytes, past the limit of {limit} on the paths to this browser"
        ),
        "Send less at a time.",
    )
}

pub(super) fn too_many() -> Trouble {
    Trouble::new(
        format!(
            "this session has {} calls pending, which is the limit",
            limits::CALLS_PER_SESSION
        ),
        "Wait for some to end, then send it again.",
    )
}

pub(super) fn browser_changed() -> Trouble {
    Trouble::new(
        "the session moved to another browser while it waited",
        "List the new browser's tabs with tabs_context_mcp.",
    )
}

pub(super) fn several(routes: &Routes) -> Trouble {
    Trouble::new(
        format!(
            "several browsers could be meant: {}",
            list(routes, routes.all())
        ),
        "Choose one by its id with select_browser, or set BRIDGE_BROWSER.",
    )
}

/// Which side to upgrade, if this host and this relay cannot work together.
pub(super) fn other_release(host: &HostInfo) -> Option<Trouble> {
    let advice = match host.protocol.cmp(&PROTOCOL) {
        Ordering::Less => {
            "Upgrade tabrelay on the browser's machine, and run `tabrelay doctor --fix` there."
        }
        Ordering::Equal => return None,
        Ordering::Greater => "Upgrade tabrelay on the agent's machine, and restart the agent.",
    };
    let what = format!(
        "the browser's host is tabrelay {:.32}, which cannot work with this relay of tabrelay {VERSION}",
        host.version
    );
    Some(Trouble::new(what, advice))
}

pub(super) fn asks_nothing() -> Trouble {
    Trouble::new(
        "BRIDGE_SITES is ask, but the browser was opened to allow every site unasked",
        "Close it (`tabrelay browser NAME --close`, for a launched profile), and open it with BRIDGE_SITES=ask.",
    )
}

pub(super) fn cannot_read_only() -> Trouble {
    Trouble::new(
        "BRIDGE_READ_ONLY is true, but only tabrelay's own extension can keep a session to reading",
        "Use a browser that has that extension (`tabrelay setup`), without BRIDGE_CLAUDE_PATH.",
    )
}

/// The host or the bridge ended the call, in these words.
pub(super) fn from_peer(path: Path, text: &str) -> Trouble {
    Trouble::new(format!("on the {path} path, {text}"), TRY_AGAIN)
}

pub(super) fn garbled() -> Trouble {
    Trouble::new("the pieces of its reply do not fit together", TRY_AGAIN)
}

pub(super) fn overtaken(path: Path) -> Trouble {
    from_peer(
        path,
        "it reached the host too late, with a later call on its tab already behind it",
    )
}

/// The call lost its route, and cannot be resumed.
pub(super) fn cut(call: &Pending) -> Trouble {
    let how = call.cut_by.as_deref().unwrap_or("its path failed");
    let why = if call.host_gone {
        "the host that had it has ended"
    } else {
        "the host on that path cannot resume it"
    };
    Trouble::new(format!("{how}, and {why}"), TRY_AGAIN)
}

/// The call has run out of time.
pub(super) fn overdue(router: &Router, call: &Pending, now: Instant) -> Trouble {
    let time = humantime::format_duration(router.timeouts.call);
    let route = call.route().and_then(|id| router.routes.get(id));
    if let Some(size) = call
        .reply_size
        .filter(|_| route.is_some_and(|it| !it.suspect))
    {
        let got = call.received.len();
        return Trouble::new(
            format!(
                "the cloud path is slow, and only {got} of its reply's {size} bytes came within {time}"
            ),
            "Ask for less, or raise BRIDGE_CALL_TIMEOUT.",
        );
    }
    if let Some(route) = route {
        let state = match &call.waiting_for {
            _ if route.suspect => "which has gone silent".to_owned(),
            Some(what) => format!("where the call was last {what}"),
            None => "which is up".to_owned(),
        };
        let what = format!(
            "the browser did not answer within {time} on the {} path, {state}",
            route.path
        );
        return Trouble::new(
            what,
            "See whether the page is stuck or shows a dialog, then try again.",
        );
    }
    if call.stranded.is_some() {
        return no_path(router, call, now);
    }
    if call.upload.is_some() && !call.may_have_run() {
        let size = call.call.args.size();
        return Trouble::new(
            format!(
                "the cloud path is slow, and its {size} bytes of arguments were not through within {time}"
            ),
            "Send less at a time, or raise BRIDGE_CALL_TIMEOUT.",
        );
    }
    let what = match (
        &call.cut_by,
        call.at_gate.and_then(|id| router.routes.get(id)),
    ) {
        (_, Some(route)) if route.path == Path::Local => {
            format!(
                "for {time} another call held the stock host, whose extension takes one at a time"
            )
        }
        (_, Some(_)) => format!("the cloud link gave no sign of life within {time}"),
        (Some(how), None) => {
            format!("{how}, and the {time} allowed ran out before it could be resumed")
        }
        (None, None) => format!(
            "the {time} allowed ran out while it waited for a path, or for an earlier call on its tab"
        ),
    };
    Trouble::new(what, TRY_AGAIN)
}

/// What was tried on each path.
fn no_path(router: &Router, call: &Pending, now: Instant) -> Trouble {
    let routes = &router.routes;
    let session = router.sessions.get(&call.session);
    let mut what = call
        .cut_by
        .as_ref()
        .map(|how| format!("{how}, and "))
        .unwrap_or_default();
    what += &match session.and_then(|session| session.wanted()) {
        Some(browser) => format!("no path leads to the browser {browser:?}"),
        None => "no path leads to a browser".to_owned(),
    };
    if let Some(seen) = session.and_then(|session| session.last_seen()) {
        what += &format!(", last seen {} s ago", (now - seen).as_secs());
    }
    if session.is_some_and(Binding::has_twins) {
        what += ". A copy of its profile has run beside it with the same id, so the id alone does not find it";
    }
    let mut troubles: Vec<&Trouble> = Vec::new();
    let mut others = false;
    for path in [Path::Cloud, Path::Local] {
        let mut clauses = Vec::new();
        for (id, link) in routes.links().filter(|(_, link)| link.path == path) {
            let offered = routes
                .iter()
                .filter(|(route, _)| route.link == id)
                .map(|(_, route)| route);
            let own = |route: &Route| session.is_some_and(|session| session.owns(route));
            troubles.extend(&link.trouble);
            clauses.push(match &link.trouble {
                Some(trouble) => trouble.what.clone(),
                None if offered.clone().any(own) => {
                    format!("the browser behind {} has stopped answering", link.label)
                }
                None if offered.clone().next().is_none() => {
                    format!("{} has not answered yet", link.label)
                }
                None => {
                    others = true;
                    format!("{} leads only to {}", link.label, list(routes, offered))
                }
            });
        }
        if clauses.len() > MAX_CLAUSES {
            let more = clauses.split_off(MAX_CLAUSES).len();
            clauses.push(format!("and {more} more"));
        }
        if let Some(absence) = routes
            .absences
            .get(&path)
            .filter(|absence| clauses.is_empty() || absence.needs_user)
        {
            clauses.push(absence.what.clone());
            troubles.push(absence);
        }
        what += &format!(". On the {path} path, {}", clauses.join("; "));
    }
    // A stored browser that is away may be replaced by another that the pin names.
    let is_pinned_away = session.is_some_and(|it| it.pin().is_some() && it.pin() == it.wanted());
    // A path that is switched off has no advice to give.
    let advising = troubles
        .into_iter()
        .filter(|trouble| !trouble.advice.is_empty());
    let advice = match advising.min_by_key(|trouble| !trouble.needs_user) {
        Some(trouble) if trouble.needs_user || !others => &trouble.advice,
        _ if others && is_pinned_away => OPEN_PINNED,
        _ if others => SELECT,
        _ => TRY_AGAIN,
    };
    Trouble::new(what, advice)
}

fn list<'a>(routes: &Routes, listed: impl Iterator<Item = &'a Route>) -> String {
    let mut names: Vec<String> = listed
        .map(|route| match &route.offer.name {
            Some(name) => format!("{} ({name:?})", routes.id_of(route)),
            None => routes.id_of(route).to_string(),
        })
        .collect();
    names.sort();
    names.dedup();
    names.join(", ")
}
