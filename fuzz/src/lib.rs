//! What the fuzzing targets share. `docs/architecture.md` says how to run them.

use std::sync::LazyLock;

use plotwright_core::text::Source;
use plotwright_core::{Actor, GivenPosition, ROOT, Rules, view_of};
use plotwright_testing::{examples, rules};

static GAMES: LazyLock<Vec<Rules>> = LazyLock::new(|| {
    let bundled = ["classic", "guideline", "battle", "tetrio", "standard", "standard size=6", "connect4", "holdem"];
    bundled.map(rules).into_iter().chain(examples()).collect()
});

/// Sets up a board in every game. An error is a fine answer, and a panic is not.
pub fn try_board(text: &str) {
    for rules in &*GAMES {
        try_position(rules, GivenPosition { board: Some(Source::new("board", text)), ..GivenPosition::default() });
    }
}

/// Gives the text to every option that describes a position, such as `--moves` and `--queue`.
pub fn try_options(text: &str) {
    for rules in &*GAMES {
        for option in &rules.info().position_options {
            let options = [(option.name.to_string(), text.to_owned())].into();
            try_position(rules, GivenPosition { options, ..GivenPosition::default() });
        }
    }
}

/// A position that is accepted must be one that can be drawn and played on.
fn try_position(rules: &Rules, given: GivenPosition<'_>) {
    let mut position = match rules.set_up(GivenPosition { seed: Some(1), ..given }) {
        Ok(position) => position,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    position.draw(0).unwrap();
    if let Actor::Seat(seat) = position.actor() {
        view_of(&*position, seat).unwrap().tree(seat, None).unwrap().expand(ROOT).unwrap();
    }
    if let Some(&mv) = position.moves().last() {
        position.move_name(mv).unwrap();
        position.play(mv).unwrap();
    }
}
