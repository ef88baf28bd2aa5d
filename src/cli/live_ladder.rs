//! `tournament --live`: the ladder is redrawn in place on a terminal, and printed now and then elsewhere.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use plotwright_arena::ladder::{Applicant, Ladder, Names, Snapshot, Sources};
use plotwright_arena::{Contestant, Folder, LiveRules, MatchConfig, Member, Pool, Roster};
use plotwright_core::Rules;
use plotwright_script::Log;
use plotwright_ui::text::ladder;

use super::console;

/// For each pairing.
pub const USUAL_GAMES: u64 = 2_000;
const PRINT_EVERY: Duration = Duration::from_secs(5);
/// Lines of the terminal left for the latest notices.
const ROOM_FOR_NOTICES: usize = 10;

/// Returns the new rules, if it stopped because the game's file has changed.
pub fn run(
    roster: Roster,
    config: &MatchConfig,
    folder: &mut Folder,
    games: u64,
    pool: &Pool,
    is_json: bool,
) -> Result<Option<Rules>> {
    let log = console::log();
    let (sources, fixed) = entrants(roster, folder, &log)?;
    if sources.scripts.is_empty() && sources.folders.is_empty() {
        console::notice(
            "no entrant is a file, so there is nothing to edit; `plotwright new mine.rhai --from NAME` makes one",
        );
    }
    let mut display = Display {
        score_name: config.rules.set.score_name(),
        is_json,
        screen: console::bar(0, "\n{msg}"),
        judged: HashSet::new(),
        last_printed: Instant::now(),
        was_resting: false,
    };
    let mut live = LiveRules::following(&config.rules);
    let mut next_rules = None;
    let goes_on = || {
        next_rules = live.as_mut().and_then(|live| new_rules(live, &config.rules));
        next_rules.is_none()
    };
    Ladder { config, folder, fixed, games, log }.run(sources, pool, |snapshot| display.show(snapshot), goes_on)?;
    Ok(next_rules)
}

/// The scripts to follow, and the entrants that have only one version.
pub fn entrants(
    mut roster: Roster,
    folder: &Folder,
    log: &Log,
) -> plotwright_core::Result<(Sources, Vec<Arc<dyn Contestant>>)> {
    let mut names = Names::of(folder);
    rename(&mut roster, &mut names);
    let mut sources = Sources { scripts: Vec::new(), folders: roster.folders, names };
    let mut fixed = Vec::new();
    for member in roster.members {
        match member {
            Member::Script(script) if script.spec.source.path().is_some() => sources.scripts.push(script.spec),
            other => fixed.push(other.contestant(log)?),
        }
    }
    sources.scripts.extend(roster.broken.into_iter().filter_map(|broken| broken.spec));
    Ok((sources, fixed))
}

fn new_rules(live: &mut LiveRules, rules: &Rules) -> Option<Rules> {
    match live.look()? {
        Ok(saved) => saved.difference(rules).is_some().then_some(saved),
        Err(error) => {
            console::notice(live.refusal(&error));
            None
        }
    }
}

struct Display<'a> {
    score_name: &'a str,
    /// Standard output is then kept for the JSON.
    is_json: bool,
    screen: ProgressBar,
    /// The versions whose verdicts have been told.
    judged: HashSet<String>,
    last_printed: Instant,
    was_resting: bool,
}

impl Display<'_> {
    fn show(&mut self, snapshot: &Snapshot) {
        let has_news = self.tell_verdicts(snapshot);
        let has_come_to_rest = snapshot.is_resting && !self.was_resting;
        self.was_resting = snapshot.is_resting;
        if !self.screen.is_hidden() {
            let height = ratatui::crossterm::terminal::size().map_or(24, |(_, rows)| usize::from(rows));
            let rows = height.saturating_sub(ROOM_FOR_NOTICES).max(4);
            self.screen.set_message(ladder::text(snapshot, self.score_name, rows));
        } else if has_news || has_come_to_rest || self.last_printed.elapsed() >= PRINT_EVERY {
            self.print(ladder::text(snapshot, self.score_name, usize::MAX));
        }
    }

    /// Returns whether there were any.
    fn tell_verdicts(&mut self, snapshot: &Snapshot) -> bool {
        let judged_before = self.judged.len();
        for rung in snapshot.rungs.iter().filter(|rung| rung.is_current) {
            if let Some(verdict) = ladder::verdict(rung, snapshot.ranking, self.score_name)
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

/// The roster numbers entrants of one name in the order given, which may differ from the ladder's last run.
fn rename(roster: &mut Roster, names: &mut Names) {
    let mut applicants = Vec::new();
    for member in &roster.members {
        let fingerprint = match member {
            Member::Script(script) => Some(script.strategy.fingerprint()),
            Member::Bot(bot) => Some(bot.fingerprint()),
            Member::Human => None,
        };
        applicants.push(Applicant {
            name: member.name(),
            file: member.strategy().and_then(|own| own.path()),
            fingerprint,
        });
    }
    for spec in roster.broken.iter().filter_map(|broken| broken.spec.as_ref()) {
        applicants.push(Applicant { name: &spec.name, file: spec.source.path(), fingerprint: None });
    }
    let mut assigned = names.assign(&applicants).into_iter();
    for (member, name) in roster.members.iter_mut().zip(&mut assigned) {
        match member {
            Member::Script(script) => {
                script.strategy = script.strategy.named(&name);
                script.spec.name = name;
            }
            Member::Bot(bot) => bot.name = name,
            Member::Human => {}
        }
    }
    for (spec, name) in roster.broken.iter_mut().filter_map(|broken| broken.spec.as_mut()).zip(assigned) {
        spec.name = name;
    }
}
