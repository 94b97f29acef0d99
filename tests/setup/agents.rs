//! Agents' configs: what is written, what is kept, and that it all comes out again.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::machine::{Machine, assert_has, exits};

const ALL: &str =
    "claude,claude-desktop,codex,opencode,cursor,vscode,gemini,copilot,devin,zed,cline";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Every agent has been used, and each config is saved in another way.
fn lived_in() -> Machine {
    let machine = Machine::with_brave();
    machine.put(
        ".claude.json",
        r#"{"cut":"\ud83d","n":1.50,"mcpServers":{"other":{"command":"x"}}}"#,
    );
    machine.put(
        ".config/Claude/claude_desktop_config.json",
        "\u{feff}{\r\n  \"a\": \"é\"\r\n}\r\n",
    );
    machine.put(
        ".codex/config.toml",
        "# mine\r\nmodel = 'm'\r\n\r\n[mcp_servers.other] # too\r\ncommand = 'x'",
    );
    machine.put(
        ".config/opencode/opencode.jsonc",
        "{\n  // mine\n  \"mcp\": {},\n}\n",
    );
    machine.put(".config/Code/User/mcp.json", utf16("{\n\t/* mine */\n}\n"));
    machine.put(".gemini/settings.json", "");
    let real = machine.put("dot files/cursor é.json", "{}");
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink(real, machine.folder("home/.cursor").join("mcp.json")).unwrap();
    machine
}

#[tokio::test]
async fn each_agent_gets_its_own_spelling_in_its_own_file() {
    let machine = Machine::new();
    machine.run(&["setup", "--client", ALL]).await;
    let in_projects = ["claude-desktop,", ",cline"]
        .iter()
        .fold(ALL.to_owned(), |all, without| all.replace(without, ""));
    machine
        .run(&["setup", "--client", &in_projects, "--scope", "project"])
        .await;

    let program = machine.program_path();
    let plain = json!({"mcpServers": {"tabrelay": {"command": program, "args": ["mcp"]}}});
    let typed = json!({"tabrelay": {"type": "stdio", "command": program, "args": ["mcp"]}});
    let local = json!({"type": "local", "command": [program, "mcp"], "enabled": true});
    for (files, expected) in [
        (
            &[".claude.json", "project/.mcp.json"][..],
            json!({"mcpServers": typed}),
        ),
        (
            &[".config/Code/User/mcp.json", "project/.vscode/mcp.json"],
            json!({"servers": typed}),
        ),
        (
            &[".config/opencode/opencode.json", "project/opencode.json"],
            json!({"mcp": {"tabrelay": local}}),
        ),
        (
            &[".cursor/mcp.json", "project/.cursor/mcp.json"],
            plain.clone(),
        ),
        (
            &[".gemini/settings.json", "project/.gemini/settings.json"],
            plain.clone(),
        ),
        (
            &[".copilot/mcp-config.json", "project/.github/mcp.json"],
            json!({"mcpServers": {"tabrelay": {"type": "stdio", "command": program, "args": ["mcp"], "tools": ["*"]}}}),
        ),
        (
            &[".config/zed/settings.json", "project/.zed/settings.json"],
            json!({"context_servers": plain["mcpServers"]}),
        ),
        (
            &[
                ".config/Claude/claude_desktop_config.json",
                ".config/devin/mcp_config.json",
                "project/.devin/mcp_config.json",
                ".cline/data/settings/cline_mcp_settings.json",
            ],
            plain,
        ),
    ] {
        for file in files {
            assert_eq!(machine.json(file), expected, "{file}");
        }
    }
    for file in [".codex/config.toml", "project/.codex/config.toml"] {
        let config: Value = toml_edit::de::from_str(&machine.text(file)).unwrap();
        let entry = &config["mcp_servers"]["tabrelay"];
        assert_eq!(
            (&entry["command"], &entry["args"]),
            (&json!(program), &json!(["mcp"]))
        );
        assert!(
            entry["env_vars"]
                .as_array()
                .unwrap()
                .contains(&json!("HTTPS_PROXY"))
        );
    }
    for (client, file) in [("codex", ".codex/config.toml"), ("claude", ".claude.json")] {
        assert_eq!(
            machine.run(&["config", "--client", client]).await,
            machine.text(file)
        );
    }
}

