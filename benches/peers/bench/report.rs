//! Markdown tables, printed a row at a time.

use std::fs;
use std::sync::Mutex;

use super::timing::Samples;

pub const NONE: &str = "–";
/// With fewer samples, a p99 is only the slowest.
const ENOUGH_FOR_P99: usize = 100;

pub fn machine() {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
    let first_word = |path| {
        let text = fs::read_to_string(path).unwrap_or_default();
        text.split_whitespace().next().unwrap_or("?").to_owned()
    };
    println!(
        "{} cores of {}, Linux {}; load average {} at the start.",
        std::thread::available_parallelism().map_or(1, usize::from),
        model.unwrap_or(std::env::consts::ARCH),
        first_word("/proc/sys/kernel/osrelease"),
        first_word("/proc/loadavg"),
    );
}

/// Begins a new table if the last row had other headings.
pub fn row(headings: &[&str], cells: &[String]) {
    static CURRENT: Mutex<String> = Mutex::new(String::new());
    let (mut current, top) = (CURRENT.lock().expect("one printer"), headings.join(" | "));
    if *current != top {
        println!("\n| {top} |\n|---|{}", "--:|".repeat(headings.len() - 1));
        *current = top;
    }
    println!("| {} |", cells.join(" | "));
}

/// Three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0]
        .iter()
        .filter(|&&step| value.abs() < step);
    format!("{value:.*}", decimals.count())
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{} ms", figure(seconds * 1e3))
}

pub fn mebibytes(bytes: f64) -> String {
    format!("{:.1} MiB", bytes / f64::from(1 << 20))
}

/// The median, with the p99 if there are samples enough.
pub fn times(samples: &Samples) -> String {
    let median = milliseconds(samples.median());
    if samples.0.len() < ENOUGH_FOR_P99 {
        return median;
    }
    format!("{median} ({})", figure(samples.percentile(99) * 1e3))
}

pub fn verdict(goal: impl std::fmt::Display, met: bool) -> String {
    format!("{goal}: {}", if met { "met" } else { "**missed**" })
}

pub fn fraction(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 0.2 { 3 } else { 2 })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Tabrelay,
    Claude,
    Floor,
}

/// A row of the main table. `goal` is how many times less than Claude Code tabrelay should take.
pub fn compare(
    work: &str,
    goal: Option<u32>,
    show: fn(&Samples) -> String,
    sides: impl IntoIterator<Item = (Side, Samples)>,
) {
    let sides: Vec<_> = sides.into_iter().collect();
    let of = |wanted| {
        sides
            .iter()
            .find(|side| side.0 == wanted)
            .map(|side| &side.1)
    };
    let (ours, theirs) = (of(Side::Tabrelay), of(Side::Claude));
    let ratio = ours
        .zip(theirs)
        .map(|(ours, theirs)| ours.median() / theirs.median());
    let judge = |(goal, ratio)| verdict(format!("1/{goal}"), ratio * f64::from(goal) <= 1.0);
    let cells = [
        Some(work.to_owned()),
        ours.map(show),
        theirs.map(show),
        of(Side::Floor).map(show),
        ratio.map(fraction),
        goal.zip(ratio).map(judge),
    ];
    row(
        &[
            "Median (p99)",
            "tabrelay",
            "Claude Code",
            "Floor",
            "Ratio",
            "Goal",
        ],
        &cells.map(|cell| cell.unwrap_or(NONE.into())),
    );
}
