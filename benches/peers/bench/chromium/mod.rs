//! Real Chromium, driven by tabrelay, Playwright MCP and chrome-devtools-mcp.
//!
//! All of a server's agents make the same kind of call at the same moment, each in its own tab.

mod page;
mod seat;

use std::thread;
use std::time::Duration;

use self::seat::{Action, Seat, Server};
use super::Options;
use super::report::{self, NONE};
use super::timing::{Samples, Turns};
use kit::{Pages, Sandbox};

const HEADINGS: [&str; 8] = [
    "Median (p99)",
    "tabrelay",
    "Playwright MCP",
    "Waits off",
    "chrome-devtools-mcp",
    "Waits off",
    "Ratio",
    "Goal",
];

/// In the order of the columns: which team, and whether its calls ask for no waiting.
const COLUMNS: [(usize, bool); 5] = [(0, false), (1, false), (2, false), (3, false), (3, true)];
const PEERS: [Server; 3] = [
    Server::Playwright { waits: true },
    Server::Playwright { waits: false },
    Server::DevTools,
];

/// For each server in each row.
const ROW_TIME: Duration = Duration::from_secs(3);

pub fn one_agent(options: &Options) {
    measure(options, 1, 100);
}

/// A first reading and a click that starts nothing, on a page of 50,000 elements. The peers have that page too, and then the small one.
pub fn large_page(options: &Options) {
    let mut large = Stage::set(options, 1, page::FILLER_FOR_50_000);
    compare_first_reading(&mut large.teams[0], options.count(9));
    compare_clicks(
        "Click, 50,000 elements",
        &mut large.teams,
        options.count(10),
    );
    large.teams.drain(1..).flatten().for_each(Seat::leave);

    let mut small = Stage::set(options, 1, 0);
    let teams = &mut large.teams;
    teams.extend(small.teams.drain(1..));
    small.teams.drain(..).flatten().for_each(Seat::leave);
    compare_clicks(
        "The same, with the peers on the small page",
        teams,
        options.count(25),
    );
    teams
        .iter_mut()
        .flatten()
        .for_each(Seat::stop_showing_count);
    compare_clicks(
        "The same, and the click changes nothing",
        teams,
        options.count(25),
    );
    large.teams.into_iter().flatten().for_each(Seat::leave);
}

/// The first `read_page` after a load, beside a script of the page's that asks each element for its style and its box.
fn compare_first_reading(team: &mut [Seat], rounds: usize) {
    let (mut readings, mut walks) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        all_at_once(team, Action::Navigate, false);
        readings.push(all_at_once(team, Action::Snapshot, false)[0].as_secs_f64());
        walks.push(team[0].own_walk().as_secs_f64());
    }
    let (readings, walks) = (Samples(readings), Samples(walks));
    let ratio = readings.median() / walks.median();
    report::row(
        &["Median", "tabrelay", "The page's own walk", "Ratio", "Goal"],
        &[
            "First reading, 50,000 elements".into(),
            report::times(&readings),
            report::times(&walks),
            report::fraction(ratio),
            report::verdict(4, ratio <= 4.0),
        ],
    );
}

fn compare_clicks(work: &str, teams: &mut [Vec<Seat>], rounds: usize) {
    for team in &mut *teams {
        all_at_once(team, Action::Snapshot, false);
    }
    let turns = Turns {
        warm_up: 2,
        rounds,
        per_turn: 2,
    };
    let samples = turns.take_within(ROW_TIME, teams, |team| {
        all_at_once(team, Action::Click, false)
    });
    print(work, &samples, report::times, None);
}

pub fn eight_agents(options: &Options) {
    measure(options, 8, 15);
}

/// Each server's agents, on their pages.
struct Stage {
    teams: Vec<Vec<Seat>>,
    _site: (Pages, tokio::runtime::Runtime, Sandbox),
}

