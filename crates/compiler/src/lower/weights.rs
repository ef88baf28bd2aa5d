//! Lowers reads of `w`, the script's weights and parameters.

use std::ops::Range;

use plotwright_language::Slot;

use super::state::{Flow, Lowerer, Value};
use crate::Shape;
use crate::context::field;
use crate::ir::{CELL_BYTES, Op, Reg, Source, Type};

impl Lowerer<'_, '_> {
    pub(super) fn weight(&mut self, name: &str) -> Flow {
        let declarations = self.declarations;
        if name == "plot" {
            self.state.lowered.reads_plot = true;
            let plot = self.context(field::PLOT);
            let names = declarations.plots.iter().map(|plot| plot.name.as_str());
            return Ok(self.word_among([""].into_iter().chain(names), plot));
        }
        if let Some(slots) = declarations.arrays.get(name) {
            return self.whole_array(slots);
        }
        let Some(&slot) = declarations.declared.get(name) else { return self.bail() };
        Ok(Value::float(self.weight_in(slot)))
    }

    pub(super) fn weight_in(&mut self, slot: Slot) -> Reg {
        self.note_weights_read(slot..slot + 1);
        let weights = self.context(field::WEIGHTS);
        self.code.define(Type::Float, Source::Read(weights, slot))
    }

    /// Reads `w.name[index]` without building the array. Returns `None` if `w.name` is not an array.
    pub(super) fn weight_item(&mut self, name: &str, index: &Value) -> Option<Flow> {
        let slots = self.declarations.arrays.get(name)?;
        let length = self.code.int(slots.len() as i64);
        Some(self.checked_index(index, length).map(|index| Value::float(self.item_among(slots, index))))
    }

    fn whole_array(&mut self, slots: &Range<Slot>) -> Flow {
        let shape = Shape::fixed_array(Shape::Float, slots.len());
        let array = self.allocate(&shape)?;
        let length = self.code.int(slots.len() as i64);
        self.charge_for_cells(slots.len());
        self.code.push(Op::Store(array, 0, length));
        self.fill_items(array, length, |this, index| this.item_among(slots, index));
        Ok(Value::new(shape, [array]))
    }

    fn item_among(&mut self, slots: &Range<Slot>, index: Reg) -> Reg {
        self.note_weights_read(slots.clone());
        let weights = self.context(field::WEIGHTS);
        let first = self.code.plus(weights, slots.start as i64 * CELL_BYTES);
        let address = self.code.offset(first, index, 1);
        self.code.define(Type::Float, Source::Load(address, 0))
    }

    fn note_weights_read(&mut self, slots: Range<Slot>) {
        let read = &mut self.state.lowered.weights_read;
        read.retain(|slot| !slots.contains(slot));
        read.extend(slots);
    }
}
