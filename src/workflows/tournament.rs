//! A tournament's options, and its games in memory. `folder.rs` plays them into a results folder.

use std::fmt;
use std::path::Path;

use plotwright_arena::{
    EntrantSpec, Format, GameSet, Ledger, Lineup, Roster, RosterOptions, Schedule, ScheduleRun, Shard, TournamentFile,
    Update, Variation, checked_max_ms,
};
use plotwright_core::text::{counted, printable};
use plotwright_core::{Error, Result, limits};
use plotwright_script::Overrides;

use super::options::{Options, check_range, setting_value};
use super::progress::Stage;
use crate::{Entrant, Registry, Rules, Standings};

const USUAL_GAMES: u64 = 100;

/// A tournament between entrants of any kind: `plotwright tournament`.
///
/// ```
/// use plotwright::{Rules, Strategy, Tournament};
///
/// let rules = Rules::load("standard")?;
/// let standings = Tournament::new(&rules)
///     .entrant(Strategy::load("random_slide", &rules)?)
///     .entrant(Strategy::load("greedy", &rules)?)
///     .games(20)
///     .run()?;
/// assert_eq!(standings.rows()[0].name, "greedy");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Tournament {
    /// The settings that a tournament file can hold. Where `options` has the same setting, `options` wins.
    pub(crate) terms: TournamentFile,
    pub(crate) shard: Option<Shard>,
    /// What is varied in the first entrant.
    pub(crate) variations: Vec<Variation>,
    pub(crate) options: Options,
}

/// A tournament whose entrants have loaded.
pub(crate) struct Field {
    pub roster: Roster,
    pub options: Options,
    pub loading: RosterOptions,
    /// The schedule. Its seed is set later, since a resumed folder may supply that.
    pub schedule: Schedule,
}

impl Field {
    /// The contestants, with their moves recorded. Fails if the schedule does not suit them.
    pub(super) fn lineup(&self) -> Result<Lineup> {
        let config = self.options.config(&self.roster.rules)?.recorded();
        let contestants = self.roster.contestants(&self.options.log())?;
        let is_for_want_of_programs = contestants.len() < 2 && !self.roster.left_out.is_empty();
        self.schedule.check(contestants.len(), &self.roster.rules).map_err(|error| {
            if is_for_want_of_programs {
                error.help("`--allow-programs` enters those that were left out")
            } else {
                error
            }
        })?;
        Ok(Lineup { config, contestants })
    }
}

impl Tournament {
    /// A round-robin with no entrants yet, 100 games for each pairing, seed 0, all cores, and games capped at 100,000
    /// moves. [`Tournament::default`] is the same, under the rules of its first entrant.
    pub fn new(rules: &Rules) -> Self {
        Self::default().rules(rules)
    }

    /// Reads a tournament file. The other builder methods then override what it says.
    ///
    /// # Errors
    /// If the file cannot be read, or has a mistake.
    pub fn from_file(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        Ok(Self { terms: TournamentFile::read(path.as_ref(), &registry.0)?, ..Self::default() }.registry(registry))
    }

    setters! {
        /// Adds an entrant, or a folder of them. A [`Strategy`](crate::Strategy) must have been loaded for this game.
        entrant(entrant: impl Into<Entrant>) => |it| it.terms.entries.push(entrant.into().0);
        /// Enters the first entrant once for each of these values of a weight or a search key, as `--vary` does.
        /// Several calls give every combination.
        vary(key: &str, values: impl IntoIterator<Item = impl ToString>) => |it| {
            let values = values.into_iter().map(|value| setting_value(value.to_string())).collect();
            it.variations.push(Variation { key: key.to_owned(), values })
        };
        /// Who meets whom.
        format(format: Format) => |it| it.terms.format = Some(format);
        /// Games for each pairing.
        games(games: u64) => |it| it.terms.games = Some(games);
        /// The rounds of a Swiss. By default, enough to rank the entrants.
        rounds(rounds: u64) => |it| it.terms.rounds = Some(rounds);
        /// Plays only part number `index` (from 1) of `count` parts. [`Results::open_all`](crate::Results::open_all)
        /// merges them.
        shard(index: u64, count: u64) => |it| it.shard = Some(Shard { index, count });
        /// The heading of the results.
        title(title: &str) => |it| it.terms.title = Some(title.to_owned());
        /// A script forfeits a game in which its mean CPU time a move passes this.
        max_ms(milliseconds: f64) => |it| it.terms.caps.max_ms = Some(milliseconds);
        /// With `false`, a script that extends a bundled strategy does not load.
        allow_bundled(allows: bool) => |it| it.terms.allow_bundled = Some(allows);
        /// With `true`, goes on without the entrants that do not load.
        skip_broken(skips: bool) => |it| it.terms.skip_broken = skips;
        /// With `true`, a folder takes in new, changed and removed entrants, and plays only the games that this needs.
        update(updates: bool) => |it| it.terms.update = updates;
    }
    contest_setters!();

