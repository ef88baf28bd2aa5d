//! Playback speed, as a power of two times the game's normal speed.

use std::time::Duration;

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
