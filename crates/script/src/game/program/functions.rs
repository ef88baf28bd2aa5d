//! The functions through which the host calls a game.

use plotwright_compiler::Returns;
use plotwright_language::{Function, LoadedScript, Mentions};

use super::declarations::EVERYONE;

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
    /// `moves(state, seat)`, in a game where seats move at once.
    MovesOf,
    PlayAll,
    Key,
    FromText,
    ToText,
    OtherNames,
    ReadMoves,
    Scene,
}

impl Rule {
    pub const ALL: [Self; 18] = [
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
        Self::MovesOf,
        Self::PlayAll,
        Self::Key,
        Self::FromText,
        Self::ToText,
        Self::OtherNames,
        Self::ReadMoves,
        Self::Scene,
    ];

    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.parameters().join(", "))
    }

    pub(super) fn is_required(self, has_joint_moves: bool) -> bool {
        match self {
            Self::Start | Self::Payoff => true,
            Self::Moves | Self::Play => !has_joint_moves,
            Self::MovesOf | Self::PlayAll => has_joint_moves,
            _ => false,
        }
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
            Self::MovesOf => ("moves", &["state", "seat"], Some(Returns::Moves)),
            Self::PlayAll => ("play_all", &["state", "moves"], Some(Returns::State)),
            Self::Key => ("key", &["state"], Some(Returns::Hash)),
            Self::FromText => ("from_text", &["text"], None),
            Self::ToText => ("to_text", &["state"], None),
            Self::OtherNames => ("other_names", &["state", "move"], None),
            Self::ReadMoves => ("read_moves", &["text"], None),
            Self::Scene => ("scene", &["view", "seat"], None),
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

    /// Some of these names are natural for a helper too. A function that is evidently one is left alone.
    pub(super) fn function_in<'a>(self, script: &'a LoadedScript, mentions: &Mentions) -> Option<&'a Function> {
        let function = script.syntax.function(self.name(), self.parameters().len())?;
        let is_called = mentions.calls.contains(self.name());
        let is_helper = match self {
            Self::MovesOf => !has_joint_moves(script, mentions),
            Self::PlayAll => is_called && !mentions.variables.contains(EVERYONE),
            Self::ReadMoves | Self::Scene => is_called,
            Self::Key | Self::ToText | Self::OtherNames => {
                let of_payoff = Self::Payoff.function_in(script, mentions).map(|payoff| &payoff.parameters[0]);
                is_called && function.parameters[0] != "state" && Some(&function.parameters[0]) != of_payoff
            }
            _ => false,
        };
        (!is_helper).then_some(function)
    }
}

pub(super) fn has_joint_moves(script: &LoadedScript, mentions: &Mentions) -> bool {
    let has_own_everyone = script.units.iter().skip(1).any(|unit| unit.constants.contains(EVERYONE));
    Rule::PlayAll.function_in(script, mentions).is_some()
        || (mentions.variables.contains(EVERYONE) && !has_own_everyone)
}
