//! The task that keeps one host connected, whatever carries the bytes.
//!
//! A socket, a sealed stream and a child's stdio all carry the same frames. So this one driver serves
//! them all: the [`Dialer`] makes the streams, [`Retry`] says when, and [`StreamProtocol`] says what.

use std::pin::pin;
use std::time::{Duration, Instant};

use super::dialer::{Dialer, Dialled, Missed};
use super::open::PATIENCE;
use super::protocol::StreamProtocol;
use super::turns::Turns;
use crate::ids::{self, DeviceId};
use crate::link::retry::{Pace, Retry};
use crate::link::{
    Command, Demand, Event, Order, RouteNo, RouterHandle, Say, Trouble, sleep_until,
};
use crate::net::Received;
use crate::wire::{Answer, Object};

/// Why a remote stream is dropped when the stock host answers on it.
pub(crate) const NOT_OURS: &str = "what answers is not tabrelay's host";

struct HostLink {
    router: RouterHandle,
    beat: Duration,
    retry: Retry,
    demand: Demand,
    no: RouteNo,
    /// Why the host turned the latest stream away, if it did.
    refusal: Option<Trouble>,
}

/// Runs the link until the relay ends, or there is nothing left to dial. Its routes are numbered
/// upwards from `base`.
pub(crate) async fn run(router: RouterHandle, mut dialer: impl Dialer, pace: Pace, base: RouteNo) {
    let mut link = HostLink {
        router,
        beat: pace.heartbeat,
        retry: Retry::new(pace, fastrand::u64(..), Instant::now()),
        demand: Demand::default(),
        no: base,
        refusal: None,
    };
    while link.attempt(&mut dialer).await.is_some() && link.wait(&mut dialer).await.is_some() {}
    dialer.finish().await;
}

/// Each method returns `None` when the link is over.
impl HostLink {
    async fn wait(&mut self, dialer: &mut impl Dialer) -> Option<()> {
        loop {
            tokio::select! {
                biased;
                order = self.router.next() => self.obey_while_down(order)?,
                () = dialer.news() => self.retry.release(Instant::now()),
                () = sleep_until(Some(self.retry.due(self.demand.waiting))) => return Some(()),
            }
        }
    }

    /// Awaits `work` while there is no stream.
    async fn meanwhile<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        let mut work = pin!(work);
        loop {
            tokio::select! {
                biased;
                order = self.router.next() => self.obey_while_down(order)?,
                done = &mut work => return Some(done),
            }
        }
    }

    fn obey_while_down(&mut self, order: Order) -> Option<()> {
        match order {
            Order::Command(command) => self.bounce(command),
            Order::Demand(demand) => self.demand = demand,
            Order::Stop => return None,
        }
        Some(())
    }

    fn bounce(&self, command: Command) {
        if let Command::Send(_, request) = command {
            self.router
                .report(Event::Answer(request.id, Answer::Bounced));
        }
    }

    /// Dials, serves, and reports what went wrong.
    async fn attempt(&mut self, dialer: &mut impl Dialer) -> Option<()> {
        let missed = match self.meanwhile(Box::pin(dialer.dial())).await? {
            Ok(dialled) => {
                self.no += 1;
                self.retry.handle_up(Instant::now());
                let why = self.serve(dialled, dialer).await?;
                let trouble = dialer.explain(&why).await;
                let trouble = self.refusal.clone().unwrap_or(trouble);
                self.report(Event::Down(self.no, trouble.what.clone()));
                Missed::from(trouble)
            }
            Err(missed) => missed,
        };
        if let Some(epoch) = missed.host_gone {
            self.report(Event::HostGone(epoch));
        }
        let (trouble, now) = (missed.trouble?, Instant::now());
        tracing::debug!("{}", trouble.what);
        self.report(Event::State(Some(trouble)));
        if let Some(refusal) = self.refusal.take() {
            self.report(Event::Refused(refusal));
        }
        self.retry.handle_down(now);
        if let Some(time) = missed.hold {
            self.retry.hold(now, time);
        }
        Some(())
    }

    /// Returns why the stream ended.
    async fn serve(&mut self, dialled: Dialled, dialer: &mut impl Dialer) -> Option<String> {
        let Dialled {
            mut stream,
            is_ours,
            socket,
        } = dialled;
        let stem = socket.as_ref().map(|socket| socket.stem());
        let mut protocol = StreamProtocol::new(
            self.no,
            &ids::random_hex(8),
            DeviceId(format!("local-{}", stem.unwrap_or_default())),
            is_ours,
            self.beat,
            Instant::now(),
        );
        let mut turns = Turns::new(self.no);
        loop {
            match (protocol.needs_turns(), &socket) {
                (true, Some(socket)) => turns.start(socket),
                (true, None) => return Some(NOT_OURS.into()),
                (false, _) => turns.stop(),
            }
            while let Some(say) = protocol.poll() {
                match say {
                    Say::ToPeer(frame) => stream.send(frame),
                    Say::ToRouter(event) => self.report(event),
                }
            }
            if let Some(why) = protocol.ended() {
                self.refusal = protocol.refusal();
                return Some(why.to_owned());
            }
            if let Some(host) = protocol.host() {
                dialer.note_host(host);
            }
            protocol.set_busy(self.demand.pending);
            tokio::select! {
                biased;
                order = self.router.next() => match order {
                    Order::Command(Command::Send(no, request)) if no == self.no && !protocol.needs_turns() => {
                        stream.send(request.to_local());
                    }
                    Order::Command(command) => turns.handle(command).unwrap_or_else(|command| self.bounce(command)),
                    Order::Demand(demand) => self.demand = demand,
                    Order::Stop => {
                        let _ = tokio::time::timeout(PATIENCE, stream.close()).await;
                        turns.finish().await;
                        return None;
                    }
                },
                received = stream.next() => match received {
                    Received::Frame(frame) => protocol.handle_frame(&Object::parse(&frame).unwrap_or_default(), Instant::now()),
                    Received::Partial => protocol.handle_partial(Instant::now()),
                    Received::Oversize { len, head } => protocol.handle_oversize(len, &head),
                    Received::Closed { why, .. } => {
                        // The turn's own connection may hold a reply that came just before the end.
                        while let Ok(Ok(event)) = tokio::time::timeout(PATIENCE, turns.rest()).await {
                            self.report(event);
                        }
                        return Some(why);
                    }
                },
                news = turns.next() => match news {
                    Ok(event) => self.report(event),
                    Err(why) => return Some(why),
                },
                why = dialer.misplaced() => return Some(why),
                () = sleep_until(protocol.deadline()) => protocol.handle_timeout(Instant::now()),
            }
        }
    }

    fn report(&mut self, event: Event) {
        if matches!(event, Event::Answer(_, Answer::Reply(_) | Answer::Piece(_))) {
            self.retry.reset();
        }
        self.router.report(event);
    }
}
