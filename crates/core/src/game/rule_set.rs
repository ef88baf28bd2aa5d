//! A game under one set of rules.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::clock::Clock;
use super::info::GameInfo;
use super::learning::{LearningGoal, SideBySide};
use super::moves::Actor;
use super::position::Position;
use crate::text::Source;
use crate::text::ron::Field;
use crate::{Error, GameText, Interests, Key, Match, Objective, Result, Rng, Setup, Stream};

/// The option of a `GivenPosition` that names the moves that lead to it.
pub const MOVES_OPTION: &str = "moves";

pub trait RuleSet: Any + Send + Sync {
    fn info(&self) -> &Arc<GameInfo>;
    fn contest(&self) -> Contest;
    /// How many seats one match may have.
    fn seats(&self) -> RangeInclusive<usize>;
    fn start(&self, setup: &Setup) -> Box<dyn Match>;
    /// The position described, with the fewest seats.
    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>>;

    /// A copy with these fields changed.
    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>>;
    /// Every field, as commented lines of RON.
    fn fields(&self) -> String;

    /// If the game is a script.
    fn script(&self) -> Option<&dyn GameScript> {
        None
    }

    /// What the seats play for.
    fn objective(&self) -> &Objective {
        static ALONE: Objective = Objective::ALONE;
        &ALONE
    }

    /// The `cutoff` of a search that gives none, in a game whose unlikely lines are known to matter little.
    fn usual_cutoff(&self) -> Option<f64> {
        None
    }

    /// What a seat's view keeps from it that a rival, or the referee, knows already.
    fn secrets(&self) -> Secrets {
        Secrets::None
    }

    /// False if the same moves are sure to make the same game, whatever its seed.
    fn has_luck(&self) -> bool {
        true
    }

    /// What `score` counts.
    fn score_name(&self) -> &str {
        "score"
    }

    /// If `Match::advance` is a step of a clock rather than a turn.
    fn clock(&self) -> Option<Clock> {
        None
    }

    /// The limit, if no search can go past some depth.
    fn foresight(&self) -> Option<Foresight> {
        None
    }

    /// If every board is a square of cells.
    fn square(&self) -> Option<Square> {
        None
    }

    /// For a game with a `square`, to train tables that tell so many `ranks` apart.
    fn side_by_side(&self, _ranks: usize) -> Option<Box<dyn SideBySide>> {
        None
    }

    /// What a model learns unless its script says otherwise.
    fn usual_learning_goal(&self, has_rewards: bool) -> LearningGoal {
        if has_rewards && self.contest() == Contest::Race { LearningGoal::Reward } else { LearningGoal::Result }
    }

    /// The reason, if these rules never call one of the game's hooks.
    fn why_never_called(&self, _hook: &str) -> Option<&str> {
        None
    }

    /// Why a field of `turn` or of a rival, or a primitive, tells nothing under these rules.
    fn why_always_empty(&self, _name: &str) -> Option<&str> {
        None
    }

    /// Whether the sides share a match as partners, so that they always score alike.
    fn is_cooperative(&self) -> bool {
        self.contest() == Contest::Payoff && self.objective().interests == Interests::Shared
    }

    /// What to try when games reach the move cap.
    fn shorter_games(&self) -> Option<&str> {
        None
    }

    /// Whether these rules take one of `GameInfo::position_options`.
    fn has_use_for(&self, _option: &str) -> bool {
        true
    }

    /// Whether one of the keys of `GameInfo::key_bindings` does anything under these rules.
    fn heeds(&self, _key: Key) -> bool {
        true
    }

    /// Whether what was given in place of a board's file is a board in the game's own notation.
    fn is_pasted_board(&self, _text: &str) -> bool {
        false
    }

    /// A count of lines by the game's own convention, given its `GameInfo::perft_options`.
    fn own_perft(&self, _given: &GivenPosition) -> Option<Result<u64>> {
        None
    }

    /// A writer for one of `GameInfo::exports`.
    fn exporter(&self, _name: &str) -> Option<Box<dyn Exporter>> {
        None
    }
}

/// What only a game that is a script has.
pub trait GameScript {
    fn text(&self) -> &GameText;

    /// `RuleSet::fields`, with none changed.
    fn usual_fields(&self) -> String;

    /// Changes when the code behind one of its primitives does.
    fn fingerprint_of(&self, primitive: &str) -> String;

    /// Its first mistake in play. Positions cannot fail, so they end early instead, and no game that ends after this
    /// is set may count.
    fn fault(&self) -> Option<&Error>;

    /// What loading found, for the first who asks.
    fn take_warnings(&self) -> Vec<Error>;

    /// A copy that compiles nothing; `None` if it is one.
    fn interpreted(&self) -> Result<Option<Arc<dyn RuleSet>>>;

    /// Another text of the game, with the same fields changed. It has come through some random games.
    fn rewritten(&self, source: Source) -> Result<Arc<dyn RuleSet>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrets {
    None,
    /// The game can make up a whole position that fits a view.
    Guessed,
    /// It cannot, so nothing can look past a seat's own move.
    Kept,
}

/// Its rows and columns are what a `HookKind::Lines` hook is given, and its cells what `MoveBatch::fill_cells` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub side: usize,
    /// The primitive that gives the side.
    pub side_primitive: usize,
    /// The primitive whose cells each fit in a byte.
    pub byte_primitive: usize,
}

/// How sides are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    /// Each side plays the same seed alone, in every seat, and the higher score wins.
    Race,
    /// The sides share a match, and the last one standing wins.
    Survival,
    /// The sides share a match, and the higher payoff wins.
    Payoff,
}

impl Contest {
    /// Of a game that payoffs decide, with at most so many seats.
    pub fn of(objective: &Objective, seats: usize) -> Self {
        if objective.teams.count(seats) == 1 { Self::Race } else { Self::Payoff }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Foresight {
    /// How many of its own moves a seat can look ahead.
    pub moves: u32,
    pub reason: &'static str,
}

/// A position as a user describes it.
#[derive(Default)]
pub struct GivenPosition<'a> {
    pub board: Option<Source>,
    /// The game's own options that were given, by name. A flag's value is empty.
    pub options: BTreeMap<String, String>,
    /// For whatever is left out. `None` leaves that for chance to deal.
    pub seed: Option<u64>,
    /// Games are to start from it, so it may say more of their luck than a seat can see.
    pub starts_games: bool,
    /// Hears what the user should know of how the board was read.
    pub on_notice: Option<&'a dyn Fn(&str)>,
}

impl GivenPosition<'_> {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.get(name).map(String::as_str)
    }

    /// Lets chance act until a seat is to move, if there is a seed.
    pub fn deal(&self, position: &mut dyn Position, luck: &mut Rng) {
        while self.seed.is_some() && position.actor() == Actor::Chance {
            position.sample(luck);
        }
    }

    pub fn luck(&self) -> Rng {
        Rng::new(self.seed.unwrap_or(0), Stream::CHANCE, 0)
    }

    pub fn tell(&self, notice: &str) {
        if let Some(on_notice) = self.on_notice {
            on_notice(notice);
        }
    }
}

/// Writes one seat's game in a notation.
pub trait Exporter {
    /// Is shown the seat's view at the start, and after each turn or tick.
    fn add(&mut self, view: &dyn Position, seat: usize);
    fn finish(self: Box<Self>) -> String;
}
