//! `tabrelay call`.

use serde_json::{Value, json};

use crate::with_a_tab_per_session;
use kit::{Answer, Extension, Host, Launch, Sandbox};

fn call(sandbox: &Sandbox, args: &[&str]) -> Launch {
    sandbox
        .tabrelay(&["call"])
        .args(args)
        .env("BRIDGE_WAIT", "50s")
}

#[tokio::test]
async fn runs_share_their_tabs_unless_they_name_another_session() {
    let sandbox = Sandbox::new();
    let _host = Host::start(
        sandbox.host(),
        &with_a_tab_per_session(Extension::companion("laptop")),
    )
    .await;
    assert!(
        call(&sandbox, &["tabs_context_mcp"])
            .output()
            .await
            .stdout
            .contains(r#""tabId":1"#)
    );
    let find = r#"{"tabId":1,"query":"é"}"#;
    let found = call(&sandbox, &["find", find]).output().await;
    assert_eq!((found.code, found.stdout.as_str()), (Some(0), "ran é\n"));

    let piped = call(&sandbox, &["find", "-", "--json"])
        .output_with(format!("\u{feff}{find}\r\n").as_bytes())
        .await;
    let result: Value = serde_json::from_str(&piped.stdout).unwrap();
    assert_eq!(
        (
            &result["content"][0]["text"],
            &result["_meta"]["tabrelay/path"]
        ),
        (&json!("ran é"), &json!("local"))
    );

    let foreign = call(&sandbox, &["find", find, "--session", "other"])
        .output()
        .await;
    assert_eq!((foreign.code, foreign.stdout.as_str()), (Some(1), ""));
    assert!(foreign.stderr.contains("not a tab of this session"));
}

#[tokio::test]
async fn an_image_is_saved_and_its_path_printed() {
    let sandbox = Sandbox::new();
    let camera = Extension::companion("laptop")
        .handler(async |_| Answer::Content(json!([{"type": "image", "data": "aGk="}])));
    let _host = Host::start(sandbox.host(), &camera).await;
    let shot = call(
        &sandbox,
        &[
            "computer",
            r#"{"action":"screenshot","tabId":1,"save_to_disk":true}"#,
        ],
    )
    .output()
    .await;
    let path = shot.stdout.trim().strip_prefix("Image saved to ").unwrap();
    assert_eq!(std::fs::read(path).unwrap(), b"hi");
}

#[tokio::test]
async fn bad_arguments_exit_2_and_a_failed_call_exits_1() {
    let sandbox = Sandbox::new();
    for (args, code, says) in [
        (&["find", "{tabId:1}"][..], 2, "not JSON"),
        (&["find", r#"{"tabId":1}"#], 2, "`query` is required"),
        (
            &["tabs_context_mcp", "--launch", "../up"],
            2,
            "cannot name a profile",
        ),
        (
            &["tabs_context_mcp", "--transport", "cloud"],
            2,
            "BRIDGE_URL",
        ),
        (&["tabs_context_mcp", "--wait", "0s"], 1, "socket"),
        (
            &[
                "tabs_context_mcp",
                "--launch",
                "temp",
                "--chrome-path",
                "/no/such/browser",
            ],
            1,
            "/no/such/browser",
        ),
    ] {
        let output = call(&sandbox, args).output().await;
        assert!(
            output.code == Some(code) && output.stderr.contains(says),
            "{args:?}: {:?} {}",
            output.code,
            output.stderr
        );
    }
}

#[tokio::test]
async fn the_shell_says_that_a_call_waits_for_the_person() {
    let sandbox = Sandbox::new();
    let extension = Extension::companion("laptop").handler(async |call| {
        call.progress("waiting for approval");
        kit::Answer::Silence
    });
    let _host = Host::start(sandbox.host(), &extension).await;
    let run = sandbox
        .tabrelay(&["call", "get_page_text", r#"{"tabId":1}"#])
        .spawn();
    run.wait_for_stderr("waiting for approval: answer the question in the browser")
        .await;
}
