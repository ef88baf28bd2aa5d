//! A list of starting positions, which the pairs of games take in turn.

use std::sync::Arc;

use plotwright_core::text::{Source, grouped};
use plotwright_core::{Actor, Error, GivenPosition, MOVES_OPTION, Position, Result, Rules, limits};
use serde::{Deserialize, Serialize};

/// Each is a record of moves, or a board on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Openings(Arc<[String]>);

impl Openings {
    /// Reads a file with an opening on each line, and checks that a game can start from every one.
    pub fn read(file: &Source, rules: &Rules) -> Result<Self> {
        if rules.properties().ends_in_loss {
            return Err(Error::input(format!(
                "`{rules}` has no place for openings, since its games differ by their luck"
            )));
        }
        let is_comment = |line: &str| line == "#" || line.starts_with("# ") || line.starts_with("//");
        let lines =
            Vec::from_iter(file.text().lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)));
        if !(1..=limits::OPENINGS).contains(&lines.len()) {
            let (found, most) = (grouped(lines.len()), grouped(limits::OPENINGS));
            return Err(Error::input(format!("{} has {found} openings, and must have from 1 to {most}", file.name())));
        }
        for line in &lines {
            let refusal = match set_up(line, rules) {
                Ok(position) if position.is_within_joint_move() => {
                    Error::input("this opening ends before every seat has made its part of a move")
                }
                Ok(position) if position.actor() != Actor::Nobody => continue,
                Ok(_) => Error::input("the game is over in this opening"),
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => error,
            };
            return Err(refusal.at(file, file.span_of(line)));
        }
        Ok(Self(lines.into_iter().map(str::to_owned).collect()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Changes a seed slightly, so that it picks the opening that is due in this block of games.
    pub fn seed_for(&self, seed: u64, block: u64) -> u64 {
        let count = self.0.len().max(1) as u64;
        (seed - seed % count).saturating_sub(if count > 1 { count } else { 0 }) + block % count
    }

    /// The position that the game with this seed starts from, or `None` if there are no openings.
    pub fn start(&self, seed: u64, rules: &Rules) -> Result<Option<Arc<dyn Position>>> {
        let line = seed.checked_rem(self.0.len() as u64).map(|index| &self.0[index as usize]);
        line.map(|line| set_up(line, rules).map(Arc::from)).transpose()
    }
}

fn set_up(line: &str, rules: &Rules) -> Result<Box<dyn Position>> {
    let options = [(MOVES_OPTION.to_owned(), line.to_owned())].into();
    let as_moves = rules.set_up(GivenPosition { options, starts_games: true, ..GivenPosition::default() });
    match as_moves {
        Err(of_moves) if !of_moves.is_fatal() && rules.set.notation().is_pasted_board(line) => {
            let board = Some(Source::new("the opening", line));
            rules.set_up(GivenPosition { board, starts_games: true, ..GivenPosition::default() }).map_err(|of_board| {
                Error::input("this opening is neither a record of moves nor a board")
                    .note(format!("as moves: {}", of_moves.message()))
                    .note(format!("as a board: {}", of_board.message()))
            })
        }
        position => position,
    }
}
