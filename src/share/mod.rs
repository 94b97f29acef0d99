//! Turning sharing on and off, and pairing.
//!
//! Sharing is a few keys of `config.toml`, which every running host follows. Tokens go to private
//! files. A team's token is shown only once, so it is kept when sharing ends, under a name made
//! from its URL: it is never sent to another bridge. An embedded bridge's secrets are destroyed,
//! and so are all pairings.

pub(crate) mod confirm;
pub(crate) mod invitation;
pub(crate) mod join;
mod tokens;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use self::invitation::Invitation;
pub(crate) use self::tokens::Tokens;
use crate::bridge::embedded::Folder;
use crate::config::{
    self, ConfigError, Endpoint, FileUse, Settings, ShareTerms, Token, is_loopback,
};
use crate::link::sealed::handshake::Venue;
use crate::link::sealed::pairings::{Pairings, Terms, unix_time};
use crate::link::sealed::pairings_file::PairingsFile;
use crate::{files, ids};

const DEFAULT_ADDRESS: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 8766);
/// Time for a host to notice that its embedded bridge was ended or moved, and to close the port.
const RELEASE_BEATS: u32 = 2;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ShareError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("{0}")]
    Token(String),
    #[error("{0}")]
    Bridge(String),
    /// Unsealed sharing was asked for, and would let in someone who has been shut out.
    #[error("{0}. Nothing was changed.")]
    StaysSealed(&'static str),
    #[error("{}. {}", .0, pairings_advice(.0))]
    Pairings(io::Error),
    #[error("cannot listen on {address}: {cause}; choose another address with --listen")]
    Listen {
        address: SocketAddr,
        cause: io::Error,
    },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// The next step after an error of the pairings file.
pub(crate) fn pairings_advice(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::Other | io::ErrorKind::InvalidData | io::ErrorKind::NotFound => {
            "Restore the file. Or run `tabrelay share --off`, which ends all access, and pair each machine again."
        }
        _ => "Make room on that disk or mend the permissions, and try again.",
    }
}

/// What an agent's machine needs.
pub(crate) struct RoomAccess {
    pub(crate) url: Url,
    /// A team's agent token is not always known here.
    token: Option<SecretString>,
}

impl RoomAccess {
    /// A command for a POSIX shell. Variables carry the values, since every user can read arguments.
    pub(crate) fn line(&self) -> String {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
        let mut line = format!("BRIDGE_URL={} ", quoted(self.url.as_str()));
        if let Some(token) = &self.token {
            line += &format!("BRIDGE_TOKEN={} ", quoted(token.expose_secret()));
        }
        if is_plaintext(&self.url) {
            line += "BRIDGE_ALLOW_PLAINTEXT=true ";
        }
        line + "tabrelay setup --topology remote"
    }

    pub(crate) fn has_token(&self) -> bool {
        self.token.is_some()
    }
}

/// A new invitation, and what else to tell the person.
pub(crate) struct Invited {
    pub(crate) invitation: Invitation,
    pub(crate) room: RoomAccess,
    /// Whether a machine is paired under its name already.
    pub(crate) replaces: bool,
    pub(crate) terms: Terms,
}

/// This user's sharing.
pub(crate) struct Sharing<'a> {
    settings: &'a Settings,
    config: PathBuf,
    folder: Folder,
}

impl<'a> Sharing<'a> {
    pub(crate) fn new(settings: &'a Settings) -> Result<Self, ConfigError> {
        let config = settings
            .config_path
            .as_ref()
            .and_then(|path| std::path::absolute(path).ok());
        let config = config.ok_or_else(|| {
            ConfigError::new("this user has no home folder; set HOME or BRIDGE_CONFIG")
        })?;
        let folder = Folder::beside(&config);
        Ok(Self {
            settings,
            config,
            folder,
        })
    }

