//! `run_script` against a scripted extension: failures, pauses, cancels, and the default tab.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::http_client::serve;
use crate::{connect, relay};
use kit::{Agent, Answer, Extension, Host, Pending, Reply, Sandbox, eventually};

fn run(agent: &Agent, code: &str) -> Pending {
    agent.call("run_script", json!({"code": code}))
}

fn refusal(text: &str) -> Answer {
    Answer::Raw(format!(
        r#""error":{}"#,
        json!({"content": text, "outcome": "not_sent"})
    ))
}

/// The name of the paused run in a result.
fn paused(reply: &Reply) -> Option<Value> {
    let text = reply.text();
    let name = text.split('"').find(|word| word.starts_with("run_"))?;
    Some(json!({"resume": name}))
}

/// The tab of each call that named one.
fn tabs_used(extension: &Extension) -> Vec<Value> {
    let tabs = extension
        .calls
        .all()
        .into_iter()
        .map(|call| call.args["tabId"].clone());
    tabs.filter(|tab| !tab.is_null()).collect()
}

#[tokio::test]
async fn a_script_gives_its_value_its_warnings_and_the_steps_before_a_failure() {
    let sandbox = Sandbox::new();
    let extension =
        Extension::companion("laptop").handler(async |call| match call.marker.as_str() {
            "Gone" => refusal("Nothing is named Gone."),
            "Save" => Answer::Text(
                "Clicked Save.\nFailed requests:\n  POST /save 500\nAppeared:\n  text \"x\"".into(),
            ),
            "long" => Answer::Text("y".repeat(200_000)),
            _ => call.default_answer(),
        });
    let (_host, agent) = connect(&sandbox, &extension).await;
    let code = "for (const n of args.rows) click('Save')\nprint(js('long').length)\nclick('Next')\nreturn [1]";
    let reply = agent
        .call(
            "run_script",
            json!({"code": code, "args": {"rows": [1, 2]}}),
        )
        .await;
    assert_eq!(
        reply.assert_ok().text(),
        "200000\n[1]\nRan 4 steps.\nline 1: POST /save 500 (2 times)\nLast action, line 3: ran Next"
    );

    let failed = run(
        &agent,
        "type('Pin', 'hunter2')\nclick('Gone')\nclick('Never')",
    )
    .await;
    failed
        .assert_outcome("unknown")
        .assert_says("failed in line 2: click(Gone): Nothing is named Gone.")
        .assert_says(
            "1 step ran before that, and would run again with the whole script: line 1: type(Pin).",
        );
    run(&agent, "click('Gone')")
        .await
        .assert_outcome("not_sent");
    let unread = run(&agent, "click('Never')\nif (").await;
    unread
        .assert_outcome("not_sent")
        .assert_says("line 2: SyntaxError");
    assert_eq!(extension.runs("Never"), 0);

    let long = run(&agent, "return js('long')").await;
    assert!(long.assert_says("The whole text is saved to").text().len() < 51_000);
}

#[tokio::test]
async fn a_long_script_pauses_between_steps_keeps_its_tab_and_runs_each_step_once() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let _host = Host::start(sandbox.host(), &extension).await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "3s")).await;
    agent.wait_for_path("local").await;
    let code = "click('first', {tab: 5})\nconst end = Date.now() + 2100\nwhile (Date.now() < end);\nclick('second')\nreturn 7";
    let resume = paused(run(&agent, code).await.assert_ok()).unwrap();
    agent.click(9, "between").await.assert_ok();
    assert_eq!((extension.runs("first"), extension.runs("second")), (1, 0));

    let ended = agent.call("run_script", resume.clone()).await;
    assert_eq!(paused(ended.assert_says("7\nRan 2 steps.")), None);
    assert!(tabs_used(&extension).ends_with(&[5.into(), 9.into(), 5.into()]));
    let again = agent.call("run_script", resume).await;
    assert_eq!(paused(again.assert_outcome("not_sent")), None);
    assert_eq!(extension.runs("second"), 1);
}

