//! A seeded simulation of the whole system on fake time.
//!
//! The real router, link protocols, liveness, retry, bridge room and broker exchange real frames over a
//! made-up network that loses, delays and cuts them, while hosts and the bridge restart and callers
//! cancel. The promises are checked as each thing happens, and every table must be empty at rest.
//!
//! `SIM_SCHEDULES` sets how many schedules run, and `SIM_SEED` the first seed.

mod bridge;
mod browser;
mod host;
mod judge;
mod line;
mod net;
mod plan;
mod relay;
mod sealed;
mod sessions;
mod turns;
mod world;

use std::ops::Range;
use std::time::Duration;

use self::judge::{Judged, Tally};
use self::plan::{Fuse, Plan, Step};
use self::world::World;
use crate::rules::{BROKEN, Rule};

const BEAT: Duration = Duration::from_millis(200);
/// As many as a debug build runs in some twenty seconds.
const SCHEDULES: u64 = 500;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

fn run(seed: u64) -> Judged<Tally> {
    World::new(Plan::draw(seed))
        .run()
        .map_err(|broken| format!("SIM_SEED={seed}: {broken}"))
}

/// Runs the seeds on every core, up to the first broken promise on each.
fn run_all(seeds: Range<u64>) -> Judged<Tally> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let share = |first| {
            let mut seeds = seeds.clone().skip(first).step_by(threads);
            scope.spawn(move || seeds.try_fold(Tally::default(), |sum, seed| Ok(sum + run(seed)?)))
        };
        let shares: Vec<_> = (0..threads).map(share).collect();
        shares.into_iter().try_fold(Tally::default(), |sum, share| {
            let tally: Judged<Tally> = share.join().unwrap();
            Ok(sum + tally?)
        })
    })
}

#[test]
fn the_promises_hold_in_every_schedule() {
    let (first, count) = (setting("SIM_SEED", 0), setting("SIM_SCHEDULES", SCHEDULES));
    let tally = run_all(first..first + count).unwrap_or_else(|broken| panic!("{broken}"));
    println!("{count} schedules: {tally:?}");
    if count >= 100 {
        let Tally {
            replied,
            resumed,
            not_sent,
            unknown,
            cancelled,
        } = tally;
        assert!(
            [replied, resumed, not_sent, unknown, cancelled]
                .iter()
                .all(|count| *count > 0),
            "{tally:?}"
        );
    }
}

#[test]
fn the_promises_hold_on_sealed_links() {
    let (first, count) = (
        setting("SIM_SEED", 0),
        setting("SIM_SCHEDULES", SCHEDULES).div_ceil(5),
    );
    let run = |seed| {
        let plan = Plan {
            sealed: true,
            ..Plan::draw(seed)
        };
        let verdict = World::new(plan).run();
        verdict.unwrap_or_else(|broken| panic!("sealed, SIM_SEED={seed}: {broken}"))
    };
    let tally = (first..first + count)
        .map(run)
        .fold(Tally::default(), |sum, one| sum + one);
    println!("{count} sealed schedules: {tally:?}");
    assert!(count < 100 || tally.resumed > 0, "{tally:?}");
}

fn run_sessions(seed: u64) -> Judged<Tally> {
    let ended = World::new(Plan::draw_sessions(seed)).run();
    ended.map_err(|broken| format!("sessions, SIM_SEED={seed}: {broken}"))
}

#[test]
fn sessions_keep_to_their_browsers_beside_silent_hosts() {
    let first = setting("SIM_SEED", 0);
    let seeds = first..first + setting("SIM_SCHEDULES", SCHEDULES).div_ceil(5);
    let tallies = seeds.map(|seed| run_sessions(seed).unwrap_or_else(|broken| panic!("{broken}")));
    let tally = tallies.fold(Tally::default(), |sum, one| sum + one);
    assert!(
        first > 0 || (tally.replied > 0 && tally.not_sent > 0),
        "{tally:?}"
    );
}

/// Orders of events too rare for the seeds that every run covers.
#[test]
fn the_promises_hold_in_rare_schedules() {
    for (seed, what) in [
        (31_668, "an earlier copy arrives after a later one"),
        (91_968, "a call expires, and the next on its tab does not"),
        (465_508, "a silent route still names an older host"),
    ] {
        assert_eq!(run(seed).err(), None, "{what}");
    }
}

