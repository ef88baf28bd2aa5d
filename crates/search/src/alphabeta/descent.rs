//! The recursive part of alpha-beta: one pass of iterative deepening, to a fixed depth.

use plotwright_core::{Actor, Result, Rng, Stream, mix};

use super::ordering::MoveOrdering;
use super::sharing::{Finding, OpenNode};
use super::table::{NEVER_REUSED, TableEntry, TranspositionTable};
use super::value::{Bound, Value, Window};
use crate::budget::{Budget, Stop};
use crate::cutoff::{Cutoff, rarity};
use crate::exchange::Exchange;
use crate::{Steering, Walker};

/// A limit on chance events in one line. Chance can act forever without the line becoming unlikely.
const MOST_CHANCES_IN_A_LINE: u16 = 1_000;

/// The tables and stacks that are reused from one search to the next.
#[derive(Default)]
pub struct Memory<V> {
    pub table: TranspositionTable<V>,
    pub ordering: MoveOrdering,
    /// A stack that holds, for each node on the current path, its moves' rewards or its outcomes' probabilities.
    pub numbers: Vec<f64>,
    /// The order in which this thread takes the root moves.
    pub places: Vec<usize>,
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
    /// Whether to follow noisy moves past the depth limit.
    pub follows_noisy: bool,
    /// Whether moves after the first are tried with a null window.
    pub scouts: bool,
    /// See `Settings::reduce_after`.
    pub reduce_after: u32,
    /// The earliest place on the path that any ending by repetition in the current subtree depends on.
    pub rests_on: u32,
    /// Set while the search supposes that the path's own positions do not count as repetitions.
    pub plays_on: bool,
    pub exchange: Exchange<Finding<V>>,
    /// The nodes on the current path that other threads may be searching too.
    pub open: Vec<OpenNode>,
    pub memory: &'a mut Memory<V>,
    budget: Budget,
    cutoff: Cutoff,
    next_check: u64,
}

/// Facts about the path from the root to the current position.
#[derive(Clone, Copy)]
pub struct PathState {
    /// The number of moves that seats have made. Chance events are counted in `chances`.
    pub depth: u32,
    pub chances: u16,
    /// The number of moves on the line, with chance's and with each part of a joint move.
    pub length: u16,
    /// If the window is null, whether the side that made it so is the deciding seat's. Its moves are expected to fail.
    pub scout: Option<bool>,
    pub probability: f64,
    /// The sum of the rewards so far, if the game is played to win, and otherwise 0. See `Walker::value`.
    pub rewards: f64,
    /// The product of the branching factors along the path.
    pub width: f64,
}

impl PathState {
    pub const START: Self =
        Self { depth: 0, chances: 0, length: 0, scout: None, probability: 1.0, rewards: 0.0, width: 1.0 };
}

