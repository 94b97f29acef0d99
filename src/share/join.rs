//! The agent's side of pairing: taking up an invitation, and storing what it gave.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use secrecy::ExposeSecret;

use super::invitation::Invitation;
use crate::config::{self, ConfigError, FileUse, Settings, is_loopback};
use crate::files::Draft;
use crate::link::Trouble;
use crate::link::greeting::Setback;
use crate::link::sealed::handshake::{PAIR_AGAIN, Venue, explain_refusal, listing_prefix};
use crate::link::sealed::joined::Joined;
use crate::link::sealed::listing::paired_browsers;
use crate::link::sealed::pairings::{Refusal, unix_time};

/// These lie beside the settings file.
const KEY_FILE: &str = "joined.json";
/// The key with which a `join` is under way.
const NEW_KEY_FILE: &str = "joining.json";
const TOKEN_FILE: &str = "agent.token";
const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
pub(crate) enum JoinError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// Only another token can help.
    #[error("{}. {}", .0.what, .0.advice)]
    Token(Trouble),
    #[error("{}. {}", .0.what, .0.advice)]
    Failed(Trouble),
    #[error("cannot write in {}: {cause}. Mend that, and join again with the same invitation", folder.display())]
    Write { folder: PathBuf, cause: io::Error },
}

/// One machine's attempt to join.
pub(crate) struct Joining {
    invitation: Invitation,
    venue: Venue,
    wait: Duration,
    config: PathBuf,
}

impl Joining {
    /// A URL from a flag or a variable replaces the invitation's, since a container or a tunnel knows
    /// the bridge by another name. So does a token, and `token` replaces both.
    pub(crate) fn new(
        settings: &Settings,
        invitation: Invitation,
        token: Option<String>,
    ) -> Result<Self, ConfigError> {
        let mut url = config::parse_bridge_url(&invitation.url)
            .map_err(|why| ConfigError::new(format!("the invitation's URL {why}")))?;
        let mut sources = settings.sources.clone();
        if let Some(mut given) = Settings::read(&sources, FileUse::Skip)?.bridge {
            if given.url.path() != url.path() {
                return Err(ConfigError::new(
                    "BRIDGE_URL or --url names another room than the invitation does; unset it",
                ));
            }
            if given.url.scheme() == "wss" && given.url.fragment().is_none() {
                given.url.set_fragment(url.fragment());
            }
            url = given.url;
        } else {
            // If the invitation's URL is unencrypted, the browser's machine was set to allow that.
            sources
                .flags
                .insert("allow_plaintext".into(), "true".into());
        }
        sources.flags.insert("url".into(), url.as_str().into());
        // The file's token may be another bridge's, so it is left out.
        let given = Settings::read(&sources, FileUse::Skip)?.bridge;
        let has_token = given.is_some_and(|given| given.token.is_some());
        if let Some(token) = token.or(invitation.token.clone().filter(|_| !has_token)) {
            sources.flags.insert("token".into(), token.into());
        }
        let endpoint = Settings::read(&sources, FileUse::Skip)?.bridge;
        let config = settings
            .config_path
            .as_ref()
            .and_then(|path| std::path::absolute(path).ok());
        let (Some(endpoint), Some(config)) = (endpoint, config) else {
            return Err(ConfigError::new(
                "this user has no home folder; set HOME or BRIDGE_CONFIG",
            ));
        };
        Ok(Self {
            invitation,
            venue: Venue::new(endpoint, settings),
            wait: settings.wait,
            config,
        })
    }

    pub(crate) fn has_token(&self) -> bool {
        self.venue.endpoint.token.is_some()
    }

