//! A tournament as a live ladder, on which each save of a script enters as a new version.

use std::path::Path;
use std::sync::Arc;

use plotwright_arena::ladder::{Applicant, Ladder, Names, Snapshot, Sources};
use plotwright_arena::{Contestant, EntryConditions, Folder, Format, Lineup, LiveRules, Member, Roster, Schedule};
use plotwright_core::{Error, Result, Rules};
use plotwright_script::Log;

use super::folder::Destination;
use super::options::Options;
use super::tournament::Field;
use crate::{Results, Tournament};

/// The default number of games for each pairing.
const USUAL_GAMES: u64 = 2_000;

impl Tournament {
    /// Runs a ladder until it is cancelled. Results under different rules are never mixed, so each edit of the game's
    /// file starts a new ladder in a folder of its own. Returns the results of the last ladder.
    pub(crate) fn run_ladders(
        &self,
        destination: &Destination,
        mut show: impl FnMut(&Snapshot, &Rules) + Send,
    ) -> Result<Results> {
        if self.terms.update {
            return Err(Error::usage(
                "a live ladder cannot be updated: it keeps every version, and takes in each save by itself",
            ));
        }
        self.merged_options().run(|| {
            let mut field = self.field(true, None)?;
            let mut path = destination.path()?;
            loop {
                let options = field.options.clone();
                let rules = field.roster.rules.clone();
                let mut edits = LiveRules::following(&rules);
                let mut new_rules = None;
                let results = self.run_ladder(
                    field,
                    &path,
                    options.log(),
                    |snapshot| show(snapshot, &rules),
                    || {
                        new_rules = edits.as_mut().and_then(|edits| changed_rules(edits, &rules, &options));
                        new_rules.is_none()
                    },
                )?;
                let Some(rules) = new_rules else { return Ok(results) };
                #[cfg(feature = "pages")]
                results.write_report(path.join(Folder::REPORT))?;
                options.tell(format_args!("the game has new rules; the ladder so far stays in {}", path.display()));
                field = self.field(true, Some(&rules))?;
                field.options.seed = Some(results.stored.manifest.schedule.seed);
                path = if let Destination::Folder(first) = destination {
                    Folder::numbered(first, 2)
                } else {
                    destination.path()
                }?;
            }
        })
    }

    /// Runs one ladder, under one set of rules, until it is cancelled or `should_continue` returns false.
    pub(crate) fn run_ladder(
        &self,
        Field { roster, options, loading }: Field,
        path: &Path,
        log: Log,
        show: impl FnMut(&Snapshot),
        should_continue: impl FnMut() -> bool,
    ) -> Result<Results> {
        let config = &options.varied_config(&roster.rules)?.recorded();
        let games = self.terms.games.unwrap_or(USUAL_GAMES);
        let wanted = Schedule { format: Format::Live, games, rounds: None, ..self.schedule(&roster.rules, &options) };
        let nobody = Lineup { config: config.clone(), contestants: Vec::new() };
        let (mut folder, _) =
            self.open(path, &nobody, wanted, EntryConditions::open_to_all(self.heading(), &loading), &options)?;
        let (sources, fixed) = entrants(roster, &folder, &log)?;
        if sources.scripts.is_empty() && sources.folders.is_empty() {
            options.tell(
                "no entrant is a file, so there is nothing to edit; `plotwright new mine.rhai --from NAME` makes one",
            );
        }
        let ladder = Ladder { config, folder: &mut folder, fixed, games, log };
        ladder.run(sources, &options.pool(), show, should_continue)?;
        Results::ranked(folder.results()?, None)
    }
}

/// Splits the roster into the script files to watch, and the entrants that never change.
fn entrants(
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

fn changed_rules(live: &mut LiveRules, rules: &Rules, options: &Options) -> Option<Rules> {
    match live.look()? {
        Ok(saved) => saved.difference(rules).is_some().then_some(saved),
        Err(error) => {
            options.tell(live.refusal(&error));
            None
        }
    }
}

/// Gives each entrant the name that it had in this ladder's earlier runs. The roster tells namesakes apart by their
/// order on the command line, which may have changed.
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
