//! Two signs that a connection may have died without a word: the machine slept, or its network
//! changed.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::Notify;

/// Less than this is the two clocks being read apart, or the wall clock being trimmed.
const LEAST_JUMP: Duration = Duration::from_secs(2);

/// Notices sleep, during which the wall clock runs and the monotonic one may stand still.
#[derive(Debug)]
pub(crate) struct SleepWatch {
    monotonic: Instant,
    wall: SystemTime,
}

impl SleepWatch {
    pub(crate) fn new(monotonic: Instant, wall: SystemTime) -> Self {
        Self { monotonic, wall }
    }

    /// How far the wall clock has jumped ahead since the last look, if it has.
    pub(crate) fn look(&mut self, monotonic: Instant, wall: SystemTime) -> Option<Duration> {
        let last = std::mem::replace(self, Self::new(monotonic, wall));
        let jump = wall
            .duration_since(last.wall)
            .ok()?
            .checked_sub(monotonic - last.monotonic)?;
        (jump >= LEAST_JUMP).then_some(jump)
    }
}

/// Notices interfaces and addresses that come or go.
#[derive(Default)]
pub(super) struct NetworkWatch {
    changed: Arc<Notify>,
    _handle: Option<netwatcher::WatchHandle>,
}

impl NetworkWatch {
    /// Where the system gives no such news, the heartbeat still finds a dead link.
    pub(super) fn start() -> Self {
        let changed = Arc::new(Notify::new());
        let notify = Arc::clone(&changed);
        // The first update lists what is there already.
        let mut started = false;
        let handle = netwatcher::watch_interfaces_with_callback(move |_| {
            if std::mem::replace(&mut started, true) {
                notify.notify_one();
            }
        });
        Self {
            changed,
            _handle: handle.ok(),
        }
    }

    /// Cancel-safe.
    pub(super) fn changed(&self) -> impl Future<Output = ()> + use<> {
        Arc::clone(&self.changed).notified_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_jump_of_the_wall_clock_is_sleep() {
        let (second, hour) = (Duration::from_secs(1), Duration::from_secs(3600));
        let (monotonic, wall) = (Instant::now(), SystemTime::now());
        let mut watch = SleepWatch::new(monotonic, wall);
        assert_eq!(watch.look(monotonic + hour, wall + hour + second), None);
        let (monotonic, wall) = (monotonic + hour + second, wall + hour * 2 + second * 2);
        assert_eq!(watch.look(monotonic, wall), Some(hour));
        assert_eq!(watch.look(monotonic + second, wall + second), None);
    }
}
