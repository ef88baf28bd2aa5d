//! Compiled code against the interpreter. An input with a `fn start` is a game, and any other is the body of a hook.
#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/script/strategies/engines.rs"]
mod engines;

use plotwright_core::{
    Actor, Error, GivenPosition, Line, PrimitiveKind, Result, Rng, Rules, ValueType, Weighted, threads, view_of,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.contains("fn start") {
        threads::with_large_stack(|| compare_game(text)).ok();
    } else {
        engines::check_if_it_loads(text);
    }
    plotwright_language::take_prints();
});

fn compare_game(text: &str) -> Result<()> {
    let compiled = plotwright_testing::try_to_load("game", text)?;
    let truth = compiled.clone().interpreted().and_then(|rules| explore(&rules)).map_err(|error| error.brief());
    // The interpreter's limit on time is the one thing that the two need not share.
    if !truth.as_ref().is_err_and(|error| error.contains("seconds")) {
        assert_eq!(explore(&compiled).map_err(|error| error.brief()), truth);
    }
    Ok(())
}

/// Describes what a search from the first seat's turn would find.
fn explore(rules: &Rules) -> Result<String> {
    let position = rules.set_up(GivenPosition { seed: Some(1), ..GivenPosition::default() })?;
    let Actor::Seat(seat) = position.actor() else { return Ok(String::new()) };
    let mut tree = view_of(&*position, seat)?.tree(seat, None)?;
    let line = tree.line()?.ok_or_else(|| Error::input("no line"))?;
    let primitives = rules.info().primitives.iter().enumerate();
    let mut numbers = primitives.filter(|(_, it)| it.kind == PrimitiveKind::Board && it.value_type == ValueType::Int);
    let term = numbers.next().map(|(primitive, _)| Weighted { primitive, weight: 1.0 });
    line.prepare_sum(term.as_slice());
    let mut rng = Rng::seeded(1);
    let mut text = String::new();
    for moves_before_rollout in 0..3 {
        line.restart(&mut rng)?;
        for _ in 0..moves_before_rollout {
            if line.move_count() > 0 {
                line.play(rng.below(line.move_count() as u64) as usize)?;
            }
        }
        let made = line.play_out(&mut rng, 8)?;
        let value = term.map(|term| value_of(line, term, seat)).transpose()?;
        text += &format!("{made} {} {} {value:?} {:?}", line.key()?, line.payoff(seat)?, line.move_codes());
    }
    Ok(text)
}

fn value_of(line: &mut dyn Line, term: Weighted, seat: usize) -> Result<f64> {
    if let Some(sum) = line.sum(seat) {
        return Ok(sum);
    }
    let board = line.board(seat)?;
    let mut column = vec![0.0; board.stride()];
    board.fill(term.primitive, plotwright_core::Moment::After, &mut column)?;
    Ok(column[0])
}
