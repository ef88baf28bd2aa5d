//! What a game is like under one set of rules. Searches, tournaments and training choose their methods by this alone.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::learning::LearningGoal;
use crate::{Interests, Objective};

#[derive(Clone, Debug)]
pub struct Properties {
    /// How many seats one match may have.
    pub seats: RangeInclusive<usize>,
    pub contest: Contest,
    pub objective: Objective,
    pub secrets: Secrets,
    /// False if the same moves always lead to the same game, whatever the seed.
    pub has_luck: bool,
    /// True if several seats may move at once. They are then asked in turn, and none is shown another's choice.
    pub has_joint_moves: bool,
    /// What people call each seat, such as "White". It is empty if they have only numbers.
    pub seat_names: Vec<String>,
    /// True if a seat plays until it has no legal move, which is a loss, as in Tetris and 2048. False if the game ends
    /// with a payoff for each seat, as in chess or poker.
    pub ends_in_loss: bool,
    /// The game's clock, if a match advances in real-time ticks and not in turns.
    pub clock: Option<Clock>,
    /// The limit on search depth, if the game has one, as Tetris does where its previews end.
    pub depth_limit: Option<DepthLimit>,
    /// The board's geometry, if every board is a square grid of cells.
    pub square: Option<Square>,
    /// The default probability `cutoff` of a search, for a game in which unlikely lines are known to matter little.
    pub usual_cutoff: Option<f64>,
    /// The default training target for a script that has no rewards.
    pub goal_without_rewards: LearningGoal,
    /// The default training target for a script that has rewards.
    pub goal_with_rewards: LearningGoal,
    /// The name of the score on screen, such as "lines" or "chips".
    pub score_name: Cow<'static, str>,
    /// Advice on how to make games shorter, for when many reach the move cap.
    pub shorter_games: Option<&'static str>,
}

impl Properties {
    /// The properties of a one-player game with chance and no hidden information, which goes on until it is lost.
    pub const SOLO_SURVIVAL: Self = Self {
        seats: 1..=1,
        contest: Contest::Race,
        objective: Objective::ALONE,
        secrets: Secrets::None,
        has_luck: true,
        has_joint_moves: false,
        seat_names: Vec::new(),
        ends_in_loss: true,
        clock: None,
        depth_limit: None,
        square: None,
        usual_cutoff: None,
        goal_without_rewards: LearningGoal::Survival,
        goal_with_rewards: LearningGoal::Reward,
        score_name: Cow::Borrowed("score"),
        shorter_games: None,
    };

    /// The properties of a turn-based game with chance, which ends with a payoff for each seat.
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

    pub fn seat_name(&self, seat: usize) -> String {
        self.seat_names.get(seat).cloned().unwrap_or_else(|| format!("seat {seat}"))
    }

    /// Whether the sides share a match as partners, so that they always score alike.
    pub fn is_cooperative(&self) -> bool {
        self.contest == Contest::Payoff && self.objective.interests == Interests::Shared
    }
}

/// Whether the game has hidden information: facts that a rival or the referee knows, and a seat's view leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrets {
    None,
    /// Information is hidden, and the game can determinize: sample a full position that is consistent with a view.
    Guessed,
    /// Information is hidden and the game cannot determinize, so no search can look past the seat's own move.
    Kept,
}

/// A square board. `HookKind::Lines` hooks score its rows and columns, and `SquareBoards` reads its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub side: usize,
    /// The index of the primitive that gives the length of a side.
    pub side_primitive: usize,
    /// The index of the cell primitive whose values each fit in a byte, such as a tile's rank in 2048.
    pub byte_primitive: usize,
}

/// How a game decides which of two entrants did better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    /// Each side plays the same seed alone, in every seat, and the higher score wins.
    Race,
    /// The sides share a match, and the last one standing wins.
    Survival,
    /// The sides share a match, and the higher payoff wins.
    Payoff,
}

/// A limit on search depth, with the reason for it to show to users.
#[derive(Clone, Copy, Debug)]
pub struct DepthLimit {
    /// How many of its own moves a seat can look ahead.
    pub moves: u32,
    pub reason: &'static str,
}

/// Describes the clock of a real-time game, whose steps are ticks and not turns.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The name of one step, as shown to people.
    pub step_name: &'static str,
    /// How long one step lasts when the game is shown in real time.
    pub step: Duration,
    /// True if the replay record holds key presses and not moves, so that a replay never gives `Status::Replayed`.
    pub tapes_keys: bool,
}
