//! Decides when a script pauses, and whether a step that ran out of time is taken again.
//!
//! A step is taken again only if it cannot have changed anything, and only if it failed for want of
//! time: because earlier steps had used up the call's, because the person has not answered yet, or
//! because it is a wait or a table that is longer than one call.

use std::time::Duration;

use serde_json::Value;

use crate::script::VerbCall;
use crate::session::ToolResult;
use crate::session::verb::is_unfinished_table;
use crate::tools;
use crate::wire::Outcome;

/// The extension stops waiting after 0.8 of the time that it has, less a margin.
const NEARLY_ALL: f64 = 0.7;
/// The default `timeout` of `wait_for`.
const WAIT_SECONDS: f64 = 10.0;
/// How long one step may wait for the person, over all its tries.
const PERSON_PATIENCE: Duration = Duration::from_secs(600);

/// Whether a call that has taken a step already has too little left for another.
pub(super) fn should_pause(left: Duration, call_timeout: Duration, slowest_step: Duration) -> bool {
    left < (call_timeout / 3).max(slowest_step * 2)
}

/// The time of one try of a step.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub(super) took: Duration,
    /// The time that it was given.
    pub(super) had: Duration,
    /// Whether that was a whole call's.
    pub(super) had_all: bool,
    /// What its earlier tries took.
    pub(super) before: Duration,
}

/// Whether to try `call` again, which is changed to ask for only what is left of a wait.
pub(super) fn tries_again(call: &mut VerbCall, result: &ToolResult, timing: Timing) -> bool {
    if is_unfinished_table(call, result) {
        return true;
    }
    let changed_nothing = match result.outcome {
        Some(Outcome::NotSent) => true,
        Some(_) => tools::is_read(&call.tool, &call.args),
        None => false,
    };
    if !changed_nothing || timing.took < timing.had.mul_f64(NEARLY_ALL) {
        return false;
    }
    if result.text().starts_with("Still waiting for") {
        return timing.before + timing.took < PERSON_PATIENCE;
    }
    if call.tool != "wait_for" {
        return !timing.had_all;
    }
    let wanted = call.args.get("timeout").and_then(Value::as_f64);
    let left = wanted.unwrap_or(WAIT_SECONDS) - timing.took.as_secs_f64();
    call.args["timeout"] = left.into();
    left > 0.0
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn timing(took: u64, had_all: bool) -> Timing {
        Timing {
            took: Duration::from_secs(took),
            had: Duration::from_secs(20),
            had_all,
            before: Duration::ZERO,
        }
    }

    fn failed(outcome: Option<Outcome>, text: &str) -> ToolResult {
        let mut result = ToolResult::error(text);
        result.outcome = outcome;
        result
    }

    #[test]
    fn only_a_step_that_changed_nothing_and_lacked_time_is_taken_again() {
        let (not_sent, unknown) = (Some(Outcome::NotSent), Some(Outcome::Unknown));
        for (function, outcome, text, timing, again) in [
            ("click", not_sent, "Too slow.", timing(19, false), true),
            ("click", not_sent, "Too slow.", timing(19, true), false),
            ("click", not_sent, "No match.", timing(5, false), false),
            (
                "click",
                not_sent,
                "Still waiting for approval",
                timing(19, true),
                true,
            ),
            (
                "click",
                unknown,
                "Still waiting for approval",
                timing(19, false),
                false,
            ),
            ("click", None, "Too slow.", timing(19, false), false),
            ("find", unknown, "Too slow.", timing(19, false), true),
        ] {
            let mut call = VerbCall::of_function(function, vec![json!("a")]).unwrap();
            let result = failed(outcome, text);
            assert_eq!(
                tries_again(&mut call, &result, timing),
                again,
                "{function} {result:?}"
            );
        }
    }

    #[test]
    fn a_long_wait_goes_on_for_what_is_left_of_it() {
        let values = vec![json!("a"), json!({"timeout": 30})];
        let mut call = VerbCall::of_function("wait", values).unwrap();
        let result = failed(Some(Outcome::NotSent), "Not there.");
        assert!(tries_again(&mut call, &result, timing(16, true)));
        assert_eq!(call.args["timeout"], 14.0);
        assert!(!tries_again(&mut call, &result, timing(15, true)));
    }
}
