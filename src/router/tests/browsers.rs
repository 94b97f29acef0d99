//! A session stays with its browser.

use super::*;

fn remember_tab_seven(rig: &mut Rig) {
    rig.router.handle_tabs(
        SESSION,
        Tabs {
            group: Some(3),
            ids: vec![7],
        },
        rig.now,
    );
    rig.collect();
}

#[test]
fn the_only_local_browser_is_chosen_and_failover_never_leaves_it() {
    let mut rig = Rig::new();
    rig.up(CLOUD, stock("remote"));
    rig.up(LOCAL, stock("mine"));
    let read = rig.read(1);
    rig.down(LOCAL);
    rig.wait(SECOND * 10);
    assert_eq!(rig.links(read), [LOCAL]);
    rig.assert_failed(read, Outcome::Unknown, "\"mine\", last seen 10 s ago");
}

#[test]
fn two_browsers_are_listed_and_not_guessed_between() {
    let mut rig = Rig::new();
    rig.up(LOCAL, stock("a"));
    rig.up(OTHER_LOCAL, stock("b"));
    let click = rig.click(1);
    rig.assert_failed(
        click,
        Outcome::NotSent,
        r#"a ("Name of a"), b ("Name of b")"#,
    );
}

#[test]
fn a_first_call_waits_for_a_socket_that_is_still_connecting() {
    let mut rig = Rig::new();
    rig.up(CLOUD, stock("remote"));
    rig.open(LOCAL);
    let click = rig.click(1);
    rig.up(LOCAL, stock("mine"));
    rig.event(LOCAL, Event::State(None));
    assert_eq!(rig.links(click), [LOCAL]);
}

#[test]
fn a_pinned_browser_is_waited_for_and_named() {
    let mut rig = Rig::pinned(Some("name of B"));
    rig.up(LOCAL, stock("a"));
    let early = rig.click(1);
    rig.wait(SECOND * 10);
    rig.assert_failed(early, Outcome::NotSent, "\"name of B\"");
    let late = rig.click(1);
    rig.up(CLOUD, stock("b"));
    assert_eq!(rig.links(late), [CLOUD]);
}

#[test]
fn a_pin_matches_however_its_accents_were_saved() {
    let mut rig = Rig::pinned(Some("name of bu\u{308}ro"));
    rig.up(CLOUD, stock("B\u{fc}ro"));
    let click = rig.click(1);
    assert_eq!(rig.links(click), [CLOUD]);
}

#[test]
fn a_silent_socket_is_waited_for_and_passed_over_only_after_two_seconds() {
    for (silence, links) in [(SECOND * 19 / 10, vec![]), (SECOND * 2, vec![LOCAL])] {
        let mut rig = Rig::new();
        rig.up(LOCAL, stock("a"));
        rig.open(OTHER_LOCAL);
        let click = rig.click(1);
        rig.wait(silence);
        rig.up(OTHER_LOCAL, stock("b"));
        rig.event(OTHER_LOCAL, Event::State(None));
        assert_eq!(rig.links(click), links);
        assert_eq!(rig.ends.contains_key(&click), links.is_empty());
    }
}

#[test]
fn a_bridge_that_comes_back_offers_all_its_browsers_before_a_waiting_session_chooses() {
    let mut rig = Rig::new();
    rig.event(CLOUD, Event::State(Some(Trouble::new("cut", "Wait."))));
    let click = rig.click(1);
    rig.up(CLOUD, stock("quick"));
    rig.wait(SECOND);
    rig.event(CLOUD, Event::Up(2, stock("slow").into()));
    rig.event(CLOUD, Event::State(None));
    rig.assert_failed(click, Outcome::NotSent, "several browsers");
}

#[test]
fn a_stored_browser_is_waited_for_whatever_else_is_open() {
    for pin in [None, Some("Name of work")] {
        let mut rig = Rig::pinned(pin).resumed(json!({"browser": "work"}));
        let namesake = Offer {
            name: stock("work").name,
            ..stock("personal")
        };
        rig.up(LOCAL, namesake);
        let early = rig.click(1);
        rig.wait(SECOND * 10);
        rig.assert_failed(early, Outcome::NotSent, "select_browser");
        let late = rig.click(1);
        rig.up(CLOUD, stock("work"));
        assert_eq!((rig.links(early), rig.links(late)), (vec![], vec![CLOUD]));
    }
}

#[test]
fn a_stored_browser_with_no_id_is_never_one_that_was_seen_beside_it() {
    let mut first = Rig::new();
    first.up(LOCAL, nameless("own"));
    first.read(1);
    first.up(OTHER_LOCAL, nameless("stranger"));
    let mut rig = Rig::new().resumed(json!(first.router.choice(SESSION)));
    rig.up(OTHER_LOCAL, nameless("stranger"));
    let click = rig.click(1);
    assert_eq!(rig.links(click), []);
    rig.up(LOCAL, nameless("restarted"));
    assert_eq!(rig.links(click), [LOCAL]);
}

#[test]
fn a_browser_with_no_id_has_no_heir_while_a_socket_is_silent() {
    let mut rig = Rig::new();
    rig.up(LOCAL, nameless("own"));
    rig.read(1);
    rig.down(LOCAL);
    rig.open(LOCAL);
    rig.up(OTHER_LOCAL, nameless("newcomer"));
    let click = rig.click(2);
    rig.wait(SECOND * 5);
    rig.up(LOCAL, nameless("own"));
    assert_eq!(rig.links(click), [LOCAL]);
}

