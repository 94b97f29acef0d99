//! A bridge's own TLS, from files that may be replaced while it runs.
//!
//! A pair that cannot be used, such as a new certificate whose key is not there yet, leaves the
//! last good pair in service.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use rustls::{
    ServerConfig,
    pki_types::{PrivateKeyDer, pem::PemObject},
};
use tokio_rustls::TlsAcceptor;

use super::{BridgeError, lock, watched::Watched};
use crate::{
    config,
    net::dial::{crypto_provider, read_certificates},
};

pub(crate) struct TlsFiles {
    pub(crate) certificate: PathBuf,
    pub(crate) key: PathBuf,
}

pub(super) struct Certificate {
    /// The chain and the key. The lock is held over a read, which may block.
    files: Mutex<[Watched; 2]>,
    acceptor: Mutex<TlsAcceptor>,
}

impl Certificate {
    pub(super) fn load(files: TlsFiles) -> Result<Self, BridgeError> {
        let (chain, key) = (Watched::new(files.certificate), Watched::new(files.key));
        Ok(Self {
            acceptor: acceptor(chain.path(), key.path())?.into(),
            files: [chain, key].into(),
        })
    }

    pub(super) fn acceptor(&self) -> TlsAcceptor {
        lock(&self.acceptor).clone()
    }

    /// It may block.
    pub(super) fn reload_if_changed(&self) -> Result<(), BridgeError> {
        Watched::reload(&mut lock(&self.files), |[chain, key]| {
            let new = acceptor(chain.path(), key.path())?;
            *lock(&self.acceptor) = new;
            tracing::info!("certificate reloaded");
            Ok(())
        })
    }
}

fn acceptor(chain_path: &Path, key_path: &Path) -> Result<TlsAcceptor, BridgeError> {
    let unusable = |path: &Path, reason: String| BridgeError::Tls {
        path: path.to_owned(),
        reason,
    };
    let chain = read_certificates(chain_path).map_err(|reason| unusable(chain_path, reason))?;
    let text =
        config::read_text(key_path).map_err(|error| unusable(key_path, error.to_string()))?;
    let key = PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(|_| {
        unusable(
            key_path,
            "it holds no unencrypted PEM private key".to_owned(),
        )
    })?;
    ServerConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map(|config| Arc::new(config).into())
        .map_err(|error| {
            unusable(
                key_path,
                format!("it does not go with the certificate: {error}"),
            )
        })
}
