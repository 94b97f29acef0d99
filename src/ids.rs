//! Names that must not be mixed up, and the randomness that makes them.

use std::fmt::{self, Write as _};

use serde::{Deserialize, Serialize};

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub(crate) struct $name(pub(crate) String);

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

text_id! {
    /// One browser profile, the same on every path.
    DeviceId
}
text_id! {
    /// One run of the companion's worker, or else of one host. A call is resumed only within its epoch.
    Epoch
}
text_id! {
    /// One run of one relay.
    ClientId
}

impl DeviceId {
    /// The stand-in id of a browser that gives none, behind the host of this epoch.
    pub(crate) fn of_host(epoch: &Epoch) -> Self {
        Self(format!("host-{epoch}"))
    }
}

/// The two ways in which a person can name a browser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BrowserNames {
    pub(crate) id: DeviceId,
    pub(crate) name: Option<String>,
}

impl BrowserNames {
    /// Whether something that is tied to the browser `tie`, or to none, may use this one.
    pub(crate) fn is_within(&self, tie: Option<&str>) -> bool {
        tie.is_none_or(|tie| self.id.0 == tie || is_named(self.name.as_deref(), tie))
    }
}

/// Whether a browser's name is `wanted`, in any letter case and however its accents are composed.
pub(crate) fn is_named(name: Option<&str>, wanted: &str) -> bool {
    let plain = |text| {
        icu_normalizer::ComposingNormalizer::new_nfc()
            .normalize(text)
            .to_lowercase()
    };
    name.is_some_and(|name| plain(name) == plain(wanted))
}

/// Lower-case hexadecimal.
pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub(crate) fn sha256_hex(bytes: &[u8]) -> String {
    hex(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref())
}

/// `len` bytes from the system's secure generator, in hexadecimal.
pub(crate) fn random_hex(len: usize) -> String {
    let mut bytes = vec![0; len];
    #[expect(
        clippy::expect_used,
        reason = "without randomness no id or token is safe"
    )]
    getrandom::fill(&mut bytes).expect("the system has a random generator");
    hex(&bytes)
}
