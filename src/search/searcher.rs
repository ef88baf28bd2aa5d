//! Runs the method that the settings ask for.

use super::beam::Beam;
use super::expectimax::Expectimax;
use super::found::{Found, Query};
use super::scorer::Scorer;
use super::settings::{Method, Settings};
use crate::Result;
use crate::game::Tree;

/// Working memory, kept between decisions so that search allocates nothing per node.
#[derive(Default)]
pub struct Searcher {
    beam: Beam,
    expectimax: Expectimax,
}

impl Searcher {
    pub fn search(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        query: Query<'_>,
    ) -> Result<Found> {
        match settings.method {
            Method::Beam => self.beam.search(tree, scorer, settings, query),
            Method::Expectimax => self.expectimax.search(tree, scorer, settings, query),
        }
    }
}
