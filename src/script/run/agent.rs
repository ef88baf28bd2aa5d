//! A strategy in one game: its notes, its plot, its luck, and the decisions that it makes.

use std::sync::Arc;

use rhai::{Dynamic, Map};

use super::answers::{self, PlotChange, Returned};
use super::decision::{Cost, Decision, Explanation, Wanted};
use super::explain;
use super::program::{DefinedHook, Program};
use super::scorer::Workspace;
use super::shares::Splitter;
use super::strategy::Strategy;
use super::subjects::{self, SharedBatch};
use super::weights::Weights;
use crate::game::{Choice, Move, Question, ROOT, Rng, Stream, Tree, Turn};
use crate::script::check::hook::Hook;
use crate::script::sandbox::{meter, random};
use crate::search::{RankedMove, Searcher};
use crate::{Error, Result};

pub struct ScriptAgent {
    state: AgentState,
    // Working memory, which no decision depends on.
    searcher: Searcher,
    workspace: Workspace,
    spare_tree: Option<Box<dyn Tree>>,
}

/// All that a decision depends on, besides its position.
#[derive(Clone)]
pub struct AgentState {
    strategy: Strategy,
    memory: Memory,
}

/// All that a decision can change.
#[derive(Clone)]
struct Memory {
    plot: Option<usize>,
    /// What the script has as `this`.
    notes: Dynamic,
    rng: Rng,
}

/// What `plot` and `choose` made of a turn.
#[derive(Default)]
struct Intent {
    /// `None` for the plot's own.
    adjusted: Option<Arc<Weights>>,
    chosen: Option<Move>,
}

impl ScriptAgent {
    /// Agents with the same `seed` and `stream` draw the same random numbers.
    pub fn new(strategy: Strategy, seed: u64, stream: usize) -> Self {
        let rng = Rng::new(seed, Stream::SCRIPT, stream);
        let memory = Memory { plot: strategy.first_plot(), notes: Map::new().into(), rng };
        let workspace = Workspace::new(strategy.program());
        Self { state: AgentState { strategy, memory }, searcher: Searcher::default(), workspace, spare_tree: None }
    }

    pub fn name(&self) -> &str {
        self.state.strategy.name()
    }

    /// Empty if no plot is in force.
    pub fn plot_name(&self) -> &str {
        self.state.plot_weights().plot_name()
    }

    pub fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        let mut tree = turn.position.tree(turn.seat, self.spare_tree.take());
        let decision = self.decide_in(turn, &mut *tree, wanted);
        self.spare_tree = Some(tree);
        decision
    }

    /// Decides, and gives only the explanation. Where there is no legal move, it has no candidates.
    pub fn explain(&mut self, turn: Turn<'_>) -> Result<Explanation> {
        if turn.position.moves().is_empty() {
            return Ok(Explanation {
                plot: self.plot_name().to_owned(),
                moves: Vec::new(),
                was_chosen: false,
                played: None,
            });
        }
        let explanation = self.decide(turn, Wanted::MoveAndExplanation)?.explanation;
        explanation.map_or_else(|| Err(Error::input("there is no decision to explain")), |explanation| *explanation)
    }

    /// Changes the agent as deciding would, without searching.
    pub fn think_along(&mut self, turn: Turn<'_>) -> Result<()> {
        let mut tree = turn.position.tree(turn.seat, self.spare_tree.take());
        let intent = self.state.intend(turn, &mut *tree);
        self.spare_tree = Some(tree);
        intent.map(drop)
    }

    /// `None` if the script leaves the answer to the game.
    pub fn answer(&mut self, turn: Turn<'_>, question: &Question<'_>) -> Result<Option<Vec<Move>>> {
        let AgentState { strategy, memory } = &mut self.state;
        let program = strategy.program();
        let Some(hook) = program.hooks.iter().find(|defined| defined.hook.name() == question.hook) else {
            return Ok(None);
        };
        meter::start_decision();
        let weights = strategy.weights(memory.plot);
        let mut moves = None;
        if program.reads_moves {
            let mut tree = turn.position.tree(turn.seat, self.spare_tree.take());
            moves = Some(legal_moves(&mut *tree, weights));
            self.spare_tree = Some(tree);
        }
        let subject = subjects::Turn::new(turn, moves.as_ref(), weights);
        memory.call(program, hook, subject, weights, |answer| (question.read)(&Returned(answer))).map(Some)
    }

    pub fn state(&self) -> &AgentState {
        &self.state
    }

    /// Goes on from `state` with another version. The notes are kept, and so is the plot if it still exists.
    pub fn switch_to(&mut self, strategy: Strategy, state: AgentState) {
        let program = strategy.program();
        // Without a `plot` hook the script never chose its plot, so an edited default applies.
        let chooses_plot = program.hook(Hook::Plot).is_some() && strategy.pinned_plot().is_none();
        let mut plot = strategy.first_plot();
        if chooses_plot && let Ok(kept) = program.declarations.plot_index(state.plot_weights().plot_name()) {
            plot = Some(kept);
        }
        self.workspace = Workspace::new(program);
        self.state = AgentState { strategy, memory: Memory { plot, ..state.memory } };
    }

    #[inline]
    fn decide_in(&mut self, turn: Turn<'_>, tree: &mut dyn Tree, wanted: Wanted) -> Result<Decision> {
        let intent = self.state.intend(turn, tree)?;
        let program = self.state.strategy.program();
        let weights = intent.adjusted.as_ref().unwrap_or(self.state.plot_weights());
        let explains = wanted == Wanted::MoveAndExplanation;
        let mut search = |tree: &mut dyn Tree| {
            let mut scorer = self.workspace.scorer(program, weights);
            self.searcher.search(tree, &mut scorer, &weights.search.settings, explains)
        };

        let mut cost = Cost::default();
        let mut ranking = Ok(Vec::new());
        let mv = match intent.chosen {
            Some(mv) => {
                // The search then has no say, and is run only to be shown.
                if explains {
                    ranking = search(tree).map(|found| found.ranking);
                }
                mv
            }
            None => {
                let found = search(tree)?;
                cost.nodes = found.nodes;
                ranking = Ok(found.ranking);
                found.best.ok_or_else(|| Error::input("there is no legal move"))?
            }
        };

        let mut explanation = None;
        if explains {
            let splitter = Splitter { workspace: &mut self.workspace, program, weights };
            let explained = ranking.and_then(|ranking| explanation_of(mv, &intent, ranking, tree, splitter));
            explanation = Some(Box::new(explained));
        }
        Ok(Decision { choice: Choice { mv, options: weights.search.move_options }, cost, explanation })
    }
}

