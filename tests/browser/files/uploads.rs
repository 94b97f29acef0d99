//! Which files a page may get, and folders.

use serde_json::json;

use crate::rig::{Browser, Mode, Person, Tab, Web, host, visit};

in_both_modes!(folders_arrive_with_their_paths);

async fn folders_arrive_with_their_paths(mode: Mode) {
    let (tab, web) = visit(mode, "folders.html").await;
    tab.go(&web.url("a", "folders.html").replace(host("a"), "127.0.0.1"))
        .await;
    let sandbox = &tab.browser.sandbox;
    let files = [
        sandbox.write("trip/a.txt", "A"),
        sandbox.write("trip/day/b.txt", "B"),
    ];
    let (folder, loose) = (json!([files[0].parent()]), json!(files));
    for (control, paths, got) in [
        (
            "Album",
            &folder,
            "trip/a.txt|a.txt=A,trip/day/b.txt|b.txt=B",
        ),
        ("Album", &loose, "a.txt|a.txt=A,b.txt|b.txt=B"),
        ("Shelf", &folder, "/trip/a.txt=A,/trip/day/b.txt=B"),
        ("Shelf", &loose, "/a.txt=A,/b.txt=B"),
        ("Workspace", &folder, "trip>a.txt=A,trip>day>b.txt=B"),
    ] {
        tab.ok(
            "file_upload",
            json!({"ref": tab.find(control).await, "paths": paths}),
        )
        .await;
        tab.until("got.length === 2").await;
        assert_eq!(tab.js("got.splice(0).sort().join()").await, got);
    }
    let cover = tab.find("Cover").await;
    let history = sandbox.write("home/.zsh_history", "made up");
    for (paths, says) in [
        (folder, "takes no folder"),
        (json!([history]), "BRIDGE_SITES=ask"),
    ] {
        let refused = tab
            .call("file_upload", json!({"ref": cover, "paths": paths}))
            .await;
        refused.assert_outcome("not_sent").assert_says(says);
    }
    assert_eq!(tab.js("cover.files.length").await, "0");
}

#[tokio::test]
async fn the_person_is_asked_about_each_upload_of_a_file_that_is_not_the_agents() {
    let browser = Browser::start(Mode::Headless, &[("BRIDGE_SITES", "ask")], &[]);
    let (web, mut person) = (Web::serve().await, Person::at(&browser).await);
    let (tab, url) = (Tab::open(&browser).await, web.url("a", "folders.html"));
    tokio::join!(tab.go(&url), person.answer(host("a"), "Allow once"));
    let cover = tab.find("Cover").await;
    let upload = async |name: &str| {
        let path = browser.sandbox.write(name, "text");
        tab.call("file_upload", json!({"ref": cover, "paths": [path]}))
            .await
    };
    upload("tmp/own.txt").await.assert_ok();
    let (sent, ()) = tokio::join!(upload("home/taxes.pdf"), async {
        let window = person.question("home/taxes.pdf").await;
        person.reads(&window, host("a")).await;
        person.press(&window, "taxes.pdf", "Allow this").await;
    });
    sent.assert_ok();
    for name in ["home/taxes.pdf", "home/.config/gh/hosts.yml"] {
        let (refused, ()) = tokio::join!(upload(name), person.answer(name, "Refuse this"));
        refused.assert_outcome("not_sent").assert_says("said no");
    }
    assert_eq!(tab.js("got.join()").await, "|own.txt=text,|taxes.pdf=text");
}
