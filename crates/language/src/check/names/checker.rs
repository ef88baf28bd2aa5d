//! The state of the name check. The neighbouring files implement its methods.

use std::collections::HashSet;

use plotwright_core::{Error, Rules};

use crate::check::functions::Functions;
use crate::{At, Declarations, Diagnostics, Function, LoadedScript, Mentions};

/// The statically inferred type of a value, as far as the name check needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Unknown,
    Board,
    RivalBoard,
    Step,
    Turn,
    Rival,
    Weights,
    PlotName,
    /// The value of `board.state`.
    State,
    Steps,
    Rivals,
    /// An array of anything but steps or rivals.
    Array,
    /// The value of the primitive with this index.
    Primitive(usize),
}

/// The kind of entry point from which the code being checked is reached. It decides if randomness is allowed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caller {
    /// A hook that takes `turn`, or an unknown caller.
    Any,
    /// A question hook, which takes `turn` and is called only in games with rivals.
    Question,
    /// The top level or a pure hook, which must give the same value every time.
    Pure,
    /// The script-defined primitive with this index, which must also be pure.
    Primitive(usize),
    /// A function of a game's rules, other than `guess`.
    Rule,
}

/// The context of one call: the roles of its arguments, and its entry point. A function is checked once for each.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CallContext {
    pub roles: Vec<Role>,
    pub caller: Caller,
}

#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a str,
    pub role: Role,
}

/// An edge of the dependency graph of script-defined primitives: `reader` reads `read`, at the offset `at`.
pub struct Dependency {
    pub reader: usize,
    pub read: usize,
    pub at: At,
}

pub struct Checker<'a> {
    pub script: &'a LoadedScript,
    pub declarations: &'a Declarations,
    /// The rules that the strategy plays under, or `None` when a game's script is being checked.
    pub rules: Option<&'a Rules>,
    pub mentions: &'a Mentions,
    pub diagnostics: &'a mut Diagnostics,
    pub functions: Functions<'a>,
    pub scope: Vec<Local<'a>>,
    pub caller: Caller,
    /// Whether the current function is called as `f!()`, so that any name may be a variable of its caller.
    pub sees_callers_scope: bool,
    pub pending: Vec<(&'a Function, CallContext)>,
    pub dependencies: Vec<Dependency>,
    /// The offsets that already have an error. A function is visited several times, but each error is reported once.
    pub error_offsets: HashSet<At>,
    /// The first place where the script indexes `turn.rivals`, which fails in a single-player game.
    pub first_rival_index: Option<At>,
    pub counts_rivals: bool,
}

impl Checker<'_> {
    pub(super) fn report_error(&mut self, error: Error, at: At) {
        if self.error_offsets.insert(at) {
            self.diagnostics.error(self.script.linked.place(error, at));
        }
    }

    pub(super) fn warn(&mut self, warning: Error, at: At) {
        self.diagnostics.warning(self.script.linked.place(warning, at));
    }
}

impl Caller {
    pub fn may_draw_random_numbers(self) -> bool {
        matches!(self, Self::Any | Self::Question)
    }
}

impl Role {
    pub fn item(self) -> Self {
        match self {
            Self::Steps => Self::Step,
            Self::Rivals => Self::Rival,
            _ => Self::Unknown,
        }
    }
}
