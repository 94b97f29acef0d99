//! `inspect` on the cascade, and on each way in which an element can be out of reach.

use serde_json::json;

use super::assert_in_order;
use crate::rig::{Mode, visit};

#[tokio::test]
async fn the_declaration_that_wins_is_found_with_its_line() {
    let (tab, _web) = visit(Mode::Headed, "debugging/styles.html").await;
    let page = "at /debugging/styles.html";
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "layered",
            "color",
            &[
                "color: rgb(255, 0, 0)\n  set by @layer base p { color: red !important }",
                ":6\n  overrides @layer theme #layered",
                ":5\n  overrides a style attribute { color: blue }",
            ],
        ),
        (
            "layered",
            "top",
            &["set by @layer theme #layered", page, ":5"],
        ),
        (
            "sides",
            "margin-left",
            &[
                "margin-left: 3px\n  set by #sides { margin-inline: 2px 3px }",
                "overrides #sides { margin-left: 1px }",
            ],
        ),
        (
            "sides",
            "padding",
            &[
                "padding-top set by #sides { padding-top: 5px }",
                ":8",
                "{ padding: 4px }",
                ":7",
            ],
        ),
        (
            "sides",
            "width",
            &["no rule sets it", "not valid, #sides { width: 10 px }"],
        ),
        (
            "sides",
            "widht",
            &["widht: the browser knows no such property"],
        ),
        (
            "heir",
            "font-size",
            &[
                "20px\n  inherited from section { font: italic 20px serif }",
                page,
                ":9",
            ],
        ),
        // A variable is worked out where it is declared, so the element's own `--gap` has no part in it.
        (
            "heir",
            "row-gap",
            &["row-gap: 7px", "--gap is set by section { --gap: 7px }"],
        ),
        (
            "heir",
            "left",
            &["set by @media (width > 1px) #heir { left: 6px }"],
        ),
        (
            "heir",
            "display",
            &["div { display: block } in the browser's own styles"],
        ),
        ("pulse", "opacity", &["now changed by the animation pulse"]),
        (
            "built",
            "color",
            &["{ color: navy } at /debugging/scss/buttons.scss:5"],
        ),
        ("shadowed", "color", &["set by b { color: teal }"]),
        (
            "framed",
            "color",
            &["{ color: purple } at http://b.test", "/framed.html:3"],
        ),
    ];
    for (id, property, pieces) in cases {
        let arguments = json!({"ref": format!("css=#{id}"), "properties": [property]});
        assert_in_order(&tab.ok("inspect", arguments).await, pieces);
    }
}

#[tokio::test]
async fn what_hides_covers_or_disables_an_element_is_named() {
    let (tab, _web) = visit(Mode::Headed, "debugging/styles.html").await;
    let cases: &[(&str, &[&str])] = &[
        (
            "folded",
            &[
                "ancestor div.folded",
                "is not displayed",
                ".folded { display: none }",
                ":13",
                "Box: none.",
            ],
        ),
        ("shut", &["Hidden: its ancestor details", "is closed."]),
        (
            "cut",
            &[
                "its ancestor div.drawer",
                "{ overflow: hidden }",
                "{ height: 0 }",
            ],
        ),
        (
            "locked",
            &["Disabled: its ancestor fieldset", "attribute disabled."],
        ),
        ("inert", &["Inert: its ancestor div"]),
        (
            "ghost",
            &["The pointer passes through it.", "inherited from .ghost"],
        ),
        ("away", &["placed outside the window", "{ left: -500px }"]),
        ("faded", &["div.faded", "is transparent", "{ opacity: 0 }"]),
        (
            "under",
            &["Covered by div.lid", "{ position: absolute }", ":19"],
        ),
        (
            "framed",
            &["The frame around it, iframe", "Covered by div.lid"],
        ),
        (
            "slid",
            &[
                "lies outside its ancestor div.slides",
                "{ overflow: hidden }",
            ],
        ),
        ("pale", &["too faint", "{ color: white }"]),
        ("far", &["Nothing hides, covers or disables it."]),
    ];
    for (id, pieces) in cases {
        let arguments = json!({"ref": format!("css=#{id}")});
        assert_in_order(&tab.ok("inspect", arguments).await, pieces);
    }
    assert_eq!(tab.js("scrollY").await, "0");
}

#[tokio::test]
async fn a_script_is_given_an_element_in_that_elements_frame() {
    let (tab, _web) = visit(Mode::Headed, "debugging/styles.html").await;
    let on = async |target: &str, code: &str| {
        let arguments = json!({"action": "javascript_exec", "ref": target, "text": code});
        tab.call("javascript_tool", arguments).await
    };
    tab.js("var element = 'the page has one too'").await;
    for (target, code, value) in [
        ("Built", "element.id // a comment", "built"),
        ("css=#folded", "await 0; element.id", "folded"),
        ("css=#shadowed", "const element = 1; element", "1"),
        ("Framed", "[place, element.id].join()", "the frame,framed"),
        (
            "Framed",
            "Promise.resolve([element.id]).then(String)",
            "framed",
        ),
    ] {
        assert_eq!(on(target, code).await.assert_ok().text(), value);
    }
    on("css=#none", "document.title = 'ran'")
        .await
        .assert_outcome("not_sent");
    assert_eq!(
        tab.js("[element, document.title].join()").await,
        "the page has one too,Styles"
    );
}

/// The browser looks for a page's text again when it is first asked for styles, and a mock turns its cache off.
#[tokio::test]
async fn the_answer_to_a_form_is_inspected_without_posting_again() {
    let (tab, web) = visit(Mode::Headed, "debugging/tools.html").await;
    tab.click("Go").await;
    tab.until("document.title === 'Thanks'").await;
    tab.ok(
        "mock_request",
        json!({"urlPattern": "/unused", "status": 500}),
    )
    .await;
    assert_in_order(
        &tab.ok("inspect", json!({"ref": "css=body"})).await,
        &["Box: "],
    );
    assert_eq!(web.submissions.len(), 1);
}
