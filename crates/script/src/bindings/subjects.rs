//! The Rust types behind the `board`, `step` and `turn` that interpreted hooks receive.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};

use plotwright_compiler::Machine;
use plotwright_core::threads::lock;
use plotwright_core::{
    INEXACT_FROM, Moment, MoveBatch, Position, PrimitiveKind, Result, TurnFields, TurnValue, ValueType,
};
use plotwright_language::{POLICY, PrimitiveSource};
use rhai::{Array, Dynamic, Map};

use crate::strategy::weights::{Boards, Weights};

/// A batch that a script may hold on to. Each primitive is computed when it is first read.
pub struct SharedBatch {
    pub batch: Arc<dyn MoveBatch>,
    /// The ply of these moves, where the moves from the root are 1.
    pub depth: u32,
    pub weights: Arc<Weights>,
    computed: Mutex<Vec<Computed>>,
}

struct Computed {
    primitive: usize,
    moment: Moment,
    columns: Arc<[f64]>,
}

#[derive(Clone)]
pub struct Board {
    pub shared: Arc<SharedBatch>,
    pub lane: usize,
    pub moment: Moment,
}

#[derive(Clone)]
pub struct Step {
    /// The board after the move.
    pub board: Board,
}

/// The value of `turn`, or of one item of `turn.rivals`.
#[derive(Clone)]
pub struct Turn {
    pub owner: &'static str,
    /// `None` for a rival, and for a script that never searches.
    pub root: Option<Arc<Root>>,
    pub(crate) fields: Arc<TurnValues>,
}

/// Most scripts read few of a turn's fields, so each becomes a script value only when it is first read.
pub struct TurnValues {
    weights: Arc<Weights>,
    fields: Vec<LazyField>,
}

struct LazyField {
    name: Cow<'static, str>,
    /// What the game gave, until it is converted.
    given: Mutex<Option<TurnValue>>,
    value: OnceLock<Dynamic>,
}

/// The position that `turn.search()` starts from.
pub struct Root {
    pub position: Box<dyn Position>,
    pub seat: usize,
    pub moves: Arc<SharedBatch>,
    pub seed: u64,
}

impl SharedBatch {
    pub fn new(batch: Arc<dyn MoveBatch>, depth: u32, weights: &Arc<Weights>) -> Arc<Self> {
        Arc::new(Self { batch, depth, weights: weights.clone(), computed: Mutex::default() })
    }

    pub fn step(self: &Arc<Self>, lane: usize) -> Step {
        Step { board: Board { shared: self.clone(), lane, moment: Moment::After } }
    }

    pub fn steps(self: &Arc<Self>) -> Array {
        (0..self.batch.moves().len()).map(|lane| Dynamic::from(self.step(lane))).collect()
    }

    /// The memory that the batch holds, including its cached primitives.
    pub fn bytes(&self) -> usize {
        self.batch.bytes() + lock(&self.computed).iter().map(|known| size_of_val(&*known.columns)).sum::<usize>()
    }

    fn columns(&self, primitive: usize, moment: Moment, weights: &Arc<Weights>) -> Result<Arc<[f64]>> {
        let primitives = &weights.declarations.primitives;
        // A script may have kept a board, or weights, from before a change of plot or a reload.
        let is_same_program = Arc::ptr_eq(&weights.declarations, &self.weights.declarations);
        let reads_weights = matches!(primitives.source(primitive), PrimitiveSource::Lines | PrimitiveSource::Learned);
        let may_keep = is_same_program && (!reads_weights || Arc::ptr_eq(weights, &self.weights));
        let is_wanted = |known: &&Computed| known.primitive == primitive && known.moment == moment;
        if may_keep && let Some(known) = lock(&self.computed).iter().find(is_wanted) {
            return Ok(known.columns.clone());
        }
        let mut columns = vec![0.0; primitives[primitive].value_type.columns() * self.batch.stride()];
        Boards { batch: &*self.batch, moment, weights }.measure(primitive, &mut columns, &mut Machine::default())?;
        let columns: Arc<[f64]> = columns.into();
        if may_keep {
            lock(&self.computed).push(Computed { primitive, moment, columns: columns.clone() });
        }
        Ok(columns)
    }
}

impl Board {
    /// The first argument for a hook or primitive of this kind: the board itself, or the step that led to it.
    pub fn as_subject(&self, kind: PrimitiveKind) -> Dynamic {
        match kind {
            PrimitiveKind::Board => Dynamic::from(self.clone()),
            PrimitiveKind::Step => Dynamic::from(Step { board: self.clone() }),
        }
    }

