//! The functions through which the host calls a script.

use plotwright_core::{GameInfo, HookKind};
use plotwright_search::Steering;

use crate::{Function, Kind, LoadedScript};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Plot,
    Choose,
    Reward,
    Evaluate,
    Finish,
    Steer(Steering),
    /// A game-specific hook that scores one row or column of the board (see `HookKind::Lines`).
    Lines(&'static str),
    /// A game-specific hook that answers a question put by the match (see `HookKind::Question`).
    Question(&'static str),
}

/// A script function that the host calls directly: a hook, or a primitive that the script defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    Hook(Hook),
    /// The script-defined primitive with this index in the `PrimitiveSet`.
    Primitive(usize),
    /// `situation`, in a script with a solved model. Its compiled code gives the `situation_key` of its result.
    Situation,
}

impl EntryPoint {
    pub fn may_give_boolean(self) -> bool {
        match self {
            Self::Hook(hook) => hook.may_give_boolean(),
            Self::Primitive(_) => true,
            Self::Situation => false,
        }
    }

    pub fn is_pure(self) -> bool {
        match self {
            Self::Hook(hook) => hook.is_pure(),
            Self::Primitive(_) | Self::Situation => true,
        }
    }
}

impl Hook {
    /// All the hooks of a game: those that every game has, then the game-specific ones.
    pub fn all_of(game: &GameInfo) -> Vec<Self> {
        let common = [Self::Plot, Self::Choose, Self::Reward, Self::Evaluate, Self::Finish];
        let own = game.hooks.iter().map(|hook| match hook.kind {
            HookKind::Lines { .. } => Self::Lines(hook.name),
            HookKind::Question(_) => Self::Question(hook.name),
        });
        common.into_iter().chain(Steering::ALL.map(Self::Steer)).chain(own).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plot => "plot",
            Self::Choose => "choose",
            Self::Reward => "reward",
            Self::Evaluate => "evaluate",
            Self::Finish => "finish",
            Self::Steer(Steering::Prior) => "prior",
            Self::Steer(Steering::Noisy) => "noisy",
            Self::Steer(Steering::Playout) => "playout",
            Self::Lines(name) | Self::Question(name) => name,
        }
    }

    /// The conventional name of the hook's first parameter. The second is always `w`.
    pub fn subject(self) -> &'static str {
        match self {
            Self::Plot | Self::Choose | Self::Finish | Self::Question(_) => "turn",
            Self::Reward | Self::Steer(_) => "step",
            Self::Evaluate => "board",
            Self::Lines(_) => "ranks",
        }
    }

    /// Whether the hook must give the same value for the same arguments. Only hooks that take `turn` need not.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Reward | Self::Evaluate | Self::Steer(_) | Self::Lines(_))
    }

    /// The function that implements this hook, if the script defines one.
    pub fn function_in(self, script: &LoadedScript) -> Option<&Function> {
        let syntax = &script.syntax;
        let function = syntax.function(self.name(), 2)?;
        // A script that searches by itself is likely to have helpers with the names of the steering hooks.
        let is_helper = || {
            let is_called = || syntax.any(&mut |expr| matches!(&expr.kind, Kind::Call(name, _) if name == self.name()));
            syntax.leads_to(Self::Choose.name(), self.name()) || (!takes_step(function) && is_called())
        };
        (self.steering().is_none() || !is_helper()).then_some(function)
    }

    pub fn steering(self) -> Option<Steering> {
        if let Self::Steer(by) = self { Some(by) } else { None }
    }

    /// Whether `true` and `false` are results that make sense.
    pub fn may_give_boolean(self) -> bool {
        matches!(self, Self::Steer(Steering::Noisy | Steering::Playout))
    }

    /// Whether the first parameter is named after a different host value, as in `fn evaluate(step, w)`.
    pub fn has_wrong_first_parameter(self, function: &Function) -> bool {
        let first = function.parameters.first().map_or("", String::as_str);
        first != self.subject() && ["w", "turn", "step", "board", "ranks"].contains(&first)
    }

    pub fn signature(self) -> String {
        format!("{}({}, w)", self.name(), self.subject())
    }
}

pub(crate) fn takes_step(function: &Function) -> bool {
    function.parameters.first().is_some_and(|first| first == "step")
}
