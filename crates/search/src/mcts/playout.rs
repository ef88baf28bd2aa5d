//! One MCTS playout: selection down the tree, a random rollout, and backpropagation.
//!
//! With hidden information, a playout starts from the deciding seat's determinization, in which that seat always holds
//! its true cards. A rival's nodes that were updated from such playouts would learn those cards. So each playout has an
//! *owner*, the seat that determinized it. Only the owner's nodes are updated, and other nodes sample a move from their
//! statistics so far. To give a rival playouts of its own, it *takes over* some at its node: it determinizes again from
//! its own view, and the nodes above are not updated. This follows Goodman's re-determinising search (arXiv
//! 1902.06075).

use plotwright_core::{Actor, Error, Interests, Result, Rng, Secrets, Stream, mix};

use super::rollout::Rollouts;
use super::tree::{Edge, Node, Proof, Tree};
use crate::exchange::Exchange;
use crate::{Steering, Task, Walker};

pub const ROOT: usize = 0;
/// After this many chance events in a row, a playout leaves the tree and starts its rollout.
const MOST_CHANCES_IN_A_ROW: usize = 1_000;
/// Other threads are told of playouts through nodes that have at least this many visits.
const FEWEST_VISITS_SHARED: u32 = 16;

/// The tree and the buffers that are reused from one search to the next.
#[derive(Default)]
pub struct Memory {
    pub tree: Tree,
    path: Vec<Step>,
    rewards: Vec<f64>,
    /// The value of the current playout to each seat.
    pub values: Vec<f64>,
    ranges: Vec<Range>,
}

#[derive(Clone, Copy)]
struct Step {
    node: usize,
    edge: usize,
    reward: f64,
    /// At a joint node, the probability with which the edge was drawn.
    probability: f64,
    /// True if backpropagation updates this node.
    learns: bool,
    /// True if the move alone led to the next node, with no chance event and no other seat's move.
    is_direct: bool,
}

/// The lowest and highest playout values seen for a seat. The exploration term is scaled by their difference.
#[derive(Clone, Copy)]
struct Range {
    lowest: f64,
    highest: f64,
}

/// What one of a thread's playouts was worth at one node.
pub struct Finding {
    key: u64,
    /// The edge, counted from the node's first.
    edge: u32,
    proof: Proof,
    value: f64,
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
    pub exchange: Exchange<Finding>,
    pub rng: Rng,
    /// The depth limit of a playout, counting the moves of every seat.
    depth: u64,
    /// The number of moves on the current path. A joint move counts once.
    moves: u32,
    rollouts: Rollouts,
    exploration: f64,
    has_secrets: bool,
    /// False right after a playout that a rival took over, so that at least half of them update the root.
    may_be_taken_over: bool,
}

