//! A tournament as a live ladder, on which each save of a script enters as a new version.

use std::path::Path;
use std::sync::Arc;

use plotwright_arena::ladder::{Applicant, Ladder, Names, Snapshot, Sources};
use plotwright_arena::{Contestant, Folder, Format, Lineup, LiveRules, Member, Roster, Schedule};
use plotwright_core::{Error, Result, Rules};
use plotwright_script::{Log, StrategySpec};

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
                let has_same_rules = || {
                    new_rules = edits.as_mut().and_then(|edits| changed_rules(edits, &rules, &options));
                    new_rules.is_none()
                };
                let show = |snapshot: &Snapshot| show(snapshot, &rules);
                let results = self.run_ladder(field, &path, options.log(), show, has_same_rules)?;
                let Some(rules) = new_rules else { return Ok(results) };
                #[cfg(feature = "pages")]
                results.write_report(path.join(Folder::REPORT))?;
                options.tell(format_args!("the game has new rules; the ladder so far stays in {}", path.display()));
                field = self.field(true, Some(&rules))?;
                field.options.seed = Some(results.stored.manifest.schedule.seed);
                path = match destination {
                    Destination::Folder(first) => Folder::numbered(first, 2)?,
                    Destination::Fresh(name) => Folder::fresh(name)?,
                };
            }
        })
    }

    /// Runs one ladder, under one set of rules, until it is cancelled or `should_continue` returns false.
    pub(crate) fn run_ladder(
        &self,
        mut field: Field,
        path: &Path,
        log: Log,
        show: impl FnMut(&Snapshot),
        should_continue: impl FnMut() -> bool,
    ) -> Result<Results> {
        let config = &field.options.varied_config(&field.roster.rules)?.recorded();
        let games = self.terms.games.unwrap_or(USUAL_GAMES);
        field.schedule = Schedule { format: Format::Live, games, rounds: None, ..field.schedule };
        let mut folder = self.open(path, &mut field, &Lineup { config: config.clone(), contestants: Vec::new() })?;
        let Field { roster, options, .. } = field;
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

/// Splits the roster into the script files to watch, and the entrants that never change. Each gets the name that it had
/// in this ladder's earlier runs, since the roster tells namesakes apart by their order, which may have changed.
fn entrants(roster: Roster, folder: &Folder, log: &Log) -> Result<(Sources, Vec<Arc<dyn Contestant>>)> {
    let broken: Vec<StrategySpec> = roster.broken.into_iter().filter_map(|broken| broken.spec).collect();
    let mut applicants: Vec<Applicant<'_>> = roster.members.iter().map(applicant).collect();
    for spec in &broken {
        applicants.push(Applicant { name: &spec.name, file: spec.source.path(), fingerprint: None });
    }
    let mut names = Names::of(folder);
    let mut assigned = names.assign(&applicants).into_iter();
    let mut sources = Sources { scripts: Vec::new(), folders: roster.folders, names };
    let mut fixed = Vec::new();
    for (mut member, name) in roster.members.into_iter().zip(&mut assigned) {
        member.rename(name);
        match member {
            Member::Script(script) if script.spec.source.path().is_some() => sources.scripts.push(script.spec),
            other => fixed.push(other.contestant(log)?),
        }
    }
    sources.scripts.extend(broken.into_iter().zip(assigned).map(|(spec, name)| StrategySpec { name, ..spec }));
    Ok((sources, fixed))
}

fn applicant(member: &Member) -> Applicant<'_> {
    let fingerprint = match member {
        Member::Script(script) => Some(script.strategy.fingerprint()),
        Member::Bot(bot) => Some(bot.program.fingerprint()),
        Member::Human => None,
    };
    Applicant { name: member.name(), file: member.strategy().and_then(|own| own.path()), fingerprint }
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