    /// The terms to store for what was `asked`. Sharing again never widens what is shared, unless it
    /// is asked to be unsealed.
    pub(crate) fn terms(&self, asked: ShareTerms) -> Result<ShareTerms, ShareError> {
        let (held, is_paired) = (&self.settings.share_terms, self.pairings().is_in_force());
        if is_paired && asked.unsealed == Some(true) {
            return Err(ShareError::StaysSealed(
                "machines have been paired, so sharing stays sealed until `tabrelay share --off`",
            ));
        }
        let stays_sealed = is_paired || held.unsealed == Some(false);
        Ok(ShareTerms {
            unsealed: asked.unsealed.or(stays_sealed.then_some(false)),
            browser: asked.browser.or_else(|| held.browser.clone()),
        })
    }

    /// Shares through the bridge inside the host. With no address it keeps the one it has, or takes
    /// the usual one, or else any.
    pub(crate) fn embed(
        &self,
        listen: Option<SocketAddr>,
        terms: &ShareTerms,
    ) -> Result<RoomAccess, ShareError> {
        let patience = confirm::host_heartbeat(self.settings) * RELEASE_BEATS;
        let claim = |address| claim(address, patience);
        let mut address = match (listen, self.folder.address()) {
            (None, Some(current)) => current,
            // Our own bridge holds that port, and lets go of it when it moves.
            (Some(wanted), Some(current)) if wanted.port() == current.port() => {
                claim(SocketAddr::new(wanted.ip(), 0)).map(|_| wanted)?
            }
            (Some(wanted), _) => claim(wanted)?,
            (None, None) => {
                claim(DEFAULT_ADDRESS).or_else(|_| claim((Ipv4Addr::LOCALHOST, 0).into()))?
            }
        };
        let rest = self
            .folder
            .prepare(address)
            .map_err(unwritable(self.folder.path()))?;
        match address {
            SocketAddr::V4(_) if address.ip().is_unspecified() => {
                address.set_ip(Ipv4Addr::LOCALHOST.into())
            }
            SocketAddr::V6(_) if address.ip().is_unspecified() => {
                address.set_ip(std::net::Ipv6Addr::LOCALHOST.into())
            }
            _ => {}
        }
        let url = config::parse_bridge_url(&format!("wss://{address}{rest}"));
        let url = url.map_err(|why| ConfigError::new(format!("--listen {why}")))?;
        // Here the default lets the token in already, and a `true` must not be left for another bridge.
        let terms = ShareTerms {
            unsealed: terms.unsealed.filter(|is_unsealed| !is_unsealed),
            ..terms.clone()
        };
        self.point_at(Some((&url, &self.folder.browser_token())), &terms, &[])?;
        let token = Some(self.folder.agent_token().map_err(ShareError::Token)?);
        Ok(RoomAccess { url, token })
    }

    /// The token that a flag or a variable gives for `url`. That of the file may be another bridge's.
    pub(crate) fn given_tokens(&self, url: &Url) -> Result<Option<Tokens>, ShareError> {
        let mut sources = self.settings.sources.clone();
        sources
            .flags
            .insert("share_url".into(), url.as_str().into());
        // `on_team_bridge` checks this, with the file read.
        sources
            .flags
            .insert("allow_plaintext".into(), "true".into());
        let token = Settings::read(&sources, FileUse::Skip)?
            .share
            .and_then(|share| share.token);
        token.as_ref().map(read_tokens).transpose()
    }

    /// The token with which `url` was shared before.
    pub(crate) fn kept_tokens(&self, url: &Url) -> Option<Tokens> {
        read_tokens(&Token::File(self.token_path(url))).ok()
    }

