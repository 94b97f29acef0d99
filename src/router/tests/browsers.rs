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
    rig.router
        .handle_link_opened(LOCAL, Path::Local, String::new(), rig.now);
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
fn a_socket_that_has_not_answered_is_the_last_resort() {
    let silent = || Offer {
        answered: false,
        ..nameless("socket")
    };
    let (mut alone, mut beside) = (Rig::new(), Rig::new());
    alone.up(LOCAL, silent());
    beside.up(LOCAL, silent());
    beside.up(CLOUD, stock("d"));
    let calls = (alone.click(1), beside.click(1));
    assert_eq!(
        (alone.links(calls.0), beside.links(calls.1)),
        (vec![LOCAL], vec![CLOUD])
    );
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
fn calls_that_waited_for_an_absent_pin_never_reach_the_browser_selected_instead() {
    let mut rig = Rig::pinned(Some("absent"));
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
