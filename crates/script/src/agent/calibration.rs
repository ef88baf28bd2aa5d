//! Measures a plot's evaluations on random games, so that a search can set wins beside them.

use std::sync::Arc;

use plotwright_core::{Actor, GivenPosition, Turn, view_of, with_line};
use plotwright_language::engine;
use plotwright_search::{Scale, Scorer, UNBOUNDED_WIN, Walker};

use crate::Workspace;
use crate::strategy::program::Program;
use crate::strategy::weights::Weights;

/// What a win is worth in the units of these weights. It depends on them and on the rules alone, and costs no decision
/// any of its budgets.
pub fn worth_of_a_win(program: &Program, weights: &Arc<Weights>) -> f64 {
    let mut workspace = Workspace::new(program);
    let mut scorer = workspace.scorer(program, weights);
    if !scorer.has_evaluation() && !scorer.has_rewards() {
        return 1.0;
    }
    let rules = &program.rules;
    let measure = || {
        let start = rules.set.set_up(&GivenPosition { seed: Some(0), ..GivenPosition::default() })?;
        let Actor::Seat(seat) = start.actor() else { return Ok(1.0) };
        let view = view_of(&*start, seat)?;
        let scale = Scale::new(&rules.properties().objective, UNBOUNDED_WIN);
        let mut tree = view.tree(seat, None)?;
        with_line(Turn { position: &*view, seat }, rules.properties().secrets, &mut *tree, |line| {
            Ok(plotwright_search::worth_of_a_win(Walker::new(line, &mut scorer, seat, scale)))
        })
    };
    // A game that fails here fails in play too, where that is reported.
    engine::isolated(measure).unwrap_or(1.0)
}
