use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::console;
use crate::arena::{MatchConfig, MatchRunner, Record, Results};
use crate::games::tetris::{Well, fumen};
use crate::view::{replay, terminal};

/// Step through a stored game
#[derive(Args)]
#[command(after_help = "Keys: space pauses, left and right step, up and down leap, home and end jump, q quits.

Examples:
  plotwright replay cup 17
  plotwright replay cup 17 --fumen")]
pub struct Replay {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's number, from 1
    game: u64,
    /// Start paused after this many moves, or ticks in a battle
    #[arg(long, value_name = "N")]
    at: Option<u64>,
    /// Print each side's game as a fumen, a page a piece
    #[arg(long)]
    fumen: bool,
}

impl Replay {
    pub fn run(self) -> Result<()> {
        let results = Results::open(&[self.folder])?;
        let (record, config) = (results.game(self.game)?, results.config);
        if self.fumen {
            return console::print(fumens(&config, &record)?);
        }
        let mut show = replay::Replay::new(config, record);
        if !terminal::is_available() {
            show.seek(self.at.unwrap_or(u64::MAX));
            return console::print(show.plain_text());
        }
        self.at.iter().for_each(|&at| show.pause_at(at));
        console::listen_for_interrupt()?;
        Ok(terminal::run(move || show)?)
    }
}

/// A line for each seat.
fn fumens(config: &MatchConfig, record: &Record) -> Result<String> {
    if config.rules.game() != "tetris" {
        bail!("a fumen shows Tetris, and this game is {}", config.rules.game());
    }
    let mut runner = MatchRunner::replay(config, record.seed, &record.sides);
    let mut writers: Vec<fumen::Writer> = record.sides.iter().map(|_| fumen::Writer::default()).collect();
    let mut pages = vec![0; writers.len()];
    loop {
        for (seat, writer) in writers.iter_mut().enumerate() {
            runner.with_turn(seat, |turn| {
                if let Some(well) = turn.position().downcast_ref::<Well>()
                    && well.moves >= pages[seat]
                {
                    writer.add_page(&well.colours);
                    pages[seat] += 1;
                }
            });
        }
        if runner.is_over() {
            return Ok(writers.into_iter().map(|writer| writer.finish() + "\n").collect());
        }
        runner.advance();
    }
}
