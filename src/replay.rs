//! One recorded game.

use std::fmt;

use plotwright_arena::{MatchConfig, MatchRunner};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::threads::with_large_stack;
use plotwright_ui::format::{result_word, side_by_side};
#[cfg(feature = "pages")]
use plotwright_ui::picture::Film;
use serde_json::{Value, json};

use crate::{PlayedMove, Record, Result};

/// A recorded game, from [`Results::replay`](crate::Results::replay) or
/// [`PlaySummary::replay`](crate::PlaySummary::replay). It displays as its last boards and its result.
///
/// # Errors
/// Each method plays the game again, and fails if the game's own rules do.
#[derive(Clone)]
pub struct Replay {
    pub(crate) config: MatchConfig,
    pub(crate) record: Record,
}

impl Replay {
    /// The game's seed and result.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Every move of every seat and of chance, in order.
    pub fn moves(&self) -> Result<Vec<PlayedMove>> {
        with_large_stack(|| PlayedMove::all_in(&self.config, &self.record))
    }

    /// The game as `plotwright replay --json` prints it.
    pub fn json(&self) -> Result<Value> {
        let Record { game, seed, sides, .. } = &self.record;
        let side = |side: &crate::Side| {
            let crate::Side { name, place, score, moves, end, fault, .. } = side;
            json!({ "name": name, "place": place, "score": score, "moves": moves, "end": end, "fault": fault })
        };
        let sides: Value = sides.iter().map(side).collect();
        let rules = self.config.rules.to_string();
        Ok(json!({ "game": game, "seed": seed, "rules": rules, "sides": sides, "moves": self.moves()? }))
    }

    /// An HTML page that plays the game back, and needs no network.
    #[cfg(feature = "pages")]
    pub fn html(&self) -> Result<String> {
        with_large_stack(|| plotwright_ui::web::replay_page(&self.config, &self.record, &self.to_string()))
    }

    /// A picture of the game after `at` moves or ticks, or at its end, as an SVG document.
    #[cfg(feature = "pages")]
    pub fn svg(&self, at: Option<u64>) -> Result<String> {
        with_large_stack(|| Film::new(&self.config, &self.record)?.svg(at))
    }

    /// The game as an animated GIF of at most 500 frames: those from move or tick `from` on, or else the last ones.
    #[cfg(feature = "pages")]
    pub fn gif(&self, from: Option<u64>) -> Result<Vec<u8>> {
        with_large_stack(|| Ok(Film::new(&self.config, &self.record)?.gif(from)?.gif))
    }

    fn last_boards(&self) -> Result<Vec<String>> {
        let mut runner = MatchRunner::replay(&self.config, self.record.seed, &self.record.sides)?;
        runner.finish(|_| true)?;
        Ok(side_by_side(&Vec::from_iter(runner.panels()?.iter().map(|panel| panel.grid.lines()))))
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boards = with_large_stack(|| self.last_boards()).unwrap_or_else(|error| vec![format!("error: {error}")]);
        boards.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        let sides = &self.record.sides;
        for (seat, side) in sides.iter().enumerate() {
            let result = result_word(sides, seat);
            let (score, moves) = (grouped(side.score), counted(side.moves, "move"));
            writeln!(f, "{}: {result}, with {score} after {moves}", printable(&side.name))?;
        }
        Ok(())
    }
}
