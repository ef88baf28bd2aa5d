//! A game under one set of rules, and the optional capabilities that only some games have.

use std::any::Any;
use std::sync::Arc;

use super::given_position::GivenPosition;
use super::info::GameInfo;
use super::learning::SideBySide;
use super::position::Position;
use super::properties::Properties;
use crate::text::Source;
use crate::text::ron::Field;
use crate::{Error, GameText, Key, Match, Result, Setup};

pub trait RuleSet: Any + Send + Sync {
    /// What the game declares whatever its rules, such as its primitives.
    fn info(&self) -> &Arc<GameInfo>;

    fn properties(&self) -> &Properties;

    /// Every seat's `Action` is below this number. The error says what to declare, if the game cannot tell.
    fn action_count(&self) -> Result<usize>;

    fn start(&self, setup: &Setup) -> Result<Box<dyn Match>>;

    /// The position described, with the fewest seats.
    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>>;

    /// A copy with these fields changed.
    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>>;

    /// Every field, as commented lines of RON.
    fn fields(&self) -> String;

    /// `Some` if the game is a script.
    fn script(&self) -> Option<&dyn GameScript> {
        None
    }

    fn notation(&self) -> &dyn Notation {
        &Plain
    }

    fn variant(&self) -> &dyn Variant {
        &Plain
    }

    /// For a game with a `square`: many solo games in one batch, to train tables that tell so many `ranks` apart.
    fn side_by_side(&self, _ranks: usize) -> Option<Box<dyn SideBySide>> {
        None
    }
}

/// A game with no notation of its own, and whose rules all use everything that it declares.
struct Plain;

impl Notation for Plain {}

impl Variant for Plain {}

/// The conventions of a game's own community, such as fumen in Tetris.
pub trait Notation {
    /// Whether what a user gave in place of a board's file is itself a board in this notation.
    fn is_pasted_board(&self, _text: &str) -> bool {
        false
    }

    /// A count of move sequences by the game's own convention, given its `GameInfo::perft_options`.
    fn own_perft(&self, _given: &GivenPosition) -> Option<Result<u64>> {
        None
    }

    /// A writer for one of `GameInfo::exports`.
    fn exporter(&self, _name: &str) -> Option<Box<dyn Exporter>> {
        None
    }
}

/// Which parts of the `GameInfo` these rules leave unused, in a game with variants as different as Tetris's.
pub trait Variant {
    /// The reason, if these rules never call one of the game's hooks.
    fn why_never_called(&self, _hook: &str) -> Option<&str> {
        None
    }

    /// The reason, if a primitive, or a field of `turn` or of a rival, is always empty under these rules.
    fn why_always_empty(&self, _name: &str) -> Option<&str> {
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
}

/// What only a game that is a script has.
pub trait GameScript {
    fn text(&self) -> &GameText;

    /// `RuleSet::fields`, with none changed.
    fn usual_fields(&self) -> String;

    /// Changes when the code behind one of its primitives does.
    fn fingerprint_of(&self, primitive: &str) -> String;

    /// What loading found, for the first who asks.
    fn take_warnings(&self) -> Vec<Error>;

    /// A copy that compiles nothing; `None` if it is one.
    fn interpreted(&self) -> Result<Option<Arc<dyn RuleSet>>>;

    /// Another text of the game, with the same fields changed. It has come through some random games.
    fn rewritten(&self, source: Source) -> Result<Arc<dyn RuleSet>>;
}

/// Writes one seat's game in a notation.
pub trait Exporter {
    /// Is shown the seat's view at the start, and after each turn or tick.
    fn add(&mut self, view: &dyn Position, seat: usize);
    fn finish(self: Box<Self>) -> String;
}
