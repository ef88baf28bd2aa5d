//! Finds a `TurnGame`'s objective, from what it declares and from a survey of its endings.

use super::interface::TurnGame;
use crate::rng::hash_of;
use crate::{Declared, Error, Goal, Interests, Objective, Result, Rng, SurveyGame, Teams, find_endings};

/// Adapts a `TurnGame` for the survey. A move is its index among the legal moves, or among chance's outcomes.
struct SurveyedGame<'a, G> {
    game: &'a G,
    seats: usize,
}

pub fn objective_of<G: TurnGame>(game: &G) -> Result<Objective> {
    let (fewest, most) = game.seats().into_inner();
    let teams = match game.teams() {
        Some(_) if fewest != most => return Err(Error::input("`teams` needs a fixed number of `seats`")),
        Some(teams) => Some(Teams::new(teams, most).map_err(|problem| Error::input(format!("`teams` {problem}")))?),
        None => (fewest != most).then_some(Teams::NONE),
    };
    let declared = Declared { goal: game.goal(), teams };
    let surveyed_with = |seats: usize| {
        let start = game.start(seats, &mut Rng::seeded(0));
        let endings =
            find_endings(&SurveyedGame { game, seats }, start, |endings| declared.is_settled_by(endings, seats));
        declared.objective(&endings, seats)
    };
    let largest = surveyed_with(most);
    if fewest == most {
        return Ok(largest);
    }
    // One objective must serve every number of seats, so assume only what holds for both the fewest and the most.
    let smallest = surveyed_with(fewest.max(2));
    let interests = if smallest.interests == largest.interests { largest.interests } else { Interests::Mixed };
    Ok(Objective { interests, ..if smallest.goal == Goal::Score { smallest } else { largest } })
}

impl<G: TurnGame> SurveyGame for SurveyedGame<'_, G> {
    type State = G::State;

    fn state_size(&self) -> usize {
        size_of::<G::State>().div_ceil(size_of::<u64>())
    }

    fn key(&self, state: &G::State) -> u64 {
        hash_of(state)
    }

    fn moves(&self, state: &G::State) -> Option<Vec<i64>> {
        let outcomes = self.game.chances(state);
        if outcomes.is_empty() {
            return Some((0..self.game.moves(state).len() as i64).collect());
        }
        Some((0..).zip(outcomes).filter(|(_, (probability, _))| *probability > 0.0).map(|(index, _)| index).collect())
    }

    fn play(&self, state: &G::State, mv: i64) -> Option<G::State> {
        match self.game.chances(state).into_iter().nth(mv as usize) {
            Some((_, outcome)) => Some(outcome),
            None => Some(self.game.play(state, self.game.moves(state).get(mv as usize)?)),
        }
    }

    fn payoffs(&self, state: &G::State) -> Option<Vec<i64>> {
        Some((0..self.seats).map(|seat| self.game.payoff(state, seat)).collect())
    }
}
