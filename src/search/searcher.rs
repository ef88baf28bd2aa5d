//! Runs the method that the settings ask for.

use super::alphabeta::AlphaBeta;
use super::beam::Beam;
use super::expectimax::Expectimax;
use super::found::{Found, Query};
use super::halt;
use super::mcts::Mcts;
use super::method::Method;
use super::settings::Settings;
use super::walker::Walker;
use super::workers::Worker;
use crate::Result;

/// Working memory, kept between decisions so that search allocates nothing per node.
#[derive(Default)]
pub struct Searcher {
    beam: Beam,
    expectimax: Expectimax,
    alphabeta: AlphaBeta,
    mcts: Mcts,
}

impl Searcher {
    /// The first worker is this thread's. How many others there are changes only the time that it takes.
    #[inline]
    pub fn search(&mut self, workers: &mut [Worker<'_>], settings: &Settings, query: Query<'_>) -> Result<Found> {
        match query.halt {
            Some(flag) => halt::until(flag, workers, |workers| self.by_method(workers, settings, query)),
            None => self.by_method(workers, settings, query),
        }
    }

    #[inline]
    fn by_method(&mut self, workers: &mut [Worker<'_>], settings: &Settings, query: Query<'_>) -> Result<Found> {
        if settings.method == Method::Beam {
            return self.beam.search(workers, settings, query);
        }
        self.expectimax.search(workers, settings, query)
    }

    /// For settings that walk a line. Without a rival, alpha-beta is expectimax.
    pub fn search_line(&mut self, walker: Walker<'_>, settings: &Settings, query: Query<'_>) -> Result<Found> {
        let sees_one_move = settings.game.why_one_move(settings.method).is_some();
        if settings.method == Method::Mcts && !sees_one_move {
            return self.mcts.search(walker, settings, query);
        }
        let depth = if sees_one_move { 1 } else { settings.depth() };
        self.alphabeta.search(walker, settings, query, depth)
    }
}
