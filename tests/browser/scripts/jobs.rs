//! Whole jobs in real applications, each one script from `fixtures/jobs`, and judged by the application's own data.
//!
//! Gitea and JupyterLab have to be installed first, so `scripts/system/apps` runs their checks.

use std::fs;

use bytes::Bytes;
use http_body_util::{BodyExt, Empty};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Tab, Web, repository};
use kit::{Port, Process, Sandbox, eventually};

fn job(name: &str) -> String {
    let code = fs::read_to_string(repository().join("fixtures/jobs").join(name)).unwrap();
    assert!(!code.contains("css=") && !code.contains("js("), "{code}");
    code
}

async fn wide_tab() -> Tab {
    let tab = Tab::open(&Browser::shared(Mode::Headless)).await;
    tab.ok("resize_window", json!({"width": 1280, "height": 900}))
        .await;
    tab
}

/// An application on loopback, as the script of this name serves it.
struct App {
    _server: Process,
    site: String,
    folder: tempfile::TempDir,
}

impl App {
    async fn start(sandbox: &Sandbox, name: &str, health: &str) -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), Port::reserve());
        let script = sandbox.program(repository().join("scripts").join(name));
        let server = script.arg(folder.path()).arg(port.addr.port().to_string());
        let app = Self {
            _server: server.spawn(),
            site: format!("http://{}", port.addr),
            folder,
        };
        eventually(name, async || app.get(health).await).await;
        app
    }

    /// Asks as Gitea's user, `ada`. JupyterLab takes anyone.
    async fn get(&self, path: &str) -> Option<String> {
        let request = http::Request::get(format!("{}{path}", self.site))
            .header("authorization", "Basic YWRhOmFuYWx5dGljYWwtZW5naW5l")
            .body(Empty::<Bytes>::new());
        let client = Client::builder(TokioExecutor::new()).build_http();
        let response = client.request(request.unwrap()).await.ok()?;
        let is_success = response.status().is_success();
        let body = response.into_body().collect().await.ok()?.to_bytes();
        is_success.then(|| String::from_utf8_lossy(&body).into_owned())
    }

    /// Waits until a file of the application holds `words`.
    async fn saves(&self, file: &str, words: &str) -> String {
        let path = self.folder.path().join(file);
        let read = async || {
            fs::read_to_string(&path)
                .ok()
                .filter(|text| text.contains(words))
        };
        eventually(file, read).await
    }
}

#[tokio::test]
#[ignore = "scripts/system/apps runs it"]
async fn a_repository_and_its_issues_are_made_in_gitea() {
    let sandbox = Sandbox::new();
    let (gitea, tab) = tokio::join!(App::start(&sandbox, "gitea", "/api/healthz"), wide_tab());
    let args = json!({"site": gitea.site, "password": "analytical-engine"});
    let left_open = tab.returned(&job("gitea.js"), args).await;
    assert_eq!(left_open, json!(["Add a printer"]));

    let get = async |path: &str| {
        let answer = gitea.get(&format!("/api/v1/repos/ada/engine{path}")).await;
        answer.unwrap_or_else(|| panic!("Gitea has no {path}"))
    };
    let json = async |path| serde_json::from_str::<Value>(&get(path).await).unwrap();
    let made = json("").await;
    assert_eq!(
        json!([made["private"], made["description"]]),
        json!([true, "Notes on the engine"])
    );
    assert!(get("/raw/LICENSE").await.starts_with("MIT License"));
    assert!(get("/raw/.gitignore").await.starts_with("# ---> Rust\n"));
    let issues = json("/issues?state=all").await;
    let issues = issues.as_array().unwrap().iter().map(|issue| {
        let labels = issue["labels"].as_array().unwrap().iter();
        let labels = Vec::from_iter(labels.map(|label| &label["name"]));
        let body = issue["body"].as_str().unwrap().replace('\r', "");
        json!([issue["title"], body, labels, issue["state"]])
    });
    #[rustfmt::skip]
    assert_eq!(Value::from_iter(issues), json!([
        ["Add a printer", "Seen in:\n- the enhancement list", ["enhancement"], "open"],
        ["The mill jams", "Seen in:\n- the bug list", ["bug"], "closed"],
    ]));
    let comments = json("/issues/1/comments").await;
    assert_eq!(
        json!([comments[0]["body"], comments[1]]),
        json!(["Oiled it.", null])
    );

    let exported = tab.agent.call("export_script", json!({})).await;
    let exported = exported.assert_says("args.password").text();
    assert!(!exported.contains("analytical-engine"), "{exported}");
}

#[tokio::test]
#[ignore = "scripts/system/apps runs it"]
async fn a_notebook_is_computed_and_saved_in_jupyterlab() {
    let sandbox = Sandbox::new();
    let (jupyter, tab) = tokio::join!(App::start(&sandbox, "jupyter", "/api"), wide_tab());
    let table = "name,n\nä,40\nb,2\n";
    let args =
        json!({"site": jupyter.site, "table": tab.browser.sandbox.write("tmp/sales.csv", table)});
    tab.run(&job("jupyterlab.js"), args).await.assert_ok();

    assert_eq!(jupyter.saves("files/sales.csv", "b,2").await, table);
    let notebook = jupyter.saves("files/Sales.ipynb", "42042").await;
    let cell = &serde_json::from_str::<Value>(&notebook).unwrap()["cells"][0];
    let source = [
        "import csv\n",
        "rows = csv.DictReader(open(\"sales.csv\"))\n",
        "sum(int(row[\"n\"]) for row in rows) * 1001",
    ];
    assert_eq!(cell["source"], json!(source));
    assert_eq!(cell["outputs"][0]["data"]["text/plain"], json!(["42042"]));
    let theme = "settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings";
    jupyter.saves(theme, r#""theme": "JupyterLab Dark""#).await;
}

#[tokio::test]
async fn accounts_are_read_sorted_and_shipped_in_ag_grid() {
    let (web, tab) = tokio::join!(Web::serve(), wide_tab());
    let args = json!({"page": web.url("a", "ag-grid.html?rows=130&page=50")});
    let rows = tab.returned(&job("ag-grid.js"), args).await;

    let own = "return js(() => ({
        rows: records.map((record) => Object.fromEntries([['Action', 'Ship'], ...Object.entries(record)].map(
            ([field, value]) => [field[0].toUpperCase() + field.slice(1), String(value)]))),
        lowest: records.toSorted((a, b) => a.balance - b.balance).slice(0, 3).map(({id}) => id),
        shipped,
    }))";
    let own = tab.returned(own, Value::Null).await;
    assert_eq!(rows, own["rows"]);
    assert_eq!(own["shipped"], own["lowest"]);
}
