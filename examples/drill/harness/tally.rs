//! The verdict: what the agents were told, held against what the extension ran.

use std::collections::HashMap;

use serde::Serialize;

use super::load::{Ending, Record};

/// Examples kept of each kind of broken promise.
const EXAMPLES: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub calls: usize,
    /// Another call's answer, an answer to a call that never ran, or a second response.
    pub wrong: usize,
    /// Clicks that ran more than once.
    pub repeated: usize,
    /// Clicks that ran before an earlier one on their tab.
    pub out_of_order: usize,
    pub stuck: usize,
    pub unknown: usize,
    pub not_sent: usize,
    /// Clicks that ran, though they ended as `not_sent`.
    pub false_not_sent: usize,
    /// Failures that did not say whether the call ran.
    pub vague: usize,
    /// Examples, in words. Empty if every promise was kept.
    pub broken: Vec<String>,
}

/// How strictly failures are judged.
#[derive(Clone, Copy)]
pub struct Rules {
    pub may_fail: bool,
    /// Another relay cannot be held to tabrelay's `_meta` keys.
    pub names_outcomes: bool,
}

impl Tally {
    /// `ran` holds the markers in the order that the extension got them; `strays`, responses that nobody waited for.
    pub fn of(records: &[Record], ran: &[String], strays: &[String], rules: Rules) -> Self {
        let mut runs: HashMap<&str, Vec<usize>> = HashMap::new();
        for (place, marker) in ran.iter().enumerate() {
            runs.entry(marker).or_default().push(place);
        }
        let mut tally = Self {
            calls: records.len(),
            ..Self::default()
        };
        let mut records: Vec<_> = records.iter().collect();
        records.sort_by_key(|record| (record.lane, record.number));
        let mut previous = None;
        for record in records {
            let places = runs
                .get(record.marker.as_str())
                .map_or(&[][..], Vec::as_slice);
            tally.add(record, places.len(), rules);
            if let (Ending::Right(_), true, Some(&place)) =
                (&record.ending, record.is_click, places.first())
            {
                if previous.is_some_and(|(lane, before)| lane == record.lane && before > place) {
                    tally.flag(
                        |tally| &mut tally.out_of_order,
                        format!("{} overtook the click before it", record.marker),
                    );
                }
                previous = Some((record.lane, place));
            }
        }
        for stray in strays {
            tally.flag(
                |tally| &mut tally.wrong,
                format!("a response that nobody waited for: {stray:.200}"),
            );
        }
        tally
    }

    pub fn failed(&self) -> usize {
        self.unknown + self.not_sent + self.vague
    }

    fn add(&mut self, record: &Record, runs: usize, rules: Rules) {
        let marker = &record.marker;
        if record.is_click && runs > 1 {
            self.flag(
                |tally| &mut tally.repeated,
                format!("{marker} ran {runs} times"),
            );
        }
        match &record.ending {
            Ending::Right(_) if runs == 0 => self.flag(
                |tally| &mut tally.wrong,
                format!("{marker} succeeded and never ran"),
            ),
            Ending::Right(_) | Ending::Abandoned => {}
            Ending::Wrong(other) => self.flag(
                |tally| &mut tally.wrong,
                format!("{marker} got the answer to {other}"),
            ),
            Ending::Stuck => self.flag(|tally| &mut tally.stuck, format!("{marker} never ended")),
            Ending::Failed { outcome, text } => {
                match outcome.as_deref() {
                    Some("unknown") => self.unknown += 1,
                    Some("not_sent") => self.not_sent += 1,
                    _ if rules.names_outcomes => self.flag(
                        |tally| &mut tally.vague,
                        format!("{marker} has no outcome: {text}"),
                    ),
                    _ => self.vague += 1,
                }
                if outcome.as_deref() == Some("not_sent") && record.is_click && runs > 0 {
                    self.flag(
                        |tally| &mut tally.false_not_sent,
                        format!("{marker} ran, and ended as not_sent: {text}"),
                    );
                }
                if !rules.may_fail && self.failed() <= EXAMPLES {
                    self.broken.push(format!("{marker} failed: {text}"));
                }
            }
        }
    }

    fn flag(&mut self, counter: impl FnOnce(&mut Self) -> &mut usize, example: String) {
        let count = counter(self);
        *count += 1;
        if *count <= EXAMPLES {
            self.broken.push(example);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    const LENIENT: Rules = Rules {
        may_fail: true,
        names_outcomes: true,
    };

    /// Judges clicks `0`, `1`... on one tab.
    fn judge(endings: &[Ending], ran: &[&str], rules: Rules) -> Tally {
        let now = Instant::now();
        let record = |(number, ending): (usize, &Ending)| Record {
            marker: number.to_string(),
            is_click: true,
            lane: 0,
            number,
            sent: now,
            deadline: None,
            ended: now,
            ending: ending.clone(),
        };
        let records: Vec<_> = endings.iter().enumerate().map(record).collect();
        let ran: Vec<_> = ran.iter().map(ToString::to_string).collect();
        Tally::of(&records, &ran, &[], rules)
    }

    fn right() -> Ending {
        Ending::Right("local".into())
    }

    fn failed(outcome: Option<&str>) -> Ending {
        Ending::Failed {
            outcome: outcome.map(Into::into),
            text: "cut".into(),
        }
    }

    #[test]
    fn a_truthful_failure_breaks_a_promise_only_where_none_may_fail() {
        let endings = [right(), failed(Some("unknown")), failed(Some("not_sent"))];
        assert_eq!(judge(&endings, &["0", "1"], LENIENT).broken, [""; 0]);
        let strict = Rules {
            may_fail: false,
            ..LENIENT
        };
        assert_eq!(
            judge(&endings, &["0", "1"], strict).broken,
            ["1 failed: cut", "2 failed: cut"]
        );
    }

    #[test]
    fn each_kind_of_broken_promise_is_caught() {
        let cases: [(&[Ending], &[&str], &str); 6] = [
            (&[right()], &["0", "0"], "0 ran 2 times"),
            (&[right()], &[], "0 succeeded and never ran"),
            (
                &[right(), right()],
                &["1", "0"],
                "1 overtook the click before it",
            ),
            (&[Ending::Stuck], &[], "0 never ended"),
            (
                &[failed(Some("not_sent"))],
                &["0"],
                "0 ran, and ended as not_sent: cut",
            ),
            (&[failed(None)], &[], "0 has no outcome: cut"),
        ];
        for (endings, ran, complaint) in cases {
            assert_eq!(judge(endings, ran, LENIENT).broken, [complaint]);
        }
    }
}
