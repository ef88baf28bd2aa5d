//! How fast a show runs, in doublings of its natural pace.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;

#[derive(Clone, Copy, Debug, Default)]
pub struct Speed {
    doublings: i32,
    pub is_paused: bool,
}

impl Speed {
    const SLOWEST: i32 = -3;
    /// Stands for "as fast as it goes".
    const FASTEST: i32 = 8;

    pub fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            KeyCode::Char('+' | '=') => self.doublings = (self.doublings + 1).min(Self::FASTEST),
            KeyCode::Char('-' | '_') => self.doublings = (self.doublings - 1).max(Self::SLOWEST),
            _ => {}
        }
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
