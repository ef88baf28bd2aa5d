//! Monte Carlo tree search with UCT, or with PUCT if the strategy has priors. In a game with hidden information, each
//! playout uses a fresh determinization.

mod kept;
mod mixing;
mod playout;
mod rollout;
mod study;
mod tree;

use std::cmp::Ordering;

use plotwright_core::text::counted;
use plotwright_core::{Move, Result, Secrets};

pub use self::kept::KeptTree;
use self::playout::{Finding, Memory, Playouts, ROOT};
pub use self::study::Study;
use self::tree::{Edge, Proof};
use crate::budget::Budget;
use crate::exchange::{Exchange, Pace, run_together};
use crate::{RankedMove, SearchResult, Steering, Task, Walker};

/// The node budget when the settings give no budget and no `playouts`.
const USUAL_NODES: u64 = 2_000;
/// A playout with a policy tries every move of the node that it adds, so it takes more nodes.
const USUAL_NODES_WITH_A_POLICY: u64 = 20_000;

#[derive(Default)]
pub struct Mcts {
    memory: Memory,
    helpers: Vec<Memory>,
    /// The allowed root moves. They are sorted best first when the search ends.
    roots: Vec<Root>,
}

struct Root {
    mv: Move,
    edge: Edge,
    /// The move's place among the root's edges.
    place: u32,
    /// The probability of playing the move, if others move at the same time.
    odds: Option<f64>,
    /// The number of this thread's playouts of the move, and their total length.
    playouts: u64,
    moves: u64,
}

impl Mcts {
    /// Finds the best move. Without priors, each root move gets a playout whatever the budget, unless the `cap`
    /// forbids.
    pub fn search(
        &mut self,
        walker: &mut Walker<'_>,
        helpers: &mut [Walker<'_>],
        mut budget: Budget,
        task: Task<'_>,
    ) -> Result<SearchResult> {
        let Task { settings, query } = task;
        if !settings.has_budget() && settings.playouts.is_none() {
            budget.nodes = walker.nodes + if walker.has_policy { USUAL_NODES_WITH_A_POLICY } else { USUAL_NODES };
        }
        self.roots.clear();
        for (index, place) in walker.allowed_moves(query).zip(0..) {
            let mv = walker.line.move_at(index);
            self.roots.push(Root { mv, edge: Edge::default(), place, odds: None, playouts: 0, moves: 0 });
        }
        if self.roots.is_empty() {
            return Ok(SearchResult { value: settings.loss, ..SearchResult::default() });
        }

        self.helpers.resize_with(helpers.len(), Memory::default);
        let help = |(walker, memory): (&mut Walker<'_>, &mut Memory), exchange: Exchange<Finding>| {
            // If a helper's error matters, the lead meets it too.
            if let Ok(mut playouts) = Playouts::new(walker, memory, task, exchange)
                && playouts.play_share(budget, task, &mut []).is_ok()
            {
                playouts.exchange.leave(playouts.walker.nodes);
            }
        };
        let pace = if settings.time.is_some() { Pace::Free } else { Pace::InStep { lag: 16 } };
        let playouts = run_together(helpers.iter_mut().zip(&mut self.helpers), pace, help, |exchange| {
            let mut playouts = Playouts::new(walker, &mut self.memory, task, exchange)?;
            playouts.play_share(budget, task, &mut self.roots)?;
            if !playouts.is_settled() {
                playouts.gather();
            }
            playouts.exchange = Exchange::alone();
            Ok(playouts)
        });
        playouts.map(|playouts| playouts.result(&mut self.roots, task))
    }
}

impl Playouts<'_, '_> {
    fn is_settled(&self) -> bool {
        self.memory.tree.proof_of(ROOT) != Proof::Unproven
    }

