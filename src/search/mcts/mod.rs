//! Monte Carlo tree search: UCT, over a fresh guess for each playout where something is hidden.

mod playout;
mod tree;

use std::cmp::Ordering;

use self::playout::{Memory, Playouts, ROOT};
use self::tree::{Edge, Proof};
use super::budget::Budget;
use super::found::{Found, Query, RankedMove};
use super::settings::Settings;
use super::walker::Walker;
use crate::Result;
use crate::game::Move;
use crate::text::counted;

/// The budget of a search that is given none.
const USUAL_NODES: u64 = 2_000;

#[derive(Default)]
pub struct Mcts {
    memory: Memory,
    /// The legal moves, and the indexes of those that may be chosen.
    first_moves: Vec<Move>,
    allowed: Vec<usize>,
    /// Best first.
    roots: Vec<Edge>,
}

impl Mcts {
    /// Each move gets one playout, whatever the budget, though not past the query's `cap`.
    pub fn search(&mut self, walker: Walker<'_>, settings: &Settings, query: Query<'_>) -> Result<Found> {
        let has_limit = settings.has_budget() || settings.playouts.is_some();
        let budget = Budget::new(settings, if has_limit { u64::MAX } else { USUAL_NODES });
        self.first_moves.clear();
        self.first_moves.extend((0..walker.line.move_count()).map(|index| walker.line.move_at(index)));
        self.allowed.clear();
        self.allowed.extend(walker.allowed_moves(query));
        if self.allowed.is_empty() {
            return Ok(Found { value: settings.loss, ..Found::default() });
        }
        let has_choice = self.allowed.len() > 1 || query.pays_for_ranking;
        let most = if has_choice { settings.playouts.unwrap_or(u64::MAX) } else { 1 };

        let mut playouts = Playouts::new(walker, &mut self.memory, settings, self.allowed.iter().copied(), query.seed)?;
        for made in 0.. {
            let is_spent = made >= most || playouts.walker.nodes >= budget.nodes || budget.is_late();
            let is_settled = playouts.memory.tree.proof_of(ROOT) != Proof::Open;
            if made >= self.allowed.len() as u64 && (is_spent || is_settled) {
                break;
            }
            match playouts.play_one(query.most_nodes()) {
                Err(error) if made > 0 && error.is_over_budget() => break,
                played => played?,
            }
        }

        let tree = &playouts.memory.tree;
        self.roots.clear();
        self.roots.extend_from_slice(&tree.edges[tree.edges_of(ROOT)]);
        self.roots.sort_unstable_by(best_first);
        let best = self.roots[0];
        let mut found = Found {
            best: Some(self.first_moves[best.index as usize]),
            value: best.mean(),
            nodes: playouts.walker.nodes.min(query.most_nodes()),
            ..Found::default()
        };
        if query.wants_ranking {
            for root in &self.roots {
                let line = vec![self.first_moves[root.index as usize]];
                let rest = Some(described(root));
                found.ranking.push(RankedMove {
                    value: root.mean(),
                    depth: playouts.deepest,
                    line,
                    is_lost: false,
                    rest,
                });
            }
        }
        Ok(found)
    }
}

/// The move that was tried most is surer than the one with the best mean.
fn best_first(a: &Edge, b: &Edge) -> Ordering {
    let by_mean = (b.mean() + 0.0).total_cmp(&(a.mean() + 0.0));
    b.proof.cmp(&a.proof).then(b.visits.cmp(&a.visits)).then(by_mean).then(a.index.cmp(&b.index))
}

fn described(edge: &Edge) -> String {
    let certainty = match edge.proof {
        Proof::Wins => ", a sure win",
        Proof::Loses => ", a sure loss",
        Proof::Open => "",
    };
    format!("mean of {}{certainty}", counted(edge.visits.into(), "playout"))
}
