//! What a game is like under one set of rules. Searches, tournaments and training choose their methods by this alone.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::clock::Clock;
use super::learning::LearningGoal;
use crate::{Interests, Objective};

#[derive(Clone, Debug)]
pub struct Properties {
    /// How many seats one match may have.
    pub seats: RangeInclusive<usize>,
    pub contest: Contest,
    pub objective: Objective,
    pub secrets: Secrets,
    /// False if the same moves are sure to make the same game, whatever its seed.
    pub has_luck: bool,
    /// True if a seat plays on until it has no move and has then lost, as in Tetris and 2048. False if the game comes
    /// to an end that is worth its payoffs, as in chess or poker.
    pub ends_in_loss: bool,
    /// `Some` if a step of a match is a tick of a clock, and not a turn.
    pub clock: Option<Clock>,
    /// `Some` if no search can go past some depth.
    pub foresight: Option<Foresight>,
    /// `Some` if every board is a square of cells.
    pub square: Option<Square>,
    /// The `cutoff` of a search that gives none, in a game whose unlikely lines are known to matter little.
    pub usual_cutoff: Option<f64>,
    /// What a model learns by default for a script that has no rewards.
    pub goal_without_rewards: LearningGoal,
    /// What a model learns by default for a script that has rewards.
    pub goal_with_rewards: LearningGoal,
    /// What screens call the score, such as "lines" or "chips".
    pub score_name: Cow<'static, str>,
    /// Advice on how to make games shorter, for when many reach the move cap.
    pub shorter_games: Option<&'static str>,
}

impl Properties {
    /// Of a game for one seat, with luck and no secrets, that goes on until it is lost.
    pub const SOLO_SURVIVAL: Self = Self {
        seats: 1..=1,
        contest: Contest::Race,
        objective: Objective::ALONE,
        secrets: Secrets::None,
        has_luck: true,
        ends_in_loss: true,
        clock: None,
        foresight: None,
        square: None,
        usual_cutoff: None,
        goal_without_rewards: LearningGoal::Survival,
        goal_with_rewards: LearningGoal::Reward,
        score_name: Cow::Borrowed("score"),
        shorter_games: None,
    };

    /// Of a game with luck, in which seats take turns until it ends with a payoff for each.
    pub fn of_turns(seats: RangeInclusive<usize>, objective: Objective, secrets: Secrets, score_name: &str) -> Self {
        let is_one_team = objective.teams.count(*seats.end()) == 1;
        Self {
            seats,
            contest: if is_one_team { Contest::Race } else { Contest::Payoff },
            objective,
            secrets,
            ends_in_loss: false,
            goal_without_rewards: LearningGoal::Result,
            goal_with_rewards: if is_one_team { LearningGoal::Reward } else { LearningGoal::Result },
            score_name: score_name.to_owned().into(),
            ..Self::SOLO_SURVIVAL
        }
    }

    /// Whether the sides share a match as partners, so that they always score alike.
    pub fn is_cooperative(&self) -> bool {
        self.contest == Contest::Payoff && self.objective.interests == Interests::Shared
    }
}

/// What a seat's view hides from it that a rival, or the referee, knows already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrets {
    None,
    /// The game can make up a whole position that fits a view.
    Guessed,
    /// It cannot, so nothing can look past a seat's own move.
    Kept,
}

/// Its rows and columns are what a `HookKind::Lines` hook is given, and its cells what `MoveBatch::fill_cells` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub side: usize,
    /// The primitive that gives the side.
    pub side_primitive: usize,
    /// The primitive whose cells each fit in a byte.
    pub byte_primitive: usize,
}

/// How sides are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    /// Each side plays the same seed alone, in every seat, and the higher score wins.
    Race,
    /// The sides share a match, and the last one standing wins.
    Survival,
    /// The sides share a match, and the higher payoff wins.
    Payoff,
}

#[derive(Clone, Copy, Debug)]
pub struct Foresight {
    /// How many of its own moves a seat can look ahead.
    pub moves: u32,
    pub reason: &'static str,
}
