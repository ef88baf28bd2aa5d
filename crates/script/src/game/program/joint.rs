//! Moves that several seats make at once.
//!
//! The host asks those seats one after another, and calls `play_all` when the last has chosen. The choices so far are
//! kept in a *header* before the script's own cells, so that a search steps through them like any other moves.

use plotwright_compiler::{boolean_cell, is_true};
use plotwright_core::{Actor, Error, Result};
use rhai::{Array, Dynamic};

use super::GameProgram;
use super::functions::Rule;
use super::routine::Call;

/// The header's cell for the seat that is asked first. That is seat 0 in a real game, and the searching seat in a
/// search.
const FIRST_SEAT: usize = 0;
/// The rest is the array that `play_all` is given: its length, then for each seat whether it has a move, and that move.
const MOVES: usize = 1;

/// Where a seat's flag is in the header.
fn flag_of(seat: usize) -> usize {
    MOVES + 1 + 2 * seat
}

/// The header of a state in which no seat has chosen.
pub fn blank_header(seats: usize) -> Vec<u64> {
    let mut header = vec![0; flag_of(seats)];
    header[MOVES] = seats as u64;
    header
}

pub fn value_of_moves(moves: &[u64]) -> Dynamic {
    let each = moves[1..].chunks(2).map(|pair| if is_true(pair[0]) { (pair[1] as i64).into() } else { Dynamic::UNIT });
    each.collect::<Array>().into()
}

impl GameProgram {
    /// Whether some seats have chosen their part of a joint move, and others are still to.
    #[inline]
    pub fn is_within_joint_move(&self, state: &[u64]) -> bool {
        self.header > 0 && (0..self.seats()).any(|seat| is_true(state[flag_of(seat)]))
    }

    /// Whether `to_move` gives `EVERYONE` here.
    pub fn is_joint(&self, state: &[u64]) -> Result<bool> {
        Ok(self.header > 0 && Some(self.to_move(state)?) == self.declarations.everyone)
    }

    /// Takes back the choices made so far, and has `seat` choose first from here on.
    pub fn ask_first(&self, state: &mut [u64], seat: usize) {
        if self.header > 0 {
            state[flag_of(0)..self.header].fill(0);
            state[FIRST_SEAT] = seat as u64;
        }
    }

    /// `turn`, in a game that has joint moves. There `to_move` is asked first, since `moves` needs its answer.
    pub(super) fn turn_with_joint_moves(&self, state: &[u64], moves: &mut Vec<i64>) -> Result<Actor> {
        let who = self.to_move(state)?;
        if Some(who) == self.declarations.everyone {
            return Ok(self.next_to_choose(state, moves)?.map_or(Actor::Nobody, Actor::Seat));
        }
        let rule = if self.has(Rule::Moves) { Rule::Moves } else { Rule::MovesOf };
        if self.list_moves(rule, state, who, moves)? == 0 { Ok(Actor::Nobody) } else { self.actor_numbered(who) }
    }

    /// Appends the moves of the next seat that has any and has not chosen, and returns that seat.
    fn next_to_choose(&self, state: &[u64], moves: &mut Vec<i64>) -> Result<Option<usize>> {
        let first = state[FIRST_SEAT] as usize;
        for seat in (first..self.seats()).chain(0..first).filter(|&seat| !is_true(state[flag_of(seat)])) {
            if self.list_moves(Rule::MovesOf, state, seat as i64, moves)? > 0 {
                return Ok(Some(seat));
            }
        }
        Ok(None)
    }

    /// `play`, in a game that has joint moves.
    pub(super) fn play_with_joint_moves(&self, state: &[u64], mv: i64, next: &mut Vec<u64>) -> Result<()> {
        self.play_joint_by(state, mv, next, |rule, call, next| self.make_state(rule, call, &state[..self.header], next))
    }

    /// `finish` must make the call that it is given, and put the result in `next` after the header of `state`.
    pub(super) fn play_joint_by(
        &self,
        state: &[u64],
        mv: i64,
        next: &mut Vec<u64>,
        finish: impl FnOnce(Rule, Call<'_>, &mut Vec<u64>) -> Result<()>,
    ) -> Result<()> {
        let call = Call::new(self.own_cells(state), mv);
        if !self.is_joint(state)? {
            return if self.has(Rule::Play) { finish(Rule::Play, call, next) } else { Err(self.no_play()) };
        }
        next.clear();
        next.extend_from_slice(state);
        let mut moves = SPARE_MOVES.take();
        let is_complete = self.next_to_choose(state, &mut moves).and_then(|seat| {
            let flag = flag_of(seat.unwrap_or_default());
            next[flag..flag + 2].copy_from_slice(&[boolean_cell(true), mv.cast_unsigned()]);
            Ok(self.next_to_choose(next, &mut moves)?.is_none())
        });
        moves.clear();
        SPARE_MOVES.set(moves);
        if !is_complete? {
            return Ok(());
        }
        let mut chosen = [0; 1 + 2 * plotwright_core::limits::SEATS];
        let chosen = &mut chosen[..self.header - MOVES];
        chosen.copy_from_slice(&next[MOVES..self.header]);
        finish(Rule::PlayAll, Call { moves: chosen, ..call }, next)?;
        self.ask_first(next, state[FIRST_SEAT] as usize);
        Ok(())
    }

    #[cold]
    fn no_play(&self) -> Error {
        let error = Error::script("`to_move` gave one seat or `CHANCE`, and the game has no `play`");
        self.blame(Rule::ToMove, error.help("write `fn play(state, move)`; `play_all` is only for `EVERYONE`"))
    }
}

thread_local! {
    static SPARE_MOVES: std::cell::Cell<Vec<i64>> = const { std::cell::Cell::new(Vec::new()) };
}
