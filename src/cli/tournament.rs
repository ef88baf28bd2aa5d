use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{
    Admission, Contestant, Entrant, Entry, Folder, Format, Manifest, MatchConfig, Record, Roster, RosterOptions,
    Schedule, ScheduleRun, Shard, TournamentFile, Update, draw_seed,
};
use plotwright_core::text::{counted, has_extension};
use plotwright_core::{Registry, Rules, interrupt, limits};
use serde_json::{Map, Value};

use super::console::Usage;
use super::cup::Cup;
use super::options::{Dealing, Loading, Ranked, Thinking, count};
use super::{console, cup, live_ladder, report};

const DEFAULT_GAMES: u64 = 100;

/// Hold a tournament, or a live ladder that rates each save
#[derive(Args)]
#[command(after_help = "Running the same command with the same --out resumes it, and more --games extends it.

Examples:
  plotwright tournament examples/battle.ron
  plotwright tournament mine.rhai brawler tactician --games 200 --out cup
  plotwright tournament students/ --rules battle --budget 2000 --allow-bundled false --skip-broken --out cup
  plotwright tournament centrist connoisseur --opening 4
  plotwright tournament mine.rhai brawler --live")]
pub struct Tournament {
    /// One tournament file; or scripts, bundled names, folders of scripts and `tbp:COMMAND`s
    #[arg(required = true, value_name = "FILE.ron|STRATEGY")]
    entrants: Vec<PathBuf>,
    /// Games for each pairing [default: 100; 2,000 with --live]
    #[arg(long, value_name = "N", value_parser = count(limits::GAMES))]
    games: Option<u64>,
    /// round_robin, gauntlet, swiss, knockout or melee [default: round_robin]
    #[arg(long, value_name = "NAME", value_parser = format, conflicts_with = "live")]
    format: Option<Format>,
    /// Rounds of a Swiss tournament
    #[arg(long, value_name = "N", value_parser = count(limits::ENTRANTS as u64), conflicts_with = "live")]
    rounds: Option<u64>,
    /// The results folder [default: a fresh one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only the Kth of N parts; `report` merges them
    #[arg(long, value_name = "K/N", value_parser = shard, conflicts_with = "live")]
    shard: Option<Shard>,
    /// Run until stopped, entering each save as a new version
    #[arg(long)]
    live: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    cup: Cup,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

/// What the options and the file say together.
struct Plan {
    file: TournamentFile,
    cup: Cup,
    options: RosterOptions,
    schedule: Schedule,
    seed_is_drawn: bool,
}

impl Tournament {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let file = self.file(registry)?;
        self.check_shard(&file)?;
        let mut options = self.loading.options(registry)?;
        options.rules = options.rules.or(file.rules.clone());
        options.think_ms = self.thinking.think.or(file.think);
        let cup = self.cup.or(&file);
        cup.check(self.live, self.out.is_some())?;
        cup.impose(&mut options);
        let roster = cup.roster(&file.entries, &options, self.live)?;
        let schedule = self.schedule(&file, &roster.rules);
        let plan = Plan { file, cup, options, schedule, seed_is_drawn: false };
        if self.live { self.run_ladder(plan, roster) } else { self.run_schedule(plan, &roster) }
    }

    fn run_schedule(&self, mut plan: Plan, roster: &Roster) -> Result<()> {
        let config = &self.config(&plan.file, &roster.rules)?;
        let contestants = &roster.contestants(&console::log())?;
        plan.schedule.check(contestants.len(), &roster.rules)?;
        let admission = Admission::of(plan.cup.title(), &plan.options, roster);
        let path = self.settle_folder(&mut plan, admission.is_cup)?;
        let pool = &self.dealing.pool()?;
        let mut folder = plan.open(&path, config, admission, contestants)?;
        if folder.changes.is_some() {
            // An update brings back every game that the folder had, even if this run asks for fewer.
            plan.schedule = folder.manifest.schedule.clone();
        }

        let replaced = folder.replaced_games()?;
        let played_before = &|seed: u64, entrants: &[usize]| replaced.find(seed, entrants);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let salts = &folder.manifest.entrants.iter().map(|entrant| entrant.salt).collect::<Vec<_>>();
        let schedule =
            &Schedule { double_forfeits_draw: folder.manifest.schedule.double_forfeits_draw, ..plan.schedule.clone() };
        play(&ScheduleRun { config, contestants, schedule, shard, pool, played_before, salts }, &mut folder)?;
        let update = plan.cup.tell_of_update(&folder, &replaced, config);
        self.report(&mut folder, update)
    }

