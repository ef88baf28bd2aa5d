//! What `train` notes in a model's file, so that another run can go on from it.

use std::collections::BTreeMap;

use plotwright_core::{LearningGoal, Ranking};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub goal: LearningGoal,
    /// The weights of the step primitives, if they are what it learns.
    pub rewards: BTreeMap<String, f64>,
    /// Whether the goal "result" among rivals is a win or the score.
    #[serde(default)]
    pub rank: Ranking,
    /// A fingerprint of the code behind each of its inputs and rewards that is a script's, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
    /// Of the last run.
    pub rules: String,
    pub seed: u64,
    /// Over all runs.
    pub games: u64,
    pub moves: u64,
    /// What each entry of the tables began as.
    pub first_entry: f32,
    /// What the curve's means count.
    pub unit: String,
    /// The curve shows the whole script, with its search. Otherwise it shows the model alone, one move ahead.
    #[serde(default)]
    pub curve_has_search: bool,
    pub curve: Vec<CurvePoint>,
}

/// How well the model played since the point before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// Learned from by then.
    pub games: u64,
    pub moves: u64,
    pub mean: f64,
    pub stderr: f64,
}
