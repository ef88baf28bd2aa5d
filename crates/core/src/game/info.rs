//! Everything that a game declares, whatever its rules. Higher layers read this, so they need not name any game.

use super::picture::PictureArea;
use super::primitive::Primitive;
use super::state_layout::StateLayout;
use crate::text::closest;
use crate::{Error, KeyBinding, PieceShape};

#[derive(Debug, Default)]
pub struct GameInfo {
    /// The name that scripts give as their `GAME`.
    pub name: String,
    pub primitives: Vec<Primitive>,
    pub synonyms: Vec<Synonym>,
    /// The layout of the state, if the game is a script. Scripts can then read `board.state` and `step.name`.
    pub state: Option<StateLayout>,
    /// True if an integer primitive may be too large for an `f64`. `MoveBatch::exact` then gives its exact value.
    pub has_wide_integers: bool,
    /// The largest board that pictures (cell patterns) are matched on, or `None` if the game has no pictures.
    pub picture_area: Option<PictureArea>,
    /// The name of the optional argument of `board.moves(..)`, such as `piece` in Tetris.
    pub moves_parameter: Option<&'static str>,
    /// The fields of a script's `turn`, other than `board`, `moves`, `move_number` and `score`.
    pub turn_fields: Vec<String>,
    /// The fields of each item of `turn.rivals`.
    pub rival_fields: Vec<String>,
    /// The hooks that only this game has. Every game also has `plot`, `choose`, `reward` and `evaluate`.
    pub hooks: Vec<GameHook>,
    /// The keys of `SEARCH` that only this game has. There can be no more than `MoveOptions` has room for.
    pub move_options: Vec<MoveOption>,
    /// The command-line options that describe a position, besides `--board`.
    pub position_options: Vec<GameOption>,
    /// The options that say how far a game has come, such as the score. A game that starts from the position ignores
    /// them.
    pub progress_options: Vec<GameOption>,
    /// The options that describe the first rival, each named with `RIVAL_PREFIX`. It is empty unless every seat has a
    /// board of its own.
    pub rival_options: Vec<GameOption>,
    /// The command-line options of `RuleSet::own_perft`.
    pub perft_options: Vec<GameOption>,
    /// The notations that `replay` can export a game in. Each is a command-line flag.
    pub exports: Vec<GameOption>,
    /// A name and a line of help for each of the game's own fields, hooks and `SEARCH` keys.
    pub glossary: Vec<(&'static str, &'static str)>,
    /// The keys that a person plays with.
    pub key_bindings: Vec<KeyBinding>,
    pub statistics: Vec<Statistic>,
    /// The shapes, such as Tetris pieces, that readouts with `Look::Shapes` are drawn with.
    pub shapes: Vec<PieceShape>,
}

/// Maps the name that papers or other programs use for a feature to the name of our primitive.
#[derive(Clone, Copy, Debug)]
pub struct Synonym {
    pub theirs: &'static str,
    pub ours: &'static str,
}

/// A function that a script may define for this game alone. Its second parameter is `w`.
#[derive(Clone, Debug)]
pub struct GameHook {
    pub name: &'static str,
    pub kind: HookKind,
}

#[derive(Clone, Debug)]
pub enum HookKind {
    /// The hook is called with `turn` whenever the match asks this question.
    Question(crate::Question),
    /// The hook scores each row and column from its `ranks`. The sum is an extra primitive, whose default weight is 1.
    Lines {
        total: Primitive,
        /// The index of `total` among the game's primitives, which fixes the order of the terms in a weighted sum.
        place: usize,
    },
}

/// A `SEARCH` key that sets how a move is carried out. Its value is a whole number up to `most`, and 0 by default.
#[derive(Clone, Copy, Debug)]
pub struct MoveOption {
    pub name: &'static str,
    pub most: u32,
}

/// An option of the command line.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct GameOption {
    pub name: &'static str,
    /// The placeholder for the option's value in help text, or `None` if the option is a flag.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
}

/// How one entry of `Position::details` is aggregated over many games.
#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    /// The detail holds a count for each of `kinds`. Reports show each kind's share of the total.
    Shares { detail: &'static str, kinds: &'static [&'static str] },
    /// The detail is a level. Reports show the share of games that reached each level.
    Reached { detail: &'static str },
    /// The detail is a count, and its mean over the games is shown.
    Mean { detail: &'static str, label: &'static str },
    /// The detail is a game's highest value of something. Reports show the maximum over all games.
    Most { detail: &'static str, label: &'static str },
    /// The detail is a count. Reports divide it by the number of moves.
    PerMove { detail: &'static str, label: &'static str },
    /// The detail is the game's length, in units of which `in_a_minute` make a minute. Reports show `of` per minute.
    PerMinute { detail: &'static str, in_a_minute: u32, of: &'static str, label: &'static str },
}

impl Statistic {
    pub fn detail(&self) -> &'static str {
        match *self {
            Self::Shares { detail, .. }
            | Self::Reached { detail }
            | Self::Mean { detail, .. }
            | Self::Most { detail, .. }
            | Self::PerMove { detail, .. }
            | Self::PerMinute { detail, .. } => detail,
        }
    }
}

impl GameOption {
    pub const SCORE: Self = Self { name: "score", value_name: Some("N"), help: "The score so far" };
    pub const MOVES_MADE: Self = Self { name: "moves-made", value_name: Some("N"), help: "The seat's moves so far" };
    /// The limit on both. It leaves room to play on without overflow.
    pub const HIGHEST_COUNT: u64 = 1 << 53;
}

impl GameInfo {
    /// The options for a position that games start from.
    pub fn options_for_a_start(&self) -> Vec<GameOption> {
        [&self.position_options[..], &self.rival_options].concat()
    }

    /// The options for a position in which one decision is made.
    pub fn options_for_a_decision(&self) -> Vec<GameOption> {
        [&self.position_options[..], &self.rival_options, &self.progress_options].concat()
    }

    /// The options that one seat's board may have in a file.
    pub fn names_of_board_options(&self) -> Vec<&'static str> {
        self.position_options.iter().chain(&self.progress_options).map(|option| option.name).collect()
    }

    /// The questions that a match may ask besides the move.
    pub fn questions(&self) -> impl Iterator<Item = &crate::Question> {
        self.hooks.iter().filter_map(|hook| if let HookKind::Question(it) = &hook.kind { Some(it) } else { None })
    }

    /// Like `Error::suggest`, but also tries the game's synonyms.
    pub fn suggest(&self, error: Error, name: &str, known: &[&str]) -> Error {
        match self.meant_by(name, known) {
            Some(meant) => error.did_you_mean(name, meant),
            None => error.suggest(name, known),
        }
    }

    /// Finds the `known` name that the user most likely meant by `name`, by spelling or through a synonym.
    pub fn meant_by<'a>(&self, name: &str, known: &[&'a str]) -> Option<&'a str> {
        let by_spelling = closest(name, known.iter().copied());
        let nearest = closest(name, self.synonyms.iter().map(|synonym| synonym.theirs));
        let Some(synonym) = self.synonyms.iter().find(|synonym| Some(synonym.theirs) == nearest) else {
            return by_spelling;
        };
        let by_synonym = known.iter().copied().find(|&candidate| candidate == synonym.ours);
        if synonym.theirs == name { by_synonym.or(by_spelling) } else { by_spelling.or(by_synonym) }
    }
}
