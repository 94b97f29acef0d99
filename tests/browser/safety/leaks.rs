//! Marked secrets are planted, and looked for in all that an agent gets and all that tabrelay writes.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;

use super::{asking, persons_tab};
use crate::rig::{Browser, Mode, Person, Picture, Tab, Web, visit};
use kit::{Reply, eventually};

const MARKS: [&str; 4] = ["hush", "918273", "4000 0566", "40000566"];

fn assert_clean(what: &str, text: &str) {
    let text = text.replace('+', " ").replace("%20", " ");
    for mark in MARKS {
        let line = text.lines().find(|line| line.contains(mark));
        assert!(line.is_none(), "{what} has a secret: {line:?}");
    }
}

/// Gives how many files there were. The browser's own profile keeps its history and cookies, and is left out.
fn assert_files_clean(folder: &Path, profile: &Path) -> usize {
    let entries = std::fs::read_dir(folder).unwrap().flatten();
    let paths = entries
        .map(|entry| entry.path())
        .filter(|path| path != profile && !path.is_symlink());
    let check = |path: &Path| {
        if path.is_dir() {
            return assert_files_clean(path, profile);
        }
        let Some(bytes) = path.is_file().then(|| std::fs::read(path).ok()).flatten() else {
            return 0;
        };
        assert_clean(
            &path.display().to_string(),
            &String::from_utf8_lossy(&bytes),
        );
        1
    };
    paths.map(|path| check(&path)).sum()
}

#[tokio::test]
async fn no_tool_log_or_file_shows_a_planted_secret() {
    let (first, mut person, web) = asking(Mode::Headless).await;
    let browser = first.browser.clone();
    let relay = browser.relay().env("BRIDGE_LOG", "trace");
    let tab = Tab::open_with(&browser, relay).await;
    let mut called = BTreeSet::new();
    let mut told = String::new();
    let mut hear = |tool: &str, reply: Reply| {
        assert_clean(tool, &reply.text());
        called.insert(tool.to_owned());
        told += &reply.text();
        reply
    };

    let page = web.url(
        "a",
        "checkout-secrets.html?api_key=hush-query#access_token=hush-address",
    );
    let first_page = json!({"url": web.url("a", "letter.html?start")});
    hear("navigate", tab.call("navigate", first_page).await).assert_ok();
    let start = json!({"action": "start_recording"});
    hear("gif_creator", tab.call("gif_creator", start).await).assert_ok();
    let asking = tab.call("ask_person", json!({"message": "Sign in"}));
    person.question("Sign in").await;
    let screen = person.look_at("?start").await;
    person
        .evaluate(&screen, &format!("location = {page:?}"))
        .await;
    person.reads(&screen, "Second word").await;
    person.type_into(&screen, "word", "hush \"typed\" &ü").await;
    person.type_into(&screen, "code", "918273").await;
    person.answer("Sign in", "Done").await;
    hear("ask_person", asking.await).assert_ok();
    let second = json!({"ref": tab.find("Second word").await, "value": "hush-agents"});
    hear("form_input", tab.call("form_input", second).await).assert_ok();

    let file = browser.sandbox.write("note.txt", "note");
    let click = |target: &str| json!({"action": "left_click", "ref": target});
    let (check, go_on) = (tab.find("Check").await, tab.find("Go on").await);
    let readings = [
        ("tabs_context_mcp", json!({})),
        ("read_page", json!({})),
        ("read_page", json!({"filter": "all"})),
        ("get_page_text", json!({})),
        ("get_page_text", json!({"format": "markdown"})),
        ("find", json!({"query": "word code card top"})),
        ("wait_for", json!({"url": "checkout"})),
        ("read_console_messages", json!({})),
        ("read_network_requests", json!({})),
        ("computer", json!({"action": "screenshot"})),
    ];
    for target in [check, go_on] {
        hear("computer", tab.call("computer", click(&target)).await).assert_ok();
        for (tool, arguments) in readings.clone() {
            hear(tool, tab.call(tool, arguments).await).assert_ok();
        }
        let list = tab.ok("read_network_requests", json!({})).await;
        for name in list
            .split(['[', ']'])
            .filter(|part| part.starts_with("req_"))
        {
            let one = json!({"request_id": name});
            hear(
                "read_network_requests",
                tab.call("read_network_requests", one).await,
            )
            .assert_ok();
        }
    }
    let uploading = tab.call("file_upload", json!({"ref": "Card", "paths": [file]}));
    person.answer("note.txt", "Refuse this").await;
    hear("file_upload", uploading.await);
    let shot = tab.screenshot().await.id;
    let step = json!({"name": "read_page", "input": {"tabId": tab.id}});
    let batch = json!({"actions": [{"name": "computer", "input": click("Check")}, step]});
    hear(
        "browser_batch",
        tab.agent.call("browser_batch", batch).await,
    )
    .assert_ok();
    for (tool, arguments) in [
        ("navigate", json!({"url": "reload"})),
        (
            "fill_form",
            json!({"fields": {"Second word": "hush-filled"}, "submit": "Check"}),
        ),
        (
            "computer",
            json!({"action": "type", "ref": "Word", "text": "hush-keys"}),
        ),
        ("inspect", json!({"ref": "Card"})),
        ("inspect", json!({"ref": "Stored word"})),
        ("read_table", json!({})),
        ("javascript_tool", json!({"text": "document.title"})),
        ("upload_image", json!({"ref": "Card", "imageId": shot})),
        (
            "mock_request",
            json!({"urlPattern": "missing", "status": 500}),
        ),
        ("measure_page", json!({})),
        ("page_tools", json!({})),
        ("emulate", json!({"color_scheme": "dark"})),
        ("resize_window", json!({"width": 500, "height": 400})),
        ("gif_creator", json!({"action": "export", "download": true})),
        ("navigate", json!({"url": "back"})),
        ("tabs_close_mcp", json!({})),
    ] {
        hear(tool, tab.call(tool, arguments).await);
    }
    for (tool, arguments) in [
        ("run_script", json!({"code": "return tabs()"})),
        ("export_script", json!({})),
        ("save_download", json!({})),
        ("tabs_create_mcp", json!({})),
        ("bridge_status", json!({})),
        ("list_connected_browsers", json!({})),
        ("select_browser", json!({"deviceId": "none"})),
        ("shortcuts_list", json!({})),
        ("shortcuts_execute", json!({"command": "none"})),
    ] {
        hear(tool, tab.agent.call(tool, arguments).await);
    }
    let switching = tab.agent.call("switch_browser", json!({}));
    person.answer("use this browser", "Use this browser").await;
    hear("switch_browser", switching.await);
    let listed = tab.agent.request("tools/list", json!({})).await;
    for tool in listed.result()["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        assert!(called.contains(name), "add a call of {name} to this test");
    }

    // The secrets were there to be found, and the text around them came through.
    assert!(
        web.submissions
            .count(|(_, body)| String::from_utf8_lossy(body).contains("hush \"typed"))
            > 0
    );
    for shown in [
        "access_token=***",
        "u=ann&p=***&q=***&r=***&c=***&n=***5556",
        "checking",
        "/missing/***",
    ] {
        assert!(told.contains(shown), "{shown} is not in {told}");
    }
    assert_clean("the relay's log", &tab.agent.process.stderr());
    assert!(assert_files_clean(browser.sandbox.root(), &browser.profile) > 2);
}

