//! Decides how many games go into each job.
//!
//! Sending a job costs milliseconds, and a game may take microseconds or hours. So the first jobs have one game each,
//! and later ones as many as fill the time that a job should take.

use std::collections::VecDeque;

use crate::SeatedGame;

/// A job should take this long, so that sending it adds about one percent, and a lost worker loses little.
const SECONDS_PER_JOB: f64 = 0.5;
/// On a large cluster jobs take longer, so that no more than this many finish in a second.
const MOST_JOBS_A_SECOND: f64 = 50.0;
pub const MOST_GAMES_PER_JOB: usize = 4_096;
/// A job may have this many times the games of the largest one that has finished.
const GROWTH: usize = 8;
/// After each job, this share of the earlier timings is kept.
const MEMORY: f64 = 0.8;

/// Games that belong together, with the caller's label for them.
pub type Task<L> = (L, Vec<SeatedGame>);

pub struct Batcher<L, I> {
    tasks: std::iter::Fuse<I>,
    /// The next tasks, which are read ahead so that the end of the work is seen in time.
    ahead: VecDeque<Task<L>>,
    games_ahead: usize,
    largest_job: usize,
    /// The games and the time of recent jobs.
    games_timed: f64,
    seconds_timed: f64,
}

/// A task with no games counts as one, so that a run of them cannot make a batch of any length.
fn size_of<L>((_, games): &Task<L>) -> usize {
    games.len().max(1)
}

impl<L, I: Iterator<Item = Task<L>>> Batcher<L, I> {
    pub fn new(tasks: I) -> Self {
        let ahead = VecDeque::new();
        Self { tasks: tasks.fuse(), ahead, games_ahead: 0, largest_job: 0, games_timed: 0.0, seconds_timed: 0.0 }
    }

    pub fn note_finished(&mut self, games: usize, seconds: f64) {
        self.largest_job = self.largest_job.max(games);
        self.games_timed = MEMORY * self.games_timed + games as f64;
        self.seconds_timed = MEMORY * self.seconds_timed + seconds;
    }

    /// The tasks of the next job, for workers that play `slots` jobs at once. Empty once the tasks have run out.
    pub fn next_batch(&mut self, slots: usize) -> Vec<Task<L>> {
        let seconds = SECONDS_PER_JOB.max(slots as f64 / MOST_JOBS_A_SECOND);
        let fitting = (seconds * self.games_timed / self.seconds_timed) as usize;
        let full_size = fitting.min(GROWTH * self.largest_job).clamp(1, MOST_GAMES_PER_JOB);
        while self.games_ahead < 2 * slots * full_size
            && let Some(task) = self.tasks.next()
        {
            self.games_ahead += size_of(&task);
            self.ahead.push_back(task);
        }
        // Jobs shrink towards the end of the work, so that the workers finish together.
        let size = self.games_ahead.div_ceil(2 * slots).clamp(full_size.div_ceil(GROWTH), full_size);
        let mut batch = Vec::new();
        let until = self.games_ahead.saturating_sub(size);
        while self.games_ahead > until
            && let Some(task) = self.ahead.pop_front()
        {
            self.games_ahead -= size_of(&task);
            batch.push(task);
        }
        batch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job_sizes(games: u64, seconds_per_game: f64, slots: usize) -> Vec<usize> {
        let mut batcher = Batcher::new((0..games).map(|seed| ((), vec![SeatedGame { seed, entrants: vec![0] }])));
        let next_size = || {
            let size = batcher.next_batch(slots).len();
            batcher.note_finished(size, size as f64 * seconds_per_game);
            (size > 0).then_some(size)
        };
        std::iter::from_fn(next_size).collect()
    }

    #[test]
    fn jobs_grow_to_half_a_second_and_shrink_at_the_end() {
        let sizes = job_sizes(20_000, 1.0 / 1024.0, 2);
        assert_eq!(sizes[..5], [1, 8, 64, 512, 512]);
        assert_eq!(sizes.iter().sum::<usize>(), 20_000);
        assert!(sizes[sizes.len() - 3..].iter().all(|&size| size <= 64), "{sizes:?}");
    }

    #[test]
    fn long_games_go_one_by_one_unless_the_cluster_is_large() {
        assert_eq!(job_sizes(5, 1.0, 2), [1; 5]);
        assert_eq!(job_sizes(100_000, 1.0, 1_000)[..4], [1, 8, 20, 20]);
    }
}