#[tokio::test]
async fn a_step_that_waits_for_the_person_is_taken_again_only_after_a_resume() {
    static IS_ALLOWED: AtomicBool = AtomicBool::new(false);
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop").handler(async |call| {
        if IS_ALLOWED.load(Ordering::Relaxed) {
            return call.default_answer();
        }
        // As the real one does, it gives up just before the time that it was given is over.
        let time = call.request["timeout_ms"].as_u64().unwrap();
        tokio::time::sleep(std::time::Duration::from_millis(time * 85 / 100)).await;
        refusal("Still waiting for approval: the person has been asked about a.test. Call again.")
    });
    let _host = Host::start(sandbox.host(), &extension).await;
    let agent = Agent::start(relay(&sandbox).env("BRIDGE_CALL_TIMEOUT", "4s")).await;
    agent.wait_for_path("local").await;
    let asked = run(&agent, "return click('Go', {tab: 1}) + '!'").await;
    let resume = paused(asked.assert_says("asked about a.test.")).unwrap();
    IS_ALLOWED.store(true, Ordering::Relaxed);
    assert_eq!(extension.runs("Go"), 1);
    agent
        .call("run_script", resume)
        .await
        .assert_says("ran Go!");
}

#[tokio::test]
async fn a_cancel_stops_a_script_and_a_busy_one_holds_up_nobody() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let (_host, agent) = connect(&sandbox, &extension).await;
    extension.hold("held");
    let held = run(&agent, "try { click('held') } finally { click('after') }");
    let step = extension.started("held").await;
    agent.cancel(&held);
    step.cancelled().await;
    extension.release("held");

    let busy = run(&agent, "click('busy'); for (;;);");
    extension.started("busy").await;
    agent.click(1, "other").await.assert_answers("other");
    assert!(!busy.is_answered());
    assert_eq!(extension.runs("after"), 0);
}

#[tokio::test]
async fn over_http_a_tenants_sessions_share_its_room_for_scripts() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let _host = Host::start(sandbox.host(), &extension).await;
    let (_server, client) = serve(relay(&sandbox).arg("--no-auth")).await;
    let script = json!({"code": "open('a.test'); return click('Go').length"});
    let run = async |script: Value| client.open_session().await.call("run_script", script).await;
    run(script.clone()).await.assert_says("6\nRan 2 steps.");

    extension.hold("held");
    let held = (1..=16).map(|tab| run(json!({"code": format!("click('held', {{tab: {tab}}})")})));
    let one_more = async {
        eventually("the scripts", async || {
            (extension.runs("held") == 16).then_some(())
        })
        .await;
        let refused = run(script.clone()).await;
        refused.assert_outcome("not_sent").assert_says("16 scripts");
        extension.release("held");
    };
    tokio::join!(futures_util::future::join_all(held), one_more);
    run(script).await.assert_ok();
}

#[tokio::test]
async fn the_default_tab_is_the_last_used_and_no_page_is_loaded_in_a_handed_one() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop").handler(async |call| {
        let tabs = json!([{"tabId": 1, "handed": true}, {"tabId": 2}, {"tabId": 3}]);
        match call.tool.as_str() {
            "tabs_context_mcp" => Answer::Text(json!({"availableTabs": tabs}).to_string()),
            _ => call.default_answer(),
        }
    });
    let (_host, agent) = connect(&sandbox, &extension).await;
    let find = || agent.call("find", json!({"query": "a"}));
    find()
        .await
        .assert_outcome("not_sent")
        .assert_says("one of [1, 2, 3]");
    agent.read(3, "a").await.assert_ok();
    find().await.assert_ok();
    agent
        .call("navigate", json!({"url": "a.test"}))
        .await
        .assert_ok();
    find().await.assert_ok();
    run(
        &agent,
        "read({tab: 3}); open('a.test'); read({tab: 1}); click('a'); open('a.test')",
    )
    .await
    .assert_ok();
    assert_eq!(tabs_used(&extension), [3, 3, 2, 2, 3, 3, 1, 1, 2]);
}
