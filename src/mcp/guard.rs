//! Who may use the HTTP server.
//!
//! Loopback is not private: other users reach it, and so does any web page, through the browser.
//! A token keeps out the first. `Origin` and `Host` keep out the second even with no token.

use std::net::IpAddr;

use http::HeaderMap;
use http::header::{AUTHORIZATION, HOST, ORIGIN};
use http::uri::Authority;

use crate::ids::sha256_hex;

/// The hash of the request's bearer token.
pub(super) fn presented(headers: &HeaderMap) -> Option<String> {
    let (scheme, token) = str::from_utf8(headers.get(AUTHORIZATION)?.as_bytes())
        .ok()?
        .split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| sha256_hex(token.trim().as_bytes()))
}

/// Refuses what a web page could have sent. A page can point its own name at this machine, but it
/// cannot make `Host` an address or `localhost` without also sending a foreign `Origin`.
pub(super) fn check_source(
    headers: &HeaderMap,
    allowed_hosts: &[String],
) -> Result<(), &'static str> {
    let host = headers
        .get(HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.ok_or("The request has no valid Host header.")?;
    let name = host.host();
    let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let mut names = allowed_hosts
        .iter()
        .map(String::as_str)
        .chain(["localhost"]);
    if !is_address && !names.any(|allowed| allowed.eq_ignore_ascii_case(name)) {
        return Err(
            "This Host is not allowed. Start the server with --allow-host NAME to serve it.",
        );
    }
    let is_own = |origin: &str| {
        origin
            .split_once("://")
            .is_some_and(|(_, authority)| host == authority)
    };
    if !headers
        .get_all(ORIGIN)
        .iter()
        .all(|origin| origin.to_str().is_ok_and(is_own))
    {
        return Err("Requests from web pages are not allowed.");
    }
    Ok(())
}
