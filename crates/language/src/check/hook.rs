//! The functions through which the host calls a script.

use plotwright_core::{GameHook, GameInfo, HookKind};

use crate::{Function, LoadedScript};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Plot,
    Choose,
    Reward,
    Evaluate,
    Finish,
    /// A game's own, of `HookKind::Lines`.
    Lines(&'static str),
    /// A game's own, of `HookKind::Question`.
    Question(&'static str),
}

/// What the host calls a function as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    Hook(Hook),
    /// The script's own primitive with this index.
    Primitive(usize),
}

impl EntryPoint {
    pub fn is_pure(self) -> bool {
        match self {
            Self::Hook(hook) => hook.is_pure(),
            Self::Primitive(_) => true,
        }
    }
}

impl Hook {
    /// Those of every game, then this game's own.
    pub fn all_of(game: &GameInfo) -> Vec<Self> {
        let common = [Self::Plot, Self::Choose, Self::Reward, Self::Evaluate, Self::Finish];
        common.into_iter().chain(game.hooks.iter().map(Self::declared_as)).collect()
    }

    fn declared_as(hook: &GameHook) -> Self {
        match hook.kind {
            HookKind::Lines { .. } => Self::Lines(hook.name),
            HookKind::Question => Self::Question(hook.name),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plot => "plot",
            Self::Choose => "choose",
            Self::Reward => "reward",
            Self::Evaluate => "evaluate",
            Self::Finish => "finish",
            Self::Lines(name) | Self::Question(name) => name,
        }
    }

    /// What the first parameter is; the second is always `w`.
    pub fn subject(self) -> &'static str {
        match self {
            Self::Plot | Self::Choose | Self::Finish | Self::Question(_) => "turn",
            Self::Reward => "step",
            Self::Evaluate => "board",
            Self::Lines(_) => "ranks",
        }
    }

    /// Pure hooks give the same value every time. The others are given `turn`.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Reward | Self::Evaluate | Self::Lines(_))
    }

    /// The script's function for it.
    pub fn function_in(self, script: &LoadedScript) -> Option<&Function> {
        script.syntax.function(self.name(), 2)
    }

    /// Whether the first parameter is named for something else that the host gives.
    pub fn has_other_subject(self, function: &Function) -> bool {
        let first = function.parameters.first().map_or("", String::as_str);
        first != self.subject() && ["w", "turn", "step", "board", "ranks"].contains(&first)
    }

    pub fn signature(self) -> String {
        format!("{}({}, w)", self.name(), self.subject())
    }
}
