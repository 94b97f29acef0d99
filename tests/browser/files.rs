//! Files that go into a page and come out of one.

use serde_json::json;

use crate::rig::{Mode, Picture, Tab, host, visit};

mod downloads;
mod pictures;
mod uploads;

in_both_modes!(
    files_arrive_whole_up_to_ten_megabytes,
    a_screenshot_can_be_uploaded_or_dropped,
    files_go_through_whatever_opens_the_picker,
    a_recording_becomes_a_gif
);

async fn files_arrive_whole_up_to_ten_megabytes(mode: Mode) {
    let (tab, web) = visit(mode, "upload.html").await;
    let mut large = vec![0; 9_999_990];
    fastrand::Rng::with_seed(1).fill(&mut large);
    let sandbox = &tab.browser.sandbox;
    let paths = [
        sandbox.write("large.bin", &large),
        sandbox.write("small.txt", "small"),
    ];
    assert!(tab.click("Documents").await.contains("use file_upload"));
    tab.ok(
        "file_upload",
        json!({"ref": tab.find("Documents").await, "paths": paths}),
    )
    .await;
    let received = async |name: &str| {
        web.submissions
            .find(name, |(query, _)| query.starts_with(name))
            .await
            .1
    };
    assert!(received("large.bin").await == large);
    assert_eq!(received("small.txt&text/plain").await, "small");

    let hidden = tab.find("avatar").await;
    tab.fails(
        "file_upload",
        json!({"ref": hidden, "paths": [paths[1], paths[1]]}),
        "one file",
    )
    .await;
    tab.ok(
        "file_upload",
        json!({"ref": hidden, "paths": [sandbox.write("face.png", "face")]}),
    )
    .await;
    assert_eq!(received("face.png&image/png").await, "face");
    assert_eq!(web.submissions.len(), 3);
}

async fn a_screenshot_can_be_uploaded_or_dropped(mode: Mode) {
    let (tab, web) = visit(mode, "upload.html").await;
    let picture = tab.screenshot().await;
    let zone = picture.locate(0x00ff00).0;
    tab.ok(
        "upload_image",
        json!({"imageId": picture.id, "ref": tab.find("avatar").await, "filename": "set.jpg"}),
    )
    .await;
    tab.ok(
        "upload_image",
        json!({"imageId": picture.id, "coordinate": zone, "filename": "dropped.jpg"}),
    )
    .await;
    for name in ["set.jpg&image/jpeg", "dropped.jpg&image/jpeg"] {
        assert!(
            web.submissions
                .find(name, |(query, _)| query == name)
                .await
                .1
                == picture.bytes
        );
    }
    tab.fails(
        "upload_image",
        json!({"imageId": picture.id, "coordinate": [500, 300]}),
        "does not accept a drop",
    )
    .await;
    let stranger = Tab::open(&tab.browser).await;
    stranger
        .fails(
            "upload_image",
            json!({"imageId": picture.id, "coordinate": zone}),
            "no image",
        )
        .await;
}

async fn files_go_through_whatever_opens_the_picker(mode: Mode) {
    let (tab, web) = visit(mode, "detached-picker.html").await;
    let note = tab.browser.sandbox.write("picked.txt", "picked");
    let upload = async |query: &str, count: usize| {
        let arguments = json!({"ref": tab.find(query).await, "paths": vec![&note; count]});
        tab.call("file_upload", arguments).await
    };
    let result = upload("Attach", 1).await.assert_ok().text();
    assert!(!result.contains("No picker"), "{result}");
    assert!(upload("Attach", 2).await.assert_says("one file").is_error());
    assert_eq!(tab.js("log.join()").await, "picked.txt");

    // The picker that has no input is for secure pages alone, as those on loopback are.
    tab.go(&web.url("a", "pickers.html").replace(host("a"), "127.0.0.1"))
        .await;
    for query in ["Browse later", "Open", "Drop here"] {
        upload(query, 1).await.assert_ok();
        tab.until(&format!("log.at(-1) === '{query}: picked'"))
            .await;
    }
    let no_picker = upload("Help", 1).await;
    assert!(no_picker.assert_says("opened no file picker").is_error());
    assert!(
        upload("Terms", 1)
            .await
            .assert_says("did not take them")
            .is_error()
    );
    assert_eq!(
        tab.js("log.length + ' ' + (showOpenFilePicker === realPicker)")
            .await,
        "3 true"
    );
}

async fn a_recording_becomes_a_gif(mode: Mode) {
    let (tab, web) = visit(mode, "order.html?colour=ff0000").await;
    tab.ok("gif_creator", json!({"action": "start_recording"}))
        .await;
    tab.go(&web.url("a", "order.html?colour=0000ff")).await;
    tab.act("left_click", json!({"coordinate": [200, 200]}))
        .await;
    tab.ok("gif_creator", json!({"action": "stop_recording"}))
        .await;
    tab.go(&web.url("a", "order.html?colour=00ff00")).await;

    // The channel that is strongest on the ring that marks the click.
    let strongest = |bytes: &[u8]| -> Vec<_> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames = options
            .read_info(bytes)
            .unwrap()
            .into_iter()
            .map(Result::unwrap);
        frames
            .map(|frame| {
                let pixel = &frame.buffer[(140 * usize::from(frame.width) + 152) * 4..];
                ["red", "green", "blue"][(0..3).max_by_key(|channel| pixel[*channel]).unwrap()]
            })
            .collect()
    };
    let shown = tab.call("gif_creator", json!({"action": "export"})).await;
    assert_eq!(
        strongest(&Picture::bytes_of(&shown)),
        ["red", "blue", "red"]
    );
    let export = json!({"action": "export", "download": true, "filename": "tour", "options": {"showClickIndicators": false}});
    let saved = tab.ok("gif_creator", export).await;
    let path = saved.split(", as ").nth(1).unwrap();
    assert!(path.ends_with("/tour.gif"), "{saved}");
    assert_eq!(
        strongest(&std::fs::read(path).unwrap()),
        ["red", "blue", "blue"]
    );

    tab.fails(
        "gif_creator",
        json!({"action": "export", "download": true, "filename": "../up"}),
        "no folder",
    )
    .await;
    tab.ok("gif_creator", json!({"action": "clear"})).await;
    tab.fails("gif_creator", json!({"action": "export"}), "no recording")
        .await;
}
