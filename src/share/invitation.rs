//! An invitation as text that survives chats and terminals.
//!
//! It reads `tabrelay-invitation-1.BODY.CHECK`: JSON in base64, and the start of that text's SHA-256.
//! Whatever cannot be part of it, such as line breaks, quote marks and borders, is dropped before it is
//! read. So a text without its check was cut off, and one that fails its check was mistyped.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::ids::sha256_hex;
use crate::net::seal::KeyPin;

const START: &str = "tabrelay-invitation-";
const VERSION: &str = "1";
/// How every body begins: `{"` in base64. It tells an invitation from words about one.
const BODY_START: &str = "eyJ";
const CHECK_DIGITS: usize = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Invitation {
    pub(crate) url: String,
    /// The room's agent token, if the browser's machine knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<String>,
    /// The pin of the key of the browser's machine.
    pub(crate) host: KeyPin,
    pub(crate) secret: String,
    /// In seconds since 1970. The browser's machine judges that, by its own clock.
    pub(crate) expires: u64,
}

/// No message repeats the text, which holds secrets.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error(
        "no invitation was given on stdin; `tabrelay pair NAME` on the browser's machine prints one"
    )]
    Missing,
    #[error(
        "that is not an invitation, or its start is cut off or mistyped; one begins with `{START}`"
    )]
    NoStart,
    #[error("the invitation is cut off at its end; copy it again, whole")]
    CutOff,
    #[error(
        "the invitation is mistyped: a character in it is wrong, missing or extra; copy it again"
    )]
    Mistyped,
    #[error("the invitation was made by a later tabrelay; upgrade this one")]
    Later,
}

fn check(version: &str, body: &str) -> String {
    sha256_hex(format!("{version}.{body}").as_bytes())[..CHECK_DIGITS].to_owned()
}

impl Invitation {
    pub(crate) fn to_text(&self) -> String {
        let body = BASE64_STANDARD_NO_PAD.encode(serde_json::json!(self).to_string());
        format!("{START}{VERSION}.{body}.{}", check(VERSION, &body))
    }

    /// Finds an invitation in what was pasted, in any encoding that keeps ASCII letters as bytes.
    pub(crate) fn read(pasted: &[u8]) -> Result<Self, Unreadable> {
        let (text, start) = (Self::letters(pasted), START.replace('-', ""));
        // Words around it may name an invitation too, so every start is tried, from the last.
        let mut readings =
            Vec::from_iter(Self::after_starts(&text).map(|rest| (rest, Self::parse(rest))));
        readings.sort_by_key(|(rest, reading)| (reading.is_ok(), Self::has_body(rest)));
        let is_its_start = |rest: &str| {
            rest.split('.')
                .next()
                .is_some_and(|version| version.len() <= 1)
        };
        match readings.pop() {
            Some((rest, reading)) if is_its_start(rest) || Self::has_body(rest) => reading,
            _ if text.is_empty() => Err(Unreadable::Missing),
            _ if start.starts_with(&text.to_ascii_lowercase()) => Err(Unreadable::CutOff),
            _ => Err(Unreadable::NoStart),
        }
    }

    /// Whether the invitation itself has begun in what was pasted, and not only the words before it.
    pub(crate) fn has_begun(pasted: &[u8]) -> bool {
        Self::after_starts(&Self::letters(pasted)).any(Self::has_body)
    }

    /// What can be part of an invitation.
    fn letters(pasted: &[u8]) -> String {
        let can_belong = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/.".contains(byte);
        pasted
            .iter()
            .filter(can_belong)
            .map(|byte| char::from(*byte))
            .collect()
    }

    /// What follows each place where an invitation may start, in any letter case.
    fn after_starts(text: &str) -> impl Iterator<Item = &str> {
        let (lowered, start) = (text.to_ascii_lowercase(), START.replace('-', ""));
        let ends = Vec::from_iter(
            lowered
                .match_indices(&start)
                .map(|(at, _)| at + start.len()),
        );
        ends.into_iter().map(|end| &text[end..])
    }

    fn has_body(rest: &str) -> bool {
        rest.split_once('.')
            .is_some_and(|(version, body)| version.len() <= 3 && body.starts_with(BODY_START))
    }

    fn parse(rest: &str) -> Result<Self, Unreadable> {
        let mut parts = rest.splitn(3, '.');
        let (Some(version), Some(body), Some(end)) = (parts.next(), parts.next(), parts.next())
        else {
            return Err(Unreadable::CutOff);
        };
        let digits = end.get(..CHECK_DIGITS).ok_or(Unreadable::CutOff)?;
        if digits != check(version, body) {
            return Err(Unreadable::Mistyped);
        } else if version != VERSION {
            return Err(Unreadable::Later);
        }
        let json = BASE64_STANDARD_NO_PAD.decode(body).ok();
        json.and_then(|json| serde_json::from_slice(&json).ok())
            .ok_or(Unreadable::Mistyped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::seal::Key;

    fn invitation() -> Invitation {
        Invitation {
            url: "wss://bridge.test/chrome/a#pin=x-_".into(),
            token: Some("tr_agent_00".into()),
            host: Key::generate().unwrap().pin,
            secret: "0123".into(),
            expires: 7,
        }
    }

    fn fault(text: &str) -> Option<Unreadable> {
        Invitation::read(text.as_bytes()).err()
    }

    #[test]
    fn it_is_found_however_it_was_wrapped_or_padded() {
        let invitation = invitation();
        let text = invitation.to_text();
        let wrapped = |width, between: &str| {
            let lines = text
                .as_bytes()
                .chunks(width)
                .map(|line| str::from_utf8(line).unwrap());
            lines.collect::<Vec<_>>().join(between)
        };
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let pastes = [
            wrapped(7, "\r\n"),
            wrapped(60, "  │\n│  "),
            wrapped(72, "\n> "),
            wrapped(40, "\u{200b}\u{ad}\u{a0}"),
            format!("\u{feff}Here you go. ```\n{text}\n``` Thanks."),
            format!("“{text}”."),
            text.replacen('t', "T", 1),
            format!(
                "Your tabrelay invitation 1. Use it soon. It is:\n\n{text}\nA tabrelay invitation. Keep it safe."
            ),
            serde_json::json!({"invitation": text, "name": "box"}).to_string(),
        ];
        for pasted in pastes.map(String::into_bytes).into_iter().chain([utf16]) {
            assert!(Invitation::read(&pasted).ok() == Some(invitation.clone()));
        }
    }

    #[test]
    fn every_cut_and_every_slip_is_named() {
        let text = invitation().to_text();
        for end in 1..text.len() {
            assert_eq!(fault(&text[..end]), Some(Unreadable::CutOff), "{end}");
        }
        assert_eq!(fault(&text[3..]), Some(Unreadable::NoStart));
        assert_eq!(fault(" \n"), Some(Unreadable::Missing));
        for (at, was) in text
            .char_indices()
            .skip(START.len())
            .filter(|(_, was)| *was != '.')
        {
            let slip = if was == 'a' { 'b' } else { 'a' };
            let mistyped = format!("{}{slip}{}", &text[..at], &text[at + 1..]);
            assert_eq!(fault(&mistyped), Some(Unreadable::Mistyped), "{at}");
        }
        let later = format!("{START}2.e30.{}", check("2", "e30"));
        assert_eq!(fault(&later), Some(Unreadable::Later));
    }
}
