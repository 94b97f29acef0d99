//! From a dial to a sealed stream, for both ends.
//!
//! The relay asks the bridge for a stream to a browser, and that browser's host dials in to take it.
//! They run TLS over it. Then the host's first frame says whether the key is paired, and the rest is
//! what a local socket carries. A machine that joins sends its invitation's secret first.

use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::joined::Joined;
use super::pairings::{Pairings, Refusal, unix_time};
use super::pairings_file::PairingsFile;
use crate::config::{Endpoint, Network, Settings, off_thread};
use crate::ids::BrowserNames;
use crate::link::Trouble;
use crate::link::greeting::{self, STREAM_FIELD, STREAM_OPEN, Setback, Welcome};
use crate::link::stream::open::{HostStream, frame};
use crate::net::Received;
use crate::net::framed::Framed;
use crate::net::seal::{self, Key, KeyPin, Purpose};
use crate::net::ws::{Io, Socket};
use crate::net::ws_bytes::ByteStream;
use crate::wire::framing::Decoder;
use crate::wire::{Json, Object};

pub(crate) const PAIR_AGAIN: &str =
    "Run `tabrelay pair NAME` on the browser's machine, and `tabrelay join` on this one.";
pub(super) const CHECK_HOST: &str = "Check that the browser's machine is awake and online.";
/// How the id begins of a host that cannot read its pairings, and so does not know its key.
pub(crate) const KEYLESS_PREFIX: &str = "sealed-keyless-";
/// The size limit of the only frame that is read from a key that is not paired.
const MAX_JOIN: usize = 1024;

/// A room on a bridge, and how to get there.
#[derive(Clone)]
pub(crate) struct Venue {
    pub(crate) endpoint: Endpoint,
    pub(crate) network: Network,
    pub(crate) heartbeat: Duration,
}

/// The host's first frame.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Decision {
    Admitted { name: String },
    Refused { reason: Refusal },
}

/// A stream on which the host has admitted this machine, and the name that it knows it by.
pub(crate) type Admission = Result<(HostStream, String), Refusal>;

/// A paired machine's stream, as the host has it.
pub(crate) struct PairedStream {
    pub(crate) stream: Box<dyn Io>,
    pub(crate) pin: KeyPin,
    /// The pairings by which it was admitted.
    pub(crate) pairings: Pairings,
}

/// How the ids begin under which the hosts with this key are listed.
pub(crate) fn listing_prefix(host: &KeyPin) -> String {
    format!("sealed-{}-", host.tag())
}

/// Why the host turned this machine away, and what to do.
pub(crate) fn explain_refusal(refusal: Refusal) -> Trouble {
    const DOCTOR: &str = "Run `tabrelay doctor` on the browser's machine.";
    let (what, advice) = match refusal {
        Refusal::NotPaired => (
            "the browser's machine says that this machine is not paired with it any more; it was revoked, \
             or another machine took its name",
            PAIR_AGAIN,
        ),
        Refusal::Used => (
            "the invitation has been used already, and works only once. If that was not you, revoke the \
             machine that `tabrelay pair --list` shows under its name",
            PAIR_AGAIN,
        ),
        Refusal::Expired => (
            "the invitation has expired: it works for 10 minutes",
            PAIR_AGAIN,
        ),
        Refusal::Withdrawn => (
            "the invitation was withdrawn: it was revoked, or a later one for its name replaced it",
            PAIR_AGAIN,
        ),
        // Another browser may be serving this machine, so this is no news while one does.
        Refusal::OtherBrowser => {
            return Trouble::new(
                "this machine is paired with one browser only, and that one is not open",
                "Open it. `tabrelay pair --list` on the browser's machine names it.",
            );
        }
        Refusal::Unreadable => (
            "the browser's machine cannot read its pairings.json, which is damaged or lost",
            DOCTOR,
        ),
        Refusal::Unwritable => (
            "the browser's machine cannot write its pairings.json; its disk may be full or read-only",
            "Mend that, and run `tabrelay join` again with the same invitation.",
        ),
    };
    Trouble::new(what, advice).lasting()
}

impl Venue {
    pub(crate) fn new(endpoint: Endpoint, settings: &Settings) -> Self {
        Self {
            endpoint,
            network: settings.network.clone(),
            heartbeat: settings.heartbeat,
        }
    }

    /// The time for both ends' dials.
    fn patience(&self) -> Duration {
        greeting::dial_time(self.heartbeat) * 2
    }

    async fn enter(&self, connect: Object) -> Result<(Socket, Welcome), Setback> {
        let token = self.endpoint.read_token().await;
        let token = token.map_err(Setback::of_token)?;
        let (endpoint, network) = (&self.endpoint, &self.network);
        let entered = greeting::enter(endpoint, network, connect, token.as_ref(), self.patience());
        entered.await.map_err(Setback::unquoted)
    }

    async fn open_stream(&self, client_type: &str, named: &str) -> Result<ByteStream, Setback> {
        let connect = Object::of_type("connect").with("client_type", client_type);
        match self.enter(connect.with(STREAM_FIELD, named)).await? {
            (socket, welcome) if welcome.kind == STREAM_OPEN => {
                Ok(ByteStream::new(socket.into_inner()))
            }
            _ => Err(self.too_old().into()),
        }
    }

