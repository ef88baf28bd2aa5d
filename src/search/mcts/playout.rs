//! One playout: down the tree, on at random, and back up with what it was worth.

use super::tree::{Proof, Tree};
use crate::game::{Actor, Rng, Stream, mix};
use crate::search::settings::Settings;
use crate::search::walker::Walker;
use crate::{Error, Result, limits};

pub const ROOT: usize = 0;
/// Past this many moves of chance in a row, a playout leaves the tree.
const MOST_CHANCES_IN_A_ROW: usize = 1_000;

/// Working memory.
#[derive(Default)]
pub struct Memory {
    pub tree: Tree,
    path: Vec<Step>,
    rewards: Vec<f64>,
    /// For each seat.
    worths: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Step {
    node: usize,
    edge: usize,
    /// Chance did not act between it and the next.
    is_direct: bool,
}

pub struct Playouts<'a, 'w> {
    pub walker: Walker<'w>,
    pub memory: &'a mut Memory,
    /// The most moves that any has made in the tree.
    pub deepest: u32,
    rng: Rng,
    /// Of a line, in moves of any seat.
    depth: u64,
    rollout: u64,
    exploration: f64,
    /// The strategy judges positions and moves, and its rivals are taken to want the opposite.
    has_opinion: bool,
    can_prove: bool,
    /// The least and the most that any was worth. Exploration is in proportion to the gap.
    lowest: f64,
    highest: f64,
}

impl<'a, 'w> Playouts<'a, 'w> {
    /// `moves` are those that may be chosen.
    pub fn new(
        mut walker: Walker<'w>,
        memory: &'a mut Memory,
        settings: &Settings,
        moves: impl Iterator<Item = usize>,
        seed: u64,
    ) -> Result<Self> {
        memory.tree.clear();
        memory.rewards.clear();
        walker.add_rewards(walker.seat, 1, &mut memory.rewards)?;
        memory.tree.add(0, walker.seat, moves, &memory.rewards);
        let has_opinion = walker.has_evaluation || walker.has_rewards;
        Ok(Self {
            memory,
            deepest: 0,
            rng: Rng::new(seed, Stream::SEARCH, 0),
            depth: settings.stated_depth().map_or(u64::MAX, u64::from),
            rollout: settings.rollout.unwrap_or(if has_opinion { 0 } else { limits::MOVES_OF_A_GAME }),
            exploration: settings.exploration,
            has_opinion,
            can_prove: walker.line.seats() == 2 && settings.game.hides_nothing(),
            lowest: f64::INFINITY,
            highest: f64::NEG_INFINITY,
            walker,
        })
    }

    /// One that takes the nodes past `cap` is dropped, with an error that says so.
    pub fn play_one(&mut self, cap: u64) -> Result<()> {
        self.walker.line.restart(&mut self.rng)?;
        self.descend()?;
        let depth = self.memory.path.len() as u32;
        self.deepest = self.deepest.max(depth);
        let has_ended_in_tree = self.walker.line.actor() == Actor::Nobody;
        let most = self.rollout.min(self.depth - u64::from(depth));
        if most > 0 && !has_ended_in_tree {
            let made = self.walker.line.play_out(&mut self.rng, most)?;
            self.walker.count(made)?;
        }
        self.judge(depth)?;
        if self.walker.nodes > cap {
            return Err(Error::over_budget());
        }
        self.back_up();
        if has_ended_in_tree && self.can_prove {
            self.prove()?;
        }
        Ok(())
    }

    /// Follows the tree until it has made a move that no playout made before.
    fn descend(&mut self) -> Result<()> {
        let gap = self.highest - self.lowest;
        let exploration = self.exploration * if gap > 0.0 { gap } else { 1.0 };
        self.memory.path.clear();
        let mut node = ROOT;
        loop {
            let place = self.memory.tree.select(node, exploration);
            let edge = self.memory.tree.edges[place];
            self.walker.play(edge.index as usize)?;
            let is_direct = self.walker.line.actor() != Actor::Chance;
            self.memory.path.push(Step { node, edge: place, is_direct });
            if edge.visits == 0 || self.memory.path.len() as u64 == self.depth {
                return Ok(());
            }
            self.let_chance_act()?;
            match self.node_in_hand()? {
                Some(next) => node = next,
                None => return Ok(()),
            }
        }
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

    /// It is added if it is new. `None` if no seat is to move, or there is no room.
    fn node_in_hand(&mut self) -> Result<Option<usize>> {
        let Actor::Seat(seat) = self.walker.line.actor() else { return Ok(None) };
        let Memory { tree, path, rewards, .. } = &mut *self.memory;
        let moves = self.walker.line.move_count();
        // With the depth in it, no line comes back to a node.
        let situation = (path.len() as u64) << 32 | (moves as u64) << 8 | seat as u64;
        let key = mix(self.walker.line.key()?, situation);
        if let Some(known) = tree.find(key) {
            return Ok(Some(known));
        }
        if tree.is_full() {
            return Ok(None);
        }
        rewards.clear();
        self.walker.add_rewards(seat, path.len() as u32 + 1, rewards)?;
        Ok(Some(tree.add(key, seat, 0..moves, rewards)))
    }

    /// Finds what the position in hand is worth to each seat.
    fn judge(&mut self, depth: u32) -> Result<()> {
        let Self { walker, memory, .. } = self;
        let seats = walker.line.seats();
        memory.worths.clear();
        if !self.has_opinion {
            for seat in 0..seats {
                memory.worths.push(walker.line.payoff(seat)? as f64);
            }
            return Ok(());
        }
        let is_over = walker.line.actor() == Actor::Nobody;
        let own = if is_over { walker.line.payoff(walker.seat)? as f64 } else { walker.evaluate(depth)? };
        memory.worths.resize(seats, -own);
        memory.worths[walker.seat] = own;
        Ok(())
    }

    fn back_up(&mut self) {
        let Memory { tree, path, worths, .. } = &mut *self.memory;
        let mut rewards = 0.0;
        for step in path.iter().rev() {
            let node = &mut tree.nodes[step.node];
            let edge = &mut tree.edges[step.edge];
            rewards += edge.reward;
            edge.total += worths[node.seat] + if node.seat == self.walker.seat { rewards } else { -rewards };
            edge.visits += 1;
            node.visits += 1;
        }
        let own = worths[self.walker.seat] + rewards;
        self.lowest = self.lowest.min(own);
        self.highest = self.highest.max(own);
    }

    /// Carries the result of a finished game up the path, for as far as it is forced.
    fn prove(&mut self) -> Result<()> {
        let payoffs = [self.walker.line.payoff(0)?, self.walker.line.payoff(1)?];
        if payoffs[0] == payoffs[1] {
            return Ok(());
        }
        let winner = usize::from(payoffs[1] > payoffs[0]);
        let Memory { tree, path, .. } = &mut *self.memory;
        for step in path.iter().rev().take_while(|step| step.is_direct) {
            let proof = if tree.nodes[step.node].seat == winner { Proof::Wins } else { Proof::Loses };
            tree.edges[step.edge].proof = proof;
            if tree.proof_of(step.node) != proof {
                break;
            }
        }
        Ok(())
    }
}
