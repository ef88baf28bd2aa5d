//! Infers the type of each primitive that a game declares, since strategies treat integers, booleans and floats
//! differently.

use std::collections::BTreeSet;
use std::sync::Mutex;

use plotwright_compiler::{ArrayCapacity, Returns, Shape};
use plotwright_core::threads::lock;
use plotwright_core::{Actor, Error, Primitive, PrimitiveKind, Result, Rng, ValueType, limits};
use plotwright_language::without_prints;
use rhai::Dynamic;

use super::declarations::MOVE;
use super::remembered::Remembered;
use super::routine::{Call, Routine};
use super::{GameProgram, Rule};

/// If the compiler cannot infer a primitive's type, it is called on this many turns of a random game.
const TURNS_TRIED: usize = 40;
const MAX_MOVES_TRIED: usize = 1_000;

/// Adds each primitive's function to the program, uncompiled. Returns every primitive that strategies can read.
pub fn add_primitives(program: &mut GameProgram) -> Result<Vec<Primitive>> {
    let mut primitives = Vec::new();
    let mut measures = Vec::new();
    let mut samples = None;
    let script = &program.interpreter.script;
    for declared in &program.declarations.primitives {
        let Some(function) = script.syntax.function(&declared.name, 2) else { continue };
        let mut routine = Routine::new(function, Some(Returns::Number));
        let value_type =
            match routine.lower(script, &program.layout, ArrayCapacity::Usual).map(|lowered| lowered.result) {
                Ok(Shape::Int) => ValueType::Int,
                Ok(Shape::Bool) => ValueType::Bool,
                Ok(Shape::Float | Shape::Number) => ValueType::Float,
                _ => without_prints(|| {
                    infer_type_by_calling(program, &routine, samples.get_or_insert_with(|| first_turns(program)))
                })?,
            };
        match value_type {
            ValueType::List(&[length]) => routine.returns = Some(Returns::Numbers(length)),
            ValueType::Int => routine.returns = Some(Returns::Measure),
            _ => {}
        }
        if program.has(Rule::View) && !matches!(value_type, ValueType::List(_)) {
            routine.remembered = Remembered::of(function, &script.syntax, &program.layout);
        }
        let name = declared.name.clone().into();
        primitives.push(Primitive { name, kind: PrimitiveKind::Board, value_type, help: declared.help.clone().into() });
        measures.push(routine);
    }
    program.measures = measures;
    let standard = Standard::ALL.into_iter().map(|standard| (standard, standard.primitive()));
    for (standard, primitive) in standard {
        if primitives.iter().all(|own| own.name != primitive.name) {
            program.standard.push(standard);
            primitives.push(primitive);
        }
    }
    Ok(primitives)
}

/// A primitive that every game has, unless it declares one of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standard {
    Move,
    Seat,
    ToMove,
    IsOver,
    Payoff,
}

impl Standard {
    const ALL: [Self; 5] = [Self::Move, Self::Seat, Self::ToMove, Self::IsOver, Self::Payoff];

    fn primitive(self) -> Primitive {
        match self {
            Self::Move => Primitive::step(MOVE, ValueType::Int, "The move, as the game's `moves` gives it"),
            Self::Seat => Primitive::board("seat", ValueType::Int, "The seat that the board is measured for"),
            Self::ToMove => Primitive::board("to_move", ValueType::Int, "The seat that is to move, or -1 if none is"),
            Self::IsOver => Primitive::board("is_over", ValueType::Bool, "Whether the game has ended"),
            Self::Payoff => Primitive::board("payoff", ValueType::Int, "Your payoff, if the game ended here"),
        }
    }
}

fn infer_type_by_calling(program: &GameProgram, routine: &Routine, samples: &[(Vec<u64>, usize)]) -> Result<ValueType> {
    let mut values: Vec<Dynamic> = Vec::new();
    for (view, seat) in samples {
        let call = Call::new(program.own_cells(view), *seat as i64);
        // An error is ignored here. It is reported when play reaches it, together with the moves that led there.
        let Ok(value) = program.interpret(routine, call, |value| Ok(value.clone())) else {
            break;
        };
        if let Ok(items) = value.as_array_ref() {
            return list_of(items.len()).map_err(|error| program.interpreter.returned(routine, error));
        }
        values.push(value);
    }
    Ok(match &values[..] {
        [_, ..] if values.iter().all(Dynamic::is_int) => ValueType::Int,
        [_, ..] if values.iter().all(Dynamic::is_bool) => ValueType::Bool,
        _ => ValueType::Float,
    })
}

fn list_of(length: usize) -> Result<ValueType> {
    // `ValueType::List` needs a `'static` slice, so each distinct length is leaked once and then reused.
    static LENGTHS: Mutex<BTreeSet<&'static [usize]>> = Mutex::new(BTreeSet::new());
    if !(1..=limits::NETWORK_COLUMNS).contains(&length) {
        return Err(Error::script(format!("an array of {length} items"))
            .help(format!("a primitive's array always has the same length, from 1 to {}", limits::NETWORK_COLUMNS)));
    }
    let mut known = lock(&LENGTHS);
    let lengths: &'static [usize] = known.get(&[length][..]).copied().unwrap_or_else(|| vec![length].leak());
    known.insert(lengths);
    Ok(ValueType::List(lengths))
}

/// Returns the view and the seat at each of the first turns of a random game. Stops early if the game ends or fails.
fn first_turns(program: &GameProgram) -> Vec<(Vec<u64>, usize)> {
    let mut samples = Vec::new();
    let mut rng = Rng::seeded(0);
    let mut state = program.start.clone();
    for _ in 0..MAX_MOVES_TRIED {
        let mut moves = Vec::new();
        let Ok(actor @ (Actor::Seat(_) | Actor::Chance)) = program.turn(&state, &mut moves) else { break };
        if let Actor::Seat(seat) = actor {
            let mut view = state.clone();
            if program.view(&state, seat, &mut view).is_err() {
                break;
            }
            samples.push((view, seat));
        }
        let mut next = state.clone();
        let mv = moves[rng.below(moves.len() as u64) as usize];
        if samples.len() == TURNS_TRIED || program.play(&state, mv, &mut next).is_err() {
            break;
        }
        state = next;
    }
    samples
}
