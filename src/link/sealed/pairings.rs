//! What the browser's machine keeps: its key, the machines that are paired with it, and its
//! invitations. All its hosts and commands share the one file.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::stored;
use crate::ids::{random_hex, sha256_hex};
use crate::net::seal::{Key, KeyPin};

/// The format once it holds [`Terms`]. A program that does not know them must refuse the file, since
/// it would give those machines everything.
const VERSION_WITH_TERMS: u32 = 2;
/// How long an invitation works.
pub(crate) const INVITATION_LIFE: Duration = Duration::from_secs(600);
/// How long one is remembered after that, to say why it no longer works.
const INVITATION_MEMORY: u64 = 30 * 86_400;

/// Seconds since 1970.
pub(crate) fn unix_time() -> u64 {
    let since = SystemTime::UNIX_EPOCH.elapsed();
    since.map_or(0, |since| since.as_secs())
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pairings {
    version: u32,
    /// It rises with each change to who is paired.
    pub(crate) revision: u64,
    pub(crate) key: Key,
    pub(crate) machines: BTreeMap<String, PairedMachine>,
    invitations: Vec<Invited>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PairedMachine {
    pub(crate) pin: KeyPin,
    pub(crate) paired: u64,
    pub(crate) last_seen: u64,
    #[serde(flatten)]
    pub(crate) terms: Terms,
}

/// What the person has limited a machine to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// The id or name of the only browser that it may use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) browser: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) read_only: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Invited {
    name: String,
    secret_sha256: String,
    expires: u64,
    used_by: Option<KeyPin>,
    #[serde(flatten)]
    terms: Terms,
}

/// Why a host turns a machine away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refusal {
    NotPaired,
    Used,
    Expired,
    /// The invitation was revoked, or a later one for its name replaced it.
    Withdrawn,
    /// The machine is paired with another of this machine's browsers.
    OtherBrowser,
    /// The host cannot read the pairings.
    Unreadable,
    /// The host cannot store a new pairing.
    Unwritable,
}

