//! `include_dir!` does not tell cargo which files it embeds.

fn main() {
    println!("cargo::rerun-if-changed=extension");
}
