//! What a newcomer reads: `--help` and `tools`.

use serde_json::{Value, json};

use crate::machine::{Machine, assert_has, exits};
use kit::Agent;

#[tokio::test]
async fn each_commands_help_has_an_example_and_its_own_flags_and_all_flags_still_work() {
    let machine = Machine::new();
    let top = machine.run(&["--help"]).await;
    assert!(top.lines().count() <= 40, "{top}");
    let verbs = top
        .lines()
        .skip_while(|line| *line != "Use a page:")
        .skip(1);
    let verbs = verbs.map_while(|line| line.split_whitespace().next());
    let groups = top
        .lines()
        .skip_while(|line| !line.starts_with("Any tool:"));
    let others = groups.map_while(|line| line.split_once(':'));
    let commands =
        Vec::from_iter(verbs.chain(others.flat_map(|(_, names)| names.trim().split(", "))));
    assert!(commands.len() > 30, "{top}");
    for command in commands {
        let help = machine.run(&[command, "--help"]).await;
        assert_has(&help, &["Example", &format!("tabrelay {command}")]);
        assert_eq!(help.contains("--backoff-max"), command == "mcp", "{help}");
    }
    let help = machine.run(&["uninstall", "--help"]).await;
    assert!(
        help.lines().count() < 25 && help.contains("--purge"),
        "{help}"
    );

    for args in [["--wait", "soon", "status"], ["status", "--wait", "soon"]] {
        assert_has(
            &exits(machine.command(&args).output().await, 2).stderr,
            &["BRIDGE_WAIT"],
        );
    }
}

#[tokio::test]
async fn tools_prints_what_an_agent_is_offered() {
    let machine = Machine::new();
    let agent = Agent::start(machine.relay()).await;
    let offered = agent.request("tools/list", json!({})).await.result()["tools"].clone();
    let list = machine.run(&["tools"]).await;
    for tool in offered.as_array().unwrap() {
        assert_has(&list, &[&format!("{}(", tool["name"].as_str().unwrap())]);
    }
    assert_has(&list, &["navigate(url, tabId?"]);
    assert_has(
        &machine.run(&["tools", "computer"]).await,
        &[
            r#""left_click" | "#,
            "coordinate (list of number)",
            "tabId (number)",
        ],
    );
    let printed: Value =
        serde_json::from_str(&machine.run(&["tools", "navigate", "--json"]).await).unwrap();
    assert_eq!(printed["inputSchema"]["required"], json!(["url"]));
    assert_has(
        &exits(machine.command(&["tools", "navigat"]).output().await, 2).stderr,
        &["`navigate`"],
    );
}

#[tokio::test]
async fn a_command_that_finds_no_browser_names_the_launched_profiles_that_are_open() {
    let machine = Machine::new();
    let _supervisors = crate::launch::Supervisors(&machine);
    let launching = machine.tabrelay(&["tabs", "--launch", "dev", "--headless"]);
    exits(launching.output().await, 0);
    let lost = machine.tabrelay(&["tabs", "--wait", "10ms"]).output().await;
    assert_has(&exits(lost, 1).stderr, &["add `--launch dev`"]);
}
