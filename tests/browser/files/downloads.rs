//! Downloads, `save_download` and `save_pdf`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Person, Tab, Web, listed_tabs, visit};
use kit::{Bridge, Sandbox, eventually};

in_both_modes!(
    each_kind_of_download_is_named_and_reaches_its_session_alone,
    a_page_becomes_a_pdf
);

async fn save(tab: &Tab, arguments: Value) -> PathBuf {
    path_in(
        &tab.agent
            .call("save_download", arguments)
            .await
            .assert_ok()
            .text(),
    )
}

fn path_in(result: &str) -> PathBuf {
    let line = result.lines().find(|line| line.starts_with("Saved "));
    line.expect(result)
        .split_once(" bytes) to ")
        .unwrap()
        .1
        .into()
}

fn id_in(result: &str) -> &str {
    result
        .split(' ')
        .find(|word| word.starts_with("dl_"))
        .expect(result)
}

async fn each_kind_of_download_is_named_and_reaches_its_session_alone(mode: Mode) {
    let (tab, web) = visit(mode, "downloads.html").await;
    let report = "month,total\nMarch,7";
    let mut results = Vec::new();
    for (link, name, content) in [
        ("Export", "march.csv", report),
        ("Export in a new tab", "march.csv", report),
        ("Export from the page", "made.txt", "made here"),
    ] {
        let result = tab.click(link).await;
        assert!(
            result.contains(&format!("download of {name:?}")) && !result.contains("opened tab"),
            "{link}: {result}"
        );
        assert_eq!(
            fs::read_to_string(save(&tab, json!({})).await).unwrap(),
            content
        );
        results.push(result);
    }
    let first = id_in(&results[0]);
    assert_eq!(
        fs::read_to_string(save(&tab, json!({"id": first})).await).unwrap(),
        report
    );
    eventually("the download's tab to go", async || {
        (listed_tabs(&tab.agent).await == [tab.id]).then_some(())
    })
    .await;

    // Neither another session's download nor the person's is within reach.
    let stranger = Tab::open(&tab.browser).await;
    let mut person = Person::at(&tab.browser).await;
    let theirs = web.url("a", "report.csv");
    person
        .browser(&format!("chrome.downloads.download({{url: {theirs:?}}})"))
        .await;
    for arguments in [json!({}), json!({"id": first})] {
        let refused = stranger.agent.call("save_download", arguments).await;
        assert!(refused.assert_says("no download").is_error());
    }
    assert_eq!(
        fs::read_to_string(save(&tab, json!({})).await).unwrap(),
        "made here"
    );

    let framed = web.url("b", "downloads.html");
    tab.js(&format!(
        "await new Promise((onload) => document.body.replaceChildren(
            Object.assign(document.createElement('iframe'), {{src: {framed:?}, onload}})))"
    ))
    .await;
    assert!(
        tab.click("Export from the page")
            .await
            .contains("download of \"made.txt\"")
    );

    assert!(
        tab.go(&web.url("a", "blocks?3"))
            .await
            .contains("download of \"blocks.bin\"")
    );
    assert_blocks(&save(&tab, json!({})).await, 3);

    let endless = web.url("a", "endless");
    tab.go(&endless).await;
    let waiting = tab
        .agent
        .call_with_progress("save_download", json!({}), "saving");
    let is_progress = |message: &Value| {
        message["params"]["message"]
            .as_str()
            .is_some_and(|text| text.contains("downloading"))
    };
    tab.agent.inbox.find("progress", is_progress).await;
    let cancel = format!(
        "chrome.downloads.search({{url: {endless:?}}}).then(([{{id}}]) => chrome.downloads.cancel(id))"
    );
    person.browser(&cancel).await;
    assert!(
        waiting
            .await
            .assert_says("cancelled in the browser")
            .is_error()
    );
}

fn assert_blocks(path: &Path, count: u8) {
    let bytes = fs::read(path).unwrap();
    assert_eq!(bytes.len(), usize::from(count) * 1_000_000);
    for (number, block) in (0..).zip(bytes.chunks(1_000_000)) {
        assert!(block == vec![number; 1_000_000], "block {number}");
    }
}

