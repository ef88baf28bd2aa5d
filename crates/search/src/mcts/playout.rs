//! One MCTS playout: selection down the tree, a random rollout, and backpropagation.
//!
//! With hidden information, a playout starts from the deciding seat's determinization, in which that seat always holds
//! its true cards. A rival's nodes that were updated from such playouts would learn those cards. So each playout has an
//! *owner*, the seat that determinized it. Only the owner's nodes are updated, and other nodes sample a move from their
//! statistics so far. To give a rival playouts of its own, it *takes over* some at its node: it determinizes again from
//! its own view, and the nodes above are not updated. This follows Goodman's re-determinising search (arXiv
//! 1902.06075).

use plotwright_core::{Actor, Error, Interests, Result, Rng, Secrets, Stream, mix};

use super::tree::{Proof, Tree};
use crate::{Task, Walker};

pub const ROOT: usize = 0;
/// After this many chance events in a row, a playout leaves the tree and starts its rollout.
const MOST_CHANCES_IN_A_ROW: usize = 1_000;
/// If the script sets no `rollout`, a rollout may take this many moves to end the game.
const LONGEST_USUAL_ROLLOUT: u64 = 10_000;
/// If one fails to, the game may be endless, so later rollouts get this many times the longest that did end.
const ROLLOUT_MARGIN: u64 = 4;
const SHORTEST_USUAL_ROLLOUT: u64 = 200;

/// The tree and the buffers that are reused from one search to the next.
#[derive(Default)]
pub struct Memory {
    pub tree: Tree,
    path: Vec<Step>,
    rewards: Vec<f64>,
    /// The value of the current playout to each seat.
    values: Vec<f64>,
    ranges: Vec<Range>,
}

#[derive(Clone, Copy)]
struct Step {
    node: usize,
    edge: usize,
    reward: f64,
    /// True if backpropagation updates this node.
    learns: bool,
    /// True if no chance event came between this move and the next.
    is_direct: bool,
}

/// The lowest and highest playout values seen for a seat. The exploration term is scaled by their difference.
#[derive(Clone, Copy)]
struct Range {
    lowest: f64,
    highest: f64,
}

/// A playout that updated the root.
pub struct Played {
    /// The root edge that the playout took.
    pub edge: usize,
    pub moves: u64,
}

pub struct Playouts<'a, 'w> {
    pub walker: &'a mut Walker<'w>,
    pub memory: &'a mut Memory,
    /// The greatest depth that any playout has reached within the tree.
    pub deepest: u32,
    rng: Rng,
    /// The depth limit of a playout, counting the moves of every seat.
    depth: u64,
    /// The limit on a rollout's length. `None` plays to the end of the game, within `LONGEST_USUAL_ROLLOUT`.
    rollout: Option<u64>,
    longest_rollout_to_end: u64,
    has_met_no_end: bool,
    exploration: f64,
    has_secrets: bool,
    /// False right after a playout that a rival took over, so that at least half of them update the root.
    may_be_taken_over: bool,
}

impl<'a, 'w> Playouts<'a, 'w> {
    /// Starts a new tree, whose root has an edge for each move that the query allows.
    pub fn new(walker: &'a mut Walker<'w>, memory: &'a mut Memory, task: Task<'_>) -> Result<Self> {
        let Task { settings, query } = task;
        let moves: Vec<usize> = walker.allowed_moves(query).collect();
        let seats = walker.seats;
        memory.tree.clear();
        memory.values.resize(seats, 0.0);
        memory.ranges.clear();
        memory.ranges.resize(seats, Range { lowest: f64::INFINITY, highest: f64::NEG_INFINITY });
        let mut playouts = Self {
            memory,
            deepest: 0,
            rng: Rng::new(query.seed, Stream::SEARCH, 0),
            depth: settings.stated_depth().map_or(u64::MAX, u64::from),
            rollout: settings.rollout.or(walker.scores_anything().then_some(0)),
            longest_rollout_to_end: 0,
            has_met_no_end: false,
            exploration: settings.exploration,
            has_secrets: settings.game.secrets != Secrets::None,
            may_be_taken_over: false,
            walker,
        };
        playouts.add_node(0, playouts.walker.seat, moves.into_iter(), 0)?;
        Ok(playouts)
    }

