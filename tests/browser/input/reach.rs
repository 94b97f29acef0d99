//! What a person can press is pressed, and pressing leaves nothing behind in the page.

use serde_json::json;

use crate::rig::{Mode, visit};

in_both_modes!(
    a_control_that_a_person_can_reach_is_pressed,
    a_frame_that_runs_no_scripts_gets_no_errors,
);

async fn a_control_that_a_person_can_reach_is_pressed(mode: Mode) {
    let (tab, _web) = visit(mode, "out-of-reach.html").await;
    for control in ["Week 14", "Week 3", "Stay", "Owner", "Licence"] {
        tab.click(control).await;
    }
    let veiled = json!({"action": "left_click", "ref": tab.find("Coupon").await});
    tab.fails("computer", veiled, "is in the way").await;
    let pressed = tab.js("pressed.join()").await;
    assert_eq!(pressed, "14,3,Stay,owner,licence");
}

async fn a_frame_that_runs_no_scripts_gets_no_errors(mode: Mode) {
    let (tab, _web) = visit(mode, "out-of-reach.html").await;
    let opened = tab.click("Earlier mail").await;
    assert!(opened.contains("Dear all"), "{opened}");
    let reply = json!({"ref": tab.find("Reply").await, "text": "Thanks"});
    tab.act("type", reply).await;
    let console = tab.ok("read_console_messages", json!({})).await;
    assert!(!console.contains("script execution"), "{console}");
}
