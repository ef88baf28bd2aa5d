//! 2048, on boards from 2x2 to 8x8.

mod diagram;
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
use self::tiles::{General, Mechanics};
use crate::game::solo::Solo;
use crate::game::{Contest, Example, GameInfo, Match, RuleSet, RuleTable, Setup};
use crate::text::ron::Field;
use crate::{Error, Result};

#[derive(Default)]
pub struct G2048(Arc<Mechanics>);

static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    let primitives = primitives::Table::<General>::ENTRIES.iter().map(|entry| entry.0).collect();
    Arc::new(GameInfo {
        name: "2048",
        primitives,
        turn_facts: &[],
        rival_facts: &[],
        blind_for_rivals: &[],
        synonyms: primitives::SYNONYMS,
    })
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
        let read = |source| diagram::read(source, self.0.rules.size, |notice| example.tell(notice));
        let board = example.board.as_ref().map(read).transpose()?;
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
