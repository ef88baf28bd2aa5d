//! The functions through which the host calls a script.

use crate::game::{GameHook, GameInfo, HookKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Plot,
    Choose,
    Reward,
    Evaluate,
    /// A game's own, of `HookKind::Lines`.
    Lines(&'static str),
    /// A game's own, of `HookKind::Question`.
    Question(&'static str),
}

impl Hook {
    /// Those of every game, then this game's own.
    pub fn all_of(game: &GameInfo) -> Vec<Self> {
        let common = [Self::Plot, Self::Choose, Self::Reward, Self::Evaluate];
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
            Self::Lines(name) | Self::Question(name) => name,
        }
    }

    /// What the first parameter is; the second is always `w`.
    pub fn subject(self) -> &'static str {
        match self {
            Self::Plot | Self::Choose | Self::Question(_) => "turn",
            Self::Reward => "step",
            Self::Evaluate => "board",
            Self::Lines(_) => "ranks",
        }
    }

    /// Pure hooks give the same value every time, and so can be compiled.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Reward | Self::Evaluate | Self::Lines(_))
    }

    pub fn signature(self) -> String {
        format!("{}({}, w)", self.name(), self.subject())
    }
}
