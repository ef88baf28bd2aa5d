//! Samples a plot's evaluations in random games, so that a search can put wins and evaluations on one scale.

use std::sync::Arc;

use plotwright_core::{Actor, GivenPosition, Turn, view_of, with_line};
use plotwright_language::engine;
use plotwright_search::{Scale, Scorer, UNBOUNDED_WIN, Walker};

use crate::Workspace;
use crate::strategy::program::Program;
use crate::strategy::weights::Weights;

/// Estimates the value of a win in the units of these weights' evaluation. The estimate depends only on the weights and
/// the rules, and is not charged to any decision's budget.
pub fn calibrate_win_value(program: &Program, weights: &Arc<Weights>) -> f64 {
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
            Ok(plotwright_search::calibrate_win_value(Walker::new(line, &mut scorer, seat, scale)))
        })
    };
    // An error can be ignored here: the game will hit it again in play, where it is reported.
    engine::isolated(measure).unwrap_or(1.0)
}
