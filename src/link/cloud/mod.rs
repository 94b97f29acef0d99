//! The relay's link to a bridge: a [`BridgeClient`] for the connection, and a [`CloudProtocol`] for what is said.

mod protocol;
#[cfg(test)]
mod tests;

use std::time::Instant;

pub(crate) use self::protocol::CloudProtocol;
use super::bridge_client::BridgeClient;
use super::liveness::IDLE_BEATS;
use super::retry::Pace;
use super::{Event, Order, RouterHandle, Say, sleep_until};
use crate::config::{Endpoint, Settings};
use crate::wire::{Answer, Object};

/// Runs the link until the relay ends.
pub(crate) async fn run(mut router: RouterHandle, endpoint: Endpoint, settings: Settings) {
    let beat = settings.heartbeat;
    let pace = Pace::remote(beat, settings.backoff_max);
    let connect = Object::of_type("connect")
        .with("client_type", "tabrelay")
        .with(super::greeting::BINARY_FIELD, true);
    let mut protocol = CloudProtocol::new(endpoint.origin(), crate::ids::random_hex(8), beat);
    let mut client = BridgeClient::new(endpoint, settings.network, connect, pace);
    loop {
        tokio::select! {
            biased;
            order = router.next() => match order {
                Order::Command(command) => protocol.handle_command(command),
                Order::Demand(demand) => {
                    client.demand = demand;
                    protocol.handle_demand(demand);
                }
                Order::Stop => return client.close().await,
            },
            news = client.next() => {
                protocol.handle_news(news, Instant::now());
                protocol.handle_health(client.is_suspect(), client.round_trip());
            }
            () = sleep_until(protocol.deadline()) => protocol.handle_timeout(Instant::now()),
        }
        if protocol.awaits_life() && client.freshen() {
            protocol.handle_life();
        }
        client.node_check = if client.demand.waiting {
            Some(beat)
        } else {
            protocol.is_empty().then_some(beat * IDLE_BEATS)
        };
        while let Some(say) = protocol.poll() {
            match say {
                Say::ToPeer(frame) => client.send(frame),
                Say::ToRouter(event) => {
                    if matches!(event, Event::Answer(_, Answer::Reply(_))) {
                        client.carried_result();
                    }
                    router.report(event);
                }
            }
        }
    }
}
