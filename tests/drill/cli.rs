//! The command line of the reconnect harness.

fn main() {}
