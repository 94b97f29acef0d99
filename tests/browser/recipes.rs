//! The recipes of the docs and the README's script, read out of those pages and run on `fixtures/shop`.

use axum::Router;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use axum::routing::post;

use crate::rig::{Browser, Mode, repository};
use kit::{Journal, Pages};

/// Where the pages say that the shop is.
const SHOWN_SITE: &str = "localhost:3000";

/// The text of each code block in this language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Leaves out the numbers of refs and requests, which depend on all that the tab has loaded before.
fn unnumbered(text: &str) -> String {
    let mut kept = String::new();
    for mark in text.trim_end().chars() {
        if !(mark.is_ascii_digit() && (kept.ends_with("ref_") || kept.ends_with("req_"))) {
            kept.push(mark);
        }
    }
    kept
}

/// Saves each script under the name in its first comment, and types the commands that begin with `start`.
/// Gives those that did not print what the page shows.
async fn follow(page: &str, start: &str, browser: &Browser, site: &str) -> Vec<String> {
    let page = std::fs::read_to_string(repository().join(page)).unwrap();
    let project = browser.sandbox.folder("recipes");
    for script in blocks(&page, "js") {
        let name = script.lines().next().unwrap().strip_prefix("// ").unwrap();
        std::fs::write(project.join(name), script.replace(SHOWN_SITE, site)).unwrap();
    }
    let programs = kit::binary().with_file_name("");
    let examples = blocks(&page, "console")
        .flat_map(|block| block.trim_start_matches("$ ").split("\n$ "))
        .filter(|example| example.starts_with(start));
    let mut wrong = Vec::new();
    for example in examples {
        let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
        let shell = browser
            .sandbox
            .program("/bin/bash")
            .args(["-o", "pipefail", "-c", &line.replace(SHOWN_SITE, site)])
            .env("PATH", format!("{}:/usr/bin:/bin", programs.display()))
            .env("BRIDGE_SOCKET_DIR", &browser.sockets)
            .current_dir(&project);
        let output = shell.output().await;
        let printed = output.stdout.replace(site, SHOWN_SITE);
        if output.code != Some(0) || unnumbered(&printed) != unnumbered(shown) {
            wrong.push(format!("$ {line}\n{printed}stderr: {}", output.stderr));
        }
    }
    wrong
}

#[tokio::test]
async fn the_recipes_do_their_jobs_and_print_what_the_docs_show() {
    let posted = Journal::default();
    let received = posted.clone();
    let api = async move |Path(name): Path<String>, body: String| {
        received.push(format!("{name} {body}"));
        match name.as_str() {
            "login" => Redirect::to("/orders.html").into_response(),
            _ => ().into_response(),
        }
    };
    let routes = Router::new().route("/api/{name}", post(api));
    let shop = Pages::serve_with(repository().join("fixtures/shop"), routes).await;
    let site = shop.addr().to_string();
    let browser = Browser::shared(Mode::Headless);

    let mut wrong = follow("docs/recipes.md", "", &browser, &site).await;
    wrong.extend(follow("README.md", "tabrelay run", &browser, &site).await);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(
        posted.all(),
        [
            "login email=ada%40example.com&password=opensesame",
            "customers name=Hooli&country=Peru&since=2031-03-09&news=on",
            // The job and its replay. The mocked request never comes.
            "ship 1042",
            "ship 1042",
            // The README's script.
            "ship 1041",
            "ship 1043",
        ]
    );
}
