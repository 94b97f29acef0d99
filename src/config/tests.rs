use proptest::prelude::*;
use secrecy::ExposeSecret;

use super::*;

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn read(flags: Pairs, variables: Pairs, file: &str) -> Result<Settings, String> {
    let sources = Sources {
        flags: flags.iter().map(|&(k, v)| (k.into(), v.into())).collect(),
        variables: variables
            .iter()
            .map(|&(k, v)| (k.into(), v.into()))
            .collect(),
    };
    let layers = Layers {
        sources: &sources,
        path: Some("/etc/t/config.toml".into()),
        file: file::parse(file)?,
    };
    Settings::from_layers(&layers).map_err(|error| error.to_string())
}

fn error(flags: Pairs, variables: Pairs, file: &str) -> String {
    read(flags, variables, file).err().expect("an error")
}

#[test]
fn a_flag_wins_over_a_variable_and_a_variable_over_the_file() {
    let file = "wait = '3s'\nbrowser = 'file'\nsession = 'file'";
    let variables = [
        ("BRIDGE_WAIT", "2s"),
        ("BRIDGE_BROWSER", " variable "),
        ("BRIDGE_SESSION", " "),
        ("BRIDGE_TRANSPORT", "LOCAL\r"),
    ];
    let settings = read(&[("wait", "1s")], &variables, file).unwrap();
    assert_eq!(settings.wait, Duration::from_secs(1));
    assert_eq!(settings.browser.as_deref(), Some("variable"));
    assert_eq!(settings.session.as_deref(), Some("file"));
    assert_eq!(settings.transport, Transport::Local);
    assert_eq!(settings.call_timeout, Duration::from_secs(55));
}

#[test]
fn a_bad_value_is_named_with_its_source_and_what_is_allowed() {
    assert_eq!(
        error(&[], &[("BRIDGE_TRANSPORT", "lan")], ""),
        "BRIDGE_TRANSPORT (from the environment) is \"lan\"; allowed: local, cloud, auto"
    );
    let flag = error(&[("call_timeout", "0s")], &[], "");
    assert!(
        flag.contains("--call-timeout") && flag.contains("from 1ms to 1h"),
        "{flag}"
    );
    let file = error(&[], &[], "\n\nwait = 10");
    assert!(
        file.contains("config.toml, line 3") && file.contains("unit"),
        "{file}"
    );
}

#[test]
fn an_unknown_key_is_named_with_the_nearest_right_one() {
    for (wrong, right) in [
        ("transprot", "transport"),
        ("BRIDGE_URL", "url"),
        ("call-timeout", "call_timeout"),
    ] {
        assert_eq!(
            error(&[], &[], &format!("version = 1\n{wrong} = 'x'")),
            format!("line 2: unknown key `{wrong}`; did you mean `{right}`?")
        );
    }
}

#[test]
fn a_later_format_is_refused_before_its_keys_are() {
    assert!(error(&[], &[], "novel = 1\nversion = 2").contains("upgrade"));
}

#[test]
fn no_error_repeats_a_token() {
    for file in [
        "token = hunter2",
        "url = 'hunter2'",
        "url = 'wss://me:hunter2@b.test/'",
    ] {
        let error = error(&[], &[], file);
        assert!(
            error.contains("line 1") && !error.contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn a_token_crosses_plain_websocket_only_on_loopback_or_by_consent() {
    let with = |url, consent| {
        let variables = [
            ("BRIDGE_URL", url),
            ("BRIDGE_TOKEN", "t"),
            ("BRIDGE_ALLOW_PLAINTEXT", consent),
        ];
        read(&[], &variables, "").is_ok()
    };
    assert!(
        with("ws://localhost:1/r", "") && with("ws://[::1]/r", "") && with("wss://b.test/r", "")
    );
    assert!(!with("ws://b.test/r", "") && !with("ws://localhost.b.test/r", "false"));
    assert!(with("ws://b.test/r", "true"));
}

#[test]
fn the_stronger_of_a_token_and_a_token_file_is_used() {
    let token = |variables, file| {
        read(&[("url", "wss://b.test/r")], variables, file)
            .unwrap()
            .bridge
            .unwrap()
            .token
    };
    let from_variable = token(&[("BRIDGE_TOKEN", "t")], "token_file = 'f'").unwrap();
    assert_eq!(from_variable.read().unwrap().expose_secret(), "t");
    let from_file = token(&[("BRIDGE_TOKEN_FILE", "f")], "token = 't'");
    assert!(matches!(from_file, Some(Token::File(path)) if path.as_os_str() == "f"));
}

#[test]
fn off_overrides_sharing_in_the_file() {
    let file = "share_url = 'wss://b.test/r'";
    assert!(read(&[], &[], file).unwrap().share.is_some());
    assert!(
        read(&[], &[("BRIDGE_SHARE_URL", "Off")], file)
            .unwrap()
            .share
            .is_none()
    );
}

#[test]
fn a_path_in_the_file_is_relative_to_the_file() {
    let settings = read(&[], &[], "ca_file = 'ca.pem'\nchrome_path = 'chromium'").unwrap();
    assert_eq!(settings.network.ca_file, Some("/etc/t/ca.pem".into()));
    assert_eq!(settings.chrome_path, Some("chromium".into()));
}

#[test]
fn an_edit_keeps_comments_order_and_line_ends() {
    let old = "# mine\r\nurl = 'a'\r\n# why\r\nwait = '1s' # short\r\n";
    let changes = [("url", None), ("wait", Some("2s")), ("session", Some("s"))];
    assert_eq!(
        file::edited(old, &changes).unwrap(),
        "# mine\r\n# why\r\nwait = \"2s\" # short\r\nsession = \"s\"\r\n"
    );
}

proptest! {
    #[test]
    fn any_text_written_to_the_file_stays_that_text(text: String) {
        let edited = file::edited("version = 1\n", &[("session", Some(&text))]).unwrap();
        let entries = file::parse(&edited).unwrap();
        prop_assert_eq!(entries.len(), 1);
        prop_assert_eq!(&entries["session"].0, &text);
    }

    #[test]
    fn any_value_is_taken_or_refused_by_name(key in 0..keys::KEYS.len(), text in ".*|[0-9]{1,24} ?[a-z]{0,3}") {
        let variable = keys::variables(keys::KEYS[key].name).remove(0);
        if let Err(error) = read(&[], &[(&variable, &text)], "") {
            prop_assert!(error.starts_with(&variable), "{}", error);
        }
    }

    #[test]
    fn any_file_is_read_or_refused_by_line(text in "([a-z_]{0,8}|[ =\"'\\[\\]#.\n]|.){0,30}") {
        if let Err(error) = file::parse(&text) {
            prop_assert!(error.starts_with("line "), "{}", error);
        }
    }
}