impl Stage {
    fn set(options: &Options, agents: usize, filler_rows: usize) -> Self {
        let sandbox = Sandbox::new();
        let runtime = tokio::runtime::Runtime::new().expect("a runtime");
        let pages = runtime.block_on(Pages::serve_with(
            sandbox.folder("site"),
            page::routes(filler_rows),
        ));
        let team = |server, viewport| -> Vec<_> {
            let seat = |_| Seat::take(options, &sandbox, server, viewport, pages.addr());
            (0..agents).map(seat).collect()
        };
        let mut teams = vec![team(Server::Tabrelay, None)];
        if !options.no_peers {
            let viewport = teams[0][0].viewport();
            teams.extend(PEERS.map(|server| team(server, Some(viewport))));
        }
        Self {
            teams,
            _site: (pages, runtime, sandbox),
        }
    }
}

fn measure(options: &Options, agents: usize, calls: usize) {
    let Stage { mut teams, _site } = Stage::set(options, agents, 0);
    let who = if agents == 1 {
        "1 agent".into()
    } else {
        format!("{agents} agents")
    };
    let per_turn = calls.isqrt() / 2;
    let turns = Turns {
        warm_up: options.count(calls / 5),
        rounds: options.count(calls / per_turn),
        per_turn,
    };
    // A click needs a snapshot of the page that the last navigation left.
    for action in [
        Action::Evaluate,
        Action::Navigate,
        Action::Load,
        Action::Screenshot,
        Action::Snapshot,
        Action::Click,
    ] {
        let mut columns: Vec<_> = COLUMNS
            .into_iter()
            .filter(|&(team, hurried)| {
                team < teams.len() && (!hurried || action == Action::Evaluate)
            })
            .collect();
        let samples = turns.take_within(ROW_TIME, &mut columns, |&mut (team, hurried)| {
            all_at_once(&mut teams[team], action, hurried)
        });
        let goal = match (agents, action) {
            (1, Action::Snapshot) => 0.4,
            (1, Action::Click) => 0.6,
            (1, Action::Navigate | Action::Load) => 0.9,
            _ => 1.0,
        };
        print(
            &format!("{action:?}, {who}"),
            &samples,
            report::times,
            Some(goal),
        );
        if agents == 1 && matches!(action, Action::Screenshot | Action::Snapshot) {
            let size = |team: &Vec<Seat>| Samples(vec![team[0].last_size as f64]);
            let sizes: Vec<_> = teams.iter().map(size).collect();
            let show = |size: &Samples| format!("{} KB", report::figure(size.median() / 1e3));
            print(&format!("{action:?}, size"), &sizes, show, None);
        }
    }
    teams.into_iter().flatten().for_each(Seat::leave);
}

/// Results are checked once all are in, so that checking takes no core from a call.
fn all_at_once(team: &mut [Seat], action: Action, hurried: bool) -> Vec<Duration> {
    let results: Vec<_> = thread::scope(|scope| {
        let calls: Vec<_> = team
            .iter_mut()
            .map(|seat| scope.spawn(move || seat.act(action, hurried)))
            .collect();
        calls
            .into_iter()
            .map(|call| call.join().expect("a result"))
            .collect()
    });
    for (seat, (result, _)) in team.iter_mut().zip(&results) {
        seat.check(action, result);
    }
    results.into_iter().map(|result| result.1).collect()
}

fn print(work: &str, columns: &[Samples], show: fn(&Samples) -> String, goal: Option<f64>) {
    let best = columns[1..]
        .iter()
        .map(Samples::median)
        .min_by(f64::total_cmp);
    let ratio = best.map(|best| columns[0].median() / best);
    let goal = ratio
        .zip(goal)
        .map(|(ratio, goal)| report::verdict(goal, ratio <= goal));
    let figures = (0..COLUMNS.len()).map(|index| columns.get(index).map(show));
    let cells = [Some(work.to_owned())]
        .into_iter()
        .chain(figures)
        .chain([ratio.map(report::fraction), goal]);
    report::row(
        &HEADINGS,
        &cells
            .map(|cell| cell.unwrap_or(NONE.into()))
            .collect::<Vec<_>>(),
    );
}
