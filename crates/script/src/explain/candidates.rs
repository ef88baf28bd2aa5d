//! Turns a search's ranking into candidates that people can read.

use std::sync::Arc;

use plotwright_core::{
    Actor, Candidate, Grid, Move, PrimitiveKind, PrimitiveValue, ROOT, Result, Rng, ScriptBoards, Secrets, Share, Tree,
    Turn,
};
use plotwright_language::{score, to_json, without_prints};
use plotwright_search::RankedMove;
use rhai::Dynamic;

use super::shares;
use super::shares::ShareSplitter;
use crate::bindings::subjects::{SharedBatch, Step};
use crate::strategy::weights::Weights;

const GUESSES_TO_COMPARE: usize = 16;

pub fn candidate(
    ranked: &RankedMove,
    turn: Turn<'_>,
    tree: &mut dyn Tree,
    splitter: &mut ShareSplitter<'_>,
) -> Result<Candidate> {
    let variation = steps_along(&ranked.line, tree, splitter.weights)?;
    let label = |step: &Step| step.board.shared.batch.label(step.board.lane);
    let first = &variation[0];
    let (grid, readings) = match board_in_place_of_a_guess(ranked.line[0], turn, tree, splitter.weights)? {
        Some(before) => (before, Vec::new()),
        None => (first.board.shared.batch.grid(first.board.lane)?, readings(first)?),
    };
    Ok(Candidate {
        mv: ranked.line[0],
        label: label(first)?,
        value: ranked.value,
        depth: ranked.depth,
        prior: ranked.prior,
        probability: None,
        grid,
        readings,
        shares: shares_of(ranked, &variation, splitter)?,
        line: variation[1..].iter().map(label).collect::<Result<_>>()?,
        line_moves: ranked.line[1..].to_vec(),
    })
}

/// Gives the candidates the boards that their moves lead to in `tree`, after a search of a downgraded copy of it.
pub fn show_boards_of(tree: &mut dyn Tree, candidates: &mut [Candidate], weights: &Arc<Weights>) -> Result<()> {
    for candidate in candidates {
        let board = &steps_along(&[candidate.mv], tree, weights)?[0].board;
        candidate.grid = board.shared.batch.grid(board.lane)?;
    }
    Ok(())
}

/// The board before a move, if the one after it would show a guess as a fact, such as a rival's cards at a showdown.
fn board_in_place_of_a_guess(mv: Move, turn: Turn<'_>, tree: &mut dyn Tree, weights: &Weights) -> Result<Option<Grid>> {
    match weights.program.rules.properties().secrets {
        Secrets::None => return Ok(None),
        // The move was played on the blanks of the view, which may be in no real game.
        Secrets::Kept => return turn.position.board_seen_by(turn.seat).map(Some),
        Secrets::Guessed => {}
    }
    let Some(line) = tree.line()? else { return Ok(None) };
    let index = (0..line.move_count()).find(|&index| line.move_at(index) == mv);
    let (Actor::Seat(seat), Some(index)) = (line.actor(), index) else { return Ok(None) };
    let before = line.board(seat)?.grid(0)?;
    let mut rng = Rng::seeded(0);
    let mut after = || {
        line.restart(&mut rng)?;
        line.play(index)?;
        line.board(seat)?.grid(0)
    };
    let first = after()?;
    for _ in 1..GUESSES_TO_COMPARE {
        if after()? != first {
            return Ok(Some(before));
        }
    }
    Ok(None)
}

pub fn steps_along(variation: &[Move], tree: &mut dyn Tree, weights: &Arc<Weights>) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let mut node = ROOT;
    for (&mv, depth) in variation.iter().zip(1..) {
        let shared = SharedBatch::new(tree.expand(node)?.share(), depth, weights);
        let lane = shared.batch.moves().iter().position(|&legal| legal == mv).unwrap_or(0);
        steps.push(shared.step(lane));
        node = tree.child(node, mv)?;
    }
    tree.truncate(ROOT + 1);
    Ok(steps)
}

fn readings(step: &Step) -> Result<Vec<PrimitiveValue>> {
    let primitives = &step.board.shared.weights.declarations.primitives;
    let plain = (0..primitives.len()).filter(|&index| primitives[index].value_type.arity().is_none());
    plain.map(|index| step.reading(index)).collect()
}

fn shares_of(ranked: &RankedMove, variation: &[Step], splitter: &mut ShareSplitter<'_>) -> Result<Vec<Share>> {
    // With hidden information the value is a mean over many determinizations, so one variation cannot explain it.
    if splitter.weights.program.rules.properties().secrets == Secrets::Guessed {
        return Ok(vec![Share { name: ranked.rest.clone().unwrap_or_default(), factors: None, amount: ranked.value }]);
    }
    let mut shares = Vec::new();
    for step in variation.iter().filter(|step| !step.board.shared.batch.states().is_some_and(ScriptBoards::is_of_rival))
    {
        shares::merge(&mut shares, splitter.split(PrimitiveKind::Step, step)?);
    }
    let last = &variation[variation.len() - 1];
    if !ranked.is_lost && ranked.rest.is_none() && ranked.depth <= last.board.shared.depth {
        shares::merge(&mut shares, splitter.split(PrimitiveKind::Board, last)?);
        return Ok(shares);
    }
    let rest = ranked.rest.as_deref().unwrap_or(if ranked.is_lost { "loses the game" } else { "looking ahead" });
    let amount = ranked.value - shares::total(&shares);
    shares.push(Share { name: rest.to_owned(), factors: None, amount });
    Ok(shares)
}

impl Step {
    /// The name and value, after this step, of a primitive that takes no arguments.
    pub(crate) fn reading(&self, primitive: usize) -> Result<PrimitiveValue> {
        let described = &self.board.shared.weights.declarations.primitives[primitive];
        Ok(PrimitiveValue {
            name: described.name.to_string(),
            takes_weight: described.value_type.takes_weight(),
            value: to_json(self.read(primitive)?),
        })
    }

    /// The value of a numeric or boolean primitive, as it enters a weighted sum.
    pub(crate) fn number(&self, primitive: usize) -> Result<f64> {
        Ok(score(&self.read(primitive)?).unwrap_or(f64::NAN))
    }

    /// Prints are suppressed here, because the search has already made the same call.
    fn read(&self, primitive: usize) -> Result<Dynamic> {
        let weights = &self.board.shared.weights;
        let Some(routine) = weights.program.own_primitive(primitive) else { return self.board.read(primitive) };
        let subject = self.board.as_subject(weights.declarations.primitives[primitive].kind);
        without_prints(|| weights.program.call_for_score(routine, subject, weights))
    }
}
