use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{EntrantSpec, Folder, Format, Shard, TournamentFile, Variation, checked_max_ms};
use plotwright_core::text::has_extension;
use plotwright_core::{Error, Registry, cancel, limits};
use serde_json::Map;

use super::report;
use crate::cli::console;
use crate::cli::ladder_display::LadderDisplay;
use crate::cli::options::{Contesting, count, finite, variation};
use crate::workflows::folder::Destination;

/// Hold a tournament, or a live ladder that rates each save
#[derive(Args)]
#[command(after_help = "Running the same command with the same --out resumes it, and more --games extends it.

Examples:
  plotwright tournament examples/battle.ron
  plotwright tournament mine.rhai brawler tactician --games 200 --out cup
  plotwright tournament students/ --rules battle --budget 2000 --allow-bundled false --skip-broken --out cup
  plotwright tournament centrist connoisseur --opening 4
  plotwright tournament mine.rhai --vary width=1,2,4,8
  plotwright tournament mine.rhai brawler --live")]
pub struct Tournament {
    /// One tournament file; or scripts, bundled names, folders of entrants, `run:COMMAND` and `tbp:COMMAND`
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
    /// Enter the first script once for each value of a weight or search key; may be repeated
    #[arg(long, value_name = "KEY=A,B,..", value_parser = variation)]
    vary: Vec<Variation>,
    /// The results folder [default: a fresh one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only the Kth of N parts; `report` merges them
    #[arg(long, value_name = "K/N", value_parser = shard, conflicts_with = "live")]
    shard: Option<Shard>,
    /// Run until stopped, entering each save as a new version
    #[arg(long, conflicts_with = "cluster")]
    live: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contest: Contesting,
    #[command(flatten)]
    cup: Cup,
}

#[derive(Args)]
#[command(next_help_heading = "A cup of other people's scripts (see --budget too)")]
struct Cup {
    /// The heading of the results
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// A script forfeits a game in which its mean CPU time a move passes this; results then depend on the machine
    #[arg(long, value_name = "MS", value_parser = max_ms)]
    max_ms: Option<f64>,
    /// With false, a script that extends a bundled strategy does not load [default: true]
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    allow_bundled: Option<bool>,
    /// Go on without the entrants that do not load, and list them with the results
    #[arg(long)]
    skip_broken: bool,
    /// Take new, changed and removed entrants into --out, and play only the games that this needs
    #[arg(long)]
    update: bool,
}

impl Tournament {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let terms = self.terms(self.file(registry)?);
        let options = self.contest.options(registry)?;
        let tournament = crate::Tournament { terms, shard: self.shard, variations: self.vary.clone(), options };
        let destination = self.out.clone().map_or_else(|| Destination::Fresh(self.folder_name()), Destination::Folder);
        let (results, update) = if self.live {
            let mut display = LadderDisplay::new(self.json);
            (tournament.run_ladders(&destination, |snapshot, rules| display.show(snapshot, rules))?, None)
        } else {
            tournament.play_into(&destination)?
        };

        let folder = results.folder();
        let mut more = Map::from_iter([("folder".to_owned(), folder.to_string_lossy().into())]);
        more.extend(update.map(|update| ("update".to_owned(), update)));
        report::print(&results, self.json.then_some(more))?;
        let page = folder.join(Folder::REPORT);
        results.write_report(&page)?;
        console::notice(format_args!("report: {}", page.display()));
        if cancel::is_cancelled() && !self.live {
            bail!("interrupted; to go on, run the same command with `--out {}`", folder.display());
        }
        Ok(())
    }

    /// What the options leave open comes from the file.
    fn terms(&self, mut file: TournamentFile) -> TournamentFile {
        let Self { cup, .. } = self;
        // A file's number of games is for its schedule, and is too few for a ladder.
        file.games = self.games.or(file.games.filter(|_| !self.live));
        file.format = self.format.or(file.format);
        file.rounds = self.rounds.or(file.rounds);
        file.title = cup.title.clone().or(file.title);
        file.caps.max_ms = cup.max_ms.or(file.caps.max_ms);
        file.allow_bundled = cup.allow_bundled.or(file.allow_bundled);
        file.skip_broken |= cup.skip_broken;
        file.update |= cup.update;
        file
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
            bail!(Error::usage("give one tournament file, or strategies, but not both"));
        }
        let entries = self.entrants.iter().map(|path| EntrantSpec::new(path)).collect();
        Ok(TournamentFile { entries, ..TournamentFile::default() })
    }

    /// The name for a fresh results folder, if there is no `--out`.
    fn folder_name(&self) -> String {
        match self.file_path() {
            Some(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            None if self.live => "ladder".to_owned(),
            None => "tournament".to_owned(),
        }
    }
}

fn is_ron(path: &Path) -> bool {
    has_extension(path, "ron")
}

fn max_ms(text: &str) -> Result<f64, String> {
    checked_max_ms(finite(text)?)
}

fn format(text: &str) -> Result<Format, String> {
    let wanted = text.replace('-', "_");
    let found =
        Format::CHOICES.into_iter().find_map(|(name, format)| name.eq_ignore_ascii_case(&wanted).then_some(format));
    found.ok_or_else(|| format!("choose from {}", Format::CHOICES.map(|(name, _)| name).join(", ")))
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    });
    shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("write K/N with K from 1 to N, such as 2/8")
}
