//! The recursive part of alpha-beta: one pass of iterative deepening, to a fixed depth.

use plotwright_core::{Actor, Result, Rng, Stream, mix};

use super::ordering::MoveOrdering;
use super::table::{TableEntry, TranspositionTable};
use super::value::{Bound, Value, Window};
use crate::Walker;
use crate::budget::{Budget, Stop};
use crate::cutoff::{Cutoff, rarity};

/// A limit on chance events in one line. Chance can act forever without the line becoming unlikely.
const MOST_CHANCES_IN_A_LINE: u32 = 1_000;

/// The tables and stacks that are reused from one search to the next.
#[derive(Default)]
pub struct Memory<V> {
    table: TranspositionTable<V>,
    ordering: MoveOrdering,
    /// A stack that holds, for each node on the current path, its moves' rewards or its outcomes' probabilities.
    numbers: Vec<f64>,
}

pub struct Descent<'a, 'w, V> {
    pub walker: &'a mut Walker<'w>,
    /// The depth of the current pass, counting the moves of every seat.
    pub depth: u32,
    /// The number of lines that reached the depth limit. If a subtree adds none, a deeper pass would not change it.
    pub horizons_met: u64,
    /// The number of lines that the probability cutoff stopped or sampled.
    pub lines_cut: u64,
    /// Set when the pass must solve the game. It then gives up if any line reaches the depth limit, or if the product
    /// of the branching factors along a line (Knuth's estimate of the tree's size) exceeds this number.
    pub max_tree_size: Option<f64>,
    /// Whether to expand chance nodes at the depth limit, instead of evaluating them.
    pub follows_last_chance: bool,
    budget: Budget,
    cutoff: Cutoff,
    memory: &'a mut Memory<V>,
    next_check: u64,
}

/// Facts about the path from the root to the current position.
#[derive(Clone, Copy)]
pub struct PathState {
    /// The number of moves that seats have made. Chance events are counted in `chances`.
    pub depth: u32,
    chances: u32,
    probability: f64,
    /// The sum of the rewards so far, if the game is played to win, and otherwise 0. See `Walker::value`.
    rewards: f64,
    /// The product of the branching factors along the path.
    width: f64,
}

impl PathState {
    pub const START: Self = Self { depth: 0, chances: 0, probability: 1.0, rewards: 0.0, width: 1.0 };
}

impl<'a, 'w, V: Value> Descent<'a, 'w, V> {
    pub fn new(walker: &'a mut Walker<'w>, memory: &'a mut Memory<V>, cutoff: Cutoff) -> Self {
        memory.table.clear();
        memory.ordering.clear();
        Self {
            walker,
            depth: 0,
            horizons_met: 0,
            lines_cut: 0,
            max_tree_size: None,
            follows_last_chance: false,
            budget: Budget::UNLIMITED,
            cutoff,
            memory,
            next_check: 0,
        }
    }

    pub fn begin_pass(&mut self, depth: u32, budget: Budget) {
        self.depth = depth;
        self.budget = budget;
        self.horizons_met = 0;
        self.lines_cut = 0;
        self.next_check = 0;
        self.memory.numbers.clear();
    }

    /// Sets a new cutoff and returns the old one. The transposition table is cleared, since its values depend on it.
    pub fn change_cutoff(&mut self, cutoff: Cutoff) -> Cutoff {
        self.memory.table.clear();
        std::mem::replace(&mut self.cutoff, cutoff)
    }

    /// Whether the value is a forced win or loss, which no deeper pass can change.
    pub fn is_decisive(&self, value: f64) -> bool {
        V::PRUNES && self.walker.scale.is_decisive(value, self.depth)
    }

    /// The path after one more move, which earns `reward`.
    #[inline]
    pub fn after_move(&self, path: PathState, reward: f64) -> PathState {
        let rewards = if self.walker.scale.win.is_some() { path.rewards + reward } else { 0.0 };
        PathState { depth: path.depth + 1, rewards, ..path }
    }

