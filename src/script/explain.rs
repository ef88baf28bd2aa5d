//! Why a strategy prefers one move to another.

use std::sync::Arc;

use rhai::Dynamic;
use serde_json::Value;

use super::bindings::{Board, SharedSteps};
use super::hook::Hook;
use super::mind::Mind;
use super::weights::Weights;
use crate::Result;
use crate::game::{Grid, Kind, Move, Primitive, ROOT, Tree, Turn};
use crate::search::Scorer;

pub struct Explanation {
    pub plot: String,
    /// Best first. A move that `choose` picked comes first, whatever the search thinks of it.
    pub moves: Vec<Candidate>,
    pub was_chosen: bool,
}

pub struct Candidate {
    pub label: String,
    pub value: f64,
    /// How many moves deep the value looks.
    pub depth: u32,
    pub grid: Grid,
    /// Every primitive that needs no arguments.
    pub primitives: Vec<(Primitive, Value)>,
    /// The parts of the value; they add up to it.
    pub shares: Vec<Share>,
    /// The moves expected to follow.
    pub line: Vec<String>,
}

pub struct Share {
    pub name: String,
    /// A primitive's reading and its weight.
    pub factors: Option<(f64, f64)>,
    pub amount: f64,
}

impl Mind {
    /// Changes nothing that the next decision depends on.
    pub fn explain(&mut self, turn: &mut dyn Turn) -> Result<Explanation> {
        let (memory, nodes) = (self.memory.clone(), self.searcher.nodes);
        let explanation = self.rank(turn);
        (self.memory, self.searcher.nodes) = (memory, nodes);
        explanation
    }

    fn rank(&mut self, turn: &mut dyn Turn) -> Result<Explanation> {
        let intent = self.intend(turn)?;
        let (weights, tree) = (intent.weights(&self.strategy, &self.memory), turn.tree());
        let mut scorer = self.workspace.scorer(weights);
        let mut verdicts = self.searcher.rank(tree, &mut scorer, &weights.search)?;
        verdicts.sort_by_key(|verdict| Some(verdict.line[0]) != intent.chosen);
        let root = SharedSteps::new(tree.expand(ROOT).share(), weights);
        let mut explanation = Explanation {
            plot: weights.plot_name().to_owned(),
            moves: Vec::new(),
            was_chosen: intent.chosen.is_some(),
        };
        if verdicts.is_empty() {
            return Ok(explanation);
        }
        let scores = scorer.score(&*root.steps, 1, true)?;
        for verdict in verdicts {
            let lane = root.steps.moves().iter().position(|&mv| mv == verdict.line[0]).unwrap_or(0);
            let (board, reward, value) =
                (root.step(lane, 1).board, scores.rewards.map_or(0.0, |rewards| rewards[lane]), scores.values[lane]);
            let mut shares = shares_of(reward, Kind::Step, Hook::Reward, &board, weights)?;
            shares.extend(shares_of(value, Kind::Board, Hook::Evaluate, &board, weights)?);
            let loses = root.steps.lost().contains(&lane);
            let name = if loses { "loses the game" } else { "looking ahead" }.to_owned();
            shares.extend((verdict.depth > 1 || loses).then_some(Share {
                name,
                factors: None,
                amount: verdict.value - reward - value,
            }));
            let readable = weights
                .contract()
                .info
                .primitives
                .iter()
                .enumerate()
                .filter(|(_, primitive)| primitive.shape.arity().is_none());
            let primitives =
                readable.map(|(index, &primitive)| Ok((primitive, json(board.read(index)?)))).collect::<Result<_>>()?;
            let (label, grid, line) =
                (root.steps.label(lane), root.steps.grid(lane), labels_after_first(tree, &verdict.line));
            explanation.moves.push(Candidate {
                label,
                value: verdict.value,
                depth: verdict.depth,
                grid,
                primitives,
                shares,
                line,
            });
        }
        Ok(explanation)
    }
}

/// Splits `total` into the weighted primitives and whatever the hook made of them.
fn shares_of(total: f64, kind: Kind, hook: Hook, board: &Board, weights: &Arc<Weights>) -> Result<Vec<Share>> {
    let share = |&(primitive, weight): &(usize, f64)| {
        let (name, reading) =
            (weights.contract().info.primitives[primitive].name.to_owned(), board.number(primitive, 0)?);
        Ok(Share { name, factors: Some((reading, weight)), amount: reading * weight })
    };
    let mut shares = weights.terms(kind).iter().map(share).collect::<Result<Vec<_>>>()?;
    let amount = total - shares.iter().map(|share| share.amount).sum::<f64>();
    shares.extend(weights.program.has(hook).then(|| Share {
        name: format!("{} hook", hook.name()),
        factors: None,
        amount,
    }));
    Ok(shares)
}

fn labels_after_first(tree: &mut dyn Tree, line: &[Move]) -> Vec<String> {
    let (mut labels, mut node) = (Vec::new(), ROOT);
    for pair in line.windows(2) {
        node = tree.child(node, pair[0]);
        let steps = tree.expand(node);
        labels.extend(steps.moves().iter().position(|&mv| mv == pair[1]).map(|lane| steps.label(lane)));
    }
    tree.truncate(ROOT + 1);
    labels
}

fn json(value: Dynamic) -> Value {
    let plain = value
        .as_int()
        .map(Value::from)
        .or_else(|_| value.as_float().map(Value::from))
        .or_else(|_| value.as_bool().map(Value::from));
    plain.unwrap_or_else(|_| match value.try_cast_result::<rhai::Array>() {
        Ok(items) => items.into_iter().map(json).collect(),
        Err(word) => word.to_string().into(),
    })
}
