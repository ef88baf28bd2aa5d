//! Counts the time that an outside bot keeps us waiting, less what a suspended or loaded machine adds.

use std::time::{Duration, Instant};

/// Waiting is done in slices. One that takes much longer was suspended, and counts only as long as this.
pub const SLICE: Duration = Duration::from_millis(10);
/// The system is asked about the bot only this often, so a prompt answer costs nothing.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub struct Patience {
    /// The bot's process group.
    group: u32,
    spent: Duration,
    last_slice: Instant,
    since_look: Duration,
    cpu_time_at_look: Option<Duration>,
}

impl Patience {
    pub fn new(group: u32) -> Self {
        let zero = Duration::ZERO;
        Self { group, spent: zero, last_slice: Instant::now(), since_look: zero, cpu_time_at_look: None }
    }

    /// To be called after each slice. While the bot is ready to run, only the CPU time that it gets counts.
    pub fn spent(&mut self) -> Duration {
        let now = Instant::now();
        self.since_look += (now - self.last_slice).min(SLICE);
        self.last_slice = now;
        if self.since_look >= BETWEEN_LOOKS {
            let waited = std::mem::take(&mut self.since_look);
            let activity = activity(self.group);
            self.spent += match self.cpu_time_at_look.replace(activity.cpu_time) {
                Some(before) if activity.is_ready_to_run => activity.cpu_time.saturating_sub(before).min(waited),
                _ => waited,
            };
        }
        self.spent
    }
}

#[derive(Default)]
struct Activity {
    is_ready_to_run: bool,
    cpu_time: Duration,
}

/// From Linux's /proc, as proc_pid_stat(5) lays it out. Elsewhere a bot is never seen to be ready to run.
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
        activity.is_ready_to_run |= states.any(|state| state == "R");
    }
    activity
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_counts_as_one_slice() {
        let mut patience = Patience::new(u32::MAX);
        for _ in 0..20 {
            patience.last_slice -= Duration::from_secs(1);
            patience.spent();
        }
        assert_eq!(patience.spent, 20 * SLICE);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_running_process_is_seen_to_be_ready() {
        let own_group = rustix::process::getpgrp().as_raw_nonzero().get() as u32;
        assert!(activity(own_group).is_ready_to_run && !activity(u32::MAX).is_ready_to_run);
    }
}
