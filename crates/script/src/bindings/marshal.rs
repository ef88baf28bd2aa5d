//! Carries the arguments of one call from the interpreter into compiled code, and its result back.

use std::collections::HashSet;
use std::sync::Arc;

use plotwright_compiler::{
    BatchAtDepth, Compiled, Decoder, Encoder, Explorer, Field, FunctionCall, Handle, MOST_MOVES, Machine, RECORD_FIELD,
    Shape, StringTable, StringTables, decode, encode, shape_of,
};
use rhai::Dynamic;

use super::subjects::{Board, SharedBatch, Step, Turn};
use crate::strategy::weights::{Measurer, Weights};

/// Array capacities are rounded up generously, so that an array that grows between calls seldom forces a recompile.
const MIN_CAPACITY: usize = 16;
const CAPACITY_FACTOR: usize = 4;

/// The type to compile a parameter for, given this argument. For `turn`, only the `fields` named are included.
pub fn shape_of_argument(value: &Dynamic, fields: &HashSet<String>) -> Option<Shape> {
    shape_of(value, &|value| shape_of_host_value(value, fields)).map(|shape| with_spare_capacity(&shape))
}

fn shape_of_host_value(value: &Dynamic, mentioned: &HashSet<String>) -> Option<Shape> {
    if value.is::<Board>() {
        return Some(Shape::HeldBoard);
    }
    if value.is::<Step>() {
        return Some(Shape::HeldStep);
    }
    if value.is::<Arc<Weights>>() {
        return Some(Shape::Weights);
    }
    let turn = value.read_lock::<Turn>()?;
    let mut fields = vec![Field { name: RECORD_FIELD.to_owned(), shape: Shape::Int }];
    for name in turn.field_names().into_iter().filter(|&name| mentioned.contains(name)) {
        fields.push(Field { name: name.to_owned(), shape: shape_of_argument(turn.field(name)?, mentioned)? });
    }
    Some(Shape::Map(fields.into()))
}

fn with_spare_capacity(shape: &Shape) -> Shape {
    match shape {
        Shape::Array(item, length, _) => {
            let mut room = if **item == Shape::HeldStep { MOST_MOVES } else { MIN_CAPACITY };
            while room < *length {
                room *= CAPACITY_FACTOR;
            }
            // Nested arrays get no spare capacity, because they are many and seldom grow.
            Shape::array(item.with_any_lengths(), room)
        }
        Shape::Map(fields) => {
            let roomy = |field: &Field| Field { name: field.name.clone(), shape: with_spare_capacity(&field.shape) };
            Shape::Map(fields.iter().map(roomy).collect())
        }
        _ => shape.with_any_lengths(),
    }
}

/// The arguments of one call, encoded as 64-bit cells, with the strings, batches and turns that the cells refer to.
pub struct Arguments<'a> {
    cells: Vec<u64>,
    words: StringTable,
    own_words: &'a StringTable,
    weights: &'a Arc<Weights>,
    batches: Vec<Arc<SharedBatch>>,
    records: Vec<Turn>,
}

impl<'a> Arguments<'a> {
    /// Returns `None` if a value does not fit its shape, or was created under weights other than `weights`.
    pub fn new(
        values: &[&Dynamic],
        shapes: &[Shape],
        own_words: &'a StringTable,
        weights: &'a Arc<Weights>,
    ) -> Option<Self> {
        let words = own_words.extension();
        let mut arguments =
            Self { cells: Vec::new(), words, own_words, weights, batches: Vec::new(), records: Vec::new() };
        let mut cells = vec![0; shapes.iter().map(Shape::cells).sum()];
        let mut first = 0;
        for (value, shape) in values.iter().zip(shapes) {
            encode(value, shape, &mut cells[first..], &mut arguments)?;
            first += shape.cells();
        }
        arguments.cells = cells;
        Some(arguments)
    }

