//! What a strategy carries from one decision to the next, and the hooks that may change it.

use std::sync::Arc;

use plotwright_core::{Error, EvaluatorId, Fit, ROOT, Result, Rng, Tree, Turn};
use plotwright_language::python::SeatInstance;
use plotwright_language::{Hook, meter, random};
use plotwright_search::KeptTree;
use rhai::{Dynamic, Map};

use super::answers;
use super::answers::{Chosen, PlotAnswer, Wish};
use super::solved::SolvedPlay;
use crate::Strategy;
use crate::bindings::subjects;
use crate::bindings::subjects::{Root, SharedBatch};
use crate::strategy::program::Routine;
use crate::strategy::weights::Weights;

/// Everything that a decision depends on, apart from the position.
#[derive(Clone)]
pub struct AgentState {
    pub(crate) strategy: Strategy,
    plot: Option<usize>,
    pub(crate) hooks: HookState,
    pub(crate) kept: Option<Box<Kept>>,
}

/// What MCTS kept from the last decision. Its values hold only for the weights that made them.
#[derive(Clone)]
pub struct Kept {
    pub made_with: EvaluatorId,
    pub tree: KeptTree,
}

/// The state of the hooks that receive `turn`, which may change `this`, draw random numbers and search.
#[derive(Clone)]
pub struct HookState {
    /// The map that hooks see as `this`.
    notes: Dynamic,
    /// The instance that a Python class's methods see as `self`. It cannot be copied, so a snapshot shares it.
    pub instance: Option<SeatInstance>,
    rng: Rng,
    /// Searches are seeded from this and the move number, so they do not disturb the script's random stream.
    pub search_seed: u64,
    /// Nodes spent on answering a game's questions, which are charged to the next decision.
    nodes_owed: u64,
    pub solved: SolvedPlay,
}

/// A snapshot of what a script remembers between decisions. It does not refer to the strategy, so keeping many
/// snapshots does not keep old versions and their models in memory.
#[derive(Clone)]
pub struct ScriptMemory {
    /// The name of the current plot, or empty if there is none.
    plot: String,
    hooks: HookState,
    kept: Option<Box<Kept>>,
}

/// The result of running `plot` and `choose` before a search.
#[derive(Default)]
pub struct HookResults {
    /// The weights for this decision, if `plot` changed any. Otherwise the current plot's weights apply.
    pub adjusted: Option<Arc<Weights>>,
    pub chosen: Chosen,
    /// If the chosen move was drawn from a mixed strategy, the probability of each legal move.
    pub odds: Option<Vec<f64>>,
    /// How well a solved model knew the situation.
    pub fit: Option<Fit>,
    /// Whether the hooks drew random numbers of their own.
    pub drew_numbers: bool,
}

/// What a hook's `turn` holds, besides what the position gives.
#[derive(Clone, Copy)]
struct Given<'a> {
    turn: Turn<'a>,
    moves: Option<&'a Arc<SharedBatch>>,
    policy: Option<&'a [f64]>,
}

impl AgentState {
    pub(crate) fn new(strategy: Strategy, rng: Rng) -> Self {
        let search_seed = rng.clone().below(u64::MAX);
        let instance = strategy.stand_in().map(|_| SeatInstance::default());
        let solved = SolvedPlay::default();
        let hooks = HookState { notes: Map::new().into(), instance, rng, search_seed, nodes_owed: 0, solved };
        Self { plot: strategy.first_plot(), strategy, hooks, kept: None }
    }

    /// Moves this state to another version of the strategy. The notes are kept, and so is the plot if it still exists.
    pub(crate) fn switched_to(self, strategy: Strategy) -> Self {
        let plot = plot_to_keep(&strategy, self.plot_weights().plot_name());
        Self { strategy, plot, ..self }
    }

    pub fn memory(&self) -> ScriptMemory {
        let plot = self.plot_weights().plot_name().to_owned();
        ScriptMemory { plot, hooks: self.hooks.clone(), kept: self.kept.clone() }
    }

