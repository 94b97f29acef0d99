//! Whether the far end is still there.
//!
//! Only received bytes count as life. After one heartbeat of silence while busy, or fifteen while
//! idle, a ping goes out. Unanswered for one heartbeat (or four round trips, if longer) the far end
//! is *suspect*; unanswered for five it is *dead*.

use std::ops::Range;
use std::time::{Duration, Instant};

/// Heartbeats of silence before an idle link is pinged.
pub(crate) const IDLE_BEATS: u32 = 15;
/// Heartbeats without an answer before a link is dead.
pub(crate) const DEAD_BEATS: u32 = 5;
const SUSPECT_ROUND_TRIPS: u32 = 4;
const MAX_EXCUSE: Duration = Duration::from_secs(60);

/// What [`Liveness::poll`] asks of its driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Ping,
    Suspect,
    /// A driver that keeps the link all the same gets a new `Ping` next.
    Dead,
}

#[derive(Debug)]
pub(crate) struct Liveness {
    beat: Duration,
    busy: bool,
    heard: Instant,
    /// When the unanswered ping went out.
    asked: Option<Instant>,
    /// Set when what was heard so far proves nothing any more.
    doubted: bool,
    suspect: bool,
    round_trip: Option<Duration>,
    /// From our last write until its bytes should have been read.
    excused: Range<Instant>,
    /// When the unanswered ping should have been read, behind the bytes that were ahead of it.
    readable: Instant,
    reassured: Option<Instant>,
}

impl Liveness {
    /// For a far end that has just been heard.
    pub(crate) fn new(beat: Duration, now: Instant) -> Self {
        Self {
            beat,
            busy: false,
            heard: now,
            asked: None,
            doubted: false,
            suspect: false,
            round_trip: None,
            excused: now..now,
            readable: now,
            reassured: None,
        }
    }

    pub(crate) fn is_suspect(&self) -> bool {
        self.suspect
    }

    /// Whether the far end was heard within the last heartbeat.
    pub(crate) fn is_fresh(&self, now: Instant) -> bool {
        !self.doubted && self.asked.is_none() && now < self.heard + self.beat
    }

    pub(crate) fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// Whether a call is pending.
    pub(crate) fn set_busy(&mut self, busy: bool) {
        self.busy = busy;
    }

    /// Bytes came.
    pub(crate) fn handle_heard(&mut self, now: Instant) {
        self.heard = now;
        self.asked = None;
        self.doubted = false;
        self.suspect = false;
    }

    /// The answer to a ping came.
    pub(crate) fn handle_pong(&mut self, now: Instant) {
        if let Some(asked) = self.asked {
            self.handle_round_trip(now - asked);
            if asked >= self.excused.start {
                self.excused.end = now;
            }
        }
        self.handle_heard(now);
    }

    /// Some exchange, such as the handshake, took this long.
    pub(crate) fn handle_round_trip(&mut self, sample: Duration) {
        self.round_trip = Some(self.round_trip.map_or(sample, |old| (old * 7 + sample) / 8));
    }

    /// Part of a frame came. Returns whether to send a pong now: the sender's own ping is stuck
    /// behind that frame, so it needs to hear from us unasked.
    pub(crate) fn handle_partial(&mut self, now: Instant) -> bool {
        self.handle_heard(now);
        let due = self
            .reassured
            .is_none_or(|last| now >= last + self.beat / 2);
        if due {
            self.reassured = Some(now);
        }
        due
    }

    /// Pings at once, unless a ping is out already.
    pub(crate) fn doubt(&mut self) {
        self.doubted = true;
    }

    /// Puts off the verdict on the next ping by `time`, for a far end that says nothing while it reads.
    pub(crate) fn excuse(&mut self, now: Instant, time: Duration) {
        self.excused = now..(self.excused.end.max(now) + time).min(now + MAX_EXCUSE);
    }

    fn next(&self) -> (Instant, Signal) {
        if self.asked.is_none() {
            let beats = match (self.doubted, self.busy) {
                (true, _) => 0,
                (false, true) => 1,
                (false, false) => IDLE_BEATS,
            };
            return (self.heard + self.beat * beats, Signal::Ping);
        }
        let (since, dead) = (self.readable, self.beat * DEAD_BEATS);
        if self.suspect {
            return (since + dead, Signal::Dead);
        }
        let patience = self.round_trip.unwrap_or_default() * SUSPECT_ROUND_TRIPS;
        (since + patience.clamp(self.beat, dead), Signal::Suspect)
    }