    /// Results under different rules are never mixed, so each edit of the game starts a ladder of its own.
    fn run_ladder(&self, mut plan: Plan, mut roster: Roster) -> Result<()> {
        let mut config = self.config(&plan.file, &roster.rules)?;
        let mut path = self.settle_folder(&mut plan, false)?;
        let pool = &self.dealing.pool()?;
        loop {
            let mut folder = plan.open(&path, &config, Admission::open_to_all(plan.cup.title(), &plan.options), &[])?;
            let next_rules = live_ladder::run(roster, &config, &mut folder, plan.schedule.games, pool, self.json)?;
            let Some(rules) = next_rules else { return self.report(&mut folder, None) };

            let results = folder.results()?;
            report::write_page(&results, &results.standings()?, &path.join(Folder::REPORT))?;
            console::notice(format_args!("the game has new rules; the ladder so far stays in {}", path.display()));
            roster = plan.cup.roster(&plan.file.entries, &plan.options.under(&rules), true)?;
            config = self.config(&plan.file, &rules)?;
            plan.schedule.rank = self.schedule(&plan.file, &rules).rank;
            path = match &self.out {
                Some(first) => Folder::numbered(first, 2)?,
                None => Folder::fresh(&self.folder_name())?,
            };
        }
    }

    /// A folder that is resumed gives its seed and its ranking, unless others are asked for.
    fn settle_folder(&self, plan: &mut Plan, is_cup: bool) -> Result<PathBuf> {
        let path = self.out.clone().map_or_else(|| Folder::fresh(&self.folder_name()), Ok)?;
        let stored = Manifest::read(&path)?.map(|stored| stored.schedule);
        let mut known_seed = plan.file.seed.or(stored.as_ref().map(|stored| stored.seed));
        plan.seed_is_drawn = self.dealing.seed.or(known_seed).is_none();
        if plan.seed_is_drawn && is_cup {
            console::notice("the seed is drawn and kept in manifest.json, since whoever knows it knows the luck");
            known_seed = Some(draw_seed());
        }
        plan.schedule.seed = self.dealing.seed_or(known_seed);
        if let Some(stored) = stored
            && self.ranked.rank.or(plan.file.rank).is_none()
            && stored.rank != plan.schedule.rank
        {
            console::note(&format!(
                "{} keeps its ranking by {}; `--rank` changes that",
                path.display(),
                stored.rank.name()
            ));
            plan.schedule.rank = stored.rank;
        }
        Ok(path)
    }

    fn config(&self, file: &TournamentFile, rules: &Rules) -> Result<MatchConfig> {
        let mut dealing = self.dealing.clone();
        dealing.max_moves = dealing.max_moves.or(file.max_moves);
        dealing.opening = dealing.opening.or(file.opening);
        let config = if self.live { dealing.varied_config(rules.clone()) } else { dealing.config(rules.clone()) };
        Ok(config?.recorded())
    }

    fn file_path(&self) -> Option<&Path> {
        match &self.entrants[..] {
            [path] if is_ron(path) => Some(path),
            _ => None,
        }
    }

    /// The file, or the entrants as if a file had listed them.
    fn file(&self, registry: &Registry) -> Result<TournamentFile> {
        if let Some(path) = self.file_path() {
            return Ok(TournamentFile::read(path, registry)?);
        }
        if self.entrants.iter().any(|path| is_ron(path) && path.is_file()) {
            bail!(Usage("give one tournament file, or strategies, but not both"));
        }
        let entries = self.entrants.iter().map(|path| Entry::new(path)).collect();
        Ok(TournamentFile { entries, ..TournamentFile::default() })
    }