    fn word(&self, primitive: usize, column: usize, words: &[&'static str]) -> Result<Dynamic> {
        Ok(words.get(self.number(primitive, column)? as usize).copied().unwrap_or_default().into())
    }

    pub fn number(&self, primitive: usize, column: usize) -> Result<f64> {
        let columns = self.shared.columns(primitive, self.moment, &self.shared.weights)?;
        Ok(columns[column * self.shared.batch.stride() + self.lane])
    }

    fn integer(&self, primitive: usize, column: usize) -> Result<i64> {
        let number = self.number(primitive, column)?;
        if number.abs() >= INEXACT_FROM
            && let Some(in_game) = self.shared.weights.declarations.primitives.source(primitive).in_game()
            && let Some(exact) = self.shared.batch.exact(in_game, self.moment, self.lane, column)?
        {
            return Ok(exact);
        }
        Ok(number as i64)
    }

    /// Reads a primitive that is not a script function, as a script value.
    pub fn read(&self, primitive: usize) -> Result<Dynamic> {
        let number = || self.number(primitive, 0);
        Ok(match self.shared.weights.declarations.primitives[primitive].value_type {
            ValueType::Int => self.integer(primitive, 0)?.into(),
            ValueType::Bool => (number()? != 0.0).into(),
            ValueType::Word(words) => self.word(primitive, 0, words)?,
            ValueType::Words { words, most } => {
                let columns = 1..=most.min(number()? as usize);
                columns.map(|column| self.word(primitive, column, words)).collect::<Result<Array>>()?.into()
            }
            ValueType::List(lengths) => self.list(primitive, lengths, 0)?,
            _ => number()?.into(),
        })
    }

    /// Builds the `index`th of the nested arrays whose dimensions are `lengths`.
    fn list(&self, primitive: usize, lengths: &[usize], index: usize) -> Result<Dynamic> {
        let Some((&length, inner)) = lengths.split_first() else {
            return Ok(self.integer(primitive, index)?.into());
        };
        let items = (0..length).map(|item| self.list(primitive, inner, index * length + item));
        Ok(items.collect::<Result<Array>>()?.into())
    }

    /// The weighted sum of this kind of primitive, leaving out those that are script functions.
    pub fn weighted(&self, kind: PrimitiveKind, weights: &Arc<Weights>) -> Result<f64> {
        let mut sum = 0.0;
        for term in weights.terms(kind) {
            sum += term.weight * self.shared.columns(term.slot, self.moment, weights)?[self.lane];
        }
        Ok(sum)
    }
}

impl Turn {
    /// Builds `turn`. The caller omits `moves` if the script never mentions it. `policy` has a solved model's
    /// probability for each legal move.
    pub fn new(
        turn: plotwright_core::Turn<'_>,
        moves: Option<&Arc<SharedBatch>>,
        policy: Option<&[f64]>,
        weights: &Arc<Weights>,
    ) -> Result<Self> {
        let mut values = TurnValues::new(turn.position.turn_fields(turn.seat)?, weights);
        values.add("move_number", (turn.move_number() as i64).into());
        if let Some(moves) = moves {
            values.add("moves", moves.steps().into());
        }
        if weights.program.usage.reads_policy {
            let names = turn.position.move_names()?;
            let mut by_name = Map::new();
            for (index, name) in names.iter().enumerate() {
                let odds = policy.map_or(1.0 / names.len() as f64, |policy| policy[index]);
                by_name.insert(name.into(), odds.into());
            }
            values.add(POLICY, by_name.into());
        }
        Ok(Self { owner: "turn", root: None, fields: values.into() })
    }

    pub fn field(&self, name: &str) -> Option<&Dynamic> {
        self.fields.fields.iter().find(|field| field.name == name).map(|field| self.fields.value_of(field))
    }

    pub fn field_names(&self) -> Vec<&str> {
        self.fields.fields.iter().map(|field| &*field.name).collect()
    }
}

impl TurnValues {
    /// It has spare capacity for the two fields that `Turn::new` adds.
    fn new(given: TurnFields, weights: &Arc<Weights>) -> Self {
        let mut fields = Vec::with_capacity(given.len() + 2);
        let lazy = |(name, given)| LazyField { name, given: Mutex::new(Some(given)), value: OnceLock::new() };
        fields.extend(given.into_iter().map(lazy));
        Self { weights: weights.clone(), fields }
    }

    fn add(&mut self, name: &'static str, value: Dynamic) {
        self.fields.push(LazyField { name: name.into(), given: Mutex::default(), value: value.into() });
    }

    pub fn values(&self) -> impl Iterator<Item = &Dynamic> {
        self.fields.iter().map(|field| self.value_of(field))
    }

    fn value_of<'a>(&self, field: &'a LazyField) -> &'a Dynamic {
        field.value.get_or_init(|| value(lock(&field.given).take().unwrap_or(TurnValue::Nothing), &self.weights))
    }
}

fn value(observation: TurnValue, weights: &Arc<Weights>) -> Dynamic {
    let rival = |rival: TurnFields| {
        Dynamic::from(Turn { owner: "rival", root: None, fields: TurnValues::new(rival, weights).into() })
    };
    match observation {
        TurnValue::Nothing => Dynamic::UNIT,
        TurnValue::Int(number) => number.into(),
        TurnValue::Word(word) => (*word).into(),
        TurnValue::Words(words) => words.iter().map(|word| (**word).into()).collect::<Array>().into(),
        TurnValue::Board(batch) => Dynamic::from(SharedBatch::new(batch, 0, weights).step(0).board),
        TurnValue::Rivals(rivals) => rivals.into_iter().map(rival).collect::<Array>().into(),
    }
}
