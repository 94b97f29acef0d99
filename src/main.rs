//! The `tabrelay` binary.

fn main() -> std::process::ExitCode {
    tabrelay::main()
}
