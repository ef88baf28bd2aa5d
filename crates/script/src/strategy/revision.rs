//! What a script uses that has changed between revisions of play. `CHANGELOG.md` lists the changes.

use plotwright_search::{Method, Settings};

use super::loaded::Strategy;

/// Expectimax's table held no value that the cutoff had touched in a shallower search.
const SHALLOWEST_WITH_CUT_VALUES: u32 = 4;

impl Strategy {
    /// It errs towards true.
    pub fn was_changed_by_revision_2(&self) -> bool {
        let habits = &self.program().habits;
        let counts_pieces = self.names_of_primitives_read().iter().any(|name| name == "pieces_to_t");
        let sees_chance = self.rules().properties().foresight.is_none();
        let searches_anew = |settings: &Settings| {
            let is_deep = settings.method() == Method::Expectimax && settings.depth() >= SHALLOWEST_WITH_CUT_VALUES;
            settings.walks_line() || (is_deep && sees_chance)
        };
        (habits.reads_rivals && counts_pieces)
            || habits.has_revised_arithmetic
            || self.searches().any(searches_anew)
            || ((habits.searches || habits.sets_search_keys) && sees_chance)
    }
}
