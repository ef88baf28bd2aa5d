//! Games that are scripts, against known answers, the interpreter and brute force.

mod engines;
mod generated;
mod goals;
mod joint_moves;
mod known_answers;
mod larger;
mod mistakes;
mod peers;
mod searches;
mod secrets;
mod steering;

use plotwright_core::text::Source;
use plotwright_core::{
    Actor, Decision, Explanation, GivenPosition, MOVES_OPTION, Position, Result, Rules, Turn, Wanted, threads, view_of,
};
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_testing::{DICE, NOUGHTS, REVERSI, WHIST, examples, game, try_to_load};

#[track_caller]
fn after(rules: &Rules, moves: &str) -> Box<dyn Position> {
    set_up(rules, None, moves).unwrap_or_else(|error| panic!("{error}"))
}

fn set_up(rules: &Rules, board: Option<&str>, moves: &str) -> Result<Box<dyn Position>> {
    let (board, options) =
        (board.map(|text| Source::new("--board", text)), [(MOVES_OPTION.to_owned(), moves.to_owned())]);
    rules.set.set_up(&GivenPosition { board, options: options.into(), ..GivenPosition::default() })
}

fn decide(agent: &mut ScriptAgent, position: &dyn Position, wanted: Wanted) -> Decision {
    let Actor::Seat(seat) = position.actor() else { panic!("no seat is to move") };
    let view = view_of(position, seat).unwrap();
    threads::with_large_stack(|| agent.decide(Turn { position: &*view, seat }, wanted))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn bundled(rules: &Rules, name: &str, text: &str) -> Strategy {
    strategy(rules, &format!("const EXTENDS = {name:?};\n{text}"))
}

#[track_caller]
fn strategy(rules: &Rules, text: &str) -> Strategy {
    let text = format!("const GAME = {:?};\n{text}", rules.game());
    Strategy::from_text("mine", &text, rules).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn explain(strategy: &Strategy, position: &dyn Position) -> Explanation {
    let Actor::Seat(seat) = position.actor() else { panic!("no seat is to move") };
    let mut agent = ScriptAgent::new(strategy.clone(), 1, seat);
    let explained =
        threads::with_large_stack(|| agent.explain(Turn { position: &*view_of(position, seat).unwrap(), seat }));
    explained.unwrap_or_else(|error| panic!("{error}"))
}
