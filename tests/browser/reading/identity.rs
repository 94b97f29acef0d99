//! A ref names a node as the thing that it was when it was read.

use serde_json::json;

use super::line::Line;
use crate::rig::{Mode, Tab, visit};

in_both_modes!(a_reused_row_is_refused_and_then_gets_a_new_ref);

async fn a_reused_row_is_refused_and_then_gets_a_new_ref(mode: Mode) {
    let (tab, web) = visit(mode, "reused-row.html").await;
    let removes = async || {
        let outline = tab.ok("read_page", json!({"filter": "interactive"})).await;
        let lines = Line::all(&outline).into_iter();
        lines.map(|line| line.reference).collect::<Vec<_>>()
    };
    let click = |reference: &str| json!({"action": "left_click", "ref": reference});
    let before = removes().await;
    tab.ok("computer", click(&before[0])).await;
    let refusal = r#"it was button "Remove" in the row "Birch", and is now button "Remove" in the row "Cedar""#;
    tab.fails("computer", click(&before[1]), refusal).await;

    let after = removes().await;
    assert!(after.iter().all(|reference| !before.contains(reference)));
    tab.fails("computer", click(&before[1]), refusal).await;
    tab.ok("computer", click(&after[0])).await;
    assert_eq!(tab.js("log.join()").await, "Alder,Birch");

    tab.go(&web.url("a", "mui.html")).await;
    let second = tab.find("delete order 2").await;
    tab.js("document.querySelector('.orders').scrollTop = 16 * 48")
        .await;
    tab.until("document.body.innerText.includes('Order 18')")
        .await;
    tab.fails("computer", click(&second), r#"in the row "Order 18""#)
        .await;
    assert_eq!(tab.js("log.length").await, "0");
}

#[tokio::test]
async fn a_ref_lasts_while_its_name_and_its_rows_key_do() {
    let (tab, _web) = visit(Mode::Headless, "records.html").await;
    let mut wrong = Vec::new();
    for (group, stays) in [("another", false), ("same", true)] {
        let names = tab.js(&format!("Object.keys({group})")).await;
        for name in serde_json::from_str::<Vec<String>>(&names).unwrap() {
            let answer = read_after_change(&tab, &name).await;
            if answer.contains("is stale: it was") == stays || answer.contains("unknown") {
                wrong.push(format!("{name}: {answer}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

async fn read_after_change(tab: &Tab, case: &str) -> String {
    let reference = tab.find(&tab.js(&format!("draw({case:?})")).await).await;
    tab.js(&format!("change({case:?})")).await;
    let reading = tab.call("read_page", json!({"ref_id": reference}));
    reading.await.text()
}

#[tokio::test]
async fn the_sessions_own_action_renews_the_name_of_that_control_alone() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    let markup = r#"
        <style>.tab:not(:hover) b { display: none }</style>
        <p><button onclick="this.firstChild.textContent = log.push('t') % 2 ? 'Anhalten' : 'Abspielen';
            pay.textContent = 'Zahle ' + log.length"><span>Abspielen</span></button><button><span>Ton</span></button>
        <p><button id=pay onclick="log.push('paid')">Zahle 0</button>
        <p><a class=tab href=# onclick="log.push('tab')">Notizen <b>zu</b></a>
        <p><button onclick="this.textContent = this.nextSibling.textContent; this.nextSibling.remove()">Erle</button><button>Birke</button></p>
        <table><tr><td>58<td onclick="this.textContent = 'Ulme'">Esche<td onclick="log.push('cell')">Nord
               <tr><td>31<td>Eibe<td>West</table>"#;
    tab.js(&format!("show({})", json!(markup))).await;
    let mut refs = Vec::new();
    for name in ["Abspielen", "Zahle", "Notizen", "Erle", "Esche", "Nord"] {
        refs.push(json!({"action": "left_click", "ref": tab.find(name).await}));
    }
    let [toggle, pay, hovered, reused, edited, beside] = &refs[..] else {
        unreachable!()
    };

    let report = tab.ok("computer", toggle.clone()).await;
    let kept = format!(r#"button "Anhalten" [{}]"#, toggle["ref"].as_str().unwrap());
    assert!(report.contains(&kept), "{report}");
    tab.act("double_click", json!({"ref": toggle["ref"]})).await;
    let refusal = r#"it was button "Zahle 0", and is now button "Zahle 3" ["#;
    let refused = tab.fails("computer", pay.clone(), refusal).await;
    let renewed = refused.split(['[', ']']).nth(1).unwrap();
    tab.act("left_click", json!({"ref": renewed})).await;

    for click in [hovered, reused, edited, beside, edited] {
        tab.ok("computer", click.clone()).await;
    }
    tab.fails("computer", reused.clone(), r#"is now button "Birke""#)
        .await;
    assert_eq!(tab.js("log.join()").await, "t,t,t,paid,tab,cell");
}