fn explanation_of(
    mv: Move,
    intent: &Intent,
    mut ranking: Vec<RankedMove>,
    tree: &mut dyn Tree,
    mut splitter: Splitter<'_>,
) -> Result<Explanation> {
    meter::start_decision();
    ranking.sort_by_key(|ranked| ranked.line[0] != mv);
    let moves = ranking.iter().map(|ranked| explain::candidate(ranked, tree, &mut splitter)).collect::<Result<_>>()?;
    let plot = splitter.weights.plot_name().to_owned();
    Ok(Explanation { plot, moves, was_chosen: intent.chosen.is_some(), played: None })
}

impl AgentState {
    #[inline]
    fn plot_weights(&self) -> &Arc<Weights> {
        self.strategy.weights(self.memory.plot)
    }

    /// Starts a decision, and runs the hooks that come before the search.
    #[inline]
    fn intend(&mut self, turn: Turn<'_>, tree: &mut dyn Tree) -> Result<Intent> {
        meter::start_decision();
        if self.strategy.program().hooks.iter().all(|defined| defined.hook.is_pure()) {
            return Ok(Intent::default());
        }
        self.plot_and_choose(turn, tree)
    }

    fn plot_and_choose(&mut self, turn: Turn<'_>, tree: &mut dyn Tree) -> Result<Intent> {
        let Self { strategy, memory } = self;
        let program = strategy.program();
        let mut intent = Intent::default();
        if let Some(hook) = program.hook(Hook::Plot)
            && strategy.pinned_plot().is_none()
        {
            let weights = strategy.weights(memory.plot);
            let moves = program.reads_moves.then(|| legal_moves(tree, weights));
            let subject = subjects::Turn::new(turn, moves.as_ref(), weights);
            let read = |answer: Dynamic| answers::plot(&program.declarations, &answer);
            let answer = memory.call(program, hook, subject, weights, read)?;
            if let PlotChange::To(plot) = answer.change {
                memory.plot = plot;
            }
            if !answer.set.is_empty() {
                intent.adjusted = Some(strategy.weights(memory.plot).with(&answer.set));
            }
        }
        if let Some(hook) = program.hook(Hook::Choose) {
            let weights = intent.adjusted.as_ref().unwrap_or(strategy.weights(memory.plot));
            let moves = legal_moves(tree, weights);
            let subject = subjects::Turn::new(turn, Some(&moves), weights);
            intent.chosen = memory.call(program, hook, subject, weights, |answer| answers::choice(&moves, &answer))?;
        }
        Ok(intent)
    }
}

impl Memory {
    /// Calls a hook that may keep notes and draw random numbers.
    fn call<T>(
        &mut self,
        program: &Program,
        hook: &DefinedHook,
        turn: subjects::Turn,
        weights: &Arc<Weights>,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        let notes = Some(&mut self.notes);
        random::with_random(&mut self.rng, || program.call(hook, Dynamic::from(turn), weights, notes, read))
    }
}

fn legal_moves(tree: &mut dyn Tree, weights: &Arc<Weights>) -> Arc<SharedBatch> {
    SharedBatch::new(tree.expand(ROOT).share(), weights)
}
