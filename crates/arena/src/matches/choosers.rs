//! Makes the moves of many games at once, with one batch for all the seats that follow the same policy.

use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_core::{Chooser, MOST_POSITIONS_IN_A_BATCH, Pick, Policy, Turn};

/// A game that may be waiting for a policy's move.
pub trait Waiting {
    /// The policy of the seat that is to move, or `None` if the game waits for no policy.
    fn policy(&self) -> Option<&Arc<dyn Policy>>;

    /// The decision that the game waits for.
    fn turn(&self) -> Turn<'_>;

    /// Plays the move, which took `time`, and then on until the game waits again. If there is no `pick`, the seat's own
    /// player must decide.
    fn resume(&mut self, pick: Option<Pick>, time: Duration);
}

/// One thread's choosers for the policies in play.
#[derive(Default)]
pub struct Choosers {
    known: Vec<(Arc<dyn Policy>, Box<dyn Chooser>)>,
    picks: Vec<Option<Pick>>,
}

impl Choosers {
    /// Makes one move in each game that waits for a policy. Returns the number of moves, and their thinking time.
    pub fn move_all<G: Waiting>(&mut self, games: &mut [G]) -> (u32, Duration) {
        let (mut moves, mut time) = (0, Duration::ZERO);
        for games in games.chunks_mut(MOST_POSITIONS_IN_A_BATCH) {
            // A bit for each game that has not been looked at.
            let mut left = (1u64 << games.len()) - 1;
            while left != 0 {
                let Some(policy) = games[left.trailing_zeros() as usize].policy() else {
                    left &= left - 1;
                    continue;
                };
                let chooser = self.index_of(policy);
                let (moved, spent) = self.move_with(chooser, games, left);
                left &= !moved;
                moves += moved.count_ones();
                time += spent;
            }
        }
        (moves, time)
    }

    /// Frees the choosers of the policies that fail the test.
    pub fn retain(&mut self, is_in_play: impl Fn(&Arc<dyn Policy>) -> bool) {
        self.known.retain(|(policy, _)| is_in_play(policy));
    }

    fn index_of(&mut self, policy: &Arc<dyn Policy>) -> usize {
        self.known.iter().position(|(known, _)| Arc::ptr_eq(known, policy)).unwrap_or_else(|| {
            self.known.push((policy.clone(), policy.clone().chooser()));
            self.known.len() - 1
        })
    }

    /// Moves in those of the games `among` that wait for this chooser's policy. Both sets have a bit for each game.
    #[inline]
    fn move_with<G: Waiting>(&mut self, chooser: usize, games: &mut [G], among: u64) -> (u64, Duration) {
        let (policy, chooser) = &mut self.known[chooser];
        let mut moved = 0;
        let mut turns = Vec::with_capacity(games.len());
        for (index, game) in games.iter().enumerate() {
            if among >> index & 1 != 0 && game.policy().is_some_and(|own| Arc::ptr_eq(own, policy)) {
                moved |= 1u64 << index;
                turns.push(game.turn());
            }
        }
        self.picks.clear();
        let started = Instant::now();
        chooser.choose(&turns, &mut self.picks);
        let time = started.elapsed();
        let share = time / moved.count_ones();
        let mut left = moved;
        for &pick in &self.picks {
            games[left.trailing_zeros() as usize].resume(pick, share);
            left &= left - 1;
        }
        (moved, time)
    }
}
