//! The relay's link to a bridge: a [`Keeper`] for the connection, and a [`Talk`] for what is said.

mod talk;
#[cfg(test)]
mod tests;

use std::time::Instant;

pub(crate) use self::talk::Talk;
use super::keeper::Keeper;
use super::liveness::IDLE_BEATS;
use super::retry::Pace;
use super::{Event, Order, Port, Say, sleep_until};
use crate::config::{Endpoint, Settings};
use crate::wire::{Answer, Object};

/// Serves the port until the relay ends.
pub(crate) async fn run(mut port: Port, endpoint: Endpoint, settings: Settings) {
    let beat = settings.heartbeat;
    let pace = Pace {
        heartbeat: beat,
        max: settings.backoff_max,
        hurried: beat.min(settings.backoff_max),
    };
    let connect = Object::of_type("connect").with("client_type", "tabrelay");
    let mut talk = Talk::new(endpoint.origin(), crate::ids::random_hex(8), beat);
    let mut keeper = Keeper::new(endpoint, settings.network, connect, pace);
    loop {
        tokio::select! {
            biased;
            order = port.next() => match order {
                Order::Command(command) => talk.handle_command(command),
                Order::Demand(demand) => {
                    keeper.demand = demand;
                    talk.handle_demand(demand);
                }
                Order::Stop => return keeper.close().await,
            },
            news = keeper.next() => {
                talk.handle_news(news, Instant::now());
                talk.handle_health(keeper.is_suspect(), keeper.round_trip());
            }
            () = sleep_until(talk.deadline()) => talk.handle_timeout(Instant::now()),
        }
        if talk.awaits_life() && keeper.freshen() {
            talk.handle_life();
        }
        keeper.node_check = if keeper.demand.waiting {
            Some(beat)
        } else {
            talk.is_empty().then_some(beat * IDLE_BEATS)
        };
        while let Some(say) = talk.poll() {
            match say {
                Say::ToPeer(frame) => keeper.send(frame),
                Say::ToRouter(event) => {
                    if matches!(event, Event::Answer(_, Answer::Reply(_))) {
                        keeper.carried_result();
                    }
                    port.report(event);
                }
            }
        }
    }
}
