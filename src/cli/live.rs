//! `tournament --live`: the ladder is redrawn in place on a terminal, and printed now and then elsewhere.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::console;
use super::roster::{Member, Roster};
use crate::arena::ladder::{Applicant, Ladder, Names, Sources};
use crate::arena::{Contestant, Folder, MatchConfig, Pool};
use crate::view::ladder;

const PRINT_EVERY: Duration = Duration::from_secs(5);
/// Lines of the terminal left for the latest notices.
const ROOM_FOR_NOTICES: usize = 10;

pub fn run(
    mut roster: Roster,
    config: &MatchConfig,
    folder: &mut Folder,
    games: u64,
    pool: &Pool,
    is_json: bool,
) -> Result<()> {
    let mut names = Names::of(folder);
    rename(&mut roster, &mut names);
    let log = console::log();
    let mut sources = Sources { scripts: Vec::new(), folders: roster.folders, names };
    let mut fixed = Vec::new();
    for member in roster.members {
        match member {
            Member::Script(spec, _) if spec.path().is_some() => sources.scripts.push(*spec),
            other => fixed.push(other.contestant(&log, false)?),
        }
    }
    sources.scripts.extend(roster.broken.into_iter().filter_map(|(.., spec)| spec));
    if sources.scripts.is_empty() && sources.folders.is_empty() {
        console::notice(
            "no entrant is a file, so there is nothing to edit; `plotwright new mine.rhai --from NAME` makes one",
        );
    }
    let (screen, mut told, mut printed) = (console::bar(0, "\n{msg}"), HashSet::new(), Instant::now());
    let mut was_resting = false;
    let ladder = Ladder { config, folder, fixed, games, log };
    Ok(ladder.run(sources, pool, |snapshot| {
        let verdicts = snapshot
            .rungs
            .iter()
            .filter(|rung| rung.is_current)
            .filter_map(|rung| Some((rung.name.clone(), ladder::verdict(rung)?)));
        let news: Vec<String> =
            verdicts.filter(|(name, _)| told.insert(name.clone())).map(|(_, verdict)| verdict).collect();
        news.iter().for_each(console::notice);
        let text = |rows: usize| ladder::text(snapshot, config.rules.set.score_name(), rows);
        let has_come_to_rest = snapshot.is_resting && !was_resting;
        was_resting = snapshot.is_resting;
        if !screen.is_hidden() {
            let height = ratatui::crossterm::terminal::size().map_or(24, |size| usize::from(size.1));
            screen.set_message(text(height.saturating_sub(ROOM_FOR_NOTICES).max(4)));
        } else if !news.is_empty() || has_come_to_rest || printed.elapsed() >= PRINT_EVERY {
            printed = Instant::now();
            if is_json { console::notice(text(usize::MAX)) } else { _ = console::print(text(usize::MAX) + "\n") }
        }
    })?)
}

/// The roster numbers entrants of one name in the order given, which may differ from the ladder's last run.
fn rename(roster: &mut Roster, names: &mut Names) {
    let mut applicants = Vec::new();
    for member in &roster.members {
        let fingerprint = match member {
            Member::Script(_, strategy) => Some(strategy.fingerprint()),
            Member::Bot(bot) => Some(bot.fingerprint()),
            Member::Human => None,
        };
        applicants.push(Applicant {
            name: member.name(),
            file: member.strategy().and_then(|own| own.path()),
            fingerprint,
        });
    }
    for spec in roster.broken.iter().filter_map(|(.., spec)| spec.as_ref()) {
        applicants.push(Applicant { name: &spec.name, file: spec.path(), fingerprint: None });
    }
    let mut assigned = names.assign(&applicants).into_iter();
    for (member, name) in roster.members.iter_mut().zip(&mut assigned) {
        match member {
            Member::Script(spec, strategy) => {
                *strategy = strategy.named(&name);
                spec.name = name;
            }
            Member::Bot(bot) => bot.name = name,
            Member::Human => {}
        }
    }
    for (spec, name) in roster.broken.iter_mut().filter_map(|(.., spec)| spec.as_mut()).zip(assigned) {
        spec.name = name;
    }
}
