//! Turns the placement that an agent has chosen into inputs, one per tick.

use super::{Input, Route};
use crate::tetris::rules::{Location, Placement, Well};

/// The longest pause between inputs, in ticks, at level 0. Each level lowers the limit by one tick.
pub const LONGEST_PAUSE: u32 = 10;

#[derive(Clone, Default)]
pub struct Autopilot {
    pub route: Option<Route>,
    holds_first: bool,
    /// Whether gravity or garbage has moved anything since the route was last checked.
    is_disturbed: bool,
    /// Idle ticks between inputs.
    pause: u32,
    idle_left: u32,
}

impl Autopilot {
    /// Counts down the pause between inputs. Returns true if this tick is part of it.
    pub fn idles(&mut self) -> bool {
        let is_idle = self.idle_left > 0;
        self.idle_left = self.idle_left.saturating_sub(1);
        is_idle
    }

    /// Whether a new placement must be chosen, because there is no route or it no longer reaches its target.
    pub fn needs_decision(&mut self, well: &Well, piece: Location) -> bool {
        if std::mem::take(&mut self.is_disturbed) {
            self.route.take_if(|route| !route.reaches_target(well, piece, |_| {}));
        }
        self.route.is_none()
    }

    pub fn plan_route(&mut self, well: &Well, piece: Location, placement: Placement, pause: u32) {
        let Placement { location, held, .. } = placement;
        let start = if held { well.state.spawn(&well.rules, location.piece) } else { Some(piece) };
        self.route = start.and_then(|start| Route::plan(well, start, location));
        self.holds_first = held;
        self.pause = pause;
    }

    pub fn next_input(&mut self, piece: Location, level: u64) -> Option<Input> {
        self.idle_left = self.pause.min(u64::from(LONGEST_PAUSE).saturating_sub(level) as u32);
        if std::mem::take(&mut self.holds_first) {
            return Some(Input::Hold);
        }
        self.route.as_mut().map(|route| route.next_input(piece))
    }

    pub fn note_fall(&mut self) {
        self.is_disturbed = true;
    }

    pub fn note_rise(&mut self) {
        if let Some(route) = &mut self.route {
            route.raise();
        }
        self.is_disturbed = true;
    }
}
