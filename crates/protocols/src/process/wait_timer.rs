//! Measures how long an outside bot has kept us waiting, leaving out time lost to a suspended or overloaded machine.

use std::time::{Duration, Instant};

/// Waits are split into slices of this length. A slice never counts for more, so a suspension does not cause a timeout.
pub const SLICE: Duration = Duration::from_millis(10);
/// How often the bot's CPU use is read from the system. A bot that answers sooner causes no such reads.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct WaitTimer {
    /// The bot's process group.
    group: u32,
    spent: Duration,
    last_slice: Instant,
    since_poll: Duration,
    cpu_time_at_poll: Option<Duration>,
}

impl WaitTimer {
    pub fn new(group: u32) -> Self {
        let zero = Duration::ZERO;
        Self { group, spent: zero, last_slice: Instant::now(), since_poll: zero, cpu_time_at_poll: None }
    }

    /// The time counted so far. Call this after each slice. While the bot is runnable, only its CPU time counts.
    pub fn spent(&mut self) -> Duration {
        let now = Instant::now();
        self.since_poll += (now - self.last_slice).min(SLICE);
        self.last_slice = now;
        if self.since_poll >= POLL_INTERVAL {
            let waited = std::mem::take(&mut self.since_poll);
            let activity = activity(self.group);
            self.spent += match self.cpu_time_at_poll.replace(activity.cpu_time) {
                Some(before) if activity.is_runnable => activity.cpu_time.saturating_sub(before).min(waited),
                _ => waited,
            };
        }
        self.spent
    }
}

#[derive(Default)]
struct Activity {
    is_runnable: bool,
    cpu_time: Duration,
}

/// Reads a process group's activity from Linux's /proc (see proc_pid_stat(5)). Elsewhere it is never seen as runnable.
fn activity(group: u32) -> Activity {
    const STATE: usize = 0;
    const GROUP: usize = 2;
    /// User and system time, of the process and of the children that it has waited for.
    const TIMES: std::ops::Range<usize> = 11..15;
    const TICK: Duration = Duration::from_millis(10);

    let fields_in = |folder: std::path::PathBuf| -> Option<Vec<String>> {
        let stat = std::fs::read_to_string(folder.join("stat")).ok()?;
        Some(stat.rsplit_once(')')?.1.split_whitespace().map(str::to_owned).collect())
    };
    let mut activity = Activity::default();
    for process in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(fields) = fields_in(process.path()) else { continue };
        if fields.get(GROUP) != Some(&group.to_string()) {
            continue;
        }
        let ticks = fields.get(TIMES).unwrap_or_default().iter().filter_map(|ticks| ticks.parse::<u32>().ok());
        activity.cpu_time += ticks.map(|ticks| TICK * ticks).sum::<Duration>();
        let threads = process.path().join("task").read_dir().into_iter().flatten().flatten();
        let mut states = threads.filter_map(|thread| fields_in(thread.path())?.get(STATE).cloned());
        activity.is_runnable |= states.any(|state| state == "R");
    }
    activity
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_counts_as_one_slice() {
        let mut wait_timer = WaitTimer::new(u32::MAX);
        for _ in 0..20 {
            wait_timer.last_slice -= Duration::from_secs(1);
            wait_timer.spent();
        }
        assert_eq!(wait_timer.spent, 20 * SLICE);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_running_process_is_seen_to_be_ready() {
        let own_group = rustix::process::getpgrp().as_raw_nonzero().get() as u32;
        assert!(activity(own_group).is_runnable && !activity(u32::MAX).is_runnable);
    }
}
