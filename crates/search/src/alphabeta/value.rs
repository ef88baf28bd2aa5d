//! The values that the search backs up: one number for alpha-beta, or one for each seat for max^n.

use plotwright_core::{Result, limits};

use crate::Walker;

/// The alpha-beta window. A value at or beyond either end is only a bound on the true value.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub alpha: f64,
    pub beta: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Exact,
    Lower,
    Upper,
}

pub trait Value: Copy + Default + Send + Sync {
    /// Whether every seat either maximises or minimises one number, so that alpha-beta pruning applies.
    const PRUNES: bool;

    /// Evaluates the current position as a leaf. See `Walker::value`.
    fn of_position(walker: &mut Walker<'_>, depth: u32, rewards: f64) -> Result<Self>;

    /// Evaluates the position after a move as a leaf, if that can be done without making the move.
    fn of_move(_walker: &mut Walker<'_>, _index: usize, _rewards: f64) -> Result<Option<Self>> {
        Ok(None)
    }

    /// The value to the deciding seat.
    fn own(&self) -> f64;

    /// The number that the seat to move maximises. `is_ally` says whether that seat is on the deciding seat's team.
    fn to_mover(&self, mover: usize, is_ally: bool) -> f64;

    fn add_weighted(&mut self, share: f64, of: &Self);

    /// Adds the reward of the move that led to this value, which was searched in `window` shifted by that reward.
    fn after_reward(self, reward: f64, window: Window, walker: &Walker<'_>) -> Self;
}

/// A max^n value: the value of a position to each seat (Luckhardt and Irani, 1986).
#[derive(Clone, Copy, Default)]
pub struct MaxN {
    own: f64,
    by_seat: [f64; limits::SEATS],
}

impl Window {
    pub const FULL: Self = Self { alpha: f64::NEG_INFINITY, beta: f64::INFINITY };

    #[inline]
    pub fn less(self, reward: f64) -> Self {
        Self { alpha: self.alpha - reward, beta: self.beta - reward }
    }

    /// The narrowest window, which tells only whether a move improves on the mover's end of this one.
    #[inline]
    pub fn null(self, is_ally: bool) -> Self {
        if is_ally {
            Self { beta: self.alpha.next_up(), ..self }
        } else {
            Self { alpha: self.beta.next_down(), ..self }
        }
    }

    /// Notes that the mover can get `value`. Returns whether that causes a cutoff.
    #[inline]
    pub fn narrow(&mut self, value: f64, is_ally: bool) -> bool {
        if is_ally {
            self.alpha = self.alpha.max(value);
        } else {
            self.beta = self.beta.min(value);
        }
        self.alpha >= self.beta
    }

    #[inline]
    pub fn bound_of(self, value: f64) -> Bound {
        if value <= self.alpha {
            Bound::Upper
        } else if value >= self.beta {
            Bound::Lower
        } else {
            Bound::Exact
        }
    }
}

impl Value for f64 {
    const PRUNES: bool = true;

    #[inline]
    fn of_position(walker: &mut Walker<'_>, depth: u32, rewards: f64) -> Result<Self> {
        walker.value(depth, rewards)
    }

    #[inline]
    fn of_move(walker: &mut Walker<'_>, index: usize, rewards: f64) -> Result<Option<Self>> {
        walker.value_after(index, rewards)
    }

    #[inline]
    fn own(&self) -> f64 {
        *self
    }

    #[inline]
    fn to_mover(&self, _mover: usize, is_ally: bool) -> f64 {
        if is_ally { *self } else { -*self }
    }

    #[inline]
    fn add_weighted(&mut self, share: f64, of: &Self) {
        *self += share * of;
    }

    #[inline]
    fn after_reward(self, reward: f64, window: Window, _walker: &Walker<'_>) -> Self {
        if reward == 0.0 {
            return reward + self;
        }
        // Rounding in the addition must not move a bound inside the window, where it would pass for an exact value.
        match window.less(reward).bound_of(self) {
            Bound::Exact => reward + self,
            Bound::Upper => (reward + self).min(window.alpha),
            Bound::Lower => (reward + self).max(window.beta),
        }
    }
}

impl Value for MaxN {
    const PRUNES: bool = false;

    fn of_position(walker: &mut Walker<'_>, depth: u32, rewards: f64) -> Result<Self> {
        let mut by_seat = [0.0; limits::SEATS];
        let seats = walker.seats;
        walker.values(depth, rewards, false, &mut by_seat[..seats])?;
        Ok(Self { own: by_seat[walker.seat], by_seat })
    }

    fn own(&self) -> f64 {
        self.own
    }

    fn to_mover(&self, mover: usize, _is_ally: bool) -> f64 {
        self.by_seat[mover]
    }

    fn add_weighted(&mut self, share: f64, of: &Self) {
        self.own += share * of.own;
        for (sum, value) in self.by_seat.iter_mut().zip(of.by_seat) {
            *sum += share * value;
        }
    }

    fn after_reward(mut self, reward: f64, _window: Window, walker: &Walker<'_>) -> Self {
        if reward != 0.0 {
            self.own += reward;
            for (seat, value) in self.by_seat.iter_mut().enumerate().take(walker.seats) {
                *value += walker.stake_of(seat) * reward;
            }
        }
        self
    }
}
