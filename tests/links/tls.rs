//! The cloud path over `wss`, with a made-up certificate authority.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::{CALM, HASTY, companion, failure_saying, held_click, relay};
use kit::{Agent, Bridge, Host, Proxy, Sandbox};

type Authority = CertifiedIssuer<'static, KeyPair>;

fn authority(name: &str) -> Authority {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

/// A bridge with a certificate for `name`.
async fn secure_bridge(sandbox: &Sandbox, authority: &Authority, name: &str) -> Bridge {
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new([name.into()])
        .unwrap()
        .signed_by(&key, authority)
        .unwrap();
    let launch = sandbox
        .bridge()
        .envs(&CALM)
        .arg("--tls-cert")
        .arg(sandbox.write("cert.pem", certificate.pem()));
    Bridge::start(
        launch
            .arg("--tls-key")
            .arg(sandbox.write("key.pem", key.serialize_pem())),
    )
    .await
}

#[tokio::test]
async fn a_click_crosses_wss_at_both_ends_and_survives_a_cut() {
    let (sandbox, extension, authority) = (Sandbox::new(), companion(), authority("trusted"));
    let bridge = secure_bridge(&sandbox, &authority, "127.0.0.1").await;
    let line = Proxy::tcp(bridge.addr()).await;
    let url = line.url().replace("ws:", "wss:");
    let trust = [("BRIDGE_CA_FILE", sandbox.write("ca.pem", authority.pem()))];
    let _host = Host::start(
        sandbox
            .host()
            .envs(&CALM)
            .envs(&trust)
            .env("BRIDGE_SHARE_UNSEALED", "true")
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
    let trust = [("BRIDGE_CA_FILE", sandbox.write("ca.pem", trusted.pem()))];
    for (signer, name) in [
        (&authority("stranger"), "127.0.0.1"),
        (&trusted, "elsewhere.test"),
    ] {
        let bridge = secure_bridge(&sandbox, signer, name).await;
        let url = bridge.url().replace("ws:", "wss:");
        let agent = Agent::start(
            relay(&sandbox)
                .envs(&[HASTY])
                .envs(&trust)
                .env("BRIDGE_URL", url),
        )
        .await;
        failure_saying(&agent, &["certificate"]).await;
    }
}
