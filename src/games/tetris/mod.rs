//! Tetris on column bitboards: `classic`, `battle` and `guideline`.

mod batch;
mod battle;
mod board;
mod cursor;
mod diagram;
mod field;
pub mod fumen;
mod kernels;
mod movegen;
pub mod notation;
mod patterns;
mod perft;
mod piece;
mod position;
mod primitives;
mod route;
mod rules;
#[cfg(test)]
mod tests;
mod ticks;
mod tree;
mod turns;
mod well;

use std::sync::{Arc, LazyLock};

pub use board::{CEILING, WIDTH};
pub use diagram::Diagram;
pub use perft::perft;
pub use piece::{Location, Piece, Placement, Spin};
pub use rules::{MAX_PREVIEWS, Mode, Randomizer, Rules};
pub use turns::Lockstep;
pub use well::{Colours, GARBAGE, Well};

use crate::game::{Contest, Example, GameInfo, Match, RuleSet, RuleTable, Setup};
use crate::text::ron::Field;
use crate::{Error, Result};

#[derive(Default)]
pub struct Tetris(pub Arc<Rules>);

static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    let primitives = primitives::TABLE.iter().map(|entry| entry.0).collect();
    Arc::new(GameInfo {
        name: "tetris",
        primitives,
        turn_facts: field::TURN_FACTS,
        rival_facts: field::RIVAL_FACTS,
        blind_for_rivals: &["pieces_to_t"],
        synonyms: primitives::SYNONYMS,
    })
});

impl Tetris {
    fn set_up(&self, well: &mut Well, mut diagram: Diagram, example: &Example) {
        well.set_colours(diagram.colours);
        if !diagram.queue.is_empty() {
            diagram.queue.truncate(MAX_PREVIEWS as usize + 1);
            well.queue = diagram.queue;
        }
        if self.0.hold {
            well.position.hold = diagram.hold;
        } else if diagram.hold.is_some() {
            diagram.notices.push("these rules have no hold, so the quiz's held piece is left out".to_owned());
        }
        for notice in diagram.notices {
            example.tell(&notice);
        }
    }
}

impl RuleSet for Tetris {
    fn info(&self) -> Arc<GameInfo> {
        INFO.clone()
    }

    fn contest(&self) -> Contest {
        if self.0.mode == Mode::Drops { Contest::Race } else { Contest::Fight { seats: 8 } }
    }

    fn start(&self, setup: Setup) -> Box<dyn Match> {
        match self.0.mode {
            Mode::Ticks => Box::new(battle::Battle::new(self.0.clone(), &setup)),
            Mode::Drops | Mode::Turns => Box::new(Lockstep::new(self.0.clone(), &setup)),
        }
    }

    fn example(&self, example: &Example) -> Result<Box<dyn Match>> {
        // One decision has no clock, so a game of turns serves for every mode.
        let mut game = Lockstep::new(self.0.clone(), &example.setup());
        let well = &mut game.field.wells[0];
        if let Some(board) = &example.board {
            let rows = if self.0.mode == Mode::Drops { self.0.height } else { CEILING };
            self.set_up(well, Diagram::read(board, rows)?, example);
        }
        if let Some(queue) = &example.queue {
            well.queue = notation::parse_queue(queue)?;
            if !(1..=MAX_PREVIEWS as usize + 1).contains(&well.queue.len()) {
                return Err(Error::input(format!("a queue has 1 to {} pieces", MAX_PREVIEWS + 1)));
            }
        }
        if let Some(hold) = &example.hold {
            well.position.hold = match notation::parse_queue(hold)?[..] {
                _ if !self.0.hold => {
                    return Err(Error::input("these rules have no hold").help("add `--rule hold=true`"));
                }
                [piece] => Some(piece),
                _ => return Err(Error::input("the hold takes one piece")),
            };
        }
        Ok(Box::new(game))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        let mut rules = self.0.changed(fields)?;
        if rules.mode != self.0.mode {
            rules = self.0.in_mode(rules.mode)?.changed(fields)?;
        }
        let culprit = fields.iter().rfind(|field| ["hold", "previews"].contains(&field.name.as_str()));
        match culprit.filter(|_| rules.hold && rules.previews == 0) {
            Some(field) => {
                Err(field.error("`hold` needs `previews` of at least 1, to show what an empty hold brings in"))
            }
            None => Ok(Arc::new(Self(Arc::new(rules)))),
        }
    }

    fn fields(&self) -> String {
        self.0.written()
    }

    fn score_name(&self) -> &'static str {
        if self.0.mode == Mode::Turns { "attack" } else { "lines" }
    }

    fn has_clock(&self) -> bool {
        self.0.mode == Mode::Ticks
    }

    fn asks_for_attacks(&self) -> bool {
        self.0.mode == Mode::Ticks
    }

    fn moves_known(&self) -> Option<u32> {
        Some(self.0.previews + 1)
    }

    fn shorter_games(&self) -> Option<&'static str> {
        Some("a lower board, such as `--rule height=10`")
    }
}