    /// Runs this thread's share of the playouts, and notes their lengths in `roots`, if it is given any.
    fn play_share(&mut self, budget: Budget, task: Task<'_>, roots: &mut [Root]) -> Result<()> {
        let Exchange { thread, threads, .. } = self.exchange;
        let most = task.settings.playouts.unwrap_or(u64::MAX).saturating_sub(thread as u64).div_ceil(threads as u64);
        let tries_each = thread == 0 && !self.walker.steers(Steering::Prior);
        let fewest = if tries_each { self.memory.tree.edges_of(ROOT).len() as u64 } else { u64::from(thread == 0) };
        let mut made = 0;
        while self.trade() {
            let is_spent = made >= most || self.walker.nodes >= budget.nodes || budget.is_past_deadline();
            if made >= fewest && (is_spent || self.is_settled()) {
                break;
            }
            match self.play_one(None, task.query.most_nodes()) {
                Ok(Some(played)) => {
                    made += 1;
                    // The root's edges come first in the tree, so an edge's index is also an index into `roots`.
                    if let Some(root) = roots.get_mut(played.edge) {
                        (root.playouts, root.moves) = (root.playouts + 1, root.moves + played.moves);
                    }
                }
                Ok(None) => {}
                Err(error) if made > 0 && error.is_over_budget() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn result(mut self, roots: &mut [Root], task: Task<'_>) -> SearchResult {
        let Task { settings, query } = task;
        let tree = &self.memory.tree;
        for (root, &edge) in roots.iter_mut().zip(&tree.edges) {
            root.edge = edge;
        }
        let win = self.walker.scale.win;
        if tree.nodes[ROOT].is_joint {
            let odds = tree.mixed_strategy(ROOT);
            roots.iter_mut().zip(&odds).for_each(|(root, &odds)| root.odds = Some(odds));
            roots.swap(0, self.rng.weighted(odds.iter().copied()));
            roots[1..].sort_by(|a, b| odds[b.place as usize].total_cmp(&odds[a.place as usize]));
        } else {
            put_best_first(roots, win.is_none());
            // With hidden information, visit counts are a poor guide to the weaker moves, so rank those by mean value.
            if settings.game.secrets != Secrets::None {
                roots[1..].sort_by(|a, b| b.value(win).total_cmp(&a.value(win)));
            }
        }
        let ranked = |root: &Root| RankedMove {
            value: root.value(win),
            depth: self.deepest,
            line: vec![root.mv],
            is_lost: false,
            rest: Some(root.described()),
            prior: self.walker.steers(Steering::Prior).then_some(root.edge.prior.into()),
        };
        SearchResult {
            best: Some(roots[0].mv),
            value: roots[0].value(win),
            nodes: self.walker.nodes.min(query.most_nodes()),
            ranking: if query.wants_ranking { roots.iter().map(ranked).collect() } else { Vec::new() },
            kept: (query.kept.is_some() && self.can_keep_tree(task)).then(|| Box::new(tree.keep(roots[0].place))),
            ..SearchResult::default()
        }
    }
}

impl Root {
    fn value(&self, win: Option<f64>) -> f64 {
        match (self.edge.proof, win) {
            (Proof::Wins, Some(win)) => win,
            (Proof::Loses, Some(win)) => -win,
            _ => self.edge.mean(),
        }
    }

    fn mean_moves(&self) -> f64 {
        self.moves as f64 / self.playouts.max(1) as f64
    }

    fn described(&self) -> String {
        let mean = format!("mean of {}", counted(self.edge.visits.into(), "playout"));
        match (self.edge.proof, self.odds) {
            (Proof::Wins, _) => "a sure win".to_owned(),
            (Proof::Loses, _) => "a sure loss".to_owned(),
            _ if self.edge.visits == 0 => "not tried".to_owned(),
            (_, Some(odds)) => format!("{mean}; played {:.0}% of the time", 100.0 * odds),
            (_, None) => mean,
        }
    }
}

/// Sorts the root moves. In a game played for score, ties in mean value go to the move with the shortest playouts,
/// because payoffs are not discounted and the player could otherwise stall forever.
fn put_best_first(roots: &mut [Root], is_for_score: bool) {
    roots.sort_unstable_by(|a, b| best_first(&a.edge, &b.edge));
    if is_for_score {
        let best = roots[0].edge.mean();
        let equals = (0..roots.len()).filter(|&place| roots[place].playouts > 0 && roots[place].edge.mean() == best);
        let quickest = equals.min_by(|&a, &b| roots[a].mean_moves().total_cmp(&roots[b].mean_moves()));
        roots[..=quickest.unwrap_or(0)].rotate_right(1);
    }
}

/// Orders moves by proof, then visits, then mean. The most visited move is more reliable than the best mean.
fn best_first(a: &Edge, b: &Edge) -> Ordering {
    let by_mean = (b.mean() + 0.0).total_cmp(&(a.mean() + 0.0));
    b.proof.cmp(&a.proof).then(b.visits.cmp(&a.visits)).then(by_mean).then(a.index.cmp(&b.index))
}
