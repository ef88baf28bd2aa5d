//! Runs the method that the settings ask for.

use super::beam::Beam;
use super::expectimax::Expectimax;
use super::found::Found;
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
    /// Ranking every move changes neither the best move nor the count of nodes.
    pub fn search(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        wants_ranking: bool,
    ) -> Result<Found> {
        match settings.method {
            Method::Beam => self.beam.search(tree, scorer, settings, wants_ranking),
            Method::Expectimax => self.expectimax.search(tree, scorer, settings, wants_ranking),
        }
    }
}