    /// Searches the legal move `index` from the current position, and returns its value including its reward.
    #[inline(always)]
    pub fn value_of_move(&mut self, index: usize, reward: f64, path: PathState, window: Window) -> Result<V, Stop> {
        let next = self.after_move(path, reward);
        let added = if self.walker.scale.win.is_some() { 0.0 } else { reward };
        if next.depth == self.depth
            && self.max_tree_size.is_none()
            && let Some(value) = V::of_move(self.walker, index, next.rewards)?
        {
            self.horizons_met += 1;
            return Ok(value.after_reward(added, window, self.walker));
        }
        self.walker.play(index)?;
        let value = self.value(next, window.less(added));
        self.walker.line.take_back();
        Ok(value?.after_reward(added, window, self.walker))
    }

    /// The next move of the principal variation, and the path after that move.
    pub fn expected_move(&mut self, mover: usize, path: PathState) -> Result<(usize, PathState), Stop> {
        self.value(path, Window::FULL)?;
        let key = self.key(path)?;
        let index = self.memory.table.get(key).map_or(0, |entry| entry.best_move as usize);
        let mut rewards = Vec::new();
        self.walker.add_rewards(mover, path.depth + 1, &mut rewards)?;
        Ok((index, self.after_move(path, rewards[index])))
    }

    #[inline]
    fn value(&mut self, path: PathState, window: Window) -> Result<V, Stop> {
        let actor = self.walker.line.actor();
        let is_at_horizon = path.depth == self.depth && !(self.follows_last_chance && actor == Actor::Chance);
        match actor {
            Actor::Nobody => {}
            _ if is_at_horizon && self.max_tree_size.is_some() => return Err(Stop::OutOfBudget),
            _ if is_at_horizon => self.horizons_met += 1,
            _ if self.cutoff.stops(path.probability) || path.chances == MOST_CHANCES_IN_A_LINE => self.lines_cut += 1,
            actor => return self.value_by_search(actor, path, window),
        }
        Ok(V::of_position(self.walker, path.depth, path.rewards)?)
    }

    fn value_by_search(&mut self, actor: Actor, mut path: PathState, window: Window) -> Result<V, Stop> {
        if self.walker.nodes >= self.next_check {
            self.next_check = self.budget.check(self.walker.nodes)?;
        }
        // Chance outcomes often transpose into a few positions, so the estimate of the tree's size ignores them.
        if let Some(max_size) = self.max_tree_size.filter(|_| actor != Actor::Chance) {
            path.width *= self.walker.line.move_count() as f64;
            if path.width > max_size {
                return Err(Stop::OutOfBudget);
            }
        }
        // Where no pruning is possible, use the full window, so that the table gets an exact value.
        let can_cut_off = V::PRUNES && actor != Actor::Chance && self.walker.seats > 1;
        let window = if can_cut_off { window } else { Window::FULL };
        let key = self.key(path)?;
        let known = self.memory.table.get(key);
        if let Some(entry) = &known
            && self.can_reuse(entry, path, window)
        {
            self.horizons_met += u64::from(!entry.is_final);
            self.lines_cut += u64::from(entry.rarity > 0);
            return Ok(entry.value);
        }

        let horizons_before = self.horizons_met;
        let cut_before = self.lines_cut;
        let (best_move, value) = match actor {
            Actor::Seat(mover) => self.best_move(mover, path, window, known.map(|entry| entry.best_move as usize))?,
            _ => (0, self.mean(path, key)?),
        };
        self.memory.table.put(TableEntry {
            key,
            value,
            best_move: best_move as u32,
            pass: self.depth as u8,
            rarity: if self.lines_cut == cut_before { 0 } else { rarity(path.probability) },
            bound: window.bound_of(value.own()),
            is_final: self.horizons_met == horizons_before,
        });
        Ok(value)
    }

