//! The log of what agents did.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::rig::{Browser, Mode, Person, Tab, Web, host};
use kit::{eventually, sockets_in, within};

async fn printed(browser: &Browser, flags: &[&str]) -> String {
    browser.tabrelay(&["log"]).args(flags).output().await.stdout
}

/// The log's entries, once it holds these words.
async fn entries_up_to(browser: &Browser, words: &str) -> Vec<Value> {
    let holds = |text: &String| text.contains(words);
    let text = eventually(words, async || {
        Some(printed(browser, &["--json"]).await).filter(holds)
    })
    .await;
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// A host's socket is named after its process.
async fn kill_host(browser: &Browser) {
    let socket = sockets_in(&browser.sockets).pop().unwrap();
    let pid = socket
        .file_stem()
        .unwrap()
        .to_str()
        .unwrap()
        .parse()
        .unwrap();
    kill(Pid::from_raw(pid), Signal::SIGKILL).unwrap();
    eventually("the next host", async || {
        sockets_in(&browser.sockets)
            .into_iter()
            .find(|new| *new != socket)
    })
    .await;
}

#[tokio::test]
async fn every_action_and_answer_is_logged_with_nothing_that_was_typed() {
    let (web, browser) = (
        Web::serve().await,
        Browser::start(
            Mode::Headless,
            &[("BRIDGE_SITES", "ask"), ("BRIDGE_ACTION_LOG", "true")],
            &[],
        ),
    );
    let mut person = Person::at(&browser).await;
    let session = "shopper-with-a-name-too-long-to-be-kept-whole";
    let tab = Tab::open_with(&browser, browser.relay().env("BRIDGE_SESSION", session)).await;
    let url = web.url("a", "folders.html?key=hush#hush");
    tokio::join!(tab.go(&url), person.answer(host("a"), "Allow once"));
    let name = "<img src=x> \u{9b}2J\u{202e}";
    let add = "document.body.insertAdjacentHTML('beforeend', '<input aria-label=Note><button id=pay>Pay</button>')";
    tab.js(&format!("{add}; pay.append({}); 'hush'", json!(name)))
        .await;
    for _ in 0..25 {
        tab.text().await;
    }
    let steps = json!([
        {"name": "computer", "input": {"action": "type", "ref": tab.find("Note").await, "text": "hush"}},
        {"name": "computer", "input": {"action": "left_click", "ref": tab.find("Pay").await}},
        {"name": "file_upload", "input": {"ref": tab.find("Cover").await, "paths": [browser.sandbox.write("tmp/a.png", "a")]}},
        {"name": "computer", "input": {"action": "save_pdf"}},
        {"name": "computer", "input": {"action": "left_click", "ref": "ref_999"}},
    ]);
    assert!(
        tab.agent
            .call("browser_batch", json!({"actions": steps}))
            .await
            .is_error()
    );

    let entries = entries_up_to(&browser, "did not run").await;
    let said = entries
        .iter()
        .map(|entry| format!("{} {}", entry["action"], entry["outcome"]).replace('"', ""));
    assert_eq!(
        Vec::from_iter(said).join(", "),
        "question allowed once, navigate done, javascript done, read done, type done, left click done, \
         file upload done, save pdf done, left click did not run"
    );
    assert_eq!(entries[4]["control"], "textbox \"Note\"");
    assert_eq!(entries[4]["address"], web.url("a", "folders.html"));
    assert_eq!(
        (&entries[6]["files"], &entries[7]["files"]),
        (&json!(["a.png"]), &json!(["Folders.pdf"]))
    );
    for flags in [&[][..], &["--json"]] {
        let text = printed(&browser, flags).await;
        assert!(
            text.contains("<img src=x>")
                && !text.contains("hush")
                && !text.contains(['\u{9b}', '\u{202e}']),
            "{text}"
        );
    }
    for (flags, count) in [
        (["--session", session], 9),
        (["--session", "shop"], 0),
        (["--site", host("a")], 9),
        (["--site", host("b")], 0),
        (["--since", "1h"], 9),
        (["--until", "1h"], 0),
        (["--until", "2020-01-31 09:00"], 0),
    ] {
        assert_eq!(
            printed(&browser, &flags).await.lines().count(),
            count,
            "{flags:?}"
        );
    }
    let popup = person.open_popup().await;
    person.press(&popup, "", "Open the log").await;
    let page = person.look_at("ui/log.html").await;
    person.reads(&page, "Pay<img src=x>").await;
    assert_eq!(person.evaluate(&page, "document.images.length").await, 0);
    person.type_into(&page, "filter", "a.png").await;
    person.reads(&page, "1 of the newest 9").await;
}

#[tokio::test]
async fn an_action_that_is_running_when_the_browser_is_killed_may_have_run() {
    let browser = Browser::start(Mode::Headless, &[("BRIDGE_ACTION_LOG", "true")], &[]);
    let (web, tab) = (Web::serve().await, Tab::open(&browser).await);
    tab.go(&web.url("a", "openers.html")).await;
    // The click's handler never returns.
    tab.js("onclick = () => ['/submit', '/never'].forEach((path) => {
            const request = new XMLHttpRequest;
            request.open(path === '/never' ? 'GET' : 'POST', path, false);
            request.send();
        })")
        .await;
    let process = Person::at(&browser).await.process().await;
    let clicking = tab.call("computer", json!({"action": "left_click", "ref": "Plain"}));
    web.submissions.at(0).await;
    // This reply follows the extension's word of the click, which the host has then had.
    tab.agent.call("tabs_context_mcp", json!({})).await;
    kill(process, Signal::SIGKILL).unwrap();
    clicking.await.assert_outcome("unknown");
    let entries = entries_up_to(&browser, "left click").await;
    let said = |key: &str| Vec::from_iter(entries.iter().map(|entry| entry[key].as_str()));
    assert_eq!(
        said("action"),
        ["navigate", "javascript", "left click"].map(Some)
    );
    assert_eq!(
        [said("control")[2], said("outcome")[2]],
        ["link \"Plain\"", "may have run"].map(Some)
    );
}

