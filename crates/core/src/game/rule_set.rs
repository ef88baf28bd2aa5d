//! A game under one set of rules, and the optional capabilities that only some games have.

use std::any::Any;
use std::sync::Arc;

use super::given_position::GivenPosition;
use super::info::GameInfo;
use super::learning::BatchedGames;
use super::position::Position;
use super::properties::Properties;
use super::written_view::{Viewer, WrittenView};
use crate::text::ron::Field;
use crate::{Error, GameText, JointMoves, Key, Match, Result, Setup};

/// A game under one set of rules. It starts matches and sets up positions.
pub trait RuleSet: Any + Send + Sync {
    /// The declarations that all of the game's rule sets share, such as its primitives.
    fn info(&self) -> &Arc<GameInfo>;

    fn properties(&self) -> &Properties;

    /// An upper bound on every seat's `Action` numbers. If the game cannot tell, the error says what it must declare.
    fn action_count(&self) -> Result<usize>;

    /// The symmetries that the game declares, apart from the identity.
    fn symmetries(&self) -> Vec<crate::Symmetry> {
        Vec::new()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Match>>;

    /// Builds the position that the user described, with the smallest allowed number of seats.
    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>>;

    /// The inverse of `Position::to_json`. Call it through `WrittenView::position`, which checks the result.
    fn position_of(&self, _written: &WrittenView, _viewer: Viewer) -> Result<Box<dyn Position>> {
        Err(Error::input(format!("a position of {} cannot be rebuilt from its view", self.info().name)))
    }

    /// A copy with these fields changed.
    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>>;

    /// Writes every field of the rules as commented lines of RON.
    fn fields(&self) -> String;

    /// The script behind the rules, if the game is a script.
    fn script(&self) -> Option<&dyn GameScript> {
        None
    }

    fn notation(&self) -> &dyn Notation {
        &Plain
    }

    fn variant(&self) -> &dyn Variant {
        &Plain
    }

    /// Makes what lists the moves of many games at once, if that is quicker than a `Tree` for each.
    fn joint_moves(&self) -> Option<Box<dyn JointMoves>> {
        None
    }

    /// Makes a batched runner of solo games, to train n-tuple tables with `ranks` values a cell. It needs a `square`.
    fn side_by_side(&self, _ranks: usize) -> Option<Box<dyn BatchedGames>> {
        None
    }
}

/// The default `Notation` and `Variant`: the game has no notation, and its rules use everything that it declares.
struct Plain;

impl Notation for Plain {}

impl Variant for Plain {}

/// The conventions of a game's own community, such as fumen in Tetris.
pub trait Notation {
    /// Whether text that the user gave in place of a board's file name is itself a board in this notation.
    fn is_pasted_board(&self, _text: &str) -> bool {
        false
    }

    /// Counts move sequences by the community's own perft convention, using `GameInfo::perft_options`.
    fn own_perft(&self, _given: &GivenPosition) -> Option<Result<u64>> {
        None
    }

    /// A writer for one of `GameInfo::exports`.
    fn exporter(&self, _name: &str) -> Option<Box<dyn Exporter>> {
        None
    }
}

/// Tells which parts of the `GameInfo` one rule set leaves unused. Tetris needs this, since its variants differ widely.
pub trait Variant {
    /// If these rules never call the named hook, explains why.
    fn why_never_called(&self, _hook: &str) -> Option<&str> {
        None
    }

    /// If the named primitive, or field of `turn` or of a rival, is always empty under these rules, explains why.
    fn why_always_empty(&self, _name: &str) -> Option<&str> {
        None
    }

    /// Whether these rules take one of the game's options for a position.
    fn has_use_for(&self, _option: &str) -> bool {
        true
    }

    /// Whether one of the keys of `GameInfo::key_bindings` does anything under these rules.
    fn uses_key(&self, _key: Key) -> bool {
        true
    }
}

/// The extra operations of a game that is written as a script.
pub trait GameScript {
    fn text(&self) -> &GameText;

    /// What `RuleSet::fields` would give if every field had its default value.
    fn usual_fields(&self) -> String;

    /// A hash of the code behind one of the game's primitives.
    fn fingerprint_of(&self, primitive: &str) -> String;

    /// Returns the warnings from loading the script. Only the first call gets them.
    fn take_warnings(&self) -> Vec<Error>;

    /// A copy of the rules that runs in the interpreter, or `None` if these rules already do.
    fn interpreted(&self) -> Result<Option<Arc<dyn RuleSet>>>;

    /// Loads a new version of the script with the same rule changes, and tests it on some random games.
    fn rewritten(&self, text: GameText) -> Result<Arc<dyn RuleSet>>;
}

/// Writes one seat's game in a notation.
pub trait Exporter {
    /// Called with the seat's view at the start, and after each turn or tick.
    fn add(&mut self, view: &dyn Position, seat: usize);
    fn finish(self: Box<Self>) -> String;
}
