//! The training history that `train` stores in a model's file, so that another run can resume from it.

use std::collections::BTreeMap;

use plotwright_core::{LearningGoal, Ranking};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub goal: LearningGoal,
    /// The weights of the step primitives, if the goal is to predict rewards.
    pub rewards: BTreeMap<String, f64>,
    /// Whether the goal "result" means winning or the score, in a multiplayer game.
    #[serde(default)]
    pub rank: Ranking,
    /// For each input or reward that a script defines, a hash of its code, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
    /// The rules and the seed of the latest run.
    pub rules: String,
    pub seed: u64,
    /// The total games and moves of all runs.
    pub games: u64,
    pub moves: u64,
    /// The initial value of every table entry.
    pub first_entry: f32,
    /// The unit of the learning curve's means, such as "lines".
    pub unit: String,
    /// True if the curve measures the whole script with its search, and false if it measures the model at depth 1.
    #[serde(default)]
    pub curve_has_search: bool,
    /// True if the model has a policy. Its curve then measures it with the small search of self-play.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_policy: bool,
    /// True if an equilibrium was last solved by sampling, and not over the whole tree.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sampled: bool,
    pub curve: Vec<CurvePoint>,
}

impl History {
    /// What `games` counts.
    pub fn counts(&self) -> &'static str {
        if self.goal == LearningGoal::Equilibrium { "iteration" } else { "game" }
    }
}

/// One point of the learning curve: how well the model played since the previous point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The total games and moves trained on up to this point.
    pub games: u64,
    pub moves: u64,
    pub mean: f64,
    pub stderr: f64,
}
