use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use plotwright_arena::{MatchConfig, MatchRunner, Record, Results};
use plotwright_core::text::grouped;
use plotwright_core::{Error, Registry};
use plotwright_files::{protect_input, stored};
use plotwright_ui::format::step_name;
use plotwright_ui::picture::{Animation, Film};
use plotwright_ui::terminal;

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::workflows::options::check_game_options;

/// Step through a stored game, or save it as a picture or a page
#[derive(Args)]
#[command(after_help = "Keys: space pauses, left and right step, up and down leap, home and end jump, q quits.

Examples:
  plotwright replay cup 17
  plotwright replay cup 17 --gif win.gif
  plotwright replay cup 17 --at 20 --svg move20.svg
  plotwright replay cup 17 --json
  plotwright replay cup 17 --fumen")]
pub struct Replay {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's number, from 1
    game: u64,
    /// Start paused after this many moves, or ticks in a battle, or frames under timed rules
    #[arg(long, value_name = "N")]
    at: Option<u64>,
    /// Print the result, and every move of every seat and of chance, as one JSON object
    #[arg(long, conflicts_with = "at")]
    json: bool,
    /// Write the game as an animated GIF: from --at on, or else its last 500 frames
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    gif: Option<PathBuf>,
    /// Write the position at --at, or else the last one, as an SVG picture
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    svg: Option<PathBuf>,
    /// Write a page that plays the game back, and needs no network
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "at"])]
    html: Option<PathBuf>,
}

impl Replay {
    pub fn run(self, registry: &Registry, exports: GivenOptions) -> Result<()> {
        let results = Results::open(std::slice::from_ref(&self.folder), registry)?;
        let record = results.game(self.game)?;
        for path in [&self.gif, &self.svg, &self.html].into_iter().flatten() {
            results.protect(path).and_then(|()| protect_input(path))?;
        }
        let config = results.config;
        check_game_options(&exports, &config.rules.info().exports, config.rules.info())?;
        if self.gif.is_some() || self.svg.is_some() || self.html.is_some() {
            if let Some(notation) = exports.keys().next() {
                bail!(Error::usage(format!("give `--{notation}` or a file to write, but not both")));
            }
            return self.write_files(crate::Replay { config, record });
        }
        if self.json {
            if let Some(notation) = exports.keys().next() {
                bail!(Error::usage(format!("give `--json` or `--{notation}`, but not both")));
            }
            return console::print_json(&crate::Replay { config, record }.json()?);
        }
        if let Some(notation) = exports.keys().next() {
            return console::print(export(&config, &record, notation)?);
        }
        let mut show = terminal::Replay::new(config, record)?;
        if !terminal::is_available() {
            show.seek(self.at.unwrap_or(u64::MAX))?;
            return console::print(show.plain_text());
        }
        if let Some(position) = self.at {
            show.pause_at(position);
        }
        console::listen_for_interrupt()?;
        Ok(terminal::run(show)?)
    }

    fn write_files(&self, replay: crate::Replay) -> Result<()> {
        let film = Film::new(&replay.config, &replay.record)?;
        if let Some(path) = &self.gif {
            let Animation { gif, steps } = film.gif(self.at)?;
            let [first, last, all] = [*steps.start(), *steps.end(), film.steps].map(grouped);
            let part =
                format!(", with {}s {first} to {last} of {all}; `--at` picks the first", step_name(&replay.config));
            write(path, &gif, if steps == (0..=film.steps) { "" } else { &part })?;
        }
        if let Some(path) = &self.svg {
            write(path, film.svg(self.at)?.as_bytes(), "")?;
        }
        if let Some(path) = &self.html {
            write(path, replay.html()?.as_bytes(), "")?;
        }
        Ok(())
    }
}

fn write(path: &Path, bytes: &[u8], remark: &str) -> Result<()> {
    stored::replace(path, bytes)?;
    console::print(format!("Wrote {}{remark}\n", path.display()))
}

/// The game in the given notation, as one line of text for each side.
fn export(config: &MatchConfig, record: &Record, notation: &str) -> Result<String> {
    let exporter =
        || config.rules.set.notation().exporter(notation).with_context(|| format!("cannot write `{notation}`"));
    let mut exporters = record.sides.iter().map(|_| exporter()).collect::<Result<Vec<_>>>()?;
    let mut runner = MatchRunner::replay(config, record.seed, &record.sides)?;
    loop {
        for (seat, exporter) in exporters.iter_mut().enumerate() {
            let view = runner.view(seat)?;
            exporter.add(&*view.position, view.seat);
        }
        if runner.is_over() {
            return Ok(exporters.into_iter().map(|exporter| exporter.finish() + "\n").collect());
        }
        runner.advance()?;
    }
}
