//! Choosing a path, and what happens when it fails.

use super::*;

fn both(offer: impl Fn(&Rig) -> Offer) -> Rig {
    let mut rig = Rig::new();
    rig.up(CLOUD, offer(&rig));
    rig.up(LOCAL, offer(&rig));
    rig
}

#[test]
fn calls_take_the_cloud_while_it_is_healthy_and_return_to_it() {
    let mut rig = both(|_| stock("d"));
    let before = rig.click(1);
    rig.event(CLOUD, Event::Suspect(1, true));
    let during = rig.click(2);
    rig.event(CLOUD, Event::Suspect(1, false));
    let (after, follower) = (rig.click(3), rig.click(2));
    assert_eq!(
        [before, during, after, follower].map(|seq| rig.links(seq)),
        [[CLOUD], [LOCAL], [CLOUD], [LOCAL]]
    );
}

#[test]
fn a_cut_read_is_sent_again_and_a_cut_action_is_unknown() {
    let mut rig = both(|_| stock("d"));
    let (read, click) = (rig.read(1), rig.click(2));
    rig.down(CLOUD);
    assert_eq!(
        (rig.links(read), rig.links(click)),
        (vec![CLOUD, LOCAL], vec![CLOUD])
    );
    rig.assert_failed(
        click,
        Outcome::Unknown,
        "the cloud path failed under the call (it was cut)",
    );
    rig.reply(read, "page");
    assert_eq!(rig.ends[&read].as_ref().unwrap().path, Path::Local);
}

#[test]
fn an_action_is_resumed_with_the_same_ticket_and_a_fresh_id() {
    let mut rig = both(|rig| rig.ours("e"));
    let click = rig.click(1);
    rig.wait(SECOND);
    rig.event(CLOUD, Event::Suspect(1, true));
    let [(CLOUD, first), (LOCAL, second)] = &rig.copies(click)[..] else {
        panic!("{:?}", rig.commands);
    };
    let mut ticket = first.ticket.clone().unwrap();
    // The local socket carries everything whole.
    (ticket.copy, ticket.pieces) = (2, None);
    assert!(second.ticket == Some(ticket) && first.id != second.id);
}

#[test]
fn a_resumable_action_waits_for_its_own_host_and_takes_no_other() {
    let mut rig = Rig::new();
    rig.up(CLOUD, rig.ours("old"));
    let click = rig.click(1);
    rig.down(CLOUD);
    rig.up(LOCAL, stock("d"));
    rig.wait(SECOND * 50);
    assert!(rig.ends.is_empty());
    rig.down(LOCAL);
    rig.up(CLOUD, rig.ours("new"));
    assert_eq!(rig.links(click), [CLOUD]);
    rig.assert_failed(click, Outcome::Unknown, "the host that had it has ended");
}

#[test]
fn a_route_left_over_from_an_older_host_does_not_end_a_resumable_action() {
    let mut rig = Rig::new();
    let old = rig.ours("old");
    rig.wait(SECOND);
    rig.up(CLOUD, rig.ours("new"));
    let click = rig.click(1);
    rig.up(LOCAL, old);
    rig.down(CLOUD);
    rig.wait(SECOND);
    assert!(rig.ends.is_empty());
    rig.up(CLOUD, rig.ours("new"));
    rig.prove(CLOUD, "new");
    assert_eq!(rig.links(click), [CLOUD, CLOUD]);
}

#[test]
fn a_bounced_copy_proves_nothing_of_an_earlier_one() {
    let mut rig = both(|rig| rig.ours("e"));
    let click = rig.click(1);
    rig.down(CLOUD);
    rig.answer(click, Answer::Bounced);
    rig.wait(SECOND * 55);
    rig.assert_failed(click, Outcome::Unknown, "may or may not have run");
}

#[test]
fn an_action_whose_only_copy_bounced_is_free_again() {
    let mut rig = both(|_| stock("d"));
    let click = rig.click(1);
    rig.answer(click, Answer::Bounced);
    assert_eq!(rig.links(click), [CLOUD, LOCAL]);
}

#[test]
fn an_expired_call_is_tried_afresh_unless_a_later_one_on_its_tab_may_have_run() {
    let mut rig = both(|rig| rig.ours("e"));
    let [alone, _] = [1, 2].map(|tab| rig.click(tab));
    rig.answer(alone, Answer::Expired);
    assert_eq!(rig.links(alone), [CLOUD, LOCAL]);

    let mut rig = both(|rig| rig.ours("e"));
    let [followed, _] = [1, 1].map(|tab| rig.click(tab));
    rig.answer(followed, Answer::Expired);
    assert_eq!(rig.links(followed), [CLOUD]);
    rig.assert_failed(followed, Outcome::NotSent, "too late");
}

