//! Teaches the interpreter the properties and methods of `board`, `step`, `turn` and `w`.

use std::sync::Arc;

use rhai::{Dynamic, Engine};

use super::subjects::{Board, Step, Turn};
use super::weights::Weights;
use crate::Error;
use crate::game::{Moment, PrimitiveKind, ValueType};
use crate::script::check::declarations::Declarations;
use crate::script::check::host::{turn_fields, unknown_field, unknown_primitive, unknown_weight};
use crate::script::check::primitives::PrimitiveSource;
use crate::script::sandbox::values::{Native, fail};

/// Rhai turns to the indexer for a property that has no getter. Each type has one, so a slip is an error and not `()`.
pub fn register(engine: &mut Engine, declarations: &Arc<Declarations>) {
    register_board_and_step(engine);
    for index in 0..declarations.primitives.len() {
        register_primitive(engine, declarations, index);
    }
    register_weights(engine, declarations);
    register_turn(engine, declarations);
}

fn register_board_and_step(engine: &mut Engine) {
    engine.register_type_with_name::<Board>("board");
    engine.register_type_with_name::<Step>("step");
    engine.register_get("board", |step: &mut Step| step.board.clone());
    engine.register_get("before", |step: &mut Step| Board { moment: Moment::Before, ..step.board.clone() });
    engine.register_get("depth", |step: &mut Step| i64::from(step.depth));
    engine.register_fn("weighted", |board: Board, w: Arc<Weights>| {
        board.weighted(PrimitiveKind::Board, &w).map_err(fail)
    });
    engine.register_fn("weighted", |step: Step, w: Arc<Weights>| {
        step.board.weighted(PrimitiveKind::Step, &w).map_err(fail)
    });
    engine.register_indexer_get(|board: &mut Board, name: &str| read_by_name(board, PrimitiveKind::Board, name));
    engine.register_indexer_get(|step: &mut Step, name: &str| read_by_name(&step.board, PrimitiveKind::Step, name));
    for name in ["to_string", "to_debug", "print", "debug"] {
        engine.register_fn(name, |step: Step| step.board.shared.batch.label(step.board.lane));
        engine.register_fn(name, board_as_text);
    }
}

fn read_by_name(board: &Board, kind: PrimitiveKind, name: &str) -> Native<Dynamic> {
    let declarations = &board.shared.weights.declarations;
    let primitives = &declarations.primitives;
    match primitives.index_of(kind, name).filter(|&index| primitives[index].value_type.arity().is_none()) {
        Some(index) => board.read(index).map_err(fail),
        None => Err(fail(unknown_primitive(declarations, kind, name))),
    }
}

fn board_as_text(board: Board) -> String {
    if board.moment == Moment::Before {
        return "board".to_owned();
    }
    let grid = board.shared.batch.grid(board.lane);
    grid.lines()[grid.headroom()..].join("/")
}

fn register_primitive(engine: &mut Engine, declarations: &Declarations, index: usize) {
    let primitive = &declarations.primitives[index];
    let name = primitive.name.clone();
    let outside = move |at: String| fail(Error::script(format!("{name}({at}) is outside the board")));
    let name = &*primitive.name;
    match (primitive.value_type, declarations.primitives.source(index)) {
        (ValueType::Indexed { bound, .. }, _) => engine.register_fn(name, move |board: Board, at: i64| {
            let column = usize::try_from(at).ok().filter(|&at| at < bound).ok_or_else(|| outside(at.to_string()))?;
            board.number(index, column).map(|number| number as i64).map_err(fail)
        }),
        (ValueType::Cell { is_bool, .. }, PrimitiveSource::Game(index)) => {
            engine.register_fn(name, move |board: Board, a: i64, b: i64| {
                let cell = board.shared.batch.cell(index, board.moment, board.lane, a, b);
                let cell = cell.ok_or_else(|| outside(format!("{a}, {b}")))?;
                Native::Ok(if is_bool { Dynamic::from(cell != 0) } else { cell.into() })
            })
        }
        _ if primitive.kind == PrimitiveKind::Board => {
            engine.register_get(name, move |board: &mut Board| board.read(index).map_err(fail))
        }
        _ => engine.register_get(name, move |step: &mut Step| step.board.read(index).map_err(fail)),
    };
}

fn register_weights(engine: &mut Engine, declarations: &Declarations) {
    engine.register_type_with_name::<Arc<Weights>>("weights");
    engine.register_get("plot", |w: &mut Arc<Weights>| w.plot_name().to_owned());
    engine.register_indexer_get(|w: &mut Arc<Weights>, name: &str| weight(w, name));
    for name in declarations.declared.keys() {
        let key = name.clone();
        engine.register_get(name, move |w: &mut Arc<Weights>| weight(w, &key));
    }
}

/// Looked up by name, because notes in `this` can carry a `w` across a reload.
fn weight(w: &Weights, name: &str) -> Native<f64> {
    match w.declarations.declared.get(name) {
        Some(&slot) => Ok(w.values[slot]),
        None => Err(fail(unknown_weight(&w.declarations, name))),
    }
}

fn register_turn(engine: &mut Engine, declarations: &Arc<Declarations>) {
    engine.register_type_with_name::<Turn>("turn");
    let known = declarations.clone();
    let field = move |turn: &mut Turn, name: &str| -> Native<Dynamic> {
        let unknown = || fail(unknown_field(&known, turn.owner, name, &turn.field_names()));
        turn.field(name).cloned().ok_or_else(unknown)
    };
    let game = &declarations.game;
    for name in turn_fields(game).into_iter().chain(game.rival_fields.iter().map(String::as_str)) {
        let field = field.clone();
        let key = name.to_owned();
        engine.register_get(name, move |turn: &mut Turn| field(turn, &key));
    }
    engine.register_indexer_get(field);
}