/// Each frame that a host writes in these schedules is once the last that it writes.
#[test]
fn no_call_fails_wherever_its_host_is_killed() {
    let plan = |seed| Some(Plan::draw(seed)).filter(|plan| plan.outlives && plan.must_succeed);
    let schedules = setting("SIM_SCHEDULES", SCHEDULES).div_ceil(2000) as usize;
    for seed in (0..).filter(|seed| plan(*seed).is_some()).take(schedules) {
        for outputs in 0.. {
            let mut blown = 0;
            for loses in Fuse::LOSSES {
                let mut plan = Plan::draw(seed);
                plan.steps.retain(|(_, step)| {
                    !matches!(
                        step,
                        Step::LightFuse(..) | Step::StopHost(_) | Step::UpgradeHost(_)
                    )
                });
                plan.steps
                    .push((0, Step::LightFuse(0, Fuse { outputs, loses })));
                let mut world = World::new(plan);
                if let Err(broken) = world.run() {
                    panic!("seed {seed}, killed after {outputs} frames: {broken}");
                }
                blown += world.blown;
            }
            if blown == 0 {
                assert!(outputs > 0, "seed {seed} killed no host");
                break;
            }
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_run() {
    assert_eq!(run_all(0..20), run_all(0..20));
}

/// Spares the search for a rule's loss the schedules that are unlikely to show it.
fn may_need(plan: &Plan, rule: Rule) -> bool {
    match rule {
        Rule::OtherEpochIsRefused => {
            let mut steps = plan.steps.iter();
            !plan.outlives && steps.any(|(_, step)| matches!(step, Step::KillHost(_)))
        }
        Rule::RefusalBindsNoSuccessor => plan.waiting_calls.is_some() && plan.has_local_path,
        Rule::ExpiredCopyIsRefused => !plan.outlives && !plan.must_succeed,
        _ => true,
    }
}

/// One test for each rule, so that a rule whose loss goes unnoticed is named.
macro_rules! losses_are_caught {
    (hosts: $($test:ident: $rule:ident,)* ; relays: $($relay_test:ident: $relay_rule:ident,)*) => {
        /// Does not compile if a rule has no test.
        const _: fn(Rule) = |rule| match rule { $(Rule::$rule)|* | $(Rule::$relay_rule)|* => {} };
        $(
            #[test]
            fn $relay_test() {
                BROKEN.set(Some(Rule::$relay_rule));
                let caught = (0..SCHEDULES / 5).find_map(|seed| run_sessions(seed).err());
                println!("{}", caught.expect("no schedule broke a promise"));
            }
        )*
        $(
            #[test]
            fn $test() {
                BROKEN.set(Some(Rule::$rule));
                // This loss shows rarely, so its search starts near a seed that is known to show it.
                let first: u64 = if Rule::$rule == Rule::ExpiredCopyIsRefused { 2400 } else { 0 };
                let seeds = (first..).filter(|seed| may_need(&Plan::draw(*seed), Rule::$rule));
                let caught = seeds.take(2000).find_map(|seed| run(seed).err());
                println!("{}", caught.expect("no schedule broke a promise"));
            }
        )*
    };
}

losses_are_caught! {
    hosts:
    catches_a_host_that_runs_another_epochs_call: OtherEpochIsRefused,
    catches_a_host_that_takes_another_connections_copy: OtherConnectionIsRefused,
    catches_a_host_that_admits_an_expired_copy: ExpiredCopyIsRefused,
    catches_a_host_that_ignores_the_floor: BelowFloorIsDropped,
    catches_a_host_whose_floor_falls: FloorOnlyRises,
    catches_a_host_that_queues_an_open_call_again: OpenCallIsJoined,
    catches_a_host_that_keeps_no_result: ResultIsKept,
    catches_a_host_that_evicts_the_mark_with_the_result: MarkOutlivesResult,
    catches_a_host_that_forgets_a_refusal: RefusalIsKept,
    catches_a_host_that_starts_an_expired_call: NothingStartsPastItsExpiry,
    catches_a_host_that_starts_a_cancelled_call: CancelStopsAQueuedCall,
    catches_a_host_that_forgets_an_early_cancel: CancelMarksAnUnseenCall,
    catches_a_host_that_forgets_a_client_early: ClientIsKeptUntilItsLastExpiry,
    catches_a_successor_that_inherits_no_call: StartedCallsAreInherited,
    catches_a_successor_that_forgets_a_call_with_its_result: LostResultLeavesItsMark,
    catches_a_successor_that_frees_a_busy_tab: InheritedCallKeepsItsTab,
    catches_a_successor_whose_clock_starts_again: ClockCarriesOver,
    catches_a_successor_that_takes_a_dead_hosts_copy: ConnectionNumbersNeverRepeat,
    catches_a_successor_that_numbers_calls_afresh: JobNumbersNeverRepeat,
    catches_a_host_that_refuses_in_its_successors_name: RefusalBindsNoSuccessor,
    catches_a_successor_that_runs_a_call_out_of_order: PassedCallIsRefused,
    catches_a_stopped_host_that_ends_its_calls: StoppedHostEndsNoResumableCall,
    ; relays:
    catches_a_relay_that_guesses_what_a_silent_socket_is: OnlyAnAnswerIsEvidence,
    catches_a_relay_that_passes_over_a_silent_socket_early: SilentSocketIsWaitedFor,
    catches_a_relay_that_gives_up_a_stored_browser: StoredBrowserIsKept,
    catches_a_relay_whose_pin_can_be_undone: PinOutranksChoice,
    catches_a_relay_that_starts_a_second_timeout: DeadlineIsTheCallers,
    catches_a_relay_that_ends_a_session_only_once: FarewellIsSentAgain,
}
