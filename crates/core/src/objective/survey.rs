//! Explores a game when it is loaded, to find the ways in which it can end.
//!
//! Random games alone would miss an ending that lies behind a rare throw or a narrow line of play. So chance's moves
//! count as equally likely, and each line starts with a move that no earlier line has tried. A small game is thereby
//! explored completely. The work is seeded and counted in moves, so it finds the same on every machine.

use std::collections::{HashSet, VecDeque};

use super::endings::Endings;
use crate::Rng;

const USUAL_MOVES: u64 = 10_000;
/// A game so long that few lines end within `USUAL_MOVES` is explored for longer.
const FEWEST_ENDINGS: u64 = 8;
const MOST_MOVES: u64 = 200_000;
const LONGEST_LINE: u64 = 25_000;
/// The states that wait with untried moves may hold this many numbers in all, which is 16 MB.
const MOST_NUMBERS_WAITING: usize = 2 << 20;

/// A game, as the survey plays it. `None` is a mistake in the game: it ends the survey, and play reports it later.
pub trait Surveyed {
    type State;

    /// About how many numbers a state holds.
    fn state_size(&self) -> usize;
    fn key(&self, state: &Self::State) -> u64;
    /// What a seat or chance may do. Empty once the game is over.
    fn moves(&self, state: &Self::State) -> Option<Vec<i64>>;
    fn play(&self, state: &Self::State, mv: i64) -> Option<Self::State>;
    fn payoffs(&self, state: &Self::State) -> Option<Vec<i64>>;
}

/// A state that has been reached, and the moves from it that have not been tried.
struct Branch<S> {
    state: S,
    untried: Vec<i64>,
}

struct Survey<'a, G: Surveyed> {
    game: &'a G,
    rng: Rng,
    seen: HashSet<u64>,
    /// Oldest first.
    waiting: VecDeque<Branch<G::State>>,
    numbers_waiting: usize,
    has_dropped_moves: bool,
    moves: u64,
    lines_ended: u64,
    endings: Endings,
}

/// It stops early once `is_enough` says so.
pub fn find_endings<G: Surveyed>(game: &G, start: G::State, is_enough: impl Fn(&Endings) -> bool) -> Endings {
    let mut survey = Survey {
        game,
        rng: Rng::seeded(0),
        seen: HashSet::new(),
        waiting: VecDeque::new(),
        numbers_waiting: 0,
        has_dropped_moves: false,
        moves: 0,
        lines_ended: 0,
        endings: Endings::default(),
    };
    let mut next = Some(start);
    for line in 0.. {
        if !survey.has_moves_left() || is_enough(&survey.endings) {
            break;
        }
        if next.and_then(|state| survey.follow(state)).is_none() {
            break;
        }
        if survey.waiting.is_empty() {
            survey.endings.is_complete = !survey.has_dropped_moves;
            break;
        }
        // The oldest branches give whole games that differ, and the others many endings for few moves.
        let place = if line % 2 == 0 { 0 } else { survey.rng.below(survey.waiting.len() as u64) as usize };
        next = survey.try_a_move_of(place);
    }
    survey.endings
}

impl<G: Surveyed> Survey<'_, G> {
    fn has_moves_left(&self) -> bool {
        self.moves < if self.lines_ended < FEWEST_ENDINGS { MOST_MOVES } else { USUAL_MOVES }
    }

    /// Plays on at random, until the game ends or comes to a state that has been seen.
    fn follow(&mut self, mut state: G::State) -> Option<()> {
        for _ in 0..LONGEST_LINE {
            if !self.seen.insert(self.game.key(&state)) {
                return Some(());
            }
            let mut branch = Branch { untried: self.game.moves(&state)?, state };
            if branch.untried.is_empty() {
                self.endings.payoffs.insert(self.game.payoffs(&branch.state)?);
                self.lines_ended += 1;
                return Some(());
            }
            state = self.try_a_move(&mut branch)?;
            self.keep(branch);
        }
        self.has_dropped_moves = true;
        self.endings.unfinished.extend(self.game.payoffs(&state));
        Some(())
    }

    fn try_a_move(&mut self, branch: &mut Branch<G::State>) -> Option<G::State> {
        self.moves += 1;
        let mv = branch.untried.swap_remove(self.rng.below(branch.untried.len() as u64) as usize);
        self.game.play(&branch.state, mv)
    }

    fn try_a_move_of(&mut self, place: usize) -> Option<G::State> {
        let mut branch = self.waiting.remove(place)?;
        let next = self.try_a_move(&mut branch);
        if branch.untried.is_empty() {
            self.numbers_waiting -= self.size_of(&branch);
        } else {
            self.waiting.insert(place, branch);
        }
        next
    }

    fn keep(&mut self, mut branch: Branch<G::State>) {
        if branch.untried.is_empty() {
            return;
        }
        if self.numbers_waiting > MOST_NUMBERS_WAITING {
            self.has_dropped_moves = true;
            return;
        }
        // The size must not depend on how the list happened to grow, which differs between engines.
        branch.untried.shrink_to_fit();
        self.numbers_waiting += self.size_of(&branch);
        self.waiting.push_back(branch);
    }

    fn size_of(&self, branch: &Branch<G::State>) -> usize {
        self.game.state_size() + branch.untried.capacity()
    }
}
