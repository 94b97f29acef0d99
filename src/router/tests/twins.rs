//! Two browsers that give one device id.

use super::*;

impl Rig {
    /// The host of this epoch answers the router's latest probe on the link.
    pub(super) fn prove(&mut self, link: LinkId, epoch: &str) {
        let probe = self
            .commands
            .iter()
            .rev()
            .find_map(|command| match command {
                (on, Command::Send(_, request))
                    if *on == link && request.tool == control::PROBE =>
                {
                    Some(request.id.clone())
                }
                _ => None,
            });
        let (host, _) = self.ours(epoch).host.unwrap();
        let answer = Answer::Host(host.into());
        self.event(link, Event::Answer(probe.expect("a probe"), answer));
    }

    /// Bound to run `a` on the local path, with its twin `b` on the cloud path, which is preferred.
    fn with_twins() -> Self {
        let mut rig = Self::new();
        rig.up(LOCAL, rig.ours("a"));
        let first = rig.click(1);
        rig.reply(first, "done");
        rig.up(CLOUD, rig.ours("b"));
        rig.prove(CLOUD, "b");
        rig.prove(LOCAL, "a");
        rig
    }

    fn listed(&self) -> Vec<(String, bool)> {
        let rows = self.router.status(Some(SESSION)).browsers.into_iter();
        rows.map(|row| (row.id.0, row.current)).collect()
    }
}

#[test]
fn a_session_keeps_to_its_browser_beside_a_twin_and_after_losing_it() {
    let mut rig = Rig::with_twins();
    let read = rig.read(1);
    rig.down(LOCAL);
    let click = rig.click(2);
    rig.wait(SECOND * 55);
    assert_eq!((rig.links(read), rig.links(click)), (vec![LOCAL], vec![]));
    rig.assert_failed(click, Outcome::NotSent, "A copy of its profile");
    rig.assert_failed(click, Outcome::NotSent, "leads only to d@b");
}

#[test]
fn a_restart_is_followed_only_while_every_twin_is_accounted_for() {
    let mut rig = Rig::with_twins();
    rig.down(LOCAL);
    rig.down(CLOUD);
    rig.up(LOCAL, rig.ours("either"));
    let click = rig.click(1);
    assert_eq!(rig.links(click), []);
    rig.up(CLOUD, rig.ours("b"));
    assert_eq!(rig.links(click), [LOCAL]);
}

#[test]
fn a_route_that_lingers_after_a_restart_is_no_twin_and_gets_no_call() {
    let mut rig = Rig::new();
    rig.up(CLOUD, rig.ours("old"));
    let first = rig.click(1);
    rig.reply(first, "done");
    rig.up(LOCAL, rig.ours("new"));
    rig.prove(LOCAL, "new");
    let click = rig.click(1);
    assert_eq!(rig.links(click), []);
    rig.down(CLOUD);
    assert_eq!(rig.links(click), [LOCAL]);
    assert_eq!(rig.listed(), [("d".into(), true)]);
}

#[test]
fn a_new_session_is_shown_both_twins_and_can_choose_one() {
    let mut rig = Rig::pinned(Some("d"));
    rig.up(LOCAL, rig.ours("a"));
    rig.up(OTHER_LOCAL, rig.ours("b"));
    let early = rig.click(1);
    rig.prove(LOCAL, "a");
    rig.prove(OTHER_LOCAL, "b");
    rig.assert_failed(early, Outcome::NotSent, r#"d@a ("Name of d"), d@b"#);
    rig.router.handle_select(SESSION, "d@b".into(), rig.now);
    let late = rig.click(1);
    assert_eq!(rig.links(late), [OTHER_LOCAL]);
    assert_eq!(rig.listed(), [("d@a".into(), false), ("d@b".into(), true)]);
}

#[test]
fn choosing_the_shared_id_moves_a_session_to_the_run_that_is_left() {
    let mut rig = Rig::with_twins();
    rig.down(LOCAL);
    rig.router.handle_select(SESSION, "d".into(), rig.now);
    let click = rig.click(1);
    assert_eq!(rig.links(click), [CLOUD]);
}

#[test]
fn twins_behind_stock_hosts_are_told_apart_by_their_sockets() {
    let mut rig = Rig::new();
    rig.up(OTHER_LOCAL, stock("d"));
    let first = rig.click(1);
    rig.reply(first, "done");
    rig.up(LOCAL, stock("d"));
    // Either of them could be the one on the bridge.
    rig.up(CLOUD, stock("d"));
    let read = rig.read(1);
    rig.down(OTHER_LOCAL);
    assert_eq!(rig.links(read), [OTHER_LOCAL]);
}

#[test]
fn a_browser_that_was_running_all_along_is_no_restart() {
    for (age, links) in [(SECOND * 3600, vec![]), (SECOND * 59, vec![CLOUD])] {
        let mut rig = Rig::new();
        rig.up(CLOUD, rig.ours("laptop"));
        let first = rig.click(1);
        rig.reply(first, "done");
        rig.down(CLOUD);
        rig.wait(SECOND * 60);
        let mut other = rig.ours("other");
        other.host.as_mut().unwrap().0.clock = age.as_millis() as u64;
        rig.up(CLOUD, other);
        let click = rig.click(1);
        assert_eq!(rig.links(click), links);
    }
}

#[test]
fn a_browser_that_restarted_while_this_machine_slept_is_followed() {
    let mut rig = Rig::new();
    rig.up(CLOUD, rig.ours("before"));
    let first = rig.click(1);
    rig.reply(first, "done");
    rig.router.handle_sleep(SECOND * 7200);
    rig.down(CLOUD);
    let mut restarted = rig.ours("after");
    restarted.host.as_mut().unwrap().0.clock = 3_600_000;
    rig.up(CLOUD, restarted);
    let click = rig.click(1);
    assert_eq!(rig.links(click), [CLOUD]);
}
