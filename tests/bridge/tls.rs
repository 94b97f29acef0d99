//! A bridge's own TLS, and what a relay makes of it.

use std::fs;

use kit::*;

use crate::{
    authority::{Authority, Identity},
    team::*,
};

fn relay(sandbox: &Sandbox, bridge: &Bridge, room: &Room) -> Launch {
    let url = room.url(bridge).replace("ws:", "wss:");
    sandbox
        .relay()
        .env("BRIDGE_URL", url)
        .env("BRIDGE_TOKEN", &room.agent_token)
}

async fn host(sandbox: &Sandbox, bridge: &Bridge, room: &Room, authority: &Authority) -> Host {
    let launch = sandbox
        .host()
        .env("BRIDGE_SHARE_UNSEALED", "true")
        .env("BRIDGE_SHARE_URL", room.url(bridge).replace("ws:", "wss:"))
        .env("BRIDGE_SHARE_TOKEN", &room.browser_token)
        .env("BRIDGE_CA_FILE", &authority.file);
    Host::start(launch, &Extension::companion("laptop")).await
}

#[tokio::test]
async fn a_new_certificate_is_served_once_whole_and_drops_nobody() {
    let sandbox = Sandbox::new();
    let (old, new) = (
        Authority::new(&sandbox, "old"),
        Authority::new(&sandbox, "new"),
    );
    let (served, next) = (
        old.issue(&sandbox, &["127.0.0.1"]),
        new.issue(&sandbox, &["127.0.0.1"]),
    );
    let room = Room::add(&sandbox, "a").await;
    let bridge = Bridge::start(with_rooms(&sandbox, &["bridge"]).args(served.flags())).await;
    let _host = host(&sandbox, &bridge, &room, &old).await;
    let trusting = |authority: &Authority| {
        relay(&sandbox, &bridge, &room).env("BRIDGE_CA_FILE", &authority.file)
    };

    fs::rename(&next.certificate, &served.certificate).unwrap();
    bridge
        .process
        .wait_for_stderr("does not go with the certificate")
        .await;
    let early = reaches_browser(trusting(&old)).await;

    fs::rename(&next.key, &served.key).unwrap();
    bridge.process.wait_for_stderr("certificate reloaded").await;
    reaches_browser(trusting(&new)).await;
    early.click(1, "still").await.assert_answers("still");
}

#[tokio::test]
async fn a_ca_file_works_however_it_was_exported_and_loopback_skips_the_proxy() {
    use rustls::pki_types::{CertificateDer, pem::PemObject};

    let sandbox = Sandbox::new();
    let authority = Authority::new(&sandbox, "team");
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &authority.issue(&sandbox, &["127.0.0.1"]).flags()).await;
    let _host = host(&sandbox, &bridge, &room, &authority).await;
    let dead_proxy = Port::reserve();

    let pem = fs::read_to_string(&authority.file).unwrap();
    let from_windows = format!("\u{feff}{pem}").replace('\n', "\r\n");
    for bytes in [
        CertificateDer::from_pem_slice(pem.as_bytes())
            .unwrap()
            .to_vec(),
        from_windows
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        from_windows.into_bytes(),
        [b"# B\xfcro\n", pem.as_bytes()].concat(),
    ] {
        let relay =
            relay(&sandbox, &bridge, &room).env("BRIDGE_CA_FILE", sandbox.write("exported", bytes));
        reaches_browser(relay.env("HTTPS_PROXY", dead_proxy.addr.to_string())).await;
    }
}

#[tokio::test]
async fn each_fault_of_tls_has_its_own_message() {
    let sandbox = Sandbox::new();
    let (team, other) = (
        Authority::new(&sandbox, "team"),
        Authority::new(&sandbox, "other"),
    );
    let room = Room::add(&sandbox, "a").await;
    let bridge = start(&sandbox, &team.issue(&sandbox, &["elsewhere.test"]).flags()).await;
    let plain = start(&sandbox, &[]).await;
    let url = room.url(&bridge).replace("ws:", "wss:");
    let junk = sandbox.write("junk.pem", "no certificate");
    for (url, ca_file, words) in [
        (url.clone(), &other.file, "does not trust"),
        (url.clone(), &team.file, "not valid for name"),
        (url.clone(), &junk, "junk.pem cannot be used"),
        (
            format!("{url}#pin={}", "A".repeat(43)),
            &team.file,
            "not the one pinned",
        ),
        (format!("{url}#pin=AAAA"), &team.file, "not a whole pin"),
        (room.url(&bridge), &team.file, "no proper HTTP answer"),
        (
            room.url(&plain).replace("ws:", "wss:"),
            &team.file,
            "TLS handshake",
        ),
        (
            room.url(&plain).replace("/chrome", ""),
            &team.file,
            "HTTP 404",
        ),
    ] {
        failure(
            relay(&sandbox, &bridge, &room)
                .env("BRIDGE_URL", url)
                .env("BRIDGE_CA_FILE", ca_file),
            words,
        )
        .await;
    }
}

/// As `openssl req -x509` makes it: marked as an authority.
fn self_signed(sandbox: &Sandbox, file: &str, host: &str, last_year: i32) -> Identity {
    let key = rcgen::KeyPair::generate().unwrap();
    let mut params = rcgen::CertificateParams::new([host.to_owned()]).unwrap();
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
    Identity {
        certificate: sandbox.write(file, params.self_signed(&key).unwrap().pem()),
        key: sandbox.write(&format!("{file}.key"), key.serialize_pem()),
    }
}

#[tokio::test]
async fn a_self_signed_certificate_works_as_its_own_ca_file_within_its_names_and_dates() {
    let sandbox = Sandbox::new();
    let room = Room::add(&sandbox, "a").await;
    let good = self_signed(&sandbox, "good", "127.0.0.1", 4000);
    let unnamed = self_signed(&sandbox, "unnamed", "127.0.0.1", 4000);
    let misnamed = self_signed(&sandbox, "misnamed", "other.test", 4000);
    let expired = self_signed(&sandbox, "expired", "127.0.0.1", 2001);
    for (served, trusted, words) in [
        (&good, &good, "lists no browser"),
        (&unnamed, &good, "name the certificate itself"),
        (&misnamed, &misnamed, "subjectAltName"),
        (&expired, &expired, "expired"),
    ] {
        let bridge = start(&sandbox, &served.flags()).await;
        let relay = relay(&sandbox, &bridge, &room);
        failure(relay.env("BRIDGE_CA_FILE", &trusted.certificate), words).await;
    }
}
