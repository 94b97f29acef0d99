//! Agents and browsers that cost the driver as little as may be.

use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

pub trait Io: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Io for T {}

pub type Socket = WebSocketStream<Box<dyn Io>>;

/// The way to the bridge.
#[derive(Clone)]
pub struct Door {
    pub address: SocketAddr,
    pub tls: Option<TlsConnector>,
}

pub fn token(role: &str, room: usize) -> String {
    format!("{role}-{room}")
}

impl Door {
    async fn join(&self, room: usize, client_type: &str, role: &str) -> Socket {
        let stream = TcpStream::connect(self.address)
            .await
            .expect("a connection");
        stream.set_nodelay(true).expect("TCP_NODELAY");
        let stream: Box<dyn Io> = match &self.tls {
            Some(tls) => Box::new(
                tls.connect(self.address.ip().into(), stream)
                    .await
                    .expect("TLS"),
            ),
            None => Box::new(stream),
        };
        let url = format!("ws://{}/chrome/r{room}", self.address);
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (mut socket, _) = client_async_with_config(url, stream, Some(config))
            .await
            .expect("an upgrade");
        let hello = serde_json::json!({"type": "connect", "client_type": client_type, "oauth_token": token(role, room)});
        socket
            .send(hello.to_string().into())
            .await
            .expect("a sent connect");
        let welcome = socket
            .next()
            .await
            .expect("a welcome")
            .expect("a welcome")
            .to_string();
        assert!(
            welcome.contains("paired") || welcome.contains("waiting"),
            "{welcome}"
        );
        socket
    }

    pub async fn agent(&self, room: usize) -> Socket {
        self.join(room, "load", "agent").await
    }

    /// Returns the browser's work: answering pings, and each call with as many bytes as it asks for.
    pub async fn browser(&self, room: usize) -> impl Future<Output = ()> + use<> {
        #[derive(serde::Deserialize)]
        struct Call<'a> {
            tool_use_id: &'a str,
            size: usize,
        }
        let mut socket = self.join(room, "chrome-extension", "browser").await;
        async move {
            while let Some(Ok(message)) = socket.next().await {
                let text = message.to_text().unwrap_or_default();
                let answer = match serde_json::from_str::<Call>(text) {
                    Ok(Call { tool_use_id, size }) => {
                        let content = "x".repeat(size);
                        format!(
                            r#"{{"type":"tool_result","tool_use_id":"{tool_use_id}","content":"{content}"}}"#
                        )
                    }
                    Err(_) if text == r#"{"type":"ping"}"# => r#"{"type":"pong"}"#.to_owned(),
                    Err(_) => continue,
                };
                if socket.send(answer.into()).await.is_err() {
                    break;
                }
            }
        }
    }
}

pub fn call(id: usize, size: usize) -> Message {
    format!(r#"{{"type":"tool_call","tool_use_id":"{id}","tool":"get_page_text","args":{{"tabId":7}},"size":{size}}}"#).into()
}

pub fn is_result(message: &Message) -> bool {
    message
        .to_text()
        .is_ok_and(|text| text.starts_with(r#"{"type":"tool_result""#))
}

/// One call, whose result must be its own and whole.
pub async fn round_trip(agent: &mut Socket, id: usize, size: usize) {
    agent.send(call(id, size)).await.expect("a sent call");
    loop {
        let message = agent.next().await.expect("an open link").expect("a frame");
        if is_result(&message) {
            let start = format!(r#"{{"type":"tool_result","tool_use_id":"{id}","content":""#);
            let text = message.to_text().unwrap_or_default();
            assert!(
                text.starts_with(&start) && text.len() == start.len() + size + 2,
                "{text:.200}"
            );
            return;
        }
    }
}