    /// For a fresh results folder.
    fn folder_name(&self) -> String {
        match self.file_path() {
            Some(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            None if self.live => "ladder".to_owned(),
            None => "tournament".to_owned(),
        }
    }

    fn format(&self, file: &TournamentFile) -> Format {
        if self.live { Format::Live } else { self.format.or(file.format).unwrap_or_default() }
    }

    fn check_shard(&self, file: &TournamentFile) -> Result<()> {
        if self.shard.is_some() && self.dealing.seed.or(file.seed).is_none() {
            bail!(Usage("`--shard` needs a `--seed`, or a seed in the file, so that the shards are parts of one run"));
        }
        if self.shard.is_some() && !self.format(file).is_fixed() {
            bail!(Usage(
                "`--shard` splits a round-robin, gauntlet or melee; in other formats each round depends on the last"
            ));
        }
        Ok(())
    }

    /// Without its seed, which a folder that is resumed may give.
    fn schedule(&self, file: &TournamentFile, rules: &Rules) -> Schedule {
        let usual_games = if self.live { live_ladder::USUAL_GAMES } else { file.games.unwrap_or(DEFAULT_GAMES) };
        let usual = Schedule::new(self.format(file), self.games.unwrap_or(usual_games), rules);
        let rounds = if self.live { None } else { self.rounds.or(file.rounds) };
        Schedule { rounds, rank: self.ranked.rank.or(file.rank).unwrap_or(usual.rank), ..usual }
    }

    fn report(&self, folder: &mut Folder, update: Option<Value>) -> Result<()> {
        let results = folder.results()?;
        let standings = results.standings()?;
        let mut extra = Map::new();
        extra.insert("folder".to_owned(), folder.path.to_string_lossy().into());
        extra.extend(update.map(|update| ("update".to_owned(), update)));
        report::print(&results, &standings, self.json.then_some(extra))?;
        let page = folder.path.join(Folder::REPORT);
        report::write_page(&results, &standings, &page)?;
        console::notice(format_args!("report: {}", page.display()));
        if interrupt::is_requested() && !self.live {
            bail!("interrupted; to go on, run the same command with `--out {}`", folder.path.display());
        }
        Ok(())
    }
}

impl Plan {
    fn open(
        &self,
        path: &Path,
        config: &MatchConfig,
        admission: Admission,
        contestants: &[Arc<dyn Contestant>],
    ) -> Result<Folder> {
        let seated: Vec<&dyn Contestant> = contestants.iter().map(|contestant| &**contestant).collect();
        let entrants = seated.iter().map(|&contestant| Entrant::of(contestant)).collect();
        let mut manifest = Manifest::new(config, self.schedule.clone(), admission, entrants);
        manifest.seed_was_drawn = self.seed_is_drawn;
        let folder = Folder::open(path, manifest, &seated, self.cup.other_entrants(), &self.options.registry)?;
        console::notice(format_args!("results go to {}", path.display()));
        if let Some(warning) = &folder.lock.warning {
            console::notice(warning);
        }
        if let Some(changes) = &folder.changes {
            cup::tell_of_changes(changes, config.has_luck() && !folder.manifest.seed_was_drawn);
        }
        Ok(folder)
    }
}

fn is_ron(path: &Path) -> bool {
    has_extension(path, "ron")
}

fn play(run: &ScheduleRun<'_>, folder: &mut Folder) -> Result<()> {
    let results = folder.results()?;
    let done = results.scan(|_| {})?.games;
    if done.len() > 0 {
        console::notice(format_args!("resuming after {}", counted(done.len(), "game")));
    }
    let bar = console::games_bar(run.games_left(&done));
    let mut played = 0;
    let recall = |visit: &mut dyn FnMut(&Record)| results.scan(visit).map(drop);
    Ok(run.play(&done, recall, |update| match update {
        Update::Done(record) => {
            played += 1;
            folder.append(&record)
        }
        Update::Tick => {
            bar.set_position(played);
            folder.flush()
        }
    })?)
}

fn format(text: &str) -> Result<Format, String> {
    let wanted = text.replace('-', "_");
    match Format::CHOICES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted)) {
        Some(&(_, format)) => Ok(format),
        None => Err(format!("choose from {}", Format::CHOICES.map(|(name, _)| name).join(", "))),
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    });
    shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("write K/N with K from 1 to N, such as 2/8")
}
