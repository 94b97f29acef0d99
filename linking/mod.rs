//! Links an optimised Linux build so that it starts sooner and idles in less memory.
//!
//! Linux maps a program's code in runs of 64 KiB. A fifth of tabrelay's code serves the usual calls,
//! but it is spread over nearly every run. So the functions in `order.txt` are put side by side.
//! `scripts/link-order` writes that list, and a list that is out of date only gains less.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// Each line is a pattern for the linker's names of some functions.
const ORDER: &str = include_str!("order.txt");
/// With the unwinder linked in, a start has one library fewer to load.
const OWN_UNWINDER: &str = "-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive";

pub fn arrange(out: &Path) -> io::Result<()> {
    let is = |name, value| env::var(name).is_ok_and(|found| found == value);
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("PROFILE", "release") {
        return Ok(());
    }
    let script = out.join("order.ld");
    fs::write(&script, linker_script())?;
    let program = out.join("trial.rs");
    fs::write(&program, "fn main() {}")?;
    for arguments in [&["-T", &script.to_string_lossy()][..], &[OWN_UNWINDER]] {
        if links_with(&program, arguments)? {
            for argument in arguments {
                println!("cargo::rustc-link-arg-bins={argument}");
            }
        }
    }
    Ok(())
}

fn linker_script() -> String {
    let names = ORDER.lines().filter(|line| !line.starts_with('#'));
    let inputs = names.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n"));
    let inputs = String::from_iter(inputs);
    format!("SECTIONS {{ .text.usual : {{\n{inputs}}} }} INSERT BEFORE .text;\n")
}

/// Whether this build's linker takes these arguments. gold and mold, for instance, take no such script.
fn links_with(program: &Path, arguments: &[&str]) -> io::Result<bool> {
    let variable = |name| env::var(name).unwrap_or_default();
    let (linker, flags) = (
        variable("RUSTC_LINKER"),
        variable("CARGO_ENCODED_RUSTFLAGS"),
    );
    let trial = Command::new(variable("RUSTC"))
        .args([program, "-o".as_ref(), &program.with_extension("")])
        .args(["--target", &variable("TARGET")])
        .args((!linker.is_empty()).then(|| format!("-Clinker={linker}")))
        .args(flags.split('\x1f').filter(|flag| !flag.is_empty()))
        .args(arguments.iter().map(|it| format!("-Clink-arg={it}")))
        .output()?;
    Ok(trial.status.success())
}
