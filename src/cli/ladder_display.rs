//! `tournament --live`: the ladder is redrawn in place on a terminal, and printed now and then elsewhere.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use plotwright_arena::ladder::Snapshot;
use plotwright_core::Rules;
use plotwright_ui::text::ladder;

use super::console;

const PRINT_EVERY: Duration = Duration::from_secs(5);
/// Lines of the terminal left for the latest notices.
const ROOM_FOR_NOTICES: usize = 10;

pub struct LadderDisplay {
    /// With `--json`, tables go to standard error, so that standard output holds only the JSON.
    is_json: bool,
    screen: ProgressBar,
    /// The names of the versions whose verdict (better or worse) has been printed.
    judged: HashSet<String>,
    last_printed: Instant,
    /// How many games had been played when the ladder was last seen at rest.
    games_at_rest: Option<u64>,
    /// The rules of the ladder on screen. New rules start a new ladder, whose verdicts are printed afresh.
    rules: Option<Rules>,
}

impl LadderDisplay {
    pub fn new(is_json: bool) -> Self {
        Self {
            is_json,
            screen: console::bar(0, "\n{msg}"),
            judged: HashSet::new(),
            last_printed: Instant::now(),
            games_at_rest: None,
            rules: None,
        }
    }

    pub fn show(&mut self, snapshot: &Snapshot, rules: &Rules) {
        let score_name = &rules.properties().score_name;
        if self.rules.replace(rules.clone()).is_some_and(|earlier| !Arc::ptr_eq(&earlier.set, &rules.set)) {
            self.judged.clear();
        }
        let has_news = self.tell_verdicts(snapshot, score_name);
        // A quick version may play all its games between two snapshots, so that both find the ladder at rest.
        let games_at_rest = snapshot.is_resting.then_some(snapshot.games);
        let has_come_to_rest = snapshot.is_resting && self.games_at_rest != games_at_rest;
        self.games_at_rest = games_at_rest;
        if !self.screen.is_hidden() {
            let rows = plotwright_ui::terminal::height().saturating_sub(ROOM_FOR_NOTICES).max(4);
            self.screen.set_message(ladder::text(snapshot, score_name, rows));
        } else if has_news || has_come_to_rest || self.last_printed.elapsed() >= PRINT_EVERY {
            self.print(ladder::text(snapshot, score_name, usize::MAX));
        }
    }

    /// Prints the verdicts that are new, and returns whether there were any.
    fn tell_verdicts(&mut self, snapshot: &Snapshot, score_name: &str) -> bool {
        let judged_before = self.judged.len();
        for rung in snapshot.rungs.iter().filter(|rung| rung.is_current) {
            if let Some(verdict) = ladder::verdict(rung, snapshot.ranking, score_name)
                && self.judged.insert(rung.name.clone())
            {
                console::notice(verdict);
            }
        }
        self.judged.len() > judged_before
    }

    fn print(&mut self, table: String) {
        self.last_printed = Instant::now();
        if self.is_json {
            console::notice(table);
        } else {
            let _ = console::print(table + "\n");
        }
    }
}