async fn a_page_becomes_a_pdf(mode: Mode) {
    let (tab, _web) = visit(mode, "shop.html").await;
    let path = path_in(&tab.act("save_pdf", json!({})).await);
    assert!(path.ends_with("Shop.pdf"), "{path:?}");
    let (sandbox, file) = (Sandbox::new(), std::fs::read(path).unwrap());
    let text = sandbox
        .tabrelay(&["pdf-text"])
        .output_with(&file)
        .await
        .stdout;
    assert!(text.contains("Fruit"), "{text}");
}

/// The agent is on another machine, as far as it can tell: it has the bridge and nothing else.
#[tokio::test]
async fn on_the_cloud_path_the_person_signs_in_and_the_export_reaches_the_agent() {
    let (server, web) = (Sandbox::new(), Web::serve().await);
    let bridge = Bridge::start(server.bridge()).await;
    let url = bridge.url();
    let browser = Browser::start(
        Mode::Headed,
        &[
            ("BRIDGE_SHARE_UNSEALED", "true"),
            ("BRIDGE_SHARE_URL", &url),
        ],
        &[],
    );
    bridge.wait_for_browsers(1).await;
    let folder = server.folder("output");
    let relay = server
        .relay()
        .env("BRIDGE_URL", &url)
        .env("BRIDGE_TRANSPORT", "cloud");
    let tab = Tab::open_with(&browser, relay.env("BRIDGE_OUTPUT_DIR", &folder)).await;

    let members = web.url("a", "members");
    let wall = tab
        .fails("navigate", json!({"url": members}), "HTTP 401")
        .await;
    assert!(wall.contains("ask_person"), "{wall}");
    tab.fails("read_page", json!({}), "ask_person").await;

    let asking = tab.call("ask_person", json!({"message": "Please sign in"}));
    let mut person = Person::at(&browser).await;
    let question = person.question("Please sign in").await;
    // The prompt is out of a script's reach, so the person gives the password in the address bar.
    let typed = members.replace("//", "//ann:opensesame@");
    person
        .browser(&format!(
            "chrome.tabs.update({}, {{url: {typed:?}}})",
            tab.id
        ))
        .await;
    person
        .until(&format!(
            "chrome.tabs.get({}).then(({{title}}) => title === 'Members')",
            tab.id
        ))
        .await;
    person.press(&question, "Please sign in", "Done").await;

    let mut told = asking.await.assert_ok().assert_says("Members").text();
    told += &tab.ok("read_page", json!({})).await;
    told += &tab.js("[document.URL, document.links[0].href]").await;
    told += &tab.click("Export").await;
    told += &tab.ok("read_network_requests", json!({})).await;
    told += &tab.agent.call("tabs_context_mcp", json!({})).await.text();
    assert!(!told.contains("opensesame"), "{told}");

    let saved = tab.agent.call("save_download", json!({})).await;
    let path = path_in(&saved.assert_ok().assert_path("cloud").text());
    assert_eq!(path, folder.join("march.csv"));
    assert_eq!(fs::read_to_string(path).unwrap(), "month,total\nMarch,7");
}

/// `DOWNLOAD_MB=200` makes this the full-size check.
#[tokio::test]
async fn a_large_download_is_carried_in_pieces() {
    let size: u8 = std::env::var("DOWNLOAD_MB").map_or(30, |size| size.parse().unwrap());
    let (tab, web) = visit(Mode::Headless, "blocks?4").await;
    save(&tab, json!({})).await;
    let peak = || tab.agent.process.memory_kib("VmHWM");
    let before = peak();
    tab.go(&web.url("a", &format!("blocks?{size}"))).await;
    // A file that outlasts a call is taken up again by the next.
    let saved = loop {
        let reply = tab.agent.call("save_download", json!({})).await;
        if !reply.text().contains("Call save_download") {
            break reply;
        }
    };
    assert_blocks(&path_in(&saved.assert_ok().text()), size);
    assert!(
        peak() < before + 20_000,
        "from {before} KiB to {} KiB",
        peak()
    );
}
