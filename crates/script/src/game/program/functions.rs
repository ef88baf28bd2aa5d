//! The functions through which the host calls a game.

use plotwright_compiler::Returns;
use plotwright_language::{Function, LoadedScript};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Start,
    Moves,
    Play,
    Payoff,
    ToMove,
    Odds,
    View,
    Guess,
    MoveName,
    Draw,
}

impl Rule {
    pub const ALL: [Self; 10] = [
        Self::Start,
        Self::Moves,
        Self::Play,
        Self::Payoff,
        Self::ToMove,
        Self::Odds,
        Self::View,
        Self::Guess,
        Self::MoveName,
        Self::Draw,
    ];

    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.parameters().join(", "))
    }

    pub fn is_required(self) -> bool {
        matches!(self, Self::Start | Self::Moves | Self::Play | Self::Payoff)
    }

    /// The function's name, its parameters, and the type of its result. One that is called too seldom to be compiled
    /// has no result type.
    fn definition(self) -> (&'static str, &'static [&'static str], Option<Returns>) {
        match self {
            Self::Start => ("start", &[], None),
            Self::Moves => ("moves", &["state"], Some(Returns::Moves)),
            Self::Play => ("play", &["state", "move"], Some(Returns::State)),
            Self::Payoff => ("payoff", &["state", "seat"], Some(Returns::Integer)),
            Self::ToMove => ("to_move", &["state"], Some(Returns::Integer)),
            Self::Odds => ("odds", &["state", "move"], Some(Returns::Number)),
            Self::View => ("view", &["state", "seat"], Some(Returns::State)),
            Self::Guess => ("guess", &["view", "seat"], Some(Returns::State)),
            Self::MoveName => ("move_name", &["state", "move"], Some(Returns::Word)),
            Self::Draw => ("draw", &["state"], None),
        }
    }

    pub fn name(self) -> &'static str {
        self.definition().0
    }

    pub fn parameters(self) -> &'static [&'static str] {
        self.definition().1
    }

    pub(super) fn returns(self) -> Option<Returns> {
        self.definition().2
    }

    pub(super) fn function_in(self, script: &LoadedScript) -> Option<&Function> {
        script.syntax.function(self.name(), self.parameters().len())
    }
}
