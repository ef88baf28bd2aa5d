//! Determinization: fills in the hidden parts of a view, with the game's `guess` or else by playing chance moves.

use std::sync::Arc;

use plotwright_core::{Actor, Error, Result, Rng, Stream, limits};

use super::game::Game;
use crate::game::program::Rule;

/// Everything that the seat to move knows about the position.
#[derive(Clone, Copy)]
pub struct InformationSet<'a> {
    pub seat: usize,
    pub view: &'a [u64],
    pub moves: &'a [i64],
}

/// Holds scratch buffers for the view and the legal moves of the guessed state.
#[derive(Default)]
pub struct Determinizer {
    view: Vec<u64>,
    moves: Vec<i64>,
}

impl Determinizer {
    /// Writes to `state` a random full state from the game's `guess`, and checks that it is consistent with `known`.
    #[inline]
    pub fn guess(&mut self, game: &Game, known: InformationSet<'_>, rng: &mut Rng, state: &mut Vec<u64>) -> Result<()> {
        let guessed = game.program.guess(known.view, known.seat, rng, state);
        guessed.and_then(|()| self.check(game, known, state)).map_err(|error| {
            error.note(format!("the view of seat {}:\n{}", known.seat, game.program.printed(known.view)))
        })
    }

    fn check(&mut self, game: &Game, known: InformationSet<'_>, state: &[u64]) -> Result<()> {
        let InformationSet { seat, view, moves } = known;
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

const DEALS_TRIED: u64 = 8;

/// Names a seat's moves from its view alone, in a game that has no `guess`.
///
/// A blank often looks like a card that is yet to be dealt, and `move_name` would then name the move as a deal. So
/// chance fills in the blanks, several times over. If every deal gives the same names, they reveal no secret and are
/// used. Otherwise the moves are named on the view as it is.
pub fn names_on_view(game: &Game, view: &[u64], seat: usize, moves: &[i64]) -> Arc<[String]> {
    let names_in = |state: &[u64]| -> Vec<String> {
        moves.iter().map(|&mv| game.program.move_name(state, mv).unwrap_or_else(|_| mv.to_string())).collect()
    };
    let mut of_deals = (0..DEALS_TRIED).map(|seed| Some(names_in(&dealt(game, view, seat, seed)?)));
    match of_deals.next().flatten() {
        Some(names) if of_deals.all(|other| other.as_ref() == Some(&names)) => names.into(),
        _ => names_in(view).into(),
    }
}

/// Plays random chance moves on a view. Returns the result if `seat` is then to move.
fn dealt(game: &Game, view: &[u64], seat: usize, seed: u64) -> Option<Vec<u64>> {
    let mut rng = Rng::new(seed, Stream::SEARCH, 0);
    let mut state = view.to_vec();
    let mut next = view.to_vec();
    for _ in 0..limits::STATE_NUMBERS {
        let mut moves = Vec::new();
        match game.program.turn(&state, &mut moves).ok()? {
            Actor::Chance => {}
            actor => return (actor == Actor::Seat(seat)).then_some(state),
        }
        let drawn = game.sample_chance_move(&state, &moves, &mut rng, &mut Vec::new()).ok()?;
        game.program.play(&state, moves[drawn], &mut next).ok()?;
        std::mem::swap(&mut state, &mut next);
    }
    None
}