    /// When [`Self::poll`] next has something.
    pub(crate) fn deadline(&self) -> Instant {
        self.next().0
    }

    pub(crate) fn poll(&mut self, now: Instant) -> Option<Signal> {
        let (due, signal) = self.next();
        if now < due {
            return None;
        }
        match signal {
            Signal::Ping => (self.asked, self.readable) = (Some(now), now.max(self.excused.end)),
            Signal::Suspect => self.suspect = true,
            Signal::Dead => (self.asked, self.doubted) = (None, true),
        }
        Some(signal)
    }
}

#[cfg(test)]
mod tests {
    use super::Signal::{Dead, Ping, Suspect};
    use super::*;

    const BEAT: Duration = Duration::from_secs(1);

    fn start(busy: bool) -> (Liveness, Instant) {
        let zero = Instant::now();
        let mut liveness = Liveness::new(BEAT, zero);
        liveness.set_busy(busy);
        (liveness, zero)
    }

    /// The next three signals in silence, each with its time in milliseconds.
    fn silence(liveness: &mut Liveness, zero: Instant) -> [(u128, Signal); 3] {
        [(); 3].map(|()| {
            let due = liveness.deadline();
            assert_eq!(liveness.poll(due - Duration::from_nanos(1)), None);
            ((due - zero).as_millis(), liveness.poll(due).unwrap())
        })
    }

    #[test]
    fn a_silent_link_under_a_call_is_suspect_at_two_seconds_and_dead_at_six() {
        let (mut liveness, zero) = start(true);
        assert_eq!(
            silence(&mut liveness, zero),
            [(1000, Ping), (2000, Suspect), (6000, Dead)]
        );
    }

    #[test]
    fn an_idle_link_is_pinged_after_fifteen_seconds() {
        let (mut liveness, zero) = start(false);
        assert_eq!(
            silence(&mut liveness, zero),
            [(15000, Ping), (16000, Suspect), (20000, Dead)]
        );
    }

    #[test]
    fn a_far_link_gets_four_round_trips() {
        let (mut liveness, zero) = start(true);
        liveness.handle_round_trip(Duration::from_millis(600));
        assert_eq!(
            silence(&mut liveness, zero),
            [(1000, Ping), (3400, Suspect), (6000, Dead)]
        );
    }

    #[test]
    fn any_bytes_clear_suspicion() {
        let (mut liveness, zero) = start(true);
        liveness.poll(zero + BEAT);
        assert_eq!(liveness.poll(zero + BEAT * 2), Some(Suspect));
        liveness.handle_partial(zero + BEAT * 3);
        assert!(!liveness.is_suspect() && liveness.is_fresh(zero + BEAT * 3));
        assert_eq!(
            silence(&mut liveness, zero),
            [(4000, Ping), (5000, Suspect), (9000, Dead)]
        );
    }

    #[test]
    fn a_slow_frame_is_answered_with_a_pong_every_half_heartbeat() {
        let (mut liveness, zero) = start(true);
        let pongs: Vec<u32> = (0..12)
            .filter(|n| liveness.handle_partial(zero + BEAT / 10 * *n))
            .collect();
        assert_eq!(pongs, [0, 5, 10]);
    }

    #[test]
    fn bytes_written_ahead_of_the_ping_put_off_the_verdict() {
        let (mut liveness, zero) = start(true);
        liveness.excuse(zero, BEAT * 10);
        assert_eq!(
            silence(&mut liveness, zero),
            [(1000, Ping), (11000, Suspect), (15000, Dead)]
        );
    }

    #[test]
    fn bytes_written_behind_the_ping_do_not() {
        let (mut liveness, zero) = start(true);
        liveness.poll(zero + BEAT);
        liveness.excuse(zero + BEAT, BEAT * 10);
        assert_eq!(liveness.deadline(), zero + BEAT * 2);
    }

    #[test]
    fn doubt_ends_freshness_and_pings_at_once() {
        let (mut liveness, zero) = start(false);
        assert!(liveness.is_fresh(zero));
        liveness.doubt();
        assert!(!liveness.is_fresh(zero));
        assert_eq!(liveness.poll(zero), Some(Ping));
    }
}
