//! Monte Carlo tree search with UCT. In a game with hidden information, each playout uses a fresh determinization.

mod playout;
mod tree;

use std::cmp::Ordering;

use plotwright_core::text::counted;
use plotwright_core::{Move, Result, Secrets};

use self::playout::{Memory, Playouts, ROOT};
use self::tree::{Edge, Proof};
use crate::budget::Budget;
use crate::{RankedMove, SearchResult, Task, Walker};

/// The node budget when the settings give no budget and no `playouts`.
const USUAL_NODES: u64 = 2_000;

#[derive(Default)]
pub struct Mcts {
    memory: Memory,
    /// The allowed root moves. They are sorted best first when the search ends.
    roots: Vec<Root>,
}

struct Root {
    mv: Move,
    edge: Edge,
    /// The total length of this move's playouts.
    moves: u64,
}

impl Mcts {
    /// Finds the best move. Each root move gets at least one playout whatever the budget, unless the `cap` forbids it.
    pub fn search(&mut self, walker: &mut Walker<'_>, mut budget: Budget, task: Task<'_>) -> Result<SearchResult> {
        let Task { settings, query } = task;
        if !settings.has_budget() && settings.playouts.is_none() {
            budget.nodes = walker.nodes + USUAL_NODES;
        }
        self.roots.clear();
        for index in walker.allowed_moves(query) {
            self.roots.push(Root { mv: walker.line.move_at(index), edge: Edge::default(), moves: 0 });
        }
        if self.roots.is_empty() {
            return Ok(SearchResult { value: settings.loss, ..SearchResult::default() });
        }

        let mut playouts = Playouts::new(walker, &mut self.memory, task)?;
        let most = settings.playouts.unwrap_or(u64::MAX);
        let mut made = 0;
        loop {
            let is_spent = made >= most || playouts.walker.nodes >= budget.nodes || budget.is_past_deadline();
            let is_settled = playouts.memory.tree.proof_of(ROOT) != Proof::Unproven;
            if made >= self.roots.len() as u64 && (is_spent || is_settled) {
                break;
            }
            match playouts.play_one(query.most_nodes()) {
                Ok(Some(played)) => {
                    made += 1;
                    // The root's edges come first in the tree, so an edge's index is also an index into `roots`.
                    self.roots[played.edge].moves += played.moves;
                }
                Ok(None) => {}
                Err(error) if made > 0 && error.is_over_budget() => break,
                Err(error) => return Err(error),
            }
        }

        for (root, &edge) in self.roots.iter_mut().zip(&playouts.memory.tree.edges) {
            root.edge = edge;
        }
        let win = playouts.walker.scale.win;
        put_best_first(&mut self.roots, win.is_none());
        // With hidden information, visit counts are a poor guide to the weaker moves, so rank those by mean value.
        if settings.game.secrets != Secrets::None {
            self.roots[1..].sort_by(|a, b| b.edge.mean().total_cmp(&a.edge.mean()));
        }
        let ranked = |root: &Root| RankedMove {
            value: root.value(win),
            depth: playouts.deepest,
            line: vec![root.mv],
            is_lost: false,
            rest: Some(described(&root.edge)),
        };
        Ok(SearchResult {
            best: Some(self.roots[0].mv),
            value: self.roots[0].value(win),
            nodes: playouts.walker.nodes.min(query.most_nodes()),
            ranking: if query.wants_ranking { self.roots.iter().map(ranked).collect() } else { Vec::new() },
            ..SearchResult::default()
        })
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
        self.moves as f64 / f64::from(self.edge.visits.max(1))
    }
}

/// Sorts the root moves. In a game played for score, ties in mean value go to the move with the shortest playouts,
/// because payoffs are not discounted and the player could otherwise stall forever.
fn put_best_first(roots: &mut [Root], is_for_score: bool) {
    roots.sort_unstable_by(|a, b| best_first(&a.edge, &b.edge));
    if is_for_score {
        let best = roots[0].edge.mean();
        let equals = (0..roots.len()).filter(|&place| roots[place].edge.visits > 0 && roots[place].edge.mean() == best);
        let quickest = equals.min_by(|&a, &b| roots[a].mean_moves().total_cmp(&roots[b].mean_moves()));
        roots[..=quickest.unwrap_or(0)].rotate_right(1);
    }
}

/// Orders moves by proof, then visits, then mean. The most visited move is more reliable than the best mean.
fn best_first(a: &Edge, b: &Edge) -> Ordering {
    let by_mean = (b.mean() + 0.0).total_cmp(&(a.mean() + 0.0));
    b.proof.cmp(&a.proof).then(b.visits.cmp(&a.visits)).then(by_mean).then(a.index.cmp(&b.index))
}

fn described(edge: &Edge) -> String {
    match edge.proof {
        Proof::Wins => "a sure win".to_owned(),
        Proof::Loses => "a sure loss".to_owned(),
        Proof::Unproven => format!("mean of {}", counted(edge.visits.into(), "playout")),
    }
}
