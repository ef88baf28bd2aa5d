//! Compiled games against the interpreter, which defines what a game means.

use plotwright_core::{Actor, Moment, Move, Position, ROOT, Rng, Rules, view_of};
use plotwright_script::ScriptedRules;
use plotwright_testing::{read, rules};

use super::{after, examples};

fn games() -> Vec<Rules> {
    [examples(), vec![rules("connect4"), rules("connect4 columns=4 rows=9"), rules("holdem hands=2")]].concat()
}

/// Describes a position, calling every function of the game to do so.
fn all_about(rules: &Rules, position: &dyn Position) -> String {
    let names: Vec<String> = position.moves().into_iter().map(|mv| position.move_name(mv).unwrap()).collect();
    let mut text = format!("{:?} {names:?} {:?}", position.actor(), position.draw(0).unwrap());
    match position.actor() {
        Actor::Chance => text += &format!("{:?}", position.odds().unwrap()),
        Actor::Nobody => text += &format!("{}", position.payoff(0)),
        Actor::Seat(seat) => {
            let mut tree = view_of(position, seat).unwrap().tree(seat, None).unwrap();
            let batch = tree.expand(ROOT).unwrap().share();
            // The interpreter is slow at a poker hand's strength, so that is measured on few boards.
            let is_quick = |name: &str| name != "strength" || position.moves_made(seat) == 1;
            for primitive in rules.info().primitives.iter().filter(|primitive| is_quick(&primitive.name)) {
                text += &format!("{:?}", read(rules, &*batch, &primitive.name, Moment::After));
            }
            text += &format!("guessed {}", tree.key(ROOT));
        }
    }
    text
}

pub fn assert_both_engines_agree(compiled: &Rules) {
    let both = [compiled.clone(), compiled.clone().interpreted().unwrap()];
    for seed in 0..3 {
        let mut rng = Rng::seeded(seed);
        let mut positions = both.each_ref().map(|rules| after(rules, ""));
        loop {
            assert_eq!(all_about(&both[0], &*positions[0]), all_about(&both[1], &*positions[1]));
            let count = positions[0].moves().len() as u64;
            if count == 0 {
                break;
            }
            let mv = Move(rng.below(count) as u32);
            for position in &mut positions {
                position.play(mv).unwrap();
            }
        }
    }
}

#[test]
fn both_engines_play_the_same_games() {
    games().iter().for_each(assert_both_engines_agree);
}

#[test]
fn all_but_their_names_for_moves_are_compiled() {
    for rules in games() {
        for (name, is_compiled) in ScriptedRules::of(&rules).unwrap().engines() {
            assert!(is_compiled || name == "move_name", "{name} of {rules}");
        }
    }
}
