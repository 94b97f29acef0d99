//! The short way to drive a browser: the verbs, and the scripts that are made of them.
//!
//! One table (`verbs`) gives both the shell's commands and a script's functions, and `call` turns a
//! use of either into one ordinary call of a tool. `engine` runs a script's JavaScript, and `export`
//! writes a session's actions as one. Nothing here reaches a browser: the session takes the steps.

mod call;
mod engine;
mod export;
mod verbs;

pub(crate) use self::call::VerbCall;
pub(crate) use self::engine::{Engine, Message, Thrown};
pub(crate) use self::export::export;
pub(crate) use self::verbs::{Flag, Gives, Need, TAB, VERBS, Verb};

/// The tool that runs a script.
pub(crate) const RUN: &str = "run_script";
/// The tool that gives a session's actions as a script.
pub(crate) const EXPORT: &str = "export_script";
