//! The `tabrelay` commands in the docs, typed into a shell on a laptop with the real Chromium.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::launch::Supervisors;
use crate::machine::{Machine, assert_has, exits};
use kit::{Launch, Pages, Port, eventually};

/// Examples that need more than a laptop, by how they start, and the tests that run their like.
const RUN_ELSEWHERE: [(&str, &str); 6] = [
    ("tabrelay setup\n", "tests/setup/guide.rs"),
    ("tabrelay share", "tests/setup/sharing.rs"),
    ("tabrelay bridge", "tests/bridge"),
    ("tabrelay mcp --http", "tests/mcp"),
    ("tabrelay run", "tests/browser/recipes.rs"),
    ("BRIDGE_COMMAND='ssh", "tests/network"),
];

/// The pages whose examples others build on, or which need a laptop that no other page has changed.
const READ_FIRST: [&str; 2] = ["docs/first-use.md", "docs/troubleshooting.md"];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each example is a command on its first line, and then the output that the page shows.
fn examples_in(page: &str) -> Vec<String> {
    let blocks = page.split("```").skip(1).step_by(2);
    let examples = blocks.flat_map(|block| match block.split_once('\n') {
        Some(("sh", lines)) => Vec::from_iter(lines.lines()),
        Some(("console", lines)) => lines.trim_start_matches("$ ").split("\n$ ").collect(),
        _ => Vec::new(),
    });
    examples
        .filter(|example| example.starts_with("tabrelay ") || example.starts_with("BRIDGE_"))
        .map(|example| format!("{}\n", example.trim_end()))
        .collect()
}

/// In reading order, and each once.
fn examples() -> Vec<String> {
    let docs = in_repository("docs").read_dir().unwrap();
    let mut pages = Vec::from_iter(docs.map(|entry| entry.unwrap().path()));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    // These have a site and a test of their own.
    pages.retain(|path| !path.ends_with("recipes.md"));
    pages.sort();
    let pages = READ_FIRST
        .map(in_repository)
        .into_iter()
        .chain(pages)
        .chain([in_repository("README.md")]);
    let mut seen = HashSet::new();
    pages
        .flat_map(|path| examples_in(&fs::read_to_string(path).unwrap()))
        .filter(|example| seen.insert(example.clone()))
        .collect()
}

fn shell(machine: &Machine, line: &str) -> Launch {
    let programs = machine.program_path().with_file_name("");
    machine
        .program("/bin/sh")
        .args(["-c", line])
        .env("PATH", format!("{}:/usr/bin:/bin", programs.display()))
        .current_dir(machine.folder("home/project"))
}

#[tokio::test]
async fn the_docs_commands_work_and_print_what_the_docs_show() {
    let (laptop, server) = (Machine::new(), Machine::new());
    let _supervisors = Supervisors(&laptop);
    let profile = laptop.put(".config/chromium/Local State", "{}");
    laptop.put(".config/tabrelay/config.toml", "sites = 'allow'");
    laptop.put(
        "project/steps.json",
        r#"{"actions":[{"name":"tabs_context_mcp","input":{}}]}"#,
    );
    laptop.run(&["setup"]).await;
    let extension = laptop.home().join("tabrelay-extension");
    let _chromium = laptop
        .chromium(profile.parent().unwrap(), &extension)
        .spawn();

    let opening = laptop.command(&["call", "tabs_create_mcp"]);
    let opened = eventually("a first tab", async || {
        serde_json::from_str::<serde_json::Value>(&opening.output().await.stdout).ok()
    });
    let tab = opened.await["tabId"].to_string();
    let site = Pages::serve(in_repository("fixtures/demo")).await;
    let page = format!("localhost:{}/orders.html", site.addr().port());
    let bridge = Port::reserve();
    let stand_ins = [
        ("http://localhost:3000/", "http://localhost:3000".to_owned()),
        ("localhost:3000", page.clone()),
        ("example.com", page),
        ("\"tabId\":7", format!("\"tabId\":{tab}")),
        ("tabId 7", format!("tabId {tab}")),
        ("tab 7", format!("tab {tab}")),
        ("Export ready", "Orders".to_owned()),
        ("/etc/tabrelay", laptop.folder("etc").display().to_string()),
        ("browser dev ", "browser dev --headless ".to_owned()),
        ("--headless --close", "--close".to_owned()),
        (
            "pair build-box",
            format!("pair build-box --listen {}", bridge.addr),
        ),
    ];

    let (mut printed, mut ran) = (String::new(), 0);
    for example in examples() {
        let elsewhere = RUN_ELSEWHERE
            .iter()
            .find(|(start, _)| example.starts_with(start));
        if let Some((_, tests)) = elsewhere {
            assert!(in_repository(tests).exists(), "{tests}");
            continue;
        }
        let example = stand_ins
            .iter()
            .fold(example, |text, (shown, real)| text.replace(shown, real));
        let (line, shown) = example.split_once('\n').unwrap();
        println!("$ {line}");
        // The server's user pastes what the laptop has just printed.
        let output = match line {
            "tabrelay join" => shell(&server, line).output_with(printed.as_bytes()).await,
            _ => shell(&laptop, line).output().await,
        };
        printed = exits(output, 0).stdout;
        let whole = shown
            .split_inclusive('\n')
            .take_while(|line| !line.contains('…') && line.trim() != "...");
        assert_has(&printed, &[&String::from_iter(whole)]);
        ran += 1;
    }
    assert!(ran >= 20, "{ran}");
}
