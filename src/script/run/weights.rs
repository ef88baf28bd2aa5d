//! The numbers of one plot: what a hook gets as `w`.

use std::sync::Arc;

use crate::Result;
use crate::game::{LINE_TABLE_LEN, Moment, MoveBatch, PrimitiveKind};
use crate::script::check::declarations::{Declarations, Slot};
use crate::script::check::primitives::PrimitiveSource;
use crate::script::check::search_setup::SearchSetup;
use crate::script::compile::{Input, Machine};

#[derive(Clone)]
pub struct Weights {
    pub declarations: Arc<Declarations>,
    pub plot: Option<usize>,
    pub values: Vec<f64>,
    pub search: SearchSetup,
    pub line_table: Option<Arc<LineTable>>,
    /// The primitives that count, for boards and for steps.
    terms: [Vec<Term>; 2],
    added: Arc<dyn AddedPrimitives>,
}

/// A primitive or parameter, with its weight.
#[derive(Clone, Copy)]
pub struct Term {
    pub slot: Slot,
    pub weight: f64,
}

/// The code of the primitives that a program adds to its game's.
pub trait AddedPrimitives: Send + Sync {
    fn sum_lines(&self, request: Request<'_>, weights: &Arc<Weights>, machine: &mut Machine) -> Result<()>;
}

/// The columns of one primitive that are to be computed.
pub struct Request<'a> {
    pub batch: &'a dyn MoveBatch,
    pub moment: Moment,
    pub out: &'a mut [f64],
}

/// The hook for lines, worked out for every short line.
pub struct LineTable {
    pub scores: Box<[f64; LINE_TABLE_LEN]>,
    /// The weights that the hook reads, as they were then.
    pub made_with: Vec<Term>,
    /// `None` if the hook does not read `w.plot`.
    pub made_in_plot: Option<Option<usize>>,
}

impl LineTable {
    pub fn applies_to(&self, weights: &Weights) -> bool {
        let is_unchanged = |term: &Term| weights.values[term.slot].to_bits() == term.weight.to_bits();
        self.made_in_plot.is_none_or(|plot| plot == weights.plot) && self.made_with.iter().all(is_unchanged)
    }
}

impl Weights {
    pub fn new(
        declarations: Arc<Declarations>,
        added: Arc<dyn AddedPrimitives>,
        plot: Option<usize>,
        values: Vec<f64>,
        search: SearchSetup,
    ) -> Self {
        let mut weights =
            Self { declarations, plot, values, search, line_table: None, terms: Default::default(), added };
        weights.list_terms();
        weights
    }

    /// A copy for one decision. A table that no longer applies is dropped, not rebuilt.
    pub fn with(&self, changes: &[Term]) -> Arc<Self> {
        let mut weights = self.clone();
        for change in changes {
            weights.values[change.slot] = change.weight;
        }
        weights.list_terms();
        weights.line_table = self.line_table.clone().filter(|table| table.applies_to(&weights));
        Arc::new(weights)
    }

    pub fn plot_name(&self) -> &str {
        self.plot.map_or("", |plot| &self.declarations.plots[plot].name)
    }

    /// In the order in which they are summed.
    #[inline]
    pub fn terms(&self, kind: PrimitiveKind) -> &[Term] {
        &self.terms[kind as usize]
    }

    /// The column that holds the weighted sum. One term of weight 1 is its own sum.
    #[inline]
    pub fn sum(&self, kind: PrimitiveKind) -> Input {
        match *self.terms(kind) {
            [Term { slot, weight: 1.0 }] => Input::Primitive(slot, Moment::After),
            _ => Input::Weighted(kind, Moment::After),
        }
    }

    /// Computes any of the program's primitives. Its own may depend on these weights, and spend `machine`'s budget.
    pub fn measure(self: &Arc<Self>, primitive: usize, request: Request<'_>, machine: &mut Machine) -> Result<()> {
        match self.declarations.primitives.source(primitive) {
            PrimitiveSource::Game(index) => request.batch.fill(index, request.moment, request.out),
            PrimitiveSource::Undefined => request.out.fill(0.0),
            PrimitiveSource::Lines => self.added.sum_lines(request, self, machine)?,
        }
        Ok(())
    }

    fn list_terms(&mut self) {
        self.terms = Default::default();
        let primitives = &self.declarations.primitives;
        for (slot, (primitive, &weight)) in primitives.iter().zip(&self.values).enumerate() {
            if weight != 0.0 && primitives.source(slot) != PrimitiveSource::Undefined {
                self.terms[primitive.kind as usize].push(Term { slot, weight });
            }
        }
    }
}
