//! The *revision of play*: a version number for how the engine makes scripts decide.
//!
//! A script's games depend on the host's searches and arithmetic too. When a release changes those, games from before
//! it must not be pooled with games from after it, unless the script uses nothing that has changed.

use plotwright_core::{Contest, Rules};
use plotwright_script::Strategy;

/// Increase this with any change that makes some script decide differently, and add the change to `decides_as_in`.
pub const CURRENT: u32 = 3;
/// The revision of a results folder whose manifest names none.
pub const FIRST: u32 = 1;

/// Whether an entrant decides today as it did in this revision. `strategy` is `None` for an outside bot.
pub fn decides_as_in(revision: u32, rules: &Rules, strategy: Option<&Strategy>) -> bool {
    match revision {
        CURRENT => true,
        2 => strategy.is_none_or(|strategy| !strategy.may_walk_a_line()),
        // Revision 2 added goals, teams and new searches to turn-based games.
        FIRST if rules.set.script().is_some() || rules.properties().contest == Contest::Payoff => false,
        FIRST => strategy.is_none_or(|strategy| !strategy.was_changed_by_revision_2()),
        _ => false,
    }
}
