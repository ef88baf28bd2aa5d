//! Finds an entrant's worst moments in a results folder, and says how it loses.

use std::fmt;
use std::path::PathBuf;

use plotwright_arena::review::Reviewer;
use plotwright_arena::{EntrantSpec, Format, Results, Roster, RosterOptions};
use plotwright_core::text::has_extension;
use plotwright_core::{Error, Result, limits};
use plotwright_script::{Overrides, Strategy};
use plotwright_ui::text::review;
use serde_json::Value;

use super::options::{Options, check_range};
use super::progress::Stage;
use super::stored_move::Kinship;
use crate::Entrant;

const USUAL_TOP: usize = 5;

/// Finds where an entrant went wrong in a tournament's games: `plotwright review`.
///
/// ```no_run
/// let reviewed = plotwright::Review::new("cup").entrant("mine").judge("warlord").run()?;
/// println!("{}", reviewed.json()["mistakes"][0]["command"]);
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Review {
    folder: PathBuf,
    pub(crate) entrant: Option<EntrantSpec>,
    pub(crate) judge: Option<EntrantSpec>,
    pub(crate) game: Option<u64>,
    pub(crate) top: Option<usize>,
    pub(crate) options: Options,
}

/// What a [`Review`] found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Reviewed {
    text: String,
    json: Value,
}

impl Review {
    /// Prepares to review the games of a results folder. Changes to weights and search apply to the judge.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), entrant: None, judge: None, game: None, top: None, options: Options::default() }
    }

    setters! {
        /// The entrant's name in the standings, or its script. By default, the only entrant that is not bundled.
        entrant(entrant: impl Into<Entrant>) => |it| it.entrant = Some(entrant.into().0);
        /// Lists the moves at which this script would have done much better, in place of the entrant's own falls.
        judge(script: impl Into<Entrant>) => |it| it.judge = Some(script.into().0);
        /// Reviews only this game, by its number from 1.
        game(number: u64) => |it| it.game = Some(number);
        /// How many mistakes to list; 5 by default.
        top(mistakes: usize) => |it| it.top = Some(mistakes);
        /// How many games are reviewed at once; by default, one for each core.
        threads(threads: usize) => |it| it.options.threads = Some(threads);
    }
    common_setters!();

    /// Plays the entrant's games again, and values each of its moves.
    ///
    /// # Errors
    /// If the folder cannot be read or has no such entrant, the judge does not load or fails, or it is cancelled.
    pub fn run(&self) -> Result<Reviewed> {
        check_range("top", self.top.map(|top| top as u64), 1..=limits::MISTAKES_LISTED)?;
        self.options.run(|| self.review())
    }

    fn review(&self) -> Result<Reviewed> {
        let options = &self.options;
        if options.rules.is_some() || !options.rule_changes.is_empty() {
            return Err(Error::usage("the games are reviewed under the rules that they were played by"));
        }
        if self.judge.is_none() && options.overrides != Overrides::default() {
            return Err(Error::usage("weights, search, plot and budget can be changed only for a `--judge`")
                .help("to judge the entrant by a deeper search of its own, name its script as the judge"));
        }
        let results = &Results::open(std::slice::from_ref(&self.folder), &options.loading().registry)?;
        let loading = options.loading().under(&results.config.rules);
        let (entrant, given) = self.find_entrant(results, &loading)?;
        let judge = self.judge.as_ref().map(|judge| Roster::one(judge, &loading)).transpose()?;
        judge.iter().for_each(|judge| judge.strategy.announce(&options.log()));

        let stored = &results.manifest.entrants[entrant];
        let script = results.strategy_or(entrant, given.as_ref());
        if script.is_none() && judge.is_none() && stored.script.is_some() {
            options
                .note("the folder's copy of the entrant cannot be run; if it is Python, give its file as the entrant");
        }
        let reviewer = Reviewer {
            results,
            entrant,
            script,
            judge: judge.as_ref().map(|judge| judge.strategy.clone()),
            game: self.game,
            top: self.top.unwrap_or(USUAL_TOP),
            pool: &options.pool(),
        };
        let findings = &reviewer.run(|done, total| options.report(Stage::Playing, done, Some(total), String::new()))?;
        if findings.losses.games == 0 {
            let games = self.game.map_or("any stored game".to_owned(), |game| format!("game {game}"));
            return Err(Error::input(format!("`{}` did not play in {games}", stored.name)));
        }
        if let (Some(judge), 0) = (&judge, findings.moves) {
            let message = format!("`{}` gives no values to moves, so it cannot judge them", judge.strategy.name());
            return Err(Error::input(message).help("choose a script that has weights, an `evaluate` or a `SEARCH`"));
        }

        // A Python agent, or a script given as text, may have no file that a command could name.
        let file = given.map(|given| given.spec().source).filter(|source| source.path().is_some());
        let own = file.map(|source| source.as_typed());
        let own = own.or_else(|| results.original_of(entrant).map(|path| path.display().to_string()));
        let copy = stored.script.as_ref().map(|copy| self.folder.join(copy));
        let copy = copy.filter(|copy| !has_extension(copy, "py")).map(|copy| copy.display().to_string());
        let shown = review::Review {
            results,
            entrant,
            findings,
            judge: reviewer.judge.as_ref(),
            is_own_script: own.is_some(),
            script: own.or(copy),
        };
        Ok(Reviewed { text: shown.text()?, json: shown.json()? })
    }

    /// The entrant's index, and its script if the user named that and not the entrant.
    fn find_entrant(&self, results: &Results, loading: &RosterOptions) -> Result<(usize, Option<Strategy>)> {
        let entrants = &results.manifest.entrants;
        let names = results.manifest.names();
        let Some(entry) = &self.entrant else {
            return match Vec::from_iter((0..names.len()).filter(|&entrant| !entrants[entrant].is_bundled()))[..] {
                [only] => Ok((only, None)),
                _ => Err(Error::usage("say whose games to review, with `--entrant NAME`").suggest("", &names)),
            };
        };
        let name = entry.name.clone().unwrap_or_else(|| entry.script.to_string_lossy().into_owned());
        let named = names.iter().position(|known| *known == name);
        if let (Some(entrant), None) = (named, &entry.ready) {
            return Ok((entrant, None));
        }
        let unknown =
            || Error::input(format!("{} has no entrant `{name}`", self.folder.display())).suggest(&name, &names);
        let loading = RosterOptions { overrides: Overrides::default(), ..loading.clone() };
        if loading.script_named(entry).is_err() {
            return named.map(|entrant| (entrant, None)).ok_or_else(unknown);
        }
        let strategy = Roster::one(entry, &loading)?.strategy;
        let kinship = |entrant: usize| Kinship::of(&strategy, &entrants[entrant]);
        let nearest = (0..entrants.len()).map(kinship).min().filter(|&it| it < Kinship::Child).ok_or_else(unknown)?;
        match Vec::from_iter((0..entrants.len()).filter(|&entrant| kinship(entrant) == nearest))[..] {
            [only] => Ok((only, Some(strategy))),
            // On a ladder, the latest of a script's versions is meant.
            [.., latest] if results.manifest.schedule.format == Format::Live => Ok((latest, Some(strategy))),
            ref several => Err(Error::usage(format!("`{name}` played as several entrants, so name one of them"))
                .suggest("", several.iter().map(|&entrant| &names[entrant]))),
        }
    }
}

impl Reviewed {
    /// The losses and the `mistakes`, as `--json` prints them.
    pub fn json(&self) -> Value {
        self.json.clone()
    }
}

impl fmt::Display for Reviewed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
