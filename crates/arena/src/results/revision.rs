//! The revision of play: which release's decisions a results folder holds.
//!
//! A script's games depend on the host's searches and arithmetic too. When a release changes those, games from before
//! it must not be pooled with games from after it, unless the script uses nothing that has changed.

use plotwright_core::{Contest, Rules};
use plotwright_script::Strategy;

/// Raise it with any change that makes some script decide otherwise, and add that change to `decides_as_in`.
pub const CURRENT: u32 = 2;
/// Of results folders that do not say.
pub const FIRST: u32 = 1;

/// Whether an entrant decides today as it did in this revision. `strategy` is `None` for an outside bot.
pub fn decides_as_in(revision: u32, rules: &Rules, strategy: Option<&Strategy>) -> bool {
    match revision {
        CURRENT => true,
        // Since then, games of turns have had goals, teams and new searches.
        FIRST if rules.set.script().is_some() || rules.properties().contest == Contest::Payoff => false,
        FIRST => strategy.is_none_or(|strategy| !strategy.was_changed_by_revision_2()),
        _ => false,
    }
}
