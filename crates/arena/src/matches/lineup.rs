//! The rules and the contestants that many games have in common.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;

use plotwright_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::hall::{Games, Hall};
use crate::{Contestant, MatchConfig, MatchRunner, Side, play_game};

#[derive(Clone)]
pub struct Lineup {
    pub config: MatchConfig,
    pub contestants: Vec<Arc<dyn Contestant>>,
}

/// One game of a lineup. Its result is the same wherever it is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatedGame {
    pub seed: u64,
    /// Indexes into the lineup's contestants, in seat order.
    pub entrants: Vec<usize>,
}

impl Lineup {
    /// Plays a game on this thread. A player that fails forfeits, which is part of the result.
    pub fn play(&self, game: &SeatedGame) -> Result<Vec<Side>> {
        play_game(&self.config, game.seed, &self.seated(game)?)
    }

    /// Like `play`, for several games.
    pub fn play_all(&self, games: &[SeatedGame]) -> Result<Vec<Vec<Side>>> {
        let jobs = games.iter().map(|game| ((), Some(game.clone())));
        let played = Hall::new(&LabelledGames::of(self)).play_all(jobs)?;
        Ok(played.into_iter().filter_map(|((), sides)| sides).collect())
    }

    fn seated(&self, SeatedGame { entrants, .. }: &SeatedGame) -> Result<Vec<&dyn Contestant>> {
        let seated: Option<Vec<&dyn Contestant>> =
            entrants.iter().map(|&entrant| Some(&**self.contestants.get(entrant)?)).collect();
        let has_room = (1..=self.config.most_sides().unwrap_or(usize::MAX)).contains(&entrants.len());
        seated.filter(|_| has_room).ok_or_else(|| Error::input("the game is for another lineup"))
    }

    /// Ends the processes of outside bots that are waiting for their next game.
    pub fn stop_idle_processes(&self) {
        self.contestants.iter().filter_map(|contestant| contestant.program()).for_each(|it| it.stop_idle_processes());
    }
}

/// A lineup's games as jobs for a `Hall`. A job is a label, with or without a game.
pub(super) struct LabelledGames<'a, L> {
    lineup: &'a Lineup,
    labels: PhantomData<fn(L)>,
}

impl<'a, L> LabelledGames<'a, L> {
    pub fn of(lineup: &'a Lineup) -> Self {
        Self { lineup, labels: PhantomData }
    }
}

impl<'a, L: Send> Games for LabelledGames<'a, L> {
    type Job = (L, Option<SeatedGame>);
    type Notes = (L, Vec<&'a dyn Contestant>);
    type Output = (L, Option<Vec<Side>>);

    fn start(&self, (label, game): Self::Job) -> Result<ControlFlow<Self::Output, (MatchRunner, Self::Notes)>> {
        let Some(game) = game else { return Ok(ControlFlow::Break((label, None))) };
        let seated = self.lineup.seated(&game)?;
        Ok(ControlFlow::Continue((MatchRunner::new(&self.lineup.config, game.seed, &seated)?, (label, seated))))
    }

    fn end(&self, runner: MatchRunner, (label, seated): Self::Notes) -> Result<Self::Output> {
        Ok((label, Some(runner.final_sides(&seated)?)))
    }
}
