//! All that a game declares, whatever its rules. The layers above read this, and know no game by name.

use super::picture::PictureArea;
use super::primitive::Primitive;
use super::state_layout::StateLayout;
use crate::text::closest;
use crate::{Error, KeyBinding, Shape};

#[derive(Debug, Default)]
pub struct GameInfo {
    /// What scripts write as their `GAME`.
    pub name: String,
    pub primitives: Vec<Primitive>,
    pub synonyms: Vec<Synonym>,
    /// Of a game that is a script. Its boards then have a `state`, and its steps a `name`.
    pub state: Option<StateLayout>,
    /// Its primitives may be integers too large for a float to hold, which `MoveBatch::exact` then gives.
    pub has_wide_integers: bool,
    /// `None` if its boards have no pictures.
    pub picture_area: Option<PictureArea>,
    /// What `board.moves(..)` may be given to name one thing's moves, such as `piece`.
    pub moves_parameter: Option<&'static str>,
    /// What `turn` holds besides `board`, `moves`, `move_number` and `score`.
    pub turn_fields: Vec<String>,
    /// What each of `turn.rivals` holds.
    pub rival_fields: Vec<String>,
    /// Besides `plot`, `choose`, `reward` and `evaluate`.
    pub hooks: Vec<GameHook>,
    /// Its own keys of `SEARCH`, at most as many as `MoveOptions` holds.
    pub move_options: Vec<MoveOption>,
    /// The command-line options that describe a position, besides `--board`.
    pub position_options: Vec<GameOption>,
    /// The command-line options of `RuleSet::own_perft`.
    pub perft_options: Vec<GameOption>,
    /// The notations that `replay` can print a game in, each as a flag.
    pub exports: Vec<GameOption>,
    /// A line of help for each of its own fields, hooks and keys of `SEARCH`, by name.
    pub glossary: Vec<(&'static str, &'static str)>,
    /// How a person plays.
    pub key_bindings: Vec<KeyBinding>,
    pub statistics: Vec<Statistic>,
    /// For the readouts that are drawn as shapes.
    pub shapes: Vec<Shape>,
}

/// What the literature and other programs call a primitive.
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
    /// Called with `turn`, whenever the match puts a `Question` of this name.
    Question,
    /// Called with the `ranks` of each line of a board. Their sum is one more primitive, of weight 1 unless given.
    Lines {
        total: Primitive,
        /// Its place among the game's primitives, which fixes the order of a weighted sum.
        place: usize,
    },
}

/// A whole number, 0 unless given, that says how a move is carried out.
#[derive(Clone, Copy, Debug)]
pub struct MoveOption {
    pub name: &'static str,
    pub most: u32,
}

/// An option of the command line.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct GameOption {
    pub name: &'static str,
    /// `None` for a flag.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
}

/// How one of `Position::details` is summed up over many games.
#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    /// The detail is a count for each of `kinds`, and their shares are shown.
    Shares { detail: &'static str, kinds: &'static [&'static str] },
    /// The detail is a level, and the share of games that reached each is shown.
    Reached { detail: &'static str },
    /// The detail is a count, and its mean over the games is shown.
    Mean { detail: &'static str, label: &'static str },
    /// The detail is a record of the game, and the best is shown.
    Most { detail: &'static str, label: &'static str },
    /// The detail is a count, and is shown over the number of moves.
    PerMove { detail: &'static str, label: &'static str },
    /// The detail is the length of the game, in which another statistic's detail, `of`, is shown for a minute.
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

impl GameInfo {
    /// `Error::suggest`, by meaning as well as by spelling.
    pub fn suggest(&self, error: Error, name: &str, known: &[&str]) -> Error {
        match self.meant_by(name, known) {
            Some(meant) => error.did_you_mean(name, meant),
            None => error.suggest(name, known),
        }
    }

    /// The one of the `known` names that `name` is most likely meant for.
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
