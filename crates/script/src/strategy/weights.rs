//! The weights, parameters and search settings of one plot. Hooks receive them as `w`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use plotwright_compiler::{Input, Machine, PrimitiveColumns};
use plotwright_core::{EvaluatorId, Moment, MoveBatch, PrimitiveKind, ROW_TABLE_LEN, Result, Weighted, mix};
use plotwright_language::{Declarations, PrimitiveSource, SearchSetup, Term};

use super::program::Program;

/// With weights below this size, a weighted sum of a game's built-in primitives cannot overflow.
const SAFE_WEIGHT: f64 = 1e200;

#[derive(Clone)]
pub struct Weights {
    pub declarations: Arc<Declarations>,
    pub plot: Option<usize>,
    pub values: Vec<f64>,
    /// The cache key for evaluations made with these weights. Only copies with the same values share it.
    pub evaluator_id: EvaluatorId,
    pub search: SearchSetup,
    pub row_table: Option<Arc<LineTable>>,
    /// The nonzero weights of the primitives that are not script functions, indexed by `PrimitiveKind`.
    terms: [Vec<Term>; 2],
    /// `terms` with the game's own primitive indices, so that the game can compute the sum itself. It is `None` unless
    /// every primitive is built in and the sum cannot overflow.
    game_terms: [Option<Vec<Weighted>>; 2],
    /// The nonzero weights of the primitives that are script functions.
    function_terms: [Vec<Term>; 2],
    pub(crate) program: Arc<Program>,
}

/// The boards before or after each move of a batch, with the weights that their primitives are computed under.
#[derive(Clone, Copy)]
pub struct Boards<'a> {
    pub batch: &'a dyn MoveBatch,
    pub moment: Moment,
    pub weights: &'a Arc<Weights>,
}

/// The results of the `line` hook, precomputed for every possible row of up to four cells.
pub struct LineTable {
    pub scores: Box<[f64; ROW_TABLE_LEN]>,
    /// Whether the sum over a board's rows and columns could be infinite.
    pub may_overflow: bool,
    /// The weights that the hook reads, with the values that they had when the table was built.
    pub made_with: Vec<Term>,
    /// The plot that the table was built for, or `None` if the hook does not read `w.plot`.
    pub made_in_plot: Option<Option<usize>>,
}

impl LineTable {
    pub fn applies_to(&self, weights: &Weights) -> bool {
        let is_unchanged = |term: &Term| weights.values[term.slot].to_bits() == term.weight.to_bits();
        self.made_in_plot.is_none_or(|plot| plot == weights.plot) && self.made_with.iter().all(is_unchanged)
    }
}

impl Weights {
    pub fn new(program: Arc<Program>, plot: Option<usize>, values: Vec<f64>, search: SearchSetup) -> Self {
        let mut weights = Self {
            declarations: program.declarations.clone(),
            plot,
            values,
            evaluator_id: new_evaluator_id(),
            search,
            row_table: None,
            terms: Default::default(),
            game_terms: Default::default(),
            function_terms: Default::default(),
            program,
        };
        weights.list_terms();
        weights
    }

    /// A copy with some weights changed, for one decision. If that makes the line table stale, the copy has none.
    pub fn with(&self, changes: &[Term]) -> Self {
        let mut weights = self.clone();
        for change in changes {
            weights.values[change.slot] = change.weight;
        }
        if !changes.is_empty() {
            weights.evaluator_id = new_evaluator_id();
        }
        weights.list_terms();
        weights.row_table = self.row_table.clone().filter(|table| table.applies_to(&weights));
        weights
    }

    pub fn plot_name(&self) -> &str {
        self.plot.map_or("", |plot| &self.declarations.plots[plot].name)
    }

    /// The weighted primitives that are not script functions, in the order in which they are summed.
    #[inline]
    pub fn terms(&self, kind: PrimitiveKind) -> &[Term] {
        &self.terms[kind as usize]
    }

    #[inline]
    pub fn game_terms(&self, kind: PrimitiveKind) -> Option<&[Weighted]> {
        self.game_terms[kind as usize].as_deref()
    }