#[tokio::test]
async fn a_secret_is_masked_though_it_is_short_in_boxes_or_in_a_closed_root() {
    let (tab, _web) = visit(Mode::Headless, "short-secrets.html").await;
    let typing = |target: &str, text: &str| json!({"ref": target, "text": text});
    tab.act("type", typing("Word", "zq")).await;
    tab.act("type", typing("Box 1", "918273")).await;
    // A password manager's menu that opens just then keeps the request from being recorded.
    let requests = eventually("the request", async || {
        tab.act("left_click", json!({"ref": "Send"})).await;
        Some(tab.ok("read_network_requests", json!({})).await)
            .filter(|list| list.contains("/submit") || !list.contains("may be missing"))
    })
    .await;
    let masked = "/submit?w=***&page=9&s=***&c=***&da=*** ";
    assert!(requests.contains(masked), "{requests}");
    let outline = tab.ok("read_page", json!({})).await;
    assert_eq!(outline.matches("value=\"•\"").count(), 6, "{outline}");
    for value in ["9", "••••", "a pet"] {
        assert!(outline.contains(&format!("value={value:?}")), "{outline}");
    }
}

#[tokio::test]
async fn no_picture_or_print_shows_what_is_in_a_secret_field() {
    const SECRET: u32 = 0xff0000;
    let (web, browser) = (Web::serve().await, Browser::shared(Mode::Headless));
    let (tab, mut person) = (Tab::open(&browser).await, Person::at(&browser).await);
    let frame = web.url("b", "secret-fields.html");
    let page = web.url("a", &format!("secret-fields.html?frame={frame}"));
    // No reading sees the password before it is shown.
    tab.ok("navigate", json!({"url": page, "changes": false}))
        .await;
    let screen = person.look_at(&page).await;
    person.type_into(&screen, "word", "hush-shown").await;
    person.evaluate(&screen, "sealed.firstChild.focus()").await;
    let code = json!({"text": "8080"});
    person.send(Some(&screen), "Input.insertText", code).await;
    person.press(&screen, "", "Show").await;
    tab.until("word.type === 'text' && !(heard.length = 0)")
        .await;

    for arguments in [
        json!({"action": "screenshot"}),
        json!({"action": "screenshot", "full_page": true}),
        json!({"action": "zoom", "region": [0, 0, 500, 400]}),
    ] {
        let reply = tab.call("computer", arguments).await;
        let picture = Picture::of(reply.assert_says("grey boxes"));
        assert_eq!(picture.share(SECRET), 0.0);
        assert!(picture.share(0x0000ff) > 0.0);
    }
    let spare = json!({"action": "screenshot", "ref": "Spare card"});
    assert!(Picture::of(&tab.call("computer", spare).await).share(0x808080) > 0.9);
    assert_clean("the outline", &tab.ok("read_page", json!({})).await);

    let saved = tab.act("save_pdf", json!({})).await;
    let path = saved.split_whitespace().find(|word| word.starts_with('/'));
    let file = std::fs::read(path.unwrap().trim_end_matches(['.', ','])).unwrap();
    let printing = browser.sandbox.tabrelay(&["pdf-text"]);
    let printed = printing.output_with(&file).await.stdout;
    assert!(printed.contains("WWWW"), "{printed}");
    assert_clean("the PDF", &printed);

    let left = "[heard, document.getAnimations().length, card.value, word.value]";
    let untouched = r#"[[],0,"4000056655665556","hush-shown"]"#;
    assert_eq!(tab.js(left).await, untouched);
    // The colour would have been seen.
    tab.js("holder.style.color = 'red'; scrollTo(0, 0)").await;
    assert!(tab.screenshot().await.share(SECRET) > 0.0);
}

