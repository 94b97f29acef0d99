//! What the black-box tests share: a sandbox, the real binary in each role, and stand-ins for its peers.
//!
//! Nothing here uses the library, so the wire is spelled out a second time and a slip in either copy shows.
//! Every wait is for an event and panics after [`PATIENCE`]. Every child and task ends when its handle is dropped.
//! It needs Unix.
//!
//! ```text
//! let sandbox = Sandbox::new();
//! let extension = Extension::companion("laptop");
//! let _host = Host::start(sandbox.host(), &extension).await;
//! let agent = Agent::start(sandbox.relay().env("BRIDGE_TRANSPORT", "local")).await;
//! agent.click(1, "buy").await.assert_answers("buy");
//! assert_eq!(extension.runs("buy"), 1);
//! ```

#![cfg(unix)]

mod agent;
mod bridge;
mod extension;
mod foreign_bridge;
mod frames;
mod host;
mod pages;
mod pairing;
mod port;
mod process;
mod proxy;
mod reply;
mod sandbox;
mod stage;
mod stock_host;
mod wait;

pub use agent::{Agent, Pending};
pub use bridge::{Bridge, Peer};
pub use extension::{Answer, Call, Extension, NativePort, PROTOCOL};
pub use foreign_bridge::{ForeignBridge, Welcome};
pub use frames::{SocketClient, frame, read_frame};
pub use host::Host;
pub use pages::Pages;
pub use port::Port;
pub use process::{Launch, Output, Process};
pub use proxy::{Direction, Proxy};
pub use reply::Reply;
pub use sandbox::{Sandbox, binary, sockets_in};
pub use stage::Stage;
pub use stock_host::{StockHost, listen_privately};
pub use wait::{Journal, PATIENCE, Task, eventually, within};
