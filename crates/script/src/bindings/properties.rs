//! Registers the properties and methods of `board`, `step`, `turn` and `w` with the interpreter.

use std::sync::Arc;

use plotwright_core::{Error, Moment, PrimitiveKind, ValueType};
use plotwright_language::{
    Declarations, NAME, Native, PrimitiveSource, STATE, fail, not_a_score, score, unknown_field, unknown_primitive,
    unknown_weight,
};
use rhai::{Array, Dynamic, Engine, EvalAltResult, NativeCallContext};

use super::lookahead;
use super::subjects::{Board, Step, Turn};
use crate::game::program::value_of_state;
use crate::strategy::weights::Weights;

/// Every type also gets an indexer, which Rhai calls for an unknown property. That makes a typo an error, not `()`.
pub fn register(engine: &mut Engine, declarations: &Arc<Declarations>) {
    register_board_and_step(engine);
    if declarations.game.state.is_some() {
        engine.register_get(NAME, |step: &mut Step| step.board.shared.batch.label(step.board.lane).map_err(fail));
        engine.register_get(STATE, |board: &mut Board| {
            let state = board.shared.batch.states().map(|boards| boards.state(board.moment, board.lane));
            let state = state.transpose().map_err(fail)?;
            Ok::<_, Box<EvalAltResult>>(
                state.map(|state| value_of_state(state.layout, state.cells)).unwrap_or_default(),
            )
        });
    }
    for index in 0..declarations.primitives.len() {
        register_primitive(engine, declarations, index);
    }
    register_weights(engine, declarations);
    register_turn(engine, declarations);
    lookahead::register(engine);
}

fn register_board_and_step(engine: &mut Engine) {
    engine.register_type_with_name::<Board>("board");
    engine.register_type_with_name::<Step>("step");
    engine.register_get("board", |step: &mut Step| step.board.clone());
    engine.register_get("before", |step: &mut Step| Board { moment: Moment::Before, ..step.board.clone() });
    engine.register_get("depth", |step: &mut Step| i64::from(step.board.shared.depth));
    engine.register_fn("weighted", |call: NativeCallContext, board: Board, w: Arc<Weights>| {
        weighted(&call, &board, PrimitiveKind::Board, &w)
    });
    engine.register_fn("weighted", |call: NativeCallContext, step: Step, w: Arc<Weights>| {
        weighted(&call, &step.board, PrimitiveKind::Step, &w)
    });
    engine.register_indexer_get(|call: NativeCallContext, board: &mut Board, name: &str| {
        read_by_name(&call, board, PrimitiveKind::Board, name)
    });
    engine.register_indexer_get(|call: NativeCallContext, step: &mut Step, name: &str| {
        read_by_name(&call, &step.board, PrimitiveKind::Step, name)
    });
    for name in ["to_string", "to_debug", "print", "debug"] {
        engine.register_fn(name, |step: Step| step.board.shared.batch.label(step.board.lane).map_err(fail));
        engine.register_fn(name, board_as_text);
    }
}

fn weighted(call: &NativeCallContext, board: &Board, kind: PrimitiveKind, w: &Arc<Weights>) -> Native<f64> {
    let mut sum = board.weighted(kind, w).map_err(fail)?;
    for term in w.function_terms(kind) {
        sum += term.weight * score(&call_primitive(call, board, term.slot, w)?).unwrap_or(f64::NAN);
    }
    Ok(sum)
}

/// Calls a script-defined primitive from within the interpreted call that is running.
fn call_primitive(call: &NativeCallContext, board: &Board, index: usize, w: &Arc<Weights>) -> Native<Dynamic> {
    let primitives = &w.declarations.primitives;
    let primitive = &primitives[index];
    let mut arguments = vec![board.as_subject(primitive.kind), Dynamic::from(w.clone())];
    if let PrimitiveSource::Function { arity } = primitives.source(index) {
        arguments.truncate(arity);
    }
    let value: Dynamic = call.call_fn(&*primitive.name, arguments)?;
    let value = value.flatten();
    if score(&value).is_none() {
        return Err(fail(not_a_score(&primitive.name, &value)));
    }
    Ok(value)
}

fn read(call: &NativeCallContext, board: &Board, index: usize) -> Native<Dynamic> {
    let weights = &board.shared.weights;
    if weights.declarations.primitives.source(index).is_function() {
        return call_primitive(call, board, index, weights);
    }
    board.read(index).map_err(fail)
}

