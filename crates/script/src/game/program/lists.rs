//! Finds out what a state's lists hold. `start` gives them empty, so that shows only in play.

use plotwright_compiler::{ArrayCapacity, Shape};
use plotwright_core::{Actor, Result, Rng, StateLayout};
use plotwright_language::without_prints;
use rhai::Dynamic;

use super::GameProgram;
use super::functions::Rule;
use super::routine::Call;
use super::states::{cells_of_state, learn_items};

/// The moves that are played in the interpreter, over as many games as that takes.
const MOVES_TRIED: usize = 2_000;

/// Completes the program's layout, and sets its first state.
pub fn settle(program: &mut GameProgram, first_state: &Dynamic) -> Result<()> {
    let mut moves_left = MOVES_TRIED;
    let mut rng = Rng::seeded(0);
    loop {
        program.start = program.flattened(first_state).map_err(|error| program.returned(Rule::Start, error))?;
        if program.last_list.is_none() || fits(program) {
            return Ok(());
        }
        let Some(layout) = without_prints(|| find_other_items(program, &mut rng, &mut moves_left)) else {
            return Ok(());
        };
        program.last_list = layout.last_list();
        program.layout = layout;
    }
}

/// Whether the compiler finds that playing puts nothing else in the lists than what the layout says.
fn fits(program: &GameProgram) -> bool {
    let mut routines = [Rule::Play, Rule::PlayAll].into_iter().flat_map(|rule| &program.rules[rule as usize]);
    routines.all(|routine| {
        let lowered = routine.lower(&program.interpreter.script, &program.layout, ArrayCapacity::Usual);
        lowered.is_ok_and(|lowered| lowered.result != Shape::Never && lowered.result.has_items_of(&program.layout))
    })
}

/// Plays at random until a list gets an item of a new kind, and returns the layout with that. A mistake in the game
/// just ends the attempt: it is reported when real play reaches it.
fn find_other_items(program: &GameProgram, rng: &mut Rng, moves_left: &mut usize) -> Option<StateLayout> {
    let mut layout = program.layout.clone();
    let mut state = program.start.clone();
    let mut has_learned = false;
    while !has_learned {
        *moves_left = moves_left.checked_sub(1)?;
        let mut moves = Vec::new();
        if program.turn(&state, &mut moves).ok()? == Actor::Nobody {
            state.clone_from(&program.start);
            continue;
        }
        let mut next = Vec::new();
        let watch = |rule: Rule, call: Call<'_>, next: &mut Vec<u64>| {
            let Some(routine) = &program.rules[rule as usize] else { return Ok(()) };
            let cells = program.interpret(routine, call, |value| {
                has_learned = learn_items(&mut layout, value);
                cells_of_state(value, &program.layout)
            });
            *next = [&state[..program.header], &cells?].concat();
            Ok(())
        };
        let played = program.play_joint_by(&state, moves[rng.below(moves.len() as u64) as usize], &mut next, watch);
        if played.is_err() && !has_learned {
            return None;
        }
        state = next;
    }
    Some(layout)
}
