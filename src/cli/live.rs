//! `tournament --live`: the ladder is redrawn in place on a terminal, and printed now and then elsewhere.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::console;
use super::roster::{Member, Roster};
use crate::arena::ladder::{Ladder, Sources};
use crate::arena::{Folder, Pool, Terms};
use crate::script::Origin;
use crate::view::ladder;

const PRINT_EVERY: Duration = Duration::from_secs(5);
/// Lines of the terminal left for the latest notices.
const ROOM_FOR_NOTICES: usize = 10;

pub fn run(roster: Roster, terms: &Terms, folder: &mut Folder, games: u64, pool: &Pool, is_json: bool) -> Result<()> {
    let (mut sources, mut fixed, log) =
        (Sources { folders: roster.folders, ..Sources::default() }, Vec::new(), console::log());
    for member in roster.members {
        match member {
            Member::Script(recipe, _) if matches!(recipe.origin, Origin::File(_)) => sources.scripts.push(*recipe),
            other => fixed.push(other.contestant(&log, false)?),
        }
    }
    sources.names_taken = fixed.iter().map(|contestant| contestant.name().to_owned()).collect();
    sources.scripts.extend(roster.broken.into_iter().filter_map(|(.., recipe)| recipe));
    if sources.scripts.is_empty() && sources.folders.is_empty() {
        console::notice(
            "no entrant is a file, so there is nothing to edit; `plotwright new mine.rhai --from NAME` makes one",
        );
    }
    let (screen, mut told, mut printed) = (console::bar(0, "\n{msg}"), HashSet::new(), Instant::now());
    let mut was_resting = true;
    let ladder = Ladder { terms, folder, fixed, sources, games, log };
    Ok(ladder.run(pool, |snapshot| {
        let verdicts = snapshot
            .rungs
            .iter()
            .filter(|rung| rung.is_current)
            .filter_map(|rung| Some((rung.name.clone(), ladder::verdict(rung)?)));
        let news: Vec<String> =
            verdicts.filter(|(name, _)| told.insert(name.clone())).map(|(_, verdict)| verdict).collect();
        news.iter().for_each(console::notice);
        let text = |rows: usize| ladder::text(snapshot, terms.rules.set.score_name(), rows);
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
