//! Why a strategy prefers one move to another.

use rhai::Dynamic;
use serde_json::Value;

use super::bindings::SharedBatch;
use super::meter;
use super::mind::ScriptAgent;
use super::shares::{self, Share, Splitter, Subject};
use crate::Result;
use crate::game::{Grid, Kind, Move, Primitive, ROOT, Tree, Turn};
use crate::search::RankedMove;

pub struct Explanation {
    pub plot: String,
    /// Best first. A move that `choose` picked comes first, whatever the search thinks of it.
    pub moves: Vec<Candidate>,
    pub was_chosen: bool,
    /// In a stored game, the move that was made here.
    pub played: Option<Move>,
}

pub struct Candidate {
    pub mv: Move,
    pub label: String,
    pub value: f64,
    /// How many moves deep the value looks.
    pub depth: u32,
    pub grid: Grid,
    /// Every primitive that needs no arguments.
    pub primitives: Vec<(Primitive, Value)>,
    /// The parts of the value, from every move of its line and the board that it ends in. They add up to it.
    pub shares: Vec<Share>,
    /// The moves expected to follow.
    pub line: Vec<String>,
}

impl ScriptAgent {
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
        let mut verdicts = self.searcher.rank(tree, &mut self.workspace.scorer(weights), &weights.search)?;
        verdicts.sort_by_key(|verdict| Some(verdict.line[0]) != intent.chosen);
        meter::start_decision();
        let mut splitter = Splitter { workspace: &mut self.workspace, weights };
        let moves = verdicts.iter().map(|verdict| candidate(verdict, tree, &mut splitter)).collect::<Result<_>>()?;
        Ok(Explanation {
            plot: weights.plot_name().to_owned(),
            moves,
            was_chosen: intent.chosen.is_some(),
            played: None,
        })
    }
}

fn candidate(verdict: &RankedMove, tree: &mut dyn Tree, splitter: &mut Splitter<'_>) -> Result<Candidate> {
    let mut batches = Vec::new();
    let mut node = ROOT;
    for (index, &mv) in verdict.line.iter().enumerate() {
        batches.push(SharedBatch::new(tree.expand(node).share(), splitter.weights));
        if index + 1 < verdict.line.len() {
            node = tree.child(node, mv);
        }
    }
    tree.truncate(ROOT + 1);
    let mut line: Vec<Subject<'_>> = Vec::new();
    for ((batch, mv), depth) in batches.iter().zip(&verdict.line).zip(1..) {
        let lane = batch.steps.moves().iter().position(|legal| legal == mv).unwrap_or(0);
        line.push(Subject { batch, lane, depth });
    }
    let first = &line[0];
    let board = first.batch.step(first.lane, 1).board;
    let mut primitives = Vec::new();
    for (index, &primitive) in splitter.weights.declarations().info.primitives.iter().enumerate() {
        if primitive.shape.arity().is_none() {
            primitives.push((primitive, json(board.read(index)?)));
        }
    }
    Ok(Candidate {
        mv: verdict.line[0],
        label: first.batch.steps.label(first.lane),
        value: verdict.value,
        depth: verdict.depth,
        grid: first.batch.steps.grid(first.lane),
        primitives,
        shares: shares_of(verdict, &line, splitter)?,
        line: line[1..].iter().map(|step| step.batch.steps.label(step.lane)).collect(),
    })
}

fn shares_of(verdict: &RankedMove, line: &[Subject<'_>], splitter: &mut Splitter<'_>) -> Result<Vec<Share>> {
    let mut shares = Vec::new();
    for step in line {
        shares::merge(&mut shares, splitter.split(Kind::Step, step)?);
    }
    let last = &line[line.len() - 1];
    let rest = if verdict.is_lost {
        "loses the game"
    } else if verdict.depth > last.depth {
        "looking ahead"
    } else {
        shares::merge(&mut shares, splitter.split(Kind::Board, last)?);
        return Ok(shares);
    };
    let amount = verdict.value - shares.iter().map(|share| share.amount).sum::<f64>();
    shares.push(Share { name: rest.to_owned(), factors: None, amount });
    Ok(shares)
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
