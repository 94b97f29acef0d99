//! From install to first call: `setup`, `config`, `uninstall`, `browser`, `doctor` and `status`,
//! each as the real binary on a made-up machine.
#![cfg(target_os = "linux")]

mod agents;
mod browsers;
mod doctor;
mod entries;
mod findings;
mod guide;
mod help;
mod launch;
mod losing_nothing;
mod machine;
mod manual;
mod real_machines;
mod sharing;
mod status;
mod versions;
