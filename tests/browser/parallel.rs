//! Many agents at once in one browser, over a link that keeps breaking.

use std::cell::Cell;

use futures_util::future::join_all;
use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web};
use kit::{Bridge, Proxy, Sandbox};

in_both_modes!(eight_sessions_submit_their_own_forms_once_while_the_bridge_is_cut);

const COLOURS: [u32; 8] = [
    0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff, 0x00ffff, 0xff8000, 0x8000ff,
];
/// The bridge is cut each time this many steps have been finished, with other sessions' calls under way.
const STEPS_PER_CUT: usize = 4;

async fn eight_sessions_submit_their_own_forms_once_while_the_bridge_is_cut(mode: Mode) {
    let (sandbox, web) = (Sandbox::new(), Web::serve().await);
    let bridge = Bridge::start(sandbox.bridge()).await;
    let lines = [
        Proxy::tcp(bridge.addr()).await,
        Proxy::tcp(bridge.addr()).await,
    ];
    let browser = Browser::start(
        mode,
        &[
            ("BRIDGE_SHARE_UNSEALED", "true"),
            ("BRIDGE_SHARE_URL", &lines[0].url()),
        ],
        &[],
    );
    bridge.wait_for_browsers(1).await;
    let mut person = Person::at(&browser).await;
    let front = person.front_tab().await;
    // Half have no local path to fall back on, and must resume on the bridge itself.
    let tabs = join_all((0..8).map(|form| {
        let relay = browser
            .relay()
            .env("BRIDGE_URL", lines[1].url())
            .env("BRIDGE_WAIT", "40s");
        Tab::open_with(
            &browser,
            relay.env("BRIDGE_TRANSPORT", ["cloud", "auto"][form % 2]),
        )
    }))
    .await;

    let steps = Cell::new(0_usize);
    let stepped = || {
        steps.set(steps.get() + 1);
        if steps.get().is_multiple_of(STEPS_PER_CUT) {
            lines[steps.get() / STEPS_PER_CUT % 2].reset();
        }
    };
    let order = async |form: usize| {
        let (tab, colour) = (&tabs[form], COLOURS[form]);
        tab.go(&web.url("a", &format!("order.html?form={form}&colour={colour:06x}")))
            .await;
        stepped();
        tab.click("Customer").await;
        stepped();
        tab.act("type", json!({"text": format!("agent{form}")}))
            .await;
        stepped();
        assert!(tab.screenshot().await.share(colour) > 0.9, "form {form}");
        stepped();
        tab.fill("Quantity", form).await;
        stepped();
        tab.click("Express").await;
        stepped();
        assert!(tab.screenshot().await.share(colour) > 0.9, "form {form}");
        stepped();
        tab.click("Place order").await;
        stepped();
        tab.until("document.title === 'Thanks'").await;
    };
    join_all((0..8).map(order)).await;

    let mut received = web.submissions.all();
    received.sort();
    let expected: Vec<_> = (0..8)
        .map(|form| {
            (
                form.to_string(),
                format!("customer{form}=agent{form}&quantity={form}&express=on").into(),
            )
        })
        .collect();
    assert_eq!(received, expected);
    assert!(
        lines[0].accepted.len() > 1 && lines[1].accepted.len() > tabs.len(),
        "both ends had to dial again"
    );
    assert_eq!(person.front_tab().await, front);
    let popup = person.open_popup().await;
    assert!(
        person
            .reads(&popup, "Shared on a bridge")
            .await
            .contains("cloud")
    );
}
