//! The numbers of one plot: what a hook gets as `w`.

use std::sync::Arc;

use super::columns::Input;
use super::declarations::{Declarations, Slot};
use super::hook::Hook;
use super::line::{self, LineTable};
use super::program::Program;
use crate::Result;
use crate::game::{Kind, Moment, Shape};
use crate::search::Settings;

#[derive(Clone)]
pub struct Weights {
    pub program: Arc<Program>,
    pub plot: Option<usize>,
    pub values: Vec<f64>,
    pub search: Settings,
    /// The primitives that count, with their weights, for boards and for steps.
    terms: [Vec<(usize, f64)>; 2],
    pub line_table: Option<Arc<LineTable>>,
}

impl Weights {
    /// Tabulates the `line` hook too, where lines are short enough.
    pub fn new(program: &Arc<Program>, plot: Option<usize>, values: Vec<f64>, search: Settings) -> Result<Arc<Self>> {
        let mut weights =
            Self { program: program.clone(), plot, values, search, terms: Default::default(), line_table: None };
        weights.list_terms();
        if let Some(length) = program.rules.set.line_length().filter(|_| program.has(Hook::Line)) {
            weights.line_table = line::table(&Arc::new(weights.clone()), length)?;
        }
        Ok(Arc::new(weights))
    }

    /// A copy for one decision. A table that no longer applies is dropped, not rebuilt.
    pub fn with(&self, changes: &[(Slot, f64)]) -> Arc<Self> {
        let mut weights = self.clone();
        changes.iter().for_each(|&(slot, value)| weights.values[slot] = value);
        weights.list_terms();
        weights.line_table = self.line_table.clone().filter(|table| table.applies_to(&weights));
        Arc::new(weights)
    }

    pub fn declarations(&self) -> &Declarations {
        &self.program.declarations
    }

    pub fn plot_name(&self) -> &str {
        self.plot.map_or("", |plot| &self.declarations().plots[plot].name)
    }

    /// In the order of the game's table, which is the order in which they are summed.
    pub fn terms(&self, kind: Kind) -> &[(usize, f64)] {
        &self.terms[kind as usize]
    }

    /// The column that holds the weighted sum. One term of weight 1, as with a `line` hook alone, is its own sum.
    #[inline]
    pub fn sum(&self, kind: Kind) -> Input {
        match *self.terms(kind) {
            [(primitive, 1.0)] => Input::Primitive(primitive, Moment::After),
            _ => Input::Weighted(kind, Moment::After),
        }
    }

    fn list_terms(&mut self) {
        self.terms = Default::default();
        for (index, (primitive, &weight)) in
            self.program.declarations.info.primitives.iter().zip(&self.values).enumerate()
        {
            if weight != 0.0 && (primitive.shape != Shape::LineTotal || self.program.has(Hook::Line)) {
                self.terms[primitive.kind as usize].push((index, weight));
            }
        }
    }
}