impl<'a, 'w, V: Value> Descent<'a, 'w, V> {
    pub fn new(walker: &'a mut Walker<'w>, memory: &'a mut Memory<V>, cutoff: Cutoff) -> Self {
        memory.table.clear();
        memory.ordering.clear();
        // Taking a reward off both ends of a null window could round them to one number.
        let adds_rewards = walker.has_rewards && walker.scale.win.is_none();
        Self {
            scouts: V::PRUNES && walker.seats > 1 && !adds_rewards,
            follows_noisy: walker.steers(Steering::Noisy),
            exchange: Exchange::alone(),
            open: Vec::new(),
            reduce_after: u32::MAX,
            rests_on: u32::MAX,
            plays_on: false,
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
        self.memory.ordering.truncate(0);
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
        PathState { depth: path.depth + 1, length: path.length + 1, rewards, ..path }
    }

    /// Searches the legal move `index` from the current position, and returns its value including its reward.
    #[inline(always)]
    pub fn value_of_move(&mut self, index: usize, reward: f64, path: PathState, window: Window) -> Result<V, Stop> {
        let next = self.after_move(path, reward);
        let added = if self.walker.scale.win.is_some() { 0.0 } else { reward };
        if next.depth == self.depth
            && !self.follows_noisy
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

    /// The next move of the principal variation and the path after it, or `None` if the mover stands pat.
    pub fn expected_move(&mut self, mover: usize, path: PathState) -> Result<Option<(usize, PathState)>, Stop> {
        let index = if path.depth < self.depth {
            let key = self.key(path)?;
            let node = OpenNode { key, path, window: Window::FULL };
            match self.memory.table.get(key) {
                Some(entry) if self.can_reuse(&entry, &node) => entry.best_move as usize,
                known => self.best_move(mover, path, Window::FULL, known.map(|entry| entry.best_move as usize))?.0,
            }
        } else {
            let (Some(index), _) = self.best_noisy_move(mover, path, Window::FULL)? else { return Ok(None) };
            index
        };
        let mut rewards = Vec::new();
        self.walker.add_rewards(mover, path.depth + 1, &mut rewards)?;
        Ok(Some((index, self.after_move(path, rewards[index]))))
    }

    /// Corrects the path of a move that has just been made. A joint move counts once, when its last seat has chosen.
    #[inline]
    pub fn on_arrival(&mut self, path: PathState) -> Result<PathState> {
        Ok(PathState { depth: path.depth - u32::from(self.walker.is_within_joint_move()?), ..path })
    }

    /// Evaluates the current position.
    #[inline]
    pub fn leaf(&mut self, path: PathState) -> Result<V> {
        V::of_position(self.walker, path.depth, path.rewards)
    }

    #[inline]
    pub fn value(&mut self, path: PathState, window: Window) -> Result<V, Stop> {
        let actor = self.walker.line.actor();
        let path = self.on_arrival(path)?;
        let is_at_horizon = path.depth >= self.depth && !(self.follows_last_chance && actor == Actor::Chance);
        match actor {
            Actor::Nobody => {
                if let Some(since) = self.walker.line.repeats_since().filter(|_| !self.plays_on) {
                    return self.value_of_repetition(since, path, window);
                }
            }
            _ if is_at_horizon && self.max_tree_size.is_some() => return Err(Stop::OutOfBudget),
            Actor::Seat(mover) if is_at_horizon && self.follows_noisy => {
                return Ok(self.best_noisy_move(mover, path, window)?.1);
            }
            _ if is_at_horizon => self.horizons_met += 1,
            _ if self.cutoff.stops(path.probability) || path.chances == MOST_CHANCES_IN_A_LINE => self.lines_cut += 1,
            actor => return self.value_by_search(actor, path, window),
        }
        Ok(self.leaf(path)?)
    }

    /// Checks the budget and trades with the other threads, if either is due.
    #[inline]
    pub fn check(&mut self) -> Result<(), Stop> {
        if self.walker.nodes >= self.next_check {
            if self.walker.nodes >= self.exchange.due_at() {
                self.trade()?;
            }
            self.next_check = self.budget.check(self.walker.nodes)?.min(self.exchange.due_at());
        }
        Ok(())
    }

    fn value_by_search(&mut self, actor: Actor, mut path: PathState, window: Window) -> Result<V, Stop> {
        self.check()?;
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
        let node = OpenNode { key: self.key(path)?, path, window };
        let known = self.memory.table.get(node.key);
        if let Some(entry) = known.filter(|entry| self.can_reuse(entry, &node)) {
            return Ok(self.reuse(&entry));
        }
        let earlier_best = known.map(|entry| entry.best_move as usize);
        if self.is_shared(path) {
            return self.search_with_others(actor, node, earlier_best);
        }
        Ok(self.search_and_store(actor, &node, earlier_best)?.value)
    }

    #[inline]
    pub fn reuse(&mut self, entry: &TableEntry<V>) -> V {
        self.horizons_met += u64::from(!entry.is_final);
        self.lines_cut += u64::from(entry.rarity > 0);
        entry.value
    }

    #[inline(always)]
    pub fn search_and_store(
        &mut self,
        actor: Actor,
        node: &OpenNode,
        earlier_best: Option<usize>,
    ) -> Result<TableEntry<V>, Stop> {
        let OpenNode { key, path, window } = *node;
        let horizons_before = self.horizons_met;
        let cut_before = self.lines_cut;
        let outer = std::mem::replace(&mut self.rests_on, u32::MAX);
        let best = match actor {
            Actor::Seat(mover) => self.best_move(mover, path, window, earlier_best),
            _ => self.mean(path, key).map(|mean| (0, mean)),
        };
        let depends_on_path = self.rests_on < path.length.into();
        self.rests_on = self.rests_on.min(outer);
        let (best_move, value) = best?;
        let entry = TableEntry {
            key,
            value,
            best_move: best_move as u32,
            pass: if depends_on_path { NEVER_REUSED } else { self.depth as u8 },
            rarity: if self.lines_cut == cut_before { 0 } else { rarity(path.probability) },
            bound: window.bound_of(value.own()),
            is_final: self.horizons_met == horizons_before,
        };
        self.memory.table.put(entry, self.depth_left(path) as u8);
        Ok(entry)
    }

    #[inline]
    pub fn depth_left(&self, path: PathState) -> u32 {
        self.depth.saturating_sub(path.depth)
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
            let next = PathState {
                chances: path.chances + 1,
                length: path.length + 1,
                probability: path.probability * share,
                scout: None,
                ..path
            };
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

    /// The transposition table's key. It includes the depth and the rewards so far, so that the table can only speed
    /// the search up, and never changes a value.
    #[inline]
    fn key(&mut self, path: PathState) -> Result<u64> {
        let key = mix(
            self.walker.line.key()? ^ self.walker.joint_move()?.unwrap_or(0),
            u64::from(path.depth) << 1 | u64::from(self.plays_on),
        );
        Ok(if path.rewards == 0.0 { key } else { mix(key, path.rewards.to_bits()) })
    }

    /// Whether a table entry can be returned in place of searching the position.
    #[inline]
    pub fn can_reuse(&self, entry: &TableEntry<V>, node: &OpenNode) -> bool {
        let OpenNode { path, window, .. } = *node;
        let pass = u32::from(entry.pass);
        let is_deep_enough = pass == self.depth || (entry.is_final && pass < self.depth);
        let is_thorough_enough = entry.rarity == 0 || entry.rarity <= rarity(path.probability);
        is_deep_enough
            && is_thorough_enough
            && (entry.bound == Bound::Exact || entry.bound == window.bound_of(entry.value.own()))
    }
}