    pub(crate) fn recall(&mut self, memory: &ScriptMemory) {
        self.resume_plot(&memory.plot);
        self.hooks = HookState { search_seed: self.hooks.search_seed, ..memory.hooks.clone() };
        self.kept.clone_from(&memory.kept);
    }

    pub(crate) fn resume_plot(&mut self, name: &str) {
        self.plot = plot_to_keep(&self.strategy, name);
    }

    #[inline]
    pub(crate) fn plot_weights(&self) -> &Arc<Weights> {
        self.strategy.weights(self.plot)
    }

    /// Starts a decision, and runs the hooks that come before the search.
    #[inline]
    pub(crate) fn begin_decision(&mut self, turn: Turn<'_>, tree: &mut dyn Tree) -> Result<HookResults> {
        self.start_metering(tree)?;
        self.hooks.nodes_owed = 0;
        if !self.strategy.program().usage.acts_before_search {
            return Ok(HookResults::default());
        }
        self.plot_and_choose(turn, tree)
    }

    /// The nodes left for the search after `begin_decision`, or `None` if there is no budget.
    #[inline]
    pub(crate) fn nodes_left(&self) -> Option<u64> {
        self.strategy.budget().map(|budget| budget.saturating_sub(meter::moves_made()))
    }

    #[inline]
    fn start_metering(&self, tree: &mut dyn Tree) -> Result<()> {
        meter::start_decision();
        if self.hooks.nodes_owed > 0 {
            meter::recount_moves(self.hooks.nodes_owed);
        }
        if let Some(budget) = self.strategy.budget() {
            // Reserve one node for each legal move, so that they can be scored however much the hooks spend.
            meter::allow_moves(budget.saturating_sub(tree.expand(ROOT)?.moves().len() as u64));
        }
        Ok(())
    }

