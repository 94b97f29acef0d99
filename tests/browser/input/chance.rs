//! Clicks by ref and by target on pages that move, cover, reorder and reuse their controls at random. The page itself says what
//! each event reached. `TABRELAY_CLICKS` sets how many clicks there are, and `TABRELAY_SEED` the first page's seed.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::stage::{Stage, ref_in};
use crate::rig::Mode;

in_both_modes!(no_click_reaches_another_control_and_each_success_is_true);

#[derive(Clone, Copy, PartialEq)]
enum By {
    Ref,
    Target,
}

const RECORDS: [&str; 8] = [
    "Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple",
];

fn variable(name: &str) -> Option<usize> {
    Some(std::env::var(name).ok()?.parse().expect("a number"))
}

async fn no_click_reaches_another_control_and_each_success_is_true(mode: Mode) {
    click_at_random(mode, By::Ref, if mode == Mode::Headless { 200 } else { 20 }).await;
}

#[tokio::test]
async fn no_click_by_target_reaches_another_control() {
    click_at_random(Mode::Headless, By::Target, 100).await;
}

async fn click_at_random(mode: Mode, by: By, usual_count: usize) {
    let clicks = variable("TABRELAY_CLICKS").unwrap_or(usual_count);
    let seed = variable("TABRELAY_SEED").unwrap_or(1);
    let pages = (seed..seed + 4).map(|seed| play(mode, by, seed, clicks.div_ceil(4)));
    let failures = join_all(pages).await.concat();
    println!(
        "{} of {clicks} clicks failed: {failures:#?}",
        failures.len()
    );
    assert!(failures.len() <= clicks.div_ceil(100));
}

/// Gives the results of the clicks that failed for no fault of the agent's.
async fn play(mode: Mode, by: By, seed: usize, clicks: usize) -> Vec<String> {
    let stage = Stage::open(mode).await;
    let place = match seed % 4 {
        0 => String::new(),
        1 => "in=shadow".to_owned(),
        2 => format!("frame={}", stage.site("a")),
        _ => format!("frame={}", stage.site("b")),
    };
    stage
        .load(&format!("restless.html?seed={seed}&{place}"))
        .await;
    let mut failures = Vec::new();
    for round in 0..clicks {
        let (record, verb) = (
            RECORDS[(round * 5 + seed) % 8],
            ["Open", "Delete"][round / 3 % 2],
        );
        for stirred in [true, false] {
            let target = if by == By::Ref {
                let outline = stage.ok("read_page", json!({})).await;
                ref_in(&outline[outline.find(record).unwrap()..], verb)
            } else {
                format!("{verb} in \"{record}\"")
            };
            if stirred {
                stage.js("await ask('stir')").await;
            }
            let reply = stage.try_click(&target).await;
            let noted: Value =
                serde_json::from_str(&stage.js("JSON.stringify(await ask('rest'))").await).unwrap();
            let events = noted["events"].as_array().unwrap();
            let events: Vec<_> = events
                .iter()
                .map(|event| event.as_str().unwrap().split_once(' ').unwrap())
                .collect();
            let story = format!(
                "seed {seed}, round {round}, {verb} {record}: {events:?} after {}",
                reply.text()
            );

            // The page as a whole is told of a release that has lost its button.
            let meant = format!("{verb} {record}");
            let is_right = |(kind, who): &(&str, &str)| {
                *who == meant
                    || (reply.is_error() && kind.ends_with("up") && *who == "something else")
            };
            assert!(events.iter().all(is_right), "{story}");
            let count = |wanted| events.iter().filter(|(kind, _)| *kind == wanted).count();
            assert_eq!(count("click"), usize::from(!reply.is_error()), "{story}");
            assert!(count("pointerdown") <= 1, "{story}");
            assert!(
                reply.outcome() != Some("not_sent") || events.is_empty(),
                "{story}"
            );

            // A ref whose row now shows another record has to be refused, and the agent reads again.
            // A target follows its record by itself, unless the button has gone down already.
            let may_refuse = by == By::Ref || !events.is_empty();
            let is_reused = noted["reused"] == true && reply.text().contains("is now");
            if reply.is_error() && is_reused && may_refuse {
                continue;
            }
            failures.extend(reply.is_error().then_some(story));
            break;
        }
    }
    failures
}
