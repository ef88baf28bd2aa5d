//! A seat's choice among its moves: principal variation search within the depth limit, and quiescence past it.

use plotwright_core::Result;

use super::descent::{Descent, PathState};
use super::ordering::{MoveList, Ply};
use super::value::{Bound, Value, Window};
use crate::Steering;
use crate::budget::Stop;

/// How far past the depth limit noisy moves are followed.
const MOST_NOISY_MOVES: u32 = 32;
/// With less depth left, a reduced move would get no reply.
const LEAST_DEPTH_REDUCED: u32 = 3;

impl<V: Value> Descent<'_, '_, V> {
    /// Searches the moves of `mover`, and returns the index and the value of the best.
    #[inline]
    pub fn best_move(
        &mut self,
        mover: usize,
        path: PathState,
        mut window: Window,
        earlier_best: Option<usize>,
    ) -> Result<(usize, V), Stop> {
        let is_ally = self.walker.stake_of(mover) > 0.0;
        let ply = Ply { depth: path.depth, is_ally };
        let (height, first_reward) = (self.memory.ordering.height(), self.push_rewards(mover, path)?);
        // The previous pass's best move often causes a cutoff, and then the others need no ordering.
        let earlier_best = earlier_best.filter(|&index| index < self.walker.line.move_count());
        let mut list = None;
        let mut best = (0, V::default());
        let mut best_gain = f64::NEG_INFINITY;
        for tried in 0.. {
            let index = match (tried, earlier_best) {
                (0, Some(index)) => index,
                _ => {
                    let list = match &mut list {
                        Some(list) => list,
                        none => none.insert(self.list_moves(mover, ply, earlier_best)?),
                    };
                    if tried == 1 && self.is_split(path, is_ally) {
                        self.memory.ordering.spread(list, self.exchange.thread, self.exchange.threads);
                    }
                    let Some(index) = self.memory.ordering.next(list) else { break };
                    index
                }
            };
            let reward = self.reward_at(first_reward + index);
            let is_late = tried >= self.reduce_after && self.depth_left(path) >= LEAST_DEPTH_REDUCED;
            let refuted = if is_late { self.refute(index, reward, path, window, ply, tried)? } else { None };
            let value = if let Some(value) = refuted {
                value
            } else if tried > 0 && self.scouts && path.scout.is_none() && self.depth_left(path) > 1 {
                self.scout(index, reward, path, window, is_ally)?
            } else {
                self.value_of_move(index, reward, path, window)?
            };
            let gain = value.to_mover(mover, is_ally);
            // In max^n, which of two equal moves is chosen matters to the other seats, so it is always the first.
            if gain < best_gain || (gain == best_gain && (V::PRUNES || index > best.0)) {
                continue;
            }
            (best, best_gain) = ((index, value), gain);
            if V::PRUNES && window.narrow(value.own(), is_ally) {
                let (code, depth_left) = (self.walker.line.move_codes()[index], self.depth_left(path));
                self.memory.ordering.note_cut_off(code, ply, depth_left);
                break;
            }
        }
        self.memory.ordering.truncate(height);
        self.memory.numbers.truncate(first_reward);
        Ok(best)
    }

    /// A late move reduction. Searches a move less deeply than the others, and returns its value if it fails even so.
    #[inline(never)]
    fn refute(
        &mut self,
        index: usize,
        reward: f64,
        path: PathState,
        window: Window,
        ply: Ply,
        tried: u32,
    ) -> Result<Option<V>, Stop> {
        let is_very_late = tried >= 3 * self.reduce_after && self.depth_left(path) > LEAST_DEPTH_REDUCED;
        let scout = path.scout.or(Some(ply.is_ally));
        let further = PathState { depth: path.depth + 1 + u32::from(is_very_late), scout, ..path };
        let value = self.value_of_move(index, reward, further, window.null(ply.is_ally))?;
        let fails = if ply.is_ally { Bound::Upper } else { Bound::Lower };
        Ok((window.bound_of(value.own()) == fails).then_some(value))
    }

    /// Like `value_of_move`, for a move that is probably not the best. Proving that takes only a null window.
    #[inline(never)]
    pub fn scout(
        &mut self,
        index: usize,
        reward: f64,
        path: PathState,
        window: Window,
        is_ally: bool,
    ) -> Result<V, Stop> {
        let value =
            self.value_of_move(index, reward, PathState { scout: Some(is_ally), ..path }, window.null(is_ally))?;
        if window.bound_of(value.own()) == Bound::Exact {
            self.value_of_move(index, reward, path, window)
        } else {
            Ok(value)
        }
    }

    /// Quiescence: the mover either stands pat, taking the evaluation, or makes the noisy move that is returned.
    pub fn best_noisy_move(
        &mut self,
        mover: usize,
        path: PathState,
        mut window: Window,
    ) -> Result<(Option<usize>, V), Stop> {
        self.horizons_met += 1;
        let is_ally = self.walker.stake_of(mover) > 0.0;
        let mut best = (None, self.leaf(path)?);
        let is_cut_off = V::PRUNES && window.narrow(best.1.own(), is_ally);
        // One seat's part of a joint move changes nothing by itself.
        if is_cut_off || path.depth >= self.depth + MOST_NOISY_MOVES || self.walker.joint_move()?.is_some() {
            return Ok((None, best.1));
        }
        self.check()?;
        let (first, height) = (self.memory.numbers.len(), self.memory.ordering.height());
        let ply = Ply { depth: path.depth, is_ally };
        let mut list = self.memory.ordering.push_flagged(self.walker.steer(Steering::Noisy, mover, path.depth + 1)?);
        self.add_priors(&list, mover, ply)?;
        let first_reward = if list.len() > 0 { self.push_rewards(mover, path)? } else { first };
        while let Some(index) = self.memory.ordering.next(&mut list) {
            let value = self.value_of_move(index, self.reward_at(first_reward + index), path, window)?;
            if value.to_mover(mover, is_ally) > best.1.to_mover(mover, is_ally) {
                best = (Some(index), value);
                if V::PRUNES && window.narrow(value.own(), is_ally) {
                    break;
                }
            }
        }
        self.memory.ordering.truncate(height);
        self.memory.numbers.truncate(first_reward);
        Ok(best)
    }

    #[inline]
    fn list_moves(&mut self, mover: usize, ply: Ply, left_out: Option<usize>) -> Result<MoveList> {
        let list = self.memory.ordering.push(self.walker.line.move_codes(), ply, left_out);
        self.add_priors(&list, mover, ply)?;
        Ok(list)
    }

    #[inline]
    fn add_priors(&mut self, list: &MoveList, mover: usize, ply: Ply) -> Result<()> {
        if V::PRUNES && list.len() > 1 && self.walker.steers(Steering::Prior) {
            self.memory.ordering.add_priors(list, self.walker.steer(Steering::Prior, mover, ply.depth + 1)?);
        }
        Ok(())
    }

    /// Pushes each move's reward on the stack of numbers, if the strategy has any. Returns where they start.
    #[inline]
    fn push_rewards(&mut self, mover: usize, path: PathState) -> Result<usize> {
        let first = self.memory.numbers.len();
        if self.walker.has_rewards {
            self.walker.add_rewards(mover, path.depth + 1, &mut self.memory.numbers)?;
        }
        Ok(first)
    }

    #[inline]
    fn reward_at(&self, place: usize) -> f64 {
        if self.walker.has_rewards { self.memory.numbers[place] } else { 0.0 }
    }
}
