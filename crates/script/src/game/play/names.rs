//! Names a seat's moves from its view alone, in a game with no `guess` whose blanks upset `move_name`.

use std::sync::Arc;

use plotwright_core::{Actor, Rng, Stream, limits};

use super::game::Game;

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
        let drawn = game.draw_move(&state, &moves, &mut rng, &mut Vec::new()).ok()?;
        game.program.play(&state, moves[drawn], &mut next).ok()?;
        std::mem::swap(&mut state, &mut next);
    }
    None
}
