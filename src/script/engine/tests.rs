use serde_json::json;

use super::*;

/// Runs code whose steps give their own values back, but for those on the target `Gone`, which fail.
/// Gives what it printed and stepped through, and its end.
async fn run_within(
    code: &str,
    computing: Duration,
) -> (Vec<String>, Result<Option<String>, Thrown>) {
    let mut engine = Engine::start_within(code.to_owned(), &json!({"n": 2}), computing).unwrap();
    let mut seen = Vec::new();
    loop {
        match engine.next().await {
            Message::Print(line) => seen.push(line),
            Message::End(end) => return (seen, end),
            Message::Step {
                function,
                values,
                line,
            } => {
                let values = Value::from(values.unwrap());
                seen.push(format!("{function}{values}@{}", line.unwrap()));
                engine.answer(&match &values[0] {
                    gone if gone == "Gone" => json!({"error": "No match.", "outcome": "not_sent"}),
                    first => json!({"value": first}),
                });
            }
        }
    }
}

async fn run(code: &str) -> (Vec<String>, Result<Option<String>, Thrown>) {
    run_within(code, Duration::from_secs(600)).await
}

#[tokio::test]
async fn a_script_gives_what_it_returns_or_its_last_value() {
    for (code, value) in [
        ("return await click('a') + args.n // end", Some("a2")),
        (
            "const [a] = await Promise.all([click('a')]); ({a, m: new Set([1n]), n: 0/0})",
            Some(r#"{"a":"a","m":["1"],"n":"NaN"}"#),
        ),
        (
            "async function main() { await 0; return 7 }\nmain()",
            Some("7"),
        ),
        (
            "try { click('Gone') } catch (error) { return error.outcome }",
            Some("not_sent"),
        ),
        ("try { await (async () => click('Gone'))() } catch {}", None),
        (
            "table({headers: ['A', 'A', ''], rows: [['1', '2', '3', '4']]})",
            Some(r#"[{"A":"1","A 2":"2","Column 3":"3","Column 4":"4"}]"#),
        ),
        ("'\\ud800'", Some("\u{fffd}")),
    ] {
        assert_eq!(run(code).await.1, Ok(value.map(str::to_owned)), "{code}");
    }
    let (seen, _) =
        run("console.log('a', [1])\n\njs((n) => n, 5); click({ref: 'ref_1', line: 'x'})").await;
    assert_eq!(
        seen,
        [
            "a [1]",
            r#"js["((n) => n)(...[5])"]@3"#,
            r#"click["ref_1"]@3"#
        ]
    );
}

#[tokio::test]
async fn a_failure_gives_its_line_and_what_to_write() {
    for (code, steps, line, says) in [
        (
            "click('a')\nclick('Gone')\nclick('b')",
            2,
            Some(2),
            "No match.",
        ),
        ("click('a')\nreturn (1 +;", 0, Some(2), "SyntaxError"),
        ("click('a')\nif (1) {", 0, Some(2), "SyntaxError"),
        ("click('a')\nJSON.parse('{')", 1, Some(2), "SyntaxError"),
        (
            "\n['Gone'].forEach(async (target) => click(target))\nreturn 1",
            1,
            Some(2),
            "No match.",
        ),
        ("await page.goto('a')", 0, Some(1), "click('Ship in"),
        (
            "async (page) => { click('a') }",
            0,
            None,
            "never calls it. There is no Playwright",
        ),
        ("return document.title", 0, Some(1), "Write js("),
        ("const text = text()", 0, Some(1), "another name"),
        (
            "fill({Password: args.password}, 'Save')",
            0,
            Some(1),
            "\"Password\" is undefined",
        ),
        ("await new Promise(() => {})", 0, None, "never ends"),
        ("await import('fs')", 0, None, "could not load module"),
        ("throw 'no'", 0, None, "threw \"no\""),
        ("const deep = () => deep() + 1\ndeep()", 0, Some(1), "stack"),
        (
            "const all = []\nfor (;;) all.push(new ArrayBuffer(1 << 26))",
            0,
            Some(2),
            "out of memory",
        ),
    ] {
        let (seen, end) = run(code).await;
        let thrown = end.expect_err(code);
        assert!(thrown.message.contains(says), "{code}: {thrown:?}");
        assert_eq!((seen.len(), thrown.line), (steps, line), "{code}");
    }
}

#[tokio::test]
async fn no_code_computes_for_ever() {
    for code in [
        "for (;;) try { for (;;); } catch {} finally { continue }",
        "for (;;) try { await (async () => { for (;;); })() } catch {}",
        "const again = () => Promise.resolve().then(again); again()",
        "/^(a+)+$/.test('a'.repeat(64) + 'b')",
        "for (;;) print(1)",
        "Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1)",
        "throw {get name() { for (;;); }}",
    ] {
        let thrown = run_within(code, Duration::from_millis(100))
            .await
            .1
            .expect_err(code);
        assert!(thrown.message.contains("was stopped"), "{code}: {thrown:?}");
    }
}

#[tokio::test]
async fn dropping_the_engine_ends_a_script_that_catches_everything() {
    let code = "for (;;) try { click('a') } catch {}".to_owned();
    let mut engine = Engine::start_within(code, &json!({}), Duration::from_secs(3600)).unwrap();
    engine.next().await;
    let answers = engine.answers.clone();
    drop(engine);
    // The thread holds the other end for as long as it lives.
    while answers.send("{}".to_owned()).is_ok() {
        tokio::task::yield_now().await;
    }
}