    /// Calls a hook outside any decision. Returns `None` if the script lacks the hook, or if it ran out of budget.
    pub(crate) fn ask<T>(
        &mut self,
        hook: Hook,
        turn: Turn<'_>,
        tree: &mut dyn Tree,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<Option<T>> {
        if hook == Hook::Finish {
            meter::start_decision();
        } else {
            self.start_metering(tree)?;
        }
        let Self { strategy, plot, hooks, .. } = self;
        let Some(routine) = strategy.program().hook(hook) else { return Ok(None) };
        let weights = strategy.weights(*plot);
        let moves = moves_if_needed(tree, weights)?;
        let answer = hooks.call(routine, Given { turn, moves: moves.as_ref(), policy: None }, weights, read);
        hooks.nodes_owed = meter::moves_made();
        answer
    }

    fn plot_and_choose(&mut self, turn: Turn<'_>, tree: &mut dyn Tree) -> Result<HookResults> {
        let Self { strategy, plot, hooks, .. } = self;
        let program = strategy.program();
        let found = hooks.solved.look_up(strategy, turn)?;
        let mut hook_results = HookResults { fit: found.as_ref().map(|found| found.fit), ..HookResults::default() };
        let policy = found.and_then(|found| found.odds);
        let given = Given { turn, moves: None, policy: policy.as_deref() };
        let rng_before = hooks.rng.clone();
        if let Some(hook) = program.hook(Hook::Plot)
            && strategy.pinned_plot().is_none()
        {
            let weights = strategy.weights(*plot);
            let moves = moves_if_needed(tree, weights)?;
            let read = |answer: Dynamic| {
                let answer = answers::plot(&program.declarations, *plot, &answer)?;
                Ok((answer.plot, adjusted(strategy, &answer).map_err(Error::in_script)?))
            };
            if let Some(plot_and_weights) = hooks.call(hook, Given { moves: moves.as_ref(), ..given }, weights, read)? {
                (*plot, hook_results.adjusted) = plot_and_weights;
            }
        }
        let mut wish = None;
        if let Some(hook) = program.hook(Hook::Choose) {
            let weights = hook_results.adjusted.as_ref().unwrap_or(strategy.weights(*plot));
            let moves = legal_moves(tree, weights)?;
            let read = |answer| answers::choice(&moves, &answer);
            wish = hooks.call(hook, Given { moves: Some(&moves), ..given }, weights, read)?;
        }
        hook_results.drew_numbers = hooks.rng != rng_before;
        match with_policy(wish.unwrap_or(Wish::Chosen(Chosen::default())), policy, turn) {
            Wish::Chosen(chosen) => hook_results.chosen = chosen,
            Wish::Mixed(odds) => {
                hook_results.chosen = Chosen::One(turn.position.moves()[hooks.rng.weighted(odds.iter().copied())]);
                hook_results.odds = Some(odds);
            }
        }
        Ok(hook_results)
    }
}

/// Lets a solved model choose among the moves that `choose` has left open, if it plays any of them.
fn with_policy(wish: Wish, policy: Option<Vec<f64>>, turn: Turn<'_>) -> Wish {
    let (Wish::Chosen(Chosen::Among(among)), Some(mut odds)) = (&wish, policy) else { return wish };
    for (odds, mv) in odds.iter_mut().zip(turn.position.moves()) {
        if !among.is_empty() && !among.contains(&mv) {
            *odds = 0.0;
        }
    }
    let total: f64 = odds.iter().sum();
    if total > 0.0 { Wish::Mixed(odds.into_iter().map(|odds| odds / total).collect()) } else { wish }
}

fn plot_to_keep(strategy: &Strategy, name: &str) -> Option<usize> {
    let program = strategy.program();
    // Without a `plot` hook the script never chose its plot, so an edited default applies.
    let chooses_plot = program.hook(Hook::Plot).is_some() && strategy.pinned_plot().is_none();
    if !chooses_plot {
        return strategy.first_plot();
    }
    program.declarations.plots.iter().position(|plot| plot.name == name).or(strategy.first_plot())
}

/// Applies the weights and search keys that `plot` returned, if any. The user's search overrides still win.
fn adjusted(strategy: &Strategy, answer: &PlotAnswer) -> Result<Option<Arc<Weights>>> {
    if answer.set.is_empty() && answer.search.is_empty() {
        return Ok(None);
    }
    let mut weights = strategy.weights(answer.plot).with(&answer.set);
    weights.search.set_all(answer.search.iter().chain(&strategy.overrides().search), strategy.rules())?;
    Ok(Some(Arc::new(weights)))
}

impl HookState {
    /// Calls a hook. Returns `None` if its lookahead exceeds the node budget. Its changes to the notes and the random
    /// stream are then rolled back, but the nodes stay spent.
    fn call<T>(
        &mut self,
        hook: &Routine,
        Given { turn, moves, policy }: Given<'_>,
        weights: &Arc<Weights>,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<Option<T>> {
        let program = &*weights.program;
        let rollback = meter::moves_allowed().map(|allowed| (allowed, self.clone()));
        let answer = subjects::Turn::new(turn, moves, policy, weights).and_then(|mut subject| {
            if program.usage.searches
                && let Some(moves) = moves
            {
                let Turn { position, seat } = turn;
                let root = Root { position: position.fork(), seat, moves: moves.clone(), seed: self.search_seed };
                subject.root = Some(Arc::new(root));
            }
            let notes = Some(&mut self.notes);
            random::with_random(&mut self.rng, || program.call(hook, Dynamic::from(subject), weights, notes, read))
        });
        match (answer, rollback) {
            (Err(error), Some((allowed, before))) if error.is_over_budget() => {
                *self = before;
                meter::recount_moves(allowed);
                program.overrun.raise();
                meter::note_overrun();
                Ok(None)
            }
            (answer, _) => answer.map(Some),
        }
    }
}

fn moves_if_needed(tree: &mut dyn Tree, weights: &Arc<Weights>) -> Result<Option<Arc<SharedBatch>>> {
    let usage = &weights.program.usage;
    (usage.reads_moves || usage.searches).then(|| legal_moves(tree, weights)).transpose()
}

fn legal_moves(tree: &mut dyn Tree, weights: &Arc<Weights>) -> Result<Arc<SharedBatch>> {
    Ok(SharedBatch::new(tree.expand(ROOT)?.share(), 1, weights))
}
