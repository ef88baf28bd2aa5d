//! Builds a game's whole tree, in the sequence form (von Stengel, 1996).
//!
//! A seat's *information set* is all that it knows at one of its turns, and a *sequence* is one move there. Since a
//! seat never forgets, its last sequence implies all its earlier ones. So the tree shrinks to each seat's sets, and a
//! list of the endings with each seat's last sequence.

use plotwright_core::{Action, Actor, Knowledge, Recall, Result, cancel, limits, situation_key};
use rustc_hash::FxHashMap;

use super::sequence_form::{GameTree, InformationSet, NO_MOVE_YET, SeatTree};
use super::walk::{Game, Walk};

const POSITIONS_BETWEEN_CHECKS: u64 = 1 << 16;

/// A seat's turn, in an information set that had not been met before.
pub struct NewSet<'a, 'g> {
    pub walk: &'a mut Walk<'g>,
    pub seat: usize,
    pub knowledge: Knowledge,
    pub actions: &'a [Action],
}

struct Builder<'g, F> {
    walk: Walk<'g>,
    tree: GameTree,
    /// The index of each set in its seat's tree, by its key.
    sets: FxHashMap<u64, usize>,
    recalls: [Recall; limits::SEATS],
    last_sequences: [u32; limits::SEATS],
    on_new_set: F,
}

/// Returns `None` if the game is too large. Each seat's sets are passed to `on_new_set` in their order in its tree.
pub fn build(game: &Game, on_new_set: impl FnMut(NewSet<'_, '_>) -> Result<()>) -> Result<Option<GameTree>> {
    let seats = vec![SeatTree { sets: Vec::new(), sequences: 1 }; game.seats];
    let mut builder = Builder {
        walk: Walk::new(game),
        tree: GameTree { seats, ..GameTree::default() },
        sets: FxHashMap::default(),
        recalls: Default::default(),
        last_sequences: [NO_MOVE_YET; limits::SEATS],
        on_new_set,
    };
    Ok(builder.add_position(1.0)?.then_some(builder.tree))
}

impl<F: FnMut(NewSet<'_, '_>) -> Result<()>> Builder<'_, F> {
    /// Adds the walk's position and all below it. `chance` is the probability of the chance moves on the way there.
    /// Returns false once the tree is too large.
    fn add_position(&mut self, chance: f64) -> Result<bool> {
        self.tree.positions += 1;
        if self.tree.positions.is_multiple_of(POSITIONS_BETWEEN_CHECKS) {
            cancel::check()?;
        }
        if self.tree.positions > limits::WHOLE_TREE_POSITIONS
            || self.sets.len() > limits::SITUATIONS
            || self.walk.path.len() > limits::SOLVED_GAME_MOVES
        {
            return Ok(false);
        }
        match self.walk.actor() {
            Actor::Nobody => self.add_ending(chance).map(|()| true),
            Actor::Seat(seat) => self.add_turn(seat, chance),
            Actor::Chance => {
                for (index, odds) in self.walk.odds()?.into_iter().enumerate() {
                    if odds > 0.0 && !self.add_move(index, chance * odds)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    fn add_move(&mut self, index: usize, chance: f64) -> Result<bool> {
        self.walk.play(index)?;
        let fits = self.add_position(chance)?;
        self.walk.take_back();
        Ok(fits)
    }

    fn add_ending(&mut self, chance: f64) -> Result<()> {
        let seats = self.walk.game.seats;
        let worths = &self.walk.worths()?[..seats];
        self.tree.largest_worth =
            worths.iter().fold(self.tree.largest_worth, |largest, worth| worth.abs().max(largest));
        self.tree.last_sequences.extend(&self.last_sequences[..seats]);
        self.tree.worths.extend(worths.iter().map(|worth| chance * worth));
        Ok(())
    }

    fn add_turn(&mut self, seat: usize, chance: f64) -> Result<bool> {
        let actions = self.walk.actions();
        let recall = self.recalls[seat];
        let parent = self.last_sequences[seat];
        let knowledge = recall.seeing(seat, self.walk.view_key(seat)?, &actions);
        let key = situation_key(&knowledge.as_situation());
        let own = &mut self.tree.seats[seat];
        let set = *self.sets.entry(key).or_insert(own.sets.len());
        if set == own.sets.len() {
            let sequences = own.sequences..own.sequences + actions.len();
            own.sequences = sequences.end;
            own.sets.push(InformationSet {
                key,
                parent: parent as usize,
                sequences,
                example: self.walk.path[..].into(),
            });
            (self.on_new_set)(NewSet { walk: &mut self.walk, seat, knowledge, actions: &actions })?;
        }
        let first = own.sets[set].sequences.start;
        for (index, &action) in actions.iter().enumerate() {
            self.recalls[seat] = knowledge.after(action);
            self.last_sequences[seat] = (first + index) as u32;
            if !self.add_move(index, chance)? {
                return Ok(false);
            }
        }
        self.recalls[seat] = recall;
        self.last_sequences[seat] = parent;
        Ok(true)
    }
}
