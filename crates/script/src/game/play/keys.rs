//! Looks for two positions that a game's `key` joins, though they have different moves.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use plotwright_core::{Actor, Error, Move, Position, Result, Rng};
use rustc_hash::FxHashMap;

use super::game::Game;
use super::position::ScriptedPosition;
use crate::game::program::Rule;

/// The first position that was seen with each key.
#[derive(Default)]
pub struct KeysSeen(FxHashMap<u64, ScriptedPosition>);

impl KeysSeen {
    /// This many are remembered, which bounds the memory that they take.
    const MOST: usize = 20_000;

    /// A position that ends the game has no moves to compare: a clock may end it, and be left out of the key.
    pub fn check(&mut self, position: &ScriptedPosition) -> Result<()> {
        let program = &position.game.program;
        if !program.has(Rule::Key) || position.actor() == Actor::Nobody || position.is_within_joint_move() {
            return Ok(());
        }
        let key = program.key(&position.state, position.actor()).map_err(|error| position.fail(error))?;
        let has_room = self.0.len() < Self::MOST;
        match self.0.entry(key) {
            Entry::Occupied(first) if first.get().legal != position.legal => Err(joined(first.get(), position)?),
            Entry::Vacant(place) if has_room => {
                place.insert(position.clone());
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// Plays short random games, in which positions soon come up again. Any other mistake is left for real play to meet.
pub fn probe(game: &Arc<Game>, moves: usize) -> Result<()> {
    const MOVES_OF_A_GAME: u64 = 40;
    let (true, Ok(start)) = (game.program.has(Rule::Key), ScriptedPosition::start(game)) else { return Ok(()) };
    let (mut seen, mut rng, mut position) = (KeysSeen::default(), Rng::seeded(0), start.clone());
    for _ in 0..moves {
        seen.check(&position)?;
        let count = position.legal.len() as u64;
        let is_done = count == 0 || position.history.length() == MOVES_OF_A_GAME;
        if is_done || position.play(Move(rng.below(count) as u32)).is_err() {
            position = start.clone();
        }
    }
    Ok(())
}

fn joined(first: &ScriptedPosition, second: &ScriptedPosition) -> Result<Error> {
    let names = |position: &ScriptedPosition| <dyn Position>::move_names(position).map(|names| names.join(" "));
    let program = &first.game.program;
    let error = Error::script("`key` is the same for two positions that have different moves")
        .help("the key must hold everything that decides which moves are legal, and their order")
        .note(format!("one has the moves {}, and this state:\n{}", names(first)?, program.printed(&first.state)))
        .note(format!("the other has the moves {}", names(second)?));
    Ok(second.fail(program.blame(Rule::Key, error)))
}
