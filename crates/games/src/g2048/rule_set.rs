//! 2048 as a `RuleSet`: its description for scripts and commands, and how its games are started.

use std::sync::{Arc, LazyLock};

use plotwright_core::text::ron::Field;
use plotwright_core::{
    BatchedGames, End, GameHook, GameInfo, GameOption, GivenPosition, HookKind, InputMode, JointMoves, Key, KeyBinding,
    Match, Move, NamedText, Position, Primitive, Properties, Referee, RegisteredGame, Result, Rng, RuleSet, RuleTable,
    Setup, Square, Statistic, ValueType, Viewer, WrittenView,
};

use super::joint::JointSlides;
use super::primitives::{Primitives, RANK, SIZE, SYNONYMS};
use super::{ByteBoard, Mechanics, TilePosition, diagram, side_by_side};

/// The key for each direction, in the order of `DIRECTIONS`.
const ARROWS: [Key; 4] = [Key::Up, Key::Down, Key::Left, Key::Right];

pub struct G2048 {
    pub mechanics: Arc<Mechanics>,
    properties: Properties,
}

impl G2048 {
    /// Describes the game to the registry. The first of `rule_sets` is the default.
    pub fn game(rule_sets: Vec<NamedText>) -> RegisteredGame {
        RegisteredGame { blank: Arc::new(Self::new(Mechanics::default())), rule_sets, rules_for_people: None }
    }

    fn new(mechanics: Mechanics) -> Self {
        let properties = Properties {
            square: Some(Square { side: mechanics.rules.size, side_primitive: SIZE, byte_primitive: RANK }),
            usual_cutoff: Some(0.0001),
            score_name: if mechanics.rules.scores_max_tile { "largest tile" } else { "score" }.into(),
            shorter_games: Some("a smaller board, such as `--rule size=3`"),
            ..Properties::SOLO_SURVIVAL
        };
        Self { mechanics: Arc::new(mechanics), properties }
    }
}

static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    let help = "The `line` hook summed over rows and columns; its weight is 1 unless given";
    let lines = HookKind::Lines { total: Primitive::board("line_total", ValueType::Float, help), place: 6 };
    Arc::new(GameInfo {
        name: "2048".to_owned(),
        primitives: Primitives::<ByteBoard>::ENTRIES.iter().map(|entry| entry.primitive.clone()).collect(),
        synonyms: SYNONYMS.to_vec(),
        hooks: vec![GameHook { name: "line", kind: lines }],
        progress_options: vec![GameOption::SCORE, GameOption::MOVES_MADE],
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

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn action_count(&self) -> Result<usize> {
        Ok(ARROWS.len())
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Match>> {
        let position = match &setup.start {
            Some(given) => given.fork(),
            None => Box::new(TilePosition::start(self.mechanics.clone())),
        };
        let luck = Rng::seeded(setup.seed);
        Ok(Box::new(Referee::new(position, luck, setup, InputMode::Direct(slide_for), End::Lost)?))
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        let mut position = match &given.board {
            Some(source) => {
                let board = diagram::read(source, self.mechanics.rules.size, |notice| given.tell(notice))?;
                TilePosition::at(self.mechanics.clone(), board)
            }
            None => TilePosition::start(self.mechanics.clone()),
        };
        given.deal(&mut position, &mut given.luck())?;
        position.merged = given.count(GameOption::SCORE.name, GameOption::HIGHEST_COUNT)?;
        position.moves = given.count(GameOption::MOVES_MADE.name, GameOption::HIGHEST_COUNT)?;
        Ok(Box::new(position))
    }

    fn position_of(&self, written: &WrittenView, _viewer: Viewer) -> Result<Box<dyn Position>> {
        Ok(Box::new(TilePosition::of_view(self.mechanics.clone(), written)?))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        let rules = self.mechanics.rules.changed(fields)?;
        Ok(Arc::new(Self::new(Mechanics::new(rules))))
    }

    fn fields(&self) -> String {
        self.mechanics.rules.written()
    }

    fn joint_moves(&self) -> Option<Box<dyn JointMoves>> {
        Some(Box::new(JointSlides::new(&self.mechanics)))
    }

    fn side_by_side(&self, ranks: usize) -> Option<Box<dyn BatchedGames>> {
        Some(side_by_side::games(&self.mechanics, ranks))
    }
}