#[test]
fn with_no_path_a_call_waits_and_then_says_what_was_tried_on_each() {
    let mut rig = Rig::new();
    rig.event(
        CLOUD,
        Event::State(Some(Trouble::new(
            "the bridge lists no browser",
            "Share it.",
        ))),
    );
    rig.router
        .handle_absence(Path::Local, Trouble::new("there is no socket", "Open it."));
    for link in [LOCAL, OTHER_LOCAL] {
        rig.router.handle_link_closed(link, rig.now);
    }
    let click = rig.click(1);
    rig.wait(SECOND * 9);
    assert!(rig.ends.is_empty() && rig.router.demand().waiting);
    rig.wait(SECOND);
    let message = "The call failed: no path leads to a browser. On the cloud path, the bridge lists no browser. \
                   On the local path, there is no socket. It did not run, and never will. Share it.";
    rig.assert_failed(click, Outcome::NotSent, message);
}

#[test]
fn a_reply_is_delivered_only_by_an_id_that_was_written() {
    let mut rig = both(|_| stock("d"));
    let click = rig.click(1);
    for id in ["", "other-1-1", "c-1-2", "c-2-1"] {
        rig.event(
            CLOUD,
            Event::Answer(id.into(), Answer::Reply(Reply::text("stray", false))),
        );
    }
    rig.reply(click, "own");
    rig.reply(click, "again");
    assert_eq!(
        rig.ends[&click].as_ref().unwrap().reply.content,
        Json::of("own")
    );
}

#[test]
fn a_fresh_gate_holds_actions_and_what_follows_them_on_their_tab() {
    let mut rig = Rig::new();
    rig.up(
        CLOUD,
        Offer {
            gate: Gate::Fresh,
            ..stock("d")
        },
    );
    let calls = [rig.click(1), rig.read(1), rig.read(2)];
    assert_eq!(calls.map(|seq| rig.links(seq).len()), [0, 0, 1]);
    rig.event(CLOUD, Event::Ready(1));
    assert_eq!(calls.map(|seq| rig.links(seq).len()), [1, 1, 1]);
}

#[test]
fn a_turn_takes_one_call_and_is_given_back_if_none_waits() {
    let mut rig = Rig::new();
    rig.up(
        LOCAL,
        Offer {
            gate: Gate::Turn,
            ..stock("d")
        },
    );
    let (first, second) = (rig.read(1), rig.read(2));
    rig.event(LOCAL, Event::Ready(1));
    rig.wait(SECOND * 55);
    rig.assert_failed(first, Outcome::Unknown, "did not answer within 55s");
    rig.assert_failed(second, Outcome::NotSent, "one at a time");
    rig.event(LOCAL, Event::Ready(1));
    assert_eq!(rig.commands.last(), Some(&(LOCAL, Command::Release(1))));
}

#[test]
fn a_request_takes_the_path_that_it_fits_or_is_refused() {
    let mut rig = Rig::new();
    rig.up(
        CLOUD,
        Offer {
            max_request: 10,
            ..stock("d")
        },
    );
    rig.up(LOCAL, stock("d"));
    let [fits, too_large] =
        [100, 2000].map(|size| rig.make(json!({"text": "x".repeat(size)}), false));
    assert_eq!(rig.links(fits), [LOCAL]);
    rig.assert_failed(too_large, Outcome::NotSent, "limit of 1000");
}

#[test]
fn a_cancel_is_resumed_like_a_call() {
    let mut rig = both(|rig| rig.ours("e"));
    let click = rig.click(1);
    rig.router.handle_cancel([click], rig.now);
    rig.down(CLOUD);
    let tools: Vec<_> = rig
        .copies(click)
        .into_iter()
        .map(|(link, request)| (link, request.tool))
        .collect();
    assert_eq!(
        tools,
        [
            (CLOUD, "tool".into()),
            (CLOUD, control::CANCEL.into()),
            (LOCAL, control::CANCEL.into())
        ]
    );
    rig.reply(click, "");
    assert!(rig.ends.is_empty() && !rig.router.demand().pending);
}

#[test]
fn a_queued_call_is_cancelled_before_the_one_that_holds_its_tab() {
    let mut rig = both(|rig| rig.ours("e"));
    let (running, queued) = (rig.click(1), rig.click(1));
    rig.router.handle_cancel([running, queued], rig.now);
    rig.collect();
    let cancels = rig
        .commands
        .iter()
        .filter_map(|(_, command)| match command {
            Command::Send(_, request) if request.tool == control::CANCEL => request.ticket.as_ref(),
            _ => None,
        });
    let order = Vec::from_iter(cancels.map(|ticket| ticket.seq));
    assert_eq!(order, [queued, running]);
}

#[test]
fn a_prompt_holds_the_deadline_and_a_yes_after_the_end_is_a_no() {
    let mut rig = both(|_| stock("d"));
    let click = rig.click(1);
    rig.answer(
        click,
        Answer::Prompt(Prompt {
            request_id: "r".into(),
            tool_type: None,
            url: None,
        }),
    );
    rig.wait(SECOND * 120);
    assert!(rig.ends.is_empty());
    rig.wait(PROMPT_TIMEOUT);
    rig.assert_failed(click, Outcome::Unknown, "waiting for approval");
    rig.router.handle_permit(
        click,
        RouteId { link: CLOUD, no: 1 },
        "r".into(),
        true,
        rig.now,
    );
    rig.collect();
    assert!(matches!(
        rig.commands.last(),
        Some((CLOUD, Command::Permit { allowed: false, .. }))
    ));
}
