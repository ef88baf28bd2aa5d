//! What the check of names keeps as it goes. The other files add its methods.

use std::collections::HashSet;

use plotwright_core::{Error, Rules};

use crate::check::functions::Functions;
use crate::{At, Declarations, Diagnostics, Function, LoadedScript, Mentions};

/// What is known of a value.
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
    /// `board.state`.
    State,
    Steps,
    Rivals,
    /// Any other array.
    Array,
    /// The value of the primitive with this index.
    Reading(usize),
}

/// What the host called, that has led to the code being checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caller {
    /// A hook that is given `turn`, or nothing known.
    Any,
    /// A hook that is given `turn` only where there are rivals.
    Question,
    /// Something that must give the same value every time.
    Pure,
    /// The script's own primitive with this index, which must too.
    Primitive(usize),
    /// A function of a game, other than `guess`.
    Rule,
}

/// One way in which a function is called.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Arguments {
    pub roles: Vec<Role>,
    pub caller: Caller,
}

#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a str,
    pub role: Role,
}

/// One of the script's own primitives needs another.
pub struct Need {
    pub reader: usize,
    pub read: usize,
    pub at: At,
}

pub struct Checker<'a> {
    pub script: &'a LoadedScript,
    pub declarations: &'a Declarations,
    /// `None` for a game's own script.
    pub rules: Option<&'a Rules>,
    pub mentions: &'a Mentions,
    pub diagnostics: &'a mut Diagnostics,
    pub functions: Functions<'a>,
    pub scope: Vec<Local<'a>>,
    pub caller: Caller,
    /// The function is called as `f!()`, so any name may be one of its caller's variables.
    pub sees_callers_scope: bool,
    pub pending: Vec<(&'a Function, Arguments)>,
    pub needs: Vec<Need>,
    /// A function is visited several times, and only the first error at a place is told.
    pub faulted: HashSet<At>,
    /// The first place where one rival is picked out by its index.
    pub picks_a_rival: Option<At>,
    pub counts_rivals: bool,
}

impl Checker<'_> {
    pub(super) fn complain(&mut self, error: Error, at: At) {
        if self.faulted.insert(at) {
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