#[tokio::test]
async fn a_session_pastes_its_own_copy_and_the_persons_only_with_their_yes() {
    let (tab, mut person, web) = asking(Mode::Headed).await;
    let copy = async |person: &mut Person, web: &Web, text: &str| {
        let ending = format!("letter.html?{text}");
        persons_tab(person, &web.url("bank", &ending)).await;
        let screen = person.look_at(&ending).await;
        person.type_into(&screen, "subject", text).await;
        person
            .evaluate(&screen, "subject.focus(); subject.select()")
            .await;
        let keys =
            json!({"type": "rawKeyDown", "key": "c", "windowsVirtualKeyCode": 67, "modifiers": 2});
        person
            .send(Some(&screen), "Input.dispatchKeyEvent", keys)
            .await;
    };
    copy(&mut person, &web, "first").await;
    tab.go(&web.url("a", "letter.html")).await;
    tab.js("addEventListener('paste', (event) => (window.pasted = event.clipboardData.getData('text')), true)").await;
    let subject = tab.find("Subject").await;
    let press = |keys: &str| {
        tab.call(
            "computer",
            json!({"action": "key", "text": keys, "ref": subject}),
        )
    };
    for keys in ["ctrl+v", "shift+Insert"] {
        let pasting = press(keys);
        person.answer("your clipboard", "Refuse this").await;
        pasting
            .await
            .assert_outcome("not_sent")
            .assert_says("said no");
    }
    assert_eq!(
        tab.js("`${window.pasted} ${subject.value.length}`").await,
        "undefined 0"
    );
    let pasting = press("ctrl+v");
    person.answer("your clipboard", "Allow this").await;
    pasting.await.assert_ok();
    assert_eq!(tab.js("subject.value").await, "first");

    // What the person copies after the session has copied stays theirs.
    tab.fill("Subject", "own").await;
    press("ctrl+a ctrl+x ctrl+v").await.assert_ok();
    copy(&mut person, &web, "second").await;
    press("ctrl+v").await.assert_says("this session's tabs");
    assert_eq!(tab.js("subject.value").await, "ownown");
    tab.click("Copy link").await;
    press("ctrl+a ctrl+v").await.assert_ok();
    assert_eq!(tab.js("subject.value").await, "from the button");

    // A site that may read the clipboard does not read it for an agent.
    let grant = json!({"origin": format!("http://{}", web.site("a")), "permissions": ["clipboardReadWrite"]});
    person.send(None, "Browser.grantPermissions", grant).await;
    tab.script("await navigator.clipboard.readText()")
        .await
        .assert_says("cannot read the person's");
    let reading = "navigator['clip' + 'board'].readText().then(String, ({name}) => name)";
    assert_eq!(tab.js(reading).await, "NotAllowedError");
    tab.js(&format!(
        "onhashchange = async () => (window.late = await {reading})"
    ))
    .await;
    let screen = person.look_at(&web.url("a", "letter.html")).await;
    let between_calls = "location.hash = 'later'; new Promise(function look(end) { window.late ? end(late) : setTimeout(look, 10, end) })";
    assert_eq!(
        person.evaluate(&screen, between_calls).await,
        "NotAllowedError"
    );
    tab.js("subject.onclick = () => navigator['clip' + 'board'].readText().then(String, ({name}) => name).then((got) => (window.got = got))").await;
    tab.click("Subject").await;
    tab.until("window.got === 'NotAllowedError'").await;

    // It does for the person, when they use that tab.
    eventually("the person's own paste", async || {
        person.type_into(&screen, "subject", "mine").await;
        (person.evaluate(&screen, reading).await == "from the button").then_some(())
    })
    .await;

    let unasked = Tab::open(&Browser::shared(Mode::Headless)).await;
    unasked.go(&web.url("a", "letter.html")).await;
    let keys = json!({"action": "key", "text": "ctrl+v"});
    unasked.fails("computer", keys, "BRIDGE_SITES=ask").await;
}
