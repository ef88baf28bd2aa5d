//! 2048, on boards from 2x2 to 8x8.

mod packed;
mod play;
mod primitives;
mod rules;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;

use std::sync::{Arc, LazyLock};

use self::play::Play;
use self::rules::rank_of;
use self::tiles::{General, Mechanics, Tiles};
use crate::game::solo::Solo;
use crate::game::{Contest, Example, GameInfo, Match, RuleSet, RuleTable, Setup};
use crate::text::Source;
use crate::text::ron::Field;
use crate::{Error, Result};

#[derive(Default)]
pub struct G2048(Arc<Mechanics>);

static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    let primitives = primitives::Table::<General>::ENTRIES.iter().map(|entry| entry.0).collect();
    Arc::new(GameInfo { name: "2048", primitives, turn_facts: &[], rival_facts: &[] })
});

impl RuleSet for G2048 {
    fn info(&self) -> Arc<GameInfo> {
        INFO.clone()
    }

    fn contest(&self) -> Contest {
        Contest::Race
    }

    fn start(&self, setup: Setup) -> Box<dyn Match> {
        Box::new(Solo::new(Play::new(self.0.clone(), setup.seed, None), &setup))
    }

    fn example(&self, example: &Example) -> Result<Box<dyn Match>> {
        if example.queue.is_some() || example.hold.is_some() {
            return Err(Error::input("2048 has no queue and no hold"));
        }
        let board = example.board.as_ref().map(|source| parse_board(source, self.0.rules.size)).transpose()?;
        Ok(Box::new(Solo::new(Play::new(self.0.clone(), example.seed, board), &example.setup())))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        Ok(Arc::new(Self(Arc::new(Mechanics::new(self.0.rules.changed(fields)?)))))
    }

    fn fields(&self) -> String {
        self.0.rules.written()
    }

    fn score_name(&self) -> &'static str {
        if self.0.rules.scores_max_tile { "largest tile" } else { "score" }
    }

    fn line_length(&self) -> Option<usize> {
        Some(self.0.rules.size)
    }

    fn shorter_games(&self) -> Option<&'static str> {
        Some("a smaller board, such as `--rule size=3`")
    }
}

/// Tile values between spaces or commas, top row first.
fn parse_board(source: &Source, size: usize) -> Result<General> {
    let complain = |part: &str, message: String| Error::input(message).at(source, source.span_of(part));
    let lines: Vec<&str> = source.text().lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() != size {
        let message = format!("the board has {} rows, and these rules have {size}", lines.len());
        return Err(complain(lines.last().unwrap_or(&source.text()), message).help("`--rule size=N` changes the size"));
    }
    let mut board = General::empty(size);
    for (row, line) in lines.into_iter().enumerate() {
        let cells: Vec<&str> =
            line.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|cell| !cell.is_empty()).collect();
        if cells.len() != size {
            return Err(complain(line, format!("a row has {size} cells, and this one has {}", cells.len()))
                .help("write 0 or `.` for an empty cell"));
        }
        for (column, cell) in cells.into_iter().enumerate().filter(|&(_, cell)| cell != "0" && cell != ".") {
            let rank = cell.parse().ok().and_then(rank_of);
            board = board.with(
                row,
                column,
                rank.ok_or_else(|| complain(cell, format!("`{cell}` is not a tile: 2, 4, 8, ...")))?,
            );
        }
    }
    Ok(board)
}