#[tokio::test]
async fn setup_is_repeatable_and_uninstall_leaves_every_file_as_it_was() {
    let machine = lived_in();
    let before = machine.snapshot();
    assert_has(
        &machine.run(&["setup", "--dry-run"]).await,
        &["would change", ".claude.json"],
    );
    assert_eq!(machine.snapshot(), before);

    let report = machine.run(&["setup", "--replace-stock-host"]).await;
    assert_eq!(
        report
            .lines()
            .filter(|line| line.starts_with("changed"))
            .count(),
        7,
        "{report}"
    );
    assert_has(
        &machine.text(".claude.json"),
        &[r#""\ud83d""#, "1.50", "other", "tabrelay"],
    );
    assert_has(
        &machine.text(".codex/config.toml"),
        &["# mine\r\n", "# too\r\n", "tabrelay]\r\n"],
    );
    assert_has(
        &machine.text(".config/opencode/opencode.jsonc"),
        &["// mine", "tabrelay"],
    );
    assert_has(&machine.text("dot files/cursor é.json"), &["tabrelay"]);
    assert!(machine.home().join(".cursor/mcp.json").is_symlink());
    let vscode = fs::read(machine.home().join(".config/Code/User/mcp.json")).unwrap();
    assert!(vscode.starts_with(&utf16("{\n\t/* mine */\n\t\"servers\"")));

    let installed = machine.snapshot();
    machine.run(&["setup"]).await;
    machine.run(&["uninstall", "--dry-run"]).await;
    assert_eq!(machine.snapshot(), installed);

    machine.run(&["setup", "--topology", "isolated"]).await;
    machine.run(&["setup", "--scope", "project"]).await;
    machine.run(&["uninstall"]).await;
    assert_eq!(machine.snapshot(), before);
    assert_has(&machine.run(&["uninstall"]).await, &["nothing to undo"]);
    assert_eq!(machine.snapshot(), before);
}

#[tokio::test]
async fn what_others_wrote_after_setup_survives_another_setup_and_uninstall() {
    let machine = Machine::new();
    let theirs = json!({"command": "old", "env": {"KEY": "1"}});
    machine.put(
        ".cursor/mcp.json",
        json!({"mcpServers": {"tabrelay": theirs}}).to_string(),
    );
    machine.run(&["setup", "--client", "claude,cursor"]).await;
    for file in [".claude.json", ".cursor/mcp.json"] {
        let mut config = machine.json(file);
        config["later"] = json!(true);
        config["mcpServers"]["tabrelay"]["env"] = json!({"KEY": "typed later"});
        machine.put(file, config.to_string());
    }
    machine
        .run(&["setup", "--client", "claude", "--topology", "ci-headless"])
        .await;
    assert_has(
        &machine.text(".claude.json"),
        &["--headless", "typed later"],
    );

    let report = machine.run(&["uninstall"]).await;
    assert_eq!(machine.json(".claude.json"), json!({"later": true}));
    let entry = json!({"command": "old", "env": {"KEY": "typed later"}});
    assert_eq!(
        machine.json(".cursor/mcp.json"),
        json!({"mcpServers": {"tabrelay": entry}, "later": true})
    );
    let copy = report
        .split("the entry are in ")
        .nth(1)
        .unwrap()
        .split(')')
        .next()
        .unwrap();
    assert_has(&fs::read_to_string(copy).unwrap(), &["typed later"]);
}

#[tokio::test]
async fn a_file_that_cannot_be_edited_is_named_and_left_while_the_others_are_done() {
    let machine = Machine::new();
    let files = [
        (
            ".claude.json",
            &b"{\n \"key\": \"s3cret\",\n oops\n}"[..],
            "line 3",
        ),
        (".codex/config.toml", b"a = 1\nkey = s3cret\n", "line 2"),
        (
            ".gemini/settings.json",
            b"{\n\"name\": \"caf\xe9\"}",
            "line 2 is not UTF-8",
        ),
        (
            ".config/opencode/opencode.json",
            br#"{"mcp":{"tabrelay":{"url":"x"}}}"#,
            "by URL",
        ),
        (".config/Code/User/mcp.json", b"{}", "read-only"),
    ];
    let paths = files.map(|(file, content, _)| machine.put(file, content));
    fs::set_permissions(&paths[4], Permissions::from_mode(0o444)).unwrap();
    machine.folder("home/.cursor");

    let report = exits(machine.command(&["setup"]).output().await, 1).stdout;
    for (path, (file, content, cause)) in paths.iter().zip(files) {
        assert_has(
            report.lines().find(|line| line.contains(file)).unwrap(),
            &["FAILED", cause],
        );
        assert_eq!(fs::read(path).unwrap(), content);
    }
    assert!(!report.contains("s3cret"), "{report}");
    assert_has(&machine.text(".cursor/mcp.json"), &["tabrelay"]);
}

#[tokio::test]
async fn an_uninstall_that_meets_a_broken_file_can_be_finished_later() {
    let machine = Machine::new();
    let before = machine.snapshot();
    machine.run(&["setup", "--client", "claude"]).await;
    let written = machine.text(".claude.json");
    machine.put(".claude.json", format!("{written}}}"));
    assert_has(
        &exits(machine.command(&["uninstall"]).output().await, 1).stdout,
        &["line"],
    );
    machine.put(".claude.json", format!("{written}\n"));
    machine.run(&["uninstall"]).await;
    assert_eq!(machine.snapshot(), before);
}

#[tokio::test]
async fn a_topology_and_the_flags_given_become_the_arguments() {
    let machine = Machine::new();
    let sockets = format!("--socket-dir={}/home/project/s", machine.root().display());
    for (flags, expected) in [
        (
            &["--topology", "Isolated"][..],
            json!(["mcp", "--launch", "cursor"]),
        ),
        (
            &["--topology", "ci-headless"],
            json!(["mcp", "--launch", "temp", "--headless"]),
        ),
        (
            &["--topology", "dev-profile", "--profile", "Shop"],
            json!(["mcp", "--launch", "shop"]),
        ),
        (
            &["--browser", "My \"Work\"", "--socket-dir", "s"],
            json!(["mcp", sockets, "--browser=My \"Work\""]),
        ),
    ] {
        let printed = machine
            .run(&[&["config", "--client", "cursor"], flags].concat())
            .await;
        let printed: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(printed["mcpServers"]["tabrelay"]["args"], expected);
    }
    for bad in [
        &["--profile", "shop"][..],
        &["--topology", "dev-profile", "--profile", "../x"],
        &["--topology", "remote"],
    ] {
        exits(
            machine.command(&[&["setup"], bad].concat()).output().await,
            2,
        );
    }
    assert_eq!(
        machine.snapshot().len(),
        2,
        "only the home and the project folder"
    );
}

#[tokio::test]
async fn an_entry_keeps_its_topology_and_flags_until_another_topology_is_named() {
    let machine = Machine::new();
    let arguments = ["mcp", "--launch", "mine", "--wait", "1s", "--log=info"];
    let entry = json!({"command": "/old/tabrelay", "args": arguments});
    machine.put(
        ".claude.json",
        json!({"mcpServers": {"tabrelay": entry}}).to_string(),
    );
    let entry = || machine.json(".claude.json")["mcpServers"]["tabrelay"].clone();

    machine.run(&["setup"]).await;
    assert_eq!(
        (&entry()["command"], &entry()["args"]),
        (&json!(machine.program_path()), &json!(arguments))
    );
    machine
        .run(&["setup", "--wait", "2s", "--session", "a"])
        .await;
    assert_eq!(
        entry()["args"],
        json!([
            "mcp",
            "--launch",
            "mine",
            "--wait=2s",
            "--log=info",
            "--session=a"
        ])
    );
    machine.run(&["setup", "--topology", "shared"]).await;
    assert_eq!(entry()["args"], json!(["mcp"]));
}

#[tokio::test]
async fn the_remote_topology_keeps_the_token_in_a_private_file_and_for_its_own_bridge() {
    let machine = Machine::new();
    machine.put(
        ".config/tabrelay/config.toml",
        "# mine\ntoken = \"stale\"\nwait = \"3s\"\n",
    );
    let before = machine.snapshot();
    let setup = |url| {
        machine
            .command(&["setup", "--topology", "remote", "--client", "claude"])
            .env("BRIDGE_URL", url)
    };
    let config =
        || toml_edit::de::from_str::<Value>(&machine.text(".config/tabrelay/config.toml")).unwrap();
    let token_file = machine.home().join(".config/tabrelay/agent.token");

    let url = "ws://127.0.0.1:9/chrome/one";
    let output = exits(setup(url).env("BRIDGE_TOKEN", "s3cret").output().await, 0);
    assert_eq!(
        config(),
        json!({"wait": "3s", "url": url, "token_file": token_file, "version": 1})
    );
    assert_eq!(fs::metadata(&token_file).unwrap().mode() & 0o777, 0o600);
    let holders: Vec<_> = machine
        .snapshot()
        .into_iter()
        .filter(|(_, (_, text))| text.contains("s3cret"))
        .collect();
    assert_eq!(
        Vec::from_iter(holders.iter().map(|(path, _)| path)),
        [&token_file]
    );
    assert!(!format!("{output:?}").contains("s3cret"));

    exits(
        setup("ws://127.0.0.1:9/chrome/two")
            .output_with(b" typed\r\n")
            .await,
        0,
    );
    assert_eq!(fs::read_to_string(&token_file).unwrap(), "typed\n");
    exits(setup("ws://127.0.0.1:9/chrome/open").output().await, 0);
    assert_eq!(config().get("token_file"), None);

    machine.run(&["uninstall"]).await;
    assert_eq!(machine.snapshot(), before);
}

#[tokio::test]
async fn completions_know_the_commands_and_their_values() {
    let machine = Machine::new();
    for shell in ["bash", "zsh", "fish"] {
        assert_has(
            &machine.run(&["completions", shell]).await,
            &["doctor", "ci-headless", "screenshot", "submit"],
        );
    }
}
