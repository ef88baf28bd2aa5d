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

    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Moves => "moves",
            Self::Play => "play",
            Self::Payoff => "payoff",
            Self::ToMove => "to_move",
            Self::Odds => "odds",
            Self::View => "view",
            Self::Guess => "guess",
            Self::MoveName => "move_name",
            Self::Draw => "draw",
        }
    }

    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Start => &[],
            Self::Moves | Self::ToMove | Self::Draw => &["state"],
            Self::Play | Self::Odds | Self::MoveName => &["state", "move"],
            Self::Payoff | Self::View => &["state", "seat"],
            Self::Guess => &["view", "seat"],
        }
    }

    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.parameters().join(", "))
    }

    pub fn is_required(self) -> bool {
        matches!(self, Self::Start | Self::Moves | Self::Play | Self::Payoff)
    }

    /// The type of the result, or `None` for a function that is called too seldom to be compiled.
    pub(super) fn returns(self) -> Option<Returns> {
        match self {
            Self::Start | Self::Draw => None,
            Self::Play | Self::View | Self::Guess => Some(Returns::State),
            Self::Moves => Some(Returns::Moves),
            Self::Payoff | Self::ToMove => Some(Returns::Integer),
            Self::Odds => Some(Returns::Number),
            Self::MoveName => Some(Returns::Word),
        }
    }

    pub(super) fn function_in(self, script: &LoadedScript) -> Option<&Function> {
        script.syntax.function(self.name(), self.parameters().len())
    }
}