    /// Pairs and stores the settings. Returns the name under which this machine is paired.
    pub(crate) async fn run(&self) -> Result<String, JoinError> {
        let folder = self.config.parent().unwrap_or(&self.config);
        let unwritable = |cause| JoinError::Write {
            folder: folder.to_owned(),
            cause,
        };
        // The invitation works once, and ends any earlier pairing of its name. So all that it gives is on
        // the disk before it is spent. A `join` that is cut short is repeated with the same key, which
        // the host takes again.
        let [key_file, new_key_file, token_file] =
            [KEY_FILE, NEW_KEY_FILE, TOKEN_FILE].map(|name| folder.join(name));
        for file in [&key_file, &new_key_file, &token_file] {
            Draft::remove_abandoned(file);
        }
        let host = &self.invitation.host;
        let unfinished = Joined::load(&new_key_file)
            .ok()
            .filter(|joined| joined.host == *host);
        let joined = unfinished
            .map_or_else(|| Joined::new(host.clone()), Ok)
            .map_err(unwritable)?;
        let token = self.venue.endpoint.read_token().await;
        let token = token.map_err(ConfigError::new)?;
        let mut drafts = vec![joined.draft(&key_file).map_err(unwritable)?];
        if let Some(token) = &token {
            drafts.push(
                Draft::private(&token_file, token.expose_secret().as_bytes())
                    .map_err(unwritable)?,
            );
        }
        drafts.push(self.draft_settings(token.is_some())?);
        joined
            .draft(&new_key_file)
            .and_then(Draft::commit)
            .map_err(unwritable)?;

        let name = self.pair(&joined).await?;
        drafts
            .into_iter()
            .try_for_each(Draft::commit)
            .map_err(unwritable)?;
        std::fs::remove_file(new_key_file).map_err(unwritable)?;
        Ok(name)
    }

    /// Tries until the host has answered, or a call would have given up waiting for a path.
    async fn pair(&self, joined: &Joined) -> Result<String, JoinError> {
        let deadline = Instant::now() + self.wait;
        loop {
            let setback = match self.attempt(joined).await {
                Ok(Ok(name)) => return Ok(name),
                Ok(Err(refusal)) => return Err(JoinError::Failed(explain_refusal(refusal))),
                Err(setback) => setback,
            };
            let Trouble {
                what,
                advice,
                needs_user,
            } = setback.trouble;
            let trouble = match unix_time() >= self.invitation.expires {
                true => {
                    let expired = explain_refusal(Refusal::Expired).what;
                    Trouble::new(format!("{expired}. Also, {what}"), PAIR_AGAIN)
                }
                false => Trouble::new(what, advice),
            };
            if setback.bad_token {
                return Err(JoinError::Token(trouble));
            } else if needs_user || Instant::now() >= deadline {
                return Err(JoinError::Failed(trouble));
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }

    /// Any host with the key will do, since they share their pairings.
    async fn attempt(&self, joined: &Joined) -> Result<Result<String, Refusal>, Setback> {
        let origin = self.venue.endpoint.origin();
        let list = self.venue.list().await?;
        let browsers = paired_browsers(&list, &listing_prefix(&joined.host), &origin)?;
        let secret = Some(self.invitation.secret.as_str());
        let calls = browsers
            .keys()
            .map(|id| Box::pin(self.venue.call(id, joined, secret)));
        let (admission, _) = futures_util::future::select_ok(calls).await?;
        Ok(admission.map(|(_, name)| name))
    }

    fn draft_settings(&self, has_token: bool) -> Result<Draft, ConfigError> {
        let Venue {
            endpoint, network, ..
        } = &self.venue;
        let mut keys = vec![
            ("url", Some(endpoint.url.as_str())),
            ("token", None),
            ("token_file", has_token.then_some(TOKEN_FILE)),
            ("pairing_file", Some(KEY_FILE)),
            // Either would be the cloud path in place of the bridge.
            ("command", None),
            ("claude_path", None),
        ];
        if endpoint.url.scheme() == "ws" && !is_loopback(&endpoint.url) {
            keys.push(("allow_plaintext", Some("true")));
        }
        // Some agents start the relay without this shell's variables.
        let roots = network
            .ca_file
            .as_ref()
            .and_then(|path| std::path::absolute(path).ok());
        if let Some(roots) = roots.as_deref().and_then(Path::to_str) {
            keys.push(("ca_file", Some(roots)));
        }
        config::draft_edit(&self.config, &keys)
    }
}