    /// Calls compiled code with these arguments, `level` calls deep. Returns `None` if it bails to the interpreter.
    pub fn pass_to(&self, code: &Compiled, level: usize, machine: &mut Machine) -> Option<Dynamic> {
        let batches = self.batches.iter().map(|shared| BatchAtDepth { batch: &*shared.batch, depth: shared.depth });
        let call = FunctionCall {
            arguments: &self.cells,
            batches: &batches.collect::<Vec<_>>(),
            words: &self.words,
            weights: &self.weights.values,
            primitives: &Measurer(self.weights),
            plot: self.weights.plot,
            level,
        };
        machine.call(code, &call, |cells, explorer| {
            decode(&code.result, cells, &mut ResultReader { arguments: self, explorer, copied: Vec::new() })
        })
    }

    fn handle(&mut self, board: &Board) -> Option<u64> {
        if !Arc::ptr_eq(&board.shared.weights, self.weights) {
            return None;
        }
        let known = self.batches.iter().rposition(|known| Arc::ptr_eq(known, &board.shared));
        let batch = known.unwrap_or_else(|| {
            self.batches.push(board.shared.clone());
            self.batches.len() - 1
        });
        Some(Handle::new(batch, board.lane, board.moment).0 as u64)
    }
}

impl Encoder for Arguments<'_> {
    fn word(&mut self, text: &str) -> i64 {
        self.own_words.find(text).unwrap_or_else(|| self.words.number(text))
    }

    fn host_value(&mut self, value: &Dynamic, shape: &Shape, cells: &mut [u64]) -> Option<()> {
        match shape {
            Shape::HeldBoard => cells[0] = self.handle(&*value.read_lock::<Board>()?)?,
            Shape::HeldStep => cells[0] = self.handle(&value.read_lock::<Step>()?.board)?,
            Shape::Weights => Arc::ptr_eq(&*value.read_lock::<Arc<Weights>>()?, self.weights).then_some(())?,
            Shape::Map(fields) => {
                let turn = value.read_lock::<Turn>()?;
                cells[0] = self.records.len() as u64;
                self.records.push(turn.clone());
                let mut first = 1;
                for field in &fields[1..] {
                    encode(turn.field(&field.name)?, &field.shape, &mut cells[first..], self)?;
                    first += field.shape.cells();
                }
            }
            _ => return None,
        }
        Some(())
    }
}

struct ResultReader<'a> {
    arguments: &'a Arguments<'a>,
    explorer: &'a Explorer<'a>,
    /// The batches that the compiled call created and that have been copied out, with their numbers.
    copied: Vec<(usize, Arc<SharedBatch>)>,
}

impl ResultReader<'_> {
    fn board(&mut self, handle: Handle) -> Option<Board> {
        Some(Board { shared: self.batch(handle.batch())?, lane: handle.lane(), moment: handle.moment() })
    }

    fn batch(&mut self, number: usize) -> Option<Arc<SharedBatch>> {
        let copied = self.copied.iter().rfind(|(known, _)| *known == number).map(|(_, shared)| shared);
        if let Some(shared) = self.arguments.batches.get(number).or(copied) {
            return Some(shared.clone());
        }
        let BatchAtDepth { batch, depth } = self.explorer.batch(number)?;
        let shared = SharedBatch::new(batch.share(), depth, self.arguments.weights);
        self.copied.push((number, shared.clone()));
        Some(shared)
    }
}

impl Decoder for ResultReader<'_> {
    fn text(&self, word: i64) -> Dynamic {
        let words = StringTables { own: self.arguments.own_words, given: Some(&self.arguments.words) };
        words.text(word).as_ref().into()
    }

    fn host_value(&mut self, shape: &Shape, cells: &[u64]) -> Option<Dynamic> {
        Some(match shape {
            Shape::HeldBoard => Dynamic::from(self.board(Handle(cells[0] as i64))?),
            Shape::HeldStep => Dynamic::from(Step { board: self.board(Handle(cells[0] as i64))? }),
            Shape::Weights => Dynamic::from(self.arguments.weights.clone()),
            Shape::Map(_) => Dynamic::from(self.arguments.records.get(cells[0] as usize)?.clone()),
            _ => return None,
        })
    }
}
