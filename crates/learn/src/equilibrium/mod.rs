//! Finds a game's equilibrium by counterfactual regret minimisation (CFR: Zinkevich and others, 2007), and measures how
//! far a script is from one.

pub mod exploit;
mod sampled;
mod sequence_form;
mod size;
mod table;
mod tree;
mod walk;
mod whole;

use plotwright_core::Result;
use plotwright_model::{EquilibriumShape, History};

use self::sampled::SampledSolver;
use self::size::Size;
use self::table::Table;
use self::walk::Game;
use self::whole::WholeSolver;
use crate::Plan;
use crate::training::Learner;

/// Chooses a solver by the game's size, and lends it to `run`. `earlier` has the numbers that go with `shape`.
pub fn train(
    plan: &Plan<'_>,
    shape: &EquilibriumShape,
    earlier: Option<&[f32]>,
    mut history: History,
    run: impl FnOnce(&dyn Learner, History) -> Result<History>,
) -> Result<History> {
    let game = &Game::new(plan.strategy.rules(), plan.max_moves)?;
    let table = &Table::new(shape, earlier);
    let size = Size::estimate(game)?;
    let whole = if size.may_fit() { WholeSolver::new(game, plan.strategy, table)? } else { None };
    if history.is_sampled != whole.is_none() {
        history.curve.clear();
    }
    history.is_sampled = whole.is_none();
    history.unit = format!("{} of {}", game.unit(), if history.is_sampled { "regret" } else { "exploitability" });
    match whole {
        Some(solver) => run(&solver, history),
        None => {
            let solver = SampledSolver { game, strategy: plan.strategy, table, size };
            solver.try_out()?;
            run(&solver, history)
        }
    }
}
