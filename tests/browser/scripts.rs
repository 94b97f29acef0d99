//! Scripts and the shell's verbs on real pages.

use serde_json::{Value, json};

use crate::rig::{Browser, Mode, Tab, Web};

mod jobs;

in_both_modes!(
    a_script_gets_whole_values_and_answers_its_own_dialogs,
    a_session_is_exported_and_replayed_until_a_target_is_unclear,
    the_shell_does_a_job_with_data_on_stdout,
);

async fn a_script_gets_whole_values_and_answers_its_own_dialogs(mode: Mode) {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(mode)).await;
    let args = json!({"page": web.url("scripted", "dialogs.html")});
    let values = "open(args.page)
        const values = ['7', 7, null, {a: ['b']}].map((value) => js((same) => same, value))
        const many = js(() => Array.from({length: 50000}, (_, n) => ({n})))
        js(() => void document.body.appendChild(document.createElement('p')).append('word '.repeat(40000) + 'end'))
        return [...values, many.at(-1), text().includes('word end'), js(`'x'.repeat(300000)`).length, tabs().map((tab) => tab.current)]";
    assert_eq!(
        tab.returned(values, args).await,
        json!(["7", 7, null, {"a": ["b"]}, {"n": 49_999}, true, 300_000, [true]])
    );

    let unanswered = "click(find('Erase')[0]); text()";
    tab.run(unanswered, Value::Null)
        .await
        .assert_says("text: A dialog is open")
        .assert_says("Erase all?");
    let answered =
        "dialog('accept'); click(find('Rename')[0]); dialog('accept', 'Elm'); return js('log')";
    assert_eq!(
        tab.returned(answered, Value::Null).await,
        json!([true, "Elm"])
    );
}

#[tokio::test]
async fn a_new_page_is_listed_only_where_the_script_ends_on_it() {
    let web = Web::serve().await;
    let tab = Tab::open(&Browser::shared(Mode::Headless)).await;
    let args = json!({"page": web.url("a", "dispatch.html")});
    let ended = tab.run("open(args.page)", args.clone()).await;
    let ended = ended.assert_says("Ran 1 step.").text();
    assert!(
        ended.contains("The page begins:\n") && ended.contains("textbox \"Clerk\" [ref_"),
        "{ended}"
    );
    assert!(!ended.contains("read()"), "{ended}");

    let passed = tab.run("print(open(args.page)); click('Express')", args);
    let passed = passed.await.assert_says("read() gives the new page").text();
    assert!(!passed.contains("Clerk"), "{passed}");

    let announce = "js(`document.body.innerHTML = '<button onclick=said.append(7)>Go</button><p role=status id=said>'`)";
    let awaited = format!("{announce}; click('Go'); wait('7')");
    let awaited = tab.run(&awaited, Value::Null).await;
    assert_eq!(awaited.text().trim(), "Ran 3 steps.");
}

async fn a_session_is_exported_and_replayed_until_a_target_is_unclear(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::shared(mode));
    let (tab, page) = (Tab::open(&browser).await, web.url("a", "dispatch.html"));
    tab.go(&page).await;
    tab.fill("Clerk textbox", "O'Neil").await;
    tab.fill("Passphrase textbox", "open sesame").await;
    tab.click("Ship Birch").await;
    tab.click("Ship Alder").await;
    let script = tab.agent.call("export_script", json!({})).await;
    let script = script.assert_ok().text();
    assert!(
        !script.contains("sesame") && !script.contains("ref_"),
        "{script}"
    );

    // The rows come in another order, and then with a twin.
    let fresh = Tab::open(&browser).await;
    let with_rows = |rows: &str| script.replace(&page, &format!("{page}?{rows}"));
    let args = json!({"password": "another one"});
    let (birch, alder) = ("Birch O'Neil another one", "Alder O'Neil another one");
    let unarmed = fresh.run(&script, Value::Null).await;
    unarmed
        .assert_outcome("not_sent")
        .assert_says("Give password");
    fresh
        .run(&with_rows("Cedar,Birch,Alder"), args.clone())
        .await
        .assert_ok();
    assert_eq!(fresh.js("shipped").await, json!([birch, alder]).to_string());
    for rows in ["Alder,Birch,Alder", "Birch,Cedar"] {
        let stopped = fresh.run(&with_rows(rows), args.clone()).await;
        assert!(stopped.assert_says("failed in line 6").is_error());
        assert_eq!(fresh.js("shipped").await, json!([birch]).to_string());
    }
}

async fn the_shell_does_a_job_with_data_on_stdout(mode: Mode) {
    let (web, browser) = (Web::serve().await, Browser::shared(mode));
    let project = browser.sandbox.folder("dispatch");
    let shell = async |args: &[&str], code| {
        let output = browser.tabrelay(args).current_dir(&project).output().await;
        assert_eq!(output.code, Some(code), "{args:?}: {output:?}");
        output
    };
    shell(&["open", &web.url("a", "dispatch.html?Alder,=1+1")], 0).await;
    let fields = ["fill", "Clerk=Ada", "Passphrase=a=b", "Express=true"];
    shell(
        &[&fields[..], &["--submit", "Ship in \"Alder\""]].concat(),
        0,
    )
    .await;
    assert_eq!(
        shell(&["eval", "shipped[0]"], 0).await.stdout,
        "Alder Ada a=b express\n"
    );
    let table = shell(&["table"], 0).await.stdout.replace('\r', "");
    assert_eq!(
        table,
        "Customer,State,Action\nAlder,Shipped,Ship\n'=1+1,Open,Ship\n"
    );

    let unclear = shell(&["click", "Ship"], 1).await;
    assert!(
        unclear.stdout.is_empty() && unclear.stderr.contains("Alder"),
        "{unclear:?}"
    );
    assert_eq!(shell(&["find", "zebra"], 1).await.stdout, "");
    let picture = shell(&["screenshot"], 0).await.stdout;
    assert!(
        std::path::Path::new(picture.trim_end()).is_file(),
        "{picture}"
    );
    for args in [
        &["type", "Clerk", " Byron"][..],
        &["key", "Backspace"],
        &["hover", "Express"],
        &["scroll", "Clerk"],
        &["wait", "Shipped", "--address", "dispatch"],
    ] {
        shell(args, 0).await;
    }
    assert!(shell(&["read"], 0).await.stdout.contains("Ada Byro\""));
    assert!(shell(&["text"], 0).await.stdout.contains("Shipped"));
    shell(
        &["fill", "Clerk=Bo", "Nowhere=1", "Passphrase=never set"],
        1,
    )
    .await;
    let script = shell(&["call", "export_script"], 0).await.stdout;
    assert!(script.starts_with("if (!('password' in args))"), "{script}");
    assert!(
        !script.contains("a=b") && !script.contains("never set"),
        "{script}"
    );
    shell(&["close"], 0).await;
    assert_eq!(shell(&["tabs"], 0).await.stdout, "");
}
