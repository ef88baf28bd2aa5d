//! `board`, `step`, `turn` and `w` as the interpreter sees them.

use std::sync::{Arc, Mutex, PoisonError};

use rhai::{Array, Dynamic, Engine};

use super::declarations::Declarations;
use super::engine::{Native, fail};
use super::line::LineScorer;
use super::weights::Weights;
use crate::game::{Fact, Facts, GameInfo, Kind, Moment, MoveBatch, Shape};
use crate::{Error, Result};

pub const STEP_FIELDS: [&str; 3] = ["board", "before", "depth"];
pub const TURN_FIELDS: [&str; 4] = ["board", "moves", "move_number", "score"];

/// A batch that a script may hold on to. Each primitive is computed when it is first read.
pub struct SharedBatch {
    pub steps: Arc<dyn MoveBatch>,
    weights: Arc<Weights>,
    computed: Mutex<Vec<Computed>>,
}

type Computed = ((usize, Moment), Arc<[f64]>);

#[derive(Clone)]
pub struct Board {
    pub batch: Arc<SharedBatch>,
    pub lane: usize,
    moment: Moment,
}

#[derive(Clone)]
pub struct Step {
    /// The board after it.
    pub board: Board,
    depth: u32,
}

/// `turn`, or one of its rivals.
#[derive(Clone)]
pub struct Turn {
    owner: &'static str,
    fields: Arc<[(&'static str, Dynamic)]>,
}

impl SharedBatch {
    pub fn new(steps: Arc<dyn MoveBatch>, weights: &Arc<Weights>) -> Arc<Self> {
        Arc::new(Self { steps, weights: weights.clone(), computed: Mutex::default() })
    }

    pub fn step(self: &Arc<Self>, lane: usize, depth: u32) -> Step {
        Step { board: Board { batch: self.clone(), lane, moment: Moment::After }, depth }
    }

    fn columns(&self, primitive: usize, moment: Moment, weights: &Arc<Weights>) -> Result<Arc<[f64]>> {
        let shape = weights.declarations().info.primitives[primitive].shape;
        // Only a line total depends on the weights, and a script may have kept older ones.
        let is_shared = shape != Shape::LineTotal || Arc::ptr_eq(weights, &self.weights);
        let computed = || self.computed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = computed().iter().find(|known| is_shared && known.0 == (primitive, moment)) {
            return Ok(known.1.clone());
        }
        let mut columns = vec![0.0; shape.columns() * self.steps.stride()];
        match shape {
            Shape::LineTotal => LineScorer::default().totals(&*self.steps, moment, weights, &mut columns)?,
            _ => self.steps.fill(primitive, moment, &mut columns),
        }
        let columns: Arc<[f64]> = columns.into();
        computed().extend(is_shared.then(|| ((primitive, moment), columns.clone())));
        Ok(columns)
    }
}

impl Board {
    pub fn number(&self, primitive: usize, column: usize) -> Result<f64> {
        Ok(self.batch.columns(primitive, self.moment, &self.batch.weights)?
            [column * self.batch.steps.stride() + self.lane])
    }

    pub fn read(&self, primitive: usize) -> Result<Dynamic> {
        let number = || self.number(primitive, 0);
        Ok(match self.batch.weights.declarations().info.primitives[primitive].shape {
            Shape::Int => (number()? as i64).into(),
            Shape::Bool => (number()? != 0.0).into(),
            Shape::Word(words) => words.get(number()? as usize).copied().unwrap_or_default().into(),
            Shape::List(lengths) => self.list(primitive, lengths, 0)?,
            _ => number()?.into(),
        })
    }

    fn list(&self, primitive: usize, lengths: &[usize], index: usize) -> Result<Dynamic> {
        let Some((&length, inner)) = lengths.split_first() else {
            return Ok((self.number(primitive, index)? as i64).into());
        };
        (0..length)
            .map(|item| self.list(primitive, inner, index * length + item))
            .collect::<Result<Array>>()
            .map(Dynamic::from)
    }

    fn weighted(&self, kind: Kind, weights: &Arc<Weights>) -> Result<f64> {
        let add = |sum: f64, &(primitive, weight): &(usize, f64)| {
            Ok(sum + weight * self.batch.columns(primitive, self.moment, weights)?[self.lane])
        };
        weights.terms(kind).iter().try_fold(0.0, add)
    }
}

impl Turn {
    /// `moves` is left out for a script that never mentions it.
    pub fn new(facts: Facts, moves: Option<&Arc<SharedBatch>>, weights: &Arc<Weights>) -> Self {
        let steps = |moves: &Arc<SharedBatch>| {
            (0..moves.steps.moves().len()).map(|lane| Dynamic::from(moves.step(lane, 1))).collect::<Array>()
        };
        Self::of("turn", facts, moves.map(|moves| ("moves", steps(moves).into())), weights)
    }

    fn of(owner: &'static str, facts: Facts, extra: Option<(&'static str, Dynamic)>, weights: &Arc<Weights>) -> Self {
        let value = |fact: Fact| match fact {
            Fact::Nothing => Dynamic::UNIT,
            Fact::Int(number) => number.into(),
            Fact::Word(word) => word.into(),
            Fact::Words(words) => words.into_iter().map(Dynamic::from).collect::<Array>().into(),
            Fact::Board(steps) => Dynamic::from(SharedBatch::new(steps, weights).step(0, 0).board),
            Fact::Rivals(rivals) => rivals
                .into_iter()
                .map(|facts| Dynamic::from(Self::of("rival", facts, None, weights)))
                .collect::<Array>()
                .into(),
        };
        Self { owner, fields: facts.into_iter().map(|(name, fact)| (name, value(fact))).chain(extra).collect() }
    }

    pub fn field(&self, name: &str) -> Option<&Dynamic> {
        self.fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }
}

pub fn register(engine: &mut Engine, declarations: &Declarations) {
    engine.register_type_with_name::<Board>("board").register_type_with_name::<Step>("step");
    engine.register_type_with_name::<Turn>("turn").register_type_with_name::<Arc<Weights>>("weights");
    register_primitives(engine, &declarations.info);
    engine.register_fn("weighted", |board: Board, w: Arc<Weights>| board.weighted(Kind::Board, &w).map_err(fail));
    engine.register_fn("weighted", |step: Step, w: Arc<Weights>| step.board.weighted(Kind::Step, &w).map_err(fail));
    engine.register_get("board", |step: &mut Step| step.board.clone());
    engine.register_get("before", |step: &mut Step| Board { moment: Moment::Before, ..step.board.clone() });
    engine.register_get("depth", |step: &mut Step| i64::from(step.depth));
    engine.register_get("plot", |w: &mut Arc<Weights>| w.plot_name().to_owned());
    engine.register_indexer_get(|w: &mut Arc<Weights>, name: &str| weight(w, name));
    for name in declarations.declared.keys() {
        let key = name.clone();
        engine.register_get(name, move |w: &mut Arc<Weights>| weight(w, &key));
    }
    let info = declarations.info.clone();
    let field = move |turn: &mut Turn, name: &str| -> Native<Dynamic> {
        let known = || turn.fields.iter().map(|field| field.0).collect();
        turn.field(name).cloned().ok_or_else(|| fail(unknown_field(&info, turn.owner, name, known())))
    };
    for name in [&TURN_FIELDS, declarations.info.turn_facts, declarations.info.rival_facts].concat() {
        let field = field.clone();
        engine.register_get(name, move |turn: &mut Turn| field(turn, name));
    }
    engine.register_indexer_get(field);
    for name in ["to_string", "to_debug", "print", "debug"] {
        engine.register_fn(name, |step: Step| step.board.batch.steps.label(step.board.lane));
        engine.register_fn(name, |board: Board| {
            let grid = board.batch.steps.grid(board.lane);
            if board.moment == Moment::After { grid.lines()[grid.headroom()..].join("/") } else { "board".to_owned() }
        });
    }
}

/// Looked up by name, because notes in `this` can carry a `w` across a reload.
fn weight(w: &Weights, name: &str) -> Native<f64> {
    let slot = w.declarations().declared.get(name).ok_or_else(|| fail(unknown_weight(w.declarations(), name)))?;
    Ok(w.values[*slot])
}

fn register_primitives(engine: &mut Engine, info: &GameInfo) {
    for (index, primitive) in info.primitives.iter().enumerate() {
        let name = primitive.name;
        let outside = move |at: String| fail(Error::script(format!("{name}({at}) is outside the board")));
        match (primitive.shape, primitive.kind) {
            (Shape::Indexed(_, bound), _) => engine.register_fn(name, move |board: Board, at: i64| {
                let column =
                    usize::try_from(at).ok().filter(|&at| at < bound).ok_or_else(|| outside(at.to_string()))?;
                board.number(index, column).map(|number| number as i64).map_err(fail)
            }),
            (Shape::Cell { is_bool, .. }, _) => engine.register_fn(name, move |board: Board, a: i64, b: i64| {
                let cell = board
                    .batch
                    .steps
                    .cell(index, board.moment, board.lane, a, b)
                    .ok_or_else(|| outside(format!("{a}, {b}")))?;
                Native::Ok(if is_bool { Dynamic::from(cell != 0) } else { cell.into() })
            }),
            (_, Kind::Board) => engine.register_get(name, move |board: &mut Board| board.read(index).map_err(fail)),
            (_, Kind::Step) => engine.register_get(name, move |step: &mut Step| step.board.read(index).map_err(fail)),
        };
    }
    // Rhai turns to the indexer for a property that has no getter, so a slip is an error and not `()`.
    let by_name = |board: &Board, kind: Kind, name: &str| {
        let info = &board.batch.weights.declarations().info;
        let index = info
            .primitives
            .iter()
            .position(|known| known.kind == kind && known.name == name && known.shape.arity().is_none());
        index.ok_or_else(|| unknown_primitive(info, kind, name)).and_then(|index| board.read(index)).map_err(fail)
    };
    engine.register_indexer_get(move |board: &mut Board, name: &str| by_name(board, Kind::Board, name));
    engine.register_indexer_get(move |step: &mut Step, name: &str| by_name(&step.board, Kind::Step, name));
}

pub fn unknown_primitive(info: &GameInfo, owner: Kind, name: &str) -> Error {
    let error = Error::script(format!("a {} has no primitive `{name}`", owner.name()));
    match info.primitives.iter().find(|primitive| primitive.name == name && primitive.kind != owner) {
        Some(primitive) if owner == Kind::Step => error.help(format!("did you mean `step.{}`?", primitive.usage())),
        Some(primitive) => error.help(format!("it belongs to a move: read `{}` in `reward`", primitive.usage())),
        None if name == "weighted" => error.help("write `.weighted(w)`"),
        None => {
            let own =
                info.primitives.iter().filter(|primitive| primitive.kind == owner).map(|primitive| primitive.name);
            let fields = STEP_FIELDS.into_iter().filter(|_| owner == Kind::Step);
            let known: Vec<&str> = own.chain(fields).chain(["weighted"]).collect();
            let meant = info.meant_by(name, known.clone()).unwrap_or(name);
            error.help(format!("`plotwright primitives {}` lists them", info.name)).suggest(meant, known)
        }
    }
}

pub fn unknown_weight(declarations: &Declarations, name: &str) -> Error {
    let near = crate::text::closest(name, declarations.declared.keys().map(String::as_str).chain(["plot"]));
    let help = near.map_or("declare it in `WEIGHTS` or `PARAMS`".to_owned(), |near| format!("did you mean `{near}`?"));
    Error::script(format!("unknown weight `{name}`")).help(help)
}

pub fn unknown_field(info: &GameInfo, owner: &str, name: &str, known: Vec<&str>) -> Error {
    let error = Error::script(format!("a {owner} has no `{name}`"));
    match info.primitives.iter().find(|primitive| primitive.name == name && primitive.kind == Kind::Board) {
        Some(primitive) => error.help(format!("did you mean `{owner}.{}`?", primitive.usage())),
        None => error.suggest(name, known),
    }
}
