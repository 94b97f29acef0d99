//! What the checks stand on: a browser, a web server, an agent's tab, and the person at the screen.

mod browser;
mod person;
mod picture;
mod tab;
mod web;

pub use browser::{Browser, Mode};
pub use person::{Person, Screen};
pub use picture::Picture;
pub use tab::{Tab, listed_tabs};
pub use web::{Web, host, repository};

/// A tab of a new session in the shared browser, showing one of the fixture pages.
pub async fn visit(mode: Mode, page: &str) -> (Tab, Web) {
    visit_on(Web::serve().await, mode, page).await
}

/// Like `visit`, on a site that is never secure, and so has no service worker.
pub async fn visit_plain(mode: Mode, page: &str) -> (Tab, Web) {
    visit_on(Web::serve().await.plain(), mode, page).await
}

async fn visit_on(web: Web, mode: Mode, page: &str) -> (Tab, Web) {
    let tab = Tab::open(&Browser::shared(mode)).await;
    tab.go(&web.url("a", page)).await;
    (tab, web)
}

/// With the variable `LIVED_IN` set, every browser has a password manager, and every site a service worker.
fn is_lived_in() -> bool {
    std::env::var_os("LIVED_IN").is_some()
}
