//! `wait_for`.

use serde_json::json;

use crate::rig::{Mode, Person, visit};

in_both_modes!(waiting_ends_when_the_page_gets_there_and_says_what_changed);

async fn waiting_ends_when_the_page_gets_there_and_says_what_changed(mode: Mode) {
    let (tab, web) = visit(mode, "shop.html?waiting").await;
    tab.js("document.body.innerHTML = '<p>Working</p><p hidden>Job done</p><button disabled>Next</button>'").await;
    let next = tab.find("Next").await;
    for (mut condition, words) in [
        (json!({"text": "Job done"}), "is not on the page"),
        (json!({"text_gone": "Working"}), "still on the page"),
        (
            json!({"text": "Working", "url": "controls"}),
            "URL does not contain",
        ),
        (json!({"ref": next}), "hidden or disabled"),
        (json!({}), "Give text"),
    ] {
        condition["timeout"] = 0.1.into();
        tab.fails("wait_for", condition, words).await;
    }

    // The page changes only once the call has begun to watch it.
    let mut person = Person::at(&tab.browser).await;
    let page = person.look_at(&web.url("a", "shop.html?waiting")).await;
    let count_looks = format!(
        "globalThis.looks ??= {{}}; looks[{id}] = 0;
        {{
            const send = chrome.debugger.sendCommand;
            chrome.debugger.sendCommand = (target, method, params) => {{
                if (target.tabId === {id} && params?.arguments?.[1]?.value === 'sighting') looks[{id}] += 1;
                return send(target, method, params);
            }};
        }}",
        id = tab.id
    );
    person.browser(&count_looks).await;
    let all = json!({"text": "job  DONE", "text_gone": "Working", "ref": next, "timeout": 40});
    let waiting = tab.call("wait_for", all);
    person.until(&format!("looks[{}] > 2", tab.id)).await;
    let finish = "const [working, done, next] = document.body.children; working.remove(); done.hidden = next.disabled = false";
    person.evaluate(&page, finish).await;
    let result = waiting.await.assert_ok().text();
    let (_, report) = result.split_once('\n').unwrap();
    assert!(report.contains("Job done"), "{result}");

    let waiting = tab.call("wait_for", json!({"url": "nested.html", "timeout": 40}));
    person
        .evaluate(
            &page,
            &format!("location = {:?}", web.url("b", "nested.html")),
        )
        .await;
    waiting.await.assert_ok();
    let framed = web.url("c", "shop.html");
    tab.js(&format!("setTimeout(() => document.body.append(Object.assign(document.createElement('iframe'), {{src: {framed:?}}})))")).await;
    tab.ok("wait_for", json!({"text": "Gift wrap", "timeout": 40}))
        .await;
    tab.fails("wait_for", json!({"ref": next}), "stale").await;
}
