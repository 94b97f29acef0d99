//! `computer` and `resize_window`, judged by what the page receives.

mod chance;
mod effects;
mod gate;
mod gestures;
mod guard;
mod reach;
mod stage;

use serde_json::json;

use crate::rig::{Browser, Mode, Picture, Tab, Web, visit};

in_both_modes!(
    clicks_are_trusted_and_land_on_their_target,
    each_click_by_ref_brings_the_pointer_first_whether_or_not_it_scrolls,
    hovering_and_dragging_move_things,
    scrolling_moves_what_is_under_the_pointer,
    keys_and_any_text_reach_the_field,
    coordinates_match_the_screenshot_at_any_ratio_and_scale,
    resizing_changes_one_tab_only,
);

async fn clicks_are_trusted_and_land_on_their_target(mode: Mode) {
    let (tab, _web) = visit(mode, "pointer.html").await;
    tab.act(
        "left_click",
        json!({"coordinate": [50, 50], "modifiers": "ctrl+shift"}),
    )
    .await;
    tab.act("right_click", json!({"ref": tab.find("Pad").await}))
        .await;
    tab.act("double_click", json!({"coordinate": [110, 100]}))
        .await;
    assert_eq!(tab.js("`${getSelection()}`").await, "beta");
    assert_eq!(
        tab.js("seen.splice(0).join()").await,
        "click pad ctrl shift,contextmenu pad,click words,click words,dblclick words"
    );
    tab.act("triple_click", json!({"coordinate": [40, 100]}))
        .await;
    assert_eq!(
        tab.js("seen.length = 0; `${getSelection()}`.trim()").await,
        "alpha beta gamma"
    );

    let covered = json!({"action": "left_click", "ref": tab.find("Covered").await});
    assert!(
        tab.fails("computer", covered, "veil")
            .await
            .contains("did not run")
    );
    tab.fails(
        "computer",
        json!({"action": "left_click", "coordinate": [5000, 1]}),
        "outside",
    )
    .await;
    tab.fails("computer", json!({"action": "left_click"}), "coordinate")
        .await;
    tab.click("Far away").await;
    assert_eq!(tab.js("seen.join()").await, "click far");
}

async fn each_click_by_ref_brings_the_pointer_first_whether_or_not_it_scrolls(mode: Mode) {
    let (tab, _web) = visit(mode, "pointer.html").await;
    tab.js("for (const type of ['mousemove', 'mousedown', 'mouseup']) \
        addEventListener(type, (event) => seen.push(`${type} ${event.target.id}`))")
        .await;
    for (name, id) in [("Pad", "pad"), ("Far away", "far"), ("Pad", "pad")] {
        for _ in 0..2 {
            tab.click(name).await;
            assert_eq!(
                tab.js("seen.splice(0).slice(-4).join()").await,
                format!("mousemove {id},mousedown {id},mouseup {id},click {id}")
            );
        }
    }
}

async fn hovering_and_dragging_move_things(mode: Mode) {
    let (tab, _web) = visit(mode, "pointer.html").await;
    assert!(!tab.text().await.contains("Hidden item"));
    tab.act("hover", json!({"coordinate": [280, 90]})).await;
    assert!(tab.text().await.contains("Hidden item"));
    tab.act(
        "left_click_drag",
        json!({"start_coordinate": [28, 150], "coordinate": [219, 150]}),
    )
    .await;
    assert_eq!(tab.js("slider.value").await, "100");
    tab.act(
        "left_click_drag",
        json!({"start_coordinate": [50, 200], "coordinate": [240, 200]}),
    )
    .await;
    tab.until("bin.textContent === 'got ace'").await;
}

async fn scrolling_moves_what_is_under_the_pointer(mode: Mode) {
    let (tab, _web) = visit(mode, "pointer.html").await;
    let wheel = |at, direction, amount| json!({"coordinate": at, "scroll_direction": direction, "scroll_amount": amount});
    tab.act("scroll", wheel([350, 200], "down", 2)).await;
    tab.until("pane.scrollTop === 200 && scrollY === 0").await;
    tab.act("scroll", wheel([350, 200], "up", 1)).await;
    tab.until("pane.scrollTop === 100").await;
    tab.act("scroll", wheel([600, 300], "right", 4)).await;
    tab.until("scrollX === 400").await;
    tab.act("scroll_to", json!({"ref": tab.find("Far away").await}))
        .await;
    assert_eq!(
        tab.js("far.getBoundingClientRect().bottom < innerHeight")
            .await,
        "true"
    );

    tab.js("const before = performance.now()").await;
    tab.act("wait", json!({"duration": 0.5})).await;
    assert_eq!(tab.js("performance.now() - before > 490").await, "true");
}