    /// Plays every game, and stores nothing. An entrant that fails in play forfeits that game. If it is cancelled, it
    /// gives the standings so far.
    ///
    /// # Errors
    /// If an option is wrong, an entrant does not load, or the game's own rules fail.
    pub fn run(&self) -> Result<Standings> {
        self.merged_options().run(|| {
            let mut field = self.field(false, None)?;
            field.schedule.seed = field.options.seed_or(None);
            let mut lineup = field.lineup()?;
            let Field { roster, options, schedule, .. } = field;
            // Moves are recorded so that the standings can warn if a game with no luck is the same every time.
            lineup.config.record = !roster.rules.properties().has_luck;
            let mut ledger =
                Ledger::new(&roster.rules, schedule.rank, roster.members.iter().map(|member| member.name().to_owned()));
            let run = ScheduleRun {
                lineup: &lineup,
                schedule: &schedule,
                shard: self.shard.unwrap_or(Shard::WHOLE),
                pool: &options.pool(),
                played_before: &|_, _| None,
                salts: &[],
                on_progress: &|played, total| options.report(Stage::Playing, played, Some(total), String::new()),
            };
            let count = |update| {
                if let Update::Done(record) = update {
                    ledger.add(&record);
                }
                Ok(())
            };
            let winners = run.play(&GameSet::default(), |_| Ok(()), count)?;
            let mut standings = ledger.standings();
            standings.is_finished = standings.games == schedule.total_games(roster.members.len());
            if schedule.format == Format::Knockout && standings.is_finished {
                standings.order_by_rounds_won(&winners);
            }
            Ok(Standings(standings))
        })
    }

    /// The options, with the gaps filled from the tournament file.
    pub(super) fn merged_options(&self) -> Options {
        let Self { terms, options, .. } = self;
        Options {
            rules: options.rules.clone().or_else(|| terms.rules.clone()),
            overrides: Overrides { caps: options.overrides.caps.or(terms.caps), ..options.overrides.clone() },
            allow_programs: options.allow_programs || terms.allow_programs,
            think_ms: options.think_ms.or(terms.think),
            seed: options.seed.or(terms.seed),
            max_moves: options.max_moves.or(terms.max_moves),
            opening: options.opening.or(terms.opening),
            openings: options.openings.clone().or_else(|| terms.openings.clone()),
            rank: options.rank.or(terms.rank),
            ..options.clone()
        }
    }

    /// Loads the entrants, under `new_rules` if those are given. It reports each entrant that does not load, and then
    /// fails, unless `skip_broken` is set.
    pub(crate) fn field(&self, is_live: bool, new_rules: Option<&plotwright_core::Rules>) -> Result<Field> {
        let options = self.merged_options();
        self.check(&options)?;
        let mut loading =
            RosterOptions { allow_bundled: self.terms.allow_bundled.unwrap_or(true), ..options.loading() };
        if let Some(rules) = new_rules {
            loading = loading.under(rules);
        }
        let roster = Roster::gather(&self.entries(is_live)?, &loading)?;
        roster.notes.iter().for_each(|note| options.note(printable(note)));
        for program in &roster.left_out {
            options.note(format_args!("{} is left out: {}", printable(&program.name), program.error.brief()));
        }
        // A live ladder waits for a broken file to be mended.
        let broken: Vec<_> = roster.broken.iter().filter(|broken| !is_live || broken.spec.is_none()).collect();
        broken.iter().for_each(|broken| options.tell(format_args!("error: {}\n", broken.error)));
        let names = Vec::from_iter(broken.iter().map(|broken| printable(&broken.name))).join(", ");
        match broken[..] {
            [] => {}
            _ if self.terms.skip_broken => options.tell(format_args!("going on without {names}")),
            // There is no `on_message` callback to show the reason, so it must be in the error.
            [first, ..] if options.on_message.is_none() => return Err(first.error.clone()),
            _ => {
                let message = format!("{} did not load: {names}", counted(broken.len() as u64, "entrant"));
                return Err(Error::script(message).help("add `--skip-broken` to go on without"));
            }
        }
        let games = self.terms.games.unwrap_or(USUAL_GAMES);
        let usual = Schedule::new(self.terms.format.unwrap_or_default(), games, &roster.rules);
        let schedule = Schedule { rounds: self.terms.rounds, rank: options.rank.unwrap_or(usual.rank), ..usual };
        Ok(Field { roster, options, loading, schedule })
    }

    fn entries(&self, is_live: bool) -> Result<Vec<EntrantSpec>> {
        let mut entries = self.terms.entries.clone();
        if let Some(first) = entries.first_mut() {
            first.variations.retain(|own| self.variations.iter().all(|given| given.key != own.key));
            first.variations.extend(self.variations.clone());
        }
        match entries.iter().find(|entry| !entry.variations.is_empty()) {
            Some(_) if is_live => Err(Error::usage("a live ladder rates saves, and cannot vary a script as well")),
            Some(entry) if entry.ready.is_none() && entry.folder.join(&entry.script).is_dir() => {
                Err(entry.place(Error::usage("only a script can be varied, and not a folder; name the script first")))
            }
            _ => Ok(entries),
        }
    }

    fn check(&self, options: &Options) -> Result<()> {
        check_range("rounds", self.terms.rounds, 1..=limits::ENTRANTS as u64)?;
        self.terms.caps.max_ms.map(checked_max_ms).transpose().map_err(Error::usage)?;
        let Some(Shard { index, count }) = self.shard else { return Ok(()) };
        if options.draws_seed && options.seed.is_none() {
            return Err(Error::usage(
                "`--shard` needs a `--seed`, or a seed in the file, so that the shards are parts of one run",
            ));
        }
        if !self.terms.format.unwrap_or_default().is_fixed() {
            return Err(Error::usage(
                "`--shard` splits a round-robin, gauntlet or melee; in other formats each round depends on the last",
            ));
        }
        check_range("shard", Some(index), 1..=count)
    }
}

impl fmt::Debug for Tournament {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tournament")
            .field(&Vec::from_iter(self.terms.entries.iter().map(|entry| &entry.script)))
            .finish()
    }
}
