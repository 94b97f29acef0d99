//! The debugging tools from a script, on a browser that is reached only through a bridge.

use serde_json::json;

use super::assert_in_order;
use crate::rig::{Browser, Mode, Tab, Web};
use kit::{Bridge, Sandbox};

#[tokio::test]
async fn each_tool_works_from_a_script_over_the_bridge() {
    let (web, sandbox) = (Web::serve().await.secure(), Sandbox::new());
    let bridge = Bridge::start(sandbox.bridge()).await;
    let url = bridge.url();
    let shared = [
        ("BRIDGE_SHARE_UNSEALED", "true"),
        ("BRIDGE_SHARE_URL", &url),
        ("BRIDGE_SITES", "allow"),
    ];
    let browser = Browser::start(Mode::Headless, &shared, &["--enable-features=WebMCP"]);
    let relay = sandbox.relay().envs(&[
        ("BRIDGE_URL", url.as_str()),
        ("BRIDGE_TRANSPORT", "cloud"),
        ("BRIDGE_WAIT", "50s"),
    ]);
    let tab = Tab::open_with(&browser, relay).await;
    tab.go(&web.url("a", "debugging/tools.html")).await;
    let code = "
        call('mock_request', {urlPattern: '/api', body: {from: 'a mock'}})
        return [
            js('fetch(\"/api\").then((response) => response.json())').from,
            call('javascript_tool', {ref: 'Go', text: 'element.form.method'}),
            call('inspect', {ref: 'Go'}),
            call('page_tools', {name: 'greet'}),
            call('measure_page', {}),
        ].join('\\n')";
    let reply = tab.agent.call("run_script", json!({"code": code})).await;
    assert_in_order(
        &reply.assert_ok().text(),
        &[
            "a mock\npost\n",
            "Nothing hides",
            "It answered: \"Hello\"",
            "First byte: ",
        ],
    );
}