#[test]
fn neither_a_stored_choice_nor_a_selection_undoes_a_pin() {
    let mut rig = Rig::pinned(Some("a")).resumed(json!({"browser": "b"}));
    rig.up(LOCAL, stock("a"));
    rig.up(OTHER_LOCAL, stock("b"));
    let first = rig.click(1);
    rig.router.handle_select(SESSION, "b".into(), rig.now);
    let second = rig.click(2);
    assert_eq!([rig.links(first), rig.links(second)], [[LOCAL]; 2]);
}

#[test]
fn a_call_that_queued_behind_a_stranded_one_waits_no_longer_than_that() {
    let mut rig = Rig::new();
    let (first, deadline) = (rig.read(1), rig.now + SECOND * 55);
    rig.wait(SECOND * 10);
    let call = Call::bare_read("tool");
    let queued = rig.router.handle_call(SESSION, call, deadline, rig.now);
    let fresh = rig.read(1);
    for seq in [first, queued] {
        rig.assert_failed(seq, Outcome::NotSent, "no path");
    }
    assert!(!rig.ends.contains_key(&fresh));
}

#[test]
fn a_host_that_cannot_work_with_this_relay_is_sent_nothing() {
    for (step, side) in [(-1, "the browser's machine"), (1, "the agent's machine")] {
        let mut rig = Rig::new();
        let mut offer = rig.ours("e");
        let protocol = &mut offer.host.as_mut().unwrap().0.protocol;
        *protocol = protocol.wrapping_add_signed(step);
        rig.up(LOCAL, offer);
        let click = rig.click(1);
        rig.assert_failed(
            click,
            Outcome::NotSent,
            &format!("Upgrade tabrelay on {side}"),
        );
    }
}

#[test]
fn the_end_of_a_session_is_sent_again_until_its_host_confirms_it() {
    let mut rig = Rig::new();
    rig.up(CLOUD, rig.ours("e"));
    let read = rig.read(1);
    rig.reply(read, "");
    rig.router.handle_session_end(SESSION, rig.now);
    for confirms in [false, true, false] {
        rig.collect();
        if confirms && let Some((_, Command::Send(_, end))) = rig.commands.last() {
            let done = Answer::Reply(Reply::text("", false));
            rig.event(CLOUD, Event::Answer(end.id.clone(), done));
        }
        rig.down(CLOUD);
        rig.up(CLOUD, rig.ours("e"));
    }
    let is_end = |(_, command): &&(_, Command)| matches!(command, Command::Send(_, request) if request.tool == control::END_SESSION);
    assert_eq!(rig.commands.iter().filter(is_end).count(), 2);
}

#[test]
fn a_browser_with_no_id_is_the_one_on_the_bridge_only_if_that_lists_its_tabs() {
    for (listed, expected) in [(7, CLOUD), (8, LOCAL)] {
        let mut rig = Rig::new();
        rig.up(CLOUD, stock("d"));
        rig.up(LOCAL, nameless("socket"));
        let first = rig.click(1);
        remember_tab_seven(&mut rig);
        let (link, question) = rig.copies(first + 1).remove(0);
        assert_eq!(
            (link, &*question.tool, question.scope.unwrap().tab_group_id),
            (CLOUD, "tabs_context_mcp", Some(3))
        );
        rig.reply(
            first + 1,
            &json!({"availableTabs": [{"tabId": listed}]}).to_string(),
        );
        let second = rig.click(2);
        assert_eq!(
            (rig.links(first), rig.links(second)),
            (vec![LOCAL], vec![expected])
        );
    }
}

#[test]
fn a_browser_with_no_id_is_succeeded_by_a_new_host_but_not_by_one_seen_beside_it() {
    let mut rig = Rig::new();
    rig.up(LOCAL, nameless("first"));
    rig.read(1);
    rig.up(OTHER_LOCAL, nameless("stranger"));
    rig.down(LOCAL);
    let click = rig.click(2);
    assert_eq!(rig.links(click), []);
    rig.up(LOCAL, nameless("second"));
    assert_eq!(rig.links(click), [LOCAL]);
}

#[test]
fn calls_made_before_a_selection_never_reach_the_new_browser() {
    let mut rig = Rig::new();
    rig.up(CLOUD, stock("new"));
    rig.up(LOCAL, stock("old"));
    let running = rig.read(1);
    rig.router.handle_select(SESSION, "new".into(), rig.now);
    assert!(rig.router.status(Some(SESSION)).browsers[0].current);
    let later = rig.click(1);
    rig.down(LOCAL);
    assert_eq!(
        (rig.links(running), rig.links(later)),
        (vec![LOCAL], vec![CLOUD])
    );
    rig.assert_failed(running, Outcome::Unknown, "moved to another browser");
}

#[test]
fn calls_that_waited_for_an_absent_browser_never_reach_the_one_selected_instead() {
    let mut rig = Rig::new().resumed(json!({"browser": "absent"}));
    rig.up(CLOUD, stock("present"));
    let click = rig.click(1);
    rig.router.handle_select(SESSION, "present".into(), rig.now);
    rig.collect();
    rig.assert_failed(click, Outcome::NotSent, "moved to another browser");
}

#[test]
fn the_end_of_a_session_reaches_only_the_hosts_that_it_used() {
    let mut rig = Rig::pinned(Some("d"));
    rig.up(LOCAL, rig.ours("e"));
    rig.up(
        OTHER_LOCAL,
        Offer {
            browser: "unused".into(),
            ..rig.ours("f")
        },
    );
    let read = rig.read(1);
    rig.reply(read, "");
    rig.commands.clear();
    rig.router.handle_session_end(SESSION, rig.now);
    rig.collect();
    assert!(
        matches!(&rig.commands[..], [(LOCAL, Command::Send(_, request))] if request.tool == control::END_SESSION)
    );
}