    /// The weighted primitives that are script functions. They are added to the sum after `terms`.
    #[inline]
    pub fn function_terms(&self, kind: PrimitiveKind) -> &[Term] {
        &self.function_terms[kind as usize]
    }

    /// Returns the line table if a board's weighted sum consists of nothing but its entries, and cannot overflow.
    pub fn sole_line_table(&self) -> Option<&[f64; ROW_TABLE_LEN]> {
        let Input::Primitive(slot, _) = self.sum(PrimitiveKind::Board) else { return None };
        let table = self.row_table.as_ref()?;
        let is_lines = self.declarations.primitives.source(slot) == PrimitiveSource::Lines;
        (is_lines && !table.may_overflow).then_some(&table.scores)
    }

    /// The column that holds the weighted sum of `terms`. One term of weight 1 is its own sum.
    #[inline]
    pub fn sum(&self, kind: PrimitiveKind) -> Input {
        match *self.terms(kind) {
            [Term { slot, weight: 1.0 }] => Input::Primitive(slot, Moment::After),
            _ => Input::Weighted(kind, Moment::After),
        }
    }

    fn list_terms(&mut self) {
        self.terms = Default::default();
        self.function_terms = Default::default();
        let primitives = &self.declarations.primitives;
        for (slot, (primitive, &weight)) in primitives.iter().zip(&self.values).enumerate() {
            let source = primitives.source(slot);
            // An untrained policy evaluates nothing, so that its script plays as plain MCTS does.
            let is_untrained = source == PrimitiveSource::Learned
                && self.program.policy_shape().is_some()
                && self.program.model().is_none();
            if weight != 0.0 && source != PrimitiveSource::Undefined && !is_untrained {
                let terms = if source.is_function() { &mut self.function_terms } else { &mut self.terms };
                terms[primitive.kind as usize].push(Term { slot, weight });
            }
        }
        let in_game = |&Term { slot, weight }: &Term| {
            let primitive = primitives.source(slot).in_game()?;
            (weight.abs() < SAFE_WEIGHT).then_some(Weighted { primitive, weight })
        };
        self.game_terms = self.terms.each_ref().map(|terms| terms.iter().map(in_game).collect());
    }
}

impl Boards<'_> {
    /// Writes a primitive's columns to `out`. Any calls of the `line` hook are charged to the budget of `machine`.
    pub fn measure(self, primitive: usize, out: &mut [f64], machine: &mut Machine) -> Result<()> {
        let primitives = &self.weights.declarations.primitives;
        match primitives.source(primitive) {
            PrimitiveSource::Game(index) => self.batch.fill(index, self.moment, out)?,
            PrimitiveSource::Picture(index) => {
                if let Some(boards) = self.batch.pictures() {
                    boards.count_picture(primitives.picture(index), self.moment, out);
                }
            }
            PrimitiveSource::Undefined | PrimitiveSource::Function { .. } => out.fill(0.0),
            PrimitiveSource::Lines => self.fill_line_totals(out, machine)?,
            PrimitiveSource::Learned => self.fill_learned(out)?,
        }
        Ok(())
    }
}

fn new_evaluator_id() -> EvaluatorId {
    static MADE: AtomicU64 = AtomicU64::new(0);
    EvaluatorId(mix(0, MADE.fetch_add(1, Ordering::Relaxed)))
}

/// Lets compiled code measure primitives under these weights.
pub struct Measurer<'a>(pub &'a Arc<Weights>);

impl PrimitiveColumns for Measurer<'_> {
    fn columns_of(&self, primitive: usize) -> usize {
        self.0.declarations.primitives[primitive].value_type.columns()
    }

    fn fill(&self, primitive: usize, batch: &dyn MoveBatch, moment: Moment, out: &mut [f64]) -> Result<()> {
        match self.0.declarations.primitives.source(primitive).in_game() {
            Some(index) => batch.fill(index, moment, out),
            None => Boards { batch, moment, weights: self.0 }.measure(primitive, out, &mut Machine::default()),
        }
    }

    fn terms(&self, kind: PrimitiveKind) -> &[Term] {
        self.0.terms(kind)
    }
}