fn read_by_name(call: &NativeCallContext, board: &Board, kind: PrimitiveKind, name: &str) -> Native<Dynamic> {
    let index = index_for(board, kind, name, 0)?;
    let declarations = &board.shared.weights.declarations;
    if declarations.primitives[index].value_type.arity().is_some() {
        return Err(fail(unknown_primitive(declarations, kind, name)));
    }
    read(call, board, index)
}

/// Finds a primitive's index. That is `likely`, unless the board was kept in `this` from before a reload.
fn index_for(board: &Board, kind: PrimitiveKind, name: &str, likely: usize) -> Native<usize> {
    let declarations = &board.shared.weights.declarations;
    let primitives = &declarations.primitives;
    if primitives.get(likely).is_some_and(|primitive| primitive.kind == kind && primitive.name == name) {
        return Ok(likely);
    }
    primitives.index_of(kind, name).ok_or_else(|| fail(unknown_primitive(declarations, kind, name)))
}

fn board_as_text(board: Board) -> Native<String> {
    if board.moment == Moment::Before {
        return Ok("board".to_owned());
    }
    let grid = board.shared.batch.grid(board.lane).map_err(fail)?;
    Ok(grid.lines()[grid.headroom()..].join("/"))
}

fn register_primitive(engine: &mut Engine, declarations: &Declarations, index: usize) {
    let primitive = &declarations.primitives[index];
    let name = primitive.name.clone();
    let outside = move |at: String| fail(Error::script(format!("{name}({at}) is outside the board")));
    let cell = {
        let outside = outside.clone();
        move |board: &Board, in_game: usize, is_bool: bool, place: &[i64]| {
            let b = place.get(1).copied().unwrap_or(0);
            let cell = board.shared.batch.cell(in_game, board.moment, board.lane, place[0], b);
            let place = || place.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
            let cell = cell.ok_or_else(|| outside(place()))?;
            Native::Ok(if is_bool { Dynamic::from(cell != 0) } else { cell.into() })
        }
    };
    let name = &*primitive.name;
    let key = primitive.name.clone();
    let kind = primitive.kind;
    match (primitive.value_type, declarations.primitives.source(index)) {
        (ValueType::Indexed { bound, .. }, _) => engine.register_fn(name, move |board: Board, at: i64| {
            let column = usize::try_from(at).ok().filter(|&at| at < bound).ok_or_else(|| outside(at.to_string()))?;
            board.number(index_for(&board, kind, &key, index)?, column).map(|number| number as i64).map_err(fail)
        }),
        (ValueType::Cell { is_bool, parameters: [_] }, PrimitiveSource::Game(in_game)) => {
            engine.register_fn(name, move |board: Board, a: i64| cell(&board, in_game, is_bool, &[a]))
        }
        (ValueType::Cell { is_bool, .. }, PrimitiveSource::Game(in_game)) => {
            engine.register_fn(name, move |board: Board, a: i64, b: i64| cell(&board, in_game, is_bool, &[a, b]))
        }
        _ if kind == PrimitiveKind::Board => engine
            .register_get(name, move |call: NativeCallContext, board: &mut Board| {
                read(&call, board, index_for(board, kind, &key, index)?)
            }),
        _ => engine.register_get(name, move |call: NativeCallContext, step: &mut Step| {
            read(&call, &step.board, index_for(&step.board, kind, &key, index)?)
        }),
    };
}

fn register_weights(engine: &mut Engine, declarations: &Declarations) {
    engine.register_type_with_name::<Arc<Weights>>("weights");
    engine.register_get("plot", |w: &mut Arc<Weights>| w.plot_name().to_owned());
    engine.register_indexer_get(|w: &mut Arc<Weights>, name: &str| weight(w, name));
    for name in declarations.names_in_w() {
        let key = name.to_owned();
        engine.register_get(name, move |w: &mut Arc<Weights>| weight(w, &key));
    }
}

/// Looks a weight up by name, not by index, because a script can keep a `w` in `this` across a reload.
fn weight(w: &Weights, name: &str) -> Native<Dynamic> {
    if let Some(slots) = w.declarations.arrays.get(name) {
        return Ok(w.values[slots.clone()].iter().map(|&item| Dynamic::from(item)).collect::<Array>().into());
    }
    match w.declarations.declared.get(name) {
        Some(&slot) => Ok(w.values[slot].into()),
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
    for name in declarations.turn_fields().into_iter().chain(game.rival_fields.iter().map(String::as_str)) {
        let field = field.clone();
        let key = name.to_owned();
        engine.register_get(name, move |turn: &mut Turn| field(turn, &key));
    }
    engine.register_indexer_get(field);
}
