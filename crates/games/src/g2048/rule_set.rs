//! What 2048 declares, and how its games begin.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use plotwright_core::text::ron::Field;
use plotwright_core::{
    Contest, GameHook, GameInfo, GivenPosition, HookKind, Key, KeyBinding, LearningGoal, Match, Move, Position,
    Primitive, Referee, Result, Rng, RuleSet, RuleTable, Setup, SideBySide, Square, Statistic, Steering, Stream,
    ValueType,
};

use super::general::General;
use super::mechanics::Mechanics;
use super::position::TilePosition;
use super::primitives::{RANK, SIZE, SYNONYMS, Table};
use super::{diagram, side_by_side};

/// In the order of `DIRECTIONS`.
const ARROWS: [Key; 4] = [Key::Up, Key::Down, Key::Left, Key::Right];

#[derive(Default)]
pub struct G2048(pub Arc<Mechanics>);

static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    let help = "The `line` hook summed over rows and columns; its weight is 1 unless given";
    let lines = HookKind::Lines { total: Primitive::board("line_total", ValueType::Float, help), place: 6 };
    Arc::new(GameInfo {
        name: "2048".to_owned(),
        primitives: Table::<General>::ENTRIES.iter().map(|entry| entry.primitive.clone()).collect(),
        synonyms: SYNONYMS.to_vec(),
        hooks: vec![GameHook { name: "line", kind: lines }],
        glossary: vec![("line", "The worth of one row or column. Their sum is `board.line_total`.")],
        key_bindings: vec![KeyBinding { keys: &ARROWS, label: "arrows", action: "slide" }],
        statistics: vec![Statistic::Reached { detail: "max_tile" }],
        ..GameInfo::default()
    })
});

fn slide_for(key: Key) -> Option<Move> {
    ARROWS.iter().position(|&arrow| arrow == key).map(|direction| Move(direction as u32))
}

impl RuleSet for G2048 {
    fn info(&self) -> &Arc<GameInfo> {
        &INFO
    }

    fn contest(&self) -> Contest {
        Contest::Race
    }

    fn seats(&self) -> RangeInclusive<usize> {
        1..=1
    }

    fn start(&self, setup: &Setup) -> Box<dyn Match> {
        let position = match &setup.start {
            Some(given) => given.fork(),
            None => Box::new(TilePosition::start(self.0.clone())),
        };
        let luck = Rng::new(setup.seed, Stream::CHANCE, 0);
        Box::new(Referee::new(position, luck, setup, Steering::Direct(slide_for)))
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        if let Some(source) = &given.board {
            let board = diagram::read(source, self.0.rules.size, |notice| given.tell(notice))?;
            return Ok(Box::new(TilePosition::at(self.0.clone(), board)));
        }
        let mut position = TilePosition::start(self.0.clone());
        given.deal(&mut position, &mut given.luck());
        Ok(Box::new(position))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        let rules = self.0.rules.changed(fields)?;
        Ok(Arc::new(Self(Arc::new(Mechanics::new(rules)))))
    }

    fn fields(&self) -> String {
        self.0.rules.written()
    }

    fn score_name(&self) -> &str {
        if self.0.rules.scores_max_tile { "largest tile" } else { "score" }
    }

    fn usual_cutoff(&self) -> Option<f64> {
        Some(0.0001)
    }

    fn square(&self) -> Option<Square> {
        Some(Square { side: self.0.rules.size, side_primitive: SIZE, byte_primitive: RANK })
    }

    fn side_by_side(&self, ranks: usize) -> Option<Box<dyn SideBySide>> {
        Some(side_by_side::games(&self.0, ranks))
    }

    fn usual_learning_goal(&self, has_rewards: bool) -> LearningGoal {
        if has_rewards { LearningGoal::Reward } else { LearningGoal::Survival }
    }

    fn shorter_games(&self) -> Option<&str> {
        Some("a smaller board, such as `--rule size=3`")
    }
}
