//! Explores a game when it is loaded, to find the ways in which it can end.
//!
//! Random games alone would miss an ending that needs a rare dice roll or one exact line of play. So chance outcomes
//! count as equally likely, and each line starts with a move that no earlier line has tried, which explores a small
//! game completely. The survey is seeded and its budget is in moves, so it gives the same result on every machine.

use std::collections::{HashSet, VecDeque};

use super::endings::Endings;
use crate::Rng;

const USUAL_MOVES: u64 = 10_000;
/// If fewer than this many lines have ended, the budget is raised from `USUAL_MOVES` to `MOST_MOVES`.
const FEWEST_ENDINGS: u64 = 8;
const MOST_MOVES: u64 = 200_000;
const LONGEST_LINE: u64 = 25_000;
/// The queue of states with untried moves may hold this many numbers in all, which is 16 MB.
const MOST_NUMBERS_WAITING: usize = 2 << 20;

/// A game as the survey sees it. `None` means that the game's code failed: the survey stops, and play reports it later.
pub trait SurveyGame {
    type State;

    /// About how many numbers a state holds.
    fn state_size(&self) -> usize;
    fn key(&self, state: &Self::State) -> u64;
    /// The legal moves of the seat to move, or of chance. Empty once the game is over.
    fn moves(&self, state: &Self::State) -> Option<Vec<i64>>;
    fn play(&self, state: &Self::State, mv: i64) -> Option<Self::State>;
    fn payoffs(&self, state: &Self::State) -> Option<Vec<i64>>;
}

/// A state that has been reached, and the moves from it that have not been tried.
struct Branch<S> {
    state: S,
    untried: Vec<i64>,
}

struct Survey<'a, G: SurveyGame> {
    game: &'a G,
    rng: Rng,
    seen: HashSet<u64>,
    /// The states that still have untried moves, oldest first.
    waiting: VecDeque<Branch<G::State>>,
    numbers_waiting: usize,
    has_dropped_moves: bool,
    moves: u64,
    lines_ended: u64,
    endings: Endings,
}

/// Surveys the game from `start`, until the budget runs out, nothing is left to try or `is_enough` returns true.
pub fn find_endings<G: SurveyGame>(game: &G, start: G::State, is_enough: impl Fn(&Endings) -> bool) -> Endings {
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
        let budget = if survey.lines_ended < FEWEST_ENDINGS { MOST_MOVES } else { USUAL_MOVES };
        if survey.moves >= budget || is_enough(&survey.endings) || next.and_then(|state| survey.follow(state)).is_none()
        {
            break;
        }
        if survey.waiting.is_empty() {
            survey.endings.is_complete = !survey.has_dropped_moves;
            break;
        }
        // Alternate between the oldest branch, which gives varied games, and a random one, which ends sooner.
        let place = if line % 2 == 0 { 0 } else { survey.rng.below(survey.waiting.len() as u64) as usize };
        next = survey.try_a_move_of(place);
    }
    survey.endings
}

impl<G: SurveyGame> Survey<'_, G> {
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
        // Spare capacity differs between the interpreter and compiled code, and must not affect the survey.
        branch.untried.shrink_to_fit();
        self.numbers_waiting += self.size_of(&branch);
        self.waiting.push_back(branch);
    }

    fn size_of(&self, branch: &Branch<G::State>) -> usize {
        self.game.state_size() + branch.untried.capacity()
    }
}