impl Pairings {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            version: 1,
            revision: 0,
            key: Key::generate()?,
            machines: BTreeMap::new(),
            invitations: Vec::new(),
        })
    }

    pub(super) fn parse(text: &str) -> io::Result<Self> {
        stored::parse(text, VERSION_WITH_TERMS)
    }

    /// The name and the terms under which this key is paired.
    pub(crate) fn machine(&self, pin: &KeyPin) -> Option<(&str, &Terms)> {
        let found = self.machines.iter().find(|(_, known)| known.pin == *pin);
        found.map(|(name, known)| (name.as_str(), &known.terms))
    }

    pub(crate) fn name_of(&self, pin: &KeyPin) -> Option<&str> {
        self.machine(pin).map(|(name, _)| name)
    }

    /// `asked`, with the limits that the name has already. A new key must not widen a machine's access.
    pub(crate) fn terms_for(&self, name: &str, asked: Terms) -> Terms {
        let held = self.machines.get(name).map(|known| known.terms.clone());
        let held = held.unwrap_or_default();
        Terms {
            browser: asked.browser.or(held.browser),
            read_only: asked.read_only || held.read_only,
        }
    }

    /// The names and ends of the invitations that still work.
    pub(crate) fn open_invitations(&self, now: u64) -> impl Iterator<Item = (&str, u64)> {
        let is_open = move |open: &&Invited| open.used_by.is_none() && now < open.expires;
        let open = self.invitations.iter().filter(is_open);
        open.map(|open| (open.name.as_str(), open.expires))
    }

    /// Makes an invitation in place of any open one for that name. Returns its secret and its end.
    pub(crate) fn invite(&mut self, name: &str, terms: Terms, now: u64) -> (String, u64) {
        if terms != Terms::default() {
            self.version = VERSION_WITH_TERMS;
        }
        self.withdraw(name, now);
        self.invitations
            .retain(|old| now < old.expires.saturating_add(INVITATION_MEMORY));
        let (secret, expires) = (random_hex(16), now + INVITATION_LIFE.as_secs());
        self.invitations.push(Invited {
            name: name.to_owned(),
            secret_sha256: sha256_hex(secret.as_bytes()),
            expires,
            used_by: None,
            terms,
        });
        (secret, expires)
    }

    /// Pairs the key under the invitation's name, in place of any machine of that name. The same key
    /// may ask again, since the answer can be lost.
    pub(crate) fn redeem(
        &mut self,
        secret: &str,
        pin: &KeyPin,
        now: u64,
    ) -> Result<String, Refusal> {
        let hash = sha256_hex(secret.as_bytes());
        let is_it = |known: &Invited| known.secret_sha256.as_bytes().ct_eq(hash.as_bytes()).into();
        let at = self.invitations.iter().position(is_it);
        let invited = &mut self.invitations[at.ok_or(Refusal::Withdrawn)?];
        let name = invited.name.clone();
        if let Some(user) = &invited.used_by {
            let is_again = user == pin && self.name_of(pin) == Some(&name);
            return is_again.then_some(name).ok_or(Refusal::Used);
        }
        if now >= invited.expires {
            return Err(Refusal::Expired);
        }
        invited.used_by = Some(pin.clone());
        let machine = PairedMachine {
            pin: pin.clone(),
            paired: now,
            last_seen: now,
            terms: invited.terms.clone(),
        };
        // A key has one name, so that revoking that name is enough.
        self.machines.retain(|_, known| known.pin != *pin);
        self.machines.insert(name.clone(), machine);
        self.revision += 1;
        Ok(name)
    }

    /// Forgets a machine and any open invitation for it. Returns whether there was either.
    pub(crate) fn revoke(&mut self, name: &str, now: u64) -> bool {
        let was_known = self.withdraw(name, now) | self.machines.remove(name).is_some();
        self.revision += u64::from(was_known);
        was_known
    }

    fn withdraw(&mut self, name: &str, now: u64) -> bool {
        let is_open =
            |old: &mut Invited| old.name == name && old.used_by.is_none() && now < old.expires;
        self.invitations.extract_if(.., is_open).count() > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start() -> (Pairings, [KeyPin; 2]) {
        let pins = [(); 2].map(|()| Key::generate().unwrap().pin);
        (Pairings::new().unwrap(), pins)
    }

    #[test]
    fn an_invitation_pairs_one_key_which_may_ask_again_until_it_is_revoked() {
        let (mut pairings, [first, second]) = start();
        let (secret, _) = pairings.invite("box", Terms::default(), 0);
        for _ in 0..2 {
            assert_eq!(pairings.redeem(&secret, &first, 599), Ok("box".into()));
            assert_eq!(pairings.redeem(&secret, &second, 599), Err(Refusal::Used));
        }
        assert!(pairings.revoke("box", 599));
        assert_eq!(pairings.redeem(&secret, &first, 599), Err(Refusal::Used));
        assert_eq!(pairings.name_of(&first), None);
    }

    #[test]
    fn an_invitation_ends_after_ten_minutes_or_when_it_is_replaced_or_revoked() {
        let (mut pairings, [pin, _]) = start();
        let [late, replaced, revoked] =
            ["a", "b", "c"].map(|name| pairings.invite(name, Terms::default(), 0).0);
        pairings.invite("b", Terms::default(), 1);
        assert!(pairings.revoke("c", 1));
        assert_eq!(pairings.redeem(&late, &pin, 600), Err(Refusal::Expired));
        for secret in [replaced, revoked, "guess".into()] {
            assert_eq!(pairings.redeem(&secret, &pin, 2), Err(Refusal::Withdrawn));
        }
        assert!(pairings.machines.is_empty());
    }

    #[test]
    fn a_name_keeps_its_old_key_until_the_new_one_joins() {
        let (mut pairings, [old, new]) = start();
        let (secret, _) = pairings.invite("box", Terms::default(), 0);
        pairings.redeem(&secret, &old, 0).unwrap();
        let (secret, _) = pairings.invite("box", Terms::default(), 1);
        assert_eq!(pairings.name_of(&old), Some("box"));
        pairings.redeem(&secret, &new, 1).unwrap();
        assert_eq!(
            [pairings.name_of(&old), pairings.name_of(&new)],
            [None, Some("box")]
        );
    }
}