    fn mean(&mut self, path: PathState, key: u64) -> Result<V, Stop> {
        let first = self.memory.numbers.len();
        self.walker.line.odds(&mut self.memory.numbers)?;
        if self.cutoff.samples(path.probability) {
            self.sample_one_outcome(first, mix(key, path.chances.into()));
        }
        let mut total = V::default();
        for index in 0..self.walker.line.move_count() {
            let share = self.memory.numbers[first + index];
            if share == 0.0 {
                continue;
            }
            let next = PathState { chances: path.chances + 1, probability: path.probability * share, ..path };
            self.walker.play(index)?;
            let value = self.value(next, Window::FULL);
            self.walker.line.take_back();
            total.add_weighted(share, &value?);
        }
        self.memory.numbers.truncate(first);
        Ok(total)
    }

    /// Samples one of the outcomes whose probabilities start at index `first`, and gives it all the probability.
    fn sample_one_outcome(&mut self, first: usize, seed: u64) {
        let odds = &mut self.memory.numbers[first..];
        let drawn = Rng::new(seed, Stream::SEARCH, 0).weighted(odds.iter().copied());
        self.lines_cut += u64::from(odds[drawn] < 1.0);
        odds.fill(0.0);
        odds[drawn] = 1.0;
    }

    /// Searches the moves of `mover`, and returns the index and the value of the best.
    fn best_move(
        &mut self,
        mover: usize,
        path: PathState,
        mut window: Window,
        earlier_best: Option<usize>,
    ) -> Result<(usize, V), Stop> {
        let is_ally = self.walker.stake_of(mover) > 0.0;
        let first_reward = self.memory.numbers.len();
        let has_rewards = self.walker.has_rewards;
        if has_rewards {
            self.walker.add_rewards(mover, path.depth + 1, &mut self.memory.numbers)?;
        }
        // Max^n cannot prune, so move ordering gains nothing, and it would change how ties are broken.
        let earlier_best = if V::PRUNES { earlier_best } else { None };
        let sorted = self.memory.ordering.push(self.walker.line.move_codes(), is_ally, earlier_best);
        let mut best = (0, V::default());
        let mut best_gain = f64::NEG_INFINITY;
        for order in sorted.clone() {
            let index = self.memory.ordering.move_at(order, &sorted);
            let reward = if has_rewards { self.memory.numbers[first_reward + index] } else { 0.0 };
            let value = self.value_of_move(index, reward, path, window)?;
            let gain = value.to_mover(mover, is_ally);
            if gain <= best_gain {
                continue;
            }
            best = (index, value);
            best_gain = gain;
            if V::PRUNES && is_ally {
                window.alpha = window.alpha.max(value.own());
            } else if V::PRUNES {
                window.beta = window.beta.min(value.own());
            }
            if window.alpha >= window.beta {
                self.memory.ordering.note_cut_off(order, self.depth - path.depth);
                break;
            }
        }
        self.memory.ordering.pop(&sorted);
        self.memory.numbers.truncate(first_reward);
        Ok(best)
    }

    /// The transposition table's key. It includes the depth and the rewards so far, so that the table can only speed
    /// the search up, and never changes a value.
    #[inline]
    fn key(&mut self, path: PathState) -> Result<u64> {
        let key = mix(self.walker.line.key()?, path.depth.into());
        Ok(if path.rewards == 0.0 { key } else { mix(key, path.rewards.to_bits()) })
    }

    /// Whether a table entry can be returned in place of searching the position.
    #[inline]
    fn can_reuse(&self, entry: &TableEntry<V>, path: PathState, window: Window) -> bool {
        let pass = u32::from(entry.pass);
        let is_deep_enough = pass == self.depth || (entry.is_final && pass < self.depth);
        let is_thorough_enough = entry.rarity == 0 || entry.rarity <= rarity(path.probability);
        is_deep_enough
            && is_thorough_enough
            && (entry.bound == Bound::Exact || entry.bound == window.bound_of(entry.value.own()))
    }
}
