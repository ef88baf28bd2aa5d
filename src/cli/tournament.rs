use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::options::{Dealing, Loading, Thinking, count};
use super::roster::Roster;
use super::{Usage, console, live, report};
use crate::arena::tournament_file::{Entry, TournamentFile};
use crate::arena::{Contestant, Entrant, Folder, Format, Manifest, Run, Schedule, Shard, Update};
use crate::text::{counted, printable};
use crate::{Error, limits};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_LIVE_GAMES: u64 = 2_000;

/// Hold a tournament, or a live ladder that rates each save
#[derive(Args)]
#[command(after_help = "Running the same command with the same --out resumes it, and more --games extends it.

Examples:
  plotwright tournament examples/battle.ron
  plotwright tournament mine.rhai brawler tactician --games 200 --out cup
  plotwright tournament students/ --rules battle --skip-broken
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
    /// Go on without the scripts that do not load
    #[arg(long)]
    skip_broken: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

impl Tournament {
    pub fn run(self) -> Result<()> {
        let (file, label) = self.file()?;
        let format = if self.live { Format::Live } else { self.format.or(file.format).unwrap_or_default() };
        if self.shard.is_some() && self.dealing.seed.or(file.seed).is_none() {
            bail!(Usage("`--shard` needs a `--seed`, or a seed in the file, so that the shards are parts of one run"));
        }
        if self.shard.is_some() && !format.is_fixed() {
            bail!(Usage(
                "`--shard` splits a round-robin, gauntlet or melee; in other formats each round depends on the last"
            ));
        }
        let roster = Roster::gather(
            &file.entries,
            file.rules.clone(),
            &self.loading,
            Thinking { think: self.thinking.think.or(file.think) },
        )?;
        self.name_the_broken(&roster)?;
        let games = self.games.or(file.games.filter(|_| !self.live)).unwrap_or(if self.live {
            DEFAULT_LIVE_GAMES
        } else {
            DEFAULT_GAMES
        });
        let mut schedule =
            Schedule { format, games, rounds: self.rounds.or(file.rounds).filter(|_| !self.live), seed: 0 };
        let contestants = if self.live { Vec::new() } else { roster.contestants(&console::log(), false)? };
        if !self.live {
            schedule.check(contestants.len(), roster.rules.set.contest())?;
        }

        let path = self.out.clone().map_or_else(|| Folder::fresh(&label), Ok)?;
        schedule.seed = self.dealing.seed_or(file.seed.or(Manifest::read(&path)?.map(|stored| stored.schedule.seed)));
        let seated: Vec<&dyn Contestant> = contestants.iter().map(|contestant| &**contestant).collect();
        let max_moves = self.dealing.max_moves.or(file.max_moves).unwrap_or(limits::DEFAULT_MOVES);
        let manifest = Manifest::new(
            &roster.rules,
            schedule.clone(),
            max_moves,
            seated.iter().map(|&contestant| Entrant::of(contestant)).collect(),
        );
        let (pool, mut folder) = (self.dealing.pool()?, Folder::open(&path, manifest, &seated)?);
        console::notice(format_args!("results go to {}", path.display()));
        if let Some(warning) = &folder.lock.warning {
            console::notice(warning);
        }
        let config = folder.manifest.config()?;
        if self.live {
            live::run(roster, &config, &mut folder, games, &pool, self.json)?;
        } else {
            play(
                &Run {
                    config: &config,
                    contestants: &contestants,
                    schedule: &schedule,
                    shard: self.shard.unwrap_or(Shard::WHOLE),
                    pool: &pool,
                },
                &mut folder,
            )?;
        }

        let results = folder.results()?;
        let (standings, page) = (results.standings()?, path.join(Folder::REPORT));
        report::print(&results, &standings, Some(&path), self.json)?;
        report::write_page(&results, &standings, &page)?;
        console::notice(format_args!("report: {}", page.display()));
        if crate::interrupt::is_requested() && !self.live {
            bail!("interrupted; to go on, run the same command with `--out {}`", path.display());
        }
        Ok(())
    }

    /// The file, or the entrants as if a file had listed them; and a name for a fresh folder.
    fn file(&self) -> Result<(TournamentFile, String)> {
        let is_file = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
        match &self.entrants[..] {
            [path] if is_file(path) => {
                Ok((TournamentFile::read(path)?, path.file_stem().unwrap_or_default().to_string_lossy().into_owned()))
            }
            paths if paths.iter().any(|path| is_file(path) && Path::is_file(path)) => {
                bail!(Usage("give one tournament file, or strategies, but not both"))
            }
            paths => {
                let entries = paths.iter().map(|path| Entry::new(path)).collect();
                Ok((
                    TournamentFile { entries, ..TournamentFile::default() },
                    if self.live { "ladder" } else { "tournament" }.to_owned(),
                ))
            }
        }
    }

    /// A live ladder waits for a broken file to be mended.
    fn name_the_broken(&self, roster: &Roster) -> Result<()> {
        let broken: Vec<_> = roster.broken.iter().filter(|(.., spec)| !self.live || spec.is_none()).collect();
        broken.iter().for_each(|(_, error, _)| console::notice(format_args!("error: {error}\n")));
        let names = broken.iter().map(|(name, ..)| printable(name)).collect::<Vec<_>>().join(", ");
        match broken.len() {
            0 => {}
            _ if self.skip_broken => console::notice(format_args!("going on without {names}")),
            count => bail!(
                Error::script(format!("{} did not load: {names}", counted(count as u64, "entrant")))
                    .help("add `--skip-broken` to go on without")
            ),
        }
        Ok(())
    }
}

fn play(run: &Run<'_>, folder: &mut Folder) -> Result<()> {
    let results = folder.results()?;
    let done = results.scan(|_| {})?.games;
    if done.len() > 0 {
        console::notice(format_args!("resuming after {}", counted(done.len(), "game")));
    }
    let (bar, mut played) = (console::games_bar(run.games_left(&done)), 0);
    let recall = |visit: &mut dyn FnMut(&crate::arena::Record)| results.scan(visit).map(drop);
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
    let found = Format::CHOICES.iter().find(|choice| choice.0.eq_ignore_ascii_case(&text.replace('-', "_")));
    found
        .map(|choice| choice.1)
        .ok_or_else(|| format!("choose from {}", Format::CHOICES.map(|choice| choice.0).join(", ")))
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    });
    shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("write K/N with K from 1 to N, such as 2/8")
}
