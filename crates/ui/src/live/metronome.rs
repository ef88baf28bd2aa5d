//! Steps a game on time, between the frames of a screen.

use std::time::{Duration, Instant};

/// Something that changes with time: a live game, or a stored one.
pub trait Paced {
    /// The time from one step to the next; `None` while standing still.
    fn pace(&self) -> Option<Duration>;
    fn step(&mut self);
}

pub struct Metronome {
    last_step: Instant,
}

impl Metronome {
    pub const FRAME: Duration = Duration::from_millis(25);

    pub fn start() -> Self {
        Self { last_step: Instant::now() }
    }

    /// Until the next step. Even a paused game is to be looked at now and then, for what has come into its log.
    pub fn time_to_wait(&self, game: &impl Paced) -> Duration {
        let due_in = game.pace().map(|pace| pace.saturating_sub(self.last_step.elapsed()));
        due_in.unwrap_or(Duration::MAX).min(4 * Self::FRAME)
    }

    /// Takes the steps that are due, for at most one frame however fast they come.
    pub fn catch_up(&mut self, game: &mut impl Paced) {
        let frame_start = Instant::now();
        while let Some(pace) = game.pace().filter(|&pace| self.last_step.elapsed() >= pace) {
            // Catches up on one frame, but not on a pause or a long thought.
            let is_far_behind = self.last_step.elapsed() > pace + 2 * Self::FRAME;
            self.last_step = if is_far_behind { Instant::now() } else { self.last_step + pace };
            game.step();
            if frame_start.elapsed() >= Self::FRAME {
                break;
            }
        }
    }
}