impl<'a, 'w> Playouts<'a, 'w> {
    /// Starts a new tree, whose root has an edge for each move that the query allows.
    pub fn new(
        walker: &'a mut Walker<'w>,
        memory: &'a mut Memory,
        task: Task<'_>,
        exchange: Exchange<Finding>,
    ) -> Result<Self> {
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
            rng: Rng::new(query.seed, Stream::SEARCH, exchange.thread),
            exchange,
            moves: 0,
            depth: settings.stated_depth().map_or(u64::MAX, u64::from),
            rollouts: Rollouts::new(settings.rollout, walker),
            exploration: settings.exploration,
            has_secrets: settings.game.secrets != Secrets::None,
            may_be_taken_over: false,
            walker,
        };
        let root = playouts.node_here(playouts.walker.seat)?;
        playouts.add_node(root, moves.into_iter())?;
        if let Some(kept) = query.kept.filter(|_| playouts.can_keep_tree(task)) {
            playouts.memory.tree.regrow(kept);
        }
        Ok(playouts)
    }

    /// Whether what a search learns still holds from a later root. A depth limit and a sum of rewards start at the
    /// root, and a rival's nodes in a game of secrets rest on guesses that later moves may have ruled out.
    pub fn can_keep_tree(&self, task: Task<'_>) -> bool {
        task.settings.may_keep_tree() && !self.walker.has_rewards && task.query.among.is_empty()
    }

    /// The difference between the highest and the lowest value that a seat's playouts have had.
    pub fn gap_of(&self, seat: usize) -> f64 {
        self.memory.ranges[seat].gap()
    }

    /// Trades findings with the other threads, if that is due. Returns false if the lead has ended the search.
    pub fn trade(&mut self) -> bool {
        let tree = &mut self.memory.tree;
        self.walker.nodes < self.exchange.due_at()
            || self.exchange.trade(&mut self.walker.nodes, |finding| finding.add_to(tree))
    }

    pub fn gather(&mut self) {
        self.exchange.findings.clear();
        self.exchange.gather(&mut self.walker.nodes, |finding| finding.add_to(&mut self.memory.tree));
    }

    /// Runs one playout, through the root's edge `first` if that is given. Returns `None` if a rival took it over, and
    /// an over-budget error if it exceeds `cap` nodes.
    pub fn play_one(&mut self, first: Option<usize>, cap: u64) -> Result<Option<Played>> {
        self.walker.line.restart(&mut self.rng)?;
        let is_at_new_node = self.select_path(first)?;
        let depth = self.moves;
        self.deepest = self.deepest.max(depth);
        let has_ended_in_tree = self.walker.line.actor() == Actor::Nobody;
        let rolled =
            if has_ended_in_tree { 0 } else { self.rollouts.play(self.walker, &mut self.rng, depth, self.depth)? };
        let Memory { path, values, .. } = &mut *self.memory;
        let is_bounded = self.walker.scale.win.is_some();
        let rewards = if is_bounded { path.iter().map(|step| step.reward).sum() } else { 0.0 };
        self.walker.values(depth, rewards, is_at_new_node && rolled == 0, values)?;
        if self.walker.nodes > cap {
            return Err(Error::over_budget());
        }
        if has_ended_in_tree && is_bounded && !self.has_secrets {
            self.prove()?;
        }
        self.backpropagate();
        let first = self.memory.path[0];
        self.may_be_taken_over = first.learns;
        Ok(first.learns.then_some(Played { edge: first.edge, moves: u64::from(depth) + rolled }))
    }

    /// The selection phase: follows the tree until it plays a move that has never been visited. With a policy it goes
    /// on until it adds a node, since one run of the network gives both priors and values. Returns whether it stopped
    /// so.
    fn select_path(&mut self, first: Option<usize>) -> Result<bool> {
        self.memory.path.clear();
        self.moves = 0;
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
            let tree = &mut self.memory.tree;
            let is_joint = tree.nodes[node].is_joint;
            tree.nodes[node].samples += u32::from(!learns);
            let exploration = self.exploration * self.memory.ranges[seat].gap();
            let (place, probability) = if is_joint {
                tree.draw(node, &mut self.rng)
            } else if node == ROOT && is_for_a_rival {
                (roots.start + self.rng.below(roots.len() as u64) as usize, 1.0)
            } else if let Some(first) = first.filter(|_| node == ROOT) {
                (first, 1.0)
            } else if !learns {
                (tree.sample(node, &mut self.rng), 1.0)
            } else if self.walker.steers(Steering::Prior) {
                (tree.select_by_priors(node, exploration), 1.0)
            } else {
                (tree.select(node, exploration), 1.0)
            };
            let edge = tree.edges[place];
            let reward = if self.has_secrets { self.reward_in_determinization(seat, edge.index)? } else { edge.reward };
            self.walker.play(edge.index as usize)?;
            let is_direct = !is_joint && self.walker.line.actor() != Actor::Chance;
            self.memory.path.push(Step { node, edge: place, reward, probability, learns, is_direct });
            let is_midway = is_joint && self.walker.is_within_joint_move()?;
            self.moves += u32::from(!is_midway);
            // Joint moves that have each been tried can still make a new position together.
            let seeks_new_node = is_joint || self.walker.has_policy;
            if (edge.visits == 0 && !seeks_new_node) || u64::from(self.moves) == self.depth {
                return Ok(false);
            }
            self.let_chance_act()?;
            let nodes_before = self.memory.tree.nodes.len();
            let Some(next) = self.current_node(is_midway)? else { return Ok(false) };
            let tree = &self.memory.tree;
            // A network that reads a rival's view knows nothing of the owner's cards, so its value would be of no use.
            let can_be_valued = !(self.has_secrets && self.walker.has_policy) || tree.nodes[next].seat == owner;
            if seeks_new_node
                && !is_midway
                && next == nodes_before
                && can_be_valued
                && tree.proof_of(next) != Proof::Wins
            {
                return Ok(true);
            }
            node = next;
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
        let rewards = &mut self.memory.rewards;
        rewards.clear();
        self.walker.add_rewards(mover, self.moves + 1, rewards)?;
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

    /// Finds or adds the node of the current position. Returns `None` if no seat is to move, or if the tree is full and
    /// no joint move is `midway`.
    fn current_node(&mut self, is_midway: bool) -> Result<Option<usize>> {
        let Actor::Seat(seat) = self.walker.line.actor() else { return Ok(None) };
        let node = self.node_here(seat)?;
        if let Some(known) = self.memory.tree.find(node.key()) {
            return Ok(Some(known));
        }
        if self.memory.tree.is_full(self.exchange.threads) && !is_midway {
            return Ok(None);
        }
        self.add_node(node, 0..self.walker.line.move_count()).map(Some)
    }

    fn node_here(&mut self, seat: usize) -> Result<Node> {
        let situation = (self.walker.line.move_count() as u64) << 8 | seat as u64;
        Ok(Node::new(mix(self.walker.line.key()?, situation), self.moves, seat))
    }

    fn add_node(&mut self, mut node: Node, moves: impl ExactSizeIterator<Item = usize>) -> Result<usize> {
        let Memory { tree, rewards, path, .. } = &mut *self.memory;
        let (seat, depth) = (node.seat, node.depth);
        rewards.clear();
        if self.has_secrets {
            rewards.resize(self.walker.line.move_count(), 0.0);
        } else {
            self.walker.add_rewards(seat, depth + 1, rewards)?;
        }
        node.is_joint = self.walker.joint_move()?.is_some();
        if let Some(step) = path.last().filter(|_| !tree.nodes.is_empty()) {
            node.parent = (step.node as u32, (step.edge - tree.edges_of(step.node).start) as u32);
        }
        let prior = 1.0 / moves.len() as f32;
        let edge = |index: usize| Edge { reward: rewards[index], index: index as u32, prior, ..Edge::default() };
        let added = tree.add(node, moves.map(edge));
        let is_won = self.walker.has_policy && self.find_win(added)?;
        if self.walker.steers(Steering::Prior) && (!is_won || added == ROOT) {
            self.memory.tree.set_priors(added, self.walker.steer(Steering::Prior, seat, depth + 1)?);
        }
        Ok(added)
    }

    /// Marks a move that wins at once, if a new node has one. Trying all its moves costs about as much as one run of a
    /// network, which would often miss that move.
    fn find_win(&mut self, node: usize) -> Result<bool> {
        let Node { seat, is_joint, .. } = self.memory.tree.nodes[node];
        if self.walker.scale.win.is_none() || self.has_secrets || is_joint {
            return Ok(false);
        }
        for place in self.memory.tree.edges_of(node) {
            self.walker.play(self.memory.tree.edges[place].index as usize)?;
            let wins = self.walker.line.actor() == Actor::Nobody && self.walker.result(seat)? == 1.0;
            self.walker.line.take_back();
            if wins {
                self.memory.tree.edges[place].proof = Proof::Wins;
                return Ok(true);
            }
        }
        Ok(false)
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
            let node = &tree.nodes[step.node];
            let gain = if adds_rewards { self.walker.stake_of(node.seat) * rewards } else { 0.0 };
            let value = values[node.seat] + gain;
            if self.exchange.threads > 1 && (node.visits >= FEWEST_VISITS_SHARED || step.node == ROOT) {
                let (edge, proof) = (step.edge as u32 - node.edges.start, tree.edges[step.edge].proof);
                self.exchange.findings.push(Finding { key: node.key(), edge, proof, value });
            }
            if node.is_joint {
                tree.add_regrets(step.node, step.edge, step.probability, value);
            }
            tree.update(step.node, step.edge, value);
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

impl Finding {
    fn add_to(&self, tree: &mut Tree) {
        let Some(node) = tree.find(self.key) else { return };
        let Some(place) = tree.edges_of(node).nth(self.edge as usize) else { return };
        tree.update(node, place, self.value);
        if self.proof != Proof::Unproven {
            tree.edges[place].proof = self.proof;
        }
    }
}

impl Range {
    fn gap(self) -> f64 {
        if self.highest > self.lowest { self.highest - self.lowest } else { 1.0 }
    }
}
