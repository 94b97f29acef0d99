//! The `tabrelay` binary.

fn main() {}
