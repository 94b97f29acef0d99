//! `tabrelay call`.

use serde_json::{Value, json};

use crate::with_a_tab_per_session;
use kit::{Answer, Extension, Host, Launch, Sandbox, eventually};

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

#[tokio::test]
async fn the_default_session_belongs_to_the_project_and_the_conversation() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let _host = Host::start(sandbox.host(), &extension).await;
    sandbox.folder("shop/.git");
    let session = async |folder: &str, conversation: &str| {
        let tabs = sandbox
            .tabrelay(&["tabs"])
            .current_dir(sandbox.folder(folder));
        let tabs = tabs
            .env("BRIDGE_WAIT", "50s")
            .env("CODEX_THREAD_ID", conversation);
        assert_eq!(tabs.output().await.stdout, "1\tabout:blank\tBlank\n");
        extension.calls.all().pop().unwrap().scope()["sessionId"].clone()
    };
    let shop = session("shop", "").await;
    assert_eq!(session("shop/src", "").await, shop);
    assert_ne!(session("other/shop", "").await, shop);
    let talk = session("shop", "a").await;
    assert_eq!(session("shop/src", "a").await, talk);
    assert!(talk != shop && talk != session("shop", "b").await);
}

#[tokio::test]
async fn a_wrong_name_points_to_the_right_one() {
    let sandbox = Sandbox::new();
    for (args, says) in [
        (
            &["call", "screenshot"][..],
            "Write `tabrelay screenshot [TARGET]`",
        ),
        (&["goto", "a.test"], "Write `tabrelay open URL`"),
        (&["emulate"], "Write `tabrelay call emulate`"),
        (&["clik", "Save"], "'click'"),
        (&["click"], "it needs TARGET"),
        (&["run", "no-such.js"], "cannot read no-such.js"),
    ] {
        let output = sandbox.tabrelay(args).output().await;
        assert!(
            output.code == Some(2) && output.stderr.contains(says),
            "{args:?}: {}",
            output.stderr
        );
    }
}

#[tokio::test]
async fn a_script_in_the_shell_outlasts_a_call_and_says_where_it_was_stopped() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let _host = Host::start(sandbox.host(), &extension).await;
    let code = "click('a'); const end = Date.now() + 3100; while (Date.now() < end);\nprint(args); click('b')";
    let run = sandbox
        .tabrelay(&["run", "-", "n=[1]", "pin=007"])
        .env("BRIDGE_WAIT", "50s");
    let output = run
        .clone()
        .env("BRIDGE_CALL_TIMEOUT", "3s")
        .output_with(code.as_bytes())
        .await;
    assert_eq!(
        (output.code, output.stdout.as_str()),
        (Some(0), "{\"n\":[1],\"pin\":\"007\"}\n")
    );
    assert_eq!(output.stderr, "Ran 2 steps.\nLast action, line 2: ran b\n");

    extension.hold("held");
    let file = sandbox.write("job.js", "click('c')\nclick('held')\nclick('never')");
    let mut running = sandbox
        .tabrelay(&["run"])
        .arg(file)
        .env("BRIDGE_WAIT", "50s")
        .spawn();
    extension.started("held").await;
    running.signal(nix::sys::signal::Signal::SIGINT);
    assert_eq!(running.exit().await.code(), Some(1));
    running
        .wait_for_stderr("line 2: click(held) failed, and may have run")
        .await;
    assert_eq!(extension.runs("never"), 0);
}

#[tokio::test]
async fn a_command_in_a_known_tab_is_one_call_to_the_browser() {
    let (sandbox, extension) = (Sandbox::new(), Extension::companion("laptop"));
    let _host = Host::start(sandbox.host(), &extension).await;
    call(&sandbox, &["get_page_text"]).output().await;
    // A relay whose link is slow to come up asks the browser instead, so a busy machine gets more tries.
    eventually("a command that is one call", async || {
        let before = extension.markers().len();
        // Only our own extension takes this argument, so the relay must first know which one it has.
        let markdown = call(&sandbox, &["get_page_text", r#"{"format":"markdown"}"#]);
        let read = markdown.output().await;
        assert_eq!(read.code, Some(0), "{}", read.stderr);
        (extension.markers().len() == before + 1).then_some(())
    })
    .await;
}
