//! Which route each call takes, and how it ends. Plain state on injected time.
//!
//! - A session binds to one browser at its first call. Failover changes the path, never the
//!   browser (`binding`), not even for a copy that has the same id (`twins`).
//! - A call takes the cloud path while that is healthy, and the local one while it is not. It
//!   follows any earlier call on its tab, so that it cannot overtake (`dispatch`).
//! - Each time a call is written it is a new *copy*, with an id that no other copy ever has. A
//!   reply is delivered only by that id, and delivering removes the call (`events`).
//! - When a route fails under a call, one that went to our host is resumed on a route to the same
//!   epoch, whose ledger runs it once. A read is sent again anywhere. Any other ends as `unknown`.
//! - On the cloud path to our host, large arguments and replies travel in pieces, so that they hold up
//!   no other call (`uploading`, `receiving`).
//! - A call is `not_sent` only if every copy is known not to have run (`call`).
//! - The end of a session is sent until its host confirms it (`farewells`).
//! - Every call ends once, by its deadline, and a failure says why (`explain`).
//!
//! Methods named `handle_*` say what happened; [`Router::poll`] says what to do about it.

mod binding;
mod call;
mod callers;
mod choice;
mod dispatch;
mod events;
mod explain;
mod farewells;
mod outflow;
mod receiving;
mod routes;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod twins;
mod uploading;

pub(crate) use self::binding::{SessionId, SessionSpec};
pub(crate) use self::call::{Call, Delivered, Failure, Seq};
pub(crate) use self::choice::Choice;
pub(crate) use self::routes::RouteId;
pub(crate) use self::state::{Output, Router, Timeouts};
pub(crate) use self::status::{BrowserRow, LinkRow, LinkState, Status};