#[tokio::test]
async fn the_log_is_whole_and_in_order_after_failed_writes_and_killed_hosts_and_can_be_turned_off()
{
    let elsewhere = kit::Sandbox::new();
    let config = elsewhere.write("config.toml", "action_log = true");
    let variables = [("BRIDGE_CONFIG", config.to_str().unwrap())];
    let (web, browser) = (
        Web::serve().await,
        Browser::start(Mode::Headless, &variables, &[]),
    );
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let mut follower = browser.tabrelay(&["log", "--follow"]).spawn();
    let visit = async |nth: u32| {
        tab.go(&web
            .url("a", "folders.html")
            .replace(host("a"), host(&format!("n{nth}"))))
            .await
    };
    visit(0).await;
    entries_up_to(&browser, host("n0")).await;
    let folder = browser.sandbox.home().join(".local/share/tabrelay/log");
    for file in folder.read_dir().unwrap() {
        assert_eq!(
            file.unwrap().metadata().unwrap().permissions().mode() & 0o077,
            0
        );
    }
    // With a folder in the place of its lock, no write succeeds.
    fs::remove_file(folder.join("lock")).unwrap();
    fs::create_dir(folder.join("lock")).unwrap();
    for nth in 1..10 {
        visit(nth).await;
        if nth == 4 {
            person
                .until(
                    "chrome.storage.local.get().then(({unwritten}) => unwritten?.value.length > 0)",
                )
                .await;
            fs::remove_dir(folder.join("lock")).unwrap();
        }
        if nth % 3 == 0 {
            kill_host(&browser).await;
        }
    }
    let entries = entries_up_to(&browser, host("n9")).await;
    assert_eq!(entries.len(), 10, "{entries:?}");
    let mut lines = BufReader::new(follower.take_stdout()).lines();
    for nth in 0..10 {
        let line = within("a line", lines.next_line()).await.unwrap().unwrap();
        assert!(line.contains(host(&format!("n{nth}"))), "{line}");
    }

    fs::write(&config, "action_log = false").unwrap();
    visit(10).await;
    person
        .browser("chrome.tabs.create({url: 'ui/log.html'})")
        .await;
    let page = person.look_at("ui/log.html").await;
    person
        .reads(&page, "10 of the newest 10 entries. The log is turned off")
        .await;
}
