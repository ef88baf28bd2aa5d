//! Sets up a position from the names of the moves that lead to it, as in `--moves "4 4 5"`.

use plotwright_core::text::Source;
use plotwright_core::{Actor, Error, Move, Position, Result};

use super::position::ScriptedPosition;

pub fn play(position: &mut ScriptedPosition, text: &str) -> Result<()> {
    let source = Source::new("--moves", text);
    let mut rest = source.text().trim_start_matches(is_separator);
    let mut number = 1;
    while !rest.is_empty() {
        let names: Vec<String> =
            position.moves().into_iter().map(|mv| position.move_name(mv)).collect::<Result<_>>()?;
        let Some(index) = first_move(rest, &names) else {
            let word = rest.split(is_separator).next().unwrap_or(rest);
            return Err(illegal(word, number, position.actor(), &names).at(&source, source.span_of(word)));
        };
        position.play(Move(index as u32))?;
        rest = rest[names[index].len()..].trim_start_matches(is_separator);
        number += 1;
    }
    Ok(())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// Finds the move that `text` starts with. Names can contain spaces and commas, so the longest match wins, and then one
/// in the same letter case.
fn first_move(text: &str, names: &[String]) -> Option<usize> {
    let fits = |&index: &usize| match text.split_at_checked(names[index].len()) {
        Some((start, rest)) => {
            start.eq_ignore_ascii_case(&names[index]) && rest.chars().next().is_none_or(is_separator)
        }
        None => false,
    };
    (0..names.len()).rev().filter(fits).max_by_key(|&index| (names[index].len(), text.starts_with(&names[index])))
}

fn illegal(word: &str, number: usize, actor: Actor, names: &[String]) -> Error {
    let whose = match actor {
        Actor::Nobody => {
            return Error::input(format!("move {number}, `{word}`, is not legal: the game is over by then"));
        }
        Actor::Chance => "chance".to_owned(),
        Actor::Seat(seat) => format!("seat {seat}"),
    };
    Error::input(format!("move {number}, `{word}`, is not a legal move of {whose}"))
        .help(format!("choose from: {}", names.join(", ")))
}
