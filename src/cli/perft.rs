use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::console;
use super::explain::board_source;
use crate::games::tetris::{self, CEILING, Diagram, notation};
use crate::view::figure;

/// Each piece multiplies the work by about twenty, and eight take minutes.
const MOST_PIECES: usize = 10;

/// Count the ways to place a queue of pieces, to check the move generator
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright perft --queue IOLJS
  plotwright perft --queue T --board slot.txt --spins")]
pub struct Perft {
    /// The pieces, in order
    #[arg(long, value_name = "TIO")]
    queue: String,
    /// A board file, top row first, or a fumen [default: empty]
    #[arg(long, value_name = "FILE|FUMEN")]
    board: Option<PathBuf>,
    /// Count a T placement once for each kind of spin that can end in it
    #[arg(long)]
    spins: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        let queue = notation::parse_queue(&self.queue)?;
        if !(1..=MOST_PIECES).contains(&queue.len()) {
            bail!("`--queue` takes 1 to {MOST_PIECES} pieces, not {}", queue.len());
        }
        let diagram = match &self.board {
            Some(board) => Diagram::read(&board_source(board)?, CEILING)?,
            None => Diagram::default(),
        };
        for notice in &diagram.notices {
            console::note(notice);
        }
        let started = Instant::now();
        let count = tetris::perft(&notation::board(&diagram.colours), &queue, self.spins);
        let seconds = started.elapsed().as_secs_f64();
        if self.json {
            return console::print_json(&json!({ "count": count, "seconds": seconds }));
        }
        console::notice(format_args!(
            "{} s, {} leaves a second",
            figure(seconds),
            figure(count as f64 / seconds.max(1e-9))
        ));
        console::print(format!("{count}\n"))
    }
}
