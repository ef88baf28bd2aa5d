//! The pacing of games on a screen: the viewer's speed setting, and a timer that steps a game at that speed.

use std::time::{Duration, Instant};

/// A live game or a replay, which advances one step at a time.
pub trait Paced {
    /// The time between two steps, or `None` while the game is paused or over.
    fn pace(&self) -> Option<Duration>;
    fn step(&mut self);
}

pub struct StepTimer {
    last_step: Instant,
}

impl StepTimer {
    pub const FRAME: Duration = Duration::from_millis(25);

    pub fn start() -> Self {
        Self { last_step: Instant::now() }
    }

    /// The time until the next step is due. It is capped so that even a paused game is polled for new log messages.
    pub fn time_to_wait(&self, game: &impl Paced) -> Duration {
        let due_in = game.pace().map(|pace| pace.saturating_sub(self.last_step.elapsed()));
        due_in.unwrap_or(Duration::MAX).min(4 * Self::FRAME)
    }

    /// Runs the steps that are due, but returns after one frame's time so that the screen can be redrawn.
    pub fn catch_up(&mut self, game: &mut impl Paced) {
        let frame_start = Instant::now();
        while let Some(pace) = game.pace().filter(|&pace| self.last_step.elapsed() >= pace) {
            // A short delay is made up with extra steps. Time lost to a pause or to a long search is not.
            let is_far_behind = self.last_step.elapsed() > pace + 2 * Self::FRAME;
            self.last_step = if is_far_behind { Instant::now() } else { self.last_step + pace };
            game.step();
            if frame_start.elapsed() >= Self::FRAME {
                break;
            }
        }
    }
}

/// Playback speed, as a power of two times the game's normal speed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Speed {
    doublings: i32,
    pub is_paused: bool,
}

impl Speed {
    const SLOWEST: i32 = -3;
    /// This setting means no delay at all between steps.
    const FASTEST: i32 = 8;

    pub fn doublings(self) -> i32 {
        self.doublings
    }

    pub fn set_doublings(&mut self, doublings: i32) {
        self.doublings = doublings.clamp(Self::SLOWEST, Self::FASTEST);
    }

    pub fn pace(self, tick: Option<Duration>) -> Option<Duration> {
        if self.is_paused {
            return None;
        }
        if self.doublings == Self::FASTEST {
            return Some(Duration::ZERO);
        }
        let natural = tick.unwrap_or(Duration::from_millis(250));
        Some(natural.div_f64(2f64.powi(self.doublings)))
    }

    pub fn describe(self) -> String {
        if self.is_paused {
            return "paused".to_owned();
        }
        match self.doublings {
            Self::FASTEST => "top speed".to_owned(),
            doublings @ 0.. => format!("speed {}x", 1 << doublings),
            halvings => format!("speed 1/{}", 1 << -halvings),
        }
    }
}
