//! tabrelay beside its peers. `scripts/bench` runs this.

fn main() {
    eprintln!("this benchmark has no rows yet");
    std::process::exit(1);
}