    /// Runs one playout. Returns `None` if a rival took it over, and an over-budget error if it exceeds `cap` nodes.
    pub fn play_one(&mut self, cap: u64) -> Result<Option<Played>> {
        self.walker.line.restart(&mut self.rng)?;
        self.select_path()?;
        let depth = self.memory.path.len() as u32;
        self.deepest = self.deepest.max(depth);
        let has_ended_in_tree = self.walker.line.actor() == Actor::Nobody;
        let rolled = if has_ended_in_tree { 0 } else { self.roll_out(self.depth - u64::from(depth))? };
        let Memory { path, values, .. } = &mut *self.memory;
        let is_bounded = self.walker.scale.win.is_some();
        let rewards = if is_bounded { path.iter().map(|step| step.reward).sum() } else { 0.0 };
        self.walker.values(depth, rewards, values)?;
        if self.walker.nodes > cap {
            return Err(Error::over_budget());
        }
        self.backpropagate();
        if has_ended_in_tree && is_bounded && !self.has_secrets {
            self.prove()?;
        }
        let first = self.memory.path[0];
        self.may_be_taken_over = first.learns;
        Ok(first.learns.then_some(Played { edge: first.edge, moves: u64::from(depth) + rolled }))
    }

    /// The selection phase: follows the tree until it plays a move that has never been visited.
    fn select_path(&mut self) -> Result<()> {
        self.memory.path.clear();
        let mut owner = self.walker.seat;
        let mut node = ROOT;
        // Give rivals some playouts after a random root move, so that they also learn to answer the rarely tried ones.
        let roots = self.memory.tree.edges_of(ROOT);
        let may_serve_rival =
            self.has_secrets && self.may_be_taken_over && self.memory.tree.nodes[ROOT].visits as usize >= roots.len();
        let is_for_a_rival = may_serve_rival && self.rng.below(2) == 0;
        loop {
            let seat = self.memory.tree.nodes[node].seat;
            if self.has_secrets
                && seat != owner
                && self.takes_over(node, is_for_a_rival && owner == self.walker.seat)?
            {
                owner = seat;
            }
            let learns = !self.has_secrets || seat == owner;
            let place = if node == ROOT && is_for_a_rival {
                roots.start + self.rng.below(roots.len() as u64) as usize
            } else if learns {
                self.memory.tree.select(node, self.exploration * self.memory.ranges[seat].gap())
            } else {
                self.memory.tree.nodes[node].samples += 1;
                self.memory.tree.sample(node, &mut self.rng)
            };
            let edge = self.memory.tree.edges[place];
            let reward = if self.has_secrets { self.reward_in_determinization(seat, edge.index)? } else { edge.reward };
            self.walker.play(edge.index as usize)?;
            let is_direct = self.walker.line.actor() != Actor::Chance;
            self.memory.path.push(Step { node, edge: place, reward, learns, is_direct });
            if edge.visits == 0 || self.memory.path.len() as u64 == self.depth {
                return Ok(());
            }
            self.let_chance_act()?;
            match self.current_node()? {
                Some(next) => node = next,
                None => return Ok(()),
            }
        }
    }

    /// Decides whether a rival takes over the playout here. It does so if the playout was meant for it, and otherwise
    /// half the time if the node has been sampled more often than updated.
    fn takes_over(&mut self, node: usize, is_meant_for_it: bool) -> Result<bool> {
        let node = &self.memory.tree.nodes[node];
        let may = self.may_be_taken_over && node.samples > node.visits;
        if !(is_meant_for_it || (may && self.rng.below(2) == 0)) {
            return Ok(false);
        }
        self.walker.line.redeterminize(&mut self.rng)?;
        for step in &mut self.memory.path {
            step.learns = false;
        }
        Ok(true)
    }

    fn reward_in_determinization(&mut self, mover: usize, index: u32) -> Result<f64> {
        if !self.walker.has_rewards || mover != self.walker.seat {
            return Ok(0.0);
        }
        let Memory { path, rewards, .. } = &mut *self.memory;
        rewards.clear();
        self.walker.add_rewards(mover, path.len() as u32 + 1, rewards)?;
        Ok(rewards[index as usize])
    }

    fn let_chance_act(&mut self) -> Result<()> {
        for _ in 0..MOST_CHANCES_IN_A_ROW {
            if self.walker.line.actor() != Actor::Chance {
                break;
            }
            self.walker.count(1)?;
            self.walker.line.sample(&mut self.rng)?;
        }
        Ok(())
    }

