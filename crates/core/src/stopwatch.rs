//! Measures a thread's CPU time, so that a suspended or loaded machine changes no result.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// The CPU clock takes a system call, so it is read only this often. Shorter work never reads it.
const RESOLUTION: Duration = Duration::from_millis(10);

/// Measures one thread's CPU time. It never overestimates, but it misses the time before its first clock reading.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    last_read: Option<Instant>,
    first_reading: Option<Duration>,
    elapsed: Duration,
}

impl Stopwatch {
    /// A stopwatch that starts on the first call of `elapsed`, and costs nothing until then.
    pub const UNSTARTED: Self = Self { last_read: None, first_reading: None, elapsed: Duration::ZERO };

    pub fn started() -> Self {
        Self { last_read: Some(Instant::now()), ..Self::UNSTARTED }
    }

    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        let last_read = *self.last_read.get_or_insert(now);
        if now - last_read >= RESOLUTION
            && let Ok(time) = ThreadTime::try_now()
        {
            let reading = time.as_duration();
            self.elapsed = reading.saturating_sub(*self.first_reading.get_or_insert(reading));
            self.last_read = Some(now);
        }
        self.elapsed
    }
}

thread_local! {
    static UNCHARGED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// This thread's CPU time so far, at the system's full precision, minus the time spent in `uncharged` work.
pub fn charged_time() -> Duration {
    ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration().saturating_sub(UNCHARGED.get()))
}

/// Runs work whose CPU time should not count against any player.
pub fn uncharged<T>(work: impl FnOnce() -> T) -> T {
    let started = charged_time();
    let result = work();
    UNCHARGED.set(UNCHARGED.get() + charged_time().saturating_sub(started));
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_counts_and_waiting_does_not() {
        let mut stopwatch = Stopwatch::UNSTARTED;
        for _ in 0..10 {
            std::thread::sleep(2 * RESOLUTION);
            assert!(stopwatch.elapsed() < 10 * RESOLUTION);
        }
        while stopwatch.elapsed() < 2 * RESOLUTION {}
    }
}
