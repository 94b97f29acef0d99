//! The cloud path over `wss`, with a made-up certificate authority.

use std::net::SocketAddr;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::crypto::ring::default_provider;
use rustls::pki_types::PrivateKeyDer;
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use crate::support::{Agent, Bridge, ForeignBridge, Host, Port, Proxy, Sandbox, Task};
use crate::{CALM, HASTY, companion, failure_saying, held_click, relay};

type Authority = CertifiedIssuer<'static, KeyPair>;

fn authority(name: &str) -> Authority {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

/// Ends TLS in front of `target`, with a certificate for `name`.
async fn terminate(authority: &Authority, name: &str, target: SocketAddr) -> (Port, Task) {
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new([name.into()])
        .unwrap()
        .signed_by(&key, authority)
        .unwrap();
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(Arc::new(default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate.into()], key);
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let port = Port::reserve();
    let listener = port.listen().await;
    let task = Task::spawn(async move {
        let mut connections = JoinSet::new();
        while let Ok((client, _)) = listener.accept().await {
            let handshake = acceptor.accept(client);
            connections.spawn(async move {
                tokio::io::copy_bidirectional(
                    &mut handshake.await?,
                    &mut TcpStream::connect(target).await?,
                )
                .await
            });
        }
    });
    (port, task)
}

#[tokio::test]
async fn a_click_crosses_wss_at_both_ends_and_survives_a_cut() {
    let (sandbox, extension, authority) = (Sandbox::new(), companion(), authority("trusted"));
    let bridge = Bridge::start(sandbox.bridge()).await;
    let (front, _task) = terminate(&authority, "127.0.0.1", bridge.addr()).await;
    let line = Proxy::tcp(front.addr).await;
    let url = line.url().replace("ws:", "wss:");
    let trust = [("BRIDGE_CA_FILE", sandbox.write("ca.pem", authority.pem()))];
    let _host = Host::start(
        sandbox
            .host()
            .envs(&CALM)
            .envs(&trust)
            .env("BRIDGE_SHARE_URL", &url),
        &extension,
    )
    .await;
    let agent = Agent::start(
        relay(&sandbox)
            .envs(&trust)
            .env("BRIDGE_URL", &url)
            .env("BRIDGE_TRANSPORT", "cloud"),
    )
    .await;
    agent.wait_for_path("cloud").await;

    let click = held_click(&agent, &extension, 1, "buy").await;
    line.reset();
    extension.release("buy");
    click.await.assert_answers("buy").assert_path("cloud");
    assert_eq!(extension.runs("buy"), 1);
}

#[tokio::test]
async fn a_certificate_from_another_authority_or_for_another_name_is_refused() {
    let (sandbox, trusted) = (Sandbox::new(), authority("trusted"));
    let behind = ForeignBridge::start().await;
    let trust = [("BRIDGE_CA_FILE", sandbox.write("ca.pem", trusted.pem()))];
    for (signer, name) in [
        (&authority("stranger"), "127.0.0.1"),
        (&trusted, "elsewhere.test"),
    ] {
        let (front, _task) = terminate(signer, name, behind.addr()).await;
        let url = format!("wss://{}/chrome/test", front.addr);
        let agent = Agent::start(
            relay(&sandbox)
                .envs(&[HASTY])
                .envs(&trust)
                .env("BRIDGE_URL", url),
        )
        .await;
        failure_saying(&agent, &["certificate"]).await;
    }
    assert_eq!(behind.attempts.len(), 0);
}