async fn keys_and_any_text_reach_the_field(mode: Mode) {
    let (tab, _web) = visit(mode, "controls.html").await;
    tab.click("Name").await;
    tab.act("type", json!({"text": "Hi!"})).await;
    assert_eq!(
        tab.js("keys.join() + ' ' + form.name.value").await,
        "KeyH,KeyI,Digit1 Hi!"
    );
    tab.act(
        "key",
        json!({"text": "ctrl+a Delete x shift+y Space ArrowLeft +"}),
    )
    .await;
    assert_eq!(tab.js("form.name.value").await, "xY+ ");
    tab.act("key", json!({"text": "Backspace", "repeat": 2}))
        .await;
    tab.fails(
        "computer",
        json!({"action": "key", "text": "z Nonsense"}),
        "not a key",
    )
    .await;
    tab.act("key", json!({"text": "Enter Tab"})).await;
    assert_eq!(
        tab.js("[form.name.value, submitted, document.activeElement.name].join()")
            .await,
        "x ,1,password"
    );

    let text = "Grüße, 世界\n\tשלום 👩‍👩‍👧 e\u{301} <b>\"";
    let notes = tab.find("Notes").await;
    tab.act("type", json!({"text": text, "ref": notes})).await;
    assert_eq!(tab.js("form.notes.value").await, text);
    tab.act("type", json!({"text": text.repeat(100), "ref": notes}))
        .await;
    assert_eq!(tab.js("form.notes.value").await, text.repeat(101));
}

async fn coordinates_match_the_screenshot_at_any_ratio_and_scale(mode: Mode) {
    let web = Web::serve().await;
    for browser in [
        Browser::shared(mode),
        Browser::start(mode, &[], &["--force-device-scale-factor=2"]),
    ] {
        let tab = Tab::open(&browser).await;
        tab.go(&web.url("a", "pointer.html")).await;
        tab.js("scrollTo(100, 10)").await;
        let width: f64 = tab.js("innerWidth").await.parse().unwrap();
        for scale in [1.0, 0.5] {
            let picture = Picture::of(
                &tab.call("computer", json!({"action": "screenshot", "scale": scale}))
                    .await,
            );
            assert_eq!(picture.width as f64, (width * scale).round());
            let ([x, y], _) = picture.locate(0xff0000);
            tab.act("left_click", json!({"coordinate": [x, y]})).await;
            assert_eq!(tab.js("seen.splice(0).join()").await, "click dot");

            let region = json!({"action": "zoom", "region": [x - 4, y - 4, x + 4, y + 4]});
            let closer = Picture::of(&tab.call("computer", region).await);
            assert!(closer.width > 16 && closer.share(0xff0000) > 0.9);
        }
    }
}

async fn resizing_changes_one_tab_only(mode: Mode) {
    let (tab, web) = visit(mode, "pointer.html").await;
    let other = tab.sibling().await;
    tab.ok("resize_window", json!({"width": 390, "height": 640}))
        .await;
    tab.go(&web.url("b", "pointer.html")).await;
    assert_eq!(tab.js("[innerWidth, innerHeight]").await, "[390,640]");
    let picture = tab.screenshot().await;
    assert_eq!((picture.width, picture.height), (390, 640));
    assert_ne!(other.js("innerWidth").await, "390");

    tab.ok("resize_window", json!({"width": 2560, "height": 1440}))
        .await;
    let picture = tab.screenshot().await;
    assert!(picture.width <= 1568);
    tab.act(
        "left_click",
        json!({"coordinate": picture.locate(0xff0000).0}),
    )
    .await;
    assert_eq!(tab.js("seen.join()").await, "click dot");
}
