//! From an accepted socket to a seat in a room: TLS, HTTP and `connect`, under one deadline.

use std::{net::IpAddr, sync::Arc};

use tokio::{io::AsyncReadExt, net::TcpStream};
use tokio_rustls::TlsAcceptor;

use super::{
    Close,
    connection::{self, Connection, Sink, Source},
    hello::Hello,
    hub::Hub,
    permit::ConnectionPermit,
    requests::{self, Upgraded},
    socket::{self, End, Intake, Outgoing, Reader, WsEvent},
};

use crate::net::ws::Io;

/// The size limit of `connect`, the only frame that is read from a stranger.
const MAX_CONNECT: usize = 16 * 1024;

/// Also gives what the connection named, if it is one end of a sealed link.
pub(super) async fn enter(
    hub: Arc<Hub>,
    stream: TcpStream,
    peer: IpAddr,
    tls: Option<TlsAcceptor>,
    permit: ConnectionPermit,
) -> Option<(Connection, Option<String>)> {
    let upgraded = tokio::select! {
        upgraded = upgrade(&hub, stream, peer, tls) => upgraded,
        () = permit.expired(&hub.policy) => Err(std::io::ErrorKind::TimedOut.into()),
    };
    let Upgraded {
        visitor,
        stream,
        early,
    } = upgraded
        .inspect_err(|error| {
            hub.metrics.failed_handshakes.inc();
            tracing::debug!(address = %peer, %error, "handshake failed");
        })
        .ok()??;

    let (read_half, mut sink) = tokio::io::split(stream);
    let mut source = Reader::new(early.chain(read_half));
    let hello = tokio::select! {
        hello = read_hello(&mut source, &mut sink) => hello,
        () = permit.expired(&hub.policy) => Err(Close::LATE),
    };
    if hello.is_ok() {
        // A room added a moment ago must work: a refused token is not tried again for a minute.
        hub.reload_rooms().await;
    }
    let address = visitor.address;
    match hello.and_then(|hello| Ok((hub.seat(&visitor, &hello)?, hello.stream))) {
        Ok((seat, stream)) => {
            tracing::info!(room = &*visitor.room, role = seat.role.name(), peer = %seat.peer, %address, "joined");
            Some((Connection { source, sink, seat }, stream))
        }
        Err(close) => {
            hub.metrics.count_close(close);
            // The path is a stranger's text, and might be a token pasted in the wrong place.
            if close == Close::LOGINS {
                tracing::debug!(%address, reason = close.label, "refused");
            } else {
                tracing::info!(%address, reason = close.label, "refused");
            }
            let goodbye = async {
                connection::say_goodbye(&mut sink, close).await;
                source.discard().await;
            };
            let _ = tokio::time::timeout(hub.policy.heartbeat, goodbye).await;
            None
        }
    }
}

async fn upgrade(
    hub: &Hub,
    stream: TcpStream,
    peer: IpAddr,
    tls: Option<TlsAcceptor>,
) -> std::io::Result<Option<Upgraded>> {
    stream.set_nodelay(true)?;
    let stream: Box<dyn Io> = match tls {
        Some(acceptor) => Box::new(acceptor.accept(stream).await?),
        None => Box::new(stream),
    };
    requests::serve(hub, stream, peer)
        .await
        .map_err(std::io::Error::other)
}

async fn read_hello(source: &mut Source, sink: &mut Sink) -> Result<Hello, Close> {
    struct Stranger;

    impl Intake for Stranger {
        fn admit(&mut self, total: usize) -> Result<(), Close> {
            (total <= MAX_CONNECT).then_some(()).ok_or(Close::TOO_BIG)
        }
    }

    loop {
        match source.next(&mut Stranger).await {
            Ok(WsEvent::Message(text)) => return Hello::parse(&text).ok_or(Close::NO_CONNECT),
            Ok(WsEvent::Ping(payload)) => {
                let written = socket::write(sink, &[Outgoing::pong(payload)], || {}).await;
                written.or(Err(Close::LEFT))?;
            }
            Ok(WsEvent::Pong) => {}
            Err(End::Gone) => return Err(Close::LEFT),
            Err(End::Refused(close)) => return Err(close),
        }
    }
}
