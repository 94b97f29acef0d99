//! The bridge under load, and large replies on slow and fast lines. `scripts/load` runs this, and
//! `docs/bridge.md` has its figures. It exits non-zero if a goal is missed.
//!
//! Its arguments name the runs, `connections`, `flood`, `lines` and `transfers`; with none it makes all. A number
//! up to 1 shortens `lines` to that share. A larger one is the speed, in kbit/s, of the only row of `transfers` to run.

#[cfg(target_os = "linux")]
#[path = "../../tests/bridge/authority.rs"]
mod authority;
#[cfg(target_os = "linux")]
mod lines;
#[cfg(target_os = "linux")]
mod measure;
#[cfg(target_os = "linux")]
mod peers;
#[cfg(target_os = "linux")]
mod transfers;

#[cfg(target_os = "linux")]
#[tokio::main(flavor = "current_thread")]
async fn main() -> std::process::ExitCode {
    const RUNS: [&str; 4] = ["connections", "flood", "lines", "transfers"];
    let args: Vec<String> = std::env::args().skip(1).collect();
    let is_named = |run: &str| args.iter().any(|arg| arg == run);
    let is_wanted = |run| is_named(run) || !RUNS.into_iter().any(is_named);
    let numbers = || args.iter().filter_map(|arg| arg.parse::<f64>().ok());
    let mut is_met = true;
    if is_wanted("connections") {
        is_met &= measure::connections().await;
    }
    if is_wanted("flood") {
        is_met &= measure::flood().await;
    }
    if is_wanted("lines") {
        let share = numbers().find(|number| *number <= 1.0);
        is_met &= lines::run(share.unwrap_or(1.0)).await;
    }
    if is_wanted("transfers") {
        let kbit = numbers().find(|number| *number > 1.0);
        is_met &= transfers::run(kbit.map(|kbit| kbit as usize)).await;
    }
    let verdict = if is_met {
        "All goals are met."
    } else {
        "A goal is missed."
    };
    println!("{verdict}");
    u8::from(!is_met).into()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("this benchmark reads /proc, so it needs Linux");
    std::process::exit(1);
}
