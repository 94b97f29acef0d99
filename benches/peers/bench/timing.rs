//! Taking samples fairly: contenders take turns, so that a busy spell of the machine falls on all.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// Longer than any contender waits for a result.
const STUCK: Duration = Duration::from_secs(90);

static PROGRESS: AtomicBool = AtomicBool::new(false);

pub fn note_progress() {
    PROGRESS.store(true, Ordering::Relaxed);
}

/// Reads block with no deadline. The children end with this process, in its namespace.
pub fn end_the_run_if_stuck() {
    thread::spawn(|| {
        loop {
            thread::sleep(STUCK);
            if !PROGRESS.swap(false, Ordering::Relaxed) {
                eprintln!("error: no reply for {STUCK:?}");
                std::process::exit(1);
            }
        }
    });
}

/// Polls, outside anything that is timed.
pub fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    loop {
        match look() {
            Some(found) => return found,
            None => thread::sleep(Duration::from_millis(10)),
        }
    }
}

/// Seconds, or bytes.
#[derive(Clone, Default)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * percent).div_ceil(100) - 1]
    }
}

/// How many runs each contender makes.
#[derive(Clone, Copy)]
pub struct Turns {
    /// Not counted; they let a JIT compile, and buffers grow.
    pub warm_up: usize,
    pub rounds: usize,
    pub per_turn: usize,
}

impl Turns {
    /// The samples of each contender. Each round begins with the next of them.
    pub fn take<C, S: IntoIterator<Item = Duration>>(
        self,
        contenders: &mut [C],
        run: impl FnMut(&mut C) -> S,
    ) -> Vec<Samples> {
        self.take_within(Duration::MAX, contenders, run)
    }

    /// Likewise, but a contender has no more turns once its turns have taken `limit` in all, and a third of that
    /// to warm up. One with a fixed wait in each call would otherwise set the length of the run.
    pub fn take_within<C, S: IntoIterator<Item = Duration>>(
        self,
        limit: Duration,
        contenders: &mut [C],
        mut run: impl FnMut(&mut C) -> S,
    ) -> Vec<Samples> {
        for contender in contenders.iter_mut() {
            let began = Instant::now();
            let in_time = (0..self.warm_up).take_while(|_| began.elapsed() < limit / 3);
            in_time.for_each(|_| drop(run(contender)));
        }
        let mut samples = vec![Samples::default(); contenders.len()];
        let mut spent = vec![Duration::ZERO; contenders.len()];
        for round in 0..self.rounds {
            for turn in 0..contenders.len() {
                let index = (round + turn) % contenders.len();
                if spent[index] > limit {
                    continue;
                }
                let began = Instant::now();
                for _ in 0..self.per_turn {
                    let times = run(&mut contenders[index]).into_iter();
                    samples[index]
                        .0
                        .extend(times.map(|time| time.as_secs_f64()));
                }
                spent[index] += began.elapsed();
            }
        }
        samples
    }
}
