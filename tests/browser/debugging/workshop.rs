//! A Vite and React application with planted faults, `fixtures/workshop`. One call has to name each cause.

use serde_json::{Value, json};

use super::assert_in_order;
use crate::rig::{Browser, Mode, Tab, repository};
use kit::{Launch, Port, Sandbox, eventually};

fn vite(sandbox: &Sandbox, command: &str) -> Launch {
    sandbox
        .program("node")
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("WORKSHOP_SCRATCH", sandbox.folder("workshop"))
        .arg(repository().join("fixtures/node_modules/vite/bin/vite.js"))
        .arg(command)
        .arg(repository().join("fixtures/workshop"))
        .args(["--configLoader", "native"])
}

/// A background tab that shows the application, and the server, which ends when it is dropped.
async fn open(server: Launch) -> (Tab, impl Sized) {
    let port = Port::reserve();
    let number = port.addr.port().to_string();
    let server = server
        .args(["--host", "127.0.0.1", "--strictPort", "--port", &number])
        .spawn();
    eventually("Vite to listen", async || {
        tokio::net::TcpStream::connect(port.addr).await.ok()
    })
    .await;
    let tab = Tab::open(&Browser::shared(Mode::Headed)).await;
    // Other checks resize the shared window, and the browser excuses a shift that follows a resize.
    tab.ok("resize_window", json!({"width": 900, "height": 600}))
        .await;
    tab.go(&format!("http://{}/", port.addr)).await;
    tab.until("document.querySelector('.offer') !== null").await;
    (tab, (server, port))
}

async fn inspect(tab: &Tab, query: &str, properties: Value) -> String {
    let arguments = json!({"ref": tab.find(query).await, "properties": properties});
    tab.ok("inspect", arguments).await
}

fn figure(report: &str, name: &str) -> f64 {
    let (_, after) = report.split_once(name).expect(report);
    after.split(' ').next().unwrap().parse().expect(report)
}

/// `folder` is how the source map names the folder of the sources.
async fn faults_in_scripts_name_their_source(tab: &Tab, folder: &str) {
    assert_in_order(
        &tab.click("Print").await,
        &["out of paper", &format!("({folder}App.jsx:11:")],
    );
    tab.click("Add up").await;
    let console = eventually("the worker to throw", async || {
        let console = tab.ok("read_console_messages", json!({})).await;
        console.contains("reading 'price'").then_some(console)
    })
    .await;
    assert_in_order(
        &console,
        &[
            "RangeError: out of paper",
            &format!("({folder}App.jsx:11:"),
            "[info] adding up 2 items",
            "reading 'price'",
            &format!("({folder}totals.js:4:15)"),
        ],
    );
    assert_eq!(console.matches("adding up").count(), 1, "{console}");

    let listed = tab
        .ok("read_network_requests", json!({"urlPattern": "for=totals"}))
        .await;
    assert_in_order(&listed, &["/api/stock?for=totals 503"]);
    let name = listed.split(['[', ']']).nth(1).unwrap();
    let whole = tab
        .ok("read_network_requests", json!({"request_id": name}))
        .await;
    assert_in_order(&whole, &["Response headers:", "application/json"]);
}

#[tokio::test]
async fn a_minified_build_is_traced_to_its_source() {
    let sandbox = Sandbox::new();
    let built = vite(&sandbox, "build").output().await;
    assert_eq!(built.code, Some(0), "{built:?}");
    let (tab, _server) = open(vite(&sandbox, "preview")).await;
    // The map gives the way from the build to the sources, which leaves out the folders that the two share.
    let (build, sources) = (sandbox.folder("workshop"), repository());
    let shared = build.ancestors().find(|one| sources.starts_with(one));
    let own = sources.strip_prefix(shared.unwrap()).unwrap();
    let folder = format!("/{}/fixtures/workshop/src/", own.display());
    faults_in_scripts_name_their_source(&tab, &folder).await;
}

#[tokio::test]
async fn one_call_names_each_planted_fault() {
    let sandbox = Sandbox::new();
    let (tab, _server) = open(vite(&sandbox, "dev").env("WORKSHOP_CSS_MAPS", "true")).await;

    assert_in_order(
        &inspect(&tab, "Save button", json!([])).await,
        &[
            "button.primary \"Save\" [ref_",
            "Nothing hides, covers or disables it.",
            "set by .toolbar button { background: var(--muted) } at ",
            "/src/app.css:8\n  --muted is set by :root { --muted: var(--grey) } at ",
            "/src/theme.css:3\n  --grey is set by :root { --grey: #888888 } at ",
            "/src/theme.css:2\n  overrides .primary { background-color: blue } at ",
            "/src/app.css:4\n",
        ],
    );
    assert_in_order(
        &inspect(&tab, "Pay button", json!([])).await,
        &[
            "Covered by div.veil [ref_",
            "position: absolute",
            "/src/app.css:25\n  z-index: 5",
        ],
    );

    faults_in_scripts_name_their_source(&tab, "/src/").await;

    let failing = tab.click("Check stock").await;
    assert_in_order(&failing, &["Failed requests:", "/api/stock", "503"]);
    let stocked = json!({"urlPattern": "/api/stock", "body": {"count": 12}});
    tab.ok("mock_request", stocked).await;
    let mocked = tab.click("Check stock").await;
    assert_in_order(&mocked, &["12 in stock", "Mocked: GET http"]);
    tab.ok("mock_request", json!({"clear": true})).await;

    let report = tab.ok("measure_page", json!({})).await;
    assert!(report.len() < 1500, "{report}");
    assert_in_order(
        &report,
        &[
            "Layout shift: ",
            "probably because of aside.offer \"Sale\" [ref_",
        ],
    );
    assert_in_order(&report, &["Largest paint: ", "h1 \"Hand tools"]);
    assert_in_order(&report, &["The heaviest:\n  [req_", "react-dom"]);
    assert!(figure(&report, "The longest took ") >= 150.0, "{report}");
    let library: Value = serde_json::from_str(&tab.js("JSON.stringify(vitals)").await).unwrap();
    for (name, theirs, rounding) in [
        ("First byte: ", "TTFB", 0.5),
        ("Largest paint: ", "LCP", 0.5),
        ("Layout shift: ", "CLS", 0.0005),
    ] {
        let theirs = library[theirs].as_f64().unwrap();
        let apart = (figure(&report, name) - theirs).abs();
        assert!(theirs > 0.0 && apart <= rounding, "{library}\n{report}");
    }
}

#[tokio::test]
async fn without_maps_a_line_is_marked_as_compiled() {
    let sandbox = Sandbox::new();
    let (tab, _server) = open(vite(&sandbox, "dev")).await;
    assert_in_order(
        &inspect(&tab, "Save button", json!(["backgroundColor"])).await,
        &[
            "background-color: rgb(136, 136, 136)",
            "/workshop/src/app.css:",
            " (compiled)\n",
            "css.devSourcemap",
        ],
    );
}