    /// Shares on a team's bridge.
    pub(crate) async fn on_team_bridge(
        &self,
        url: Url,
        tokens: Tokens,
        terms: &ShareTerms,
    ) -> Result<RoomAccess, ShareError> {
        let token_path = self.token_path(&url);
        // Whatever would be refused on reading the file is refused before writing it.
        let mut sources = self.settings.sources.clone();
        sources
            .flags
            .insert("share_url".into(), url.as_str().into());
        sources
            .flags
            .insert("share_token_file".into(), token_path.clone().into());
        Settings::read(&sources, FileUse::ReadIfThere)?;

        // The kept token cannot be shown again, so a slip must not replace it.
        let is_new_token = self
            .kept_tokens(&url)
            .is_some_and(|kept| kept.browser_token != tokens.browser_token);
        if is_new_token {
            let (url, token) = (
                url.clone(),
                Some(Token::Given(tokens.browser_token.as_str().into())),
            );
            if let Some(trouble) = confirm::refusal(self.settings, Endpoint { url, token }).await {
                let text = format!(
                    "{}, so the token from before is kept. {}",
                    trouble.what, trouble.advice
                );
                return Err(ShareError::Token(text));
            }
        }

        if is_new_token {
            self.pairings()
                .forget_revocation(&url)
                .map_err(ShareError::Pairings)?;
        } else if terms.unsealed == Some(true) && self.pairings().has_revocation(&url) {
            return Err(ShareError::StaysSealed(
                "a machine that you revoked knows this room's agent token, and would get back in. Have \
                 the operator remove the room and add it again, and share with the new tokens",
            ));
        }

        // The browser starts the host, without this shell's variables.
        let ca_file = self
            .settings
            .network
            .ca_file
            .as_ref()
            .and_then(|path| std::path::absolute(path).ok());
        let mut carried = Vec::new();
        carried.extend(
            ca_file
                .as_deref()
                .and_then(Path::to_str)
                .map(|path| ("ca_file", Some(path))),
        );
        carried.extend(is_plaintext(&url).then_some(("allow_plaintext", Some("true"))));

        files::write_private(&token_path, tokens.browser_token.as_bytes())
            .map_err(unwritable(&token_path))?;
        // It is kept for invitations. A room's two tokens change together.
        let agent_path = self.agent_token_path(&url);
        if let Some(token) = &tokens.agent_token {
            files::write_private(&agent_path, token.as_bytes()).map_err(unwritable(&agent_path))?;
        } else if is_new_token {
            let _ = std::fs::remove_file(agent_path);
        }
        self.point_at(Some((&url, &token_path)), terms, &carried)?;
        self.folder
            .clear()
            .map_err(unwritable(self.folder.path()))?;
        let token = tokens.agent_token.map(SecretString::from);
        Ok(RoomAccess { url, token })
    }

    pub(crate) fn pairings(&self) -> PairingsFile {
        PairingsFile::beside(&self.config)
    }

    /// Invites a machine to the room that is shared. If none is, or `listen` is given, it shares
    /// through the embedded bridge.
    pub(crate) async fn invite(
        &self,
        name: &str,
        asked: Terms,
        listen: Option<SocketAddr>,
    ) -> Result<Invited, ShareError> {
        let shared = match self.settings.share.clone().filter(|_| listen.is_none()) {
            Some(endpoint) => Some(self.check_room(endpoint).await?),
            None => None,
        };
        // The pairings come first, so that no host ever takes plain calls on a bridge that this starts.
        let (file, was_sealed) = (self.pairings(), self.pairings().is_in_force());
        let invited = file.edit_or_create(|pairings| {
            let replaces = pairings.machines.contains_key(name);
            let terms = pairings.terms_for(name, asked);
            let invited = pairings.invite(name, terms.clone(), unix_time());
            (invited, pairings.key.pin.clone(), replaces, terms)
        });
        let ((secret, expires), host, replaces, terms) = invited.map_err(ShareError::Pairings)?;
        // The settings say so too, so that sharing stays sealed whichever other files are lost.
        let room = match shared {
            Some(room) if self.settings.share_is_explicit => Ok(room),
            Some(room) => config::edit(&self.config, &[("share_unsealed", Some("false"))])
                .map(|()| room)
                .map_err(ShareError::from),
            None => self
                .terms(ShareTerms::default())
                .and_then(|terms| self.embed(listen, &terms)),
        };
        if room.is_err() && !was_sealed {
            file.remove().map_err(ShareError::Pairings)?;
        }
        let room = room?;
        let invitation = Invitation {
            url: room.url.to_string(),
            token: room
                .token
                .as_ref()
                .map(|token| token.expose_secret().to_owned()),
            host,
            secret,
            expires,
        };
        Ok(Invited {
            invitation,
            room,
            replaces,
            terms,
        })
    }

