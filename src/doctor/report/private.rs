//! Taking out of a report's line what a person would not paste in public.
//!
//! A line can quote a path, a setting's bad value, or another program's last words. A path gets `~` and
//! `$USER`, so that it still works in a shell.

use std::path::{MAIN_SEPARATOR, Path};

use crate::net::socket::STOCK_PREFIX;

const HIDDEN: &str = "[hidden]";

pub(super) struct PrivateWords {
    homes: Vec<String>,
    users: Vec<String>,
}

impl PrivateWords {
    pub(super) fn of_this_user() -> Self {
        let home = dirs::home_dir().filter(|home| home.parent().is_some());
        let homes = [
            home.as_deref().and_then(|home| home.canonicalize().ok()),
            home,
        ];
        let as_text = |home: &Path| {
            home.to_string_lossy()
                .trim_end_matches(MAIN_SEPARATOR)
                .to_owned()
        };
        let users = ["USER", "LOGNAME", "USERNAME"]
            .into_iter()
            .flat_map(std::env::var);
        Self {
            homes: homes.iter().flatten().map(|home| as_text(home)).collect(),
            // Everybody has this name, and messages use it as a word.
            users: users
                .filter(|user| !user.is_empty() && user != "root")
                .collect(),
        }
    }

    pub(super) fn remove_from(&self, text: &str) -> String {
        let mut text = text.replace(char::is_control, " ");
        for home in &self.homes {
            text = replace_whole(&text, home, "~", |_| true);
        }
        for user in &self.users {
            text = replace_whole(&text, user, "$USER", |before| {
                before.ends_with(std::path::is_separator)
            });
        }
        let is_gap = |letter: char| letter.is_whitespace() || "\"'`(),;".contains(letter);
        let words = text.split_inclusive(is_gap).map(|piece| {
            let word = piece.trim_end_matches(is_gap);
            public_part(word) + &piece[word.len()..]
        });
        words.collect()
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || "-_".contains(letter)
}

/// Replaces `old` where no name runs on into it or from it, and the text before it `fits`.
fn replace_whole(text: &str, old: &str, new: &str, fits: impl Fn(&str) -> bool) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        let (before, after) = (&text[..at], &text[at + old.len()..]);
        if fits(before) && !before.ends_with(is_in_a_name) && !after.starts_with(is_in_a_name) {
            result += &text[copied..at];
            result += new;
            copied = at + old.len();
        }
    }
    result + &text[copied..]
}

fn public_part(word: &str) -> String {
    // A URL can hold a password before its host, and a room or a key after it.
    if let Some((scheme, rest)) = word
        .split_once("://")
        .filter(|(scheme, _)| !scheme.starts_with("chrome"))
    {
        let rest = rest.rsplit('@').next().unwrap_or_default();
        let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // `wss://HOST/chrome/ROOM` is advice.
        return if host == "HOST" {
            word.to_owned()
        } else {
            format!("{scheme}://{host}")
        };
    }
    if let Some((before, name)) = word.split_once(STOCK_PREFIX) {
        let rest = name.trim_start_matches(|letter| is_in_a_name(letter) || ".@".contains(letter));
        return format!("{before}{STOCK_PREFIX}$USER{rest}");
    }
    let is_secret = ["tr_agent_", "tr_browser_", "tabrelay-invitation-"]
        .iter()
        .any(|start| word.contains(start));
    // A mail address, or a login such as `me@laptop`. The id of a browser's twin ends in hex digits.
    let is_login = !word.contains(std::path::is_separator)
        && word.split_once('@').is_some_and(|(_, place)| {
            !place
                .trim_end_matches([':', '.'])
                .bytes()
                .all(|byte| byte.is_ascii_hexdigit())
        });
    if is_secret || is_login { HIDDEN } else { word }.to_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn what_is_private_goes_and_what_is_named_can_still_be_typed() {
        let private = PrivateWords {
            homes: vec!["/home/zoë".into()],
            users: vec!["zoë".into(), "host".into()],
        };
        for (text, shown) in [
            ("in /home/zoë, /home/zoë/.config", "in ~, ~/.config"),
            (
                "/home/zoë2/a /mnt/home/zoë/a",
                "/home/zoë2/a /mnt/home/$USER/a",
            ),
            (
                "/tmp/claude-mcp-browser-bridge-zoë.b/7.sock\u{1b}",
                "/tmp/claude-mcp-browser-bridge-$USER/7.sock ",
            ),
            ("is \"tr_agent_0123\"; allowed", "is \"[hidden]\"; allowed"),
            (
                "(http://me:se/cret@proxy:80/a) wss://b.test/chrome/room",
                "(http://proxy:80) wss://b.test",
            ),
            ("me@laptop: Permission denied", "[hidden] Permission denied"),
        ] {
            assert_eq!(private.remove_from(text), shown);
        }
        let harmless = "the host of browser ab-12@0f3c: see chrome://extensions, wss://HOST/chrome/ROOM or /opt/node@22/bin";
        assert_eq!(private.remove_from(harmless), harmless);
    }
}