    /// Asks once for the room's `extensions_list`.
    pub(crate) async fn list(&self) -> Result<Object, Setback> {
        let connect = Object::of_type("connect").with("client_type", "tabrelay");
        let (mut socket, _) = self.enter(connect).await?;
        socket.send(Object::of_type("list_extensions").encode());
        let list = async {
            loop {
                match socket.next().await {
                    Received::Frame(frame) => {
                        let frame = Object::parse(&frame).unwrap_or_default();
                        if frame.kind() == "extensions_list" {
                            return Some(frame);
                        }
                    }
                    Received::Partial => {}
                    Received::Oversize { .. } | Received::Closed { .. } => return None,
                }
            }
        };
        let list = tokio::time::timeout(self.patience(), list).await;
        let origin = self.endpoint.origin();
        let silent = || Setback::plain(format!("the bridge at {origin} did not list its browsers"));
        list.ok().flatten().ok_or_else(silent)
    }

    fn too_old(&self) -> Trouble {
        let what = format!(
            "the bridge at {} is too old to carry a sealed link, or is not tabrelay's",
            self.endpoint.origin()
        );
        Trouble::new(what, "Have its operator upgrade it.").lasting()
    }

    /// With a browser's token: the trouble, if the bridge answers and cannot carry a sealed link.
    pub(crate) async fn check_bridge(&self) -> Option<Trouble> {
        let setback = self.open_stream("tabrelay-host", "check").await.err()?;
        Some(setback.trouble).filter(|trouble| *trouble == self.too_old())
    }

    /// The relay's end. With an invitation's `secret`, the stream serves only to join.
    pub(crate) async fn call(
        &self,
        browser: &str,
        joined: &Joined,
        secret: Option<&str>,
    ) -> Result<Admission, Setback> {
        let stream = self.open_stream("tabrelay", browser).await?;
        let meeting = async {
            let purpose = secret.map_or(Purpose::Calls, |_| Purpose::Joining);
            let mut stream =
                frame(seal::connect(stream, &joined.key, &joined.host, purpose).await?);
            if let Some(secret) = secret {
                stream.send(Object::of_type("join").with("secret", secret).encode());
            }
            Ok(match serde_json::from_slice(&stream.frame().await?)? {
                Decision::Admitted { name } => Ok((stream.packing(), name)),
                Decision::Refused { reason } => Err(reason),
            })
        };
        let met = tokio::time::timeout(self.patience(), meeting).await;
        met.unwrap_or_else(|late| Err(late.into()))
            .map_err(|error| self.explain(&error).into())
    }

    fn explain(&self, error: &io::Error) -> Trouble {
        let origin = self.endpoint.origin();
        if seal::is_wrong_key(error) {
            let what = format!(
                "what answered through the bridge at {origin} does not hold the paired browser's key"
            );
            let advice = "Tell the bridge's operator: something there poses as the browser.";
            return Trouble::new(what, advice).lasting();
        }
        let what = format!("the sealed handshake through the bridge at {origin} failed: {error}");
        Trouble::new(what, CHECK_HOST)
    }

    /// The end of the host of `browser`. It gives a stream only for a paired key that wants to make
    /// calls. With `last_key` it can still tell the caller so when the file cannot be read.
    pub(crate) async fn answer(
        self,
        stream: String,
        file: PairingsFile,
        last_key: Key,
        browser: BrowserNames,
    ) -> io::Result<Option<PairedStream>> {
        let meeting = async {
            let reading = file.clone();
            let pairings = off_thread(move || reading.load()).await.flatten();
            let pairings = pairings.or(Err(Refusal::Unreadable));
            let pairings = pairings.and_then(|found| found.ok_or(Refusal::NotPaired));
            let key = pairings
                .as_ref()
                .map_or(&last_key, |pairings| &pairings.key);
            let stream = self.open_stream("tabrelay-host", &stream).await;
            let stream = stream.map_err(|setback| io::Error::other(setback.trouble.what))?;
            let (mut stream, pin, purpose) = seal::accept(stream, key).await?;
            let mut framed = Framed::new(&mut stream, Decoder::new(MAX_JOIN, 0));
            let name = match (&pairings, purpose) {
                (Err(refusal), _) => Err(*refusal),
                (Ok(pairings), Purpose::Calls) => match pairings.machine(&pin) {
                    None => Err(Refusal::NotPaired),
                    Some((name, terms)) if browser.is_within(terms.browser.as_deref()) => {
                        Ok(name.to_owned())
                    }
                    Some(_) => Err(Refusal::OtherBrowser),
                },
                (Ok(_), Purpose::Joining) => {
                    let secret = Object::parse(&framed.frame().await?)?.get::<String>("secret");
                    redeem(file, secret.unwrap_or_default(), pin.clone()).await
                }
            };
            let is_caller = purpose == Purpose::Calls && name.is_ok();
            let verdict = match name {
                Ok(name) => Decision::Admitted { name },
                Err(reason) => Decision::Refused { reason },
            };
            framed.send(Json::of(verdict).into_bytes());
            let Some(pairings) = pairings.ok().filter(|_| is_caller) else {
                return framed.close().await.map(|()| None);
            };
            framed.flush().await?;
            Ok(Some(PairedStream {
                stream,
                pin,
                pairings,
            }))
        };
        tokio::time::timeout(self.patience() * 2, meeting).await?
    }
}

async fn redeem(file: PairingsFile, secret: String, pin: KeyPin) -> Result<String, Refusal> {
    let edit = move || file.edit(|pairings| pairings.redeem(&secret, &pin, unix_time()));
    let redeemed = off_thread(edit).await.flatten().map_err(|error| {
        tracing::warn!("a machine cannot join: {error}");
        Refusal::Unwritable
    });
    redeemed?.unwrap_or(Err(Refusal::Withdrawn))
}
