//! A strategy in one game: its notes, its plot, its luck, and the decisions that it makes.

use std::sync::Arc;

use rhai::{Dynamic, Map};

use super::bindings::{self, SharedBatch};
use super::hook::Hook;
use super::scorer::Workspace;
use super::weights::Weights;
use super::{Strategy, answers, engine, meter};
use crate::game::{Attack, Decision, Move, ROOT, Rng, Turn};
use crate::search::Searcher;
use crate::{Error, Result};

pub struct ScriptAgent {
    pub strategy: Strategy,
    pub memory: Memory,
    pub searcher: Searcher,
    pub workspace: Workspace,
}

/// All that a decision can change, apart from working memory.
#[derive(Clone)]
pub struct Memory {
    pub plot: Option<usize>,
    notes: Dynamic,
    rng: Rng,
}

/// What `plot` and `choose` made of a turn.
pub struct Intent {
    /// `None` for the plot's own.
    adjusted: Option<Arc<Weights>>,
    pub chosen: Option<Move>,
}

impl ScriptAgent {
    pub fn new(strategy: Strategy, rng: Rng) -> Self {
        let memory = Memory { plot: strategy.first_plot(), notes: Map::new().into(), rng };
        let workspace = Workspace::new(&strategy.program().declarations.info);
        Self { strategy, memory, searcher: Searcher::default(), workspace }
    }

    /// Goes on with another version. The notes are kept, and so is the plot if it still exists.
    pub fn switch_to(&mut self, strategy: Strategy) {
        let kept = strategy.program().declarations.plot_index(self.plot_name()).ok();
        // Without a `plot` hook the script never chose its plot, so an edited default applies.
        let kept = kept.filter(|_| strategy.program().has(Hook::Plot) && strategy.pinned_plot().is_none());
        self.memory.plot = kept.or(strategy.first_plot());
        self.strategy = strategy;
    }

    pub fn plot_name(&self) -> &str {
        self.strategy.weights(self.memory.plot).plot_name()
    }

    pub fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision> {
        let intent = self.intend(turn)?;
        let weights = intent.weights(&self.strategy, &self.memory);
        let mv = match intent.chosen {
            Some(mv) => Some(mv),
            None => self.searcher.best(turn.tree(), &mut self.workspace.scorer(weights), &weights.search)?,
        };
        mv.map(|mv| Decision { mv, pause: weights.search.pause }).ok_or_else(|| Error::input("there is no legal move"))
    }

    /// Runs the hooks that come before the search.
    pub fn intend(&mut self, turn: &mut dyn Turn) -> Result<Intent> {
        let (strategy, memory) = (&self.strategy, &mut self.memory);
        let (program, mut intent) = (strategy.program(), Intent { adjusted: None, chosen: None });
        meter::start_decision();
        if program.has(Hook::Plot) && strategy.pinned_plot().is_none() {
            let weights = strategy.weights(memory.plot);
            let view = view(turn, weights, program.reads_moves).0;
            let (plot, changes) =
                memory.call(Hook::Plot, view, weights, |answer| answers::plot(&program.declarations, answer))?;
            memory.plot = plot.unwrap_or(memory.plot);
            intent.adjusted = (!changes.is_empty()).then(|| strategy.weights(memory.plot).with(&changes));
        }
        if program.has(Hook::Choose) {
            let weights = intent.weights(strategy, memory).clone();
            if let (view, Some(moves)) = view(turn, &weights, true) {
                intent.chosen = memory.call(Hook::Choose, view, &weights, |answer| answers::choice(&moves, &answer))?;
            }
        }
        Ok(intent)
    }

    /// `None` if the script leaves attacks to the game.
    pub fn attack(&mut self, turn: &mut dyn Turn) -> Result<Option<Vec<Attack>>> {
        let (program, weights) = (self.strategy.program(), self.strategy.weights(self.memory.plot));
        if !program.has(Hook::Attack) {
            return Ok(None);
        }
        meter::start_decision();
        let view = view(turn, weights, program.reads_moves).0;
        self.memory.call(Hook::Attack, view.clone(), weights, |answer| answers::attacks(&view, answer)).map(Some)
    }
}

impl Intent {
    pub fn weights<'a>(&'a self, strategy: &'a Strategy, memory: &Memory) -> &'a Arc<Weights> {
        self.adjusted.as_ref().unwrap_or(strategy.weights(memory.plot))
    }
}

impl Memory {
    fn call<T>(
        &mut self,
        hook: Hook,
        turn: bindings::Turn,
        weights: &Arc<Weights>,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        engine::with_random(&mut self.rng, || {
            weights.program.call(hook, Dynamic::from(turn), weights, Some(&mut self.notes), read)
        })
    }
}

fn view(turn: &mut dyn Turn, weights: &Arc<Weights>, with_moves: bool) -> (bindings::Turn, Option<Arc<SharedBatch>>) {
    let moves = with_moves.then(|| SharedBatch::new(turn.tree().expand(ROOT).share(), weights));
    (bindings::Turn::new(turn.facts(), moves.as_ref(), weights), moves)
}