    /// Forgets a machine or its invitation. Returns the pairings after that, if there was either.
    pub(crate) fn revoke(&self, name: &str) -> io::Result<Option<Pairings>> {
        let file = self.pairings();
        let revoke =
            |pairings: &mut Pairings| pairings.revoke(name, unix_time()).then(|| pairings.clone());
        Ok(file.edit(revoke)?.flatten())
    }

    /// Sees to it that the agent token, which a revoked machine knows, never lets it back in. The
    /// embedded bridge's tokens are destroyed before it can be unsealed again.
    pub(crate) fn keep_room_sealed(&self) -> io::Result<()> {
        let room = self.settings.share.as_ref().map(|share| &share.url);
        let room = room.filter(|room| !self.folder.serves(room));
        room.map_or(Ok(()), |room| self.pairings().note_revocation(room))
    }

    /// How agents get into the room, unless its bridge could not carry their sealed links.
    async fn check_room(&self, endpoint: Endpoint) -> Result<RoomAccess, ShareError> {
        let url = endpoint.url.clone();
        if self.folder.serves(&url) {
            let token = Some(self.folder.agent_token().map_err(ShareError::Token)?);
            return Ok(RoomAccess { url, token });
        }
        if let Some(trouble) = Venue::new(endpoint, self.settings).check_bridge().await {
            let text = format!("{}. {} Nothing was changed.", trouble.what, trouble.advice);
            return Err(ShareError::Bridge(text));
        }
        let token = Token::File(self.agent_token_path(&url)).read().ok();
        Ok(RoomAccess { url, token })
    }

    /// Ends sharing, and then every pairing. In the other order a host could take plain calls between.
    pub(crate) fn end(&self) -> Result<(), ShareError> {
        self.folder
            .clear()
            .map_err(unwritable(self.folder.path()))?;
        if self.config.exists() {
            self.point_at(None, &ShareTerms::default(), &[])?;
        }
        self.pairings().remove().map_err(ShareError::Pairings)
    }

    fn point_at(
        &self,
        target: Option<(&Url, &Path)>,
        terms: &ShareTerms,
        more: &[(&str, Option<&str>)],
    ) -> Result<(), ConfigError> {
        // Paths in the file are relative to its folder.
        let folder = self.config.parent().unwrap_or(&self.config);
        let token_file =
            target.map(|(_, path)| path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
        let keys = [
            ("share_url", target.map(|(url, _)| url.as_str())),
            ("share_token_file", token_file.as_deref()),
            ("share_token", None),
            (
                "share_unsealed",
                terms.unsealed.map(|is| if is { "true" } else { "false" }),
            ),
            ("share_browser", terms.browser.as_deref()),
        ];
        config::edit(&self.config, &[&keys, more].concat())
    }

    fn agent_token_path(&self, url: &Url) -> PathBuf {
        self.token_path(url).with_extension("agent.token")
    }

    fn token_path(&self, url: &Url) -> PathBuf {
        let hash = ids::sha256_hex(url.as_str().as_bytes());
        self.config
            .with_file_name(format!("share-{hash:.16}.token"))
    }
}

/// The address that a listener gets there. A port in use is tried again, as an embedded bridge
/// that has just been ended holds its own a moment longer.
fn claim(address: SocketAddr, patience: Duration) -> Result<SocketAddr, ShareError> {
    let started = Instant::now();
    loop {
        match TcpListener::bind(address).and_then(|listener| listener.local_addr()) {
            Err(busy)
                if busy.kind() == io::ErrorKind::AddrInUse && started.elapsed() < patience =>
            {
                std::thread::sleep(confirm::POLL)
            }
            bound => return bound.map_err(|cause| ShareError::Listen { address, cause }),
        }
    }
}

fn read_tokens(token: &Token) -> Result<Tokens, ShareError> {
    Tokens::parse(token.read().map_err(ShareError::Token)?.expose_secret())
}

fn is_plaintext(url: &Url) -> bool {
    url.scheme() == "ws" && !is_loopback(url)
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> ShareError {
    let path = path.to_owned();
    |cause| ShareError::Write { path, cause }
}
