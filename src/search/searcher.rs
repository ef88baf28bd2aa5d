//! Runs the method that the settings ask for.

use super::beam::Beam;
use super::expectimax::Expectimax;
use super::found::{Found, Query};
use super::halt;
use super::settings::{Method, Settings};
use super::workers::Worker;
use crate::Result;

/// Working memory, kept between decisions so that search allocates nothing per node.
#[derive(Default)]
pub struct Searcher {
    beam: Beam,
    expectimax: Expectimax,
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
        match settings.method {
            Method::Beam => self.beam.search(workers, settings, query),
            Method::Expectimax => self.expectimax.search(workers, settings, query),
        }
    }
}
