//! Plays a game from one decision to the next, for a caller that makes the decisions of many games at once.

use std::sync::Arc;
use std::time::Duration;

use plotwright_core::{Pick, Policy, Reply, Result, Turn, Wanted};

use super::runner::MatchRunner;
use super::seat::{Pause, play_to_pause};

impl MatchRunner {
    /// Whether every seat follows a policy, and is asked for nothing but its moves.
    pub(super) fn has_only_policies(&self) -> bool {
        self.seats.iter().all(|seat| seat.policy.is_some() && seat.wanted() == Wanted::Move)
    }

    pub(super) fn has_policy(&self, policy: &Arc<dyn Policy>) -> bool {
        self.seats.iter().flat_map(|seat| &seat.policy).any(|own| Arc::ptr_eq(own, policy))
    }

    /// Plays on to the next decision and returns its seat, or `None` if the game is over.
    pub(super) fn play_to_decision(&mut self) -> Result<Option<usize>> {
        for (game, places) in self.matches.iter_mut().zip(&self.seating.by_match) {
            while !game.is_over() {
                if let Pause::Decision(seat) = play_to_pause(&mut **game, &mut self.seats, places, true)? {
                    return Ok(Some(seat));
                }
            }
        }
        Ok(None)
    }

    /// The decision at which `play_to_decision` stopped for this seat.
    #[inline]
    pub(super) fn pending_turn(&self, seat: usize) -> Turn<'_> {
        self.matches[self.seating.assignments[seat].match_index].pending_turn()
    }

    /// Plays the move of the seat that is waited for, and then on to the next decision. Without a `pick`, it asks the
    /// seat's own player.
    #[inline]
    pub(super) fn resume(&mut self, place: usize, pick: Option<Pick>, time: Duration) -> Result<Option<usize>> {
        let match_index = self.seating.assignments[place].match_index;
        let (game, seat) = (&mut *self.matches[match_index], &mut self.seats[place]);
        let choice = match pick {
            Some(Pick { choice, nodes }) => {
                seat.thinking += time;
                seat.nodes += u64::from(nodes);
                seat.decisions += 1;
                if seat.has_fixed_plot {
                    seat.count_plot(game.pending_turn());
                }
                Some(choice)
            }
            None => seat.decide(game.pending_turn(), true)?,
        };
        game.reply(choice.map_or(Reply::Forfeit, Reply::Move));
        loop {
            match play_to_pause(game, &mut self.seats, &self.seating.by_match[match_index], true)? {
                Pause::Decision(seat) => return Ok(Some(seat)),
                Pause::StepEnded if game.is_over() => return self.play_to_decision(),
                Pause::StepEnded => {}
            }
        }
    }
}
