//! Determinization: calls a game's `guess` to fill in hidden information, and checks that the result fits the view.

use plotwright_core::{Actor, Error, Result, Rng};

use super::game::Game;
use crate::game::program::Rule;

/// Everything that the seat to move knows about the position.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub seat: usize,
    pub view: &'a [u64],
    pub moves: &'a [i64],
}

/// Holds scratch buffers for the view and the legal moves of the guessed state.
#[derive(Default)]
pub struct Guesser {
    view: Vec<u64>,
    moves: Vec<i64>,
}

impl Guesser {
    /// Writes to `state` a random full state that is consistent with `known`.
    #[inline]
    pub fn guess(&mut self, game: &Game, known: Known<'_>, rng: &mut Rng, state: &mut [u64]) -> Result<()> {
        let guessed = game.program.guess(known.view, known.seat, rng, state);
        guessed.and_then(|()| self.check(game, known, state)).map_err(|error| {
            error.note(format!("the view of seat {}:\n{}", known.seat, game.program.printed(known.view)))
        })
    }

    fn check(&mut self, game: &Game, known: Known<'_>, state: &[u64]) -> Result<()> {
        let Known { seat, view, moves } = known;
        self.view.resize(game.cells, 0);
        game.program.view(state, seat, &mut self.view)?;
        if self.view != view {
            return Err(contradiction(game, &first_difference(game, view, &self.view)));
        }
        self.moves.clear();
        if game.program.turn(state, &mut self.moves)? != Actor::Seat(seat) || self.moves != moves {
            let how = format!("seat {seat} has the moves {moves:?}, and in the guess {:?}", self.moves);
            return Err(contradiction(game, &how));
        }
        Ok(())
    }
}

fn first_difference(game: &Game, view: &[u64], of_guess: &[u64]) -> String {
    let [own, guessed] = [view, of_guess].map(|view| game.program.printed(view));
    let difference = own.lines().zip(guessed.lines()).find(|(own, guessed)| own != guessed);
    difference
        .map(|(own, guessed)| format!("the view has `{own}`, and that of the guess `{guessed}`"))
        .unwrap_or_default()
}

fn contradiction(game: &Game, how: &str) -> Error {
    let error = Error::script(format!("`guess` returned a state that contradicts its view: {how}"));
    game.program.blame(Rule::Guess, error.help("fill in what `view` blanks out, and change nothing else"))
}
