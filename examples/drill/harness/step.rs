//! One line of a scenario's `steps`: a verb and its words.

use std::fmt::Display;
use std::str::{FromStr, SplitWhitespace};
use std::time::Duration;

use kit::Direction;

/// A connection with a fault proxy on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    Relay,
    Host,
    Local,
}

/// A process. `Relay` is the first agent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Relay,
    Bridge,
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Refuse,
    Reset,
    Close(u16),
    BlackHole(Direction),
    Forget,
    Delay(Duration),
    Throttle(usize),
    Cut(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// Every tab gets an answer over this path.
    Path(&'static str),
    /// Every tab gets an answer to a call made after the last change.
    Service,
    /// The side that dialled this leg gives a connection up, or makes a new one.
    Drop(Leg),
    /// This many more calls end.
    Calls(usize),
    /// The browser hears that the session of the stopped relay is over.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Break(Leg, Fault),
    Heal(Leg),
    Kill(Role),
    Start(Role),
    /// Tells the first relay to end in good order.
    Stop,
    /// The first agent asks for the second browser.
    Select,
    Pause(Role),
    Resume(Role),
    Wait(Duration),
    Expect(Expectation),
    Chaos {
        faults: usize,
        kills: bool,
    },
}

/// An action and the words that asked for it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Step {
    pub text: String,
    pub action: Action,
}

const VERBS: &str = "refuse, reset, close, black-hole, forget, delay, throttle, cut, heal, kill, \
    start, stop, pause, resume, select, wait, expect, chaos";
const LEGS: [(&str, Leg); 3] = [
    ("relay-leg", Leg::Relay),
    ("host-leg", Leg::Host),
    ("local-leg", Leg::Local),
];
const ROLES: [(&str, Role); 3] = [
    ("relay", Role::Relay),
    ("bridge", Role::Bridge),
    ("host", Role::Host),
];
const LONGEST: Duration = Duration::from_secs(24 * 3600);

impl TryFrom<String> for Step {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match Words(text.to_lowercase().split_whitespace()).action() {
            Ok(action) => Ok(Self { text, action }),
            Err(why) => Err(format!("in the step `{text}`: {why}")),
        }
    }
}

/// A duration such as `50ms`, short enough to add to any clock.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = humantime::parse_duration(text)
        .ok()
        .filter(|parsed| *parsed <= LONGEST);
    parsed.ok_or_else(|| format!("`{text}` is not a duration such as 50ms or 2s, up to 24h"))
}

struct Words<'a>(SplitWhitespace<'a>);

impl Words<'_> {
    fn action(&mut self) -> Result<Action, String> {
        let action = match self.0.next().unwrap_or_default() {
            "refuse" => Action::Break(self.choice(&LEGS)?, Fault::Refuse),
            "reset" => Action::Break(self.choice(&LEGS)?, Fault::Reset),
            // The local leg is no WebSocket, so it has no close codes.
            "close" => Action::Break(
                self.choice(&LEGS[..2])?,
                Fault::Close(self.number("a close code", 1000, 4999)?),
            ),
            "black-hole" => Action::Break(self.choice(&LEGS)?, Fault::BlackHole(self.direction()?)),
            "forget" => Action::Break(self.choice(&LEGS)?, Fault::Forget),
            "delay" => Action::Break(self.choice(&LEGS)?, Fault::Delay(self.duration()?)),
            "throttle" => Action::Break(
                self.choice(&LEGS)?,
                Fault::Throttle(self.number("bytes a second", 1, 1 << 30)?),
            ),
            "cut" => Action::Break(self.choice(&LEGS)?, Fault::Cut(self.direction()?)),
            "heal" => Action::Heal(self.choice(&LEGS)?),
            "kill" => Action::Kill(self.choice(&ROLES)?),
            "start" => Action::Start(self.choice(&ROLES)?),
            "stop" => self.choice(&[("relay", Action::Stop)])?,
            "select" => self.choice(&[("second", Action::Select)])?,
            "pause" => Action::Pause(self.choice(&ROLES)?),
            "resume" => Action::Resume(self.choice(&ROLES)?),
            "wait" => Action::Wait(self.duration()?),
            "expect" => Action::Expect(self.expectation()?),
            "chaos" => Action::Chaos {
                faults: self.number("a count of faults", 1, 100_000)?,
                kills: self.choice(&[("links", false), ("links-and-host", true)])?,
            },
            _ => return Err(format!("a step starts with one of {VERBS}")),
        };
        match self.0.next() {
            Some(extra) => Err(format!("`{extra}` is one word too many")),
            None => Ok(action),
        }
    }

    fn expectation(&mut self) -> Result<Expectation, String> {
        Ok(match self.0.next().unwrap_or_default() {
            "path" => Expectation::Path(self.choice(&[("cloud", "cloud"), ("local", "local")])?),
            "service" => Expectation::Service,
            "drop" => Expectation::Drop(self.choice(&LEGS)?),
            "calls" => Expectation::Calls(self.number("a count of calls", 1, 10_000_000)?),
            "end" => Expectation::End,
            word => return Err(wanted("one of path, service, drop, calls, end", word)),
        })
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, String> {
        let word = self.0.next().unwrap_or_default();
        let chosen = choices.iter().find(|(name, _)| *name == word);
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            wanted(&format!("one of {}", names.join(", ")), word)
        })
    }

    fn direction(&mut self) -> Result<Direction, String> {
        if self.0.clone().next().is_none() {
            return Ok(Direction::Both);
        }
        self.choice(&[("up", Direction::Up), ("down", Direction::Down)])
    }

    fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        least: T,
        most: T,
    ) -> Result<T, String> {
        let word = self.0.next().unwrap_or_default();
        let number = word
            .parse()
            .ok()
            .filter(|number| least <= *number && *number <= most);
        number.ok_or_else(|| wanted(&format!("{what}, from {least} to {most}"), word))
    }

    fn duration(&mut self) -> Result<Duration, String> {
        duration(self.0.next().ok_or_else(|| wanted("a duration", ""))?)
    }
}

fn wanted(what: &str, found: &str) -> String {
    match found {
        "" => format!("expected {what}, and found nothing"),
        _ => format!("expected {what}, and found `{found}`"),
    }
}
