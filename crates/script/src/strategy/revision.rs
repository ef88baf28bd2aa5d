//! What a script uses that has changed between revisions of play. `CHANGELOG.md` lists the changes.

use plotwright_search::{Method, Settings};

use super::loaded::Strategy;

/// From this depth on, the transposition table of expectimax in revision 1 could reuse values of pruned searches.
const SHALLOWEST_WITH_CUT_VALUES: u32 = 4;

impl Strategy {
    /// Whether the strategy may play differently in revision 2 of play than in revision 1. When in doubt, it says true.
    /// `CHANGELOG.md` lists the changes.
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