    /// Finds or adds the node of the current position. Returns `None` if no seat is to move, or if the tree is full.
    fn current_node(&mut self) -> Result<Option<usize>> {
        let Actor::Seat(seat) = self.walker.line.actor() else { return Ok(None) };
        let depth = self.memory.path.len();
        let moves = self.walker.line.move_count();
        // The key includes the depth, so that the graph has no cycles.
        let situation = (depth as u64) << 32 | (moves as u64) << 8 | seat as u64;
        let key = mix(self.walker.line.key()?, situation);
        if let Some(known) = self.memory.tree.find(key) {
            return Ok(Some(known));
        }
        if self.memory.tree.is_full() {
            return Ok(None);
        }
        self.add_node(key, seat, 0..moves, depth as u32).map(Some)
    }

    fn add_node(&mut self, key: u64, seat: usize, moves: impl Iterator<Item = usize>, depth: u32) -> Result<usize> {
        let Memory { tree, rewards, .. } = &mut *self.memory;
        rewards.clear();
        if self.has_secrets {
            rewards.resize(self.walker.line.move_count(), 0.0);
        } else {
            self.walker.add_rewards(seat, depth + 1, rewards)?;
        }
        Ok(tree.add(key, seat, moves, rewards))
    }

    /// Plays on at random, for at most `moves_left` moves. Returns how many it made.
    fn roll_out(&mut self, moves_left: u64) -> Result<u64> {
        let usual = if self.has_met_no_end {
            (ROLLOUT_MARGIN * self.longest_rollout_to_end).clamp(SHORTEST_USUAL_ROLLOUT, LONGEST_USUAL_ROLLOUT)
        } else {
            LONGEST_USUAL_ROLLOUT
        };
        let most = self.rollout.unwrap_or(usual).min(moves_left);
        if most == 0 {
            return Ok(0);
        }
        let made = self.walker.line.play_out(&mut self.rng, most)?;
        self.walker.count(made)?;
        if self.walker.line.actor() == Actor::Nobody {
            self.longest_rollout_to_end = self.longest_rollout_to_end.max(made);
        } else {
            self.has_met_no_end |= most == LONGEST_USUAL_ROLLOUT;
        }
        Ok(made)
    }

    fn backpropagate(&mut self) {
        let Memory { tree, path, values, ranges, .. } = &mut *self.memory;
        // In a game played to win, the leaf values already include the rewards.
        let adds_rewards = self.walker.has_rewards && self.walker.scale.win.is_none();
        let mut rewards = 0.0;
        for step in path.iter().rev() {
            if adds_rewards {
                rewards += step.reward;
            }
            if !step.learns {
                continue;
            }
            let node = &mut tree.nodes[step.node];
            let edge = &mut tree.edges[step.edge];
            let gain = if adds_rewards { self.walker.stake_of(node.seat) * rewards } else { 0.0 };
            let value = values[node.seat] + gain;
            edge.total += value;
            node.squares += value * value;
            edge.visits += 1;
            node.visits += 1;
        }
        for (seat, range) in ranges.iter_mut().enumerate() {
            let value = values[seat] + if adds_rewards { self.walker.stake_of(seat) * rewards } else { 0.0 };
            *range = Range { lowest: range.lowest.min(value), highest: range.highest.max(value) };
        }
    }

    /// Backs a proven win up the path, for as far as it is forced, as in MCTS-Solver.
    fn prove(&mut self) -> Result<()> {
        let mut winner = None;
        for seat in 0..self.memory.values.len() {
            if self.memory.values[seat] > 0.0 && self.walker.result(seat)? == 1.0 {
                winner = Some(seat);
            }
        }
        let Some(winner) = winner else { return Ok(()) };
        let objective = self.walker.scale.objective;
        let Memory { tree, path, .. } = &mut *self.memory;
        for step in path.iter().rev().take_while(|step| step.is_direct) {
            let wins = objective.teams.are_partners(tree.nodes[step.node].seat, winner);
            let proof = if wins { Proof::Wins } else { Proof::Loses };
            tree.edges[step.edge].proof = proof;
            // With a third team, a seat that is sure to lose may still choose who wins.
            if tree.proof_of(step.node) != proof || (!wins && objective.interests != Interests::Opposed) {
                break;
            }
        }
        Ok(())
    }
}

impl Range {
    fn gap(self) -> f64 {
        if self.highest > self.lowest { self.highest - self.lowest } else { 1.0 }
    }
}
