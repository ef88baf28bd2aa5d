//! Games that are scripts, against known answers, the interpreter and brute force.

mod engines;
mod generated;
mod goals;
mod known_answers;
mod mistakes;
mod searches;
mod secrets;

use plotwright_core::{Actor, Explanation, GivenPosition, MOVES_OPTION, Position, Rules, Turn, threads, view_of};
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_testing::{DICE, NOUGHTS, REVERSI, WHIST, examples, game, try_to_load};

#[track_caller]
fn after(rules: &Rules, moves: &str) -> Box<dyn Position> {
    let options = [(MOVES_OPTION.to_owned(), moves.to_owned())].into();
    rules.set.set_up(&GivenPosition { options, ..GivenPosition::default() }).unwrap_or_else(|error| panic!("{error}"))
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
