//! Tetris as a `RuleSet`: its properties, how its matches are started, and its notations.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use fearless_simd::Level;
use plotwright_core::text::ron::Field;
use plotwright_core::{
    Clock, Contest, DepthLimit, Exporter, GameInfo, GivenPosition, JointMoves, Key, LearningGoal, Match, NamedText,
    Notation, Position, Properties, RIVAL_PREFIX, RegisteredGame, Result, RuleSet, RuleTable, Setup, Variant, Viewer,
    WrittenView,
};

use super::evaluation::batch::JointPlacements;
use super::info::INFO;
use super::modes::{Battle, Input, Lockstep, TetrisPosition, Timed, attack, placement_code_count};
use super::notation::{fumen, view};
use super::rules::{FRAMES_A_SECOND, Mode, Randomizer, TetrisRules};
use super::set_up;

const MOST_SEATS: usize = 8;

pub struct Tetris {
    pub rules: Arc<TetrisRules>,
    properties: Properties,
    /// The named rule sets. When a user changes `mode`, they supply the defaults for that mode's fields.
    named_sets: Arc<[NamedText]>,
}

impl Tetris {
    /// Describes the game to the registry. The first of `rule_sets` is the default.
    pub fn game(rule_sets: Vec<NamedText>) -> RegisteredGame {
        let blank = Arc::new(Self::new(TetrisRules::default(), rule_sets.clone().into()));
        RegisteredGame { blank, rule_sets, rules_for_people: Some("battle") }
    }

    fn new(rules: TetrisRules, named_sets: Arc<[NamedText]>) -> Self {
        let is_solo = rules.mode == Mode::Drops;
        let reason = "a search stops at the last piece known; `previews` adds more, and the search key `unknown` \
                      looks past them";
        let properties = Properties {
            seats: if is_solo { 1..=1 } else { 1..=MOST_SEATS },
            contest: if is_solo { Contest::Race } else { Contest::Survival },
            clock: match rules.mode {
                Mode::Drops | Mode::Turns => None,
                Mode::Ticks => Some(Clock { step_name: "tick", step: Duration::from_millis(33), tapes_keys: true }),
                Mode::Timed => Some(Clock {
                    step_name: "frame",
                    step: Duration::from_secs(1) / FRAMES_A_SECOND,
                    tapes_keys: false,
                }),
            },
            depth_limit: Some(DepthLimit { moves: rules.previews + 1, reason }),
            // In solo play, lines come from staying alive, so training aims at survival.
            goal_with_rewards: if is_solo { LearningGoal::Survival } else { LearningGoal::Reward },
            score_name: rules.score_name().into(),
            shorter_games: Some("a lower board, such as `--rule height=10`"),
            ..Properties::SOLO_SURVIVAL
        };
        Self { rules: Arc::new(rules), properties, named_sets }
    }
}

impl RuleSet for Tetris {
    fn joint_moves(&self) -> Option<Box<dyn JointMoves>> {
        Some(Box::new(JointPlacements::new(self.rules.clone(), Level::new())))
    }

    fn info(&self) -> &Arc<GameInfo> {
        &INFO
    }

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn action_count(&self) -> Result<usize> {
        Ok(placement_code_count(&self.rules))
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Match>> {
        // Each match gets its own copy, so that threads do not contend for one reference count.
        let rules = Arc::new(TetrisRules::clone(&self.rules));
        Ok(match self.rules.mode {
            Mode::Ticks => Box::new(Battle::new(rules, setup)),
            Mode::Timed => Box::new(Timed::new(rules, setup)),
            Mode::Drops | Mode::Turns => Box::new(Lockstep::new(rules, setup)),
        })
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        Ok(Box::new(set_up::position(&self.rules, given)?))
    }

    fn position_of(&self, written: &WrittenView, viewer: Viewer) -> Result<Box<dyn Position>> {
        Ok(Box::new(view::read(written, viewer, &self.rules)?))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        Ok(Arc::new(Self::new(self.rules.with(fields, &self.named_sets)?, self.named_sets.clone())))
    }

    fn notation(&self) -> &dyn Notation {
        self
    }

    fn variant(&self) -> &dyn Variant {
        self
    }

    fn fields(&self) -> String {
        self.rules.written()
    }
}

impl Variant for Tetris {
    fn why_never_called(&self, hook: &str) -> Option<&str> {
        let is_idle = hook == attack::HOOK && self.rules.mode != Mode::Ticks;
        is_idle.then_some("only rules that bank their attack, such as `battle`, ask where to send it")
    }

    fn why_always_empty(&self, name: &str) -> Option<&str> {
        Some(match (name, self.rules.mode) {
            ("incoming" | "rivals", Mode::Drops) => "these rules are played alone",
            ("incoming" | "rivals", _) if self.rules.hides_incoming() => "add `--rule show_incoming=true` to show it",
            ("incoming", Mode::Ticks) => "an attack lands as it is sent; what a rival could send is its `bank`",
            ("bank", mode) if mode != Mode::Ticks => "only rules such as `battle` bank their attack",
            ("frame", _) if !self.rules.is_timed() => "only timed rules, such as `tetrio`, count frames",
            _ => return None,
        })
    }

    fn has_use_for(&self, option: &str) -> bool {
        let rules = &self.rules;
        if let Some(of_rival) = option.strip_prefix(RIVAL_PREFIX) {
            return rules.mode != Mode::Drops && self.has_use_for(of_rival);
        }
        match option {
            "board" | "queue" | "score" | "moves-made" => true,
            "hold" => rules.hold,
            "bag" => rules.randomizer != Randomizer::Uniform,
            "seat" => rules.mode != Mode::Drops,
            "bank" | "level" | "falling" | "hold-used" => rules.mode == Mode::Ticks,
            "frame" | "opener" => rules.is_timed(),
            "solid" => rules.has_spins() && rules.solid_rise,
            _ => rules.has_spins(),
        }
    }

    fn uses_key(&self, key: Key) -> bool {
        match Input::from_key(key) {
            Some(Input::Hold) => self.rules.hold,
            Some(Input::HalfTurn) => self.rules.half_turns,
            Some(Input::Down) => self.rules.mode != Mode::Drops,
            input => input.is_some(),
        }
    }
}

impl Notation for Tetris {
    fn is_pasted_board(&self, text: &str) -> bool {
        fumen::starts_in(text)
    }

    fn own_perft(&self, given: &GivenPosition) -> Option<Result<u64>> {
        Some(set_up::count_placements(&self.rules, given.option("queue")?, given))
    }

    fn exporter(&self, name: &str) -> Option<Box<dyn Exporter>> {
        if name == "fumen" { Some(Box::new(FumenExporter::default())) } else { None }
    }
}

/// Exports a game as a fumen with one page for each piece.
#[derive(Default)]
struct FumenExporter {
    writer: fumen::Writer,
    pages: u64,
}

impl Exporter for FumenExporter {
    fn add(&mut self, view: &dyn Position, seat: usize) {
        let Some(position) = (view as &dyn Any).downcast_ref::<TetrisPosition>() else { return };
        let well = &position.wells[seat];
        if well.moves >= self.pages {
            self.writer.add_page(&well.colours);
            self.pages += 1;
        }
    }

    fn finish(self: Box<Self>) -> String {
        self.writer.finish()
    }
}
